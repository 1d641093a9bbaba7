//! Seats at a table, `A` to `D`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::{Unreadable, excerpt};

/// A place at the table, written `A` to `D`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Seat {
    A,
    B,
    C,
    D,
}

impl Seat {
    pub(crate) const ALL: [Seat; 4] = [Seat::A, Seat::B, Seat::C, Seat::D];

    /// Each choice of one or more of the first so many seats.
    pub(crate) fn subsets(players: usize) -> impl Iterator<Item = Vec<Seat>> {
        (1..1_usize << players)
            .map(move |bits| Self::first(players).filter(|seat| bits >> seat.index() & 1 == 1).collect())
    }

    /// The seats of a game with this many players.
    pub(crate) fn first(players: usize) -> impl Iterator<Item = Seat> + Clone {
        Self::ALL.into_iter().take(players)
    }

    pub(crate) fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["A", "B", "C", "D"][self.index()])
    }
}

impl FromStr for Seat {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        match text {
            "A" | "a" => Ok(Seat::A),
            "B" | "b" => Ok(Seat::B),
            "C" | "c" => Ok(Seat::C),
            "D" | "d" => Ok(Seat::D),
            _ => Err(Unreadable::whole(format!("{} is not a seat. Seats are A to D.", excerpt(text)))),
        }
    }
}
