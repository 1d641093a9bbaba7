//! The decks that a person has saved.

use sqlx::PgConnection;
use uuid::Uuid;

use crate::common::PersonId;

pub struct Saved {
    pub id: Uuid,
    pub name: String,
    pub cards: String,
    pub list: String,
}

/// Replaces the owner's deck of that name, if there is one.
pub async fn save(db: &mut PgConnection, owner: PersonId, name: &str, cards: &str, list: &str) -> sqlx::Result<Uuid> {
    let saved = sqlx::query_scalar!(
        "INSERT INTO saved_decks (id, owner, name, cards, list) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (owner, name) DO UPDATE SET cards = $4, list = $5, saved_at = now() RETURNING id",
        Uuid::now_v7(),
        owner.0,
        name,
        cards,
        list
    );
    saved.fetch_one(db).await
}

/// The last saved first.
pub async fn of(db: &mut PgConnection, owners: &[Uuid]) -> sqlx::Result<Vec<Saved>> {
    let saved = sqlx::query_as!(
        Saved,
        "SELECT id, name, cards, list FROM saved_decks WHERE owner = ANY($1) ORDER BY saved_at DESC",
        owners
    );
    saved.fetch_all(db).await
}

pub async fn delete(db: &mut PgConnection, owners: &[Uuid], id: Uuid) -> sqlx::Result<bool> {
    let deleted = sqlx::query!("DELETE FROM saved_decks WHERE id = $1 AND owner = ANY($2)", id, owners);
    Ok(deleted.execute(db).await?.rows_affected() > 0)
}
