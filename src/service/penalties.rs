//! Penalties that are given away from a table, and their appeals. As with a ruling, a preview is the deed rolled back.

use super::execute::{Work, execute, rehearse};
use super::{App, Caller, Failure, Outcome, Receipt, load, tournaments};
use crate::common::{EventNumber, PersonId, TournamentId, Viewer};
use crate::ledger::store;
use crate::matches::{self, Severity};
use crate::tournament::{Command, Event};
use crate::views::{Consequences, PenaltyView, RulingPreview, TournamentScene};

pub async fn of_player(
    app: &App,
    viewer: &Viewer,
    id: TournamentId,
    player: PersonId,
) -> Outcome<(TournamentScene, Vec<PenaltyView>)> {
    let scene = tournaments::scene(app, viewer, id).await?;
    let penalties = read(app, &scene, player).await?;
    Ok((scene, penalties))
}

/// How it stands, if they have made one.
pub async fn appeal_against_disqualification(
    app: &App,
    scene: &TournamentScene,
    player: PersonId,
) -> Outcome<Option<&'static str>> {
    let penalties = read(app, scene, player).await?;
    let last = penalties.iter().rfind(|penalty| penalty.severity == Severity::Disqualification);
    Ok(last.and_then(|penalty| penalty.appeal_news))
}

async fn read(app: &App, scene: &TournamentScene, player: PersonId) -> Outcome<Vec<PenaltyView>> {
    let mut db = app.db().await?;
    let ruled = load::sound_matches(app, &mut db, scene.penalized_in(player)).await?;
    let now = store::now(&mut db).await?;
    scene.penalties_of(player, &ruled, now).ok_or(Failure::NotFound("player"))
}

/// `command` gives a penalty, or answers the appeal against one.
pub async fn preview(app: &App, caller: &Caller, id: TournamentId, command: &Command) -> Outcome<RulingPreview> {
    caller.person()?;
    let scene = tournaments::scene(app, &caller.viewer, id).await?;
    rehearse(app, async |work| {
        let (given, consequences) = work.decide_penalty(caller, id, command).await?;
        scene.preview_penalty(given, &consequences).ok_or(Failure::NotFound("penalty"))
    })
    .await
}

/// With a `basis` from a preview, it is refused unless it still does what the preview showed.
pub async fn decide(
    app: &App,
    caller: &Caller,
    id: TournamentId,
    command: &Command,
    basis: Option<&str>,
) -> Outcome<Receipt> {
    execute(app, caller, async |work| {
        work.decide_penalty(caller, id, command).await?.1.require_basis(basis)?;
        Ok(id.0)
    })
    .await
}

impl Work<'_> {
    /// Returns the event that gave the penalty.
    async fn decide_penalty(
        &mut self,
        caller: &Caller,
        id: TournamentId,
        command: &Command,
    ) -> Outcome<(EventNumber, Consequences)> {
        self.lock_visible(caller, id).await?;
        self.instruct(&caller.viewer, command.clone()).await?;
        let tournament = self.tournament()?;
        let penalty = match command {
            Command::AnswerAppeal { penalty, .. } => tournament.penalty(*penalty),
            _ => tournament.penalties.last(),
        };
        let penalty = penalty.ok_or(Failure::NotFound("penalty"))?;
        let served = tournament.ruling_of(penalty);
        if let (Command::AnswerAppeal { upheld: false, reason, .. }, Some((at, ruling))) = (command, served) {
            let unserve = matches::Command::Unserve { ruling, reason: reason.clone() };
            self.decide_as_server(at, caller.viewer.id, &unserve).await?;
            let changed = self.record_head(at, caller.viewer.id).await?;
            self.settle(changed).await?;
        }
        Ok((penalty.stamp.number, self.consequences(served.map(|(at, _)| at))))
    }

    /// Serves each penalty whose player is at a table. True if that decided a match.
    pub(super) async fn serve_penalties(&mut self) -> Outcome<bool> {
        let mut decided = false;
        for penalty in self.tournament()?.penalties.clone().iter() {
            let Some(due) = self.tournament()?.due(penalty) else { continue };
            let (given, at) = (due.given.number, due.at);
            let serve = matches::Command::Serve { given, penalty: due.penalty, reason: due.reason.as_str().to_owned() };
            match self.decide_as_server(at, due.given.actor, &serve).await {
                // No game is left to lose there, so it waits for the next match.
                Err(Failure::Refused(_)) => continue,
                served => served?,
            }
            let record = self.lock_match(at).await?.state;
            let ruling = record.rulings.last().ok_or(Failure::NotFound("ruling"))?.stamp.number;
            self.append_to_tournament(None, Event::PenaltyServed { penalty: given, r#match: at, ruling })?;
            if record.result().is_some() {
                decided |= self.record_head(at, None).await?;
            }
        }
        Ok(decided)
    }
}
