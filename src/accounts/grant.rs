//! How much of its holder's rights an API token carries.

use serde::{Deserialize, Serialize};

use crate::common::TournamentId;

/// What a token may do. Each scope takes in those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// An administrator's, for Prometheus: `/api/v1/admin/metrics` alone.
    Metrics,
    /// `GET`, but for administration and the list of tokens.
    Read,
    /// Everything but administration and the account itself: its name, password, tokens and claims.
    Write,
    #[default]
    Full,
}

impl Scope {
    const ALL: [Self; 4] = [Self::Metrics, Self::Read, Self::Write, Self::Full];

    pub fn id(self) -> &'static str {
        match self {
            Self::Metrics => "metrics",
            Self::Read => "read",
            Self::Write => "write",
            Self::Full => "full",
        }
    }

    pub(super) fn stored(id: &str) -> Self {
        Self::ALL.into_iter().find(|scope| scope.id() == id).unwrap_or(Self::Metrics)
    }

    /// The scope that an operation takes, by whether it changes anything and by its route.
    pub fn needed(writes: bool, route: &str) -> Self {
        let is_under = |starts: [&str; 2]| starts.iter().any(|start| route.starts_with(start));
        match writes {
            _ if route == "/api/v1/admin/metrics" => Self::Metrics,
            _ if is_under(["/api/v1/tokens", "/api/v1/admin/"]) => Self::Full,
            true if is_under(["/api/v1/me/", "/api/v1/accounts"]) => Self::Full,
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
