//! Take The Land's actions as sentences, with the rules behind them and their consequences.

use crate::rules::take_the_land::{Action, TakeTheLand};
use crate::rules::{Game, Seat};
use crate::text::listed;
use crate::views::provisions::Provision;
use crate::views::result::{name_of, winners_sentence};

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
            format!("{why}: {}.", score_words(*seat, *score, names))
        }
    }
}

fn score_words(seat: Seat, by: i16, names: &[String]) -> String {
    format!("{}'s score changes by {by:+}", name_of(names, seat))
}

/// `None` for any other action.
pub fn adjustment(action: &Action, names: &[String]) -> Option<String> {
    let &Action::Adjust { seat, score, .. } = action else { return None };
    Some(score_words(seat, score, names))
}

pub fn provision(action: &Action, after: &TakeTheLand) -> Provision {
    let land = after.turns().last().map(|turn| &after.lands()[turn.land]);
    let instruction = land.map(|land| land.rules_text()).unwrap_or_default();
    let battle = match (land.is_some_and(|land| land.lowest_wins), after.seats().count()) {
        (true, 2) => "This Land has no upsets.",
        (true, _) => "Matching Numbers cancel out.",
        (false, 2) => "The highest Number takes the Land, but 4 beats 12 and 5 beats 13.",
        (false, _) => "Matching Numbers cancel out, and the highest that is left takes the Land.",
    };
    match action {
        Action::Turn { .. } => {
            Provision::under("take-the-land", format!("Each turn is fought over one Land. {instruction}"))
        }
        Action::Play { .. } | Action::FaceDown { .. } => Provision::under("numbers", format!("{battle} {instruction}")),
        Action::Concede { .. } => Provision::under("take-the-land", "A player who concedes cannot win."),
        Action::Adjust { .. } => Provision::adjustment(),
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
