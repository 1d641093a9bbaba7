//! What players and judges are told of rulings and new pairings.

use serde_json::json;

use crate::access::{browse, sign_in};
use crate::phones::Event;
use crate::support::text;

#[test]
fn players_whose_reports_disagree_are_told_to_wait_for_the_judge() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let (table, advice) = (&event.olive.open_matches(&event.path)[0], ["report what happened", "wait for the judge"]);
    event.players[0].post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
    assert_eq!(event.told(table, advice), [1, 0]);
    assert_eq!(event.told(&event.path, ["waiting for you to confirm", "counts once it is confirmed"]), [1, 1]);
    event.players[1].post(&format!("{table}/reports"), json!({"wins": [0, 2]})).expect(201);
    assert_eq!(event.told(table, advice), [0, 2]);
    assert_eq!(event.told(table, ["reports disagreed, so a judge was called", "ben called a judge"]), [2, 0]);

    let is_left_undecided = |ruling| {
        let preview = event.olive.post(&format!("{table}/rulings/preview"), ruling).expect(200);
        preview["changes"].to_string().contains("does not decide between their reports")
    };
    assert!(is_left_undecided(json!({"reason": "Nothing needed changing."})));
    assert!(!is_left_undecided(json!({"reason": "Both agree now", "score": {"wins": [2, 0]}})));
}

#[test]
fn a_call_keeps_the_scores_in_dispute_after_a_slip_has_come_in() {
    for called_first in [false, true] {
        let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
        let (olive, table) = (&event.olive, &event.olive.open_matches(&event.path)[0]);
        let scores = || -> Vec<_> {
            let view = olive.get(table);
            let scores = view["calls"][0]["scores"].as_array().into_iter().flatten();
            let mut scores: Vec<_> = scores.map(|score| json!([score["by"], score["result"]["wins"]])).collect();
            scores.sort_by_key(ToString::to_string);
            scores
        };
        if called_first {
            event.players[0].post(&format!("{table}/calls"), json!({})).expect(201);
        }
        event.players[0].post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
        assert!(scores().is_empty());
        event.players[1].post(&format!("{table}/reports"), json!({"wins": [0, 2]})).expect(201);
        olive.post(&format!("{table}/reports"), json!({"wins": [2, 1]})).expect(201);
        assert_eq!(scores(), [json!(["ana", [2, 0]]), json!(["ben", [0, 2]]), json!(["olive", [2, 1]])]);
        for page in [table.clone(), format!("{table}/dispute-report")] {
            assert_eq!(event.told(&page, ["ben</bdi> entered", "olive</bdi> entered"]), [2, 2], "{page}");
        }
    }
}

#[test]
fn only_those_whose_pairing_changed_are_told_so() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben", "cyd"]);
    assert_eq!(event.told(&event.path, ["Your pairing has changed", "You have a bye"]), [0, 1]);
    event.olive.send("POST", &format!("{}/roster", event.path), "Dai".to_owned()).expect(201);
    event.olive.post(&format!("{}/latecomers/seat", event.path), json!({})).expect(201);
    assert_eq!(event.told(&event.path, ["Your pairing has changed", "You have a bye"]), [1, 0]);
    assert!(event.olive.page(&format!("{}/projector", event.path)).body.contains("The pairings have changed"));
}

#[test]
fn whoever_records_a_games_end_is_told_that_it_needs_confirming() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let table = &event.olive.open_matches(&event.path)[0];
    let (ana, game) = (&event.players[0], format!("{table}/games/1"));
    ana.post(&game, json!({"lands": ["Glass Lagoon", "Glass Lagoon"], "first": "A"})).expect(201);
    let opponent = if ana.get(table)["you"]["seat"] == "A" { "B" } else { "A" };
    let action =
        json!({"version": ana.get(&format!("{game}/state"))["version"], "action": format!("{opponent} concede")});
    ana.post(&format!("{game}/actions"), action).expect(201);
    let words = ["It counts once your opponent", "Is that right?"];
    assert_eq!(event.told(&format!("{game}/record"), words), [1, 1]);
}

#[test]
fn players_who_meet_as_before_after_a_new_pairing_are_told_so() {
    let event = Event::begin(json!([{"format": "swiss", "rounds": 2}]), &["ana", "ben"]);
    let first = event.olive.open_matches(&event.path).remove(0);
    event.finish_tables(1);
    event.publish(2);
    let void = event.olive.open_matches(&event.path).remove(0);
    let correction = json!({"reason": "Misread", "score": {"wins": [0, 2]}, "pair_again": true});
    event.olive.post(&format!("{first}/rulings"), correction).expect(201);
    assert_eq!(event.told(&void, ["You meet as before", "counts for nothing", "against <bdi>ben"]), [2, 0, 1]);
}

#[test]
fn both_players_hear_of_a_correction_to_their_match() {
    let event = Event::begin(json!([{"format": "swiss", "rounds": 4}]), &["ana", "ben", "cyd", "dai"]);
    let first = event.olive.open_matches(&event.path).remove(0);
    event.finish_tables(2);
    event.publish(2);
    let correction = json!({"reason": "Misread", "score": {"wins": [0, 2]}});
    let again = json!({"reason": "Misread", "score": {"wins": [0, 2]}, "pair_again": true});
    let keeps_clock = || {
        let preview = event.olive.post(&format!("{first}/rulings/preview"), again.clone()).expect(200);
        preview["effects"].to_string().contains("stays with the tables that are kept")
    };
    assert!(!keeps_clock());
    let begun = event.olive.open_matches(&event.path).remove(0);
    let setup = json!({"lands": ["Glass Lagoon", "Glass Lagoon"], "first": "A"});
    event.olive.post(&format!("{begun}/games/1"), setup).expect(201);
    assert!(keeps_clock());
    let kept = event.olive.post(&format!("{first}/rulings/preview"), correction.clone()).expect(200);
    let ranks: Vec<String> = kept["effects"].as_array().unwrap().iter().map(text).collect();
    assert!(ranks.len() >= 2 && ranks.iter().all(|line| line.contains(", after round 1: ")), "{kept}");
    let early = json!({"reason": "Left", "score": {"wins": [2, 0]}});
    let effects = &event.olive.post(&format!("{begun}/rulings/preview"), early).expect(200)["effects"];
    let [points] = &effects.as_array().unwrap()[..] else { panic!("{effects}") };
    assert!(text(points).ends_with(": points 3 → 6.") || text(points).ends_with(": points 0 → 3."), "{effects}");

    event.olive.post(&format!("{first}/rulings"), correction).expect(201);
    assert_eq!(event.told(&event.path, ["id=\"corrected\""]), [2]);
    for (round, phones) in [(3, 2), (4, 0)] {
        event.finish_tables(2);
        event.publish(round);
        assert_eq!(event.told(&event.path, ["id=\"corrected\""]), [phones], "round {round}");
    }
}

#[test]
fn a_penalty_is_named_beside_its_players_table_until_it_is_overturned() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben"]);
    let (olive, table) = (&event.olive, &event.olive.open_matches(&event.path)[0]);
    let loss = json!({"reason": "41 cards", "penalty": {"seat": "A", "severity": "game-loss", "infraction": "deck"}});
    let ruling = olive.post(&format!("{table}/rulings"), loss).expect(201)["receipt"]["number"].clone();
    let named = ["In this match you have a game loss for a deck error."];
    assert_eq!(event.told(&event.path, named), [1]);
    event.players[0].post(&format!("{table}/appeals"), json!({"ruling": ruling})).expect(201);
    let laptop = sign_in(&event.server, "olive");
    let page = browse(&event.server, &laptop, table, None).body_mut().read_to_string().unwrap();
    assert!(page.contains("Review the dispute from the start"));
    let aside = olive.post(&format!("{table}/rulings/preview"), json!({"reason": "Slow", "minutes": 2})).expect(200);
    assert_eq!(aside["changes"][1], "It leaves ana's appeal open.");
    let verdict = json!({"reason": "Miscounted", "verdict": {"ruling": ruling, "upheld": false}});
    olive.post(&format!("{table}/rulings"), verdict).expect(201);
    assert_eq!(event.told(&event.path, named), [0]);
}

#[test]
fn an_overturning_says_who_has_the_game_and_that_time_stays() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben"]);
    let (olive, table) = (&event.olive, &event.olive.open_matches(&event.path)[0]);
    olive.post(&format!("{table}/games/1/reports"), json!({"winners": ["A"]})).expect(201);
    let given = json!({"reason": "Misreported", "game": 1, "game_winners": ["B"], "minutes": 3});
    let ruling = olive.post(&format!("{table}/rulings"), given).expect(201)["receipt"]["number"].clone();
    event.players[0].post(&format!("{table}/appeals"), json!({"ruling": ruling})).expect(201);
    let verdict = json!({"reason": "It was right", "verdict": {"ruling": ruling, "upheld": false}});
    olive.post(&format!("{table}/rulings"), verdict).expect(201);
    let changes = &olive.get(table)["rulings"][1]["changes"];
    assert_eq!([&changes[1], &changes[2]], ["Game 1: ana wins.", "The table keeps its extra time."]);
    assert_eq!(event.told(table, ["ana wins 2–0", "ben wins 2–1", "ben wins 2–0"]), [2, 2, 0]);
}

#[test]
fn a_rewinds_preview_says_that_a_won_game_is_open_again() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let (olive, table) = (&event.olive, &event.olive.open_matches(&event.path)[0]);
    let setup = json!({"lands": ["Glass Lagoon", "Glass Lagoon"], "first": "A"});
    olive.post(&format!("{table}/games/1"), setup).expect(201);
    let version = &olive.get(&format!("{table}/games/1/state"))["version"];
    olive.post(&format!("{table}/games/1/actions"), json!({"version": version, "action": "B concede"})).expect(201);
    let preview = olive.post(&format!("{table}/rulings/preview"), json!({"reason": "Misheard", "game": 1, "keep": 0}));
    assert!(preview.expect(200)["changes"].to_string().contains("Game 1 is then unfinished."));
}

#[test]
fn a_player_whose_result_was_withdrawn_is_told_how_the_match_then_ended() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let table = event.olive.open_matches(&event.path).remove(0);
    event.finish_tables(1);
    event
        .olive
        .post(&format!("{table}/rulings"), json!({"reason": "Wrong table", "withdraw_result": true}))
        .expect(201);
    event.finish_tables(1);
    assert_eq!(event.told(&event.path, ["reopened the match. It has since ended: "]), [2]);
}

#[test]
fn a_preview_that_reopens_a_tournament_says_if_lists_close_again() {
    for has_list in [false, true] {
        let event = Event::begin(json!([{"format": "single-elimination", "lists": "closed"}]), &["ana", "ben"]);
        let (ana, table) = (&event.players[0], event.olive.open_matches(&event.path).remove(0));
        if has_list {
            let list = include_str!("../../assets/decks/dragon.txt");
            ana.send("PUT", &format!("{}/entries/{}/list", event.path, ana.id), list).expect(201);
        }
        event.finish_tables(1);
        let ruling = json!({"reason": "Wrong table", "withdraw_result": true});
        let effects = event.olive.post(&format!("{table}/rulings/preview"), ruling).expect(200)["effects"].to_string();
        assert_eq!(
            ["reopens", "lists and replays"].map(|words| effects.contains(words)),
            [true, has_list],
            "{effects}"
        );
    }
}

#[test]
fn a_pods_heading_marks_those_who_share_the_win_and_shows_no_score() {
    let event = Event::begin(json!([{"format": "pods"}]), &["ana", "ben", "cyd"]);
    let table = &event.olive.open_matches(&event.path)[0];
    event.olive.post(&format!("{table}/reports"), json!({"wins": [1, 0, 1]})).expect(201);
    let page = event.olive.page(table).body;
    let heading = page.split_once("<h1").and_then(|(_, rest)| rest.split_once("</h1>")).unwrap().0;
    let marked: Vec<bool> = heading.split("<a ").skip(1).map(|seat| seat.contains("class=\"won\"")).collect();
    assert_eq!((marked, heading.contains("<b>")), (vec![true, false, true], false));
}
