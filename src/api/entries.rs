//! A tournament's players: entering, seeds, drops, lists and guests' links.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, delete, get, post, put};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Reply, accepted, ok};
use super::tournaments::command;
use crate::common::{PersonId, TournamentId};
use crate::http::tokens;
use crate::service::entries;
use crate::service::{Failure, claims, decks, links, looks, tournaments};
use crate::tournament::{Command, EntryChange};
use crate::views::{EntryView, ListChange, ListCheck, ListView, Listing, PairingView, RosterLine};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_entries)
        .service(enter)
        .service(enter_roster)
        .service(preview_roster)
        .service(seed)
        .service(change_entry)
        .service(check_in_everyone)
        .service(rename_guest)
        .service(undo_claim)
        .service(list_pairings)
        .service(check_list)
        .service(get_list)
        .service(list_versions)
        .service(register_list)
        .service(lock_lists)
        .service(make_guest_links);
}

/// List the players in seed order
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path)),
    responses((status = 200, body = Listing<EntryView>)),
)]
#[get("/api/v1/tournaments/{id}/entries")]
async fn list_entries(call: Call, id: Path<TournamentId>) -> Reply {
    Ok(ok(Listing::whole(tournaments::scene(call.app(), call.viewer(), *id).await?.entries())))
}

/// List one player's tables, the earliest first
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    responses((status = 200, body = Listing<PairingView>)),
)]
#[get("/api/v1/tournaments/{id}/entries/{player}/pairings")]
async fn list_pairings(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    let scene = tournaments::scene(call.app(), call.viewer(), path.0).await?;
    // Where names are hidden, an id must not lead to a table either.
    scene.entry(path.1).and_then(|entry| entry.player.id).ok_or(Failure::NotFound("player"))?;
    Ok(ok(Listing::whole(scene.pairings_of(path.1))))
}

/// Check a list against a tournament's cards and bans, without registering it
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path)),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = ListCheck)),
    security((), ("token" = [])),
)]
#[post("/api/v1/tournaments/{id}/list-checks")]
async fn check_list(call: Call, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::scene(call.app(), call.viewer(), *id).await?;
    let (cards, banned) = scene.card_pool();
    decks::build(cards, banned, &call.text()?, None).map(ok)
}

/// Enter yourself
#[utoipa::path(tag = "Entries", params(("id" = TournamentId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/tournaments/{id}/entries")]
async fn enter(call: Call, id: Path<TournamentId>) -> Reply {
    entries::enter_self(call.app(), &call.caller, *id).await.map(accepted)
}

/// Enter other people, all or none
///
/// The body is a name a line, with `@username` for an account, or CSV with a `name` column.
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path)),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/roster")]
async fn enter_roster(call: Call, id: Path<TournamentId>) -> Reply {
    entries::enter_roster(call.app(), &call.caller, *id, &call.text()?).await.map(accepted)
}

/// See whom a roster would enter
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path)),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = Listing<RosterLine>)),
)]
#[post("/api/v1/tournaments/{id}/roster/preview")]
async fn preview_roster(call: Call, id: Path<TournamentId>) -> Reply {
    entries::preview_roster(call.app(), &call.caller, *id, &call.text()?).await.map(Listing::whole).map(ok)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Seeds {
    /// The best first; those left out follow. Null draws the order by lot.
    order: Option<Vec<PersonId>>,
}

/// Seed the players
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path)),
    request_body = Seeds,
    responses((status = 201, body = Accepted)),
)]
#[put("/api/v1/tournaments/{id}/seeds")]
async fn seed(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::Seed(call.json::<Seeds>()?.order)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(tag = "change", rename_all = "kebab-case", deny_unknown_fields)]
#[schema(as = EntryChange)]
enum Change {
    CheckIn,
    CheckOut,
    /// Before the start this gives the place up.
    Drop,
    /// Comes back after a drop, or is let in from the waiting list. The head judge can lift a disqualification.
    Return,

    AwardByes {
        byes: u32,
    },
    FixTable {
        table: Option<u32>,
    },
}

/// Check a player in, drop them, bring them back, or the like
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    request_body = Change,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/tournaments/{id}/entries/{player}/changes")]
async fn change_entry(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    let change = match call.json()? {
        Change::CheckIn => EntryChange::CheckIn(true),
        Change::CheckOut => EntryChange::CheckIn(false),
        Change::Drop => EntryChange::Drop,
        Change::Return => EntryChange::Return,

        Change::AwardByes { byes } => EntryChange::AwardByes(byes),
        Change::FixTable { table } => EntryChange::FixTable(table),
    };
    command(&call, path.0, Command::ChangeEntry { player: path.1, change }).await
}

/// Check everyone in
#[utoipa::path(tag = "Entries", params(("id" = TournamentId, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/tournaments/{id}/check-ins")]
async fn check_in_everyone(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::CheckInEveryone).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GuestName {
    name: String,
}

/// Mend a guest's name
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    request_body = GuestName,
    responses((status = 201, body = Accepted)),
)]
#[put("/api/v1/tournaments/{id}/entries/{player}/name")]
async fn rename_guest(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    entries::rename_guest(call.app(), &call.caller, path.0, path.1, &call.json::<GuestName>()?.name).await.map(accepted)
}

/// Make a claimed entry a guest's again
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    responses((status = 201, body = Accepted)),
)]
#[delete("/api/v1/tournaments/{id}/entries/{player}/claim")]
async fn undo_claim(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    claims::undo(call.app(), &call.caller, path.0, path.1).await.map(accepted)
}

/// See a player's list
///
/// A judge's look at a closed one is recorded.
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    responses((status = 200, body = ListView)),
)]
#[get("/api/v1/tournaments/{id}/entries/{player}/list")]
async fn get_list(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    looks::at_list(call.app(), call.viewer(), path.0, path.1)
        .await?
        .list(path.1)?
        .map(ok)
        .ok_or(Failure::NotFound("list"))
}

/// List every version of a player's list, the newest first
///
/// A judge's look at a closed one is recorded.
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path)),
    responses((status = 200, body = Listing<ListChange>)),
)]
#[get("/api/v1/tournaments/{id}/entries/{player}/list/versions")]
async fn list_versions(call: Call, path: Path<(TournamentId, PersonId)>) -> Reply {
    let scene = looks::at_list(call.app(), call.viewer(), path.0, path.1).await?;
    Ok(ok(Listing::whole(scene.list_versions(path.1)?)))
}

#[derive(Deserialize, IntoParams)]
struct Amendment {
    /// A judge's reason for amending a locked list.
    reason: Option<String>,
}

/// Register a deck and side deck
///
/// An illegal list is refused with all its `problems`.
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path), ("player" = PersonId, Path), Amendment),
    request_body(content = String, content_type = "text/plain"),
    responses((status = 201, body = Accepted)),
)]
#[put("/api/v1/tournaments/{id}/entries/{player}/list")]
async fn register_list(call: Call, path: Path<(TournamentId, PersonId)>, amendment: Query<Amendment>) -> Reply {
    let reason = amendment.into_inner().reason.unwrap_or_default();
    command(&call, path.0, Command::RegisterList { player: path.1, text: call.text()?, reason }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ListLock {
    locked: bool,
}

/// Lock or unlock the lists
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path)),
    request_body = ListLock,
    responses((status = 201, body = Accepted)),
)]
#[put("/api/v1/tournaments/{id}/list-lock")]
async fn lock_lists(call: Call, id: Path<TournamentId>) -> Reply {
    command(&call, *id, Command::LockLists(call.json::<ListLock>()?.locked)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LinkRequest {
    /// Replaces this guest's link. Without it, every guest gets one more.
    player: Option<PersonId>,
}

#[derive(Serialize, ToSchema)]
struct GuestLink {
    name: String,
    link: String,
    /// The same secret, for `Authorization: Bearer`.
    token: String,
}

/// Make links that act for guests
#[utoipa::path(
    tag = "Entries",
    params(("id" = TournamentId, Path)),
    request_body = LinkRequest,
    responses((status = 201, body = Listing<GuestLink>)),
)]
#[post("/api/v1/tournaments/{id}/guest-links")]
async fn make_guest_links(call: Call, id: Path<TournamentId>) -> Reply {
    let links = links::guest_links(call.app(), &call.caller, *id, call.json::<LinkRequest>()?.player).await?;
    let links = links.into_iter().map(|(name, token)| GuestLink {
        name,
        link: tokens::guest_link(&call.base_url, &token),
        token: token.0,
    });
    Ok(HttpResponse::Created().json(Listing::whole(links.collect())))
}
