//! Folding a tournament's events into its state.

use std::collections::HashMap;
use std::sync::Arc;

use chrono::Duration;

use super::penalties::Case;
use super::state::Draft;
use super::{Entry, EntryStatus, Event, Incident, ListVersion, Pairing, Table, Tournament};
use crate::common::{MatchId, PersonId, Stamp, Time};
use crate::matches::{MatchResult, Sanction};

impl Tournament {
    /// Folds in the next event. An error means that the stream holds something that `decide` never produces.
    pub fn apply(&mut self, stamp: Stamp, event: Event) -> Result<(), String> {
        self.incidents.extend(Incident::of(&event, self).map(|incident| (stamp, incident)));
        if self.moves_players(&event) {
            self.draft.iter_mut().for_each(|draft| draft.stale = true);
        }
        if event.concerns_everyone() {
            self.last_news = stamp.number;
        }
        match event {
            Event::TournamentCreated { .. } => return Err("the tournament is created a second time".into()),
            Event::TournamentRevised { details, plan } => {
                self.check_revision(&plan).map_err(|refusal| refusal.to_string())?;
                (self.details, self.plan) = (details, plan);
            }
            Event::RoleSet { person, role: Some(role) } => drop(self.staff.insert(person, role)),
            Event::RoleSet { person, role: None } => self.departed.extend(self.staff.remove(&person).map(|_| person)),
            Event::Announced { text } => self.announcements.push((stamp, text)),
            Event::AnnouncementWithdrawn { announcement } => {
                self.announcements.retain(|(made, _)| made.number != announcement)
            }
            Event::PlayerEntered { player, waiting } => {
                let entry = Entry {
                    player,
                    entered: stamp.number,
                    status: EntryStatus::Waiting,
                    missed: None,
                    removed: None,
                    checked_in: false,
                    awarded_byes: 0,
                    fixed_table: None,
                    lists: Arc::default(),
                };
                Arc::make_mut(&mut self.entries).insert(player, entry);
                if !waiting {
                    self.admit(player)?;
                }
            }
            Event::PlayerAdmitted { player } | Event::PlayerReturned { player } => self.admit(player)?,
            Event::PlayerWithdrew { player } => {
                self.departed.extend(Arc::make_mut(&mut self.entries).shift_remove(&player).map(|_| player))
            }
            Event::CheckInSet { player, present } => self.entry(player)?.checked_in = present,
            Event::PlayerDropped { player, missed } => {
                let entry = self.entry(player)?;
                (entry.status, entry.missed) = (EntryStatus::Dropped, missed);
            }
            Event::PlayerDisqualified { player, .. } => {
                let entry = self.entry(player)?;
                if entry.status != EntryStatus::Disqualified {
                    (entry.removed, entry.status) = (Some((stamp.number, entry.status)), EntryStatus::Disqualified);
                }
            }
            Event::ByesAwarded { player, byes } => self.entry(player)?.awarded_byes = byes,
            Event::TableFixed { player, table } => self.entry(player)?.fixed_table = table,
            Event::ListRegistered { player, list, reason } => {
                Arc::make_mut(&mut self.entry(player)?.lists).push(Arc::new(ListVersion { stamp, list, reason }))
            }
            Event::ListLockSet { locked } => self.lists_locked = locked,
            Event::PlayersSeeded { order, .. } => {
                let seeds: HashMap<PersonId, usize> = order.into_iter().zip(0..).collect();
                Arc::make_mut(&mut self.entries)
                    .sort_by_cached_key(|player, _| seeds.get(player).copied().unwrap_or(usize::MAX));
            }
            Event::StageBegun { .. } if self.stages.len() == self.plan.stages.len() => {
                return Err("the plan has no such stage".into());
            }
            Event::StageBegun { players } => {
                self.beginnings.push((stamp.number, self.stages.len()));
                self.stages.push(players)
            }
            Event::StageCancelled {} => drop(self.stages.pop()),
            Event::RoundDrafted { round, tables, .. } => {
                self.draft = Some(Draft { version: stamp.number, round, tables, stale: false })
            }
            Event::DraftEdited { players: [one, other] } => {
                let draft = self.draft.as_mut().ok_or("there is no draft to edit")?;
                draft.version = stamp.number;
                for seated in draft.tables.iter_mut().flat_map(|table| &mut table.players) {
                    *seated = if *seated == one {
                        other
                    } else if *seated == other {
                        one
                    } else {
                        *seated
                    };
                }
            }
            Event::DraftDiscarded {} => self.draft = None,
            Event::RoundPublished { matches } => {
                let (draft, mut matches) =
                    (self.draft.take().ok_or("there is no draft to publish")?, matches.into_iter());
                for table in draft.tables {
                    let id = if table.players.len() > 1 {
                        Some(matches.next().ok_or("a table has no match")?)
                    } else {
                        None
                    };
                    self.seat(stamp, draft.round, None, table, id)?;
                }
            }
            Event::SlotPaired { slot, round, table, r#match } => {
                self.seat(stamp, round, Some(slot), table, Some(r#match))?
            }
            Event::ClockRestarted {} => {
                let ends = self.stage_plan().timing.ends(stamp.at);
                self.move_clocks(|_| ends);
            }
            Event::ClockExtended { minutes } => {
                self.move_clocks(|ends| ends?.checked_add_signed(Duration::minutes(minutes.into())))
            }
            Event::FeaturingSet { r#match, featured } => self.pairing_mut(r#match)?.featured = featured,
            Event::NoShowSet { r#match, player, absent } => {
                let no_shows = &mut self.pairing_mut(r#match)?.no_shows;
                no_shows.retain(|&other| other != player);
                no_shows.extend(absent.then_some(player));
            }
            Event::MatchRecorded { r#match, result, number, hash } => {
                let pairing = self.pairing_mut(r#match)?;
                let repeated = pairing.result == result;
                (pairing.result, pairing.recorded) = (result, Some((number, hash)));
                self.repeated_results.extend(repeated.then_some(stamp.number));
            }
            Event::RulingNoted { r#match, .. } => self.pairing_mut(r#match)?.ruled = true,
            Event::GuestLinksMade { .. }
            | Event::GuestRenamed { .. }
            | Event::GuestClaimed { .. }
            | Event::ClaimUndone { .. }
            | Event::TextErased { .. } => {}
            Event::HidingSet { hidden } => self.hidden = hidden,
            Event::SecretSeen { secret } => self.looks.push((stamp, secret)),
            Event::DeckCheckOrdered { r#match, .. } => self.deck_checks.push((stamp, r#match)),
            Event::MatchVoided { r#match } => self.pairing_mut(r#match)?.voided = true,
            Event::MatchReplaced { r#match, by } => self.replace(stamp, r#match, by)?,
            Event::ByeVoided { round, player } => {
                let is_it = |pairing: &Pairing| pairing.round == round && pairing.table.players == [player];
                let bye = (0..self.pairings.len()).rfind(|&index| is_it(&self.pairings[index]));
                self.pairings[bye.ok_or("there is no such bye")?].voided = true;
            }
            Event::PenaltyNoted { player, r#match, ruling, penalty } => {
                self.add_penalty(stamp, player, penalty.sanction()).ruling = Some((r#match, ruling));
            }
            Event::PenaltyLifted { r#match, ruling } => {
                self.penalty_mut(|given| given.ruling == Some((r#match, ruling)))?.lifted = true
            }
            Event::PenaltyGiven { player, severity, infraction, reason, notes } => {
                let case = Case { reason, notes, appeal: None, verdict: None };
                self.add_penalty(stamp, player, Sanction { severity, infraction }).case = Some(case);
            }
            Event::PenaltyServed { penalty, r#match, ruling } => {
                self.pairing_mut(r#match)?.ruled = true;
                self.penalty_mut(|given| given.stamp.number == penalty)?.ruling = Some((r#match, ruling))
            }
            Event::PenaltyAppealed { penalty, message } => self.case_mut(penalty)?.appeal = Some((stamp, message)),
            Event::AppealAnswered { penalty, upheld, reason } => {
                self.case_mut(penalty)?.verdict = Some((stamp, reason));
                self.penalty_mut(|given| given.stamp.number == penalty)?.lifted = !upheld;
            }
            Event::TournamentFinished {} => self.finished = Some(stamp.at),
            Event::TournamentReopened {} => self.finished = None,
        }
        self.first_open += self.pairings.starting_at(self.first_open).take_while(|pairing| !pairing.is_open()).count();
        Ok(())
    }

    fn move_clocks(&mut self, moved: impl Fn(Option<Time>) -> Option<Time>) {
        for index in self.first_open..self.pairings.len() {
            if self.pairings[index].is_open() {
                self.pairings[index].ends = moved(self.pairings[index].ends);
            }
        }
    }

    fn moves_players(&self, event: &Event) -> bool {
        match event {
            Event::MatchRecorded { r#match, result, .. } => {
                self.pairing(*r#match).is_some_and(|pairing| pairing.result != *result)
            }
            Event::PlayerEntered { waiting, .. } => !waiting,
            Event::PlayerAdmitted { .. }
            | Event::PlayerDropped { .. }
            | Event::PlayerReturned { .. }
            | Event::PlayerDisqualified { .. }
            | Event::ByesAwarded { .. }
            | Event::TableFixed { .. } => true,
            _ => false,
        }
    }

    fn entry(&mut self, player: PersonId) -> Result<&mut Entry, String> {
        Arc::make_mut(&mut self.entries).get_mut(&player).ok_or_else(|| format!("player {player} has not entered"))
    }

    fn pairing_mut(&mut self, id: MatchId) -> Result<&mut Pairing, String> {
        let index = self.by_match.get(&id).ok_or_else(|| format!("match {id} was never paired"))?;
        self.first_open = self.first_open.min(*index);
        Ok(&mut self.pairings[*index])
    }

    /// A latecomer joins the first stage, if that is still being played.
    fn admit(&mut self, player: PersonId) -> Result<(), String> {
        self.entry(player)?.status = EntryStatus::Active;
        if let [players] = &mut self.stages[..]
            && !players.contains(&player)
        {
            players.push(player);
        }
        Ok(())
    }

    fn replace(&mut self, stamp: Stamp, id: MatchId, by: MatchId) -> Result<(), String> {
        let old = self.pairing(id).filter(|old| old.is_open()).ok_or("a match that is not open is replaced")?.clone();
        let is_left_behind = self.is_left_behind(&old);
        self.pairing_mut(id)?.voided = true;
        self.seat(stamp, old.round, old.slot, old.table.clone(), Some(by))?;
        if is_left_behind {
            // The pairings that stand are in the order of their rounds, so the two change places.
            let (index, last) = (self.by_match[&id], self.by_match[&by]);
            self.pairings[index] =
                Pairing { stage: old.stage, seated_by: old.seated_by, ..self.pairings[last].clone() };
            self.pairings[last] = Pairing { voided: true, seated_by: stamp.number, ..old };
            Arc::make_mut(&mut self.by_match).extend([(by, index), (id, last)]);
        }
        Ok(())
    }

    fn seat(
        &mut self,
        stamp: Stamp,
        round: u32,
        slot: Option<usize>,
        table: Table,
        match_id: Option<MatchId>,
    ) -> Result<(), String> {
        if let Some(id) = match_id.filter(|id| id.0 == self.id.0 || self.by_match.contains_key(id)) {
            return Err(format!("a table is given the stream {id}, which is already in use"));
        }
        Arc::make_mut(&mut self.by_match).extend(match_id.map(|id| (id, self.pairings.len())));
        for &player in &table.players {
            Arc::make_mut(&mut self.by_player).entry(player).or_default().push(self.pairings.len());
        }
        let (stage, ends) = (self.stage(), self.stage_plan().timing.ends(stamp.at));
        let result = match_id.is_none().then(MatchResult::bye);
        self.pairings.push(Pairing {
            stage,
            round,
            seated_by: stamp.number,
            slot,
            table,
            match_id,
            result,
            no_shows: Vec::new(),
            recorded: None,
            ends,
            featured: false,
            ruled: false,
            voided: false,
        });
        Ok(())
    }
}
