//! Standings with the working of each tiebreak, and final places.

use serde::Serialize;
use utoipa::ToSchema;

use super::{PersonView, TournamentScene};
use crate::common::PersonId;
use crate::text::{count, listed};
use crate::tournament::standings::{Fraction, Opponent, Row, Tiebreaks};

#[derive(Debug, Serialize, ToSchema)]
pub struct StandingsView {
    /// From 1.
    pub stage: usize,
    /// The last round that is counted.
    pub round: u32,
    /// Tables of that round or an earlier one whose result is not in yet.
    pub tables_out_count: usize,
    /// What results are worth, in words.
    pub scoring: String,
    /// The tiebreaks in the order that they apply; the lot follows them.
    pub tiebreaks: Vec<TiebreakName>,
    /// How many would go on to the next stage.
    pub cut: Option<usize>,
    /// Says so if only the lot decides who makes that cut.
    pub cut_by_lot: Option<String>,
    pub rows: Vec<StandingRow>,
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct TiebreakName {
    pub id: &'static str,
    pub name: &'static str,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct StandingRow {
    pub rank: usize,
    pub player: PersonView,
    pub group: Option<u32>,
    pub points: u32,
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
    /// The rounds missed by entering late or being away, which are among the losses.
    pub missed_round_count: u32,
    pub dropped: bool,
    /// One value for each tiebreak: a rate from 0 to 1, or points.
    pub tiebreaks: Vec<f64>,
    /// The same, as they are printed.
    #[serde(skip)]
    pub figures: Vec<String>,
    /// How each tiebreak comes about. Given for one player at a time.
    pub working: Vec<Working>,
    #[serde(skip)]
    pub own: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Working {
    pub name: &'static str,
    pub figure: String,
    pub method: String,
    pub lines: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PlaceView {
    /// Null for someone who is still in the bracket.
    pub place: Option<u32>,
    pub player: PersonView,
}

const OMW: TiebreakName = TiebreakName { id: "omw", name: "Opponents' match-win rate" };
const GW: TiebreakName = TiebreakName { id: "gw", name: "Game-win rate" };
const OGW: TiebreakName = TiebreakName { id: "ogw", name: "Opponents' game-win rate" };
const OW: TiebreakName = TiebreakName { id: "ow", name: "Opponents' win rate" };
const TIED: TiebreakName = TiebreakName { id: "tied", name: "Points among the tied" };

fn figures(row: &Row<PersonId>, tiebreaks: Tiebreaks) -> Vec<(TiebreakName, f64)> {
    match tiebreaks {
        Tiebreaks::Swiss => vec![(OMW, row.omw.value()), (GW, row.gw.value()), (OGW, row.ogw.value())],
        Tiebreaks::Pods => vec![(OW, row.omw.value())],
        Tiebreaks::RoundRobin => vec![(TIED, row.among_tied.into()), (GW, row.gw.value())],
    }
}

fn printed(name: TiebreakName, value: f64) -> String {
    if name.id == TIED.id { value.to_string() } else { percent(value) }
}

fn percent(rate: f64) -> String {
    format!("{:.2}%", 100.0 * rate)
}

impl TournamentScene {
    /// The stage asked for, from 1, or else the latest that has standings.
    pub(super) fn ranked_stage(&self, stage: Option<usize>) -> Option<(usize, Tiebreaks)> {
        let mut begun = (0..self.tournament.stages.len()).filter(|index| stage.is_none_or(|stage| stage == index + 1));
        begun
            .rfind(|&index| self.tournament.tiebreaks(index).is_some())
            .and_then(|index| Some((index, self.tournament.tiebreaks(index)?)))
    }

    /// `explained` is the player whose working is wanted.
    pub fn standings(
        &self,
        stage: Option<usize>,
        through: Option<u32>,
        explained: Option<PersonId>,
    ) -> Option<StandingsView> {
        let tournament = &self.tournament;
        let of_round = through.and_then(|round| {
            tournament.live_pairings().find(|pairing| pairing.slot.is_none() && pairing.round == round)
        });
        let (stage, tiebreaks) = self.ranked_stage(stage.or(of_round.map(|pairing| pairing.stage + 1)))?;
        let rows = tournament.standings(stage, through);
        let view = |(row, rank): (&Row<PersonId>, usize)| StandingRow {
            rank,
            player: self.people.get(row.player),
            group: row.group,
            points: row.points,
            wins: row.record.wins,
            losses: row.record.losses,
            draws: row.record.draws,
            missed_round_count: row.record.missed,
            dropped: !tournament.is_active(row.player),
            tiebreaks: figures(row, tiebreaks).into_iter().map(|(_, value)| value).collect(),
            figures: figures(row, tiebreaks).into_iter().map(|(name, value)| printed(name, value)).collect(),
            working: if explained == Some(row.player) { self.working(row, tiebreaks) } else { Vec::new() },
            own: self.authority.player == Some(row.player),
        };
        let last = tournament.pairings_of(stage).map(|pairing| pairing.round).max().unwrap_or(0);
        let round = through.map_or(last, |through| through.min(last));
        let cut = tournament.stages.get(stage + 1).cloned().unwrap_or_else(|| tournament.qualifiers(stage + 1));
        Some(StandingsView {
            stage: stage + 1,
            scoring: match (tiebreaks, tournament.plan.scoring) {
                (Tiebreaks::Pods, points) => format!(
                    "A win scores {}. A shared win scores {}, and shows as a draw.",
                    points.pod_win, points.pod_share
                ),
                (_, points) => {
                    format!("A win scores {}, a draw {} and a loss {}.", points.win, points.draw, points.loss)
                }
            },
            round,
            tables_out_count: tournament
                .open_pairings()
                .filter(|pairing| pairing.stage == stage && pairing.round <= round)
                .count(),
            tiebreaks: rows
                .first()
                .map(|row| figures(row, tiebreaks).into_iter().map(|(name, _)| name).collect())
                .unwrap_or_default(),
            cut: cut
                .last()
                .filter(|_| round == last)
                .and_then(|last| rows.iter().position(|row| row.player == *last))
                .map(|index| index + 1),
            cut_by_lot: self.cut_by_lot(stage).filter(|_| round == last),
            rows: rows.iter().zip(1..).map(view).collect(),
        })
    }

    pub(super) fn cut_by_lot(&self, stage: usize) -> Option<String> {
        const MOST_NAMED: usize = 8;
        let who = match self.tournament.level_at_cut(stage) {
            level if level.is_empty() => return None,
            level if level.len() > MOST_NAMED => count(level.len(), "player"),
            level => listed(self.people.names(&level), "and"),
        };
        Some(format!("{who} are level on points and every tiebreak, so the lot decides who makes the cut."))
    }

    fn working(&self, row: &Row<PersonId>, tiebreaks: Tiebreaks) -> Vec<Working> {
        let floor = tiebreaks.floor(self.tournament.plan.scoring);
        let sum = |fraction: Fraction| {
            let counted = fraction.at_least(floor);
            if fraction.under == 0 {
                return format!("Nothing played yet, so {}", percent(counted.value()));
            }
            let raised = if counted.value() > fraction.value() {
                format!(", raised to {}", percent(counted.value()))
            } else {
                String::new()
            };
            format!("{} / {} = {}{raised}", fraction.over, fraction.under, percent(fraction.value()))
        };
        let each = |pick: fn(&Opponent<PersonId>) -> Fraction| -> Vec<String> {
            row.opponents
                .iter()
                .map(|opponent| {
                    format!("Round {}, {}: {}", opponent.round, self.people.name(opponent.player), sum(pick(opponent)))
                })
                .collect()
        };
        let missed = (row.record.missed > 0).then(|| format!("{} lost 0–2", count(row.record.missed, "missed round")));
        let absences = (tiebreaks == Tiebreaks::Pods && row.record.missed > 0)
            .then(|| format!("{} lost, with no opponent", count(row.record.missed, "missed round")));
        let byes = (row.record.byes > 0).then(|| format!("{} won 2–0", count(row.record.byes, "bye")));
        let explain = |(name, value): (TiebreakName, f64)| {
            let (method, lines) = match name.id {
                "gw" => (
                    "3 for each game won and 1 for each drawn, over 3 for each game played.",
                    [sum(row.game_win)].into_iter().chain(byes.clone()).chain(missed.clone()).collect(),
                ),
                "ogw" => (
                    "The mean of each opponent's game-win rate. A bye is no opponent.",
                    each(|opponent| opponent.game_win),
                ),
                "tied" => ("The points taken in matches against players who are on the same points.", Vec::new()),
                _ => (
                    "The mean of each opponent's points over the most that they could have had. A bye is no opponent.",
                    each(|opponent| opponent.match_win).into_iter().chain(absences.clone()).collect(),
                ),
            };
            Working { name: name.name, figure: printed(name, value), method: method.to_owned(), lines }
        };
        figures(row, tiebreaks).into_iter().map(explain).collect()
    }

    /// They have no place, and everyone below them moves up.
    pub fn disqualified(&self) -> Vec<String> {
        let players = self.tournament.entries.keys().filter(|&&player| self.tournament.is_disqualified(player));
        players.map(|&player| self.people.name(player)).collect()
    }

    pub fn places(&self) -> Vec<PlaceView> {
        self.tournament
            .places()
            .into_iter()
            .map(|place| PlaceView { place: place.place, player: self.people.get(place.player) })
            .collect()
    }

    /// A player's final place, and whether it is shared.
    pub fn final_place(&self, player: PersonId) -> Option<(u32, bool)> {
        self.tournament.finished?;
        let places = self.tournament.places();
        let place = places.iter().find(|row| row.player == player)?.place?;
        Some((place, places.iter().filter(|row| row.place == Some(place)).count() > 1))
    }
}

impl StandingsView {
    /// What parts the players on either side of the cut, where points and the first tiebreak do not.
    pub fn cut_by_later_tiebreak(&self) -> Option<String> {
        let (above, below) = (self.rows.get(self.cut?.checked_sub(1)?)?, self.rows.get(self.cut?)?);
        let level = above.tiebreaks.iter().zip(&below.tiebreaks).take_while(|(one, other)| one == other).count();
        let is_later = above.points == below.points && above.group == below.group && level > 0;
        let tiebreak = self.tiebreaks.get(level).filter(|_| is_later)?;
        Some(format!(
            "{} puts {} above {}: {} to {}.",
            tiebreak.name, above.player.name, below.player.name, above.figures[level], below.figures[level]
        ))
    }
}
