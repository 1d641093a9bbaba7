//! Decks, side decks and the limits on them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Card, Cards};
use crate::rules::{CardRow, Name, Rule, Violation};
use crate::text::{count, listed};

pub const DECK_SIZE: u32 = 50;
pub const MOST_COPIES: u32 = 4;
pub const MOST_LARGE: u32 = 3;
const MOST_SIDE: u32 = 10;

/// How many there are of each card.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deck(BTreeMap<Name, u32>);

/// What a player registers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeckList {
    pub deck: Deck,
    pub side: Deck,
    /// The cards in it that the set lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub write_ins: Vec<CardRow>,
}

impl Deck {
    /// Some deck of these cards that is within the limits, if there is one.
    pub fn filler(cards: &Cards) -> Option<Self> {
        let (_, land) = cards.iter().find(|(_, card)| card.is_land())?;
        let (mut deck, mut large) = (Self::from_iter([(land.name.clone(), 1)]), MOST_LARGE);
        for (_, card) in cards.iter().filter(|(_, card)| !card.is_land()) {
            let most = if card.is_large() { std::mem::take(&mut large) } else { MOST_COPIES };
            deck.add(card.name.clone(), most.min(DECK_SIZE - deck.size()));
        }
        Some(deck).filter(Self::is_full_size)
    }

    pub fn add(&mut self, card: Name, copies: u32) {
        if copies > 0 {
            let held = self.0.entry(card).or_default();
            *held = held.saturating_add(copies);
        }
    }

    pub fn copies(&self, card: &str) -> u32 {
        self.0.get(card).copied().unwrap_or(0)
    }

    pub fn size(&self) -> u32 {
        self.0.values().fold(0, |size, &copies| size.saturating_add(copies))
    }

    pub fn is_full_size(&self) -> bool {
        self.size() == DECK_SIZE
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, u32)> {
        self.0.iter().map(|(card, &copies)| (card, copies))
    }

    /// "4 Stone Ox", for each card.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.iter().map(|(card, copies)| format!("{copies} {card}"))
    }

    /// With each name as the set spells it.
    pub fn spelled(&self, cards: &Cards) -> Deck {
        self.iter().map(|(card, copies)| (cards.spell(card), copies)).collect()
    }

    /// The cards here that `other` lacks.
    pub fn without(&self, other: &Deck) -> Deck {
        self.iter().map(|(card, copies)| (card.clone(), copies.saturating_sub(other.copies(card)))).collect()
    }

    pub fn only(&self, cards: &Cards, wanted: impl Fn(&Card) -> bool) -> Deck {
        let kept = self.iter().filter(|(name, _)| cards.find(name).is_some_and(|id| wanted(&cards[id])));
        kept.map(|(name, copies)| (name.clone(), copies)).collect()
    }

    /// Every limit on a deck that this one breaks.
    pub fn problems(&self, cards: &Cards) -> Vec<Violation> {
        let (size, lands, large) = (self.size(), self.only(cards, Card::is_land), self.only(cards, Card::is_large));
        let mut checks = vec![
            Rule::DeckSize.require(size == DECK_SIZE, || {
                let mend = if size < DECK_SIZE { "Add" } else { "Take out" };
                let (has, off) = (count(size, "card"), size.abs_diff(DECK_SIZE));
                format!("The deck has {has}, and needs exactly {DECK_SIZE} with its Land. {mend} {off}.")
            }),
            Rule::OneLand.require(lands.size() == 1, || match lands.size() {
                0 => "The deck has no Land. It needs exactly one.".into(),
                many => format!(
                    "The deck has {many} Lands ({}), and takes exactly one. Any other is a spare: \
                     leave it out, or move it to the side deck.",
                    listed(lands.lines(), "and")
                ),
            }),
            Rule::LargeLimit.require(large.size() <= MOST_LARGE, || {
                format!(
                    "The deck has {} Large creatures ({}). The limit is {MOST_LARGE}.",
                    large.size(),
                    listed(large.lines(), "and")
                )
            }),
        ];
        checks.extend(self.iter().map(|(card, copies)| {
            Rule::CopyLimit.require(copies <= MOST_COPIES, || {
                format!("The deck has {copies} copies of {card}. The limit is {MOST_COPIES}.")
            })
        }));
        checks.into_iter().filter_map(Result::err).collect()
    }
}

impl FromIterator<(Name, u32)> for Deck {
    fn from_iter<I: IntoIterator<Item = (Name, u32)>>(entries: I) -> Self {
        let mut deck = Deck::default();
        entries.into_iter().for_each(|(card, copies)| deck.add(card, copies));
        deck
    }
}

impl DeckList {
    /// Deck and side deck together: all that the player may show in a later game.
    pub fn pool(&self) -> Deck {
        self.deck.iter().chain(self.side.iter()).map(|(card, copies)| (card.clone(), copies)).collect()
    }

    pub fn problems(&self, cards: &Cards, banned: &[Name]) -> Vec<Violation> {
        let (mut problems, side, pool) = (self.deck.problems(cards), self.side.size(), self.pool());
        if side > MOST_SIDE {
            problems.push(Rule::SideSize.broken(format!("The side deck has {side} cards. The limit is {MOST_SIDE}.")));
        }
        let banned = banned.iter().filter(|card| pool.copies(card) > 0);
        problems.extend(banned.map(|card| Rule::BannedCard.broken(format!("{card} is banned in this tournament."))));
        problems
    }

    /// Why `deck` cannot be played after a swap.
    pub fn swap_problems(&self, deck: &Deck, cards: &Cards) -> Vec<Violation> {
        let pool = self.pool().spelled(cards);
        let mut problems: Vec<String> = (deck.without(&pool).iter())
            .map(|(card, _)| {
                format!(
                    "The registered deck and side deck hold {} of {card}, not {}.",
                    pool.copies(card),
                    deck.copies(card)
                )
            })
            .collect();
        problems.extend(deck.problems(cards).into_iter().map(|problem| problem.message));
        problems.into_iter().map(|problem| Rule::SideSwap.broken(problem)).collect()
    }
}

/// The plain form of a list, which [`super::check_list`] reads back.
impl fmt::Display for DeckList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.deck.lines().try_for_each(|line| writeln!(f, "{line}"))?;
        if self.side.size() > 0 {
            f.write_str("\nSide deck\n")?;
        }
        self.side.lines().try_for_each(|line| writeln!(f, "{line}"))?;
        self.write_ins.iter().try_for_each(|row| write!(f, "\n{row}"))
    }
}
