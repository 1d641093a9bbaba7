//! A set of cards for either game, read from TOML.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use toml::de::DeTable;

use super::catalog::{Catalog, MOST_CARDS, Name, Named};
use super::fields::{Fields, Lines};
use super::{CardRow, GameKind, landfight, take_the_land};
use crate::text::{Unreadable, fold};

/// The SHA-256 of a set's text, in hex. It names the set wherever a game must pin its cards.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, utoipa::ToSchema)]
pub struct SetDigest(pub String);

/// The cards that a game is played with. A set never changes.
#[derive(Debug, Clone)]
pub struct CardSet {
    pub(crate) digest: SetDigest,
    pub(crate) source: Arc<str>,
    pub(crate) cards: Cards,
    /// The cards that were written in beside the set's own. They are no part of its text or digest.
    pub(crate) write_ins: Arc<[CardRow]>,
}

#[derive(Debug, Clone)]
pub enum Cards {
    LandFight(Arc<landfight::Cards>),
    TakeTheLand(Arc<take_the_land::Lands>),
}

impl CardSet {
    pub(crate) fn from_toml(text: &str) -> Result<Self, Vec<Unreadable>> {
        let lines = Lines::of(text);
        let document = DeTable::parse(text).map_err(|error| {
            let line = error.span().map(|span| lines.at(span.start));
            let curly = line.and_then(|line| text.lines().nth(line - 1)).is_some_and(|line| line.contains(['“', '”']));
            let hint = if curly { " Use straight quotes, not curly ones." } else { "" };
            vec![Unreadable { line, message: format!("This is not valid TOML: {}.{hint}", error.message()) }]
        })?;
        let root = Fields::root(document.get_ref(), &lines);
        let (game, name) = read_heading(&root).map_err(|mistake| vec![mistake])?;
        let cards = match game {
            GameKind::LandFight => Cards::LandFight(read_cards(&root, name, landfight::read_card)?),
            GameKind::TakeTheLand => Cards::TakeTheLand(read_cards(&root, name, take_the_land::read_land)?),
        };
        Ok(Self {
            digest: SetDigest(hex::encode(Sha256::digest(text))),
            source: text.into(),
            cards,
            write_ins: Arc::default(),
        })
    }

    /// The set that Landledger ships for a game. Its cards are Landledger's own, not the publisher's.
    pub fn shipped(game: GameKind) -> &'static CardSet {
        fn built_in(text: &str) -> CardSet {
            CardSet::from_toml(text).expect("the tests read every shipped set")
        }
        static LANDFIGHT: LazyLock<CardSet> =
            LazyLock::new(|| built_in(include_str!("../../assets/cards/landfight.toml")));
        static TAKE_THE_LAND: LazyLock<CardSet> =
            LazyLock::new(|| built_in(include_str!("../../assets/cards/take-the-land.toml")));
        match game {
            GameKind::LandFight => &LANDFIGHT,
            GameKind::TakeTheLand => &TAKE_THE_LAND,
        }
    }

    /// The game that these cards are for.
    pub fn game(&self) -> GameKind {
        match self.cards {
            Cards::LandFight(_) => GameKind::LandFight,
            Cards::TakeTheLand(_) => GameKind::TakeTheLand,
        }
    }

    /// The set's own name.
    pub fn name(&self) -> &str {
        match &self.cards {
            Cards::LandFight(cards) => &cards.name,
            Cards::TakeTheLand(lands) => &lands.name,
        }
    }

    pub(crate) fn require_game(&self, game: GameKind) -> Result<(), String> {
        if self.game() == game {
            Ok(())
        } else {
            Err(format!("The set “{}” is for {}, not {game}.", self.name(), self.game()))
        }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.cards {
            Cards::LandFight(cards) => cards.len(),
            Cards::TakeTheLand(lands) => lands.len(),
        }
    }

    pub(crate) fn is_shipped(&self) -> bool {
        self.digest == Self::shipped(self.game()).digest
    }

    /// Whether the players carry out this card's text.
    pub(crate) fn is_manual(&self, name: &str) -> bool {
        match &self.cards {
            Cards::LandFight(cards) => cards.find(name).is_some_and(|id| cards[id].is_manual()),
            Cards::TakeTheLand(lands) => lands.find(name).is_some_and(|id| !lands[id].manual.is_empty()),
        }
    }

    pub(crate) fn rules_text(&self, name: &str) -> Option<String> {
        match &self.cards {
            Cards::LandFight(cards) => cards.find(name).map(|id| cards[id].rules_text()),
            Cards::TakeTheLand(lands) => lands.find(name).map(|id| lands[id].rules_text()),
        }
    }

    /// The cards that decks are built from, in a game that has decks.
    pub(crate) fn deck_cards(&self) -> Option<&Arc<landfight::Cards>> {
        match &self.cards {
            Cards::LandFight(cards) => Some(cards),
            Cards::TakeTheLand(_) => None,
        }
    }
}

fn read_heading(root: &Fields) -> Result<(GameKind, String), Unreadable> {
    root.allow(&["game", "name", "card"])?;
    let field = root.required("game")?;
    let game = field.text(40)?.parse().map_err(|_| {
        field.must(format!("be {}", crate::text::listed(GameKind::ALL.map(|game| format!("\"{}\"", game.id())), "or")))
    })?;
    Ok((game, root.required("name")?.text(80)?))
}

fn read_cards<C: Named>(
    root: &Fields,
    set_name: String,
    read_card: fn(Name, &Fields) -> Result<C, Unreadable>,
) -> Result<Arc<Catalog<C>>, Vec<Unreadable>> {
    let entries = root.items("card").map_err(|mistake| vec![mistake])?;
    if !(1..=MOST_CARDS).contains(&entries.len()) {
        return Err(vec![Unreadable::whole(format!("A set lists 1 to {MOST_CARDS} cards under `card`."))]);
    }
    let mut first_lines = HashMap::new();
    let (mut cards, mut mistakes) = (Vec::new(), Vec::new());
    for entry in entries {
        let card = entry.table().and_then(|fields| {
            let name: Name = fields.required("name")?.text(80)?.into();
            let card = match first_lines.insert(fold(&name), fields.line) {
                Some(line) => Err(Unreadable::at(fields.line, format!("Line {line} has a card of the same name."))),
                None => check_name(&name, fields.line).and_then(|()| read_card(name.clone(), &fields)),
            };
            card.map_err(|mistake| Unreadable { message: format!("{name}: {}", mistake.message), ..mistake })
        });
        match card {
            Ok(card) => cards.push(card),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    if mistakes.is_empty() { Ok(Arc::new(Catalog::new(set_name, cards))) } else { Err(mistakes) }
}

fn check_name(name: &str, line: usize) -> Result<(), Unreadable> {
    let folded = fold(name);
    match ["->", "→", ";", "(destroy", "(for ", "..."].into_iter().find(|mark| folded.contains(mark)) {
        Some(mark) => Err(Unreadable::at(line, format!("A name cannot hold “{mark}”, which the notation uses."))),
        None => Ok(()),
    }
}
