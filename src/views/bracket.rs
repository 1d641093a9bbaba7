//! A bracket, laid out in columns.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::{PersonView, TournamentScene};
use crate::common::{MatchId, PersonId};
use crate::matches::{Reason, Severity};
use crate::rules::Seat;
use crate::tournament::Pairing;
use crate::tournament::elimination::{Occupant, Shape, Side, Slot, Source};

#[derive(Debug, Serialize, ToSchema)]
pub struct BracketView {
    /// Drawn from the seeds as they stand, before the start.
    pub provisional: bool,
    /// The last round that has a result. A match's round is one more than that of the latest match which feeds it.
    pub rounds_played: u32,
    /// The winners' side, the losers' side, the grand final, the third-place match: those that it has.
    pub sides: Vec<BracketSide>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct BracketSide {
    pub name: &'static str,
    pub rounds: Vec<BracketRound>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct BracketRound {
    pub name: String,
    /// How many slots of the round before feed each of this one's.
    pub joins: usize,
    pub slots: Vec<SlotView>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SlotView {
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// Its table, while it is being played.
    pub table: Option<u32>,
    /// Why it ended, if not by play.
    pub forfeit: Option<&'static str>,
    pub seats: Vec<SlotSeat>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SlotSeat {
    pub player: Option<PersonView>,
    pub seed: Option<usize>,
    /// Nobody will ever stand here.
    pub bye: bool,
    pub wins: Option<u8>,
    pub won: bool,
    /// Why they will forfeit here: `dropped` or `disqualified`.
    pub gone: Option<&'static str>,
    #[serde(skip)]
    pub own: bool,
}

/// A piece of a side that is small enough to read.
pub struct Part<'a> {
    pub name: String,
    pub columns: Vec<(&'a BracketRound, &'a [SlotView])>,
}

impl Part<'_> {
    fn seats(&self) -> impl DoubleEndedIterator<Item = &SlotSeat> {
        self.columns.iter().flat_map(|(_, slots)| *slots).flat_map(|slot| &slot.seats)
    }

    pub fn is_own(&self) -> bool {
        self.seats().any(|seat| seat.own)
    }

    /// Whoever has come furthest in it.
    pub fn leader(&self) -> Option<&PersonView> {
        self.seats().rfind(|seat| seat.won)?.player.as_ref()
    }
}

impl BracketSide {
    /// Rounds of over 16 matches are cut into sections of 8, each with the rounds that it feeds alone. The last part is
    /// the rest.
    pub fn parts(&self) -> Vec<Part<'_>> {
        const SECTION: usize = 8;
        let (mut parts, mut rest) = (Vec::new(), &self.rounds[..]);
        while let Some(first) = rest.first().filter(|first| first.slots.len() > 2 * SECTION) {
            let sections = first.slots.len() / SECTION;
            let (rounds, later) = rest.split_at(rest.iter().take_while(|round| round.slots.len() >= sections).count());
            parts.extend((0..sections).map(|section| {
                let column = |round| (round, BracketRound::section(round, section, sections));
                Part {
                    name: format!("{}, section {}", first.name, section + 1),
                    columns: rounds.iter().map(column).collect(),
                }
            }));
            rest = later;
        }
        parts.push(Part { name: String::new(), columns: rest.iter().map(|round| (round, &round.slots[..])).collect() });
        parts
    }
}

impl BracketRound {
    fn section(&self, section: usize, sections: usize) -> &[SlotView] {
        &self.slots[section * self.slots.len() / sections..(section + 1) * self.slots.len() / sections]
    }
}

impl SlotView {
    /// Nobody plays here and nobody passes through.
    pub fn is_vacant(&self) -> bool {
        self.seats.iter().all(|seat| seat.bye)
    }
}

pub(super) fn round_name(shape: &Shape, slot: &Slot) -> String {
    let double = shape.slots.iter().rev().take(2).any(|slot| slot.side == Side::GrandFinal);
    let last = shape.slots.iter().rfind(|other| other.side == slot.side).map_or(slot.round, |last| last.round);
    match (slot.side, last - slot.round) {
        (Side::Winners, 0) if double => "Winners' final".into(),
        (Side::Winners, _) if double => format!("Winners' round {}", slot.round),
        (Side::Winners, 0) => "Final".into(),
        (Side::Winners, 1) => "Semifinals".into(),
        (Side::Winners, 2) => "Quarterfinals".into(),
        (Side::Winners, left) => format!("Round of {}", 2_u64 << left),
        (Side::Losers, 0) => "Losers' final".into(),
        (Side::Losers, _) => format!("Losers' round {}", slot.round),
        (Side::GrandFinal, _) if slot.round == 1 => "Grand final".into(),
        (Side::GrandFinal, _) => "Grand final reset".into(),
        (Side::ThirdPlace, _) => "Third place".into(),
    }
}

impl TournamentScene {
    /// Everyone who lost here is disqualified, and it was their last match or no other penalty can have lost it.
    fn lost_by_disqualification(&self, pairing: &Pairing) -> bool {
        let won = |seat| pairing.result.as_ref().is_some_and(|result| result.winners.contains(seat));
        let is_last =
            |player| self.tournament.pairings_with(player).next_back().is_some_and(|last| last.slot == pairing.slot);
        let lost_otherwise = |player| {
            self.tournament.penalties.iter().any(|penalty| {
                let is_loss = matches!(penalty.sanction.severity, Severity::GameLoss | Severity::MatchLoss);
                penalty.player == player
                    && is_loss
                    && !penalty.lifted
                    && penalty.ruling.map(|(id, _)| id) == pairing.match_id
            })
        };
        let mut losers = Seat::ALL.iter().zip(&pairing.table.players).filter(|(seat, _)| !won(*seat));
        losers
            .all(|(_, &player)| self.tournament.is_disqualified(player) && (is_last(player) || !lost_otherwise(player)))
    }

    fn why_gone(&self, player: PersonId) -> Option<&'static str> {
        let why = if self.tournament.is_disqualified(player) { "disqualified" } else { "dropped" };
        (!self.tournament.is_active(player)).then_some(why)
    }

    /// The bracket of the last stage, once its players are known: as it stands, or after so many of its rounds.
    pub fn bracket(&self, after: Option<u32>) -> Option<BracketView> {
        let stage = self.tournament.plan.stages.len() - 1;
        let (depths, mut pairings) = (self.tournament.shape(stage)?.depths(), self.tournament.slot_pairings(stage));
        let decided = pairings.iter().filter(|(_, pairing)| pairing.result.is_some());
        let rounds_played = decided.filter_map(|(&slot, _)| depths.get(slot).copied()).max().unwrap_or(0);
        pairings.retain(|&slot, _| after.is_none_or(|after| depths.get(slot).is_some_and(|&depth| depth <= after)));
        let bracket = self.tournament.bracket_of(stage, &pairings)?;
        let seeds: BTreeMap<PersonId, usize> = bracket.seeds.iter().copied().zip(1..).collect();
        let mut sides: BTreeMap<Side, Vec<BracketRound>> = BTreeMap::new();
        for (index, (slot, standing)) in bracket.shape.slots.iter().zip(&bracket.standings).enumerate() {
            let unneeded_reset =
                matches!(slot.sources[0], Source::FirstLoss(_)) && standing.occupants[0] == Occupant::Nobody;
            if unneeded_reset {
                continue;
            }
            let pairing = pairings.get(&index);
            let seat = |occupant: &Occupant<PersonId>| {
                let player = if let Occupant::Player(player) = occupant { Some(*player) } else { None };
                let wins = pairing.and_then(|pairing| {
                    pairing
                        .result
                        .as_ref()?
                        .wins
                        .get(pairing.table.players.iter().position(|&seated| Some(seated) == player)?)
                        .copied()
                });
                SlotSeat {
                    player: player.map(|player| self.people.get(player)),
                    seed: player.and_then(|player| seeds.get(&player).copied()),
                    bye: *occupant == Occupant::Nobody,
                    wins,
                    won: wins.is_some() && standing.winner == *occupant,
                    gone: player
                        .filter(|_| pairing.is_none() && after.is_none() && standing.winner != *occupant)
                        .and_then(|player| self.why_gone(player)),
                    own: player.is_some() && player == self.authority.player,
                }
            };
            let rounds = sides.entry(slot.side).or_default();
            if rounds.len() < slot.round as usize {
                let same_side = |source: &&Source| matches!(source, Source::Winner(from) if bracket.shape.slots[*from].side == slot.side);
                rounds.push(BracketRound {
                    name: round_name(&bracket.shape, slot),
                    joins: slot.sources.iter().filter(same_side).count(),
                    slots: Vec::new(),
                });
            }
            rounds[slot.round as usize - 1].slots.push(SlotView {
                match_id: pairing.and_then(|pairing| pairing.match_id),
                table: pairing.filter(|pairing| pairing.is_open()).map(|pairing| pairing.table.number),
                forfeit: pairing.and_then(|pairing| match pairing.result.as_ref()?.reason {
                    Reason::Conceded => Some("conceded"),
                    Reason::NoShow => Some("no-show"),
                    Reason::Penalty if self.lost_by_disqualification(pairing) => Some("disqualified"),
                    Reason::Penalty => Some("penalty"),
                    Reason::DoubleLoss => Some("double loss"),
                    Reason::Played | Reason::Time | Reason::AgreedDraw | Reason::Bye => None,
                }),
                seats: standing.occupants.iter().map(seat).collect(),
            });
        }
        let double = sides.contains_key(&Side::GrandFinal);
        let name = |side| match side {
            Side::Winners if double => "Winners' side",
            Side::Winners => "Bracket",
            Side::Losers => "Losers' side",
            Side::GrandFinal => "Grand final",
            Side::ThirdPlace => "Third-place match",
        };
        let sides = sides.into_iter().map(|(side, rounds)| BracketSide { name: name(side), rounds }).collect();
        Some(BracketView { provisional: self.tournament.stages.is_empty(), rounds_played, sides })
    }
}
