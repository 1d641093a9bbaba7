//! The stored form of an event, and the hashes that chain a stream. `docs/ledger-format.md` specifies both.

use std::fmt;

use chrono::SecondsFormat;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::common::{Audience, EventNumber, PersonId, SEALED_KEY, Stamp, Time};

/// The labels carry the format version, and keep a hash of one kind from passing as the other.
const EVENT_LABEL: &[u8] = b"landledger/1/event\n";
const PART_LABEL: &[u8] = b"landledger/1/part\n";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash(#[serde(with = "hex")] pub [u8; 32]);

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl std::str::FromStr for Hash {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text.replace([' ', '-'], "")).map(Self).map_err(|_| "a hash is 64 hexadecimal digits")
    }
}

/// The last event of a stream. The default is the head of an empty one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Head {
    pub number: EventNumber,
    pub hash: Hash,
}

/// An event as stored: the very bytes that were hashed, and beside them its sealed parts.
#[derive(Debug, Clone)]
pub struct Link {
    pub stream: Uuid,
    pub number: EventNumber,
    pub record: Vec<u8>,
    pub hash: Hash,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub salt: [u8; 32],
    pub content: Vec<u8>,
    pub erasable: bool,
}

/// A stream whose stored events do not add up.
#[derive(Debug, Clone, thiserror::Error)]
#[error("event {number} of stream {stream} is damaged: {cause}")]
pub struct Damage {
    pub stream: Uuid,
    pub number: EventNumber,
    pub cause: String,
}

#[derive(Serialize, Deserialize)]
struct Record<At> {
    at: At,
    actor: Option<PersonId>,
    /// `type` and `body`.
    #[serde(flatten)]
    event: Value,
}

/// A record without its event.
#[derive(Deserialize)]
struct Heading {
    at: Time,
    actor: Option<PersonId>,
}

impl Part {
    pub fn digest(&self) -> Hash {
        Hash(
            Sha256::new()
                .chain_update(PART_LABEL)
                .chain_update(self.salt)
                .chain_update(&self.content)
                .finalize()
                .into(),
        )
    }
}

fn event_hash(stream: Uuid, number: EventNumber, previous: Hash, record: &[u8]) -> Hash {
    let place =
        Sha256::new().chain_update(EVENT_LABEL).chain_update(stream).chain_update(u64::from(number).to_be_bytes());
    Hash(place.chain_update(previous.0).chain_update(record).finalize().into())
}

impl Link {
    /// The event that follows `head`. `event` must serialize as `{"type", "body"}`.
    pub fn forge(
        stream: Uuid,
        head: Head,
        at: Time,
        actor: Option<PersonId>,
        event: &impl Serialize,
        mut fresh_salt: impl FnMut() -> [u8; 32],
    ) -> serde_json::Result<Self> {
        let (mut event, mut parts) = (serde_json::to_value(event)?, Vec::new());
        for sealed in sealed_in(&mut event) {
            let content = serde_json::to_vec(&sealed.remove("value"))?;
            let part =
                Part { salt: fresh_salt(), content, erasable: sealed.get("erasable") == Some(&Value::Bool(true)) };
            sealed.insert("digest".into(), part.digest().to_string().into());
            parts.push(part);
        }
        let record = serde_json::to_vec(&Record { at: at.to_rfc3339_opts(SecondsFormat::Micros, true), actor, event })?;
        Ok(Self::after(stream, head, record, parts))
    }

    pub fn after(stream: Uuid, head: Head, record: Vec<u8>, parts: Vec<Part>) -> Self {
        let number = head.number + 1;
        Self { stream, number, hash: event_hash(stream, number, head.hash, &record), record, parts }
    }

    pub fn actor(&self) -> Option<PersonId> {
        serde_json::from_slice::<Heading>(&self.record).ok()?.actor
    }

    pub fn head(&self) -> Head {
        Head { number: self.number, hash: self.hash }
    }

    /// Keeps the sealed parts whose audience is `shown`. The rest stand as their digests alone.
    pub fn showing(mut self, shown: impl Fn(Audience) -> bool) -> Self {
        let mut record = if self.parts.is_empty() { Value::Null } else { self.if_sealing() };
        let open = |sealed: &serde_json::Map<String, Value>| {
            let audience = Audience::deserialize(sealed.get("audience")?).ok()?;
            Hash::deserialize(sealed.get("digest")?).ok().filter(|_| shown(audience))
        };
        let digests: Vec<Hash> = sealed_in(&mut record).into_iter().filter_map(|sealed| open(sealed)).collect();
        self.parts.retain(|part| digests.contains(&part.digest()));
        self
    }

    /// The record, or null if it seals nothing, which is quicker to tell than to read it.
    fn if_sealing(&self) -> Value {
        let text = str::from_utf8(&self.record).ok().filter(|text| text.contains(SEALED_KEY));
        text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }

    /// How many of its sealed parts are not at hand.
    pub fn withheld(&self) -> usize {
        sealed_in(&mut self.if_sealing()).len().saturating_sub(self.parts.len())
    }

    /// Whether a part that cannot be erased is not at hand.
    pub fn lacks_a_secret(&self) -> bool {
        let mut record = self.if_sealing();
        let held: Vec<Value> = self.parts.iter().map(|part| part.digest().to_string().into()).collect();
        sealed_in(&mut record).iter().any(|sealed| {
            sealed.get("erasable") != Some(&Value::Bool(true))
                && sealed.get("digest").is_none_or(|digest| !held.contains(digest))
        })
    }

    pub fn damage(&self, cause: impl fmt::Display) -> Damage {
        Damage { stream: self.stream, number: self.number, cause: cause.to_string() }
    }

    /// Checks that this event follows `head`, and reads it with whichever sealed parts are at hand.
    pub fn open<E: DeserializeOwned>(&self, head: Head) -> Result<(Stamp, E), Damage> {
        if self.number != head.number + 1 {
            return Err(Damage { number: head.number + 1, ..self.damage("it is missing") });
        }
        if self.hash != event_hash(self.stream, self.number, head.hash, &self.record) {
            return Err(self.damage("its hash does not match its bytes"));
        }
        if self.parts.is_empty() {
            let Heading { at, actor } = serde_json::from_slice(&self.record).map_err(|e| self.damage(e))?;
            let event = serde_json::from_slice(&self.record).map_err(|e| self.damage(e))?;
            return Ok((Stamp { number: self.number, at, actor }, event));
        }
        let Record::<Time> { at, actor, mut event } =
            serde_json::from_slice(&self.record).map_err(|e| self.damage(e))?;
        let mut sealed = sealed_in(&mut event);
        for part in &self.parts {
            let digest = Value::from(part.digest().to_string());
            let place = sealed.iter_mut().find(|sealed| sealed.get("digest") == Some(&digest));
            let place = place
                .ok_or_else(|| self.damage("a sealed part, such as a text or a list, does not match its digest"))?;
            place.insert("value".into(), serde_json::from_slice(&part.content).map_err(|e| self.damage(e))?);
        }
        Ok((Stamp { number: self.number, at, actor }, serde_json::from_value(event).map_err(|e| self.damage(e))?))
    }
}

fn sealed_in(value: &mut Value) -> Vec<&mut serde_json::Map<String, Value>> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(sealed_in).collect(),
        Value::Object(fields) => {
            (fields.iter_mut())
                .flat_map(|(key, value)| {
                    if key == SEALED_KEY { value.as_object_mut().into_iter().collect() } else { sealed_in(value) }
                })
                .collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::Text;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type", content = "body", rename_all = "kebab-case")]
    enum Event {
        Announced { text: Text },
    }

    fn announced() -> (Event, Link) {
        let event = Event::Announced { text: Text::text("Lunch".into(), Audience::Everyone) };
        let at = "2026-01-02T03:04:05Z".parse().unwrap();
        let link = Link::forge(Uuid::from_u128(1), Head::default(), at, None, &event, || [7; 32]).unwrap();
        (event, link)
    }

    #[test]
    fn the_documented_vector_is_what_is_stored() {
        let (_, link) = announced();
        let receipt =
            serde_json::to_string(&crate::ledger::signing::SecretKey::new(&[9; 32]).receipt(link.stream, link.head()))
                .unwrap();
        let manual = include_str!("../../docs/ledger-format.md");
        for value in [String::from_utf8(link.record.clone()).unwrap(), link.hash.to_string(), receipt] {
            assert!(manual.contains(&value), "the manual lacks {value}");
        }
    }

    #[test]
    fn an_event_opens_with_or_without_its_sealed_part() {
        let (event, mut link) = announced();
        assert!(!String::from_utf8_lossy(&link.record).contains("Lunch"));
        assert_eq!(link.open::<Event>(Head::default()).unwrap().1, event);
        link.parts.clear();
        let (_, Event::Announced { text }) = link.open(Head::default()).unwrap();
        assert_eq!(text.value(), None);
    }

    #[test]
    fn any_change_is_damage() {
        let changes: [fn(&mut Link); 5] = [
            |link| link.record[10] ^= 1,
            |link| link.number += 1,
            |link| link.stream = Uuid::from_u128(2),
            |link| link.parts[0].content = b"\"Dinner\"".to_vec(),
            |link| link.parts[0].salt[0] ^= 1,
        ];
        for change in changes {
            let (_, mut link) = announced();
            change(&mut link);
            assert!(link.open::<Event>(Head::default()).is_err());
        }
        assert!(announced().1.open::<Event>(Head { number: 0, hash: Hash([1; 32]) }).is_err());
    }
}
