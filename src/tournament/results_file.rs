//! Swiss results as CSV: `round,player1,player2,wins1,wins2,draws`.

use std::collections::HashMap;

use super::plan::{MOST_PLAYERS, MOST_ROUNDS};
use super::standings::{self, Competitor, Played, Row, Tiebreaks};
use super::swiss::{self, Contender};
use super::{Scoring, lot};
use crate::matches::{MatchResult, Reason};
use crate::text::table::{self, Column, whole_number};
use crate::text::{Unreadable, excerpt, fold};

const COLUMNS: [Column; 7] = [
    Column { headings: &["round", "rd", "rnd"], required: true },
    Column { headings: &["player1", "playera", "p1"], required: true },
    Column { headings: &["player2", "playerb", "p2"], required: true },
    Column { headings: &["wins1", "winsa", "player1wins"], required: true },
    Column { headings: &["wins2", "winsb", "player2wins"], required: true },
    Column { headings: &["draws", "drawn", "ties"], required: false },
    Column { headings: &["reason"], required: false },
];

/// What the optional `reason` column says for the one result that a score cannot.
pub const DOUBLE_LOSS: &str = "double-loss";

pub struct Results {
    /// In order of first appearance; tables hold indices into this.
    pub names: Vec<String>,
    pub tables: Vec<ResultRow>,
}

pub struct ResultRow {
    pub line: usize,
    pub round: u32,
    pub players: Vec<usize>,
    pub result: MatchResult,
}

impl Results {
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        let header = "No row names the columns round, player1, player2, wins1, wins2 and draws.";
        let rows = table::read(text, &COLUMNS)?.ok_or_else(|| Unreadable::whole(header))?;
        let mut results = Self { names: Vec::new(), tables: Vec::new() };
        let (mut ids, mut seated) = (HashMap::<String, usize>::new(), HashMap::<(u32, usize), usize>::new());
        for table::Row { line, cells } in rows {
            let (round, names, result) = read_row(&cells).map_err(|cause| Unreadable::at(line, cause))?;
            let mut players = Vec::new();
            for name in names {
                // Accents tell two people apart, so only letter case is ignored.
                let id = *ids.entry(name.to_lowercase()).or_insert_with(|| {
                    results.names.push(name.to_owned());
                    results.names.len() - 1
                });
                if let Some(earlier) = seated.insert((round, id), line) {
                    let place = if earlier == line {
                        "against themselves".to_owned()
                    } else {
                        format!("here and on line {earlier}")
                    };
                    return Err(Unreadable::at(
                        line,
                        format!("{} plays twice in round {round}: {place}.", excerpt(name)),
                    ));
                }
                players.push(id);
            }
            if results.names.len() > MOST_PLAYERS {
                return Err(Unreadable::at(line, format!("A tournament has at most {MOST_PLAYERS} players.")));
            }
            results.tables.push(ResultRow { line, round, players, result });
        }
        results.tables.sort_by_key(|row| row.round);
        let mut last = 0;
        for row in &results.tables {
            if row.round > last + 1 {
                return Err(Unreadable::at(
                    row.line,
                    format!("Round {} is here, but round {} has no results.", row.round, last + 1),
                ));
            }
            last = row.round;
        }
        if last == 0 { Err(Unreadable::whole("There are no results under the header.")) } else { Ok(results) }
    }

    pub fn rounds(&self) -> impl Iterator<Item = &[ResultRow]> {
        self.tables.chunk_by(|one, other| one.round == other.round)
    }

    /// Those who played in the last round. The others have dropped.
    pub fn active(&self) -> Vec<usize> {
        self.rounds().last().into_iter().flatten().flat_map(|row| row.players.iter().copied()).collect()
    }

    fn ticket(&self, seed: u64, player: usize) -> u64 {
        lot::ticket(seed, self.names[player].to_lowercase().as_bytes())
    }

    pub fn standings(&self) -> Vec<Row<usize>> {
        let competitor = |player| Competitor { player, ticket: self.ticket(0, player), present_through: 0 };
        let competitors: Vec<_> = (0..self.names.len()).map(competitor).collect();
        let played: Vec<_> = self
            .tables
            .iter()
            .map(|row| Played { round: row.round, players: &row.players, result: Some(&row.result) })
            .collect();
        standings::rank(&competitors, &played, Tiebreaks::Swiss, Scoring::default())
    }

    /// The next round's tables, as indices into `names`.
    pub fn pair(&self, seed: u64) -> Vec<Vec<usize>> {
        let points: HashMap<usize, u32> = self.standings().into_iter().map(|row| (row.player, row.points)).collect();
        let active = self.active();
        let field = Contender::field(
            &active,
            |player| (points[player], self.ticket(seed, *player)),
            self.tables.iter().map(|row| &row.players[..]),
        );
        swiss::pair(&field).into_iter().map(|table| table.into_iter().map(|index| active[index]).collect()).collect()
    }
}

fn read_row(
    [round, one, other, wins1, wins2, draws, reason]: &[String; 7],
) -> Result<(u32, Vec<&str>, MatchResult), String> {
    let number = round.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ');
    let number = whole_number(number).filter(|round| (1..=MOST_ROUNDS).contains(round));
    let round = number.ok_or_else(|| format!("{} is not a round from 1 to {MOST_ROUNDS}.", excerpt(round)))?;
    let games = |cell: &str, most: u8| {
        let games = whole_number(cell).and_then(|games| u8::try_from(games).ok()).filter(|&games| games <= most);
        games.ok_or_else(|| match cell {
            "" => "The score is missing.".to_owned(),
            _ => format!("The score is impossible: {} is not a number of games from 0 to {most}.", excerpt(cell)),
        })
    };
    let is_nobody = |name: &str| matches!(fold(name).trim_matches(['*', '(', ')', '-', ' ']), "" | "bye");
    match [one, other].map(|name| table::unguarded(name)) {
        [one, other] if is_nobody(one) && is_nobody(other) => Err("The row names no player.".into()),
        [one, other] if is_nobody(one) || is_nobody(other) => {
            let (player, against) = if is_nobody(other) { (one, wins2) } else { (other, wins1) };
            if !against.is_empty() && games(against, 3)? > 0 {
                return Err(
                    "A row with one player is a bye, which cannot lose a game. Leave a missed round out.".into()
                );
            }
            Ok((round, vec![player], MatchResult::bye()))
        }
        [one, other] => {
            let (wins, draws) =
                (vec![games(wins1, 3)?, games(wins2, 3)?], if draws.is_empty() { 0 } else { games(draws, 9)? });
            if wins == [3, 3] {
                return Err("The score is impossible: a match ends before 3–3.".into());
            }
            let mut result = MatchResult::by_games(wins, draws, Reason::Played);
            if fold(reason).replace(' ', "-") == DOUBLE_LOSS {
                result = MatchResult { winners: Vec::new(), reason: Reason::DoubleLoss, ..result };
            }
            Ok((round, vec![one, other], result))
        }
    }
}

/// A row of a standings file: `rank,player,points`, then the rates to six places.
pub fn standing_cells(rank: usize, name: &str, points: u32, rates: &[f64]) -> Vec<String> {
    [rank.to_string(), name.to_owned(), points.to_string()]
        .into_iter()
        .chain(rates.iter().map(|rate| format!("{rate:.6}")))
        .collect()
}
