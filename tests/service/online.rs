//! Online matches through the API alone, and the table's queue.

use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{Client, Server, landledger, text};

struct Table {
    path: String,
    tokens: Vec<String>,
}

impl Table {
    fn open(server: &Server, game: &str, mode: &str, guests: &[&str]) -> Self {
        let opened = server
            .admin()
            .post("/matches", json!({"game": game, "mode": mode, "best_of": 1, "guests": guests}))
            .expect(201);
        let tokens = opened["seats"].as_object().unwrap().values().map(|seat| text(&seat["token"])).collect();
        Self { path: format!("/matches/{}", text(&opened["id"])), tokens }
    }

    fn seats(&self, server: &Server) -> Vec<Client> {
        self.tokens.iter().map(|token| server.client(token)).collect()
    }
}

/// Each seat in turn sends the first action that it is offered, until nobody has one or `most` are sent.
fn play(seats: &[Client], path: &str, most: usize) -> Value {
    play_only(seats, path, most, |_| true)
}

/// Turns go by and cards are drawn, but nobody can win, whatever the deal.
fn idle(seats: &[Client], path: &str) {
    play_only(seats, path, 8, |action| action.ends_with(" pass") || action.ends_with(" end"));
}

fn play_only(seats: &[Client], path: &str, most: usize, wanted: fn(&str) -> bool) -> Value {
    let mut sent = 0;
    loop {
        let before = sent;
        for seat in seats {
            let state = seat.get(&format!("{path}/games/1/state"));
            if state["finished"] == true || sent == most {
                return state;
            }
            if let Some(action) = state["actions"].as_array().unwrap().iter().find(|action| wanted(&text(action))) {
                seat.post(&format!("{path}/games/1/actions"), json!({"version": state["version"], "action": action}))
                    .expect(201);
                sent += 1;
            }
        }
        assert!(sent > before, "nobody can act");
    }
}

fn verify(server: &Server, viewer: &Client, path: &str) -> String {
    let file = server.data.path().join("export.jsonl");
    std::fs::write(&file, text(&viewer.get(&format!("{path}/export")))).unwrap();
    let output = landledger().arg("verify").arg(file).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn eventually(mut holds: impl FnMut() -> bool) {
    assert!((0..300).any(|_| holds() || {
        std::thread::sleep(Duration::from_millis(100));
        false
    }));
}

#[test]
fn both_games_are_played_through_a_restart_and_every_shuffle_verifies_once_the_seed_is_shown() {
    let mut server = Server::start();
    for (game, guests) in [("landfight", &["Ana", "Ben"][..]), ("take-the-land", &["Ana", "Ben", "Chloé", "Dai"])] {
        let table = Table::open(&server, game, "online", guests);
        let state = format!("{}/games/1/state", table.path);
        play(&table.seats(&server), &table.path, 14);
        let before = table.seats(&server)[0].get(&state);
        assert!(verify(&server, &server.admin(), &table.path).contains("whose seed is not shown yet"));
        server.stop(Signal::SIGKILL);
        server.relaunch();
        let (seats, stranger) = (table.seats(&server), server.client(""));
        let after = seats[0].get(&state);
        assert!(["version", "table", "actions"].iter().all(|field| before[field] == after[field]));
        assert_eq!(stranger.get(&state)["actions"], json!([]));
        let end = play(&seats, &table.path, usize::MAX);
        assert_eq!(stranger.get(&table.path)["result"]["winners"], end["winners"]);
        let said = verify(&server, &stranger, &table.path);
        assert!(said.contains("follows from its committed seed") && !said.contains("sealed part"), "{said}");
    }
}

#[test]
fn an_online_tournament_moves_on_by_itself_and_a_judge_sees_hands_only_by_a_look() {
    let server = Server::start();
    let (organizer, seats) = (server.account("olive"), ["ana", "ben"].map(|name| server.account(name)));
    let tournament = format!(
        "/tournaments/{}",
        text(
            &organizer
                .post("/tournaments", json!({"name": "Cup", "online": true, "stages": [{"best_of": 1}]}))
                .expect(201)["id"]
        )
    );
    organizer.send("POST", &format!("{tournament}/roster"), "@ana\n@ben").expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let path = format!("/matches/{}", text(&organizer.get(&format!("{tournament}/tables"))["items"][0]["match"]));
    seats[0]
        .post(&format!("{path}/games/1"), json!({"lands": ["Glass Lagoon", "Glass Lagoon"], "first": "A"}))
        .expect(409);
    seats[0].send("PUT", &format!("{path}/list"), include_str!("../../assets/decks/storm.txt")).expect(201);
    assert_eq!(play(&seats, &path, 5)["table"]["sides"][0]["land"]["name"], "Thunderhead Mesa");
    let hands = |viewer: &Client, query: &str| {
        let sides = viewer.get(&format!("{path}/games/1/state{query}"))["table"]["sides"].clone();
        [0, 1].map(|seat| sides[seat]["cards"].is_array())
    };
    let looks = || organizer.get(&path)["looks"].as_array().unwrap().len();
    assert_eq!((hands(&seats[0], "?hidden=true"), hands(&organizer, ""), looks()), ([true, false], [false, false], 0));
    assert_eq!((hands(&organizer, "?hidden=true"), looks()), ([true, true], 1));
    idle(&seats, &path);
    assert_eq!((hands(&organizer, "?hidden=true"), looks()), ([true, true], 2));
    let pry = json!({"reason": "x", "game": 1, "adjustments": ["adjust A move Banish from deck to ruins"]});
    idle(&seats, &path);
    organizer.post(&format!("{path}/rulings/preview"), pry);
    assert_eq!(looks(), 3);
    play(&seats, &path, usize::MAX);
    assert!(organizer.get(&tournament)["champion"].is_object());
    assert!(verify(&server, &server.client(""), &tournament).contains("follows from its committed seed"));
}

/// Postgres's clock is the only one, so time is made to pass by giving its functions a lead.
fn let_pass(server: &Server, minutes: u32, heartbeat: &str) {
    let lead = format!("pg_catalog.clock_timestamp() + interval '{minutes} minutes'");
    let functions = ["now", "clock_timestamp"].map(|name| {
        format!("CREATE OR REPLACE FUNCTION public.{name}() RETURNS timestamptz LANGUAGE sql AS $$ SELECT {lead} $$;")
    });
    server
        .sql(&format!("{} UPDATE heartbeat SET at = {}", functions.concat(), heartbeat.replace("NOW", &lead)))
        .unwrap();
}

#[test]
fn an_outage_is_charged_to_nobody_and_a_bank_runs_out_with_no_one_connected() {
    let mut server = Server::start();
    let_pass(&server, 0, "at");
    server.sql("ALTER ROLE landledger SET search_path = public, pg_catalog").unwrap();
    server.stop(Signal::SIGTERM);
    server.relaunch();
    let table = Table::open(&server, "take-the-land", "online", &["Ana", "Ben"]);
    play(&table.seats(&server), &table.path, 5);
    let stranger = server.client("");
    let credited = || text(&stranger.get(&format!("{}/export", table.path))).contains("outage-credited");

    let_pass(&server, 60, "at");
    eventually(credited);
    let state = stranger.get(&format!("{}/games/1/state", table.path));
    assert!(
        state["finished"] == false && state["online"]["seats"][1]["bank_seconds"].as_u64().unwrap() > 19 * 60,
        "{state}"
    );

    let_pass(&server, 81, "NOW");
    eventually(|| stranger.get("/matches")["items"][0]["result"]["sentence"] == "Ana wins 1–0 at time");
}

#[test]
fn queued_actions_follow_each_other_by_key_and_two_phones_record_an_action_once() {
    let server = Server::start();
    let table = Table::open(&server, "take-the-land", "table", &["Ana", "Ben"]);
    let (seats, game) = (table.seats(&server), format!("{}/games/1", table.path));
    seats[0].post(&game, json!({})).expect(201);
    let send = |seat: usize, key, body: Value| {
        let mut phone = seats[seat].clone();
        phone.key = Some(key);
        phone.post(&format!("{game}/actions"), body)
    };
    send(0, "two", json!({"after": "one", "action": "B play 5"})).expect(409);
    let queue = |seat| {
        [
            send(seat, "one", json!({"version": 2, "action": "A play 4"})),
            send(seat, "two", json!({"after": "one", "action": "B play 5"})),
        ]
        .map(|sent| sent.expect(201))
    };
    assert_eq!(queue(0), queue(1));
    send(1, "three", json!({"after": "two", "action": "B play 6"})).expect(201);
    send(0, "three", json!({"after": "two", "action": "B play 7"})).expect(409);
    let notation = text(&seats[0].get(&format!("{game}/notation")));
    assert!(notation.ends_with("\nland Land 1\nA play 4\nB play 5\nland Land 2\nB play 6\n"), "{notation}");
}

#[test]
fn a_list_that_is_registered_late_does_not_replace_the_one_brought_to_a_league_match() {
    let event = crate::phones::Event::begin(json!([{"format": "swiss", "days": 7}]), &["ana", "ben"]);
    let (ana, path) = (&event.players[0], &event.olive.open_matches(&event.path)[0]);
    assert_eq!(event.told(path, ["When the clock runs out"]), [0]);
    ana.send("PUT", &format!("{path}/list"), include_str!("../../assets/decks/storm.txt")).expect(201);
    let seat = usize::from(ana.get(path)["you"]["seat"] == "B");
    let seats = [&event.players[seat], &event.players[1 - seat]].map(Client::clone);
    let version = play(&seats, path, 5)["version"].clone();
    let registered = format!("{}/entries/{}/list", event.path, ana.id);
    ana.send("PUT", &registered, include_str!("../../assets/decks/dragon.txt")).expect(201);
    seats[0].post(&format!("{path}/games/1/actions"), json!({"version": version, "action": "A concede"})).expect(201);
    assert!(ana.get(&format!("{path}/swap")).to_string().contains("Thunderhead Mesa"));
}
