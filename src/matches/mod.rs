//! A match: its games, swaps, reports, calls and rulings.
//!
//! [`Match::decide`] turns a command into events or a refusal, and [`Match::apply`] folds an event in.

mod appeal;
mod chance;
mod command;
mod dealer;
mod duties;
mod event;
mod fold;
mod game_end;
mod game_record;
mod judging;
mod no_show;
mod online;
mod penalty;
mod recording;
mod refusal;
mod remedies;
mod reporting;
mod result;
mod score;
mod state;
mod time_bank;
mod undo;
mod write_in;

#[cfg(test)]
mod online_tests;
#[cfg(test)]
pub mod rig;
#[cfg(test)]
mod tests;

pub use appeal::Verdict;
pub use chance::Seed;
pub use command::{Command, Conditions, Party, Role};
pub use event::{Event, OnlineTerms, Remedy, Terms};
pub use game_record::{GameRecord, Play, Step};
pub use judging::{Call, LONGEST_TEXT, Order, Ruling, extension, public_reason};
pub use online::Stage;
pub use penalty::{Infraction, Penalty, Sanction, Severity};
pub use refusal::{Refusal, free_text, require};
pub use result::{Fate, MatchResult, Reason};
pub use score::Score;
pub use state::{CardSets, Match};
