//! Webhooks, and their outbox.

use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use crate::common::{Time, TournamentId};
use crate::views::News;

pub struct Webhook {
    pub id: Uuid,
    pub tournament: Uuid,
    pub url: String,
    pub secret: Vec<u8>,
    pub topics: Vec<String>,
    pub discord: bool,
    pub site: String,
}

pub struct Delivery {
    pub id: Uuid,
    pub webhook: Uuid,
    pub news: Json<News>,
    pub at: Time,
    pub attempts: i32,
    pub due: Option<Time>,
    pub delivered: bool,
    pub answer: Option<String>,
}

pub async fn insert(db: &mut PgConnection, hook: &Webhook) -> sqlx::Result<()> {
    let inserted = sqlx::query!(
        "INSERT INTO webhooks (id, tournament, url, secret, topics, discord, site) VALUES ($1, $2, $3, $4, $5, $6, $7)",
        hook.id,
        hook.tournament,
        hook.url,
        hook.secret,
        &hook.topics,
        hook.discord,
        hook.site
    );
    inserted.execute(db).await.map(drop)
}

pub async fn of_tournament(db: &mut PgConnection, id: TournamentId) -> sqlx::Result<Vec<Webhook>> {
    sqlx::query_as!(Webhook, "SELECT * FROM webhooks WHERE tournament = $1 ORDER BY id", id.0).fetch_all(db).await
}

pub async fn find(db: &mut PgConnection, id: Uuid) -> sqlx::Result<Option<Webhook>> {
    sqlx::query_as!(Webhook, "SELECT * FROM webhooks WHERE id = $1", id).fetch_optional(db).await
}

pub async fn delete(db: &mut PgConnection, id: Uuid) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM webhooks WHERE id = $1", id).execute(db).await.map(drop)
}

/// Queues each piece of news for the tournament's webhooks that want it. The lock skips one that is being deleted.
pub async fn post(db: &mut PgConnection, tournament: TournamentId, news: &[News]) -> sqlx::Result<()> {
    let posted = sqlx::query!(
        "INSERT INTO deliveries (webhook, news)
         SELECT id, news FROM (SELECT id, topics FROM webhooks WHERE tournament = $1 FOR KEY SHARE) wanting,
             jsonb_array_elements($2) WITH ORDINALITY AS given(news, place)
         WHERE news ->> 'topic' = ANY(topics) ORDER BY place",
        tournament.0,
        Json(news) as _
    );
    posted.execute(db).await.map(drop)
}

pub async fn post_test(db: &mut PgConnection, webhook: Uuid) -> sqlx::Result<()> {
    sqlx::query!("INSERT INTO deliveries (webhook, news) VALUES ($1, $2)", webhook, Json(News::TEST) as _)
        .execute(db)
        .await
        .map(drop)
}

/// The newest first, before the delivery `before`.
pub async fn log(db: &mut PgConnection, webhook: Uuid, window: super::Window) -> sqlx::Result<Vec<Delivery>> {
    let rows = sqlx::query_as!(
        Delivery,
        r#"SELECT id, webhook, news AS "news: _", at, attempts, due, delivered, answer FROM deliveries
           WHERE webhook = $1 AND ($2::uuid IS NULL OR number < (SELECT number FROM deliveries WHERE id = $2))
           ORDER BY number DESC LIMIT $3"#,
        webhook,
        window.before,
        i64::from(window.most)
    );
    rows.fetch_all(db).await
}

/// False if the webhook has no such delivery.
pub async fn send_again(db: &mut PgConnection, webhook: Uuid, id: Uuid) -> sqlx::Result<bool> {
    let queued = sqlx::query!(
        "UPDATE deliveries SET due = now(), delivered = false, attempts = 0 WHERE webhook = $1 AND id = $2",
        webhook,
        id
    );
    Ok(queued.execute(db).await?.rows_affected() == 1)
}

/// Takes the oldest delivery that is due of some webhooks that are not `busy`, drawn by lot so that none is starved.
/// If this server dies, it is due again after the lease.
pub async fn lease(db: &mut PgConnection, busy: &[Uuid], most: i64, seconds: f64) -> sqlx::Result<Vec<Delivery>> {
    let rows = sqlx::query_as!(
        Delivery,
        r#"UPDATE deliveries SET due = now() + make_interval(secs => $3), attempts = attempts + 1
           WHERE due <= now() AND id = ANY(ARRAY(
               SELECT id FROM (
                   SELECT DISTINCT ON (webhook) id, webhook FROM deliveries WHERE due <= now() AND webhook <> ALL($1) ORDER BY webhook, number
               ) heads ORDER BY random() LIMIT $2
           ))
           RETURNING id, webhook, news AS "news: _", at, attempts, due, delivered, answer"#,
        busy,
        most,
        seconds
    );
    rows.fetch_all(db).await
}

/// With `retry`, it is due again in so many seconds.
pub async fn settle(
    db: &mut PgConnection,
    id: Uuid,
    delivered: bool,
    answer: &str,
    retry: Option<u32>,
) -> sqlx::Result<()> {
    let settled = sqlx::query!(
        "UPDATE deliveries SET delivered = $2, answer = $3, due = now() + make_interval(secs => $4) WHERE id = $1",
        id,
        delivered,
        answer,
        retry.map(f64::from)
    );
    settled.execute(db).await.map(drop)
}

pub async fn forget_old(db: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM deliveries WHERE due IS NULL AND at < now() - interval '30 days'")
        .execute(db)
        .await
        .map(drop)
}
