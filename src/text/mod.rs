//! Decoding files and reading tables as people save them.

mod decode;
mod names;
pub mod table;

pub use decode::decode;
pub use names::{alphabetical, around_scores, closest, count, excerpt, fold, listed, quoted, tidy};

/// Why a text cannot be read at all, as opposed to breaking a rule.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", .line.map(|line| format!("line {line}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct Unreadable {
    /// The line at fault, counted from 1, where there is one.
    pub line: Option<usize>,
    /// What is wrong, as a sentence.
    pub message: String,
}

impl Unreadable {
    pub(crate) fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub(crate) fn whole(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}
