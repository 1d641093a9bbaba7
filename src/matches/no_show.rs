//! Who did not come. A score of two players says so by its reason, but a pod plays on and has an ordinary result.

use super::{Conditions, Event, GameRecord, Match, MatchResult, Reason, Refusal, require};
use crate::common::PersonId;
use crate::rules::Seat;

impl Match {
    pub fn no_shows(&self) -> Vec<Seat> {
        self.terms.seats().filter(|&seat| self.is_no_show(seat)).collect()
    }

    pub fn is_no_show(&self, seat: Seat) -> bool {
        self.retired.get(&seat) == Some(&Reason::NoShow)
    }

    pub(super) fn withdraw_no_show(&self, seat: Seat, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        require(given.party.is_staff(), Refusal::Forbidden, "Only staff take a no-show back.")?;
        require(self.is_no_show(seat), Refusal::NotNow, "That player is not marked as a no-show.")?;
        let (possible, otherwise) = match self.result() {
            Some(result) => (result.reason != Reason::NoShow, "The match was decided by it, so correct the result."),
            None => (self.can_be_rejoined(), "The record has gone on without them, so they cannot join this match."),
        };
        require(possible, Refusal::NotNow, otherwise)?;
        Ok(vec![Event::SeatReturned { seat }])
    }

    fn can_be_rejoined(&self) -> bool {
        let on_paper = |game: &GameRecord| game.is_unbegun() && game.dealer.is_none();
        !self.terms.online.required && self.games.iter().all(on_paper)
    }

    /// Gives back their seat in a pod to one who had left the tournament, and has returned to it.
    pub fn seat_again(&self, player: PersonId) -> Option<Event> {
        let mut left = self.retired.iter().filter(|(_, reason)| **reason != Reason::NoShow);
        let (&seat, _) = left.find(|(seat, _)| self.player(**seat) == player)?;
        self.can_be_rejoined().then_some(Event::SeatReturned { seat })
    }

    /// A seat keeps the first reason that it left for.
    pub(super) fn retire(&mut self, seats: Vec<Seat>, reason: Reason) {
        for seat in seats {
            self.retired.entry(seat).or_insert(reason);
        }
    }

    /// Follows a change of the result. Whoever won was there.
    pub(super) fn revise_no_shows(&mut self, before: Option<&MatchResult>, after: Option<&MatchResult>) {
        if before.is_some_and(|result| result.reason == Reason::NoShow) {
            self.retired.clear();
        }
        let Some(result) = after else { return };
        if result.reason == Reason::NoShow {
            let barred = self.barred(None);
            self.retire(self.terms.seats().filter(|seat| !barred.contains(seat)).collect(), Reason::NoShow);
        }
        self.retired.retain(|seat, reason| *reason == Reason::NoShow && !result.winners.contains(seat));
    }
}
