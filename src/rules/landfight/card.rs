//! Cards as data: what a card is, and the effects that it can name.

use std::sync::Arc;

use crate::rules::Name;
use crate::rules::catalog::{Catalog, Named};

pub type Cards = Catalog<Card>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Card {
    pub name: Name,
    pub face: Face,
    pub effects: Arc<[Effect]>,
    pub written_in: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Face {
    /// Adds `strength` to every creature of its type, on every field.
    Land {
        aura: Option<(Type, i32)>,
    },
    Creature {
        size: Size,
        of: Type,
        strength: i32,
    },
    Boost,
    Interrupt,
}

/// A creature type, such as Dragon. Two spellings that fold alike are one type.
#[derive(Debug, Clone, Eq)]
pub struct Type {
    pub name: Name,
    pub(super) folded: Name,
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Land,
    Creature,
    Boost,
    Interrupt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Small,
    Medium,
    Large,
}

impl Size {
    /// The Land Life that summoning costs.
    pub fn cost(self) -> i32 {
        match self {
            Size::Small => 1,
            Size::Medium => 2,
            Size::Large => 4,
        }
    }

    /// Whether destroying a creature of this size pays for one of the other.
    pub fn pays_for(self, summoned: Size) -> bool {
        matches!(
            (self, summoned),
            (Size::Small | Size::Medium, Size::Medium) | (Size::Medium | Size::Large, Size::Large)
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    Draw {
        count: u8,
    },
    Gain {
        life: i32,
    },
    Damage {
        life: i32,
    },
    Destroy {
        filter: Filter,
    },
    Strength {
        by: i32,
        this_turn: bool,
        filter: Filter,
    },
    Search {
        to: Destination,
        filter: Filter,
    },
    Recover {
        to: Destination,
        filter: Filter,
    },
    Discard {
        count: u8,
        opponent: bool,
    },
    Roll {
        on: Arc<[u8]>,
        then: Arc<[Effect]>,
        otherwise: Arc<[Effect]>,
    },
    /// Text that the players carry out themselves, as adjustments.
    Manual {
        text: Arc<str>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Hand,
    Field,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Whose {
    Own,
    Opponent,
}

/// Narrows the cards that an effect may choose.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Filter {
    pub kind: Option<Kind>,
    pub size: Option<Size>,
    pub of: Option<Type>,
    pub whose: Option<Whose>,
}

impl Filter {
    pub fn admits(&self, card: &Card, own: bool) -> bool {
        let kind = |kind| kind == card.kind() || (kind, card.kind()) == (Kind::Boost, Kind::Interrupt);
        self.kind.is_none_or(kind)
            && self.size.is_none_or(|size| card.size() == Some(size))
            && self.of.as_ref().is_none_or(|wanted| matches!(&card.face, Face::Creature { of, .. } if of == wanted))
            && self.whose.is_none_or(|whose| (whose == Whose::Own) == own)
    }
}

impl Named for Card {
    fn name(&self) -> &Name {
        &self.name
    }

    fn is_write_in(&self) -> bool {
        self.written_in
    }

    fn as_write_in(&self) -> Self {
        Self { written_in: true, ..self.clone() }
    }
}

impl Card {
    pub fn kind(&self) -> Kind {
        match self.face {
            Face::Land { .. } => Kind::Land,
            Face::Creature { .. } => Kind::Creature,
            Face::Boost => Kind::Boost,
            Face::Interrupt => Kind::Interrupt,
        }
    }

    pub fn size(&self) -> Option<Size> {
        if let Face::Creature { size, .. } = self.face { Some(size) } else { None }
    }

    pub fn is_land(&self) -> bool {
        self.kind() == Kind::Land
    }

    pub fn is_large(&self) -> bool {
        self.size() == Some(Size::Large)
    }

    pub fn is_manual(&self) -> bool {
        fn any_manual(effects: &[Effect]) -> bool {
            effects.iter().any(|effect| match effect {
                Effect::Manual { .. } => true,
                Effect::Roll { then, otherwise, .. } => any_manual(then) || any_manual(otherwise),
                _ => false,
            })
        }
        any_manual(&self.effects)
    }

    /// Whether playing it can ask for a choice.
    pub fn may_ask(&self) -> bool {
        self.effects
            .iter()
            .any(|effect| !matches!(effect, Effect::Draw { .. } | Effect::Gain { .. } | Effect::Manual { .. }))
    }

    /// What this card, as a Land, adds to the strength of `creature`.
    pub fn aura_on(&self, creature: &Card) -> i32 {
        match (&self.face, &creature.face) {
            (Face::Land { aura: Some((favoured, bonus)) }, Face::Creature { of, .. }) if favoured == of => *bonus,
            _ => 0,
        }
    }

    pub fn printed_strength(&self) -> i32 {
        if let Face::Creature { strength, .. } = self.face { strength } else { 0 }
    }
}
