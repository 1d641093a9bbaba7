//! Recording a game at the table: its setup, each action, or its pasted notation.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{HttpResponse, route};
use askama::Template;
use sha2::{Digest, Sha256};

use super::form::Form;
use super::page::{Page, Reply};
use crate::common::MatchId;
use crate::http::problem::Problem;
use crate::matches::Command;
use crate::rules::CardRow;
use crate::rules::notation::UNFINISHED;
use crate::service::{Failure, Outcome, Receipt, Retry, matches};
use crate::views::{Controls, MatchView, Moment, Replay, SetupChoices};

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
    controls: Controls,
    setup: SetupChoices,
    unplayed: bool,
}

#[route("/matches/{id}/games/{n}/record", method = "GET", method = "POST")]
async fn record(mut page: Page, path: Path<(MatchId, usize)>) -> Reply {
    let (id, number) = *path;
    page.caller.person()?;
    if page.posted && page.form.has("key") {
        return Ok(match from_queue(&mut page, id, number).await {
            Ok(receipt) => HttpResponse::Ok().json(receipt),
            Err(failure) => {
                let (mut problem, scene) = (Problem::of(&failure), matches::scene(page.app(), page.viewer(), id).await);
                scene.iter().for_each(|scene| problem.name_seats(&scene.names()));
                problem.response()
            }
        });
    }
    if page.posted {
        let outcome = enter(&mut page, id, number).await;
        if let Some((to, said)) = page.settle(outcome)? {
            return Ok(page.go(&to, said));
        }
    }
    let scene = matches::scene(page.app(), page.viewer(), id).await?;
    let (m, mut replay) = (scene.view(), scene.replay(number, Moment::Latest)?);
    let at_table = replay
        .as_ref()
        .map_or(m.current_game == Some(number) && m.offers_table(), |replay| replay.state.online.is_none());
    if !m.you.can_record || !at_table {
        return Ok(page.go(&format!("/matches/{id}"), page.flash.as_deref().unwrap_or_default()));
    }
    if page.query.is("paste", "again") && !page.posted {
        page.form.set("text", scene.refused_paste(number)?.unwrap_or_default());
    }
    let unfinished = page.query.has("line").then(|| page.query.get("line"));
    let controls =
        replay.as_mut().map(|replay| scene.controls(&mut replay.state, unfinished)).transpose()?.unwrap_or_default();
    let (setup, unplayed) =
        (scene.setup_choices(number), replay.as_ref().is_none_or(|replay| replay.state.length == 0));
    if page.deed() != "begin" {
        m.seats.iter().zip(&setup.likely).for_each(|(seat, land)| page.form.set(format!("land-{}", seat.seat), land));
    }
    page.problem.iter_mut().for_each(|problem| problem.name_seats(&scene.names()));
    page.show(&Record { page: &page, m, number, replay, controls, setup, unplayed })
}

/// A target on the board ends the line that the chosen attacker began.
pub(super) fn line_of(form: &Form) -> String {
    let line = form.get("line");
    if line.starts_with("->") { format!("{} {line}", form.get("attacker")) } else { line.to_owned() }
}

/// An entry from the phone's queue. It brings its own key, which outlasts a reload.
async fn from_queue(page: &mut Page, id: MatchId, game: usize) -> Outcome<Receipt> {
    let said = ["do", "line", "version", "after"].map(|field| page.form.get(field)).join("\n");
    let fingerprint = Sha256::digest(format!("{}\n{said}", page.path)).into();
    page.caller.retry = Some(Retry::new(page.form.get("key"), fingerprint)?);
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    let version =
        matches::version_seen(app, caller, id, form.optional("version")?, form.has("after").then(|| form.get("after")))
            .await?;
    let command = match page.deed() {
        "undo" => Command::Undo { game, version },
        _ => Command::Act { game, version, line: form.text("line") },
    };
    matches::command(app, caller, id, command).await
}

/// Where to go next, and what to say there.
async fn enter(page: &mut Page, id: MatchId, game: usize) -> Outcome<(String, &'static str)> {
    let text = page.form.pasted_or_uploaded()?;
    let (app, caller, form, path) = (page.app(), &page.caller, &page.form, page.path.clone());
    let command = match page.deed() {
        // A card that still wants a choice is not recorded yet: the line waits in the address.
        "act" if form.get("line").trim_end().ends_with(UNFINISHED) => {
            let query = serde_urlencoded::to_string([("line", form.get("line"))]).unwrap_or_default();
            return Ok((format!("{path}?{query}"), ""));
        }
        "act" => Command::Act { game, version: form.required("version")?, line: line_of(form) },
        "undo" => Command::Undo { game, version: form.required("version")? },
        "write-in" => Command::WriteIn(match CardRow::from_line(form.get("line")) {
            Some(card) => card.map_err(Failure::invalid)?,
            None => super::cards::written_card(form)?,
        }),
        "refuse-undo" => Command::RefuseUndo { game },
        "begin" => Command::Begin {
            game,
            lands: form.prefixed("land-").map(|(_, land)| land.to_owned()).collect(),
            first: form.optional("first")?,
        },
        "paste" => return matches::paste(app, caller, id, game, text).await.map(|_| (format!("/matches/{id}"), "")),
        "call" | "time" => return super::matches::enter(page, id).await.map(|said| (path, said)),
        _ => return super::matches::enter(page, id).await.map(|said| (format!("/matches/{id}"), said)),
    };
    matches::command(app, caller, id, command).await.map(|_| (path, ""))
}
