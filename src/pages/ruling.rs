//! Making a ruling or a correction: the form, its preview, and the confirmation.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{get, route};
use askama::Template;

use super::form::Form;
use super::page::{Page, Reply};
use crate::common::MatchId;
use crate::matches::{Order, Score, Verdict};
use crate::service::{Outcome, looks, rulings};
use crate::views::{DeckCheckView, MatchView, RulingPreview};

pub fn routes(config: &mut ServiceConfig) {
    config.service(make_ruling).service(deck_check);
}

#[derive(Template)]
#[template(path = "match/ruling.html")]
struct Ruling<'a> {
    page: &'a Page,
    m: MatchView,
    scores: Vec<(String, String)>,
    preview: Option<RulingPreview>,
}

#[route("/matches/{id}/ruling", method = "GET", method = "POST")]
async fn make_ruling(mut page: Page, id: Path<MatchId>) -> Reply {
    let scene = rulings::scene(page.app(), &page.caller, *id).await?;
    let (m, mut preview) = (scene.view(), None);
    if page.posted {
        let outcome = async {
            let (app, caller, form) = (page.app(), &page.caller, &page.form);
            let (order, pair_again) = (order(form, m.seats.len())?, form.has("pair_again"));
            match page.deed() {
                "rule" => {
                    rulings::make(app, caller, *id, &order, pair_again, Some(form.get("basis"))).await.map(|_| None)
                }
                _ => rulings::preview(app, caller, *id, &order, pair_again).await.map(Some),
            }
        }
        .await;
        match page.settle(outcome)? {
            Some(None) => return Ok(page.go(&format!("/matches/{id}"), "The ruling is in the record.")),
            shown => preview = shown.flatten(),
        }
    }
    page.show(&Ruling { page: &page, m, scores: scene.score_options(), preview })
}

#[derive(Template)]
#[template(path = "match/deck_check.html")]
struct DeckCheck<'a> {
    page: &'a Page,
    m: MatchView,
    check: DeckCheckView,
}

/// A check ends in a ruling, which says what was found and gives the table its time back.
#[get("/matches/{id}/deck-check")]
async fn deck_check(page: Page, id: Path<MatchId>) -> Reply {
    let (scene, check) = looks::deck_check(page.app(), page.viewer(), *id).await?;
    page.show(&DeckCheck { page: &page, m: scene.view(), check })
}

fn order(form: &Form, players: usize) -> Outcome<Order> {
    let adjustments = form.get("adjustments").lines().filter(|line| !line.trim().is_empty());
    let withdraw_result = form.is("score", "withdrawn");
    let penalty = || -> Outcome<_> { Ok(super::penalties::sanction(form)?.at(form.required("penalized")?)) };
    Ok(Order {
        penalty: form.has("severity").then(penalty).transpose()?,
        verdict: form.optional("appealed")?.map(|ruling| Verdict { ruling, upheld: form.is("verdict", "uphold") }),
        reason: form.text("reason"),
        notes: form.text("notes"),
        game: form.optional("game")?,
        keep: form.optional("keep")?,
        adjustments: adjustments.map(str::to_owned).collect(),
        game_winners: form.has("winners").then(|| super::matches::winners(form.get("winners"))),
        withdraw_result,
        leave_calls_open: form.has("leave_calls_open"),
        score: (form.has("score") && !withdraw_result).then(|| Score::read(form.get("score"), players)).transpose()?,
        minutes: form.optional("minutes")?,
    })
}
