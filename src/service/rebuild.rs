//! Making the derived tables again from the events alone.

use std::sync::Arc;

use uuid::Uuid;

use super::load::State;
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
    while let Some(batch) =
        next_batch(app, db, &mut after, &mut rebuilt, 1, |tournament: Arc<Tournament>| tournament).await?
    {
        rebuilt.tournaments += batch.len();
        for tournament in batch {
            queries::tournaments::project(db, None, &tournament).await?;
        }
    }
    after = Uuid::nil();
    let rows = |record: Arc<Match>| ((record.id, record.deadline()), MatchDigest::of(&record));
    while let Some(batch) = next_batch(app, db, &mut after, &mut rebuilt, BATCH, rows).await? {
        rebuilt.matches += batch.len();
        progress(&rebuilt);
        let (deadlines, digests): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
        queries::clocks::project(db, &deadlines).await?;
        queries::matches::project(db, &digests).await?;
    }
    queries::statistics::outdate_all(db).await?;
    super::statistics::count_outdated(app, db).await?;
    Ok(rebuilt)
}

/// Folds the next streams. Only what `keep` takes from each stays in memory.
async fn next_batch<S: State, T>(
    app: &App,
    db: &mut sqlx::PgConnection,
    after: &mut Uuid,
    rebuilt: &mut Rebuilt,
    most: i64,
    keep: impl Fn(Arc<S>) -> T,
) -> Outcome<Option<Vec<T>>> {
    let streams = store::streams_after(db, S::KIND, *after, most).await?;
    let Some(last) = streams.last() else { return Ok(None) };
    *after = last.id;
    let mut batch = Vec::new();
    for stream in streams {
        match app.fold(db, stream, None).await {
            Err(Failure::Damaged(damage)) => rebuilt.damaged.push(damage),
            other => batch.push(keep(other?.state)),
        }
        rebuilt.events += u64::from(stream.head.number);
    }
    Ok(Some(batch))
}
