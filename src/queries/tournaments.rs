//! The derived rows of tournaments.

use std::collections::HashSet;

use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use super::Window;
use crate::common::PersonId;
use crate::tournament::{Status, Tournament, Visibility};
use crate::views::TournamentDigest;

/// Brings a tournament's rows from `before`, which is `None` if it has none, to `after`.
pub async fn project(db: &mut PgConnection, before: Option<&Tournament>, after: &Tournament) -> sqlx::Result<()> {
    let digest = TournamentDigest::of(after);
    let listed = after.plan.visibility == Visibility::Public;
    sqlx::query!(
        "INSERT INTO tournaments (id, name, status, listed, shows_matches, summary) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (id) DO UPDATE SET name = $2, status = $3, listed = $4, shows_matches = $5, summary = $6",
        after.id.0,
        digest.name,
        digest.status.id(),
        listed,
        listed && !after.plan.hall_names,
        Json(&digest) as _
    )
    .execute(&mut *db)
    .await?;
    let people = |tournament: &Tournament| -> HashSet<Uuid> { tournament.people().map(|person| person.0).collect() };
    let (were, are) = (before.map(people).unwrap_or_default(), people(after));
    if were != are {
        sqlx::query!(
            "WITH gone AS (DELETE FROM tournament_people WHERE tournament = $1 AND person = ANY($2))
             INSERT INTO tournament_people (tournament, person) SELECT $1, unnest($3::uuid[]) ON CONFLICT DO NOTHING",
            after.id.0,
            &were.difference(&are).copied().collect::<Vec<_>>(),
            &are.difference(&were).copied().collect::<Vec<_>>()
        )
        .execute(db)
        .await?;
    }
    Ok(())
}

pub async fn public(
    db: &mut PgConnection,
    status: Option<Status>,
    window: Window,
) -> sqlx::Result<Vec<TournamentDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<TournamentDigest>" FROM tournaments
           WHERE listed AND ($1::text IS NULL OR status = $1) AND id < $2 ORDER BY id DESC LIMIT $3"#,
        status.map(Status::id),
        window.before(),
        i64::from(window.most)
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
}

/// The tournaments that someone plays in or helps to run, under any of their ids.
pub async fn of_person(db: &mut PgConnection, ids: &[PersonId], window: Window) -> sqlx::Result<Vec<TournamentDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<TournamentDigest>" FROM tournaments
           WHERE id IN (SELECT tournament FROM tournament_people WHERE person = ANY($1)) AND id < $2 ORDER BY id DESC LIMIT $3"#,
        &ids.iter().map(|id| id.0).collect::<Vec<_>>(),
        window.before(),
        i64::from(window.most)
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
}
