//! A match's disputes on a page or two, to be handed over. It holds no judges' notes and no hidden card.

use serde::Serialize;
use utoipa::ToSchema;

use super::replay::StepView;
use super::rulings::{CallView, RulingView};
use super::{Board, MatchScene, Moment};
use crate::common::Stamp;
use crate::matches::{Refusal, Remedy, Step, require};

/// How many actions are shown on each side of the disputed one.
const CONTEXT: usize = 3;
/// How many are shown before the call, when nobody pointed at one.
const LEAD_UP: usize = 9;

#[derive(Debug, Serialize, ToSchema)]
pub struct DisputeReport {
    pub calls: Vec<CallView>,
    pub rulings: Vec<RulingView>,
    /// Around the action that was last called about, or else last rewound, or else last entered before the dispute.
    pub excerpt: Option<Excerpt>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Excerpt {
    pub game: usize,
    /// The place in that game of the action that `board` follows, from 1.
    pub action: usize,
    /// The disputed action's event. Null if no call or ruling named one.
    pub disputed: Option<u32>,
    /// A call named it, and not a rewind.
    pub is_called: bool,
    /// The pasted line that broke a rule. It would have followed the last step shown.
    pub refused: Option<String>,
    pub steps: Vec<StepView>,
    /// How many the replay has before and after these, struck ones too.
    pub earlier_count: usize,
    pub later_count: usize,
    pub later_struck_count: usize,
    /// As that action left it.
    pub board: Board,
}

impl MatchScene {
    pub fn dispute_report(&self) -> Result<DisputeReport, Refusal> {
        let disputed = !self.record.rulings.is_empty() || (self.at_table() && !self.record.calls.is_empty());
        require(disputed, Refusal::NotNow, "Nothing in this match has been disputed or ruled on.")?;
        let rulings = self.rulings().into_iter().map(|ruling| RulingView { notes: None, can_appeal: false, ..ruling });
        Ok(DisputeReport { calls: self.calls(), rulings: rulings.collect(), excerpt: self.excerpt() })
    }

    /// Where play stood at a dispute that named no action: in the game that was ruled on, or else called about, or else
    /// the latest. An appeal and its answer belong to the dispute that they are about.
    fn last_before_dispute(&self) -> Option<(Stamp, usize, usize)> {
        let record = &self.record;
        let rulings = record.rulings.iter().filter(|ruling| ruling.verdict.is_none());
        let rulings = rulings.map(|ruling| (ruling.stamp, ruling.game()));
        let calls = record.calls.iter().filter(|call| call.appeal.is_none()).map(|call| (call.stamp, call.game));
        let stood_at = |step: &Step, raised: Stamp| {
            step.stamp.number < raised.number && step.struck_by.is_none_or(|struck| struck >= raised.number)
        };
        let last_in = |raised: Stamp, game: usize| {
            let last = record.play(game)?.steps.iter().rfind(|step| stood_at(step, raised))?;
            Some((raised, game, last.place))
        };
        let in_its_game = |(raised, game): (Stamp, Option<usize>)| last_in(raised, game?);
        let in_any_game = || {
            let (raised, _) = rulings.clone().chain(calls.clone()).max_by_key(|(stamp, _)| stamp.number)?;
            (1..=record.games.len()).rev().find_map(|game| last_in(raised, game))
        };
        rulings.clone().rev().chain(calls.clone().rev()).find_map(in_its_game).or_else(in_any_game)
    }

    fn excerpt(&self) -> Option<Excerpt> {
        let call = self.record.calls.iter().rfind(|call| call.action.is_some() && !call.withdrawn);
        let called = call.and_then(|call| Some((call.stamp, call.game?, call.action?)));
        let unrecorded = call.and_then(|call| call.unrecorded.as_ref());
        let rewound = || {
            self.record.rulings.iter().rev().filter(|ruling| ruling.verdict.is_none()).find_map(|ruling| {
                ruling.remedies.iter().find_map(|remedy| match *remedy {
                    Remedy::Rewind { game, keep } => Some((ruling.stamp, game, keep + 1)),
                    _ => None,
                })
            })
        };
        let named = called.or_else(rewound);
        let (raised, game, place) = named.or_else(|| self.last_before_dispute())?;
        // A place is used again after a rewind, so the action meant is the last one there before the call.
        let play = self.record.play(game)?;
        let index = play.steps.iter().rposition(|step| step.place == place && step.stamp.number < raised.number)?;
        let refused = unrecorded.filter(|_| self.at_table()).and_then(|lines| lines.as_str().lines().next());
        let replay = self.replay(game, Moment::Step(index)).ok()??;
        let row = replay.steps.iter().position(|step| Some(step.index) == replay.shown)?;
        let disputed = named.filter(|_| unrecorded.is_none()).map(|_| replay.steps[row].event);
        let after = if unrecorded.is_some() { 0 } else { CONTEXT };
        let before = if named.is_some() { CONTEXT } else { LEAD_UP };
        let later = replay.steps.get(row + after + 1..).unwrap_or_default();
        let (later_count, later_struck_count) =
            (later.len(), later.iter().filter(|step| step.struck.is_some()).count());
        let earlier_count = row.saturating_sub(before);
        let shown = replay.steps.into_iter().take(row + after + 1).skip(earlier_count);
        let steps = shown.map(|step| StepView { flags: self.open_flags(play, step.index), ..step }).collect();
        Some(Excerpt {
            game,
            action: place,
            disputed,
            is_called: called.is_some(),
            refused: refused.map(str::to_owned),
            steps,
            earlier_count,
            later_count,
            later_struck_count,
            board: replay.state.board,
        })
    }
}
