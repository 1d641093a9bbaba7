//! What the ledger promises: nothing changes, nothing is recorded twice, and nothing lands on a board that has moved.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{Client, Server, text};

fn begun_game(server: &Server) -> (Client, String) {
    let opened = server
        .admin()
        .post("/matches", json!({"game": "take-the-land", "mode": "table", "best_of": 1, "guests": ["Ana", "Ben"]}))
        .expect(201);
    let (ana, game) =
        (server.client(&text(&opened["seats"]["A"]["token"])), format!("/matches/{}/games/1", text(&opened["id"])));
    ana.post(&game, json!({})).expect(201);
    (ana, game)
}

#[test]
fn a_retry_gets_its_receipt_and_a_stale_or_illegal_action_changes_nothing() {
    let server = Server::start();
    let (ana, game) = begun_game(&server);
    let (actions, state) = (format!("{game}/actions"), ana.get(&format!("{game}/state")));
    let mut keyed = ana.clone();
    keyed.key = Some("first");
    let turn = json!({"version": state["version"], "action": state["actions"][0]});
    let receipts: Vec<_> = std::thread::scope(|scope| {
        [(); 8]
            .map(|()| scope.spawn(|| keyed.post(&actions, turn.clone()).expect(201)))
            .map(|sent| sent.join().unwrap())
            .into()
    });
    assert!(receipts.iter().all(|receipt| *receipt == receipts[0]));
    keyed.post(&actions, json!({"version": 3, "action": "A play 4"})).expect(422);
    let now = ana.post(&actions, turn).expect(409)["state"].clone();
    assert_eq!(
        ana.post(&actions, json!({"version": now["version"], "action": "A play 3"})).expect(422)["rule"],
        "unknown-card"
    );
    server.client("").post(&actions, json!({"version": now["version"], "action": "A play 4"})).expect(401);
    assert_eq!((&now["length"], &now), (&json!(1), &ana.get(&format!("{game}/state"))));
    assert_eq!(ana.get(&format!("{game}/state?at=0"))["table"], state["table"]);
}

#[test]
fn postgres_refuses_to_change_an_event_and_one_changed_by_force_is_found() {
    let mut server = Server::start();
    let (_, game) = begun_game(&server);
    for statement in [
        "UPDATE events SET number = number",
        "DELETE FROM events",
        "TRUNCATE events",
        "TRUNCATE streams CASCADE",
        "DELETE FROM card_sets",
    ] {
        assert!(server.sql(statement).unwrap_err().contains("is refused"), "{statement}");
    }
    server
        .sql("ALTER TABLE events DISABLE TRIGGER ALL; UPDATE events SET record = record || ' ' WHERE number = 2")
        .unwrap();
    server.stop(Signal::SIGTERM);
    server.relaunch();
    assert!(
        text(&server.client("").send("GET", &format!("{game}/state"), "").expect(500)["detail"]).contains("event 2")
    );
    assert!(String::from_utf8(server.command(&["rebuild"]).stdout).unwrap().contains("Left out: event 2"));
}
