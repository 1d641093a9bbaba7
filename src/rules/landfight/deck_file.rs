//! Reading a deck list as people type it or a spreadsheet saves it.

use super::{Cards, DeckList};
use crate::rules::{CardRow, CardSet, Name, Rule, Violation};
use crate::text::table::{self, Column, whole_number};
use crate::text::{Unreadable, excerpt, fold, tidy};

const MOST_LINES: usize = 400;

const COLUMNS: [Column; 3] = [
    Column { headings: &["card", "cardname", "name", "cards", "title"], required: true },
    Column { headings: &["quantity", "qty", "count", "copies", "amount", "number"], required: false },
    Column {
        headings: &["section", "board", "deck", "part", "zone", "pile", "sideboard", "sidedeck", "side"],
        required: false,
    },
];

/// A list, and everything that is wrong with it.
pub struct Checked {
    pub list: DeckList,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone)]
pub struct Problem {
    pub violation: Violation,
    pub line: Option<usize>,
}

impl Checked {
    pub fn of(list: DeckList, cards: &Cards) -> Self {
        Self {
            problems: list
                .problems(cards, &[])
                .into_iter()
                .map(|violation| Problem { violation, line: None })
                .collect(),
            list,
        }
    }

    pub fn legal(self) -> Result<DeckList, Vec<Problem>> {
        if self.problems.is_empty() { Ok(self.list) } else { Err(self.problems) }
    }
}

struct Entry {
    line: usize,
    name: String,
    copies: u32,
    side: bool,
}

/// As [`check_list`], for a list that may write in cards which the set lacks.
pub fn check_written_list(text: &str, set: &CardSet, banned: &[Name]) -> Result<Checked, Unreadable> {
    let (write_ins, text) = CardRow::extract(text)?;
    let set = set.with_write_ins(&write_ins).map_err(Unreadable::whole)?;
    let cards = set.deck_cards().ok_or_else(|| Unreadable::whole(format!("{} has no decks.", set.game())))?;
    let mut checked = check_list(&text, cards, banned)?;
    let pool = checked.list.pool();
    checked.list.write_ins = set.write_ins.iter().filter(|row| pool.copies(&row.name) > 0).cloned().collect();
    Ok(checked)
}

pub fn check_list(text: &str, cards: &Cards, banned: &[Name]) -> Result<Checked, Unreadable> {
    if text.lines().filter(|line| line.contains(char::is_alphanumeric)).nth(MOST_LINES).is_some() {
        return Err(Unreadable::whole(format!("A deck list has at most {MOST_LINES} lines.")));
    }
    let entries = match table::read(text, &COLUMNS)? {
        Some(rows) if rows.iter().any(|row| !row.cells[1].is_empty() || !row.cells[2].is_empty()) => {
            from_table(rows, cards)?
        }
        _ => from_lines(text, cards),
    };
    if entries.is_empty() {
        return Err(Unreadable::whole("The list has no cards. Write one a line, as in “4 Stone Ox”."));
    }
    let (mut list, mut problems, mut misspelt_land) = (DeckList::default(), Vec::new(), false);
    for Entry { line, name, copies, side } in entries {
        if let Err(violation) = cards.require(&name) {
            misspelt_land |= !side && cards.suggest(&name).is_some_and(|meant| cards[meant].is_land());
            problems.push(Problem { violation, line: Some(line) });
        }
        // An unknown card still counts toward the size, so that one slip is one problem.
        if side { &mut list.side } else { &mut list.deck }.add(cards.spell(&name), copies);
    }
    let no_land = list.deck.only(cards, |card| card.is_land()).size() == 0;
    let limits = list.problems(cards, banned).into_iter();
    let limits = limits.filter(|limit| !(limit.rule == Rule::OneLand && no_land && misspelt_land));
    problems.extend(limits.map(|violation| Problem { violation, line: None }));
    Ok(Checked { list, problems })
}

fn from_table(rows: Vec<table::Row<3>>, cards: &Cards) -> Result<Vec<Entry>, Unreadable> {
    let (mut entries, mut side) = (Vec::new(), false);
    for table::Row { line, cells: [name, copies, section] } in rows {
        let label = if name.is_empty() { &copies } else { &name };
        if cards.find(&name).is_none()
            && let Some(heading) = heading(label)
        {
            side = heading.is_side(side);
        } else if !name.is_empty() {
            let counted = if copies.is_empty() { Some(1) } else { as_count(&copies) };
            let copies = counted
                .ok_or_else(|| Unreadable::at(line, format!("{} is not a number of copies.", excerpt(&copies))))?;
            let side = match (heading(&section), fold(&section).as_str()) {
                (Some(heading), _) => heading == Heading::Side,
                (None, "") => side,
                (None, "yes" | "true" | "x") => true,
                (None, "no" | "false") => false,
                _ => return Err(Unreadable::at(line, format!("{} is neither Main nor Side.", excerpt(&section)))),
            };
            entries.push(Entry { line, name, copies, side });
        }
    }
    Ok(entries)
}

fn from_lines(text: &str, cards: &Cards) -> Vec<Entry> {
    let (mut entries, mut side, mut headed) = (Vec::<Entry>::new(), false, false);
    for (line, raw) in (1..).zip(text.lines()) {
        let tidied = tidy(raw);
        let text = tidied.trim_start_matches(['-', '*', '•', ' ']);
        if !text.contains(char::is_alphanumeric) {
            continue;
        }
        let (text, marked) = match text.split_once(':') {
            Some((label, rest)) if rest.contains(char::is_alphabetic) && cards.find(text).is_none() => {
                heading(label).map_or((text, None), |heading| (rest.trim(), Some(heading.is_side(side))))
            }
            _ => (text, None),
        };
        let side_now = marked.unwrap_or(side);
        let mut add = |name, copies, side| entries.push(Entry { line, name, copies, side });
        if let Some((name, copies)) = known(text, cards) {
            add(name, copies, side_now);
        } else if let Some(heading) = heading(text) {
            side = heading.is_side(side);
            headed = true;
        } else if text.starts_with('#') || text.starts_with("//") {
            continue;
        } else if let Some((name, copies, section)) = table::splittings(raw).find_map(|cells| from_cells(&cells, cards))
        {
            add(name, copies, section.map_or(side_now, |section| section == Heading::Side));
        } else if text.contains(';') && text.split(';').any(|part| known(part.trim(), cards).is_some()) {
            for part in text.split(';').map(str::trim).filter(|part| !part.is_empty()).take(MOST_LINES) {
                let (name, copies) = known(part, cards).unwrap_or_else(|| likeliest(part));
                add(name, copies, side_now);
            }
        } else {
            let (name, copies) = likeliest(text);
            let counted = text.starts_with(|c: char| c.is_ascii_digit()) && copies < 20;
            let title = entries.is_empty() && !counted && cards.suggest(&name).is_none();
            if !title {
                entries.push(Entry { line, name, copies, side: side_now });
            }
        }
    }
    if !headed && entries.iter().all(|entry| !entry.side) {
        split_at_gap(&mut entries);
    }
    entries
}

/// Some programs write no heading: a full deck, one gap, and then the side deck.
fn split_at_gap(entries: &mut [Entry]) {
    let gaps: Vec<usize> = (1..entries.len()).filter(|&at| entries[at].line > entries[at - 1].line + 1).collect();
    if let [gap] = gaps[..]
        && entries[..gap].iter().map(|entry| u64::from(entry.copies)).sum::<u64>() == u64::from(super::deck::DECK_SIZE)
    {
        entries[gap..].iter_mut().for_each(|entry| entry.side = true);
    }
}

/// The ways to read a line as a name and a count, the likeliest first.
fn readings(text: &str) -> impl Iterator<Item = (&str, u32)> {
    let marks = [' ', ':', ',', '-', '–', '"'];
    let leading = text.split_once(' ').and_then(|(count, name)| Some((name, as_count(count)?)));
    let after_times =
        leading.and_then(|(name, copies)| Some((name.strip_prefix(['x', 'X', '×'])?.strip_prefix(' ')?, copies)));
    let trailing = text.rsplit_once(' ').and_then(|(name, count)| Some((name, as_count(count)?)));
    let before_times =
        trailing.and_then(|(name, copies)| Some((name.strip_suffix(['x', 'X', '×'])?.strip_suffix(' ')?, copies)));
    let all = [after_times, leading, before_times, trailing, Some((text, 1))];
    all.into_iter().flatten().map(move |(name, copies)| (name.trim_matches(marks), copies))
}

fn known(text: &str, cards: &Cards) -> Option<(String, u32)> {
    let uncommented = [" #", " //"].iter().filter_map(|mark| Some(text.rsplit_once(mark)?.0));
    let mut all = [(text, 1)].into_iter().chain(readings(text)).chain(uncommented.flat_map(readings));
    all.find(|(name, _)| cards.find(name).is_some()).map(|(name, copies)| (name.to_owned(), copies))
}

fn likeliest(text: &str) -> (String, u32) {
    readings(text).next().map_or((text.to_owned(), 1), |(name, copies)| (name.to_owned(), copies))
}

/// A spreadsheet's row that has no header above it.
fn from_cells(cells: &[String], cards: &Cards) -> Option<(String, u32, Option<Heading>)> {
    let section = cells.iter().filter(|cell| cards.find(cell).is_none()).find_map(|cell| heading(cell));
    let rest: Vec<&String> =
        cells.iter().filter(|cell| cards.find(cell).is_some() || heading(cell).is_none()).collect();
    let (name, copies) = match rest[..] {
        [only] => known(only, cards)?,
        [count, name] | [name, count] if as_count(count).is_some() && cards.suggest(name).is_some() => {
            (name.clone(), as_count(count)?)
        }
        _ => return None,
    };
    Some((name, copies, section))
}

/// `4`, `4x`, `x4` or `(4)`.
fn as_count(word: &str) -> Option<u32> {
    whole_number(word.trim_matches(['x', 'X', '×', '(', ')', '[', ']', ':']))
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Main,
    Side,
    /// Groups cards within either, as "Creatures (27)" does.
    Group,
}

impl Heading {
    fn is_side(self, so_far: bool) -> bool {
        self == Heading::Side || (self == Heading::Group && so_far)
    }
}

fn heading(text: &str) -> Option<Heading> {
    const GROUPS: [&str; 12] =
        ["land", "creature", "boost", "interrupt", "spell", "small", "medium", "large", "total", "card", "and", "list"];
    let folded = fold(text);
    let words: Vec<&str> = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let named: String = words.iter().filter(|word| !GROUPS.contains(&word.trim_end_matches('s'))).copied().collect();
    match named.as_str() {
        "side" | "sidedeck" | "sideboard" | "sb" => Some(Heading::Side),
        "main" | "maindeck" | "mainboard" | "deck" | "decklist" | "md" => Some(Heading::Main),
        "" if !words.is_empty() => Some(Heading::Group),
        _ => None,
    }
}
