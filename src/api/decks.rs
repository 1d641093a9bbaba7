//! The caller's saved decks.

use actix_web::web::Path;
use actix_web::{HttpResponse, delete, get, post};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;
use uuid::Uuid;

use super::call::{Call, Reply, done, ok};
use crate::rules::{CardSet, GameKind, SetDigest};
use crate::service::decks::{self, SavedDeck};
use crate::views::Listing;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_decks).service(save_deck).service(delete_deck);
}

/// List your saved decks
#[utoipa::path(tag = "Cards", responses((status = 200, body = Listing<SavedDeck>)), security(("token" = [])))]
#[get("/api/v1/decks")]
async fn list_decks(call: Call) -> Reply {
    call.caller.person()?;
    decks::saved(call.app(), call.viewer()).await.map(Listing::whole).map(ok)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "Earth", "list": "1 Basalt Terraces\n4 Gravel Pup"}))]
struct NewDeck {
    name: String,
    /// The card set. Without one, the shipped set.
    cards: Option<SetDigest>,
    /// It need not be legal yet.
    list: String,
}

/// Save a deck, in place of any of the same name
#[utoipa::path(tag = "Cards", request_body = NewDeck, responses((status = 201, body = SavedDeck)))]
#[post("/api/v1/decks")]
async fn save_deck(call: Call) -> Reply {
    call.caller.person()?;
    let NewDeck { name, cards, list } = call.json()?;
    let cards = cards.unwrap_or_else(|| CardSet::shipped(GameKind::LandFight).digest.clone());
    Ok(HttpResponse::Created().json(decks::save(call.app(), &call.caller, &name, &cards, &list).await?))
}

/// Delete a saved deck
#[utoipa::path(tag = "Cards", params(("id" = Uuid, Path)), responses((status = 204)))]
#[delete("/api/v1/decks/{id}")]
async fn delete_deck(call: Call, id: Path<Uuid>) -> Reply {
    decks::delete(call.app(), &call.caller, *id).await.map(done)
}
