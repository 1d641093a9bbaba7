//! Online matches' deadlines, and the heartbeat by which the servers tell an outage from a slow player.

use sqlx::PgConnection;
use uuid::Uuid;

use crate::common::{MatchId, Time};

/// A longer silence is an outage.
pub const LONGEST_SILENCE_SECONDS: u8 = 5;

/// `None` stops a match's clock.
pub async fn project(db: &mut PgConnection, deadlines: &[(MatchId, Option<Time>)]) -> sqlx::Result<()> {
    if deadlines.is_empty() {
        return Ok(());
    }
    let (ids, times): (Vec<Uuid>, Vec<Option<Time>>) = deadlines.iter().map(|&(id, at)| (id.0, at)).unzip();
    let projected = sqlx::query!(
        "WITH given AS (SELECT * FROM unnest($1::uuid[], $2::timestamptz[]) AS given (id, at)),
              stopped AS (DELETE FROM deadlines USING given WHERE match_id = id AND given.at IS NULL)
         INSERT INTO deadlines (match_id, at) SELECT id, at FROM given WHERE at IS NOT NULL
         ON CONFLICT (match_id) DO UPDATE SET at = excluded.at",
        &ids,
        &times as _
    );
    projected.execute(db).await.map(drop)
}

/// The undamaged matches whose deadline has passed, or with `all` every one that has a deadline.
pub async fn due(db: &mut PgConnection, all: bool) -> sqlx::Result<Vec<MatchId>> {
    let due = sqlx::query_scalar!(
        "SELECT match_id FROM deadlines WHERE at <= CASE WHEN $1 THEN 'infinity' ELSE now() END
         AND NOT EXISTS (SELECT FROM checks WHERE stream = match_id AND damaged IS NOT NULL) ORDER BY at",
        all
    );
    Ok(due.fetch_all(db).await?.into_iter().map(MatchId).collect())
}

/// Says that this server is up. True if that ends an outage.
pub async fn beat(db: &mut PgConnection) -> sqlx::Result<bool> {
    let beaten = sqlx::query!(
        "WITH last AS (SELECT at FROM heartbeat FOR UPDATE),
              moved AS (UPDATE heartbeat SET at = greatest(last.at, now()) FROM last)
         INSERT INTO outages (began, ended) SELECT at, now() FROM last WHERE now() - at > make_interval(secs => $1)",
        f64::from(LONGEST_SILENCE_SECONDS)
    );
    Ok(beaten.execute(db).await?.rows_affected() > 0)
}

/// The milliseconds of outage between two times, with one that no beat has ended yet.
pub async fn outage_between(db: &mut PgConnection, from: Time, until: Time) -> sqlx::Result<i64> {
    let outage = sqlx::query_scalar!(
        r#"SELECT coalesce(sum(extract(epoch FROM least(ended, $2) - greatest(began, $1)) * 1000), 0)::bigint AS "outage!"
           FROM (SELECT began, ended FROM outages
                 UNION ALL SELECT at, $2 FROM heartbeat WHERE $2 - at > make_interval(secs => $3)) gaps
           WHERE ended > $1 AND began < $2"#,
        from,
        until,
        f64::from(LONGEST_SILENCE_SECONDS)
    );
    outage.fetch_one(db).await
}
