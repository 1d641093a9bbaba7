//! Lists of tournaments and matches: the public ones, searched, and a person's own.

use chrono::{Datelike, NaiveDate};
use serde::Deserialize;
use sqlx::PgConnection;
use utoipa::IntoParams;
use uuid::Uuid;

use super::{App, Outcome, load};
use crate::accounts::people;
use crate::common::{PersonId, TournamentId, Viewer};
use crate::matches::{Refusal, require};
use crate::queries::matches::Listed;
use crate::queries::{self, Filter, Window};
use crate::rules::GameKind;
use crate::text::fold;
use crate::tournament::Status;
use crate::views::{Listing, MatchSummary, PAGE, TournamentDigest};

pub(super) fn window(cursor: Option<Uuid>) -> Window {
    Window { before: cursor, most: PAGE + 1 }
}

/// What to narrow a public list to. Letter case and accents do not count.
#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// Part of the tournament's name or venue.
    pub q: Option<String>,
    pub game: Option<GameKind>,
    /// The first day: a tournament's in its own zone, a match's in UTC.
    pub from: Option<NaiveDate>,
    /// The last day.
    pub to: Option<NaiveDate>,
    /// An account's id, or part of its name.
    pub player: Option<String>,
    /// The whole name of a Land that was played in a finished match.
    pub land: Option<String>,
    /// The whole name of a card that a finished match showed, or that is in a player's open deck.
    pub card: Option<String>,
    /// Only those that had a ruling.
    pub ruling: Option<bool>,
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    pub cursor: Option<Uuid>,
}

/// What only matches can be narrowed to.
#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MatchSearch {
    /// A second player, given as `player` is.
    pub opponent: Option<String>,
    pub tournament: Option<TournamentId>,
}

fn folded(typed: Option<&str>) -> Option<String> {
    typed.map(fold).filter(|words| !words.is_empty())
}

/// A guest is found by neither name nor id.
async fn player_ids(db: &mut PgConnection, typed: Option<&str>) -> Outcome<Option<Vec<Uuid>>> {
    let Some(words) = folded(typed) else { return Ok(None) };
    let ids = match words.parse() {
        Ok(id) => people::ids_of(db, PersonId(id)).await?,
        Err(_) => queries::players::ids_named(db, &words).await?,
    };
    Ok(Some(ids.into_iter().map(|id| id.0).collect()))
}

impl Search {
    async fn filter(&self, db: &mut PgConnection) -> Outcome<Filter> {
        let ordinary = self.from.iter().chain(&self.to).all(|day| (1..=9999).contains(&day.year()));
        require(ordinary, Refusal::Invalid, "Write a day as 2026-12-31.")?;
        Ok(Filter {
            words: folded(self.q.as_deref()),
            game: self.game.map(GameKind::id),
            from: self.from,
            to: self.to,
            players: [player_ids(db, self.player.as_deref()).await?, None],
            land: folded(self.land.as_deref()),
            card: folded(self.card.as_deref()),
            ruled: self.ruling == Some(true),
            ..Filter::default()
        })
    }
}

pub async fn tournaments(app: &App, search: &Search, status: Option<Status>) -> Outcome<Listing<TournamentDigest>> {
    let mut db = app.searching().await?;
    let filter = Filter { status: status.map(Status::id), ..search.filter(&mut db).await? };
    Ok(Listing::of(queries::tournaments::public(&mut db, &filter, window(search.cursor)).await?, |digest| digest.id.0))
}

pub async fn upcoming(app: &App, game: Option<GameKind>) -> Outcome<Vec<TournamentDigest>> {
    Ok(queries::tournaments::upcoming(&mut *app.db().await?, game.map(GameKind::id)).await?)
}

/// Those that the viewer plays in or helps to run, listed or not.
pub async fn own_tournaments(app: &App, viewer: &Viewer, cursor: Option<Uuid>) -> Outcome<Listing<TournamentDigest>> {
    let ids: Vec<PersonId> = viewer.ids().collect();
    Ok(Listing::of(queries::tournaments::of_person(&mut *app.db().await?, &ids, window(cursor)).await?, |digest| {
        digest.id.0
    }))
}

pub async fn matches(app: &App, search: &Search, more: &MatchSearch) -> Outcome<Listing<MatchSummary>> {
    let mut db = app.searching().await?;
    let mut filter = Filter { tournament: more.tournament.map(|id| id.0), ..search.filter(&mut db).await? };
    filter.players[1] = player_ids(&mut db, more.opponent.as_deref()).await?;
    let rows = queries::matches::public(&mut db, &filter, window(search.cursor)).await?;
    summaries(&mut db, rows).await
}

pub async fn own_matches(app: &App, viewer: &Viewer, cursor: Option<Uuid>) -> Outcome<Listing<MatchSummary>> {
    let mut db = app.db().await?;
    let rows = queries::matches::of_person(&mut db, &viewer.ids().collect::<Vec<_>>(), window(cursor)).await?;
    summaries(&mut db, rows).await
}

async fn summaries(db: &mut PgConnection, rows: Vec<Listed>) -> Outcome<Listing<MatchSummary>> {
    Ok(Listing::of(summaries_of(db, rows).await?, |summary| summary.id.0))
}

pub(super) async fn summaries_of(db: &mut PgConnection, rows: Vec<Listed>) -> Outcome<Vec<MatchSummary>> {
    let people = load::people(db, &rows.iter().flat_map(|row| row.summary.players.clone()).collect::<Vec<_>>()).await?;
    Ok(rows.into_iter().map(|row| MatchSummary::of(&row.summary, row.tournament, &people)).collect())
}
