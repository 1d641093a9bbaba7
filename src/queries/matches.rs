//! The derived rows of matches.

use chrono::{NaiveDate, NaiveTime};
use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use super::{Filter, Window};
use crate::common::{MatchId, PersonId, Time, TournamentId};
use crate::rules::CardRow;
use crate::views::MatchDigest;

/// A match in a list, with the name of its tournament.
pub struct Listed {
    pub summary: Json<MatchDigest>,
    pub tournament: Option<String>,
}

pub async fn project(db: &mut PgConnection, digests: &[MatchDigest]) -> sqlx::Result<()> {
    if digests.is_empty() {
        return Ok(());
    }
    let projected = sqlx::query!(
        r#"INSERT INTO matches (id, tournament, game, players, ruled, voided, practice, needs_attention, unanswered_since, summary)
           SELECT id, tournament, game, players, rulings > 0, voided, practice, NOT voided AND (result IS NULL OR open_calls > 0),
                  unanswered_since, summary
           FROM jsonb_array_elements($1) summary, jsonb_to_record(summary) AS row(
               id uuid, tournament uuid, game text, players uuid[], rulings int, voided boolean, practice boolean, result jsonb,
               open_calls int, unanswered_since timestamptz)
           ON CONFLICT (id) DO UPDATE SET ruled = excluded.ruled, voided = excluded.voided,
               needs_attention = excluded.needs_attention, unanswered_since = excluded.unanswered_since, summary = excluded.summary"#,
        Json(digests) as _
    );
    projected.execute(db).await.map(drop)
}

/// Takes a damaged match out of the lists, as a rebuild would.
pub async fn forget(db: &mut PgConnection, id: MatchId) -> sqlx::Result<()> {
    let forgotten = sqlx::query!(
        "WITH clock AS (DELETE FROM deadlines WHERE match_id = $1) DELETE FROM matches WHERE id = $1",
        id.0
    );
    forgotten.execute(db).await.map(drop)
}

/// A match's id begins with the time at which it was opened.
fn first_id_of(day: NaiveDate) -> Uuid {
    let milliseconds = day.and_time(NaiveTime::MIN).and_utc().timestamp_millis();
    Uuid::from_u128(u128::try_from(milliseconds).unwrap_or(0).min((1 << 48) - 1) << 80)
}

/// Run it under [`super::BEGIN_SEARCH`].
pub async fn public(db: &mut PgConnection, filter: &Filter, window: Window) -> sqlx::Result<Vec<Listed>> {
    // Apart, so that Postgres knows how few they are.
    let named = match &filter.words {
        Some(words) => Some(super::tournaments::named(db, words).await?),
        None => None,
    };
    let rows = sqlx::query_as!(
        Listed,
        r#"SELECT matches.summary AS "summary!: _", name AS "tournament?"
           FROM matches LEFT JOIN tournaments ON tournaments.id = matches.tournament LEFT JOIN match_cards ON match_id = matches.id
           WHERE matches.id < $1 AND matches.id >= $2 AND NOT voided AND NOT practice AND (matches.tournament IS NULL OR shows_matches)
             AND ($3::text IS NULL OR matches.game = $3) AND ($4::uuid[] IS NULL OR players && $4) AND ($5::uuid[] IS NULL OR players && $5)
             AND ($6::text IS NULL OR lands @> ARRAY[$6]) AND ($7::text IS NULL OR cards @> ARRAY[$7]) AND (NOT $8 OR ruled)
             AND ($9::uuid IS NULL OR matches.tournament = $9) AND ($10::uuid[] IS NULL OR matches.tournament = ANY($10))
           ORDER BY matches.id DESC LIMIT $11"#,
        filter.to.and_then(|day| day.succ_opt()).map_or(Uuid::max(), first_id_of).min(window.before()),
        filter.from.map_or(Uuid::nil(), first_id_of),
        filter.game,
        filter.players[0].as_deref(),
        filter.players[1].as_deref(),
        filter.land,
        filter.card,
        filter.ruled,
        filter.tournament,
        named.as_deref(),
        i64::from(window.most)
    );
    rows.fetch_all(db).await
}

/// The matches of one person under all their ids, public or not.
pub async fn of_person(db: &mut PgConnection, ids: &[PersonId], window: Window) -> sqlx::Result<Vec<Listed>> {
    let rows = sqlx::query_as!(
        Listed,
        r#"WITH own AS MATERIALIZED (SELECT id FROM matches WHERE players && $1 AND NOT voided)
           SELECT matches.summary AS "summary!: _", name AS "tournament?"
           FROM matches LEFT JOIN tournaments ON tournaments.id = tournament
           WHERE matches.id IN (SELECT id FROM own WHERE id < $2 ORDER BY id DESC LIMIT $3) ORDER BY matches.id DESC"#,
        &ids.iter().map(|id| id.0).collect::<Vec<_>>(),
        window.before(),
        i64::from(window.most)
    );
    rows.fetch_all(db).await
}

pub async fn is_in(db: &mut PgConnection, id: Uuid, tournament: TournamentId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"SELECT EXISTS (SELECT FROM matches WHERE id = $1 AND tournament = $2) AS "is!""#,
        id,
        tournament.0
    )
    .fetch_one(db)
    .await
}

/// These matches, and all those of these tournaments.
pub async fn within(db: &mut PgConnection, streams: &[Uuid]) -> sqlx::Result<Vec<MatchDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<MatchDigest>" FROM matches WHERE id = ANY($1) OR tournament = ANY($1)"#,
        streams
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
}

/// A tournament's matches that are still being played, or that wait for a judge.
pub async fn needing_attention(db: &mut PgConnection, tournament: TournamentId) -> sqlx::Result<Vec<MatchDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<MatchDigest>" FROM matches WHERE tournament = $1 AND needs_attention"#,
        tournament.0
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
}

/// The cards written in at a tournament's tables, the oldest match first.
pub async fn write_ins(db: &mut PgConnection, tournament: TournamentId) -> sqlx::Result<Vec<CardRow>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT card AS "card!: Json<CardRow>" FROM matches, jsonb_array_elements(summary -> 'write_ins') card
           WHERE tournament = $1 ORDER BY id"#,
        tournament.0
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|card| card.0).collect())
}

/// League matches whose report has waited out its time by `now`.
pub async fn unanswered(db: &mut PgConnection, now: Time) -> sqlx::Result<Vec<MatchId>> {
    let rows = sqlx::query_scalar!(
        "SELECT matches.id FROM matches JOIN tournaments ON tournaments.id = tournament
         WHERE unanswered_since + make_interval(hours => (tournaments.summary ->> 'report_hours')::int) <= $1",
        now
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(MatchId).collect())
}
