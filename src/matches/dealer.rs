//! The dealer's side of an online game: the fixed decks, the seed and the piles.
//!
//! Folding an event in checks it against the seed wherever that is at hand, which is how `verify` checks every deal.

use std::collections::{BTreeMap, VecDeque};

use super::chance::{Chance, Rolls, Seed};
use crate::common::EventNumber;
use crate::rules::landfight::{Deck, Decks};
use crate::rules::{Action, Name, Pile, Position, Seat};

#[derive(Debug, Clone, Default)]
pub struct Dealer {
    /// Each ready seat, with its deck if the game has decks and this one is known.
    pub ready: BTreeMap<Seat, Option<Deck>>,
    pub rolls: Vec<Rolls>,
    /// How many shuffles and rolls were checked against a seed, and how many could not be.
    pub checked: (usize, usize),
    /// `None` before the commitment, and again once the seed may have been shown.
    pub(super) commitment: Option<Commitment>,
    /// The shuffled piles, each with its order if that is known. One that is absent is shuffled before it is dealt from.
    piles: BTreeMap<Pile, Option<VecDeque<Name>>>,
}

#[derive(Debug, Clone)]
pub(super) struct Commitment {
    seed: Option<Seed>,
    pub nonces: BTreeMap<Seat, String>,
}

fn ensure(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

impl Dealer {
    pub fn decks(&self) -> Decks {
        self.ready.iter().filter_map(|(&seat, deck)| Some((seat, deck.clone()?))).collect()
    }

    pub(super) fn is_cut(&self) -> bool {
        self.commitment.as_ref().is_some_and(|commitment| commitment.nonces.len() == self.ready.len())
    }

    pub(super) fn chance(&self, event: EventNumber) -> Option<Chance> {
        let Commitment { seed, nonces } = self.commitment.as_ref()?;
        Some(Chance::of((*seed)?, nonces.values(), event))
    }

    /// `None` if the pile must be shuffled first.
    pub(super) fn top_of(&self, pile: Pile) -> Option<&Name> {
        self.piles.get(&pile)?.as_ref()?.front()
    }

    pub(super) fn withdraw(&mut self, seat: Seat, players: usize) -> Result<(), String> {
        ensure(self.ready.len() < players && self.ready.remove(&seat).is_some(), "no readiness can be withdrawn")
    }

    pub(super) fn commit(&mut self, seed: Option<Seed>, players: usize) -> Result<(), String> {
        ensure(self.ready.len() == players && self.commitment.is_none(), "no seed is due")?;
        self.commitment = Some(Commitment { seed, nonces: BTreeMap::new() });
        Ok(())
    }

    pub(super) fn add_nonce(&mut self, seat: Seat, nonce: String) -> Result<(), String> {
        let commitment =
            self.commitment.as_mut().filter(|_| self.ready.contains_key(&seat)).ok_or("no nonce is due")?;
        ensure(commitment.nonces.insert(seat, nonce).is_none(), "a nonce is replaced")
    }

    /// Forgets the seed and every order that came from it.
    pub(super) fn retire(&mut self) {
        self.commitment = None;
        self.piles.clear();
    }

    pub(super) fn disturb(&mut self, pile: Pile) {
        self.piles.remove(&pile);
    }

    /// `follows` says whether an outcome is the one that the event's chance gives, if that can be told.
    fn check(&mut self, event: EventNumber, follows: impl FnOnce(Chance) -> Option<bool>) -> Result<(), String> {
        ensure(self.is_cut(), "chance comes before the seed and every nonce")?;
        let verdict = self.chance(event).and_then(follows);
        *if verdict.is_some() { &mut self.checked.0 } else { &mut self.checked.1 } += 1;
        ensure(verdict != Some(false), "it does not follow from the seed")
    }

    pub(super) fn roll_off(&mut self, event: EventNumber, rolls: Vec<Rolls>) -> Result<(), String> {
        ensure(self.rolls.is_empty(), "the dice are rolled a second time")?;
        let seats = self.ready.keys().copied().collect();
        self.check(event, |chance| Some(chance.roll_off(seats) == rolls))?;
        self.rolls = rolls;
        Ok(())
    }

    pub(super) fn shuffle(
        &mut self,
        event: EventNumber,
        pile: Pile,
        order: Option<Vec<Name>>,
        known: &Position,
    ) -> Result<(), String> {
        ensure(!self.piles.contains_key(&pile), "a pile that nothing had disturbed is shuffled again")?;
        self.check(event, |chance| Some(chance.shuffled(known.pile(pile)?) == *order.as_ref()?))?;
        self.piles.insert(pile, order.map(VecDeque::from));
        Ok(())
    }

    /// Follows an action, given with its secret where that is known, from the position before it.
    pub(super) fn follow(&mut self, event: EventNumber, action: &Action, before: &Position) -> Result<(), String> {
        if let Some((pile, card)) = action.taken() {
            let order = self.piles.get_mut(&pile).ok_or("a card is dealt from a pile that was not shuffled")?;
            let top = order.as_mut().map(VecDeque::pop_front);
            ensure(top.zip(card).is_none_or(|(top, card)| top.as_ref() == Some(card)), "it is not the top card")?;
        }
        if let Some(value) = action.rolled() {
            self.check(event, |mut chance| Some(chance.die(6) == value))?;
        }
        before.disturbed_by(action).into_iter().for_each(|pile| self.disturb(pile));
        Ok(())
    }
}
