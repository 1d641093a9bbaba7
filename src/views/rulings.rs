//! Judge calls, rulings, and what a ruling would lead to.

use std::collections::HashMap;

use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::result::{ResultView, name_of, winners_sentence};
use super::{Board, MatchScene, People};
use crate::common::{EventNumber, MatchId, PersonId, Text, Time};
use crate::matches::{Call, Command, Match, MatchResult, Remedy, Ruling, Severity};
use crate::rules::Rule;
use crate::text::{count, listed};
use crate::tournament::{Pairing, Tournament};

#[derive(Debug, Serialize, ToSchema)]
pub struct CallView {
    pub event: EventNumber,
    pub by: String,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    #[serde(skip)]
    pub time: String,
    pub game: Option<usize>,
    /// The disputed action's place in that game.
    pub action: Option<usize>,
    pub message: Option<String>,
    pub rule: Option<Rule>,
    /// The pasted lines from the broken rule on.
    pub unrecorded: Option<String>,
    /// The ruling that it appeals.
    pub appeal: Option<EventNumber>,
    pub taken_by: Option<String>,
    pub open: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RulingView {
    pub event: EventNumber,
    pub by: String,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    #[serde(skip)]
    pub time: String,
    pub reason: String,
    /// For judges alone.
    pub notes: Option<String>,
    pub changes: Vec<String>,
    /// It changed a result that had stood.
    pub correction: bool,
    /// You may appeal it.
    pub can_appeal: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RulingPreview {
    /// Send this with the ruling, which is then refused if what it would do has changed.
    pub basis: String,
    pub changes: Vec<String>,
    /// The board that it leads to, if it is about a recorded game.
    pub board: Option<Board>,
    /// The matches that it makes void.
    pub voided: Vec<String>,
    /// What else follows in the tournament.
    pub effects: Vec<String>,
    /// Later pairings were made on the old result, and `pair_again` would redo those that have not started.
    pub can_pair_again: bool,
}

/// A match and its tournament as a ruling leaves them.
pub struct Consequences<'a> {
    pub record: &'a Match,
    pub tournament: Option<&'a Tournament>,
    /// The other matches that it voids, each with the version that it had.
    pub voided: Vec<(MatchId, EventNumber)>,
}

impl Consequences<'_> {
    /// Stands for everything that the judge weighed: the match as it was, what is voided, and how far play has gone.
    pub fn basis(&self, version_before: EventNumber) -> String {
        let progress = self.tournament.map(|tournament| (tournament.stages.len(), tournament.last_round()));
        hex::encode(&Sha256::digest(format!("{version_before} {:?} {progress:?}", self.voided))[..12])
    }
}

impl MatchScene {
    pub(super) fn calls(&self) -> Vec<CallView> {
        let text = |text: &Option<Text>| text.as_ref().map(|text| text.as_str().to_owned());
        let view = |call: &Call| CallView {
            event: call.stamp.number,
            by: self.people.actor(call.stamp.actor),
            at: call.stamp.at,
            time: self.clock_time(call.stamp.at),
            game: call.game,
            action: call.action,
            message: text(&call.message),
            rule: call.rule,
            unrecorded: text(&call.unrecorded),
            appeal: call.appeal,
            taken_by: call.taken_by.map(|judge| self.people.name(judge)),
            open: call.answered_by.is_none() && !self.record.voided,
        };
        self.record.calls.iter().filter(|_| self.at_table()).map(view).collect()
    }

    pub(super) fn rulings(&self) -> Vec<RulingView> {
        let view = |ruling: &Ruling| RulingView {
            event: ruling.stamp.number,
            by: self.people.actor(ruling.stamp.actor),
            at: ruling.stamp.at,
            time: self.clock_time(ruling.stamp.at),
            // Free text can name a child.
            reason: if self.shows_names() {
                ruling.reason.as_str()
            } else {
                "The reason is shown to players and staff."
            }
            .to_owned(),
            notes: ruling.notes.as_ref().filter(|_| self.given.party.is_judge()).map(|notes| notes.as_str().to_owned()),
            changes: changes_of(ruling, &self.names(), self.shows_actions()),
            correction: ruling.is_correction(),
            can_appeal: self
                .record
                .decide(&Command::Appeal { ruling: ruling.stamp.number, message: String::new() }, &self.given)
                .is_ok(),
        };
        self.record.rulings.iter().map(view).collect()
    }

    /// For judges: what this match's players have been given so far in the tournament.
    pub(super) fn penalties(&self) -> Vec<String> {
        let standing = self
            .tournament
            .iter()
            .filter(|_| self.given.party.is_judge())
            .flat_map(|tournament| tournament.penalties.values());
        let here: Vec<_> = standing.filter(|(player, _)| self.record.terms.players.contains(player)).collect();
        let allowed = self.tournament.as_ref().map(|tournament| usize::from(tournament.plan.warnings));
        let line = |(index, (player, penalty)): (usize, &&(PersonId, crate::matches::Penalty))| {
            let alike = here[..index].iter().filter(|(other, earlier)| {
                other == player && (earlier.severity, earlier.infraction) == (Severity::Warning, penalty.infraction)
            });
            let proposal = if penalty.severity == Severity::Warning && Some(alike.count() + 1) >= allowed {
                " Another should be a game loss."
            } else {
                ""
            };
            format!("{}: {penalty}.{proposal}", self.people.name(*player))
        };
        here.iter().enumerate().map(line).collect()
    }

    /// `people` must name the whole tournament.
    pub fn preview(
        &self,
        after: &Consequences,
        basis: String,
        game: Option<usize>,
        can_pair_again: bool,
        people: &People,
    ) -> RulingPreview {
        let changed = self.tournament.as_deref().zip(after.tournament);
        let table = |id: MatchId| {
            let (before, _) = changed?;
            let pairing = before.pairing(id)?;
            let names = people.names(&pairing.table.players);
            let result = pairing
                .result
                .as_ref()
                .map(|result| format!(" ({})", ResultView::of(result, &names).sentence))
                .unwrap_or_default();
            Some(format!("{}: {}{result}", super::pairings::round_name(before, pairing), names.join(" v ")))
        };
        RulingPreview {
            basis,
            changes: after
                .record
                .rulings
                .last()
                .map(|ruling| changes_of(ruling, &self.names(), self.shows_actions()))
                .unwrap_or_default(),
            board: game
                .filter(|_| self.shows_actions())
                .and_then(|game| after.record.play(game))
                .and_then(|play| {
                    // What the dealer did next is left out: a preview of it would show a roll or a Land in advance.
                    let ruling = after.record.rulings.last()?.stamp.number;
                    play.position_at(play.standing().filter(|step| step.stamp.number <= ruling).count()).ok()
                })
                .map(|position| Board::of(&position, &self.names())),
            voided: after.voided.iter().filter_map(|&(id, _)| table(id)).collect(),
            effects: changed
                .zip(self.pairing())
                .map(|((before, after), (_, pairing))| effects(before, after, pairing, people))
                .unwrap_or_default(),
            can_pair_again,
        }
    }
}

pub(super) fn changes_of(ruling: &Ruling, names: &[String], shows_actions: bool) -> Vec<String> {
    let remedy = |remedy: &Remedy| match remedy {
        Remedy::Rewind { game, keep: 0 } => Some(format!("Game {game} goes back to its start.")),
        Remedy::Rewind { game, keep } => Some(format!("Game {game} goes back to just after action {keep}.")),
        Remedy::Adjust { game, action } if !action.is_adjustment() => Some(format!("They are out of game {game}.")),
        Remedy::Adjust { game, action } if shows_actions => Some(format!("Game {game}: {action}.")),
        Remedy::Adjust { game, .. } => Some(format!("The board of game {game} is adjusted.")),
        Remedy::GameResult { game, winners } => Some(format!("Game {game}: {}.", winners_sentence(winners, names))),
        Remedy::MoreTime { minutes } => Some(format!("The table gets {} more.", count(minutes, "minute"))),
        Remedy::Penalty(penalty) => Some(format!("{} gets {penalty}.", name_of(names, penalty.seat))),
        Remedy::MatchResult { .. } | Remedy::Resume {} | Remedy::Restore { .. } => None,
    };
    let mut changes: Vec<String> = match ruling.verdict {
        Some(verdict) if verdict.upheld => vec!["The earlier ruling is upheld on appeal.".to_owned()],
        Some(_) => vec!["The earlier ruling is overturned on appeal, and what it changed is put back.".to_owned()],
        None => ruling.remedies.iter().filter_map(remedy).collect(),
    };
    let said = |result: &MatchResult| ResultView::of(result, names).sentence;
    changes.extend(match (&ruling.before, &ruling.after) {
        (before, after) if before == after => changes.is_empty().then(|| "Nothing changes.".to_owned()),
        (Some(before), Some(after)) => {
            Some(format!("The result changes from “{}” to “{}”.", said(before), said(after)))
        }
        (Some(before), None) => Some(format!("The result “{}” is withdrawn, and the match goes on.", said(before))),
        (None, after) => after.as_ref().map(|after| format!("The match ends: {}.", said(after))),
    });
    changes
}

fn effects(before: &Tournament, after: &Tournament, corrected: &Pairing, people: &People) -> Vec<String> {
    const MOST_MOVES: usize = 12;
    let mut effects: Vec<String> = Vec::new();
    // Only a bracket's new matches are shown. Swiss tables come from the lot, which nobody may see before it is drawn.
    for pairing in after.pairings.starting_at(before.pairings.len()).filter(|pairing| pairing.slot.is_some()) {
        let (round, names) = (super::pairings::round_name(after, pairing), people.names(&pairing.table.players));
        let forfeited =
            pairing.result.as_ref().map(|result| format!(" {} at once.", ResultView::of(result, &names).sentence));
        effects.push(format!("{round}, new match: {}.{}", names.join(" v "), forfeited.unwrap_or_default()));
    }
    let ranks = |tournament: &Tournament| {
        tournament
            .standings(corrected.stage, None)
            .into_iter()
            .zip(1..)
            .map(|(row, rank)| (row.player, (rank, row.points)))
    };
    let were: HashMap<PersonId, (u32, u32)> = ranks(before).collect();
    let mut moves: Vec<_> = ranks(after)
        .filter_map(|(player, now)| Some((player, *were.get(&player).filter(|was| **was != now)?, now)))
        .collect();
    moves.sort_by_key(|&(player, ..)| !corrected.seats(player));
    for &(player, (was, had), (rank, points)) in moves.iter().take(MOST_MOVES) {
        let points = if had == points { String::new() } else { format!(", points {had} → {points}") };
        effects.push(format!("{}: rank {was} → {rank}{points}.", people.name(player)));
    }
    effects.extend(
        (moves.len() > MOST_MOVES).then(|| format!("{} more move in the standings.", moves.len() - MOST_MOVES)),
    );
    if let Some(playing) = after.stages.get(corrected.stage + 1) {
        let missing: Vec<PersonId> =
            after.qualifiers(corrected.stage + 1).into_iter().filter(|player| !playing.contains(player)).collect();
        effects.extend((!missing.is_empty()).then(|| {
            format!(
                "The cut stands as it was made, though {} would now make it.",
                listed(people.names(&missing), "and")
            )
        }));
    }
    for &player in &corrected.table.players {
        match (before.is_active(player), after.is_active(player)) {
            (true, false) => effects.push(format!("{} is dropped.", people.name(player))),
            (false, true) => effects.push(format!("{} is no longer dropped.", people.name(player))),
            _ => {}
        }
    }
    match (before.finished.is_some(), after.finished.is_some(), after.champion()) {
        (true, false, _) => effects.push("The tournament reopens.".to_owned()),
        (_, _, Some(champion)) if before.champion() != Some(champion) => {
            effects.push(format!("{} is the champion.", people.name(champion)))
        }
        _ => {}
    }
    effects
}
