//! What is fixed before a game of LandFight!, and what can happen in it. These types are stored in events.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Deck;
use crate::rules::{Name, Seat};
use crate::text::excerpt;

pub const ZONES: usize = 6;

/// The cards that each seat may show, for the seats where that is known.
pub type Decks = BTreeMap<Seat, Deck>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// Each seat's Land, in seat order.
    pub lands: Vec<Name>,
    pub first: Seat,
    pub first_turn_attack: bool,
    /// Draws, rolls and passes are actions of their own. At the table they are implied.
    pub dealt: bool,
    /// Lists are secret, so an event carries them sealed, beside the setup.
    #[serde(skip)]
    pub decks: Decks,
}

impl Setup {
    pub fn at_table(lands: Vec<Name>, first: Seat, first_turn_attack: bool) -> Self {
        Self { lands, first, first_turn_attack, dealt: false, decks: Decks::new() }
    }
}

/// One of a seat's six creature zones, such as `B3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zone {
    pub seat: Seat,
    index: u8,
}

impl Zone {
    pub fn all(seat: Seat) -> impl Iterator<Item = Zone> + Clone {
        (0..ZONES as u8).map(move |index| Zone { seat, index })
    }

    pub fn index(self) -> usize {
        self.index.into()
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.seat, self.index + 1)
    }
}

impl FromStr for Zone {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let zone = text.split_at_checked(1).and_then(|(seat, number)| match number.as_bytes() {
            [digit @ b'1'..=b'6'] => Some(Zone { seat: seat.parse().ok()?, index: digit - b'1' }),
            _ => None,
        });
        zone.ok_or_else(|| format!("{} is not a zone. Zones run from A1 to D6.", excerpt(text)))
    }
}

impl TryFrom<String> for Zone {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> String {
        zone.to_string()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Action {
    /// `choices` may answer some or all of what the card asks; [`Action::Choose`] answers the rest.
    Summon {
        seat: Seat,
        card: Name,
        sacrifice: Option<Zone>,
        choices: Vec<Choice>,
    },
    Play {
        seat: Seat,
        card: Name,
        choices: Vec<Choice>,
    },
    Choose {
        seat: Seat,
        choice: Choice,
    },
    Attack {
        seat: Seat,
        attacker: Zone,
        target: Target,
    },
    End {
        seat: Seat,
    },
    Concede {
        seat: Seat,
    },
    /// In a dealt game: the turn player offers to leave the Boost phase, or another player lets them.
    Pass {
        seat: Seat,
    },
    /// The dealer's. `card` is `None` for a viewer who may not know it.
    Deal {
        seat: Seat,
        card: Option<Name>,
    },
    /// The dealer's.
    Roll {
        value: u32,
    },
    /// The consequence of the `manual` card that it cites, or a judge's ruling.
    Adjust {
        change: Adjustment,
        cites: Option<Name>,
    },
}

impl Action {
    pub fn cards(&self) -> Vec<&Name> {
        fn named(choice: &Choice) -> Option<&Name> {
            if let Choice::Card(card) = choice { Some(card) } else { None }
        }
        match self {
            Self::Summon { card, choices, .. } | Self::Play { card, choices, .. } => {
                [card].into_iter().chain(choices.iter().filter_map(named)).collect()
            }
            Self::Choose { choice, .. } => named(choice).into_iter().collect(),
            Self::Deal { card, .. } | Self::Adjust { change: Adjustment::Move { card, .. }, .. } => {
                card.iter().collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn seat(&self) -> Option<Seat> {
        match *self {
            Self::Summon { seat, .. }
            | Self::Play { seat, .. }
            | Self::Choose { seat, .. }
            | Self::Attack { seat, .. }
            | Self::End { seat }
            | Self::Concede { seat }
            | Self::Pass { seat } => Some(seat),
            Self::Deal { .. } | Self::Roll { .. } | Self::Adjust { .. } => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Seat(Seat),
    Zone(Zone),
    Card(Name),
    Die(u32),
    /// A search that finds nothing.
    Nothing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Creature(Zone),
    Land(Seat),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "of", rename_all = "kebab-case")]
pub enum Adjustment {
    Life {
        seat: Seat,
        by: i16,
    },
    Strength {
        zone: Zone,
        by: i16,
        this_turn: bool,
    },
    /// Gives a creature its attack back.
    Ready {
        zone: Zone,
    },
    /// `card` may be left out when it moves unseen between deck and hand, or leaves a zone.
    Move {
        seat: Seat,
        card: Option<Name>,
        from: Place,
        to: Place,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    Deck,
    Hand,
    Ruins,
    /// The lowest empty zone.
    Field,
    Zone(Zone),
}
