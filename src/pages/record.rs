//! Recording a game at the table: its setup, each action, or its pasted notation.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::MatchId;
use crate::matches::Command;
use crate::rules::notation::UNFINISHED;
use crate::service::{Outcome, matches};
use crate::views::{MatchView, Moment, Recorder, Replay, SetupChoices};

pub fn routes(config: &mut ServiceConfig) {
    config.service(record);
}

#[derive(Template)]
#[template(path = "match/record.html")]
struct Record<'a> {
    page: &'a Page,
    m: MatchView,
    number: usize,
    replay: Option<Replay>,
    recorder: Recorder,
    setup: SetupChoices,
    unplayed: bool,
}

#[route("/matches/{id}/games/{n}/record", method = "GET", method = "POST")]
async fn record(mut page: Page, path: Path<(MatchId, usize)>) -> Reply {
    let (id, number) = *path;
    page.caller.person()?;
    if page.posted {
        let outcome = enter(&mut page, id, number).await;
        if let Some((to, said)) = page.settle(outcome)? {
            return Ok(page.go(&to, said));
        }
    }
    let scene = matches::scene(page.app(), page.viewer(), id).await?;
    let (m, replay) = (scene.view(), scene.replay(number, Moment::Latest)?);
    if !m.you.can_enter || (replay.is_none() && m.current_game != Some(number)) {
        return Ok(page.go(&format!("/matches/{id}"), page.flash.as_deref().unwrap_or_default()));
    }
    let recorder = scene.recorder(number, page.query.has("line").then(|| page.query.get("line")))?;
    let (setup, unplayed) =
        (scene.setup_choices(number), replay.as_ref().is_none_or(|replay| replay.state.length == 0));
    if page.deed() != "begin" {
        m.seats.iter().zip(&setup.likely).for_each(|(seat, land)| page.form.set(format!("land-{}", seat.seat), land));
    }
    page.show(&Record { page: &page, m, number, replay, recorder, setup, unplayed })
}

/// Where to go next, and what to say there.
async fn enter(page: &mut Page, id: MatchId, game: usize) -> Outcome<(String, &'static str)> {
    let text = page.form.pasted_or_uploaded()?;
    let (app, caller, form, path) = (page.app(), &page.caller, &page.form, page.path.clone());
    let command = match page.deed() {
        // A card that still wants a choice is not recorded yet: the line waits in the address.
        "act" if form.get("line").trim_end().ends_with(UNFINISHED) => {
            return Ok((
                format!("{path}?{}", serde_urlencoded::to_string([("line", form.get("line"))]).unwrap_or_default()),
                "",
            ));
        }
        "act" => Command::Act { game, version: form.required("version")?, line: form.text("line") },
        "undo" => Command::Undo { game, version: form.required("version")? },
        "begin" => Command::Begin {
            game,
            lands: form.prefixed("land-").map(|(_, land)| land.to_owned()).collect(),
            first: form.optional("first")?,
        },
        "paste" => return matches::paste(app, caller, id, game, text).await.map(|_| (format!("/matches/{id}"), "")),
        "call" => return super::matches::enter(page, id).await.map(|said| (path, said)),
        _ => return super::matches::enter(page, id).await.map(|said| (format!("/matches/{id}"), said)),
    };
    matches::command(app, caller, id, command).await.map(|_| (path, ""))
}
