//! The practice opponent. It looks one card or attack ahead, and is given no more than its own seat may know.

use super::effects::Need;
use super::{Action, Choice, LandFight, Player};
use crate::rules::{Game, Seat};

/// How many of a card's choices and rolls are thought through.
const DEPTH: u8 = 3;
/// A card in hand, where a point of Land Life is 10.
const CARD: i64 = 25;

impl LandFight {
    pub(in crate::rules) fn sensible_action(&self, seat: Seat) -> Option<Action> {
        if !self.waiting_for().contains(&seat) {
            return None;
        }
        let mut actions = self.legal_actions(seat);
        actions.retain(|action| !matches!(action, Action::Concede { .. }));
        let (yielding, doing): (Vec<_>, Vec<_>) =
            actions.into_iter().partition(|action| matches!(action, Action::Pass { .. } | Action::End { .. }));
        // At the table nothing asks it to leave the Boost phase, so its cards must come before its attacks.
        let (attacks, cards): (Vec<_>, Vec<_>) =
            doing.into_iter().partition(|action| matches!(action, Action::Attack { .. }));
        let least = if self.awaited().is_some() { i64::MIN } else { self.worth_to(seat) };
        let best = |actions: Vec<Action>| {
            let weighed =
                actions.into_iter().filter_map(|action| Some((self.after(&action).ok()?.outlook(seat, DEPTH), action)));
            weighed.filter(|(worth, _)| *worth > least).max_by_key(|(worth, _)| *worth).map(|(_, action)| action)
        };
        best(cards).or_else(|| best(attacks)).or_else(|| yielding.into_iter().next())
    }

    /// The position's worth once the card being resolved has finished.
    fn outlook(&self, seat: Seat, depth: u8) -> i64 {
        let Some(awaited) = self.awaited() else { return self.worth_to(seat) };
        let then = |action: Action, depth| self.after(&action).ok().map(|next| next.outlook(seat, depth));
        let answer = |choice| Action::Choose { seat: awaited.seat, choice };
        let outlook = match awaited.need {
            Need::Draw => then(Action::Deal { seat: awaited.seat, card: None }, depth),
            _ if depth == 0 => None,
            Need::Die => {
                let roll = |value| if awaited.by_dealer { Action::Roll { value } } else { answer(Choice::Die(value)) };
                Some((1..=6).filter_map(|value| then(roll(value), depth - 1)).sum::<i64>() / 6)
            }
            // Which card goes is its owner's affair; that one goes is what counts.
            Need::FromHand if awaited.seat != seat => Some(self.worth_to(seat) + CARD),
            Need::FromHand if depth < DEPTH => Some(self.worth_to(seat) - CARD),
            _ => self
                .candidates(seat)
                .into_iter()
                .filter(|action| matches!(action, Action::Choose { .. }))
                .filter_map(|action| then(action, depth - 1))
                .max(),
        };
        outlook.unwrap_or_else(|| self.worth_to(seat))
    }

    fn worth_to(&self, seat: Seat) -> i64 {
        let side =
            |player: &Player| if player.seat == seat { self.side_worth(player) } else { -self.side_worth(player) };
        self.players.iter().map(side).sum()
    }

    fn side_worth(&self, player: &Player) -> i64 {
        if !player.is_in() {
            return -1_000_000;
        }
        let creatures = player.creatures().map(|(_, creature)| {
            let (now, fleeting) = (i64::from(self.strength(creature)), i64::from(creature.this_turn));
            let will_attack = player.seat == self.turn && !creature.attacked;
            60 + 20 * (now - fleeting) + if will_attack { 12 * fleeting } else { 0 }
        });
        let life = i64::from(player.life);
        // The last points of Land Life and the last cards of the deck count for more than the first.
        let reserves = 10 * life + 15 * life.min(8) + 40 * i64::from(player.deck.min(6));
        creatures.sum::<i64>() + reserves + CARD * i64::from(player.hand())
    }
}
