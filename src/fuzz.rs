//! What the fuzzer runs: each parser that is our own, and what is done with its result. None may panic.

use crate::audit::{self, Evidence};
use crate::ledger::chain::{Head, Link};
use crate::ledger::export::{Line, Writer};
use crate::ledger::signing::SecretKey;
use crate::rules::landfight::check_written_list;
use crate::rules::notation::{self, Script};
use crate::rules::{CardSet, GameKind};
use crate::text::decode;
use crate::tournament::results_file::Results;
use crate::tournament::roster_file;

/// Runs the parser of this name.
///
/// # Panics
/// On an input that shows a fault, and on a name that is no parser's.
pub fn run(parser: &str, bytes: &[u8]) {
    let Ok(text) = decode(bytes) else { return };
    match parser {
        "notation" => game(&text),
        "deck-list" => {
            drop(check_written_list(&text, CardSet::shipped(GameKind::LandFight), &[]).map(|list| list.legal()))
        }
        "card-set" => card_set(&text),
        "csv" => drop((roster_file::read(&text), Results::read(&text).map(|results| results.pair(0)))),
        "export" => {
            [bytes, &chained(&text)].into_iter().for_each(|file| drop(audit::verify(file, &Evidence::default())))
        }
        _ => panic!("no parser is called {parser}"),
    }
}

/// A game that is read must be read the same once it has been written.
fn game(text: &str) {
    let Ok(script) = Script::parse(text) else { return };
    let (cards, names, write_ins) = (CardSet::shipped(script.game), script.names.clone(), script.write_ins.clone());
    let Ok(read) = script.play(cards) else { return };
    let written =
        notation::write(&[], &names, &write_ins, &read.setup, &read.start, &read.actions.iter().collect::<Vec<_>>());
    let again = Script::parse(&written).and_then(|script| script.play(cards)).map(|again| again.position.scores());
    assert_eq!(again, Ok(read.position.scores()), "{written}");
}

fn card_set(text: &str) {
    let sheets = GameKind::ALL.map(|game| CardSet::from_sheet(text, game, "Sheet"));
    sheets.into_iter().chain([CardSet::from_toml(text)]).flatten().for_each(|set| drop(set.sheet()));
}

/// The file with right hashes and the shipped card sets, so that a changed event reaches the rules.
fn chained(text: &str) -> Vec<u8> {
    let (mut writer, mut last) = (Writer::default(), (uuid::Uuid::nil(), Head::default()));
    for line in text.lines().filter_map(|line| serde_json::from_str::<Line>(line).ok()) {
        match line {
            Line::Export { .. } => {
                writer.add(&line);
                let sources = GameKind::ALL.map(|game| CardSet::shipped(game).source.to_string());
                sources.into_iter().for_each(|source| writer.add(&Line::CardSet { source }));
            }
            other => {
                let Some(Link { stream, record, parts, .. }) = other.into_link() else { continue };
                let link = Link::after(stream, if stream == last.0 { last.1 } else { Head::default() }, record, parts);
                last = (stream, link.head());
                writer.add(&link.into());
            }
        }
    }
    writer.sign(&SecretKey::new(&[0; 32]))
}

#[test]
fn no_seed_and_no_input_that_once_failed_panics() {
    let entries = |folder: std::path::PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut inputs = 0;
    for folder in entries(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/inputs").into()) {
        for input in entries(folder.clone()) {
            println!("{}", input.display());
            run(folder.file_name().unwrap().to_str().unwrap(), &std::fs::read(input).unwrap());
            inputs += 1;
        }
    }
    assert!(inputs > 0);
}
