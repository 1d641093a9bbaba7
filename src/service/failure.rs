//! Why a request came to nothing: a refusal, which is the caller's to mend, or a fault, which is ours.

use crate::ledger::chain::Damage;
use crate::matches::Refusal;
use crate::rules::Violation;
use crate::text::Unreadable;

pub type Outcome<T> = Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Also the answer for something that the caller may not know of.
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("{0}")]
    NotSignedIn(&'static str),
    #[error("{0}")]
    TooLarge(String),
    #[error("Too many {what}. Try again in {}.", crate::text::count(*seconds, "second"))]
    TooMany { what: &'static str, seconds: u64 },
    /// A command begun on its match alone has come to a result. It is run again, with the tournament locked first.
    #[error("the command needs its tournament's lock")]
    Outgrown,
    #[error(transparent)]
    Damaged(#[from] Damage),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Fault(#[from] anyhow::Error),
}

impl Failure {
    pub const SIGN_IN: Self = Self::NotSignedIn("Sign in first.");

    /// Whether Postgres is down or has no connection to give. A commit that meets this may or may not have been made.
    pub fn is_outage(&self) -> bool {
        match self {
            // Postgres's classes for a lost connection, exhausted resources and a shutdown.
            Self::Database(sqlx::Error::Database(error)) => {
                error.code().is_some_and(|code| ["08", "53", "57"].iter().any(|class| code.starts_with(class)))
            }
            Self::Database(other) => {
                matches!(other, sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed)
            }
            _ => false,
        }
    }

    /// The same outage or fault, for another request that shared the statement.
    pub(super) fn echo(&self) -> Self {
        let error = std::io::Error::other(self.to_string());
        if self.is_outage() { Self::Database(error.into()) } else { Self::Fault(error.into()) }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Refusal::Invalid(message.into()).into()
    }
}

impl From<Violation> for Failure {
    fn from(violation: Violation) -> Self {
        Self::Refused(violation.into())
    }
}

impl From<Unreadable> for Failure {
    fn from(mistake: Unreadable) -> Self {
        Self::Refused(mistake.into())
    }
}
