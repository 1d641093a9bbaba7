//! What the tournament's page tells a player of their match that only the match's own record knows.

use super::PairingView;
use crate::common::Time;
use crate::matches::{Match, Party, Penalty, Ruling, Sanction};
use crate::rules::Seat;

#[derive(Debug)]
pub struct OwnTable {
    /// With any time that a judge has added.
    pub ends_at: Option<Time>,
    /// Whose word the result is waiting for.
    pub awaited: Option<&'static str>,
    /// Their penalties in this match that stand.
    pub sanctions: Vec<Sanction>,
}

impl OwnTable {
    /// `None` unless the viewer sits at that table.
    pub fn of(record: &Match, pairing: &PairingView) -> Option<Self> {
        let seat = Seat::ALL[pairing.own_seat?];
        let party = Party::Player(seat);
        let is_yours = record.report_to_confirm(party).is_some() || !record.games_to_confirm(party).is_empty();
        let awaited = if is_yours && !record.has_left(party) {
            "A result is waiting for you to confirm it."
        } else {
            "The result is entered, and counts once it is confirmed."
        };
        let penalties = record.standing_rulings().filter_map(Ruling::penalty).filter(|penalty| penalty.seat == seat);
        Some(Self {
            ends_at: pairing.ends_at.and_then(|ends| record.ends(Some(ends))),
            awaited: record.unanswered_since().map(|_| awaited),
            sanctions: penalties.map(Penalty::sanction).collect(),
        })
    }
}
