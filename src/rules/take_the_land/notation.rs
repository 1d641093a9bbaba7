//! Take The Land's headers and lines.

use std::fmt;

use super::{Action, Lands, Setup};
use crate::rules::notation::{Headers, bracketed, first_word, keyword, seat_among, signed};
use crate::text::{Unreadable, excerpt, table};

pub fn read_setup(headers: &mut Headers, players: usize) -> Result<Setup, Unreadable> {
    let ties = [("carry", true), ("unclaimed", false), ("nobody", false), ("none", false)];
    Ok(Setup {
        players,
        dealt: false,
        carry_ties: headers.take("Ties").map_or(Ok(false), |header| header.word(&ties))?,
    })
}

pub fn write_setup(setup: &Setup) -> Vec<(String, String)> {
    setup.carry_ties.then(|| ("Ties".to_owned(), "carry".to_owned())).into_iter().collect()
}

pub fn read_action(line: &str, players: usize, lands: &Lands) -> Result<Action, String> {
    let unknown = || {
        format!(
            "{} is not an action. Write, for example, “land Land 3”, “A play 12” or “adjust A score +1”.",
            excerpt(line)
        )
    };
    if let Some(land) = keyword(line, "land").filter(|land| !land.is_empty()) {
        return Ok(Action::Turn { land: lands.spell(land) });
    }
    if let Some(rest) = keyword(line, "adjust") {
        let (rest, cites) = bracketed(rest, "for");
        let (seat, rest) = first_word(rest);
        let score = signed(keyword(rest, "score").ok_or_else(unknown)?)?;
        return Ok(Action::Adjust {
            seat: seat_among(seat, players)?,
            score,
            cites: cites.map(|name| lands.spell(name)),
        });
    }
    let (seat, rest) = first_word(line);
    if rest.eq_ignore_ascii_case("concede") {
        return Ok(Action::Concede { seat: seat_among(seat, players)? });
    }
    let number = keyword(rest, "play").and_then(table::whole_number).ok_or_else(unknown)?;
    Ok(Action::Play { seat: seat_among(seat, players)?, number })
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Action::Turn { land } => write!(f, "land {land}"),
            Action::Play { seat, number } => write!(f, "{seat} play {number}"),
            Action::FaceDown { seat, .. } => write!(f, "{seat} play face down"),
            Action::Concede { seat } => write!(f, "{seat} concede"),
            Action::Adjust { seat, score, cites } => {
                write!(f, "adjust {seat} score {score:+}")?;
                cites.iter().try_for_each(|land| write!(f, " (for {land})"))
            }
        }
    }
}
