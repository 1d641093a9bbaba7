//! Creating a tournament, changing its settings, and its staff.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply, unknown_deed};
use super::settings_form;
use crate::common::{PersonId, TournamentId};
use crate::http::tokens;
use crate::matches::Role;
use crate::service::{Outcome, card_sets, entries, links, tournaments};
use crate::tournament::Command;
use crate::views::{self, SetSummary, Settings, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(create).service(revise).service(staff);
}

#[derive(Template)]
#[template(path = "tournament/new.html")]
struct New<'a> {
    page: &'a Page,
    templates: Vec<views::Template>,
    sets: Vec<SetSummary>,
}

#[route("/tournaments/new", method = "GET", method = "POST")]
async fn create(mut page: Page) -> Reply {
    page.caller.account()?;
    let templates = views::Template::all();
    if page.posted {
        let outcome =
            async { tournaments::create(page.app(), &page.caller, &settings_form::read(&page.form)?).await }.await;
        if let Some(receipt) = page.settle(outcome)? {
            return Ok(page.go(&format!("/tournaments/{}/desk", receipt.stream), "The tournament is created."));
        }
    } else if let Some(past) = page.query.optional("copy")? {
        let settings = tournaments::scene(page.app(), page.viewer(), TournamentId(past)).await?.view().settings;
        page.form = settings_form::write(&Settings { starts_local: None, ..settings });
    } else if let Some(template) =
        templates.iter().find(|template| template.id == page.query.get("template")).or(templates.first())
    {
        page.form = settings_form::write(&Settings { time_zone: String::new(), ..template.settings.clone() });
    }
    page.show(&New { page: &page, templates, sets: card_sets::list(page.app()).await? })
}

#[derive(Template)]
#[template(path = "tournament/settings.html")]
struct Revise<'a> {
    page: &'a Page,
    t: TournamentView,
    sets: Vec<SetSummary>,
}

#[route("/tournaments/{id}/settings", method = "GET", method = "POST")]
async fn revise(mut page: Page, id: Path<TournamentId>) -> Reply {
    let t = tournaments::staff_scene(page.app(), page.viewer(), *id, Role::Organizer).await?.view();
    if page.posted {
        let outcome =
            async { tournaments::revise(page.app(), &page.caller, *id, &settings_form::read(&page.form)?).await }.await;
        if page.settle(outcome)?.is_some() {
            return Ok(page.back("The settings are saved."));
        }
    } else {
        page.form = settings_form::write(&t.settings);
    }
    page.show(&Revise { page: &page, t, sets: card_sets::list(page.app()).await? })
}

#[derive(Template)]
#[template(path = "tournament/staff.html")]
struct Staff<'a> {
    page: &'a Page,
    t: TournamentView,
    invitation: Option<super::hall::Code>,
}

#[route("/tournaments/{id}/staff", method = "GET", method = "POST")]
async fn staff(mut page: Page, id: Path<TournamentId>) -> Reply {
    let t = tournaments::staff_scene(page.app(), page.viewer(), *id, Role::Organizer).await?.view();
    let mut invitation = None;
    if page.posted && page.deed() == "invite" {
        let role: Role = page.form.word("role")?;
        let token = links::invite(page.app(), &page.caller, *id, role).await?;
        invitation =
            Some(super::hall::Code::new(format!("Join as {role}"), tokens::invitation_link(&page.base_url, &token)));
    } else if page.posted {
        let outcome = change_staff(&page, *id).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(said));
        }
    }
    page.show(&Staff { page: &page, t, invitation })
}

async fn change_staff(page: &Page, id: TournamentId) -> Outcome<&'static str> {
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    match page.deed() {
        "appoint" => entries::appoint(app, caller, id, form.get("username"), form.word("role")?)
            .await
            .map(|_| "They are on the staff."),
        "dismiss" => {
            let dismissal = Command::GiveRole { person: PersonId(form.required("person")?), role: None };
            tournaments::command(app, caller, id, dismissal).await.map(|_| "They are off the staff.")
        }
        _ => unknown_deed(),
    }
}
