//! The cards of one set, found by id or by name.

use std::ops::Index;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Rule, Violation};
use crate::text::{closest, excerpt, fold};

/// A card's name. Actions and stored events name cards, so that they read without the set at hand.
pub type Name = Arc<str>;

pub trait Named: Clone {
    fn name(&self) -> &Name;
    fn is_write_in(&self) -> bool;
    fn as_write_in(&self) -> Self;
}

/// A card's place in its set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardId(u16);

#[derive(Debug, PartialEq, Eq)]
pub struct Catalog<C> {
    pub name: String,
    cards: Vec<C>,
    /// Holds each name both as written and folded, so that a replay never has to fold one.
    ids: HashMap<Name, CardId>,
}

pub const MOST_CARDS: usize = 5_000;

impl<C: Named> Catalog<C> {
    pub(super) fn new(name: String, cards: Vec<C>) -> Self {
        let spellings =
            |(id, card): (u16, &C)| [card.name().clone(), fold(card.name()).into()].map(|n| (n, CardId(id)));
        let ids = (0..).zip(&cards).flat_map(spellings).collect();
        Self { name, cards, ids }
    }

    /// These cards, less earlier write-ins, and then those as write-ins. Every card keeps its id.
    pub(super) fn with_write_ins(&self, written: &Self) -> Self {
        let printed = self.cards.iter().filter(|card| !card.is_write_in()).cloned();
        Self::new(self.name.clone(), printed.chain(written.cards.iter().map(C::as_write_in)).collect())
    }

    pub(super) fn prints(&self, name: &str) -> bool {
        self.find(name).is_some_and(|id| !self[id].is_write_in())
    }

    pub fn find(&self, name: &str) -> Option<CardId> {
        self.ids.get(name).or_else(|| self.ids.get(fold(name).as_str())).copied()
    }

    pub fn require(&self, name: &str) -> Result<CardId, Violation> {
        self.find(name).ok_or_else(|| {
            let hint = self.suggest(name).map(|id| format!(" Did you mean {}?", self[id].name())).unwrap_or_default();
            Rule::UnknownCard.broken(format!("{} is not a card of the set “{}”.{hint}", excerpt(name), self.name))
        })
    }

    pub fn suggest(&self, typed: &str) -> Option<CardId> {
        closest(typed, self.cards.iter().map(|card| &**card.name())).and_then(|name| self.find(name))
    }

    /// The set's spelling of a name, or the name as typed if the set has no such card.
    pub fn spell(&self, typed: &str) -> Name {
        self.find(typed).map_or_else(|| typed.into(), |id| self[id].name().clone())
    }

    pub fn iter(&self) -> impl Iterator<Item = (CardId, &C)> {
        (0..).map(CardId).zip(&self.cards)
    }

    pub fn len(&self) -> usize {
        self.cards.len()
    }
}

impl<C> Index<CardId> for Catalog<C> {
    type Output = C;

    fn index(&self, id: CardId) -> &C {
        &self.cards[usize::from(id.0)]
    }
}
