//! What anyone needs to check a record without trusting the server: exports, keys, receipts and logs.

use actix_web::body::BodyStream;
use actix_web::web::Bytes;
use actix_web::web::{Path, Query};
use actix_web::{get, post};
use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Reply, accepted, ok};
use crate::common::{EventNumber, MatchId, PersonId, TournamentId};
use crate::http::download;
use crate::http::events;
use crate::service::audit_log;
use crate::service::checks::{self, CheckView};
use crate::service::receipts::{self, KeyView, ReceiptCheck};
use crate::service::{Receipt, export, matches};
use crate::views::{AuditLog, Listing};
use actix_web::HttpRequest;

const JSON_LINES: &str = "application/x-ndjson";

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(stream_match)
        .service(stream_tournament)
        .service(list_keys)
        .service(export_match)
        .service(export_tournament)
        .service(get_match_receipt)
        .service(get_tournament_receipt)
        .service(get_list_receipt)
        .service(check_receipts)
        .service(get_check)
        .service(check_match)
        .service(replace_match)
        .service(get_log);
}

/// List the public keys that sign receipts and exports
#[utoipa::path(tag = "Auditing", responses((status = 200, body = Listing<KeyView>)))]
#[get("/api/v1/keys")]
async fn list_keys(call: Call) -> Reply {
    receipts::keys(call.app()).await.map(Listing::whole).map(ok)
}

/// Export a match for `landledger verify`
///
/// If it holds hidden cards that you see as a judge, the look is recorded.
#[utoipa::path(tag = "Auditing", params(("id" = MatchId, Path)), responses((status = 200, body = String, content_type = JSON_LINES)))]
#[get("/api/v1/matches/{id}/export")]
async fn export_match(call: Call, id: Path<MatchId>) -> Reply {
    Ok(download(JSON_LINES, &format!("match-{id}.jsonl"), export::of_match(call.app(), call.viewer(), *id).await?))
}

/// Export a tournament, with the matches whose actions you may see
#[utoipa::path(tag = "Auditing", params(("id" = TournamentId, Path)), responses((status = 200, body = String, content_type = JSON_LINES)))]
#[get("/api/v1/tournaments/{id}/export")]
async fn export_tournament(call: Call, id: Path<TournamentId>) -> Reply {
    let pieces = export::of_tournament(call.app(), call.viewer(), *id).await?.map_ok(Bytes::from);
    Ok(download(JSON_LINES, &format!("tournament-{id}.jsonl"), BodyStream::new(pieces)))
}

/// Get a receipt for all of a match so far
#[utoipa::path(tag = "Auditing", params(("id" = MatchId, Path)), responses((status = 200, body = Receipt)))]
#[get("/api/v1/matches/{id}/receipt")]
async fn get_match_receipt(call: Call, id: Path<MatchId>) -> Reply {
    receipts::for_match(call.app(), call.viewer(), *id).await.map(ok)
}

/// Get a receipt for all of a tournament so far
#[utoipa::path(tag = "Auditing", params(("id" = TournamentId, Path)), responses((status = 200, body = Receipt)))]
#[get("/api/v1/tournaments/{id}/receipt")]
async fn get_tournament_receipt(call: Call, id: Path<TournamentId>) -> Reply {
    receipts::for_tournament(call.app(), call.viewer(), *id).await.map(ok)
}

/// Get the receipt for a registered list
#[utoipa::path(tag = "Auditing", params(("id" = TournamentId, Path), ("player" = PersonId, Path)), responses((status = 200, body = Receipt)))]
#[get("/api/v1/tournaments/{id}/entries/{player}/list/receipt")]
async fn get_list_receipt(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    receipts::for_list(call.app(), call.viewer(), path.0, path.1).await.map(ok)
}

/// Check receipts against the record
#[utoipa::path(tag = "Auditing", request_body = Vec<Receipt>, responses((status = 200, body = Listing<ReceiptCheck>)), security(()))]
#[post("/api/v1/receipt-checks")]
async fn check_receipts(call: Call) -> Reply {
    receipts::check(call.app(), &call.text()?).await.map(Listing::whole).map(ok)
}

#[derive(Serialize, ToSchema)]
struct LastCheck {
    /// Null until the first check.
    check: Option<CheckView>,
}

/// See when a match's stored record was last found sound
#[utoipa::path(tag = "Auditing", params(("id" = MatchId, Path)), responses((status = 200, body = LastCheck)))]
#[get("/api/v1/matches/{id}/check")]
async fn get_check(call: Call, id: Path<MatchId>) -> Reply {
    matches::scene(call.app(), call.viewer(), *id).await?;
    Ok(ok(LastCheck { check: checks::last(call.app(), *id).await? }))
}

/// Check a match's stored record now
///
/// A damaged one is a 409 that names the first event that is wrong.
#[utoipa::path(tag = "Auditing", params(("id" = MatchId, Path)), responses((status = 200, body = LastCheck)), security((), ("token" = [])))]
#[post("/api/v1/matches/{id}/check")]
async fn check_match(call: Call, id: Path<MatchId>) -> Reply {
    Ok(ok(LastCheck { check: Some(checks::of_match(call.app(), call.viewer(), *id).await?) }))
}

/// Give a table a new match, in place of an open one whose record is damaged
#[utoipa::path(tag = "Auditing", params(("id" = TournamentId, Path), ("match" = MatchId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/tournaments/{id}/matches/{match}/replacement")]
async fn replace_match(call: Call, path: Path<(TournamentId, MatchId)>) -> Reply {
    checks::replace(call.app(), &call.caller, path.0, path.1).await.map(accepted)
}

#[derive(Deserialize, IntoParams)]
struct LogPaging {
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    cursor: Option<EventNumber>,
}

/// Read a tournament's log in plain sentences
#[utoipa::path(tag = "Auditing", params(("id" = TournamentId, Path), LogPaging), responses((status = 200, body = AuditLog)))]
#[get("/api/v1/tournaments/{id}/log")]
async fn get_log(call: Call, id: Path<TournamentId>, paging: Query<LogPaging>) -> Reply {
    Ok(ok(audit_log::read(call.app(), call.viewer(), *id, paging.cursor).await?.1))
}

#[derive(Deserialize, IntoParams)]
struct Resume {
    /// The last event that you have. `Last-Event-ID` takes its place.
    #[serde(default)]
    after: EventNumber,
}

/// Stream a match's events
///
/// Each message's `id` is an event's number, and its `data` is that event's line in an export.
#[utoipa::path(
    tag = "Auditing",
    params(("id" = MatchId, Path), Resume, ("Last-Event-ID" = Option<u32>, Header)),
    responses((status = 200, body = String, content_type = "text/event-stream")),
)]
#[get("/api/v1/matches/{id}/events")]
async fn stream_match(call: Call, request: HttpRequest, id: Path<MatchId>, resume: Query<Resume>) -> Reply {
    events::feed(&request, call.visitor, call.viewer(), export::Record::Match(*id), resume.after).await
}

/// Stream a tournament's events
///
/// Each message's `id` is an event's number, and its `data` is that event's line in an export.
#[utoipa::path(
    tag = "Auditing",
    params(("id" = TournamentId, Path), Resume, ("Last-Event-ID" = Option<u32>, Header)),
    responses((status = 200, body = String, content_type = "text/event-stream")),
)]
#[get("/api/v1/tournaments/{id}/events")]
async fn stream_tournament(call: Call, request: HttpRequest, id: Path<TournamentId>, resume: Query<Resume>) -> Reply {
    events::feed(&request, call.visitor, call.viewer(), export::Record::Tournament(*id), resume.after).await
}
