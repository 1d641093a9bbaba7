//! Forgeries by someone who holds the key, so that every hash and signature is valid.

use serde_json::{Value, json};

use super::*;
use crate::common::Time;
use crate::ledger::chain::{Head, Link};
use crate::ledger::export;
use crate::ledger::signing::SecretKey;
use crate::rules::{CardSet, GameKind, Options};
use crate::views::{FormatName, Settings, StageSettings};

fn key() -> SecretKey {
    SecretKey::new(&[9; 32])
}

fn forged(events: &[(&str, Value)]) -> (String, Head) {
    let (stream, mut head) = (Uuid::from_u128(1), Head::default());
    let mut lines = vec![
        Line::Export { format: FORMAT.into(), stream },
        Line::CardSet { source: CardSet::shipped(GameKind::TakeTheLand).source.to_string() },
    ];
    for (kind, body) in events {
        let link = Link::forge(stream, head, Time::UNIX_EPOCH, None, &json!({"type": kind, "body": body}), || [0; 32])
            .unwrap();
        head = link.head();
        lines.push(link.into());
    }
    let mut writer = export::Writer::default();
    lines.iter().for_each(|line| writer.add(line));
    (String::from_utf8(writer.sign(&key())).unwrap(), head)
}

fn game(numbers: &[u32]) -> (String, Head) {
    let (cards, players) = (&CardSet::shipped(GameKind::TakeTheLand).digest, [Uuid::from_u128(2), Uuid::from_u128(3)]);
    let terms = json!({"game": "take-the-land", "players": players, "best_of": 1, "single_game": true, "decisive": false, "cards": cards, "options": Options::default(), "extra_turns": 5, "loser_chooses": false, "online": {"required": false, "practice": []}});
    let begun = json!({"game": 1, "rules_version": 1, "cards": cards, "setup": {"game": "take-the-land", "players": 2, "carry_ties": false}, "decks": {}, "lists_open": true});
    let actions = [json!({"do": "turn", "land": "Land 1"})]
        .into_iter()
        .chain(numbers.iter().map(|number| json!({"do": "play", "seat": "A", "number": number})));
    let actions = actions.map(|action| ("action-taken", json!({"game": 1, "action": {"take-the-land": action}})));
    forged(&[("match-opened", terms), ("game-begun", begun)].into_iter().chain(actions).collect::<Vec<_>>())
}

fn flaw(text: &str, receipts: &[Receipt]) -> String {
    verify(
        text.as_bytes(),
        &Evidence { keys: vec![key().public().fingerprint()], receipts: receipts.to_vec(), hashes: Vec::new() },
    )
    .unwrap()
    .err()
    .map(|flaw| flaw.0)
    .unwrap_or_default()
}

#[test]
fn the_replay_catches_an_illegal_move_in_a_valid_chain() {
    assert_eq!(flaw(&game(&[13]).0, &[]), "");
    assert!(flaw(&game(&[13, 12]).0, &[]).contains(
        "Event 5 of stream 00000000-0000-0000-0000-000000000001 is wrong: it breaks the rule already-played"
    ));
}

#[test]
fn a_card_set_that_was_edited_is_named_as_the_cause() {
    let found = flaw(&game(&[13]).0.replacen("Land 1", "Land 0", 1), &[]);
    assert!(found.contains("its card set is missing, or has been altered"), "{found}");
}

#[test]
fn other_line_ends_and_blank_lines_leave_an_export_sound() {
    assert_eq!(flaw(&game(&[13]).0.replace('\n', "\r\n\r\n"), &[]), "");
    assert_eq!(flaw(game(&[13]).0.trim_end(), &[]), "");
}

#[test]
fn a_file_that_fails_halfway_is_unreadable_and_not_altered() {
    let (export, _) = game(&[13]);
    let folder = std::fs::File::open(".").unwrap();
    let failing = std::io::BufReader::new(export.as_bytes()[..export.len() / 2].chain(folder));
    assert!(verify(failing, &Evidence::default()).unwrap_err().to_string().contains("cannot be read"));
}

#[test]
fn a_receipt_exposes_a_history_that_was_rewritten_or_cut_and_signed_anew() {
    let kept = [key().receipt(Uuid::from_u128(1), game(&[13]).1)];
    assert_eq!(flaw(&game(&[13]).0, &kept), "");
    assert!(flaw(&game(&[4]).0, &kept).contains("rewritten") && flaw(&game(&[]).0, &kept).contains("stops short"));
    assert!(flaw(&game(&[13]).0, &[Receipt { number: 3, ..kept[0].clone() }]).contains("forged"));
}

#[test]
fn a_worse_swiss_pairing_a_wrong_cut_and_a_match_that_serves_twice_are_caught() {
    let settings = Settings {
        name: "Cup".into(),
        stages: vec![
            StageSettings { format: FormatName::Swiss, ..StageSettings::default() },
            StageSettings { cut_top: Some(2), ..StageSettings::default() },
        ],
        ..Settings::default()
    };
    let plan = settings.plan(CardSet::shipped(GameKind::LandFight)).unwrap();
    let [a, b, c, d, one, two] = [2, 3, 4, 5, 6, 7].map(Uuid::from_u128);
    let draft = |round: u32, [w, x, y, z]: [Uuid; 4]| {
        (
            "round-drafted",
            json!({"round": round, "lot": 1, "tables": [{"number": 1, "players": [w, x]}, {"number": 2, "players": [y, z]}]}),
        )
    };
    let mut events =
        vec![("tournament-created", json!({"details": settings.details().unwrap(), "plan": plan, "lot": 1}))];
    events.extend([a, b, c, d].map(|player| ("player-entered", json!({"player": player, "waiting": false}))));
    events.extend([
        ("stage-begun", json!({"players": [a, b, c, d]})),
        draft(1, [a, b, c, d]),
        ("round-published", json!({"matches": [one, two]})),
    ]);
    for twice in [one, Uuid::from_u128(1)] {
        let published =
            [&events[..events.len() - 1], &[("round-published", json!({"matches": [one, twice]}))]].concat();
        assert!(flaw(&forged(&published).0, &[]).contains("already in use"));
    }
    let won = json!({"wins": [2, 0], "draws": 0, "winners": ["A"], "reason": "played"});
    events
        .extend([one, two].map(|id| ("match-recorded", json!({"match": id, "result": won, "number": 2, "hash": ""}))));
    let cuts = [[a, c], [c, a], [a, b]].map(|cut| [&events[..], &[("stage-begun", json!({"players": cut}))]].concat());
    let [one_way, other_way, loser] = cuts.map(|events| flaw(&forged(&events).0, &[]).contains("another cut"));
    assert!(one_way != other_way && loser);
    for (seating, best) in [([a, c, b, d], true), ([a, d, b, c], false), ([a, b, c, d], false)] {
        let found = flaw(&forged(&[&events[..], &[draft(2, seating)]].concat()).0, &[]);
        assert_eq!((found.is_empty(), found.contains("a better Swiss pairing")), (best, !best), "{found}");
    }
}
