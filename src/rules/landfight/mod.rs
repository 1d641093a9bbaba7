//! LandFight!: one engine for a game at the table, whose hands are unknown, and for one that the server deals.

mod action;
mod adjust;
mod card;
mod card_file;
mod card_words;
mod dealing;
mod deck;
mod deck_file;
mod effects;
mod legal;
mod moves;
mod notation;
mod player;
mod practice;
mod rules_text;
mod starters;
mod state;
mod turn;

pub use action::{Action, Adjustment, Choice, Decks, Place, Setup, Target, Zone};
pub use card::{Card, Cards, Effect, Face, Size};
pub use card_file::read_card;
pub use card_words::fill_card;
pub use deck::{Deck, DeckList};
pub use deck_file::{Checked, Problem, check_list, check_written_list};
pub use player::{Creature, Player};
pub use starters::starters;
pub use state::{LandFight, Phase};
