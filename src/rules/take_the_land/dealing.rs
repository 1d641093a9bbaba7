//! Take The Land as the dealer of an online game sees it.

use super::{Action, TakeTheLand};
use crate::rules::{self, Owed, Pile, Seat};

impl TakeTheLand {
    pub(in crate::rules) fn owed(&self) -> Option<Owed> {
        let Some(turn) = self.open_turn() else { return (!self.is_over()).then_some(Owed::TopCard(Pile::Lands)) };
        let seat = self.seats_in().find(|seat| turn.numbers[seat.index()].is_none()).filter(|_| !self.is_over())?;
        let number = self.lying(seat).flatten().filter(|_| self.yet_to_play().next().is_none())?.into();
        Some(Owed::Showing(rules::Action::TakeTheLand(Action::Play { seat, number })))
    }

    pub fn yet_to_play(&self) -> impl Iterator<Item = Seat> {
        let unplayed = |seat: &Seat| self.open_turn().is_some_and(|turn| turn.numbers[seat.index()].is_none());
        self.seats_in().filter(unplayed).filter(|seat| self.down[seat.index()].is_none())
    }

    /// The card that a seat has lying face down, with its Number if that is known.
    pub fn lying(&self, seat: Seat) -> Option<Option<u8>> {
        self.down[seat.index()].filter(|_| self.open_turn().is_some_and(|turn| turn.numbers[seat.index()].is_none()))
    }

    pub(in crate::rules) fn with_own(&self, seat: Seat, known: &Self) -> Self {
        let mut view = self.clone();
        view.down[seat.index()] = known.down[seat.index()];
        view
    }
}
