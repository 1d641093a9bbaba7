//! Matches outside a tournament: opening one, and importing a game.

use actix_web::route;
use actix_web::web::ServiceConfig;
use askama::Template;

use super::hall::Code;
use super::page::{Page, Reply};
use crate::common::MatchId;
use crate::rules::SetDigest;
use crate::service::friendly::{self, Friendly};
use crate::service::{Outcome, card_sets};
use crate::views::SetSummary;

pub fn routes(config: &mut ServiceConfig) {
    config.service(new_match).service(import);
}

fn chosen_set(page: &Page) -> Option<SetDigest> {
    page.form.has("cards").then(|| SetDigest(page.form.text("cards")))
}

#[derive(Template)]
#[template(path = "match/new.html")]
struct New<'a> {
    page: &'a Page,
    sets: Vec<SetSummary>,
    opened: Option<(MatchId, Vec<Code>)>,
}

#[route("/matches/new", method = "GET", method = "POST")]
async fn new_match(mut page: Page) -> Reply {
    page.caller.account()?;
    let outcome = if page.posted { open(&page).await.map(Some) } else { Ok(None) };
    let opened = page.settle(outcome)?.flatten();
    page.show(&New { page: &page, sets: card_sets::list(page.app()).await?, opened })
}

async fn open(page: &Page) -> Outcome<(MatchId, Vec<Code>)> {
    let guests =
        page.form.prefixed("guest-").map(|(_, name)| name.to_owned()).filter(|name| !name.trim().is_empty()).collect();
    let friendly = Friendly {
        game: page.form.word("game")?,
        best_of: page.form.required("best_of")?,
        guests,
        cards: chosen_set(page),
    };
    let id = MatchId(friendly::create(page.app(), &page.caller, &friendly).await?.stream);
    let tokens = friendly::seat_tokens(page.app(), &page.caller, id).await?;
    Ok((
        id,
        tokens.into_values().map(|(name, token)| Code::new(name, super::guest_link(&page.base_url, &token))).collect(),
    ))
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
