//! What other programs build on: scopes, ETags, CORS, event streams and webhooks.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::receiver::Receiver;
use crate::support::{Client, Server, items, text};

fn begun(organizer: &Client, settings: Value, roster: &str) -> String {
    let tournament = organizer.create(settings);
    organizer.send("POST", &format!("{tournament}/roster"), roster).expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    tournament
}

#[test]
fn a_token_does_no_more_than_its_scope_and_its_tournament_allow() {
    let server = Server::start();
    let olive = server.account("olive");
    let [own, other] = [1, 2].map(|_| begun(&olive, json!({"name": "Cup", "visibility": "private"}), "Ana\nBen"));
    let made = |grant: Value| olive.post("/tokens", grant).expect(201);
    let tied = made(json!({"tournament": own.rsplit('/').next()}));
    let tokens = [&made(json!({"scope": "read"})), &made(json!({"scope": "write"})), &tied]
        .map(|made| server.client(&text(&made["token"])));
    let [played, elsewhere] = [&own, &other].map(|tournament| olive.open_matches(tournament).remove(0));
    for (method, path, body, statuses) in [
        ("GET", own.clone(), json!({}), [200, 200, 200]),
        ("GET", other.clone(), json!({}), [200, 200, 404]),
        ("POST", format!("{played}/rulings"), json!({"reason": "Slow", "minutes": 1}), [403, 201, 201]),
        ("POST", format!("{elsewhere}/rulings"), json!({"reason": "Slow", "minutes": 1}), [403, 201, 403]),
        ("POST", "/tournaments".into(), json!({"name": "New"}), [403, 201, 403]),
        ("POST", "/tokens".into(), json!({}), [403, 403, 403]),
        ("POST", "/%74okens".into(), json!({}), [403, 403, 403]),
        ("PUT", "/me/name".into(), json!({"name": "X"}), [403, 403, 403]),
    ] {
        let body = if method == "GET" { String::new() } else { body.to_string() };
        assert_eq!(
            tokens.each_ref().map(|client| client.send(method, &path, body.clone()).status),
            statuses,
            "{method} {path}"
        );
    }
    olive.send("DELETE", &format!("/tokens/{}", text(&tied["id"])), "").expect(204);
    tokens[2].send("GET", &own, "").expect(401);
}

#[test]
fn a_read_has_an_etag_and_is_open_to_other_sites_and_a_stream_resumes_with_no_gap() {
    let server = Server::start();
    let (olive, stranger) = (server.account("olive"), server.client(""));
    let tournament = begun(&olive, json!({"name": "Cup"}), "Ana\nBen");
    let (path, announce) = (format!("/api/v1{tournament}"), || {
        olive.post(&format!("{tournament}/announcements"), json!({"text": "Lunch"})).expect(201)
    });
    let first = stranger.open("GET", &path, &[], "");
    assert_eq!(first.headers()["access-control-allow-origin"], "*");
    assert!(!stranger.open("GET", &tournament, &[], "").headers().contains_key("access-control-allow-origin"));
    let again =
        || stranger.open("GET", &path, &[("If-None-Match", first.headers()["etag"].to_str().unwrap())], "").status();
    assert_eq!(again(), 304);
    let head = announce()["receipt"]["number"].as_u64().unwrap();
    assert_eq!(again(), 200);

    let stream =
        stranger.open("GET", &format!("{path}/events"), &[("Last-Event-ID", "2")], "").into_body().into_reader();
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    let mut events = lines.filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data: ")?).ok());
    assert!((3..=head).all(|number| events.next().unwrap()["number"] == number));
    assert_eq!(announce()["receipt"]["hash"], events.next().unwrap()["hash"]);
    stranger.send("GET", &format!("{}/events", olive.open_matches(&tournament)[0]), "").expect(403);
}

#[test]
fn webhooks_tell_each_piece_of_news_and_outlast_a_failing_receiver() {
    let server = Server::start_with(|serve| serve.arg("--allow-private-webhooks"));
    let [olive, ana] = ["olive", "ana"].map(|name| server.account(name));
    let tournament = olive.create(json!({"name": "Cup", "game": "take-the-land"}));
    let (hooks, program, chat) =
        (format!("{tournament}/webhooks"), Receiver::answering(&[500]), Receiver::answering(&[]));
    ana.post(&hooks, json!({"url": program.url})).expect(403);
    let made = olive.post(&hooks, json!({"url": program.url})).expect(201);
    olive.post(&hooks, json!({"url": chat.url, "discord": true, "topics": ["round.published"]})).expect(201);
    assert!(olive.get(&hooks)["items"][0]["secret"].is_null());
    olive.send("POST", &format!("{tournament}/roster"), "@ana\n*B* <@1>").expect(201);
    olive.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let played = olive.open_matches(&tournament).remove(0);
    ana.post(&format!("{played}/calls"), json!({"message": "Hush"})).expect(201);
    olive
        .post(&format!("{played}/rulings"), json!({"reason": "Late", "notes": "Hush", "score": {"wins": [2, 0]}}))
        .expect(201);

    let got: Vec<_> = (0..5).map(|_| program.next()).collect();
    let mut texts: Vec<String> = got[1..].iter().map(|request| text(&request.json()["data"]["text"])).collect();
    texts.sort();
    let table = "Final, table 1 (ana v *B* <@1>)";
    let endings =
        [" calls a judge.", " has a ruling. Late", ": ana wins 2–0."].map(|ending| format!("{table}{ending}"));
    assert_eq!(texts, [&endings[..], &["Final: the pairings are up.".into()]].concat());
    assert!(
        got[1..]
            .iter()
            .any(|retry| retry.headers["webhook-id"] == got[0].headers["webhook-id"] && retry.body == got[0].body)
    );
    assert!(got.iter().all(|request| !request.body.contains("Hush")));
    let log = olive.await_that(&format!("{hooks}/{}/deliveries", text(&made["id"])), |log| {
        items(log).iter().all(|sent| sent["delivered"] == true)
    });
    assert_eq!(items(&log).iter().map(|sent| sent["attempts"].clone()).collect::<Value>(), json!([1, 1, 1, 2]));
    let message = chat.next().json();
    assert!(
        text(&message["content"]).contains(r"Table 1 · ana v \*B\* \<\@1\>")
            && message["allowed_mentions"] == json!({"parse": []})
    );
}

#[test]
fn a_webhook_is_tried_out_and_a_delivery_is_sent_again_under_the_same_id() {
    let (server, receiver) =
        (Server::start_with(|serve| serve.arg("--allow-private-webhooks")), Receiver::answering(&[]));
    let olive = server.account("olive");
    let hooks = format!("{}/webhooks", olive.create(json!({"name": "Cup"})));
    let hook = format!("{hooks}/{}", text(&olive.post(&hooks, json!({"url": receiver.url})).expect(201)["id"]));
    olive.post(&format!("{hook}/tests"), json!({})).expect(204);
    let first = receiver.next();
    let log = olive.await_that(&format!("{hook}/deliveries"), |log| log["items"][0]["delivered"] == true);
    olive.post(&format!("{hook}/deliveries/{}/retry", text(&log["items"][0]["id"])), json!({})).expect(204);
    let again = receiver.next();
    assert_eq!((&again.headers["webhook-id"], &again.body), (&first.headers["webhook-id"], &first.body));
    olive.send("DELETE", &hook, "").expect(204);
    assert!(items(&olive.get(&hooks)).is_empty());
    olive.post(&format!("{hook}/tests"), json!({})).expect(404);
}

#[test]
fn a_private_address_is_refused_unless_the_administrator_allows_it() {
    let (server, receiver) = (Server::start(), Receiver::answering(&[]));
    let olive = server.account("olive");
    let hooks = format!("{}/webhooks", olive.create(json!({"name": "Cup"})));
    assert!(
        text(&olive.post(&hooks, json!({"url": receiver.url})).expect(422)["detail"])
            .contains("--allow-private-webhooks")
    );
}
