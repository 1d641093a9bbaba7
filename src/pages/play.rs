//! Playing an online match, or watching one.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::MatchId;
use crate::matches::Command;
use crate::service::decks::{self, DeckChoice};
use crate::service::{Outcome, matches};
use crate::views::{Controls, GameState, MatchView, Moment, Replay, StageName, TableView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(play);
}

#[derive(Template)]
#[template(path = "match/play.html")]
struct Play<'a> {
    page: &'a Page,
    m: MatchView,
    state: GameState,
    controls: Controls,
    /// This game's actions, or between games the last one's.
    replay: Option<Replay>,
    decks: Vec<DeckChoice>,
}

#[route("/matches/{id}/play", method = "GET", method = "POST")]
async fn play(mut page: Page, id: Path<MatchId>) -> Reply {
    if page.posted {
        let outcome = enter(&page, *id).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.go(&page.path, said));
        }
    }
    let scene = matches::scene(page.app(), page.viewer(), *id).await?;
    let m = scene.view();
    let number = m.current_game.or(m.games.last().map(|game| game.number)).unwrap_or(1);
    let Some(mut state) = scene.state(number, None)?.filter(|state| state.online.is_some()) else {
        return Ok(page.go(&format!("/matches/{id}"), page.problem.as_ref().map_or("", |problem| &problem.detail)));
    };
    let controls = scene.controls(&mut state, None)?;
    let replay = scene.replay(if state.length > 0 { number } else { number - 1 }, Moment::Latest)?;
    let mut decks = Vec::new();
    if state.online.as_ref().is_some_and(|online| online.takes_list) {
        decks = decks::choices(page.app(), page.viewer(), scene.cards()).await?;
    }
    super::matches::keep_receipt(&mut page, &m).await?;
    page.problem.iter_mut().for_each(|problem| problem.name_seats(&scene.names()));
    page.show(&Play { page: &page, m, state, controls, replay, decks })
}

async fn enter(page: &Page, id: MatchId) -> Outcome<&'static str> {
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    let (game, version) = (|| form.required("game"), || form.required("version"));
    let command = match page.deed() {
        "act" => Command::Act { game: game()?, version: version()?, line: super::record::line_of(form) },
        "cut" => Command::Act {
            game: game()?,
            version: version()?,
            line: format!("{} {}", form.get("line"), form.get("nonce")),
        },
        "ready" => {
            if form.has("list") {
                // The form's own key is for getting ready. Choosing the same list twice does no harm.
                matches::command(app, &page.viewer().clone().into(), id, Command::Bring(form.text("list"))).await?;
            }
            Command::Act { game: game()?, version: version()?, line: form.text("line") }
        }
        "undo" => Command::Undo { game: game()?, version: version()? },
        "refuse-undo" => Command::RefuseUndo { game: game()? },
        "pass-always" | "pass-by-hand" => Command::SetPassing(page.deed() == "pass-always"),
        _ => return super::matches::enter(page, id).await,
    };
    matches::command(app, caller, id, command).await.map(|_| "")
}
