//! The keys that record a game while the server cannot be reached. They know no board, so they only spell lines.
//!
//! In a line, `{seat}` is the seat chosen on the pad, and `{cost}` the creature chosen to pay for a summon.

use crate::rules::landfight::{LandFight, Zone};
use crate::rules::take_the_land::{NUMBERS, TakeTheLand};
use crate::rules::{Position, Seat};
use crate::views::result::name_of;

#[derive(Debug)]
pub struct Pad {
    /// The seats to choose among, with their names and whether it is their turn. Empty in a game with no turn player.
    pub seats: Vec<(Seat, String, bool)>,
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Row {
    pub title: String,
    pub keys: Vec<Key>,
}

#[derive(Debug, Default)]
pub struct Key {
    pub label: String,
    /// The line that it begins.
    pub start: String,
    /// What that line still wants: `none`, `one` choice, `some` until it is sent, or none but the `turn` then passes.
    pub wants: &'static str,
    /// What it adds to a line that has been begun.
    pub choice: String,
}

impl Key {
    fn starting(label: impl ToString, start: String, wants: &'static str) -> Self {
        Self { label: label.to_string(), start, wants, choice: String::new() }
    }

    fn choosing(label: impl ToString, choice: impl ToString) -> Self {
        Self { label: label.to_string(), choice: choice.to_string(), ..Self::default() }
    }
}

impl Pad {
    pub(super) fn of(position: &Position, names: &[String]) -> Self {
        match position {
            Position::LandFight(game) => landfight(game, names),
            Position::TakeTheLand(game) => take_the_land(game, names),
        }
    }
}

fn row(title: impl ToString, keys: impl IntoIterator<Item = Key>) -> Row {
    Row { title: title.to_string(), keys: keys.into_iter().collect() }
}

fn landfight(game: &LandFight, names: &[String]) -> Pad {
    let seats: Vec<Seat> = game.players().iter().filter(|player| player.is_in()).map(|player| player.seat).collect();
    let mut rows = vec![
        row("", [Key::starting("End the turn", "{seat} end".into(), "turn")]),
        row(
            "Attack with zone",
            (1..=6).map(|zone| Key::starting(zone, format!("{{seat}} attack {{seat}}{zone}"), "one")),
        ),
    ];
    rows.extend(seats.iter().map(|&seat| {
        let name = name_of(names, seat);
        row(
            format!("{name}'s side"),
            Zone::all(seat).map(|zone| Key::choosing(zone, zone)).chain([Key::choosing(name, seat)]),
        )
    }));
    rows.push(row(
        "Die, or no card found",
        (1..=6).map(|value| Key::choosing(value, value)).chain([Key::choosing("none", "none")]),
    ));
    let mut cards: Vec<_> = game.cards().iter().map(|(_, card)| card).filter(|card| !card.is_land()).collect();
    let seen: Vec<_> = seats.iter().map(|&seat| game.seen(seat)).collect();
    cards.sort_by_key(|card| (!card.written_in && seen.iter().all(|seen| seen.copies(&card.name) == 0), &card.name));
    rows.push(row(
        "Cards",
        cards.into_iter().map(|card| {
            let name = &card.name;
            let start = if card.size().is_some() {
                format!("{{seat}} summon {name}{{cost}}")
            } else {
                format!("{{seat}} play {name}")
            };
            Key { choice: name.to_string(), ..Key::starting(name, start, if card.may_ask() { "some" } else { "none" }) }
        }),
    ));
    Pad {
        seats: seats.into_iter().map(|seat| (seat, name_of(names, seat).to_owned(), seat == game.turn().1)).collect(),
        rows,
    }
}

fn take_the_land(game: &TakeTheLand, names: &[String]) -> Pad {
    let lands = game.face_down().filter(|_| !game.are_lands_alike());
    let lands =
        row("Land turned over", lands.map(|land| Key::starting(&land.name, format!("land {}", land.name), "none")));
    let numbers = game.seats().filter(|&seat| game.is_in(seat)).map(|seat| {
        let unspent = NUMBERS.filter(|&number| !game.has_spent(seat, number));
        row(
            format!("{} plays", name_of(names, seat)),
            unspent.map(|number| Key::starting(number, format!("{seat} play {number}"), "none")),
        )
    });
    Pad { seats: Vec::new(), rows: [lands].into_iter().chain(numbers).filter(|row| !row.keys.is_empty()).collect() }
}
