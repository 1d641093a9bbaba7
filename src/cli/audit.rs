//! `landledger audit`.

use std::fmt::{self, Write};

use anyhow::anyhow;

use super::{BAD, BOLD, Check, DIM, GOOD, Report, input};
use crate::rules::notation::Script;
use crate::text::{count, excerpt, fold, listed};
use crate::views::{Audit, TableView};

pub fn run(check: &Check) -> anyhow::Result<Report> {
    let script = Script::parse(&input::text(&check.file)?).map_err(input::of(&check.file))?;
    let (game, names) = (script.game, script.names.clone());
    let cards = input::cards(check.cards.as_deref(), game)?;
    let advice =
        script.set_name().filter(|&named| fold(named) != fold(cards.name())).map_or_else(String::new, |named| {
            let (named, used) = (excerpt(named), cards.name());
            format!(
                "\nThe file names the card set {named}, but was read with “{used}”. Give its TOML file with --cards."
            )
        });
    let reading = script.play(&cards).map_err(|mistake| anyhow!("{}{advice}", input::of(&check.file)(mistake)))?;
    let audit = Audit::of(&reading, &names);
    if check.json {
        return Ok(Report { text: serde_json::to_string(&audit)? + "\n", sound: audit.legal });
    }
    let mut text = format!("{BOLD}{game}{BOLD:#}  {}{advice}\n\n", names.join(" v "));
    match &reading.stopped {
        Some(stop) => {
            writeln!(text, "{BAD}✗ Line {} breaks the rule {}{BAD:#}", stop.line, stop.violation.rule)?;
            writeln!(
                text,
                "    {}\n  {}\n\nBefore that line:",
                stop.rest.first().map_or("", String::as_str),
                stop.violation.message
            )?;
        }
        None => writeln!(text, "{GOOD}✓ Legal{GOOD:#}  {}. {}.", count(audit.actions, "action"), audit.outcome)?,
    }
    draw(&mut text, &audit.board.table)?;
    Ok(Report { text, sound: audit.legal })
}

fn draw(text: &mut String, table: &TableView) -> fmt::Result {
    match table {
        TableView::Lobby(_) => {}
        TableView::LandFight(table) => {
            writeln!(text, "{DIM}Turn {}, {}{DIM:#}", table.turn, table.phase)?;
            for side in &table.sides {
                let mark = if side.out {
                    "  (out)"
                } else if side.to_play {
                    "  (to play)"
                } else {
                    ""
                };
                writeln!(
                    text,
                    "\n{BOLD}{} {}{BOLD:#}  {BOLD}{}{BOLD:#} Land Life on {}{mark}",
                    side.seat, side.name, side.life, side.land.name
                )?;
                writeln!(text, "  {DIM}hand {}, deck {}, Ruins {}{DIM:#}", side.hand, side.deck, side.ruins.len())?;
                for (zone, creature) in side.zones.iter().filter_map(|zone| Some((&zone.zone, zone.creature.as_ref()?)))
                {
                    writeln!(text, "  {zone}  {}", creature.working)?;
                }
            }
        }
        TableView::TakeTheLand(table) => {
            let width = table.turns.iter().map(|turn| turn.land.name.chars().count()).max().unwrap_or(0).max(4);
            writeln!(
                text,
                "\n{DIM}{:width$} {}{DIM:#}",
                "Land",
                table.sides.iter().map(|side| format!("   {}", side.seat)).collect::<Vec<_>>().concat()
            )?;
            for turn in &table.turns {
                let numbers: Vec<String> = turn
                    .numbers
                    .iter()
                    .map(|number| number.map_or("   ·".to_owned(), |number| format!("{number:4}")))
                    .collect();
                let taker = turn.taken_by.map_or("", |seat| &table.sides[seat.index()].name);
                writeln!(text, "{:width$} {}   {taker}", turn.land.name, numbers.concat())?;
            }
            writeln!(
                text,
                "\nScore: {}",
                listed(table.sides.iter().map(|side| format!("{BOLD}{} {}{BOLD:#}", side.name, side.score)), "and")
            )?;
        }
    }
    Ok(())
}
