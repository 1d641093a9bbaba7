//! The small jobs of an event day.

use serde_json::{Value, json};

use crate::access::{browse, sign_in};
use crate::support::{Client, Server, items, text};

pub fn enter(olive: &Client, settings: Value, roster: &str) -> (String, Vec<String>) {
    let event = olive.create(settings);
    olive.send("POST", &format!("{event}/roster"), roster).expect(201);
    let entries = olive.get(&format!("{event}/entries"));
    let paths = items(&entries).iter().map(|entry| format!("{event}/entries/{}", text(&entry["player"]["id"])));
    (event.clone(), paths.collect())
}

pub fn publish(olive: &Client, event: &str) {
    let version = olive.get(&format!("{event}/desk"))["draft"]["version"].clone();
    olive.post(&format!("{event}/draft/publish"), json!({"version": version})).expect(201);
}

pub fn first_seats_win(olive: &Client, event: &str) {
    for table in olive.open_matches(event) {
        olive.post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
    }
}

#[test]
fn a_guest_is_renamed_an_announcement_is_taken_down_and_everyone_is_checked_in() {
    let server = Server::start();
    let (olive, stranger) = (server.account("olive"), server.client(""));
    let (event, entries) = enter(&olive, json!({"name": "Cup", "check_in": true}), "Aan\nBen\n@olive");
    let rename = |entry: &str, name| olive.send("PUT", &format!("{entry}/name"), json!({"name": name}).to_string());
    rename(&entries[0], "BEN").expect(422);
    rename(&entries[2], "Oli").expect(422);
    rename(&entries[0], "Anabel").expect(201);
    assert_eq!(stranger.get(&format!("{event}/entries"))["items"][0]["player"]["name"], "Anabel");
    assert_eq!(
        stranger.get(&format!("{event}/log"))["items"][0]["text"],
        "olive changed the name of the guest who is now Anabel."
    );
    assert!(items(&stranger.get("/players?q=anabel")).is_empty());

    for text in ["Lunch at noon", "Lunch at one"] {
        olive.post(&format!("{event}/announcements"), json!({"text": text})).expect(201);
    }
    let noon = format!("{event}/announcements/{}", stranger.get(&event)["announcements"][1]["event"]);
    olive.send("DELETE", &noon, "").expect(201);
    olive.send("DELETE", &noon, "").expect(409);
    let left = stranger.get(&event)["announcements"].clone();
    assert_eq!((left.as_array().unwrap().len(), &left[0]["text"]), (1, &json!("Lunch at one")));

    olive.send("POST", &format!("{event}/check-ins"), "").expect(201);
    assert!(items(&stranger.get(&format!("{event}/entries"))).iter().all(|entry| entry["checked_in"] == true));
    olive.send("POST", &format!("{event}/check-ins"), "").expect(409);
    assert!(server.command(&["admin", "verify"]).status.success());
}

#[test]
fn staff_reach_a_guest_after_the_finish_and_a_brought_list_has_no_link() {
    let server = Server::start();
    let (olive, ana) = (server.account("olive"), server.account("ana"));
    let (event, entries) = enter(&olive, json!({"name": "Cup"}), "Gil\n@ana");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    let table = olive.open_matches(&event).remove(0);
    let seat = text(&ana.get(&table)["you"]["seat"]);
    ana.post(&format!("{table}/games/1/actions"), json!({"version": 0, "action": format!("{seat} ready")})).expect(201);
    assert_eq!(ana.get(&table)["seats"][usize::from(seat == "B")]["list_shown"], false);

    first_seats_win(&olive, &event);
    assert_eq!(olive.get(&event)["status"], "finished");
    let page = browse(&server, &sign_in(&server, "olive"), &format!("{event}/players"), None);
    let page = page.into_body().read_to_string().unwrap();
    assert!(page.contains(&format!("{}\">More", entries[0].rsplit('/').next().unwrap())));
    assert!(!page.contains("value=\"drop\"") && !page.contains("value=\"add\""));
    olive.send("PUT", &format!("{}/name", entries[0]), r#"{"name": "Gill"}"#).expect(201);
}

#[test]
fn a_guest_whose_name_is_hidden_can_practise_but_opens_no_public_match() {
    let server = Server::start();
    let olive = server.account("olive");
    for (private_names, status) in [(true, 403), (false, 201)] {
        let (event, _) = enter(&olive, json!({"name": "Cup", "private_names": private_names}), "Zelda");
        let links = olive.post(&format!("{event}/guest-links"), json!({})).expect(201);
        let zelda = server.client(&text(&links["items"][0]["token"]));
        let terms = |guests: &[&str], opponents| json!({"game": "take-the-land", "mode": "online", "best_of": 1, "seated": true, "guests": guests, "practice_opponents": opponents});
        let practice = format!("/matches/{}", text(&zelda.post("/matches", terms(&[], 1)).expect(201)["id"]));
        let stranger = server.client("");
        let seen =
            [zelda.get(&practice).to_string(), stranger.get(&practice).to_string(), stranger.page(&practice).body];
        assert_eq!(seen.map(|seen| seen.contains("Zelda")), [true, false, false]);
        stranger.send("GET", &format!("{practice}/export"), "").expect(403);
        zelda.post("/matches", terms(&["Ben"], 0)).expect(status);
    }
}

#[test]
fn a_cut_that_only_the_lot_decides_says_so() {
    let server = Server::start();
    let olive = server.account("olive");
    for (top, by_lot) in [(2, false), (3, true)] {
        let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": top}]);
        let (event, _) = enter(&olive, json!({"name": "Cup", "stages": stages}), "Ana\nBen\nCy\nDai");
        let said = || ["desk", "standings"].map(|page| olive.get(&format!("{event}/{page}"))["cut_by_lot"].is_string());
        olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
        publish(&olive, &event);
        assert_eq!(said(), [false; 2]);
        first_seats_win(&olive, &event);
        assert_eq!(said(), [by_lot; 2]);
    }
}

#[test]
fn those_below_a_player_who_is_disqualified_from_a_bracket_move_up() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, entries) = enter(&olive, json!({"name": "Cup"}), "Ana\nBen\nCy\nDai\nEli\nFay\nGus\nHal");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    first_seats_win(&olive, &event);
    let penalty = json!({"severity": "disqualification", "infraction": "conduct", "reason": "Cheating"});
    olive.post(&format!("{}/penalties", entries[3]), penalty).expect(201);
    (0..2).for_each(|_| first_seats_win(&olive, &event));
    let places = olive.get(&format!("{event}/places"));
    assert_eq!(items(&places).iter().map(|row| row["place"].clone()).collect::<Vec<_>>(), [1, 2, 3, 4, 4, 4, 4]);
    for page in [format!("{event}/standings"), event] {
        assert!(olive.page(&page).body.contains("Disqualified, and so not ranked: Dai."), "{page}");
    }
}

#[test]
fn a_bye_is_said_to_be_taken_back_only_if_it_went_to_someone_else() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, _) = enter(&olive, json!({"name": "Cup", "stages": [{"format": "swiss"}]}), "Ana\nBen\nCy");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    let wrong = olive.open_matches(&event).remove(0);
    let loser = text(&olive.get(&wrong)["seats"][1]["player"]["name"]);
    first_seats_win(&olive, &event);
    olive.post(&format!("{event}/draft"), json!({"round": 2})).expect(201);
    publish(&olive, &event);
    let correct = |wins: [u8; 2]| {
        let ruling = json!({"reason": "The slip was misread", "score": {"wins": wins}, "pair_again": true});
        olive.post(&format!("{wrong}/rulings"), ruling).expect(201);
        olive.get(&event)["notices"][0]["text"].clone()
    };
    assert_eq!(correct([2, 1]), format!("Round 2 was paired again, and {loser} still has the bye."));
    assert_eq!(correct([0, 2]), format!("{loser}'s bye in round 2 was taken back when the round was paired again."));
}

#[test]
fn the_preview_of_pairing_again_gives_nothing_of_the_lot_away() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, _) =
        enter(&olive, json!({"name": "Cup", "stages": [{"format": "swiss"}]}), "Ana\nBen\nCy\nDai\nEli\nFay\nGus");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    let wrong = olive.open_matches(&event).remove(0);
    first_seats_win(&olive, &event);
    olive.post(&format!("{event}/draft"), json!({"round": 2})).expect(201);
    publish(&olive, &event);
    let ruling = json!({"reason": "The slip was misread", "score": {"wins": [0, 2]}, "pair_again": true});
    let preview = || olive.post(&format!("{wrong}/rulings/preview"), ruling.clone()).expect(200);
    let first = preview();
    assert!(first["effects"].to_string().contains("bye is given anew"), "{first}");
    (0..8).for_each(|_| assert_eq!(preview(), first));
    let bye = || text(&olive.get(&format!("{event}/tables"))["items"][3]["players"][0]["name"]);
    let rested = bye();
    olive.post(&format!("{wrong}/rulings"), ruling).expect(201);
    let notices = olive.get(&event)["notices"].clone();
    let told = match bye() {
        now if now == rested => format!("Round 2 was paired again, and {rested} still has the bye."),
        _ => format!("{rested}'s bye in round 2 was taken back when the round was paired again."),
    };
    assert_eq!(notices[0]["text"], told);
    assert_eq!(notices[1]["text"], "Round 2: 3 matches were paired again.");
    assert!(olive.get(&format!("{event}/log")).to_string().contains("has a bye."));
}

#[test]
fn those_who_are_paired_again_as_before_keep_their_table_and_seats() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, _) = enter(&olive, json!({"name": "Cup", "stages": [{"format": "swiss"}]}), "Ana\nBen\nCy\nDai");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    let misread = olive.open_matches(&event);
    first_seats_win(&olive, &event);
    olive.post(&format!("{event}/draft"), json!({"round": 2})).expect(201);
    publish(&olive, &event);
    let seating = || {
        let seated = |table: String| olive.get(&table);
        let tables = olive.open_matches(&event).into_iter().map(seated);
        tables.map(|table| (table["placement"]["table"].clone(), table["seats"].clone())).collect::<Vec<_>>()
    };
    let before = seating();
    // The winners are now the losers, so by rank the two tables would change places.
    for (table, pair_again) in misread.iter().zip([false, true]) {
        let ruling = json!({"reason": "The slip was misread", "score": {"wins": [0, 2]}, "pair_again": pair_again});
        olive.post(&format!("{table}/rulings"), ruling).expect(201);
    }
    assert_eq!((before.len(), seating()), (2, before));
}

#[test]
fn a_claim_is_in_the_log_and_the_organizer_can_undo_it() {
    let server = Server::start();
    let (olive, thief) = (server.account("olive"), server.account("thief"));
    let (event, entries) = enter(&olive, json!({"name": "Cup"}), "Zelda\n@olive");
    let links = olive.post(&format!("{event}/guest-links"), json!({})).expect(201);
    let latest = || olive.get(&format!("{event}/log"))["items"][0]["text"].clone();
    let claimed = thief.post("/me/claims", json!({"token": links["items"][0]["token"]}));
    assert!(claimed.status < 300, "{}", claimed.body);
    assert_eq!(latest(), "A guest's entry was claimed for an account. It is now thief's.");
    let (laptop, page) = (sign_in(&server, "olive"), entries[0].replace("/entries/", "/players/"));
    assert!(browse(&server, &laptop, &page, None).body_mut().read_to_string().unwrap().contains("<bdi>Zelda</bdi>"));

    let undo = |entry: &str| olive.send("DELETE", &format!("{entry}/claim"), "");
    undo(&entries[1]).expect(409);
    undo(&entries[0]).expect(201);
    undo(&entries[0]).expect(409);
    assert_eq!(latest(), "olive undid the claim on Zelda's entry.");
    assert!(thief.get(&event)["you"]["entry"].is_null());
    assert!(server.command(&["admin", "verify"]).status.success());
}

#[test]
fn a_call_after_the_result_is_not_logged_as_another_result_and_its_report_has_the_board() {
    let server = Server::start();
    let (olive, ana) = (server.account("olive"), server.account("ana"));
    let (event, _) = enter(&olive, json!({"name": "Cup", "game": "take-the-land"}), "@ana\nBen");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    let table = olive.open_matches(&event).remove(0);
    ana.send("POST", &format!("{table}/games/1/notation"), "Game: Take The Land\nA: ana\nB: Ben\nB concede")
        .expect(201);
    first_seats_win(&olive, &event);
    let log = olive.get(&format!("{event}/log")).to_string();
    assert_eq!(log.matches("ana wins 2–0").count(), 1, "{log}");
    ana.post(&format!("{table}/calls"), json!({})).expect(201);
    assert_eq!(olive.get(&format!("{event}/log")).to_string(), log);
    let excerpt = &olive.get(&format!("{table}/dispute-report"))["excerpt"];
    assert_eq!((&excerpt["disputed"], &excerpt["board"]["winners"]), (&json!(null), &json!(["A"])));
}

#[test]
fn the_log_reads_the_same_wherever_its_pages_break() {
    let server = Server::start();
    let (olive, ana) = (server.account("olive"), server.account("ana"));
    let (event, _) = enter(&olive, json!({"name": "Cup"}), "@ana\nBen");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    let table = olive.open_matches(&event).remove(0);
    let warning = json!({"seat": "A", "severity": "warning", "infraction": "play"});
    olive.post(&format!("{table}/rulings"), json!({"reason": "An extra card", "penalty": warning})).expect(201);
    first_seats_win(&olive, &event);
    olive.post(&format!("{event}/reopen"), json!({})).expect(201);
    for round in 0..200 {
        olive.send("PUT", &format!("{event}/list-lock"), json!({"locked": round % 2 == 1}).to_string()).expect(201);
    }
    ana.post(&format!("{table}/calls"), json!({})).expect(201);
    ana.post(&format!("{table}/appeals"), json!({"ruling": ana.get(&table)["rulings"][0]["event"]})).expect(201);
    let log = olive.get(&format!("{event}/log"));
    assert_eq!(log["items"][0]["text"], "ana appealed a ruling on ana v Ben (Final).");
    assert!(!log.to_string().contains("wins 2–0"), "{log}");
    let penalty = &ana.get(&format!("{event}/entries/{}/penalties", ana.id))["items"][0];
    assert_eq!((&penalty["given"]["text"], &penalty["at_table"]), (&json!("An extra card"), &json!(true)));
}

#[test]
fn every_table_gets_more_time_and_the_projector_follows_the_event() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, _) =
        enter(&olive, json!({"name": "Cup", "stages": [{"format": "single-elimination", "minutes": 50}]}), "Ana\nBen");
    let shows = |words| olive.page(&format!("{event}/projector")).body.contains(words);
    let extend = |minutes: u32| olive.post(&format!("{event}/clock/extend"), json!({"minutes": minutes}));
    assert!(shows("Cup · 2 players") && shows("Ben"));
    extend(10).expect(409);
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    let table = olive.open_matches(&event).remove(0);
    let ends = || text(&olive.get(&table)["ends_at"]).parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    let before = ends();
    extend(0).expect(422);
    extend(10).expect(201);
    olive.post(&format!("{table}/rulings"), json!({"reason": "A deck check", "minutes": 8})).expect(201);
    assert_eq!((ends() - before).num_minutes(), 18);
    assert!(olive.page(&table).body.contains("8 minutes added"));
    assert!(shows("<span>Table 1 <time") && shows("v Ben") && !shows("class=\"bracket"));
    let (larger, _) = enter(&olive, json!({"name": "Open", "stages": [{"format": "single-elimination"}]}), "A\nB\nC");
    olive.post(&format!("{larger}/stages"), json!({"stage": 1})).expect(201);
    assert!(olive.page(&format!("{larger}/projector")).body.contains("class=\"bracket"));
    let extended = ends();
    olive.post(&format!("{event}/clock/restart"), json!({})).expect(201);
    assert!(before < ends() && ends() < extended);
    first_seats_win(&olive, &event);
    assert!(shows("Champion: <bdi>Ana"));
    olive.send("POST", &format!("{event}/reopen"), "").expect(201);
    assert!(shows("Cup · Places") && !shows("<time"));
}

#[test]
fn a_preview_speaks_of_the_cut_only_if_its_ruling_changes_who_would_make_it() {
    let server = Server::start();
    let olive = server.account("olive");
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 2}]);
    let (event, _) = enter(&olive, json!({"name": "Cup", "stages": stages}), "Ana\nBen\nCy\nDai");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    let table = olive.open_matches(&event).remove(0);
    first_seats_win(&olive, &event);
    olive.post(&format!("{event}/stages"), json!({"stage": 2})).expect(201);
    let warns = |ruling: &Value| {
        let preview = olive.post(&format!("{table}/rulings/preview"), ruling.clone()).expect(200);
        preview["effects"].to_string().contains("The cut stands")
    };
    let correction = json!({"reason": "Wrong way round", "score": {"wins": [0, 2]}});
    assert!(warns(&correction));
    let draw = json!({"reason": "It was drawn", "score": {"wins": [1, 1], "draws": 1}});
    let effects = olive.post(&format!("{table}/rulings/preview"), draw).expect(200)["effects"].to_string();
    let unmoved = (1..=4).any(|rank| effects.contains(&format!("rank {rank} → {rank}")));
    assert!(effects.contains("points 3 → 1") && !unmoved, "{effects}");
    olive.post(&format!("{table}/rulings"), correction).expect(201);
    assert!(!warns(&json!({"reason": "No issue"})));
}

#[test]
fn verify_names_a_penalty_and_whoever_is_disqualified() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, _) = enter(&olive, json!({"name": "Cup"}), "Ana\nBen");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    let penalty = json!({"seat": "B", "severity": "disqualification", "infraction": "conduct"});
    let ruling = json!({"reason": "Marked cards", "penalty": penalty});
    olive.post(&format!("{}/rulings", olive.open_matches(&event)[0]), ruling).expect(201);
    let (_, said) = crate::auditing::verify(&server, &olive.send("GET", &format!("{event}/export"), "").body, &[]);
    for words in ["“Marked cards", "Ben is disqualified for", "The match ends: Ana wins", "Disqualified: Ben"] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_lock_on_the_lists_lets_a_first_one_in_but_no_second() {
    let server = Server::start();
    let [olive, ana] = ["olive", "ana"].map(|name| server.account(name));
    let (event, entries) = enter(&olive, json!({"name": "Cup"}), "@ana");
    let registered = [(true, "Scorch"), (true, "Rockfall"), (false, "Rockfall")].map(|(locked, card)| {
        olive.send("PUT", &format!("{event}/list-lock"), json!({"locked": locked}).to_string()).expect(201);
        let list = include_str!("../../assets/decks/dragon.txt").replace("Scorch", card);
        ana.send("PUT", &format!("{}/list", entries[0]), list).status
    });
    assert_eq!(registered, [201, 409, 201]);
}
