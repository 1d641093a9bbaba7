//! Both games, their cards and their notation. Everything above sees them through the closed enums of `any_game`.

mod any_game;
mod card_row;
mod card_set;
mod card_sheet;
mod catalog;
mod dealing;
mod fields;
mod game;
pub mod landfight;
pub mod notation;
mod rule;
mod seat;
pub mod take_the_land;

#[cfg(test)]
mod tests;

pub use any_game::{Action, GameKind, Options, Position, Setup};
pub use card_row::CardRow;
pub use card_set::{CardSet, Cards, SetDigest};
pub use catalog::{CardId, Name};
pub use dealing::{Owed, Pile};
pub use game::Game;
pub use rule::{Rule, Violation};
pub use seat::Seat;

/// Pinned in each game's first event. A change that would alter any replay is a new version beside this one.
pub const VERSION: u32 = 1;
