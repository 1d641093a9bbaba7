//! `landledger verify`.

use std::fmt::Write;
use std::path::PathBuf;

use super::{BAD, BOLD, GOOD, Report, input};
use crate::audit::{self, Evidence};
use crate::ledger::chain::Hash;
use crate::ledger::signing::{Fingerprint, read_receipts};

#[derive(clap::Args)]
pub struct Options {
    /// The export of a match or tournament.
    file: PathBuf,
    /// A public key that you trust, or its fingerprint. May be repeated.
    #[arg(long = "key", value_name = "HEX")]
    keys: Vec<Fingerprint>,
    /// A file of receipts that you kept. May be repeated.
    #[arg(long = "receipts", value_name = "FILE")]
    receipts: Vec<PathBuf>,
    /// A hash that the record must hold, as printed under standings. May be repeated.
    #[arg(long = "hash", value_name = "HEX")]
    hashes: Vec<Hash>,
}

pub fn run(options: &Options) -> anyhow::Result<Report> {
    let mut evidence = Evidence { keys: options.keys.clone(), receipts: Vec::new(), hashes: options.hashes.clone() };
    for path in &options.receipts {
        evidence.receipts.extend(read_receipts(&input::text(path)?).map_err(input::of(path))?);
    }
    let _bar = super::progress("Verifying");
    let findings = match audit::verify(input::stream(&options.file)?, &evidence).map_err(input::of(&options.file))? {
        Ok(findings) => findings,
        Err(flaw) => return Ok(Report { text: format!("{BAD}✗ Not sound{BAD:#}\n  {flaw}\n"), sound: false }),
    };
    let mut text = format!("{GOOD}✓ Sound{GOOD:#}\n");
    for (title, lines) in [
        ("Checked", findings.checked),
        ("Unchecked", findings.unchecked),
        ("Rulings", findings.rulings),
        ("Outcome", findings.outcome),
    ] {
        if !lines.is_empty() {
            writeln!(text, "\n{BOLD}{title}{BOLD:#}\n  {}", lines.join("\n  "))?;
        }
    }
    Ok(Report { text, sound: true })
}
