//! What a judge counts a table's cards against.

use serde::Serialize;
use utoipa::ToSchema;

use super::MatchScene;
use super::cards::{Copies, sorted_copies};
use crate::rules::Seat;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = DeckCheck)]
pub struct DeckCheckView {
    pub game: usize,
    /// The seats that have a list.
    pub decks: Vec<DueDeck>,
    /// The names of the others.
    pub without_list: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DueDeck {
    pub seat: Seat,
    pub name: String,
    /// False after game 1 if no swap was entered: the deck is then any legal 50 of `deck`, and the rest is the side deck.
    pub exact: bool,
    /// Sorted for counting.
    pub deck: Vec<Copies>,
    pub side: Vec<Copies>,
}

impl MatchScene {
    /// `None` for anyone but a judge who may look.
    pub fn deck_check(&self) -> Option<DeckCheckView> {
        let game = self.record.current_game().unwrap_or(self.record.games.len().max(1));
        let decks = self.record.holdings(game, &self.given).into_iter().filter(|&(seat, _)| self.shows_list(seat));
        let due = decks.map(|(seat, deck)| DueDeck {
            seat,
            name: self.people.name(self.record.player(seat)),
            exact: deck.is_full_size(),
            side: sorted_copies(&self.given.lists[&seat].pool().without(&deck), &self.given.cards),
            deck: sorted_copies(&deck, &self.given.cards),
        });
        let unlisted = self.record.terms.seats().filter(|seat| !self.given.lists.contains_key(seat));
        let without_list = unlisted.map(|seat| self.people.name(self.record.player(seat))).collect();
        self.may_look().then(|| DeckCheckView { game, decks: due.collect(), without_list })
    }
}
