//! Recording a game, and reading it back.

use actix_web::web::{Path, Query};
use actix_web::{delete, get, post};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Reply, accepted, ok};
use super::matches::command;
use crate::common::MatchId;
use crate::http::download;
use crate::http::problem::Problem;
use crate::matches::{Command, Refusal};
use crate::rules::Seat;
use crate::service::{Failure, Outcome, looks, matches};
use crate::views::{Controls, GameState, MatchScene, Moment, Replay};

const NO_GAME: Failure = Failure::NotFound("recorded game");

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(take_action)
        .service(begin_game)
        .service(get_state)
        .service(get_replay)
        .service(get_controls)
        .service(undo_action)
        .service(refuse_undo)
        .service(download_notation)
        .service(paste_game)
        .service(report_game);
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"lands": ["Basalt Terraces", "Glass Lagoon"], "first": "A"}))]
struct GameSetup {
    /// LandFight!: each seat's Land, in seat order.
    #[serde(default)]
    lands: Vec<String>,
    /// LandFight!: who goes first.
    first: Option<Seat>,
}

/// Begin recording a game
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1")),
    request_body = GameSetup,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/games/{n}")]
async fn begin_game(call: Call, path: Path<(MatchId, usize)>) -> Reply {
    let GameSetup { lands, first } = call.json()?;
    command(&call, path.0, Command::Begin { game: path.1, lands, first }).await
}

#[derive(Deserialize, IntoParams)]
struct At {
    /// After this many actions. Without it, after all.
    at: Option<usize>,
}

#[derive(Deserialize, IntoParams)]
struct Look {
    /// For a judge: with the hidden cards. The look is recorded.
    #[serde(default)]
    hidden: bool,
}

impl Look {
    async fn at(&self, call: &Call, id: MatchId) -> Outcome<MatchScene> {
        if self.hidden {
            looks::at_match(call.app(), call.viewer(), id).await
        } else {
            matches::scene(call.app(), call.viewer(), id).await
        }
    }
}

/// See a game's replayed state
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1"), At, Look),
    responses((status = 200, body = GameState)),
)]
#[get("/api/v1/matches/{id}/games/{n}/state")]
async fn get_state(call: Call, path: Path<(MatchId, usize)>, query: Query<At>, look: Query<Look>) -> Reply {
    look.at(&call, path.0).await?.state(path.1, query.at)?.map(ok).ok_or(NO_GAME)
}

#[derive(Deserialize, IntoParams)]
struct Unfinished {
    /// At the table: a line whose card still wants a choice. Nothing is recorded.
    line: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Offered {
    /// With `line`, its board is the one that the line has led to so far.
    state: GameState,
    controls: Controls,
}

/// See your moves as the pages offer them, with conceding, adjustments and why a card cannot be played
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1"), Unfinished),
    responses((status = 200, body = Offered)),
)]
#[get("/api/v1/matches/{id}/games/{n}/controls")]
async fn get_controls(call: Call, path: Path<(MatchId, usize)>, unfinished: Query<Unfinished>) -> Reply {
    let scene = matches::scene(call.app(), call.viewer(), path.0).await?;
    let mut state = scene.state(path.1, None)?.ok_or(NO_GAME)?;
    let controls = scene.controls(&mut state, unfinished.line.as_deref())?;
    Ok(ok(Offered { state, controls }))
}

#[derive(Deserialize, IntoParams)]
struct Step {
    /// The board after the step with this `index`, struck or not.
    step: Option<usize>,
}

/// See every action of a game in words, the struck ones too
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1"), At, Step, Look),
    responses((status = 200, body = Replay)),
)]
#[get("/api/v1/matches/{id}/games/{n}/replay")]
async fn get_replay(
    call: Call,
    path: Path<(MatchId, usize)>,
    at: Query<At>,
    step: Query<Step>,
    look: Query<Look>,
) -> Reply {
    let moment = step.step.map(Moment::Step).or(at.at.map(Moment::After)).unwrap_or(Moment::Latest);
    look.at(&call, path.0).await?.replay(path.1, moment)?.map(ok).ok_or(NO_GAME)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"version": 4, "action": "A summon Gravel Pup"}))]
struct NewAction {
    /// As `state` gave it.
    version: Option<u32>,
    /// In place of `version`, for an action that was queued: the `Idempotency-Key` of the one before it.
    after: Option<String>,
    /// A line of the notation, such as `A concede`. Online, also `A ready`, `A cut` with a nonce of your own in hex, and `A first B`.
    #[schema(example = "A summon Quarry Ram")]
    action: String,
}

/// Record an action
///
/// A broken rule is a 422 with its `rule`. An action made on an older board is a 409 with the new `state`.
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1")),
    request_body = NewAction,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/games/{n}/actions")]
async fn take_action(call: Call, path: Path<(MatchId, usize)>) -> Reply {
    let NewAction { version, after, action } = call.json()?;
    let version = matches::version_seen(call.app(), &call.caller, path.0, version, after.as_deref()).await?;
    on_board(&call, *path, Command::Act { game: path.1, version, line: action }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"version": 4}))]
struct Undo {
    version: Option<u32>,
    /// In place of `version`, as for an action.
    after: Option<String>,
}

/// Undo, ask for an undo, or agree to one
///
/// Your own last entry at the table is struck at once. Anything else waits in the state's `undo` for consent.
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1")),
    request_body = Undo,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/games/{n}/undo")]
async fn undo_action(call: Call, path: Path<(MatchId, usize)>) -> Reply {
    let Undo { version, after } = call.json()?;
    let version = matches::version_seen(call.app(), &call.caller, path.0, version, after.as_deref()).await?;
    on_board(&call, *path, Command::Undo { game: path.1, version }).await
}

/// Turn down a request for an undo, or take yours back
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1")),
    responses((status = 201, body = Accepted)),
)]
#[delete("/api/v1/matches/{id}/games/{n}/undo")]
async fn refuse_undo(call: Call, path: Path<(MatchId, usize)>) -> Reply {
    command(&call, path.0, Command::RefuseUndo { game: path.1 }).await
}

async fn on_board(call: &Call, (id, game): (MatchId, usize), made: Command) -> Reply {
    match command(call, id, made).await {
        Err(stale @ Failure::Refused(Refusal::Stale)) => {
            let state = matches::scene(call.app(), call.viewer(), id).await?.state(game, None)?.map(Box::new);
            Ok(Problem { state, ..Problem::of(&stale) }.response())
        }
        other => other,
    }
}

/// Download a game in the notation
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1")),
    responses((status = 200, body = String, content_type = "text/plain")),
)]
#[get("/api/v1/matches/{id}/games/{n}/notation")]
async fn download_notation(call: Call, path: Path<(MatchId, usize)>) -> Reply {
    let text = matches::scene(call.app(), call.viewer(), path.0).await?.notation(path.1)?.ok_or(NO_GAME)?;
    Ok(download("text/plain", &format!("game-{}.txt", path.1), text))
}

/// Record a game from its notation
///
/// It is kept up to the first line that breaks a rule; the rest goes to a judge call.
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1")),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/games/{n}/notation")]
async fn paste_game(call: Call, path: Path<(MatchId, usize)>) -> Reply {
    matches::paste(call.app(), &call.caller, path.0, path.1, call.text()?).await.map(accepted)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GameReport {
    /// Empty for a drawn game.
    winners: Vec<Seat>,
}

/// Report who won a game that was not recorded to its end
#[utoipa::path(
    tag = "Games",
    params(("id" = MatchId, Path), ("n" = usize, Path, description = "The game, from 1")),
    request_body = GameReport,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/games/{n}/reports")]
async fn report_game(call: Call, path: Path<(MatchId, usize)>) -> Reply {
    command(&call, path.0, Command::ReportGame { game: path.1, winners: call.json::<GameReport>()?.winners }).await
}
