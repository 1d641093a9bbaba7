//! Making the derived tables again from the events alone.

use uuid::Uuid;

use super::load::{Folded, State};
use super::{App, Failure, Outcome};
use crate::ledger::chain::Damage;
use crate::ledger::store;
use crate::matches::Match;
use crate::queries;
use crate::tournament::Tournament;
use crate::views::MatchDigest;

const BATCH: i64 = 500;

#[derive(Debug, Default)]
pub struct Rebuilt {
    pub tournaments: usize,
    pub matches: usize,
    pub events: u64,
    /// These streams were left out of the lists.
    pub damaged: Vec<Damage>,
}

/// One transaction: readers see the old tables until it commits, and writers wait for it.
pub async fn rebuild(app: &App, progress: impl Fn(&Rebuilt)) -> Outcome<Rebuilt> {
    let mut transaction = app.begin().await?;
    let rebuilt = within(app, &mut transaction, progress).await?;
    transaction.commit().await?;
    Ok(rebuilt)
}

pub(super) async fn within(app: &App, db: &mut sqlx::PgConnection, progress: impl Fn(&Rebuilt)) -> Outcome<Rebuilt> {
    let mut rebuilt = Rebuilt::default();
    queries::statistics::take_turn(db).await?;
    store::hold_writers(db).await?;
    queries::clear_derived(db).await?;
    let mut after = Uuid::nil();
    while let Some(batch) = next_batch::<Tournament>(app, db, &mut after, &mut rebuilt).await? {
        rebuilt.tournaments += batch.len();
        for folded in batch {
            queries::tournaments::project(db, None, &folded.state).await?;
        }
    }
    after = Uuid::nil();
    while let Some(batch) = next_batch::<Match>(app, db, &mut after, &mut rebuilt).await? {
        rebuilt.matches += batch.len();
        progress(&rebuilt);
        let deadlines: Vec<_> = batch.iter().map(|folded| (folded.state.id, folded.state.deadline())).collect();
        queries::clocks::project(db, &deadlines).await?;
        queries::matches::project(db, &batch.iter().map(|folded| MatchDigest::of(&folded.state)).collect::<Vec<_>>())
            .await?;
    }
    queries::statistics::outdate_all(db).await?;
    super::statistics::count_outdated(app, db).await?;
    Ok(rebuilt)
}

async fn next_batch<S: State>(
    app: &App,
    db: &mut sqlx::PgConnection,
    after: &mut Uuid,
    rebuilt: &mut Rebuilt,
) -> Outcome<Option<Vec<Folded<S>>>> {
    let streams = store::streams_after(db, S::KIND, *after, BATCH).await?;
    let Some(last) = streams.last() else { return Ok(None) };
    *after = last.id;
    let mut batch = Vec::new();
    for stream in streams {
        match app.fold(db, stream, None).await {
            Err(Failure::Damaged(damage)) => rebuilt.damaged.push(damage),
            other => batch.push(other?),
        }
        rebuilt.events += u64::from(stream.head.number);
    }
    Ok(Some(batch))
}
