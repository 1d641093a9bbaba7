//! LandFight! as the dealer of an online game sees it.

use super::effects::Need;
use super::{Action, Adjustment, LandFight, Phase, Place};
use crate::rules::{Name, Owed, Pile, Seat};

impl LandFight {
    pub(in crate::rules) fn owed(&self) -> Option<Owed> {
        let awaited = self.awaited().filter(|awaited| awaited.by_dealer)?;
        Some(if matches!(awaited.need, Need::Die) { Owed::Die } else { Owed::TopCard(Pile::Deck(awaited.seat)) })
    }

    /// The cards of a seat's deck, if its list and its whole hand are known.
    pub(in crate::rules) fn undealt(&self, seat: Seat) -> Option<Vec<Name>> {
        let player = self.players.get(seat.index()).filter(|player| player.unknown_hand == 0)?;
        let left = player.list.as_ref()?.without(&self.seen(seat));
        Some(
            left.iter().flat_map(|(card, copies)| std::iter::repeat_n(card.clone(), copies.min(50) as usize)).collect(),
        )
    }

    pub(in crate::rules) fn disturbed_by(&self, action: &Action) -> Option<Seat> {
        match *action {
            Action::Choose { seat, .. } if self.is_searching() => Some(seat),
            Action::Adjust { change: Adjustment::Move { seat, ref card, from, to }, .. } => {
                (to == Place::Deck || (from == Place::Deck && card.is_some())).then_some(seat)
            }
            _ => None,
        }
    }

    pub fn is_searching(&self) -> bool {
        self.awaited().is_some_and(|awaited| matches!(awaited.need, Need::FromDeck(..)))
    }

    pub(in crate::rules) fn waiting_for(&self) -> Vec<Seat> {
        match (self.awaited(), self.phase) {
            (Some(awaited), _) => (!awaited.by_dealer).then_some(awaited.seat).into_iter().collect(),
            (None, Phase::Leaving { passed }) => self.seats_in().filter(|seat| !passed[seat.index()]).collect(),
            (None, _) => vec![self.turn],
        }
    }

    pub(in crate::rules) fn with_own(&self, seat: Seat, known: &Self) -> Self {
        let mut view = self.clone();
        view.players[seat.index()] = known.player(seat).clone();
        view
    }
}

impl Action {
    /// A card and each of its choices as actions of their own.
    pub(in crate::rules) fn steps(mut self) -> Vec<Self> {
        let (Self::Summon { seat, choices, .. } | Self::Play { seat, choices, .. }) = &mut self else {
            return vec![self];
        };
        let (seat, choices) = (*seat, std::mem::take(choices));
        [self].into_iter().chain(choices.into_iter().map(|choice| Self::Choose { seat, choice })).collect()
    }

    pub(in crate::rules) fn asks_about(&self) -> Option<Seat> {
        match *self {
            Self::Adjust {
                change: Adjustment::Move { seat, card: Some(_), from: Place::Deck | Place::Hand, .. },
                ..
            } => Some(seat),
            _ => None,
        }
    }
}
