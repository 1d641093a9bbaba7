//! Matches: opening and importing them, their results, and swaps between games.

use std::collections::BTreeMap;

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, get, post, put};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Created, Paging, Reply, accepted, created, ok};
use crate::common::MatchId;
use crate::http::events;
use crate::matches::{Command, Reason, Score};
use crate::rules::{GameKind, Seat, SetDigest};
use crate::service::friendly::{self, Friendly};
use crate::service::history::{self, Listing};
use crate::service::{Failure, Receipt, matches};
use crate::views::{MatchSummary, MatchView, SwapView};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_matches)
        .service(open_match)
        .service(import_match)
        .service(get_match)
        .service(follow_match)
        .service(report_result)
        .service(confirm)
        .service(concede_match)
        .service(call_time)
        .service(get_swap)
        .service(swap)
        .service(feature_match);
}

pub(super) async fn command(call: &Call, id: MatchId, command: Command) -> Reply {
    matches::command(call.app(), &call.caller, id, command).await.map(accepted)
}

/// List the public matches
#[utoipa::path(tag = "Matches", params(Paging), responses((status = 200, body = Listing<MatchSummary>)))]
#[get("/api/v1/matches")]
async fn list_matches(call: Call, paging: Query<Paging>) -> Reply {
    history::matches(call.app(), paging.cursor).await.map(ok)
}

/// How the games are played.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Mode {
    /// With paper cards.
    Table,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewMatch {
    game: GameKind,
    mode: Mode,
    best_of: u8,
    /// 2 to 4 names, in seat order.
    guests: Vec<String>,
    /// The card set. Without one, the shipped set.
    cards: Option<SetDigest>,
}

#[derive(Serialize, ToSchema)]
struct OpenedMatch {
    id: MatchId,
    seats: BTreeMap<Seat, SeatAccess>,
    receipt: Receipt,
}

#[derive(Serialize, ToSchema)]
struct SeatAccess {
    /// Acts for this seat, as `Authorization: Bearer`.
    token: String,
    link: String,
}

/// Open a public friendly match
#[utoipa::path(tag = "Matches", request_body = NewMatch, responses((status = 201, body = OpenedMatch)))]
#[post("/api/v1/matches")]
async fn open_match(call: Call) -> Reply {
    call.caller.account()?;
    let NewMatch { game, mode: Mode::Table, best_of, guests, cards } = call.json()?;
    let receipt = friendly::create(call.app(), &call.caller, &Friendly { game, best_of, guests, cards }).await?;
    let id = MatchId(receipt.stream);
    let tokens = friendly::seat_tokens(call.app(), &call.caller, id).await?.into_iter();
    let seats = tokens.map(|(seat, (_, token))| {
        (seat, SeatAccess { link: crate::pages::guest_link(&call.base_url, &token), token: token.0 })
    });
    Ok(HttpResponse::Created().json(OpenedMatch { id, seats: seats.collect(), receipt }))
}

#[derive(Deserialize, IntoParams)]
struct Import {
    /// The card set. Without one, the shipped set.
    cards: Option<SetDigest>,
}

/// Make a public one-game match of a game in the notation
///
/// A game that breaks a rule is refused whole.
#[utoipa::path(
    tag = "Matches",
    params(Import),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 201, body = Created)),
)]
#[post("/api/v1/matches/import")]
async fn import_match(call: Call, import: Query<Import>) -> Reply {
    call.caller.account()?;
    Ok(created("matches", friendly::import(call.app(), &call.caller, &call.text()?, import.cards.as_ref()).await?))
}

/// See a match
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), responses((status = 200, body = MatchView)))]
#[get("/api/v1/matches/{id}")]
async fn get_match(call: Call, id: Path<MatchId>) -> Reply {
    Ok(ok(matches::scene(call.app(), call.viewer(), *id).await?.view()))
}

/// Hear when a match changes
///
/// Each message holds the number of its last event.
#[utoipa::path(
    tag = "Matches",
    params(("id" = MatchId, Path)),
    responses((status = 200, body = String, content_type = "text/event-stream")),
)]
#[get("/api/v1/matches/{id}/live")]
async fn follow_match(call: Call, id: Path<MatchId>) -> Reply {
    matches::scene(call.app(), call.viewer(), *id).await?;
    events::follow(call.app(), id.0).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Score)]
pub(super) struct GivenScore {
    /// Games won, in seat order.
    wins: Vec<u8>,
    #[serde(default)]
    draws: u8,
    /// Without it, the usual reason for such a score.
    reason: Option<Reason>,
}

impl From<GivenScore> for Score {
    fn from(GivenScore { wins, draws, reason }: GivenScore) -> Self {
        Self { wins, draws, reason }
    }
}

/// Report a match's score
///
/// The staff's stands at once, and a player's when the opponent agrees. Two that disagree call a judge.
#[utoipa::path(
    tag = "Matches",
    params(("id" = MatchId, Path)),
    request_body = GivenScore,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/reports")]
async fn report_result(call: Call, id: Path<MatchId>) -> Reply {
    command(&call, *id, Command::ReportResult(call.json::<GivenScore>()?.into())).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Confirmation {
    /// The match's `version`. With it, nothing entered since is confirmed unseen.
    version: Option<u32>,
}

/// Confirm the games or the score that the other side has entered
#[utoipa::path(
    tag = "Matches",
    params(("id" = MatchId, Path)),
    request_body = Confirmation,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/confirmations")]
async fn confirm(call: Call, id: Path<MatchId>) -> Reply {
    command(&call, *id, Command::Confirm { version: call.json::<Confirmation>()?.version }).await
}

/// Concede the whole match
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/concession")]
async fn concede_match(call: Call, id: Path<MatchId>) -> Reply {
    matches::concede(call.app(), &call.caller, *id).await.map(accepted)
}

/// Call time, which starts the extra turns
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/time")]
async fn call_time(call: Call, id: Path<MatchId>) -> Reply {
    command(&call, *id, Command::CallTime).await
}

/// See the cards that you can build your next deck from
#[utoipa::path(
    tag = "Matches",
    params(("id" = MatchId, Path)),
    responses((status = 200, body = SwapView)),
    security(("token" = [])),
)]
#[get("/api/v1/matches/{id}/swap")]
async fn get_swap(call: Call, id: Path<MatchId>) -> Reply {
    matches::scene(call.app(), call.viewer(), *id)
        .await?
        .swap()
        .map(ok)
        .ok_or(Failure::NotFound("swap open to you now"))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Swap {
    /// All 50 cards for the next game: copies by name.
    deck: BTreeMap<String, u32>,
}

/// Swap cards for the next game
#[utoipa::path(
    tag = "Matches",
    params(("id" = MatchId, Path)),
    request_body = Swap,
    responses((status = 201, body = Accepted)),
)]
#[put("/api/v1/matches/{id}/swap")]
async fn swap(call: Call, id: Path<MatchId>) -> Reply {
    let deck = call.json::<Swap>()?.deck.into_iter().map(|(card, copies)| (card.into(), copies));
    command(&call, *id, Command::Swap(deck.collect())).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Feature {
    featured: bool,
}

/// Let everyone follow a match's actions while lists are closed
#[utoipa::path(
    tag = "Matches",
    params(("id" = MatchId, Path)),
    request_body = Feature,
    responses((status = 201, body = Accepted)),
)]
#[put("/api/v1/matches/{id}/feature")]
async fn feature_match(call: Call, id: Path<MatchId>) -> Reply {
    matches::feature(call.app(), &call.caller, *id, call.json::<Feature>()?.featured).await.map(accepted)
}
