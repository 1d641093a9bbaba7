//! `verify`: checks an export with no server, and trusts nothing in it that can be worked out again.

mod contents;
#[cfg(test)]
mod format_tests;
mod replay;
pub mod stored;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::{BufRead, Read};

use sha2::{Digest, Sha256};
use uuid::Uuid;

use self::contents::Contents;
use crate::common::EventNumber;
use crate::ledger::chain::{Damage, Hash};
use crate::ledger::export::{FORMAT, Line};
use crate::ledger::signing::{Fingerprint, PublicKey, Receipt};
use crate::text::Unreadable;

const LONGEST_LINE: u64 = 64 << 20;
/// A file is taken for an export if one of its first so many lines is an export's.
const TELLING_LINES: usize = 10;

/// What an export was found to hold.
#[derive(Debug, Default)]
pub struct Findings {
    pub checked: Vec<String>,
    pub outcome: Vec<String>,
    /// Rulings and corrections.
    pub rulings: Vec<String>,
    pub unchecked: Vec<String>,
}

/// The first thing that is wrong with an export.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Flaw(String);

impl From<Damage> for Flaw {
    fn from(Damage { stream, number, cause }: Damage) -> Self {
        Self(format!("Event {number} of stream {stream} is wrong: {cause}."))
    }
}

fn ensure(holds: bool, flaw: impl FnOnce() -> String) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw(flaw())) }
}

/// What the doubter brings from elsewhere.
#[derive(Default)]
pub struct Evidence {
    /// With none, anyone could have made the file, and the findings say so.
    pub keys: Vec<Fingerprint>,
    pub receipts: Vec<Receipt>,
    /// As printed under standings.
    pub hashes: Vec<Hash>,
}

/// A file's lines. Blank ones and the kind of line end do not count, as a mail program may change those.
struct Lines<R> {
    file: R,
    number: usize,
    last: Vec<u8>,
    /// Of the lines before the last.
    digest: Sha256,
    /// Reading failed, which says nothing of what the file holds.
    failure: Option<Unreadable>,
}

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> Option<Result<Line, Flaw>> {
        if !self.last.is_empty() {
            self.digest.update(self.last.trim_ascii_end());
            self.digest.update(b"\n");
        }
        loop {
            self.last.clear();
            self.number += 1;
            match self.file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.last) {
                Ok(0) => return None,
                Ok(_) if self.last.trim_ascii().is_empty() => {}
                Ok(_) => {
                    let altered = |_| Flaw(format!("Line {} has been altered.", self.number));
                    return Some(serde_json::from_slice(&self.last).map_err(altered));
                }
                Err(error) => {
                    self.failure = Some(Unreadable::at(self.number, format!("It cannot be read: {error}.")));
                    return None;
                }
            }
        }
    }
}

pub fn verify(file: impl BufRead, evidence: &Evidence) -> Result<Result<Findings, Flaw>, Unreadable> {
    let mut lines = Lines { file, number: 0, last: Vec::new(), digest: Sha256::new(), failure: None };
    let verdict = match lines.next() {
        Some(Ok(Line::Export { format, stream })) if format == FORMAT => Ok(check(stream, &mut lines, evidence)),
        Some(Ok(Line::Export { .. })) => {
            Err(Unreadable::at(1, format!("This Landledger reads the format {FORMAT} alone.")))
        }
        Some(Ok(_)) => Ok(Err(Flaw("The file's first line is missing.".into()))),
        Some(Err(flaw)) if std::iter::from_fn(|| lines.next()).take(TELLING_LINES).any(|line| line.is_ok()) => {
            Ok(Err(flaw))
        }
        _ => Err(Unreadable::whole("This is not a Landledger export.")),
    };
    lines.failure.map_or(verdict, Err)
}

fn check(
    subject: Uuid,
    lines: &mut Lines<impl BufRead>,
    Evidence { keys: trusted, receipts, hashes }: &Evidence,
) -> Result<Findings, Flaw> {
    let mut contents = Contents::of(subject);
    let mut receipted: HashMap<(Uuid, EventNumber), Option<Hash>> =
        receipts.iter().map(|receipt| ((receipt.stream, receipt.number), None)).collect();
    let mut printed: HashMap<Hash, Option<EventNumber>> = hashes.iter().map(|&hash| (hash, None)).collect();
    let misplaced = || Flaw("A first or last line stands in the middle of the file.".into());
    let signed = loop {
        let cut_short = || Flaw("The file has been cut short: its last line is no signature.".into());
        match lines.next().ok_or_else(cut_short)?? {
            Line::Signature(signed) => break signed,
            Line::CardSet { source } => contents.add_set(&source),
            Line::Person { id, name } => contents.add_person(id, &name),
            other => {
                let link = other.into_link().ok_or_else(misplaced)?;
                contents.add_event(&link)?;
                receipted.get_mut(&(link.stream, link.number)).into_iter().for_each(|hash| *hash = Some(link.hash));
                printed.get_mut(&link.hash).into_iter().for_each(|number| *number = Some(link.number));
            }
        }
    };
    let signed_lines = lines.digest.clone();
    lines.next().map_or(Ok(()), |_| Err(misplaced()))?;
    // The events come before the signature, since a wrong one can be named and a wrong signature cannot say where.
    let mut findings = contents.end()?;
    ensure(signed.covers_export(signed_lines), || "The file has been altered or cut since it was signed.".into())?;
    let trusts = |key: PublicKey| trusted.is_empty() || trusted.contains(&key.fingerprint());
    ensure(trusts(signed.key), || {
        format!("The file is signed by the key {}, which is not one that you trust.", signed.key.fingerprint())
    })?;
    if trusted.is_empty() {
        findings.unchecked.push(format!(
            "The origin: it is signed by the key {}, and no trusted key was given.",
            signed.key.fingerprint()
        ));
    } else {
        findings.checked.push(format!("It is signed by the trusted key {}.", signed.key.fingerprint()));
    }
    for receipt in receipts {
        let Receipt { stream, number, hash, .. } = *receipt;
        ensure(receipt.is_genuine() && trusts(receipt.signed.key), || {
            format!("The receipt for event {number} is forged, or not by a key that you trust.")
        })?;
        match contents.streams.contains(&stream).then(|| receipted[&(stream, number)]) {
            None => findings.unchecked.push(format!("The receipt for stream {stream}, which is not in this file.")),
            Some(None) => {
                return Err(Flaw(format!(
                    "A receipt shows event {number} of stream {stream}, but the record stops short of it."
                )));
            }
            Some(Some(found)) => {
                ensure(found == hash, || {
                    format!("Stream {stream} has been rewritten: a receipt shows another event {number}.")
                })?;
                findings.checked.push(format!("The receipt for event {number} agrees."));
            }
        }
    }
    for hash in hashes {
        let causes = "this is another history or an older copy, or the hash belongs to another match or tournament";
        let number = printed[hash].ok_or_else(|| Flaw(format!("No event has the hash {hash}: {causes}.")))?;
        findings.checked.push(format!("The hash that you gave is that of event {number}."));
    }
    Ok(findings)
}
