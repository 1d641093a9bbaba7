//! Finding or starting Postgres, and bringing its tables up to date.

mod binaries;
mod download;
mod private;
mod unprivileged;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use sqlx::migrate::MigrateError;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool};

use private::Private;

/// A receipt must not be sent for a commit that is not on disk, nor a vanished server keep its locks for good.
const SETTINGS: &str =
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
                        SET idle_in_transaction_session_timeout = '5min'";

/// Where the data is.
pub struct Location {
    /// An outside Postgres. Without one, a private one is kept in the data folder.
    pub url: Option<String>,
    pub data_dir: Option<PathBuf>,
    pub demo: bool,
}

/// A server has the data folder to itself among servers. Other commands share it with one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Serve,
    Command,
    /// A command that must find the data as it is: it neither makes nor upgrades a database.
    Backup,
}

/// Dropping it stops a private Postgres that this process is responsible for.
pub struct Database {
    pub pool: PgPool,
    /// Where the data is kept, for a person to read.
    pub description: String,
    private: Option<Private>,
}

impl Database {
    pub async fn open(location: &Location, purpose: Purpose) -> anyhow::Result<Self> {
        let (mut options, private, description) = if let Some(url) = &location.url {
            let options: PgConnectOptions =
                url.parse().ok().filter(|_| url.starts_with("postgres")).context(
                    "DATABASE_URL is not a Postgres address such as postgres://user:password@host/database.",
                )?;
            let description = format!("the database at {}:{}", options.get_host(), options.get_port());
            (options, None, description)
        } else {
            let root = location.data_dir.clone().map_or_else(default_data_dir, Ok)?;
            let (private, options) = Private::open(&root, location.demo, purpose).await?;
            let description = private.folder().display().to_string();
            (options, Some(private), description)
        };
        let own_schema = location.demo && private.is_none();
        if own_schema {
            options = options.options([("search_path", "landledger_demo")]);
        }
        options = options.disable_statement_logging();
        let connecting = tokio::time::timeout(Duration::from_secs(10), options.connect());
        let connected =
            connecting.await.map_err(|_| anyhow!("it did not answer in 10 seconds")).and_then(|result| Ok(result?));
        let mut db = connected.map_err(|error| anyhow!("Cannot reach {description}: {error}."))?;
        if purpose == Purpose::Backup {
            require_current(&mut db, &description).await?;
        }
        migrate(&mut db, own_schema).await?;
        db.close().await?;
        let pool = PgPoolOptions::new()
            .max_connections(16)
            .acquire_timeout(Duration::from_secs(15))
            // One that has only just answered need not be asked again whether it is there.
            .test_before_acquire(false)
            .before_acquire(|db, state| {
                Box::pin(async move { Ok(state.idle_for < Duration::from_millis(50) || db.ping().await.is_ok()) })
            })
            .after_connect(|db, _| Box::pin(async move { sqlx::raw_sql(SETTINGS).execute(db).await.map(drop) }))
            .connect_lazy_with(options);
        Ok(Self { pool, description, private })
    }

    /// Starts a private Postgres again whenever it has died. It never returns.
    pub async fn keep_up(&self) {
        const PAUSE: Duration = Duration::from_secs(2);
        loop {
            tokio::time::sleep(PAUSE).await;
            let Some(private) = &self.private else { continue };
            if tokio::time::timeout(PAUSE, self.pool.acquire()).await.is_ok_and(|acquired| acquired.is_ok()) {
                continue;
            }
            match private.revive().await {
                Ok(options) => self.pool.set_connect_options(options.disable_statement_logging()),
                Err(error) => tracing::error!(%error, "Postgres is down, and could not be started again"),
            }
        }
    }

    pub async fn close(self) {
        // A request that never ends must not keep Postgres from stopping.
        let _ = tokio::time::timeout(Duration::from_secs(5), self.pool.close()).await;
    }
}

async fn require_current(db: &mut PgConnection, description: &str) -> anyhow::Result<()> {
    let Ok(version) = crate::queries::dump::schema_version(db).await else {
        bail!("There is nothing of Landledger's in {description}.")
    };
    let is_older = sqlx::migrate!().iter().any(|migration| migration.version > version);
    ensure!(!is_older, "An older Landledger last used {description}: back it up with that one, which can restore it.");
    Ok(())
}

async fn migrate(db: &mut PgConnection, own_schema: bool) -> anyhow::Result<()> {
    if own_schema {
        sqlx::query("CREATE SCHEMA IF NOT EXISTS landledger_demo").execute(&mut *db).await?;
    }
    match sqlx::migrate!().run(db).await {
        Err(MigrateError::VersionMissing(_)) => {
            bail!("This database was last used by a newer Landledger: upgrade this one to open it.")
        }
        other => other.map_err(|error| anyhow!("Cannot set up the database's tables: {error}.")),
    }
}

fn default_data_dir() -> anyhow::Result<PathBuf> {
    if unprivileged::is_root() {
        return Ok("/var/lib/landledger".into());
    }
    Ok(dirs::data_local_dir()
        .context("There is no home folder to keep data in: name a folder with --data-dir.")?
        .join("landledger"))
}
