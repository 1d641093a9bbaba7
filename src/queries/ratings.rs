//! Each player's rating after each rated match.

use std::collections::HashMap;

use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use crate::common::{PersonId, Time};
use crate::matches::Fate;
use crate::tournament::rating::{self, Rating};

#[derive(Debug, serde::Serialize)]
pub struct Rated {
    pub person: Uuid,
    pub finished: Time,
    pub match_id: Uuid,
    pub rating: f64,
    pub deviation: f64,
    pub volatility: f64,
}

struct Seated {
    match_id: Uuid,
    person: Uuid,
    finished: Time,
    fate: i16,
}

const PAGE: usize = 5_000;

/// Rates a game's matches again from this time on, in the order of finishing time and id.
pub async fn redo(db: &mut PgConnection, game: &str, from: Time) -> sqlx::Result<()> {
    let unrated = sqlx::query_scalar!(
        r#"WITH gone AS (DELETE FROM ratings WHERE game = $1 AND finished >= $2 RETURNING person)
           SELECT DISTINCT person AS "person!" FROM gone"#,
        game,
        from
    );
    let unrated = unrated.fetch_all(&mut *db).await?;
    let earlier = latest(db, game, &unrated).await?;
    set_latest(db, game, &unrated, earlier).await?;
    let mut start = (from, Uuid::nil());
    loop {
        let seats = sqlx::query_as!(
            Seated,
            "SELECT match_id, person, finished, fate FROM appearances WHERE rated AND game = $1 AND (finished, match_id) >= ($2, $3)
             ORDER BY finished, match_id, person LIMIT $4",
            game,
            start.0,
            start.1,
            PAGE as i64
        );
        let mut seats = seats.fetch_all(&mut *db).await?;
        // A full page may end in the middle of a table, which then begins the next.
        let next = seats.get(PAGE - 1).map(|last| (last.finished, last.match_id));
        seats.retain(|seat| Some((seat.finished, seat.match_id)) != next);
        rate(db, game, &seats).await?;
        let Some(next) = next else { return Ok(()) };
        start = next;
    }
}

async fn rate(db: &mut PgConnection, game: &str, seats: &[Seated]) -> sqlx::Result<()> {
    let people: Vec<Uuid> = seats.iter().map(|seat| seat.person).collect();
    let (mut now, mut rows) = (latest(db, game, &people).await?, Vec::new());
    for table in seats.chunk_by(|one, other| one.match_id == other.match_id) {
        let fate = |stored: i16| Fate::ALL.into_iter().find(|&fate| fate as i16 == stored).unwrap_or(Fate::Lost);
        let before: Vec<_> =
            table.iter().map(|seat| (now.get(&seat.person).copied().unwrap_or_default(), fate(seat.fate))).collect();
        for (seat, after @ Rating { rating, deviation, volatility }) in table.iter().zip(rating::after(&before)) {
            now.insert(seat.person, after);
            let (person, finished, match_id) = (seat.person, seat.finished, seat.match_id);
            rows.push(Rated { person, finished, match_id, rating, deviation, volatility });
        }
    }
    let inserted = sqlx::query!(
        "INSERT INTO ratings SELECT person, $1, finished, match_id, rating, deviation, volatility
         FROM jsonb_populate_recordset(NULL::ratings, $2) ON CONFLICT DO NOTHING",
        game,
        Json(rows) as _
    );
    inserted.execute(&mut *db).await?;
    set_latest(db, game, &people, now).await
}

/// Those of `touched` who are not in `now` have no rating any more.
async fn set_latest(
    db: &mut PgConnection,
    game: &str,
    touched: &[Uuid],
    now: HashMap<Uuid, Rating>,
) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM latest_ratings WHERE game = $1 AND person = ANY($2)", game, touched)
        .execute(&mut *db)
        .await?;
    let (people, (ratings, deviations)): (Vec<Uuid>, (Vec<f64>, Vec<f64>)) =
        now.into_iter().map(|(person, now)| (person, (now.rating, now.deviation))).unzip();
    let inserted = sqlx::query!(
        "INSERT INTO latest_ratings (game, person, rating, deviation) SELECT $1, * FROM unnest($2::uuid[], $3::float8[], $4::float8[])",
        game,
        &people,
        &ratings,
        &deviations
    );
    inserted.execute(db).await.map(drop)
}

async fn latest(db: &mut PgConnection, game: &str, people: &[Uuid]) -> sqlx::Result<HashMap<Uuid, Rating>> {
    let rows = sqlx::query!(
        "SELECT person, rating, deviation, volatility FROM unnest($2::uuid[]) wanted, LATERAL (
             SELECT * FROM ratings WHERE person = wanted AND game = $1 ORDER BY finished DESC, match_id DESC LIMIT 1
         ) latest",
        game,
        people
    );
    let rows = rows.fetch_all(db).await?.into_iter();
    Ok(rows
        .map(|row| (row.person, Rating { rating: row.rating, deviation: row.deviation, volatility: row.volatility }))
        .collect())
}

/// The newest first.
pub async fn of_player(db: &mut PgConnection, person: PersonId, game: &str, most: i64) -> sqlx::Result<Vec<Rated>> {
    let rows = sqlx::query_as!(
        Rated,
        "SELECT person, finished, match_id, rating, deviation, volatility FROM ratings WHERE person = $1 AND game = $2
         ORDER BY finished DESC, match_id DESC LIMIT $3",
        person.0,
        game,
        most
    );
    rows.fetch_all(db).await
}
