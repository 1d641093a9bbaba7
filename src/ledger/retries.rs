//! Idempotency keys in Postgres. Each points at the event that its command ended with.

use sqlx::PgConnection;
use uuid::Uuid;

use super::chain::Head;
use super::store::head;
use crate::common::{EventNumber, PersonId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key<'a> {
    pub caller: PersonId,
    pub key: &'a str,
}

/// What a key was first used for.
pub struct FirstUse {
    pub fingerprint: Vec<u8>,
    pub stream: Uuid,
    pub head: Head,
}

/// Takes distinct keys for this transaction, and gives the first use of each that has had one.
/// A second taker waits here until the first has ended.
pub async fn claim(db: &mut PgConnection, keys: &[(Key<'_>, [u8; 32])]) -> sqlx::Result<Vec<Option<FirstUse>>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    // In one order, so that two takers cannot each wait for the other.
    let claimed = sqlx::query!(
        "INSERT INTO idempotency_keys (caller, key, fingerprint)
         SELECT * FROM unnest((SELECT $1::uuid[]), $2::text[], $3::bytea[]) ORDER BY 1, 2 ON CONFLICT DO NOTHING RETURNING caller, key",
        &keys.iter().map(|(key, _)| key.caller.0).collect::<Vec<_>>(),
        &keys.iter().map(|(key, _)| key.key.to_owned()).collect::<Vec<_>>(),
        &keys.iter().map(|(_, fingerprint)| fingerprint.to_vec()).collect::<Vec<_>>(),
    );
    let (claimed, mut uses) = (claimed.fetch_all(&mut *db).await?, Vec::new());
    for &(key, _) in keys {
        let fresh = claimed.iter().any(|row| row.caller == key.caller.0 && row.key == key.key);
        uses.push(if fresh { None } else { Some(first_use(db, key).await?.ok_or(sqlx::Error::RowNotFound)?) });
    }
    Ok(uses)
}

pub async fn first_use(db: &mut PgConnection, Key { caller, key }: Key<'_>) -> sqlx::Result<Option<FirstUse>> {
    let first = sqlx::query!(
        "SELECT fingerprint, events.stream, events.number, hash FROM idempotency_keys JOIN events USING (stream, number)
         WHERE caller = $1 AND key = $2",
        caller.0,
        key
    );
    let first = first.fetch_optional(db).await?;
    Ok(first.map(|row| FirstUse {
        fingerprint: row.fingerprint,
        stream: row.stream,
        head: head(row.number, &row.hash),
    }))
}

/// Points each claimed key at its event, or gives it up if its command was refused.
pub async fn settle(db: &mut PgConnection, keys: &[(Key<'_>, Option<(Uuid, EventNumber)>)]) -> sqlx::Result<()> {
    let mut done = Vec::new();
    for &(key, event) in keys {
        match event {
            Some(event) => done.push((key, event)),
            None => {
                _ = sqlx::query!("DELETE FROM idempotency_keys WHERE caller = $1 AND key = $2", key.caller.0, key.key)
                    .execute(&mut *db)
                    .await?
            }
        }
    }
    if done.is_empty() {
        return Ok(());
    }
    // Each row is there. A conflict finds it by its key, where an UPDATE might scan a table that was small a moment ago.
    let settled = sqlx::query!(
        "INSERT INTO idempotency_keys (caller, key, stream, number, fingerprint)
         SELECT *, '' FROM unnest((SELECT $1::uuid[]), $2::text[], $3::uuid[], $4::int[])
         ON CONFLICT (caller, key) DO UPDATE SET stream = excluded.stream, number = excluded.number",
        &done.iter().map(|(key, _)| key.caller.0).collect::<Vec<_>>(),
        &done.iter().map(|(key, _)| key.key.to_owned()).collect::<Vec<_>>(),
        &done.iter().map(|(_, (stream, _))| *stream).collect::<Vec<_>>(),
        &done.iter().map(|(_, (_, number))| number.cast_signed()).collect::<Vec<_>>(),
    );
    settled.execute(db).await.map(drop)
}
