//! Public history: searches, players, cards, fields and the calendar.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, get};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Call, Reply, ok};
use crate::common::{PersonId, TournamentId};
use crate::rules::{GameKind, SetDigest};
use crate::service::history::{self, MatchSearch, Search};
use crate::service::players::{self, PlayerSearch};
use crate::service::{Failure, tournaments};
use crate::tournament::Status;
use crate::views::{
    CardHistory, FieldView, HeadToHead, Listing, MatchSummary, PlayerSummary, PlayerView, TournamentDigest, calendar,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_tournaments)
        .service(list_matches)
        .service(list_players)
        .service(get_player)
        .service(get_head_to_head)
        .service(get_card)
        .service(get_field)
        .service(get_calendar)
        .service(get_calendar_entry);
}

#[derive(Deserialize, IntoParams)]
struct ByStatus {
    status: Option<Status>,
}

/// Search the public tournaments
#[utoipa::path(tag = "History", params(Search, ByStatus), responses((status = 200, body = Listing<TournamentDigest>)))]
#[get("/api/v1/tournaments")]
async fn list_tournaments(call: Call, search: Query<Search>, by: Query<ByStatus>) -> Reply {
    history::tournaments(call.app(), &search, by.status).await.map(ok)
}

/// Search the public matches
#[utoipa::path(tag = "History", params(Search, MatchSearch), responses((status = 200, body = Listing<MatchSummary>)))]
#[get("/api/v1/matches")]
async fn list_matches(call: Call, search: Query<Search>, more: Query<MatchSearch>) -> Reply {
    history::matches(call.app(), &search, &more).await.map(ok)
}

/// Search the players, or rank them by rating
#[utoipa::path(tag = "History", params(PlayerSearch), responses((status = 200, body = Listing<PlayerSummary>)))]
#[get("/api/v1/players")]
async fn list_players(call: Call, search: Query<PlayerSearch>) -> Reply {
    players::search(call.app(), &search).await.map(ok)
}

/// See a player's record, ratings and finishes
///
/// Their matches are at `/api/v1/matches?player={id}`.
#[utoipa::path(tag = "History", params(("id" = PersonId, Path)), responses((status = 200, body = PlayerView)))]
#[get("/api/v1/players/{id}")]
async fn get_player(call: Call, id: Path<PersonId>) -> Reply {
    players::player(call.app(), *id).await.map(ok)
}

/// See how a player has done against another
#[utoipa::path(
    tag = "History",
    params(("id" = PersonId, Path), ("opponent" = PersonId, Path)),
    responses((status = 200, body = HeadToHead)),
)]
#[get("/api/v1/players/{id}/versus/{opponent}")]
async fn get_head_to_head(call: Call, path: Path<(PersonId, PersonId)>) -> Reply {
    Ok(ok(players::head_to_head(call.app(), path.0, path.1).await?.1))
}

/// See a card, and how the open lists that play it have done
#[utoipa::path(
    tag = "History",
    params(("id" = SetDigest, Path), ("name" = String, Path)),
    responses((status = 200, body = CardHistory)),
)]
#[get("/api/v1/card-sets/{id}/cards/{name}")]
async fn get_card(call: Call, path: Path<(SetDigest, String)>) -> Reply {
    crate::service::card_history::of(call.app(), &path.0, &path.1).await.map(ok)
}

/// See a tournament's open lists by Land, with their match-ups
#[utoipa::path(tag = "History", params(("id" = TournamentId, Path)), responses((status = 200, body = FieldView)))]
#[get("/api/v1/tournaments/{id}/field")]
async fn get_field(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(ok(tournaments::scene(call.app(), call.viewer(), *id).await?.field()))
}

#[derive(Deserialize, IntoParams)]
struct ByGame {
    game: Option<GameKind>,
}

fn as_calendar(call: &Call, events: &[TournamentDigest]) -> HttpResponse {
    HttpResponse::Ok().content_type("text/calendar; charset=utf-8").body(calendar(events, &call.base_url))
}

/// Subscribe to the upcoming public tournaments
#[utoipa::path(tag = "History", params(ByGame), responses((status = 200, body = String, content_type = "text/calendar")))]
#[get("/api/v1/calendar.ics")]
async fn get_calendar(call: Call, by: Query<ByGame>) -> Reply {
    Ok(as_calendar(&call, &history::upcoming(call.app(), by.game).await?))
}

/// Put one tournament in a calendar
#[utoipa::path(
    tag = "History",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = String, content_type = "text/calendar")),
)]
#[get("/api/v1/tournaments/{id}/calendar.ics")]
async fn get_calendar_entry(call: Call, id: Path<TournamentId>) -> Reply {
    let event = tournaments::scene(call.app(), call.viewer(), *id).await?.view().summary;
    event.starts_at.ok_or(Failure::NotFound("start time"))?;
    Ok(as_calendar(&call, &[event]))
}
