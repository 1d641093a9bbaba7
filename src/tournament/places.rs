//! The standings of a stage, and everyone's place in the whole tournament.

use std::collections::{HashMap, HashSet};

use super::standings::{self, Competitor, Played, Row, Tiebreaks};
use super::{EntryStatus, Format, NextStep, Pairing, Tournament, round_robin};
use crate::common::PersonId;
use crate::matches::Fate;
use crate::rules::Seat;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub player: PersonId,
    /// Shared by those who went out of a bracket in the same round. `None` while they are still in it.
    pub place: Option<u32>,
}

impl Tournament {
    /// The first stage whose results count in this one: a second day of Swiss or pods keeps the first day's.
    fn counted_from(&self, stage: usize) -> usize {
        let format = self.plan.stages[stage].format;
        (0..stage)
            .rev()
            .take_while(|&earlier| format.is_paired_by_points() && self.plan.stages[earlier].format.same_kind(format))
            .last()
            .unwrap_or(stage)
    }

    pub fn counted_pairings(&self, stage: usize) -> impl Iterator<Item = &Pairing> + Clone {
        let counted = self.counted_from(stage)..=stage;
        self.live_pairings().filter(move |pairing| counted.contains(&pairing.stage))
    }

    pub fn tiebreaks(&self, stage: usize) -> Option<Tiebreaks> {
        match self.plan.stages.get(stage)?.format {
            Format::Swiss { .. } => Some(Tiebreaks::Swiss),
            Format::Pods { .. } => Some(Tiebreaks::Pods),
            Format::RoundRobin { .. } => Some(Tiebreaks::RoundRobin),
            Format::SingleElimination { .. } | Format::DoubleElimination { .. } | Format::PodPlayoff => None,
        }
    }

    pub fn is_disqualified(&self, player: PersonId) -> bool {
        self.entries.get(&player).is_some_and(|entry| entry.status == EntryStatus::Disqualified)
    }

    /// A stage's standings, up to and including a round or as they are now. A bracket has none.
    pub fn standings(&self, stage: usize, through: Option<u32>) -> Vec<Row<PersonId>> {
        let (Some(players), Some(tiebreaks)) = (self.stages.get(stage), self.tiebreaks(stage)) else {
            return Vec::new();
        };
        let before = self.rounds_before(self.counted_from(stage));
        let pairings =
            self.counted_pairings(stage).filter(|pairing| through.is_none_or(|through| pairing.round <= through));
        let tables: Vec<Played<PersonId>> = pairings
            .map(|pairing| Played {
                round: pairing.round.saturating_sub(before),
                players: &pairing.table.players,
                result: pairing.result.as_ref(),
            })
            .collect();
        let rounds = tables.iter().map(|table| table.round).max().unwrap_or(0);
        let rank = |players: &[PersonId]| {
            let competitor = |&player: &PersonId| {
                let present_through = if self.is_active(player) { rounds } else { 0 };
                (!self.is_disqualified(player)).then(|| Competitor {
                    player,
                    ticket: self.lot.ticket(player),
                    present_through,
                })
            };
            standings::rank(
                &players.iter().filter_map(competitor).collect::<Vec<_>>(),
                &tables,
                tiebreaks,
                self.plan.scoring,
            )
        };
        match self.plan.stages[stage].format {
            Format::RoundRobin { groups } => {
                standings::interleave(round_robin::deal(players, groups).iter().map(|group| rank(group)).collect())
            }
            _ => rank(players),
        }
    }

    /// Those on both sides of a stage's cut whom only the lot tells apart. Empty until its rounds are over.
    pub fn level_at_cut(&self, stage: usize) -> Vec<PersonId> {
        let through = match self.stages.get(stage + 1) {
            Some(players) => players.clone(),
            None if self.next_step() == NextStep::BeginStage(stage + 1) => self.qualifiers(stage + 1),
            None => return Vec::new(),
        };
        let rows = self.standings(stage, None);
        let last = rows.iter().find(|row| Some(&row.player) == through.last());
        let Some((last, tiebreaks)) = last.zip(self.tiebreaks(stage)) else { return Vec::new() };
        let level = rows.iter().filter(|row| row.group == last.group && tiebreaks.order(row, last).is_eq());
        let level: Vec<PersonId> =
            level.map(|row| row.player).filter(|player| self.is_active(*player) || through.contains(player)).collect();
        if level.iter().all(|player| through.contains(player)) { Vec::new() } else { level }
    }

    /// Everyone who played and was not disqualified: the last stage's players, then those whom each cut left behind.
    pub fn places(&self) -> Vec<Place> {
        let (mut places, mut placed) = (Vec::<Place>::new(), HashSet::new());
        for stage in (0..self.stages.len()).rev() {
            if let Some(bracket) = self.bracket(stage) {
                let (gone, standing): (Vec<_>, Vec<_>) =
                    bracket.places().into_iter().partition(|(player, _)| self.is_disqualified(*player));
                let vacated = |place: u32| {
                    gone.iter().filter(|(_, above)| above.is_some_and(|above| above < place)).count() as u32
                };
                let moved_up = |(player, place): (PersonId, Option<u32>)| Place {
                    player,
                    place: place.map(|place| place - vacated(place)),
                };
                places.extend(standing.into_iter().map(moved_up));
            } else {
                let next =
                    places.iter().filter_map(|above| above.place).max().unwrap_or(0).max(places.len() as u32) + 1;
                let left = self.standings(stage, None).into_iter().filter(|row| !placed.contains(&row.player));
                places.extend(left.zip(next..).map(|(row, place)| Place { player: row.player, place: Some(place) }));
            }
            placed.extend(self.stages[stage].iter().copied());
        }
        places
    }

    /// What each player's results are worth in all the stages, brackets too.
    pub fn points(&self) -> HashMap<PersonId, u32> {
        let mut points = HashMap::new();
        for (pairing, result) in self.live_pairings().filter_map(|pairing| Some((pairing, pairing.result.as_ref()?))) {
            let scale =
                if self.plan.stages[pairing.stage].format.has_pods() { Tiebreaks::Pods } else { Tiebreaks::Swiss };
            for (&player, seat) in pairing.table.players.iter().zip(Seat::ALL) {
                *points.entry(player).or_default() += scale.points(self.plan.scoring)[Fate::of(result, seat) as usize];
            }
        }
        points
    }

    pub fn champion(&self) -> Option<PersonId> {
        self.finished?;
        self.places().first().filter(|first| first.place == Some(1)).map(|first| first.player)
    }
}
