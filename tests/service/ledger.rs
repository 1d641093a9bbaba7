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
        text(&server.client("").send("GET", &format!("{game}/state"), "").expect(409)["detail"]).contains("event 2")
    );
    assert!(String::from_utf8(server.command(&["rebuild"]).stdout).unwrap().contains("Left out: event 2"));
}

#[test]
fn a_row_changed_by_force_under_a_running_server_damages_its_match_alone() {
    let server = Server::start();
    let (stranger, (_, sound)) = (server.client(""), begun_game(&server));
    let forgeries = [
        ("UPDATE events SET record = record || ' ' WHERE stream = 'ID' AND number = 2", "event 2"),
        ("DELETE FROM events WHERE stream = 'ID' AND number = 3", "event 3"),
        ("UPDATE sealed_parts SET content = '\"Never\"' WHERE stream = 'ID'", "event 3"),
        ("INSERT INTO events SELECT stream, 4, record, hash FROM events WHERE stream = 'ID' AND number = 3", "event 4"),
    ];
    server.sql("ALTER TABLE events DISABLE TRIGGER ALL; ALTER TABLE sealed_parts DISABLE TRIGGER ALL").unwrap();
    let mut last = String::new();
    for (forgery, named) in forgeries {
        let (ana, game) = begun_game(&server);
        let (path, id) = (game.replace("/games/1", ""), game.split('/').nth(2).unwrap());
        ana.post(&format!("{path}/calls"), json!({"message": "Help"})).expect(201);
        assert_eq!(stranger.post(&format!("{path}/check"), json!({})).expect(200)["check"]["through"], 3);
        assert!(stranger.page(&path).body.contains("✓ Sound"));
        server.sql(&forgery.replace("ID", id)).unwrap();
        let checked = server.command(&["admin", "verify"]);
        let said = String::from_utf8(checked.stdout).unwrap();
        assert!(!checked.status.success() && said.contains(&format!("{named} of stream {id}")), "{said}");
        let page = stranger.page(&path);
        assert!(page.body.contains("This record is damaged") && page.body.contains(named), "{}", page.body);
        ana.post(&format!("{path}/calls"), json!({})).expect(409);
        last = path;
    }
    stranger.get(&format!("{sound}/state"));
    assert_eq!(stranger.page("/matches").status, 200);
    server.sql("DELETE FROM events WHERE number = 4").unwrap();
    stranger.post(&format!("{last}/check"), json!({})).expect(200);
    stranger.get(&last);
}

#[test]
fn a_kept_receipt_exposes_a_record_that_was_cut_short_or_rewritten() {
    let server = Server::start();
    let (ana, game) = begun_game(&server);
    let act = |line: &str| ana.post(&format!("{game}/actions"), json!({"version": 2, "action": line})).expect(201);
    let finding = |receipt: &serde_json::Value| {
        text(&server.client("").post("/receipt-checks", receipt.clone()).expect(200)["items"][0]["finding"])
    };
    let kept = act("land Land 1");
    let mut forged = kept.clone();
    forged["receipt"]["number"] = json!(2);
    assert_eq!([finding(&kept), finding(&forged)], ["agrees", "forged"]);
    let cut = "ALTER TABLE events DISABLE TRIGGER ALL; DELETE FROM events WHERE number = 3;
               UPDATE streams SET head = 2, hash = (SELECT hash FROM events WHERE number = 2)";
    server.sql(cut).unwrap();
    assert_eq!(finding(&kept), "missing");
    act("land Land 2");
    assert_eq!(finding(&kept), "rewritten");
    server.client("").post("/receipt-checks", json!({"hello": 1})).expect(422);
}
