//! What players are told of the rest of their day.

use serde_json::json;

use crate::phones::Event;
use crate::support::{Client, text};

fn news(event: &Event) -> [usize; 4] {
    event.told(&event.path, ["did not make the cut", "played your last match", "Your next table", "Open your match"])
}

#[test]
fn only_those_with_more_to_play_are_promised_a_table() {
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 3}]);
    let event = Event::begin(stages, &["ana", "ben", "cyd", "dai", "eve", "fay", "gus", "hal"]);
    event.finish_tables(4);
    assert_eq!(news(&event), [0, 0, 0, 8]);

    // One of the four winners misses the cut, and the top seed waits for the final.
    event.olive.post(&format!("{}/stages", event.path), json!({"stage": 2})).expect(201);
    assert_eq!(news(&event), [5, 0, 1, 2]);
    event.finish_tables(1);
    assert_eq!(news(&event), [5, 1, 0, 2]);
    assert_eq!(event.told(&event.path, ["Register your deck"]), [2]);
    let desk = event.olive.get(&format!("{}/desk", event.path));
    assert_eq!(desk["without_list"].as_array().unwrap().len(), 2);
    let outlook = |player: &Client| text(&player.get(&event.path)["you"]["outlook"]);
    let mut outlooks: Vec<String> = event.players.iter().map(outlook).collect();
    outlooks.sort();
    assert_eq!(outlooks[4..], ["missed-cut", "placed", "still-in", "still-in"]);
}

#[test]
fn a_first_loss_in_double_elimination_leaves_a_player_in() {
    let event = Event::begin(json!([{"format": "double-elimination"}]), &["ana", "ben", "cyd", "dai"]);
    event.finish_tables(1);
    assert_eq!(news(&event), [0, 0, 2, 2]);
}

#[test]
fn a_final_place_says_when_it_is_shared() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben", "cyd", "dai"]);
    event.finish_tables(2);
    event.finish_tables(1);
    assert_eq!(event.told(&event.path, ["Your final place: ", "Your final place: 3, shared", ", shared"]), [4, 2, 2]);
}
