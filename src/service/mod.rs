//! Use cases as plain functions, a file for each feature. Every change goes through [`execute::execute`].

pub mod accounts;
pub mod card_sets;
pub mod demo;
pub mod entries;
mod execute;
pub mod export;
mod failure;
pub mod friendly;
pub mod history;
pub mod links;
pub mod live;
mod load;
pub mod matches;
pub mod rebuild;
pub mod results_import;
pub mod rulings;
mod settle;
pub mod tournaments;

#[cfg(all(test, unix))]
mod tests;

use sqlx::PgPool;
use sqlx::pool::PoolConnection;

pub use execute::{Caller, Retry};
pub use failure::{Failure, Outcome};

pub use crate::ledger::signing::Receipt;
use crate::rules::{CardSet, GameKind};

/// What a server shares between requests. Nothing in it matters beyond speed, so many servers can share one Postgres.
pub struct App {
    pool: PgPool,
    cache: load::Cache,
    live: live::Live,
}

impl App {
    pub async fn open(pool: PgPool) -> Outcome<Self> {
        let mut transaction = pool.begin().await?;
        for game in GameKind::ALL {
            crate::queries::card_sets::insert(&mut transaction, CardSet::shipped(game), None).await?;
        }
        crate::ledger::store::add_key(&mut transaction, &crate::accounts::random(), true).await?;
        transaction.commit().await?;
        Ok(Self { pool, cache: load::Cache::default(), live: live::Live::default() })
    }

    async fn db(&self) -> Outcome<PoolConnection<sqlx::Postgres>> {
        Ok(self.pool.acquire().await?)
    }

    /// Succeeds if Postgres answers.
    pub async fn check_health(&self) -> Outcome<()> {
        self.db().await.map(drop)
    }
}
