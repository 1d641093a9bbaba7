//! A running server, and clients for it in a line each.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

pub fn landledger() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_landledger"));
    command.env_remove("DATABASE_URL");
    command
}

pub fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)
}

pub struct Server {
    process: Child,
    pub url: String,
    pub data: tempfile::TempDir,
}

fn launch(data: &Path) -> (Child, String) {
    let mut process = landledger()
        .args(["serve", "--listen", "127.0.0.1:0", "--data-dir"])
        .arg(data)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let greeting = BufReader::new(process.stdout.take().unwrap()).lines().next();
    (process, greeting.expect("the server did not start").unwrap().rsplit(' ').next().unwrap().to_owned())
}

impl Server {
    pub fn start() -> Self {
        let data = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir_in("/tmp").unwrap();
        let (process, url) = launch(data.path());
        Self { process, url, data }
    }

    pub fn stop(&mut self, signal: Signal) -> bool {
        kill(Pid::from_raw(self.process.id().cast_signed()), signal).unwrap();
        self.process.wait().unwrap().success()
    }

    pub fn relaunch(&mut self) {
        (self.process, self.url) = launch(self.data.path());
    }

    pub fn command(&self, words: &[&str]) -> Output {
        landledger().args(words).arg("--data-dir").arg(self.data.path()).output().unwrap()
    }

    pub fn client(&self, token: &str) -> Client {
        Client { url: self.url.clone(), token: token.trim().to_owned(), key: None, id: String::new() }
    }

    pub fn admin(&self) -> Client {
        self.client(&String::from_utf8(self.command(&["admin", "token"]).stdout).unwrap())
    }

    pub fn account(&self, name: &str) -> Client {
        let made =
            self.client("").post("/accounts", json!({"username": name, "password": "correct horse"})).expect(201);
        Client { id: text(&made["id"]), ..self.client(&text(&made["token"])) }
    }

    pub fn postmaster(&self) -> Option<Vec<String>> {
        Some(
            std::fs::read_to_string(self.data.path().join("postgres/data/postmaster.pid"))
                .ok()?
                .lines()
                .map(str::to_owned)
                .collect(),
        )
    }

    /// Runs SQL as Postgres's superuser.
    pub fn sql(&self, statement: &'static str) -> Result<(), String> {
        use sqlx::ConnectOptions;
        let password = std::fs::read_to_string(self.data.path().join("postgres/password")).unwrap();
        let options = sqlx::postgres::PgConnectOptions::new()
            .socket(&self.postmaster().unwrap()[4])
            .port(5432)
            .username("landledger")
            .password(&password)
            .database("postgres");
        let run = async { sqlx::raw_sql(statement).execute(&mut options.connect().await?).await };
        actix_web::rt::System::new().block_on(run).map(drop).map_err(|error| error.to_string())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            self.stop(Signal::SIGTERM);
        }
    }
}

#[derive(Clone)]
pub struct Client {
    url: String,
    token: String,
    pub key: Option<&'static str>,
    pub id: String,
}

pub struct Answer {
    pub status: u16,
    pub body: String,
}

impl Answer {
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap_or(Value::String(self.body))
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

impl Client {
    pub fn send(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> Answer {
        let mut request = ureq::http::Request::builder().method(method).uri(format!("{}/api/v1{path}", self.url));
        if !self.token.is_empty() {
            request = request.header("Authorization", format!("Bearer {}", self.token));
        }
        if let Some(key) = self.key {
            request = request.header("Idempotency-Key", key);
        }
        let agent: ureq::Agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let mut response = agent.run(request.body(body.into()).unwrap()).unwrap();
        Answer { status: response.status().as_u16(), body: response.body_mut().read_to_string().unwrap() }
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send("GET", path, "").expect(200)
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, body.to_string())
    }
}
