//! The part of an event that is secret or erasable. The ledger stores it apart and hashes only its salted digest.

use serde::{Deserialize, Serialize};

use super::PersonId;

/// The key by which the ledger finds a sealed part anywhere in an event's body.
pub const SEALED_KEY: &str = "$sealed";

/// Who may see a sealed part, among those who may see its stream.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    Everyone,
    /// The match's players and its judges.
    Table,
    Judges,
    /// Whoever may see this player's list.
    ListOf(PersonId),
    /// This player, and once the match is over whoever may see their list.
    HandOf(PersonId),
    /// Nobody until the match is over, and then whoever may see all its lists.
    Dealer,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sealed<T> {
    #[serde(rename = "$sealed")]
    part: Part<T>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Part<T> {
    audience: Audience,
    erasable: bool,
    /// Absent once erased, or when the reader was not given it.
    value: Option<T>,
}

/// Free text.
pub type Text = Sealed<String>;

impl<T> Sealed<T> {
    pub fn secret(value: T, audience: Audience) -> Self {
        Self { part: Part { audience, erasable: false, value: Some(value) } }
    }

    pub fn value(&self) -> Option<&T> {
        self.part.value.as_ref()
    }
}

impl Text {
    pub fn text(text: String, audience: Audience) -> Self {
        Self { part: Part { audience, erasable: true, value: Some(text) } }
    }

    pub fn as_str(&self) -> &str {
        self.value().map_or("(erased)", String::as_str)
    }
}
