//! The deck builder, and saved decks. The list being built is in the address, so it outlasts a reload and needs no account.

use actix_web::route;
use actix_web::web::ServiceConfig;
use askama::Template;

use super::page::{Page, Reply};
use crate::common::TournamentId;
use crate::rules::{CardSet, GameKind, Name, SetDigest};
use crate::service::decks::{self, Pick, SavedDeck};
use crate::service::{card_sets, tournaments};
use crate::views::{CardSetView, ListCheck, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(saved_decks).service(builder);
}

#[derive(Template)]
#[template(path = "cards/decks.html")]
struct Decks<'a> {
    page: &'a Page,
    decks: Vec<SavedDeck>,
}

#[route("/decks", method = "GET", method = "POST")]
async fn saved_decks(page: Page) -> Reply {
    if page.posted {
        decks::delete(page.app(), &page.caller, page.form.required("deck")?).await?;
        return Ok(page.back("The deck is deleted."));
    }
    page.show(&Decks { page: &page, decks: decks::saved(page.app(), page.viewer()).await? })
}

#[derive(Template)]
#[template(path = "cards/builder.html")]
struct Builder<'a> {
    page: &'a Page,
    set: CardSetView,
    check: ListCheck,
    /// The tournament that the deck is for.
    t: Option<TournamentView>,
}

#[route("/decks/build", method = "GET", method = "POST")]
async fn builder(mut page: Page) -> Reply {
    let t = match page.form.optional("tournament")? {
        Some(id) => Some(tournaments::scene(page.app(), page.viewer(), TournamentId(id)).await?.view()),
        None => None,
    };
    let named = t
        .as_ref()
        .and_then(|t| t.settings.cards.clone())
        .or(page.form.has("cards").then(|| SetDigest(page.form.text("cards"))));
    let id = named.unwrap_or_else(|| CardSet::shipped(GameKind::LandFight).digest.clone());
    if page.posted {
        let outcome = decks::save(page.app(), &page.caller, page.form.get("name"), &id, page.form.get("list")).await;
        if page.settle(outcome)?.is_some() {
            return Ok(page.go("/decks", "The deck is saved."));
        }
    }
    let buttons =
        [("add", false, true), ("remove", false, false), ("add-side", true, true), ("remove-side", true, false)];
    let pressed = buttons.into_iter().find(|(button, ..)| page.form.has(button));
    let pick = pressed.map(|(button, side, add)| Pick { card: page.form.get(button), side, add });
    let banned: Vec<Name> = t.iter().flat_map(|t| &t.settings.banned).map(|card| card.as_str().into()).collect();
    let check = decks::build(&card_sets::get(page.app(), &id).await?, &banned, page.form.get("list"), pick)?;
    page.show(&Builder { page: &page, set: card_sets::view(page.app(), &id).await?, check, t })
}
