//! What anyone needs to check a record without trusting the server: exports, and the keys that sign them.

use actix_web::get;
use actix_web::web::Path;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Call, Reply, ok};
use crate::common::{MatchId, TournamentId};
use crate::http::download;
use crate::service::export::{self, KeyView};
use crate::service::history::Listing;

const JSON_LINES: &str = "application/x-ndjson";

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_keys).service(export_match).service(export_tournament);
}

/// List the public keys that sign receipts and exports
#[utoipa::path(tag = "Auditing", responses((status = 200, body = Listing<KeyView>)))]
#[get("/api/v1/keys")]
async fn list_keys(call: Call) -> Reply {
    export::keys(call.app()).await.map(Listing::whole).map(ok)
}

/// Export a match for `landledger verify`
#[utoipa::path(tag = "Auditing", params(("id" = MatchId, Path)), responses((status = 200, body = String, content_type = JSON_LINES)))]
#[get("/api/v1/matches/{id}/export")]
async fn export_match(call: Call, id: Path<MatchId>) -> Reply {
    Ok(download(JSON_LINES, &format!("match-{id}.jsonl"), export::of_match(call.app(), call.viewer(), *id).await?))
}

/// Export a tournament, with the matches whose actions you may see
#[utoipa::path(tag = "Auditing", params(("id" = TournamentId, Path)), responses((status = 200, body = String, content_type = JSON_LINES)))]
#[get("/api/v1/tournaments/{id}/export")]
async fn export_tournament(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(download(
        JSON_LINES,
        &format!("tournament-{id}.jsonl"),
        export::of_tournament(call.app(), call.viewer(), *id).await?,
    ))
}
