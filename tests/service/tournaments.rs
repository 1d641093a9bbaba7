//! Tournaments through the API: secrets, corrections, crowds and files.

use serde_json::{Value, json};

use crate::access::{browse, sign_in};
use crate::phones::Event;
use crate::support::{Client, Server, landledger, text};

#[test]
fn a_closed_list_leaks_through_nothing_and_an_off_list_card_is_flagged_to_judges_alone() {
    let server = Server::start();
    let ([organizer, ana, ben], stranger) =
        (["olive", "ana", "ben"].map(|name| server.account(name)), server.client(""));
    let tournament = organizer.create(json!({"name": "Cup"}));
    for player in [&ana, &ben] {
        player.post(&format!("{tournament}/entries"), json!({})).expect(201);
    }
    let list = format!("{tournament}/entries/{}/list", ana.id);
    ana.send("PUT", &list, include_str!("../../assets/decks/dragon.txt")).expect(201);
    ana.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(403);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let played = stranger.open_matches(&tournament).remove(0);
    let pasted = "Game: LandFight\nA: Ana\nB: Ben\nLand A: Cinder Caldera\nLand B: Glass Lagoon\nFirst: A\nA summon Gravel Pup\nB end\nA end";
    ben.send("POST", &format!("{played}/games/1/notation"), pasted.replace("A: Ana\nB: Ben", "A: Ben\nB: Ana"))
        .expect(422);
    ben.send("POST", &format!("{played}/games/1/notation"), pasted).expect(201);
    let call = &organizer.get(&played)["calls"][0];
    assert_eq!((&call["rule"], &call["unrecorded"]), (&json!("not-your-turn"), &json!("B end\nA end")));
    let (replay, notation) = (format!("{played}/games/1/replay"), format!("{played}/games/1/notation"));
    assert_eq!(
        [&organizer, &ben].map(|viewer| viewer.get(&replay)["steps"][0]["flags"].as_array().unwrap().len()),
        [1, 0]
    );
    assert!(ben.get(&replay)["decks"] == json!([]) && !text(&ben.get(&notation)).contains("Deck A"));
    for (viewer, path) in [(&ben, &list), (&stranger, &list), (&stranger, &replay), (&stranger, &notation)] {
        viewer.send("GET", path, "").expect(403);
    }
    organizer.post(&format!("{played}/time-calls"), json!({})).expect(201);
    assert_eq!(
        [&ben, &stranger].map(|viewer| text(&viewer.get(&played)["left_to_play"])),
        ["Finish this turn, and play 5 more.", "Game 1 is still to be decided."]
    );
    server.sql("DO $$ BEGIN ASSERT NOT EXISTS (SELECT FROM events WHERE convert_from(record, 'UTF8') ~ 'Wyvern|Cup|olive'); END $$").unwrap();
    ana.post(&format!("{played}/rulings"), json!({"reason": "Mine", "score": {"wins": [2, 0]}})).expect(403);
    organizer
        .post(&format!("{played}/rulings"), json!({"reason": "Deck error", "notes": "Hush", "score": {"wins": [0, 2]}}))
        .expect(201);
    assert!(stranger.get(&list)["text"].is_string() && !stranger.get(&played).to_string().contains("Hush"));
}

#[test]
fn a_changed_winner_is_carried_forward_and_a_stale_preview_is_refused() {
    let server = Server::start();
    let organizer = server.admin();
    let tournament = organizer.create(json!({"name": "Cup", "game": "take-the-land"}));
    organizer.send("POST", &format!("{tournament}/roster"), "Ana\nBen\nChloé").expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let report =
        |played: &str, wins| drop(organizer.post(&format!("{played}/reports"), json!({"wins": wins})).expect(201));
    let semifinal = organizer.open_matches(&tournament).remove(0);
    report(&semifinal, [2, 0]);
    let (last, mut correction) =
        (organizer.open_matches(&tournament).remove(0), json!({"reason": "Slip misread", "score": {"wins": [0, 2]}}));
    let preview = || {
        organizer
            .post(&format!("{semifinal}/rulings/preview"), json!({"reason": "x", "score": {"wins": [0, 2]}}))
            .expect(200)
    };
    assert_ne!(organizer.get(&last)["placement"]["table"], organizer.get(&semifinal)["placement"]["table"]);
    correction["basis"] = preview()["basis"].clone();
    report(&last, [0, 2]);
    organizer.post(&format!("{semifinal}/rulings"), correction.clone()).expect(409);
    assert_eq!(
        (&organizer.get(&tournament)["champion"]["name"], &preview()["voided"]),
        (&json!("Ben"), &json!(["Final: Ana v Ben (Ben wins 2–0)"]))
    );
    correction["basis"] = preview()["basis"].clone();
    organizer.post(&format!("{semifinal}/rulings"), correction).expect(201);
    report(&organizer.open_matches(&tournament)[0], [0, 2]);
    assert_eq!(
        (&organizer.get(&tournament)["champion"]["name"], &organizer.get(&last)["voided"]),
        (&json!("Chloé"), &json!(true))
    );
}

#[test]
fn two_hundred_results_at_once_all_land_and_their_file_gives_the_same_standings_anywhere() {
    let server = Server::start();
    let (organizer, settings) = (server.admin(), json!({"name": "Open", "stages": [{"format": "swiss"}]}));
    let tournament = organizer.create(settings.clone());
    organizer
        .send(
            "POST",
            &format!("{tournament}/roster"),
            (0..401).map(|number| format!("=P{number}\n")).collect::<Vec<_>>().concat(),
        )
        .expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    organizer
        .post(
            &format!("{tournament}/draft/publish"),
            json!({"version": organizer.get(&format!("{tournament}/desk"))["draft"]["version"]}),
        )
        .expect(201);
    std::thread::scope(|scope| {
        for played in organizer.open_matches(&tournament) {
            let organizer = &organizer;
            scope.spawn(move || organizer.post(&format!("{played}/reports"), json!({"wins": [2, 1]})).expect(201));
        }
    });
    let (results, copy) = (text(&organizer.get(&format!("{tournament}/results.csv"))), organizer.create(settings));
    assert!(results.lines().count() == 202 && !results.contains(",="));
    assert_eq!(
        organizer.send("POST", &format!("{copy}/results.csv"), format!("{results}2,=P1,=P2,3,0,0")).expect(422)["line"],
        203
    );
    assert_eq!(organizer.get(&copy)["player_count"], 0);
    organizer.send("POST", &format!("{copy}/results.csv"), results.clone()).expect(201);
    let file = server.data.path().join("results.csv");
    std::fs::write(&file, results).unwrap();
    // Each has its own lot, so those who are level can come in any order.
    let unranked = |csv: String| {
        csv.lines().map(|row| row.split_once(',').unwrap().1.to_owned()).collect::<std::collections::BTreeSet<_>>()
    };
    let printed =
        unranked(String::from_utf8(landledger().arg("standings").arg(file).output().unwrap().stdout).unwrap());
    for either in [&tournament, &copy] {
        assert_eq!(unranked(text(&organizer.get(&format!("{either}/standings.csv")))), printed);
    }
    organizer.post(&format!("{copy}/draft"), json!({"round": 2})).expect(201);
}

#[test]
fn a_private_tournament_is_hidden_and_a_childrens_one_shows_no_names() {
    let server = Server::start();
    let (organizer, stranger) = (server.account("olive"), server.account("sam"));
    let [private, children] = [
        json!({"name": "A", "visibility": "private"}),
        json!({"name": "B", "visibility": "unlisted", "private_names": true}),
    ]
    .map(|settings| {
        let tournament = organizer.create(settings);
        organizer.send("POST", &format!("{tournament}/roster"), "Zelda\nYusuf").expect(201);
        organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
        (organizer.open_matches(&tournament).remove(0), tournament)
    });
    organizer.post(&format!("{}/rulings", children.0), json!({"reason": "Zelda asked"})).expect(201);
    organizer.post(&format!("{}/announcements", children.1), json!({"text": "Zelda, to the desk"})).expect(201);
    assert!(!stranger.get(&children.1).to_string().contains("Zelda"));
    for path in [&private.0, &private.1] {
        stranger.send("GET", path, "").expect(404);
    }
    for path in [
        children.0,
        format!("{}/entries", children.1),
        format!("{}/bracket", children.1),
        "/matches".into(),
        "/tournaments".into(),
    ] {
        assert!(!stranger.get(&path).to_string().contains("Zelda"), "{path}");
    }
    let links =
        |body| organizer.post(&format!("{}/guest-links", private.1), body).expect(201)["items"][0]["token"].clone();
    let guest = server.client(&text(&links(json!({}))));
    let replaced = links(json!({"player": guest.get(&private.1)["you"]["entry"]["player"]["id"]}));
    guest.send("GET", &private.1, "").expect(401);
    stranger.post("/me/claims", json!({"token": replaced})).expect(204);
    assert_eq!(stranger.get(&private.0)["you"]["seat"], "A");
}

#[test]
fn before_the_start_come_the_waiting_list_check_in_bans_fixed_tables_and_invited_staff() {
    let server = Server::start();
    let [organizer, helper, ana] = ["olive", "sam", "ana"].map(|name| server.account(name));
    let settings = json!({"name": "Cup", "cap": 3, "check_in": true, "lists": "required", "banned": ["muster"], "stages": [{"format": "swiss"}]});
    let tournament = organizer.create(settings);
    let link =
        text(&organizer.post(&format!("{tournament}/invitations"), json!({"role": "scorekeeper"})).expect(201)["link"]);
    for (invited, status) in [(&helper, 200), (&ana, 404)] {
        invited.post("/me/invitations", json!({"token": link.rsplit('/').next()})).expect(status);
    }
    helper.send("POST", &format!("{tournament}/roster"), "name,table\nBen,\nChloé,40\nDai,").expect(201);
    ana.post(&format!("{tournament}/entries"), json!({})).expect(201);
    let entries = || organizer.get(&format!("{tournament}/entries"))["items"].as_array().unwrap().clone();
    let statuses = || entries().iter().map(|entry| text(&entry["status"])).collect::<Vec<_>>();
    let change = |by: &Client, seed: usize, change| {
        by.post(
            &format!("{tournament}/entries/{}/changes", text(&entries()[seed]["player"]["id"])),
            json!({"change": change}),
        )
    };
    let session = sign_in(&server, "olive");
    let offers_to_start_without_lists = || {
        let desk = browse(&server, &session, &format!("{tournament}/desk"), None).body_mut().read_to_string();
        desk.unwrap().contains("Start without the missing lists")
    };
    assert_eq!((statuses()[3].as_str(), offers_to_start_without_lists()), ("waiting", false));
    change(&ana, 0, "drop").expect(403);
    change(&helper, 0, "drop").expect(201);
    change(&helper, 0, "check-in").expect(201);
    change(&ana, 2, "check-in").expect(201);
    let list = ana.send(
        "PUT",
        &format!("{tournament}/entries/{}/list", ana.id),
        include_str!("../../assets/decks/dragon.txt"),
    );
    assert_eq!(list.expect(422)["rule"], "banned-card");
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(409);
    assert!(offers_to_start_without_lists());
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1, "without_lists": true})).expect(201);
    assert_eq!(statuses(), ["active", "dropped", "active"]);
    let log = || organizer.get(&format!("{tournament}/log"))["items"].to_string();
    assert!(log().contains("had not checked in, and was dropped at the start.") && !log().contains("olive dropped"));
    assert_eq!(helper.get(&format!("{tournament}/desk"))["draft"]["tables"][0]["table"], 40);
}

#[test]
fn a_round_that_fails_leaves_nothing_and_one_published_twice_across_a_restart_is_whole_once() {
    let mut server = Server::start();
    let organizer = server.admin();
    let tournament = organizer.create(json!({"name": "Cup", "stages": [{"format": "swiss"}]}));
    organizer.send("POST", &format!("{tournament}/roster"), "A1\nA2\nA3\nA4\nA5\nA6").expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let draft = organizer.get(&format!("{tournament}/desk"))["draft"].clone();
    let publish =
        |by: &Client| by.post(&format!("{tournament}/draft/publish"), json!({"version": draft["version"]})).status;
    server.sql("ALTER TABLE matches ADD CONSTRAINT planted CHECK (false)").unwrap();
    assert_eq!((publish(&organizer), &organizer.get(&tournament)["round"]), (500, &json!(0)));
    server.sql("ALTER TABLE matches DROP CONSTRAINT planted").unwrap();
    server.stop(nix::sys::signal::Signal::SIGKILL);
    server.relaunch();
    let organizer = server.admin();
    let mut clicks = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| publish(&organizer))).map(|click| click.join().unwrap())
    });
    clicks.sort_unstable();
    let seated =
        |tables: &Value| tables.as_array().unwrap().iter().map(|table| table["players"].clone()).collect::<Vec<_>>();
    assert_eq!(
        (clicks, seated(&organizer.get(&format!("{tournament}/rounds/1"))["pairings"])),
        ([201, 409], seated(&draft["tables"]))
    );
}

#[test]
fn a_no_show_entered_by_mistake_is_undone_with_the_forfeits_that_it_caused() {
    let server = Server::start();
    let organizer = server.admin();
    let tournament = organizer.create(json!({"name": "Cup", "stages": [{"format": "double-elimination"}]}));
    organizer.send("POST", &format!("{tournament}/roster"), "Ana\nBen\nChloé\nDai").expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let first_round = organizer.open_matches(&tournament);
    for (played, reason) in first_round.iter().zip(["no-show", "played"]) {
        organizer.post(&format!("{played}/reports"), json!({"wins": [2, 0], "reason": reason})).expect(201);
    }
    let playing = || organizer.get(&format!("{tournament}/tables")).to_string().contains("Dai");
    assert!(!playing());
    organizer
        .post(&format!("{}/rulings", first_round[0]), json!({"reason": "Dai did play", "score": {"wins": [2, 0]}}))
        .expect(201);
    assert!(playing());
}

#[test]
fn staff_who_also_play_neither_scout_nor_remove_their_opponent() {
    let server = Server::start();
    let [organizer, ana, ben, keeper] = ["olive", "ana", "ben", "sam"].map(|name| server.account(name));
    let tournament = organizer.create(json!({"name": "Cup", "stages": [{"lists": "opponents"}]}));
    organizer.post(&format!("{tournament}/staff"), json!({"username": "sam", "role": "scorekeeper"})).expect(201);
    organizer.send("POST", &format!("{tournament}/roster"), "@olive\n@ana\nChloé\n@ben").expect(201);
    ana.send("PUT", &format!("{tournament}/entries/{}/list", ana.id), include_str!("../../assets/decks/dragon.txt"))
        .expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    organizer.post(&format!("{tournament}/entries/{}/changes", ben.id), json!({"change": "drop"})).expect(403);
    let played = organizer.open_matches(&tournament).remove(1);
    let state = format!("{played}/games/1/state");
    ana.post(&format!("{played}/games/1"), json!({"lands": ["Cinder Caldera", "Glass Lagoon"], "first": "A"}))
        .expect(201);
    assert_eq!(
        [&ana, &keeper].map(|viewer| viewer.get(&state)["actions"].to_string().contains("A summon Gravel Pup")),
        [false, true]
    );
    organizer.send("GET", &state, "").expect(403);
    ana.post(&format!("{played}/calls"), json!({})).expect(201);
    organizer.get(&state);
}

#[test]
fn two_warnings_propose_a_game_loss_and_an_overturned_disqualification_lets_the_player_back() {
    let server = Server::start();
    let [organizer, ana] = ["olive", "ana"].map(|name| server.account(name));
    let tournament = organizer.create(json!({"name": "Cup", "stages": [{"format": "double-elimination"}]}));
    organizer.send("POST", &format!("{tournament}/roster"), "@ana\nBen").expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let played = organizer.open_matches(&tournament).remove(0);
    let rule = |mut ruling: Value| {
        ruling["reason"] = "Because".into();
        organizer.post(&format!("{played}/rulings"), ruling).expect(201)["receipt"]["number"].clone()
    };
    let penalize = |severity| rule(json!({"penalty": {"seat": "A", "severity": severity, "infraction": "slow-play"}}));
    for proposed in [false, true] {
        penalize("warning");
        assert_eq!(organizer.get(&played)["penalties"].to_string().contains("game loss"), proposed);
    }
    let ruling = penalize("disqualification");
    assert_eq!(organizer.get(&tournament)["champion"]["name"], "Ben");
    ana.post(&format!("{played}/appeals"), json!({"ruling": ruling})).expect(201);
    rule(json!({"verdict": {"ruling": ruling, "upheld": false}}));
    assert_eq!(
        (&ana.get(&tournament)["you"]["entry"]["status"], ana.open_matches(&tournament)),
        (&json!("active"), vec![played.clone()])
    );
    assert_eq!([&organizer, &ana].map(|viewer| viewer.get(&played)["penalties"].as_array().unwrap().len()), [2, 0]);
}

#[test]
fn a_pod_plays_on_without_a_no_show_and_a_disqualified_player_and_neither_can_win_it() {
    let server = Server::start();
    let olive = server.account("olive");
    let event = olive.create(json!({"name": "Club", "game": "take-the-land", "stages": [{"format": "pods"}]}));
    olive.send("POST", &format!("{event}/roster"), "Ana\nBen\nCy\nDai").expect(201);
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    let version = json!({"version": olive.get(&format!("{event}/desk"))["draft"]["version"]});
    olive.post(&format!("{event}/draft/publish"), version).expect(201);
    let pod = olive.open_matches(&event).remove(0);
    let second = text(&olive.get(&pod)["seats"][1]["player"]["id"]);
    olive.post(&format!("{pod}/no-shows"), json!({"seat": "A"})).expect(201);
    let removal = json!({"severity": "disqualification", "infraction": "conduct", "reason": "Marked cards"});
    olive.post(&format!("{event}/entries/{second}/penalties"), removal).expect(201);
    for (wins, status) in [([1, 0, 0, 0], 422), ([0, 1, 0, 0], 422), ([0, 0, 1, 0], 201)] {
        olive.post(&format!("{pod}/reports"), json!({"wins": wins})).expect(status);
    }
    let entries = olive.get(&format!("{event}/entries")).to_string();
    assert_eq!(["\"dropped\"", "\"disqualified\""].map(|status| entries.matches(status).count()), [1, 1]);
}

#[test]
fn a_name_that_is_added_twice_is_refused_with_no_line_number() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let (desk, players) = (sign_in(&event.server, "olive"), format!("{}/players", event.path));
    let page = browse(&event.server, &desk, &players, Some("do=add&name=Ana")).body_mut().read_to_string().unwrap();
    assert!(page.contains("has already entered") && !page.contains("Line 1"), "{page}");
}

#[test]
fn each_page_of_a_tournament_marks_the_one_tab_that_it_is_under() {
    let event = crate::phones::Event::begin(json!([{"format": "swiss", "rounds": 2}]), &["ana", "ben", "cyd", "dai"]);
    event.finish_tables(2);
    event.publish(2);
    let entrant = format!("/standings/{}", event.players[0].id);
    for (path, tab) in [("", "Overview"), ("/rounds/1", "Rounds"), ("/rounds/2", "Rounds"), (&entrant, "Standings")] {
        let page = event.olive.page(&format!("{}{path}", event.path)).body;
        let tabs = page.split("aria-label=\"Tournament\">").nth(1).unwrap().split("</nav>").next().unwrap();
        assert_eq!(tabs.matches("aria-current").count(), 1, "{path}");
        assert!(tabs.contains(&format!("aria-current=\"page\">{tab}<")), "{path}");
    }
}
