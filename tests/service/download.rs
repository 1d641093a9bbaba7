//! The download of Postgres, from a stand-in whose programs hand over to the installed ones.

use std::path::PathBuf;
use std::process::Command;

use nix::sys::signal::Signal;
use sha2::{Digest, Sha256};

use crate::receiver::Receiver;
use crate::support::{Server, landledger};

fn stand_in(programs: &[(&str, String)], honest: bool) -> Receiver {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, script) in programs {
        let mut header = tar::Header::new_gnu();
        header.set_size(script.len() as u64);
        header.set_mode(0o755);
        archive.append_data(&mut header, format!("postgresql-x/bin/{name}"), script.as_bytes()).unwrap();
    }
    let archive = archive.into_inner().unwrap().finish().unwrap();
    let checksum = hex::encode(Sha256::digest(if honest { &archive[..] } else { b"other" })) + "  postgresql.tar.gz\n";
    Receiver::serving(move |request| {
        (200, if request.path.ends_with(".sha256") { checksum.clone().into() } else { archive.clone() })
    })
}

fn from<'a>(mirror: &Receiver, serve: &'a mut Command) -> &'a mut Command {
    serve
        .env("LANDLEDGER_DOWNLOAD_POSTGRES", "1")
        .env("LANDLEDGER_POSTGRES_MIRROR", &mirror.url)
        .env("NO_PROXY", "*")
        .env("no_proxy", "*")
}

#[test]
fn a_download_is_served_from_and_kept() {
    let installed = Server::start();
    let options = std::fs::read_to_string(installed.data.path().join("postgres/data/postmaster.opts")).unwrap();
    let postgres = PathBuf::from(options.split(" \"").next().unwrap());
    let programs = ["initdb", "pg_ctl"]
        .map(|name| (name, format!("#!/bin/sh\nexec '{}' \"$@\"\n", postgres.with_file_name(name).display())));
    let mirror = stand_in(&programs, true);
    let mut server = Server::start_with(|serve| from(&mirror, serve));
    assert!(
        mirror.next().path.ends_with(".tar.gz.sha256")
            && server.data.path().join("postgres-programs/bin/initdb").exists()
    );
    server.account("ana");
    server.stop(Signal::SIGTERM);
    let (other, mut rebuild) = (stand_in(&[], false), landledger());
    assert!(
        from(&other, rebuild.args(["rebuild", "--data-dir"]).arg(server.data.path()))
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn a_download_that_fails_its_checksum_leaves_nothing_and_says_how_to_install() {
    let (mirror, data) = (stand_in(&[("initdb", String::new())], false), tempfile::tempdir_in("/tmp").unwrap());
    let output = from(&mirror, landledger().args(["serve", "--listen", "127.0.0.1:0", "--data-dir"]).arg(data.path()))
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("does not match its checksum") && message.contains("or set DATABASE_URL"), "{message}");
    assert!(!output.status.success() && !data.path().join("postgres-programs").exists());
}
