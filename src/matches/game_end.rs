//! How a recorded game ends: by its rules, or by the end-of-time procedure.

use super::Play;
use super::game_record::Ending;
use crate::rules::{Position, Seat};

impl Play {
    /// Gives the game the rest of this turn and so many more.
    pub(super) fn call_time(&mut self, extra_turns: u8) {
        self.last_turn = self.position.timed_turn().map(|turn| turn + u32::from(extra_turns));
    }

    /// How many turns follow this one, once time is called. It is below zero while a level game goes on to a leader.
    pub fn turns_left(&self) -> Option<i64> {
        Some(i64::from(self.last_turn?) - i64::from(self.position.timed_turn()?))
    }

    /// The ending that the board gives, on the word of whoever entered its last action.
    pub(super) fn ending(&self, must_decide: bool) -> Option<Ending> {
        let last = self.standing().next_back()?;
        let winners = self.winners(last.turn, &self.position, must_decide)?;
        Some(Ending { winners, entered_by: last.stamp.actor, confirmed: false, declared: false })
    }

    /// The winners once an action in the turn `taken_in` has led to `position`.
    /// `must_decide` when a draw would leave a bracket match level.
    pub(super) fn winners(&self, taken_in: Option<u32>, position: &Position, must_decide: bool) -> Option<Vec<Seat>> {
        let overtime = self.last_turn.zip(position.timed_turn()).filter(|(last, turn)| turn > last);
        let Some((last, turn)) = overtime else { return position.winners() };
        let at_time = |turn| self.winners_at_time(position, position.survivors(turn), must_decide);
        // Time comes before the next turn's draw, which could put a player out.
        let ended_last_turn = taken_in.is_some_and(|taken_in| taken_in <= last);
        ended_last_turn.then(|| at_time(last)).flatten().or_else(|| position.winners()).or_else(|| at_time(turn))
    }

    /// Those who are out share no draw.
    fn winners_at_time(&self, position: &Position, survivors: Vec<Seat>, must_decide: bool) -> Option<Vec<Seat>> {
        if !must_decide {
            return Some(if survivors.len() == self.setup.players() { Vec::new() } else { survivors });
        }
        let scores = position.scores();
        let best = survivors.iter().map(|seat| scores[seat.index()]).max()?;
        let leaders: Vec<Seat> = survivors.into_iter().filter(|seat| scores[seat.index()] == best).collect();
        (leaders.len() == 1).then_some(leaders)
    }
}
