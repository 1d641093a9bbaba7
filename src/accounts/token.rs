//! Secrets that are shown once and stored only as their hash.

use sha2::{Digest, Sha256};

/// Bytes from the operating system's generator.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
    bytes
}

/// It has no `Debug` or `Display`, so that it cannot slip into a log.
#[derive(Clone)]
pub struct Token(pub String);

impl Token {
    pub fn fresh() -> Self {
        Self(hex::encode(random::<20>()))
    }

    /// A token is too random to guess, so a fast hash protects it.
    pub(super) fn hash(&self) -> Vec<u8> {
        Sha256::digest(&self.0).to_vec()
    }
}
