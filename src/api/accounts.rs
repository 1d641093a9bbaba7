//! Accounts, tokens, and a person's own tournaments and matches.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, delete, get, post, put};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;
use uuid::Uuid;

use super::call::{Call, Paging, Reply, done, ok};
use crate::accounts::Token;
use crate::common::{PersonId, Viewer};
use crate::service::accounts::{self, TokenView};
use crate::service::history::{self, Listing, PlayerView};
use crate::service::links;
use crate::views::{MatchSummary, TournamentDigest};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(create_account)
        .service(create_token)
        .service(list_tokens)
        .service(revoke_token)
        .service(get_me)
        .service(rename)
        .service(change_password)
        .service(list_own_tournaments)
        .service(list_own_matches)
        .service(claim_guest)
        .service(accept_invitation)
        .service(get_player);
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewAccount {
    username: String,
    /// The name that others see. Without it, the username.
    #[serde(default)]
    name: String,
    password: String,
}

#[derive(Serialize, ToSchema)]
struct SignedUp {
    id: PersonId,
    /// A first API token.
    token: Option<String>,
}

/// Create an account
#[utoipa::path(tag = "Accounts", request_body = NewAccount, responses((status = 201, body = SignedUp)), security(()))]
#[post("/api/v1/accounts")]
async fn create_account(call: Call) -> Reply {
    let NewAccount { username, name, password } = call.json()?;
    let id = accounts::sign_up(call.app(), &Viewer::default(), &username, &name, &password).await?;
    Ok(HttpResponse::Created()
        .json(SignedUp { id, token: accounts::create_token(call.app(), id, "First token").await?.token }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewToken {
    #[serde(default)]
    label: String,
    /// With `password`, in place of a token.
    username: Option<String>,
    password: Option<String>,
}

/// Make an API token
#[utoipa::path(
    tag = "Accounts",
    request_body = NewToken,
    responses((status = 201, body = TokenView)),
    security((), ("token" = [])),
)]
#[post("/api/v1/tokens")]
async fn create_token(call: Call) -> Reply {
    let NewToken { label, username, password } = call.json()?;
    let account = match username.zip(password) {
        Some((username, password)) => accounts::check_password(call.app(), &username, &password).await?,
        None => call.caller.account()?,
    };
    Ok(HttpResponse::Created().json(accounts::create_token(call.app(), account, &label).await?))
}

/// List your API tokens
#[utoipa::path(tag = "Accounts", responses((status = 200, body = Listing<TokenView>)), security(("token" = [])))]
#[get("/api/v1/tokens")]
async fn list_tokens(call: Call) -> Reply {
    accounts::tokens(call.app(), &call.caller).await.map(Listing::whole).map(ok)
}

/// Revoke an API token
#[utoipa::path(tag = "Accounts", responses((status = 204)))]
#[delete("/api/v1/tokens/{id}")]
async fn revoke_token(call: Call, id: Path<Uuid>) -> Reply {
    accounts::revoke_token(call.app(), &call.caller, *id).await.map(done)
}

#[derive(Serialize, ToSchema)]
struct Me {
    id: PersonId,
    name: String,
    is_guest: bool,
    is_admin: bool,
}

/// See who a token belongs to
#[utoipa::path(tag = "Accounts", responses((status = 200, body = Me)), security(("token" = [])))]
#[get("/api/v1/me")]
async fn get_me(call: Call) -> Reply {
    let viewer = call.viewer();
    Ok(ok(Me {
        id: call.caller.person()?,
        name: viewer.name.clone(),
        is_guest: !viewer.has_account,
        is_admin: viewer.is_admin,
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewName {
    name: String,
}

/// Change your name
#[utoipa::path(tag = "Accounts", request_body = NewName, responses((status = 204)))]
#[put("/api/v1/me/name")]
async fn rename(call: Call) -> Reply {
    accounts::rename(call.app(), &call.caller, &call.json::<NewName>()?.name).await.map(done)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPassword {
    old: String,
    new: String,
}

/// Change your password, and end your log-ins
#[utoipa::path(tag = "Accounts", request_body = NewPassword, responses((status = 204)))]
#[put("/api/v1/me/password")]
async fn change_password(call: Call) -> Reply {
    let NewPassword { old, new } = call.json()?;
    accounts::change_password(call.app(), &call.caller, &old, &new).await.map(done)
}

/// List the tournaments that you play in or help to run
#[utoipa::path(
    tag = "Accounts",
    params(Paging),
    responses((status = 200, body = Listing<TournamentDigest>)),
    security(("token" = [])),
)]
#[get("/api/v1/me/tournaments")]
async fn list_own_tournaments(call: Call, paging: Query<Paging>) -> Reply {
    call.caller.person()?;
    history::own_tournaments(call.app(), call.viewer(), paging.cursor).await.map(ok)
}

/// List your matches
#[utoipa::path(
    tag = "Accounts",
    params(Paging),
    responses((status = 200, body = Listing<MatchSummary>)),
    security(("token" = [])),
)]
#[get("/api/v1/me/matches")]
async fn list_own_matches(call: Call, paging: Query<Paging>) -> Reply {
    call.caller.person()?;
    history::own_matches(call.app(), call.viewer(), paging.cursor).await.map(ok)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LinkToken {
    /// The last part of the link.
    token: String,
}

/// Make a guest's entry your own
#[utoipa::path(tag = "Accounts", request_body = LinkToken, responses((status = 204)))]
#[post("/api/v1/me/claims")]
async fn claim_guest(call: Call) -> Reply {
    links::claim(call.app(), &call.caller, &Token(call.json::<LinkToken>()?.token)).await.map(done)
}

/// Accept an invitation to a tournament's staff
#[utoipa::path(tag = "Accounts", request_body = LinkToken, responses((status = 204)))]
#[post("/api/v1/me/invitations")]
async fn accept_invitation(call: Call) -> Reply {
    links::accept(call.app(), &call.caller, &Token(call.json::<LinkToken>()?.token)).await.map(drop).map(done)
}

/// See a player's public matches
#[utoipa::path(tag = "Accounts", params(("id" = PersonId, Path), Paging), responses((status = 200, body = PlayerView)))]
#[get("/api/v1/players/{id}")]
async fn get_player(call: Call, id: Path<PersonId>, paging: Query<Paging>) -> Reply {
    history::player(call.app(), *id, paging.cursor).await.map(ok)
}
