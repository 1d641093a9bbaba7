//! Players' public records.

use serde::Deserialize;
use sqlx::PgConnection;
use utoipa::IntoParams;
use uuid::Uuid;

use super::history::window;
use super::{App, Failure, Outcome, load};
use crate::common::{MatchId, PersonId};
use crate::queries::players::{self, Met, Results};
use crate::queries::{ratings, statistics};
use crate::rules::GameKind;
use crate::text::fold;
use crate::views::{
    CHARTED_MATCHES, FinishView, GameHistory, HeadToHead, LandRecord, Listing, PersonView, PlayerSummary, PlayerView,
    RatingPoint, RatingView, Tally,
};

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PlayerSearch {
    /// Part of their name.
    pub q: Option<String>,
    /// List this game's rated players, the highest first. Without it, the list is by name.
    pub game: Option<GameKind>,
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    pub cursor: Option<Uuid>,
}

pub async fn search(app: &App, search: &PlayerSearch) -> Outcome<Listing<PlayerSummary>> {
    let (mut db, words) = (app.searching().await?, fold(search.q.as_deref().unwrap_or_default()));
    let found = match search.game {
        Some(game) => players::ranked(&mut db, game.id(), &words, window(search.cursor)).await?,
        None => players::named(&mut db, &words, window(search.cursor)).await?,
    };
    let people = load::people(&mut db, &found.iter().map(|row| PersonId(row.id)).collect::<Vec<_>>()).await?;
    let summary = |row: &players::Found| PlayerSummary {
        id: PersonId(row.id),
        name: people.name(PersonId(row.id)),
        rating: row.rating.zip(row.deviation).map(|(rating, deviation)| RatingView::of(rating, deviation)),
    };
    Ok(Listing::of(found.iter().map(summary).collect(), |player| player.id.0))
}

/// A guest has no page.
async fn account(db: &mut PgConnection, id: PersonId) -> Outcome<PersonView> {
    Some(load::people(db, &[id]).await?.get(id))
        .filter(|person| person.account == Some(id))
        .ok_or(Failure::NotFound("player"))
}

pub async fn player(app: &App, id: PersonId) -> Outcome<PlayerView> {
    let mut db = app.db().await?;
    let (name, results, mut games) =
        (account(&mut db, id).await?.name, players::results(&mut db, id).await?, Vec::new());
    for game in GameKind::ALL {
        let rows = || results.iter().filter(|row| row.game == game.id());
        let tally = |row: &Results| Tally { wins: row.wins, losses: row.losses, draws: row.draws };
        let Some(record) = rows().map(tally).reduce(|sum, more| sum + more) else { continue };
        let point = |row: ratings::Rated| RatingPoint {
            match_id: MatchId(row.match_id),
            at: row.finished,
            rating: RatingView::of(row.rating, row.deviation),
        };
        let ratings: Vec<_> =
            ratings::of_player(&mut db, id, game.id(), CHARTED_MATCHES).await?.into_iter().rev().map(point).collect();
        let lands = rows().filter_map(|row| Some(LandRecord { land: row.land.clone()?, record: tally(row) })).collect();
        games.push(GameHistory { game, record, rating: ratings.last().map(|point| point.rating), ratings, lands });
    }
    let (finishes, met) = (statistics::finishes_of(&mut db, id).await?, players::opponents(&mut db, id, None).await?);
    let people = load::people(&mut db, &met.iter().map(|row| PersonId(row.opponent)).collect::<Vec<_>>()).await?;
    let opponents =
        met.iter().map(|row| HeadToHead { opponent: people.get(PersonId(row.opponent)), record: tally_of(row) });
    Ok(PlayerView { id, name, games, opponents: opponents.collect(), finishes: finish_views(&mut db, finishes).await? })
}

fn tally_of(met: &Met) -> Tally {
    Tally { wins: met.wins, losses: met.losses, draws: met.draws }
}

pub(super) async fn finish_views(db: &mut PgConnection, rows: Vec<statistics::Finish>) -> Outcome<Vec<FinishView>> {
    let people = load::people(db, &rows.iter().map(|row| PersonId(row.entry)).collect::<Vec<_>>()).await?;
    let view = |statistics::Finish { summary, day, entry, place, list_open }| FinishView {
        tournament: summary.0,
        day,
        player: people.get(PersonId(entry)),
        place,
        list_open,
    };
    Ok(rows.into_iter().map(view).collect())
}

/// The first player, and how they have done against the second.
pub async fn head_to_head(app: &App, id: PersonId, other: PersonId) -> Outcome<(PersonView, HeadToHead)> {
    let mut db = app.db().await?;
    let (player, opponent) = (account(&mut db, id).await?, account(&mut db, other).await?);
    let record = players::opponents(&mut db, id, Some(other)).await?.first().map(tally_of).unwrap_or_default();
    Ok((player, HeadToHead { opponent, record }))
}
