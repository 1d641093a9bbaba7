//! Telling open pages that a stream has something new. A notice carries no content, so it can leak none.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Notify, watch};
use uuid::Uuid;

use super::{App, Outcome};
use crate::accounts::random;
use crate::common::EventNumber;
use crate::ledger::store::{self, Notices};
use crate::tournament::Tournament;

const BATCH_WINDOW: Duration = Duration::from_millis(40);
const RECHECK: Duration = Duration::from_secs(10);
/// More watchers than this take turns, since each answers a notice by loading its page.
const CROWD: usize = 100;
/// For each watcher, how long the crowd takes to hear of news that concerns everyone, and of any other change.
const NEWS_PACE: Duration = Duration::from_millis(1);
const USUAL_PACE: Duration = Duration::from_millis(10);
const LONGEST_TURN: Duration = Duration::from_secs(40);

#[derive(Default)]
struct Watched {
    /// The last head seen.
    head: watch::Sender<EventNumber>,
    /// It wakes its receivers for news alone.
    crowd: watch::Sender<Crowd>,
}

#[derive(Clone, Copy, Default)]
struct Crowd {
    size: usize,
    last_news: EventNumber,
}

pub struct Watcher {
    /// It also wakes when the stream's pages change without it, and ends with [`end_all`].
    pub head: watch::Receiver<EventNumber>,
    crowd: watch::Receiver<Crowd>,
}

impl Watcher {
    /// Waits for a moment of its own, drawn by lot, so that a hall does not ask for its pages all at once.
    pub async fn take_turn(&mut self) {
        let size = self.crowd.borrow().size;
        let turn = |pace: Duration| (pace * size as u32).min(LONGEST_TURN) / 256 * random::<1>()[0].into();
        if size > CROWD && matches!(tokio::time::timeout(turn(USUAL_PACE), self.crowd.changed()).await, Ok(Ok(()))) {
            tokio::time::sleep(turn(NEWS_PACE)).await;
        }
    }
}

#[derive(Default)]
pub struct Live {
    watched: Mutex<HashMap<Uuid, Watched>>,
    unsent: Mutex<HashSet<Uuid>>,
    has_unsent: Notify,
}

fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Live {
    pub(super) fn announce(&self, ids: impl Iterator<Item = Uuid>) {
        held(&self.unsent).extend(ids);
        self.has_unsent.notify_one();
    }
}

pub async fn watch(app: &App, id: Uuid) -> Outcome<Watcher> {
    let watcher = {
        let mut all = held(&app.live.watched);
        let watched = all.entry(id).or_default();
        Watcher { head: watched.head.subscribe(), crowd: watched.crowd.subscribe() }
    };
    refresh(app, &[id], false).await.map(|()| watcher)
}

/// Ends every live stream, so that the server can stop without waiting for them.
pub fn end_all(app: &App) {
    held(&app.live.watched).clear();
}

/// Reads the heads, and wakes the watchers of those that moved, or of all of them.
async fn refresh(app: &App, ids: &[Uuid], wake_all: bool) -> Outcome<()> {
    let ids: Vec<Uuid> = ids.iter().copied().filter(|id| held(&app.live.watched).contains_key(id)).collect();
    if ids.is_empty() {
        return Ok(());
    }
    let heads = store::heads(&mut *app.db().await?, &ids).await?;
    for (id, head) in heads {
        let size = held(&app.live.watched).get(&id).map_or(0, |watched| watched.head.receiver_count());
        let tournament = if size > CROWD { app.read::<Tournament>(id).await.ok() } else { None };
        if let Some(watched) = held(&app.live.watched).get(&id) {
            // Only a tournament's watchers take turns: a game is watched for each of its moves.
            let crowd =
                tournament.map(|(folded, _)| Crowd { size, last_news: folded.state.last_news }).unwrap_or_default();
            watched.crowd.send_if_modified(|was| std::mem::replace(was, crowd).last_news < crowd.last_news);
            watched.head.send_if_modified(|seen| std::mem::replace(seen, head.max(*seen)) < head || wake_all);
        }
    }
    Ok(())
}

/// Sends this server's notices, hears every server's, and rechecks the heads in case one was missed. It never returns.
pub async fn run(app: &App) {
    tokio::join!(send(app), listen(app), recheck(app));
}

async fn send(app: &App) {
    loop {
        app.live.has_unsent.notified().await;
        let ids: Vec<Uuid> = held(&app.live.unsent).drain().collect();
        let sent: Outcome<()> = async { Ok(store::notify(&mut *app.db().await?, &ids).await?) }.await;
        if let Err(failure) = sent {
            tracing::warn!(%failure, "notices were not sent; pages will catch up at the next recheck");
        }
        tokio::time::sleep(BATCH_WINDOW).await;
    }
}

async fn listen(app: &App) {
    loop {
        let heard: Outcome<()> = async {
            let mut notices = Notices::listen(&app.pool).await?;
            let mut ids = Some(watched(app));
            while let Some(changed) = ids {
                refresh(app, &changed, true).await?;
                ids = notices.next().await?;
            }
            Ok(())
        }
        .await;
        if let Err(failure) = heard {
            tracing::warn!(%failure, "not listening for notices; trying again");
            tokio::time::sleep(Duration::from_secs(2)).await;
        }
    }
}

async fn recheck(app: &App) {
    loop {
        tokio::time::sleep(RECHECK).await;
        if let Err(failure) = refresh(app, &watched(app), false).await {
            tracing::debug!(%failure, "heads were not rechecked");
        }
    }
}

/// The streams that someone still watches. The others are forgotten.
fn watched(app: &App) -> Vec<Uuid> {
    let mut watched = held(&app.live.watched);
    watched.retain(|_, watched| watched.head.receiver_count() > 0);
    watched.keys().copied().collect()
}
