//! Building and saving decks.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{App, Caller, Failure, Outcome, card_sets};
use crate::accounts::decks;
use crate::common::Viewer;
use crate::matches::{Refusal, require};
use crate::rules::landfight::{Checked, Deck, DeckList, check_written_list, starters};
use crate::rules::{CardSet, Name, SetDigest};
use crate::text::tidy;
use crate::views::ListCheck;

const MOST_DECKS: usize = 100;

#[derive(Debug, Serialize, ToSchema)]
pub struct SavedDeck {
    pub id: Uuid,
    pub name: String,
    /// The set that it was built with.
    pub cards: SetDigest,
    pub list: String,
}

/// A list that someone could play or start from.
#[derive(Debug)]
pub struct DeckChoice {
    pub name: String,
    pub text: String,
    pub starter: bool,
}

/// One card more or fewer, in the deck or the side deck.
pub struct Pick<'a> {
    pub card: &'a str,
    pub side: bool,
    pub add: bool,
}

fn owners(viewer: &Viewer) -> Vec<Uuid> {
    viewer.ids().map(|id| id.0).collect()
}

pub async fn saved(app: &App, viewer: &Viewer) -> Outcome<Vec<SavedDeck>> {
    let saved = decks::of(&mut *app.db().await?, &owners(viewer)).await?.into_iter();
    Ok(saved
        .map(|deck| SavedDeck { id: deck.id, name: deck.name, cards: SetDigest(deck.cards), list: deck.list })
        .collect())
}

/// A deck can be saved before it is legal. One of the same name is replaced.
pub async fn save(app: &App, caller: &Caller, name: &str, cards: &SetDigest, text: &str) -> Outcome<SavedDeck> {
    let (owner, name, set) = (caller.person()?, tidy(name), card_sets::get(app, cards).await?);
    require(
        (1..=60).contains(&name.chars().count()),
        Refusal::Invalid,
        "Give the deck a name of up to 60 characters.",
    )?;
    let list = check_written_list(text, &set, &[])?.list.to_string();
    require(list.len() <= 64 << 10, Refusal::Invalid, "A saved list is at most 64 KiB.")?;
    let others = saved(app, &caller.viewer).await?.into_iter().filter(|deck| deck.name != name).count();
    require(others < MOST_DECKS, Refusal::NotNow, format!("You can keep {MOST_DECKS} decks. Delete one first."))?;
    let id = decks::save(&mut *app.db().await?, owner, &name, &cards.0, &list).await?;
    Ok(SavedDeck { id, name, cards: cards.clone(), list })
}

pub async fn delete(app: &App, caller: &Caller, id: Uuid) -> Outcome<()> {
    caller.person()?;
    decks::delete(&mut *app.db().await?, &owners(&caller.viewer), id)
        .await?
        .then_some(())
        .ok_or(Failure::NotFound("deck"))
}

/// The set's starter decks, and then the viewer's own that are legal with it.
pub async fn choices(app: &App, viewer: &Viewer, cards: &CardSet) -> Outcome<Vec<DeckChoice>> {
    let starters = starters(cards).iter().map(|starter| DeckChoice {
        name: starter.name.to_owned(),
        text: starter.list.to_string(),
        starter: true,
    });
    let legal =
        |deck: &SavedDeck| check_written_list(&deck.list, cards, &[]).is_ok_and(|checked| checked.problems.is_empty());
    let own = saved(app, viewer).await?.into_iter().filter(legal);
    Ok(starters.chain(own.map(|deck| DeckChoice { name: deck.name, text: deck.list, starter: false })).collect())
}

/// A list, which may still be empty, after a pick.
pub fn build(set: &CardSet, banned: &[Name], text: &str, pick: Option<Pick>) -> Outcome<ListCheck> {
    let check = |text: &str| match set.deck_cards().filter(|_| text.trim().is_empty()) {
        Some(cards) => Ok(Checked::of(DeckList::default(), cards)),
        None => check_written_list(text, set, banned),
    };
    let mut checked = check(text)?;
    if let Some(Pick { card, side, add }) = pick {
        let pile = if side { &mut checked.list.side } else { &mut checked.list.deck };
        if add {
            pile.add(card.into(), 1);
        } else {
            *pile = pile.without(&Deck::from_iter([(card.into(), 1)]));
        }
        checked = check(&checked.list.to_string())?;
    }
    Ok(ListCheck::of(&checked, set))
}
