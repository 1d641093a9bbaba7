//! The front page, the public lists, a player's history and the rules.

use actix_web::get;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::PersonId;
use crate::rules::Rule;
use crate::service::demo;
use crate::service::history::{self, Listing, PlayerView};
use crate::views::{MatchSummary, TournamentDigest};

pub fn routes(config: &mut ServiceConfig) {
    config.service(home).service(tournaments).service(matches).service(player_history).service(rules);
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    page: &'a Page,
    playing: Vec<MatchSummary>,
    own: Vec<TournamentDigest>,
    public: Listing<TournamentDigest>,
    demo_roles: &'static [(&'static str, &'static str, &'static str)],
}

#[get("/")]
async fn home(page: Page) -> Reply {
    let mut playing = history::own_matches(page.app(), page.viewer(), None).await?.items;
    playing.retain(|summary| summary.result.is_none());
    let own = history::own_tournaments(page.app(), page.viewer(), None).await?.items;
    let mut public = history::tournaments(page.app(), None, None).await?;
    public.items.retain(|other| own.iter().all(|own| own.id != other.id));
    page.show(&Home { page: &page, playing, own, public, demo_roles: if page.site.demo { &demo::ROLES } else { &[] } })
}

#[derive(Template)]
#[template(path = "tournaments.html")]
struct Tournaments<'a> {
    page: &'a Page,
    listing: Listing<TournamentDigest>,
}

#[get("/tournaments")]
async fn tournaments(page: Page) -> Reply {
    let status = page.query.has("status").then(|| page.query.word("status")).transpose()?;
    let listing = history::tournaments(page.app(), status, page.query.optional("cursor")?).await?;
    page.show(&Tournaments { page: &page, listing })
}

#[derive(Template)]
#[template(path = "matches.html")]
struct Matches<'a> {
    page: &'a Page,
    listing: Listing<MatchSummary>,
}

#[get("/matches")]
async fn matches(page: Page) -> Reply {
    page.show(&Matches { page: &page, listing: history::matches(page.app(), page.query.optional("cursor")?).await? })
}

#[derive(Template)]
#[template(path = "player.html")]
struct Player<'a> {
    page: &'a Page,
    view: PlayerView,
}

#[get("/players/{id}")]
async fn player_history(page: Page, id: Path<PersonId>) -> Reply {
    page.show(&Player { page: &page, view: history::player(page.app(), *id, page.query.optional("cursor")?).await? })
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
