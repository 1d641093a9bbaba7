//! A tournament's webhooks, each with its latest deliveries.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply, unknown_deed};
use crate::common::TournamentId;
use crate::service::webhooks::{self, DeliveryView, NewWebhook, WebhookView};
use crate::service::{Outcome, tournaments};
use crate::views::{Topic, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(all_webhooks);
}

#[derive(Template)]
#[template(path = "tournament/webhooks.html")]
struct Webhooks<'a> {
    page: &'a Page,
    t: TournamentView,
    hooks: Vec<(WebhookView, Vec<DeliveryView>)>,
    /// The secret of one that has just been made.
    secret: Option<String>,
}

#[route("/tournaments/{id}/webhooks", method = "GET", method = "POST")]
async fn all_webhooks(mut page: Page, id: Path<TournamentId>) -> Reply {
    let mut secret = None;
    if page.posted && page.deed() == "add" {
        let topics = Some(Topic::USUAL.into_iter().filter(|topic| page.form.has(topic.id())).collect());
        let new = NewWebhook { url: page.form.text("url"), topics, discord: page.form.has("discord") };
        let outcome = webhooks::create(page.app(), page.viewer(), *id, &new, &page.base_url).await;
        match page.settle(outcome)? {
            Some(made) if made.discord => return Ok(page.back("The webhook is ready. Send it a test.")),
            Some(made) => (secret, page.form) = (made.secret, super::form::Form::default()),
            None => {}
        }
    } else if page.posted {
        return change(&page, *id).await.map(|said| page.back(said));
    }
    if page.problem.is_none() {
        Topic::USUAL.iter().for_each(|topic| page.form.set(topic.id(), "on"));
    }
    let mut hooks = Vec::new();
    for hook in webhooks::list(page.app(), page.viewer(), *id).await? {
        let log = webhooks::log(page.app(), page.viewer(), *id, hook.id, None).await?;
        hooks.push((hook, log.items));
    }
    page.show(&Webhooks {
        page: &page,
        t: tournaments::scene(page.app(), page.viewer(), *id).await?.view(),
        hooks,
        secret,
    })
}

async fn change(page: &Page, id: TournamentId) -> Outcome<&'static str> {
    let (app, viewer, hook) = (page.app(), page.viewer(), page.form.required("webhook")?);
    match (page.deed(), page.form.optional("again")?) {
        (_, Some(delivery)) => {
            webhooks::send_again(app, viewer, id, hook, delivery).await.map(|()| "It is being sent again.")
        }
        ("test", _) => {
            webhooks::send_test(app, viewer, id, hook).await.map(|()| "A test is on its way. Reload to see the answer.")
        }
        ("remove", _) => webhooks::delete(app, viewer, id, hook).await.map(|()| "The webhook is removed."),
        _ => unknown_deed(),
    }
}
