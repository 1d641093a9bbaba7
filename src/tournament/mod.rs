//! A tournament: entries, lists, stages and rounds, and the standings that follow from them.
//!
//! [`Tournament::decide`] turns a command into events, [`Tournament::duties`] says what follows by itself, and
//! [`Tournament::apply`] folds an event in. Matches have their own streams; only their results are recorded here.

mod access;
mod bracket_stage;
mod command;
pub mod elimination;
mod entries;
mod event;
mod fold;
mod incident;
mod inspection;
mod lot;
mod no_shows;
mod pairings;
mod penalties;
mod places;
mod plan;
mod pods;
mod rate;
pub mod rating;
mod reseating;
pub mod results_file;
pub mod roster_file;
mod round_robin;
mod rounds;
mod stages;
pub mod standings;
mod state;
pub mod swiss;

#[cfg(test)]
mod tests;

pub use access::Authority;
pub use command::{Command, Conditions};
pub use entries::EntryChange;
pub use event::{Event, Table};
pub use incident::Incident;
pub use inspection::Secret;
pub use lot::Seed;
pub use pairings::Pairing;
pub use penalties::GivenPenalty;
pub use plan::{
    Cut, Details, Format, ListPolicy, ListsShown, MOST_STAGES, Plan, Scoring, StagePlan, Timing, Visibility,
};
pub use stages::NextStep;
pub use state::{Entry, EntryStatus, ListVersion, Status, Tournament};
