//! A running server, and clients for it in a line each.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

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
    serve: Command,
    pub url: String,
    pub data: tempfile::TempDir,
}

fn launch(serve: &mut Command) -> (Child, String) {
    let mut process = serve.spawn().unwrap();
    let greeting = BufReader::new(process.stdout.take().unwrap()).lines().next();
    (process, greeting.expect("the server did not start").unwrap().rsplit(' ').next().unwrap().to_owned())
}

impl Server {
    pub fn start() -> Self {
        Self::start_with(|serve| serve)
    }

    pub fn start_with(adapt: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let data = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir_in("/tmp").unwrap();
        let mut serve = landledger();
        serve.args(["serve", "--listen", "127.0.0.1:0", "--data-dir"]).arg(data.path()).stdout(Stdio::piped());
        let (process, url) = launch(adapt(&mut serve));
        Self { process, serve, url, data }
    }

    pub fn stop(&mut self, signal: Signal) -> bool {
        kill(Pid::from_raw(self.process.id().cast_signed()), signal).unwrap();
        self.process.wait().unwrap().success()
    }

    pub fn relaunch(&mut self) {
        (self.process, self.url) = launch(&mut self.serve);
    }

    pub fn command(&self, words: &[&str]) -> Output {
        landledger().args(words).arg("--data-dir").arg(self.data.path()).output().unwrap()
    }

    pub fn client(&self, token: &str) -> Client {
        Client::of(&self.url, token)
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

    pub fn password(&self) -> String {
        std::fs::read_to_string(self.data.path().join("postgres/password")).unwrap()
    }

    /// Runs SQL as Postgres's superuser.
    pub fn sql(&self, statement: &str) -> Result<(), String> {
        self.rows(statement).map(drop)
    }

    /// The first cell of a query's answer, as text.
    pub fn value(&self, query: &str) -> String {
        sqlx::Row::get::<Option<String>, _>(&self.rows(&format!("SELECT ({query})::text")).unwrap()[0], 0)
            .unwrap_or_default()
    }

    /// Every row of these tables, in an order that does not depend on how they are stored.
    pub fn contents(&self, tables: &str) -> String {
        let rows =
            |table| self.value(&format!("SELECT string_agg(row::text, E'\\n' ORDER BY row::text) FROM {table} row"));
        tables.split(' ').map(|table| format!("{table}\n{}\n", rows(table))).collect::<Vec<_>>().concat()
    }

    fn rows(&self, statement: &str) -> Result<Vec<sqlx::postgres::PgRow>, String> {
        use sqlx::ConnectOptions;
        let options = sqlx::postgres::PgConnectOptions::new()
            .socket(&self.postmaster().unwrap()[4])
            .port(5432)
            .username("landledger")
            .password(&self.password())
            .database("postgres");
        let run =
            async { sqlx::raw_sql(sqlx::AssertSqlSafe(statement)).fetch_all(&mut options.connect().await?).await };
        actix_web::rt::System::new().block_on(run).map_err(|error| error.to_string())
    }
}

/// The tables that `rebuild` makes again.
pub const DERIVED: &str = "tournaments tournament_people matches deadlines match_cards appearances finishes open_lists ratings latest_ratings";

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
    pub token: String,
    pub key: Option<&'static str>,
    pub id: String,
}

pub type Response = ureq::http::Response<ureq::Body>;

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

pub fn items(listing: &Value) -> &Vec<Value> {
    listing["items"].as_array().unwrap()
}

impl Client {
    pub fn of(url: &str, token: &str) -> Self {
        Self { url: url.to_owned(), token: token.trim().to_owned(), key: None, id: String::new() }
    }

    pub fn send(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> Answer {
        self.request(method, &format!("/api/v1{path}"), body)
    }

    /// A page, as someone who is signed out sees it.
    pub fn page(&self, path: &str) -> Answer {
        self.request("GET", path, "")
    }

    /// A stream of events never ends, so it gives what has come in two seconds.
    fn request(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> Answer {
        let (mut response, mut text) = (self.open(method, path, &[], body), String::new());
        if response.headers().get("content-type").is_some_and(|kind| kind == "text/event-stream") {
            let stream = self.attempt(method, path, &[], "", Duration::from_secs(2)).unwrap().into_body().into_reader();
            BufReader::new(stream).lines().map_while(Result::ok).for_each(|line| text += &line);
        } else {
            text = response.body_mut().read_to_string().unwrap();
        }
        Answer { status: response.status().as_u16(), body: text }
    }

    /// A response whose headers can be read, and whose body can be read as it comes.
    pub fn open(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Response {
        self.attempt(method, path, headers, body, Duration::from_secs(120)).unwrap()
    }

    pub fn attempt(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl Into<Vec<u8>>,
        reading: Duration,
    ) -> Result<Response, ureq::Error> {
        let mut request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        if !self.token.is_empty() {
            request = request.header("Authorization", format!("Bearer {}", self.token));
        }
        for (name, value) in headers.iter().copied().chain(self.key.map(|key| ("Idempotency-Key", key))) {
            request = request.header(name, value);
        }
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        let config = config.timeout_global(Some(Duration::from_secs(120))).timeout_recv_body(Some(reading));
        ureq::Agent::from(config.build()).run(request.body(body.into()).unwrap())
    }

    /// Reads until `done`, for what the server does shortly after a command.
    #[track_caller]
    pub fn await_that(&self, path: &str, done: impl Fn(&Value) -> bool) -> Value {
        for _ in 0..600 {
            let answer = self.get(path);
            if done(&answer) {
                return answer;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!("{path} stayed {}", self.get(path))
    }

    pub fn create(&self, settings: Value) -> String {
        format!("/tournaments/{}", text(&self.post("/tournaments", settings).expect(201)["id"]))
    }

    pub fn open_matches(&self, tournament: &str) -> Vec<String> {
        let tables = self.get(&format!("{tournament}/tables"));
        items(&tables).iter().filter_map(|table| Some(format!("/matches/{}", table["match"].as_str()?))).collect()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send("GET", path, "").expect(200)
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, body.to_string())
    }
}
