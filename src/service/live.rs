//! Telling open pages that a stream has something new. A notice carries no content, so it can leak none.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Notify, watch};
use uuid::Uuid;

use super::{App, Outcome};
use crate::common::EventNumber;
use crate::ledger::store::{self, Notices};

const BATCH_WINDOW: Duration = Duration::from_millis(40);
const RECHECK: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Live {
    /// The last head seen of each watched stream.
    watched: Mutex<HashMap<Uuid, watch::Sender<EventNumber>>>,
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

/// Follows a stream's head. The receiver also wakes when its pages change without it, and ends with [`end_all`].
pub async fn watch(app: &App, id: Uuid) -> Outcome<watch::Receiver<EventNumber>> {
    let receiver = held(&app.live.watched).entry(id).or_default().subscribe();
    refresh(app, &[id], false).await?;
    Ok(receiver)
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
    for (id, head) in store::heads(&mut *app.db().await?, &ids).await? {
        if let Some(sender) = held(&app.live.watched).get(&id) {
            sender.send_if_modified(|seen| std::mem::replace(seen, head.max(*seen)) < head || wake_all);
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
    watched.retain(|_, sender| sender.receiver_count() > 0);
    watched.keys().copied().collect()
}
