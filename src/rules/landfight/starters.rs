//! The six starter decks of the shipped set.

use std::sync::LazyLock;

use super::{DeckList, check_list};
use crate::rules::{CardSet, GameKind};

pub struct Starter {
    pub name: &'static str,
    pub list: DeckList,
}

const LISTS: [(&str, &str); 6] = [
    ("Dragon", include_str!("../../../assets/decks/dragon.txt")),
    ("Earth", include_str!("../../../assets/decks/earth.txt")),
    ("Water", include_str!("../../../assets/decks/water.txt")),
    ("Forest", include_str!("../../../assets/decks/forest.txt")),
    ("Storm", include_str!("../../../assets/decks/storm.txt")),
    ("Shadow", include_str!("../../../assets/decks/shadow.txt")),
];

/// The starter decks that go with a set. Only the shipped one has any.
pub fn starters(set: &CardSet) -> &'static [Starter] {
    static STARTERS: LazyLock<Vec<Starter>> = LazyLock::new(|| {
        let legal =
            |text| check_list(text, CardSet::shipped(GameKind::LandFight).deck_cards()?, &[]).ok()?.legal().ok();
        LISTS
            .map(|(name, text)| Starter { name, list: legal(text).expect("the tests check every starter deck") })
            .into()
    });
    if set.is_shipped() && set.game().has_decks() { &STARTERS } else { &[] }
}
