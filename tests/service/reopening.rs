//! A result that is withdrawn after something has happened to one of its players.

use serde_json::{Value, json};

use crate::phones::Event;
use crate::support::text;

/// The first table, once its round is over, and the name and entry of its winner.
fn after_a_round(stages: Value) -> (Event, String, String, String) {
    let event = Event::begin(stages, &["ana", "ben", "cyd", "dai"]);
    let table = event.olive.open_matches(&event.path).remove(0);
    event.finish_tables(2);
    let winner = &event.olive.get(&table)["seats"][0]["player"];
    let entry = format!("{}/entries/{}", event.path, text(&winner["id"]));
    (event, table, text(&winner["name"]).to_owned(), entry)
}

fn penalize(event: &Event, entry: &str, severity: &str) {
    let penalty = json!({"severity": severity, "infraction": "conduct", "reason": "Rude"});
    event.olive.post(&format!("{entry}/penalties"), penalty).expect(201);
}

/// What the preview said.
fn withdraw(event: &Event, table: &str) -> String {
    let mut ruling = json!({"reason": "Wrong table", "withdraw_result": true});
    let preview = event.olive.post(&format!("{table}/rulings/preview"), ruling.clone()).expect(200);
    ruling["basis"] = preview["basis"].clone();
    event.olive.post(&format!("{table}/rulings"), ruling).expect(201);
    preview.to_string()
}

#[test]
fn a_reopened_match_that_its_player_has_left_is_said_to_be_forfeited_and_can_be_corrected() {
    for (format, left, reason) in [("swiss", "been disqualified", "penalty"), ("round-robin", "dropped", "conceded")] {
        let (event, table, name, entry) = after_a_round(json!([{"format": format}]));
        if format == "swiss" {
            penalize(&event, &entry, "disqualification");
        } else {
            event.olive.post(&format!("{entry}/changes"), json!({"change": "drop"})).expect(201);
        }
        let (preview, why) = (withdraw(&event, &table), format!("since {name} had {left}"));
        assert!(preview.contains(&format!("cannot go on, {why}")), "{preview}");
        assert_eq!(event.olive.get(&table)["result"]["reason"], reason);
        assert!(text(&event.olive.get(&event.path)["notices"][0]["text"]).contains(&why));
        assert!(event.olive.get(&format!("{}/log", event.path)).to_string().contains(&why));
        let score = json!({"reason": "It was played", "score": {"wins": [2, 1]}});
        event.olive.post(&format!("{table}/rulings"), score).expect(201);
        assert_eq!(event.olive.get(&table)["result"]["sentence"], format!("{name} wins 2–1"));
    }
}

#[test]
fn a_player_who_dropped_from_swiss_plays_out_a_reopened_match() {
    let (event, table, _, entry) = after_a_round(json!([{"format": "swiss"}]));
    event.olive.post(&format!("{entry}/changes"), json!({"change": "drop"})).expect(201);
    assert!(!withdraw(&event, &table).contains("cannot go on"));
    assert!(event.olive.get(&table)["result"].is_null());
}

#[test]
fn a_preview_tells_of_a_waiting_penalty_that_the_reopened_match_would_serve() {
    let (event, table, name, entry) = after_a_round(json!([{"format": "swiss"}]));
    penalize(&event, &entry, "disqualification");
    let preview = withdraw(&event, &table);
    for words in ["is withdrawn", "is served here", &format!("{name} is disqualified"), "The match ends"] {
        assert!(preview.contains(words), "{words}: {preview}");
    }
}

#[test]
fn a_match_loss_waits_for_the_next_round_while_an_earlier_match_is_reopened() {
    let (event, table, name, entry) = after_a_round(json!([{"format": "swiss"}]));
    penalize(&event, &entry, "match-loss");
    assert!(!withdraw(&event, &table).contains("is served here"));
    event.olive.post(&format!("{table}/reports"), json!({"wins": [2, 1]})).expect(201);
    event.publish(2);
    let served = event.olive.get(&format!("{entry}/penalties"))["items"][0]["match"].clone();
    let served = event.olive.get(&format!("/matches/{}", text(&served)));
    assert_eq!(
        (&served["placement"]["round_name"], &served["result"]["reason"]),
        (&json!("Round 2"), &json!("penalty"))
    );
    assert!(!text(&served["result"]["sentence"]).starts_with(&name));
}

#[test]
fn a_correction_is_not_said_to_change_a_cut_that_only_a_disqualification_has_opened() {
    let names = ["ana", "ben", "cyd", "dai", "eli", "fay"];
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 5}]);
    let event = Event::begin(stages, &names);
    let tables = event.olive.open_matches(&event.path);
    event.finish_tables(3);
    event.olive.post(&format!("{}/stages", event.path), json!({"stage": 2})).expect(201);
    let leader = &event.olive.get(&tables[0])["seats"][0]["player"]["id"];
    penalize(&event, &format!("{}/entries/{}", event.path, text(leader)), "disqualification");
    let correction = json!({"reason": "Wrong way round", "score": {"wins": [0, 2]}});
    let effects = event.olive.post(&format!("{}/rulings/preview", tables[1]), correction).expect(200).to_string();
    assert!(effects.contains("points 0 → 3") && !effects.contains("The cut stands"), "{effects}");
}
