//! Take The Land: each turn a Land is turned over, and the best Number played takes it.

mod land;
mod notation;
mod state;

use serde::{Deserialize, Serialize};

pub use land::{Land, Lands, read_land};
pub use state::{TakeTheLand, Turn};

use super::{Name, Seat};

/// The Number cards that each player holds.
pub const NUMBERS: std::ops::RangeInclusive<u8> = 4..=13;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub players: usize,
    /// A Land that nobody wins waits for the next winner.
    pub carry_ties: bool,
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
    /// Changes a score, for the `manual` Land that it cites or by a judge's ruling.
    Adjust {
        seat: Seat,
        score: i16,
        cites: Option<Name>,
    },
}
