//! The public lists: tournaments, matches, and a player's history.

use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{App, Failure, Outcome, load};
use crate::accounts::people;
use crate::common::{PersonId, Viewer};
use crate::queries::matches::Listed;
use crate::queries::{self, Window};
use crate::tournament::Status;
use crate::views::{MatchSummary, PersonView, TournamentDigest};

const PAGE: u32 = 30;

/// Part of a list, the newest first.
#[derive(Debug, Serialize, ToSchema)]
pub struct Listing<T> {
    pub items: Vec<T>,
    /// Send this as `cursor` for what follows. Null at the end.
    pub next: Option<Uuid>,
}

impl<T> Listing<T> {
    pub fn whole(items: Vec<T>) -> Self {
        Self { items, next: None }
    }

    /// `items` holds one more than a page if the list goes on.
    fn of(mut items: Vec<T>, id: impl Fn(&T) -> Uuid) -> Self {
        let more = items.len() > PAGE as usize;
        items.truncate(PAGE as usize);
        Self { next: items.last().filter(|_| more).map(id), items }
    }
}

fn window(cursor: Option<Uuid>) -> Window {
    Window { before: cursor, most: PAGE + 1 }
}

pub async fn tournaments(
    app: &App,
    status: Option<Status>,
    cursor: Option<Uuid>,
) -> Outcome<Listing<TournamentDigest>> {
    Ok(Listing::of(queries::tournaments::public(&mut *app.db().await?, status, window(cursor)).await?, |digest| {
        digest.id.0
    }))
}

/// Those that the viewer plays in or helps to run, listed or not.
pub async fn own_tournaments(app: &App, viewer: &Viewer, cursor: Option<Uuid>) -> Outcome<Listing<TournamentDigest>> {
    let ids: Vec<PersonId> = viewer.ids().collect();
    Ok(Listing::of(queries::tournaments::of_person(&mut *app.db().await?, &ids, window(cursor)).await?, |digest| {
        digest.id.0
    }))
}

pub async fn matches(app: &App, cursor: Option<Uuid>) -> Outcome<Listing<MatchSummary>> {
    let mut db = app.db().await?;
    let rows = queries::matches::public(&mut db, window(cursor)).await?;
    summaries(&mut db, rows).await
}

pub async fn own_matches(app: &App, viewer: &Viewer, cursor: Option<Uuid>) -> Outcome<Listing<MatchSummary>> {
    let mut db = app.db().await?;
    let rows = queries::matches::of_person(&mut db, &viewer.ids().collect::<Vec<_>>(), true, window(cursor)).await?;
    summaries(&mut db, rows).await
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PlayerView {
    pub player: PersonView,
    pub matches: Listing<MatchSummary>,
}

/// An account's public matches. A guest has no page.
pub async fn player(app: &App, id: PersonId, cursor: Option<Uuid>) -> Outcome<PlayerView> {
    let mut db = app.db().await?;
    let ids = people::ids_of(&mut db, id).await?;
    if !ids.contains(&id) {
        return Err(Failure::NotFound("player"));
    }
    let rows = queries::matches::of_person(&mut db, &ids, false, window(cursor)).await?;
    Ok(PlayerView { player: load::people(&mut db, &[id]).await?.get(id), matches: summaries(&mut db, rows).await? })
}

async fn summaries(db: &mut PgConnection, rows: Vec<Listed>) -> Outcome<Listing<MatchSummary>> {
    let people = load::people(db, &rows.iter().flat_map(|row| row.summary.players.clone()).collect::<Vec<_>>()).await?;
    Ok(Listing::of(
        rows.into_iter().map(|row| MatchSummary::of(&row.summary, row.tournament, &people)).collect(),
        |summary| summary.id.0,
    ))
}
