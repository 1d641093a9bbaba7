//! Accounts, tokens, and a person's own tournaments and matches.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, delete, get, post, put};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;
use uuid::Uuid;

use super::call::{Call, Paging, Reply, done, ok};
use crate::accounts::{Grant, Scope, Token};
use crate::common::{PersonId, TournamentId, Viewer};
use crate::service::accounts::{self, NewAccount, TokenView};
use crate::service::history;
use crate::service::personal_data::{self, PersonalData};
use crate::service::{Caller, claims, friendly, links};
use crate::views::LinkView;
use crate::views::{Listing, MatchSummary, TournamentDigest};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(create_account)
        .service(create_guest)
        .service(read_link)
        .service(create_token)
        .service(list_tokens)
        .service(revoke_token)
        .service(get_me)
        .service(rename)
        .service(change_password)
        .service(list_own_tournaments)
        .service(list_own_matches)
        .service(end_log_ins)
        .service(reset_password)
        .service(get_own_data)
        .service(erase_self)
        .service(claim_guest)
        .service(accept_invitation);
}

#[derive(Serialize, ToSchema)]
struct SignedUp {
    id: PersonId,
    /// Send it as `Authorization: Bearer`.
    token: Option<String>,
}

/// Create an account
#[utoipa::path(tag = "Accounts", request_body = NewAccount, responses((status = 201, body = SignedUp)), security(()))]
#[post("/api/v1/accounts")]
async fn create_account(call: Call) -> Reply {
    // A guest's entry is claimed apart, so only an administrator's token counts here.
    let by = Viewer { is_admin: call.viewer().is_admin, ..Viewer::default() };
    signed_up(&call, accounts::sign_up(call.app(), &by, &call.json()?).await?, "First token").await
}

async fn signed_up(call: &Call, id: PersonId, label: &str) -> Reply {
    let token = accounts::create_token(call.app(), id, label, Grant::default()).await?.token;
    Ok(HttpResponse::Created().json(SignedUp { id, token }))
}

/// Become a guest, who can open a friendly or practice match with `seated`
#[utoipa::path(tag = "Accounts", request_body = NewName, responses((status = 201, body = SignedUp)), security(()))]
#[post("/api/v1/guests")]
async fn create_guest(call: Call) -> Reply {
    let guest = friendly::newcomer(call.app(), &call.json::<NewName>()?.name).await?;
    let id = Caller::from(guest).person()?;
    Ok(HttpResponse::Created().json(SignedUp { id, token: Some(friendly::own_link(call.app(), id).await?.0) }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"label": "Scoreboard", "scope": "read"}))]
struct NewToken {
    #[serde(default)]
    label: String,
    #[serde(default)]
    scope: Scope,
    /// Makes it good for this tournament and its matches alone.
    tournament: Option<TournamentId>,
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
    let NewToken { label, scope, tournament, username, password } = call.json()?;
    let account = match username.zip(password) {
        Some((username, password)) => accounts::check_password(call.app(), &username, &password).await?,
        None => call.caller.account()?,
    };
    Ok(HttpResponse::Created()
        .json(accounts::create_token(call.app(), account, &label, Grant { scope, tournament }).await?))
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

/// See what a guest's, reset or invitation link is for, without using it
#[utoipa::path(tag = "Accounts", request_body = LinkToken, responses((status = 200, body = LinkView)), security(()))]
#[post("/api/v1/links/preview")]
async fn read_link(call: Call) -> Reply {
    links::purpose(call.app(), &Token(call.json::<LinkToken>()?.token)).await.map(ok)
}

/// Make a guest's entry your own
#[utoipa::path(tag = "Accounts", request_body = LinkToken, responses((status = 204)))]
#[post("/api/v1/me/claims")]
async fn claim_guest(call: Call) -> Reply {
    claims::claim(call.app(), &call.caller, &Token(call.json::<LinkToken>()?.token)).await.map(done)
}

#[derive(Serialize, ToSchema)]
struct Joined {
    /// Null if the link made you an administrator.
    tournament: Option<TournamentId>,
}

/// Accept an invitation to a tournament's staff
#[utoipa::path(tag = "Accounts", request_body = LinkToken, responses((status = 200, body = Joined)))]
#[post("/api/v1/me/invitations")]
async fn accept_invitation(call: Call) -> Reply {
    let tournament = links::accept(call.app(), &call.caller, &Token(call.json::<LinkToken>()?.token)).await?;
    Ok(ok(Joined { tournament }))
}

/// End your log-ins on every device
#[utoipa::path(tag = "Accounts", responses((status = 204)))]
#[delete("/api/v1/me/log-ins")]
async fn end_log_ins(call: Call) -> Reply {
    accounts::end_log_ins(call.app(), &call.caller).await.map(done)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PasswordReset {
    /// The last part of the link.
    token: String,
    password: String,
}

/// Set a password with a reset link
#[utoipa::path(tag = "Accounts", request_body = PasswordReset, responses((status = 201, body = SignedUp)), security(()))]
#[post("/api/v1/password-resets")]
async fn reset_password(call: Call) -> Reply {
    let PasswordReset { token, password } = call.json()?;
    signed_up(&call, accounts::reset_password(call.app(), &Token(token), &password).await?, "After a reset").await
}

/// Download what this site holds about you
#[utoipa::path(tag = "Accounts", responses((status = 200, body = PersonalData)), security(("token" = [])))]
#[get("/api/v1/me/data")]
async fn get_own_data(call: Call) -> Reply {
    personal_data::gather(call.app(), &call.caller).await.map(ok)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OwnErasure {
    /// A guest has none, and sends it empty.
    password: String,
}

/// Erase your name, your account and all that you wrote
///
/// It cannot be undone. Results stay, under no name.
#[utoipa::path(tag = "Accounts", request_body = OwnErasure, responses((status = 204)))]
#[post("/api/v1/me/erasure")]
async fn erase_self(call: Call) -> Reply {
    call.caller.person()?;
    personal_data::erase_self(call.app(), &call.caller, &call.json::<OwnErasure>()?.password).await.map(done)
}
