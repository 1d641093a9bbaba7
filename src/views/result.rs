//! A result in figures and in words.

use serde::Serialize;
use utoipa::ToSchema;

use crate::matches::{MatchResult, Reason};
use crate::rules::Seat;
use crate::text::listed;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ResultView {
    /// Games won, in seat order.
    pub wins: Vec<u8>,
    pub draws: u8,
    /// Several seats share a draw, and a double loss has none.
    pub winners: Vec<Seat>,
    pub reason: Reason,
    #[schema(example = "Ana wins 2–1")]
    pub sentence: String,
}

pub(super) fn name_of(names: &[String], seat: Seat) -> &str {
    names.get(seat.index()).map_or("An empty seat", String::as_str)
}

/// "Ana wins", "Ana and Ben share the win", "Drawn".
pub fn winners_sentence(winners: &[Seat], names: &[String]) -> String {
    match winners {
        [winner] => format!("{} wins", name_of(names, *winner)),
        [_, _, _, ..] if winners.len() == names.len() => "Everyone shares the win".to_owned(),
        _ if winners.is_empty() || winners.len() == names.len() => "Drawn".to_owned(),
        _ => format!("{} share the win", listed(winners.iter().map(|&seat| name_of(names, seat)), "and")),
    }
}

/// The rules speak of seats. At a table, the players' names are plainer.
pub fn name_seats(message: &str, names: &[String]) -> String {
    Seat::ALL.iter().zip(names).fold(message.to_owned(), |message, (seat, name)| {
        message.replace(&format!("Seat {seat}"), name).replace(&format!("seat {seat}"), name)
    })
}

impl ResultView {
    pub fn of(result: &MatchResult, names: &[String]) -> Self {
        let MatchResult { wins, draws, winners, reason } = result.clone();
        let score = match wins[..] {
            [one, other] if draws > 0 => format!(" {}–{}–{draws}", one.max(other), one.min(other)),
            [one, other] => format!(" {}–{}", one.max(other), one.min(other)),
            _ => String::new(),
        };
        let why = match reason {
            Reason::Time => " at time",
            Reason::Conceded => " by concession",
            Reason::NoShow => " by no-show",
            Reason::Penalty => " by penalty",
            Reason::AgreedDraw => " by agreement",
            Reason::Played | Reason::DoubleLoss | Reason::Bye => "",
        };
        let sentence = match reason {
            Reason::Bye => "Bye".to_owned(),
            _ if winners.is_empty() => format!("Double loss{why}"),
            _ => format!("{}{score}{why}", winners_sentence(&winners, names)),
        };
        Self { wins, draws, winners, reason, sentence }
    }
}

pub fn surplus_sentence(game: usize) -> String {
    format!("Game {game} does not count, since the match is won before it.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_players_draw_and_a_pod_shares_the_win() {
        let names = ["Ana", "Ben", "Cy"].map(String::from);
        let said = |winners, seats| winners_sentence(&Seat::ALL[..winners], &names[..seats]);
        assert_eq!(
            [said(2, 2), said(2, 3), said(3, 3)],
            ["Drawn", "Ana and Ben share the win", "Everyone shares the win"]
        );
    }
}
