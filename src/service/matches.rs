//! Looking at a match, and everything that its players and staff enter.

use std::sync::Arc;

use chrono::Duration;
use sqlx::PgConnection;

use super::execute::{Work, execute};
use super::load::{self, Access, Folded};
use super::{App, Caller, Failure, Outcome, Receipt};
use crate::common::{MatchId, PersonId, Time, Viewer};
use crate::ledger::store;
use crate::matches::{Command, Event, Match, Party};
use crate::queries;
use crate::tournament::Tournament;
use crate::views::{MatchScene, conditions};

pub async fn scene(app: &App, viewer: &Viewer, id: MatchId) -> Outcome<MatchScene> {
    let mut db = app.db().await?;
    let folded = app.load(&mut db, id.0, Access::Read).await?;
    let tournament = tournament_of(app, &mut db, &folded.state).await?;
    let now = store::now(&mut db).await?;
    scene_of(app, &mut db, viewer, folded, tournament, now).await
}

pub(super) async fn scene_of(
    app: &App,
    db: &mut PgConnection,
    viewer: &Viewer,
    folded: Folded<Match>,
    tournament: Option<Arc<Tournament>>,
    now: Time,
) -> Outcome<MatchScene> {
    let cards = app
        .card_set(db, tournament.as_ref().map_or(&folded.state.terms.cards, |tournament| &tournament.plan.cards))
        .await?;
    let people = load::people(db, &MatchScene::cast(&folded.state)).await?;
    MatchScene::new(folded.state, folded.stream.head.number, tournament, viewer, people, cards, now)
        .ok_or(Failure::NotFound("match"))
}

pub(super) async fn tournament_of(
    app: &App,
    db: &mut PgConnection,
    record: &Match,
) -> Outcome<Option<Arc<Tournament>>> {
    let Some(id) = record.terms.tournament else { return Ok(None) };
    Ok(Some(app.load(db, id.0, Access::Read).await?.state))
}

pub async fn command(app: &App, caller: &Caller, id: MatchId, command: Command) -> Outcome<Receipt> {
    caller.person()?;
    execute(app, caller, async |work| work.carry_out(&caller.viewer, id, &command).await.map(|()| id.0)).await
}

/// Records a game from its notation.
pub async fn paste(app: &App, caller: &Caller, id: MatchId, game: usize, text: String) -> Outcome<Receipt> {
    let names = scene(app, &caller.viewer, id).await?.names();
    command(app, caller, id, Command::Paste { game, text, names }).await
}

/// The caller gives up the whole match.
pub async fn concede(app: &App, caller: &Caller, id: MatchId) -> Outcome<Receipt> {
    let seat = scene(app, &caller.viewer, id).await?.view().you.seat;
    let seat =
        seat.ok_or_else(|| crate::matches::Refusal::Forbidden("Only a player of this match can concede it.".into()))?;
    command(app, caller, id, Command::Forfeit { seats: vec![seat], reason: crate::matches::Reason::Conceded }).await
}

/// Lets everyone follow the match's actions although lists are closed, or no longer.
pub async fn feature(app: &App, caller: &Caller, id: MatchId, featured: bool) -> Outcome<Receipt> {
    let placement = scene(app, &caller.viewer, id).await?.view().placement;
    let placement = placement.ok_or_else(|| Failure::invalid("A friendly match is open to everyone already."))?;
    super::tournaments::command(app, caller, placement.tournament, crate::tournament::Command::Feature { id, featured })
        .await
}

/// Lets the league reports stand that have gone unanswered for as long as their tournament allows.
pub async fn let_unanswered_reports_stand(app: &App) -> Outcome<()> {
    let now = store::now(&mut *app.db().await?).await?;
    let_reports_stand_by(app, now).await
}

pub(super) async fn let_reports_stand_by(app: &App, now: Time) -> Outcome<()> {
    let due = queries::matches::unanswered(&mut *app.db().await?, now).await?;
    for id in due {
        let server = Caller::default();
        let stand = execute(app, &server, async |work| {
            let hours = work.lock_tournament_of(id).await?.and_then(|tournament| tournament.report_hours());
            // Another server, or the opponent, may have got there first.
            if work
                .lock_match(id)
                .await?
                .state
                .unanswered_since()
                .zip(hours)
                .is_some_and(|(since, hours)| since + Duration::hours(hours.into()) <= now)
            {
                work.decide_as_server(id, &Command::Confirm { version: None }).await?;
                let changed = work.record_head(id, None).await?;
                work.settle(changed).await?;
            }
            Ok(id.0)
        });
        if let Err(failure) = stand.await {
            tracing::warn!(%id, %failure, "an unanswered report could not be settled");
        }
    }
    Ok(())
}

impl Work<'_> {
    pub(super) async fn lock_tournament_of(&mut self, id: MatchId) -> Outcome<Option<Arc<Tournament>>> {
        let record: Folded<Match> = self.app.load(self.db(), id.0, Access::Read).await?;
        let Some(tournament) = record.state.terms.tournament else { return Ok(None) };
        self.lock_tournament(tournament).await.map(Some)
    }

    pub(super) async fn carry_out(&mut self, viewer: &Viewer, id: MatchId, command: &Command) -> Outcome<()> {
        let seen: Folded<Match> = self.app.load(self.db(), id.0, Access::Read).await?;
        let tournament = tournament_of(self.app, self.db(), &seen.state).await?;
        // An action is refused unless the game is as it was seen, so one that ends no game here ends none under the lock.
        let alone =
            matches!(command, Command::Act { .. } | Command::Undo { .. } | Command::Begin { .. } | Command::Swap(_))
                && self
                    .decide(viewer, &seen.state, tournament.as_deref(), command)
                    .await?
                    .1
                    .iter()
                    .all(|event| !matches!(event, Event::GameConfirmed { .. }));
        let tournament = match tournament {
            Some(tournament) if !alone => Some(self.lock_tournament(tournament.id).await?),
            unlocked => unlocked,
        };
        let before = self.lock_match(id).await?.state;
        let (actor, events) = self.decide(viewer, &before, tournament.as_deref(), command).await?;
        let (had_result, in_tournament) = (before.result().is_some(), tournament.is_some());
        drop((seen, before, tournament));
        self.append_to_match(id, actor, events).await?;
        let (after, ruled) = (self.lock_match(id).await?.state, in_tournament && matches!(command, Command::Rule(_)));
        if ruled {
            // Before anything follows from the result, lest it be forfeited by someone who has just been let back in.
            super::rulings::note_penalty(self, actor, &after).await?;
        }
        if ruled || (in_tournament && (had_result || after.result().is_some())) {
            if alone {
                return Err(crate::matches::Refusal::Stale.into());
            }
            let changed = self.record_head(id, actor).await?;
            self.settle(changed).await?;
        }
        Ok(())
    }

    /// The events of a command, and whom they are by. A player acts under the id that their seat has.
    async fn decide(
        &mut self,
        viewer: &Viewer,
        record: &Match,
        tournament: Option<&Tournament>,
        command: &Command,
    ) -> Outcome<(Option<PersonId>, Vec<Event>)> {
        if tournament.is_some_and(|tournament| !tournament.is_visible_to(tournament.authority(viewer))) {
            return Err(Failure::NotFound("match"));
        }
        let cards = self
            .app
            .card_set(self.db(), tournament.map_or(&record.terms.cards, |tournament| &tournament.plan.cards))
            .await?;
        let given = conditions(record, tournament, viewer, cards, self.now);
        let actor = if let Party::Player(seat) = given.party { Some(record.player(seat)) } else { viewer.id };
        Ok((actor, record.decide(command, &given)?))
    }
}
