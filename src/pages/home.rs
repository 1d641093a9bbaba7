//! The front page, which leads with whatever its visitor is due to do, and the rules.

use std::cmp::Reverse;

use actix_web::get;
use actix_web::web::ServiceConfig;
use askama::Template;

use super::page::{Page, Reply};
use crate::rules::Rule;
use crate::service::history::{self, MatchSearch, Search};
use crate::service::{demo, tournaments};
use crate::views::{DeskView, Listing, MatchSummary, TournamentDigest, TournamentView};

const GLIMPSE: usize = 6;

pub fn routes(config: &mut ServiceConfig) {
    config.service(home).service(rules);
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    page: &'a Page,
    playing: Vec<MatchSummary>,
    desks: Vec<(TournamentView, DeskView)>,
    own: Vec<TournamentDigest>,
    public: Listing<TournamentDigest>,
    results: Vec<MatchSummary>,
    demo_roles: &'static [(&'static str, &'static str, &'static str)],
}

#[get("/")]
async fn home(page: Page) -> Reply {
    let (app, viewer) = (page.app(), page.viewer());
    let mut playing = history::own_matches(app, viewer, None).await?.items;
    playing.retain(|summary| summary.result.is_none());
    let mut own = history::own_tournaments(app, viewer, None).await?.items;
    let mut public = history::tournaments(app, &Search::default(), None).await?;
    public.items.retain(|other| own.iter().all(|own| own.id != other.id));
    public.items.truncate(2 * GLIMPSE);
    let desks = tournaments::own_desks(app, viewer, &own).await?;
    own.retain(|own| desks.iter().all(|(desk, _)| desk.summary.id != own.id));
    let mut results = history::matches(app, &Search::default(), &MatchSearch::default()).await?.items;
    results.retain(|summary| summary.result.is_some());
    results.sort_by_key(|summary| Reverse(summary.finished_at));
    results.truncate(GLIMPSE);
    let demo_roles: &[_] = if page.site.demo { &demo::ROLES } else { &[] };
    page.show(&Home { page: &page, playing, desks, own, public, results, demo_roles })
}

#[derive(Template)]
#[template(path = "rules.html")]
struct Rules<'a> {
    page: &'a Page,
    rules: &'static [Rule],
}

#[get("/rules")]
async fn rules(page: Page) -> Reply {
    page.show(&Rules { page: &page, rules: Rule::ALL })
}
