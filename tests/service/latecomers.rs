//! Players who arrive while a round is being played.

use serde_json::{Value, json};

use crate::desk::{enter, first_seats_win, publish};
use crate::support::{Client, Server, items, text};

fn table_sizes(olive: &Client, event: &str) -> Vec<(u64, usize)> {
    let size = |table: &Value| (table["table"].as_u64().unwrap(), table["players"].as_array().unwrap().len());
    items(&olive.get(&format!("{event}/tables"))).iter().map(size).collect()
}

#[test]
fn latecomers_play_the_bye_or_each_other_and_the_record_verifies() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, _) =
        enter(&olive, json!({"name": "Cup", "stages": [{"format": "swiss", "minutes": 50}]}), "Ana\nBen\nCy");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    let seat = |body| olive.post(&format!("{event}/latecomers/seat"), body);
    let arrive = |names| {
        olive.send("POST", &format!("{event}/roster"), names).expect(201);
        olive.get(&format!("{event}/desk"))["latecomers"].clone()
    };
    let (first, clock) = (olive.open_matches(&event), olive.get(&event)["ends_at"].clone());
    let bye = olive.get(&format!("{event}/tables"))["items"][1]["players"][0].clone();
    seat(json!({})).expect(409);

    assert!(arrive("Dai\nEli")["bye"].is_null());
    seat(json!({"table": 1})).expect(422);
    seat(json!({})).expect(201);
    assert_eq!(table_sizes(&olive, &event), [(1, 2), (2, 2), (0, 1)]);
    assert_eq!(arrive("Fay")["bye"], bye);
    seat(json!({})).expect(201);
    assert_eq!(table_sizes(&olive, &event), [(1, 2), (2, 2), (3, 2)]);
    assert_eq!(olive.open_matches(&event)[0], first[0]);
    assert!(clock.is_string() && olive.get(&event)["ends_at"] == clock);
    let notice = format!("{}'s bye in round 1 was taken back when the round was paired again.", text(&bye["name"]));
    assert_eq!(olive.get(&event)["notices"][0]["text"], notice);
    let log = olive.get(&format!("{event}/log"));
    let published = items(&log).iter().map(|entry| text(&entry["text"])).filter(|said| said.contains("published"));
    let first_said = format!("olive published round 1, with 1 table. {} has a bye.", text(&bye["name"]));
    let late = "olive published 1 new table for round 1.";
    assert_eq!(published.collect::<Vec<_>>(), [late, late, &first_said]);

    assert_eq!(arrive("Gus")["can_pair"], false);
    seat(json!({})).expect(409);
    first_seats_win(&olive, &event);
    let standings = olive.get(&format!("{event}/standings"));
    let points: Vec<_> = standings["rows"].as_array().unwrap().iter().map(|row| row["points"].clone()).collect();
    assert_eq!(points, [3, 3, 3, 0, 0, 0, 0]);
    for row in standings["rows"].as_array().unwrap() {
        let page = olive.page(&format!("{event}/standings/{}", text(&row["player"]["id"]))).body;
        assert_eq!(page.contains("The losses include 1 missed round."), row["player"]["name"] == "Gus");
    }
    assert!(olive.get(&format!("{event}/desk"))["latecomers"].is_null());
    assert!(server.command(&["admin", "verify"]).status.success());
}

#[test]
fn a_new_player_whom_nobody_can_play_may_have_a_bye_but_not_one_who_came_back() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, players) = enter(&olive, json!({"name": "Cup", "stages": [{"format": "swiss"}]}), "Ana\nBen\nCy\nDai");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    let give_bye = || olive.post(&format!("{event}/latecomers/bye"), json!({}));
    let late = || olive.get(&format!("{event}/desk"))["latecomers"].clone();
    give_bye().expect(409);

    olive.send("POST", &format!("{event}/roster"), "Eli").expect(201);
    assert_eq!(late()["can_give_bye"], true);
    give_bye().expect(201);
    give_bye().expect(409);
    assert_eq!(table_sizes(&olive, &event), [(1, 2), (2, 2), (0, 1)]);
    assert!(olive.page(&format!("{event}/projector")).body.contains("The pairings have changed</b> for Eli."));
    let log = olive.get(&format!("{event}/log"));
    assert_eq!(
        [&log["items"][0]["text"], &log["items"][1]["text"]],
        ["olive gave Eli a bye in round 1.", "olive entered Eli."]
    );
    olive.send("POST", &format!("{event}/roster"), "Fay").expect(201);
    assert_eq!((&late()["can_give_bye"], &late()["bye"]["name"]), (&json!(false), &json!("Eli")));
    give_bye().expect(409);
    olive.post(&format!("{event}/latecomers/seat"), json!({})).expect(201);

    first_seats_win(&olive, &event);
    let change = |entry: &str, change| olive.post(&format!("{entry}/changes"), json!({"change": change})).expect(201);
    change(&players[0], "drop");
    change(&players[1], "drop");
    olive.post(&format!("{event}/draft"), json!({"round": 2})).expect(201);
    publish(&olive, &event);
    change(&players[0], "return");
    assert_eq!(late()["can_give_bye"], false);
    give_bye().expect(409);
    assert!(server.command(&["admin", "verify"]).status.success());
}

#[test]
fn a_latecomer_joins_a_pod_that_has_not_begun() {
    let server = Server::start();
    let olive = server.account("olive");
    let settings = json!({"name": "Club", "game": "take-the-land", "stages": [{"format": "pods"}]});
    let (event, _) = enter(&olive, settings, "A\nB\nC\nD\nE\nF\nG\nH\nI\nJ\nK");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    olive.post(&format!("{}/games/1", olive.open_matches(&event)[0]), json!({})).expect(201);
    let seat = |table: u32| olive.post(&format!("{event}/latecomers/seat"), json!({"table": table}));

    olive.send("POST", &format!("{event}/roster"), "Lou").expect(201);
    assert_eq!(olive.get(&format!("{event}/desk"))["latecomers"]["pods"][0]["table"], 3);
    assert_eq!(seat(1).expect(409)["detail"], "Table 1 has already begun.");
    seat(9).expect(422);
    let third_pod = || olive.get(&format!("{event}/tables"))["items"][2]["players"].as_array().unwrap().clone();
    let seated = third_pod();
    seat(3).expect(201);
    assert_eq!(third_pod()[..3], seated);
    let projector = olive.page(&format!("{event}/projector")).body;
    assert!(projector.contains(&format!("The pairings have changed</b> for {}.", text(&third_pod()[3]["name"]))));
    assert!(text(&olive.get(&event)["notices"][0]["text"]).ends_with("was paired again to seat a latecomer."));
    assert_eq!(table_sizes(&olive, &event), [(1, 4), (2, 4), (3, 4)]);
    olive.send("POST", &format!("{event}/roster"), "Mo").expect(201);
    seat(2).expect(201);
    assert_eq!(table_sizes(&olive, &event), [(1, 4), (2, 3), (3, 4), (4, 2)]);
    assert!(server.command(&["admin", "verify"]).status.success());
}
