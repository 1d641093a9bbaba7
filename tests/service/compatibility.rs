//! What each released format stored, as `tests/stored` keeps it. A change that breaks these would break users' records.

use std::io::Read;
use std::path::PathBuf;
use std::process::Command;

use nix::sys::signal::Signal;

use crate::support::{DERIVED, Server, landledger, text};

const GAMES: [&str; 2] = ["landfight", "take-the-land"];

fn formats() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored")).unwrap();
    let formats: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!formats.is_empty());
    formats
}

/// Every chain holds, and each stored export's events come out again byte for byte, with their sealed parts.
fn assert_whole(server: &Server, format: &std::path::Path) {
    assert!(server.command(&["admin", "verify"]).status.success());
    for game in GAMES {
        let stored = std::fs::read_to_string(format.join(game).with_extension("jsonl")).unwrap();
        let id = text(&serde_json::from_str::<serde_json::Value>(stored.lines().next().unwrap()).unwrap()["stream"]);
        let fresh = text(&server.client("").get(&format!("/tournaments/{id}/export")));
        let events = |export: &str| {
            let lines = export.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
            lines.filter(|line| line["line"] == "event" || line["line"] == "person").collect::<Vec<_>>()
        };
        assert!(events(&fresh) == events(&stored), "{game}");
        assert!(server.client("").page(&format!("/tournaments/{id}")).body.contains("Champion"));
    }
    assert!(server.client("").page("/series").body.contains("Club Season"));
}

#[test]
fn a_stored_export_verifies_to_the_same_places() {
    for stored in formats().iter().flat_map(|format| GAMES.map(|game| format.join(game))) {
        let said = landledger().arg("verify").arg(stored.with_extension("jsonl")).output().unwrap().stdout;
        assert_eq!(String::from_utf8(said).unwrap(), std::fs::read_to_string(stored.with_extension("txt")).unwrap());
    }
}

#[test]
fn a_stored_database_opens_whole_and_its_derived_rows_equal_a_rebuild() {
    for format in formats() {
        let (mut server, mut dump) = (Server::start(), Vec::new());
        flate2::read::GzDecoder::new(std::fs::File::open(format.join("database.sql.gz")).unwrap())
            .read_to_end(&mut dump)
            .unwrap();
        let (file, socket) = (server.data.path().join("dump.sql"), server.postmaster().unwrap().remove(4));
        std::fs::write(&file, dump).unwrap();
        // Killed, it leaves its Postgres running, whose tables then give way to the stored ones.
        server.stop(Signal::SIGKILL);
        let loaded = Command::new("psql")
            .args(["-Xq1", "-v", "ON_ERROR_STOP=1", "-h", &socket, "-p", "5432", "-U", "landledger", "-d", "postgres"])
            .args(["-c", "DROP SCHEMA public CASCADE; CREATE SCHEMA public", "-f"])
            .arg(file)
            .env("PGPASSWORD", server.password())
            .output()
            .unwrap();
        assert!(loaded.status.success(), "{}", String::from_utf8_lossy(&loaded.stderr));
        server.relaunch();
        assert_whole(&server, &format);
        let derived = server.contents(DERIVED);
        assert!(server.command(&["rebuild"]).status.success() && server.contents(DERIVED) == derived);
    }
}

#[test]
fn a_stored_backup_restores_whole() {
    for format in formats() {
        let server = Server::start();
        let restored = server.command(&["restore", format.join("backup.gz").to_str().unwrap()]);
        assert!(restored.status.success(), "{restored:?}");
        assert_whole(&server, &format);
    }
}
