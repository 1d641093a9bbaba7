//! A match's page, and the swap between its games.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply, unknown_deed};
use crate::common::MatchId;
use crate::matches::{Command, Score};
use crate::rules::Seat;
use crate::service::checks::{self, CheckView};
use crate::service::{Failure, Outcome, matches, receipts};
use crate::views::{MatchView, Recap, SwapView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(one_match).service(swap_cards);
}

#[derive(Template)]
#[template(path = "match/match.html")]
struct Match<'a> {
    page: &'a Page,
    m: MatchView,
    scores: Vec<(String, String)>,
    check: Option<CheckView>,
    recaps: Vec<Recap>,
}

#[route("/matches/{id}", method = "GET", method = "POST")]
async fn one_match(mut page: Page, id: Path<MatchId>) -> Reply {
    if page.posted {
        let outcome = enter(&page, *id).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(said));
        }
    }
    let scene = matches::scene(page.app(), page.viewer(), *id).await?;
    let (m, check) = (scene.view(), checks::last(page.app(), *id).await?);
    keep_receipt(&mut page, &m).await?;
    page.show(&Match { page: &page, m, scores: scene.scores_to_report(), check, recaps: scene.recaps()? })
}

/// Once a match has ended, its players' devices keep a receipt for the whole of it.
pub(super) async fn keep_receipt(page: &mut Page, m: &MatchView) -> Outcome<()> {
    if m.you.seat.is_some() && m.result.is_some() {
        page.keep = Some((receipts::for_event(page.app(), m.id.0, m.head).await?, m.label()));
    }
    Ok(())
}

/// What the forms that a match's pages share can ask.
pub(super) async fn enter(page: &Page, id: MatchId) -> Outcome<&'static str> {
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    let (command, said) = match page.deed() {
        "concede" => return matches::concede(app, caller, id).await.map(|_| "You have conceded the match."),
        "came" => (Command::WithdrawNoShow(form.required("seat")?), "The no-show is taken back."),
        "no-show" => (Command::no_show(form.required("seat")?), ""),
        "check" => return checks::of_match(app, &caller.viewer, id).await.map(|_| "The stored record is sound."),
        "feature" | "unfeature" => {
            return matches::feature(app, caller, id, page.deed() == "feature").await.map(|_| "");
        }
        "score" => (Command::ReportResult(Score::read(form.get("score"), form.required("players")?)?), ""),
        "game" => (Command::ReportGame { game: form.required("game")?, winners: winners(form.get("winners")) }, ""),
        "confirm" => (Command::Confirm { version: Some(form.required("version")?) }, "Confirmed."),
        "take" => (Command::TakeCall(form.required("call")?), ""),
        "withdraw" => (Command::WithdrawCall(form.required("call")?), "Your call is taken back."),
        "appeal" => (
            Command::Appeal { ruling: form.required("ruling")?, message: form.text("message") },
            "The head judge has your appeal.",
        ),
        "time" => (Command::CallTime, "Time is called."),
        "call" => {
            let call = Command::CallJudge {
                game: form.optional("game")?,
                action: form.optional("action")?,
                message: form.text("message"),
            };
            (call, "A judge has been called. Leave the table as it is.")
        }
        _ => return unknown_deed(),
    };
    matches::command(app, caller, id, command).await.map(|_| said)
}

/// Seat letters. Anything else, such as `drawn`, names nobody.
pub(super) fn winners(letters: &str) -> Vec<Seat> {
    Seat::ALL.into_iter().filter(|seat| letters.contains(&seat.to_string())).collect()
}

#[derive(Template)]
#[template(path = "match/swap.html")]
struct Swap<'a> {
    page: &'a Page,
    m: MatchView,
    swap: SwapView,
}

#[route("/matches/{id}/swap", method = "GET", method = "POST")]
async fn swap_cards(mut page: Page, id: Path<MatchId>) -> Reply {
    page.caller.person()?;
    if page.posted {
        let deck =
            page.form.prefixed("card:").map(|(card, copies)| (card.into(), copies.parse().unwrap_or(0))).collect();
        let outcome = matches::command(page.app(), &page.caller, *id, Command::Swap(deck)).await;
        if page.settle(outcome)?.is_some() {
            return Ok(page.go(
                &format!("/matches/{id}{}", if page.query.has("online") { "/play" } else { "" }),
                "Your deck for the next game is recorded. Your opponent cannot see it.",
            ));
        }
    }
    let scene = matches::scene(page.app(), page.viewer(), *id).await?;
    let m = scene.view();
    m.you.seat.ok_or(Failure::NotFound("swap"))?;
    let swap = scene.swap().ok_or_else(|| {
        Failure::invalid("Players with a registered list swap cards between games, and not at other times.")
    })?;
    if !page.posted {
        swap.deck.iter().for_each(|line| page.form.set(format!("card:{}", line.card), line.copies));
    }
    page.show(&Swap { page: &page, m, swap })
}
