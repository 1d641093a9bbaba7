//! `verify` over the database itself. It reads the stored rows and never the cache, and what it finds is kept.

use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;

use super::execute::execute;
use super::load::{Access, State};
use super::{App, Caller, Failure, Outcome, Receipt, tournaments};
use crate::audit::stored;
use crate::common::{EventNumber, MatchId, Time, TournamentId, Viewer};
use crate::ledger::chain::{Damage, Head};
use crate::ledger::store::{self, Kind, Stream};
use crate::matches::{self, CardSets, Match, Refusal, Role, require};
use crate::queries;
use crate::rules::CardSet;
use crate::tournament::{Command, Tournament};

const BATCH: i64 = 500;

/// The last check of a match, which found it sound. A damaged match is answered with a problem instead.
#[derive(Debug, Serialize, ToSchema)]
pub struct CheckView {
    /// The last event that it covered.
    pub through: EventNumber,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
}

#[derive(Debug, Default)]
pub struct Sweep {
    pub streams: usize,
    pub events: u64,
    pub damaged: Vec<Damage>,
}

/// The caller must already have checked that the viewer may know of the match.
pub async fn last(app: &App, id: MatchId) -> Outcome<Option<CheckView>> {
    let last = queries::checks::last(&mut *app.db().await?, id.0).await?;
    Ok(last.map(|last| CheckView { through: last.through.cast_unsigned(), at: last.at }))
}

/// Checks one match now, for anyone who may know of it.
pub async fn of_match(app: &App, viewer: &Viewer, id: MatchId) -> Outcome<CheckView> {
    match super::matches::scene(app, viewer, id).await {
        // It may have been put right since.
        Ok(_) | Err(Failure::Damaged(_)) => check(app, Kind::Match, id.0).await?.map_or(Ok(()), Err)?,
        Err(failure) => return Err(failure),
    }
    last(app, id).await?.ok_or(Failure::NotFound("check"))
}

/// Gives the table of a damaged match a new one, so that its round can end.
pub async fn replace(app: &App, caller: &Caller, id: TournamentId, old: MatchId) -> Outcome<Receipt> {
    let scene = tournaments::staff_scene(app, &caller.viewer, id, Role::Organizer).await?;
    require(scene.has_open_match(old), Refusal::NotNow, "That match is not being played in this tournament.")?;
    let damaged = check(app, Kind::Match, old.0).await?.is_some();
    require(damaged, Refusal::NotNow, "That match's record is sound. Put it right with a ruling.")?;
    execute(app, caller, async |work| {
        work.lock_tournament(id).await?;
        queries::matches::forget(work.db(), old).await?;
        work.instruct(&caller.viewer, Command::ReplaceMatch(old)).await.map(|()| id.0)
    })
    .await
}

/// Checks every stream, or only those that have grown or were last checked over a day ago.
pub async fn sweep(app: &App, everything: bool, mut progress: impl FnMut(&Sweep)) -> Outcome<Sweep> {
    let mut sweep = Sweep::default();
    for kind in [Kind::Tournament, Kind::Match] {
        let mut after = Uuid::nil();
        loop {
            let mut batch = store::streams_after(&mut *app.db().await?, kind, after, BATCH).await?;
            let Some(last) = batch.last() else { break };
            after = last.id;
            if !everything {
                let ids: Vec<Uuid> = batch.iter().map(|stream| stream.id).collect();
                let fresh = queries::checks::fresh(&mut *app.db().await?, &ids).await?;
                batch.retain(|stream| !fresh.contains(&stream.id));
            }
            for stream in batch {
                sweep.damaged.extend(check(app, kind, stream.id).await?);
                (sweep.streams, sweep.events) = (sweep.streams + 1, sweep.events + u64::from(stream.head.number));
                progress(&sweep);
            }
        }
    }
    Ok(sweep)
}

async fn check(app: &App, kind: Kind, id: Uuid) -> Outcome<Option<Damage>> {
    let mut snapshot = app.snapshot().await?;
    let (stream, _) = store::find(&mut snapshot, kind, id).await?.ok_or(Failure::NotFound("stream"))?;
    let damage = examine(app, &mut snapshot, stream).await?.err();
    snapshot.rollback().await?;
    queries::checks::note(&mut *app.db().await?, stream, damage.as_ref()).await?;
    Ok(damage)
}

async fn examine(app: &App, db: &mut PgConnection, stream: Stream) -> Outcome<Result<(), Damage>> {
    let Stream { id, head, .. } = stream;
    // Past the head too, where a row would be an insertion.
    let links = store::read(db, id, 0, i32::MAX.cast_unsigned()).await?;
    let (mut sets, mut tournament, mut before) = (CardSets::new(), None, Head::default());
    for link in links.iter().filter(|_| stream.kind == Kind::Match) {
        let Ok((_, event)) = link.open::<matches::Event>(std::mem::replace(&mut before, link.head())) else { break };
        if let Some(digest) = Match::pins(&event).filter(|digest| !sets.contains_key(digest)) {
            // A set is filed under the digest of what is stored, so an altered one is missing.
            let set = queries::card_sets::source(db, digest).await?.and_then(|source| CardSet::from_toml(&source).ok());
            sets.extend(set.map(|set| (set.digest.clone(), set)));
        }
        if let matches::Event::MatchOpened(matches::Terms { tournament: Some(id), .. }) = event {
            tournament = match app.load::<Tournament>(db, id.0, Access::Read).await {
                Err(Failure::Damaged(_) | Failure::NotFound(_)) => None,
                folded => Some(folded?.state),
            };
        }
    }
    let check = move || match stream.kind {
        Kind::Tournament => stored::check_tournament(id, head, &links),
        Kind::Match => stored::check_match(
            id,
            head,
            &links,
            &sets,
            tournament.as_ref().and_then(|tournament| tournament.pairing(MatchId(id))),
        ),
    };
    Ok(tokio::task::spawn_blocking(check).await.map_err(anyhow::Error::from)?)
}
