//! What a ruling or a penalty would lead to.

use std::sync::Arc;

use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::effects::Effects;
use super::pairings::round_name;
use super::rulings::changes_of;
use super::{Board, MatchScene, People, ResultView, TournamentScene};
use crate::common::{EventNumber, MatchId, PersonId};
use crate::matches::{Call, Match, Refusal, Ruling, require};
use crate::tournament::Tournament;

#[derive(Debug, Default, Serialize, ToSchema)]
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

/// A match and a tournament as a ruling leaves them.
pub struct Consequences {
    pub record: Option<Arc<Match>>,
    pub tournament: Option<Arc<Tournament>>,
    /// The match that it changes, and those that it voids, each with the version that it had.
    pub ruled: Option<(MatchId, EventNumber)>,
    pub voided: Vec<(MatchId, EventNumber)>,
}

impl Consequences {
    fn calls_answered(&self) -> impl Iterator<Item = &Call> {
        self.record.iter().flat_map(|record| {
            let made = last_made(record).map(|ruling| ruling.stamp.number);
            record.calls.iter().filter(move |call| made.is_some() && call.answered_by == made)
        })
    }

    /// Stands for everything that the judge weighed: the match as it was, its calls, what is voided, and how far play
    /// has gone.
    fn basis(&self) -> String {
        let progress = self.tournament.as_ref().map(|tournament| (tournament.stages.len(), tournament.last_round()));
        let calls: Vec<EventNumber> = self.calls_answered().map(|call| call.stamp.number).collect();
        hex::encode(&Sha256::digest(format!("{:?} {:?} {calls:?} {progress:?}", self.ruled, self.voided))[..12])
    }

    pub fn require_basis(&self, previewed: Option<&str>) -> Result<(), Refusal> {
        let moved_on = "Play has moved on since the preview, so nothing was ruled. Preview it again.";
        require(previewed.is_none_or(|basis| basis == self.basis()), Refusal::NotNow, moved_on)
    }

    /// What follows in the tournament, for a ruling that concerns these players in this stage.
    fn preview(&self, before: &Tournament, stage: usize, concerned: &[PersonId], people: &People) -> RulingPreview {
        let after = self.tournament.as_deref().unwrap_or(before);
        RulingPreview {
            voided: self.voided.iter().filter_map(|&(id, _)| table(before, id, people)).collect(),
            effects: Effects { before, after, stage, concerned, people }.sentences(),
            ..RulingPreview::default()
        }
    }
}

impl MatchScene {
    /// `people` must name the whole tournament.
    pub fn preview(
        &self,
        after: &Consequences,
        game: Option<usize>,
        can_pair_again: bool,
        people: &People,
    ) -> RulingPreview {
        let (record, names) = (after.record.as_ref().unwrap_or(&self.record), self.names());
        let ruling = last_made(record);
        let board = game.filter(|_| self.shows_actions()).and_then(|game| {
            let (play, made) = (record.play(game)?, ruling.filter(|ruling| ruling.game() == Some(game))?.stamp.number);
            // What the dealer did next is left out: a preview of it would show a roll or a Land in advance.
            let position = play.position_at(play.standing().filter(|step| step.stamp.number <= made).count()).ok()?;
            Some(Board::of(&position, &names))
        });
        let beyond = self
            .pairing()
            .map(|(before, pairing)| after.preview(before, pairing.stage, &pairing.table.players, people));
        let mut changes =
            ruling.map(|ruling| changes_of(record, ruling, &names, self.shows_actions())).unwrap_or_default();
        let overturned =
            ruling.and_then(|ruling| record.ruling(ruling.verdict.filter(|verdict| !verdict.upheld)?.ruling));
        if let Some(game) = ruling.and_then(Ruling::game) {
            let has_ended = |record: &Match| record.game(game).is_some_and(|game| game.ending.is_some());
            if overturned.is_some() {
                changes.extend(games_won(record, &names));
            } else if has_ended(&self.record) && !has_ended(record) {
                changes.push(format!("Game {game} is then unfinished."));
                changes.extend(games_won(record, &names));
            }
        }
        if record.is_out_of_time(&self.given) && self.record.result().is_some() && record.result().is_none() {
            changes.push("This table's clock has run out. If there is more to play, give it extra minutes.".to_owned());
        }
        let served = record.rulings.iter().skip(self.record.rulings.len() + 1);
        for ruling in served {
            changes.push("A penalty that was waiting for a match is served here.".to_owned());
            changes.extend(changes_of(record, ruling, &names, false));
        }
        let answered = after.calls_answered().filter(|call| call.appeal.is_none());
        changes.extend(answered.map(|call| format!("It answers {}, which is then closed.", call_of(call, people))));
        let is_silent = ruling.is_some_and(|ruling| ruling.game().is_none()) && record.result().is_none();
        if is_silent && after.calls_answered().any(|call| call.disagreement) {
            changes.push("It does not decide between their reports, and the match still has no result.".to_owned());
        }
        changes.extend(record.open_calls().map(|call| format!("It leaves {} open.", call_of(call, people))));
        RulingPreview { basis: after.basis(), changes, board, can_pair_again, ..beyond.unwrap_or_default() }
    }
}

impl TournamentScene {
    /// `given` is the event that gave the penalty.
    pub fn preview_penalty(&self, given: EventNumber, after: &Consequences) -> Option<RulingPreview> {
        let (before, tournament) = (&self.tournament, after.tournament.as_ref()?);
        let penalty = tournament.penalty(given)?;
        let (name, sanction) = (self.people.name(penalty.player), penalty.sanction);
        let mut changes = vec![match (before.penalty(given), penalty.lifted) {
            (None, _) => sanction.given_to(&name),
            (Some(_), true) => sanction.lifted_from(&name),
            (Some(_), false) => format!("{name} keeps {sanction}."),
        }];
        changes.extend(super::penalties::sequel(tournament, penalty));
        if let Some(record) = &after.record {
            changes.extend(table(before, record.id, &self.people).map(|table| format!("That changes {table}.")));
            let at_table = changes_of(record, record.rulings.last()?, &self.people.names(&record.terms.players), false);
            // Its first change is the penalty itself, or the verdict on it.
            let unsaid: Vec<String> = at_table.into_iter().skip(1).filter(|change| !changes.contains(change)).collect();
            changes.extend(unsaid);
        }
        Some(RulingPreview {
            basis: after.basis(),
            changes,
            ..after.preview(before, before.stage(), &[penalty.player], &self.people)
        })
    }
}

/// A match that a ruling reopens may then serve a penalty that was waiting, in a ruling of its own.
fn last_made(record: &Match) -> Option<&Ruling> {
    record.rulings.iter().rfind(|ruling| ruling.serves.is_none())
}

fn call_of(call: &Call, people: &People) -> String {
    if call.disagreement {
        "the call about the players' reports".to_owned()
    } else {
        format!("{}'s {}", people.actor(call.stamp.actor), if call.appeal.is_some() { "appeal" } else { "call" })
    }
}

/// The score of a match that goes on.
fn games_won(record: &Match, names: &[String]) -> Option<String> {
    let wins: Vec<String> =
        names.iter().zip(record.tally(true).0).map(|(name, wins)| format!("{name} {wins}")).collect();
    (record.result().is_none() && record.terms.best_of > 1).then(|| format!("Games won: {}.", wins.join(", ")))
}

fn table(tournament: &Tournament, id: MatchId, people: &People) -> Option<String> {
    let pairing = tournament.pairing(id)?;
    let names = people.names(&pairing.table.players);
    let result = pairing.result.as_ref().map(|result| format!(" ({})", ResultView::of(result, &names).sentence));
    Some(format!("{}: {}{}", round_name(tournament, pairing), names.join(" v "), result.unwrap_or_default()))
}
