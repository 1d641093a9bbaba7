//! The course of a tournament: beginning a stage, what comes next, what follows by itself, and the finish.

use std::collections::HashSet;

use super::{Cut, EntryStatus, Event, Format, ListPolicy, Pairing, Status, Tournament, round_robin};
use crate::common::{EventNumber, MatchId, PersonId, Time};
use crate::matches::{MatchResult, OnlineTerms, Reason, Refusal, Terms, require};
use crate::rules::{CardSet, Seat};
use crate::text::count;

/// What the tournament is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NextStep {
    MorePlayers,
    BeginStage(usize),
    Draft(u32),
    Publish,
    Results,
    Finish,
    Nothing,
}

impl Tournament {
    pub fn next_step(&self) -> NextStep {
        let (stage, played) = (self.stage(), self.rounds_played());
        match self.status() {
            Status::Finished => NextStep::Nothing,
            Status::Registration if self.starters().len() < 2 => NextStep::MorePlayers,
            Status::Registration => NextStep::BeginStage(0),
            Status::Running if self.open_pairings().next().is_some() => NextStep::Results,
            Status::Running => match &self.draft {
                Some(draft) if draft.stale => NextStep::Draft(draft.round),
                Some(_) => NextStep::Publish,
                None if played < self.planned_rounds(stage) && self.can_pair() => {
                    NextStep::Draft(self.last_round() + 1)
                }
                None if self.qualifiers(stage + 1).len() >= 2 => NextStep::BeginStage(stage + 1),
                None => NextStep::Finish,
            },
        }
    }

    fn starters(&self) -> Vec<PersonId> {
        self.active().filter(|entry| entry.checked_in || !self.plan.check_in).map(|entry| entry.player).collect()
    }

    /// Who would play in a later stage if it began now, in seed order. The places of those who dropped pass down.
    pub fn qualifiers(&self, stage: usize) -> Vec<PersonId> {
        let (Some(plan), Some(before)) = (self.plan.stages.get(stage), stage.checked_sub(1)) else { return Vec::new() };
        let standings = self.standings(before, None).into_iter().filter(|row| self.is_active(row.player));
        let mut through: Vec<PersonId> = match plan.cut {
            Cut::Everyone => standings.map(|row| row.player).collect(),
            Cut::Top(players) => standings.take(players as usize).map(|row| row.player).collect(),
            Cut::Points(least) => standings.filter(|row| row.points >= least).map(|row| row.player).collect(),
        };
        if plan.format == Format::PodPlayoff && through.len() < 16 {
            through.truncate(4);
        }
        through
    }

    pub(super) fn begin_stage(
        &self,
        stage: usize,
        without_lists: bool,
        cards: &CardSet,
    ) -> Result<Vec<Event>, Refusal> {
        require(stage >= self.stages.len(), Refusal::NotNow, "That stage has already begun.")?;
        require(
            stage == self.stages.len() && stage < self.plan.stages.len(),
            Refusal::Invalid,
            "That is not the next stage of this tournament.",
        )?;
        self.require_all_results()?;
        let players = if stage == 0 { self.starters() } else { self.qualifiers(stage) };
        let who = if stage == 0 && self.plan.check_in { "checked-in players" } else { "players" };
        require(players.len() >= 2, Refusal::NotNow, format!("A stage needs at least 2 {who}."))?;
        if let Format::RoundRobin { groups } = self.plan.stages[stage].format {
            round_robin::check_size(players.len(), groups)?;
        }
        let mut events: Vec<Event> = self.draft.iter().map(|_| Event::DraftDiscarded {}).collect();
        if stage == 0 {
            let lacking = players.iter().filter(|&&player| !self.has_legal_list(player, cards)).count();
            let ready = lacking == 0 || without_lists || self.plan.lists != ListPolicy::Required;
            require(
                ready,
                Refusal::NotNow,
                format!(
                    "A legal list is missing for {}. Wait, or choose “Start without the missing lists”.",
                    count(lacking, "player")
                ),
            )?;
            let starting: HashSet<&PersonId> = players.iter().collect();
            let absent = self.active().filter(|entry| !starting.contains(&entry.player));
            events.extend(absent.map(|entry| Event::PlayerDropped { player: entry.player, missed: None }));
            events.push(Event::ListLockSet { locked: true });
        }
        events.push(Event::StageBegun { players });
        Ok(events)
    }

    pub(super) fn require_all_results(&self) -> Result<(), Refusal> {
        let out = self.open_pairings().count();
        require(out == 0, Refusal::NotNow, format!("The result is still missing from {}.", count(out, "table")))
    }

    /// Whether an event that was begun elsewhere could be carried on here.
    pub fn require_importable(&self) -> Result<(), Refusal> {
        let empty = self.entries.is_empty() && self.stages.is_empty();
        require(empty, Refusal::NotNow, "Results are brought into a tournament that has no players yet.")?;
        let is_swiss = matches!(self.stage_plan().format, Format::Swiss { .. });
        require(is_swiss, Refusal::NotNow, "Results are brought into a tournament whose first stage is Swiss.")
    }

    pub(super) fn finish(&self) -> Result<Vec<Event>, Refusal> {
        require(!self.stages.is_empty(), Refusal::NotNow, "The tournament has not started.")?;
        self.require_all_results()?;
        Ok(self.draft.iter().map(|_| Event::DraftDiscarded {}).chain([Event::TournamentFinished {}]).collect())
    }

    /// The events that note a match's new head, and what a changed result brings with it.
    pub fn record(&self, id: MatchId, result: Option<MatchResult>, number: EventNumber, hash: String) -> Vec<Event> {
        let changed = self.pairing(id).filter(|pairing| !pairing.voided && pairing.result != result);
        let reopened = changed.and(self.finished).map(|_| Event::TournamentReopened {});
        reopened.into_iter().chain([Event::MatchRecorded { r#match: id, result, number, hash }]).collect()
    }

    /// The seats that can no longer play at this table, and why. In Swiss, one who drops plays their round out.
    pub(super) fn seats_gone(&self, pairing: &Pairing) -> impl Iterator<Item = (Seat, Reason)> {
        let plays_out = self.plan.stages[pairing.stage].format.is_paired_by_points();
        Seat::ALL.into_iter().zip(&pairing.table.players).filter_map(move |(seat, player)| {
            match self.entries.get(player)?.status {
                EntryStatus::Disqualified => Some((seat, Reason::Penalty)),
                EntryStatus::Dropped if !plays_out => Some((seat, Reason::Conceded)),
                _ => None,
            }
        })
    }

    /// The open matches that someone has left, with the seats that forfeit.
    pub fn forfeits(&self) -> Vec<(MatchId, Vec<Seat>, Reason)> {
        let forfeit = |pairing: &Pairing| {
            let (seats, reasons): (Vec<Seat>, Vec<Reason>) = self.seats_gone(pairing).unzip();
            Some((pairing.match_id?, seats, *reasons.first()?))
        };
        self.open_pairings().filter_map(forfeit).collect()
    }

    /// A bracket ends by itself with its last result.
    pub fn has_played_out(&self) -> bool {
        self.status() == Status::Running
            && self.stage_plan().format.is_bracket()
            && self.open_pairings().next().is_none()
    }

    /// How long a report waits for the opponent, in a league. Elsewhere it waits for good.
    pub fn report_hours(&self) -> Option<u32> {
        self.stage_plan().timing.is_league().then_some(self.plan.report_hours)
    }

    pub fn is_league_match(&self, id: MatchId) -> bool {
        self.pairing(id).is_some_and(|pairing| self.plan.stages[pairing.stage].timing.is_league())
    }

    pub fn disputes_end(&self) -> Option<Time> {
        Some(self.finished? + chrono::Duration::days(self.plan.dispute_days.into()))
    }

    pub fn terms_of(&self, pairing: &Pairing) -> Terms {
        let stage = &self.plan.stages[pairing.stage];
        Terms {
            game: self.plan.game,
            players: pairing.table.players.clone(),
            best_of: stage.best_of,
            single_game: matches!(stage.format, Format::Pods { .. }),
            decisive: stage.format.is_bracket(),
            cards: self.plan.cards.clone(),
            options: self.plan.options,
            tournament: Some(self.id),
            extra_turns: self.plan.extra_turns,
            loser_chooses: self.plan.loser_chooses,
            online: OnlineTerms {
                required: self.plan.online,
                bank_minutes: self.plan.bank_minutes,
                ready_minutes: self
                    .plan
                    .ready_minutes
                    .filter(|_| self.plan.online && matches!(stage.timing, super::Timing::Minutes(_))),
                practice: Vec::new(),
            },
        }
    }
}
