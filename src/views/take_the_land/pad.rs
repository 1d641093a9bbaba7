//! Take The Land's keys, for recording while the server cannot be reached.

use crate::rules::take_the_land::{NUMBERS, TakeTheLand};
use crate::views::pad::{Key, Pad, row};
use crate::views::result::name_of;

pub fn pad(game: &TakeTheLand, names: &[String]) -> Pad {
    let lands = game.face_down().filter(|_| !game.are_lands_alike());
    let key = |name| Key { spent: Some(false), ..Key::starting(name, format!("land {name}"), "none") };
    let lands = row("Land turned over", lands.map(|land| key(&land.name)));
    let numbers = game.seats().filter(|&seat| game.is_in(seat)).map(|seat| {
        // A spent Number keeps its place, so that the others stay under the thumb.
        let key = |number| Key {
            spent: Some(game.has_spent(seat, number)),
            ..Key::starting(number, format!("{seat} play {number}"), "none")
        };
        row(format!("{} plays", name_of(names, seat)), NUMBERS.map(key))
    });
    Pad { seats: Vec::new(), rows: [lands].into_iter().chain(numbers).filter(|row| !row.keys.is_empty()).collect() }
}
