//! Running a Swiss tournament through the API.

use std::cell::RefCell;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::client::{Client, text};
use super::server::Server;

/// Made-up names, each its own.
pub fn name(number: usize) -> String {
    const SOUNDS: [&str; 16] =
        ["ka", "mi", "ro", "su", "len", "da", "vo", "ti", "bar", "ne", "lu", "po", "gri", "sha", "fe", "zu"];
    let mixed = number * 40_503 % (1 << 20);
    let word = |shifts: &[usize]| shifts.iter().map(|shift| SOUNDS[mixed >> shift & 15]).collect::<String>();
    format!("{} {}", word(&[0, 4]), word(&[8, 12, 16]))
}

pub fn guests(players: usize) -> String {
    (0..players).map(|number| name(number) + "\n").collect()
}

/// One in twenty is a draw.
pub fn score(table: usize) -> Value {
    match table % 20 {
        7 => json!({"wins": [1, 1], "draws": 1}),
        other => json!({"wins": ([[2, 0], [0, 2], [2, 1], [1, 2]][other % 4])}),
    }
}

/// Returns its path, with round 1 drafted.
pub async fn swiss(client: &mut Client, name: &str, roster: &str, rounds: usize) -> String {
    let settings = json!({"name": name, "stages": [{"format": "swiss", "rounds": rounds}]});
    let event = format!("/tournaments/{}", text(&client.post("/tournaments", settings).await["id"]));
    client.post(&format!("{event}/roster"), roster).await;
    client.post(&format!("{event}/stages"), json!({"stage": 1})).await;
    event
}

/// The body that publishes this round.
pub async fn draft(client: &mut Client, event: &str, round: usize) -> Value {
    if round > 1 {
        client.post(&format!("{event}/draft"), json!({"round": round})).await;
    }
    json!({"version": client.get(&format!("{event}/desk")).await["draft"]["version"]})
}

/// The paths of its matches.
pub async fn publish(client: &mut Client, event: &str, round: usize) -> Vec<String> {
    let version = draft(client, event, round).await;
    client.post(&format!("{event}/draft/publish"), version).await;
    let tables = client.get(&format!("{event}/tables")).await;
    tables["items"].as_array().unwrap().iter().map(|table| format!("/matches/{}", text(&table["match"]))).collect()
}

/// Does something for each item, with so many clients at once.
pub async fn for_each<T>(
    server: &Server,
    clients: usize,
    items: impl IntoIterator<Item = T>,
    task: impl AsyncFn(&mut Client, T),
) {
    let items = RefCell::new(items.into_iter());
    let next = || items.borrow_mut().next();
    join_all((0..clients).map(async |_| {
        let mut client = server.client().await;
        while let Some(item) = next() {
            task(&mut client, item).await;
        }
    }))
    .await;
}

pub async fn report(server: &Server, matches: &[String]) {
    for_each(server, 32, matches.iter().enumerate(), async |client, (table, played)| {
        client.post(&format!("{played}/reports"), score(table)).await;
    })
    .await;
}
