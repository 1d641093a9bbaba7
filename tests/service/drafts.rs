//! What an organizer settles before the hall sees a round.

use serde_json::{Value, json};

use crate::support::{Client, Server, items, text};

fn names(tables: &Value) -> Vec<String> {
    let seated =
        |table: &Value| table["players"].as_array().unwrap().iter().map(|p| text(&p["name"])).collect::<Vec<_>>();
    tables.as_array().unwrap().iter().map(|table| seated(table).join(" v ")).collect()
}

fn player_ids(olive: &Client, event: &str) -> Vec<Value> {
    items(&olive.get(&format!("{event}/entries"))).iter().map(|entry| entry["player"]["id"].clone()).collect()
}

#[test]
fn a_roster_is_previewed_without_entering_anyone_and_the_seeds_shape_the_bracket() {
    let server = Server::start();
    let olive = server.account("olive");
    let (event, roster) = (olive.create(json!({"name": "Cup"})), "Ana\nBen\nCy\nDai");
    let preview = olive.send("POST", &format!("{event}/roster/preview"), roster).expect(200);
    assert_eq!(items(&preview).iter().map(|line| text(&line["name"])).collect::<Vec<_>>().join("\n"), roster);
    assert!(player_ids(&olive, &event).is_empty());

    olive.send("POST", &format!("{event}/roster"), roster).expect(201);
    let ids = player_ids(&olive, &event);
    let seed = |order: &[usize]| {
        let order: Vec<_> = order.iter().map(|&index| &ids[index]).collect();
        olive.send("PUT", &format!("{event}/seeds"), json!({"order": order}).to_string())
    };
    seed(&[2, 2, 3, 1]).expect(422);
    seed(&[2, 0, 3, 1]).expect(201);
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    assert_eq!(names(&olive.get(&format!("{event}/tables"))["items"]), ["Cy v Ben", "Ana v Dai"]);
    seed(&[0, 1, 2, 3]).expect(409);
}

#[test]
fn a_draft_is_edited_or_discarded_only_as_it_was_seen_and_a_swiss_may_finish_early() {
    let server = Server::start();
    let olive = server.account("olive");
    let event = olive.create(json!({"name": "Cup", "stages": [{"format": "swiss", "rounds": 3}]}));
    let order = |route: &str, body| olive.post(&format!("{event}/{route}"), body);
    let draft = || olive.get(&format!("{event}/desk"))["draft"].clone();
    olive.send("POST", &format!("{event}/roster"), "Ana\nBen\nCy\nDai\nEve").expect(201);
    let eve = text(&player_ids(&olive, &event)[4]);
    order(&format!("entries/{eve}/changes"), json!({"change": "award-byes", "byes": 1})).expect(201);
    order("stages", json!({"stage": 1})).expect(201);

    let first = draft();
    let [one, other] = [0, 1].map(|table| &first["tables"][table]["players"][0]);
    let edit = json!({"version": first["version"], "players": [one["id"], other["id"]]});
    order("draft/edits", edit.clone()).expect(201);
    order("draft/edits", edit).expect(409);
    order("draft/discard", json!({"version": first["version"]})).expect(409);
    order("draft/publish", json!({"version": draft()["version"]})).expect(201);
    let tables = olive.get(&format!("{event}/tables"))["items"].clone();
    assert_eq!([0, 1].map(|table| &tables[table]["players"][0]), [other, one]);
    assert!(!names(&tables)[..2].concat().contains("Eve"));

    order("finish", json!({})).expect(409);
    for table in olive.open_matches(&event) {
        olive.post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
    }
    order("draft", json!({"round": 2})).expect(201);
    order("draft/discard", json!({"version": draft()["version"]})).expect(201);
    assert!(draft().is_null());
    order("finish", json!({})).expect(201);
    let finished = olive.get(&event);
    assert_eq!((&finished["status"], &finished["round"]), (&json!("finished"), &json!(1)));
    assert!(server.command(&["admin", "verify"]).status.success());
}
