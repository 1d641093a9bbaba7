//! Events and ledgers as they were stored. A change that breaks these tests would break users' records too.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::replay;
use crate::ledger::export::Line;
use crate::rules::CardSet;

type Rewrite = fn(&str) -> serde_json::Result<Value>;

fn rewrite<Event: Serialize + DeserializeOwned>(line: &str) -> serde_json::Result<Value> {
    serde_json::to_value(serde_json::from_str::<Event>(line)?)
}

fn samples() -> impl Iterator<Item = (&'static str, Rewrite)> {
    let files: [(&str, Rewrite); 2] = [
        (include_str!("../../tests/stored/match-events.jsonl"), rewrite::<crate::matches::Event>),
        (include_str!("../../tests/stored/tournament-events.jsonl"), rewrite::<crate::tournament::Event>),
    ];
    files.into_iter().flat_map(|(file, rewrite)| file.lines().map(move |line| (line, rewrite)))
}

/// A later release may add fields.
fn keeps(now: &Value, stored: &Value) -> bool {
    match (now, stored) {
        (Value::Object(now), Value::Object(stored)) => {
            stored.iter().all(|(key, stored)| now.get(key).is_some_and(|now| keeps(now, stored)))
        }
        (Value::Array(now), Value::Array(stored)) => {
            now.len() == stored.len() && now.iter().zip(stored).all(|(now, stored)| keeps(now, stored))
        }
        _ => now == stored,
    }
}

/// Each enum that the samples reach, as its variants, with those that the samples use.
/// serde lists an enum's variants when it meets a word that is none of them, so each word is spoiled in turn.
fn enums() -> BTreeMap<BTreeSet<String>, BTreeSet<String>> {
    let mut enums = BTreeMap::<_, BTreeSet<_>>::new();
    for (line, rewrite) in samples() {
        let pieces: Vec<_> = line.split('"').collect();
        for (at, word) in pieces.iter().enumerate() {
            let spoiled = [&pieces[..at], &["?"], &pieces[at + 1..]].concat().join("\"");
            let error = rewrite(&spoiled).err().map(|error| error.to_string()).unwrap_or_default();
            if let Some(listed) = error.strip_prefix("unknown variant `?`") {
                let variants = listed.split('`').skip(1).step_by(2).map(str::to_owned).collect();
                enums.entry(variants).or_default().insert(word.to_string());
            }
        }
    }
    enums
}

#[test]
fn every_stored_event_is_read_with_nothing_lost() {
    for (line, rewrite) in samples() {
        let now = rewrite(line).unwrap_or_else(|error| panic!("{error}: {line}"));
        assert!(keeps(&now, &serde_json::from_str(line).unwrap()), "{line}\nbecame\n{now}");
    }
}

#[test]
fn every_event_type_and_every_variant_within_one_has_a_stored_sample() {
    let enums = enums();
    assert!(enums.len() >= 20, "{enums:?}");
    let unused: Vec<_> = enums.iter().flat_map(|(variants, used)| variants.difference(used)).collect();
    assert!(unused.is_empty(), "add a line to tests/stored/*-events.jsonl for {unused:?}");
}

#[test]
fn stored_ledgers_replay_to_the_same_boards_and_standings() {
    for name in ["landfight", "take-the-land"] {
        let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1").join(name);
        let text = std::fs::read_to_string(stored.with_extension("jsonl")).unwrap();
        let (mut sets, mut links, mut states) = (HashMap::new(), Vec::new(), Vec::new());
        for line in text.lines().map(|line| serde_json::from_str(line).unwrap()) {
            match line {
                Line::CardSet { source } => {
                    sets.extend(CardSet::from_toml(&source).map(|set| (set.digest.clone(), set)))
                }
                other => links.extend(other.into_link()),
            }
        }
        for stream in links.chunk_by(|one, other| one.stream == other.stream) {
            let id = stream[0].stream;
            if id == links[0].stream {
                let mut replay = replay::TournamentReplay::begin(&stream[0]).unwrap();
                stream[1..].iter().for_each(|link| replay.push(link).unwrap());
                let tournament = replay.tournament;
                let standings: Vec<_> =
                    tournament.standings(0, None).iter().map(|row| (row.player, row.points)).collect();
                let places: Vec<_> = tournament.places().iter().map(|row| (row.player, row.place)).collect();
                states.push(json!({"tournament": id, "standings": standings, "places": places}));
                continue;
            }
            let mut replay = replay::MatchReplay::begin(&stream[0], Vec::new()).unwrap();
            stream[1..].iter().for_each(|link| replay.push(link, &sets).unwrap());
            let record = replay.record;
            states.push(json!({"match": id, "result": record.result()}));
            for play in record.games.iter().filter_map(|game| game.play.as_ref()) {
                for at in [play.length / 2, play.length] {
                    let board = crate::views::Board::of(&play.position_at(at).unwrap(), &[]);
                    states.push(json!({"at": at, "seats": board.seats, "winners": board.winners}));
                }
            }
        }
        let (states, path) = (
            states.iter().map(|state| format!("{state}\n")).collect::<String>(),
            stored.with_extension("states.jsonl"),
        );
        if !path.exists() && std::env::var_os("WRITE_NEW_STATES").is_some() {
            std::fs::write(&path, &states).unwrap();
        }
        assert_eq!(states, std::fs::read_to_string(path).unwrap(), "{name}");
    }
}

fn keys_in(value: &Value, keys: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| keys_in(item, keys)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| {
            keys.insert(key.clone());
            keys_in(value, keys);
        }),
        _ => {}
    }
}

#[test]
fn the_format_doc_names_every_stored_field_and_variant() {
    let mut words: BTreeSet<_> = enums().into_keys().flatten().collect();
    samples().for_each(|(line, _)| keys_in(&serde_json::from_str(line).unwrap(), &mut words));
    let ledgers = [
        include_str!("../../tests/stored/1/landfight.jsonl"),
        include_str!("../../tests/stored/1/take-the-land.jsonl"),
    ];
    for link in ledgers.concat().lines().filter_map(|line| serde_json::from_str::<Line>(line).unwrap().into_link()) {
        keys_in(&serde_json::from_slice(&link.record).unwrap(), &mut words);
    }
    let manual = include_str!("../../docs/ledger-format.md");
    assert!(words.len() > 130, "{}", words.len());
    // Cards and seats are keys too.
    words.retain(|word| !word.starts_with(char::is_uppercase));
    words.retain(|word| !manual.contains(&format!("`{word}`")) && !manual.contains(&format!("\"{word}\"")));
    assert_eq!(words, [].into());
}
