//! Tables for lists and look-ups. All but the card sets are derived from events, and can be made again.

pub mod card_sets;
pub mod matches;
pub mod tournaments;

use sqlx::PgConnection;
use uuid::Uuid;

/// A page of a list, newest first: the rows before the id `before`.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub before: Option<Uuid>,
    pub most: u32,
}

impl Window {
    fn before(self) -> Uuid {
        self.before.unwrap_or(Uuid::max())
    }
}

pub async fn clear_derived(db: &mut PgConnection) -> sqlx::Result<()> {
    // Not TRUNCATE, which would keep readers waiting until the rebuild commits.
    let cleared = sqlx::query!(
        "WITH a AS (DELETE FROM tournaments), b AS (DELETE FROM tournament_people), c AS (DELETE FROM matches) DELETE FROM match_seats"
    );
    cleared.execute(db).await.map(drop)
}
