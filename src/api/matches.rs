//! Matches: opening and importing them, their results, and swaps between games.

use std::collections::BTreeMap;

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, get, post, put};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Created, Reply, accepted, created, created_at, ok};
use crate::accounts::Token;
use crate::common::MatchId;
use crate::http::events;
use crate::http::tokens;
use crate::matches::{Command, Reason, Score, Terms};
use crate::rules::{GameKind, Seat, SetDigest};
use crate::service::friendly::{self, Friendly};
use crate::service::{Failure, Outcome, Receipt, matches};
use crate::views::{MatchView, SwapView, WrittenCard};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(open_match)
        .service(make_seat_links)
        .service(bring_list)
        .service(write_in)
        .service(set_passing)
        .service(import_match)
        .service(get_match)
        .service(follow_match)
        .service(report_result)
        .service(confirm)
        .service(concede_match)
        .service(mark_no_show)
        .service(withdraw_no_show)
        .service(call_time)
        .service(get_swap)
        .service(swap)
        .service(feature_match);
}

pub(super) async fn command(call: &Call, id: MatchId, command: Command) -> Reply {
    matches::command(call.app(), &call.caller, id, command).await.map(accepted)
}

/// How the games are played.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Mode {
    /// The server deals, and each player acts with their own token.
    Online,
    /// With paper cards.
    Table,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"game": "landfight", "mode": "online", "best_of": 1, "guests": ["Ana", "Ben"]}))]
struct NewMatch {
    game: GameKind,
    mode: Mode,
    best_of: u8,
    /// Names, in seat order. A match has 2 to 4 players.
    #[serde(default)]
    guests: Vec<String>,
    /// You take seat A, and the guests follow.
    #[serde(default)]
    seated: bool,
    /// Online: how many seats after the guests' the server plays.
    #[serde(default)]
    practice_opponents: usize,
    /// Online: each player's time bank, 20 by default. Null for none.
    #[serde(default = "usual_bank")]
    bank_minutes: Option<u32>,
    /// The card set. Without one, the shipped set.
    cards: Option<SetDigest>,
}

fn usual_bank() -> Option<u32> {
    Some(Terms::USUAL_BANK_MINUTES)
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
    call.caller.person()?;
    let NewMatch { game, mode, best_of, guests, seated, practice_opponents, bank_minutes, cards } = call.json()?;
    let online = matches!(mode, Mode::Online);
    let friendly = Friendly { game, best_of, cards, online, bank_minutes, seated, guests, practice_opponents };
    let receipt = friendly::create(call.app(), &call.caller, &friendly).await?;
    let id = MatchId(receipt.stream);
    Ok(created_at("matches", id.0).json(OpenedMatch { id, seats: seat_access(&call, id).await?, receipt }))
}

async fn seat_access(call: &Call, id: MatchId) -> Outcome<BTreeMap<Seat, SeatAccess>> {
    let tokens = friendly::seat_tokens(call.app(), &call.caller, id).await?.into_iter();
    let access = |token: Token| SeatAccess { link: tokens::guest_link(&call.base_url, &token), token: token.0 };
    Ok(tokens.map(|(seat, (_, token))| (seat, access(token))).collect())
}

#[derive(Serialize, ToSchema)]
struct SeatLinks {
    seats: BTreeMap<Seat, SeatAccess>,
}

/// Make new links for the seats of your friendly match that are not yet ready
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), responses((status = 201, body = SeatLinks)))]
#[post("/api/v1/matches/{id}/guest-links")]
async fn make_seat_links(call: Call, id: Path<MatchId>) -> Reply {
    Ok(HttpResponse::Created().json(SeatLinks { seats: seat_access(&call, *id).await? }))
}

/// Choose your list for an online match, if you have registered none
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), request_body(content = String, content_type = "text/plain"), responses((status = 201, body = Accepted)))]
#[put("/api/v1/matches/{id}/list")]
async fn bring_list(call: Call, id: Path<MatchId>) -> Reply {
    command(&call, *id, Command::Bring(call.text()?)).await
}

/// Write in a card that the set lacks, for this match's games at the table
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), request_body = WrittenCard, responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/write-ins")]
async fn write_in(call: Call, id: Path<MatchId>) -> Reply {
    command(&call, *id, Command::WriteIn(call.json::<WrittenCard>()?.row()?)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Passing {
    automatic: bool,
}

/// Have the server pass for you whenever you are asked for an Interrupt
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), request_body = Passing, responses((status = 201, body = Accepted)))]
#[put("/api/v1/matches/{id}/passing")]
async fn set_passing(call: Call, id: Path<MatchId>) -> Reply {
    command(&call, *id, Command::SetPassing(call.json::<Passing>()?.automatic)).await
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
    events::follow(call.app(), call.visitor, id.0, true).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Score)]
#[schema(example = json!({"wins": [2, 1]}))]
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
#[post("/api/v1/matches/{id}/concessions")]
async fn concede_match(call: Call, id: Path<MatchId>) -> Reply {
    matches::concede(call.app(), &call.caller, *id).await.map(accepted)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NoShow {
    seat: Seat,
}

/// Mark a player as a no-show
///
/// At a table of 3 or 4 the others play on.
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), request_body = NoShow, responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/no-shows")]
async fn mark_no_show(call: Call, id: Path<MatchId>) -> Reply {
    let command = Command::no_show(call.json::<NoShow>()?.seat);
    matches::command(call.app(), &call.caller, *id, command).await.map(accepted)
}

/// Take back a no-show at a table of 3 or 4
///
/// Before a game is recorded without them, or after the result. A player whom it dropped comes back. If the no-show
/// decided the match, correct the result instead.
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), request_body = NoShow, responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/no-shows/withdraw")]
async fn withdraw_no_show(call: Call, id: Path<MatchId>) -> Reply {
    let command = Command::WithdrawNoShow(call.json::<NoShow>()?.seat);
    matches::command(call.app(), &call.caller, *id, command).await.map(accepted)
}

/// Call time, which starts the extra turns
#[utoipa::path(tag = "Matches", params(("id" = MatchId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/time-calls")]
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
#[schema(example = json!({"deck": {"Basalt Terraces": 1, "Gravel Pup": 4}}))]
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
#[put("/api/v1/matches/{id}/featured")]
async fn feature_match(call: Call, id: Path<MatchId>) -> Reply {
    matches::feature(call.app(), &call.caller, *id, call.json::<Feature>()?.featured).await.map(accepted)
}
