//! Signing up, in and out, and a person's own account.

use actix_web::web::ServiceConfig;
use actix_web::{post, route};
use askama::Template;

use super::page::{Page, Reply, unknown_deed};
use crate::service::accounts::{self, TokenView};
use crate::service::{Failure, Outcome, demo};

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
}

#[route("/sign-up", method = "GET", method = "POST")]
async fn sign_up(mut page: Page) -> Reply {
    if page.posted {
        let form = &page.form;
        let outcome =
            accounts::sign_up(page.app(), page.viewer(), form.get("username"), form.get("name"), form.get("password"))
                .await;
        if let Some(account) = page.settle(outcome)? {
            page.switch_to(Some(account)).await?;
            return Ok(page.go(page.next(), "Your account is ready."));
        }
    }
    page.show(&SignUp { page: &page })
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
    /// A token that has just been made, and will not be shown again.
    fresh: Option<String>,
}

#[route("/account", method = "GET", method = "POST")]
async fn own_account(mut page: Page) -> Reply {
    page.caller.person()?;
    let mut fresh = None;
    if page.posted && page.deed() == "token" {
        let outcome = accounts::create_token(page.app(), page.caller.account()?, page.form.get("label")).await;
        fresh = page.settle(outcome)?.and_then(|made| made.token);
    } else if page.posted {
        let outcome = change(&mut page).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(said));
        }
    }
    let tokens = if page.viewer().has_account { accounts::tokens(page.app(), &page.caller).await? } else { Vec::new() };
    page.show(&Account { page: &page, tokens, fresh })
}

async fn change(page: &mut Page) -> Outcome<&'static str> {
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    match page.deed() {
        "rename" => accounts::rename(app, caller, form.get("name")).await.map(|()| "Your name is changed."),
        "revoke" => {
            accounts::revoke_token(app, caller, form.required("token")?).await.map(|()| "The token is revoked.")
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
