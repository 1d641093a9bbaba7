//! Judge calls and rulings.

use std::iter::once;

use serde::Serialize;
use utoipa::ToSchema;

use super::board::adjustment_words;
use super::game_summary::GameSummary;
use super::penalties::appeal_news;
use super::result::{ResultView, name_of, name_seats, surplus_sentence, winners_sentence};
use super::{MatchScene, MatchView};
use crate::common::{EventNumber, PersonId, Text, Time};
use crate::matches::{Call, Command, Match, MatchResult, Remedy, Ruling};
use crate::rules::Rule;
use crate::text::count;
use crate::tournament::GivenPenalty;

#[derive(Debug, Serialize, ToSchema)]
pub struct CallView {
    pub event: EventNumber,
    pub by: String,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    #[serde(skip)]
    pub time: String,
    pub game: Option<usize>,
    /// The disputed action's place in that game. With `unrecorded`, the last that was recorded.
    pub action: Option<usize>,
    pub message: Option<String>,
    pub rule: Option<Rule>,
    /// The pasted lines from the broken rule on.
    pub unrecorded: Option<String>,
    /// It came by itself, since a report of `by` differs from another player's.
    pub disagreement: bool,
    /// If the score is in dispute: what each side had reported, and what was entered while the call waited.
    pub scores: Vec<DisputedScore>,
    /// The ruling that it appeals.
    pub appeal: Option<EventNumber>,
    pub taken_by: Option<String>,
    #[serde(skip)]
    pub taken_by_you: bool,
    pub open: bool,
    /// Its caller took it back.
    pub withdrawn: bool,
    /// The game and action at which its review opens.
    #[serde(skip)]
    pub review: Option<(usize, usize)>,
    pub can_withdraw: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DisputedScore {
    pub by: String,
    pub result: ResultView,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RulingView {
    pub event: EventNumber,
    pub by: String,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    #[serde(skip)]
    pub time: String,
    /// Null where names are hidden from you, since it may hold one.
    pub reason: Option<String>,
    /// For judges alone.
    pub notes: Option<String>,
    pub changes: Vec<String>,
    /// It changed a result that had stood.
    pub correction: bool,
    /// The ruling whose appeal it decides.
    pub appealed: Option<EventNumber>,
    pub overturned: bool,
    /// You may appeal it.
    pub can_appeal: bool,
    /// It serves a penalty that this player got away from the table, which is appealed among their penalties.
    pub serves: Option<PersonId>,
    /// How the appeal against the penalty that it serves stands.
    #[serde(skip)]
    pub appeal_news: Option<&'static str>,
}

impl CallView {
    pub fn headline(&self) -> String {
        match self {
            Self { disagreement: true, .. } => "The players' reports disagreed, so a judge was called".to_owned(),
            Self { appeal: Some(_), by, .. } => format!("{by} appealed a ruling"),
            Self { rule: Some(_), by, .. } => format!("{by}'s paste stopped, so a judge was called"),
            Self { by, .. } => format!("{by} called a judge"),
        }
    }
}

impl RulingView {
    pub fn kind(&self) -> &'static str {
        match self {
            Self { appealed: Some(_), .. } => "Appeal decided",
            Self { correction: true, .. } => "Correction",
            Self { .. } => "Ruling",
        }
    }

    pub fn quoted(&self) -> String {
        self.reason.as_deref().map(crate::text::quoted).unwrap_or_default()
    }
}

impl MatchView {
    /// An ordinary ruling would answer it. An appeal has an answer of its own.
    pub fn has_call_to_answer(&self) -> bool {
        self.calls.iter().any(|call| call.open && call.appeal.is_none())
    }

    /// A waiting call lists the reports.
    pub fn is_score_disputed(&self) -> bool {
        self.calls.iter().any(|call| call.open && !call.scores.is_empty())
    }

    /// The games that a ruling could be about, each with how it stands.
    pub fn games_to_rule_on(&self) -> Vec<(usize, String)> {
        let state = |game: &GameSummary| {
            format!("{}{}", game.sentence, if self.awaits_confirmation(game) { ", not confirmed" } else { "" })
        };
        let last = self.current_game.unwrap_or(1).max(self.games.len());
        let label =
            |number| format!("Game {number}: {}", self.summary_of(number).map_or("nothing entered".to_owned(), state));
        (1..=last).map(|number| (number, label(number))).collect()
    }

    /// The game of the call that is waiting, or else the one being played or due.
    pub fn likely_game_to_rule_on(&self) -> usize {
        let called = self.calls.iter().rev().filter(|call| call.open).find_map(|call| call.game);
        called.or(self.current_game).unwrap_or(self.games.len().max(1))
    }
}

impl MatchScene {
    pub(super) fn calls(&self) -> Vec<CallView> {
        let text = |text: &Option<Text>| text.as_ref().map(|text| text.as_str().to_owned());
        let score = |(by, result): &(Option<PersonId>, MatchResult)| DisputedScore {
            by: self.people.actor(*by),
            result: ResultView::of(result, &self.names()),
        };
        let view = |call: &Call| CallView {
            event: call.stamp.number,
            by: self.people.actor(call.stamp.actor),
            at: call.stamp.at,
            time: self.clock_time(call.stamp.at),
            game: call.game,
            action: call.action,
            message: text(&call.message)
                .map(|message| if call.rule.is_some() { name_seats(&message, &self.names()) } else { message }),
            rule: call.rule,
            unrecorded: text(&call.unrecorded),
            disagreement: call.disagreement,
            scores: call.disputed_scores().iter().map(score).collect(),
            appeal: call.appeal,
            taken_by: call.taken_by.map(|judge| self.people.name(judge)),
            taken_by_you: call.taken_by.is_some_and(|judge| self.viewer.is(judge)),
            open: call.is_open() && !self.record.voided,
            withdrawn: call.withdrawn,
            review: self.record.where_called(call),
            can_withdraw: self.record.decide(&Command::WithdrawCall(call.stamp.number), &self.given).is_ok(),
        };
        self.record.calls.iter().filter(|_| self.at_table()).map(view).collect()
    }

    pub(super) fn rulings(&self) -> Vec<RulingView> {
        let view = |ruling: &Ruling| RulingView {
            event: ruling.stamp.number,
            by: if self.shows_names() { self.people.actor(ruling.stamp.actor) } else { "the staff".to_owned() },
            at: ruling.stamp.at,
            time: self.clock_time(ruling.stamp.at),
            reason: self.shows_names().then(|| ruling.reason.as_str().to_owned()),
            notes: ruling.notes.as_ref().filter(|_| self.given.party.is_judge()).map(|notes| notes.as_str().to_owned()),
            changes: changes_of(&self.record, ruling, &self.names(), self.shows_actions()),
            correction: ruling.is_correction(),
            appealed: ruling.verdict.map(|verdict| verdict.ruling),
            overturned: self.record.is_overturned(ruling),
            serves: ruling
                .serves
                .and(ruling.penalty())
                .and_then(|penalty| self.people.get(self.record.player(penalty.seat)).id),
            appeal_news: self.served_by(ruling).and_then(|penalty| appeal_news(penalty, None)),
            can_appeal: self
                .record
                .decide(&Command::Appeal { ruling: ruling.stamp.number, message: String::new() }, &self.given)
                .is_ok(),
        };
        self.record.rulings.iter().map(view).collect()
    }

    fn served_by(&self, ruling: &Ruling) -> Option<&GivenPenalty> {
        let given = ruling.serves?;
        self.tournament.as_ref()?.penalties.iter().find(|penalty| penalty.stamp.number == given)
    }

    /// For judges: what this match's players have been given so far in the tournament.
    pub(super) fn penalties(&self) -> Vec<String> {
        let Some(tournament) = self.tournament.as_ref().filter(|_| self.given.party.is_judge()) else {
            return Vec::new();
        };
        let here = |penalty: &&GivenPenalty| !penalty.lifted && self.record.terms.players.contains(&penalty.player);
        let line = |penalty: &GivenPenalty| {
            let proposal = if tournament.is_last_warning(penalty) { " Another should be a game loss." } else { "" };
            format!("{}: {}.{proposal}", self.people.name(penalty.player), penalty.sanction)
        };
        tournament.penalties.iter().filter(here).map(line).collect()
    }
}

fn change_of(remedy: &Remedy, names: &[String], shows_actions: bool) -> Option<String> {
    match remedy {
        Remedy::Rewind { game, keep: 0 } => Some(format!("Game {game} goes back to its start.")),
        Remedy::Rewind { game, keep } => Some(format!("Game {game} goes back to just after action {keep}.")),
        Remedy::Adjust { game, action } => Some(match adjustment_words(action, names) {
            Some(words) if shows_actions => format!("Game {game}: {words}."),
            Some(_) => format!("The board of game {game} is adjusted."),
            None => format!("They are out of game {game}."),
        }),
        Remedy::GameResult { game, winners } => Some(format!("Game {game}: {}.", winners_sentence(winners, names))),
        Remedy::MoreTime { minutes } => Some(format!("The table gets {} more.", count(minutes, "minute"))),
        Remedy::Penalty(penalty) => Some(penalty.sanction().given_to(name_of(names, penalty.seat))),
        Remedy::MatchResult { .. } | Remedy::Resume {} | Remedy::Restore { .. } => None,
    }
}

/// How an overturning leaves the game that the earlier ruling was about.
fn game_put_back(record: &Match, overturning: &Ruling, game: usize, names: &[String]) -> Vec<String> {
    let result = overturning.remedies.iter().find(|remedy| matches!(remedy, Remedy::GameResult { .. }));
    let undecided = || format!("Game {game} goes back to how it stood before that ruling, not yet decided.");
    let state = result.and_then(|result| change_of(result, names, false)).unwrap_or_else(undecided);
    once(state).chain(steps_moved(record, game, overturning.stamp.number)).collect()
}

/// What the overturning in the event `made` puts back and strikes.
fn steps_moved(record: &Match, game: usize, made: EventNumber) -> impl Iterator<Item = String> {
    let steps = record.play(game).map_or(&[][..], |play| &play.steps);
    let restored = steps.iter().filter(|step| step.stamp.number == made).count();
    let struck = steps.iter().filter(|step| step.struck_by == Some(made)).count();
    let lines = [
        (restored > 0).then(|| format!("It puts {} back in game {game}.", count(restored, "struck action"))),
        (struck > 0).then(|| {
            format!("It strikes {} of game {game}, entered with or after that ruling.", count(struck, "action"))
        }),
    ];
    lines.into_iter().flatten()
}

pub fn changes_of(record: &Match, ruling: &Ruling, names: &[String], shows_actions: bool) -> Vec<String> {
    let mut changes: Vec<String> = match ruling.verdict {
        Some(verdict) if verdict.upheld => vec!["The earlier ruling is upheld on appeal.".to_owned()],
        Some(verdict) => {
            let earlier = record.ruling(verdict.ruling);
            let lifted = earlier.and_then(Ruling::penalty);
            let mut remedies = earlier.into_iter().flat_map(|earlier| &earlier.remedies);
            let gave_time = remedies.any(|remedy| matches!(remedy, Remedy::MoreTime { .. }));
            let overturned = "The earlier ruling is overturned on appeal.".to_owned();
            once(overturned)
                .chain(ruling.game().into_iter().flat_map(|game| game_put_back(record, ruling, game, names)))
                .chain(lifted.map(|penalty| penalty.sanction().lifted_from(name_of(names, penalty.seat))))
                .chain(gave_time.then(|| "The table keeps its extra time.".to_owned()))
                .collect()
        }
        None => ruling.remedies.iter().filter_map(|remedy| change_of(remedy, names, shows_actions)).collect(),
    };
    if !shows_actions {
        // Hidden adjustments all read alike.
        changes.dedup();
    }
    let said = |result: &MatchResult| ResultView::of(result, names).sentence;
    changes.extend(match (&ruling.before, &ruling.after) {
        (before, after) if before == after => changes.is_empty().then(|| "Nothing changes.".to_owned()),
        (Some(before), Some(after)) => {
            Some(format!("The result changes from “{}” to “{}”.", said(before), said(after)))
        }
        (Some(before), None) => Some(format!("The result “{}” is withdrawn, which reopens the match.", said(before))),
        (None, after) => after.as_ref().map(|after| format!("The match ends: {}.", said(after))),
    });
    changes.extend(ruling.made_surplus.iter().copied().map(surplus_sentence));
    changes
}
