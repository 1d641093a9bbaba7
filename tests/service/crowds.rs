//! Many requests at once: what they share, and the limits on them.

use std::io::{BufRead, BufReader};
use std::thread::scope;

use serde_json::json;

use crate::access::{browse, sign_in};
use crate::support::{Client, Server, text};

#[test]
fn commands_that_share_a_commit_are_each_accepted_or_refused_alone() {
    let server = Server::start();
    let olive = server.account("olive");
    let open = |_| {
        let terms = json!({"game": "take-the-land", "mode": "table", "best_of": 1, "guests": ["A", "B"]});
        let game = format!("/matches/{}/games/1", text(&olive.post("/matches", terms).expect(201)["id"]));
        olive.post(&game, json!({})).expect(201);
        game
    };
    let games: Vec<String> = (0..13).map(open).collect();
    let act = |index: usize, number: usize| {
        let body = json!({"version": 2, "action": format!("A play {number}")}).to_string();
        let key = index.to_string();
        olive.open("POST", &format!("/api/v1{}/actions", games[index]), &[("Idempotency-Key", &key)], body).status()
    };
    // While the first command waits for this lock, the others gather behind it. Each comes twice, as a second tap does.
    let statuses: Vec<_> = scope(|scope| {
        scope.spawn(|| server.sql("BEGIN; LOCK streams IN EXCLUSIVE MODE; SELECT pg_sleep(2); COMMIT").unwrap());
        while server.value("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") == "0" {}
        let sent: Vec<_> = (0..26).map(|tap| scope.spawn(move || act(tap / 2, [7, 99][tap / 2 % 2]))).collect();
        sent.into_iter().map(|sent| sent.join().unwrap()).collect()
    });
    assert_eq!(statuses, (0..26).map(|tap| [201, 422][tap / 2 % 2]).collect::<Vec<_>>());
    let [events, commits] = ["*", "DISTINCT xmin::text"]
        .map(|what| server.value(&format!("SELECT count({what}) FROM events WHERE number = 4")));
    assert!(events == "7" && commits.parse::<u8>().unwrap() < 7, "{events} events in {commits} commits");
    // A refused command has given its key back.
    assert_eq!([act(1, 7), act(0, 8)], [201, 422]);
    assert!(server.command(&["admin", "verify"]).status.success());
}

#[test]
fn a_large_events_shared_pages_follow_results_and_names_and_show_each_viewer_their_own() {
    let server = Server::start();
    let (olive, ana) = (server.account("olive"), server.account("ana"));
    let event = olive.create(json!({"name": "Open", "private_names": true, "stages": [{"format": "swiss"}]}));
    let roster: String = (0..299).map(|guest| format!("Guest {guest}\n")).collect();
    olive.send("POST", &format!("{event}/roster"), roster + "@ana").expect(201);
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    let mut phones: Vec<_> = (0..110)
        .map(|_| {
            BufReader::new(
                server.client("").open("GET", &format!("/api/v1{event}/live"), &[], "").into_body().into_reader(),
            )
            .lines()
        })
        .collect();
    let version = json!({"version": olive.get(&format!("{event}/desk"))["draft"]["version"]});
    let published =
        format!("data: {}", olive.post(&format!("{event}/draft/publish"), version).expect(201)["receipt"]["number"]);
    assert!(phones.iter_mut().all(|phone| phone.any(|line| line.unwrap() == published)));

    let session = sign_in(&server, "ana");
    let page = |session: &str, path: &str| {
        browse(&server, session, &format!("{event}{path}"), None).body_mut().read_to_string().unwrap()
    };
    let shown = |words: &str| {
        ["/rounds/1", "/standings"].map(|path| [&session, "none"].map(|who| page(who, path).contains(words)))
    };
    assert_eq!(shown("Guest 298"), [[true, false]; 2]);
    assert_eq!((shown("Your table")[0], shown("Go to your row")[1]), ([true, false], [true, false]));
    assert!(page(&session, "").contains("Open your match") && !page(&session, "").contains("data-findable"));
    let guest = text(&olive.get(&format!("{event}/entries"))["items"][298]["player"]["id"]);
    server.admin().send("PUT", &format!("/admin/people/{guest}/hidden"), r#"{"hidden": true}"#).expect(204);
    assert_eq!(shown("Guest 298"), [[false; 2]; 2]);
    let own = text(&ana.get(&event)["you"]["pairing"]["match"]);
    olive.post(&format!("/matches/{own}/reports"), json!({"wins": [2, 1]})).expect(201);
    assert_eq!((shown("2–1")[0], shown("149 tables")[1]), ([true; 2], [true; 2]));
}

#[test]
fn an_address_is_limited_by_the_proxys_word_alone_and_no_token_reaches_the_log() {
    for behind_proxy in [true, false] {
        let log = tempfile::NamedTempFile::new().unwrap();
        let server = Server::start_with(|serve| {
            serve.args(behind_proxy.then_some("--behind-proxy")).env("RUST_LOG", "debug").stderr(log.reopen().unwrap())
        });
        let guest = text(&server.client("").post("/guests", json!({"name": "Ana"})).expect(201)["token"]);
        assert_eq!(
            server.client("").open("GET", &format!("/guest/{guest}"), &[], "").headers()["referrer-policy"],
            "no-referrer"
        );
        let write =
            |client: &Client, from: &str| client.open("POST", "/api/v1/guests", &[("X-Forwarded-For", from)], "");
        let stranger = server.client("");
        let mut answers = (0..9_000).map(|forged| write(&stranger, &format!("10.0.0.{}, 192.0.2.1", forged % 250)));
        assert!(answers.find(|answer| answer.status() == 429).unwrap().headers().contains_key("retry-after"));
        assert_eq!((0..200).all(|_| write(&stranger, "192.0.2.2").status() == 422), behind_proxy);
        assert_eq!(write(&server.client(&guest), "192.0.2.1").status(), 422);
        let log = std::fs::read_to_string(log).unwrap();
        assert!(log.contains("/guest/{token}") && !log.contains(&guest));
    }
}

#[test]
fn a_server_starts_its_own_postgres_again() {
    let server = Server::start();
    let (ana, postmaster) = (server.account("ana"), server.postmaster().unwrap().remove(0));
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(postmaster.parse().unwrap()), nix::sys::signal::SIGQUIT).unwrap();
    let is_back = |_| {
        std::thread::sleep(std::time::Duration::from_millis(500));
        server.postmaster().is_some_and(|lines| lines.first().is_some_and(|pid| *pid != postmaster))
            && ana.send("GET", "/me", "").status == 200
    };
    assert!((0..120).any(is_back));
}
