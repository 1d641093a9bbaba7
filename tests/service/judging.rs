//! Who may rule and look, and that every look is in the record.

use serde_json::{Value, json};

use crate::access::{browse, sign_in};
use crate::support::{Client, Server, text};

/// A card of the Dragon deck that no test plays, so that it shows only where a list does.
const TELLTALE: &str = "Furnace Tyrant";
/// Its like, which is in no list.
const UNLISTED: &str = "Tempest Roc";

/// Ana plays Ben, and Kim, who is also a judge, plays Dai. Jude only judges.
struct Hall {
    server: Server,
    organizer: Client,
    jude: Client,
    kim: Client,
    ana: Client,
    tournament: String,
}

impl Hall {
    fn open() -> Self {
        let server = Server::start();
        let [organizer, jude, kim, ana, ben, dai] =
            ["olive", "jude", "kim", "ana", "ben", "dai"].map(|name| server.account(name));
        let tournament =
            format!("/tournaments/{}", text(&organizer.post("/tournaments", json!({"name": "Cup"})).expect(201)["id"]));
        for username in ["jude", "kim"] {
            organizer.post(&format!("{tournament}/staff"), json!({"username": username, "role": "judge"})).expect(201);
        }
        organizer.send("POST", &format!("{tournament}/roster"), "@ana\n@kim\n@dai\n@ben").expect(201);
        for player in [&ana, &ben, &dai] {
            let list = include_str!("../../assets/decks/dragon.txt");
            player.send("PUT", &format!("{tournament}/entries/{}/list", player.id), list).expect(201);
        }
        organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
        let hall = Self { server, organizer, jude, kim, ana, tournament };
        for table in [0, 1] {
            let setup = json!({"lands": ["Cinder Caldera", "Cinder Caldera"], "first": "A"});
            hall.organizer.post(&format!("{}/games/1", hall.table(table)), setup).expect(201);
        }
        hall
    }

    fn table(&self, index: usize) -> String {
        format!(
            "/matches/{}",
            text(&self.organizer.get(&format!("{}/tables", self.tournament))["items"][index]["match"])
        )
    }

    fn log(&self) -> Vec<String> {
        let log = self.server.client("").get(&format!("{}/log", self.tournament));
        log["items"].as_array().unwrap().iter().map(|entry| text(&entry["text"])).collect()
    }

    /// Every operation that reads, aimed at one table and one player, with and without asking for hidden cards.
    fn readings(&self, table: &str, player: &Value) -> Vec<String> {
        let description = self.organizer.get("/openapi.json");
        let paths = description["paths"].as_object().unwrap().iter().filter(|(_, item)| item.get("get").is_some());
        let aimed = paths.map(|(path, _)| {
            let path = path
                .replace("/api/v1", "")
                .replace("/matches/{id}", table)
                .replace("/tournaments/{id}", &self.tournament);
            path.replace("{player}", &text(player)).replace("{n}", "1").replace("{round}", "1")
        });
        let readable = aimed.filter(|path| !path.contains('{') && !path.ends_with("/live"));
        readable.flat_map(|path| [format!("{path}?hidden=true"), path]).collect()
    }
}

/// The recorder offers every card of the set by name, which gives nothing away.
fn shows_a_list(body: &str) -> bool {
    if body.contains(r#""concessions":"#) {
        return body.matches(TELLTALE).count() != body.matches(UNLISTED).count();
    }
    body.replace(&format!("summon {TELLTALE}"), "").replace(&format!(r#"name = \"{TELLTALE}"#), "").contains(TELLTALE)
}

#[test]
fn every_route_that_shows_a_judge_a_closed_list_records_the_look() {
    let (hall, mut shown) = (Hall::open(), Vec::new());
    for (index, path) in hall.readings(&hall.table(0), &json!(hall.ana.id)).into_iter().enumerate() {
        // A look lasts some minutes, so each route is tried by a judge who has not looked before.
        let (name, staff) = (format!("judge{index}"), format!("{}/staff", hall.tournament));
        let judge = hall.server.account(&name);
        hall.organizer.post(&staff, json!({"username": name, "role": "judge"})).expect(201);
        let answer = judge.send("GET", &path, "");
        let recorded = hall.log().iter().any(|line| {
            line.starts_with(&format!("{name} looked at")) || line.starts_with(&format!("{name} exported"))
        });
        assert_eq!(shows_a_list(&answer.body) || (recorded && path.contains("/state")), recorded, "{path}");
        shown.extend(recorded.then(|| path.rsplit('/').next().unwrap().to_owned()));
    }
    shown.retain(|last| !last.contains('?') || last.starts_with("replay"));
    shown.sort();
    assert_eq!(shown, ["deck-check", "export", "export", "list", "replay?hidden=true", "versions"]);

    let (list, before) = (format!("{}/entries/{}/list", hall.tournament, hall.ana.id), hall.log().len());
    for reader in [&hall.jude, &hall.jude, &hall.ana] {
        reader.get(&list);
    }
    assert_eq!((hall.log().len(), hall.log()[0].as_str()), (before + 1, "jude looked at ana's closed list."));
    assert!(!hall.ana.get(&hall.table(0))["looks"].as_array().unwrap().is_empty());
}

#[test]
fn typing_in_a_first_list_is_the_only_look_that_needs_no_line_of_its_own() {
    let server = Server::start();
    let [olive, ana] = ["olive", "ana"].map(|name| server.account(name));
    let tournament = olive.create(json!({"name": "Cup"}));
    olive.send("POST", &format!("{tournament}/roster"), "@ana").expect(201);
    let list = format!("{tournament}/entries/{}/list", ana.id);
    let latest = [&olive, &ana].map(|typist| {
        typist.send("PUT", &list, include_str!("../../assets/decks/dragon.txt")).expect(201);
        olive.get(&list);
        text(&olive.get(&format!("{tournament}/log"))["items"][0]["text"])
    });
    assert_eq!(latest, ["olive registered a list for ana.", "olive looked at ana's closed list."]);
}

#[test]
fn a_judge_who_plays_neither_rules_on_nor_sees_into_their_own_match() {
    let hall = Hall::open();
    let (own, kim) = (hall.table(1), &hall.kim);
    let dai = kim.get(&own)["seats"][1]["player"]["id"].clone();
    let call = kim.post(&format!("{own}/calls"), json!({})).expect(201)["receipt"]["number"].clone();
    kim.post(&format!("{own}/calls/{call}/take"), json!({})).expect(403);
    for route in ["rulings", "rulings/preview"] {
        kim.post(&format!("{own}/{route}"), json!({"reason": "I win", "score": {"wins": [2, 0]}})).expect(403);
    }
    kim.post(&format!("{}/deck-checks", hall.tournament), json!({})).expect(403);
    hall.jude.post(&format!("{own}/rulings"), json!({"reason": "Play on", "notes": "Hush"})).expect(201);
    // Nor into another's, although they may judge it while it calls.
    hall.ana.post(&format!("{}/calls", hall.table(0)), json!({})).expect(201);
    for path in [hall.readings(&own, &dai), hall.readings(&hall.table(0), &json!(hall.ana.id))].concat() {
        let body = kim.send("GET", &path, "").body;
        assert!(!shows_a_list(&body) && !body.contains("Hush"), "{path}");
    }
    assert!(hall.log().iter().all(|line| !line.contains("looked")));
}

#[test]
fn deck_checks_are_drawn_from_the_tables_checked_least_and_show_the_deck_of_this_game() {
    let hall = Hall::open();
    let draw = || {
        format!(
            "/matches/{}",
            text(&hall.jude.post(&format!("{}/deck-checks", hall.tournament), json!({})).expect(201)["match"])
        )
    };
    assert_ne!(draw(), draw());
    assert!(hall.log()[0].contains("for a deck check, by lot"));
    let table = hall.table(0);
    let due = |seat: usize| {
        let deck = hall.jude.get(&format!("{table}/deck-check"))["decks"][seat].clone();
        let size = |part: &str| {
            deck[part].as_array().unwrap().iter().map(|line| line["copies"].as_u64().unwrap()).sum::<u64>()
        };
        (size("deck"), size("side"), deck["deck"].to_string().contains("Snare"))
    };
    assert_eq!(due(0), (50, 10, false));
    hall.jude.post(&format!("{table}/games/1/reports"), json!({"winners": ["A"]})).expect(201);
    let deck = hall.ana.get(&format!("{table}/swap"))["deck"].clone();
    let swapped = deck
        .as_array()
        .unwrap()
        .iter()
        .map(|line| (text(&line["card"]).replace("Survey", "Snare"), line["copies"].clone()));
    hall.ana
        .send("PUT", &format!("{table}/swap"), json!({"deck": swapped.collect::<serde_json::Map<_, _>>()}).to_string())
        .expect(201);
    assert_eq!([due(0), due(1)], [(50, 10, true), (60, 0, true)]);
    hall.ana.send("GET", &format!("{table}/deck-check"), "").expect(403);
}

#[test]
fn the_review_flags_a_pasted_game_and_tells_judges_alone_of_a_card_off_the_list() {
    let hall = Hall::open();
    let game = format!("{}/games/1", hall.table(0));
    let pasted = "Game: LandFight\nA: ana\nB: ben\nLand A: Cinder Caldera\nLand B: Cinder Caldera\nFirst: A\nA summon Quarry Ram\nA end\nB end";
    hall.ana.send("POST", &format!("{game}/notation"), pasted).expect(201);
    let [judges, players] = [&hall.jude, &hall.ana].map(|viewer| viewer.get(&format!("{game}/replay")));
    let late = "Pasted afterwards, with the next 2 actions";
    let stray = "Quarry Ram is not in ana's deck for this game, or not so many times";
    assert_eq!(judges["steps"][0]["flags"], json!([stray, late]));
    assert_eq!(players["steps"][0]["flags"], json!([late]));
    assert_eq!(judges["scribes"], json!([{"name": "ana", "action_count": 3, "for_others": 1}]));

    // A call that names no game opens the one being played.
    hall.ana.post(&format!("{}/calls", hall.table(0)), json!({})).expect(201);
    assert_eq!(hall.jude.get(&hall.table(0))["calls"][0]["game"], 1);
}

#[test]
fn a_match_whose_chain_is_valid_but_not_the_one_that_its_tournament_recorded_is_damaged() {
    let hall = Hall::open();
    let (table, stranger) = (hall.table(0), hall.server.client(""));
    hall.jude.post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
    let id = table.rsplit('/').next().unwrap();
    let cut = format!(
        "ALTER TABLE events DISABLE TRIGGER ALL; DELETE FROM events WHERE stream = '{id}' AND number = 3;
         UPDATE streams SET head = 2, hash = (SELECT hash FROM events WHERE stream = id AND number = 2) WHERE id = '{id}'"
    );
    hall.server.sql(&cut).unwrap();
    assert!(
        text(&stranger.post(&format!("{table}/check"), json!({})).expect(409)["detail"]).contains("another history")
    );
    assert_eq!(stranger.get(&format!("{}/log", hall.tournament))["damaged"], json!([id]));
    hall.jude.post(&format!("{}/reports", hall.table(0)), json!({"wins": [2, 0]})).expect(201);
    hall.jude.get(&format!("{}/export", hall.tournament));
}

#[test]
fn the_review_gives_the_rule_behind_each_action_and_its_place_on_the_rules_page() {
    let hall = Hall::open();
    let game = format!("{}/games/1", hall.table(0));
    let pasted = "Game: LandFight\nA: ana\nB: ben\nLand A: Cinder Caldera\nLand B: Cinder Caldera\nFirst: A\nA summon Quarry Ram\nA attack A1 -> B\nA end";
    hall.ana.send("POST", &format!("{game}/notation"), pasted).expect(201);
    let (replay, rules) = (hall.jude.get(&format!("{game}/replay")), hall.jude.page("/rules").body);
    let behind: Vec<&Value> = replay["steps"].as_array().unwrap().iter().map(|step| &step["rule"]).collect();
    assert_eq!(behind[0], &json!({"text": "A Medium creature costs 2 Land Life.", "link": "/rules#summoning"}));
    assert_eq!([&behind[1]["link"], &behind[2]["link"]], ["/rules#battle", "/rules#end"]);
    let sources =
        [include_str!("../../src/views/landfight/words.rs"), include_str!("../../src/views/take_the_land/words.rs")];
    for cited in sources.iter().flat_map(|source| source.split("Provision::under(").skip(1)) {
        assert!(rules.contains(&format!("id=\"{}\"", cited.split('"').nth(1).unwrap())), "{cited}");
    }
}

#[test]
fn every_version_of_a_list_is_shown_and_an_amendments_reason_to_judges_alone() {
    let hall = Hall::open();
    let list = format!("{}/entries/{}/list", hall.tournament, hall.ana.id);
    let amended = include_str!("../../assets/decks/dragon.txt").replace(TELLTALE, UNLISTED);
    hall.jude.send("PUT", &format!("{list}?reason=Misread"), amended).expect(201);
    let [judges, own] = [&hall.jude, &hall.ana].map(|viewer| viewer.get(&format!("{list}/versions"))["items"].clone());
    let changes: Vec<String> = own[0]["changes"].as_array().unwrap().iter().map(text).collect();
    assert!(
        changes[0].starts_with('+') && changes[0].ends_with(UNLISTED) && changes[1].ends_with(TELLTALE),
        "{changes:?}"
    );
    assert_eq!([&own[0]["registered"]["by"], &own[1]["registered"]["by"]], ["jude", "ana"]);
    assert_eq!([&judges[0]["registered"]["text"], &own[0]["registered"]["text"]], [&json!("Misread"), &Value::Null]);
}

#[test]
fn a_table_whose_open_match_is_damaged_gets_a_new_one_and_a_sound_one_does_not() {
    let hall = Hall::open();
    let table = hall.table(0);
    let replacement = format!("{}{table}/replacement", hall.tournament);
    let refusal = || text(&hall.organizer.post(&replacement, json!({})).expect(409)["detail"]);
    assert!(refusal().contains("record is sound"));
    let id = table.rsplit('/').next().unwrap();
    let alter = format!(
        "ALTER TABLE events DISABLE TRIGGER ALL; UPDATE events SET record = record || ' '::bytea WHERE stream = '{id}'"
    );
    hall.server.sql(&alter).unwrap();
    hall.organizer.post(&replacement, json!({})).expect(201);
    assert!(refusal().contains("not being played"));
    assert!(hall.log()[0].contains("a new match, since the record of theirs is damaged"));
    let fresh = format!("/matches/{}", text(&hall.ana.get(&hall.tournament)["you"]["pairing"]["match"]));
    assert_eq!((fresh != table, &hall.ana.get(&fresh)["placement"]["table"]), (true, &json!(1)));
    for open in hall.organizer.open_matches(&hall.tournament) {
        hall.jude.post(&format!("{open}/reports"), json!({"wins": [2, 0]})).expect(201);
    }
    assert!(hall.ana.get(&hall.tournament)["you"]["pairing"]["round_name"] == "Final");
}

#[test]
fn a_paste_that_breaks_a_rule_is_reported_by_its_line_and_a_mended_one_takes_the_call_back() {
    let hall = Hall::open();
    let (table, desk) = (hall.table(0), format!("{}/desk", hall.tournament));
    let paste = |card| {
        let headers = "Game: LandFight\nA: ana\nB: ben\nLand A: Cinder Caldera\nLand B: Cinder Caldera\nFirst: A";
        let pasted = format!("{headers}\nA end\nB summon {card}\nB end");
        hall.ana.send("POST", &format!("{table}/games/1/notation"), pasted).expect(201);
        hall.jude.get(&desk)["calls"].as_array().unwrap().len()
    };
    assert_eq!([paste("Imp"), paste("Qaurry Ram")], [1, 1]);
    let message = text(&hall.ana.get(&table)["calls"][1]["message"]);
    assert!(message.starts_with("“B summon Qaurry Ram”, pasted as line 8, breaks a rule."), "{message}");
    let excerpt = &hall.jude.get(&format!("{table}/dispute-report"))["excerpt"];
    assert_eq!((&excerpt["disputed"], &excerpt["refused"]), (&json!(null), &json!("B summon Qaurry Ram")));
    assert_eq!(paste("Quarry Ram"), 0);
    assert_eq!(hall.ana.get(&table)["calls"][0]["withdrawn"], true);
    assert!(hall.server.command(&["admin", "verify"]).status.success());
}

#[test]
fn a_deck_check_names_whoever_has_no_list() {
    let hall = Hall::open();
    let lacking = |table| hall.jude.get(&format!("{}/deck-check", hall.table(table)))["without_list"].clone();
    assert_eq!([lacking(0), lacking(1)], [json!([]), json!(["kim"])]);
}

#[test]
fn a_game_loss_leaves_nobody_to_play_and_the_tournaments_pages_lead_to_its_ruling() {
    let hall = Hall::open();
    let (table, stranger) = (hall.table(0), hall.server.client(""));
    let to_play = || hall.jude.get(&format!("{table}/games/1/state"))["table"]["sides"][0]["to_play"].clone();
    let leads_there = || stranger.page(&hall.tournament).body.contains(&format!("{table}#rulings"));
    assert_eq!((to_play(), leads_there()), (json!(true), false));

    let penalty = json!({"seat": "A", "severity": "game-loss", "infraction": "play"});
    hall.jude.post(&format!("{table}/rulings"), json!({"reason": "Drew two", "penalty": penalty})).expect(201);
    assert_eq!((to_play(), leads_there()), (json!(false), true));
    let tables = stranger.get(&format!("{}/tables", hall.tournament));
    assert_eq!([&tables["items"][0]["ruled"], &tables["items"][1]["ruled"]], [true, false]);
    let log = hall.log();
    assert!(log.iter().any(|entry| entry.contains("“Drew two”. ana gets a game loss")), "{log:?}");
    assert!(log.iter().any(|entry| entry.starts_with("olive began stage 1, Single elimination, with 4")), "{log:?}");
}

#[test]
fn a_call_before_a_game_is_confirmed_is_about_that_game_and_so_is_its_report_after_an_appeal() {
    let hall = Hall::open();
    let table = hall.table(0);
    let paste = |by: &Client, game: u32, lines: &str| {
        let headers = "Game: LandFight\nA: ana\nB: ben\nLand A: Cinder Caldera\nLand B: Cinder Caldera\nFirst: A";
        by.send("POST", &format!("{table}/games/{game}/notation"), format!("{headers}\n{lines}")).expect(201);
    };
    paste(&hall.ana, 1, "A summon Quarry Ram\nB concede");
    hall.ana.post(&format!("{table}/calls"), json!({})).expect(201);
    assert_eq!(
        hall.jude.get(&format!("{}/desk", hall.tournament))["calls"][0]["review"],
        format!("{table}/games/1?at=2")
    );
    let form = browse(&hall.server, &sign_in(&hall.server, "jude"), &format!("{table}/ruling"), None)
        .body_mut()
        .read_to_string();
    assert!(form.unwrap().contains("selected>Game 1: ana wins, not confirmed<"));

    let penalty = json!({"seat": "A", "severity": "game-loss", "infraction": "deck"});
    hall.jude
        .post(&format!("{table}/rulings"), json!({"reason": "Off the list", "game": 1, "penalty": penalty}))
        .expect(201);
    let ruling = hall.jude.get(&table)["rulings"][0]["event"].clone();
    hall.ana.post(&format!("{table}/appeals"), json!({"ruling": ruling})).expect(201);
    paste(&hall.organizer, 2, "A end\nB concede");
    hall.organizer
        .post(&format!("{table}/rulings"), json!({"verdict": {"ruling": ruling, "upheld": false}, "reason": "On it"}))
        .expect(201);
    let excerpt = &hall.jude.get(&format!("{table}/dispute-report"))["excerpt"];
    assert_eq!((&excerpt["game"], &excerpt["steps"][0]["sentence"]), (&json!(1), &json!("ana summons Quarry Ram.")));
}

#[test]
fn the_review_lays_a_land_off_the_list_to_the_setup() {
    let hall = Hall::open();
    let game = format!("{}/games/1", hall.table(0));
    hall.ana.post(&game, json!({"lands": ["Cinder Caldera", "Glass Lagoon"], "first": "A"})).expect(201);
    let version = &hall.ana.get(&format!("{game}/state"))["version"];
    hall.ana.post(&format!("{game}/actions"), json!({"version": version, "action": "A end"})).expect(201);
    assert_eq!(
        hall.jude.get(&format!("{game}/replay"))["steps"][0]["flags"],
        json!(["Before this, the setup gave ben Glass Lagoon, which is not the Land in their list"])
    );
}

#[test]
fn no_ruling_closes_a_call_that_its_preview_did_not_name() {
    let hall = Hall::open();
    let table = hall.table(0);
    let preview = |ruling: &Value| hall.jude.post(&format!("{table}/rulings/preview"), ruling.clone()).expect(200);
    let is_open = || hall.jude.get(&table)["calls"][0]["open"] == true;
    let mut ruling = json!({"reason": "Sleeves", "minutes": 2});
    ruling["basis"] = preview(&ruling)["basis"].clone();
    hall.ana.post(&format!("{table}/calls"), json!({})).expect(201);
    hall.jude.post(&format!("{table}/rulings"), ruling).expect(409);

    let (judge, check) = (sign_in(&hall.server, "jude"), format!("{table}/deck-check"));
    let page = browse(&hall.server, &judge, &check, None).body_mut().read_to_string().unwrap();
    assert_eq!(page.matches("name=\"leave_calls_open\" value=\"on\"").count(), 2);
    for (leaves, said) in
        [(true, "It leaves ana's call open."), (false, "It answers ana's call, which is then closed.")]
    {
        let ruling = json!({"reason": "Sleeves", "minutes": 2, "leave_calls_open": leaves});
        assert_eq!(preview(&ruling)["changes"][1], said);
        hall.jude.post(&format!("{table}/rulings"), ruling).expect(201);
        assert_eq!(is_open(), leaves);
    }
}

#[test]
fn adjustments_are_told_by_name_to_those_who_may_see_the_game() {
    let hall = Hall::open();
    let view = hall.ana.get(&format!("/matches/{}", text(&hall.ana.get(&hall.tournament)["you"]["pairing"]["match"])));
    let (table, first) = (format!("/matches/{}", text(&view["id"])), text(&view["seats"][0]["player"]["name"]));
    let adjustments = ["adjust A life -2", "adjust A life -2"];
    hall.jude
        .post(&format!("{table}/rulings"), json!({"reason": "Missed", "game": 1, "adjustments": adjustments}))
        .expect(201);

    let told = format!("Game 1: {first}'s Land Life changes by -2.");
    assert_eq!(hall.ana.get(&table)["rulings"][0]["changes"], json!([told, told]));
    let export = hall.ana.send("GET", &format!("{table}/export"), "").body;
    let findings = crate::auditing::verify(&hall.server, &export, &[]).1;
    assert_eq!(findings.matches(&told).count(), 2, "{findings}");

    let hidden = "The board of game 1 is adjusted.";
    assert_eq!(hall.server.client("").get(&table)["rulings"][0]["changes"], json!([hidden]));
    assert!(hall.log().iter().any(|line| line.ends_with(&format!("“Missed”. {hidden}"))), "{:?}", hall.log());
}
