//! Tables for lists and look-ups. All but the card sets, series and webhooks are derived from events, and can be made again.

pub mod card_sets;
pub mod checks;
pub mod clocks;
pub mod dump;
pub mod free_text;
pub mod glance;
pub mod matches;
pub mod players;
pub mod ratings;
pub mod series;
pub mod statistics;
pub mod tournaments;
pub mod webhooks;

use chrono::NaiveDate;
use sqlx::PgConnection;
use uuid::Uuid;

/// A page of a list, newest first: the rows before the id `before`.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub before: Option<Uuid>,
    pub most: u32,
}

impl Window {
    pub const ALL: Self = Self { before: None, most: u32::MAX };

    fn before(self) -> Uuid {
        self.before.unwrap_or(Uuid::max())
    }
}

/// What a list of matches or tournaments is narrowed to. Names are folded.
#[derive(Debug, Default)]
pub struct Filter {
    pub words: Option<String>,
    pub game: Option<&'static str>,
    pub from: Option<NaiveDate>,
    pub to: Option<NaiveDate>,
    /// Each is all the ids of one player, or of all those with some name.
    pub players: [Option<Vec<Uuid>>; 2],
    pub land: Option<String>,
    pub card: Option<String>,
    pub ruled: bool,
    pub tournament: Option<Uuid>,
    pub status: Option<&'static str>,
}

/// Begins a transaction in which a query is planned for the filters that it is given, and not for any at all.
pub const BEGIN_SEARCH: &str = "BEGIN READ ONLY; SET LOCAL plan_cache_mode = force_custom_plan";

pub async fn clear_derived(db: &mut PgConnection) -> sqlx::Result<()> {
    // Not TRUNCATE, which would keep readers waiting until the rebuild commits.
    let cleared = sqlx::query!(
        "WITH a AS (DELETE FROM tournaments), b AS (DELETE FROM tournament_people), c AS (DELETE FROM matches),
              d AS (DELETE FROM deadlines), e AS (DELETE FROM match_cards), f AS (DELETE FROM appearances),
              g AS (DELETE FROM finishes), h AS (DELETE FROM open_lists), i AS (DELETE FROM ratings)
         DELETE FROM latest_ratings"
    );
    cleared.execute(db).await.map(drop)
}

/// How many streams are uncounted, how many deliveries wait, and how many streams are damaged.
pub async fn backlog(db: &mut PgConnection) -> sqlx::Result<[i64; 3]> {
    let row = sqlx::query!(
        r#"SELECT (SELECT count(*) FROM uncounted) AS "uncounted!", (SELECT count(*) FROM deliveries WHERE due IS NOT NULL) AS "due!",
                  (SELECT count(*) FROM checks WHERE damaged IS NOT NULL) AS "damaged!""#
    );
    row.fetch_one(db).await.map(|row| [row.uncounted, row.due, row.damaged])
}
