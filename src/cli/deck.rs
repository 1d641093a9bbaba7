//! `landledger deck check`.

use std::fmt::Write;

use super::{BAD, BOLD, Check, DIM, GOOD, Report, input};
use crate::rules::GameKind;
use crate::rules::landfight::check_written_list;
use crate::text::count;
use crate::views::ListCheck;

pub fn run(check: &Check) -> anyhow::Result<Report> {
    let set = input::cards(check.cards.as_deref(), GameKind::LandFight)?;
    let checked = check_written_list(&input::text(&check.file)?, &set, &[]).map_err(input::of(&check.file))?;
    let view = ListCheck::of(&checked, &set);
    if check.json {
        return Ok(Report { text: serde_json::to_string(&view)? + "\n", sound: view.legal });
    }
    let mut text = String::new();
    for (title, deck, lines) in
        [("Deck", &checked.list.deck, &view.list.deck), ("Side deck", &checked.list.side, &view.list.side)]
    {
        if !lines.is_empty() {
            writeln!(text, "{BOLD}{title}{BOLD:#}, {}", count(deck.size(), "card"))?;
            lines.iter().try_for_each(|line| {
                writeln!(text, "{:4} {:26} {DIM}{}{DIM:#}", line.copies, line.card, line.type_line)
            })?;
            text.push('\n');
        }
    }
    match checked.problems.len() {
        0 => writeln!(text, "{GOOD}✓ Legal{GOOD:#} in the set “{}”.", set.name())?,
        problems => writeln!(text, "{BAD}✗ {}{BAD:#}", count(problems, "problem"))?,
    }
    for problem in &checked.problems {
        let line = problem.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
        writeln!(text, "  • {line}{} {DIM}[{}]{DIM:#}", problem.violation.message, problem.violation.rule)?;
    }
    Ok(Report { text, sound: view.legal })
}
