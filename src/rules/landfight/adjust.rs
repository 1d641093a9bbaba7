//! Adjustments: changes that a `manual` card or a judge calls for. The engine keeps the board sound, and no more.

use super::effects::Task;
use super::player::Creature;
use super::{Adjustment, LandFight, Place, Zone};
use crate::rules::{CardId, Game, Rule, Seat, Violation};

impl LandFight {
    /// The `manual` cards that an adjustment may cite now: Lands and creatures in play, and this turn's Boosts.
    pub fn citable(&self) -> Vec<CardId> {
        let players = self.players.iter().filter(|player| player.is_in());
        let in_play =
            players.flat_map(|player| player.creatures().map(|(_, creature)| creature.card).chain([player.land]));
        let mut cards: Vec<CardId> = in_play.filter(|&card| self.cards[card].is_manual()).collect();
        cards.extend(&self.manual_played);
        cards.sort_unstable();
        cards.dedup();
        cards
    }

    pub(super) fn adjust(&mut self, change: &Adjustment, cites: Option<&str>) -> Result<(), Violation> {
        self.require_rest()?;
        if let Some(name) = cites {
            let in_play = self.citable().contains(&self.cards.require(name)?);
            Rule::BadChoice.require(in_play, || format!("{name} is not a manual card that is in play."))?;
            self.manual_at_work = true;
        }
        match *change {
            Adjustment::Life { seat, by } => {
                self.require_in(seat)?;
                self.players[seat.index()].change_life(by.into());
            }
            Adjustment::Strength { zone, by, this_turn } => self.adjusted(zone)?.strengthen(by.into(), this_turn),
            Adjustment::Ready { zone } => self.adjusted(zone)?.attacked = false,
            Adjustment::Move { seat, card: None, from: Place::Deck, to: Place::Hand } if self.dealt => {
                self.require_in(seat)?;
                Rule::BadChoice.require(self.player(seat).deck > 0, || format!("Seat {seat}'s deck is empty."))?;
                self.agenda.push(Task::Draw { seat, count: 1 });
            }
            Adjustment::Move { card: None, from: Place::Deck | Place::Hand, .. } if self.dealt => {
                return Err(Rule::BadChoice.broken("Name the card: online, only a draw moves one unseen."));
            }
            Adjustment::Move { seat, ref card, from, to } => {
                self.require_in(seat)?;
                let card = card.as_ref().map(|name| self.cards.require(name)).transpose()?;
                let card = self.lift(seat, card, from)?;
                self.lay(seat, card, to)?;
            }
        }
        Ok(())
    }

    fn adjusted(&mut self, zone: Zone) -> Result<&mut Creature, Violation> {
        self.creature_mut(zone).ok_or_else(|| Rule::BadChoice.broken(format!("{zone} is empty.")))
    }

    fn lift(&mut self, seat: Seat, card: Option<CardId>, from: Place) -> Result<Option<CardId>, Violation> {
        let (player, cards) = self.player_mut(seat);
        match (from, card) {
            (Place::Deck, _) => player.take_from_deck(card, cards)?,
            (Place::Hand, Some(card)) => player.take_from_hand(card, cards)?,
            (Place::Hand, None) => {
                Rule::NotInHand.require(player.hand() > 0, || format!("Seat {seat}'s hand is empty."))?;
                // Any of the known cards may be the one that left, so none is known any longer.
                player.unknown_hand = player.hand() - 1;
                player.known_hand.clear();
            }
            (Place::Ruins, Some(card)) => player.take_from_ruins(card, cards)?,
            (Place::Zone(zone), _) => {
                let lifted = player.field[zone.index()].take().map(|creature| creature.card);
                let there = zone.seat == seat && lifted.is_some() && (card.is_none() || card == lifted);
                Rule::BadChoice.require(there, || format!("Seat {seat} has no such creature in {zone}."))?;
                return Ok(lifted);
            }
            (Place::Ruins, None) => return Err(unnamed()),
            (Place::Field, _) => return Err(Rule::BadChoice.broken("Name the zone that the creature leaves.")),
        }
        Ok(card)
    }

    fn lay(&mut self, seat: Seat, card: Option<CardId>, to: Place) -> Result<(), Violation> {
        let (player, cards) = self.player_mut(seat);
        match to {
            Place::Deck => player.deck += 1,
            Place::Hand => player.add_to_hand(card),
            Place::Ruins => player.ruins.push(card.ok_or_else(unnamed)?),
            Place::Field => {
                let card = card.ok_or_else(unnamed)?;
                Rule::WrongKind
                    .require(cards[card].size().is_some(), || format!("{} is not a creature.", cards[card].name))?;
                player.put_on_field(card, cards)?;
            }
            Place::Zone(_) => {
                return Err(Rule::BadChoice.broken("Move it to the field: it takes the lowest empty zone."));
            }
        }
        Ok(())
    }
}

fn unnamed() -> Violation {
    Rule::BadChoice.broken("Name the card: everyone can see it there.")
}
