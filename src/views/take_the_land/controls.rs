//! Take The Land's buttons.

use crate::rules::Game;
use crate::rules::take_the_land::{Action, Land, NUMBERS, TakeTheLand};
use crate::views::CardView;
use crate::views::controls::{Ask, Controls, ManualCard, Move, MoveGroup};

pub fn controls(ask: &Ask, game: &TakeTheLand) -> Controls {
    let mut controls = Controls::default();
    // Where the Lands are alike, the first Number turns the next one over.
    let turned = game.implied_turn().and_then(|turn| game.after(&turn).ok());
    let next = turned.as_ref().unwrap_or(game);
    let first_in = ask.seats().into_iter().find(|&seat| game.is_in(seat));
    for seat in ask.seats() {
        let (mut title, mut numbers) = (String::new(), Vec::new());
        for action in next.legal_actions(seat) {
            match action {
                Action::Turn { ref land } if Some(seat) == first_in => {
                    controls.add("Which Land is turned over?".into(), land.to_string(), action.to_string());
                }
                Action::Play { number, .. } => {
                    title = format!("{} plays", ask.name(seat));
                    numbers.push(Move { label: number.to_string(), line: action.to_string() });
                }
                Action::FaceDown { number: Some(number), .. } => {
                    controls.prompt = "Put a Number face down.".to_owned();
                    numbers.push(Move { label: number.to_string(), line: format!("{seat} play {number}") });
                }
                _ => {}
            }
        }
        if !numbers.is_empty() {
            controls.groups.push(MoveGroup::new(title, numbers).laid_out_as(NUMBERS));
        }
    }
    let latest = game.turns().last().map(|turn| &game.lands()[turn.land]);
    if let Some(land) = latest.filter(|land| !land.manual.is_empty() && ask.own.is_none()) {
        let when = if game.turns().len() == game.length() { " Do it before you enter the last Number." } else { "" };
        controls.prompt = format!("Carry out {} yourselves, below: Landledger ignores its text.{when}", land.name);
    }
    let adjustments = |land: &Land| {
        let group = |seat| {
            let change =
                |by: &str| Move { label: by.to_owned(), line: format!("adjust {seat} score {by} (for {})", land.name) };
            MoveGroup::new(format!("{}'s score", ask.name(seat)), ["-1", "+1"].map(change))
        };
        game.seats().filter(|&seat| game.is_in(seat)).map(group).collect()
    };
    let manual = game.turns().iter().map(|turn| &game.lands()[turn.land]).filter(|land| !land.manual.is_empty());
    controls.manual =
        manual.map(|land| ManualCard { card: CardView::take_the_land(land), adjustments: adjustments(land) }).collect();
    controls
}
