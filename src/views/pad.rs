//! The keys that record a game while the server cannot be reached. They know no board, so they only spell lines.
//!
//! In a line, `{seat}` is the seat chosen on the pad, and `{cost}` the creature chosen to pay for a summon.

use super::{landfight, take_the_land};
use crate::rules::{Position, Seat};

#[derive(Debug)]
pub struct Pad {
    /// The seats to choose among, with their names and whether it is their turn. Empty in a game with no turn player.
    pub seats: Vec<(Seat, String, bool)>,
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Row {
    pub title: String,
    pub keys: Vec<Key>,
}

#[derive(Debug, Default)]
pub struct Key {
    pub label: String,
    /// The line that it begins.
    pub start: String,
    /// What that line still wants: `none`, `one` choice, or `some` until it is sent.
    pub wants: &'static str,
    /// What it adds to a line that has been begun.
    pub choice: String,
    /// For a card that is played once: whether it has been.
    pub spent: Option<bool>,
}

impl Key {
    pub(super) fn starting(label: impl ToString, start: String, wants: &'static str) -> Self {
        Self { label: label.to_string(), start, wants, ..Self::default() }
    }

    pub(super) fn choosing(label: impl ToString, choice: impl ToString) -> Self {
        Self { label: label.to_string(), choice: choice.to_string(), ..Self::default() }
    }
}

impl Pad {
    pub(super) fn of(position: &Position, names: &[String]) -> Self {
        match position {
            Position::LandFight(game) => landfight::pad(game, names),
            Position::TakeTheLand(game) => take_the_land::pad(game, names),
        }
    }
}

pub(super) fn row(title: impl ToString, keys: impl IntoIterator<Item = Key>) -> Row {
    Row { title: title.to_string(), keys: keys.into_iter().collect() }
}
