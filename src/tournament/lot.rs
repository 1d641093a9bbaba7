//! The lot: an order that follows from a recorded seed, so that anyone can draw it again.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// 32 bits, so that JSON readers in any language keep it exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u32);

/// Where someone stands in the lot: lower comes first.
pub fn ticket(seed: u64, name: &[u8]) -> u64 {
    let digest = Sha256::new().chain_update(seed.to_be_bytes()).chain_update(name).finalize();
    digest.iter().take(8).fold(0, |ticket, &byte| ticket << 8 | u64::from(byte))
}

impl Seed {
    pub fn ticket(self, player: crate::common::PersonId) -> u64 {
        ticket(self.0.into(), player.0.as_bytes())
    }
}
