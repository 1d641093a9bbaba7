//! How a recorded game ends: by its rules, or by the end-of-time procedure.

use super::game_record::Ending;
use super::{GameRecord, Match, MatchResult, Play, Reason};
use crate::rules::{Position, Seat};

/// What, beside its rules, decides when a game is over.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stakes {
    /// Once time is called: the last turn that is played in any case.
    pub last_turn: Option<u32>,
    /// A draw would leave a bracket match level.
    pub must_decide: bool,
}

impl Stakes {
    /// The winners once an action in the turn `taken_in` has led to `position`.
    pub fn winners(self, taken_in: Option<u32>, position: &Position) -> Option<Vec<Seat>> {
        let overtime = self.last_turn.zip(position.timed_turn()).filter(|(last, turn)| turn > last);
        let Some((last, turn)) = overtime else { return position.winners() };
        // Time comes before the next turn's draw, which could put a player out.
        let ended = taken_in.filter(|&taken_in| taken_in < turn);
        let after_turn = ended.and_then(|ended| self.winners_at_time(position, ended.max(last)));
        // A card resolves wholly, though it may take several steps.
        let at_rest = position.require_rest().is_ok() && !position.has_manual_at_work();
        let after_card = || self.winners_at_time(position, turn).filter(|_| at_rest);
        after_turn.or_else(|| position.winners()).or_else(after_card)
    }

    /// Those who are out by this turn share no draw.
    fn winners_at_time(self, position: &Position, turn: u32) -> Option<Vec<Seat>> {
        let (survivors, scores) = (position.survivors(turn), position.scores());
        if !self.must_decide {
            return Some(if survivors.len() == scores.len() { Vec::new() } else { survivors });
        }
        let best = survivors.iter().map(|seat| scores[seat.index()]).max()?;
        let leaders: Vec<Seat> = survivors.into_iter().filter(|seat| scores[seat.index()] == best).collect();
        (leaders.len() == 1).then_some(leaders)
    }
}

impl Play {
    /// How many turns follow this one, once time is called. It is below zero while a level game goes on to a leader.
    pub fn turns_left(&self) -> Option<i64> {
        Some(i64::from(self.last_turn?) - i64::from(self.position.timed_turn()?))
    }
}

impl Match {
    /// For a game that has no ending, and stands at this position.
    pub(super) fn stakes(&self, game: usize, position: &Position) -> Stakes {
        let is_level = || MatchResult::by_games(self.tally(false).0, 0, Reason::Time).winner().is_none();
        let last_turn = self.last_turn(game, position);
        Stakes { last_turn, must_decide: last_turn.is_some() && self.terms.decisive && is_level() }
    }

    /// A game that was over or not yet begun when time was called counts its extra turns from where play starts again.
    fn last_turn(&self, game: usize, position: &Position) -> Option<u32> {
        let from_here =
            || Some(position.timed_turn().filter(|_| self.time_called)? + u32::from(self.terms.extra_turns));
        self.play(game).and_then(|play| play.last_turn).or_else(from_here)
    }

    /// Gives a game the ending that its board shows, on the word of whoever entered its last action.
    pub(super) fn read_board(&mut self, game: usize) {
        self.games[game - 1].ending = None;
        let Some(play) = self.play(game) else { return };
        let stakes = self.stakes(game, &play.position);
        let winners = play.standing().next_back().and_then(|last| stakes.winners(last.turn, &play.position));
        let ending = winners.map(|winners| {
            // The server's own actions, which put absent players out, are nobody's word.
            let entered_by = play.standing().rev().find_map(|step| step.stamp.actor);
            Ending { winners, entered_by, confirmed: false, declared: false }
        });
        self.games[game - 1].ending = ending;
        self.count_extra_turns(game);
    }

    /// Fixes the last turn of an unfinished game, once time is called.
    pub(super) fn count_extra_turns(&mut self, game: usize) {
        let last_turn = self.play(game).and_then(|play| self.last_turn(game, &play.position));
        if let GameRecord { play: Some(play), ending: None, .. } = &mut self.games[game - 1] {
            play.last_turn = last_turn;
        }
    }
}
