//! A tournament's webhooks.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, delete, get, post};
use utoipa_actix_web::service_config::ServiceConfig;
use uuid::Uuid;

use super::call::{Call, Paging, Reply, done, ok};
use crate::common::TournamentId;
use crate::service::webhooks::{self, DeliveryView, NewWebhook, WebhookView};
use crate::views::Listing;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_webhooks)
        .service(create_webhook)
        .service(delete_webhook)
        .service(test_webhook)
        .service(list_deliveries)
        .service(redeliver);
}

/// List a tournament's webhooks
#[utoipa::path(
    tag = "Webhooks",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = Listing<WebhookView>)),
    security(("token" = [])),
)]
#[get("/api/v1/tournaments/{id}/webhooks")]
async fn list_webhooks(call: Call, id: Path<TournamentId>) -> Reply {
    webhooks::list(call.app(), call.viewer(), *id).await.map(Listing::whole).map(ok)
}

/// Add a webhook
#[utoipa::path(
    tag = "Webhooks",
    params(("id" = TournamentId, Path)),
    request_body = NewWebhook,
    responses((status = 201, body = WebhookView)),
)]
#[post("/api/v1/tournaments/{id}/webhooks")]
async fn create_webhook(call: Call, id: Path<TournamentId>) -> Reply {
    call.caller.person()?;
    Ok(HttpResponse::Created()
        .json(webhooks::create(call.app(), call.viewer(), *id, &call.json()?, &call.base_url).await?))
}

/// Remove a webhook, and its log
#[utoipa::path(tag = "Webhooks", params(("id" = TournamentId, Path), ("webhook" = Uuid, Path)), responses((status = 204)))]
#[delete("/api/v1/tournaments/{id}/webhooks/{webhook}")]
async fn delete_webhook(call: Call, path: Path<(TournamentId, Uuid)>) -> Reply {
    webhooks::delete(call.app(), call.viewer(), path.0, path.1).await.map(done)
}

/// Send a webhook a test
#[utoipa::path(tag = "Webhooks", params(("id" = TournamentId, Path), ("webhook" = Uuid, Path)), responses((status = 204)))]
#[post("/api/v1/tournaments/{id}/webhooks/{webhook}/tests")]
async fn test_webhook(call: Call, path: Path<(TournamentId, Uuid)>) -> Reply {
    webhooks::send_test(call.app(), call.viewer(), path.0, path.1).await.map(done)
}

/// List what was sent to a webhook in the last 30 days
#[utoipa::path(
    tag = "Webhooks",
    params(("id" = TournamentId, Path), ("webhook" = Uuid, Path), Paging),
    responses((status = 200, body = Listing<DeliveryView>)),
    security(("token" = [])),
)]
#[get("/api/v1/tournaments/{id}/webhooks/{webhook}/deliveries")]
async fn list_deliveries(call: Call, path: Path<(TournamentId, Uuid)>, paging: Query<Paging>) -> Reply {
    webhooks::log(call.app(), call.viewer(), path.0, path.1, paging.cursor).await.map(ok)
}

/// Send a delivery again
#[utoipa::path(
    tag = "Webhooks",
    params(("id" = TournamentId, Path), ("webhook" = Uuid, Path), ("delivery" = Uuid, Path)),
    responses((status = 204)),
)]
#[post("/api/v1/tournaments/{id}/webhooks/{webhook}/deliveries/{delivery}/retry")]
async fn redeliver(call: Call, path: Path<(TournamentId, Uuid, Uuid)>) -> Reply {
    webhooks::send_again(call.app(), call.viewer(), path.0, path.1, path.2).await.map(done)
}
