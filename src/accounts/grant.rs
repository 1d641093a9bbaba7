//! How much of its holder's rights an API token carries.

use serde::{Deserialize, Serialize};

use crate::common::TournamentId;

/// What a token may do. Each scope takes in those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// `GET` alone.
    Read,
    /// Everything but administration and the account itself: its name, password, tokens and claims.
    Write,
    #[default]
    Full,
}

impl Scope {
    const ALL: [Self; 3] = [Self::Read, Self::Write, Self::Full];

    pub fn id(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Full => "full",
        }
    }

    pub(super) fn stored(id: &str) -> Self {
        Self::ALL.into_iter().find(|scope| scope.id() == id).unwrap_or(Self::Read)
    }

    /// The scope that an operation takes, by whether it changes anything and by its route.
    pub fn needed(writes: bool, route: &str) -> Self {
        match writes {
            _ if route.starts_with("/api/v1/tokens") => Self::Full,
            true if ["/api/v1/me/", "/api/v1/admin/", "/api/v1/accounts"]
                .iter()
                .any(|start| route.starts_with(start)) =>
            {
                Self::Full
            }
            true => Self::Write,
            false => Self::Read,
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Grant {
    pub scope: Scope,
    /// Outside this tournament and its matches, the token is a stranger's.
    pub tournament: Option<TournamentId>,
}
