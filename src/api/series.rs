//! Series of tournaments.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, delete, get, post, put};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;
use uuid::Uuid;

use super::call::{Call, Paging, Reply, done, ok};
use crate::common::TournamentId;
use crate::service::series::{self, SeriesSettings};
use crate::views::{Listing, SeriesSummary, SeriesView};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_series)
        .service(create_series)
        .service(get_series)
        .service(revise_series)
        .service(delete_series);
}

#[derive(Deserialize, IntoParams)]
struct Holding {
    /// Only the series that this tournament counts in.
    tournament: Option<TournamentId>,
}

/// List the series
#[utoipa::path(tag = "Series", params(Holding, Paging), responses((status = 200, body = Listing<SeriesSummary>)))]
#[get("/api/v1/series")]
async fn list_series(call: Call, holding: Query<Holding>, paging: Query<Paging>) -> Reply {
    series::list(call.app(), holding.tournament, paging.cursor).await.map(ok)
}

/// Make a series
#[utoipa::path(tag = "Series", request_body = SeriesSettings, responses((status = 201, body = SeriesSummary)))]
#[post("/api/v1/series")]
async fn create_series(call: Call) -> Reply {
    call.caller.account()?;
    Ok(HttpResponse::Created().json(series::save(call.app(), &call.caller, None, &call.json()?).await?))
}

/// See a series' standings
#[utoipa::path(tag = "Series", responses((status = 200, body = SeriesView)))]
#[get("/api/v1/series/{id}")]
async fn get_series(call: Call, id: Path<Uuid>) -> Reply {
    series::view(call.app(), call.viewer(), *id).await.map(ok)
}

/// Replace a series' name and tournaments
#[utoipa::path(tag = "Series", request_body = SeriesSettings, responses((status = 200, body = SeriesSummary)))]
#[put("/api/v1/series/{id}")]
async fn revise_series(call: Call, id: Path<Uuid>) -> Reply {
    call.caller.account()?;
    series::save(call.app(), &call.caller, Some(*id), &call.json()?).await.map(ok)
}

/// Delete a series, and leave its tournaments as they are
#[utoipa::path(tag = "Series", responses((status = 204)))]
#[delete("/api/v1/series/{id}")]
async fn delete_series(call: Call, id: Path<Uuid>) -> Reply {
    series::delete(call.app(), &call.caller, *id).await.map(done)
}
