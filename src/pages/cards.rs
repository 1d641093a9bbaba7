//! Card sets: browsing and uploading.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{get, route};
use askama::Template;

use super::page::{Page, Reply};
use crate::rules::SetDigest;
use crate::service::card_sets;
use crate::views::{CardSetView, SetSummary};

pub fn routes(config: &mut ServiceConfig) {
    config.service(all_sets).service(one_set);
}

#[derive(Template)]
#[template(path = "cards/sets.html")]
struct Sets<'a> {
    page: &'a Page,
    sets: Vec<SetSummary>,
}

#[route("/cards", method = "GET", method = "POST")]
async fn all_sets(mut page: Page) -> Reply {
    if page.posted {
        let outcome = async {
            let text = page.form.pasted_or_uploaded()?;
            card_sets::upload(page.app(), &page.caller, &text).await
        }
        .await;
        if let Some(set) = page.settle(outcome)? {
            return Ok(
                page.go(&format!("/cards/{}", set.id.0), "The set is ready. Choose it in a tournament's settings.")
            );
        }
    }
    page.show(&Sets { page: &page, sets: card_sets::list(page.app()).await? })
}

#[derive(Template)]
#[template(path = "cards/set.html")]
struct Set<'a> {
    page: &'a Page,
    set: CardSetView,
}

#[get("/cards/{id}")]
async fn one_set(page: Page, id: Path<SetDigest>) -> Reply {
    page.show(&Set { page: &page, set: card_sets::view(page.app(), &id).await? })
}
