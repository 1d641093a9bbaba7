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
