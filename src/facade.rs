//! What other Rust programs may rely on. It is small because it is promised for good.

use crate::rules::notation::{Reading, Script};
use crate::rules::{CardSet, Seat, Violation};
use crate::text::Unreadable;

/// Why a card set cannot be read: the first mistake of every card that has one, each with its line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(Unreadable::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Mistakes(Vec<Unreadable>);

impl Mistakes {
    /// In the order of the file.
    #[must_use]
    pub fn all(&self) -> &[Unreadable] {
        &self.0
    }
}

impl CardSet {
    /// Reads a set from TOML.
    ///
    /// ```
    /// let mistakes = landledger::CardSet::read("game = landfight").unwrap_err();
    /// assert_eq!(mistakes.all()[0].line, Some(1));
    /// ```
    ///
    /// # Errors
    /// If the text or any of its cards has a mistake.
    pub fn read(text: &str) -> Result<Self, Mistakes> {
        Self::from_toml(text).map_err(Mistakes)
    }
}

/// A game, replayed to its end or to the first line that breaks a rule.
pub struct Replay(Reading);

/// Replays a game that is written in the notation.
///
/// # Errors
/// If the text is not in the notation, or is not a game of these cards. A broken rule is no error: see [`Replay::violation`].
pub fn replay(notation: &str, cards: &CardSet) -> Result<Replay, Unreadable> {
    Script::parse(notation)?.play(cards).map(Replay)
}

impl Replay {
    /// How many actions were legal.
    #[must_use]
    pub fn action_count(&self) -> usize {
        self.0.actions.len()
    }

    /// The line at which the replay stopped, and the rule that it breaks.
    #[must_use]
    pub fn violation(&self) -> Option<(usize, &Violation)> {
        self.0.stopped.as_ref().map(|stop| (stop.line, &stop.violation))
    }

    /// Each seat's Land Life, or its score in Take The Land, after so many actions. `None` past the last legal one.
    ///
    /// The actions are taken again from the start, through the rules.
    #[must_use]
    pub fn scores_after(&self, actions: usize) -> Option<Vec<i32>> {
        Some(self.0.start.after_all(self.0.actions.get(..actions)?).ok()?.scores())
    }

    /// Who won, in seat order, once the game is over. Anything but one winner is a drawn game.
    #[must_use]
    pub fn winners(&self) -> Option<Vec<Seat>> {
        self.0.position.winners()
    }
}
