//! Replaying games through the rules on one thread, beside OpenSpiel replaying Goofspiel.

mod support;

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use landledger::{CardSet, replay};
use support::{games, median, peer_folder, printed};

const OPEN_SPIEL: &str = "open_spiel==2.0.2";
/// Every line of a serialized state counts as an action: a card turned, or one player's bid.
const PEER: &str = "
import random, statistics, time, pyspiel
game, states, rates = pyspiel.load_game('goofspiel(num_cards=10,players=2)'), [], []
random.seed(1)
for _ in range(200):
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(random.choice(state.legal_actions()))
        else:
            state.apply_actions([random.choice(state.legal_actions(player)) for player in (0, 1)])
    states.append(state.serialize())
for _ in range(5):
    began = time.perf_counter()
    for text in states * 100:
        game.deserialize_state(text)
    rates.append(100 * sum(len(text.split()) for text in states) / (time.perf_counter() - began))
print(statistics.median(rates))
";

/// The median of five runs of half a second. `pass` returns how many actions it took.
fn rate(pass: impl Fn() -> usize) -> f64 {
    let run = |_| {
        let (began, mut actions) = (Instant::now(), 0);
        while began.elapsed().as_secs_f64() < 0.5 {
            actions += pass();
        }
        actions as f64 / began.elapsed().as_secs_f64()
    };
    median((0..5).map(run).collect())
}

fn open_spiel() -> f64 {
    let folder = peer_folder("open-spiel");
    if !folder.exists() {
        printed(Command::new("python3").args(["-m", "venv"]).arg(&folder));
    }
    printed(Command::new(folder.join("bin/pip")).args(["install", OPEN_SPIEL]));
    printed(Command::new(folder.join("bin/python")).args(["-c", PEER])).trim().parse().unwrap()
}

fn main() {
    let rates = [("take-the-land", "take", "lands.toml"), ("landfight", "landfight", "cards.toml")].map(
        |(game, cases, set)| {
            let (cards, texts) = (CardSet::read(&games::card_set(set)).unwrap(), games::finished(cases, set));
            let read: Vec<_> = texts.iter().map(|text| replay(text, &cards).unwrap()).collect();
            let again = |game: &landledger::Replay| {
                black_box(game.scores_after(game.action_count())).map(|_| game.action_count()).unwrap()
            };
            let engine = rate(|| black_box(&read).iter().map(again).sum());
            println!("{game}: {engine:.0} actions/s");
            (
                game,
                engine,
                rate(|| texts.iter().map(|text| replay(black_box(text), &cards).unwrap().action_count()).sum()),
            )
        },
    );
    let peer = open_spiel();
    println!("open-spiel: {peer:.0} actions/s");
    for (game, engine, from_text) in rates {
        let (times, times_from_text) = (engine / peer, from_text / peer);
        println!(
            "{game} is {times:.1} times that, and {times_from_text:.1} times when read from the notation each time"
        );
    }
}
