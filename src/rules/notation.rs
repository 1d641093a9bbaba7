//! A whole game as text: headers, then one action a line. Each game reads and writes its own lines.

use std::fmt::Write;

use super::card_row::MOST_WRITE_INS;
use super::{Action, CardRow, CardSet, GameKind, Position, Seat, Setup, Violation};
use crate::text::{Unreadable, closest, excerpt, fold, tidy};

/// A game cannot need more lines than this, and a text that has more is refused unread.
pub const MOST_ACTIONS: usize = 5_000;

/// Ends a line whose card has not finished resolving.
pub const UNFINISHED: &str = "...";

/// Headers that describe a game without changing it.
const LABELS: [&str; 10] = ["event", "round", "table", "date", "site", "result", "cards", "match", "title", "note"];

/// The `Name: value` lines that no reader has taken yet.
pub struct Headers {
    entries: Vec<Header>,
    /// Where a missing header should have stood.
    last_line: usize,
    asked: Vec<String>,
}

pub struct Header {
    pub line: usize,
    name: String,
    pub value: String,
}

impl Headers {
    pub fn take(&mut self, name: &str) -> Option<Header> {
        self.asked.push(name.to_owned());
        let at = self.entries.iter().position(|header| header_key(&header.name) == header_key(name))?;
        Some(self.entries.remove(at))
    }

    pub fn require(&mut self, name: &str) -> Result<Header, Unreadable> {
        self.take(name).ok_or_else(|| {
            Unreadable::at(self.last_line, format!("The header “{name}:” is missing. Add it after this line."))
        })
    }

    /// Other headers are passed over, but one that looks meant for the game would change it silently.
    fn finish(self) -> Result<(), Unreadable> {
        for Header { line, name, .. } in self.entries.iter().filter(|h| !LABELS.contains(&fold(&h.name).as_str())) {
            if name.rsplit(' ').next().is_some_and(|last| last.chars().count() == 1) {
                return Err(Unreadable::at(*line, format!("“{name}:” is for a seat that this game does not have.")));
            }
            if let Some(meant) = closest(name, self.asked.iter().map(String::as_str)) {
                return Err(Unreadable::at(*line, format!("“{name}:” is not a header. Did you mean “{meant}:”?")));
            }
        }
        Ok(())
    }
}

impl Header {
    pub fn word<T: Copy>(&self, words: &[(&str, T)]) -> Result<T, Unreadable> {
        let found = words.iter().find(|(word, _)| *word == fold(&self.value));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let words = crate::text::listed(words.iter().map(|(word, _)| word), "or");
            Unreadable::at(self.line, format!("“{}:” must be {words}, not {}.", self.name, excerpt(&self.value)))
        })
    }
}

fn header_key(name: &str) -> String {
    fold(name).replace(['-', ' '], "")
}

/// A text split into headers and action lines, before any card is looked up.
pub struct Script {
    pub game: GameKind,
    pub names: Vec<String>,
    pub write_ins: Vec<CardRow>,
    headers: Headers,
    lines: Vec<(usize, String)>,
}

/// A game read up to its end, or up to the first line that breaks a rule.
pub struct Reading {
    pub setup: Setup,
    pub start: Position,
    pub actions: Vec<Action>,
    pub position: Position,
    pub stopped: Option<Stop>,
}

pub struct Stop {
    pub line: usize,
    pub violation: Violation,
    /// The offending line and all that follow it.
    pub rest: Vec<String>,
}

impl Script {
    pub fn parse(text: &str) -> Result<Self, Unreadable> {
        let numbered = (1..).zip(text.lines().map(without_comment)).filter(|(_, line)| !line.is_empty());
        let mut lines: Vec<(usize, String)> = numbered.take(2 * MOST_ACTIONS).collect();
        let mut write_ins = Vec::new();
        for (line, text) in
            lines.extract_if(.., |(_, text)| keyword(text, "write-in").is_some()).take(MOST_WRITE_INS + 1)
        {
            write_ins.extend(CardRow::from_line(&text).transpose().map_err(|cause| Unreadable::at(line, cause))?);
        }
        let title = lines.iter().take(3).position(|(_, line)| as_header(line).is_some()).unwrap_or(0);
        if !lines[..title].iter().any(|(_, line)| starts_an_action(line)) {
            lines.drain(..title);
        }
        let mut entries: Vec<Header> = Vec::new();
        for (line, (name, value)) in lines.iter().map_while(|(line, text)| Some((*line, as_header(text)?))).take(100) {
            if let Some(earlier) = entries.iter().find(|header| header_key(&header.name) == header_key(name)) {
                return Err(Unreadable::at(line, format!("“{name}:” was already given on line {}.", earlier.line)));
            }
            entries.push(Header { line, name: name.to_owned(), value: value.to_owned() });
        }
        lines.drain(..entries.len());
        if let Some((line, _)) = lines.get(MOST_ACTIONS) {
            return Err(Unreadable::at(*line, format!("A game has at most {MOST_ACTIONS} actions.")));
        }
        let mut headers = Headers { last_line: entries.last().map_or(1, |h| h.line), entries, asked: Vec::new() };
        let game = headers.require("Game")?;
        let game = game.value.parse().map_err(|cause: Unreadable| Unreadable::at(game.line, cause.message))?;
        let mut names = vec![headers.require("A")?.value, headers.require("B")?.value];
        names.extend(["C", "D"].into_iter().map_while(|seat| headers.take(seat)).map(|header| header.value));
        Ok(Self { game, names, write_ins, headers, lines })
    }

    /// The card set that the text says it was played with.
    pub fn set_name(&self) -> Option<&str> {
        let header = self.headers.entries.iter().find(|header| header_key(&header.name) == "cards")?;
        Some(header.value.as_str()).filter(|name| !name.is_empty())
    }

    /// Reads the game as its own headers set it up.
    pub fn play(self, cards: &CardSet) -> Result<Reading, Unreadable> {
        cards.require_game(self.game).map_err(Unreadable::whole)?;
        let (last_header, cards) =
            (self.headers.last_line, &cards.with_write_ins(&self.write_ins).map_err(Unreadable::whole)?);
        let (setup, lines) = self.set_up(cards)?;
        let start = Position::start(cards, &setup).map_err(|error| Unreadable::at(last_header, error.message))?;
        lines.play(setup, start)
    }

    pub fn set_up(mut self, cards: &CardSet) -> Result<(Setup, Lines), Unreadable> {
        cards.require_game(self.game).map_err(Unreadable::whole)?;
        let setup = Setup::read(&mut self.headers, self.names.len(), cards)?;
        self.headers.finish()?;
        Ok((setup, Lines(self.lines)))
    }
}

/// The action lines of a text, each with its line number.
pub struct Lines(Vec<(usize, String)>);

impl Lines {
    pub fn play(self, setup: Setup, start: Position) -> Result<Reading, Unreadable> {
        let (position, actions) = (start.clone(), Vec::with_capacity(self.0.len()));
        let mut reading = Reading { setup, start, actions, position, stopped: None };
        for (index, (line, text)) in self.0.iter().enumerate() {
            let action = reading.position.read_action(text).map_err(|cause| Unreadable::at(*line, cause))?;
            if let Err(violation) = reading.position.take_line(&action, text) {
                // The action may have been half taken.
                let before = reading.start.after_all(&reading.actions);
                reading.position = before.map_err(|error| Unreadable::at(*line, error.message))?;
                let rest = self.0[index..].iter().map(|(_, text)| text.clone()).collect();
                reading.stopped = Some(Stop { line: *line, violation, rest });
                break;
            }
            reading.actions.push(action);
        }
        Ok(reading)
    }
}

/// Writes a game. `labels` are descriptive headers such as `Event`.
pub fn write(
    labels: &[(&str, String)],
    names: &[String],
    write_ins: &[CardRow],
    setup: &Setup,
    start: &Position,
    actions: &[&Action],
) -> String {
    let mut headers = vec![("Game".to_owned(), setup.game().notation_name().to_owned())];
    headers.extend(labels.iter().map(|(name, value)| ((*name).to_owned(), value.clone())));
    headers.extend(Seat::ALL.iter().zip(names).map(|(seat, name)| (seat.to_string(), name.clone())));
    headers.extend(setup.write());
    let header_lines = headers.iter().map(|(name, value)| format!("{name}: {value}"));
    let lines = header_lines
        .chain([String::new()])
        .chain(write_ins.iter().map(ToString::to_string))
        .chain(start.write_actions(actions));
    lines.fold(String::new(), |mut text, line| {
        let _ = writeln!(text, "{}", escaped(&line));
        text
    })
}

/// A line as a file must spell it, so that no part of it is taken for a comment.
pub fn escaped(line: &str) -> String {
    tidy(line).replace('\\', r"\\").replace('#', r"\#")
}

/// `\#` and `\\` let a name hold those two characters.
fn without_comment(line: &str) -> String {
    if !line.bytes().any(|byte| matches!(byte, b'#' | b'\\')) {
        return tidy(line);
    }
    let (mut kept, mut chars) = (String::new(), line.chars().peekable());
    while let Some(c) = chars.next().filter(|&c| c != '#') {
        kept.push(if c == '\\' { chars.next_if(|next| matches!(next, '#' | '\\')).unwrap_or(c) } else { c });
    }
    tidy(&kept)
}

fn as_header(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once(':').map(|(name, value)| (name.trim(), value.trim()))?;
    let of_a_seat = keyword(name, "land").is_some_and(|rest| rest.chars().count() == 1);
    (of_a_seat || !starts_an_action(name)).then_some((name, value))
}

fn starts_an_action(line: &str) -> bool {
    let (first, rest) = first_word(line);
    !rest.is_empty()
        && (first.parse::<Seat>().is_ok() || ["land", "adjust"].iter().any(|w| first.eq_ignore_ascii_case(w)))
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

/// What follows `word`, if the text starts with it.
pub fn keyword<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = first_word(text);
    first.eq_ignore_ascii_case(word).then_some(rest)
}

/// Splits `… (word inside)` into what precedes the bracket and what is inside it.
pub fn bracketed<'a>(text: &'a str, word: &str) -> (&'a str, Option<&'a str>) {
    let found = text.strip_suffix(')').and_then(|open| {
        open.match_indices('(')
            .find_map(|(at, _)| Some((open[..at].trim(), Some(keyword(open[at + 1..].trim(), word)?))))
    });
    found.unwrap_or((text, None))
}

pub fn seat_among(text: &str, players: usize) -> Result<Seat, String> {
    let seat = text.parse::<Seat>().map_err(|cause| cause.message)?;
    if seat.index() < players { Ok(seat) } else { Err(format!("This game has no seat {seat}.")) }
}

/// A change such as `+2` or `-3`. The sign is required, since a bare number could be the new total.
pub fn signed(text: &str) -> Result<i16, String> {
    let change =
        text.parse().ok().filter(|n: &i16| text.starts_with(['+', '-']) && (1..=999).contains(&n.unsigned_abs()));
    change.ok_or_else(|| format!("{} is not a change such as +2 or -3, of at most 999.", excerpt(text)))
}
