//! Judge calls and rulings. A correction is a ruling that changes the result.

use super::appeal::Found;
use super::{
    Conditions, Event, GameRecord, Match, MatchResult, Party, Penalty, Refusal, Remedy, Score, Verdict, free_text,
    require,
};
use crate::common::{Audience, EventNumber, PersonId, Stamp, Text};
use crate::rules::{Rule, Seat};

pub const LONGEST_TEXT: usize = 2_000;
const MOST_OPEN_CALLS: usize = 5;
const MOST_EXTRA_MINUTES: u32 = 7 * 24 * 60;

#[derive(Debug, Clone)]
pub struct Call {
    pub stamp: Stamp,
    pub game: Option<usize>,
    /// The disputed action's place in that game.
    pub action: Option<usize>,
    pub message: Option<Text>,
    pub rule: Option<Rule>,
    pub unrecorded: Option<Text>,
    /// It came by itself, with a report that another denies.
    pub disagreement: bool,
    /// The scores that stood reported when it came, and those entered while it waited, each with who entered it.
    /// A result clears the reports, and the judge still has to weigh them.
    pub scores: Vec<(Option<PersonId>, MatchResult)>,
    /// The ruling that it appeals, which only the head judge answers.
    pub appeal: Option<EventNumber>,
    pub taken_by: Option<PersonId>,
    pub answered_by: Option<EventNumber>,
    pub withdrawn: bool,
}

#[derive(Debug, Clone)]
pub struct Ruling {
    pub stamp: Stamp,
    pub reason: Text,
    pub notes: Option<Text>,
    pub remedies: Vec<Remedy>,
    pub before: Option<MatchResult>,
    pub after: Option<MatchResult>,
    /// The games that stopped counting, since it had the match won before them.
    pub made_surplus: Vec<usize>,
    pub verdict: Option<Verdict>,
    /// The tournament's event, if this carries out a penalty that was given there. It is appealed there too.
    pub serves: Option<EventNumber>,
    pub(super) found: Found,
}

impl Call {
    pub(super) fn raised(stamp: Stamp, message: Option<Text>) -> Self {
        Self {
            stamp,
            game: None,
            action: None,
            message,
            rule: None,
            unrecorded: None,
            disagreement: false,
            scores: Vec::new(),
            appeal: None,
            taken_by: None,
            answered_by: None,
            withdrawn: false,
        }
    }

    pub fn is_open(&self) -> bool {
        self.answered_by.is_none() && !self.withdrawn
    }

    /// Its scores, unless nobody is at odds over them.
    pub fn disputed_scores(&self) -> &[(Option<PersonId>, MatchResult)] {
        let differ = self.scores.windows(2).any(|pair| !pair[0].1.same_score(&pair[1].1));
        if self.disagreement || differ { &self.scores } else { &[] }
    }
}

impl Remedy {
    pub(super) fn game(&self) -> Option<usize> {
        match self {
            Self::Rewind { game, .. }
            | Self::Adjust { game, .. }
            | Self::Restore { game, .. }
            | Self::GameResult { game, .. } => Some(*game),
            Self::MatchResult { .. } | Self::Penalty(_) | Self::Resume {} | Self::MoreTime { .. } => None,
        }
    }
}

impl Ruling {
    /// The game that it changes.
    pub fn game(&self) -> Option<usize> {
        self.remedies.iter().find_map(Remedy::game)
    }

    pub fn penalty(&self) -> Option<Penalty> {
        self.remedies
            .iter()
            .find_map(|remedy| if let Remedy::Penalty(penalty) = remedy { Some(*penalty) } else { None })
    }

    /// It changed a result that had stood.
    pub fn is_correction(&self) -> bool {
        self.before.is_some() && self.before != self.after
    }
}

/// A ruling as a judge asks for it. With no remedy it is "no change".
#[derive(Debug, Clone, Default)]
pub struct Order {
    pub reason: String,
    pub notes: String,
    /// The game that `keep`, `adjustments` and `game_winners` are about.
    pub game: Option<usize>,
    pub keep: Option<usize>,
    pub adjustments: Vec<String>,
    pub game_winners: Option<Vec<Seat>>,
    pub score: Option<Score>,
    /// Takes back a result that was entered as a score or a forfeit, so that the match goes on.
    pub withdraw_result: bool,
    pub minutes: Option<u32>,
    pub penalty: Option<Penalty>,
    /// It is about something else than the calls that are waiting, as a deck check is.
    pub leave_calls_open: bool,
    /// The answer to an appeal, which brings its own remedies.
    pub verdict: Option<Verdict>,
}

pub fn public_reason(typed: &str) -> Result<Text, Refusal> {
    let reason = free_text("A reason", typed, LONGEST_TEXT, Audience::Everyone)?;
    reason.ok_or_else(|| Refusal::Invalid("Give the reason for the ruling.".into()))
}

pub fn extension(minutes: u32) -> Result<u32, Refusal> {
    let sound = (1..=MOST_EXTRA_MINUTES).contains(&minutes);
    require(sound, Refusal::Invalid, "An extension is from a minute to a week.").map(|()| minutes)
}

impl Match {
    pub fn open_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| call.is_open() && !self.voided)
    }

    /// The game and action at which a judge starts: the one that the call points at, or else the last before it.
    pub fn where_called(&self, call: &Call) -> Option<(usize, usize)> {
        let game = call.game?;
        let before = || Some(self.play(game)?.standing().filter(|step| step.stamp.number < call.stamp.number).count());
        Some((game, call.action.or_else(before)?))
    }

    /// What a call that names no game is about: the one being recorded, or else one whose end awaits confirmation.
    fn game_in_question(&self) -> Option<usize> {
        let awaits =
            |last: &&GameRecord| self.result().is_none() && last.ending.as_ref().is_some_and(|end| !end.confirmed);
        let unconfirmed = || self.games.last().filter(awaits).map(|_| self.games.len());
        self.current_game().filter(|&game| self.play(game).is_some()).or_else(unconfirmed)
    }

    pub(super) fn call_judge(
        &self,
        game: Option<usize>,
        action: Option<usize>,
        message: &str,
    ) -> Result<Vec<Event>, Refusal> {
        require(
            self.open_calls().count() < MOST_OPEN_CALLS,
            Refusal::NotNow,
            "A judge has been called, and is on the way.",
        )?;
        require(game.is_none_or(|game| self.game(game).is_some()), Refusal::Invalid, "This match has no such game.")?;
        let length = game.and_then(|game| self.play(game)).map(|play| play.length);
        require(action <= length, Refusal::Invalid, "That game has no such action.")?;
        let game = game.or_else(|| self.game_in_question());
        let message = free_text("A message", message, LONGEST_TEXT, Audience::Table)?;
        Ok(vec![Event::JudgeCalled { game, action, message, rule: None, unrecorded: None }])
    }

    pub(super) fn take_call(&self, call: EventNumber, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        require(given.party.is_judge(), Refusal::Forbidden, "Only a judge takes a call.")?;
        let free =
            self.open_calls().any(|open| open.stamp.number == call && open.taken_by.is_none() && open.appeal.is_none());
        require(free, Refusal::NotNow, "Another judge has that call, or it has been answered.")?;
        Ok(vec![Event::CallTaken { call }])
    }

    pub(super) fn withdraw_call(&self, call: EventNumber, party: Party) -> Result<Vec<Event>, Refusal> {
        let Party::Player(seat) = party else {
            return Err(Refusal::Forbidden(
                "Players take back their own calls. Staff answer one with a ruling.".into(),
            ));
        };
        let own = |open: &&Call| open.stamp.number == call && open.stamp.actor == Some(self.player(seat));
        let waiting = self.open_calls().find(own).is_some_and(|open| open.taken_by.is_none() && open.appeal.is_none());
        require(waiting, Refusal::NotNow, "Only your own call can be taken back, and only until a judge has it.")?;
        // Otherwise calling and taking it back would be free time to think.
        let online = self.current_game().is_some_and(|game| self.is_bound_online(game));
        require(!online, Refusal::NotNow, "A call stops the time banks, so a judge must answer it.")?;
        require(self.standing_reports().count() < 2, Refusal::NotNow, "The players' reports still disagree.")?;
        Ok(vec![Event::CallWithdrawn { call }])
    }

    pub(super) fn rule(&self, order: &Order, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        require(!matches!(given.party, Party::Player(_)), Refusal::Forbidden, "Nobody rules on their own match.")?;
        let remedies = self.remedies(order, given)?;
        let score_only = matches!(remedies[..], [Remedy::MatchResult { .. } | Remedy::Resume {}]);
        require(
            given.party.is_judge() || score_only,
            Refusal::Forbidden,
            "A scorekeeper can correct a score. Anything else needs a judge.",
        )?;
        let answers = given.party.is_judge() && (order.verdict.is_some() || !order.leave_calls_open);
        Ok(vec![Event::RulingMade {
            calls: self
                .open_calls()
                .filter(|call| answers && call.appeal == order.verdict.map(|verdict| verdict.ruling))
                .map(|call| call.stamp.number)
                .collect(),
            reason: public_reason(&order.reason)?,
            notes: free_text("The notes", &order.notes, LONGEST_TEXT, Audience::Judges)?,
            remedies,
            verdict: order.verdict,
            serves: None,
        }])
    }

    pub(super) fn serve(
        &self,
        serves: EventNumber,
        penalty: Penalty,
        reason: &str,
        given: &Conditions,
    ) -> Result<Vec<Event>, Refusal> {
        let remedies = self.remedies(&Order { penalty: Some(penalty), ..Order::default() }, given)?;
        let reason = public_reason(reason)?;
        Ok(vec![Event::RulingMade {
            calls: Vec::new(),
            reason,
            notes: None,
            remedies,
            verdict: None,
            serves: Some(serves),
        }])
    }

    /// Each remedy is checked against the match as the ones before it leave it.
    fn remedies(&self, order: &Order, given: &Conditions) -> Result<Vec<Remedy>, Refusal> {
        let game = || order.game.ok_or_else(|| Refusal::Invalid("Say which game the ruling is about.".into()));
        let (mut trial, mut remedies) = (self.clone(), Vec::new());
        let mut add = |trial: &mut Match, remedy: Remedy| {
            remedies.push(remedy.clone());
            trial.remedy(Stamp { at: given.now, ..self.opened }, remedy).map_err(Refusal::Invalid)
        };
        if let Some(verdict) = order.verdict {
            let alone = order.keep.is_none()
                && order.adjustments.is_empty()
                && order.game_winners.is_none()
                && order.score.is_none()
                && !order.withdraw_result
                && order.penalty.is_none();
            require(
                alone,
                Refusal::Invalid,
                "An appeal is upheld or overturned. Make any other change in a ruling of its own.",
            )?;
            self.remedies_for(verdict, given.party)?.into_iter().try_for_each(|remedy| add(&mut trial, remedy))?;
        }
        if order.withdraw_result {
            let by_games = "This match has no score or forfeit to withdraw. Rewind a game, or change a game's result.";
            require(self.declared.is_some(), Refusal::NotNow, by_games)?;
            add(&mut trial, Remedy::Resume {})?;
        }
        if let Some(keep) = order.keep {
            let (game, record) = (game()?, self.game(game()?));
            let length = self.play(game).map_or(0, |play| play.length);
            let reopens = keep == length
                && record.and_then(|record| record.ending.as_ref()).is_some_and(|ending| ending.declared);
            require(
                keep < length || reopens,
                Refusal::Invalid,
                format!("Game {game} has no action after number {keep} to strike."),
            )?;
            add(&mut trial, Remedy::Rewind { game, keep })?;
        }
        require(order.adjustments.len() <= 20, Refusal::Invalid, "A ruling makes at most 20 adjustments.")?;
        for line in &order.adjustments {
            let game = game()?;
            require(
                trial.current_game() == Some(game),
                Refusal::NotNow,
                format!(
                    "Game {game} is not being played, so its board cannot be adjusted. Rewind it too, or change its result."
                ),
            )?;
            let play =
                trial.play(game).ok_or_else(|| Refusal::Invalid(format!("Game {game} has no board to adjust.")))?;
            let action = play.position.read_action(line).map_err(Refusal::Invalid)?;
            require(
                action.is_adjustment(),
                Refusal::Invalid,
                "A ruling adjusts the board. The players enter their own actions.",
            )?;
            let pries = play.setup.is_dealt() && action.asks_about().is_some() && !given.looking;
            require(!pries, Refusal::Forbidden, "Only a judge who may see the hidden cards names one.")?;
            play.position.after(&action).and_then(|_| play.known().after(&action))?;
            add(&mut trial, Remedy::Adjust { game, action })?;
        }
        if let Some(winners) = &order.game_winners {
            let game = game()?;
            if self.game(game).is_none() {
                self.require_current(game)?;
            }
            add(&mut trial, Remedy::GameResult { game, winners: self.game_winners(winners)? })?;
        }
        if let Some(penalty) = order.penalty {
            let consequence = match trial.consequence(penalty, order.game) {
                Err(_) if order.score.is_some() => None,
                consequence => consequence?,
            };
            [Remedy::Penalty(penalty)].into_iter().chain(consequence).try_for_each(|remedy| add(&mut trial, remedy))?;
        }
        if let Some(score) = &order.score {
            add(&mut trial, Remedy::MatchResult { result: self.terms.result_of(score)? })?;
        }
        if let Some(minutes) = order.minutes {
            add(&mut trial, Remedy::MoreTime { minutes: extension(minutes)? })?;
        }
        Ok(remedies)
    }
}
