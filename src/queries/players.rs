//! Finding players, and adding up their public matches.

use sqlx::PgConnection;
use uuid::Uuid;

use super::Window;
use crate::common::PersonId;

pub struct Found {
    pub id: Uuid,
    pub rating: Option<f64>,
    pub deviation: Option<f64>,
}

/// By name, after the window's player. An account with no public match is in no search.
pub async fn named(db: &mut PgConnection, words: &str, window: Window) -> sqlx::Result<Vec<Found>> {
    let rows = sqlx::query_as!(
        Found,
        r#"SELECT id, NULL::float8 AS rating, NULL::float8 AS deviation FROM people
           WHERE strpos(words, $1) > 0 AND (length($1) < 3 OR trigrams(words) @> trigrams($1))
             AND EXISTS (SELECT FROM appearances WHERE person = id)
             AND ($2::uuid IS NULL OR (words, id) > (SELECT words, id FROM people WHERE id = $2))
           ORDER BY words, id LIMIT $3"#,
        words,
        window.before,
        i64::from(window.most)
    );
    rows.fetch_all(db).await
}

/// By rating, after the window's player.
pub async fn ranked(db: &mut PgConnection, game: &str, words: &str, window: Window) -> sqlx::Result<Vec<Found>> {
    let rows = sqlx::query_as!(
        Found,
        r#"SELECT id, rating AS "rating?", deviation AS "deviation?" FROM latest_ratings JOIN people ON id = person
           WHERE game = $1 AND strpos(words, $2) > 0 AND (length($2) < 3 OR trigrams(words) @> trigrams($2))
             AND ($3::uuid IS NULL OR (rating, person) < (SELECT rating, person FROM latest_ratings WHERE person = $3 AND game = $1))
           ORDER BY rating DESC, person DESC LIMIT $4"#,
        game,
        words,
        window.before,
        i64::from(window.most)
    );
    rows.fetch_all(db).await
}

pub struct Results {
    pub game: String,
    pub land: Option<String>,
    pub wins: i64,
    pub draws: i64,
    pub losses: i64,
}

/// For each game and Land, the most played first.
pub async fn results(db: &mut PgConnection, person: PersonId) -> sqlx::Result<Vec<Results>> {
    let rows = sqlx::query_as!(
        Results,
        r#"SELECT game, land, count(*) FILTER (WHERE fate = 0) AS "wins!", count(*) FILTER (WHERE fate = 1) AS "draws!",
                  count(*) FILTER (WHERE fate = 2) AS "losses!"
           FROM appearances WHERE person = $1 GROUP BY game, land ORDER BY count(*) DESC, land"#,
        person.0
    );
    rows.fetch_all(db).await
}

pub struct Met {
    pub opponent: Uuid,
    pub wins: i64,
    pub draws: i64,
    pub losses: i64,
}

/// How a player has done against one account, or against the ten that they have met most.
pub async fn opponents(db: &mut PgConnection, person: PersonId, only: Option<PersonId>) -> sqlx::Result<Vec<Met>> {
    let rows = sqlx::query_as!(
        Met,
        r#"SELECT other.person AS opponent, count(*) FILTER (WHERE own.fate = 0) AS "wins!",
                  count(*) FILTER (WHERE own.fate > 0 AND other.fate > 0) AS "draws!", count(*) FILTER (WHERE other.fate = 0) AS "losses!"
           FROM appearances own JOIN appearances other USING (match_id) JOIN people ON people.id = other.person
           WHERE own.person = $1 AND other.person <> $1 AND NOT is_guest AND ($2::uuid IS NULL OR other.person = $2)
           GROUP BY other.person, words ORDER BY count(*) DESC, words LIMIT 10"#,
        person.0,
        only.map(|id| id.0)
    );
    rows.fetch_all(db).await
}

/// The accounts with a public match whose names hold these folded words, or have that very name, and their guests.
pub async fn ids_named(db: &mut PgConnection, words: &str) -> sqlx::Result<Vec<PersonId>> {
    let ids = sqlx::query_scalar!(
        r#"WITH public AS (
               SELECT id, words = $1 AS exact FROM people account
               WHERE strpos(words, $1) > 0 AND (length($1) < 3 OR trigrams(words) @> trigrams($1)) AND (
                   EXISTS (SELECT FROM appearances WHERE person = account.id) OR EXISTS (
                       SELECT FROM matches LEFT JOIN tournaments ON tournaments.id = tournament
                       WHERE players @> ARRAY[account.id] AND NOT practice AND (tournament IS NULL OR shows_matches)))
               ORDER BY words = $1 DESC LIMIT 200
           ), named AS (SELECT id FROM public WHERE exact OR NOT EXISTS (SELECT FROM public WHERE exact))
           SELECT id AS "id!" FROM named UNION ALL SELECT id FROM people WHERE claimed_by IN (TABLE named)"#,
        words
    );
    Ok(ids.fetch_all(db).await?.into_iter().map(PersonId).collect())
}
