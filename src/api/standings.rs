//! Standings, places and results files.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Reply, accepted, ok};
use crate::common::{PersonId, TournamentId};
use crate::http::download;
use crate::service::{Failure, results_import, tournaments};
use crate::views::{Listing, PlaceView, StandingsView};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(get_standings)
        .service(list_places)
        .service(download_standings)
        .service(download_places)
        .service(download_results)
        .service(import_results);
}

const NO_STANDINGS: Failure = Failure::NotFound("stage with standings");

#[derive(Deserialize, IntoParams)]
struct Which {
    /// From 1. Without it, the latest that applies.
    stage: Option<usize>,
}

impl Which {
    fn file(&self, subject: &str) -> String {
        self.stage.map_or(format!("{subject}.csv"), |stage| format!("{subject}-stage-{stage}.csv"))
    }
}

#[derive(Deserialize, IntoParams)]
struct Through {
    /// Count no further than this round.
    round: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
struct Detail {
    /// Give the working of this player's tiebreaks.
    player: Option<PersonId>,
}

/// See the standings
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path), Which, Through, Detail),
    responses((status = 200, body = StandingsView)),
)]
#[get("/api/v1/tournaments/{id}/standings")]
async fn get_standings(
    call: Call,
    id: Path<TournamentId>,
    which: Query<Which>,
    through: Query<Through>,
    detail: Query<Detail>,
) -> Reply {
    tournaments::scene(call.app(), call.viewer(), *id)
        .await?
        .standings(which.stage, through.round, detail.player)
        .map(ok)
        .ok_or(NO_STANDINGS)
}

/// List everyone's place in the whole tournament
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = Listing<PlaceView>)),
)]
#[get("/api/v1/tournaments/{id}/places")]
async fn list_places(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(ok(Listing::whole(tournaments::scene(call.app(), call.viewer(), *id).await?.places())))
}

/// Download the standings
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path), Which, Through),
    responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/api/v1/tournaments/{id}/standings.csv")]
async fn download_standings(call: Call, id: Path<TournamentId>, which: Query<Which>, through: Query<Through>) -> Reply {
    Ok(download(
        "text/csv",
        &which.file("standings"),
        tournaments::scene(call.app(), call.viewer(), *id)
            .await?
            .standings_csv(which.stage, through.round)
            .ok_or(NO_STANDINGS)?,
    ))
}

/// Download everyone's place in the whole tournament
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/api/v1/tournaments/{id}/places.csv")]
async fn download_places(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(download("text/csv", "places.csv", tournaments::scene(call.app(), call.viewer(), *id).await?.places_csv()))
}

/// Download the results of one stage
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path), Which),
    responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/api/v1/tournaments/{id}/results.csv")]
async fn download_results(call: Call, id: Path<TournamentId>, which: Query<Which>) -> Reply {
    Ok(download(
        "text/csv",
        &which.file("results"),
        tournaments::scene(call.app(), call.viewer(), *id).await?.results_csv(which.stage)?,
    ))
}

/// Bring in the Swiss rounds of an event that was begun elsewhere
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    request_body(content = String, content_type = "text/csv"),
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/results.csv")]
async fn import_results(call: Call, id: Path<TournamentId>) -> Reply {
    results_import::import(call.app(), &call.caller, *id, &call.text()?).await.map(accepted)
}
