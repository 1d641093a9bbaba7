//! Judge calls, rulings and corrections.

use actix_web::web::Path;
use actix_web::{HttpResponse, get, post};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Reply, accepted, ok};
use super::matches::{GivenScore, command};
use crate::common::{MatchId, TournamentId};
use crate::matches::{Command, Infraction, Order, Penalty, Severity, Verdict};
use crate::rules::Seat;
use crate::service::{Receipt, looks, matches, rulings};
use crate::views::{DeckCheckView, DisputeReport, RulingPreview};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(call_judge)
        .service(take_call)
        .service(withdraw_call)
        .service(appeal_ruling)
        .service(preview_ruling)
        .service(make_ruling)
        .service(order_deck_check)
        .service(get_deck_check)
        .service(get_dispute_report);
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"message": "Was that attack legal?", "game": 1, "action": 9}))]
struct NewCall {
    #[serde(default)]
    message: String,
    game: Option<usize>,
    /// The disputed action's place in that game.
    action: Option<usize>,
}

/// Call a judge
#[utoipa::path(
    tag = "Judging",
    params(("id" = MatchId, Path)),
    request_body = NewCall,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/calls")]
async fn call_judge(call: Call, id: Path<MatchId>) -> Reply {
    let NewCall { message, game, action } = call.json()?;
    command(&call, *id, Command::CallJudge { game, action, message }).await
}

/// Take a call, so that other judges leave it to you
#[utoipa::path(tag = "Judging", params(("id" = MatchId, Path), ("event" = u32, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/calls/{event}/take")]
async fn take_call(call: Call, path: Path<(MatchId, u32)>) -> Reply {
    command(&call, path.0, Command::TakeCall(path.1)).await
}

/// Take back your own call, while no judge has it
#[utoipa::path(tag = "Judging", params(("id" = MatchId, Path), ("event" = u32, Path)), responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/calls/{event}/withdraw")]
async fn withdraw_call(call: Call, path: Path<(MatchId, u32)>) -> Reply {
    command(&call, path.0, Command::WithdrawCall(path.1)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewAppeal {
    /// The ruling's `event`.
    ruling: u32,
    #[serde(default)]
    message: String,
}

/// Appeal a ruling to the head judge
#[utoipa::path(tag = "Judging", params(("id" = MatchId, Path)), request_body = NewAppeal, responses((status = 201, body = Accepted)))]
#[post("/api/v1/matches/{id}/appeals")]
async fn appeal_ruling(call: Call, id: Path<MatchId>) -> Reply {
    let NewAppeal { ruling, message } = call.json()?;
    command(&call, *id, Command::Appeal { ruling, message }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPenalty {
    seat: Seat,
    severity: Severity,
    infraction: Infraction,
}

/// The head judge's answer to an appeal.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewVerdict {
    /// The appealed ruling's `event`.
    ruling: u32,
    upheld: bool,
}

/// With no remedy, the ruling is "no change".
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"reason": "The attack was entered twice.", "game": 1, "keep": 8}))]
struct NewRuling {
    /// Everyone can read it.
    reason: String,
    /// For judges alone.
    #[serde(default)]
    notes: String,
    /// The game that `keep`, `adjustments` and `game_winners` are about.
    game: Option<usize>,
    /// Keep this many actions, and strike the rest.
    keep: Option<usize>,
    /// Lines of the notation, such as `adjust A life +3`.
    #[serde(default)]
    adjustments: Vec<String>,
    game_winners: Option<Vec<Seat>>,
    /// A new result for the match.
    score: Option<GivenScore>,
    /// Take back a result that was entered as a score or a forfeit, so that the match goes on.
    #[serde(default)]
    withdraw_result: bool,
    /// Leave the match's calls waiting. Otherwise a judge's ruling answers them.
    #[serde(default)]
    leave_calls_open: bool,
    /// More time for this table.
    minutes: Option<u32>,
    penalty: Option<NewPenalty>,
    verdict: Option<NewVerdict>,
    /// After a correction, pair again the later tables that have not started.
    #[serde(default)]
    pair_again: bool,
    /// From the preview. With it, the ruling is refused if it would now do something else.
    basis: Option<String>,
}

impl NewRuling {
    fn split(self) -> (Order, bool, Option<String>) {
        let Self {
            reason,
            notes,
            game,
            keep,
            adjustments,
            game_winners,
            score,
            withdraw_result,
            leave_calls_open,
            minutes,
            penalty,
            verdict,
            pair_again,
            basis,
        } = self;
        let penalty = penalty.map(|NewPenalty { seat, severity, infraction }| Penalty { seat, severity, infraction });
        let verdict = verdict.map(|NewVerdict { ruling, upheld }| Verdict { ruling, upheld });
        (
            Order {
                reason,
                notes,
                game,
                keep,
                adjustments,
                game_winners,
                score: score.map(Into::into),
                withdraw_result,
                leave_calls_open,
                minutes,
                penalty,
                verdict,
            },
            pair_again,
            basis,
        )
    }
}

/// See what a ruling or correction would do
#[utoipa::path(
    tag = "Judging",
    params(("id" = MatchId, Path)),
    request_body = NewRuling,
    responses((status = 200, body = RulingPreview)),
)]
#[post("/api/v1/matches/{id}/rulings/preview")]
async fn preview_ruling(call: Call, id: Path<MatchId>) -> Reply {
    let (order, pair_again, _) = call.json::<NewRuling>()?.split();
    rulings::preview(call.app(), &call.caller, *id, &order, pair_again).await.map(ok)
}

/// Make a ruling or correction
///
/// It answers the match's open calls.
#[utoipa::path(
    tag = "Judging",
    params(("id" = MatchId, Path)),
    request_body = NewRuling,
    responses((status = 201, body = Accepted)),
)]
#[post("/api/v1/matches/{id}/rulings")]
async fn make_ruling(call: Call, id: Path<MatchId>) -> Reply {
    let (order, pair_again, basis) = call.json::<NewRuling>()?.split();
    rulings::make(call.app(), &call.caller, *id, &order, pair_again, basis.as_deref()).await.map(accepted)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewDeckCheck {
    /// Without it, a table is drawn by lot.
    r#match: Option<MatchId>,
}

#[derive(Serialize, ToSchema)]
struct OrderedDeckCheck {
    r#match: MatchId,
    receipt: Receipt,
}

/// Order a deck check
#[utoipa::path(tag = "Judging", params(("id" = TournamentId, Path)), request_body = NewDeckCheck, responses((status = 201, body = OrderedDeckCheck)))]
#[post("/api/v1/tournaments/{id}/deck-checks")]
async fn order_deck_check(call: Call, id: Path<TournamentId>) -> Reply {
    let chosen = call.json::<NewDeckCheck>()?.r#match;
    let (r#match, receipt) = looks::order_deck_check(call.app(), &call.caller, *id, chosen).await?;
    Ok(HttpResponse::Created().json(OrderedDeckCheck { r#match, receipt }))
}

/// See what each player should be holding in this game
///
/// The look is recorded.
#[utoipa::path(tag = "Judging", params(("id" = MatchId, Path)), responses((status = 200, body = DeckCheckView)), security(("token" = [])))]
#[get("/api/v1/matches/{id}/deck-check")]
async fn get_deck_check(call: Call, id: Path<MatchId>) -> Reply {
    Ok(ok(looks::deck_check(call.app(), call.viewer(), *id).await?.1))
}

/// Get the report of a match's disputes
#[utoipa::path(tag = "Judging", params(("id" = MatchId, Path)), responses((status = 200, body = DisputeReport)))]
#[get("/api/v1/matches/{id}/dispute-report")]
async fn get_dispute_report(call: Call, id: Path<MatchId>) -> Reply {
    Ok(ok(matches::scene(call.app(), call.viewer(), *id).await?.dispute_report()?))
}
