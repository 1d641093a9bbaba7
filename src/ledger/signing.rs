//! Ed25519 signatures over receipts and exports. Each has its own label, so that neither can pass as the other.

use std::fmt;
use std::str::FromStr;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;
use uuid::Uuid;

use super::chain::{Hash, Head};
use crate::common::EventNumber;
use crate::text::Unreadable;

const RECEIPT_LABEL: &[u8] = b"landledger/1/receipt\n";
const EXPORT_LABEL: &[u8] = b"landledger/1/export\n";

pub struct SecretKey(SigningKey);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(value_type = String)]
pub struct PublicKey(#[serde(with = "hex")] [u8; 32]);

/// A signature, and the key that made it. Both are in hex.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Signed {
    pub key: PublicKey,
    #[serde(with = "hex")]
    #[schema(value_type = String)]
    signature: [u8; 64],
}

/// The server's word that a stream holds this event. It is given only after the commit.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    /// The match or tournament.
    pub stream: Uuid,
    /// The last event that the command added to it.
    pub number: EventNumber,
    #[schema(value_type = String)]
    pub hash: Hash,
    #[serde(flatten)]
    pub signed: Signed,
}

fn receipt_message(stream: Uuid, Head { number, hash }: Head) -> Vec<u8> {
    [RECEIPT_LABEL, stream.as_bytes(), &u64::from(number).to_be_bytes(), &hash.0].concat()
}

/// `lines` has been fed all the lines before the signature.
fn export_message(lines: Sha256) -> Vec<u8> {
    [EXPORT_LABEL, &lines.finalize()].concat()
}

impl SecretKey {
    pub fn new(secret: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(secret))
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    fn sign(&self, message: &[u8]) -> Signed {
        Signed { key: self.public(), signature: self.0.sign(message).to_bytes() }
    }

    pub fn receipt(&self, stream: Uuid, head: Head) -> Receipt {
        Receipt { stream, number: head.number, hash: head.hash, signed: self.sign(&receipt_message(stream, head)) }
    }

    pub fn sign_export(&self, lines: Sha256) -> Signed {
        self.sign(&export_message(lines))
    }
}

impl Signed {
    fn covers(&self, message: &[u8]) -> bool {
        VerifyingKey::from_bytes(&self.key.0)
            .is_ok_and(|key| key.verify_strict(message, &Signature::from_bytes(&self.signature)).is_ok())
    }

    pub fn covers_export(&self, lines: Sha256) -> bool {
        self.covers(&export_message(lines))
    }
}

impl Receipt {
    pub fn is_genuine(&self) -> bool {
        self.signed.covers(&receipt_message(self.stream, Head { number: self.number, hash: self.hash }))
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl PublicKey {
    pub fn fingerprint(self) -> Fingerprint {
        let digest = Sha256::digest(self.0);
        Fingerprint(std::array::from_fn(|index| digest[index]))
    }
}

/// The first half of a key's SHA-256: short enough to print and type, and too long to forge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint([u8; 16]);

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.chunks(2).map(hex::encode).collect::<Vec<_>>().join("-"))
    }
}

/// Reads a fingerprint, or a whole key.
impl FromStr for Fingerprint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.replace([' ', '-'], "");
        let whole = hex::FromHex::from_hex(&digits).map(|key| PublicKey(key).fingerprint());
        whole
            .or_else(|_| hex::FromHex::from_hex(&digits).map(Self))
            .map_err(|_| "a key is 64 hexadecimal digits, and its fingerprint 32")
    }
}

/// Receipts one after another or in a list, each bare or in the answer that carried it.
pub fn read_receipts(text: &str) -> Result<Vec<Receipt>, Unreadable> {
    let unreadable = |error| Unreadable::whole(format!("This does not hold receipts: {error}."));
    let values: Vec<Value> =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(unreadable)?;
    let each = values.iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let receipts: Vec<Receipt> = each
        .map(|answer| Receipt::deserialize(answer.get("receipt").unwrap_or(answer)))
        .collect::<Result<_, _>>()
        .map_err(unreadable)?;
    if receipts.is_empty() { Err(Unreadable::whole("This holds no receipt.")) } else { Ok(receipts) }
}
