//! Public history: the searches, and the pages of players and cards.

use actix_web::get;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::PersonId;
use crate::rules::SetDigest;
use crate::service::history::{self, MatchSearch, Search};
use crate::service::players;
use crate::service::{Outcome, card_sets};
use crate::views::{
    CardHistory, HeadToHead, Listing, MatchSummary, PersonView, PlayerSummary, PlayerView, TournamentDigest,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(tournaments)
        .service(matches)
        .service(all_players)
        .service(one_player)
        .service(head_to_head)
        .service(one_card);
}

#[derive(Template)]
#[template(path = "history/tournaments.html")]
struct Tournaments<'a> {
    page: &'a Page,
    listing: Listing<TournamentDigest>,
}

#[get("/tournaments")]
async fn tournaments(page: Page) -> Reply {
    let status = page.query.has("status").then(|| page.query.word("status")).transpose()?;
    page.show(&Tournaments {
        page: &page,
        listing: history::tournaments(page.app(), &page.query.filled()?, status).await?,
    })
}

#[derive(Template)]
#[template(path = "history/matches.html")]
struct Matches<'a> {
    page: &'a Page,
    listing: Listing<MatchSummary>,
    /// Where to look for a guest, whom no search finds.
    events: Vec<TournamentDigest>,
}

#[get("/matches")]
async fn matches(page: Page) -> Reply {
    let search: Search = page.query.filled()?;
    let listing = history::matches(page.app(), &search, &page.query.filled()?).await?;
    let mut events = Vec::new();
    if listing.items.is_empty() && (page.query.has("player") || page.query.has("opponent")) {
        let unnamed = Search { player: None, cursor: None, ..search };
        events = history::tournaments(page.app(), &unnamed, None).await?.items;
    }
    page.show(&Matches { page: &page, listing, events })
}

#[derive(Template)]
#[template(path = "history/players.html")]
struct Players<'a> {
    page: &'a Page,
    listing: Listing<PlayerSummary>,
    /// Whom the chosen player is to be compared with.
    versus: Option<PersonId>,
}

#[get("/players")]
async fn all_players(page: Page) -> Reply {
    let versus = page.query.optional("versus")?.map(PersonId);
    page.show(&Players { page: &page, listing: players::search(page.app(), &page.query.filled()?).await?, versus })
}

#[derive(Template)]
#[template(path = "history/player.html")]
struct Player<'a> {
    page: &'a Page,
    player: PlayerView,
    listing: Listing<MatchSummary>,
}

async fn matches_of(page: &Page, id: PersonId, opponent: Option<PersonId>) -> Outcome<Listing<MatchSummary>> {
    let search = Search { player: Some(id.to_string()), cursor: page.query.optional("cursor")?, ..Search::default() };
    history::matches(
        page.app(),
        &search,
        &MatchSearch { opponent: opponent.map(|id| id.to_string()), tournament: None },
    )
    .await
}

#[get("/players/{id}")]
async fn one_player(page: Page, id: Path<PersonId>) -> Reply {
    let player = players::player(page.app(), *id).await?;
    page.show(&Player { page: &page, player, listing: matches_of(&page, *id, None).await? })
}

#[derive(Template)]
#[template(path = "history/versus.html")]
struct Versus<'a> {
    page: &'a Page,
    player: PersonView,
    met: HeadToHead,
    listing: Listing<MatchSummary>,
}

#[get("/players/{id}/versus/{opponent}")]
async fn head_to_head(page: Page, path: Path<(PersonId, PersonId)>) -> Reply {
    let (player, met) = players::head_to_head(page.app(), path.0, path.1).await?;
    page.show(&Versus { page: &page, player, met, listing: matches_of(&page, path.0, Some(path.1)).await? })
}

#[derive(Template)]
#[template(path = "history/card.html")]
struct Card<'a> {
    page: &'a Page,
    id: &'a SetDigest,
    set: crate::rules::CardSet,
    used: CardHistory,
}

#[get("/cards/{id}/{name}")]
async fn one_card(page: Page, path: Path<(SetDigest, String)>) -> Reply {
    let (set, used) = (
        card_sets::get(page.app(), &path.0).await?,
        crate::service::card_history::of(page.app(), &path.0, &path.1).await?,
    );
    page.show(&Card { page: &page, id: &path.0, set, used })
}
