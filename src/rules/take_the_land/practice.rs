//! The practice opponent. It favours the Numbers that beat the most of what the others still hold.

use super::{Action, NUMBERS, TakeTheLand, Turn};
use crate::rules::{Game, Seat};

impl TakeTheLand {
    pub(in crate::rules) fn sensible_action(&self, seat: Seat, dice: u32) -> Option<Action> {
        let weight = |action: &Action| match *action {
            Action::Play { number, .. } | Action::FaceDown { number: Some(number), .. } => {
                self.promise(seat, number as u8).pow(3) + 1
            }
            Action::Turn { .. } => 1,
            _ => 0,
        };
        let weighed: Vec<(u32, Action)> =
            self.legal_actions(seat).into_iter().map(|action| (weight(&action), action)).collect();
        let mut left = dice.checked_rem(weighed.iter().map(|(weight, _)| weight).sum())?;
        let drawn = |(weight, _): &(u32, Action)| left.checked_sub(*weight).map(|rest| left = rest).is_none();
        weighed.into_iter().find(drawn).map(|(_, action)| action)
    }

    /// How many of the others' unspent Numbers this one does well against, one to one.
    fn promise(&self, seat: Seat, number: u8) -> u32 {
        let Some(turn) = self.open_turn() else { return 0 };
        let others = self.seats_in().filter(|&other| other != seat);
        let threats = others.flat_map(|other| {
            NUMBERS.filter(move |&theirs| !self.has_spent(other, theirs)).map(move |theirs| (other, theirs))
        });
        let does_well = |&(other, theirs): &(Seat, u8)| {
            let mut numbers = [None; 4];
            (numbers[seat.index()], numbers[other.index()]) = (Some(number), Some(theirs));
            (self.battle(&Turn { numbers, ..*turn }) == Some(seat)) == (self.lands()[turn.land].worth > 0)
        };
        threats.filter(does_well).count() as u32
    }
}
