//! What a page does that has no larger feature's test: the API does it too.

use serde_json::json;

use crate::support::{Server, items, text};

#[test]
fn a_newcomer_with_no_account_plays_and_tries_a_move_as_on_the_pages() {
    let server = Server::start();
    let stranger = server.client("");
    let ana = server.client(&text(&stranger.post("/guests", json!({"name": "Ana"})).expect(201)["token"]));
    assert_eq!(
        stranger.post("/links/preview", json!({"token": ana.token})).expect(200),
        json!({"kind": "guest", "name": "Ana"})
    );
    let terms = json!({"game": "landfight", "mode": "table", "best_of": 1, "seated": true, "guests": ["Ben"]});
    let game = format!("/matches/{}/games/1", text(&ana.post("/matches", terms).expect(201)["id"]));
    let begun = ana.post(&game, json!({"lands": ["Cinder Caldera", "Glass Lagoon"], "first": "A"})).expect(201);
    let tried = ana.get(&format!("{game}/controls?line=A+play+Pan+for+Gold"));
    assert!(tried["controls"]["unfinished"] == true && ana.get(&format!("{game}/state"))["length"] == 0);
    let action = json!({"version": begun["receipt"]["number"], "action": "A play Ebb Tide"});
    let mut keyed = ana.clone();
    keyed.key = Some("first");
    keyed.post(&format!("{game}/actions"), action).expect(201);
    let controls = &ana.get(&format!("{game}/controls"))["controls"];
    assert!(controls["manual"][0]["card"]["name"] == "Ebb Tide" && controls["concessions"][0]["line"] == "A concede");
    ana.post(&format!("{game}/undo"), json!({"after": "first"})).expect(201);
    let ruins = |query: &str| ana.get(&format!("{game}/replay{query}"))["state"]["seats"]["A"]["ruins"].clone();
    assert_eq!([ruins(""), ruins("?step=0")], [0, 1]);
    assert!(items(&stranger.get("/rules")).iter().any(|rule| rule["id"] == "one-large"));
}

#[test]
fn a_list_is_checked_against_the_bans_and_a_players_tables_are_listed_unless_names_are_hidden() {
    let server = Server::start();
    let (olive, stranger) = (server.account("olive"), server.client(""));
    let event = olive.create(json!({"name": "Cup", "banned": ["Hoard Keeper"], "private_names": true}));
    let checked = stranger.send("POST", &format!("{event}/list-checks"), include_str!("../../assets/decks/dragon.txt"));
    assert_eq!(checked.expect(200)["problems"][0]["rule"], "banned-card");
    olive.send("POST", &format!("{event}/roster"), "@olive\nBen").expect(201);
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    let tables = format!("{event}/entries/{}/pairings", olive.id);
    assert_eq!(olive.get(&tables)["items"][0]["players"][1]["name"], "Ben");
    stranger.send("GET", &tables, "").expect(404);
}
