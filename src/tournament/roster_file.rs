//! A roster as an organizer pastes or saves it: a name a line, or a table with a `name` column.

use std::collections::HashMap;

use super::plan::MOST_PLAYERS;
use crate::text::table::{self, Column, whole_number};
use crate::text::{Unreadable, excerpt, tidy};

const COLUMNS: [Column; 6] = [
    Column { headings: &["name", "player", "playername", "fullname", "players", "names"], required: true },
    FIRST_NAME,
    LAST_NAME,
    Column { headings: &["username", "account"], required: false },
    Column { headings: &["byes", "awardedbyes"], required: false },
    Column { headings: &["table", "fixedtable"], required: false },
];
const FIRST_NAME: Column = Column { headings: &["firstname", "first", "givenname", "forename"], required: false };
const LAST_NAME: Column = Column { headings: &["lastname", "last", "surname", "familyname"], required: false };

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    pub line: usize,
    pub name: String,
    /// An account to enter, in place of a guest.
    pub username: Option<String>,
    pub byes: Option<u32>,
    pub table: Option<u32>,
}

impl Listed {
    /// `@ana` is the account of that username, and any other name a guest.
    pub fn named(line: usize, name: &str) -> Self {
        let name = tidy(name);
        Self { line, username: name.strip_prefix('@').map(str::to_owned), name, byes: None, table: None }
    }
}

pub fn read(text: &str) -> Result<Vec<Listed>, Unreadable> {
    let mut split_names = COLUMNS;
    (split_names[0].required, split_names[1].required) = (false, true);
    let roster: Vec<Listed> = match table::read(text, &COLUMNS)?
        .map_or_else(|| table::read(text, &split_names), |rows| Ok(Some(rows)))?
    {
        Some(rows) => rows.into_iter().map(from_row).collect::<Result<_, _>>()?,
        None => (1..).zip(text.lines()).filter_map(|(line, text)| from_line(line, text)).collect::<Result<_, _>>()?,
    };
    if let Some(extra) = roster.get(MOST_PLAYERS) {
        return Err(Unreadable::at(extra.line, format!("A tournament has at most {MOST_PLAYERS} players.")));
    }
    let mut lines = HashMap::new();
    for listed in &roster {
        if let Some(earlier) = lines.insert(listed.name.to_lowercase(), listed.line) {
            let cause = format!(
                "{} is also on line {earlier}. If they are two people, add an initial to tell them apart.",
                excerpt(&listed.name)
            );
            return Err(Unreadable::at(listed.line, cause));
        }
    }
    if roster.is_empty() { Err(Unreadable::whole("There are no names. Write one a line.")) } else { Ok(roster) }
}

fn from_row(
    table::Row { line, cells: [name, first, last, username, byes, table] }: table::Row<6>,
) -> Result<Listed, Unreadable> {
    let number = |cell: &str| match cell {
        "" => Ok(None),
        _ => whole_number(cell)
            .map(|n| (n > 0).then_some(n))
            .ok_or_else(|| Unreadable::at(line, format!("{} is not a whole number.", excerpt(cell)))),
    };
    let names = [table::unguarded(&name).to_owned(), tidy(&format!("{first} {last}")), username.clone()];
    let name =
        names.into_iter().find(|name| !name.is_empty()).ok_or_else(|| Unreadable::at(line, "The row has no name."))?;
    let username = Some(username.trim_start_matches('@').to_owned()).filter(|username| !username.is_empty());
    Ok(Listed { line, name, username, byes: number(&byes)?, table: number(&table)? })
}

fn from_line(line: usize, text: &str) -> Option<Result<Listed, Unreadable>> {
    let text = text.trim_matches([',', ';', '\t', ' ']);
    if text.contains([';', '\t']) {
        return Some(Err(Unreadable::at(
            line,
            "This line has several columns. Add a header row that calls one of them “name”.",
        )));
    }
    let listed = Listed::named(line, text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text));
    (!listed.name.is_empty()).then_some(Ok(listed))
}
