//! The staff's desk: the next step, the draft, the tables still out, and result slips.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply, unknown_deed};
use crate::common::{MatchId, PersonId, TournamentId};
use crate::matches::Role;
use crate::service::{Outcome, checks, looks, matches, results_import, tournaments};
use crate::tournament::Command;
use crate::views::{DeskView, Next, PairingView, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(staff_desk).service(slips);
}

#[derive(Template)]
#[template(path = "tournament/desk.html")]
struct Desk<'a> {
    page: &'a Page,
    t: TournamentView,
    desk: DeskView,
}

#[route("/tournaments/{id}/desk", method = "GET", method = "POST")]
async fn staff_desk(mut page: Page, id: Path<TournamentId>) -> Reply {
    if page.posted && page.deed() == "deck-check" {
        let chosen = page.form.optional("match")?.map(MatchId);
        let outcome = looks::order_deck_check(page.app(), &page.caller, *id, chosen).await;
        if let Some((table, _)) = page.settle(outcome)? {
            return Ok(page.go(&format!("/matches/{table}/deck-check"), ""));
        }
    } else if page.posted {
        let outcome = run(&mut page, *id).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(said));
        }
    }
    let (scene, desk) = tournaments::desk(page.app(), page.viewer(), *id).await?;
    page.show(&Desk { page: &page, t: scene.view(), desk })
}

async fn run(page: &mut Page, id: TournamentId) -> Outcome<&'static str> {
    let text = page.form.pasted_or_uploaded()?;
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    let (command, said) = match page.deed() {
        "begin" => {
            return tournaments::begin_stage(app, caller, id, form.required("stage")?, form.has("without_lists"))
                .await
                .map(|_| "");
        }
        "import" => return results_import::import(app, caller, id, &text).await.map(|_| "The results are in."),
        "seat" => {
            return tournaments::seat_latecomers(app, caller, id, form.optional("pod")?)
                .await
                .map(|_| "They have a table, with a full clock. Tell everyone there, and print their slip again if you use slips.");
        }
        "replace" => {
            return checks::replace(app, caller, id, MatchId(form.required("match")?))
                .await
                .map(|_| "The table has a new match.");
        }
        "draft" => (Command::Draft { round: form.required("round")? }, ""),
        "exchange" => {
            let players = [PersonId(form.required("one")?), PersonId(form.required("other")?)];
            (Command::EditDraft { version: form.required("version")?, players }, "They have changed places.")
        }
        "discard" => (Command::DiscardDraft { version: form.required("version")? }, "The draft is discarded."),
        "publish" => (Command::Publish { version: form.required("version")? }, "The round is published."),
        "bye" => (Command::GiveLateBye, "They have a bye in this round."),
        "clock" => (Command::RestartClock, "The clock starts afresh."),
        "extend" => (Command::ExtendClock(form.required("minutes")?), "Every table has the extra time."),
        "announce" => (Command::Announce(form.text("announcement")), "It is announced."),
        "withdraw" => (Command::WithdrawAnnouncement(form.required("event")?), "The announcement is down."),
        "lock" | "unlock" => (Command::LockLists(page.deed() == "lock"), ""),
        "finish" => (Command::Finish, ""),
        "reopen" => (Command::Reopen, "The tournament is open again."),
        _ => return unknown_deed(),
    };
    tournaments::command(app, caller, id, command).await.map(|_| said)
}

#[derive(Template)]
#[template(path = "tournament/slips.html")]
struct Slips<'a> {
    page: &'a Page,
    t: TournamentView,
    tables: Vec<PairingView>,
    reopened: Vec<PairingView>,
    decided: Vec<PairingView>,
    has_pods: bool,
    awaits_a_judge: bool,
    called: Vec<u32>,
}

#[route("/tournaments/{id}/slips", method = "GET", method = "POST")]
async fn slips(mut page: Page, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::staff_scene(page.app(), page.viewer(), *id, Role::Scorekeeper).await?;
    let (t, tables) = (scene.view(), scene.current_tables());
    if page.posted {
        let outcome = enter_slip(&page, *id).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(&said));
        }
    }
    let has_pods = scene.has_pods();
    let digests = tournaments::needing_attention(page.app(), *id).await?;
    page.show(&Slips {
        page: &page,
        t,
        has_pods,
        awaits_a_judge: scene.awaits_a_judge(&digests),
        called: scene.called_tables(&digests),
        tables,
        reopened: scene.reopened_tables(),
        decided: scene.decided_in_bracket(),
    })
}

async fn enter_slip(page: &Page, id: TournamentId) -> Outcome<String> {
    let (number, seen) = (page.form.required("table")?, page.form.required("seen")?);
    let score = page.form.get("score");
    let insisted = page.form.is("refused", format!("{} {score}", page.form.get("table")));
    let view =
        matches::enter_slip(page.app(), &page.caller, id, matches::Slip { seen, table: number, score, insisted })
            .await?
            .view();
    Ok(format!(
        "Table {number}: {}. {}.",
        view.title(),
        view.result
            .map_or_else(|| "you play there, so your opponent must confirm".to_owned(), |result| result.sentence)
    ))
}
