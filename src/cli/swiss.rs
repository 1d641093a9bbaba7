//! `landledger standings` and `landledger pair`, which run the server's own arithmetic on a file.

use std::collections::HashSet;
use std::path::Path;

use super::{Report, input};
use crate::text::table;
use crate::tournament::results_file::{Results, standing_cells};

fn read(path: &Path) -> anyhow::Result<Results> {
    Results::read(&input::text(path)?).map_err(input::of(path))
}

pub fn standings(path: &Path) -> anyhow::Result<Report> {
    let results = read(path)?;
    let rows = results.standings().into_iter().zip(1..);
    let rows = rows.map(|(row, rank)| {
        standing_cells(
            rank,
            &results.names[row.player],
            row.points,
            &[row.omw.value(), row.gw.value(), row.ogw.value()],
        )
    });
    Ok(Report { text: table::write(&["rank", "player", "points", "omw", "gw", "ogw"], rows), sound: true })
}

pub fn pair(path: &Path, seed: u64) -> anyhow::Result<Report> {
    let results = read(path)?;
    let met: HashSet<(usize, usize)> =
        results.tables.iter().filter_map(|row| row.players.get(1).map(|&other| (row.players[0], other))).collect();
    let rows = results.pair(seed).into_iter().zip(1_usize..).map(|(players, number)| {
        if matches!(players[..], [one, other] if met.contains(&(one, other)) || met.contains(&(other, one))) {
            anstream::eprintln!("Table {number} is a rematch: no pairing has fewer.");
        }
        let name = |seat: usize| players.get(seat).map(|&player| results.names[player].clone()).unwrap_or_default();
        vec![number.to_string(), name(0), name(1)]
    });
    Ok(Report { text: table::write(&["table", "player1", "player2"], rows), sound: true })
}
