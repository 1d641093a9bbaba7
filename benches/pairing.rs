//! `landledger pair`, the whole process, beside `Swiss()` of the npm package `tournament-pairings`.

mod support;

use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;
use support::server::landledger;
use support::{events, median, milliseconds, peer_folder, printed};

const PACKAGE: &str = "tournament-pairings@2.0.1";
/// Only the call is timed.
const PEER: &str = "
import { readFileSync } from 'node:fs';
import { Swiss } from 'tournament-pairings';
const players = JSON.parse(readFileSync('players.json')), began = performance.now();
Swiss(players, 5);
console.log(performance.now() - began);
";

struct Event {
    results: String,
    /// Each player's points and opponents.
    players: Vec<(u64, Vec<usize>)>,
    /// How long each round from the second took to pair, in milliseconds.
    times: Vec<f64>,
}

/// Plays an event as Landledger pairs it, up to the pairing of the last round.
fn play(players: usize, rounds: usize) -> Event {
    let (file, mut dice) = (tempfile::NamedTempFile::new().unwrap(), ChaCha8Rng::seed_from_u64(1));
    let results = "round,player1,player2,wins1,wins2,draws\n".to_owned();
    let mut event = Event { results, players: vec![(0, Vec::new()); players], times: Vec::new() };
    let mut tables: Vec<[usize; 2]> = (0..players / 2).map(|table| [2 * table, 2 * table + 1]).collect();
    for round in 1..rounds {
        for &[one, other] in &tables {
            let score = events::score(dice.next_u32() as usize);
            let ([own, theirs], draws) =
                ([0, 1].map(|seat| score["wins"][seat].as_u64().unwrap()), score["draws"].as_u64());
            writeln!(event.results, "{round},P{one},P{other},{own},{theirs},{}", draws.unwrap_or(0)).unwrap();
            for (player, opponent, won) in [(one, other, own), (other, one, theirs)] {
                event.players[player].0 += [0, draws.unwrap_or(0), 3][won as usize];
                event.players[player].1.push(opponent);
            }
        }
        std::fs::write(&file, &event.results).unwrap();
        let mut paired = String::new();
        let time = |_| {
            let began = Instant::now();
            paired = printed(landledger().arg("pair").arg(file.path()));
            milliseconds(began)
        };
        event.times.push(median((0..if players > 10_000 { 1 } else { 3 }).map(time).collect()));
        let seat = |line: &str, seat: usize| line.split(',').nth(seat).unwrap()[1..].parse().unwrap();
        tables = paired.lines().skip(1).map(|line| [seat(line, 1), seat(line, 2)]).collect();
    }
    event
}

fn peer(event: &Event, runs: usize) -> f64 {
    let folder = peer_folder("pairings");
    printed(Command::new("npm").args(["install", "--prefix"]).arg(&folder).arg(PACKAGE));
    let players =
        event.players.iter().enumerate().map(|(id, (score, avoid))| json!({"id": id, "score": score, "avoid": avoid}));
    std::fs::write(folder.join("players.json"), json!(players.collect::<Vec<_>>()).to_string()).unwrap();
    let run = |_| printed(Command::new("node").args(["--input-type=module", "-e", PEER]).current_dir(&folder));
    median((0..runs).map(run).map(|time| time.trim().parse().unwrap()).collect())
}

fn main() {
    let event = play(1_024, 5);
    let (own, theirs) = (event.times[3], peer(&event, 1));
    println!("round 5 of 1024: {own:.0} ms, and the peer {theirs:.0} ms: {:.0} times faster", theirs / own);
    let theirs = peer(&play(256, 5), 5);
    println!("round 5 of 256 by the peer: {theirs:.0} ms");
    for (players, rounds) in [(4_096, 12), (40_960, 16)] {
        let (slowest, round) =
            play(players, rounds).times.into_iter().zip(2..).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!("the slowest round of {players}, round {round}: {slowest:.0} ms, {:.2} times that", slowest / theirs);
    }
}
