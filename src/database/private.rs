//! The private Postgres in the data folder.
//!
//! Two file locks order the processes that share it, and the system frees both however a process dies. A server holds
//! `serve.lock` for life. Whoever may start or stop Postgres holds `postgres.lock` meanwhile, and a short command that
//! had to start it holds that until it has stopped it again.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;

use super::Purpose;
use super::binaries::Binaries;
use super::unprivileged::Runner;
use crate::accounts::Token;

const USER: &str = "landledger";

pub struct Private {
    folder: PathBuf,
    binaries: Binaries,
    runner: Runner,
    stops_postgres: bool,
    held: Vec<File>,
}

impl Private {
    pub async fn open(root: &Path, demo: bool, purpose: Purpose) -> anyhow::Result<(Self, PgConnectOptions)> {
        let cluster = root.join(if demo { "demo/postgres/data" } else { "postgres/data" });
        if purpose == Purpose::Backup && cluster.try_exists().is_ok_and(|exists| !exists) {
            bail!("There is no data in {}: name the server's folder with --data-dir.", root.display());
        }
        let runner = Runner::choose()?;
        let mut folder = PathBuf::new();
        for level in [Some(root.to_owned()), demo.then(|| root.join("demo"))].into_iter().flatten() {
            let made = fs::create_dir_all(&level).and_then(|()| std::path::absolute(&level));
            folder = made.map_err(|error| anyhow!("Cannot use {} as the data folder: {error}.", level.display()))?;
            runner.open_way(&folder.canonicalize()?)?;
        }
        let lock_file = |name: &str| {
            File::create(folder.join(name))
                .map_err(|error| anyhow!("Cannot write to the data folder {}: {error}.", folder.display()))
        };
        let mut held = Vec::new();
        if purpose == Purpose::Serve {
            let serving = lock_file("serve.lock")?;
            if let Err(TryLockError::WouldBlock) = serving.try_lock() {
                bail!(
                    "Another Landledger is already serving from {}: stop it, or choose another --data-dir.",
                    folder.display()
                );
            }
            held.push(serving);
        }
        let starting = lock_file("postgres.lock")?;
        starting.lock()?;
        let made_by = fs::read_to_string(folder.join("postgres/data/PG_VERSION"))
            .ok()
            .and_then(|version| version.trim().parse().ok());
        let mut private = Self {
            binaries: Binaries::find(made_by, &std::path::absolute(root)?.join("postgres-programs"))?,
            folder,
            runner,
            stops_postgres: false,
            held,
        };
        if made_by.is_none() {
            private.initialise()?;
        }
        // One that outlived a killed server is sound, and is simply taken over.
        let started = !private.is_running().await;
        if started {
            // Postgres removes this file when it stops in good order.
            let was_cut_off = !private.postmaster().is_empty();
            private.start()?;
            if was_cut_off {
                tracing::info!("Postgres was cut off last time, and has recovered all that was saved");
            }
        }
        private.stops_postgres = started || purpose == Purpose::Serve;
        if started && purpose != Purpose::Serve {
            private.held.push(starting);
        }
        let options = private.address().context("Postgres started, but left no address.")?;
        Ok((private, options))
    }

    /// Starts Postgres unless it is running, and returns its address, which is new after a start.
    pub async fn revive(&self) -> anyhow::Result<PgConnectOptions> {
        let starting = File::create(self.folder.join("postgres.lock"))?;
        starting.try_lock().context("another command is starting it")?;
        if !self.is_running().await {
            tracing::warn!("Postgres has stopped; starting it again");
            self.start()?;
        }
        self.address().context("Postgres started, but left no address.")
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join("postgres").join(name)
    }

    /// Builds the cluster under another name, so that an interrupted first start leaves nothing half made.
    fn initialise(&self) -> anyhow::Result<()> {
        let (unfinished, password) = (self.path("data.new"), self.path("password"));
        fs::create_dir_all(self.path(""))?;
        self.runner.hand_over(&self.path(""))?;
        if unfinished.exists() {
            fs::remove_dir_all(&unfinished)?;
        }
        fs::write(&password, Token::fresh().0)?;
        File::options().append(true).open(&password)?.sync_all()?;
        self.runner.hand_over(&password)?;
        let mut initdb = self.runner.command(&self.binaries.program("initdb"));
        initdb.arg("--pgdata").arg(&unfinished).arg("--pwfile").arg(&password);
        let output = initdb
            .args(["--username", USER, "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--data-checksums"])
            .output()?;
        if !output.status.success() {
            bail!(
                "Postgres could not set up {}: {}",
                self.folder.display(),
                last_line(&String::from_utf8_lossy(&output.stderr))
            );
        }
        Ok(fs::rename(unfinished, self.path("data"))?)
    }

    /// The lines of `postmaster.pid`: the process, its folder, its start, its port and its socket's folder.
    fn postmaster(&self) -> Vec<String> {
        fs::read_to_string(self.path("data/postmaster.pid")).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn address(&self) -> Option<PgConnectOptions> {
        let (lines, password) = (self.postmaster(), fs::read_to_string(self.path("password")).ok()?);
        let options = PgConnectOptions::new_without_pgpass()
            .username(USER)
            .password(&password)
            .database("postgres")
            .port(lines.get(3)?.trim().parse().ok()?);
        let options = options.ssl_mode(sqlx::postgres::PgSslMode::Disable);
        Some(if cfg!(unix) { options.socket(lines.get(4)?) } else { options.host("127.0.0.1") })
    }

    async fn is_running(&self) -> bool {
        const STARTING_OR_STOPPING: &str = "57P03";
        for _ in 0..600 {
            let Some(address) = self.address() else { return false };
            match address.connect().await {
                Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some(STARTING_OR_STOPPING) => {
                    tokio::time::sleep(Duration::from_millis(100)).await
                }
                outcome => return outcome.is_ok(),
            }
        }
        false
    }

    fn start(&self) -> anyhow::Result<()> {
        self.forget_dead_postmaster();
        let listening = if cfg!(unix) {
            // A socket's path holds 107 bytes, which the data folder or TMPDIR could pass.
            let sockets = tempfile::Builder::new().prefix("landledger-").tempdir_in("/tmp")?.keep();
            self.runner.hand_over(&sockets)?;
            format!("-c listen_addresses='' -p 5432 -k {}", sockets.display())
        } else {
            format!(
                "-c listen_addresses=127.0.0.1 -p {}",
                std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port()
            )
        };
        let mut start = self.pg_ctl("start");
        start.arg("--log").arg(self.path("log")).arg("--options").arg(format!("{listening} -c fsync=on"));
        // The helpers of a Postgres that was killed take a moment to notice, and block a new one until they do.
        for _ in 0..5 {
            if start.status()?.success() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_secs(1));
        }
        let log = fs::read_to_string(self.path("log")).unwrap_or_default();
        bail!("Postgres did not start, and {} says: {}", self.path("log").display(), last_line(&log))
    }

    /// Postgres trusts a process id that is alive, though after a crash it can be a zombie's or another program's.
    fn forget_dead_postmaster(&self) {
        let lines = self.postmaster();
        let command_line = lines.first().and_then(|pid| fs::read(format!("/proc/{pid}/cmdline")).ok());
        if command_line
            .is_some_and(|line| !String::from_utf8_lossy(&line).contains(&*self.path("data").to_string_lossy()))
        {
            // An impossible id, not a removal: the file's other lines let Postgres find its leftover helpers.
            let rest = lines[1..].join("\n");
            let _ = fs::write(self.path("data/postmaster.pid"), format!("{}\n{rest}\n", i32::MAX));
        }
    }

    fn pg_ctl(&self, verb: &str) -> Command {
        let mut command = self.runner.command(&self.binaries.program("pg_ctl"));
        command.arg(verb).arg("--pgdata").arg(self.path("data")).args(["--wait", "--timeout=600"]);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

impl Drop for Private {
    fn drop(&mut self) {
        if self.stops_postgres {
            let sockets = self.postmaster().get(4).cloned();
            if !self.pg_ctl("stop").arg("--mode=fast").status().is_ok_and(|status| status.success()) {
                tracing::warn!(folder = %self.folder.display(), "Postgres did not stop when asked");
            }
            let _ = sockets.map(fs::remove_dir);
        }
    }
}

fn last_line(output: &str) -> &str {
    let fatal = output.lines().rfind(|line| line.contains("FATAL") || line.contains("error"));
    fatal.or(output.lines().rfind(|line| !line.trim().is_empty())).unwrap_or("nothing")
}
