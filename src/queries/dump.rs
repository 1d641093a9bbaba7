//! Whole tables in the text form of `COPY`, which every version of Postgres reads.

use futures_util::stream::BoxStream;
use sqlx::postgres::PgCopyIn;
use sqlx::{AssertSqlSafe, PgConnection};

use crate::common::Time;

/// Every table that is not derived, each after those that it refers to.
pub const TABLES: [&str; 18] = [
    "streams",
    "events",
    "sealed_parts",
    "idempotency_keys",
    "card_sets",
    "signing_keys",
    "heartbeat",
    "outages",
    "people",
    "former_names",
    "credentials",
    "invitations",
    "saved_decks",
    "series",
    "series_tournaments",
    "site",
    "webhooks",
    "deliveries",
];

pub async fn schema_version(db: &mut PgConnection) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(db).await
}

pub async fn columns(db: &mut PgConnection, table: &str) -> sqlx::Result<Vec<String>> {
    let names = sqlx::query_scalar!(
        r#"SELECT attname::text AS "name!" FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum"#,
        table
    );
    names.fetch_all(db).await
}

/// The names must be the database's own.
pub async fn read<'a>(
    db: &'a mut PgConnection,
    table: &str,
    columns: &[String],
) -> sqlx::Result<BoxStream<'a, sqlx::Result<impl AsRef<[u8]> + use<>>>> {
    db.copy_out_raw(&format!("COPY {table} ({}) TO STDOUT", columns.join(", "))).await
}

/// False if anyone has used the database. Otherwise it drops what a first start made, and holds off all other writers.
pub async fn make_room(db: &mut PgConnection) -> sqlx::Result<bool> {
    sqlx::raw_sql(AssertSqlSafe(format!("LOCK TABLE {} IN EXCLUSIVE MODE", TABLES.join(", "))))
        .execute(&mut *db)
        .await?;
    if sqlx::query_scalar!(r#"SELECT EXISTS (TABLE streams) OR EXISTS (TABLE people) AS "used!""#)
        .fetch_one(&mut *db)
        .await?
    {
        return Ok(false);
    }
    let cleared = "DELETE FROM signing_keys; DELETE FROM heartbeat; DELETE FROM outages; DELETE FROM site; DELETE FROM invitations;
                   CREATE TEMPORARY TABLE restored_sets (LIKE card_sets) ON COMMIT DROP";
    sqlx::raw_sql(cleared).execute(db).await.map(|_| true)
}

/// The names must be the database's own.
pub async fn write<'a>(
    db: &'a mut PgConnection,
    table: &str,
    columns: &[String],
) -> sqlx::Result<PgCopyIn<&'a mut PgConnection>> {
    // The shipped sets are there already, and no set can be deleted.
    let table = if table == "card_sets" { "restored_sets" } else { table };
    db.copy_in_raw(&format!("COPY {table} ({}) FROM STDIN", columns.join(", "))).await
}

/// Ends a restore, and marks the newest key as the one that it began.
pub async fn finish(db: &mut PgConnection, taken: Time) -> sqlx::Result<()> {
    let finished = "INSERT INTO card_sets SELECT digest, game, name,
                        version + (SELECT coalesce(max(version), 0) FROM card_sets held
                                   WHERE (held.uploaded_by, held.game, held.name) = (given.uploaded_by, given.game, given.name)),
                        cards, source, uploaded_by, uploaded_at FROM restored_sets given ON CONFLICT (digest) DO NOTHING;
                    SELECT setval(pg_get_serial_sequence('deliveries', 'number'), max(number)) FROM deliveries";
    sqlx::raw_sql(finished).execute(&mut *db).await?;
    let marked = sqlx::query!(
        "UPDATE signing_keys SET restored = $1 WHERE number = (SELECT max(number) FROM signing_keys)",
        taken
    );
    marked.execute(db).await.map(drop)
}

/// For each key, the newest first: when the backup was taken whose restore began it.
pub async fn restores(db: &mut PgConnection) -> sqlx::Result<Vec<Option<Time>>> {
    sqlx::query_scalar!("SELECT restored FROM signing_keys ORDER BY number DESC").fetch_all(db).await
}
