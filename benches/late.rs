//! Whether a command costs more once its record is long: late in a game, and late in a large tournament.

mod support;

use std::time::Instant;

use serde_json::{Value, json};
use support::client::{Client, text};
use support::server::Server;
use support::{events, games, median, milliseconds};

const GAMES: usize = 60;

struct Game {
    path: String,
    version: Value,
    length: usize,
}

impl Game {
    async fn after(client: &mut Client, length: usize) -> Self {
        let terms = json!({"game": "landfight", "mode": "table", "best_of": 1, "guests": ["One", "Two"]});
        let path = format!("/matches/{}/games/1", text(&client.post("/matches", terms).await["id"]));
        let version = client.post(&format!("{path}/notation"), games::long(length)).await["receipt"]["number"].take();
        Self { path, version, length }
    }

    async fn act(&mut self, client: &mut Client) -> f64 {
        let (began, action) =
            (Instant::now(), json!({"version": self.version, "action": games::long_action(self.length)}));
        self.version = client.post(&format!("{}/actions", self.path), action).await["receipt"]["number"].take();
        self.length += 1;
        milliseconds(began)
    }
}

async fn late_actions(server: &Server) {
    let other = server.another();
    let (mut here, mut there, mut times) = (server.client().await, other.client().await, [const { Vec::new() }; 4]);
    for _ in 0..GAMES {
        let (mut long, mut short) = (Game::after(&mut here, 1_996).await, Game::after(&mut here, 0).await);
        times[0].push(short.act(&mut here).await);
        times[1].push(long.act(&mut here).await);
        times[3].push(long.act(&mut there).await);
        times[2].extend([long.act(&mut here).await, long.act(&mut there).await]);
    }
    let [first, late, in_turns, cold] = times.map(median);
    println!("the first action: {first:.2} ms");
    for (what, time) in [("", late), (", two servers taking turns", in_turns), (", cold", cold)] {
        println!("late in 2000 actions{what}: {time:.2} ms, {:.2} times", time / first);
    }
}

/// Two events of 4,096 players, one in its first round and one in its last, take their results by turns.
async fn late_results(server: &Server) {
    let mut rounds = Vec::new();
    for last in [12, 1] {
        let event = events::swiss(&mut server.client().await, "Open", &events::guests(4_096), 12).await;
        for round in 1..last {
            events::report(server, &events::publish(&mut server.client().await, &event, round).await).await;
        }
        rounds.push(events::publish(&mut server.client().await, &event, last).await);
    }
    server.settle();
    let (mut client, mut times) = (server.client().await, [const { Vec::new() }; 2]);
    for table in 0..500 {
        for (matches, times) in rounds.iter().zip(&mut times) {
            let began = Instant::now();
            client.post(&format!("{}/reports", matches[table]), events::score(table)).await;
            times.push(milliseconds(began));
        }
    }
    let [last, first] = times.map(median);
    println!("a result in round 1 of 4096: {first:.2} ms\nin round 12: {last:.2} ms, {:.2} times", last / first);
}

fn main() {
    support::run(async {
        let server = Server::start();
        late_actions(&server).await;
        late_results(&server).await;
    });
}
