//! A player's deck list: reading it, and registering it.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::{PersonId, TournamentId};
use crate::service::{Failure, Outcome, card_sets, tournaments};
use crate::tournament::Command;
use crate::views::{CardSetView, EntryView, ListView, TournamentView};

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
    set: CardSetView,
}

#[route("/tournaments/{id}/lists/{player}", method = "GET", method = "POST")]
async fn deck_list(mut page: Page, path: Path<(TournamentId, PersonId)>) -> Reply {
    let (id, player) = *path;
    if page.posted {
        let outcome = register(&mut page, id, player).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.go(&page.path, said));
        }
    }
    let scene = tournaments::scene(page.app(), page.viewer(), id).await?;
    let (t, list, entry) = (scene.view(), scene.list(player)?, scene.entry(player).ok_or(Failure::NotFound("entry"))?);
    let set = card_sets::view(page.app(), t.settings.cards.as_ref().ok_or(Failure::NotFound("card set"))?).await?;
    let starter =
        set.starters.iter().find(|starter| starter.name == page.query.get("starter")).map(|starter| &starter.list);
    if let Some(begun) = starter.or(list.as_ref()).filter(|_| !page.posted) {
        page.form.set("text", &begun.text);
    }
    page.show(&List { page: &page, t, entry, list, set })
}

async fn register(page: &mut Page, id: TournamentId, player: PersonId) -> Outcome<&'static str> {
    let command =
        Command::RegisterList { player, text: page.form.pasted_or_uploaded()?, reason: page.form.text("reason") };
    tournaments::command(page.app(), &page.caller, id, command).await.map(|_| "The list is legal, and registered.")
}
