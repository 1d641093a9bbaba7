//! A player's penalties: those given away from a table, and the appeals against them.

use actix_web::web::Path;
use actix_web::{get, post};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Reply, accepted, ok};
use super::tournaments::command;
use crate::common::{EventNumber, PersonId, TournamentId};
use crate::matches::{Infraction, Sanction, Severity};
use crate::service::penalties;
use crate::tournament::Command;
use crate::views::{Listing, PenaltyView, RulingPreview};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_penalties)
        .service(preview_penalty)
        .service(give_penalty)
        .service(appeal_penalty)
        .service(preview_verdict)
        .service(give_verdict);
}

/// List a player's penalties, the earliest first
#[utoipa::path(
    tag = "Judging",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    responses((status = 200, body = Listing<PenaltyView>)),
)]
#[get("/api/v1/tournaments/{id}/entries/{player}/penalties")]
async fn list_penalties(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    Ok(ok(Listing::whole(penalties::of_player(call.app(), call.viewer(), path.0, path.1).await?.1)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"severity": "game-loss", "infraction": "deck", "reason": "The list came in late."}))]
struct NewPlayerPenalty {
    severity: Severity,
    infraction: Infraction,
    /// Everyone can read it.
    reason: String,
    /// For judges alone.
    #[serde(default)]
    notes: String,
    /// From the preview. With it, the penalty is refused if it would now do something else.
    basis: Option<String>,
}

impl NewPlayerPenalty {
    fn split(self, player: PersonId) -> (Command, Option<String>) {
        let Self { severity, infraction, reason, notes, basis } = self;
        (Command::Penalize { player, sanction: Sanction { severity, infraction }, reason, notes }, basis)
    }
}

/// See what a penalty would do
#[utoipa::path(
    tag = "Judging",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    request_body = NewPlayerPenalty,
    responses((status = 200, body = RulingPreview)),
)]
#[post("/api/v1/tournaments/{id}/entries/{player}/penalties/preview")]
async fn preview_penalty(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    let (command, _) = call.json::<NewPlayerPenalty>()?.split(path.1);
    penalties::preview(call.app(), &call.caller, path.0, &command).await.map(ok)
}

/// Give a player a penalty, at a table or not
///
/// A game or match loss is served in their open match, or else in their next.
#[utoipa::path(
    tag = "Judging",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    request_body = NewPlayerPenalty,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/entries/{player}/penalties")]
async fn give_penalty(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    let (command, basis) = call.json::<NewPlayerPenalty>()?.split(path.1);
    penalties::decide(call.app(), &call.caller, path.0, &command, basis.as_deref()).await.map(accepted)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPenaltyAppeal {
    #[serde(default)]
    message: String,
}

/// Appeal your penalty to the head judge
#[utoipa::path(
    tag = "Judging",
    params(("id" = TournamentId, Path), ("event" = u32, Path)),
    request_body = NewPenaltyAppeal,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/penalties/{event}/appeal")]
async fn appeal_penalty(call: Call, path: Path<(TournamentId, EventNumber)>) -> Reply {
    command(&call, path.0, Command::Appeal { penalty: path.1, message: call.json::<NewPenaltyAppeal>()?.message }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPenaltyVerdict {
    upheld: bool,
    /// Everyone can read it.
    reason: String,
    /// From the preview.
    basis: Option<String>,
}

impl NewPenaltyVerdict {
    fn split(self, penalty: EventNumber) -> (Command, Option<String>) {
        (Command::AnswerAppeal { penalty, upheld: self.upheld, reason: self.reason }, self.basis)
    }
}

/// See what an answer to that appeal would do
#[utoipa::path(
    tag = "Judging",
    params(("id" = TournamentId, Path), ("event" = u32, Path)),
    request_body = NewPenaltyVerdict,
    responses((status = 200, body = RulingPreview)),
)]
#[post("/api/v1/tournaments/{id}/penalties/{event}/verdict/preview")]
async fn preview_verdict(call: Call, path: Path<(TournamentId, EventNumber)>) -> Reply {
    let (command, _) = call.json::<NewPenaltyVerdict>()?.split(path.1);
    penalties::preview(call.app(), &call.caller, path.0, &command).await.map(ok)
}

/// Uphold or overturn an appealed penalty
#[utoipa::path(
    tag = "Judging",
    params(("id" = TournamentId, Path), ("event" = u32, Path)),
    request_body = NewPenaltyVerdict,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/penalties/{event}/verdict")]
async fn give_verdict(call: Call, path: Path<(TournamentId, EventNumber)>) -> Reply {
    let (command, basis) = call.json::<NewPenaltyVerdict>()?.split(path.1);
    penalties::decide(call.app(), &call.caller, path.0, &command, basis.as_deref()).await.map(accepted)
}
