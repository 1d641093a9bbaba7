//! Letting one request at a time do what the others would only do again.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::cache::Shelf;

/// A turn only saves work, so nobody waits for one that is stuck.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Turns<K: Hash + Eq>(Shelf<K, Arc<Mutex<()>>>);

impl<K: Hash + Eq> Default for Turns<K> {
    fn default() -> Self {
        Self(Shelf::holding(4_096))
    }
}

impl<K: Hash + Eq> Turns<K> {
    /// The turn ends when the result is dropped.
    pub async fn take(&self, key: K) -> Option<OwnedMutexGuard<()>> {
        let turn = self.0.open().get_or_insert(key, Arc::default).clone();
        tokio::time::timeout(PATIENCE, turn.lock_owned()).await.ok()
    }
}
