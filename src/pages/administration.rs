//! The administrator's page.

use actix_web::route;
use actix_web::web::ServiceConfig;
use askama::Template;

use super::page::{Page, Reply, unknown_deed};
use crate::common::{PersonId, TournamentId};
use crate::http::tokens;
use crate::service::administration::{Administrator, FoundPerson, SiteSettings};
use crate::views::Listing;

pub fn routes(config: &mut ServiceConfig) {
    config.service(administer);
}

#[derive(Template)]
#[template(path = "account/administration.html")]
struct Administration<'a> {
    page: &'a Page,
    settings: SiteSettings,
    people: Listing<FoundPerson>,
    reset: Option<String>,
}

#[route("/admin", method = "GET", method = "POST")]
async fn administer(page: Page) -> Reply {
    let (admin, form, deed) = (Administrator::check(page.app(), &page.caller)?, &page.form, page.deed());
    let reset = match deed {
        _ if !page.posted => None,
        "reset" => Some(tokens::reset_link(&page.base_url, &admin.reset_link(form.get("username")).await?)),
        "open" | "close" => {
            return admin.set(&SiteSettings { open_registration: deed == "open" }).await.map(|()| page.back(""));
        }
        "hide" | "allow" => {
            let person = PersonId(form.required("id")?);
            let said = if deed == "hide" { "The name is hidden." } else { "They can be given a new name." };
            return admin
                .hide_name(person, deed == "hide")
                .await
                .map(|()| page.go(&format!("/admin?q={person}"), said));
        }
        "erase" => return admin.erase(PersonId(form.required("id")?)).await.map(|()| page.back("They are erased.")),
        "hide-event" | "show-event" => {
            let id = TournamentId(form.required("id")?);
            return admin
                .hide_tournament(id, deed == "hide-event")
                .await
                .map(|_| page.go(&format!("/tournaments/{id}"), ""));
        }
        _ => return unknown_deed(),
    };
    let people = if page.query.has("q") {
        admin.people(page.query.get("q"), page.query.optional("cursor")?).await?
    } else {
        Listing::whole(Vec::new())
    };
    page.show(&Administration { page: &page, settings: admin.settings().await?, people, reset })
}
