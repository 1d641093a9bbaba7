//! The release binary, serving from a private Postgres of its own with `fsync` on.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::client::{Client, bearer};
use super::printed;

pub fn landledger() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_landledger"));
    command.env_remove("DATABASE_URL");
    command
}

/// A process's memory in MB, as Linux gives it under `VmRSS` for now and `VmHWM` for its peak. `None` once it has ended.
pub fn memory(process: &Child, field: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

pub struct Server {
    pub process: Child,
    pub address: String,
    /// An administrator's header.
    pub admin: String,
    url: String,
    data: Option<tempfile::TempDir>,
}

fn launch(serve: &mut Command) -> (Child, String) {
    let serve = serve.args(["--listen", "127.0.0.1:0"]).env("RUST_LOG", "error");
    let mut process = serve.stdout(Stdio::piped()).spawn().unwrap();
    let greeting = BufReader::new(process.stdout.take().unwrap()).lines().next().expect("the server did not start");
    (process, greeting.unwrap().rsplit("http://").next().unwrap().to_owned())
}

impl Server {
    /// With its limits on requests lifted.
    pub fn start() -> Self {
        let data = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir_in("/tmp").unwrap();
        Self::on(data)
    }

    /// The same data, under a Postgres and a server that have nothing in memory and no work of their own due.
    pub fn restarted(mut self) -> Self {
        let data = self.data.take().unwrap();
        drop(self);
        Self::on(data)
    }

    fn on(data: tempfile::TempDir) -> Self {
        let (process, address) =
            launch(landledger().args(["serve", "--data-dir"]).arg(data.path()).env("LANDLEDGER_RATE_LIMIT", "off"));
        let read = |name: &str| fs::read_to_string(data.path().join("postgres").join(name)).unwrap();
        let socket = read("data/postmaster.pid").lines().nth(4).unwrap().replace('/', "%2F");
        let url = format!("postgres://landledger:{}@{socket}:5432/postgres", read("password"));
        let admin = bearer(printed(landledger().args(["admin", "token"]).env("DATABASE_URL", &url)).trim());
        Self { process, address, admin, url, data: Some(data) }
    }

    /// Another server on the same Postgres, with nothing in memory and its limits on.
    pub fn another(&self) -> Self {
        let (process, address) = launch(&mut self.command("serve"));
        Self { process, address, admin: self.admin.clone(), url: self.url.clone(), data: None }
    }

    pub fn command(&self, word: &str) -> Command {
        let mut command = landledger();
        command.arg(word).env("DATABASE_URL", &self.url);
        command
    }

    pub fn folder(&self) -> &Path {
        self.data.as_ref().unwrap().path()
    }

    pub async fn client(&self) -> Client {
        Client::connect(&self.address, &self.admin).await
    }

    /// Runs `psql` or `pgbench` on its database.
    pub fn postgres(&self, program: &str, arguments: &[&str]) -> String {
        printed(Command::new(program).args(arguments).arg(&self.url))
    }

    pub fn sql(&self, statement: &str) -> String {
        self.postgres("psql", &["-XAtc", statement]).trim().to_owned()
    }

    /// Waits for the work that follows a large load, as if the load had taken its usual months.
    pub fn settle(&self) {
        while self.sql("SELECT count(*) FROM uncounted") != "0" {
            std::thread::sleep(Duration::from_millis(300));
        }
        self.sql("VACUUM ANALYZE");
        self.sql("CHECKPOINT");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        kill(Pid::from_raw(self.process.id().cast_signed()), Signal::SIGTERM).unwrap();
        self.process.wait().unwrap();
    }
}
