//! An export: JSON Lines that hold streams and all that is needed to replay them, signed as a whole by the last line.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::chain::{Hash, Link, Part};
use super::signing::{SecretKey, Signed};
use crate::common::{EventNumber, PersonId};

pub const FORMAT: &str = "landledger/1";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "line", rename_all = "kebab-case")]
pub enum Line {
    /// The first line. `stream` is the match or tournament that was exported.
    Export {
        format: String,
        stream: Uuid,
    },
    CardSet {
        source: String,
    },
    Person {
        id: PersonId,
        name: String,
    },
    /// `record` is the very text that was hashed.
    Event {
        stream: Uuid,
        number: EventNumber,
        hash: Hash,
        record: String,
        parts: Vec<ShownPart>,
    },
    Signature(Signed),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ShownPart {
    #[serde(with = "hex")]
    salt: [u8; 32],
    content: String,
}

impl From<Link> for Line {
    fn from(Link { stream, number, record, hash, parts }: Link) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let parts = parts.iter().map(|part| ShownPart { salt: part.salt, content: text(&part.content) }).collect();
        Self::Event { stream, number, hash, record: text(&record), parts }
    }
}

impl Line {
    pub fn into_link(self) -> Option<Link> {
        let Self::Event { stream, number, hash, record, parts } = self else { return None };
        let parts = parts
            .into_iter()
            .map(|part| Part { salt: part.salt, content: part.content.into_bytes(), erasable: false })
            .collect();
        Some(Link { stream, number, record: record.into_bytes(), hash, parts })
    }
}

/// Writes an export a piece at a time.
#[derive(Default)]
pub struct Writer {
    /// What has been written, and not yet taken.
    pub unsent: Vec<u8>,
    digest: Sha256,
}

impl Writer {
    pub fn add(&mut self, line: &Line) {
        let start = self.unsent.len();
        serde_json::to_writer(&mut self.unsent, line).expect("a line is plain data");
        self.unsent.push(b'\n');
        self.digest.update(&self.unsent[start..]);
    }

    /// What is unsent, and the last line.
    pub fn sign(mut self, key: &SecretKey) -> Vec<u8> {
        self.add(&Line::Signature(key.sign_export(self.digest.clone())));
        self.unsent
    }
}
