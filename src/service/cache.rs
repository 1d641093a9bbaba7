//! What a server keeps in memory. All of it can be read again from Postgres.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use uuid::Uuid;

use super::Turns;
use crate::ledger::store::Stream;
use crate::matches::Match;
use crate::rules::{CardSet, SetDigest};
use crate::tournament::Tournament;
use crate::views::Backdrop;

/// A state's size follows its number of events, so that is what a shelf of them is limited by too.
const MOST_EVENTS: u64 = 500_000;

pub struct Cache {
    pub matches: States<Match>,
    pub tournaments: States<Tournament>,
    pub sets: Shelf<SetDigest, CardSet>,
    /// Each with the version of the names in it.
    pub backdrops: Shelf<Uuid, (Arc<Backdrop>, i64)>,
    /// For readers who miss a stream's state or backdrop.
    pub misses: Turns<Uuid>,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            matches: States::holding(4_096),
            tournaments: States::holding(64),
            sets: Shelf::holding(64),
            backdrops: Shelf::holding(64),
            misses: Turns::default(),
        }
    }
}

fn recently_used<K: std::hash::Hash + Eq, V>(most: usize) -> LruCache<K, V> {
    LruCache::new(NonZeroUsize::new(most).unwrap_or(NonZeroUsize::MIN))
}

pub struct Shelf<K: std::hash::Hash + Eq, V>(Mutex<LruCache<K, V>>);

impl<K: std::hash::Hash + Eq, V> Shelf<K, V> {
    pub fn holding(most: usize) -> Self {
        Self(Mutex::new(recently_used(most)))
    }

    pub fn open(&self) -> MutexGuard<'_, LruCache<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A state, and the stream that it has been folded up to.
#[derive(Clone)]
pub struct Folded<S> {
    pub state: Arc<S>,
    pub stream: Stream,
}

impl<S> Folded<S> {
    fn events(&self) -> u64 {
        self.stream.head.number.into()
    }
}

/// The states that were used last.
pub struct States<S>(Mutex<Held<S>>);

struct Held<S> {
    states: LruCache<Uuid, Folded<S>>,
    events: u64,
}

impl<S: Clone> States<S> {
    fn holding(most: usize) -> Self {
        Self(Mutex::new(Held { states: recently_used(most), events: 0 }))
    }

    fn open(&self) -> MutexGuard<'_, Held<S>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, id: Uuid) -> Option<Folded<S>> {
        self.open().states.get(&id).cloned()
    }

    pub fn put(&self, folded: Folded<S>) {
        let mut held = self.open();
        held.events += folded.events();
        let mut displaced = held.states.push(folded.stream.id, folded);
        loop {
            held.events -= displaced.map_or(0, |(_, gone)| gone.events());
            if held.events <= MOST_EVENTS || held.states.len() == 1 {
                return;
            }
            displaced = held.states.pop_lru();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::chain::Head;
    use crate::ledger::store::Kind;

    #[test]
    fn long_streams_push_out_those_used_longest_ago() {
        let states = States::holding(3);
        let put = |id, number| {
            let (id, head) = (Uuid::from_u128(id), Head { number, ..Head::default() });
            states.put(Folded {
                state: Arc::new(()),
                stream: Stream { id, kind: Kind::Match, head, at: Default::default() },
            });
            (1..=5).filter(|&id| states.open().states.contains(&Uuid::from_u128(id))).collect::<Vec<_>>()
        };
        assert_eq!([put(1, 200_000), put(2, 200_000), put(2, 300_000)], [vec![1], vec![1, 2], vec![1, 2]]);
        assert_eq!([put(3, 1), put(4, 1), put(5, 1)], [vec![2, 3], vec![2, 3, 4], vec![3, 4, 5]]);
        assert_eq!(put(1, 600_000), [1]);
    }
}
