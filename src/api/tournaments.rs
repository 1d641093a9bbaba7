//! Tournaments: their settings, staff and announcements.

use actix_web::web::Path;
use actix_web::{HttpResponse, delete, get, post, put};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Created, Reply, accepted, created, ok};
use crate::common::{EventNumber, PersonId, TournamentId};
use crate::http::events;
use crate::http::tokens;
use crate::matches::Role;
use crate::service::{entries, links, tournaments};
use crate::tournament::Command;
use crate::views::{Listing, Settings, Template, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_templates)
        .service(create_tournament)
        .service(get_tournament)
        .service(revise_tournament)
        .service(follow_tournament)
        .service(announce)
        .service(withdraw_announcement)
        .service(appoint)
        .service(dismiss)
        .service(invite)
        .service(finish_tournament)
        .service(reopen_tournament);
}

pub(super) async fn command(call: &Call, id: TournamentId, command: Command) -> Reply {
    tournaments::command(call.app(), &call.caller, id, command).await.map(accepted)
}

/// List ready-made settings for the usual events
#[utoipa::path(tag = "Tournaments", responses((status = 200, body = Listing<Template>)))]
#[get("/api/v1/tournament-templates")]
async fn list_templates(_: Call) -> Reply {
    Ok(ok(Listing::whole(Template::all())))
}

/// Create a tournament
///
/// To copy a past one, send its `settings`.
#[utoipa::path(tag = "Tournaments", request_body = Settings, responses((status = 201, body = Created)))]
#[post("/api/v1/tournaments")]
async fn create_tournament(call: Call) -> Reply {
    call.caller.account()?;
    Ok(created("tournaments", tournaments::create(call.app(), &call.caller, &call.json()?).await?))
}

/// See a tournament, and your own table in it
#[utoipa::path(
    tag = "Tournaments",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = TournamentView)),
)]
#[get("/api/v1/tournaments/{id}")]
async fn get_tournament(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(ok(tournaments::scene(call.app(), call.viewer(), *id).await?.view()))
}

/// Replace a tournament's settings
///
/// Send them whole: a field that is left out goes back to its default.
#[utoipa::path(
    tag = "Tournaments",
    params(("id" = TournamentId, Path)),
    request_body = Settings,
    responses((status = 201, body = Accepted)),
)]
#[put("/api/v1/tournaments/{id}/settings")]
async fn revise_tournament(call: Call, id: Path<TournamentId>) -> Reply {
    tournaments::revise(call.app(), &call.caller, *id, &call.json()?).await.map(accepted)
}

/// Hear when a tournament changes
///
/// Each message holds the number of its last event. Over 100 listeners take turns, the staff aside: each hears of a round
/// or an announcement within a millisecond for each listener, and of anything else within ten times that.
#[utoipa::path(
    tag = "Tournaments",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = String, content_type = "text/event-stream")),
)]
#[get("/api/v1/tournaments/{id}/live")]
async fn follow_tournament(call: Call, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::scene(call.app(), call.viewer(), *id).await?;
    events::follow(call.app(), call.visitor, id.0, scene.require(crate::matches::Role::Scorekeeper).is_ok()).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"text": "Round 2 begins in five minutes."}))]
struct Announcement {
    text: String,
}

/// Make an announcement
#[utoipa::path(
    tag = "Tournaments",
    params(("id" = TournamentId, Path)),
    request_body = Announcement,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/announcements")]
async fn announce(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::Announce(call.json::<Announcement>()?.text)).await
}

/// Take an announcement down
///
/// It stays in the log.
#[utoipa::path(
    tag = "Tournaments",
    params(("id" = TournamentId, Path), ("event" = u32, Path)),
    responses((status = 201, body = Accepted)),
)]
#[delete("/api/v1/tournaments/{id}/announcements/{event}")]
async fn withdraw_announcement(call: Call, path: Path<(TournamentId, EventNumber)>) -> Reply {
    command(&call, path.0, Command::WithdrawAnnouncement(path.1)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Appointment {
    username: String,
    role: Role,
}

/// Put an account on the staff, or change its role
#[utoipa::path(
    tag = "Tournaments",
    params(("id" = TournamentId, Path)),
    request_body = Appointment,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/staff")]
async fn appoint(call: Call, id: Path<TournamentId>) -> Reply {
    let Appointment { username, role } = call.json()?;
    entries::appoint(call.app(), &call.caller, *id, &username, role).await.map(accepted)
}

/// Take someone off the staff
#[utoipa::path(
    tag = "Tournaments",
    params(("id" = TournamentId, Path), ("person" = PersonId, Path)),
    responses((status = 201, body = Accepted)),
)]
#[delete("/api/v1/tournaments/{id}/staff/{person}")]
async fn dismiss(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    command(&call, path.0, Command::GiveRole { person: path.1, role: None }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewInvitation {
    role: Role,
}

#[derive(Serialize, ToSchema)]
struct Invitation {
    /// It works once, within a week.
    link: String,
}

/// Make a link that puts whoever opens it on the staff
#[utoipa::path(
    tag = "Tournaments",
    params(("id" = TournamentId, Path)),
    request_body = NewInvitation,
    responses((status = 201, body = Invitation)),
)]
#[post("/api/v1/tournaments/{id}/invitations")]
async fn invite(call: Call, id: Path<TournamentId>) -> Reply {
    let token = links::invite(call.app(), &call.caller, *id, call.json::<NewInvitation>()?.role).await?;
    Ok(HttpResponse::Created().json(Invitation { link: tokens::invitation_link(&call.base_url, &token) }))
}

/// Finish a tournament
#[utoipa::path(tag = "Tournaments", params(("id" = TournamentId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/tournaments/{id}/finish")]
async fn finish_tournament(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::Finish).await
}

/// Reopen a finished tournament
#[utoipa::path(tag = "Tournaments", params(("id" = TournamentId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/tournaments/{id}/reopen")]
async fn reopen_tournament(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::Reopen).await
}
