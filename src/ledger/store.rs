//! The ledger in Postgres.
//!
//! A batch is passed as `unnest((SELECT $1), …)`. Told how short it is, Postgres would plan the statement anew each time.

use sqlx::PgConnection;
use uuid::Uuid;

use super::chain::{Damage, Hash, Head, Link, Part};
use super::signing::{Receipt, SecretKey};
use crate::common::{EventNumber, Time};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Match,
    Tournament,
}

impl Kind {
    fn as_str(self) -> &'static str {
        match self {
            Kind::Match => "match",
            Kind::Tournament => "tournament",
        }
    }
}

/// A stream, and how far it reaches.
#[derive(Debug, Clone, Copy)]
pub struct Stream {
    pub id: Uuid,
    pub kind: Kind,
    pub head: Head,
    /// The time of its last event.
    pub at: Time,
}

/// A wrong length leaves zeros, which the chain then reports as damage.
fn bytes32(bytes: &[u8]) -> [u8; 32] {
    bytes.try_into().unwrap_or_default()
}

pub(super) fn head(number: i32, hash: &[u8]) -> Head {
    Head { number: number.cast_unsigned(), hash: Hash(bytes32(hash)) }
}

pub async fn now(db: &mut PgConnection) -> sqlx::Result<Time> {
    sqlx::query_scalar!(r#"SELECT clock_timestamp() AS "now!""#).fetch_one(db).await
}

/// A stream, and what its last check found wrong with it.
pub type Found = (Stream, Option<Damage>);

/// A stream's row, and its last check's.
pub struct Row {
    pub id: Uuid,
    pub kind: String,
    pub head: i32,
    pub hash: Vec<u8>,
    pub at: Time,
    pub damaged: Option<i32>,
    pub cause: Option<String>,
}

impl From<Row> for Found {
    fn from(Row { id, kind, head: number, hash, at, damaged, cause }: Row) -> Self {
        let damage =
            damaged.zip(cause).map(|(number, cause)| Damage { stream: id, number: number.cast_unsigned(), cause });
        let kind = if kind == Kind::Match.as_str() { Kind::Match } else { Kind::Tournament };
        (Stream { id, kind, head: head(number, &hash), at }, damage)
    }
}

pub async fn find(db: &mut PgConnection, kind: Kind, id: Uuid) -> sqlx::Result<Option<Found>> {
    Ok(find_all(db, &[id]).await?.pop().filter(|(stream, _)| stream.kind == kind))
}

/// In the order given.
pub async fn find_all(db: &mut PgConnection, ids: &[Uuid]) -> sqlx::Result<Vec<Found>> {
    let rows = sqlx::query_as!(
        Row,
        r#"SELECT id AS "id!", kind AS "kind!", head AS "head!", hash AS "hash!", at AS "at!", damaged, cause
           FROM unnest((SELECT $1::uuid[])) wanted, LATERAL (SELECT * FROM checked_streams WHERE id = wanted LIMIT 1) found"#,
        ids
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(Found::from).collect())
}

/// As [`find`], and makes other writers queue until this transaction ends.
pub async fn lock(db: &mut PgConnection, kind: Kind, id: Uuid) -> sqlx::Result<Option<Found>> {
    let row = sqlx::query_as!(
        Row,
        "SELECT id, kind, head, hash, streams.at, damaged, cause FROM streams LEFT JOIN checks ON stream = id
         WHERE id = $1 AND kind = $2 FOR NO KEY UPDATE OF streams",
        id,
        kind.as_str()
    );
    Ok(row.fetch_optional(db).await?.map(Found::from))
}

/// As [`lock`], for those of these streams that nobody else holds.
pub async fn lock_free(db: &mut PgConnection, kind: Kind, ids: &[Uuid]) -> sqlx::Result<Vec<Found>> {
    let rows = sqlx::query_as!(
        Row,
        r#"SELECT id AS "id!", kind AS "kind!", head AS "head!", hash AS "hash!", at AS "at!", damaged, cause
           FROM unnest((SELECT $1::uuid[])) wanted, LATERAL (
               SELECT id, kind, head, hash, streams.at, damaged, cause FROM streams LEFT JOIN checks ON stream = id
               WHERE id = wanted AND kind = $2 FOR NO KEY UPDATE OF streams SKIP LOCKED) found"#,
        ids,
        kind.as_str()
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(Found::from).collect())
}

/// One event's place in its chain, as stored.
pub async fn head_at(db: &mut PgConnection, stream: Uuid, number: EventNumber) -> sqlx::Result<Option<Head>> {
    let hash =
        sqlx::query_scalar!("SELECT hash FROM events WHERE stream = $1 AND number = $2", stream, number.cast_signed());
    Ok(hash.fetch_optional(db).await?.map(|hash| head(number.cast_signed(), &hash)))
}

/// A receipt for an event that is stored, under the current key.
pub async fn receipt(db: &mut PgConnection, stream: Uuid, number: EventNumber) -> sqlx::Result<Option<Receipt>> {
    let row = sqlx::query!(
        r#"SELECT hash, (SELECT secret FROM signing_keys ORDER BY number DESC LIMIT 1) AS "secret!"
           FROM events WHERE stream = $1 AND number = $2"#,
        stream,
        number.cast_signed()
    );
    let row = row.fetch_optional(db).await?;
    Ok(row.map(|row| SecretKey::new(&bytes32(&row.secret)).receipt(stream, head(number.cast_signed(), &row.hash))))
}

/// The next streams of a kind in id order.
pub async fn streams_after(db: &mut PgConnection, kind: Kind, after: Uuid, most: i64) -> sqlx::Result<Vec<Stream>> {
    let rows = sqlx::query!(
        "SELECT id, head, hash, at FROM streams WHERE kind = $1 AND id > $2 ORDER BY id LIMIT $3",
        kind.as_str(),
        after,
        most
    );
    Ok(rows
        .fetch_all(db)
        .await?
        .into_iter()
        .map(|row| Stream { id: row.id, kind, head: head(row.head, &row.hash), at: row.at })
        .collect())
}

pub async fn heads(db: &mut PgConnection, ids: &[Uuid]) -> sqlx::Result<Vec<(Uuid, EventNumber)>> {
    let rows = sqlx::query!("SELECT id, head FROM streams WHERE id = ANY($1)", ids).fetch_all(db).await?;
    Ok(rows.into_iter().map(|row| (row.id, row.head.cast_unsigned())).collect())
}

/// The events after `after`, up to and including `through`, with all their sealed parts.
pub async fn read(
    db: &mut PgConnection,
    stream: Uuid,
    after: EventNumber,
    through: EventNumber,
) -> sqlx::Result<Vec<Link>> {
    let rows = sqlx::query!(
        r#"SELECT number, record, hash, salt AS "salt?", content AS "content?", erasable AS "erasable?"
           FROM events LEFT JOIN sealed_parts USING (stream, number)
           WHERE stream = $1 AND number > $2 AND number <= $3 ORDER BY number"#,
        stream,
        after.cast_signed(),
        through.cast_signed(),
    );
    let mut links: Vec<Link> = Vec::new();
    for row in rows.fetch_all(db).await? {
        let Head { number, hash } = head(row.number, &row.hash);
        if links.last().is_none_or(|link| link.number != number) {
            links.push(Link { stream, number, record: row.record, hash, parts: Vec::new() });
        }
        if let (Some(link), Some(salt), Some(content), Some(erasable)) =
            (links.last_mut(), row.salt, row.content, row.erasable)
        {
            link.parts.push(Part { salt: bytes32(&salt), content, erasable });
        }
    }
    Ok(links)
}

/// Stores events and moves their streams' heads. Each stream must be new, or locked by this transaction.
pub async fn append(db: &mut PgConnection, streams: &[Stream], links: &[Link]) -> sqlx::Result<()> {
    fn column<R, T>(rows: &[R], cell: impl Fn(&R) -> T) -> Vec<T> {
        rows.iter().map(cell).collect()
    }
    let parts: Vec<(&Link, &Part)> =
        links.iter().flat_map(|link| link.parts.iter().map(move |part| (link, part))).collect();
    sqlx::query!(
        "WITH moved AS (
             INSERT INTO streams (id, kind, head, hash, at)
             SELECT * FROM unnest((SELECT $1::uuid[]), $2::text[], $3::int[], $4::bytea[], $5::timestamptz[])
             ON CONFLICT (id) DO UPDATE SET head = excluded.head, hash = excluded.hash, at = excluded.at
         ), sealed AS (
             INSERT INTO sealed_parts (stream, number, salt, content, erasable, author)
             SELECT * FROM unnest((SELECT $6::uuid[]), $7::int[], $8::bytea[], $9::bytea[], $10::bool[], $15::uuid[])
         )
         INSERT INTO events (stream, number, record, hash)
         SELECT * FROM unnest((SELECT $11::uuid[]), $12::int[], $13::bytea[], $14::bytea[])",
        &column(streams, |stream| stream.id),
        &column(streams, |stream| stream.kind.as_str().to_owned()),
        &column(streams, |stream| stream.head.number.cast_signed()),
        &column(streams, |stream| stream.head.hash.0.to_vec()),
        &column(streams, |stream| stream.at),
        &column(&parts, |(link, _)| link.stream),
        &column(&parts, |(link, _)| link.number.cast_signed()),
        &column(&parts, |(_, part)| part.salt.to_vec()),
        &column(&parts, |(_, part)| part.content.clone()),
        &column(&parts, |(_, part)| part.erasable),
        &column(links, |link| link.stream),
        &column(links, |link| link.number.cast_signed()),
        &column(links, |link| link.record.clone()),
        &column(links, |link| link.hash.0.to_vec()),
        &column(&parts, |(link, part)| part.erasable.then(|| link.actor()).flatten().map(|actor| actor.0)) as _,
    )
    .execute(db)
    .await
    .map(drop)
}

/// Deletes the free text with these salts from these streams.
pub async fn erase(db: &mut PgConnection, streams: &[Uuid], salts: &[Vec<u8>]) -> sqlx::Result<()> {
    let erased =
        sqlx::query!("DELETE FROM sealed_parts WHERE erasable AND stream = ANY($1) AND salt = ANY($2)", streams, salts);
    erased.execute(db).await.map(drop)
}

/// Adds the key that signs from now on. With `only_first`, it is added only if there is none.
pub async fn add_key(db: &mut PgConnection, secret: &[u8; 32], only_first: bool) -> sqlx::Result<()> {
    let added = sqlx::query!(
        "INSERT INTO signing_keys (number, secret)
         SELECT CASE WHEN $2 THEN 1 ELSE coalesce(max(number), 0) + 1 END, $1 FROM signing_keys
         ON CONFLICT DO NOTHING",
        &secret[..],
        only_first
    );
    added.execute(db).await.map(drop)
}

/// The newest first.
pub async fn keys(db: &mut PgConnection) -> sqlx::Result<Vec<SecretKey>> {
    let secrets = sqlx::query_scalar!("SELECT secret FROM signing_keys ORDER BY number DESC").fetch_all(db).await?;
    Ok(secrets.iter().map(|secret| SecretKey::new(&bytes32(secret))).collect())
}

pub async fn current_key(db: &mut PgConnection) -> sqlx::Result<SecretKey> {
    now_and_key(db).await.map(|(_, key)| key)
}

pub async fn now_and_key(db: &mut PgConnection) -> sqlx::Result<(Time, SecretKey)> {
    let row =
        sqlx::query!(r#"SELECT clock_timestamp() AS "now!", secret FROM signing_keys ORDER BY number DESC LIMIT 1"#);
    row.fetch_one(db).await.map(|row| (row.now, SecretKey::new(&bytes32(&row.secret))))
}

/// Makes every writer wait until this transaction ends. Readers go on.
pub async fn hold_writers(db: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::query!("LOCK TABLE streams IN EXCLUSIVE MODE").execute(db).await.map(drop)
}

const CHANNEL: &str = "landledger";

/// Tells every server that these streams have something new. It follows the commit, which it would slow from inside.
pub async fn notify(db: &mut PgConnection, ids: &[Uuid]) -> sqlx::Result<()> {
    // A payload holds under 8,000 bytes.
    for ids in ids.chunks(200) {
        let payload = ids.iter().map(Uuid::to_string).collect::<Vec<_>>().join(" ");
        sqlx::query!("SELECT FROM pg_notify($1, $2)", CHANNEL, payload).execute(&mut *db).await?;
    }
    Ok(())
}

pub struct Notices(sqlx::postgres::PgListener);

impl Notices {
    pub async fn listen(pool: &sqlx::PgPool) -> sqlx::Result<Self> {
        let mut listener = sqlx::postgres::PgListener::connect_with(pool).await?;
        listener.listen(CHANNEL).await?;
        Ok(Self(listener))
    }

    /// The streams of the next notice, or `None` if the connection was lost and notices with it.
    pub async fn next(&mut self) -> sqlx::Result<Option<Vec<Uuid>>> {
        Ok(self
            .0
            .try_recv()
            .await?
            .map(|notice| notice.payload().split(' ').filter_map(|id| id.parse().ok()).collect()))
    }
}
