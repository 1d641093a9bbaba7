//! A player's deck list: reading it, and registering it.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::form::Form;
use super::page::{Page, Reply};
use crate::common::{PersonId, TournamentId};
use crate::service::decks::{self, DeckChoice};
use crate::service::{Failure, Outcome, looks, receipts, tournaments};
use crate::tournament::Command;
use crate::views::{EntryView, ListChange, ListView, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(deck_list);
}

#[derive(Template)]
#[template(path = "tournament/list.html")]
struct List<'a> {
    page: &'a Page,
    t: TournamentView,
    entry: EntryView,
    list: Option<ListView>,
    versions: Vec<ListChange>,
    choices: Vec<DeckChoice>,
}

#[route("/tournaments/{id}/lists/{player}", method = "GET", method = "POST")]
async fn deck_list(mut page: Page, path: Path<(TournamentId, PersonId)>) -> Reply {
    let (id, player) = *path;
    if page.posted && page.deed() == "write-in" {
        let outcome = write_in(&page.form);
        if let Some(text) = page.settle(outcome)? {
            page.form = Form::default();
            page.form.set("text", text);
        }
    } else if page.posted {
        let outcome = register(&mut page, id, player).await;
        if let Some(said) = page.settle(outcome)? {
            // Staff go on to the next player.
            let next = if page.viewer().is(player) { page.path.clone() } else { format!("/tournaments/{id}/players") };
            return Ok(page.go(&next, said));
        }
    }
    let scene = looks::at_list(page.app(), page.viewer(), id, player).await?;
    let (t, list, entry) = (scene.view(), scene.list(player)?, scene.entry(player).ok_or(Failure::NotFound("entry"))?);
    let choices = decks::choices(page.app(), page.viewer(), scene.cards()).await?;
    let chosen = choices.iter().find(|choice| choice.name == page.query.get("from")).map(|choice| &choice.text);
    if let Some(begun) = chosen.or(list.as_ref().map(|list| &list.text)).filter(|_| !page.posted) {
        page.form.set("text", begun);
    }
    if let Some(listed) = entry.listed.filter(|_| page.viewer().is(player)) {
        page.keep =
            Some((receipts::for_event(page.app(), id.0, listed).await?, format!("Your list for {}", t.summary.name)));
    }
    page.show(&List { page: &page, t, entry, list, versions: scene.list_versions(player)?, choices })
}

/// The list as typed so far, with copies of a card that the set lacks. Nothing is registered yet.
fn write_in(form: &Form) -> Outcome<String> {
    let (card, copies) = (super::cards::written_card(form)?, form.optional::<u8>("copies")?.unwrap_or(1));
    Ok(format!("{copies} {}\n{}\n{card}", card.name, form.get("text").trim()))
}

async fn register(page: &mut Page, id: TournamentId, player: PersonId) -> Outcome<&'static str> {
    let command =
        Command::RegisterList { player, text: page.form.pasted_or_uploaded()?, reason: page.form.text("reason") };
    tournaments::command(page.app(), &page.caller, id, command).await.map(|_| "The list is legal, and registered.")
}
