//! `verify`: checks an export with no server, and trusts nothing in it that can be worked out again.

mod replay;
pub mod stored;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use indexmap::IndexMap;
use uuid::Uuid;

use crate::ledger::chain::{Damage, Hash, Link};
use crate::ledger::export::{FORMAT, Line};
use crate::ledger::signing::{Fingerprint, PublicKey, Receipt};
use crate::matches::CardSets;
use crate::rules::CardSet;
use crate::text::{Unreadable, count, tidy};
use crate::views::People;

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

/// The lines of an export, sorted by kind.
struct Contents {
    subject: Uuid,
    sets: CardSets,
    people: People,
    streams: IndexMap<Uuid, Vec<Link>>,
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

pub fn verify(text: &str, evidence: &Evidence) -> Result<Result<Findings, Flaw>, Unreadable> {
    let lines: Vec<serde_json::Result<Line>> = text.lines().map(serde_json::from_str).collect();
    match lines.iter().flatten().next() {
        None => Err(Unreadable::whole("This is not a Landledger export.")),
        Some(Line::Export { format, .. }) if format != FORMAT => {
            Err(Unreadable::at(1, format!("This Landledger reads the format {FORMAT} alone.")))
        }
        Some(_) => Ok(check(text, lines, evidence)),
    }
}

fn check(
    text: &str,
    lines: Vec<serde_json::Result<Line>>,
    Evidence { keys: trusted, receipts, hashes }: &Evidence,
) -> Result<Findings, Flaw> {
    let garbled = |(line, number): (serde_json::Result<Line>, usize)| {
        line.map_err(|_| Flaw(format!("Line {number} has been altered.")))
    };
    let mut lines: Vec<Line> = lines.into_iter().zip(1..).map(garbled).collect::<Result<_, _>>()?;
    let Some(Line::Signature(signed)) = lines.pop() else {
        return Err(Flaw("The file has been cut short: its last line is no signature.".into()));
    };
    let contents = sort(lines)?;
    // The events come before the signature, since a wrong one can be named and a wrong signature cannot say where.
    let mut findings = replay::replay(&contents)?;
    let signed_lines = &text[..text.trim_end().rfind('\n').map_or(0, |end| end + 1)];
    ensure(signed.covers_export(signed_lines.as_bytes()), || {
        "The file has been altered or cut since it was signed.".into()
    })?;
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
        match contents.streams.get(&stream).map(|links| links.iter().find(|link| link.number == number)) {
            None => findings.unchecked.push(format!("The receipt for stream {stream}, which is not in this file.")),
            Some(None) => {
                return Err(Flaw(format!(
                    "A receipt shows event {number} of stream {stream}, but the record stops short of it."
                )));
            }
            Some(Some(link)) => {
                ensure(link.hash == hash, || {
                    format!("Stream {stream} has been rewritten: a receipt shows another event {number}.")
                })?;
                findings.checked.push(format!("The receipt for event {number} agrees."));
            }
        }
    }
    for hash in hashes {
        let link = contents.streams.values().flatten().find(|link| link.hash == *hash);
        let link = link
            .ok_or_else(|| Flaw(format!("No event has the hash {hash}: this is another history, or an older copy.")))?;
        findings.checked.push(format!("The hash that you gave is that of event {}.", link.number));
    }
    let events: usize = contents.streams.values().map(Vec::len).sum();
    findings.checked.insert(
        0,
        format!("The chains hold: {} in {}.", count(events, "event"), count(contents.streams.len(), "stream")),
    );
    Ok(findings)
}

fn sort(lines: Vec<Line>) -> Result<Contents, Flaw> {
    let mut lines = lines.into_iter();
    let Some(Line::Export { stream: subject, .. }) = lines.next() else {
        return Err(Flaw("The file's first line is missing.".into()));
    };
    let (mut sets, mut people, mut streams) = (HashMap::new(), Vec::new(), IndexMap::<Uuid, Vec<Link>>::new());
    for line in lines {
        match line {
            Line::CardSet { source } => sets.extend(CardSet::read(&source).ok().map(|set| (set.digest.clone(), set))),
            Line::Person { id, name } => people.push((id, tidy(&name), None)),
            other => {
                let link = other
                    .into_link()
                    .ok_or_else(|| Flaw("A first or last line stands in the middle of the file.".into()))?;
                streams.entry(link.stream).or_default().push(link);
            }
        }
    }
    ensure(streams.contains_key(&subject), || format!("Stream {subject} has no events."))?;
    Ok(Contents { subject, sets, people: People::named(people), streams })
}
