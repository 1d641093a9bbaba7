//! What a game must provide for matches to record it and the notation to carry it.

use std::sync::Arc;

use super::catalog::{Catalog, Named};
use super::notation::Headers;
use super::{Seat, Violation};
use crate::text::Unreadable;

/// A game in progress. A value of this type is always a position that the rules can reach.
pub trait Game: Clone {
    type Card: Named;
    /// Everything that is fixed before the first action.
    type Setup;
    type Action;

    fn start(cards: Arc<Catalog<Self::Card>>, setup: &Self::Setup) -> Result<Self, Violation>;

    /// Takes the action or says which rule it breaks. It may stop half way, so callers go through [`Game::after`].
    fn take(&mut self, action: &Self::Action) -> Result<(), Violation>;

    /// The position that an action leads to. This one is untouched, so a refusal changes nothing.
    fn after(&self, action: &Self::Action) -> Result<Self, Violation> {
        let mut next = self.clone();
        next.take(action)?;
        Ok(next)
    }

    /// Every single step that the seat may take now, adjustments aside.
    fn legal_actions(&self, seat: Seat) -> Vec<Self::Action>;

    /// Who won, once the game is over. No winner, or a shared win between two, is a draw.
    fn winners(&self) -> Option<Vec<Seat>>;

    /// Refuses a position in which a card is still waiting for a choice.
    fn require_rest(&self) -> Result<(), Violation> {
        Ok(())
    }

    fn read_setup(
        headers: &mut Headers,
        players: usize,
        cards: &Catalog<Self::Card>,
    ) -> Result<Self::Setup, Unreadable>;

    fn write_setup(setup: &Self::Setup) -> Vec<(String, String)>;

    /// Reads one line. A card's name is put in the set's spelling; one that the set lacks is left to [`Game::take`].
    fn read_action(&self, line: &str) -> Result<Self::Action, String>;

    /// The lines of a game that starts here, as the table saw it.
    fn write_actions(&self, actions: &[&Self::Action]) -> Vec<String>;
}
