//! Finding the Postgres programs: those that are installed, or else a download.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, anyhow, bail};

use super::download;

const OLDEST: u32 = 13;

/// Folders that hold a folder for each version, and how those are named: Debian, Red Hat, Homebrew, Postgres.app, Windows.
const VERSIONED: [(&str, &str); 6] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
    (r"C:\Program Files\PostgreSQL", ""),
];

pub struct Binaries {
    folder: PathBuf,
    major: u32,
}

impl Binaries {
    /// The version that made the data, or with no data yet, any that is new enough. `downloaded` is where a download is kept.
    pub fn find(made_by: Option<u32>, downloaded: &Path) -> anyhow::Result<Self> {
        let fits = |binaries: &Self| made_by.map_or(binaries.major >= OLDEST, |major| binaries.major == major);
        let own = || Self::at(&downloaded.join("bin")).filter(fits);
        let passes_over = std::env::var_os("LANDLEDGER_DOWNLOAD_POSTGRES").is_some_and(|value| value == "1");
        let installed = || Self::installed().filter(|_| !passes_over).find(fits);
        if let Some(binaries) = own().or_else(installed) {
            return Ok(binaries);
        }
        if let Some(major) = made_by.filter(|&major| major != download::MAJOR) {
            bail!(
                "The data folder was made by Postgres {major}, which is not installed: install that version, and the data opens as it was."
            );
        }
        let fetched = if downloaded.exists() { Ok(()) } else { download::fetch(downloaded) };
        fetched.and_then(|()| own().context("its programs do not run on this machine")).map_err(|error| {
            let wanted = made_by.map_or(format!("{OLDEST} or later"), |major| major.to_string());
            anyhow!(
                "Postgres {wanted} is not installed, and its download failed ({error}): run `{}`, or set DATABASE_URL.",
                install_command()
            )
        })
    }

    /// Those on `PATH`, and then the others from the newest down.
    fn installed() -> impl Iterator<Item = Self> {
        let on_path: Vec<PathBuf> =
            std::env::var_os("PATH").map(|path| std::env::split_paths(&path).collect()).unwrap_or_default();
        let mut elsewhere: Vec<Self> = VERSIONED
            .iter()
            .flat_map(|(parent, prefix)| versions_in(parent, prefix))
            .filter_map(|folder| Self::at(&folder))
            .collect();
        elsewhere.sort_by_key(|binaries| std::cmp::Reverse(binaries.major));
        on_path.into_iter().filter_map(|folder| Self::at(&folder)).chain(elsewhere)
    }

    fn at(folder: &Path) -> Option<Self> {
        let binaries = Self { folder: folder.to_owned(), major: 0 };
        ["initdb", "pg_ctl"].iter().all(|name| binaries.program(name).is_file()).then_some(())?;
        let version = Command::new(binaries.program("pg_ctl")).arg("--version").output().ok()?.stdout;
        let major = String::from_utf8_lossy(&version)
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|digits| digits.parse().ok())?;
        Some(Self { major, ..binaries })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}{EXE_SUFFIX}"))
    }
}

fn versions_in(parent: &str, prefix: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path().join("bin"))
        .collect()
}

fn install_command() -> &'static str {
    match std::env::consts::OS {
        "macos" => "brew install postgresql@17",
        "windows" => "winget install PostgreSQL.PostgreSQL.17",
        _ if Path::new("/etc/redhat-release").exists() => "sudo dnf install postgresql-server",
        _ => "sudo apt-get install postgresql",
    }
}
