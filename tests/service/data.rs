//! Backups, erasure, passwords and what an administrator can do.

use serde_json::json;

use crate::support::{Client, DERIVED, Server, items, text};

/// A finished match with a call and a ruling. Returns its tournament and itself.
fn disputed(organizer: &Client, caller: &Client, name: &str) -> (String, String) {
    let tournament = organizer.create(json!({"name": "Cup", "game": "take-the-land"}));
    organizer.send("POST", &format!("{tournament}/roster"), format!("@{name}\nBen \\ \"B\"")).expect(201);
    organizer
        .post(&format!("{tournament}/announcements"), json!({"text": format!("Well played, {}!", name.to_uppercase())}))
        .expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let played = organizer.open_matches(&tournament).remove(0);
    caller.post(&format!("{played}/calls"), json!({"message": "My own words"})).expect(201);
    let ruling = json!({"reason": "Slow play", "notes": format!("{name}'s second"), "score": {"wins": [2, 0]}});
    organizer.post(&format!("{played}/rulings"), ruling).expect(201);
    (tournament, played)
}

#[test]
fn a_backup_taken_while_serving_restores_whole_into_an_unused_database_and_into_no_other() {
    let (server, fresh) = (Server::start(), Server::start());
    let [olive, ana] = ["olive", "ana"].map(|name| server.account(name));
    let (tournament, _) = disputed(&olive, &ana, "ana");
    ana.await_that("/players?game=take-the-land", |players| items(players).len() == 1);
    let (kept, file) =
        (format!("{DERIVED} streams events sealed_parts people credentials"), server.data.path().join("one.backup"));
    let (before, path) = (server.contents(&kept), file.to_str().unwrap());
    assert!(server.command(&["backup", path]).status.success() && !server.command(&["backup", path]).status.success());
    let lost =
        olive.post(&format!("{tournament}/announcements"), json!({"text": "Later"})).expect(201)["receipt"].clone();

    let (whole, cut) = (std::fs::read(&file).unwrap(), file.with_extension("cut"));
    std::fs::write(&cut, &whole[..whole.len() - 40]).unwrap();
    for (into, file, why) in [(&server, path, "overwrites nothing"), (&fresh, cut.to_str().unwrap(), "cut short")] {
        let refused = into.command(&["restore", file]);
        assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains(why), "{refused:?}");
    }
    let restored = fresh.command(&["restore", path]);
    assert!(restored.status.success(), "{restored:?}");
    assert_eq!(fresh.contents(&kept), before);
    let (keys, olive) = (fresh.client("").get("/keys"), fresh.client(&olive.token));
    assert!(keys["items"][0]["restored"].is_string() && keys["items"][1]["key"] == lost["key"]);
    assert!(olive.page("/receipts").body.contains("restored from a backup"));
    olive.post(&format!("{tournament}/announcements"), json!({"text": "Again"})).expect(201);

    let mut header = String::new();
    std::io::BufRead::read_line(&mut std::io::BufReader::new(flate2::read::GzDecoder::new(&whole[..])), &mut header)
        .unwrap();
    for table in server.value("SELECT string_agg(tablename, ' ') FROM pg_tables WHERE schemaname = 'public'").split(' ')
    {
        let derived =
            DERIVED.split(' ').chain(["checks", "uncounted", "_sqlx_migrations"]).any(|derived| derived == table);
        assert_eq!(header.contains(&format!("[\"{table}\",[")), !derived, "{table}");
    }
}

#[test]
fn an_erased_persons_name_and_words_are_in_no_table_and_every_chain_still_holds() {
    let server = Server::start();
    let [olive, zed] = ["olive", "zebedee"].map(|name| server.account(name));
    let (tournament, played) = disputed(&olive, &zed, "zebedee");
    zed.post("/decks", json!({"name": "Zebedee's", "list": "4 Gravel Pup"})).expect(201);
    let own = zed.create(json!({"name": "My own words"}));
    assert_eq!(zed.get("/me/data")["written"].as_array().unwrap().len(), 2);
    let traces = || {
        let tables = server.value("SELECT string_agg(tablename, ' ') FROM pg_tables WHERE schemaname = 'public'");
        let bytes = "SELECT string_agg(convert_from(content, 'UTF8'), ' ') FROM (SELECT content FROM sealed_parts UNION ALL SELECT record FROM events) all_";
        let shown = [&tournament, &played, &own].map(|path| olive.get(path).to_string()).concat();
        [server.contents(&tables), server.value(bytes), shown]
            .map(|all| ["zebedee", "my own words"].iter().any(|words| all.to_lowercase().contains(words)))
    };
    assert_eq!(traces(), [true; 3]);
    zed.post("/me/erasure", json!({"password": "wrong horse"})).expect(403);
    zed.post("/me/erasure", json!({"password": "correct horse"})).expect(204);
    assert_eq!(traces(), [false; 3]);
    zed.send("GET", "/me", "").expect(401);
    assert_eq!(
        (&olive.get(&played)["rulings"][0]["reason"], &olive.get(&tournament)["champion"]["name"]),
        (&json!("Slow play"), &json!("Erased player"))
    );
    let export = server.data.path().join("cup.jsonl");
    std::fs::write(&export, olive.send("GET", &format!("{tournament}/export"), "").body).unwrap();
    assert!(crate::support::landledger().arg("verify").arg(export).output().unwrap().status.success());
    assert!(server.command(&["admin", "verify"]).status.success());
}

#[test]
fn guessing_is_throttled_and_a_reset_link_works_once() {
    let (server, stranger) = (Server::start(), |server: &Server| server.client(""));
    server.account("ana");
    let sign_in = |username: &str, password: &str| {
        stranger(&server).post("/tokens", json!({"username": username, "password": password})).status
    };
    let link = String::from_utf8(server.command(&["admin", "reset-link", "ana"]).stdout).unwrap();
    let token = link.trim().rsplit('/').next().unwrap();
    server.client(token).send("GET", "/me", "").expect(401);
    assert!(!server.contents("credentials").contains(token));
    let reset =
        || stranger(&server).post("/password-resets", json!({"token": token, "password": "another horse"})).status;
    assert_eq!(
        [reset(), reset(), sign_in("ana", "correct horse"), sign_in("ana", "another horse")],
        [204, 404, 403, 201]
    );
    assert!((0..30).any(|_| sign_in("ANA", "a guess") == 429) && sign_in("ben", "a guess") == 403);
}

#[test]
fn an_administrator_closes_registration_hides_abuse_and_reads_the_metrics() {
    let server = Server::start();
    let (admin, stranger, troll) = (server.admin(), server.client(""), server.account("troll"));
    let tournament = troll.create(json!({"name": "Rude"}));
    admin.send("PUT", "/admin/settings", r#"{"open_registration": false}"#).expect(204);
    let link = text(&troll.post(&format!("{tournament}/invitations"), json!({"role": "judge"})).expect(201)["link"]);
    let sign_up = |invitation| {
        stranger
            .post("/accounts", json!({"username": "new", "password": "correct horse", "invitation": invitation}))
            .status
    };
    assert_eq!([sign_up(None), sign_up(link.rsplit('/').next())], [403, 201]);

    admin.send("PUT", &format!("/admin/people/{}/hidden", troll.id), r#"{"hidden": true}"#).expect(204);
    troll.send("PUT", "/me/name", r#"{"name": "Ruder"}"#).expect(403);
    assert_eq!(stranger.get(&tournament)["staff"][0]["person"]["name"], "Hidden name");
    admin.send("PUT", &format!("/admin{tournament}/hidden"), r#"{"hidden": true}"#).expect(201);
    troll.send("PUT", &format!("{tournament}/settings"), r#"{"name": "Ruder", "visibility": "public"}"#).expect(201);
    assert!(stranger.get("/tournaments")["items"] == json!([]) && stranger.send("GET", &tournament, "").status == 404);
    assert!(
        text(&admin.get("/admin/metrics"))
            .contains(r#"landledger_requests_total{route="/api/v1/me/name",status="403"} 1"#)
    );
    assert!(stranger.open("GET", "/", &[], "").headers().contains_key("x-request-id"));
}
