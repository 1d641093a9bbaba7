//! What a ruling or a penalty would lead to.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::pairings::round_name;
use super::result::winners_sentence;
use super::rulings::changes_of;
use super::{Board, MatchScene, People, ResultView, TournamentScene};
use crate::common::{EventNumber, MatchId, PersonId};
use crate::matches::{Match, Refusal, require};
use crate::text::{count, listed};
use crate::tournament::{Pairing, Tournament};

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
    /// Stands for everything that the judge weighed: the match as it was, what is voided, and how far play has gone.
    fn basis(&self) -> String {
        let progress = self.tournament.as_ref().map(|tournament| (tournament.stages.len(), tournament.last_round()));
        hex::encode(&Sha256::digest(format!("{:?} {:?} {progress:?}", self.ruled, self.voided))[..12])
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
            effects: effects(before, after, stage, concerned, people),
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
        let ruling = record.rulings.last();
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
        if let Some((ruling, game)) = ruling.and_then(|ruling| Some((ruling, ruling.game()?))) {
            let has_ended = |record: &Match| record.game(game).is_some_and(|game| game.ending.is_some());
            changes.extend(overturned.iter().flat_map(|_| steps_moved(record, game, ruling.stamp.number)));
            if overturned.is_some() || (has_ended(&self.record) && !has_ended(record)) {
                changes.extend(game_after(record, game, &names));
            }
        }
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

/// What the overturning in the event `made` puts back and strikes.
fn steps_moved(record: &Match, game: usize, made: EventNumber) -> impl Iterator<Item = String> {
    let steps = record.play(game).map_or(&[][..], |play| &play.steps);
    let restored = steps.iter().filter(|step| step.stamp.number == made).count();
    let struck = steps.iter().filter(|step| step.struck_by == Some(made)).count();
    let lines = [
        (restored > 0).then(|| format!("Game {game} gets {} back.", count(restored, "action"))),
        (struck > 0).then(|| format!("It strikes {} entered by that ruling or since.", count(struck, "action"))),
    ];
    lines.into_iter().flatten()
}

/// How a game stands after a ruling, and its match if that goes on.
fn game_after(record: &Match, game: usize, names: &[String]) -> impl Iterator<Item = String> {
    let ending = record.game(game).and_then(|game| game.ending.as_ref());
    let wins: Vec<String> =
        names.iter().zip(record.tally(true).0).map(|(name, wins)| format!("{name} {wins}")).collect();
    let lines = [
        Some(ending.map_or(format!("Game {game} is then unfinished."), |ending| {
            format!("Game {game} then ends: {}.", winners_sentence(&ending.winners, names))
        })),
        (record.result().is_none() && record.terms.best_of > 1).then(|| format!("Games won: {}.", wins.join(", "))),
    ];
    lines.into_iter().flatten()
}

fn table(tournament: &Tournament, id: MatchId, people: &People) -> Option<String> {
    let pairing = tournament.pairing(id)?;
    let names = people.names(&pairing.table.players);
    let result = pairing.result.as_ref().map(|result| format!(" ({})", ResultView::of(result, &names).sentence));
    Some(format!("{}: {}{}", round_name(tournament, pairing), names.join(" v "), result.unwrap_or_default()))
}

fn effects(
    before: &Tournament,
    after: &Tournament,
    stage: usize,
    concerned: &[PersonId],
    people: &People,
) -> Vec<String> {
    const MOST_MOVES: usize = 12;
    let mut effects: Vec<String> = Vec::new();
    // Only a bracket's new matches are shown. Swiss tables come from the lot, which nobody may see before it is drawn.
    for pairing in after.pairings.starting_at(before.pairings.len()).filter(|pairing| pairing.slot.is_some()) {
        let (round, names) = (round_name(after, pairing), people.names(&pairing.table.players));
        let forfeited =
            pairing.result.as_ref().map(|result| format!(" {} at once.", ResultView::of(result, &names).sentence));
        effects.push(format!("{round}, new match: {}.{}", names.join(" v "), forfeited.unwrap_or_default()));
    }
    // For the same reason the ranks leave out a round that is paired again, whose bye brings points.
    let paired_again = after.pairings.starting_at(before.pairings.len()).find(|pairing| pairing.slot.is_none());
    let through = paired_again.map(|pairing| pairing.round - 1);
    if let Some(round) = paired_again.map(|pairing| pairing.round) {
        let byes = after
            .pairings
            .touched_since(&before.pairings)
            .filter(|(was, now)| now.match_id.is_none() && now.voided && !was.voided);
        effects.extend(byes.map(|(bye, _)| {
            format!("{}'s bye is given anew, and may go to someone else.", people.name(bye.table.players[0]))
        }));
        effects.push(format!(
            "The new tables of round {round} start a fresh clock. Players who meet as before keep their seats."
        ));
        let is_kept =
            |pairing: &Pairing| pairing.round == round && pairing.match_id.and_then(|id| before.pairing(id)).is_some();
        let follows = "The hall's clock stays with the tables that are kept, until they finish.";
        effects.extend(
            after.open_pairings().any(|pairing| is_kept(pairing) && pairing.ends.is_some()).then(|| follows.to_owned()),
        );
    }
    let is_new = |pairing: &&Pairing| before.left_behind().all(|was| was.match_id != pairing.match_id);
    effects.extend(after.left_behind().filter(is_new).map(|pairing| {
        let (round, names) = (round_name(after, pairing), people.names(&pairing.table.players).join(" v "));
        format!("{round}, {names}, is open again beside the later tables. The desk will wait for its result.")
    }));
    let ranks = |tournament: &Tournament| {
        tournament.standings(stage, through).into_iter().zip(1..).map(|(row, rank)| (row.player, (rank, row.points)))
    };
    let were: HashMap<PersonId, (u32, u32)> = ranks(before).collect();
    let mut moves: Vec<_> = ranks(after)
        .filter_map(|(player, now)| Some((player, *were.get(&player).filter(|was| **was != now)?, now)))
        .collect();
    moves.sort_by_key(|&(player, ..)| !concerned.contains(&player));
    let unfinished = after.pairings_of(stage).rfind(|pairing| pairing.is_open() && pairing.slot.is_none());
    effects.extend(
        unfinished.filter(|_| through.is_none() && !moves.is_empty()).map(|pairing| {
            format!("These ranks and points count round {} as far as it has been played.", pairing.round)
        }),
    );
    // A line that stood for one more would hide it for nothing.
    let shown = if moves.len() > MOST_MOVES + 1 { MOST_MOVES } else { moves.len() };
    for &(player, (was, had), (rank, points)) in &moves[..shown] {
        let moved = [("rank", was, rank), ("points", had, points)].into_iter().filter(|(_, was, now)| was != now);
        let moved: Vec<_> = moved.map(|(what, was, now)| format!("{what} {was} → {now}")).collect();
        let when = through.map(|round| format!(", after round {round}")).unwrap_or_default();
        effects.push(format!("{}{when}: {}.", people.name(player), moved.join(", ")));
    }
    effects.extend((moves.len() > shown).then(|| format!("{} more move in the standings.", moves.len() - shown)));
    if let Some(playing) = after.stages.get(stage + 1) {
        let missing: Vec<PersonId> =
            after.qualifiers(stage + 1).into_iter().filter(|player| !playing.contains(player)).collect();
        let is_news = after.qualifiers(stage + 1) != before.qualifiers(stage + 1);
        effects.extend((is_news && !missing.is_empty()).then(|| {
            format!(
                "The cut stands as it was made, though {} would now make it.",
                listed(people.names(&missing), "and")
            )
        }));
    }
    for &player in concerned {
        match (before.is_active(player), after.is_active(player)) {
            (true, false) if after.is_disqualified(player) => {
                effects.push(format!("{} leaves the tournament.", people.name(player)));
                let forfeits =
                    "Any match that the bracket gives them goes to their opponent. Nobody whom they beat comes back.";
                effects.extend(
                    (after.stage_plan().format.is_bracket() && after.finished.is_none()).then(|| forfeits.to_owned()),
                );
            }
            (true, false) => effects.push(format!("{} is dropped.", people.name(player))),
            (false, true) => effects.push(format!("{} is back in the tournament.", people.name(player))),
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
