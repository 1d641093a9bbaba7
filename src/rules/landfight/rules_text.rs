//! The words on a card, made from its data so that they cannot disagree with it.

use std::fmt;

use super::card::{Card, Destination, Effect, Face, Filter, Kind, Size, Whose};
use crate::text::fold;
use crate::text::{count, listed};

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Size::Small => "Small",
            Size::Medium => "Medium",
            Size::Large => "Large",
        })
    }
}

impl Card {
    /// "Medium Earth creature", "Interrupt".
    pub fn type_line(&self) -> String {
        match &self.face {
            Face::Land { .. } => "Land".into(),
            Face::Creature { size, of, .. } => format!("{size} {} creature", of.name),
            Face::Boost => "Boost".into(),
            Face::Interrupt => "Interrupt".into(),
        }
    }

    pub fn rules_text(&self) -> String {
        // A `manual` text is kept as it was typed.
        let has_lead =
            matches!(self.effects.first(), Some(Effect::Manual { text }) if fold(text).starts_with("when summoned"));
        let lead = match &self.face {
            Face::Land { aura: Some((of, by)) } => Some(format!("All {} creatures have {by:+} strength.", of.name)),
            Face::Creature { .. } if !self.effects.is_empty() && !has_lead => Some("When summoned:".into()),
            _ => None,
        };
        lead.into_iter().chain(self.effects.iter().map(ToString::to_string)).collect::<Vec<_>>().join(" ")
    }
}

impl Filter {
    /// "a Small Dragon creature of your own"; `noun` stands where the filter names no kind.
    pub(super) fn describe(&self, noun: &str) -> String {
        let noun = match self.kind {
            Some(Kind::Land) => "Land",
            Some(Kind::Boost) => "Boost",
            Some(Kind::Interrupt) => "Interrupt",
            None if self.size.is_none() && self.of.is_none() => noun,
            Some(Kind::Creature) | None => "creature",
        };
        let size = self.size.map(|size| format!("{size} ")).unwrap_or_default();
        let of = self.of.as_ref().map(|of| format!("{} ", of.name)).unwrap_or_default();
        let words = format!("{size}{of}{noun}");
        let article = if words.starts_with(['A', 'E', 'I', 'O', 'U']) { "an" } else { "a" };
        match self.whose {
            Some(Whose::Own) => format!("{article} {words} of your own"),
            Some(Whose::Opponent) => format!("an opponent's {words}"),
            None => format!("{article} {words}"),
        }
    }
}

impl Destination {
    pub(super) fn noun(self) -> &'static str {
        if self == Destination::Field { "creature" } else { "card" }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Destination::Field { "on your field" } else { "in your hand" })
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Effect::Draw { count: cards } => write!(f, "Draw {}.", count(cards, "card")),
            Effect::Gain { life } => write!(f, "Gain {life} Land Life."),
            Effect::Damage { life } => write!(f, "An opponent loses {life} Land Life."),
            Effect::Destroy { filter } => write!(f, "Destroy {}.", filter.describe("creature")),
            Effect::Strength { by, this_turn, filter } => {
                let until = if *this_turn { " until the turn ends" } else { "" };
                write!(f, "Give {} {by:+} strength{until}.", filter.describe("creature"))
            }
            Effect::Search { to, filter } => {
                write!(f, "Search your deck for {} and put it {to}.", filter.describe(to.noun()))
            }
            Effect::Recover { to, filter } => write!(f, "Put {} from your Ruins {to}.", filter.describe(to.noun())),
            Effect::Discard { count: cards, opponent: true } => {
                write!(f, "An opponent discards {}.", count(cards, "card"))
            }
            Effect::Discard { count: cards, opponent: false } => write!(f, "Discard {}.", count(cards, "card")),
            Effect::Roll { on, then, otherwise } => {
                write!(f, "Roll a die. On {}:", listed(on.iter(), "or"))?;
                then.iter().try_for_each(|effect| write!(f, " {effect}"))?;
                if !otherwise.is_empty() {
                    f.write_str(" Otherwise:")?;
                }
                otherwise.iter().try_for_each(|effect| write!(f, " {effect}"))
            }
            Effect::Manual { text } => f.write_str(text),
        }
    }
}
