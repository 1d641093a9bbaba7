//! Delivering webhooks: each at least once, and each receiver's one at a time, so that a slow one holds up no other.

use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use uuid::Uuid;

use super::cache::Folded;
use super::load::{self, Access};
use super::{App, Failure, Outcome};
use crate::matches::Match;
use crate::outbound::webhook::{Answer, Message, PATIENCE};
use crate::queries::webhooks::{self, Delivery, Webhook};
use crate::tournament::Tournament;
use crate::views::TournamentScene;

/// The seconds to wait after each failure. After the last it is given up.
const BACK_OFF: [u32; 7] = [5, 30, 300, 1_800, 7_200, 18_000, 36_000];
const AT_ONCE: usize = 16;

/// It never returns.
pub async fn run(app: &App) {
    let (mut sending, mut busy) = (FuturesUnordered::new(), Vec::<Uuid>::new());
    let ended = |busy: &mut Vec<Uuid>, (webhook, outcome): (Uuid, Outcome<()>)| {
        busy.retain(|&other| other != webhook);
        let _ = outcome.inspect_err(|failure| tracing::warn!(%failure, "a webhook will be tried again"));
    };
    loop {
        let mut leasing = std::pin::pin!(lease(app, busy.clone()));
        // Those being sent may hold the connections that the lease is waiting for.
        let due = loop {
            tokio::select! {
                due = &mut leasing => break due.inspect_err(|failure| tracing::debug!(%failure, "the outbox was not read")),
                Some(end) = sending.next() => ended(&mut busy, end),
            }
        };
        for delivery in due.unwrap_or_default() {
            busy.push(delivery.webhook);
            sending.push(async move { (delivery.webhook, deliver(app, &delivery).await) });
        }
        tokio::select! {
            Some(end) = sending.next() => ended(&mut busy, end),
            () = tokio::time::sleep(Duration::from_secs(1)) => {}
        }
    }
}

async fn lease(app: &App, busy: Vec<Uuid>) -> Outcome<Vec<Delivery>> {
    let (room, seconds) = ((AT_ONCE - busy.len()) as i64, 2.0 * PATIENCE.as_secs_f64());
    Ok(webhooks::lease(&mut *app.db().await?, &busy, room, seconds).await?)
}

pub async fn forget_old(app: &App) -> Outcome<()> {
    Ok(webhooks::forget_old(&mut *app.db().await?).await?)
}

async fn deliver(app: &App, delivery: &Delivery) -> Outcome<()> {
    let Some(hook) = webhooks::find(&mut *app.db().await?, delivery.webhook).await? else { return Ok(()) };
    let answer = match body(app, &hook, delivery).await {
        Err(Failure::Damaged(_)) => {
            Answer { status: None, words: "Not sent: the record is damaged".into(), retry_after: None }
        }
        body => {
            let message = Message { body: body?, url: hook.url, secret: hook.secret, id: delivery.id.to_string() };
            let allow_private = app.options.allows_private_webhooks;
            tokio::task::spawn_blocking(move || message.send(allow_private)).await.map_err(anyhow::Error::from)?
        }
    };
    let usual = BACK_OFF.get(delivery.attempts as usize - 1).copied();
    let (delivered, retry) = match answer.status {
        Some(200..=299) => (true, None),
        Some(410) => (false, None),
        _ => (false, usual.map(|usual| answer.retry_after.map_or(usual, |asked| asked.clamp(usual, 86_400)))),
    };
    Ok(webhooks::settle(&mut *app.db().await?, delivery.id, delivered, &answer.words, retry).await?)
}

/// Names are filled in only now, so that the outbox holds none.
async fn body(app: &App, hook: &Webhook, Delivery { news, at, .. }: &Delivery) -> Outcome<String> {
    let mut db = app.db().await?;
    let Folded::<Tournament> { state, stream } = app.load(&mut db, hook.tournament, Access::Read).await?;
    let ruled = match news.about.filter(|_| news.is_ruling()) {
        Some(id) => Some(app.load::<Match>(&mut db, id.0, Access::Read).await?.state),
        None => None,
    };
    let (people, cards) =
        (load::people(&mut db, &news.cast(&state)).await?, app.card_set(&mut db, &state.plan.cards).await?);
    let bulletin = TournamentScene::for_webhook(crate::views::Backdrop::new(state, stream.head.number, people, cards))
        .bulletin(news, *at, ruled.as_deref(), &hook.site);
    let body =
        if hook.discord { serde_json::to_string(&bulletin.for_discord()) } else { serde_json::to_string(&bulletin) };
    Ok(body.map_err(anyhow::Error::from)?)
}
