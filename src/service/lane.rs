//! Letting requests that arrive together share their statements. One that comes alone waits for nobody.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::oneshot;
use uuid::Uuid;

use super::cache::Shelf;
use super::together::{Answer, Ask};
use super::{App, Outcome, Turns};
use crate::accounts::Grant;
use crate::accounts::credentials::Shown;
use crate::common::{PersonId, TournamentId, Viewer};
use crate::queries::glance::Glance;

/// After this a batch goes ahead on a connection of its own, lest one that is stuck hold up all the others.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Lanes {
    pub holders: Lane<Shown, Option<(Viewer, Grant)>>,
    pub glances: Lane<Uuid, Option<Glance>>,
    /// By the tournament that the commands lock, if any.
    pub commands: Shelf<Option<TournamentId>, Lane<Ask, Answer>>,
    /// A retry waits here for its original. In a batch, it would keep all the others waiting too.
    pub keys: Turns<(PersonId, String)>,
}

impl Default for Lanes {
    fn default() -> Self {
        Self {
            holders: Lane::default(),
            glances: Lane::default(),
            commands: Shelf::holding(64),
            keys: Turns::default(),
        }
    }
}

/// Questions gather here while the batch ahead is being answered.
pub struct Lane<Q, A>(Arc<Mutex<Queue<Q, A>>>);

struct Queue<Q, A> {
    waiting: Vec<(Q, oneshot::Sender<Outcome<A>>)>,
    /// It closes when the latest batch has ended.
    ahead: Option<oneshot::Receiver<()>>,
}

impl<Q, A> Default for Lane<Q, A> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Queue { waiting: Vec::new(), ahead: None })))
    }
}

impl<Q, A> Clone for Lane<Q, A> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<Q: 'static, A: 'static> Lane<Q, A> {
    fn queue(&self) -> MutexGuard<'_, Queue<Q, A>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `serve` answers a batch in its order. It starts after this call, so it sees all that was committed before.
    pub async fn join(
        &self,
        app: &App,
        question: Q,
        serve: impl AsyncFnOnce(App, Vec<Q>) -> Outcome<Vec<A>> + 'static,
    ) -> Outcome<A> {
        let (answer, answered) = oneshot::channel();
        {
            let mut queue = self.queue();
            queue.waiting.push((question, answer));
            if queue.waiting.len() == 1 {
                let (running, ended) = oneshot::channel();
                // A task of its own, so that the batch outlives a first caller who hangs up.
                tokio::task::spawn_local(self.clone().lead(app.clone(), queue.ahead.replace(ended), running, serve));
            }
        }
        answered.await.map_err(|_| anyhow::anyhow!("a batch ended without its answers"))?
    }

    async fn lead(
        self,
        app: App,
        ahead: Option<oneshot::Receiver<()>>,
        running: oneshot::Sender<()>,
        serve: impl AsyncFnOnce(App, Vec<Q>) -> Outcome<Vec<A>>,
    ) {
        if let Some(ahead) = ahead {
            _ = tokio::time::timeout(PATIENCE, ahead).await;
        }
        let (questions, askers): (Vec<Q>, Vec<_>) = std::mem::take(&mut self.queue().waiting).into_iter().unzip();
        let answers = serve(app, questions).await;
        drop(running);
        match answers {
            Ok(answers) => askers.into_iter().zip(answers).for_each(|(asker, answer)| _ = asker.send(Ok(answer))),
            Err(failure) => askers.into_iter().for_each(|asker| _ = asker.send(Err(failure.echo()))),
        }
    }
}
