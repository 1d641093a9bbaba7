//! Series: the list, and each one's standings and settings.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;
use uuid::Uuid;

use super::page::{Page, Reply};
use crate::common::TournamentId;
use crate::service::Outcome;
use crate::service::history;
use crate::service::series::{self, SeriesSettings};
use crate::views::{Listing, SeriesSummary, SeriesView, TournamentDigest};

pub fn routes(config: &mut ServiceConfig) {
    config.service(all_series).service(one_series);
}

async fn save(page: &Page, id: Option<Uuid>) -> Outcome<SeriesSummary> {
    let ticked = page.form.prefixed("in-").filter_map(|(id, _)| id.parse().ok().map(TournamentId));
    let settings = SeriesSettings {
        name: page.form.text("name"),
        best: page.form.optional("best")?,
        tournaments: ticked.collect(),
    };
    series::save(page.app(), &page.caller, id, &settings).await
}

/// The tournaments that the form offers: those in the series already, and the viewer's latest.
async fn offered(page: &Page, held: &[TournamentDigest]) -> Outcome<Vec<TournamentDigest>> {
    let own = history::own_tournaments(page.app(), page.viewer(), None).await?.items;
    Ok(own
        .into_iter()
        .filter(|own| held.iter().all(|held| held.id != own.id))
        .chain(held.iter().rev().cloned())
        .collect())
}

#[derive(Template)]
#[template(path = "history/all_series.html")]
struct All<'a> {
    page: &'a Page,
    listing: Listing<SeriesSummary>,
    choices: Vec<TournamentDigest>,
}

#[route("/series", method = "GET", method = "POST")]
async fn all_series(mut page: Page) -> Reply {
    if page.posted {
        let outcome = save(&page, None).await;
        if let Some(made) = page.settle(outcome)? {
            return Ok(page.go(&format!("/series/{}", made.id), "The series is ready."));
        }
    }
    let listing = series::list(page.app(), None, page.query.optional("cursor")?).await?;
    page.show(&All { page: &page, listing, choices: offered(&page, &[]).await? })
}

#[derive(Template)]
#[template(path = "history/series.html")]
struct One<'a> {
    page: &'a Page,
    season: SeriesView,
    choices: Vec<TournamentDigest>,
}

#[route("/series/{id}", method = "GET", method = "POST")]
async fn one_series(mut page: Page, id: Path<Uuid>) -> Reply {
    if page.posted && page.deed() == "delete" {
        return series::delete(page.app(), &page.caller, *id)
            .await
            .map(|()| page.go("/series", "The series is deleted."));
    }
    if page.posted {
        let outcome = save(&page, Some(*id)).await;
        if page.settle(outcome)?.is_some() {
            return Ok(page.back("The series is saved."));
        }
    }
    let season = series::view(page.app(), page.viewer(), *id).await?;
    if !page.posted {
        page.form.set("name", &season.summary.name);
        season.summary.best.iter().for_each(|best| page.form.set("best", best));
        season.tournaments.iter().for_each(|held| page.form.set(format!("in-{}", held.id), "on"));
    }
    page.show(&One { page: &page, choices: offered(&page, &season.tournaments).await?, season })
}
