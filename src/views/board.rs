//! A position of either game, and a step from one to the next in words.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::controls::Lit;
use super::online::Lobby;
use super::provisions::Provision;
use super::{landfight, take_the_land};
use crate::rules::notation::Reading;
use crate::rules::{Action, Position, Rule, Seat, Violation};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Board {
    pub finished: bool,
    /// In seat order, and empty until the game is finished.
    pub winners: Vec<Seat>,
    pub seats: BTreeMap<Seat, SeatState>,
    /// All that is needed to draw the game.
    pub table: TableView,
    #[serde(skip)]
    pub lit: Lit,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(untagged)]
pub enum SeatState {
    LandFight(landfight::LandFightSeat),
    TakeTheLand(take_the_land::TakeTheLandSeat),
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum TableView {
    #[serde(rename = "landfight")]
    LandFight(landfight::LandFightTable),
    TakeTheLand(take_the_land::TakeTheLandTable),
    /// An online game that has yet to be dealt.
    Lobby(Lobby),
}

impl Board {
    pub fn of(position: &Position, names: &[String]) -> Self {
        let (seats, table) = match position {
            Position::LandFight(game) => (landfight::seats(game), TableView::LandFight(landfight::table(game, names))),
            Position::TakeTheLand(game) => {
                (take_the_land::seats(game), TableView::TakeTheLand(take_the_land::table(game, names)))
            }
        };
        let winners = position.winners();
        Self { finished: winners.is_some(), winners: winners.unwrap_or_default(), seats, table, lit: Lit::default() }
    }

    /// For a game that time or a ruling may have ended before its board did.
    pub(super) fn end(&mut self, winners: Vec<Seat>) {
        (self.finished, self.winners) = (true, winners);
        if let TableView::LandFight(table) = &mut self.table {
            table.sides.iter_mut().for_each(|side| side.to_play = false);
        }
    }

    /// Adds what these seats hold, from a position that knows it.
    pub(super) fn show_hands(&mut self, seen: &Position, seats: &[Seat]) {
        match (&mut self.table, seen) {
            (TableView::LandFight(table), Position::LandFight(game)) => {
                seats.iter().for_each(|seat| table.sides[seat.index()].cards = Some(landfight::hand(game, *seat)));
            }
            (TableView::TakeTheLand(table), Position::TakeTheLand(game)) => {
                seats.iter().for_each(|seat| table.sides[seat.index()].face_down = game.lying(*seat).flatten());
            }
            (_, Position::LandFight(_) | Position::TakeTheLand(_)) => {}
        }
    }
}

/// An action as a sentence, what it changed, and the rule behind it.
pub fn narrate(
    action: &Action,
    before: &Position,
    after: &Position,
    names: &[String],
) -> (String, Vec<String>, Provision) {
    match (action, before, after) {
        (Action::LandFight(action), Position::LandFight(before), Position::LandFight(after)) => (
            landfight::words::sentence(action, before, names),
            landfight::words::changes(action, before, after, names),
            landfight::words::provision(action, before),
        ),
        (Action::TakeTheLand(action), Position::TakeTheLand(before), Position::TakeTheLand(after)) => (
            take_the_land::words::sentence(action, names),
            take_the_land::words::changes(before, after, names),
            take_the_land::words::provision(action, after),
        ),
        (Action::LandFight(_) | Action::TakeTheLand(_), ..) => {
            (action.to_string(), Vec::new(), Provision::adjustment())
        }
    }
}

/// What an adjustment does, told without the board, which a later rewind may have taken away.
pub(super) fn adjustment_words(action: &Action, names: &[String]) -> Option<String> {
    match action {
        Action::LandFight(action) => landfight::words::adjustment(action, names),
        Action::TakeTheLand(action) => take_the_land::words::adjustment(action, names),
    }
}

/// A broken rule.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ViolationView {
    /// The line of the text at fault, where there is one.
    pub line: Option<usize>,
    /// Absent for a mistake that breaks no rule of the game, such as a line that cannot be read.
    pub rule: Option<Rule>,
    pub message: String,
}

impl ViolationView {
    pub fn of(violation: &Violation, line: Option<usize>) -> Self {
        Self { line, rule: Some(violation.rule), message: violation.message.clone() }
    }
}

/// A game in the notation, replayed up to its first broken rule.
#[derive(Debug, Serialize)]
pub struct Audit {
    pub legal: bool,
    pub violation: Option<ViolationView>,
    pub actions: usize,
    #[serde(flatten)]
    pub board: Board,
    #[serde(skip)]
    pub outcome: String,
}

impl Audit {
    pub fn of(reading: &Reading, names: &[String]) -> Self {
        let violation = reading.stopped.as_ref().map(|stop| ViolationView::of(&stop.violation, Some(stop.line)));
        let outcome = reading
            .position
            .winners()
            .map_or("Not finished".into(), |winners| super::result::winners_sentence(&winners, names));
        Self {
            legal: violation.is_none(),
            violation,
            actions: reading.actions.len(),
            board: Board::of(&reading.position, names),
            outcome,
        }
    }
}
