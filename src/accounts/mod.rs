//! People, their log-ins and their tokens. None of this is in the ledger, so a name can change or be erased.

pub mod credentials;
pub mod decks;
mod grant;
pub mod invitations;
pub mod oversight;
pub mod password;
pub mod people;
mod token;

pub use grant::{Grant, Scope};
pub use token::{Token, random};
