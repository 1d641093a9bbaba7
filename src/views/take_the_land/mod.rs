//! A Take The Land position as the table sees it.

mod controls;
mod pad;
pub mod words;

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::controls::controls;
pub use self::pad::pad;
use super::result::name_of;
use super::{CardView, SeatState};
use crate::rules::Seat;
use crate::rules::take_the_land::{NUMBERS, TakeTheLand, Turn};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TakeTheLandSeat {
    pub score: i32,
    /// In the order won.
    pub lands: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TakeTheLandTable {
    /// How many turns the game has in all.
    pub length: usize,
    pub turns: Vec<TurnView>,
    pub sides: Vec<Side>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TurnView {
    pub land: CardView,
    /// In seat order; null for a seat that has yet to play.
    pub numbers: Vec<Option<u8>>,
    pub taken_by: Option<Seat>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = TakeTheLandSide)]
pub struct Side {
    pub seat: Seat,
    pub name: String,
    pub score: i32,
    pub out: bool,
    /// The Numbers not yet played.
    pub numbers: Vec<u8>,
    /// Online: they have put a Number face down in this turn.
    pub has_played: bool,
    /// That Number, if you may see it.
    pub face_down: Option<u8>,
}

pub fn seats(game: &TakeTheLand) -> BTreeMap<Seat, SeatState> {
    let state = |seat| TakeTheLandSeat {
        score: game.score(seat),
        lands: game.won_by(seat).map(|land| land.name.to_string()).collect(),
    };
    game.seats().map(|seat| (seat, SeatState::TakeTheLand(state(seat)))).collect()
}

pub fn table(game: &TakeTheLand, names: &[String]) -> TakeTheLandTable {
    let turn = |turn: &Turn| TurnView {
        land: CardView::take_the_land(&game.lands()[turn.land]),
        numbers: game.seats().map(|seat| turn.numbers[seat.index()]).collect(),
        taken_by: turn.taken_by,
    };
    let side = |seat| Side {
        seat,
        name: name_of(names, seat).to_owned(),
        score: game.score(seat),
        out: !game.is_in(seat),
        has_played: game.lying(seat).is_some(),
        face_down: None,
        numbers: NUMBERS.filter(|&number| !game.has_spent(seat, number)).collect(),
    };
    TakeTheLandTable {
        length: game.length(),
        turns: game.turns().iter().map(turn).collect(),
        sides: game.seats().map(side).collect(),
    }
}
