//! One player's side of the table.
//!
//! A hand is the cards known to be in it and a count of the others, and a deck is a count. Which cards those could
//! be follows from the list and from what has been seen, so the engine never holds more than its viewer may know.

use std::sync::Arc;

use super::action::ZONES;
use super::deck::{DECK_SIZE, MOST_COPIES, MOST_LARGE};
use super::{Cards, Deck, Zone};
use crate::rules::{CardId, Rule, Seat, Violation};

const STARTING_LIFE: i32 = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Player {
    pub seat: Seat,
    pub land: CardId,
    pub life: i32,
    pub standing: Standing,
    /// The turn in which they had to draw from an empty deck.
    pub(super) decked_in: Option<u32>,
    pub known_hand: Vec<CardId>,
    pub unknown_hand: u32,
    pub deck: u32,
    pub ruins: Vec<CardId>,
    pub field: [Option<Creature>; ZONES],
    /// The Boost that has left the hand and not yet reached the Ruins.
    pub resolving: Option<CardId>,
    pub(super) list: Option<Arc<Deck>>,
    /// A bit for each zone whose creature may have lost strength since the last check.
    pub(super) unchecked: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    In,
    /// Out, with field and Land as they were: either just now, or because the game ended with it.
    Out,
    /// Out of a game that went on without them.
    Withdrawn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Creature {
    pub card: CardId,
    pub lasting: i32,
    pub this_turn: i32,
    pub attacked: bool,
}

impl Player {
    pub(super) fn new(seat: Seat, land: CardId, list: Option<Deck>) -> Self {
        Self {
            seat,
            land,
            life: STARTING_LIFE,
            standing: Standing::In,
            decked_in: None,
            known_hand: Vec::new(),
            unknown_hand: 0,
            deck: DECK_SIZE - 1,
            ruins: Vec::new(),
            field: [None; ZONES],
            resolving: None,
            list: list.map(Arc::new),
            unchecked: 0,
        }
    }

    pub fn is_in(&self) -> bool {
        self.standing == Standing::In
    }

    pub fn hand(&self) -> u32 {
        self.known_hand.len() as u32 + self.unknown_hand
    }

    pub fn creatures(&self) -> impl Iterator<Item = (Zone, &Creature)> {
        Zone::all(self.seat).zip(&self.field).filter_map(|(zone, creature)| Some((zone, creature.as_ref()?)))
    }

    /// Every card of this player's whose name is known, the Land too.
    pub fn seen(&self) -> impl Iterator<Item = CardId> {
        let piles = self.known_hand.iter().chain(&self.ruins).copied();
        piles.chain(self.field.iter().flatten().map(|creature| creature.card)).chain(self.resolving).chain([self.land])
    }

    /// Whether `card` could be among the cards that nobody has named yet.
    pub(super) fn require_unseen(&self, card: CardId, cards: &Cards) -> Result<(), Violation> {
        let (seat, name) = (self.seat, &cards[card].name);
        let copies = self.seen().filter(|&seen| seen == card).count() as u32;
        let large = || self.seen().filter(|&seen| cards[seen].is_large()).count() as u32;
        let flaw = match self.list.as_ref().map(|list| list.copies(name)) {
            _ if cards[card].is_land() => format!("Seat {seat}'s one Land is already on the table."),
            Some(0) => format!("{name} is not on seat {seat}'s list."),
            Some(listed) if copies >= listed => format!("Seat {seat}'s list has {listed} of {name}, and no more."),
            _ if copies >= MOST_COPIES => format!("That would be seat {seat}'s fifth {name}."),
            _ if cards[card].is_large() && large() >= MOST_LARGE => {
                format!("That would be seat {seat}'s fourth Large creature.")
            }
            _ => return Ok(()),
        };
        Err(Rule::NotInDeck.broken(flaw))
    }

    pub(super) fn require_in_hand(&self, card: CardId, cards: &Cards) -> Result<(), Violation> {
        if self.known_hand.contains(&card) {
            return Ok(());
        }
        Rule::NotInHand.require(self.unknown_hand > 0, || match self.hand() {
            0 => format!("Seat {}'s hand is empty.", self.seat),
            _ => format!("Every card in seat {}'s hand is known, and none is {}.", self.seat, cards[card].name),
        })?;
        self.require_unseen(card, cards)
    }

    pub(super) fn take_from_hand(&mut self, card: CardId, cards: &Cards) -> Result<(), Violation> {
        self.require_in_hand(card, cards)?;
        match self.known_hand.iter().position(|&known| known == card) {
            Some(at) => drop(self.known_hand.remove(at)),
            None => self.unknown_hand -= 1,
        }
        Ok(())
    }

    pub(super) fn take_from_deck(&mut self, card: Option<CardId>, cards: &Cards) -> Result<(), Violation> {
        Rule::BadChoice.require(self.deck > 0, || format!("Seat {}'s deck is empty.", self.seat))?;
        card.map_or(Ok(()), |card| self.require_unseen(card, cards))?;
        self.deck -= 1;
        Ok(())
    }

    pub(super) fn take_from_ruins(&mut self, card: CardId, cards: &Cards) -> Result<(), Violation> {
        let at = self.ruins.iter().rposition(|&ruined| ruined == card);
        let missing = || Rule::BadChoice.broken(format!("{} is not in seat {}'s Ruins.", cards[card].name, self.seat));
        self.ruins.remove(at.ok_or_else(missing)?);
        Ok(())
    }

    pub(super) fn add_to_hand(&mut self, card: Option<CardId>) {
        match card {
            Some(card) => self.known_hand.push(card),
            None => self.unknown_hand += 1,
        }
    }

    /// The zone that `card` would take.
    pub(super) fn room_for(&self, card: CardId, cards: &Cards) -> Result<usize, Violation> {
        if cards[card].is_large()
            && let Some((zone, large)) = self.creatures().find(|(_, creature)| cards[creature.card].is_large())
        {
            let name = &cards[large.card].name;
            return Err(Rule::OneLarge
                .broken(format!("{name} is in {zone}, and a player controls one Large creature at most.")));
        }
        let empty = self.field.iter().position(Option::is_none);
        empty.ok_or_else(|| Rule::ZonesFull.broken(format!("All six of seat {}'s zones are taken.", self.seat)))
    }

    pub(super) fn put_on_field(&mut self, card: CardId, cards: &Cards) -> Result<(), Violation> {
        let zone = self.room_for(card, cards)?;
        self.field[zone] = Some(Creature { card, lasting: 0, this_turn: 0, attacked: false });
        self.unchecked |= 1 << zone;
        Ok(())
    }

    pub(super) fn destroy(&mut self, zone: Zone) {
        self.ruins.extend(self.field[zone.index()].take().map(|creature| creature.card));
    }

    pub(super) fn change_life(&mut self, by: i32) {
        self.life = self.life.saturating_add(by).max(0);
    }
}

impl Creature {
    pub(super) fn strengthen(&mut self, by: i32, this_turn: bool) {
        // Far past any real game, and far enough from overflow that strengths can simply be added up.
        const BOUND: i32 = 100_000_000;
        let change = if this_turn { &mut self.this_turn } else { &mut self.lasting };
        *change = (*change + by).clamp(-BOUND, BOUND);
    }
}
