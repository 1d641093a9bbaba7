//! Appeals. An overturning is one more ruling, whose remedies put back what the first one changed.

use serde::{Deserialize, Serialize};

use super::judging::{LONGEST_TEXT, public_reason};
use super::{
    Call, Conditions, Event, GameRecord, Match, MatchResult, Party, Reason, Refusal, Remedy, Role, Ruling, free_text,
    require,
};
use crate::common::{Audience, EventNumber};
use crate::rules::Seat;

/// The head judge's answer to the appeal against a ruling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub ruling: EventNumber,
    pub upheld: bool,
}

/// What a ruling found, kept so that it can be put back.
#[derive(Debug, Clone)]
pub struct Found {
    pub(super) declared: Option<MatchResult>,
    /// The game being played or due next.
    pub(super) game: Option<usize>,
    /// Of the game that the ruling is about.
    pub(super) length: usize,
    /// If they were confirmed or the board shows them. Whoever overturns the ruling vouches for that board.
    pub(super) winners: Option<Vec<Seat>>,
    /// That game had an ending, so it had been played.
    pub(super) ended: bool,
    /// The result that the games gave under a call of time, with `winners` vouched for.
    by_time: Option<MatchResult>,
}

impl Match {
    /// For a ruling that is about to change this game, or none.
    pub(super) fn as_found(&self, number: Option<usize>) -> Found {
        let game = number.and_then(|number| self.game(number));
        let ending = game.and_then(|game| game.ending.as_ref());
        let winners = ending.filter(|ending| ending.confirmed || !ending.declared).map(|ending| ending.winners.clone());
        let counts = |(other, game): (usize, &GameRecord)| {
            game.ending.as_ref().is_none_or(|ending| ending.confirmed) || (Some(other) == number && winners.is_some())
        };
        let all_count = (1..).zip(&self.games).all(counts);
        Found {
            declared: self.declared.clone(),
            game: self.current_game(),
            length: game.and_then(|game| game.play.as_ref()).map_or(0, |play| play.length),
            ended: ending.is_some(),
            by_time: self.result_of_games(false).filter(|result| all_count && result.reason == Reason::Time),
            winners,
        }
    }

    pub fn ruling(&self, event: EventNumber) -> Option<&Ruling> {
        self.rulings.iter().find(|ruling| ruling.stamp.number == event)
    }

    pub fn is_overturned(&self, ruling: &Ruling) -> bool {
        let verdict = Verdict { ruling: ruling.stamp.number, upheld: false };
        self.rulings.iter().any(|later| later.verdict == Some(verdict))
    }

    /// The appeal that the ruling in this event answers.
    pub fn appeal_decided_by(&self, event: EventNumber) -> Option<&Call> {
        let appealed = self.ruling(event)?.verdict?.ruling;
        self.calls.iter().find(|call| call.appeal == Some(appealed))
    }

    /// The rulings that no appeal has overturned.
    pub fn standing_rulings(&self) -> impl Iterator<Item = &Ruling> {
        self.rulings.iter().filter(|ruling| !self.is_overturned(ruling))
    }

    /// A ruling is appealed once, and the answer to an appeal is final.
    pub fn can_be_appealed(&self, ruling: &Ruling) -> bool {
        ruling.verdict.is_none()
            && ruling.serves.is_none()
            && self.calls.iter().all(|call| call.appeal != Some(ruling.stamp.number))
    }

    pub(super) fn appeal(&self, ruling: EventNumber, message: &str, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        require(matches!(given.party, Party::Player(_)), Refusal::Forbidden, "Only the match's players appeal.")?;
        given.require_disputable()?;
        let open = self.ruling(ruling).is_some_and(|ruling| self.can_be_appealed(ruling));
        require(open, Refusal::NotNow, "A ruling is appealed once, and the head judge's answer is final.")?;
        Ok(vec![Event::RulingAppealed {
            ruling,
            message: free_text("An appeal", message, LONGEST_TEXT, Audience::Table)?,
        }])
    }

    /// The remedies that a verdict needs.
    pub(super) fn remedies_for(&self, verdict: Verdict, party: Party) -> Result<Vec<Remedy>, Refusal> {
        require(
            matches!(party, Party::Staff(role) if role >= Role::HeadJudge),
            Refusal::Forbidden,
            "Only the head judge answers an appeal.",
        )?;
        let appealed =
            self.ruling(verdict.ruling).filter(|_| self.open_calls().any(|call| call.appeal == Some(verdict.ruling)));
        let ruling = appealed.ok_or_else(|| Refusal::NotNow("No appeal against that ruling is waiting.".into()))?;
        if verdict.upheld { Ok(Vec::new()) } else { self.undoing(ruling) }
    }

    /// Takes back a penalty that was served here, and has been overturned in the tournament.
    pub(super) fn unserve(&self, ruling: EventNumber, reason: &str) -> Result<Vec<Event>, Refusal> {
        let served = self.ruling(ruling).ok_or_else(|| Refusal::Invalid("This match has no such ruling.".into()))?;
        Ok(vec![Event::RulingMade {
            calls: Vec::new(),
            reason: public_reason(reason)?,
            notes: None,
            remedies: self.undoing(served)?,
            verdict: Some(Verdict { ruling, upheld: false }),
            serves: served.serves,
        }])
    }

    fn undoing(&self, ruling: &Ruling) -> Result<Vec<Remedy>, Refusal> {
        let (made, mut remedies) = (ruling.stamp.number, Vec::new());
        if let Some(game) = ruling.game() {
            let built_on = self.rulings.iter().any(|later| later.stamp.number > made && later.game() == Some(game));
            require(
                !built_on,
                Refusal::NotNow,
                "A later ruling has changed the same game. Let this one stand, and put the game right with a new ruling.",
            )?;
            let kept = ruling
                .remedies
                .iter()
                .find_map(|remedy| if let Remedy::Rewind { keep, .. } = remedy { Some(*keep) } else { None });
            remedies.push(Remedy::Rewind { game, keep: kept.unwrap_or(ruling.found.length) });
            let steps = self.play(game).into_iter().flat_map(|play| play.steps.iter().enumerate());
            let struck = steps.filter(|(_, step)| step.struck_by == Some(made));
            remedies.extend(struck.map(|(step, _)| Remedy::Restore { game, step }));
            remedies.extend(ruling.found.winners.clone().map(|winners| Remedy::GameResult { game, winners }));
        }
        if ruling.sets_result() {
            let declared = self.declared_without(ruling).map(|result| self.reviewed_without(ruling, result));
            remedies.push(declared.map_or(Remedy::Resume {}, |result| Remedy::MatchResult { result }));
        }
        Ok(remedies)
    }

    /// The result to declare once this ruling is overturned. A later ruling's was not appealed, and stays.
    fn declared_without(&self, ruling: &Ruling) -> Option<MatchResult> {
        let is_later = |other: &&Ruling| other.stamp.number > ruling.stamp.number && other.verdict.is_none();
        let mut later = self.standing_rulings().filter(is_later).filter(|later| later.sets_result());
        let still_decides = |later: &Ruling| {
            later.after.is_some() && (later.costs_the_match().is_some() || later.after == self.result())
        };
        if later.any(still_decides) {
            return self.declared.clone();
        }
        // Extra minutes stay, and have taken back the call of time that had settled the match.
        let since = || self.rulings.iter().filter(|other| other.stamp.number >= ruling.stamp.number);
        let extended =
            since().flat_map(|other| &other.remedies).any(|remedy| matches!(remedy, Remedy::MoreTime { .. }));
        let same_games = since().skip(1).all(|other| other.game().is_none());
        let by_time = ruling.found.by_time.clone().filter(|_| extended && same_games);
        self.declared_before(ruling).or(by_time)
    }

    /// What a ruling found declared, unless that came from one which has been overturned since.
    fn declared_before(&self, ruling: &Ruling) -> Option<MatchResult> {
        let found = ruling.found.declared.as_ref()?;
        let previous =
            self.rulings.iter().rfind(|other| other.stamp.number < ruling.stamp.number && other.sets_result());
        match previous.filter(|previous| previous.declared() == Some(found) && self.is_overturned(previous)) {
            Some(previous) => self.declared_before(previous),
            None => Some(found.clone()),
        }
    }
}

impl Ruling {
    /// It declares a result or withdraws one, as any change to a game does.
    fn sets_result(&self) -> bool {
        self.game().is_some()
            || self.remedies.iter().any(|remedy| matches!(remedy, Remedy::MatchResult { .. } | Remedy::Resume {}))
    }

    fn declared(&self) -> Option<&MatchResult> {
        self.remedies
            .iter()
            .rev()
            .find_map(|remedy| if let Remedy::MatchResult { result } = remedy { Some(result) } else { None })
    }
}
