//! What two players say to each other, and to a judge, in the course of a match.

use serde_json::{Value, json};

use crate::support::{Client, Server, text};

/// Ana sits at A and Ben at B, with game 1 begun.
struct Table {
    server: Server,
    olive: Client,
    ana: Client,
    ben: Client,
    event: String,
    path: String,
}

impl Table {
    fn open() -> Self {
        let server = Server::start();
        let [olive, ana, ben] = ["olive", "ana", "ben"].map(|name| server.account(name));
        let event = olive.create(json!({"name": "Cup", "write_ins": true}));
        olive.send("POST", &format!("{event}/roster"), "@ana\n@ben").expect(201);
        olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
        let path = olive.open_matches(&event).remove(0);
        let setup = json!({"lands": ["Cinder Caldera", "Cinder Caldera"], "first": "A"});
        ana.post(&format!("{path}/games/1"), setup).expect(201);
        Self { server, olive, ana, ben, event, path }
    }

    fn state(&self, viewer: &Client) -> Value {
        viewer.get(&format!("{}/games/1/state", self.path))
    }

    fn act(&self, player: &Client, action: &str) -> u16 {
        let body = json!({"version": self.state(player)["version"], "action": action});
        player.post(&format!("{}/games/1/actions", self.path), body).status
    }
}

#[test]
fn an_undo_of_the_opponents_entry_waits_for_their_answer() {
    let table = Table::open();
    let (ana, ben, undo) = (&table.ana, &table.ben, format!("{}/games/1/undo", table.path));
    let ask = |player: &Client| player.post(&undo, json!({"version": table.state(player)["version"]})).expect(201);
    assert_eq!(table.act(ana, "A end"), 201);
    ask(ben);
    assert_eq!(table.state(ana)["undo"], json!({"possible": true, "asked_by": "ben", "yours_to_answer": true}));
    ana.send("DELETE", &undo, "").expect(201);
    ana.send("DELETE", &undo, "").expect(409);
    let refused = table.state(ben);
    assert_eq!((&refused["length"], &refused["undo"]["asked_by"]), (&json!(1), &Value::Null));
    ask(ben);
    ask(ana);
    assert_eq!(table.state(ben)["length"], 0);
    let findings =
        crate::auditing::verify(&table.server, &ana.send("GET", &format!("{}/export", table.path), "").body, &[]).1;
    assert!(findings.contains("1 action in 1 recorded game. Struck: 1."), "{findings}");
    assert!(table.server.command(&["admin", "verify"]).status.success());
}

#[test]
fn a_game_counts_once_the_opponent_confirms_it_and_a_concession_ends_the_match() {
    let table = Table::open();
    let (ana, ben, path) = (&table.ana, &table.ben, &table.path);
    let confirm =
        |player: &Client, version: &Value| player.post(&format!("{path}/confirmations"), json!({"version": version}));
    let earlier = ben.get(path)["version"].clone();
    ana.post(&format!("{path}/games/1/reports"), json!({"winners": ["A"]})).expect(201);
    let reported = ben.get(path);
    assert_eq!(reported["seats"][0]["wins"], 0);
    confirm(ana, &reported["version"]).expect(409);
    confirm(ben, &earlier).expect(409);
    confirm(ben, &reported["version"]).expect(201);
    assert_eq!(ben.get(path)["seats"][0]["wins"], 1);
    let refused = table.olive.post(&format!("{path}/reports"), json!({"wins": [0, 2]})).expect(422);
    assert!(text(&refused["detail"]).contains("already make it 1–0."), "{refused}");

    ana.post(&format!("{path}/concessions"), json!({})).expect(201);
    let result = &ben.get(path)["result"];
    assert_eq!([&result["reason"], &result["wins"]], [&json!("conceded"), &json!([1, 2])]);
}

#[test]
fn whoever_called_may_withdraw_the_call_until_a_judge_takes_it() {
    let table = Table::open();
    let (olive, ana, path) = (&table.olive, &table.ana, &table.path);
    let call =
        || format!("{path}/calls/{}", ana.post(&format!("{path}/calls"), json!({})).expect(201)["receipt"]["number"]);
    let waiting = || olive.get(&format!("{}/desk", table.event))["calls"].as_array().unwrap().len();
    let first = call();
    table.ben.post(&format!("{first}/withdraw"), json!({})).expect(409);
    ana.post(&format!("{first}/withdraw"), json!({})).expect(201);
    olive.post(&format!("{first}/take"), json!({})).expect(409);
    assert_eq!(waiting(), 0);

    let second = call();
    olive.post(&format!("{second}/take"), json!({})).expect(201);
    ana.post(&format!("{second}/withdraw"), json!({})).expect(409);
    assert_eq!((&ana.get(path)["calls"][1]["taken_by"], waiting()), (&json!("olive"), 1));
}

#[test]
fn a_call_that_points_at_no_action_opens_where_the_game_stood_and_disputes_none() {
    let table = Table::open();
    let (olive, ana, path) = (&table.olive, &table.ana, &table.path);
    assert_eq!(["A end", "B end"].map(|action| table.act(ana, action)), [201; 2]);
    ana.post(&format!("{path}/calls"), json!({"game": 1})).expect(201);
    assert_eq!(table.act(ana, "A end"), 201);
    assert_eq!(olive.get(&format!("{}/desk", table.event))["calls"][0]["review"], format!("{path}/games/1?at=2"));
    let excerpt = &olive.get(&format!("{path}/dispute-report"))["excerpt"];
    assert_eq!((&excerpt["game"], &excerpt["disputed"]), (&json!(1), &Value::Null));
    assert_eq!(json!([excerpt["action"], excerpt["is_called"], excerpt["earlier_count"]]), json!([2, false, 0]));
}

#[test]
fn a_card_is_written_in_and_staff_feature_the_table_and_call_its_time() {
    let table = Table::open();
    let (olive, ana, path) = (&table.olive, &table.ana, &table.path);
    assert_eq!(table.act(ana, "A summon Chalk Imp"), 422);
    ana.post(&format!("{path}/write-ins"), json!({"name": "Chalk Imp", "face": "Small Earth creature 1"})).expect(201);
    assert_eq!(table.act(ana, "A summon Chalk Imp"), 201);

    let flags = || {
        let view = ana.get(path);
        json!([view["placement"]["featured"], view["time_called"]])
    };
    assert_eq!(flags(), json!([false, false]));
    olive.send("PUT", &format!("{path}/featured"), json!({"featured": true}).to_string()).expect(201);
    olive.post(&format!("{path}/time-calls"), json!({})).expect(201);
    assert_eq!(flags(), json!([true, true]));
}

#[test]
fn a_lost_link_to_a_friendly_seat_is_made_again() {
    let server = Server::start();
    let ana = server.account("ana");
    let friendly = json!({"game": "take-the-land", "mode": "online", "best_of": 1, "seated": true, "guests": ["Ben"]});
    let path = format!("/matches/{}", text(&ana.post("/matches", friendly).expect(201)["id"]));
    let links = ana.post(&format!("{path}/guest-links"), json!({})).expect(201);
    assert_eq!(links["seats"].as_object().unwrap().keys().collect::<Vec<_>>(), ["B"]);
    let ben = server.client(&text(&links["seats"]["B"]["token"]));
    assert_eq!(ben.get(&path)["you"]["seat"], "B");
    ben.post(&format!("{path}/guest-links"), json!({})).expect(403);
}

#[test]
fn a_replay_says_how_a_game_ended_when_its_board_does_not() {
    let table = Table::open();
    let (olive, path) = (&table.olive, &table.path);
    let epilogue = || olive.get(path)["games"][0]["epilogue"].clone();
    assert_eq!((table.act(&table.ana, "A end"), epilogue()), (201, Value::Null));
    let loss = json!({"seat": "A", "severity": "game-loss", "infraction": "deck"});
    olive.post(&format!("{path}/rulings"), json!({"reason": "Marked cards", "penalty": loss})).expect(201);
    assert_eq!(epilogue(), "A ruling decided the game: ben wins.");
    olive.post(&format!("{path}/rulings"), json!({"reason": "Not marked", "game": 1, "keep": 0})).expect(201);
    olive.post(&format!("{path}/reports"), json!({"wins": [2, 0]})).expect(201);
    assert!(olive.page(&format!("{path}/games/1")).body.contains("The match ended before this game did."));
}

#[test]
fn the_list_of_a_disqualified_player_stays_in_the_field() {
    let table = Table::open();
    let entry = format!("{}/entries/{}", table.event, table.ana.id);
    table.ana.send("PUT", &format!("{entry}/list"), include_str!("../../assets/decks/dragon.txt")).expect(201);
    let penalty = json!({"severity": "disqualification", "infraction": "conduct", "reason": "Cheating"});
    table.olive.post(&format!("{entry}/penalties"), penalty).expect(201);
    assert_eq!(table.ben.get(&format!("{}/field", table.event))["lands"][0]["players"][0]["name"], "ana");
}

#[test]
fn an_overturned_rewind_lifts_its_warning_and_each_action_counts_once() {
    let table = Table::open();
    let (olive, ana, path) = (&table.olive, &table.ana, &table.path);
    assert_eq!(table.act(ana, "A end"), 201);
    ana.post(&format!("{path}/calls"), json!({"game": 1, "action": 1})).expect(201);
    assert_eq!(["B end", "A end"].repeat(4).into_iter().filter(|action| table.act(ana, action) == 201).count(), 8);
    let warning = json!({"seat": "A", "severity": "warning", "infraction": "play"});
    let rewind = json!({"reason": "A missed draw", "game": 1, "keep": 7, "penalty": warning});
    let ruling = olive.post(&format!("{path}/rulings"), rewind).expect(201)["receipt"]["number"].clone();
    let later = || {
        let excerpt = &olive.get(&format!("{path}/dispute-report"))["excerpt"];
        json!([excerpt["later_count"], excerpt["later_struck_count"]])
    };
    assert_eq!(later(), json!([5, 2]));

    ana.post(&format!("{path}/appeals"), json!({"ruling": ruling})).expect(201);
    let verdict = json!({"reason": "She drew", "verdict": {"ruling": ruling, "upheld": false}});
    olive.post(&format!("{path}/rulings"), verdict).expect(201);
    assert_eq!(later(), json!([5, 0]));
    let changes = &ana.get(path)["rulings"][1]["changes"];
    assert_eq!(
        changes.as_array().unwrap()[1..],
        [
            "Game 1 goes back to how it stood before that ruling, not yet decided.",
            "It puts 2 struck actions back in game 1.",
            "ana no longer has a warning for an error of play."
        ]
    );
    let log = olive.get(&format!("{}/log", table.event)).to_string();
    assert!(log.contains("olive decided ana's appeal on ana v "), "{log}");
    let export = ana.send("GET", &format!("{path}/export"), "").body;
    let findings = crate::auditing::verify(&table.server, &export, &[]).1;
    assert!(findings.contains(": 9 actions in 1 recorded game.\n"), "{findings}");
}
