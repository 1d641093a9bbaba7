//! All that a server must ask of Postgres before it answers from memory.

use sqlx::PgConnection;
use uuid::Uuid;

use crate::common::Time;
use crate::ledger::store::{Found, Row};

#[derive(Clone)]
pub struct Glance {
    pub found: Found,
    pub now: Time,
    /// It moves whenever anyone's name does.
    pub names_version: i64,
}

/// For each of these streams that exists.
pub async fn at(db: &mut PgConnection, streams: &[Uuid]) -> sqlx::Result<Vec<Glance>> {
    let rows = sqlx::query!(
        r#"SELECT id AS "id!", kind AS "kind!", head AS "head!", hash AS "hash!", at AS "at!", damaged, cause,
                  clock_timestamp() AS "now!", (SELECT names_version FROM site) AS "names_version!"
           FROM unnest((SELECT $1::uuid[])) wanted, LATERAL (SELECT * FROM checked_streams WHERE id = wanted LIMIT 1) found"#,
        streams
    );
    let glances = rows.fetch_all(db).await?.into_iter().map(|row| Glance {
        now: row.now,
        names_version: row.names_version,
        found: Row {
            id: row.id,
            kind: row.kind,
            head: row.head,
            hash: row.hash,
            at: row.at,
            damaged: row.damaged,
            cause: row.cause,
        }
        .into(),
    });
    Ok(glances.collect())
}
