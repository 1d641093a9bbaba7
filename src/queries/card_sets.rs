//! Card sets, kept by digest. An upload under an earlier name is that set's next version.

use sqlx::PgConnection;
use uuid::Uuid;

use crate::common::PersonId;
use crate::rules::{CardSet, SetDigest};

pub struct Stored {
    pub digest: String,
    pub game: String,
    pub name: String,
    pub version: i32,
    pub cards: i32,
    pub uploaded_by: Uuid,
}

/// Stores a set, unless the very same text is there already. It must run in a transaction.
pub async fn insert(db: &mut PgConnection, set: &CardSet, owner: Option<PersonId>) -> sqlx::Result<()> {
    // Uploads queue, so that two cannot take the same version.
    sqlx::query!("LOCK TABLE card_sets IN SHARE ROW EXCLUSIVE MODE").execute(&mut *db).await?;
    let inserted = sqlx::query!(
        "INSERT INTO card_sets (digest, game, name, cards, source, uploaded_by, version)
         SELECT $1, $2, $3, $4, $5, $6, coalesce(max(version), 0) + 1 FROM card_sets WHERE (uploaded_by, game, name) = ($6, $2, $3)
         ON CONFLICT (digest) DO NOTHING",
        set.digest.0,
        set.game().id(),
        set.name(),
        set.len() as i32,
        &*set.source,
        owner.map_or(Uuid::nil(), |owner| owner.0)
    );
    inserted.execute(db).await.map(drop)
}

pub async fn source(db: &mut PgConnection, digest: &SetDigest) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar!("SELECT source FROM card_sets WHERE digest = $1", digest.0).fetch_optional(db).await
}

/// Every set, or the one named: the shipped ones first, and the newest version of each before the older.
pub async fn list(db: &mut PgConnection, only: Option<&SetDigest>) -> sqlx::Result<Vec<Stored>> {
    let sets = sqlx::query_as!(
        Stored,
        "SELECT digest, game, name, version, cards, uploaded_by FROM card_sets WHERE $1::text IS NULL OR digest = $1
         ORDER BY uploaded_by <> $2, game, name, uploaded_by, version DESC",
        only.map(|digest| digest.0.as_str()),
        Uuid::nil()
    );
    sets.fetch_all(db).await
}

pub async fn uploaded_by(db: &mut PgConnection, owner: PersonId) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!("SELECT digest FROM card_sets WHERE uploaded_by = $1 ORDER BY uploaded_at", owner.0)
        .fetch_all(db)
        .await
}
