//! What a tournament's stream holds. These bytes are kept for good: add variants and optional fields, and change nothing.

use serde::{Deserialize, Serialize};

use super::lot::Seed;
use super::{Details, Plan, Secret};
use crate::common::{EventNumber, MatchId, PersonId, Sealed, Text};
use crate::matches::{Infraction, MatchResult, Penalty, Role, Severity};
use crate::rules::landfight::DeckList;

/// Who sits where. One player alone has a bye, at table 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub number: u32,
    pub players: Vec<PersonId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", content = "body", rename_all = "kebab-case")]
pub enum Event {
    /// Its actor is the organizer. `lot` breaks the ties that nothing else does.
    TournamentCreated {
        details: Details,
        plan: Plan,
        lot: Seed,
    },
    TournamentRevised {
        details: Details,
        plan: Plan,
    },
    /// No role takes the person off the staff.
    RoleSet {
        person: PersonId,
        role: Option<Role>,
    },
    Announced {
        text: Text,
    },
    /// `announcement` is the event that made it.
    AnnouncementWithdrawn {
        announcement: EventNumber,
    },

    PlayerEntered {
        player: PersonId,
        waiting: bool,
    },
    PlayerAdmitted {
        player: PersonId,
    },
    /// Leaves without ever having been paired.
    PlayerWithdrew {
        player: PersonId,
    },
    CheckInSet {
        player: PersonId,
        present: bool,
    },
    PlayerDropped {
        player: PersonId,
        /// The match, if they are dropped for not coming to it.
        missed: Option<MatchId>,
    },
    PlayerReturned {
        player: PersonId,
    },
    PlayerDisqualified {
        player: PersonId,
        reason: Text,
    },
    ByesAwarded {
        player: PersonId,
        byes: u32,
    },
    TableFixed {
        player: PersonId,
        table: Option<u32>,
    },
    /// `reason` is a judge's, for amending a locked list.
    ListRegistered {
        player: PersonId,
        list: Sealed<DeckList>,
        reason: Option<Text>,
    },
    ListLockSet {
        locked: bool,
    },
    /// The best seed first. `lot` is there if the order was drawn.
    PlayersSeeded {
        order: Vec<PersonId>,
        lot: Option<Seed>,
    },

    /// The next stage of the plan, with its players in seed order.
    StageBegun {
        players: Vec<PersonId>,
    },
    /// Takes back the last stage, whose matches are all void.
    StageCancelled {},
    /// `lot` is absent for pairings that were made elsewhere or follow a fixed schedule.
    RoundDrafted {
        round: u32,
        tables: Vec<Table>,
        lot: Option<Seed>,
    },
    /// Two players of the draft change places.
    DraftEdited {
        players: [PersonId; 2],
    },
    DraftDiscarded {},
    /// A match for each table of the draft that is not a bye, in order.
    RoundPublished {
        matches: Vec<MatchId>,
    },
    /// A match of a bracket.
    SlotPaired {
        slot: usize,
        round: u32,
        table: Table,
        r#match: MatchId,
    },
    ClockRestarted {},
    /// For every open table.
    ClockExtended {
        minutes: u32,
    },
    FeaturingSet {
        r#match: MatchId,
        featured: bool,
    },
    /// The player did not come to that match, or did after all.
    NoShowSet {
        r#match: MatchId,
        player: PersonId,
        absent: bool,
    },
    /// The match's result, and the head of its stream, so that this stream's hash vouches for it.
    MatchRecorded {
        r#match: MatchId,
        result: Option<MatchResult>,
        number: EventNumber,
        hash: String,
    },
    /// `ruling` is its event in the match.
    RulingNoted {
        r#match: MatchId,
        ruling: EventNumber,
    },
    /// Its actor is the judge who looked.
    SecretSeen {
        secret: Secret,
    },
    /// Its actor made a link that acts for this guest, or with no `player`, one for every guest.
    GuestLinksMade {
        player: Option<PersonId>,
    },
    /// Names are kept outside the ledger, so this says only that one was changed.
    GuestRenamed {
        player: PersonId,
    },
    /// An account took the entry over. Accounts are kept outside the ledger, so this does not say which.
    GuestClaimed {
        player: PersonId,
    },
    /// The entry is a guest's again.
    ClaimUndone {
        player: PersonId,
    },
    /// `lot` is there if the table was drawn.
    DeckCheckOrdered {
        r#match: MatchId,
        lot: Option<Seed>,
    },
    /// `ruling` is the event of the match that gave it.
    PenaltyNoted {
        player: PersonId,
        r#match: MatchId,
        ruling: EventNumber,
        penalty: Penalty,
    },
    PenaltyLifted {
        r#match: MatchId,
        ruling: EventNumber,
    },
    /// Given away from a table. The next three name it by this event's number.
    PenaltyGiven {
        player: PersonId,
        severity: Severity,
        infraction: Infraction,
        reason: Text,
        notes: Option<Text>,
    },
    PenaltyServed {
        penalty: EventNumber,
        r#match: MatchId,
        ruling: EventNumber,
    },
    PenaltyAppealed {
        penalty: EventNumber,
        message: Option<Text>,
    },
    AppealAnswered {
        penalty: EventNumber,
        upheld: bool,
        reason: Text,
    },
    MatchVoided {
        r#match: MatchId,
    },
    /// An open match whose record is damaged is void, and its table plays `by` instead.
    MatchReplaced {
        r#match: MatchId,
        by: MatchId,
    },
    ByeVoided {
        round: u32,
        player: PersonId,
    },
    TournamentFinished {},
    TournamentReopened {},
    /// By an administrator. While it is hidden it is private, whatever its settings say.
    HidingSet {
        hidden: bool,
    },
    /// The free text of these events is gone.
    TextErased {
        events: Vec<EventNumber>,
    },
}

impl Event {
    pub(super) fn concerns_everyone(&self) -> bool {
        matches!(
            self,
            Self::RoundPublished { .. }
                | Self::StageBegun { .. }
                | Self::ClockRestarted {}
                | Self::ClockExtended { .. }
                | Self::Announced { .. }
                | Self::AnnouncementWithdrawn { .. }
                | Self::TournamentFinished {}
        )
    }

    /// Whom it is about, where that may be someone who has since left.
    pub fn person(&self) -> Option<PersonId> {
        match *self {
            Self::RoleSet { person: player, .. }
            | Self::PlayerEntered { player, .. }
            | Self::PlayerAdmitted { player }
            | Self::PlayerWithdrew { player }
            | Self::CheckInSet { player, .. }
            | Self::ByesAwarded { player, .. }
            | Self::TableFixed { player, .. }
            | Self::ListRegistered { player, .. }
            | Self::PenaltyGiven { player, .. }
            | Self::GuestRenamed { player }
            | Self::GuestClaimed { player }
            | Self::ClaimUndone { player }
            | Self::GuestLinksMade { player: Some(player) }
            | Self::SecretSeen { secret: Secret::List { player, .. } } => Some(player),
            _ => None,
        }
    }
}
