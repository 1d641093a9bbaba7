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
    let nowhere = server.data.path().join("mistyped");
    let refused = crate::support::landledger()
        .arg("backup")
        .arg(file.with_extension("none"))
        .arg("--data-dir")
        .arg(&nowhere)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("There is no data") && !nowhere.exists());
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
    assert!(keys["items"][0]["restored_at"].is_string() && keys["items"][1]["key"] == lost["key"]);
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
fn erasure_finds_former_names_and_left_events_takes_nothing_else_and_leaves_nobody_to_act_for() {
    let server = Server::start();
    let [olive, zed] = ["olive", "zebedee"].map(|name| server.account(name));
    let (_, played) = disputed(&olive, &zed, "zebedee");
    let [left, stayed] = ["Left", "Stayed"].map(|name| olive.create(json!({"name": name})));
    zed.send("PUT", "/me/name", r#"{"name": "Zed Quill"}"#).expect(204);
    for event in [&left, &stayed] {
        olive.send("POST", &format!("{event}/roster"), "@zebedee").expect(201);
        for said in ["Zed Quill to the desk", "Lunch is in the hall"] {
            olive.post(&format!("{event}/announcements"), json!({"text": said})).expect(201);
        }
    }
    olive.post(&format!("{left}/entries/{}/changes", zed.id), json!({"change": "drop"})).expect(201);
    let own = zed.create(json!({"name": "Quiet Cup", "about": "My own words"}));
    zed.post(&format!("{own}/staff"), json!({"username": "olive", "role": "organizer"})).expect(201);
    olive.send("PUT", &format!("{own}/settings"), r#"{"name": "Loud Cup", "about": "My own words"}"#).expect(201);
    let link = text(&zed.post(&format!("{own}/invitations"), json!({"role": "organizer"})).expect(201)["link"]);
    olive.send("DELETE", &format!("{own}/staff/{}", zed.id), "").expect(201);
    zed.post("/me/invitations", json!({"token": link.rsplit('/').next()})).expect(403);
    let damage =
        format!("INSERT INTO checks VALUES ('{}', 1, now(), 1, 'altered')", played.rsplit('/').next().unwrap());
    server.sql(&damage).unwrap();

    zed.send("PUT", "/me/name", r#"{"name": "the"}"#).expect(204);
    assert_eq!(zed.get("/me/data")["names"], json!(["zebedee", "Zed Quill", "the"]));
    zed.post("/me/erasure", json!({"password": "correct horse"})).expect(204);
    let texts = server.value("SELECT string_agg(convert_from(content, 'UTF8'), ' ') FROM sealed_parts").to_lowercase();
    let counts = ["zebedee", "quill", "my own words", "lunch", "loud cup"].map(|words| texts.matches(words).count());
    assert_eq!((counts, server.value("SELECT count(*) FROM former_names")), ([0, 0, 0, 2, 1], "0".into()));
    let links = olive.post(&format!("{stayed}/guest-links"), json!({})).expect(201);
    server.client(&text(&links["items"][0]["token"])).send("GET", "/me", "").expect(401);
}

#[test]
fn a_password_is_changed_by_its_owner_or_reset_by_the_administrator_who_may_also_erase_the_account() {
    let server = Server::start();
    let (admin, ana, stranger) = (server.admin(), server.account("ana"), server.client(""));
    let works =
        |password: &str| stranger.post("/tokens", json!({"username": "ana", "password": password})).status == 201;
    let change = |old| ana.send("PUT", "/me/password", json!({"old": old, "new": "another horse"}).to_string()).status;
    assert_eq!([change("a wrong horse"), change("correct horse")], [403, 204]);
    assert_eq!([works("correct horse"), works("another horse")], [false, true]);

    let link = text(&admin.post("/admin/reset-links", json!({"username": "ana"})).expect(201)["link"]);
    stranger
        .post("/password-resets", json!({"token": link.rsplit('/').next(), "password": "a third horse"}))
        .expect(201);
    assert!(works("a third horse"));
    admin.send("DELETE", &format!("/admin/people/{}", ana.id), "").expect(204);
    assert!(!works("a third horse"));
    ana.send("GET", "/me", "").expect(401);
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
    assert_eq!(
        stranger(&server).post("/links/preview", json!({"token": token})).expect(200),
        json!({"kind": "reset", "name": "ana"})
    );
    assert!(!server.contents("credentials").contains(token));
    let reset =
        || stranger(&server).post("/password-resets", json!({"token": token, "password": "another horse"})).status;
    assert_eq!(
        [reset(), reset(), sign_in("ana", "correct horse"), sign_in("ana", "another horse")],
        [201, 404, 403, 201]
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
    assert_eq!([None, link.rsplit('/').next(), link.rsplit('/').next()].map(sign_up), [403, 201, 403]);
    for (scope, admitted) in [("metrics", [200, 403, 403]), ("write", [200, 200, 403]), ("full", [200; 3])] {
        let token = server.client(&text(&admin.post("/tokens", json!({"scope": scope})).expect(201)["token"]));
        assert_eq!(
            ["/admin/metrics", "/me", "/admin/settings"].map(|path| token.send("GET", path, "").status),
            admitted
        );
    }

    assert!(stranger.page("/sign-up").body.contains("No new accounts"));
    assert_eq!(admin.get("/admin/people?q=troll")["items"][0]["tournament"], "Rude");
    admin.send("DELETE", &format!("/admin/people/{}", text(&admin.get("/me")["id"])), "").expect(409);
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
