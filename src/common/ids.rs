//! A type for each id, and the ids that one caller answers to.

use std::fmt;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema)]
        pub struct $name(pub Uuid);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id!(
    /// An account or a guest.
    PersonId
);
id!(
    /// A match, and its stream.
    MatchId
);
id!(
    /// A tournament, and its stream.
    TournamentId
);

/// Whoever is asking. The default is a signed-out stranger.
#[derive(Debug, Clone, Default)]
pub struct Viewer {
    pub id: Option<PersonId>,
    /// The guest entries that this account has claimed. Events keep the guest's id.
    pub claimed: Vec<PersonId>,
    pub name: String,
    pub has_account: bool,
    pub is_admin: bool,
    /// This request's look at hidden cards is in the record. Only `service::looks` sets it.
    pub looking: bool,
}

impl Viewer {
    pub fn ids(&self) -> impl Iterator<Item = PersonId> {
        self.id.into_iter().chain(self.claimed.iter().copied())
    }

    pub fn is(&self, person: PersonId) -> bool {
        self.ids().any(|id| id == person)
    }
}
