//! Making and browsing card sets, and checking a deck against one.

use super::{App, Caller, Failure, Outcome};
use crate::matches::{Refusal, require};
use crate::queries::card_sets::{self, Stored};
use crate::rules::landfight::check_written_list;
use crate::rules::{CardRow, CardSet, GameKind, SetDigest};
use crate::text::{Unreadable, tidy};
use crate::views::{CardSetView, ListCheck, SetSummary};

/// A set from its TOML. The same text always gives the same set, however often it is sent.
pub async fn upload(app: &App, caller: &Caller, text: &str) -> Outcome<SetSummary> {
    keep(app, caller, || CardSet::from_toml(text)).await
}

pub async fn import_sheet(app: &App, caller: &Caller, text: &str, game: GameKind, name: &str) -> Outcome<SetSummary> {
    require_name(name)?;
    keep(app, caller, || CardSet::from_sheet(text, game, name)).await
}

/// A new set of one card.
pub async fn begin(app: &App, caller: &Caller, game: GameKind, name: &str, card: CardRow) -> Outcome<SetSummary> {
    require_name(name)?;
    keep(app, caller, || CardSet::adding(None, game, name, &[card])).await
}

/// The caller's next version of a set, with these cards added or replaced.
pub async fn add_cards(app: &App, caller: &Caller, id: &SetDigest, cards: &[CardRow]) -> Outcome<SetSummary> {
    let base = app.card_set(&mut *app.db().await?, id).await?;
    let name = if base.is_shipped() { format!("{} and more", base.name()) } else { base.name().to_owned() };
    keep(app, caller, || CardSet::adding(Some(&base), base.game(), &name, cards)).await
}

fn require_name(name: &str) -> Outcome<()> {
    Ok(require(
        (1..=80).contains(&tidy(name).chars().count()),
        Refusal::Invalid,
        "Give the set a name of up to 80 characters.",
    )?)
}

async fn keep(
    app: &App,
    caller: &Caller,
    read: impl FnOnce() -> Result<CardSet, Vec<Unreadable>>,
) -> Outcome<SetSummary> {
    let (owner, set) = (caller.account()?, read().map_err(Refusal::Unreadable)?);
    let mut transaction = app.begin().await?;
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

pub async fn get(app: &App, id: &SetDigest) -> Outcome<CardSet> {
    app.card_set(&mut *app.db().await?, id).await
}

pub async fn check_deck(app: &App, id: &SetDigest, text: &str) -> Outcome<ListCheck> {
    let set = get(app, id).await?;
    Ok(ListCheck::of(&check_written_list(text, &set, &[])?, &set))
}
