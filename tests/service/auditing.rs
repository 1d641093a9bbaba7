//! Exports from a real server, checked by `verify` alone.

use serde_json::json;

use crate::support::{Server, landledger, text};

pub fn verify(server: &Server, export: &str, flags: &[&str]) -> (i32, String) {
    let file = server.data.path().join("export.jsonl");
    std::fs::write(&file, export).unwrap();
    let output = landledger().arg("verify").arg(file).args(flags).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_tournament_verifies_under_a_replaced_key_keeps_its_secrets_and_shows_any_tampering() {
    let server = Server::start();
    let (organizer, ana, stranger) = (server.admin(), server.account("ana"), server.client(""));
    let settings = json!({"name": "Cup", "open_lists_at_end": false, "stages": [{"format": "swiss", "rounds": 1}, {"cut_top": 2}]});
    let tournament = format!("/tournaments/{}", text(&organizer.post("/tournaments", settings).expect(201)["id"]));
    organizer.send("POST", &format!("{tournament}/roster"), "@ana\nBen").expect(201);
    let receipt = ana
        .send("PUT", &format!("{tournament}/entries/{}/list", ana.id), include_str!("../../assets/decks/dragon.txt"))
        .expect(201);
    let order = |path: &str, body| drop(organizer.post(&format!("{tournament}/{path}"), body).expect(201));
    let table = || format!("/matches/{}", text(&organizer.get(&format!("{tournament}/tables"))["items"][0]["match"]));
    order("stages", json!({"stage": 1}));
    order("draft/publish", json!({"version": organizer.get(&format!("{tournament}/desk"))["draft"]["version"]}));
    let played = table();
    organizer
        .post(&format!("{played}/games/1"), json!({"lands": ["Cinder Caldera", "Cinder Caldera"], "first": "A"}))
        .expect(201);
    organizer
        .post(&format!("{played}/games/1/actions"), json!({"version": 2, "action": "A summon Ash Hatchling"}))
        .expect(201);
    organizer
        .post(&format!("{played}/rulings"), json!({"reason": "Slow play", "notes": "Hush", "score": {"wins": [2, 0]}}))
        .expect(201);
    order("stages", json!({"stage": 2}));
    organizer.post(&format!("{}/reports", table()), json!({"wins": [2, 1]})).expect(201);

    assert!(
        stranger
            .page(&format!("{tournament}/standings"))
            .body
            .contains(&text(&stranger.get("/keys")["items"][0]["fingerprint"]))
    );
    assert!(server.command(&["admin", "replace-key"]).status.success());
    let (keys, kept) = (stranger.get("/keys")["items"].clone(), server.data.path().join("receipts.json"));
    let [new, old] = [0, 1].map(|index| text(&keys[index]["key"]));
    std::fs::write(&kept, receipt.to_string()).unwrap();
    let [whole, own, public] =
        [&organizer, &ana, &stranger].map(|viewer| text(&viewer.get(&format!("{tournament}/export"))));
    let (status, said) = verify(&server, &whole, &["--key", &new, "--key", &old, "--receipts", kept.to_str().unwrap()]);
    assert!(
        status == 0
            && said.contains("agrees")
            && said.contains("Slow play")
            && said.contains("1 Swiss draft")
            && said.contains("Unchecked\n  Whether 1 game recorded at a table kept to any bans and deck lists. That is for a judge.\n\n"),
        "{said}"
    );
    assert_eq!([verify(&server, &whole, &["--key", &old]).0, verify(&server, "round,player1", &[]).0], [1, 2]);

    let (seal, printed) =
        (stranger.get(&format!("{tournament}/receipt")), stranger.page(&format!("{tournament}/standings")).body);
    let [hash, fingerprint] = [&seal["hash"], &keys[0]["fingerprint"]].map(text);
    assert!(printed.contains(&hash) && printed.contains(&fingerprint));
    assert_eq!(
        [&hash, &"0".repeat(64)].map(|hash| verify(&server, &public, &["--key", &fingerprint, "--hash", hash]).0),
        [0, 1]
    );
    assert_eq!(ana.get(&format!("{tournament}/entries/{}/list/receipt", ana.id))["hash"], receipt["receipt"]["hash"]);

    let holds = |secret| [&whole, &own, &public].map(|export| export.matches(secret).count());
    assert_eq!((holds("Hush"), holds(r#"\"Hoard Keeper\":4"#)), ([1, 0, 0], [2, 2, 0]));
    let (status, said) = verify(&server, &public, &[]);
    assert!(
        status == 0
            && said.contains("The origin")
            && said.contains("games and rulings of 2 tables")
            && !public.contains("Ash Hatchling"),
        "{said}"
    );
    stranger.send("GET", &format!("{played}/export"), "").expect(403);
    assert_eq!(verify(&server, &text(&ana.get(&format!("{played}/export"))), &[]).0, 0);

    let lines: Vec<String> = whole.lines().map(|line| format!("{line}\n")).collect();
    let tamperings: [fn(&mut Vec<String>, usize); 5] = [
        |lines, at| {
            lines[at] = lines[at].replacen('1', "2", 1) + "x".repeat(usize::from(!lines[at].contains('1'))).as_str()
        },
        |lines, at| drop(lines.remove(at)),
        |lines, at| lines.insert(at, lines[at].clone()),
        |lines, at| lines.swap(at, at - 1),
        |lines, at| lines.truncate(at),
    ];
    for (at, tamper) in (1..lines.len()).flat_map(|at| tamperings.map(|tamper| (at, tamper))) {
        let mut tampered = lines.clone();
        tamper(&mut tampered, at);
        assert_eq!(verify(&server, &tampered.concat(), &[]).0, 1, "line {at}");
    }
    assert!(verify(&server, &whole.replace("summon", "play"), &[]).1.contains("Event 3 of stream"));
}
