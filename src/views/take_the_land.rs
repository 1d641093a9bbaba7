//! A Take The Land position as the table sees it, and its actions in words.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::result::{name_of, winners_sentence};
use super::{CardView, SeatState};
use crate::rules::take_the_land::{Action, NUMBERS, TakeTheLand, Turn};
use crate::rules::{Game, Seat};
use crate::text::listed;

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

pub fn sentence(action: &Action, names: &[String]) -> String {
    match action {
        Action::Turn { land } => format!("{land} is turned over."),
        Action::Play { seat, number } => format!("{} plays the {number}.", name_of(names, *seat)),
        Action::FaceDown { seat, number: Some(number) } => {
            format!("{} puts the {number} face down.", name_of(names, *seat))
        }
        Action::FaceDown { seat, .. } => format!("{} puts a Number face down.", name_of(names, *seat)),
        Action::Concede { seat } => format!("{} concedes.", name_of(names, *seat)),
        Action::Adjust { seat, score, cites } => {
            let why = cites.as_ref().map_or("By a ruling".to_owned(), |land| format!("For {land}"));
            format!("{why}: {}'s score changes by {score:+}.", name_of(names, *seat))
        }
    }
}

pub fn changes(before: &TakeTheLand, after: &TakeTheLand, names: &[String]) -> Vec<String> {
    let taken = after.seats().filter_map(|seat| {
        let won: Vec<_> = after.won_by(seat).skip(before.won_by(seat).count()).map(|land| &land.name).collect();
        (!won.is_empty()).then(|| format!("{} takes {}", name_of(names, seat), listed(won, "and")))
    });
    let mut changes: Vec<String> = taken.collect();
    if changes.is_empty() && before.open_turn().is_some() && after.open_turn().is_none() {
        changes.push("No Number wins this Land".to_owned());
    }
    changes.extend(after.winners().map(|winners| winners_sentence(&winners, names)));
    changes
}
