//! Keeping a stage's matches in step with its bracket.

use std::collections::{HashMap, HashSet};

use super::elimination::{Bracket, Shape};
use super::{Event, Format, Pairing, Status, Tournament};
use crate::common::{MatchId, PersonId};

impl Tournament {
    /// The pairing that stands in each slot of a stage.
    pub fn slot_pairings(&self, stage: usize) -> HashMap<usize, &Pairing> {
        self.pairings_of(stage).filter_map(|pairing| Some((pairing.slot?, pairing))).collect()
    }

    /// `None` for a stage that is not a bracket, or whose players are not known.
    pub fn shape(&self, stage: usize) -> Option<Shape> {
        let players = self
            .stages
            .get(stage)
            .map(Vec::len)
            .or_else(|| (stage == 0).then(|| self.active().count()))
            .filter(|&players| players > 1)?;
        match self.plan.stages[stage].format {
            Format::SingleElimination { third_place } => Some(Shape::single(players, third_place)),
            Format::DoubleElimination { reset } => Some(Shape::double(players, reset)),
            Format::PodPlayoff => Some(Shape::pods(players)),
            Format::Swiss { .. } | Format::Pods { .. } | Format::RoundRobin { .. } => None,
        }
    }

    /// A stage's bracket. Before the start, the first stage's is drawn with the seeds as they stand.
    pub fn bracket(&self, stage: usize) -> Option<Bracket<PersonId>> {
        self.bracket_of(stage, &self.slot_pairings(stage))
    }

    /// The bracket as these of its pairings leave it.
    pub fn bracket_of(&self, stage: usize, pairings: &HashMap<usize, &Pairing>) -> Option<Bracket<PersonId>> {
        let shape = self.shape(stage)?;
        let seeds =
            self.stages.get(stage).cloned().unwrap_or_else(|| self.active().map(|entry| entry.player).collect());
        Some(Bracket::play(shape, &seeds, |slot, players| {
            let pairing = pairings.get(&slot).filter(|pairing| pairing.table.players == players)?;
            Some(pairing.result.as_ref()?.winners.clone())
        }))
    }

    /// What the bracket calls for now: voiding the matches that it no longer holds, and opening those that are ready.
    pub fn duties(&self, new_match: &dyn Fn() -> MatchId) -> Vec<Event> {
        let is_due = self.status() == Status::Running && self.stage_plan().format.is_bracket();
        let Some(bracket) = is_due.then(|| self.bracket(self.stage())).flatten() else {
            return Vec::new();
        };
        let pairings = self.slot_pairings(self.stage());
        let (mut voided, mut slots, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, standing) in bracket.standings.iter().enumerate() {
            let (players, pairing) = (standing.players(), pairings.get(&slot));
            if players.as_ref() != pairing.map(|pairing| &pairing.table.players) {
                voided.extend(pairing.and_then(|pairing| pairing.match_id));
                slots.extend(players.as_ref().map(|_| slot));
                groups.extend(players);
            }
        }
        let in_use = self.open_pairings().filter(|pairing| pairing.match_id.is_none_or(|id| !voided.contains(&id)));
        let mut taken: HashSet<u32> = in_use.map(|pairing| pairing.table.number).collect();
        // Nobody stays at the table that they just won at, where a slip entered twice would decide their next match.
        let last_tables: HashMap<PersonId, u32> = self
            .pairings_of(self.stage())
            .flat_map(|pairing| pairing.table.players.iter().map(|&player| (player, pairing.table.number)))
            .collect();
        let fixed: HashSet<u32> = self.active().filter_map(|entry| entry.fixed_table).collect();
        taken.extend(
            groups.iter().flatten().filter_map(|player| last_tables.get(player)).filter(|table| !fixed.contains(table)),
        );
        let tables = self.number_tables(groups, taken);
        let paired = slots.into_iter().zip(tables).map(|(slot, table)| Event::SlotPaired {
            slot,
            round: bracket.shape.slots[slot].wave,
            table,
            r#match: new_match(),
        });
        voided.iter().map(|&id| Event::MatchVoided { r#match: id }).chain(paired).collect()
    }
}
