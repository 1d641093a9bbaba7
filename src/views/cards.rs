//! Cards, sets and deck lists.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ViolationView;
use crate::matches::Refusal;
use crate::rules::landfight::{self, Checked, Deck, DeckList, Face, starters};
use crate::rules::{CardRow, CardSet, Cards, GameKind, SetDigest, take_the_land};
use crate::text::fold;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct CardView {
    #[schema(example = "Quarry Ram")]
    pub name: String,
    /// `land`, `creature`, `boost` or `interrupt`.
    pub kind: &'static str,
    #[schema(example = "Medium Earth creature")]
    pub type_line: String,
    /// A creature's printed strength, or the worth of a Land in Take The Land.
    pub figure: Option<i32>,
    pub text: String,
    /// The Land Life that summoning it costs.
    pub cost: Option<i32>,
    /// Some of its text is carried out by the players.
    pub manual: bool,
    /// It is not in the set, and nobody has checked its numbers.
    pub write_in: bool,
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
    pub fn all_of(set: &CardSet) -> Vec<Self> {
        match &set.cards {
            Cards::LandFight(cards) => cards.iter().map(|(_, card)| Self::landfight(card)).collect(),
            Cards::TakeTheLand(lands) => lands.iter().map(|(_, land)| Self::take_the_land(land)).collect(),
        }
    }

    /// One of eight patterns, so that a card is known at a glance without any artwork.
    pub fn art(&self) -> usize {
        self.name.bytes().fold(0, |art, byte| (art * 31 + usize::from(byte)) % 1_009) % 8
    }

    /// Everything that a search looks through.
    pub fn words(&self) -> String {
        format!("{} {} {}", self.name, self.type_line, self.text)
    }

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
            cost: card.size().map(|size| size.cost()),
            manual: card.is_manual(),
            write_in: card.written_in,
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
            cost: None,
            manual: !land.manual.is_empty(),
            write_in: land.written_in,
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
        let cards = CardView::all_of(set);
        let starters = starters(set)
            .iter()
            .map(|starter| StarterView { name: starter.name, list: ListView::of(&starter.list, set) });
        Self { summary, cards, starters: starters.collect() }
    }
}

impl CardSetView {
    pub fn manual(&self) -> Vec<&str> {
        self.cards.iter().filter(|card| card.manual).map(|card| card.name.as_str()).collect()
    }

    /// The words of the type lines, each once, for narrowing the set down.
    pub fn traits(&self) -> Vec<&str> {
        let spelled = self.cards.iter().flat_map(|card| card.type_line.split(' '));
        let words: BTreeMap<String, &str> = spelled.map(|word| (fold(word), word)).collect();
        let rank = |word: &&str| {
            ["Land", "creature", "Boost", "Interrupt", "Small", "Medium", "Large"]
                .iter()
                .position(|known| known == word)
        };
        let mut words: Vec<&str> = words.into_values().collect();
        words.sort_by_key(|word| rank(word).unwrap_or(usize::MAX));
        words
    }

    /// The cards that have this trait, if one is given, and every word of `search`.
    pub fn matching(&self, with: &str, search: &str) -> Vec<&CardView> {
        let (with, search) = (fold(with), fold(search));
        let found = |card: &CardView| {
            let words = fold(&card.words());
            search.split(' ').all(|word| words.contains(word))
        };
        self.cards
            .iter()
            .filter(|card| (with.is_empty() || card.type_line.split(' ').any(|word| fold(word) == with)) && found(card))
            .collect()
    }
}

/// A card as it is written in a form.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenCard {
    #[schema(example = "Quarry Ox")]
    pub name: String,
    /// The kind, and as it needs them the size, type and number, in any order.
    #[schema(example = "Medium Earth creature 4")]
    pub face: String,
    #[serde(default)]
    #[schema(example = "When summoned: Draw 1 card.")]
    pub text: String,
}

impl WrittenCard {
    pub fn of(row: &CardRow) -> Self {
        Self { name: row.name.clone(), face: row.face(), text: row.text.clone() }
    }

    pub fn row(&self) -> Result<CardRow, Refusal> {
        CardRow::new(&self.name, &self.face, &self.text).map_err(Refusal::Invalid)
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ListView {
    /// Sorted for counting: the Land, creatures, Boosts, Interrupts.
    pub deck: Vec<Copies>,
    pub side: Vec<Copies>,
    pub write_ins: Vec<WrittenCard>,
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
        type_line: card(name).map_or("Not in the set".to_owned(), |card| {
            card.type_line() + if card.written_in { ", write-in" } else { "" }
        }),
    };
    lines.into_iter().map(line).collect()
}

impl ListView {
    pub fn of(list: &DeckList, set: &CardSet) -> Self {
        let set = &set.with_write_ins(&list.write_ins).unwrap_or_else(|_| set.clone());
        let write_ins = list.write_ins.iter().map(WrittenCard::of).collect();
        Self {
            deck: sorted_copies(&list.deck, set),
            side: sorted_copies(&list.side, set),
            write_ins,
            text: list.to_string(),
        }
    }

    pub fn sizes(&self) -> (u64, u64) {
        let size = |lines: &[Copies]| lines.iter().map(|line| u64::from(line.copies)).sum();
        (size(&self.deck), size(&self.side))
    }

    pub fn copies(&self, card: &str) -> u32 {
        self.deck.iter().find(|line| line.card == card).map_or(0, |line| line.copies)
    }
}

/// A list, and every problem with it.
#[derive(Debug, Serialize, ToSchema)]
pub struct ListCheck {
    pub legal: bool,
    pub problems: Vec<ViolationView>,
    #[serde(flatten)]
    pub list: ListView,
}

impl ListCheck {
    pub fn of(checked: &Checked, set: &CardSet) -> Self {
        let problems: Vec<_> =
            checked.problems.iter().map(|problem| ViolationView::of(&problem.violation, problem.line)).collect();
        Self { legal: problems.is_empty(), problems, list: ListView::of(&checked.list, set) }
    }
}
