//! Finding the free text that has to do with a person, and deleting it.

use sqlx::PgConnection;
use uuid::Uuid;

pub struct Written {
    pub stream: Uuid,
    pub number: i32,
    pub salt: Vec<u8>,
    pub text: String,
    /// They wrote it.
    pub own: bool,
    /// The tournament that it is in, or whose match it is in.
    pub tournament: Option<Uuid>,
}

/// All that these people wrote, and all that anyone wrote in their tournaments and matches.
pub async fn around(db: &mut PgConnection, ids: &[Uuid]) -> sqlx::Result<Vec<Written>> {
    let rows = sqlx::query_as!(
        Written,
        r#"WITH texts AS (
               SELECT stream, number, salt, content, players,
                      coalesce(substring(convert_from(record, 'UTF8') FROM '"actor":"([0-9a-f-]+)"')::uuid = ANY($1), false) AS own,
                      CASE WHEN kind = 'tournament' THEN stream ELSE tournament END AS tournament
               FROM sealed_parts JOIN events USING (stream, number) JOIN streams ON streams.id = stream
               LEFT JOIN matches ON matches.id = stream WHERE erasable
           )
           SELECT stream, number, salt, convert_from(content, 'UTF8') AS "text!", own AS "own!", tournament FROM texts
           WHERE own OR players && $1 OR tournament IN (SELECT tournament FROM tournament_people WHERE person = ANY($1))
           ORDER BY tournament, stream, number"#,
        ids
    );
    let unquoted = |row: Written| Written { text: serde_json::from_str(&row.text).unwrap_or_default(), ..row };
    Ok(rows.fetch_all(db).await?.into_iter().map(unquoted).collect())
}

pub async fn delete(db: &mut PgConnection, texts: &[Written]) -> sqlx::Result<()> {
    let (streams, salts): (Vec<Uuid>, Vec<Vec<u8>>) = texts.iter().map(|text| (text.stream, text.salt.clone())).unzip();
    let deleted = sqlx::query!(
        "DELETE FROM sealed_parts WHERE erasable AND stream = ANY($1) AND salt = ANY($2)",
        &streams,
        &salts
    );
    deleted.execute(db).await.map(drop)
}
