//! Players who miss a match, or were only thought to.

use serde_json::{Value, json};

use crate::phones::Event;
use crate::support::text;

const CHILDREN: [&str; 4] = ["ana", "ben", "cyd", "dai"];

fn pod(in_playoff: bool) -> (Event, String) {
    let rounds = if in_playoff { 1 } else { 2 };
    let event =
        Event::begin(json!([{"format": "pods", "rounds": rounds}, {"format": "pod-playoff", "cut_top": 4}]), &CHILDREN);
    if in_playoff {
        let table = &event.olive.open_matches(&event.path)[0];
        event.olive.post(&format!("{table}/reports"), json!({"wins": [1, 0, 0, 0]})).expect(201);
        event.olive.post(&format!("{}/stages", event.path), json!({"stage": 2})).expect(201);
    }
    let table = event.olive.open_matches(&event.path).remove(0);
    (event, table)
}

fn mark(event: &Event, table: &str, seats: &[&str]) {
    for seat in seats {
        event.olive.post(&format!("{table}/no-shows"), json!({"seat": seat})).expect(201);
    }
}

/// The seats that are marked, which are also those who are dropped.
fn absent(event: &Event, table: &str) -> String {
    let (seats, entries) =
        (event.olive.get(table)["seats"].clone(), event.olive.get(&format!("{}/entries", event.path)));
    let is_dropped = |seat: &Value| {
        let entry = entries["items"].as_array().unwrap().iter().find(|entry| entry["player"] == seat["player"]);
        entry.unwrap()["status"] == "dropped"
    };
    let seats = seats.as_array().unwrap();
    seats.iter().for_each(|seat| assert_eq!(seat["no_show"], is_dropped(seat), "{seat}"));
    seats.iter().filter(|seat| seat["no_show"] == true).map(|seat| text(&seat["seat"])).collect()
}

fn correct(event: &Event, table: &str, mut ruling: Value) -> String {
    ruling["reason"] = "The slip was wrong".into();
    let preview = event.olive.post(&format!("{table}/rulings/preview"), ruling.clone()).expect(200);
    event.olive.post(&format!("{table}/rulings"), ruling).expect(201);
    preview["effects"].to_string()
}

fn assert_sound(event: &Event) {
    let export = event.olive.send("GET", &format!("{}/export", event.path), "").body;
    let (status, findings) = crate::auditing::verify(&event.server, &export, &[]);
    assert_eq!((status, findings.contains("It holds results only")), (0, true), "{findings}");
}

#[test]
fn a_player_who_missed_their_match_is_told_why_they_were_dropped() {
    let event = Event::begin(json!([{"format": "swiss", "rounds": 2}]), &["ana", "ben", "cyd", "dai"]);
    let table = &event.olive.open_matches(&event.path)[0];
    event.olive.post(&format!("{table}/reports"), json!({"wins": [2, 0], "reason": "no-show"})).expect(201);
    assert_eq!(event.told(&event.path, ["You missed your match", "You have dropped"]), [1, 0]);
}

#[test]
fn a_no_show_is_taken_back_before_or_after_the_result_in_a_pod_and_in_its_playoff() {
    for in_playoff in [false, true] {
        let (event, table) = pod(in_playoff);
        let withdraw = |seat| event.olive.post(&format!("{table}/no-shows/withdraw"), json!({"seat": seat}));
        withdraw("A").expect(409);
        mark(&event, &table, &["A", "B"]);
        assert_eq!(event.olive.get(&table)["seats"][0]["can_return"], true);
        withdraw("A").expect(201);
        event.olive.post(&format!("{table}/reports"), json!({"wins": [1, 0, 0, 0]})).expect(201);
        assert_eq!(absent(&event, &table), "B");
        withdraw("B").expect(201);
        assert_eq!(absent(&event, &table), "");
        assert_eq!(event.olive.get(&table)["result"]["winners"], json!(["A"]));
        assert_sound(&event);
    }
}

#[test]
fn a_pods_correction_brings_back_only_the_no_show_whom_it_makes_a_winner() {
    let (event, table) = pod(false);
    mark(&event, &table, &["B", "C"]);
    event.olive.post(&format!("{table}/reports"), json!({"wins": [1, 0, 0, 0]})).expect(201);
    correct(&event, &table, json!({"withdraw_result": true}));
    assert_eq!(absent(&event, &table), "BC");
    event.olive.post(&format!("{table}/reports"), json!({"wins": [0, 0, 0, 1]})).expect(201);
    let effects = correct(&event, &table, json!({"score": {"wins": [0, 1, 0, 0]}}));
    assert_eq!((absent(&event, &table).as_str(), effects.matches("is back in the tournament").count()), ("C", 1));
    assert_sound(&event);
}

#[test]
fn a_pod_that_no_shows_decided_drops_them_all_until_it_is_corrected() {
    let (event, table) = pod(false);
    mark(&event, &table, &["A", "B", "D"]);
    assert_eq!(absent(&event, &table), "ABD");
    let refusal = event.olive.post(&format!("{table}/no-shows/withdraw"), json!({"seat": "A"})).expect(409);
    assert_eq!(refusal["detail"], "The match was decided by it, so correct the result.");
    correct(&event, &table, json!({"withdraw_result": true}));
    assert_eq!(absent(&event, &table), "");
}

#[test]
fn a_pods_no_show_is_named_to_the_hall_the_player_and_the_desk_before_it_pairs_again() {
    let (event, table) = pod(false);
    let (olive, path) = (&event.olive, &event.path);
    mark(&event, &table, &["C"]);
    let player = olive.get(&table)["seats"][2]["player"].clone();
    let refusal = olive.post(&format!("{table}/reports"), json!({"wins": [0, 0, 1, 0]})).expect(422);
    assert!(text(&refusal["detail"]).starts_with("Seat C is marked as a no-show"), "{refusal}");
    assert_eq!(event.told(path, ["You missed your match", "Open your match"]), [1, 3]);
    assert_eq!(event.told(&format!("{path}/projector"), ["no-show: ask at the desk"]), [4]);
    let desk = olive.get(&format!("{path}/desk"));
    assert_eq!((&desk["tables_out"][0]["no_shows"], &desk["no_shows"]), (&json!(["C"]), &json!([])));
    olive.post(&format!("{table}/reports"), json!({"wins": [1, 0, 0, 0]})).expect(201);
    assert_eq!(event.told(&table, ["is marked as a no-show."]), [4]);
    assert_eq!(olive.get(&format!("{path}/desk"))["no_shows"], json!([player]));
    let log = olive.get(&format!("{path}/log")).to_string();
    assert!(log.contains(&format!("{} did not come to", text(&player["name"]))), "{log}");
    event.publish(2);
    assert_eq!(olive.get(&format!("{path}/desk"))["no_shows"], json!([]));
}

#[test]
fn correcting_a_no_show_leaves_alone_a_player_who_came_back_played_on_and_left_again() {
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 4}]);
    let event = Event::begin(stages, &CHILDREN);
    let (olive, path) = (&event.olive, &event.path);
    let missed = olive.open_matches(path).remove(1);
    event.finish_tables(1);
    mark(&event, &missed, &["B"]);
    let entry = format!("{path}/entries/{}", text(&olive.get(&missed)["seats"][1]["player"]["id"]));
    olive.post(&format!("{entry}/changes"), json!({"change": "return"})).expect(201);
    olive.post(&format!("{path}/stages"), json!({"stage": 2})).expect(201);
    event.finish_tables(2);
    olive.post(&format!("{entry}/changes"), json!({"change": "drop"})).expect(201);
    let bracket = olive.get(&format!("{path}/bracket"));
    let effects = correct(&event, &missed, json!({"score": {"wins": [2, 0]}}));
    assert!(!effects.contains("is back in the tournament"), "{effects}");
    assert_eq!(olive.get(&format!("{path}/bracket")), bracket);
}

#[test]
fn taking_back_a_no_show_voids_the_bracket_match_that_it_forfeited_and_none_that_was_played() {
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 4}]);
    let event = Event::begin(stages, &CHILDREN);
    let swiss = event.olive.open_matches(&event.path);
    event.finish_tables(2);
    event.olive.post(&format!("{}/stages", event.path), json!({"stage": 2})).expect(201);
    let semifinals = event.olive.open_matches(&event.path);
    event.finish_tables(2);
    let last = event.olive.open_matches(&event.path).remove(0);
    correct(&event, &swiss[0], json!({"score": {"wins": [0, 2], "reason": "no-show"}}));
    assert_eq!(event.olive.get(&last)["result"]["reason"], "conceded");
    correct(&event, &swiss[0], json!({"score": {"wins": [2, 0]}}));
    let voided = [&semifinals[0], &semifinals[1], &last].map(|table| event.olive.get(table)["voided"] == true);
    assert_eq!((voided, event.olive.open_matches(&event.path).len()), ([false, false, true], 1));
}

#[test]
fn a_no_show_comes_back_when_the_bracket_match_that_they_missed_becomes_void() {
    let event = Event::begin(json!([{"format": "double-elimination"}]), &CHILDREN);
    let (olive, path) = (&event.olive, &event.path);
    let mistyped = olive.open_matches(path).remove(0);
    let player = olive.get(&mistyped)["seats"][0]["player"].clone();
    let seat_at = |table: &str| (0..2).find(|&seat| olive.get(table)["seats"][seat]["player"] == player);
    let own_table = || olive.open_matches(path).into_iter().find(|table| seat_at(table).is_some());
    event.finish_tables(2);
    let missed = own_table().unwrap();
    mark(&event, &missed, &[["A", "B"][seat_at(&missed).unwrap()]]);
    let effects = correct(&event, &mistyped, json!({"score": {"wins": [0, 2]}}));
    assert!(effects.contains("is back in the tournament"), "{effects}");
    assert!(own_table().is_some());
    assert_sound(&event);
}

#[test]
fn one_who_is_dropped_by_mistake_and_let_in_has_their_seat_in_the_playoff_pod_again() {
    let (event, table) = pod(true);
    let entry = format!("{}/entries/{}", event.path, text(&event.olive.get(&table)["seats"][0]["player"]["id"]));
    for (change, status) in [("drop", 422), ("return", 201)] {
        event.olive.post(&format!("{entry}/changes"), json!({"change": change})).expect(201);
        event.olive.post(&format!("{table}/reports"), json!({"wins": [1, 0, 0, 0]})).expect(status);
    }
    assert_sound(&event);
}

#[test]
fn a_cut_that_is_redone_leaves_out_the_playoff_pods_no_show_and_verifies() {
    let stages = json!([{"format": "pods", "rounds": 1}, {"format": "pod-playoff", "cut_top": 4}]);
    let event = Event::begin(stages, &CHILDREN);
    let (olive, path) = (&event.olive, &event.path);
    let first = olive.open_matches(path).remove(0);
    olive.post(&format!("{first}/reports"), json!({"wins": [1, 0, 0, 0]})).expect(201);
    olive.post(&format!("{path}/stages"), json!({"stage": 2})).expect(201);
    mark(&event, &olive.open_matches(path)[0], &["D"]);
    correct(&event, &first, json!({"score": {"wins": [0, 1, 0, 0]}, "pair_again": true}));
    assert_eq!(olive.get(&olive.open_matches(path)[0])["seats"].as_array().unwrap().len(), 3);
    assert_sound(&event);
}
