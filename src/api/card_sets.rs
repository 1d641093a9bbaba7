//! Card sets, and checking a deck against one.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, get, post};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Reply, accepted, ok};
use crate::common::TournamentId;
use crate::http::download;
use crate::rules::{GameKind, Rule, SetDigest};
use crate::service::{card_sets, write_ins};
use crate::views::{CardSetView, ListCheck, Listing, SetSummary, WrittenCard};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(upload_card_set)
        .service(list_card_sets)
        .service(get_card_set)
        .service(get_card_set_source)
        .service(check_set_list)
        .service(list_rules)
        .service(import_card_sheet)
        .service(get_card_sheet)
        .service(add_cards)
        .service(list_write_ins)
        .service(adopt_write_ins);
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
    Ok(download("application/toml", "cards.toml", card_sets::get(call.app(), &id).await?.source.to_string()))
}

/// List every problem of a deck list, storing nothing
#[utoipa::path(
    tag = "Cards",
    params(("id" = SetDigest, Path)),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = ListCheck)),
    security(()),
)]
#[post("/api/v1/card-sets/{id}/list-checks")]
async fn check_set_list(call: Call, id: Path<SetDigest>) -> Reply {
    card_sets::check_deck(call.app(), &id, &call.text()?).await.map(ok)
}

#[derive(Deserialize, IntoParams)]
struct Sheet {
    game: GameKind,
    /// The set's name.
    name: String,
}

/// Make a set from a spreadsheet
///
/// Its columns are `name`, `kind`, `size`, `type`, `strength` and `text`.
#[utoipa::path(tag = "Cards", params(Sheet), request_body(content = String, content_type = "text/csv"), responses((status = 201, body = SetSummary)))]
#[post("/api/v1/card-sets/import")]
async fn import_card_sheet(call: Call, sheet: Query<Sheet>) -> Reply {
    call.caller.account()?;
    Ok(HttpResponse::Created()
        .json(card_sets::import_sheet(call.app(), &call.caller, &call.text()?, sheet.game, &sheet.name).await?))
}

/// Download a set as a spreadsheet
#[utoipa::path(tag = "Cards", params(("id" = SetDigest, Path)), responses((status = 200, body = String, content_type = "text/csv")))]
#[get("/api/v1/card-sets/{id}/sheet")]
async fn get_card_sheet(call: Call, id: Path<SetDigest>) -> Reply {
    Ok(download("text/csv", "cards.csv", card_sets::get(call.app(), &id).await?.sheet()))
}

/// Make your next version of a set, with cards added or replaced
#[utoipa::path(tag = "Cards", params(("id" = SetDigest, Path)), request_body = Vec<WrittenCard>, responses((status = 201, body = SetSummary)))]
#[post("/api/v1/card-sets/{id}/cards")]
async fn add_cards(call: Call, id: Path<SetDigest>) -> Reply {
    call.caller.account()?;
    let rows: Vec<_> = call.json::<Vec<WrittenCard>>()?.iter().map(WrittenCard::row).collect::<Result<_, _>>()?;
    Ok(HttpResponse::Created().json(card_sets::add_cards(call.app(), &call.caller, &id, &rows).await?))
}

/// List a tournament's write-ins that its set still lacks
#[utoipa::path(tag = "Cards", params(("id" = TournamentId, Path)), responses((status = 200, body = Listing<WrittenCard>)), security(("token" = [])))]
#[get("/api/v1/tournaments/{id}/write-ins")]
async fn list_write_ins(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(ok(Listing::whole(write_ins::waiting(call.app(), call.viewer(), *id).await?.1)))
}

/// Adopt cards into the set's next version, and move the tournament to it
#[utoipa::path(tag = "Cards", params(("id" = TournamentId, Path)), request_body = Vec<WrittenCard>, responses((status = 201, body = Accepted)))]
#[post("/api/v1/tournaments/{id}/write-ins/adopt")]
async fn adopt_write_ins(call: Call, id: Path<TournamentId>) -> Reply {
    call.caller.person()?;
    write_ins::adopt(call.app(), &call.caller, *id, &call.json::<Vec<WrittenCard>>()?).await.map(accepted)
}

#[derive(Serialize, ToSchema)]
struct RuleView {
    id: Rule,
    #[schema(example = "Nothing is played once the game has ended.")]
    summary: &'static str,
}

/// List the rules that a refusal can name
#[utoipa::path(tag = "Cards", responses((status = 200, body = Listing<RuleView>)))]
#[get("/api/v1/rules")]
async fn list_rules(_: Call) -> Reply {
    Ok(ok(Listing::whole(Rule::ALL.iter().map(|&id| RuleView { id, summary: id.summary() }).collect())))
}
