//! The derived rows of tournaments.

use std::collections::HashMap;

use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use super::{Filter, Window};
use crate::common::PersonId;
use crate::text::fold;
use crate::tournament::{Tournament, Visibility};
use crate::views::TournamentDigest;

/// Brings a tournament's rows from `before`, which is `None` if it has none, to `after`.
pub async fn project(db: &mut PgConnection, before: Option<&Tournament>, after: &Tournament) -> sqlx::Result<()> {
    let digest = TournamentDigest::of(after);
    sqlx::query!(
        "INSERT INTO tournaments (id, name, status, listed, shows_matches, summary, game, day, starts, words)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
         ON CONFLICT (id) DO UPDATE
         SET name = $2, status = $3, listed = $4, shows_matches = $5, summary = $6, game = $7, day = $8, starts = $9, words = $10",
        after.id.0,
        digest.name,
        digest.status.id(),
        after.visibility() == Visibility::Public,
        after.is_in_history(),
        Json(&digest) as _,
        digest.game.id(),
        digest.starts_at.unwrap_or(after.created).with_timezone(&after.details.time_zone).date_naive(),
        digest.starts_at,
        fold(&format!("{} {}", digest.name, digest.venue.as_deref().unwrap_or_default()))
    )
    .execute(&mut *db)
    .await?;
    let people = |tournament: &Tournament| -> HashMap<Uuid, bool> {
        let departed = tournament.departed.iter().map(|person| (person.0, false));
        departed.chain(tournament.people().map(|person| (person.0, true))).collect()
    };
    if before.is_none_or(|before| before.people().ne(after.people()) || before.departed != after.departed) {
        let were = before.map(people).unwrap_or_default();
        let (changed, present): (Vec<Uuid>, Vec<bool>) =
            people(after).into_iter().filter(|(person, present)| were.get(person) != Some(present)).unzip();
        sqlx::query!(
            "INSERT INTO tournament_people (tournament, person, present) SELECT $1, * FROM unnest($2::uuid[], $3::bool[])
             ON CONFLICT (person, tournament) DO UPDATE SET present = excluded.present",
            after.id.0,
            &changed,
            &present
        )
        .execute(db)
        .await?;
    }
    Ok(())
}

/// Run it under [`super::BEGIN_SEARCH`].
pub async fn public(db: &mut PgConnection, filter: &Filter, window: Window) -> sqlx::Result<Vec<TournamentDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<TournamentDigest>" FROM tournaments
           WHERE listed AND id < $1 AND ($2::text IS NULL OR status = $2) AND ($3::text IS NULL OR game = $3)
             AND ($4::date IS NULL OR day >= $4) AND ($5::date IS NULL OR day <= $5)
             AND ($6::text IS NULL OR strpos(words, $6) > 0 AND (length($6) < 3 OR trigrams(words) @> trigrams($6)))
             AND ($7::uuid[] IS NULL OR shows_matches AND id IN (SELECT tournament FROM matches WHERE players && $7 AND NOT voided))
             AND ($8::text IS NULL OR id IN (SELECT tournament FROM match_cards WHERE lands @> ARRAY[$8]))
             AND ($9::text IS NULL OR id IN (SELECT tournament FROM match_cards WHERE cards @> ARRAY[$9]))
             AND (NOT $10 OR shows_matches AND id IN (SELECT tournament FROM matches WHERE ruled AND NOT voided))
           ORDER BY id DESC LIMIT $11"#,
        window.before(),
        filter.status,
        filter.game,
        filter.from,
        filter.to,
        filter.words,
        filter.players[0].as_deref(),
        filter.land,
        filter.card,
        filter.ruled,
        i64::from(window.most)
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
}

/// Those whose name or venue holds these folded words. Run it under [`super::BEGIN_SEARCH`].
pub(super) async fn named(db: &mut PgConnection, words: &str) -> sqlx::Result<Vec<Uuid>> {
    let ids = sqlx::query_scalar!(
        "SELECT id FROM tournaments WHERE strpos(words, $1) > 0 AND (length($1) < 3 OR trigrams(words) @> trigrams($1))",
        words
    );
    ids.fetch_all(db).await
}

/// The public tournaments that start later, or began in the last day. The soonest first.
pub async fn upcoming(db: &mut PgConnection, game: Option<&str>) -> sqlx::Result<Vec<TournamentDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<TournamentDigest>" FROM tournaments
           WHERE listed AND starts > now() - interval '1 day' AND ($1::text IS NULL OR game = $1) ORDER BY starts LIMIT 500"#,
        game
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
}

/// Those of these streams that are tournaments.
pub async fn among(db: &mut PgConnection, streams: &[Uuid]) -> sqlx::Result<Vec<Uuid>> {
    sqlx::query_scalar!("SELECT id FROM tournaments WHERE id = ANY($1)", streams).fetch_all(db).await
}

/// The tournaments that someone plays in or helps to run, under any of their ids.
pub async fn of_person(db: &mut PgConnection, ids: &[PersonId], window: Window) -> sqlx::Result<Vec<TournamentDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<TournamentDigest>" FROM tournaments
           WHERE id IN (SELECT tournament FROM tournament_people WHERE person = ANY($1) AND present) AND id < $2 ORDER BY id DESC LIMIT $3"#,
        &ids.iter().map(|id| id.0).collect::<Vec<_>>(),
        window.before(),
        i64::from(window.most)
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
}

/// For each of these people, the name of the latest tournament that they were in.
pub async fn latest_names(db: &mut PgConnection, people: &[Uuid]) -> sqlx::Result<HashMap<Uuid, String>> {
    let rows = sqlx::query!(
        "SELECT DISTINCT ON (person) person, name FROM tournament_people JOIN tournaments ON id = tournament
         WHERE person = ANY($1) ORDER BY person, id DESC",
        people
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|row| (row.person, row.name)).collect())
}
