//! Why a command was not carried out. A refusal changes nothing.

use crate::common::{Audience, Text};
use crate::rules::Violation;
use crate::rules::landfight::Problem;
use crate::text::{Unreadable, tidy};

#[derive(Debug, Clone, thiserror::Error)]
pub enum Refusal {
    /// Rules of the game are broken; there is at least one problem.
    #[error("{}", .0.first().map_or("A rule is broken.", |problem| &problem.violation.message))]
    Broken(Vec<Problem>),
    /// A file has mistakes; there is at least one.
    #[error("{}", .0.first().map(ToString::to_string).unwrap_or_default())]
    Unreadable(Vec<Unreadable>),
    /// The command makes no sense as given.
    #[error("{0}")]
    Invalid(String),
    /// The command makes sense, but not now.
    #[error("{0}")]
    NotNow(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("The game has moved on since you saw it. Look at the board, and try again if the action is still due.")]
    Stale,
}

impl From<Violation> for Refusal {
    fn from(violation: Violation) -> Self {
        Self::Broken(vec![Problem { violation, line: None }])
    }
}

impl From<Unreadable> for Refusal {
    fn from(mistake: Unreadable) -> Self {
        Self::Unreadable(vec![mistake])
    }
}

/// Passes if `holds`, and otherwise is a refusal of the given kind.
pub fn require(holds: bool, kind: fn(String) -> Refusal, message: impl Into<String>) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(kind(message.into())) }
}

/// Seals what someone typed, line breaks kept. Blank text is `None`.
pub fn free_text(what: &str, text: &str, longest: usize, audience: Audience) -> Result<Option<Text>, Refusal> {
    require(
        text.chars().count() <= longest,
        Refusal::Invalid,
        format!("{what} can have at most {longest} characters."),
    )?;
    let text = text.trim().lines().map(tidy).collect::<Vec<_>>().join("\n");
    Ok((!text.trim().is_empty()).then(|| Text::text(text, audience)))
}
