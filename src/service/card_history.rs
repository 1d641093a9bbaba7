//! How a card has done, in the lists that are open.

use super::players::finish_views;
use super::{App, Failure, Outcome, card_sets};
use crate::queries::statistics;
use crate::rules::SetDigest;
use crate::text::fold;
use crate::views::{CardHistory, CardView, Tally};

pub async fn of(app: &App, set: &SetDigest, name: &str) -> Outcome<CardHistory> {
    let (set, name) = (card_sets::get(app, set).await?, fold(name));
    let card =
        CardView::all_of(&set).into_iter().find(|card| fold(&card.name) == name).ok_or(Failure::NotFound("card"))?;
    let (mut db, name) = (app.db().await?, if set.game().has_decks() { name } else { String::new() });
    let (used, finishes) =
        (statistics::card_use(&mut db, &name).await?, statistics::finishes_with(&mut db, &name).await?);
    Ok(CardHistory {
        card,
        open_lists: used.open_lists,
        in_deck: used.in_deck,
        in_side_deck_alone: used.in_side_alone,
        copies: used.copies as f64 / used.in_deck.max(1) as f64,
        record: Tally { wins: used.wins, losses: used.losses, draws: used.draws },
        finishes: finish_views(&mut db, finishes).await?,
    })
}
