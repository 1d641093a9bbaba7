//! Folding in what a ruling does to its match.

use super::{GameRecord, Match, Remedy, Ruling, Verdict};
use crate::common::Stamp;
use crate::rules::Action;

impl Match {
    /// A game that an overturning puts back to before the call of time counts its extra turns from where it then stands.
    pub(super) fn apply_remedies(
        &mut self,
        stamp: Stamp,
        remedies: &[Remedy],
        verdict: Option<Verdict>,
    ) -> Result<(), String> {
        let overturned = verdict.filter(|verdict| !verdict.upheld).and_then(|verdict| self.ruling(verdict.ruling));
        let is_before_call = |ruling: &&Ruling| self.time_called && ruling.stamp.number < self.last_time_call;
        let put_back = overturned.filter(is_before_call).and_then(Ruling::game);
        let (extensions, others): (Vec<_>, Vec<_>) =
            remedies.iter().cloned().partition(|remedy| matches!(remedy, Remedy::MoreTime { .. }));
        if let Some(game) = put_back {
            self.time_called = false;
            self.game_mut(game)?.play.iter_mut().for_each(|play| play.last_turn = None);
        }
        others.into_iter().try_for_each(|remedy| self.remedy(stamp, remedy))?;
        if let Some(game) = put_back {
            self.time_called = true;
            self.count_extra_turns(game);
        }
        extensions.into_iter().try_for_each(|remedy| self.remedy(stamp, remedy))
    }

    pub(super) fn remedy(&mut self, stamp: Stamp, remedy: Remedy) -> Result<(), String> {
        match remedy {
            Remedy::Rewind { game, keep } => {
                self.reopen(stamp);
                self.rewind(game, stamp, keep)?;
            }
            Remedy::Penalty(penalty) if penalty.seat.index() >= self.terms.players.len() => {
                return Err("an empty seat is penalized".into());
            }
            Remedy::Penalty(_) => {}
            Remedy::Resume {} => self.reopen(stamp),
            Remedy::Adjust { game, action } => self.impose(game, stamp, action, None)?,
            Remedy::Restore { game, step: index } => {
                let step =
                    self.play(game).and_then(|play| play.steps.get(index)).ok_or("it restores no action")?.clone();
                self.impose(game, stamp, step.action.clone(), step.hidden.clone())?;
                self.game_mut(game)?
                    .play
                    .iter_mut()
                    .for_each(|play| play.mark_restored(step.restores.unwrap_or(index)));
            }
            Remedy::GameResult { game, winners } => {
                self.reopen(stamp);
                self.declare_game(game, stamp, winners, true)?;
            }
            Remedy::MatchResult { result } => self.declare(stamp, Some(result)),
            Remedy::MoreTime { minutes } => {
                self.extra_minutes = self.extra_minutes.saturating_add(minutes);
                // An extension takes back a call of time, unless the match has been settled under it.
                if self.result().is_none() {
                    self.take_back_time(stamp)?;
                }
            }
        }
        Ok(())
    }

    /// A game that time had ended goes on, unless its players have confirmed that ending.
    fn take_back_time(&mut self, stamp: Stamp) -> Result<(), String> {
        self.time_called = false;
        for game in 1..=self.games.len() {
            let GameRecord { play: Some(play), ending, .. } = self.game_mut(game)? else { continue };
            let by_time = play.last_turn.take().is_some_and(|last| play.position.timed_turn() > Some(last));
            if by_time && ending.as_ref().is_some_and(|ending| !ending.confirmed && !ending.declared) {
                self.change_game(game, stamp)?;
                self.read_board(game);
            }
        }
        Ok(())
    }

    /// An action by a ruling. Whatever pile it touches is shuffled before the next card is dealt.
    fn impose(&mut self, game: usize, stamp: Stamp, action: Action, hidden: Option<Action>) -> Result<(), String> {
        self.take(game, stamp, action, hidden)?;
        let record = self.change_game(game, stamp)?;
        record.ending.iter_mut().for_each(|ending| ending.confirmed = true);
        if let (Some(dealer), Some(pile)) =
            (&mut record.dealer, record.play.as_ref().and_then(|play| play.steps.last()?.pile))
        {
            dealer.disturb(pile);
        }
        Ok(())
    }

    /// The players may have to get ready anew, so their time for that begins again.
    fn reopen(&mut self, stamp: Stamp) {
        self.declare(stamp, None);
        self.banks.ready_from = stamp.at;
    }
}
