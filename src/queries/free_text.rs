//! Finding the free text that has to do with a person.

use sqlx::PgConnection;
use uuid::Uuid;

use crate::common::Time;

pub struct Written {
    pub stream: Uuid,
    pub number: i32,
    pub salt: Vec<u8>,
    pub text: String,
    pub at: Time,
    /// They wrote it.
    pub own: bool,
    /// It is in a match of theirs, or in an event that holds their id.
    pub about_them: bool,
    /// The tournament that it is in, or whose match it is in.
    pub tournament: Option<Uuid>,
}

/// All that these people wrote and, `with_others`, all that anyone wrote in their tournaments and matches.
pub async fn around(db: &mut PgConnection, ids: &[Uuid], with_others: bool) -> sqlx::Result<Vec<Written>> {
    let rows = sqlx::query_as!(
        Written,
        r#"WITH joined AS (SELECT tournament FROM tournament_people WHERE person = ANY($1) AND $2),
           near AS (
               SELECT stream FROM sealed_parts WHERE author = ANY($1) UNION TABLE joined
               UNION SELECT id FROM matches WHERE players && $1 AND $2 UNION SELECT id FROM matches JOIN joined USING (tournament)
           )
           SELECT stream AS "stream!", number AS "number!", salt AS "salt!", convert_from(content, 'UTF8') AS "text!",
                  (convert_from(record, 'UTF8')::json ->> 'at')::timestamptz AS "at!", coalesce(author = ANY($1), false) AS "own!",
                  coalesce(players && $1, false) OR convert_from(record, 'UTF8') ~ array_to_string($1, '|') AS "about_them!",
                  CASE WHEN kind = 'tournament' THEN stream ELSE tournament END AS tournament
           FROM near JOIN sealed_parts USING (stream) JOIN events USING (stream, number) JOIN streams ON streams.id = stream
           LEFT JOIN matches ON matches.id = stream WHERE erasable AND ($2 OR author = ANY($1)) ORDER BY 8, 1, 2"#,
        ids,
        with_others
    );
    let unquoted = |row: Written| Written { text: serde_json::from_str(&row.text).unwrap_or_default(), ..row };
    Ok(rows.fetch_all(db).await?.into_iter().map(unquoted).collect())
}
