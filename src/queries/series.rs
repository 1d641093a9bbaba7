//! Series, and the tournaments in them. These rows are not derived from events.

use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use super::Window;
use crate::common::{PersonId, TournamentId};
use crate::views::{SeriesFinish, TournamentDigest};

pub struct Series {
    pub id: Uuid,
    pub owner: Uuid,
    pub name: String,
    pub best: Option<i32>,
}

/// A tournament that is not public just now is shown to nobody, so leaving it out does not remove it.
pub async fn save(db: &mut PgConnection, series: &Series, tournaments: &[Uuid]) -> sqlx::Result<()> {
    sqlx::query!(
        "INSERT INTO series (id, owner, name, best) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET name = $3, best = $4",
        series.id,
        series.owner,
        series.name,
        series.best
    )
    .execute(&mut *db)
    .await?;
    let placed = sqlx::query!(
        "WITH gone AS (
             DELETE FROM series_tournaments USING tournaments WHERE series = $1 AND id = tournament AND shows_matches AND id <> ALL($2)
         )
         INSERT INTO series_tournaments SELECT $1, unnest($2::uuid[]) ON CONFLICT DO NOTHING",
        series.id,
        tournaments
    );
    placed.execute(db).await.map(drop)
}

pub async fn delete(db: &mut PgConnection, id: Uuid) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM series WHERE id = $1", id).execute(db).await.map(drop)
}

pub async fn find(db: &mut PgConnection, id: Uuid) -> sqlx::Result<Option<Series>> {
    sqlx::query_as!(Series, "SELECT id, owner, name, best FROM series WHERE id = $1", id).fetch_optional(db).await
}

/// All of them, or those that a tournament is in.
pub async fn list(db: &mut PgConnection, of: Option<TournamentId>, window: Window) -> sqlx::Result<Vec<Series>> {
    let (before, most) = (window.before(), i64::from(window.most));
    let Some(TournamentId(of)) = of else {
        let all = sqlx::query_as!(
            Series,
            "SELECT id, owner, name, best FROM series WHERE id < $1 ORDER BY id DESC LIMIT $2",
            before,
            most
        );
        return all.fetch_all(db).await;
    };
    // Every tournament's page asks this, so it is kept to one plan.
    let rows = sqlx::query_as!(
        Series,
        "SELECT id, owner, name, best FROM series_tournaments JOIN series ON id = series
         WHERE tournament = (SELECT id FROM tournaments WHERE id = $1 AND shows_matches) AND id < (SELECT $2::uuid)
         ORDER BY id DESC LIMIT (SELECT $3::bigint)",
        of,
        before,
        most
    );
    rows.fetch_all(db).await
}

/// Those that are public, the earliest first.
pub async fn tournaments(db: &mut PgConnection, id: Uuid) -> sqlx::Result<Vec<TournamentDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<TournamentDigest>" FROM series_tournaments JOIN tournaments ON id = tournament
           WHERE series = $1 AND shows_matches ORDER BY day, id"#,
        id
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
}

pub async fn finishes(db: &mut PgConnection, id: Uuid) -> sqlx::Result<Vec<SeriesFinish>> {
    let rows = sqlx::query!(
        "SELECT tournament, person, place, points FROM series_tournaments JOIN finishes USING (tournament)
         WHERE series = $1 ORDER BY tournament, place, entry",
        id
    );
    let rows = rows.fetch_all(db).await?.into_iter();
    Ok(rows
        .map(|row| SeriesFinish {
            tournament: TournamentId(row.tournament),
            person: PersonId(row.person),
            place: row.place,
            points: row.points,
        })
        .collect())
}

pub async fn owned_by(db: &mut PgConnection, owner: Uuid) -> sqlx::Result<Vec<Uuid>> {
    sqlx::query_scalar!("SELECT id FROM series WHERE owner = $1 ORDER BY id", owner).fetch_all(db).await
}
