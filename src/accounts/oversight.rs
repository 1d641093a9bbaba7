//! What an administrator does to people's rows, and erasing them.

use serde::Serialize;
use sqlx::PgConnection;
use uuid::Uuid;

use crate::common::{PersonId, Time};

/// An account or a guest, as an administrator sees them.
#[derive(Debug, Serialize, utoipa::ToSchema)]
#[schema(as = PersonOnFile)]
pub struct OnFile {
    pub id: Uuid,
    pub name: String,
    /// A guest has none.
    pub username: Option<String>,
    pub name_hidden: bool,
}

/// Those whose name holds these words, or whose username or id they are. In falling order of id.
pub async fn find(db: &mut PgConnection, words: &str, before: Option<Uuid>, most: u32) -> sqlx::Result<Vec<OnFile>> {
    let found = sqlx::query_as!(
        OnFile,
        "SELECT id, name, username, name_hidden FROM people
         WHERE claimed_by IS NULL AND ($2::uuid IS NULL OR id < $2)
           AND (strpos(lower(name), lower($1)) > 0 OR username = lower(ltrim($1, '@')) OR id::text = $1)
         ORDER BY id DESC LIMIT $3",
        words,
        before,
        i64::from(most)
    );
    found.fetch_all(db).await
}

/// A person, and the guests whom they have claimed.
pub async fn with_guests(db: &mut PgConnection, id: PersonId) -> sqlx::Result<Vec<OnFile>> {
    let found = sqlx::query_as!(
        OnFile,
        "SELECT id, name, username, name_hidden FROM people WHERE id = $1 OR claimed_by = $1",
        id.0
    );
    found.fetch_all(db).await
}

/// Every name that these people have had, and since when.
pub async fn names_held(db: &mut PgConnection, ids: &[Uuid]) -> sqlx::Result<Vec<(String, Time)>> {
    let names = sqlx::query!(
        r#"SELECT name AS "name!", named_at AS "since!" FROM people WHERE id = ANY($1) AND NOT name_hidden AND NOT erased
           UNION ALL SELECT name, named_at FROM former_names WHERE person = ANY($1) ORDER BY 2"#,
        ids
    );
    Ok(names.fetch_all(db).await?.into_iter().map(|row| (row.name, row.since)).collect())
}

/// Hiding overwrites the name. False if there is no such person.
pub async fn hide_name(db: &mut PgConnection, id: PersonId, hidden: bool) -> sqlx::Result<bool> {
    let changed = sqlx::query!(
        "UPDATE people SET name_hidden = $2, name = CASE WHEN $2 THEN 'Hidden name' ELSE name END,
                           words = CASE WHEN NOT $2 THEN words END WHERE id = $1",
        id.0,
        hidden
    );
    Ok(changed.execute(db).await?.rows_affected() == 1)
}

/// Leaves of these people only their ids, as guests whom nobody can act for.
pub async fn erase(db: &mut PgConnection, ids: &[Uuid]) -> sqlx::Result<()> {
    let erased = sqlx::query!(
        "WITH a AS (DELETE FROM credentials WHERE person = ANY($1)), b AS (DELETE FROM saved_decks WHERE owner = ANY($1)),
              c AS (DELETE FROM series WHERE owner = ANY($1)), d AS (DELETE FROM idempotency_keys WHERE caller = ANY($1)),
              e AS (DELETE FROM former_names WHERE person = ANY($1))
         UPDATE people SET name = 'Erased player', erased = true, words = NULL, is_guest = true, is_admin = false, username = NULL,
                           password_hash = NULL, claimed_by = NULL WHERE id = ANY($1)",
        ids
    );
    erased.execute(db).await.map(drop)
}

pub async fn is_registration_open(db: &mut PgConnection) -> sqlx::Result<bool> {
    sqlx::query_scalar!("SELECT open_registration FROM site").fetch_one(db).await
}

pub async fn set_registration(db: &mut PgConnection, open: bool) -> sqlx::Result<()> {
    sqlx::query!("UPDATE site SET open_registration = $1", open).execute(db).await.map(drop)
}
