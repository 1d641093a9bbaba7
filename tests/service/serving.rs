//! Starting and stopping.

use std::process::Output;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::{Server, landledger};

#[track_caller]
fn assert_one_sentence(output: Output, words: &str) {
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && message.lines().count() == 1 && message.contains(words), "{message}");
}

#[test]
fn what_stops_a_start_gets_one_sentence() {
    let server = Server::start();
    assert_one_sentence(
        server.command(&["serve", "--listen", server.url.trim_start_matches("http://")]),
        "already in use",
    );
    assert_one_sentence(server.command(&["serve", "--listen", "127.0.0.1:0"]), "already serving");
    let no_socket = format!("postgres:///db?host={}", server.data.path().display());
    assert_one_sentence(
        landledger().args(["serve", "--listen", "127.0.0.1:0"]).env("DATABASE_URL", no_socket).output().unwrap(),
        "Cannot reach",
    );
}

#[test]
fn ctrl_c_stops_postgres_and_a_start_follows_any_kill() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut server = Server::start_with(|serve| serve.env_remove("RUST_LOG").stderr(log.reopen().unwrap()));
    let token = String::from_utf8(server.command(&["admin", "token"]).stdout).unwrap();
    server.stop(Signal::SIGKILL);
    kill(Pid::from_raw(server.postmaster().unwrap()[0].parse().unwrap()), Signal::SIGKILL).unwrap();
    server.relaunch();
    assert_eq!(server.client(&token).get("/me")["is_admin"], true);
    assert!(server.stop(Signal::SIGINT) && server.postmaster().is_none());
    assert!(server.command(&["rebuild"]).status.success() && server.postmaster().is_none());
    assert_eq!(std::fs::read_to_string(log.path()).unwrap().matches("has recovered").count(), 1);
}

#[test]
fn a_live_refresh_or_another_tournaments_page_leaves_a_forms_message_for_the_page_that_follows() {
    let server = Server::start();
    let olive = server.account("olive");
    let [own, other] = ["Cup", "Club"].map(|name| olive.create(serde_json::json!({"name": name})));
    let said = format!("landledger-said-{}={}", own.rsplit('/').next().unwrap(), hex::encode("Table 2: entered"));
    let shows = |(path, header): (&String, _)| {
        let mut page = server.client("").open("GET", path, &[("Cookie", &said), (header, "1")], "");
        page.body_mut().read_to_string().unwrap().contains("Table 2: entered")
    };
    assert_eq!([(&own, "Landledger-Refresh"), (&other, "Other"), (&own, "Other")].map(shows), [false, false, true]);
}
