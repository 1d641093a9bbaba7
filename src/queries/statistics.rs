//! The queue of streams to count again, and the rows that counting them gives.

use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use crate::common::{PersonId, Time};
use crate::views::{CountedEntry, CountedMatch};

pub async fn outdate(db: &mut PgConnection, streams: &[Uuid]) -> sqlx::Result<()> {
    if !streams.is_empty() {
        sqlx::query!("INSERT INTO uncounted (stream) SELECT unnest($1::uuid[])", streams).execute(db).await?;
    }
    Ok(())
}

pub async fn outdate_person(db: &mut PgConnection, person: PersonId) -> sqlx::Result<()> {
    let queued = sqlx::query!(
        "INSERT INTO uncounted (stream) SELECT coalesce(tournament, id) FROM matches WHERE players @> ARRAY[$1::uuid]
         UNION SELECT tournament FROM tournament_people WHERE person = $1",
        person.0
    );
    queued.execute(db).await.map(drop)
}

pub async fn outdate_all(db: &mut PgConnection) -> sqlx::Result<()> {
    let queued = sqlx::query!(
        "INSERT INTO uncounted (stream) SELECT id FROM tournaments UNION ALL SELECT id FROM matches WHERE tournament IS NULL"
    );
    queued.execute(db).await.map(drop)
}

pub async fn any_outdated(db: &mut PgConnection) -> sqlx::Result<bool> {
    sqlx::query_scalar!(r#"SELECT EXISTS (TABLE uncounted) AS "any!""#).fetch_one(db).await
}

/// Ratings depend on their order, so one transaction counts at a time.
pub async fn take_turn(db: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::query!("SELECT FROM pg_advisory_xact_lock('uncounted'::regclass::oid::bigint)").execute(db).await.map(drop)
}

pub async fn take_outdated(db: &mut PgConnection, most: i64) -> sqlx::Result<Vec<Uuid>> {
    let taken = sqlx::query_scalar!(
        "DELETE FROM uncounted WHERE id IN (SELECT id FROM uncounted ORDER BY id LIMIT $1) RETURNING stream",
        most
    );
    taken.fetch_all(db).await
}

/// Replaces the rows of these matches. Returns for each game the time from which its ratings no longer hold.
pub async fn replace_matches(
    db: &mut PgConnection,
    ids: &[Uuid],
    counted: &[CountedMatch],
) -> sqlx::Result<Vec<(String, Time)>> {
    sqlx::query!("DELETE FROM match_cards WHERE match_id = ANY($1)", ids).execute(&mut *db).await?;
    let changed = sqlx::query!(
        r#"WITH given AS (
               SELECT * FROM jsonb_to_recordset($2) AS row(
                   id uuid, tournament uuid, game text, finished timestamptz, rated boolean, seats jsonb, lands text[], cards text[])
           ), cards AS (
               INSERT INTO match_cards SELECT id, tournament, lands, cards FROM given WHERE cards <> '{}'
           ), old AS (
               DELETE FROM appearances WHERE match_id = ANY($1) RETURNING game, finished, match_id, person, fate, rated
           ), new AS (
               INSERT INTO appearances (match_id, person, tournament, game, finished, fate, land, rated)
               SELECT given.id, coalesce(claimed_by, entry), tournament, game, finished, fate, land, rated
               FROM given, jsonb_to_recordset(seats) AS seat(entry uuid, fate smallint, land text) LEFT JOIN people ON people.id = entry
               RETURNING game, finished, match_id, person, fate, rated
           )
           SELECT game AS "game!", min(finished) AS "from!"
           FROM ((TABLE old EXCEPT TABLE new) UNION ALL (TABLE new EXCEPT TABLE old)) changed WHERE rated GROUP BY game"#,
        ids,
        Json(counted) as _
    );
    Ok(changed.fetch_all(db).await?.into_iter().map(|row| (row.game, row.from)).collect())
}

pub async fn replace_entries(
    db: &mut PgConnection,
    tournaments: &[Uuid],
    counted: &[CountedEntry],
) -> sqlx::Result<()> {
    sqlx::query!(
        "WITH lists AS (DELETE FROM open_lists WHERE tournament = ANY($1)) DELETE FROM finishes WHERE tournament = ANY($1)",
        tournaments
    )
    .execute(&mut *db)
    .await?;
    let inserted = sqlx::query!(
        "WITH given AS (
             SELECT row.*, coalesce(claimed_by, entry) AS person
             FROM jsonb_to_recordset($1) AS row(tournament uuid, entry uuid, place int, points int, copies jsonb)
             LEFT JOIN people ON people.id = entry
         ), lists AS (
             INSERT INTO open_lists SELECT tournament, entry, person, copies FROM given WHERE copies IS NOT NULL
         )
         INSERT INTO finishes SELECT tournament, entry, person, place, points FROM given WHERE place IS NOT NULL",
        Json(counted) as _
    );
    inserted.execute(db).await.map(drop)
}

/// The open lists that hold a card, taken together.
pub struct CardUse {
    pub open_lists: i64,
    pub in_deck: i64,
    pub in_side_alone: i64,
    pub copies: i64,
    pub wins: i64,
    pub draws: i64,
    pub losses: i64,
}

/// `card` is folded.
pub async fn card_use(db: &mut PgConnection, card: &str) -> sqlx::Result<CardUse> {
    let row = sqlx::query_as!(
        CardUse,
        r#"WITH holding AS (SELECT tournament, person, (copies -> $1 ->> 0)::int AS copies FROM open_lists WHERE copies ? $1)
           SELECT (SELECT count(*) FROM open_lists) AS "open_lists!", lists.*, results.*
           FROM (SELECT count(*) FILTER (WHERE copies > 0) AS "in_deck!", count(*) FILTER (WHERE copies = 0) AS "in_side_alone!",
                        coalesce(sum(copies), 0) AS "copies!" FROM holding) lists,
                (SELECT count(*) FILTER (WHERE fate = 0) AS "wins!", count(*) FILTER (WHERE fate = 1) AS "draws!",
                        count(*) FILTER (WHERE fate = 2) AS "losses!"
                 FROM holding JOIN appearances USING (tournament, person) WHERE copies > 0 AND rated) results"#,
        card
    );
    row.fetch_one(db).await
}

pub struct Finish {
    pub summary: Json<crate::views::TournamentDigest>,
    pub day: chrono::NaiveDate,
    pub entry: Uuid,
    pub place: i32,
    pub list_open: bool,
}

/// The best finishes of the lists whose decks hold a card.
pub async fn finishes_with(db: &mut PgConnection, card: &str) -> sqlx::Result<Vec<Finish>> {
    let rows = sqlx::query_as!(
        Finish,
        r#"SELECT summary AS "summary: _", day, entry, place, true AS "list_open!"
           FROM open_lists JOIN finishes USING (tournament, entry) JOIN tournaments ON id = tournament
           WHERE copies ? $1 AND (copies -> $1 ->> 0)::int > 0 AND shows_matches ORDER BY place, day DESC, id DESC, entry LIMIT 10"#,
        card
    );
    rows.fetch_all(db).await
}

/// A player's latest finishes.
pub async fn finishes_of(db: &mut PgConnection, person: PersonId) -> sqlx::Result<Vec<Finish>> {
    let rows = sqlx::query_as!(
        Finish,
        r#"SELECT summary AS "summary: _", day, entry AS "entry!", place, copies IS NOT NULL AS "list_open!"
           FROM finishes LEFT JOIN open_lists USING (tournament, entry) JOIN tournaments ON id = tournament
           WHERE finishes.person = $1 AND shows_matches ORDER BY day DESC, id DESC LIMIT 50"#,
        person.0
    );
    rows.fetch_all(db).await
}
