//! What statistics may count: only what a stranger could read on the pages of a public event.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use utoipa::ToSchema;

use super::MatchDigest;
use crate::common::{MatchId, PersonId, Time, TournamentId};
use crate::matches::Fate;
use crate::rules::{CardSet, GameKind, Name, Seat};
use crate::text::fold;
use crate::tournament::Tournament;

/// Matches won, lost and drawn. A shared win counts as a draw.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Tally {
    pub wins: i64,
    pub losses: i64,
    pub draws: i64,
}

impl Tally {
    pub(super) fn count(&mut self, fate: Fate) {
        *[&mut self.wins, &mut self.draws, &mut self.losses][fate as usize] += 1;
    }

    pub fn played(&self) -> i64 {
        self.wins + self.losses + self.draws
    }

    /// The share of its matches that were won, as it is printed.
    pub fn share(&self) -> String {
        percent(self.wins, self.played())
    }
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self { wins: self.wins + more.wins, losses: self.losses + more.losses, draws: self.draws + more.draws }
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}–{}–{}", self.wins, self.losses, self.draws)
    }
}

pub fn percent(part: i64, whole: i64) -> String {
    if whole == 0 { "–".to_owned() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

#[derive(Debug, Serialize)]
pub struct CountedMatch {
    pub id: MatchId,
    pub tournament: Option<TournamentId>,
    pub game: GameKind,
    pub finished: Time,
    /// Anyone can make up a friendly match, so none is rated.
    pub rated: bool,
    pub seats: Vec<CountedSeat>,
    /// Folded, as is every card below.
    pub lands: BTreeSet<String>,
    pub cards: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub struct CountedSeat {
    pub entry: PersonId,
    pub fate: u8,
    pub land: Option<Name>,
}

impl CountedMatch {
    /// `None` for a match that is not finished, or not public.
    pub fn of(digest: &MatchDigest, event: Option<(&Tournament, &CardSet)>) -> Option<Self> {
        let (result, finished) = (digest.result.as_ref().filter(|_| !digest.practice)?, digest.finished?);
        let shows_actions = match (digest.tournament, event) {
            (None, _) => true,
            (Some(_), Some((tournament, _))) if tournament.is_in_history() => {
                tournament.shows_actions_of(tournament.pairing(digest.id)?)
            }
            (Some(_), _) => return None,
        };
        let list = |player: PersonId| event?.0.open_list(player);
        let seat = |(&entry, seat): (&PersonId, Seat)| CountedSeat {
            entry,
            fate: Fate::of(result, seat) as u8,
            land: (digest.lands.get(seat.index()).filter(|_| shows_actions).cloned())
                .or_else(|| event?.1.land_of(list(entry)?)),
        };
        let seats: Vec<CountedSeat> = digest.players.iter().zip(Seat::ALL).map(seat).collect();
        let listed = digest.players.iter().filter_map(|&player| list(player)).flat_map(|list| list.deck.iter());
        let shown = digest.cards.iter().filter(|_| shows_actions);
        let cards: BTreeSet<String> = shown.chain(listed.map(|(card, _)| card)).map(|card| fold(card)).collect();
        Some(Self {
            id: digest.id,
            tournament: digest.tournament,
            game: digest.game,
            finished,
            rated: event.is_some() && result.reason.is_contested(),
            // Without decks, the only cards are the Lands that were fought over.
            lands: if digest.game.has_decks() {
                seats.iter().filter_map(|seat| seat.land.as_deref()).map(fold).collect()
            } else {
                cards.clone()
            },
            cards,
            seats,
        })
    }
}

/// A player of a public tournament, with their place once it has finished and their list once that is open.
#[derive(Debug, Serialize)]
pub struct CountedEntry {
    pub tournament: TournamentId,
    pub entry: PersonId,
    pub place: Option<u32>,
    pub points: u32,
    /// In the deck, and in the side deck.
    pub copies: Option<BTreeMap<String, [u32; 2]>>,
}

impl CountedEntry {
    pub fn all_of(tournament: &Tournament) -> Vec<Self> {
        let Some(players) = tournament.stages.first().filter(|_| tournament.is_in_history()) else { return Vec::new() };
        let finished = tournament.finished.iter().flat_map(|_| tournament.places());
        let places: BTreeMap<PersonId, u32> = finished.filter_map(|row| Some((row.player, row.place?))).collect();
        let points = tournament.points();
        let count = |&entry: &PersonId| Self {
            tournament: tournament.id,
            entry,
            place: places.get(&entry).copied(),
            points: points.get(&entry).copied().unwrap_or(0),
            copies: tournament.open_list(entry).map(|list| {
                let copies = |card: &Name| (fold(card), [list.deck.copies(card), list.side.copies(card)]);
                list.pool().iter().map(|(card, _)| copies(card)).collect()
            }),
        };
        players.iter().map(count).collect()
    }
}
