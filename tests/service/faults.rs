//! Whole tournaments on two servers while they, Postgres and the connections between them fail.
//!
//! `LANDLEDGER_KILLS` and `LANDLEDGER_SEED` choose a longer run, or another.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::{scope, sleep};
use std::time::Duration;

use nix::sys::signal::Signal;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::receiver::Receiver;
use crate::support::{Client, DERIVED, items, text};
use crate::wire::{Cut, Wire};

const MOMENT: Duration = Duration::from_millis(60);

#[derive(Default)]
struct Site {
    urls: Mutex<[String; 2]>,
    requests: AtomicUsize,
    retries: AtomicUsize,
    receipts: Mutex<Vec<Value>>,
    moves: AtomicUsize,
}

impl Site {
    /// Sends a request under one key, to each server in turn, until one gives a verdict.
    fn ask(&self, token: &str, method: &str, path: &str, body: &str) -> (u16, Value) {
        let number = self.requests.fetch_add(1, SeqCst);
        for attempt in number..number + 2_000 {
            let client = Client::of(&self.urls.lock().unwrap()[attempt % 2].clone(), token);
            let sent = client.attempt(
                method,
                &format!("/api/v1{path}"),
                &[("Idempotency-Key", &number.to_string())],
                body,
                500 * MOMENT,
            );
            match sent
                .and_then(|mut response| Ok((response.status().as_u16(), response.body_mut().read_json::<Value>()?)))
            {
                // Some answers are lost on the way back, as on a hall's Wi-Fi.
                Ok((201, _)) if attempt == number && number.is_multiple_of(5) => {}
                Ok((503, _)) | Err(_) => (self.retries.fetch_add(1, SeqCst), sleep(MOMENT)).1,
                Ok((status, answer)) => {
                    assert!([200, 201, 409].contains(&status), "{method} {path}: {answer}");
                    self.receipts.lock().unwrap().extend(answer.get("receipt").cloned());
                    return (status, answer);
                }
            }
        }
        panic!("{method} {path} never got a verdict")
    }

    fn get(&self, token: &str, path: &str) -> Value {
        self.ask(token, "GET", path, "").1
    }

    fn play(&self, token: &str, tournament: &str) {
        loop {
            let event = self.get(token, tournament);
            let table = &event["you"]["pairing"];
            let Some(id) = table["match"].as_str().filter(|_| table["result"].is_null()) else {
                if event["status"] == "finished" {
                    return;
                }
                sleep(3 * MOMENT);
                continue;
            };
            let Some(game) = self.get(token, &format!("/matches/{id}"))["current_game"].as_u64() else { continue };
            let state = self.get(token, &format!("/matches/{id}/games/{game}/state"));
            let Some(action) =
                state["actions"].as_array().and_then(|all| all.get(self.requests.load(SeqCst) % all.len().max(1)))
            else {
                sleep(MOMENT);
                continue;
            };
            let body = json!({"version": state["version"], "action": action}).to_string();
            let (status, _) = self.ask(token, "POST", &format!("/matches/{id}/games/{game}/actions"), &body);
            self.moves.fetch_add(usize::from(status == 201), SeqCst);
        }
    }

    /// Two devices for each player and two for the organizer, which race each other.
    fn run_tournament(&self, organizer: &str, tournament: &str, players: &[String]) {
        let desk = || loop {
            let desk = self.get(organizer, &format!("{tournament}/desk"));
            let (path, body) = match desk["next"]["step"].as_str().unwrap() {
                "begin-stage" => ("stages", json!({"stage": desk["next"]["stage"]})),
                "draft" => ("draft", json!({"round": desk["next"]["round"]})),
                "publish" => ("draft/publish", json!({"version": desk["draft"]["version"]})),
                "nothing" => return,
                _ => {
                    sleep(3 * MOMENT);
                    continue;
                }
            };
            self.ask(organizer, "POST", &format!("{tournament}/{path}"), &body.to_string());
        };
        scope(|scope| {
            players.iter().chain(players).for_each(|token| drop(scope.spawn(|| self.play(token, tournament))));
            scope.spawn(desk);
            desk();
        });
    }
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

#[test]
fn every_acknowledged_action_is_in_the_record_once_whatever_fails() {
    let (mut wire, site, receiver) = (Wire::start(), Site::default(), Receiver::answering(&[]));
    let mut servers = [wire.server(), wire.server()];
    *site.urls.lock().unwrap() = servers.each_ref().map(|server| server.url.clone());
    let (olive, players) = (servers[0].account("olive"), ["ana", "ben", "cy", "dai", "eli", "femi"]);
    let tokens = players.map(|name| servers[0].account(name).token);
    let timed =
        json!({"game": "take-the-land", "mode": "online", "best_of": 1, "guests": ["X", "Y"], "bank_minutes": 1});
    let timed = olive.post("/matches", timed).expect(201);
    for seat in ["A", "B"] {
        let ready = json!({"version": if seat == "A" { 0 } else { 2 }, "action": format!("{seat} ready")});
        servers[1]
            .client(&text(&timed["seats"][seat]["token"]))
            .post(&format!("/matches/{}/games/1/actions", text(&timed["id"])), ready)
            .expect(201);
    }
    let (kills, mut dice) = (setting("LANDLEDGER_KILLS", 10), ChaCha8Rng::seed_from_u64(setting("LANDLEDGER_SEED", 1)));
    let stages = json!([{"format": "swiss", "rounds": 2, "best_of": 1, "minutes": null}, {"format": "single-elimination", "cut_top": 4, "best_of": 1, "minutes": null}]);
    let tournaments: Vec<String> = (0..kills)
        .map(|_| olive.create(json!({"name": "Cup", "game": "take-the-land", "online": true, "stages": stages})))
        .collect();
    for tournament in &tournaments {
        olive
            .post(&format!("{tournament}/webhooks"), json!({"url": receiver.url, "topics": ["match.decided"]}))
            .expect(201);
    }

    let (calm, mut done) = (AtomicBool::new(false), [0; 4]);
    scope(|scope| {
        scope.spawn(|| {
            for tournament in tournaments.iter().take_while(|_| !calm.load(SeqCst)) {
                site.ask(
                    &olive.token,
                    "POST",
                    &format!("{tournament}/roster"),
                    &players.map(|name| format!("@{name}\n")).concat(),
                );
                site.run_tournament(&olive.token, tournament, &tokens);
            }
        });
        while done[0] + done[1] < kills || done.contains(&0) {
            sleep(MOMENT * (3 + dice.next_u32() % 8));
            let (fault, which) = ([0, 0, 0, 1, 2, 2, 3, 3][dice.next_u32() as usize % 8], dice.next_u32() as usize % 2);
            done[fault] += 1;
            match fault {
                0 => {
                    servers[which].stop(Signal::SIGKILL);
                    wire.arm(None);
                    servers[which].relaunch();
                    site.urls.lock().unwrap()[which].clone_from(&servers[which].url);
                }
                1 => (wire.crash(), wire.recover()).0,
                _ => _ = wire.arm(Some(if fault == 2 { Cut::BeforeCommit } else { Cut::AfterCommit })),
            }
        }
        wire.arm(None);
        calm.store(true, SeqCst);
    });

    let (db, olive, receipts) = (&wire.host, servers[0].client(&olive.token), site.receipts.lock().unwrap().clone());
    for receipts in receipts.chunks(500) {
        assert!(
            items(&olive.post("/receipt-checks", json!(receipts)).expect(200))
                .iter()
                .all(|check| check["finding"] == "agrees")
        );
    }
    let moves = "SELECT count(*) FROM events JOIN people ON people.id::text = convert_from(record, 'UTF8')::json ->> 'actor' \
                 JOIN matches ON matches.id = stream WHERE username <> 'olive'";
    assert_eq!(db.value(moves), site.moves.load(SeqCst).to_string(), "moves in the record, and moves acknowledged");
    let (results, mut told) = (db.value("SELECT count(*) FROM matches WHERE tournament IS NOT NULL"), HashSet::new());
    while told.len().to_string() != results {
        told.insert(text(&receiver.next().json()["data"]["link"]));
    }
    assert_eq!(db.value("SELECT count(*) FROM deliveries"), results);
    olive.await_that(&format!("/matches/{}", text(&timed["id"])), |timed| !timed["result"].is_null());
    let streams = servers
        .each_ref()
        .map(|server| server.client("").open("GET", &format!("/api/v1{}/live", tournaments[0]), &[], ""));
    let head = olive.post(&format!("{}/announcements", tournaments[0]), json!({"text": "Done"})).expect(201)["receipt"]
        ["number"]
        .clone();
    for stream in streams {
        assert!(
            BufReader::new(stream.into_body().into_reader())
                .lines()
                .any(|line| line.unwrap() == format!("data: {head}"))
        );
    }
    while db.value("SELECT count(*) FROM uncounted") != "0" {
        sleep(MOMENT);
    }
    let derived = db.contents(DERIVED);
    assert!(db.command(&["admin", "verify"]).status.success() && db.command(&["rebuild"]).status.success());
    assert!(db.contents(DERIVED) == derived, "the derived tables differ from a rebuild");
    let retries = site.retries.load(SeqCst);
    assert!(retries > 0, "the faults did not bite");
    println!(
        "{done:?} server kills, Postgres crashes, and cuts armed before and after a commit; {retries} retries, {} receipts, {results} matches",
        receipts.len()
    );
}

#[test]
fn a_command_that_fails_at_any_statement_leaves_nothing_and_a_server_outlives_its_database() {
    let mut wire = Wire::start();
    let server = wire.server();
    let (olive, kept) =
        (server.account("olive"), format!("{DERIVED} streams events sealed_parts idempotency_keys people deliveries"));
    let keyed = AtomicUsize::new(0);
    let at_each_statement = |path: &str, body: &str| -> Value {
        let key = keyed.fetch_add(1, SeqCst).to_string();
        while wire.host.value("SELECT count(*) FROM uncounted") != "0" {
            sleep(MOMENT);
        }
        let before = wire.host.value(&format!("SELECT md5({})", fingerprint(&kept)));
        for statement in 1.. {
            wire.arm(Some(Cut::AtStatement(statement)));
            let mut answer = olive.open("POST", &format!("/api/v1{path}"), &[("Idempotency-Key", &key)], body);
            if answer.status() == 201 {
                assert!(statement > 6, "{path} was cut only {statement} times");
                wire.arm(None);
                return answer.body_mut().read_json().unwrap();
            }
            assert_eq!(
                (answer.status().as_u16(), &wire.host.value(&format!("SELECT md5({})", fingerprint(&kept)))),
                (503, &before),
                "{path} at {statement}"
            );
        }
        unreachable!()
    };
    let tournament = format!(
        "/tournaments/{}",
        text(&at_each_statement("/tournaments", r#"{"name": "Cup", "game": "take-the-land"}"#)["id"])
    );
    at_each_statement(&format!("{tournament}/roster"), "Ana\nBen\nCy");
    at_each_statement(&format!("{tournament}/stages"), r#"{"stage": 1}"#);
    let played = olive.open_matches(&tournament).remove(0);
    let begun = at_each_statement(&format!("{played}/games/1"), "{}");
    at_each_statement(
        &format!("{played}/games/1/actions"),
        &json!({"version": begun["receipt"]["number"], "action": "A play 7"}).to_string(),
    );
    at_each_statement(&format!("{played}/reports"), r#"{"wins": [2, 0]}"#);
    at_each_statement(&format!("{played}/rulings"), r#"{"reason": "Misread", "score": {"wins": [0, 2]}}"#);

    // Each of these holds a connection while it waits for the lock, until the last few get none.
    let statuses = scope(|scope| {
        scope.spawn(|| wire.host.sql("BEGIN; LOCK streams IN EXCLUSIVE MODE; SELECT pg_sleep(12); COMMIT").unwrap());
        while wire.host.value("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") == "0" {}
        let announce = || olive.post(&format!("{tournament}/announcements"), json!({"text": "Hello"})).status;
        [(); 20].map(|()| scope.spawn(announce)).map(|sent| sent.join().unwrap())
    });
    assert_eq!(HashSet::from(statuses), [201, 503].into());

    wire.crash();
    assert_eq!([olive.send("GET", &tournament, "").status, olive.page("/healthz").status], [503, 503]);
    wire.recover();
    assert_eq!(olive.get(&played)["result"]["wins"], json!([0, 2]));
}

fn fingerprint(tables: &str) -> String {
    let rows = |table| format!("(SELECT string_agg(row::text, '' ORDER BY row::text) FROM {table} row)");
    format!("concat({})", tables.split(' ').map(rows).collect::<Vec<_>>().join(", "))
}

#[test]
fn two_servers_that_start_together_migrate_once_and_an_older_one_refuses_a_newer_database() {
    let wire = Wire::start();
    wire.host.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public").unwrap();
    let servers =
        scope(|scope| [(); 2].map(|()| scope.spawn(|| wire.server())).map(|starting| starting.join().unwrap()));
    let keys = servers.each_ref().map(|server| server.client("").get("/keys"));
    assert!(items(&keys[0]).len() == 1 && keys[0] == keys[1]);
    let newer = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) VALUES (9999, '', true, '', 0)";
    wire.host.sql(newer).unwrap();
    assert!(String::from_utf8(wire.host.command(&["rebuild"]).stderr).unwrap().contains("a newer Landledger"));
    wire.host.sql("DELETE FROM _sqlx_migrations WHERE version = 9999").unwrap();
}
