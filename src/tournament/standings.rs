//! Points and tiebreaks, worked out afresh from the results each time.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::hash::Hash;

use super::Scoring;
pub use super::rate::{Fraction, Rate};
use crate::matches::{Fate, MatchResult};
use crate::rules::Seat;

/// One table of one round. It has no result while it is still out.
pub struct Played<'a, P> {
    pub round: u32,
    pub players: &'a [P],
    pub result: Option<&'a MatchResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tiebreaks {
    /// Opponents' match-win rate, game-win rate, opponents' game-win rate.
    Swiss,
    /// Opponents' win rate.
    Pods,
    /// The results among those tied, then game-win rate.
    RoundRobin,
}

/// Someone to be ranked.
pub struct Competitor<P> {
    pub player: P,
    pub ticket: u64,
    /// The rounds that they answer for even if they have no table in the last of them. One who dropped has none.
    pub present_through: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Record {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub byes: u32,
    /// Rounds missed by entering late or being away, which are among the losses.
    pub missed: u32,
    points: u32,
    games: u32,
    game_points: u32,
    tables: u32,
    last_round: u32,
}

#[derive(Debug, Clone)]
pub struct Opponent<P> {
    pub round: u32,
    pub player: P,
    pub match_win: Fraction,
    pub game_win: Fraction,
}

#[derive(Debug, Clone)]
pub struct Row<P> {
    pub player: P,
    pub points: u32,
    pub record: Record,
    /// Before the floor, as are the opponents' fractions.
    pub game_win: Fraction,
    pub opponents: Vec<Opponent<P>>,
    pub omw: Rate,
    pub gw: Rate,
    pub ogw: Rate,
    /// In a round robin, the points taken from those on the same points.
    pub among_tied: u32,
    /// In a round robin of several groups, from 1.
    pub group: Option<u32>,
    ticket: u64,
}

impl Tiebreaks {
    /// The points for a win, a draw and a loss.
    pub(super) fn points(self, scoring: Scoring) -> [u32; 3] {
        if self == Self::Pods {
            [scoring.pod_win, scoring.pod_share, 0]
        } else {
            [scoring.win, scoring.draw, scoring.loss]
        }
    }

    /// The better row first. The lot decides between those that are equal here.
    pub(super) fn order<P>(self, one: &Row<P>, other: &Row<P>) -> Ordering {
        other.points.cmp(&one.points).then_with(|| match self {
            Self::Swiss => other
                .omw
                .compare(&one.omw)
                .then_with(|| other.gw.compare(&one.gw))
                .then_with(|| other.ogw.compare(&one.ogw)),
            Self::Pods => other.omw.compare(&one.omw),
            Self::RoundRobin => other.among_tied.cmp(&one.among_tied).then_with(|| other.gw.compare(&one.gw)),
        })
    }

    pub fn floor(self, scoring: Scoring) -> Fraction {
        let (over, under) = if self == Self::Swiss { scoring.floor } else { (0, 1) };
        Fraction { over, under }
    }
}

impl Record {
    fn add(&mut self, result: &MatchResult, seat: Seat, points: [u32; 3]) {
        let (outcome, draws) = (Fate::of(result, seat) as usize, u32::from(result.draws));
        *[&mut self.wins, &mut self.draws, &mut self.losses][outcome] += 1;
        self.points += points[outcome];
        self.byes += u32::from(result.wins.len() == 1);
        self.games += result.wins.iter().map(|&won| u32::from(won)).sum::<u32>() + draws;
        self.game_points += 3 * u32::from(result.wins.get(seat.index()).copied().unwrap_or(0)) + draws;
    }

    /// A missed round is lost 0–2, as a bye is won 2–0, and earns no points.
    fn miss_rounds(&mut self, present_through: u32) {
        self.missed = self.last_round.max(present_through).saturating_sub(self.tables);
        self.losses += self.missed;
        self.games += 2 * self.missed;
    }

    fn match_win(&self, win: u32) -> Fraction {
        Fraction { over: self.points, under: win * (self.wins + self.draws + self.losses) }
    }

    fn game_win(&self) -> Fraction {
        Fraction { over: self.game_points, under: 3 * self.games }
    }
}

/// Ranks `competitors`, the best first. Rounds count from 1, and anyone else in `tables` counts only as an opponent.
pub fn rank<P: Copy + Eq + Hash>(
    competitors: &[Competitor<P>],
    tables: &[Played<P>],
    tiebreaks: Tiebreaks,
    scoring: Scoring,
) -> Vec<Row<P>> {
    let (points, floor) = (tiebreaks.points(scoring), tiebreaks.floor(scoring));
    let mut records: HashMap<P, Record> =
        competitors.iter().map(|competitor| (competitor.player, Record::default())).collect();
    let mut decided: HashMap<P, Vec<_>> = HashMap::new();
    for table in tables {
        for (seat, &player) in Seat::ALL.into_iter().zip(table.players) {
            let record = records.entry(player).or_default();
            (record.tables, record.last_round) = (record.tables + 1, record.last_round.max(table.round));
            if let Some(result) = table.result {
                record.add(result, seat, points);
                decided.entry(player).or_default().push((seat, table, result));
            }
        }
    }
    if tiebreaks != Tiebreaks::RoundRobin {
        let present: HashMap<P, u32> =
            competitors.iter().map(|competitor| (competitor.player, competitor.present_through)).collect();
        records.iter_mut().for_each(|(player, record)| record.miss_rounds(present.get(player).copied().unwrap_or(0)));
    }
    let row = |&Competitor { player, ticket, .. }: &Competitor<P>| {
        let (record, mut opponents, mut among_tied) = (records[&player].clone(), Vec::new(), 0);
        for &(seat, table, result) in decided.get(&player).into_iter().flatten() {
            for &other in table.players.iter().filter(|&&other| other != player) {
                let theirs = &records[&other];
                among_tied += if theirs.points == record.points { points[Fate::of(result, seat) as usize] } else { 0 };
                opponents.push(Opponent {
                    round: table.round,
                    player: other,
                    match_win: theirs.match_win(points[0]),
                    game_win: theirs.game_win(),
                });
            }
        }
        Row {
            player,
            points: record.points,
            game_win: record.game_win(),
            omw: Rate::mean(opponents.iter().map(|opponent| opponent.match_win), floor),
            gw: Rate::mean([record.game_win()], floor),
            ogw: Rate::mean(opponents.iter().map(|opponent| opponent.game_win), floor),
            record,
            opponents,
            among_tied,
            group: None,
            ticket,
        }
    };
    let mut rows: Vec<Row<P>> = competitors.iter().map(row).collect();
    rows.sort_by(|one, other| tiebreaks.order(one, other).then(one.ticket.cmp(&other.ticket)));
    rows
}

/// One order for several ranked groups: all their winners, then all their runners-up, and so on.
pub fn interleave<P>(groups: Vec<Vec<Row<P>>>) -> Vec<Row<P>> {
    let several = groups.len() > 1;
    let numbered = groups.into_iter().zip(1..).flat_map(|(rows, group)| {
        rows.into_iter().map(move |row| Row { group: several.then_some(group), ..row }).enumerate()
    });
    let mut rows: Vec<(usize, Row<P>)> = numbered.collect();
    rows.sort_by(|(one_place, one), (other_place, other)| {
        (one_place, Reverse(one.points))
            .cmp(&(other_place, Reverse(other.points)))
            .then_with(|| other.gw.compare(&one.gw))
            .then(one.ticket.cmp(&other.ticket))
    });
    rows.into_iter().map(|(_, row)| row).collect()
}
