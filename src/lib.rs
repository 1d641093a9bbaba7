//! Landledger runs tournaments for LandFight! and Take The Land. As a library it reads card sets and replays games.
//!
//! ```
//! use landledger::{CardSet, GameKind, Rule};
//!
//! let game = "Game: Take The Land\nA: Ana\nB: Ben\nland Land 1\nA play 13\nA play 4";
//! let replay = landledger::replay(game, CardSet::shipped(GameKind::TakeTheLand))?;
//! assert_eq!(replay.action_count(), 2);
//! assert_eq!([replay.scores_after(2), replay.scores_after(3)], [Some(vec![0, 0]), None]);
//! assert_eq!(replay.violation().map(|(line, broken)| (line, broken.rule)), Some((6, Rule::AlreadyPlayed)));
//! # Ok::<(), landledger::Unreadable>(())
//! ```

mod accounts;
mod api;
mod application;
mod audit;
mod cli;
mod common;
mod database;
mod facade;
mod http;
mod ledger;
mod matches;
mod outbound;
mod pages;
mod queries;
mod rules;
mod service;
mod text;
mod tournament;
mod views;

// Without it the fuzzer's build leaves the whole server out.
#[cfg(not(fuzzing))]
pub use cli::main;
pub use facade::{Mistakes, Replay, replay};
pub use rules::{CardSet, GameKind, Rule, Seat, Violation};
pub use text::Unreadable;

#[cfg(any(test, fuzzing))]
pub mod fuzz;
#[cfg(all(test, unix))]
mod secrecy_tests;
