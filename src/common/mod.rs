//! The few words that the ledger and the things recorded in it must share: ids, stamps and sealed parts.

mod ids;
mod sealed;

use chrono::{DateTime, Utc};

pub use ids::{MatchId, PersonId, TournamentId, Viewer};
pub use sealed::{Audience, SEALED_KEY, Sealed, Text};

pub type Time = DateTime<Utc>;

/// An event's place in its stream, from 1.
pub type EventNumber = u32;

/// Which event, when, and by whom. The server's own events have no actor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub number: EventNumber,
    pub at: Time,
    pub actor: Option<PersonId>,
}
