//! Cards, sets and deck lists.

use serde::Serialize;
use utoipa::ToSchema;

use super::ViolationView;
use crate::rules::landfight::{self, Checked, Deck, DeckList, Face, starters};
use crate::rules::{CardSet, Cards, GameKind, SetDigest, take_the_land};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct CardView {
    pub name: String,
    /// `land`, `creature`, `boost` or `interrupt`.
    pub kind: &'static str,
    #[schema(example = "Medium Earth creature")]
    pub type_line: String,
    /// A creature's printed strength, or the worth of a Land in Take The Land.
    pub figure: Option<i32>,
    pub text: String,
    /// One of six colours, the same for a creature type and the Land that favours it.
    #[serde(skip)]
    pub hue: usize,
}

/// Types that suggest a colour have it. Any other gets one from its letters.
fn hue_of(creature_type: &str) -> usize {
    let name = creature_type.to_lowercase();
    let known = ["dragon", "earth", "forest", "water", "storm", "shadow"].iter().position(|known| *known == name);
    known.unwrap_or_else(|| name.bytes().map(usize::from).sum::<usize>() % 6) + 1
}

impl CardView {
    pub fn landfight(card: &landfight::Card) -> Self {
        let (kind, figure, of) = match &card.face {
            Face::Land { aura } => ("land", None, aura.as_ref().map(|(of, _)| of)),
            Face::Creature { strength, of, .. } => ("creature", Some(*strength), Some(of)),
            Face::Boost => ("boost", None, None),
            Face::Interrupt => ("interrupt", None, None),
        };
        Self {
            name: card.name.to_string(),
            kind,
            type_line: card.type_line(),
            figure,
            text: card.rules_text(),
            hue: of.map_or(0, |of| hue_of(&of.name)),
        }
    }

    pub fn take_the_land(land: &take_the_land::Land) -> Self {
        Self {
            name: land.name.to_string(),
            kind: "land",
            type_line: "Land".into(),
            figure: Some(land.worth),
            text: land.rules_text(),
            hue: 3,
        }
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SetSummary {
    pub id: SetDigest,
    pub game: GameKind,
    pub name: String,
    pub version: i32,
    pub size: i32,
    /// Made for Landledger, and not the publisher's.
    pub shipped: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct CardSetView {
    #[serde(flatten)]
    pub summary: SetSummary,
    pub cards: Vec<CardView>,
    pub starters: Vec<StarterView>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct StarterView {
    pub name: &'static str,
    pub list: ListView,
}

impl CardSetView {
    pub fn of(set: &CardSet, summary: SetSummary) -> Self {
        let cards = match &set.cards {
            Cards::LandFight(cards) => cards.iter().map(|(_, card)| CardView::landfight(card)).collect(),
            Cards::TakeTheLand(lands) => lands.iter().map(|(_, land)| CardView::take_the_land(land)).collect(),
        };
        let starters = starters(set)
            .iter()
            .map(|starter| StarterView { name: starter.name, list: ListView::of(&starter.list, set) });
        Self { summary, cards, starters: starters.collect() }
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ListView {
    /// Sorted for counting: the Land, creatures, Boosts, Interrupts.
    pub deck: Vec<Copies>,
    pub side: Vec<Copies>,
    /// The list as text that can be registered again.
    pub text: String,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Copies {
    pub card: String,
    pub copies: u32,
    pub type_line: String,
}

pub(super) fn sorted_copies(deck: &Deck, set: &CardSet) -> Vec<Copies> {
    let card = |name: &str| set.deck_cards().and_then(|cards| Some(&cards[cards.find(name)?]));
    let mut lines: Vec<_> = deck.iter().collect();
    lines.sort_by_key(|(name, _)| card(name).map(|card| (card.kind() as u8, card.size().map(|size| size as u8))));
    let line = |(name, copies): (&crate::rules::Name, u32)| Copies {
        card: name.to_string(),
        copies,
        type_line: card(name).map(landfight::Card::type_line).unwrap_or_default(),
    };
    lines.into_iter().map(line).collect()
}

impl ListView {
    pub fn of(list: &DeckList, set: &CardSet) -> Self {
        Self { deck: sorted_copies(&list.deck, set), side: sorted_copies(&list.side, set), text: list.to_string() }
    }
}

/// A list, and every problem with it.
#[derive(Debug, Serialize, ToSchema)]
pub struct DeckCheck {
    pub legal: bool,
    pub problems: Vec<ViolationView>,
    #[serde(flatten)]
    pub list: ListView,
}

impl DeckCheck {
    pub fn of(checked: &Checked, set: &CardSet) -> Self {
        let problems: Vec<_> =
            checked.problems.iter().map(|problem| ViolationView::of(&problem.violation, problem.line)).collect();
        Self { legal: problems.is_empty(), problems, list: ListView::of(&checked.list, set) }
    }
}
