//! A card as a person writes it down: in a form, in a spreadsheet's row, or as a write-in.

use std::fmt;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::notation::keyword;
use super::{GameKind, landfight, take_the_land};
use crate::text::{Unreadable, excerpt, fold, tidy};

pub const MOST_WRITE_INS: usize = 200;

const KINDS: [&str; 4] = ["land", "creature", "boost", "interrupt"];
const SIZES: [&str; 3] = ["small", "medium", "large"];

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CardRow {
    pub name: String,
    /// `land`, `creature`, `boost` or `interrupt`.
    pub kind: String,
    pub size: Option<String>,
    /// A creature's type, or the one that a Land favours.
    pub r#type: Option<String>,
    /// A creature's strength, what a Land adds to it, or in Take The Land a Land's worth.
    pub strength: Option<i32>,
    pub text: String,
}

/// How a card's text is taken.
#[derive(Clone, Copy)]
pub enum Wording<'a> {
    /// As `manual`, whatever it says.
    Manual,
    /// As effects, if all of it is worded as Landledger words them. These are the set's creature types.
    Effects(&'a [String]),
}

/// A whole number with or without its sign, also as a spreadsheet writes it.
pub fn signed_number(text: &str) -> Option<i32> {
    let (sign, digits) = text.strip_prefix(['-', '−']).map_or((1, text.trim_start_matches('+')), |digits| (-1, digits));
    Some(sign * i32::try_from(crate::text::table::whole_number(digits)?).ok()?)
}

pub(super) fn manual(text: &str) -> Value {
    Table::from_iter([("do".into(), "manual".into()), ("text".into(), text.into())]).into()
}

pub(super) fn no_kind(typed: &str) -> String {
    let cause =
        if typed.trim().is_empty() { "The kind is missing".into() } else { excerpt(typed) + " names no kind of card" };
    format!("{cause}. Write land, creature, boost or interrupt.")
}

impl CardRow {
    /// `face` holds the kind, size, type and number in any order, as in `Medium Earth creature 4`.
    pub fn new(name: &str, face: &str, text: &str) -> Result<Self, String> {
        let (mut row, mut rest) = (Self { name: tidy(name), text: tidy(text), ..Self::default() }, Vec::new());
        for word in tidy(face).split(' ').filter(|word| !word.is_empty()) {
            match (fold(word), signed_number(word)) {
                (kind, _) if KINDS.contains(&kind.as_str()) && row.kind.is_empty() => row.kind = kind,
                (size, _) if SIZES.contains(&size.as_str()) && row.size.is_none() => row.size = Some(size),
                (_, Some(number)) if row.strength.is_none() => row.strength = Some(number),
                _ => rest.push(word.to_owned()),
            }
        }
        row.r#type = (!rest.is_empty()).then(|| rest.join(" "));
        if row.kind.is_empty() {
            return Err(no_kind(face));
        }
        Ok(row)
    }

    /// Reads `write-in NAME -> FACE -> TEXT`. `None` for any other line.
    pub fn from_line(line: &str) -> Option<Result<Self, String>> {
        let line = tidy(line);
        let mut parts = keyword(&line, "write-in")?.splitn(3, "->");
        Some(match (parts.next(), parts.next(), parts.next()) {
            (Some(name), Some(face), text) => Self::new(name, face, text.unwrap_or_default()),
            _ => {
                Err("Write it as “write-in Stone Ox -> Medium Earth creature 4”, with any text after another “->”."
                    .into())
            }
        })
    }

    /// Takes a text's write-in lines out, and leaves the others on their lines.
    pub fn extract(text: &str) -> Result<(Vec<Self>, String), Unreadable> {
        let (mut rows, mut rest) = (Vec::new(), String::new());
        for (number, line) in (1..).zip(text.lines()) {
            let marked = line.trim_start().get(..8).is_some_and(|start| start.eq_ignore_ascii_case("write-in"));
            match marked.then(|| Self::from_line(line)).flatten() {
                Some(_) if rows.len() == MOST_WRITE_INS => return Err(Unreadable::at(number, too_many())),
                Some(row) => rows.push(row.map_err(|cause| Unreadable::at(number, cause))?),
                None => rest.push_str(line),
            }
            rest.push('\n');
        }
        Ok((rows, rest))
    }

    /// The card as a set's TOML has it.
    pub(super) fn table(&self, game: GameKind, wording: Wording) -> Table {
        let mut card =
            Table::from_iter([("name".into(), self.name.clone().into()), ("kind".into(), self.kind.clone().into())]);
        match game {
            GameKind::LandFight => landfight::fill_card(&mut card, self, wording),
            GameKind::TakeTheLand => take_the_land::fill_land(&mut card, self, wording),
        }
        card
    }

    pub fn face(&self) -> String {
        let words = [
            self.size.clone(),
            self.r#type.clone(),
            Some(self.kind.clone()),
            self.strength.map(|number| number.to_string()),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub fn is_named(&self, name: &str) -> bool {
        fold(&self.name) == fold(name)
    }
}

pub(super) fn too_many() -> String {
    format!("At most {MOST_WRITE_INS} cards can be written in.")
}

/// Its line in the notation and in a deck list.
impl fmt::Display for CardRow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "write-in {} -> {}", self.name, self.face())?;
        if self.text.is_empty() { Ok(()) } else { write!(f, " -> {}", self.text) }
    }
}
