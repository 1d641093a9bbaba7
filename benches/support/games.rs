//! Games in the notation.

use std::fs;

pub const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

pub fn card_set(file: &str) -> String {
    fs::read_to_string(format!("{CASES}/{file}")).unwrap()
}

/// The reference cases of this game that are legal and played to their end with this set.
pub fn finished(game: &str, set: &str) -> Vec<String> {
    let cards = landledger::CardSet::read(&card_set(set)).unwrap();
    let mut paths: Vec<_> =
        fs::read_dir(format!("{CASES}/games")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.file_name().unwrap().to_string_lossy().starts_with(game));
    paths.sort();
    let is_whole = |text: &String| {
        landledger::replay(text, &cards).is_ok_and(|replay| replay.violation().is_none() && replay.winners().is_some())
    };
    let texts: Vec<_> = paths.iter().filter_map(|path| fs::read_to_string(path).ok()).filter(is_whole).collect();
    assert!(!texts.is_empty(), "no case begins with {game}");
    texts
}

/// No game of plain moves lasts thousands of actions, so these are adjustments for a `manual` card.
pub fn long_action(index: usize) -> &'static str {
    match index {
        0 => "A play Ebb Tide",
        _ if index % 2 == 1 => "adjust A life +1 (for Ebb Tide)",
        _ => "adjust A life -1 (for Ebb Tide)",
    }
}

pub fn long(actions: usize) -> String {
    let headers = "Game: LandFight\nA: One\nB: Two\nLand A: Cinder Caldera\nLand B: Glass Lagoon\nFirst: A";
    [headers].into_iter().chain((0..actions).map(long_action)).collect::<Vec<_>>().join("\n")
}
