//! What the last check of each stream found.

use sqlx::PgConnection;
use uuid::Uuid;

use crate::common::{MatchId, Time, TournamentId};
use crate::ledger::chain::Damage;
use crate::ledger::store::Stream;

pub struct Checked {
    pub through: i32,
    pub at: Time,
}

pub async fn note(db: &mut PgConnection, stream: Stream, damage: Option<&Damage>) -> sqlx::Result<()> {
    let noted = sqlx::query!(
        "INSERT INTO checks (stream, through, at, damaged, cause) VALUES ($1, $2, now(), $3, $4)
         ON CONFLICT (stream) DO UPDATE SET through = $2, at = now(), damaged = $3, cause = $4",
        stream.id,
        stream.head.number.cast_signed(),
        damage.map(|damage| damage.number.cast_signed()),
        damage.map(|damage| damage.cause.replace('\0', ""))
    );
    noted.execute(db).await.map(drop)
}

pub async fn last(db: &mut PgConnection, stream: Uuid) -> sqlx::Result<Option<Checked>> {
    sqlx::query_as!(Checked, "SELECT through, at FROM checks WHERE stream = $1", stream).fetch_optional(db).await
}

/// Those of these streams that were checked within the last day, and have not grown since.
pub async fn fresh(db: &mut PgConnection, streams: &[Uuid]) -> sqlx::Result<Vec<Uuid>> {
    let fresh = sqlx::query_scalar!(
        "SELECT stream FROM checks JOIN streams ON id = stream
         WHERE stream = ANY($1) AND through = head AND checks.at > now() - interval '1 day'",
        streams
    );
    fresh.fetch_all(db).await
}

pub async fn damaged_in(db: &mut PgConnection, tournament: TournamentId) -> sqlx::Result<Vec<MatchId>> {
    let damaged = sqlx::query_scalar!(
        "SELECT stream FROM checks JOIN matches ON id = stream WHERE damaged IS NOT NULL AND tournament = $1 ORDER BY 1",
        tournament.0
    );
    Ok(damaged.fetch_all(db).await?.into_iter().map(MatchId).collect())
}
