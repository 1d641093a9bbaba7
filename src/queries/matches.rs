//! The derived rows of matches.

use sqlx::PgConnection;
use sqlx::types::Json;

use super::Window;
use crate::common::{MatchId, PersonId, Time, TournamentId};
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
        r#"WITH given AS (
               SELECT summary, row.* FROM jsonb_array_elements($1) summary, jsonb_to_record(summary)
                   AS row(id uuid, tournament uuid, voided boolean, result jsonb, open_calls int, unanswered_since timestamptz, players uuid[])
           ), seats AS (
               INSERT INTO match_seats (person, match_id) SELECT unnest(players), id FROM given ON CONFLICT DO NOTHING
           )
           INSERT INTO matches (id, tournament, voided, needs_attention, unanswered_since, summary)
           SELECT id, tournament, voided, NOT voided AND (result IS NULL OR open_calls > 0), unanswered_since, summary FROM given
           ON CONFLICT (id) DO UPDATE SET voided = excluded.voided, needs_attention = excluded.needs_attention,
               unanswered_since = excluded.unanswered_since, summary = excluded.summary"#,
        Json(digests) as _
    );
    projected.execute(db).await.map(drop)
}

pub async fn public(db: &mut PgConnection, window: Window) -> sqlx::Result<Vec<Listed>> {
    let rows = sqlx::query_as!(
        Listed,
        r#"SELECT matches.summary AS "summary: _", name AS "tournament?" FROM matches LEFT JOIN tournaments ON tournaments.id = tournament
           WHERE matches.id < $1 AND NOT voided AND (tournament IS NULL OR shows_matches) ORDER BY matches.id DESC LIMIT $2"#,
        window.before(),
        i64::from(window.most)
    );
    rows.fetch_all(db).await
}

/// The matches of one person under all their ids. Only they see those of unlisted and private tournaments.
pub async fn of_person(
    db: &mut PgConnection,
    ids: &[PersonId],
    own: bool,
    window: Window,
) -> sqlx::Result<Vec<Listed>> {
    let rows = sqlx::query_as!(
        Listed,
        r#"SELECT matches.summary AS "summary: _", name AS "tournament?"
           FROM match_seats JOIN matches ON matches.id = match_id LEFT JOIN tournaments ON tournaments.id = tournament
           WHERE person = ANY($1) AND match_id < $2 AND NOT voided AND ($3 OR tournament IS NULL OR shows_matches)
           ORDER BY match_id DESC LIMIT $4"#,
        &ids.iter().map(|id| id.0).collect::<Vec<_>>(),
        window.before(),
        own,
        i64::from(window.most)
    );
    rows.fetch_all(db).await
}

/// A tournament's matches that are still being played, or that wait for a judge.
pub async fn needing_attention(db: &mut PgConnection, tournament: TournamentId) -> sqlx::Result<Vec<MatchDigest>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT summary AS "summary: Json<MatchDigest>" FROM matches WHERE tournament = $1 AND needs_attention"#,
        tournament.0
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|summary| summary.0).collect())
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
