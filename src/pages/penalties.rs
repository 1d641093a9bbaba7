//! A player's penalties: reading them, giving one, and appealing.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::form::Form;
use super::page::{Page, Reply};
use crate::common::{PersonId, TournamentId};
use crate::matches::{Refusal, Sanction, require};
use crate::service::{Failure, Outcome, penalties, tournaments};
use crate::tournament::Command;
use crate::views::{EntryView, PenaltyView, RulingPreview, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(player_penalties);
}

#[derive(Template)]
#[template(path = "tournament/penalties.html")]
struct Penalties<'a> {
    page: &'a Page,
    t: TournamentView,
    entry: EntryView,
    penalties: Vec<PenaltyView>,
    can_give: bool,
    preview: Option<RulingPreview>,
}

#[route("/tournaments/{id}/players/{player}/penalties", method = "GET", method = "POST")]
async fn player_penalties(mut page: Page, path: Path<(TournamentId, PersonId)>) -> Reply {
    let ((id, player), mut preview) = (*path, None);
    if page.posted && ["appeal", "rule"].contains(&page.deed()) {
        let outcome = enter(&page, id, player).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(said));
        }
    } else if page.posted {
        let outcome =
            async { penalties::preview(page.app(), &page.caller, id, &ruling(&page.form, player)?).await }.await;
        preview = page.settle(outcome)?;
    }
    let (scene, penalties) = penalties::of_player(page.app(), page.viewer(), id, player).await?;
    let entry = scene.entry(player).ok_or(Failure::NotFound("player"))?;
    page.show(&Penalties {
        page: &page,
        t: scene.view(),
        entry,
        penalties,
        can_give: scene.may_penalize(player),
        preview,
    })
}

async fn enter(page: &Page, id: TournamentId, player: PersonId) -> Outcome<&'static str> {
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    if page.deed() == "appeal" {
        let appeal = Command::Appeal { penalty: form.required("penalty")?, message: form.text("message") };
        return tournaments::command(app, caller, id, appeal).await.map(|_| "The head judge has your appeal.");
    }
    let ruled = penalties::decide(app, caller, id, &ruling(form, player)?, Some(form.get("basis"))).await;
    ruled.map(|_| "The ruling is in the record.")
}

fn ruling(form: &Form, player: PersonId) -> Outcome<Command> {
    let reason = form.text("reason");
    Ok(match form.optional("appealed")? {
        Some(penalty) => Command::AnswerAppeal { penalty, upheld: form.is("verdict", "uphold"), reason },
        None => {
            let sanction = sanction(form)?;
            Command::Penalize { player, sanction, reason, notes: form.text("notes") }
        }
    })
}

/// No infraction is preselected, since warnings are counted by it.
pub(super) fn sanction(form: &Form) -> Outcome<Sanction> {
    require(form.has("infraction"), Refusal::Invalid, "Choose what the penalty is for.")?;
    Ok(Sanction { severity: form.word("severity")?, infraction: form.word("infraction")? })
}
