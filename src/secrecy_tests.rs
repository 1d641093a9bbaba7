//! What a viewer may not know makes no difference to anything that they are sent.
//!
//! A random online match is played a second time with the other seats' hands, deck order, lists and face-down Numbers
//! changed. Both are stored, and the real server's answers about them are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;

use actix_web::body::MessageBody;
use actix_web::test::{self, TestRequest};
use actix_web::web::Data;
use serde::Serialize;
use serde_json::{Value, json};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::accounts::credentials::{self, Kind};
use crate::accounts::{people, random};
use crate::application::application;
use crate::common::{Audience, MatchId, PersonId, Sealed, Stamp, Time, TournamentId};
use crate::database::{Database, Location, Purpose};
use crate::http::Site;
use crate::ledger::chain::{Head, Link};
use crate::ledger::store::{self, Stream};
use crate::matches::rig::{Rig, online_terms};
use crate::matches::{Event, Terms};
use crate::rules::landfight::{Deck, DeckList, starters};
use crate::rules::{CardSet, GameKind, Name, Pile, Seat};
use crate::service::App;
use crate::tournament;
use crate::views::{FormatName, Settings, StageSettings};

/// The viewer sits in seat A, or is a spectator who knows less still.
fn others(rig: &Rig) -> impl Iterator<Item = Seat> + use<> {
    rig.record.terms.seats().skip(1)
}

/// Plays at random, and returns the lines sent.
fn play(rig: &mut Rig, most: usize, to_the_end: bool) -> Vec<String> {
    let mut lines = Vec::new();
    let mut send = |rig: &mut Rig, line: String| rig.act(&line).map(|()| lines.push(line)).unwrap();
    for _ in 0..most {
        let Some(line) = rig.any_line() else { break };
        send(rig, line);
    }
    for seat in others(rig).filter(|_| to_the_end) {
        if rig.record.result().is_none() && rig.play().position.concession(seat).is_some() {
            send(rig, format!("{seat} concede"));
        }
    }
    lines
}

/// For each pile that is not the viewer's, what becomes of the cards that the table has not seen.
fn substitutes(rig: &Rig) -> BTreeMap<(Pile, Name), Name> {
    let (play, set) = (rig.play(), CardSet::shipped(rig.record.terms.game));
    let shown: BTreeSet<&Name> = play.steps.iter().flat_map(|step| step.action.cards()).collect();
    let Some(cards) = set.deck_cards() else {
        let lands = play.position.pile(Pile::Lands).unwrap();
        return lands
            .iter()
            .zip(lands.iter().rev())
            .map(|(one, other)| ((Pile::Lands, one.clone()), other.clone()))
            .collect();
    };
    let for_seat = |seat| {
        let pool = rig.lists[&seat].pool();
        let unseen = pool.only(cards, |card| !card.is_land() && !shown.contains(&card.name));
        let strangers = cards
            .iter()
            .map(|(_, card)| card)
            .filter(|card| !card.is_land() && !card.is_large() && pool.copies(&card.name) == 0);
        unseen
            .iter()
            .zip(strangers)
            .map(|((card, _), other)| ((Pile::Deck(seat), card.clone()), other.name.clone()))
            .collect::<Vec<_>>()
    };
    others(rig).flat_map(for_seat).collect()
}

/// The same lines, decided afresh under other secrets. Only chance is copied, with the seed left unknown.
fn twin(original: &Rig, lines: &[String], terms: Terms) -> Rig {
    let (mut twin, substitutes) = (Rig::new(terms, 0), substitutes(original));
    let changed = |pile, card: &Name| substitutes.get(&(pile, card.clone())).unwrap_or(card).clone();
    for (&seat, list) in &original.lists {
        let deck = |deck: &Deck| deck.iter().map(|(card, copies)| (changed(Pile::Deck(seat), card), copies)).collect();
        twin.lists.insert(seat, DeckList { deck: deck(&list.deck), side: deck(&list.side), write_ins: Vec::new() });
    }
    let lying = original.play().standing().rev().take_while(|step| step.action.is_quiet()).count();
    for (index, line) in lines.iter().enumerate() {
        let face_down =
            !original.record.terms.game.has_decks() && index + lying >= lines.len() && !line.starts_with('A');
        let another = twin.lines().into_iter().find(|other| face_down && other[..1] == line[..1] && other != line);
        let (party, command) = twin.line(&another.unwrap_or(line.clone()));
        twin.enter(party, &command).unwrap();
        loop {
            let event = match (twin.duty(), original.events.get(twin.events.len()).cloned()) {
                (Some(_), Some((_, Event::SeedCommitted { game, .. }))) => {
                    let unknown = json!({"$sealed": {"audience": "dealer", "erasable": false}});
                    Event::SeedCommitted { game, seed: serde_json::from_value(unknown).unwrap() }
                }
                (Some(mut duty), _) => duty.events.remove(0),
                (None, Some((_, Event::PileShuffled { game, pile, order }))) => {
                    let order = order.value().unwrap().iter().map(|card| changed(pile, card)).collect();
                    Event::PileShuffled { game, pile, order: Sealed::secret(order, Audience::Dealer) }
                }
                (None, Some((_, rolls @ Event::DiceRolled { .. }))) => rolls,
                (None, Some((_, Event::ActionTaken { game, action, hidden }))) if action.rolled().is_some() => {
                    Event::ActionTaken { game, action, hidden }
                }
                (None, _) => break,
            };
            twin.fold(None, event).unwrap();
        }
    }
    twin
}

async fn write<E: Serialize>(db: &mut PgConnection, id: Uuid, kind: store::Kind, events: &[(Stamp, E)]) {
    let mut links: Vec<Link> = Vec::new();
    for (stamp, event) in events {
        let head = links.last().map_or(Head::default(), Link::head);
        links.push(Link::forge(id, head, stamp.at, stamp.actor, event, random).unwrap());
    }
    let stream = Stream { id, kind, head: links.last().unwrap().head(), at: Time::UNIX_EPOCH };
    store::append(db, &[stream], &links).await.unwrap();
}

/// Stores the match as the feature match of a tournament whose lists stay closed.
async fn keep(db: &mut PgConnection, rig: &Rig) -> Uuid {
    use tournament::Event::*;
    let (terms, id) = (&rig.record.terms, MatchId(Uuid::now_v7()));
    let stages = vec![StageSettings { format: FormatName::Pods, minutes: None, ..StageSettings::default() }];
    let settings =
        Settings { name: "Cup".into(), game: terms.game, stages, open_lists_at_end: false, ..Settings::default() };
    let plan = settings.plan(CardSet::shipped(terms.game)).unwrap();
    let mut events = vec![TournamentCreated { details: settings.details().unwrap(), plan, lot: tournament::Seed(1) }];
    events.extend(terms.players.iter().map(|&player| PlayerEntered { player, waiting: false }));
    events.extend(rig.lists.iter().map(|(&seat, list)| {
        let player = rig.record.player(seat);
        ListRegistered { player, list: Sealed::secret(list.clone(), Audience::ListOf(player)), reason: None }
    }));
    let tables = vec![tournament::Table { number: 1, players: terms.players.clone() }];
    events.extend([
        StageBegun { players: terms.players.clone() },
        RoundDrafted { round: 1, tables, lot: None },
        RoundPublished { matches: vec![id] },
        FeaturingSet { r#match: id, featured: true },
    ]);
    let events: Vec<_> = events.into_iter().map(|event| (rig.events[0].0, event)).collect();
    write(db, terms.tournament.unwrap().0, store::Kind::Tournament, &events).await;
    write(db, id.0, store::Kind::Match, &rig.events).await;
    id.0
}

/// Without what differs between any two streams: ids, digests, signatures, and a form's token and time.
fn blinded(text: &str) -> String {
    let runs = text
        .as_bytes()
        .chunk_by(|one, other| [one, other].iter().all(|byte| byte.is_ascii_hexdigit() || **byte == b'-'));
    String::from_utf8(runs.flat_map(|run| if run.len() >= 12 { b"#" } else { run }).copied().collect()).unwrap()
}

/// Lines that the original refuses, for every card of the set and on behalf of every seat.
fn refused_lines(rig: &Rig) -> Vec<String> {
    let cards = crate::views::CardView::all_of(CardSet::shipped(rig.record.terms.game));
    let forms =
        ["A summon *", "A choose *", "B play *", "B summon *", "adjust B move * from hand to ruins (for Ebb Tide)"];
    let named = cards
        .iter()
        .skip(rig.events.len() % 5)
        .step_by(5)
        .flat_map(|card| forms.map(|form| form.replace('*', &card.name)));
    let lines = named.chain((4..=13).flat_map(|number| [format!("A play {number}"), format!("B play {number}")]));
    let seat_a = crate::matches::Party::Player(Seat::A);
    lines.filter(|line| rig.record.decide(&rig.line(line).1, &rig.given(seat_a)).is_err()).collect()
}

#[actix_web::test]
async fn changing_what_a_viewer_may_not_know_changes_nothing_that_they_are_sent() {
    let data = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir_in("/tmp").unwrap();
    let location = Location { url: None, data_dir: Some(data.path().into()), demo: false };
    let database = Database::open(&location, Purpose::Command).await.unwrap();
    let options = crate::service::Options { lifts_limits: true, ..Default::default() };
    let site = Site::new(App::open(database.pool.clone(), options).await.unwrap());
    let (server, mut db) =
        (test::init_service(application(Data::new(site))).await, database.pool.acquire().await.unwrap());
    let players: Vec<PersonId> =
        people::create_guests(&mut db, &["Ana", "Ben", "Chloé", "Dai"].map(String::from)).await.unwrap();
    let mut keys = Vec::new();
    for (player, kind) in [(0, Kind::Session), (1, Kind::Session), (0, Kind::GuestLink)] {
        keys.push(credentials::issue(&mut db, players[player], kind).await.unwrap().0);
    }
    let fetch = async |path: String, session: &str| {
        let request = TestRequest::get().uri(&path).insert_header(("Cookie", format!("landledger={session}")));
        let response = test::call_service(&server, request.to_request()).await;
        assert_eq!(response.status(), 200, "{path}");
        let mut body = Box::pin(response.into_body());
        let first = std::future::poll_fn(|context| body.as_mut().poll_next(context)).await.unwrap().ok().unwrap();
        blinded(std::str::from_utf8(&first).unwrap())
    };
    let mut secrets_changed = 0;
    for seed in 0..18_usize {
        let (game, seats) = (if seed % 3 == 0 { GameKind::TakeTheLand } else { GameKind::LandFight }, 2 + seed / 3 % 3);
        let terms = || Terms {
            players: players[..seats].to_vec(),
            tournament: Some(TournamentId(Uuid::now_v7())),
            ..online_terms(game, seats, 1)
        };
        let mut original = Rig::new(terms(), seed as u64);
        let lists = starters(CardSet::shipped(game)).iter().cycle().skip(seed).map(|starter| starter.list.clone());
        original.lists.extend(original.record.terms.seats().zip(lists));
        let lines = match game {
            GameKind::LandFight => play(&mut original, 10 + 4 * seed, seed % 3 == 2),
            GameKind::TakeTheLand => play(&mut original, 4 * seats - 1, false),
        };
        let twin = twin(&original, &lines, terms());
        let ids = [keep(&mut db, &original).await, keep(&mut db, &twin).await];
        let api = [
            "",
            "/games/1/state",
            "/games/1/state?at=3",
            "/games/1/state?hidden=true",
            "/games/1/replay",
            "/games/1/notation",
            "/export",
            "/live",
        ];
        let pages = ["", "/play", "/games/1", "/games/1?at=3&hidden=on"];
        let paths = api
            .map(|path| format!("/api/v1/matches/ID{path}"))
            .into_iter()
            .chain(pages.map(|path| format!("/matches/ID{path}")));
        for (path, session) in paths.flat_map(|path| [(path.clone(), keys[0].as_str()), (path, "a-spectator")]) {
            let [one, other] = ids.map(|id| path.replace("ID", &id.to_string()));
            assert_eq!(fetch(one, session).await, fetch(other, session).await, "seed {seed}: {path}");
        }
        for line in refused_lines(&original) {
            let mut answers: Vec<Value> = Vec::new();
            for id in ids {
                let request = TestRequest::post().uri(&format!("/api/v1/matches/{id}/games/1/actions"));
                let request = request.insert_header(("Authorization", format!("Bearer {}", keys[2])));
                let request = request.set_json(json!({"version": original.version(), "action": line}));
                answers.push(test::call_and_read_body_json(&server, request.to_request()).await);
            }
            assert!(answers[0] == answers[1] && answers[0]["status"] == 422, "seed {seed}: {line}: {answers:?}");
        }
        let [one, other] = ids.map(|id| format!("/api/v1/matches/{id}/games/1/replay"));
        secrets_changed += usize::from(fetch(one, &keys[1]).await != fetch(other, &keys[1]).await);
    }
    assert!(secrets_changed >= 15, "seat B saw a difference in only {secrets_changed} twins, so little was tested");
    drop((db, server));
    database.close().await;
}
