//! Matches outside a tournament: opening one, and importing a game.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{post, route};
use askama::Template;

use super::hall::Code;
use super::page::{Page, Reply};
use crate::common::MatchId;
use crate::http::tokens;
use crate::matches::Terms;
use crate::rules::SetDigest;
use crate::service::friendly::{self, Friendly};
use crate::service::{Outcome, card_sets, matches};
use crate::views::{MatchView, SetSummary};

pub fn routes(config: &mut ServiceConfig) {
    config.service(new_match).service(import).service(seat_links);
}

fn chosen_set(page: &Page) -> Option<SetDigest> {
    page.form.has("cards").then(|| SetDigest(page.form.text("cards")))
}

#[derive(Template)]
#[template(path = "match/new.html")]
struct New<'a> {
    page: &'a Page,
    sets: Vec<SetSummary>,
}

#[route("/matches/new", method = "GET", method = "POST")]
async fn new_match(mut page: Page) -> Reply {
    if page.posted {
        let outcome = open(&mut page).await;
        match page.settle(outcome)? {
            Some(id) if page.deed() == "practice" => return Ok(page.go(&format!("/matches/{id}/play"), "")),
            Some(id) => return show_links(&page, id).await,
            None => {}
        }
    }
    if page.query.is("mode", "table") && !page.posted {
        page.form.set("mode", "table");
    }
    if page.deed() == "practice" || !page.posted {
        page.form.set("bank_minutes", Terms::USUAL_BANK_MINUTES);
    }
    page.show(&New { page: &page, sets: card_sets::list(page.app()).await? })
}

async fn open(page: &mut Page) -> Outcome<MatchId> {
    let (form, practice) = (&page.form, page.deed() == "practice");
    let guests = form.prefixed("guest-").map(|(_, name)| name.to_owned()).filter(|name| !name.trim().is_empty());
    let friendly = Friendly {
        game: form.word("game")?,
        best_of: form.optional("best_of")?.unwrap_or(1),
        cards: chosen_set(page),
        online: !form.is("mode", "table"),
        bank_minutes: form.optional("bank_minutes")?,
        seated: !form.has("watching"),
        guests: guests.collect(),
        practice_opponents: if practice { form.optional("opponents")?.unwrap_or(1) } else { 0 },
    };
    if page.viewer().id.is_none() {
        let newcomer = friendly::newcomer(page.app(), if practice { "Newcomer" } else { form.get("name") }).await?;
        page.switch_to(newcomer.id).await?;
        page.caller.viewer = newcomer;
    }
    Ok(MatchId(friendly::create(page.app(), &page.caller, &friendly).await?.stream))
}

#[derive(Template)]
#[template(path = "match/links.html")]
struct Links<'a> {
    page: &'a Page,
    m: MatchView,
    codes: Vec<Code>,
}

/// Links are stored hashed, so showing them means making new ones.
#[post("/matches/{id}/links")]
async fn seat_links(page: Page, id: Path<MatchId>) -> Reply {
    show_links(&page, *id).await
}

async fn show_links(page: &Page, id: MatchId) -> Reply {
    let tokens = friendly::seat_tokens(page.app(), &page.caller, id).await?.into_values();
    let codes = tokens.map(|(name, token)| Code::new(name, tokens::guest_link(&page.base_url, &token))).collect();
    page.show(&Links { page, m: matches::scene(page.app(), page.viewer(), id).await?.view(), codes })
}

#[derive(Template)]
#[template(path = "match/import.html")]
struct Import<'a> {
    page: &'a Page,
    sets: Vec<SetSummary>,
}

#[route("/matches/import", method = "GET", method = "POST")]
async fn import(mut page: Page) -> Reply {
    page.caller.account()?;
    if page.posted {
        let outcome = async {
            let text = page.form.pasted_or_uploaded()?;
            friendly::import(page.app(), &page.caller, &text, chosen_set(&page).as_ref()).await
        }
        .await;
        if let Some(receipt) = page.settle(outcome)? {
            return Ok(
                page.go(&format!("/matches/{}/games/1", receipt.stream), "The game is legal, and in the record.")
            );
        }
    }
    page.show(&Import { page: &page, sets: card_sets::list(page.app()).await? })
}
