//! Use cases as plain functions, a file for each feature. Every change goes through [`execute::execute`].

pub mod accounts;
pub mod administration;
pub mod audit_log;
pub mod backup;
mod cache;
pub mod card_history;
pub mod card_sets;
pub mod checks;
pub mod chores;
pub mod claims;
mod clocks;
mod commit;
pub mod decks;
pub mod demo;
pub mod entries;
mod execute;
pub mod export;
mod failure;
pub mod friendly;
pub mod history;
mod lane;
pub mod limits;
pub mod links;
pub mod live;
mod load;
pub mod looks;
pub mod matches;
pub mod outbox;
pub mod penalties;
pub mod personal_data;
pub mod players;
pub mod rebuild;
pub mod receipts;
pub mod results_import;
pub mod rulings;
pub mod series;
mod settle;
pub mod statistics;
mod together;
pub mod tournaments;
mod turns;
pub mod webhooks;
pub mod write_ins;

#[cfg(all(test, unix))]
mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sqlx::PgPool;
use sqlx::pool::PoolConnection;

pub use cache::Shelf;
pub use execute::{Caller, Retry};
pub use failure::{Failure, Outcome};
pub use turns::Turns;

pub use crate::ledger::signing::Receipt;
use crate::rules::{CardSet, GameKind};

type Transaction = sqlx::Transaction<'static, sqlx::Postgres>;

/// What a server shares between requests. Nothing in it matters beyond speed, so many servers can share one Postgres.
#[derive(Clone)]
pub struct App(Arc<Shared>);

impl std::ops::Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

pub struct Shared {
    pool: PgPool,
    /// How many connections have been handed out.
    served: AtomicU64,
    pub limits: limits::Limits,
    cache: cache::Cache,
    lanes: lane::Lanes,
    live: live::Live,
    pub options: Options,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// For load tests.
    pub lifts_limits: bool,
    /// Webhooks may go to addresses that are not on the public internet.
    pub allows_private_webhooks: bool,
}

impl App {
    pub async fn open(pool: PgPool, options: Options) -> Outcome<Self> {
        let mut transaction = pool.begin().await?;
        for game in GameKind::ALL {
            crate::queries::card_sets::insert(&mut transaction, CardSet::shipped(game), None).await?;
        }
        crate::ledger::store::add_key(&mut transaction, &crate::accounts::random(), true).await?;
        transaction.commit().await?;
        Ok(Self(Arc::new(Shared {
            pool,
            served: AtomicU64::new(0),
            limits: limits::Limits::new(!options.lifts_limits),
            cache: cache::Cache::default(),
            lanes: lane::Lanes::default(),
            live: live::Live::default(),
            options,
        })))
    }

    /// Waits for a connection while the queue for them moves. If it stands still, Postgres is down or every one is stuck.
    async fn queued<T>(&self, wanted: impl Future<Output = sqlx::Result<T>>) -> Outcome<T> {
        const STANDSTILL: Duration = Duration::from_secs(3);
        let (mut wanted, mut seen) = (std::pin::pin!(wanted), self.served.load(Relaxed));
        loop {
            if let Ok(outcome) = tokio::time::timeout(STANDSTILL, &mut wanted).await {
                self.served.fetch_add(outcome.is_ok().into(), Relaxed);
                return Ok(outcome?);
            }
            if std::mem::replace(&mut seen, self.served.load(Relaxed)) == seen {
                return Err(sqlx::Error::PoolTimedOut.into());
            }
        }
    }

    async fn db(&self) -> Outcome<PoolConnection<sqlx::Postgres>> {
        self.queued(self.pool.acquire()).await
    }

    async fn begin(&self) -> Outcome<Transaction> {
        self.queued(self.pool.begin()).await
    }

    /// A transaction that sees the database as of one moment.
    async fn snapshot(&self) -> Outcome<Transaction> {
        self.queued(self.pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")).await
    }

    async fn searching(&self) -> Outcome<Transaction> {
        self.queued(self.pool.begin_with(crate::queries::BEGIN_SEARCH)).await
    }

    /// Succeeds if Postgres answers.
    pub async fn check_health(&self) -> Outcome<()> {
        Ok(sqlx::Connection::ping(&mut *self.db().await?).await?)
    }
}
