//! Rounds that are drafted, edited and published: Swiss, pods and round robin.

use std::collections::{HashMap, HashSet};

use super::lot::Seed;
use super::plan::MOST_ROUNDS;
use super::state::Draft;
use super::swiss::{self, Contender};
use super::{Event, Format, Pairing, Table, Tournament, pods, round_robin};
use crate::common::{EventNumber, MatchId, PersonId, Time};
use crate::matches::{Refusal, require};

impl Tournament {
    /// The last round published. Rounds count on through the stages; a bracket numbers its own.
    pub fn last_round(&self) -> u32 {
        self.live_pairings().rfind(|pairing| pairing.slot.is_none()).map_or(0, |pairing| pairing.round)
    }

    /// When time is first up at a table that is still out. A later start would promise the others time that they lack.
    pub fn hall_clock(&self) -> Option<Time> {
        let clocks = self.open_pairings().filter_map(|pairing| Some((self.is_left_behind(pairing), pairing.ends?)));
        clocks.min().map(|(_, ends)| ends)
    }

    /// A ruling has reopened it, and a later round or stage has its table and its players.
    pub fn is_left_behind(&self, pairing: &Pairing) -> bool {
        let is_earlier_round = || pairing.slot.is_none() && pairing.round < self.last_round();
        pairing.is_open() && (pairing.stage < self.stage() || is_earlier_round())
    }

    pub fn left_behind(&self) -> impl Iterator<Item = &Pairing> {
        self.open_pairings().filter(|pairing| self.is_left_behind(pairing))
    }

    /// The last round of the stages before this one.
    pub fn rounds_before(&self, stage: usize) -> u32 {
        self.live_pairings().filter(|pairing| pairing.stage < stage).map(|pairing| pairing.round).max().unwrap_or(0)
    }

    pub(super) fn rounds_played(&self) -> u32 {
        self.last_round().saturating_sub(self.rounds_before(self.stage()))
    }

    pub fn planned_rounds(&self, stage: usize) -> u32 {
        let players = self.stages.get(stage).map_or_else(|| self.active().count(), Vec::len);
        match self.plan.stages[stage].format {
            // Past a full round robin every pairing would be a rematch.
            Format::Swiss { rounds } => {
                rounds.unwrap_or(swiss::suggested_rounds(players).min(round_robin::rounds(players, 1)))
            }
            Format::Pods { rounds } => rounds.unwrap_or(pods::suggested_rounds(players)),
            Format::RoundRobin { groups } => round_robin::rounds(players, groups),
            Format::SingleElimination { .. } | Format::DoubleElimination { .. } | Format::PodPlayoff => 0,
        }
    }

    pub(super) fn field(&self) -> Vec<PersonId> {
        self.stages.last().into_iter().flatten().copied().filter(|&player| self.is_active(player)).collect()
    }

    /// Whether another round could be drafted, planned or not.
    pub fn can_pair(&self) -> bool {
        match self.stage_plan().format {
            Format::RoundRobin { .. } => {
                !self.stages.is_empty() && self.rounds_played() < self.planned_rounds(self.stage())
            }
            format => format.is_paired_by_points() && self.field().len() >= 2 && self.rounds_played() < MOST_ROUNDS,
        }
    }

    pub(super) fn draft_round(&self, round: u32, lot: Seed) -> Result<Vec<Event>, Refusal> {
        let drafted = self.draft.as_ref().is_some_and(|draft| !draft.stale);
        require(
            round > self.last_round() && !drafted,
            Refusal::NotNow,
            format!("Round {round} has already been paired."),
        )?;
        require(
            round == self.last_round() + 1,
            Refusal::NotNow,
            format!("The next round is round {}.", self.last_round() + 1),
        )?;
        self.require_all_results()?;
        require(
            self.can_pair(),
            Refusal::NotNow,
            "There is no round to pair: it takes a running stage of rounds with two players left.",
        )?;
        let (groups, lot) = match self.stage_plan().format {
            Format::RoundRobin { groups } => {
                (round_robin::round(&self.stages[self.stage()], groups, self.rounds_played()), None)
            }
            _ => {
                let (resting, playing): (Vec<PersonId>, Vec<PersonId>) =
                    self.field().into_iter().partition(|&player| self.rests(player, round));
                let mut groups = self.pair_by_points(&playing, round, lot);
                groups.extend(resting.into_iter().map(|player| vec![player]));
                (groups, Some(lot))
            }
        };
        let drafted = Event::RoundDrafted { round, tables: self.number_tables(groups, HashSet::new()), lot };
        Ok(self.draft.iter().map(|_| Event::DraftDiscarded {}).chain([drafted]).collect())
    }

    /// `players` as the rounds before `round` leave them.
    fn contenders(&self, players: &[PersonId], round: u32, lot: Seed) -> Vec<Contender> {
        let points: HashMap<PersonId, u32> = self
            .standings(self.stage(), Some(round.saturating_sub(1)))
            .into_iter()
            .map(|row| (row.player, row.points))
            .collect();
        let history = self.counted_pairings(self.stage()).filter(|pairing| pairing.round < round);
        let contender = |player: &PersonId| (points.get(player).copied().unwrap_or(0), lot.ticket(*player));
        Contender::field(players, contender, history.map(|pairing| &pairing.table.players[..]))
    }

    /// Whether `tables` seat everyone who is due, at the least cost. `None` outside Swiss, where no best is promised.
    pub fn is_best_pairing(&self, round: u32, tables: &[Table], lot: Seed) -> Option<bool> {
        matches!(self.stage_plan().format, Format::Swiss { .. }).then_some(())?;
        let seated: HashSet<&PersonId> = self
            .pairings_of(self.stage())
            .filter(|pairing| pairing.round == round)
            .flat_map(|pairing| &pairing.table.players)
            .collect();
        let awarded = |table: &&Table| matches!(table.players[..], [player] if self.rests(player, round));
        let resting: HashSet<&PersonId> = tables.iter().filter(awarded).flat_map(|table| &table.players).collect();
        let due: Vec<PersonId> =
            self.field().into_iter().filter(|player| !seated.contains(player) && !resting.contains(player)).collect();
        let mut index: HashMap<&PersonId, usize> = due.iter().zip(0..).collect();
        let paired = tables.iter().filter(|table| !awarded(table));
        let paired: Option<Vec<Vec<usize>>> =
            paired.map(|table| table.players.iter().map(|player| index.remove(player)).collect()).collect();
        let field = self.contenders(&due, round, lot);
        Some(paired.is_some_and(|paired| {
            index.is_empty()
                && paired.len() == due.len().div_ceil(2)
                && swiss::cost(&field, &paired) == swiss::cost(&field, &swiss::pair(&field))
        }))
    }

    /// Whether the player has an awarded bye in this round.
    pub(super) fn rests(&self, player: PersonId, round: u32) -> bool {
        self.stage() == 0 && self.entries.get(&player).is_some_and(|entry| entry.awarded_byes >= round)
    }

    pub(super) fn pair_by_points(&self, players: &[PersonId], round: u32, lot: Seed) -> Vec<Vec<PersonId>> {
        let field = self.contenders(players, round, lot);
        let groups = if self.stage_plan().format.has_pods() { pods::seat(&field) } else { swiss::pair(&field) };
        groups.into_iter().map(|group| group.into_iter().map(|index| players[index]).collect()).collect()
    }

    /// Numbers the tables in order, round those that are `taken` or fixed for a player.
    pub(super) fn number_tables(&self, groups: Vec<Vec<PersonId>>, mut taken: HashSet<u32>) -> Vec<Table> {
        let fixed = |player: &PersonId| self.entries.get(player)?.fixed_table;
        let mut tables: Vec<Table> = groups.into_iter().map(|players| Table { number: 0, players }).collect();
        for table in tables.iter_mut().filter(|table| table.players.len() > 1) {
            table.number = table.players.iter().filter_map(fixed).find(|&number| taken.insert(number)).unwrap_or(0);
        }
        taken.extend(self.active().filter_map(|entry| entry.fixed_table));
        let unnumbered = tables.iter_mut().filter(|table| table.players.len() > 1 && table.number == 0);
        for (table, number) in unnumbered.zip((1..).filter(|number| !taken.contains(number))) {
            table.number = number;
        }
        tables
    }

    /// The tables of the draft at which players would meet again.
    pub fn rematches(&self) -> Vec<u32> {
        let pairs = |table: &Table| -> Vec<(PersonId, PersonId)> {
            table
                .players
                .iter()
                .flat_map(|&one| {
                    table.players.iter().filter(move |&&other| one < other).map(move |&other| (one, other))
                })
                .collect()
        };
        let met: HashSet<_> = self.counted_pairings(self.stage()).flat_map(|pairing| pairs(&pairing.table)).collect();
        let tables = self.draft.iter().flat_map(|draft| &draft.tables);
        tables.filter(|table| pairs(table).iter().any(|pair| met.contains(pair))).map(|table| table.number).collect()
    }

    pub(super) fn seen_draft(&self, version: EventNumber) -> Result<&Draft, Refusal> {
        let draft = self
            .draft
            .as_ref()
            .ok_or_else(|| Refusal::NotNow("There is no draft. It may just have been published.".into()))?;
        require(
            draft.version == version,
            Refusal::NotNow,
            "The draft has changed since you saw it. Look at it again.",
        )?;
        Ok(draft)
    }

    pub(super) fn edit_draft(&self, version: EventNumber, players: [PersonId; 2]) -> Result<Vec<Event>, Refusal> {
        let draft = self.seen_draft(version)?;
        require(
            self.stage_plan().format.is_paired_by_points(),
            Refusal::NotNow,
            "A round robin follows its schedule.",
        )?;
        let [one, other] = players.map(|player| draft.tables.iter().position(|table| table.players.contains(&player)));
        require(
            one.is_some() && other.is_some() && one != other,
            Refusal::Invalid,
            "Choose two players from different tables of the draft.",
        )?;
        let stays = |(player, table): (&PersonId, Option<usize>)| {
            self.entries
                .get(player)?
                .fixed_table
                .filter(|&fixed| table.is_some_and(|table| draft.tables[table].number == fixed))
        };
        match players.iter().zip([one, other]).find_map(stays) {
            Some(table) => Err(Refusal::Invalid(format!(
                "One of them must stay at table {table}. Exchange their opponent instead."
            ))),
            None => Ok(vec![Event::DraftEdited { players }]),
        }
    }

    pub(super) fn publish(&self, version: EventNumber, new_match: &dyn Fn() -> MatchId) -> Result<Vec<Event>, Refusal> {
        let draft = self.seen_draft(version)?;
        require(
            !draft.stale,
            Refusal::NotNow,
            "A result or the field has changed since this draft was paired. Pair it again.",
        )?;
        Ok(vec![published(&draft.tables, new_match)])
    }

    /// The events for a round that was paired elsewhere.
    pub fn adopt_round(&self, groups: Vec<Vec<PersonId>>, new_match: &dyn Fn() -> MatchId) -> Vec<Event> {
        let tables = self.number_tables(groups, HashSet::new());
        let published = published(&tables, new_match);
        vec![Event::RoundDrafted { round: self.last_round() + 1, tables, lot: None }, published]
    }
}

pub(super) fn published(tables: &[Table], new_match: &dyn Fn() -> MatchId) -> Event {
    Event::RoundPublished {
        matches: tables.iter().filter(|table| table.players.len() > 1).map(|_| new_match()).collect(),
    }
}
