//! Public history: what it counts, and what it must leave out.

use serde_json::{Value, json};

use crate::support::{Client, Server, items, text};

const LISTS: [&str; 2] = [include_str!("../../assets/decks/dragon.txt"), include_str!("../../assets/decks/earth.txt")];

/// A bracket of these players with their lists, begun. Returns it and its first match.
fn begun(organizer: &Client, players: &[&Client], settings: Value) -> (String, String) {
    let tournament = organizer.create(settings);
    for (player, list) in players.iter().zip(LISTS.iter().cycle()) {
        let username = text(&player.get("/me")["name"]);
        organizer.send("POST", &format!("{tournament}/roster"), format!("@{username}")).expect(201);
        player.send("PUT", &format!("{tournament}/entries/{}/list", player.id), *list).expect(201);
    }
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let first = organizer.open_matches(&tournament).remove(0);
    (tournament, first)
}

fn report(organizer: &Client, played: &str, wins: [u8; 2]) {
    organizer.post(&format!("{played}/reports"), json!({"wins": wins})).expect(201);
}

fn ratings(player: &Value) -> Vec<i64> {
    let points = player["games"][0]["ratings"].as_array().into_iter().flatten();
    points.map(|point| point["rating"]["value"].as_i64().unwrap()).collect()
}

#[test]
fn a_correction_reaches_every_later_rating_and_a_rebuild_gives_the_same() {
    let server = Server::start();
    let ([olive, ana, ben], stranger) = (["olive", "ana", "ben"].map(|name| server.account(name)), server.client(""));
    let [(spring, first), (autumn, second)] =
        ["Spring", "Autumn"].map(|name| begun(&olive, &[&ana, &ben], json!({"name": name})));
    report(&olive, &first, [2, 0]);
    report(&olive, &second, [2, 1]);
    let page = format!("/players/{}", ana.id);
    let before = stranger.await_that(&page, |player| ratings(player).len() == 2 && player["finishes"][0].is_object());
    assert_eq!((ratings(&before), &before["finishes"][0]["place"]), (vec![1662, 1720], &json!(1)));
    assert_eq!(
        before["games"][0]["lands"],
        json!([{"land": "Cinder Caldera", "record": {"wins": 2, "losses": 0, "draws": 0}}])
    );
    let ids = [&spring, &autumn].map(|path| path.rsplit('/').next().unwrap());
    ana.post("/series", json!({"name": "Mine", "tournaments": ids})).expect(403);
    let series = format!(
        "/series/{}",
        text(&olive.post("/series", json!({"name": "Year", "tournaments": ids})).expect(201)["id"])
    );
    assert_eq!(stranger.get(&series)["standings"][0]["by_tournament"], json!([3, 3]));
    ana.send("DELETE", &series, "").expect(403);

    olive.post(&format!("{first}/rulings"), json!({"reason": "Slip misread", "score": {"wins": [0, 2]}})).expect(201);
    let after = stranger.await_that(&page, |player| ratings(player)[0] != 1662);
    assert_eq!(ratings(&after), [1338, 1567]);
    assert_eq!(
        stranger.get(&format!("{page}/versus/{}", ben.id))["record"],
        json!({"wins": 1, "losses": 1, "draws": 0})
    );
    assert_eq!(stranger.get(&series)["standings"][1]["rank"], 1);
    olive.send("PUT", &series, json!({"name": "Autumn", "tournaments": [ids[1]]}).to_string()).expect(200);
    assert_eq!(stranger.get(&series)["standings"][0]["by_tournament"], json!([3]));
    olive.send("DELETE", &series, "").expect(204);
    stranger.send("GET", &series, "").expect(404);
    assert_eq!(stranger.get("/players?game=landfight")["items"][0]["name"], "ana");
    assert_eq!(stranger.get(&format!("{autumn}/field"))["lands"][1]["against"][0]["wins"], 1);
    let set = text(&stranger.get(&autumn)["settings"]["cards"]);
    let card = stranger.get(&format!("/card-sets/{set}/cards/gravel%20pup"));
    assert_eq!((&card["in_deck"], &card["open_lists"], &card["record"]["wins"]), (&json!(2), &json!(4), &json!(1)));

    let today = chrono::Utc::now().date_naive();
    for (query, found) in [
        ("player=ANA&opponent=be&game=landfight&q=spr".to_owned(), 1),
        ("ruling=true".into(), 1),
        ("land=cinder+caldera&card=Gravel+Pup".into(), 2),
        ("land=Gravel+Pup".into(), 0),
        ("player=olive".into(), 0),
        ("game=take-the-land".into(), 0),
        (format!("from={}&to={}", today.pred_opt().unwrap(), today), 2),
        (format!("from={}", today.succ_opt().unwrap()), 0),
    ] {
        for list in ["matches", "tournaments"] {
            assert_eq!(items(&stranger.get(&format!("/{list}?{query}"))).len(), found, "{list}?{query}");
        }
    }
    stranger.send("GET", "/matches?from=-99999-01-01", "").expect(422);
    assert!(stranger.page(&first).body.contains(r#"og:description" content="ben wins 2–0. Spring, Final."#));
    assert!(server.command(&["rebuild"]).status.success());
    assert_eq!(stranger.get(&page), after);
}

#[test]
fn private_events_and_closed_lists_are_in_no_search_feed_or_statistic() {
    let server = Server::start();
    let ([olive, ana, ben, cy, dai], stranger) =
        (["olive", "ana", "ben", "cy", "dai"].map(|name| server.account(name)), server.client(""));
    let starts = (chrono::Utc::now() + chrono::Duration::days(9)).format("%Y-%m-%dT18:00").to_string();
    for hidden in [json!({"visibility": "private"}), json!({"visibility": "unlisted"}), json!({"private_names": true})]
    {
        let mut settings = hidden.clone();
        (settings["name"], settings["starts_local"]) =
            (json!(if hidden["private_names"] == true { "Kids" } else { "Hush" }), json!(starts));
        let (tournament, played) = begun(&olive, &[&cy, &dai], settings);
        report(&olive, &played, [2, 0]);
        olive.post("/series", json!({"name": "S", "tournaments": [tournament.rsplit('/').next()]})).expect(422);
    }
    let settings = json!({"name": "Open; A,\nB", "starts_local": starts, "open_lists_at_end": false});
    let (open, played) = begun(&olive, &[&ana, &ben], settings);
    let game = "Game: LandFight\nA: ana\nB: ben\nLand A: Cinder Caldera\nLand B: Basalt Terraces\nFirst: A\nA summon Ash Hatchling\nB concede";
    ana.send("POST", &format!("{played}/games/1/notation"), game).expect(201);
    report(&olive, &played, [2, 0]);
    let page = stranger.await_that(&format!("/players/{}", ana.id), |player| {
        player["games"][0].is_object() && player["finishes"][0]["place"] == 1
    });
    assert_eq!((&page["games"][0]["lands"], &page["finishes"][0]["list_open"]), (&json!([]), &json!(false)));
    for query in [
        "/matches?player=cy",
        "/matches?card=Ash+Hatchling",
        "/matches?land=Cinder+Caldera",
        "/tournaments?q=hush",
        "/tournaments?player=cy",
        "/tournaments?card=Gravel+Pup",
        "/players?q=dai",
    ] {
        assert_eq!(stranger.get(query)["items"], json!([]), "{query}");
    }
    assert_eq!(stranger.get(&format!("/players/{}", cy.id))["games"], json!([]));
    assert_eq!(stranger.get(&format!("{open}/field"))["open_lists"], 0);
    let feed = text(&stranger.get("/calendar.ics"));
    assert!(feed.contains("SUMMARY:Open\\; A\\, B\r\n") && !feed.contains("Hush"), "{feed}");
    assert_eq!(stranger.page(&format!("/embed{played}/games/1")).status, 403);

    let mut settings = olive.get(&open)["settings"].clone();
    olive.post(&format!("{open}/reopen"), json!({})).expect(201);
    settings["visibility"] = json!("private");
    olive.send("PUT", &format!("{open}/settings"), settings.to_string()).expect(201);
    assert_eq!(stranger.get("/matches")["items"], json!([]));
    stranger.await_that("/players?game=landfight", |players| items(players).is_empty());
    assert_eq!(stranger.page(&format!("/embed{open}/bracket")).status, 404);
}

#[test]
fn a_guest_is_found_only_once_the_entry_is_claimed_and_a_bracket_shows_any_round() {
    let server = Server::start();
    let ([olive, zoe], stranger) = (["olive", "zoe"].map(|name| server.account(name)), server.client(""));
    let tournament = olive.create(json!({"name": "Cup", "game": "take-the-land"}));
    olive.send("POST", &format!("{tournament}/roster"), "Zed\nBen\nCy\nDai").expect(201);
    olive.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    (0..2).for_each(|_| olive.open_matches(&tournament).iter().for_each(|played| report(&olive, played, [2, 0])));
    let last = |round| {
        stranger.get(&format!("{tournament}/bracket?round={round}"))["sides"][0]["rounds"][1]["slots"][0]["seats"][0]
            .clone()
    };
    assert_eq!(
        [0, 1, 2].map(|round| (last(round)["player"].is_null(), last(round)["won"] == true)),
        [(true, false), (false, false), (false, true)]
    );
    let guest = text(&last(2)["player"]["id"]);
    stranger.send("GET", &format!("/players/{guest}"), "").expect(404);
    for player in ["zed", &guest] {
        assert_eq!(stranger.get(&format!("/matches?player={player}"))["items"], json!([]));
    }
    let links = olive.post(&format!("{tournament}/guest-links"), json!({"player": guest})).expect(201);
    zoe.post("/me/claims", json!({"token": links["items"][0]["token"]})).expect(204);
    let page = stranger.await_that(&format!("/players/{}", zoe.id), |player| {
        ratings(player).len() == 2 && player["finishes"][0].is_object()
    });
    assert!(page["finishes"][0]["place"] == 1 && items(&stranger.get("/matches?player=zoe")).len() == 2);
}
