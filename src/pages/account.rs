//! Signing up, in and out, and a person's own account.

use actix_web::web::ServiceConfig;
use actix_web::{post, route};
use askama::Template;

use super::page::{Page, Reply, unknown_deed};
use crate::accounts::Grant;
use crate::common::TournamentId;
use crate::service::accounts::{self, NewAccount, TokenView};
use crate::service::{Failure, Outcome, demo, history, personal_data};
use crate::views::TournamentDigest;

pub fn routes(config: &mut ServiceConfig) {
    config.service(sign_in).service(sign_up).service(sign_out).service(demo_sign_in).service(own_account);
}

#[derive(Template)]
#[template(path = "account/sign_in.html")]
struct SignIn<'a> {
    page: &'a Page,
}

#[route("/sign-in", method = "GET", method = "POST")]
async fn sign_in(mut page: Page) -> Reply {
    if page.posted {
        let outcome = accounts::check_password(page.app(), page.form.get("username"), page.form.get("password")).await;
        if let Some(account) = page.settle(outcome)? {
            page.switch_to(Some(account)).await?;
            return Ok(page.go(page.next(), ""));
        }
    }
    page.show(&SignIn { page: &page })
}

#[derive(Template)]
#[template(path = "account/sign_up.html")]
struct SignUp<'a> {
    page: &'a Page,
    is_open: bool,
}

#[route("/sign-up", method = "GET", method = "POST")]
async fn sign_up(mut page: Page) -> Reply {
    if page.posted {
        let [username, name, password] = ["username", "name", "password"].map(|field| page.form.text(field));
        let invitation = page.next().strip_prefix("/join/").map(str::to_owned);
        let outcome =
            accounts::sign_up(page.app(), page.viewer(), &NewAccount { username, name, password, invitation }).await;
        if let Some(account) = page.settle(outcome)? {
            page.switch_to(Some(account)).await?;
            return Ok(page.go(page.next(), "Your account is ready."));
        }
    } else if !page.viewer().has_account {
        // A guest's entry takes the account's name.
        let name = page.viewer().name.clone();
        page.form.set("name", name);
    }
    let is_open = page.next().starts_with("/join/") || accounts::is_registration_open(page.app()).await?;
    page.show(&SignUp { page: &page, is_open })
}

#[post("/sign-out")]
async fn sign_out(mut page: Page) -> Reply {
    page.switch_to(None).await?;
    Ok(page.go("/", "You are signed out."))
}

#[post("/demo/sign-in")]
async fn demo_sign_in(mut page: Page) -> Reply {
    page.site.demo.then_some(()).ok_or(Failure::NotFound("address"))?;
    let account = demo::account(page.app(), page.form.get("username")).await?;
    page.switch_to(Some(account)).await?;
    Ok(page.go("/", ""))
}

#[derive(Template)]
#[template(path = "account/account.html")]
struct Account<'a> {
    page: &'a Page,
    tokens: Vec<TokenView>,
    /// The tournaments that a token could be tied to.
    events: Vec<TournamentDigest>,
    /// A token that has just been made, and will not be shown again.
    fresh: Option<String>,
}

#[route("/account", method = "GET", method = "POST")]
async fn own_account(mut page: Page) -> Reply {
    page.caller.person()?;
    let mut fresh = None;
    if page.posted && page.deed() == "token" {
        let grant =
            Grant { scope: page.form.word("scope")?, tournament: page.form.optional("tournament")?.map(TournamentId) };
        let outcome = accounts::create_token(page.app(), page.caller.account()?, page.form.get("label"), grant).await;
        fresh = page.settle(outcome)?.and_then(|made| made.token);
    } else if page.posted && page.deed() == "erase" {
        let outcome = personal_data::erase_self(page.app(), &page.caller, page.form.get("password")).await;
        if page.settle(outcome)?.is_some() {
            return Ok(page.go("/", "Your name and your words are erased."));
        }
    } else if page.posted {
        let outcome = change(&mut page).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(said));
        }
    }
    let tokens = if page.viewer().has_account { accounts::tokens(page.app(), &page.caller).await? } else { Vec::new() };
    let events = history::own_tournaments(page.app(), page.viewer(), None).await?.items;
    page.show(&Account { page: &page, tokens, events, fresh })
}

async fn change(page: &mut Page) -> Outcome<&'static str> {
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    match page.deed() {
        "rename" => accounts::rename(app, caller, form.get("name")).await.map(|()| "Your name is changed."),
        "revoke" => {
            accounts::revoke_token(app, caller, form.required("token")?).await.map(|()| "The token is revoked.")
        }
        "leave" => {
            accounts::end_log_ins(app, caller).await?;
            page.switch_to(page.viewer().id).await.map(|()| "Your other devices are signed out.")
        }
        "password" => {
            accounts::change_password(app, caller, form.get("old"), form.get("new")).await?;
            page.switch_to(page.viewer().id)
                .await
                .map(|()| "Your password is changed, and your other devices are signed out.")
        }
        _ => unknown_deed(),
    }
}
