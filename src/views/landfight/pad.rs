//! LandFight!'s keys, for recording while the server cannot be reached.

use crate::rules::Seat;
use crate::rules::landfight::{LandFight, Zone};
use crate::views::pad::{Key, Pad, row};
use crate::views::result::name_of;

pub fn pad(game: &LandFight, names: &[String]) -> Pad {
    let seats: Vec<Seat> = game.players().iter().filter(|player| player.is_in()).map(|player| player.seat).collect();
    let mut rows = vec![
        row("", [Key::starting("End the turn", "{seat} end".into(), "none")]),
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
