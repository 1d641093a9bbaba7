//! Counting statistics and ratings, shortly after the events that change them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use sqlx::PgConnection;
use uuid::Uuid;

use super::load::Access;
use super::{App, Failure, Outcome};
use crate::common::Time;
use crate::queries::{self, statistics};
use crate::rules::CardSet;
use crate::tournament::Tournament;
use crate::views::{CountedEntry, CountedMatch};

const BATCH: i64 = 100;

/// It never returns.
pub async fn run(app: &App) {
    loop {
        if let Err(failure) = catch_up(app).await {
            tracing::warn!(%failure, "statistics were not counted; trying again");
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

pub async fn catch_up(app: &App) -> Outcome<()> {
    if statistics::any_outdated(&mut *app.db().await?).await? {
        let mut transaction = app.begin().await?;
        statistics::take_turn(&mut transaction).await?;
        count_outdated(app, &mut transaction).await?;
        transaction.commit().await?;
    }
    Ok(())
}

/// The caller's transaction must have taken its turn.
pub(super) async fn count_outdated(app: &App, db: &mut PgConnection) -> Outcome<()> {
    let mut unrated: BTreeMap<String, Time> = BTreeMap::new();
    loop {
        let streams = statistics::take_outdated(db, BATCH).await?;
        for (game, from) in count(app, db, &streams).await? {
            unrated.entry(game).and_modify(|earliest| *earliest = from.min(*earliest)).or_insert(from);
        }
        if streams.len() < BATCH as usize {
            break;
        }
    }
    for (game, from) in unrated {
        queries::ratings::redo(db, &game, from).await?;
    }
    Ok(())
}

async fn count(app: &App, db: &mut PgConnection, streams: &[Uuid]) -> Outcome<Vec<(String, Time)>> {
    let (digests, whole) =
        (queries::matches::within(db, streams).await?, queries::tournaments::among(db, streams).await?);
    let mut events: HashMap<Uuid, Option<(Arc<Tournament>, CardSet)>> = HashMap::new();
    for id in digests.iter().filter_map(|digest| Some(digest.tournament?.0)).chain(whole.iter().copied()) {
        if let std::collections::hash_map::Entry::Vacant(unseen) = events.entry(id) {
            unseen.insert(sound_tournament(app, db, id).await?);
        }
    }
    let event = |id: Uuid| events.get(&id)?.as_ref().map(|(tournament, cards)| (&**tournament, cards));
    let entries: Vec<CountedEntry> =
        whole.iter().filter_map(|&id| event(id)).flat_map(|(tournament, _)| CountedEntry::all_of(tournament)).collect();
    statistics::replace_entries(db, &whole, &entries).await?;
    let counted =
        digests.iter().filter_map(|digest| CountedMatch::of(digest, digest.tournament.and_then(|id| event(id.0))));
    let ids: Vec<Uuid> = digests.iter().map(|digest| digest.id.0).collect();
    Ok(statistics::replace_matches(db, &ids, &counted.collect::<Vec<_>>()).await?)
}

/// A damaged tournament counts for nothing, and must not hold up the others.
async fn sound_tournament(app: &App, db: &mut PgConnection, id: Uuid) -> Outcome<Option<(Arc<Tournament>, CardSet)>> {
    let loaded = async {
        let tournament = app.load::<Tournament>(db, id, Access::Read).await?.state;
        Ok((app.card_set(db, &tournament.plan.cards).await?, tournament))
    };
    match loaded.await {
        Err(outage @ Failure::Database(_)) => Err(outage),
        sound => Ok(sound.ok().map(|(cards, tournament)| (tournament, cards))),
    }
}
