//! Standings, places and results as CSV.

use std::collections::{HashMap, HashSet};

use super::{PlaceView, StandingRow, TournamentScene};
use crate::common::PersonId;
use crate::matches::Refusal;
use crate::text::table;
use crate::tournament::results_file::{self, DOUBLE_LOSS};

impl TournamentScene {
    pub fn standings_csv(&self, stage: Option<usize>, through: Option<u32>) -> Option<String> {
        let standings = self.standings(stage, through, None)?;
        let tiebreaks = standings.tiebreaks.iter().map(|tiebreak| tiebreak.id);
        let header: Vec<&str> = ["rank", "player", "points"].into_iter().chain(tiebreaks).collect();
        let cells =
            |row: &StandingRow| results_file::standing_cells(row.rank, &row.player.name, row.points, &row.tiebreaks);
        Some(table::write(&header, standings.rows.iter().map(cells)))
    }

    pub fn places_csv(&self) -> String {
        let cells =
            |row: PlaceView| vec![row.place.map(|place| place.to_string()).unwrap_or_default(), row.player.name];
        table::write(&["place", "player"], self.places().into_iter().map(cells))
    }

    /// The finished tables of a stage, from 1, with those of the stages that count in it.
    pub fn results_csv(&self, stage: Option<usize>) -> Result<String, Refusal> {
        let tournament = &self.tournament;
        let stage = stage.or(self.ranked_stage(None).map(|(index, _)| index + 1)).unwrap_or(1).wrapping_sub(1);
        let plan = tournament
            .plan
            .stages
            .get(stage)
            .ok_or_else(|| Refusal::Invalid("The tournament has no such stage.".into()))?;
        let mut played: Vec<_> = tournament
            .counted_pairings(stage)
            .filter_map(|pairing| Some((pairing, pairing.result.as_ref()?)))
            .collect();
        played.sort_by_key(|(pairing, _)| (pairing.round, pairing.table.number == 0, pairing.table.number));
        let before = played.first().map_or(0, |(pairing, _)| pairing.round - 1);
        let names = self.distinct_names();
        let name = |player: Option<&PersonId>| player.and_then(|player| names.get(player)).cloned().unwrap_or_default();
        if plan.format.has_pods() {
            let rows = played.iter().flat_map(|&(pairing, result)| {
                let won = |index| u8::from(result.winners.iter().any(|seat| seat.index() == index)).to_string();
                let row = |(index, player)| {
                    vec![
                        (pairing.round - before).to_string(),
                        pairing.table.number.to_string(),
                        name(Some(player)),
                        won(index),
                    ]
                };
                pairing.table.players.iter().enumerate().map(row).collect::<Vec<_>>()
            });
            return Ok(table::write(&["round", "table", "player", "won"], rows));
        }
        // No score can say that both lost, so a file that needs to has one more column.
        let reasons = played.iter().any(|(_, result)| result.winners.is_empty());
        let rows = played.iter().map(|&(pairing, result)| {
            let (players, wins) =
                (&pairing.table.players, |index: usize| result.wins.get(index).unwrap_or(&0).to_string());
            let mut row = vec![
                (pairing.round - before).to_string(),
                name(players.first()),
                name(players.get(1)),
                wins(0),
                wins(1),
                result.draws.to_string(),
            ];
            row.extend(reasons.then(|| if result.winners.is_empty() { DOUBLE_LOSS } else { "" }.to_owned()));
            row
        });
        let header = ["round", "player1", "player2", "wins1", "wins2", "draws", "reason"];
        Ok(table::write(&header[..6 + usize::from(reasons)], rows))
    }

    /// A results file knows players by name alone, so namesakes are numbered.
    fn distinct_names(&self) -> HashMap<PersonId, String> {
        let mut taken = HashSet::from(["bye".to_owned()]);
        let distinct = |&player: &PersonId| {
            let name = self.people.name(player);
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            (
                player,
                [name.clone()]
                    .into_iter()
                    .chain(numbered)
                    .find(|name| taken.insert(name.to_lowercase()))
                    .unwrap_or_default(),
            )
        };
        self.tournament.entries.keys().map(distinct).collect()
    }
}
