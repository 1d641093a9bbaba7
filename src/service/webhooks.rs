//! An organizer's webhooks, and the log of what was sent to them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::history::window;
use super::{App, Failure, Outcome, tournaments};
use crate::accounts::random;
use crate::common::{Time, TournamentId, Viewer};
use crate::matches::{Refusal, Role, require};
use crate::outbound::{address, webhook};
use crate::queries::webhooks::{self, Delivery, Webhook};
use crate::views::{Listing, Topic};

const MOST: usize = 10;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    #[schema(example = "https://example.org/hooks/landledger")]
    pub url: String,
    /// Without it, all four.
    pub topics: Option<Vec<Topic>>,
    /// Send chat messages that a Discord webhook accepts.
    #[serde(default)]
    pub discord: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct WebhookView {
    pub id: Uuid,
    /// The rest of its address is not shown again, since it may be a secret.
    #[schema(example = "example.org")]
    pub host: String,
    pub topics: Vec<Topic>,
    pub discord: bool,
    /// The signing secret, which is shown only when the webhook is made.
    pub secret: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DeliveryView {
    /// Sent as `webhook-id`.
    pub id: Uuid,
    pub topic: Topic,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    pub attempts: i32,
    pub delivered: bool,
    /// Null once it is delivered or given up.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub next_attempt_at: Option<Time>,
    #[schema(example = "204 No Content")]
    pub answer: Option<String>,
}

impl From<&Webhook> for WebhookView {
    fn from(hook: &Webhook) -> Self {
        let host =
            url::Url::parse(&hook.url).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
        let topics = Topic::USUAL.into_iter().filter(|topic| hook.topics.iter().any(|id| id == topic.id())).collect();
        Self { id: hook.id, host, topics, discord: hook.discord, secret: None }
    }
}

async fn all(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<Vec<Webhook>> {
    tournaments::staff_scene(app, viewer, id, Role::Organizer).await?;
    Ok(webhooks::of_tournament(&mut *app.db().await?, id).await?)
}

async fn require_own(app: &App, viewer: &Viewer, id: TournamentId, webhook: Uuid) -> Outcome<()> {
    all(app, viewer, id).await?.iter().any(|hook| hook.id == webhook).then_some(()).ok_or(Failure::NotFound("webhook"))
}

pub async fn list(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<Vec<WebhookView>> {
    Ok(all(app, viewer, id).await?.iter().map(WebhookView::from).collect())
}

/// `site` is the start of the links in its messages.
pub async fn create(
    app: &App,
    viewer: &Viewer,
    id: TournamentId,
    new: &NewWebhook,
    site: &str,
) -> Outcome<WebhookView> {
    require(
        all(app, viewer, id).await?.len() < MOST,
        Refusal::Invalid,
        format!("A tournament has at most {MOST} webhooks."),
    )?;
    let url = address::check(&new.url, app.options.allows_private_webhooks).map_err(Failure::invalid)?.into();
    let wanted =
        Topic::USUAL.into_iter().filter(|topic| new.topics.as_ref().is_none_or(|topics| topics.contains(topic)));
    let topics: Vec<String> = wanted.map(|topic| topic.id().to_owned()).collect();
    require(!topics.is_empty(), Refusal::Invalid, "Choose something for the webhook to be told.")?;
    let (secret, site) = (random::<32>().into(), site.to_owned());
    let hook = Webhook { id: Uuid::now_v7(), tournament: id.0, url, secret, topics, discord: new.discord, site };
    webhooks::insert(&mut *app.db().await?, &hook).await?;
    Ok(WebhookView { secret: Some(webhook::spelt(&hook.secret)), ..(&hook).into() })
}

pub async fn delete(app: &App, viewer: &Viewer, id: TournamentId, webhook: Uuid) -> Outcome<()> {
    require_own(app, viewer, id, webhook).await?;
    Ok(webhooks::delete(&mut *app.db().await?, webhook).await?)
}

pub async fn send_test(app: &App, viewer: &Viewer, id: TournamentId, webhook: Uuid) -> Outcome<()> {
    require_own(app, viewer, id, webhook).await?;
    Ok(webhooks::post_test(&mut *app.db().await?, webhook).await?)
}

pub async fn send_again(app: &App, viewer: &Viewer, id: TournamentId, webhook: Uuid, delivery: Uuid) -> Outcome<()> {
    require_own(app, viewer, id, webhook).await?;
    webhooks::send_again(&mut *app.db().await?, webhook, delivery)
        .await?
        .then_some(())
        .ok_or(Failure::NotFound("delivery"))
}

pub async fn log(
    app: &App,
    viewer: &Viewer,
    id: TournamentId,
    webhook: Uuid,
    cursor: Option<Uuid>,
) -> Outcome<Listing<DeliveryView>> {
    require_own(app, viewer, id, webhook).await?;
    let view = |Delivery { id, news, at, attempts, due, delivered, answer, .. }| DeliveryView {
        id,
        topic: news.topic,
        at,
        attempts,
        delivered,
        next_attempt_at: due,
        answer,
    };
    let rows = webhooks::log(&mut *app.db().await?, webhook, window(cursor)).await?;
    Ok(Listing::of(rows.into_iter().map(view).collect(), |delivery| delivery.id))
}
