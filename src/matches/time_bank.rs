//! Online time banks. A bank runs while the game waits for its player, and each event charges the time since the last.

use chrono::Duration;

use super::{Event, Match, Reason, Stage};
use crate::common::Time;
use crate::rules::Seat;

#[derive(Debug, Clone)]
pub struct Banks {
    /// Once all have been ready.
    pub started: bool,
    /// The time up to which they have been charged.
    pub since: Time,
    pub used: [Duration; 4],
    /// All the outages that this match has sat through.
    pub credited: Duration,
    /// When the time to get ready began, put off by the calls that have held it up.
    pub(super) ready_from: Time,
}

impl Banks {
    pub(super) fn full(since: Time) -> Self {
        Self { started: false, since, used: [Duration::zero(); 4], credited: Duration::zero(), ready_from: since }
    }
}

impl Match {
    /// What was left of a seat's bank at `banks.since`.
    pub fn bank(&self, seat: Seat) -> Option<Duration> {
        let minutes = self.terms.online.bank_minutes?.saturating_add(self.extra_minutes);
        Some((Duration::minutes(minutes.into()) - self.banks.used[seat.index()]).max(Duration::zero()))
    }

    /// A call stops the banks until a judge has answered it. A friendly match may have nobody to answer.
    pub fn is_paused(&self) -> bool {
        self.terms.tournament.is_some() && self.open_calls().any(|call| call.appeal.is_none())
    }

    /// Whether those whom this game waits for can run out of time.
    pub(super) fn is_timed(&self, game: usize) -> bool {
        let online = &self.terms.online;
        let minutes = if self.banks.started { online.bank_minutes } else { online.ready_minutes };
        // Where the players may go back to paper cards, nobody is bound to get ready.
        minutes.is_some() && (online.required || self.stage(game) != Some(Stage::Readying))
    }

    /// When each seat that the match is waiting for would lose it.
    pub fn deadlines(&self) -> Vec<(Seat, Time)> {
        let online = &self.terms.online;
        let Some(game) = self.current_game().filter(|&game| self.is_timed(game) && !self.is_paused()) else {
            return Vec::new();
        };
        let deadline = |seat| match online.ready_minutes.filter(|_| !self.banks.started) {
            Some(minutes) => self.ends(Some(self.banks.ready_from + Duration::minutes(minutes.into()))),
            None => self.banks.since.checked_add_signed(self.bank(seat)?),
        };
        self.waiting_for(game)
            .into_iter()
            .filter(|seat| !self.retired.contains_key(seat))
            .filter_map(|seat| Some((seat, deadline(seat)?)))
            .collect()
    }

    pub fn deadline(&self) -> Option<Time> {
        self.deadlines().into_iter().map(|(_, deadline)| deadline).min()
    }

    pub(super) fn charge(&mut self, until: Time, outage: Duration) {
        let spent = (until - self.banks.since - outage).max(Duration::zero());
        if self.banks.started {
            for (seat, _) in self.deadlines() {
                self.banks.used[seat.index()] += spent;
            }
        } else if self.is_paused() {
            self.banks.ready_from += spent;
        }
        self.banks.credited += outage;
        self.banks.since = until;
    }

    /// What follows if a deadline has passed: those whose time ran out first lose the match.
    pub fn time_out(&self, now: Time) -> Vec<Event> {
        let Some(first) = self.deadline().filter(|&first| first <= now) else { return Vec::new() };
        let seats: Vec<Seat> =
            self.deadlines().into_iter().filter(|(_, at)| *at == first).map(|(seat, _)| seat).collect();
        let gone = [self.barred(None), seats.clone()].concat();
        let reason = if self.banks.started { Reason::Time } else { Reason::NoShow };
        let result = self.forfeited_by(&gone, reason).map(|result| Event::ResultDeclared { result });
        [Event::SeatsRetired { seats, reason }].into_iter().chain(result).collect()
    }
}
