//! Creating a tournament, looking at it, and everything that its staff and players ask of it.

use std::collections::HashSet;
use std::sync::Arc;

use super::cache::Folded;
use super::execute::{Work, execute};
use super::load::{self};
use super::settle::new_match;
use super::{App, Caller, Failure, Outcome, Receipt};
use crate::accounts::random;
use crate::common::{MatchId, TournamentId, Viewer};
use crate::ledger::store;
use crate::matches::Role;
use crate::queries;
use crate::tournament::{Command, Conditions, Event, NextStep, Seed, Status, Tournament};
use crate::views::{
    Backdrop, DeskView, MatchDigest, OwnClock, Settings, TournamentDigest, TournamentScene, TournamentView,
};

pub async fn scene(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<TournamentScene> {
    let (folded, glance) = app.read(id.0).await?;
    TournamentScene::new(backdrop(app, folded, glance.names_version).await?, viewer)
        .ok_or(Failure::NotFound("tournament"))
}

async fn backdrop(
    app: &App,
    Folded { state, stream }: Folded<Tournament>,
    names_version: i64,
) -> Outcome<Arc<Backdrop>> {
    let shelved =
        || app.cache.backdrops.open().get(&stream.id).filter(|kept| kept.1 == names_version).map(|kept| kept.0.clone());
    if let Some(kept) = shelved().filter(|kept| kept.is_of(&state)) {
        return Ok(kept);
    }
    let _turn = app.cache.misses.take(stream.id).await;
    let mut people = match shelved() {
        Some(kept) if kept.is_of(&state) => return Ok(kept),
        older => older.map(|older| older.people()).unwrap_or_default(),
    };
    let cast = Backdrop::cast(&state);
    let (unknown, mut db): (Vec<_>, _) = (cast.filter(|&id| !people.knows(id)).collect(), app.db().await?);
    if !unknown.is_empty() {
        people.add(load::names(&mut db, &unknown).await?);
    }
    let cards = app.card_set(&mut db, &state.plan.cards).await?;
    let fresh = Backdrop::new(state, stream.head.number, people, cards);
    app.cache.backdrops.open().put(stream.id, (fresh.clone(), names_version));
    Ok(fresh)
}

/// The scene, for someone who must be on the staff in at least this role.
pub async fn staff_scene(app: &App, viewer: &Viewer, id: TournamentId, least: Role) -> Outcome<TournamentScene> {
    viewer.id.ok_or(Failure::SIGN_IN)?;
    let scene = scene(app, viewer, id).await?;
    scene.require(least)?;
    Ok(scene)
}

pub async fn desk(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<(TournamentScene, DeskView)> {
    let scene = staff_scene(app, viewer, id, Role::Scorekeeper).await?;
    let mut db = app.db().await?;
    let desk = scene.desk(&queries::matches::needing_attention(&mut db, id).await?, store::now(&mut db).await?)?;
    Ok((scene, desk))
}

pub async fn needing_attention(app: &App, id: TournamentId) -> Outcome<Vec<MatchDigest>> {
    Ok(queries::matches::needing_attention(&mut *app.db().await?, id).await?)
}

/// Whether it has finished with a call or an appeal unanswered.
pub async fn may_change(app: &App, scene: &TournamentScene, view: &TournamentView) -> Outcome<bool> {
    Ok(view.has_finished() && scene.awaits_a_judge(&needing_attention(app, view.summary.id).await?))
}

pub async fn own_clocks(app: &App, scene: &TournamentScene, id: TournamentId) -> Outcome<Vec<OwnClock>> {
    Ok(scene.own_clocks(&needing_attention(app, id).await?))
}

/// The desks of the few latest unfinished tournaments among these at which the viewer is on the staff.
pub async fn own_desks(
    app: &App,
    viewer: &Viewer,
    own: &[TournamentDigest],
) -> Outcome<Vec<(TournamentView, DeskView)>> {
    let mut desks = Vec::new();
    for digest in own.iter().filter(|digest| digest.status != Status::Finished).take(6) {
        match desk(app, viewer, digest.id).await {
            Ok((scene, desk)) => desks.push((scene.view(), desk)),
            Err(Failure::Refused(_) | Failure::Damaged(_)) => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(desks)
}

pub async fn create(app: &App, caller: &Caller, settings: &Settings) -> Outcome<Receipt> {
    execute(app, caller, async |work| Ok(work.found_tournament(caller, settings).await?.0)).await
}

pub async fn revise(app: &App, caller: &Caller, id: TournamentId, settings: &Settings) -> Outcome<Receipt> {
    let cards = app.chosen_set(&mut *app.db().await?, settings.cards.as_ref(), settings.game).await?;
    command(app, caller, id, Command::Revise { details: settings.details()?, plan: settings.plan(&cards)?.into() })
        .await
}

pub async fn command(app: &App, caller: &Caller, id: TournamentId, command: Command) -> Outcome<Receipt> {
    execute(app, caller, async |work| {
        work.lock_visible(caller, id).await?;
        work.instruct(&caller.viewer, command).await.map(|()| id.0)
    })
    .await
}

/// Begins a stage, counted from 1, and drafts its first round if it has rounds.
pub async fn begin_stage(
    app: &App,
    caller: &Caller,
    id: TournamentId,
    stage: usize,
    without_lists: bool,
) -> Outcome<Receipt> {
    let stage = stage.checked_sub(1).ok_or_else(|| Failure::invalid("Stages count from 1."))?;
    execute(app, caller, async |work| {
        work.lock_visible(caller, id).await?;
        work.instruct(&caller.viewer, Command::BeginStage { stage, without_lists }).await?;
        if let NextStep::Draft(round) = work.tournament()?.next_step() {
            work.instruct(&caller.viewer, Command::Draft { round }).await?;
        }
        Ok(id.0)
    })
    .await
}

pub async fn seat_latecomers(app: &App, caller: &Caller, id: TournamentId, pod: Option<u32>) -> Outcome<Receipt> {
    execute(app, caller, async |work| {
        work.lock_visible(caller, id).await?.authority(&caller.viewer).require(Role::Scorekeeper)?;
        let started = work.started_matches().await?;
        work.instruct(&caller.viewer, Command::SeatLatecomers { pod, started }).await.map(|()| id.0)
    })
    .await
}

fn fresh_lot() -> u32 {
    u32::from_be_bytes(random())
}

impl Work<'_> {
    pub(super) async fn found_tournament(&mut self, caller: &Caller, settings: &Settings) -> Outcome<TournamentId> {
        let organizer = caller.account()?;
        let cards = self.app.chosen_set(self.db(), settings.cards.as_ref(), settings.game).await?;
        self.create_tournament(
            organizer,
            Event::TournamentCreated {
                details: settings.details()?,
                plan: settings.plan(&cards)?,
                lot: Seed(fresh_lot()),
            },
        )
    }

    pub(super) async fn lock_visible(&mut self, caller: &Caller, id: TournamentId) -> Outcome<Arc<Tournament>> {
        caller.person()?;
        let tournament = self.lock_tournament(id).await?;
        tournament
            .is_visible_to(tournament.authority(&caller.viewer))
            .then_some(tournament)
            .ok_or(Failure::NotFound("tournament"))
    }

    /// Carries out a command on the locked tournament, with all that follows from it.
    pub(super) async fn instruct(&mut self, viewer: &Viewer, command: Command) -> Outcome<()> {
        let tournament = self.tournament()?;
        let cards = self.app.card_set(self.db(), &tournament.plan.cards).await?;
        let (authority, account) = (tournament.authority(viewer), viewer.id.filter(|_| viewer.has_account));
        let now = self.now;
        // Pairing a large round takes long enough to hold up other requests.
        let decide = move || {
            tournament.decide(
                &command,
                &Conditions { authority, now, account, cards: &cards, lot: fresh_lot(), new_match: &new_match },
            )
        };
        let events = tokio::task::spawn_blocking(decide).await.map_err(anyhow::Error::from)??;
        self.record(viewer.id, events).await?;
        self.settle(false).await
    }

    pub(super) async fn pair_again(&mut self, viewer: &Viewer) -> Outcome<()> {
        let started = self.started_matches().await?;
        self.instruct(viewer, Command::PairAgain { started }).await
    }

    /// Of the open matches. They are all locked, so that no other starts meanwhile.
    async fn started_matches(&mut self) -> Outcome<HashSet<MatchId>> {
        let open: Vec<MatchId> = self.tournament()?.open_pairings().filter_map(|pairing| pairing.match_id).collect();
        self.lock_free_matches(&open.iter().map(|id| id.0).collect::<Vec<_>>()).await?;
        let mut started = HashSet::new();
        for id in open {
            started.extend(self.lock_match(id).await?.state.has_started().then_some(id));
        }
        Ok(started)
    }
}
