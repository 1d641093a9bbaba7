//! What a ruling or a penalty changes beyond its own match, in sentences.

use std::collections::HashMap;
use std::iter::once;

use super::pairings::{round_name, why_forfeited};
use super::{People, ResultView};
use crate::common::PersonId;
use crate::matches::Reason;
use crate::text::listed;
use crate::tournament::{Entry, Incident, Pairing, Tournament};

const MOST_MOVES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
struct Standing {
    rank: u32,
    points: u32,
}

/// A player's standing before and after.
type Move = (PersonId, Standing, Standing);

pub(super) struct Effects<'a> {
    pub before: &'a Tournament,
    pub after: &'a Tournament,
    /// The stage of the ruling.
    pub stage: usize,
    /// The players whom it is about.
    pub concerned: &'a [PersonId],
    pub people: &'a People,
}

impl Effects<'_> {
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences: Vec<String> = self.forfeits().collect();
        sentences.extend(self.new_bracket_matches());
        sentences.extend(self.round_paired_again().into_iter().flat_map(|round| self.pairing_again(round)));
        sentences.extend(self.reopened_matches());
        sentences.extend(self.standings());
        sentences.extend(self.cut());
        sentences.extend(self.concerned.iter().flat_map(|&player| self.entry(player)));
        sentences.extend(self.finish());
        sentences
    }

    fn forfeits(&self) -> impl Iterator<Item = String> {
        self.after.incidents[self.before.incidents.len()..].iter().filter_map(|(_, incident)| {
            let Incident::Forfeited { id, gone, result } = incident else { return None };
            let pairing = self.after.pairing(*id)?;
            let (round, names) = (round_name(self.after, pairing), self.people.names(&pairing.table.players));
            Some(format!(
                "{round}, {}, cannot go on, since {} already: {} at once. A correction can give it another result.",
                names.join(" v "),
                why_forfeited(gone, result, self.people),
                ResultView::of(result, &names).sentence
            ))
        })
    }

    fn new_pairings(&self) -> impl Iterator<Item = &Pairing> {
        self.after.pairings.starting_at(self.before.pairings.len())
    }

    fn round_paired_again(&self) -> Option<u32> {
        self.new_pairings().find(|pairing| pairing.slot.is_none()).map(|pairing| pairing.round)
    }

    fn new_bracket_matches(&self) -> Vec<String> {
        let sentence = |pairing: &Pairing| {
            let (round, names) = (round_name(self.after, pairing), self.people.names(&pairing.table.players));
            let forfeited =
                pairing.result.as_ref().map(|result| format!(" {} at once.", ResultView::of(result, &names).sentence));
            format!("{round}, new match: {}.{}", names.join(" v "), forfeited.unwrap_or_default())
        };
        self.new_pairings().filter(|pairing| pairing.slot.is_some()).map(sentence).collect()
    }

    /// The new tables are not named: they come from the lot, which nobody may see before it is drawn.
    fn pairing_again(&self, round: u32) -> Vec<String> {
        let Self { before, after, people, .. } = self;
        let touched = after.pairings.touched_since(&before.pairings);
        let byes = touched.filter(|(was, now)| now.match_id.is_none() && now.voided && !was.voided);
        let anew = |player| format!("{}'s bye is given anew, and may go to someone else.", people.name(player));
        let mut sentences: Vec<String> = byes.map(|(bye, _)| anew(bye.table.players[0])).collect();
        sentences.push(format!(
            "The new tables of round {round} start a fresh clock. Players who meet as before keep their seats."
        ));
        let is_kept =
            |pairing: &Pairing| pairing.round == round && pairing.match_id.and_then(|id| before.pairing(id)).is_some();
        if after.open_pairings().any(|pairing| is_kept(pairing) && pairing.ends.is_some()) {
            sentences.push("The hall's clock stays with the tables that are kept, until they finish.".to_owned());
        }
        sentences
    }

    fn reopened_matches(&self) -> impl Iterator<Item = String> {
        let is_new = |pairing: &&Pairing| self.before.left_behind().all(|was| was.match_id != pairing.match_id);
        self.after.left_behind().filter(is_new).map(|pairing| {
            let (round, names) = (round_name(self.after, pairing), self.people.names(&pairing.table.players));
            let names = names.join(" v ");
            format!("{round}, {names}, is open again beside the later tables. The desk will wait for its result.")
        })
    }

    /// The latest round of the stage, while it has tables out. A bracket has no rounds to rank.
    fn round_being_played(&self) -> Option<u32> {
        let latest = self.after.last_round();
        let mut open = self.after.open_pairings().filter(|pairing| pairing.slot.is_none());
        open.any(|pairing| pairing.stage == self.stage && pairing.round == latest).then_some(latest)
    }

    /// Those whose rank or points differ. The players concerned come first.
    fn moves(&self, through: Option<u32>) -> Vec<Move> {
        let standings = |tournament: &Tournament| {
            let rows = tournament.standings(self.stage, through).into_iter();
            rows.zip(1..).map(|(row, rank)| (row.player, Standing { rank, points: row.points }))
        };
        let were: HashMap<PersonId, Standing> = standings(self.before).collect();
        let mut moves: Vec<_> = standings(self.after)
            .filter_map(|(player, now)| Some((player, *were.get(&player).filter(|was| **was != now)?, now)))
            .collect();
        moves.sort_by_key(|&(player, ..)| !self.concerned.contains(&player));
        moves
    }

    /// Ranks leave out a round that is being played: they would turn on who has finished first, and a new bye would
    /// give the lot away.
    fn standings(&self) -> Vec<String> {
        let (again, playing) = (self.round_paired_again(), self.round_being_played());
        let through = again.or(playing).map(|round| round - 1);
        let moves = if through == Some(0) { Vec::new() } else { self.moves(through) };
        let points = if playing.is_some() && again.is_none() { self.points_this_round(&moves) } else { Vec::new() };
        [points, self.ranks(&moves, through)].concat()
    }

    fn ranks(&self, moves: &[Move], through: Option<u32>) -> Vec<String> {
        let when = through.map(|round| format!(", after round {round}"));
        let sentence = |(player, was, now): &Move| {
            let figures = [("rank", was.rank, now.rank), ("points", was.points, now.points)];
            let moved = figures.into_iter().filter(|(_, was, now)| was != now);
            let moved: Vec<_> = moved.map(|(what, was, now)| format!("{what} {was} → {now}")).collect();
            format!("{}{}: {}.", self.people.name(*player), when.as_deref().unwrap_or_default(), moved.join(", "))
        };
        // A line that stood for one more would hide it for nothing.
        let shown = if moves.len() > MOST_MOVES + 1 { MOST_MOVES } else { moves.len() };
        let rest = (moves.len() > shown).then(|| format!("{} more move in the standings.", moves.len() - shown));
        moves[..shown].iter().map(sentence).chain(rest).collect()
    }

    /// The points that change in the round that is being played, which the ranks leave out.
    fn points_this_round(&self, ranked: &[Move]) -> Vec<String> {
        let is_rescored = |(_, was, now): &Move| was.points != now.points;
        let is_told = |player| ranked.iter().any(|told| told.0 == player && is_rescored(told));
        let untold = self.moves(None).into_iter().filter(|moved| is_rescored(moved) && !is_told(moved.0));
        untold
            .map(|(player, was, now)| format!("{}: points {} → {}.", self.people.name(player), was.points, now.points))
            .collect()
    }

    fn cut(&self) -> Option<String> {
        let next = self.stage + 1;
        let (playing, qualified) = (self.after.stages.get(next)?, self.before.qualifiers(next));
        let mut missing = self.after.qualifiers(next);
        missing.retain(|player| !playing.contains(player) && !qualified.contains(player));
        (!missing.is_empty()).then(|| {
            let names = listed(self.people.names(&missing), "and");
            format!("The cut stands as it was made, though {names} would now make it.")
        })
    }

    fn entry(&self, player: PersonId) -> Vec<String> {
        let (after, name) = (self.after, self.people.name(player));
        match (self.before.is_active(player), after.is_active(player)) {
            (true, false) if after.is_disqualified(player) => {
                let mut sentences = vec![format!("{name} leaves the tournament.")];
                if after.stage_plan().format.is_bracket() && after.finished.is_none() {
                    let forfeits = "Any match that the bracket gives them goes to their opponent.";
                    sentences.push(format!("{forfeits} Nobody whom they beat comes back."));
                }
                sentences
            }
            (true, false) => vec![format!("{name} is dropped.")],
            (false, true) => {
                let back = format!("{name} is back in the tournament.");
                once(back).chain(self.forfeits_left(player)).collect()
            }
            (false, false) if self.before.is_disqualified(player) && !after.is_disqualified(player) => {
                vec![format!("{name} counts as dropped, and is not paired again.")]
            }
            _ => Vec::new(),
        }
    }

    /// The matches that a disqualification forfeited with no ruling, which its overturning leaves as they are.
    fn forfeits_left(&self, player: PersonId) -> impl Iterator<Item = String> {
        let is_forfeit = move |pairing: &&Pairing| {
            let by_penalty = pairing.result.as_ref().is_some_and(|result| result.reason == Reason::Penalty);
            self.before.is_disqualified(player) && by_penalty && !pairing.ruled && !pairing.is_won_by(player)
        };
        self.after.pairings_with(player).filter(is_forfeit).map(|pairing| {
            let (round, names) = (round_name(self.after, pairing), self.people.names(&pairing.table.players));
            format!("{round}, {}, stays forfeited. To have it played, reopen it by a correction.", names.join(" v "))
        })
    }

    fn finish(&self) -> Option<String> {
        if self.before.finished.is_some() && self.after.finished.is_none() {
            let closes = |entry: &Entry| {
                self.before.open_list(entry.player).is_some() && self.after.open_list(entry.player).is_none()
            };
            let lists = " Until it finishes again, the lists and replays that its end made public are closed.";
            return Some(format!(
                "The tournament reopens.{}",
                if self.after.entries.values().any(closes) { lists } else { "" }
            ));
        }
        let champion = self.after.champion().filter(|&champion| self.before.champion() != Some(champion))?;
        Some(format!("{} is the champion.", self.people.name(champion)))
    }
}
