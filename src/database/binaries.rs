//! Finding the installed Postgres programs.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::anyhow;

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
    /// The version that made the data, or with no data yet, the first on `PATH` and failing that the newest installed.
    pub fn find(made_by: Option<u32>) -> anyhow::Result<Self> {
        let on_path: Vec<PathBuf> =
            std::env::var_os("PATH").map(|path| std::env::split_paths(&path).collect()).unwrap_or_default();
        let mut elsewhere: Vec<Self> = VERSIONED
            .iter()
            .flat_map(|(parent, prefix)| versions_in(parent, prefix))
            .filter_map(|folder| Self::at(&folder))
            .collect();
        elsewhere.sort_by_key(|binaries| std::cmp::Reverse(binaries.major));
        let mut all = on_path.iter().filter_map(|folder| Self::at(folder)).chain(elsewhere);
        all.find(|binaries| made_by.map_or(binaries.major >= OLDEST, |major| binaries.major == major)).ok_or_else(|| match made_by {
            Some(major) => anyhow!("The data folder was made by Postgres {major}, which is not installed: install that version, and the data opens as it was."),
            None => anyhow!("Postgres {OLDEST} or later is not installed: run `{}`, or set DATABASE_URL.", install_command()),
        })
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
