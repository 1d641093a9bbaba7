//! Card sets: browsing them, making one from a file or a form, and adopting a tournament's write-ins.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::form::Form;
use super::page::{Page, Reply};
use crate::common::TournamentId;
use crate::rules::{CardRow, CardSet, GameKind, SetDigest};
use crate::service::{Outcome, card_sets, write_ins};
use crate::views::{CardSetView, SetSummary, TournamentView, WrittenCard};

pub fn routes(config: &mut ServiceConfig) {
    config.service(all_sets).service(one_set).service(adopt_write_ins);
}

/// The fields of `ui::card_fields`.
pub(super) fn written_card(form: &Form) -> Outcome<CardRow> {
    let face = ["kind", "type", "strength"].map(|field| form.get(field)).join(" ");
    Ok(WrittenCard { name: form.text("card"), face, text: form.text("words") }.row()?)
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
        let outcome = make_set(&mut page).await;
        if let Some(set) = page.settle(outcome)? {
            return Ok(
                page.go(&format!("/cards/{}", set.id.0), "The set is ready. Choose it in a tournament's settings.")
            );
        }
    }
    page.show(&Sets { page: &page, sets: card_sets::list(page.app()).await? })
}

async fn make_set(page: &mut Page) -> Outcome<SetSummary> {
    let text = page.form.pasted_or_uploaded()?;
    // The form hides the fields that only a deck's cards have, but still sends them.
    if page.deed() == "begin" && !page.form.word::<GameKind>("game")?.has_decks() {
        page.form.set("kind", "Land");
        page.form.set("type", "");
    }
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    match page.deed() {
        "begin" => card_sets::begin(app, caller, form.word("game")?, form.get("name"), written_card(form)?).await,
        _ if CardSet::is_toml(&text) => card_sets::upload(app, caller, &text).await,
        _ => card_sets::import_sheet(app, caller, &text, form.word("game")?, form.get("name")).await,
    }
}

#[derive(Template)]
#[template(path = "cards/set.html")]
struct Set<'a> {
    page: &'a Page,
    set: CardSetView,
}

#[route("/cards/{id}", method = "GET", method = "POST")]
async fn one_set(mut page: Page, id: Path<SetDigest>) -> Reply {
    if page.posted {
        let outcome =
            async { card_sets::add_cards(page.app(), &page.caller, &id, &[written_card(&page.form)?]).await }.await;
        if let Some(set) = page.settle(outcome)? {
            let query =
                serde_urlencoded::to_string([("q", page.form.get("card")), ("adding", "on")]).unwrap_or_default();
            return Ok(
                page.go(&format!("/cards/{}?{query}", set.id.0), &format!("The card is in version {}.", set.version))
            );
        }
    }
    page.show(&Set { page: &page, set: card_sets::view(page.app(), &id).await? })
}

#[derive(Template)]
#[template(path = "tournament/write_ins.html")]
struct WriteIns<'a> {
    page: &'a Page,
    t: TournamentView,
    cards: Vec<WrittenCard>,
}

#[route("/tournaments/{id}/write-ins", method = "GET", method = "POST")]
async fn adopt_write_ins(mut page: Page, id: Path<TournamentId>) -> Reply {
    let typed = |row: &str| {
        let [name, face, text] = ["name", "face", "text"].map(|field| page.form.text(&format!("{field}-{row}")));
        WrittenCard { name, face, text }
    };
    let chosen: Vec<WrittenCard> = page.form.prefixed("adopt-").map(|(row, _)| typed(row)).collect();
    if page.posted {
        let outcome = write_ins::adopt(page.app(), &page.caller, *id, &chosen).await;
        if page.settle(outcome)?.is_some() {
            return Ok(page.back("They are in the set, for every game that has not begun."));
        }
    }
    let (scene, waiting) = write_ins::waiting(page.app(), page.viewer(), *id).await?;
    let as_typed = |card: WrittenCard| chosen.iter().find(|typed| typed.name == card.name).cloned().unwrap_or(card);
    let cards = waiting.into_iter().map(as_typed).collect();
    page.show(&WriteIns { page: &page, t: scene.view(), cards })
}
