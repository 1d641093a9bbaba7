//! A match with no database around it, for tests. Its clock and its chance are the test's to set.

use std::collections::BTreeMap;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;
use crate::common::{MatchId, PersonId, Stamp, Time};
use crate::rules::landfight::DeckList;
use crate::rules::{CardSet, GameKind, Seat};

pub const JUDGE: Party = Party::Staff(Role::Judge);

#[derive(Clone)]
pub struct Rig {
    pub record: Match,
    pub events: Vec<(Stamp, Event)>,
    pub lists: BTreeMap<Seat, DeckList>,
    pub now: Time,
    pub dice: ChaCha8Rng,
}

pub fn online_terms(game: GameKind, players: usize, best_of: u8) -> Terms {
    let players = (1..=players as u128).map(|id| PersonId(uuid::Uuid::from_u128(id))).collect();
    Terms {
        online: OnlineTerms { required: true, ..OnlineTerms::default() },
        ..Terms::friendly(CardSet::shipped(game), players, best_of)
    }
}

impl Rig {
    pub fn new(terms: Terms, seed: u64) -> Self {
        let (stamp, opened) = (Stamp { number: 1, at: Time::UNIX_EPOCH, actor: None }, Event::MatchOpened(terms));
        let record = Match::open(MatchId(uuid::Uuid::nil()), stamp, opened.clone()).unwrap();
        Self {
            record,
            events: vec![(stamp, opened)],
            lists: [].into(),
            now: stamp.at,
            dice: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    pub fn given(&self, party: Party) -> Conditions {
        let brought = self.record.lists.iter().filter_map(|(&seat, list)| Some((seat, list.value()?.clone())));
        Conditions {
            party,
            looking: false,
            now: self.now,
            cards: CardSet::shipped(self.record.terms.game).clone(),
            lists: brought.chain(self.lists.clone()).collect(),
            banned: Vec::new(),
            write_ins: true,
            lists_open: false,
            results_only: false,
            round_ends: None,
            in_league: false,
            disputes_end: None,
        }
    }

    pub fn fold(&mut self, actor: Option<PersonId>, event: Event) -> Result<(), String> {
        let (stamp, cards) =
            (Stamp { number: self.record.head + 1, at: self.now, actor }, CardSet::shipped(self.record.terms.game));
        self.events.push((stamp, event.clone()));
        self.record.apply(stamp, event, &[(cards.digest.clone(), cards.clone())].into())
    }

    pub fn duty(&mut self) -> Option<duties::Duty> {
        let mut fresh = [0; 32];
        self.dice.fill_bytes(&mut fresh);
        self.record.duty(&self.given(JUDGE), Seed(fresh))
    }

    pub fn do_duties(&mut self) {
        while let Some(duty) = self.duty() {
            duty.events.into_iter().for_each(|event| self.fold(duty.actor, event).unwrap());
        }
    }

    /// The command's own events, without the duties that follow.
    pub fn enter(&mut self, party: Party, command: &Command) -> Result<(), Refusal> {
        let actor =
            if let Party::Player(seat) = party { self.record.player(seat) } else { PersonId(uuid::Uuid::max()) };
        self.record
            .decide(command, &self.given(party))?
            .into_iter()
            .for_each(|event| self.fold(Some(actor), event).unwrap());
        Ok(())
    }

    pub fn send(&mut self, party: Party, command: Command) -> Result<(), Refusal> {
        self.enter(party, &command).map(|()| self.do_duties())
    }

    pub fn game(&self) -> usize {
        self.record.current_game().unwrap_or(self.record.games.len())
    }

    pub fn version(&self) -> u32 {
        self.record.game(self.game()).map_or(0, |game| game.version)
    }

    /// A line as the seat that it starts with would send it now.
    pub fn line(&self, line: &str) -> (Party, Command) {
        let party = Party::Player(line[..1].parse().unwrap_or(Seat::A));
        (party, Command::Act { game: self.game(), version: self.version(), line: line.to_owned() })
    }

    pub fn act(&mut self, line: &str) -> Result<(), Refusal> {
        let (party, command) = self.line(line);
        self.send(party, command)
    }

    pub fn lines(&self) -> Vec<String> {
        self.record.terms.seats().flat_map(|seat| self.record.online_lines(self.game(), seat)).collect()
    }

    /// Any line that anyone may send. `None` once the match is over.
    pub fn any_line(&mut self) -> Option<String> {
        let lines = self.lines();
        lines.get(self.dice.next_u32() as usize % lines.len().max(1)).cloned()
    }

    /// Plays at random until `done`, which is then true unless the match has ended.
    pub fn play_until(&mut self, done: impl Fn(&Self) -> bool) -> bool {
        while !done(self) {
            let Some(line) = self.any_line() else { return false };
            self.act(&line).unwrap_or_else(|refusal| panic!("{line} was offered and refused: {refusal}"));
        }
        true
    }

    pub fn dealt(terms: Terms, seed: u64) -> Self {
        let mut rig = Self::new(terms, seed);
        rig.play_until(|rig| rig.record.stage(1) == Some(Stage::Playing));
        rig
    }

    pub fn play(&self) -> &Play {
        self.record.play(self.game()).unwrap()
    }
}
