//! Running a tournament: stages, rounds and the bracket.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Reply, accepted, ok};
use super::tournaments::command;
use crate::common::{PersonId, TournamentId};
use crate::service::{Failure, tournaments};
use crate::tournament::Command;
use crate::views::{BracketView, DeskView, Listing, PairingView, RoundView};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(get_desk)
        .service(begin_stage)
        .service(draft_round)
        .service(edit_draft)
        .service(discard_draft)
        .service(publish_round)
        .service(seat_latecomers)
        .service(give_late_bye)
        .service(restart_clock)
        .service(extend_clock)
        .service(list_tables)
        .service(get_round)
        .service(get_bracket);
}

/// See what to do next, the draft, the tables still out and the judge calls
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = DeskView)),
    security(("token" = [])),
)]
#[get("/api/v1/tournaments/{id}/desk")]
async fn get_desk(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(ok(tournaments::desk(call.app(), call.viewer(), *id).await?.1))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewStage {
    /// From 1.
    stage: usize,
    /// Start although required lists are missing.
    #[serde(default)]
    without_lists: bool,
}

/// Start the tournament, or its next stage
///
/// A bracket's first matches open at once. Any other format gets a draft of its first round.
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    request_body = NewStage,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/stages")]
async fn begin_stage(call: Call, id: Path<TournamentId>) -> Reply {
    let NewStage { stage, without_lists } = call.json()?;
    tournaments::begin_stage(call.app(), &call.caller, *id, stage, without_lists).await.map(accepted)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewDraft {
    round: u32,
}

/// Pair the next round as a draft
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    request_body = NewDraft,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/draft")]
async fn draft_round(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::Draft { round: call.json::<NewDraft>()?.round }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"version": 7, "players": ["019b7c5e-3a10-7f42-9d6b-5c1e8a24f0b7", "019b7c5e-3a10-7f42-9d6b-5c1e8a24f0b8"]}))]
struct DraftEdit {
    version: u32,
    /// The two who change places.
    players: [PersonId; 2],
}

/// Exchange two players of the draft
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    request_body = DraftEdit,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/draft/edits")]
async fn edit_draft(call: Call, id: Path<TournamentId>) -> Reply {
    let DraftEdit { version, players } = call.json()?;
    command(&call, *id, Command::EditDraft { version, players }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SeenDraft {
    /// The draft's `version`, as the desk gave it.
    version: u32,
}

/// Discard the draft
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    request_body = SeenDraft,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/draft/discard")]
async fn discard_draft(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::DiscardDraft { version: call.json::<SeenDraft>()?.version }).await
}

/// Publish the draft, and start the clock
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    request_body = SeenDraft,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/draft/publish")]
async fn publish_round(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::Publish { version: call.json::<SeenDraft>()?.version }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LateSeating {
    /// In pods: a table that has not begun, for them to join.
    table: Option<u32>,
}

/// Give the latecomers a table in the round that is being played
///
/// With no `table` they play each other, and an odd one out plays whoever has the bye.
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    request_body = LateSeating,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/latecomers/seat")]
async fn seat_latecomers(call: Call, id: Path<TournamentId>) -> Reply {
    let LateSeating { table } = call.json()?;
    tournaments::seat_latecomers(call.app(), &call.caller, *id, table).await.map(accepted)
}

/// Give a bye in this Swiss round to the latecomer whom nobody is free to play
#[utoipa::path(tag = "Rounds", params(("id" = TournamentId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/tournaments/{id}/latecomers/bye")]
async fn give_late_bye(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::GiveLateBye).await
}

/// Start the clock afresh for every open table
#[utoipa::path(tag = "Rounds", params(("id" = TournamentId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/tournaments/{id}/clock/restart")]
async fn restart_clock(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::RestartClock).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"minutes": 10}))]
struct ClockExtension {
    minutes: u32,
}

/// Give every open table more time
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    request_body = ClockExtension,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/clock/extend")]
async fn extend_clock(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::ExtendClock(call.json::<ClockExtension>()?.minutes)).await
}

/// List the present round's tables, or a bracket's open matches
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = Listing<PairingView>)),
)]
#[get("/api/v1/tournaments/{id}/tables")]
async fn list_tables(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(ok(Listing::whole(tournaments::scene(call.app(), call.viewer(), *id).await?.current_tables())))
}

/// See a round's pairings and results
#[utoipa::path(
    tag = "Rounds",
    params(("id" = TournamentId, Path), ("round" = u32, Path)),
    responses((status = 200, body = RoundView)),
)]
#[get("/api/v1/tournaments/{id}/rounds/{round}")]
async fn get_round(call: Call, path: Path<(TournamentId, u32)>) -> Reply {
    tournaments::scene(call.app(), call.viewer(), path.0).await?.round(path.1).map(ok).ok_or(Failure::NotFound("round"))
}

#[derive(Deserialize, IntoParams)]
struct After {
    /// As it stood after so many of its rounds. Without it, as it stands.
    round: Option<u32>,
}

/// See the bracket
#[utoipa::path(tag = "Rounds", params(("id" = TournamentId, Path), After), responses((status = 200, body = BracketView)))]
#[get("/api/v1/tournaments/{id}/bracket")]
async fn get_bracket(call: Call, id: Path<TournamentId>, after: Query<After>) -> Reply {
    tournaments::scene(call.app(), call.viewer(), *id)
        .await?
        .bracket(after.round)
        .map(ok)
        .ok_or(Failure::NotFound("bracket"))
}
