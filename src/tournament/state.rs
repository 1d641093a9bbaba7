//! A tournament as its events leave it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;

use super::lot::Seed;
use super::pairings::{Pairing, Pairings};
use super::{Details, Event, GivenPenalty, Incident, Plan, Secret, StagePlan, Table};
use crate::common::{EventNumber, MatchId, PersonId, Sealed, Stamp, Text, Time, TournamentId};
use crate::matches::Role;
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
    /// Each event that began a stage, with that stage, even if it was taken back.
    pub beginnings: Vec<(EventNumber, usize)>,
    pub draft: Option<Draft>,
    pub pairings: Pairings,
    /// Those that still stand.
    pub announcements: Vec<(Stamp, Text)>,
    pub incidents: Vec<(Stamp, Incident)>,
    /// In the order given, the lifted ones too.
    pub penalties: Arc<Vec<GivenPenalty>>,
    pub looks: Vec<(Stamp, Secret)>,
    pub deck_checks: Vec<(Stamp, MatchId)>,
    /// The events that note a match's new head and leave its result as it was.
    pub repeated_results: Vec<EventNumber>,
    pub finished: Option<Time>,
    pub hidden: bool,
    pub(super) lot: Seed,
    /// The last event that the whole hall should hear of at once.
    pub last_news: EventNumber,
    pub(super) by_match: Arc<HashMap<MatchId, usize>>,
    pub(super) by_player: Arc<HashMap<PersonId, Vec<usize>>>,
    /// No pairing before this one is open.
    pub(super) first_open: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub player: PersonId,
    /// The event that entered them, which orders the waiting list.
    pub entered: EventNumber,
    pub status: EntryStatus,
    /// The match that their latest drop was for missing.
    pub(super) missed: Option<MatchId>,
    /// The event that last disqualified them, and where they stood before it.
    pub(super) removed: Option<(EventNumber, EntryStatus)>,
    pub checked_in: bool,
    pub awarded_byes: u32,
    pub fixed_table: Option<u32>,
    /// Every version of their list. The last one counts.
    pub lists: Arc<Vec<Arc<ListVersion>>>,
}

#[derive(Debug, PartialEq)]
pub struct ListVersion {
    pub stamp: Stamp,
    pub list: Sealed<DeckList>,
    /// A judge's, for amending a locked list.
    pub reason: Option<Text>,
}

impl Entry {
    /// The event that registered their list.
    pub fn listed(&self) -> Option<EventNumber> {
        self.lists.last().map(|version| version.stamp.number)
    }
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
            beginnings: Vec::new(),
            incidents: Vec::new(),
            penalties: Arc::default(),
            looks: Vec::new(),
            deck_checks: Vec::new(),
            repeated_results: Vec::new(),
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
        self.ever_seated(player).filter(|pairing| !pairing.voided)
    }

    /// Their void pairings too.
    pub(super) fn ever_seated(&self, player: PersonId) -> impl DoubleEndedIterator<Item = &Pairing> {
        self.by_player.get(&player).into_iter().flatten().map(|&index| &self.pairings[index])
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
        self.entries.get(&player)?.lists.last()?.list.value()
    }
}
