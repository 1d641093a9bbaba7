//! `landledger verify`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use serde_json::Value;

use super::{BAD, BOLD, GOOD, Report, input};
use crate::audit;
use crate::ledger::signing::{PublicKey, Receipt};

#[derive(clap::Args)]
pub struct Options {
    /// The export of a match or tournament.
    file: PathBuf,
    /// A public key that you trust, from the server's /api/v1/keys. May be repeated.
    #[arg(long = "key", value_name = "HEX")]
    keys: Vec<PublicKey>,
    /// A file of receipts that you kept, as the API gave them. May be repeated.
    #[arg(long = "receipts", value_name = "FILE")]
    receipts: Vec<PathBuf>,
}

pub fn run(options: &Options) -> anyhow::Result<Report> {
    let receipts =
        options.receipts.iter().map(|path| read_receipts(path)).collect::<anyhow::Result<Vec<_>>>()?.concat();
    let findings = match audit::verify(&input::text(&options.file)?, &options.keys, &receipts)
        .map_err(input::of(&options.file))?
    {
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

/// Receipts one after another, each bare or in the answer that carried it.
fn read_receipts(path: &Path) -> anyhow::Result<Vec<Receipt>> {
    let text = input::text(path)?;
    let receipt = |answer: Value| serde_json::from_value(answer.get("receipt").unwrap_or(&answer).clone());
    let receipts: serde_json::Result<_> =
        serde_json::Deserializer::from_str(&text).into_iter().map(|answer| answer.and_then(receipt)).collect();
    receipts.map_err(|error| anyhow!("{}: does not hold receipts: {error}", path.display()))
}
