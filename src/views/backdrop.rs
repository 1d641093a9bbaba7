//! The part of a tournament's scene that is the same for every viewer, and so is worked out once for them all.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::outlook::Outlook;
use super::{People, TournamentDigest};
use crate::common::{EventNumber, PersonId, Time};
use crate::rules::CardSet;
use crate::tournament::{Authority, EntryStatus, ListsShown, Tournament};

pub struct Backdrop {
    pub(super) tournament: Arc<Tournament>,
    pub(super) head: EventNumber,
    pub(super) cards: CardSet,
    people: People,
    numbered: OnceLock<People>,
    facts: OnceLock<Facts>,
}

/// What takes a pass over the whole field to say.
pub(super) struct Facts {
    pub summary: TournamentDigest,
    pub ends: Option<Time>,
    pub waiting: usize,
    pub lists_open: bool,
    pub champion: Option<PersonId>,
    pub outlooks: HashMap<PersonId, Outlook>,
}

impl Backdrop {
    /// Everyone whom a view of the tournament may name.
    pub fn cast(tournament: &Tournament) -> impl Iterator<Item = PersonId> {
        let verdicts =
            tournament.penalties.iter().filter_map(|penalty| Some(penalty.case.as_ref()?.verdict.as_ref()?.0));
        let lists = tournament.entries.values().flat_map(|entry| entry.lists.iter().map(|version| version.stamp));
        let incidents = tournament.incidents.iter().map(|(stamp, _)| *stamp);
        let stamps =
            tournament.penalties.iter().map(|penalty| penalty.stamp).chain(verdicts).chain(lists).chain(incidents);
        tournament.people().chain(stamps.filter_map(|stamp| stamp.actor))
    }

    pub fn new(tournament: Arc<Tournament>, head: EventNumber, people: People, cards: CardSet) -> Arc<Self> {
        Arc::new(Self { tournament, head, cards, people, numbered: OnceLock::new(), facts: OnceLock::new() })
    }

    pub fn is_of(&self, tournament: &Arc<Tournament>) -> bool {
        Arc::ptr_eq(&self.tournament, tournament)
    }

    /// Everyone's real name, for the backdrop that follows this one.
    pub fn people(&self) -> People {
        self.people.clone()
    }

    pub(super) fn names_for(&self, authority: Authority) -> People {
        if self.tournament.shows_names_to(authority) {
            return self.people();
        }
        self.numbered.get_or_init(|| People::numbered(self.tournament.entries.keys().copied())).clone()
    }

    pub(super) fn facts(&self) -> &Facts {
        let tournament = &self.tournament;
        self.facts.get_or_init(|| Facts {
            summary: TournamentDigest::of(tournament),
            ends: tournament.hall_clock(),
            waiting: tournament.entries.values().filter(|entry| entry.status == EntryStatus::Waiting).count(),
            lists_open: tournament.lists_shown() == ListsShown::Public
                && tournament.entries.keys().any(|&player| tournament.open_list(player).is_some()),
            champion: tournament.champion(),
            outlooks: Outlook::of_all(tournament),
        })
    }
}
