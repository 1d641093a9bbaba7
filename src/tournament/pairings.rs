//! The tables that a tournament has published.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::Table;
use crate::common::{EventNumber, MatchId, PersonId, Time};
use crate::matches::MatchResult;

const SHEET: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub struct Pairing {
    pub stage: usize,
    pub round: u32,
    /// The event that seated it.
    pub seated_by: EventNumber,
    /// Its place in a bracket.
    pub slot: Option<usize>,
    pub table: Table,
    /// A bye has none.
    pub match_id: Option<MatchId>,
    pub result: Option<MatchResult>,
    pub no_shows: Vec<PersonId>,
    /// The head of its match, as last recorded here.
    pub recorded: Option<(EventNumber, String)>,
    pub ends: Option<Time>,
    pub featured: bool,
    /// Its match has had a ruling, be it one that was overturned.
    pub ruled: bool,
    pub voided: bool,
}

impl Pairing {
    /// Alone or with others.
    pub fn is_won_by(&self, player: PersonId) -> bool {
        let mut winners = self.result.iter().flat_map(|result| &result.winners);
        winners.any(|seat| self.table.players.get(seat.index()) == Some(&player))
    }

    pub fn is_open(&self) -> bool {
        !self.voided && self.result.is_none()
    }

    pub fn seats(&self, player: PersonId) -> bool {
        self.table.players.contains(&player)
    }
}

/// In the order published, the voided ones too. A command works on a copy of the tournament, so they lie on sheets
/// that copies share, and a result costs no more in the last round than in the first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pairings(Vec<Arc<Vec<Pairing>>>);

impl Pairings {
    pub fn len(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * SHEET + last.len())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Pairing> + Clone {
        self.0.iter().flat_map(|sheet| sheet.iter())
    }

    pub fn starting_at(&self, index: usize) -> impl Iterator<Item = &Pairing> {
        self.0.iter().skip(index / SHEET).flat_map(|sheet| sheet.iter()).skip(index % SHEET)
    }

    /// Each that may have changed since this earlier copy, as it was and as it is.
    pub fn touched_since<'a>(&'a self, before: &'a Self) -> impl Iterator<Item = (&'a Pairing, &'a Pairing)> {
        let sheets = before.0.iter().zip(&self.0).filter(|(before, now)| !Arc::ptr_eq(before, now));
        sheets.flat_map(|(before, now)| before.iter().zip(now.iter()))
    }

    pub(super) fn push(&mut self, pairing: Pairing) {
        match self.0.last_mut().filter(|last| last.len() < SHEET) {
            Some(last) => Arc::make_mut(last).push(pairing),
            None => self.0.push(Arc::new(vec![pairing])),
        }
    }
}

impl Index<usize> for Pairings {
    type Output = Pairing;

    fn index(&self, index: usize) -> &Pairing {
        &self.0[index / SHEET][index % SHEET]
    }
}

impl IndexMut<usize> for Pairings {
    fn index_mut(&mut self, index: usize) -> &mut Pairing {
        &mut Arc::make_mut(&mut self.0[index / SHEET])[index % SHEET]
    }
}
