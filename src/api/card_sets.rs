//! Card sets, and checking a deck against one.

use actix_web::web::Path;
use actix_web::{HttpResponse, get, post};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Call, Reply, ok};
use crate::http::download;
use crate::rules::SetDigest;
use crate::service::card_sets;
use crate::service::history::Listing;
use crate::views::{CardSetView, DeckCheck, SetSummary};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(upload_card_set)
        .service(list_card_sets)
        .service(get_card_set)
        .service(get_card_set_source)
        .service(check_deck);
}

/// Upload a card set as TOML
///
/// A set never changes. Sending other text under the same name makes its next version.
#[utoipa::path(
    tag = "Cards",
    request_body(content = String, content_type = "application/toml"),
    responses((status = 201, body = SetSummary)),
)]
#[post("/api/v1/card-sets")]
async fn upload_card_set(call: Call) -> Reply {
    call.caller.account()?;
    Ok(HttpResponse::Created().json(card_sets::upload(call.app(), &call.caller, &call.text()?).await?))
}

/// List the card sets
#[utoipa::path(tag = "Cards", responses((status = 200, body = Listing<SetSummary>)))]
#[get("/api/v1/card-sets")]
async fn list_card_sets(call: Call) -> Reply {
    card_sets::list(call.app()).await.map(Listing::whole).map(ok)
}

/// See a set's cards and starter decks
#[utoipa::path(tag = "Cards", params(("id" = SetDigest, Path)), responses((status = 200, body = CardSetView)))]
#[get("/api/v1/card-sets/{id}")]
async fn get_card_set(call: Call, id: Path<SetDigest>) -> Reply {
    card_sets::view(call.app(), &id).await.map(ok)
}

/// Download a set as it was uploaded
#[utoipa::path(
    tag = "Cards",
    params(("id" = SetDigest, Path)),
    responses((status = 200, body = String, content_type = "application/toml")),
)]
#[get("/api/v1/card-sets/{id}/source")]
async fn get_card_set_source(call: Call, id: Path<SetDigest>) -> Reply {
    Ok(download("application/toml", "cards.toml", card_sets::source(call.app(), &id).await?))
}

/// List every problem of a deck list, storing nothing
#[utoipa::path(
    tag = "Cards",
    params(("id" = SetDigest, Path)),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = DeckCheck)),
    security(()),
)]
#[post("/api/v1/card-sets/{id}/deck-checks")]
async fn check_deck(call: Call, id: Path<SetDigest>) -> Reply {
    card_sets::check_deck(call.app(), &id, &call.text()?).await.map(ok)
}
