//! What a guest's link, an invitation and a reset link open.
//! Opening one changes nothing, since chat apps open links to preview them.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply};
use crate::accounts::Token;
use crate::matches::Role;
use crate::service::{accounts, claims, history, links};

pub fn routes(config: &mut ServiceConfig) {
    config.service(guest).service(join).service(reset);
}

#[derive(Template)]
#[template(path = "account/guest.html")]
struct Guest<'a> {
    page: &'a Page,
    name: String,
}

#[route("/guest/{token}", method = "GET", method = "POST")]
async fn guest(mut page: Page, token: Path<String>) -> Reply {
    let token = Token(token.into_inner());
    let holder = links::guest_of(page.app(), &token).await?;
    let tournament = history::own_tournaments(page.app(), &holder, None)
        .await?
        .items
        .first()
        .map(|own| format!("/tournaments/{}", own.id));
    let friendly = history::own_matches(page.app(), &holder, None)
        .await?
        .items
        .first()
        .map(|own| format!("/matches/{}{}", own.id, if own.online { "/play" } else { "" }));
    let home = tournament.or(friendly).unwrap_or_else(|| "/".to_owned());
    if page.posted && page.deed() == "claim" {
        let outcome = claims::claim(page.app(), &page.caller, &token).await;
        if page.settle(outcome)?.is_some() {
            return Ok(page.go(&home, "The entry is now yours."));
        }
    } else if page.posted {
        page.switch_to(holder.id).await?;
        return Ok(page.go(&home, ""));
    } else if page.viewer().id == holder.id {
        return Ok(page.go(&home, ""));
    }
    page.show(&Guest { page: &page, name: holder.name })
}

#[derive(Template)]
#[template(path = "account/invitation.html")]
struct Invitation<'a> {
    page: &'a Page,
    /// The tournament and role, or `None` for the site's administrator.
    offer: Option<(String, Role)>,
}

#[route("/join/{token}", method = "GET", method = "POST")]
async fn join(mut page: Page, token: Path<String>) -> Reply {
    let token = Token(token.into_inner());
    if page.posted {
        let outcome = links::accept(page.app(), &page.caller, &token).await;
        match page.settle(outcome)? {
            Some(Some(id)) => return Ok(page.go(&format!("/tournaments/{id}/desk"), "You are on the staff.")),
            Some(None) => return Ok(page.go("/", "You are this site's administrator.")),
            None => {}
        }
    }
    page.show(&Invitation { page: &page, offer: links::offer(page.app(), &token).await? })
}

#[derive(Template)]
#[template(path = "account/reset.html")]
struct Reset<'a> {
    page: &'a Page,
    name: String,
}

#[route("/reset/{token}", method = "GET", method = "POST")]
async fn reset(mut page: Page, token: Path<String>) -> Reply {
    let token = Token(token.into_inner());
    if page.posted {
        let outcome = accounts::reset_password(page.app(), &token, page.form.get("password")).await;
        if let Some(account) = page.settle(outcome)? {
            page.switch_to(Some(account)).await?;
            return Ok(page.go("/account", "Your password is changed. Revoke any token that you do not know."));
        }
    }
    page.show(&Reset { page: &page, name: accounts::holder_of_reset(page.app(), &token).await?.name })
}
