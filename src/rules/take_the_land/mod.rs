//! Take The Land: each turn a Land is turned over, and the best Number played takes it.

mod dealing;
mod land;
mod notation;
mod practice;
mod state;

use serde::{Deserialize, Serialize};

pub use land::{Land, Lands, fill_land, read_land};
pub use state::{TakeTheLand, Turn};

use super::{Name, Seat};

/// The Number cards that each player holds.
pub const NUMBERS: std::ops::RangeInclusive<u8> = 4..=13;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub players: usize,
    /// A Land that nobody wins waits for the next winner.
    pub carry_ties: bool,
    /// Numbers go face down first, and the dealer turns them over.
    #[serde(default)]
    pub dealt: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Action {
    Turn {
        land: Name,
    },
    Play {
        seat: Seat,
        number: u32,
    },
    /// In a dealt game. `number` is `None` for a viewer who may not know it.
    FaceDown {
        seat: Seat,
        number: Option<u32>,
    },
    /// The seat plays no more Numbers and cannot win. The last one in wins.
    Concede {
        seat: Seat,
    },
    /// Changes a score, for the `manual` Land that it cites or by a judge's ruling.
    Adjust {
        seat: Seat,
        score: i16,
        cites: Option<Name>,
    },
}

impl Action {
    pub fn seat(&self) -> Option<Seat> {
        match *self {
            Self::Play { seat, .. } | Self::FaceDown { seat, .. } | Self::Concede { seat } => Some(seat),
            Self::Turn { .. } | Self::Adjust { .. } => None,
        }
    }
}
