//! Uploading and browsing card sets, and checking a deck against one.

use super::{App, Caller, Failure, Outcome};
use crate::matches::Refusal;
use crate::queries::card_sets::{self, Stored};
use crate::rules::landfight::check_list;
use crate::rules::{CardSet, SetDigest};
use crate::views::{CardSetView, DeckCheck, SetSummary};

/// The same text always gives the same set, however often it is sent.
pub async fn upload(app: &App, caller: &Caller, text: &str) -> Outcome<SetSummary> {
    let (owner, set) = (caller.account()?, CardSet::read(text).map_err(Refusal::Unreadable)?);
    let mut transaction = app.pool.begin().await?;
    card_sets::insert(&mut transaction, &set, Some(owner)).await?;
    transaction.commit().await?;
    Ok(view(app, &set.digest).await?.summary)
}

fn summary(Stored { digest, game, name, version, cards, uploaded_by }: Stored) -> Option<SetSummary> {
    Some(SetSummary {
        id: SetDigest(digest),
        game: game.parse().ok()?,
        name,
        version,
        size: cards,
        shipped: uploaded_by.is_nil(),
    })
}

pub async fn list(app: &App) -> Outcome<Vec<SetSummary>> {
    Ok(card_sets::list(&mut *app.db().await?, None).await?.into_iter().filter_map(summary).collect())
}

pub async fn view(app: &App, id: &SetDigest) -> Outcome<CardSetView> {
    let mut db = app.db().await?;
    let set = app.card_set(&mut db, id).await?;
    let stored = card_sets::list(&mut db, Some(id)).await?.into_iter().find_map(summary);
    Ok(CardSetView::of(&set, stored.ok_or(Failure::NotFound("card set"))?))
}

/// The TOML that the set was read from.
pub async fn source(app: &App, id: &SetDigest) -> Outcome<String> {
    Ok(app.card_set(&mut *app.db().await?, id).await?.source.to_string())
}

pub async fn check_deck(app: &App, id: &SetDigest, text: &str) -> Outcome<DeckCheck> {
    let set = app.card_set(&mut *app.db().await?, id).await?;
    let cards = set.deck_cards().ok_or_else(|| Failure::invalid(format!("{} has no decks.", set.game())))?;
    Ok(DeckCheck::of(&check_list(text, cards, &[])?, &set))
}
