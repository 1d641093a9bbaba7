//! A match: its games, swaps, reports, calls and rulings.
//!
//! [`Match::decide`] turns a command into events or a refusal, and [`Match::apply`] folds an event in.

mod appeal;
mod command;
mod event;
mod game_record;
mod judging;
mod penalty;
mod recording;
mod refusal;
mod reporting;
mod result;
mod state;

#[cfg(test)]
mod tests;

pub use appeal::Verdict;
pub use command::{Command, Conditions, Party, Role};
pub use event::{Event, Remedy, Terms};
pub use game_record::{GameRecord, Play};
pub use judging::{Call, Order, Ruling};
pub use penalty::{Infraction, Penalty, Severity};
pub use refusal::{Refusal, free_text, require};
pub use result::{MatchResult, Reason, Score};
pub use state::{CardSets, Match};
