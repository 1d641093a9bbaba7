//! What other Rust programs may rely on. It is small because it is promised for good.

use crate::rules::notation::{Reading, Script};
use crate::rules::{CardSet, Seat, Violation};
use crate::text::Unreadable;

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
    pub fn actions(&self) -> usize {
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
