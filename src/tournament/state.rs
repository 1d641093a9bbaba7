//! A tournament as its events leave it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;

use super::lot::Seed;
use super::pairings::{Pairing, Pairings};
use super::{Details, Event, Incident, Plan, Secret, StagePlan, Table};
use crate::common::{EventNumber, MatchId, PersonId, Sealed, Stamp, Text, Time, TournamentId};
use crate::matches::{MatchResult, Penalty, Role};
use crate::rules::landfight::DeckList;

#[derive(Debug, Clone, PartialEq)]
pub struct Tournament {
    pub id: TournamentId,
    pub created: Time,
    pub details: Details,
    pub plan: Plan,
    pub staff: BTreeMap<PersonId, Role>,
    /// In seed order, which starts as the order of entry.
    pub entries: Arc<IndexMap<PersonId, Entry>>,
    /// Those who have withdrawn or left the staff, and may have come back since.
    pub departed: Vec<PersonId>,
    pub lists_locked: bool,
    /// The players of each stage that has begun, in seed order.
    pub stages: Vec<Vec<PersonId>>,
    pub draft: Option<Draft>,
    pub pairings: Pairings,
    pub announcements: Vec<(Time, Text)>,
    pub incidents: Vec<(Stamp, Incident)>,
    /// The penalties that stand, by the match and ruling that gave each.
    pub penalties: BTreeMap<(MatchId, EventNumber), (PersonId, Penalty)>,
    pub looks: Vec<(Stamp, Secret)>,
    pub deck_checks: Vec<(Stamp, MatchId)>,
    pub finished: Option<Time>,
    pub hidden: bool,
    pub(super) lot: Seed,
    /// The last event that the whole hall should hear of at once.
    pub last_news: EventNumber,
    by_match: Arc<HashMap<MatchId, usize>>,
    by_player: Arc<HashMap<PersonId, Vec<usize>>>,
    /// No pairing before this one is open.
    first_open: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub player: PersonId,
    /// The event that entered them, which orders the waiting list.
    pub entered: EventNumber,
    pub status: EntryStatus,
    pub checked_in: bool,
    pub awarded_byes: u32,
    pub fixed_table: Option<u32>,
    pub list: Option<Arc<Sealed<DeckList>>>,
    /// The event that registered it.
    pub listed: EventNumber,
}

/// Where a player stands with a tournament.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EntryStatus {
    Waiting,
    Active,
    Dropped,
    Disqualified,
}

impl EntryStatus {
    pub fn id(self) -> &'static str {
        match self {
            EntryStatus::Waiting => "waiting",
            EntryStatus::Active => "active",
            EntryStatus::Dropped => "dropped",
            EntryStatus::Disqualified => "disqualified",
        }
    }
}

/// How far a tournament has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Registration,
    Running,
    Finished,
}

impl Status {
    pub fn id(self) -> &'static str {
        match self {
            Status::Registration => "registration",
            Status::Running => "running",
            Status::Finished => "finished",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    /// The event that made or last edited it. Publishing names the draft that was seen.
    pub version: EventNumber,
    pub round: u32,
    pub tables: Vec<Table>,
    /// A result or the field has changed since it was paired.
    pub stale: bool,
}

impl Tournament {
    pub fn create(id: TournamentId, stamp: Stamp, event: Event) -> Result<Self, String> {
        let Event::TournamentCreated { details, plan, lot } = event else {
            return Err("the tournament was never created".into());
        };
        plan.check().map_err(|refusal| refusal.to_string())?;
        Ok(Self {
            id,
            created: stamp.at,
            details,
            plan,
            staff: stamp.actor.map(|organizer| (organizer, Role::Organizer)).into_iter().collect(),
            entries: Arc::default(),
            departed: Vec::new(),
            lists_locked: false,
            stages: Vec::new(),
            draft: None,
            pairings: Pairings::default(),
            announcements: Vec::new(),
            incidents: Vec::new(),
            penalties: BTreeMap::new(),
            looks: Vec::new(),
            deck_checks: Vec::new(),
            finished: None,
            hidden: false,
            lot,
            last_news: 0,
            by_match: Arc::default(),
            by_player: Arc::default(),
            first_open: 0,
        })
    }

    pub fn status(&self) -> Status {
        match self.finished {
            Some(_) => Status::Finished,
            None if self.stages.is_empty() => Status::Registration,
            None => Status::Running,
        }
    }

    /// The index of the stage being played, or of the first before the start.
    pub fn stage(&self) -> usize {
        self.stages.len().saturating_sub(1)
    }

    pub fn stage_plan(&self) -> &StagePlan {
        &self.plan.stages[self.stage()]
    }

    pub fn pairing(&self, id: MatchId) -> Option<&Pairing> {
        self.by_match.get(&id).map(|&index| &self.pairings[index])
    }

    /// The pairings that count.
    pub fn live_pairings(&self) -> impl DoubleEndedIterator<Item = &Pairing> + Clone {
        self.pairings.iter().filter(|pairing| !pairing.voided)
    }

    pub fn pairings_of(&self, stage: usize) -> impl DoubleEndedIterator<Item = &Pairing> + Clone {
        self.live_pairings().filter(move |pairing| pairing.stage == stage)
    }

    /// Those that count, at which the player sits.
    pub fn pairings_with(&self, player: PersonId) -> impl DoubleEndedIterator<Item = &Pairing> {
        let seated = self.by_player.get(&player).into_iter().flatten().map(|&index| &self.pairings[index]);
        seated.filter(|pairing| !pairing.voided)
    }

    pub fn open_pairings(&self) -> impl Iterator<Item = &Pairing> {
        self.pairings.starting_at(self.first_open).filter(|pairing| pairing.is_open())
    }

    /// Everyone who has entered or is on the staff.
    pub fn people(&self) -> impl Iterator<Item = PersonId> {
        self.entries.keys().chain(self.staff.keys()).copied()
    }

    pub fn is_active(&self, player: PersonId) -> bool {
        self.entries.get(&player).is_some_and(|entry| entry.status == EntryStatus::Active)
    }

    pub fn active(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().filter(|entry| entry.status == EntryStatus::Active)
    }

    pub fn list_of(&self, player: PersonId) -> Option<&DeckList> {
        self.entries.get(&player)?.list.as_ref()?.value()
    }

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
            Event::Announced { text } => self.announcements.push((stamp.at, text)),
            Event::PlayerEntered { player, waiting } => {
                let entry = Entry {
                    player,
                    entered: stamp.number,
                    status: EntryStatus::Waiting,
                    checked_in: false,
                    awarded_byes: 0,
                    fixed_table: None,
                    list: None,
                    listed: 0,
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
            Event::PlayerDropped { player } => self.entry(player)?.status = EntryStatus::Dropped,
            Event::PlayerDisqualified { player, .. } => self.entry(player)?.status = EntryStatus::Disqualified,
            Event::ByesAwarded { player, byes } => self.entry(player)?.awarded_byes = byes,
            Event::TableFixed { player, table } => self.entry(player)?.fixed_table = table,
            Event::ListRegistered { player, list, .. } => {
                let entry = self.entry(player)?;
                (entry.list, entry.listed) = (Some(Arc::new(list)), stamp.number);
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
            Event::StageBegun { players } => self.stages.push(players),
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
                for index in self.first_open..self.pairings.len() {
                    if self.pairings[index].is_open() {
                        self.pairings[index].ends = ends;
                    }
                }
            }
            Event::FeaturingSet { r#match, featured } => self.pairing_mut(r#match)?.featured = featured,
            Event::MatchRecorded { r#match, result, number, hash } => {
                let pairing = self.pairing_mut(r#match)?;
                (pairing.result, pairing.recorded) = (result, Some((number, hash)));
            }
            Event::RulingNoted { .. } | Event::GuestLinksMade { .. } | Event::TextErased { .. } => {}
            Event::HidingSet { hidden } => self.hidden = hidden,
            Event::SecretSeen { secret } => self.looks.push((stamp, secret)),
            Event::DeckCheckOrdered { r#match, .. } => self.deck_checks.push((stamp, r#match)),
            Event::MatchVoided { r#match } => self.pairing_mut(r#match)?.voided = true,
            Event::ByeVoided { round, player } => {
                let is_it = |pairing: &Pairing| pairing.round == round && pairing.table.players == [player];
                let bye = (0..self.pairings.len()).rfind(|&index| is_it(&self.pairings[index]));
                self.pairings[bye.ok_or("there is no such bye")?].voided = true;
            }
            Event::PenaltyNoted { player, r#match, ruling, penalty } => {
                self.penalties.insert((r#match, ruling), (player, penalty));
            }
            Event::PenaltyLifted { r#match, ruling } => self.penalties.retain(|given, _| *given != (r#match, ruling)),
            Event::TournamentFinished {} => self.finished = Some(stamp.at),
            Event::TournamentReopened {} => self.finished = None,
        }
        self.first_open += self.pairings.starting_at(self.first_open).take_while(|pairing| !pairing.is_open()).count();
        Ok(())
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
            slot,
            table,
            match_id,
            result,
            recorded: None,
            ends,
            featured: false,
            voided: false,
        });
        Ok(())
    }
}
