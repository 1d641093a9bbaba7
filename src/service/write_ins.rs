//! Adopting a tournament's write-ins into the next version of its set.

use super::{App, Caller, Outcome, Receipt, card_sets, tournaments};
use crate::common::{TournamentId, Viewer};
use crate::matches::{Refusal, Role, require};
use crate::queries;
use crate::rules::CardRow;
use crate::views::{Settings, TournamentScene, WrittenCard};

/// Those from its tables and its open lists that the set still lacks, each once and without who played it.
pub async fn waiting(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<(TournamentScene, Vec<WrittenCard>)> {
    let scene = tournaments::staff_scene(app, viewer, id, Role::Organizer).await?;
    let mut rows = queries::matches::write_ins(&mut *app.db().await?, id).await?;
    rows.extend(scene.listed_write_ins());
    rows.retain(|row| !scene.cards().prints(&row.name));
    rows.sort_by_cached_key(|row| crate::text::alphabetical(&row.name));
    rows.dedup_by(|later, earlier| later.is_named(&earlier.name));
    Ok((scene, rows.iter().map(WrittenCard::of).collect()))
}

/// Games that have begun keep the set that they began with.
pub async fn adopt(app: &App, caller: &Caller, id: TournamentId, cards: &[WrittenCard]) -> Outcome<Receipt> {
    let scene = tournaments::staff_scene(app, &caller.viewer, id, Role::Organizer).await?;
    require(!cards.is_empty(), Refusal::Invalid, "Choose the cards to adopt.")?;
    let rows: Vec<CardRow> = cards.iter().map(WrittenCard::row).collect::<Result<_, _>>()?;
    let set = card_sets::add_cards(app, caller, &scene.cards().digest, &rows).await?;
    tournaments::revise(app, caller, id, &Settings { cards: Some(set.id), ..scene.view().settings }).await
}
