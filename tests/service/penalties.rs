//! Penalties that are given away from a table.

use serde_json::{Value, json};

use crate::access::{browse, sign_in};
use crate::support::{Client, Server, items, text};

struct Event {
    server: Server,
    olive: Client,
    jude: Client,
    ana: Client,
    path: String,
}

impl Event {
    fn open(stage: Value, others: &str) -> Self {
        let server = Server::start();
        let [olive, jude, ana] = ["olive", "jude", "ana"].map(|name| server.account(name));
        let path = olive.create(json!({"name": "Cup", "game": "take-the-land", "stages": [stage]}));
        olive.post(&format!("{path}/staff"), json!({"username": "jude", "role": "judge"})).expect(201);
        olive.send("POST", &format!("{path}/roster"), format!("@ana\n{others}")).expect(201);
        Self { server, olive, jude, ana, path }
    }

    fn start(&self) {
        self.olive.post(&format!("{}/stages", self.path), json!({"stage": 1})).expect(201);
        if let Some(version) = self.olive.get(&format!("{}/desk", self.path))["draft"].get("version") {
            self.olive.post(&format!("{}/draft/publish", self.path), json!({"version": version})).expect(201);
        }
    }

    fn penalties(&self) -> String {
        format!("{}/entries/{}/penalties", self.path, self.ana.id)
    }

    /// Gives Ana one after its preview. Returns its path, and what the preview said.
    fn give(&self, severity: &str) -> (String, String) {
        let mut penalty = json!({"severity": severity, "infraction": "deck", "reason": "A late list", "notes": "Hush"});
        let preview = self.jude.post(&format!("{}/preview", self.penalties()), penalty.clone()).expect(200);
        penalty["basis"] = preview["basis"].clone();
        self.jude.post(&self.penalties(), penalty).expect(201);
        let given = items(&self.ana.get(&self.penalties())).last().unwrap()["event"].clone();
        (format!("{}/penalties/{given}", self.path), preview.to_string())
    }

    fn overturn(&self, penalty: &str) {
        self.ana.post(&format!("{penalty}/appeal"), json!({"message": "Psst"})).expect(201);
        self.olive
            .post(&format!("{penalty}/verdict"), json!({"upheld": false, "reason": "It was in time"}))
            .expect(201);
    }

    fn anas_match(&self) -> (String, Value) {
        let path = format!("/matches/{}", text(&self.ana.get(&self.path)["you"]["pairing"]["match"]));
        (path.clone(), self.ana.get(&path))
    }

    fn assert_sound(&self) {
        assert!(self.server.command(&["admin", "verify"]).status.success());
    }
}

#[test]
fn a_game_loss_before_round_one_is_served_there_and_its_overturning_gives_the_game_back() {
    let event = Event::open(json!({"format": "swiss"}), "Ben");
    let (penalty, preview) = event.give("game-loss");
    assert!(preview.contains("It is served in their next match."), "{preview}");
    event.start();
    let (played, view) = event.anas_match();
    assert!(text(&view["games"][0]["sentence"]).starts_with("Ben"), "{view}");
    assert_eq!((&view["rulings"][0]["by"], &view["rulings"][0]["can_appeal"]), (&json!("jude"), &json!(false)));
    assert!(event.olive.page(&event.path).body.contains(&format!("{played}#rulings")));

    let verdict = json!({"upheld": false, "reason": "No"});
    event.olive.post(&format!("{penalty}/verdict"), verdict.clone()).expect(409);
    event.jude.post(&format!("{penalty}/appeal"), json!({})).expect(403);
    event.ana.post(&format!("{penalty}/appeal"), json!({"message": "Psst"})).expect(201);
    event.ana.post(&format!("{penalty}/appeal"), json!({})).expect(409);
    assert_eq!(event.olive.get(&format!("{}/desk", event.path))["appeals"][0]["player"]["name"], "ana");
    event.jude.post(&format!("{penalty}/verdict"), verdict.clone()).expect(403);
    let preview = event.olive.post(&format!("{penalty}/verdict/preview"), verdict.clone()).expect(200);
    assert_eq!(preview["changes"][0], "ana no longer has a game loss for a deck error.");
    assert_eq!(event.ana.get(&played)["current_game"], 2);
    event.olive.post(&format!("{penalty}/verdict"), verdict).expect(201);
    assert_eq!(event.ana.get(&played)["current_game"], 1);

    let secrets = |viewer: &Client| {
        let seen = [event.penalties(), format!("{}/log", event.path), format!("{}/export", event.path), played.clone()];
        let seen = seen.map(|path| viewer.send("GET", &path, "").body).concat();
        ["A late list", "Psst", "Hush"].map(|words| seen.contains(words))
    };
    let viewers = [&event.server.client(""), &event.ana, &event.jude];
    assert_eq!(viewers.map(secrets), [[true, false, false], [true, true, false], [true; 3]]);
    let export = event.olive.send("GET", &format!("{}/export", event.path), "").body;
    let (status, findings) = crate::auditing::verify(&event.server, &export, &[]);
    let told = ["A late list", "Overturned on appeal"].map(|words| findings.matches(words).count());
    assert_eq!((status, told), (0, [1, 1]), "{findings}");
    event.assert_sound();
}

#[test]
fn a_match_loss_waits_through_a_bye_and_one_that_is_overturned_first_is_never_served() {
    let event = Event::open(json!({"format": "single-elimination"}), "Ben\nCy");
    event.start();
    event.overturn(&event.give("game-loss").0);
    event.give("match-loss");
    event
        .olive
        .post(&format!("{}/reports", event.olive.open_matches(&event.path)[0]), json!({"wins": [2, 0]}))
        .expect(201);
    let view = event.anas_match().1;
    assert_eq!((view["rulings"].as_array().unwrap().len(), &view["result"]["reason"]), (1, &json!("penalty")));
    assert_eq!(event.ana.get(&event.path)["champion"]["name"], "Ben");
    event.assert_sound();
}

#[test]
fn an_overturned_disqualification_reopens_the_final_that_it_decided() {
    let event = Event::open(json!({"format": "single-elimination"}), "Ben");
    event.start();
    let (penalty, preview) = event.give("disqualification");
    assert!(preview.contains("ana leaves the tournament.") && preview.contains("Ben is the champion."), "{preview}");
    event.overturn(&penalty);
    let view = event.ana.get(&event.path);
    assert_eq!([&view["status"], &view["you"]["entry"]["status"]], ["running", "active"]);
    assert_eq!(event.olive.open_matches(&event.path), [event.anas_match().0]);
    assert_eq!(event.ana.get(&format!("{}/log", event.path)).to_string().matches("A late list").count(), 1);
    event.assert_sound();
}

#[test]
fn an_overturned_disqualification_seats_the_player_in_their_pod_again() {
    let event = Event::open(json!({"format": "pods"}), "Ben\nCy\nDai");
    event.start();
    let (penalty, (pod, view)) = (event.give("disqualification").0, event.anas_match());
    let wins: Vec<u8> =
        view["seats"].as_array().unwrap().iter().map(|seat| (seat["player"]["name"] == "ana").into()).collect();
    event.olive.post(&format!("{pod}/reports"), json!({"wins": wins})).expect(422);
    event.overturn(&penalty);
    event.olive.post(&format!("{pod}/reports"), json!({"wins": wins})).expect(201);
}

#[test]
fn an_overturned_disqualification_leaves_out_one_who_had_dropped_or_whom_the_bracket_began_without() {
    for had_dropped in [false, true] {
        let event = Event::open(json!({"format": if had_dropped { "swiss" } else { "single-elimination" }}), "Ben\nCy");
        if had_dropped {
            event.olive.post(&format!("{}/stages", event.path), json!({"stage": 1})).expect(201);
            let changes = format!("{}/entries/{}/changes", event.path, event.ana.id);
            event.ana.post(&changes, json!({"change": "drop"})).expect(201);
        }
        let (penalty, _) = event.give("disqualification");
        if !had_dropped {
            event.start();
        }
        let tables = event.olive.open_matches(&event.path);
        event.overturn(&penalty);
        assert_eq!(event.ana.get(&event.path)["you"]["entry"]["status"], "dropped");
        assert_eq!(event.olive.open_matches(&event.path), tables);
        assert!(event.olive.page(&event.path).body.contains("lifted the disqualification of ana"));
        event.assert_sound();
    }
}

#[test]
fn a_disqualification_at_an_earlier_table_is_lifted_only_with_the_last_and_its_forfeit_is_pointed_out() {
    let event = Event::open(json!({"format": "swiss", "rounds": 2}), "Ben");
    event.start();
    let (first, view) = event.anas_match();
    event.olive.post(&format!("{first}/reports"), json!({"wins": [2, 0]})).expect(201);
    event.olive.post(&format!("{}/draft", event.path), json!({"round": 2})).expect(201);
    let version = &event.olive.get(&format!("{}/desk", event.path))["draft"]["version"];
    event.olive.post(&format!("{}/draft/publish", event.path), json!({"version": version})).expect(201);
    let penalty = json!({"seat": view["you"]["seat"], "severity": "disqualification", "infraction": "conduct"});
    let rulings = format!("{first}/rulings");
    let given = ["Marked cards", "A bribe"].map(|reason| {
        event.jude.post(&rulings, json!({"reason": reason, "penalty": penalty})).expect(201)["receipt"]["number"]
            .clone()
    });
    for (ruling, status) in given.iter().zip(["disqualified", "active"]) {
        event.ana.post(&format!("{first}/appeals"), json!({"ruling": ruling})).expect(201);
        let verdict = json!({"reason": "Unproven", "verdict": {"ruling": ruling, "upheld": false}});
        let effects =
            event.olive.post(&format!("{rulings}/preview"), verdict.clone()).expect(200)["effects"].to_string();
        assert_eq!(effects.contains("stays forfeited"), status == "active", "{effects}");
        event.olive.post(&rulings, verdict).expect(201);
        assert_eq!(event.ana.get(&event.path)["you"]["entry"]["status"], status);
    }
}

#[test]
fn warnings_add_up_wherever_they_were_given_and_a_stale_preview_is_refused() {
    let event = Event::open(json!({"format": "swiss"}), "Ben");
    assert!(!event.give("warning").1.contains("game loss"));
    let mut penalty = json!({"severity": "match-loss", "infraction": "conduct", "reason": "Rude"});
    penalty["basis"] =
        event.jude.post(&format!("{}/preview", event.penalties()), penalty.clone()).expect(200)["basis"].clone();
    event.start();
    event.jude.post(&event.penalties(), penalty).expect(409);
    let (played, view) = event.anas_match();
    let warning = json!({"seat": view["you"]["seat"], "severity": "warning", "infraction": "deck"});
    event.jude.post(&format!("{played}/rulings"), json!({"reason": "Marked sleeves", "penalty": warning})).expect(201);
    assert_eq!(event.ana.get(&event.penalties())["items"][1]["sequel"], "Another should be a game loss.");
}

#[test]
fn verify_lists_an_appeal_that_failed() {
    let event = Event::open(json!({"format": "swiss"}), "Ben");
    let penalty = event.give("warning").0;
    event.ana.post(&format!("{penalty}/appeal"), json!({})).expect(201);
    event.olive.post(&format!("{penalty}/verdict"), json!({"upheld": true, "reason": "It was late"})).expect(201);
    let export = event.olive.send("GET", &format!("{}/export", event.path), "").body;
    let findings = crate::auditing::verify(&event.server, &export, &[]).1;
    assert!(findings.contains("Upheld on appeal by olive, for ana's penalty: “It was late"), "{findings}");
}

#[test]
fn a_third_game_is_marked_once_an_appeal_has_the_match_won_in_two() {
    let event = Event::open(json!({"format": "swiss"}), "Ben");
    event.start();
    let (played, view) = event.anas_match();
    let (ana, ben) = if view["you"]["seat"] == "A" { ("A", "B") } else { ("B", "A") };
    let win = |game: u8, seat: &str| {
        event.olive.post(&format!("{played}/games/{game}/reports"), json!({"winners": [seat]})).expect(201);
    };
    win(1, ana);
    let (rulings, ruling) = (format!("{played}/rulings"), json!({"reason": "Late", "game": 1, "game_winners": [ben]}));
    event.jude.post(&rulings, ruling).expect(201);
    let ruling = event.ana.get(&played)["rulings"][0]["event"].clone();
    event.ana.post(&format!("{played}/appeals"), json!({"ruling": ruling})).expect(201);
    win(2, ana);
    win(3, ben);
    let surplus = || -> Vec<Value> {
        event.ana.get(&played)["games"].as_array().unwrap().iter().map(|game| game["surplus"].clone()).collect()
    };
    assert_eq!(surplus(), [false; 3]);

    let said = "Game 3 does not count, since the match is won before it.";
    let verdict = json!({"reason": "Too harsh", "verdict": {"ruling": ruling, "upheld": false}});
    let preview = event.olive.post(&format!("{rulings}/preview"), verdict.clone()).expect(200);
    assert!(preview["changes"].to_string().contains(said), "{preview}");
    event.olive.post(&rulings, verdict).expect(201);
    assert_eq!(event.ana.get(&played)["result"]["sentence"], "ana wins 2–0");
    assert_eq!(surplus(), [false, false, true]);
    let page = event.server.client("").page(&played).body;
    assert!([said, ">does not count<", "Appeal decided by olive"].iter().all(|words| page.contains(words)), "{page}");
    let export = event.olive.send("GET", &format!("{played}/export"), "").body;
    assert!(crate::auditing::verify(&event.server, &export, &[]).1.contains(said));

    let wins = if ana == "A" { [2, 1] } else { [1, 2] };
    event.olive.post(&rulings, json!({"reason": "All three count", "score": {"wins": wins}})).expect(201);
    assert_eq!(surplus(), [false; 3]);
}

#[test]
fn each_page_that_tells_of_a_disqualification_says_how_its_appeal_stands() {
    const NEWS: [&str; 3] = ["any appeal", "An appeal is waiting", "was upheld on appeal"];
    const STRANGER: &str = "new";
    let told = |event: &Event, session: &str, path: &str| {
        let page = browse(&event.server, session, path, None).body_mut().read_to_string().unwrap();
        NEWS.into_iter().filter(|words| page.contains(words)).collect::<Vec<_>>()
    };

    let event = Event::open(json!({"format": "single-elimination"}), "Ben");
    event.start();
    let (played, penalty) = (event.anas_match().0, event.give("disqualification").0);
    let ana = sign_in(&event.server, "ana");
    let pages = || [told(&event, &ana, &event.path), told(&event, STRANGER, &played)];
    assert_eq!(pages(), [[NEWS[0]]; 2]);
    event.ana.post(&format!("{penalty}/appeal"), json!({})).expect(201);
    assert_eq!(pages(), [[NEWS[1]]; 2]);
    event.olive.post(&format!("{penalty}/verdict"), json!({"upheld": true, "reason": "It stands"})).expect(201);
    assert_eq!(pages(), [[NEWS[2]]; 2]);
    assert_eq!(told(&event, STRANGER, &format!("{played}/dispute-report")), [NEWS[2]]);
    assert_eq!(event.ana.get(&event.path)["notices"][0]["text"], "jude disqualified ana: “A late list”.");

    let event = Event::open(json!({"format": "single-elimination"}), "Ben");
    event.start();
    let ((played, view), ana) = (event.anas_match(), sign_in(&event.server, "ana"));
    let (rulings, penalties) = (format!("{played}/rulings"), event.penalties().replace("entries", "players"));
    let penalty = json!({"seat": view["you"]["seat"], "severity": "disqualification", "infraction": "conduct"});
    event.jude.post(&rulings, json!({"reason": "Rude", "penalty": penalty})).expect(201);
    let ruling = event.ana.get(&played)["rulings"][0]["event"].clone();
    let pages = || [told(&event, &ana, &event.path), told(&event, &ana, &penalties)];
    assert_eq!(pages(), [[NEWS[0]]; 2]);
    event.ana.post(&format!("{played}/appeals"), json!({"ruling": ruling})).expect(201);
    assert_eq!(pages(), [[NEWS[1]]; 2]);
    assert_eq!(told(&event, STRANGER, &penalties), [NEWS[0]]);
    event
        .olive
        .post(&rulings, json!({"reason": "It stands", "verdict": {"ruling": ruling, "upheld": true}}))
        .expect(201);
    assert_eq!(pages(), [[NEWS[2]]; 2]);
    assert!(
        event.server.client("").page(&format!("{played}/dispute-report")).body.contains("Appeal decided by <b>olive")
    );
}

#[test]
fn one_who_had_dropped_has_their_finish_again_once_their_disqualification_is_overturned() {
    let event = Event::open(json!({"format": "swiss", "rounds": 1}), "");
    let ben = event.server.account("ben");
    event.olive.send("POST", &format!("{}/roster", event.path), "@ben").expect(201);
    event.start();
    event.olive.post(&format!("{}/reports", event.anas_match().0), json!({"wins": [2, 0]})).expect(201);
    event.ana.post(&format!("{}/entries/{}/changes", event.path, event.ana.id), json!({"change": "drop"})).expect(201);
    let (penalty, _) = event.give("disqualification");
    event.olive.post(&format!("{}/finish", event.path), json!({})).expect(201);
    let page = format!("/players/{}", event.ana.id);
    ben.await_that(&format!("/players/{}", ben.id), |player| player["finishes"][0].is_object());
    assert_eq!(event.ana.get(&page)["finishes"], json!([]));
    event.overturn(&penalty);
    event.ana.await_that(&page, |player| player["finishes"][0]["place"].is_number());
}
