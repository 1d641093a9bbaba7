//! How much one caller may ask of one server. A hall shares an address, so whoever is signed in is counted by themselves.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::{Failure, Outcome};
use crate::common::PersonId;

const MOST_STREAMS: usize = 20_000;
const MOST_STREAMS_OF_PERSON: usize = 50;
const MOST_STREAMS_OF_ADDRESS: usize = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Visitor {
    Person(PersonId),
    Address(IpAddr),
}

impl Visitor {
    /// One IPv6 subscriber has a whole /64.
    pub fn at(address: IpAddr) -> Self {
        Self::Address(match address.to_canonical() {
            IpAddr::V6(v6) => std::net::Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

struct Bucket<K: Hash + Eq + Clone>(DefaultKeyedRateLimiter<K>);

impl<K: Hash + Eq + Clone> Bucket<K> {
    /// So many at once, and then one in each period.
    fn new(burst: u32, period: Duration) -> Self {
        let quota =
            Quota::with_period(period).zip(NonZeroU32::new(burst)).map(|(quota, burst)| quota.allow_burst(burst));
        Self(RateLimiter::keyed(quota.expect("a limit is not zero")))
    }

    fn take(&self, key: &K, what: &'static str) -> Outcome<()> {
        let wait = |early: governor::NotUntil<_>| early.wait_time_from(self.0.clock().now()).as_secs() + 1;
        self.0.check_key(key).map_err(|early| Failure::TooMany { what, seconds: wait(early) })
    }
}

pub struct Limits {
    /// Off for load tests. Passwords are throttled all the same.
    enforced: bool,
    of_person: Bucket<Visitor>,
    of_address: Bucket<Visitor>,
    anonymous_writes: Bucket<Visitor>,
    passwords: Bucket<String>,
    streams: Arc<Mutex<HashMap<Visitor, usize>>>,
}

impl Limits {
    pub(super) fn new(enforced: bool) -> Self {
        Self {
            enforced,
            of_person: Bucket::new(2_000, Duration::from_millis(5)),
            of_address: Bucket::new(10_000, Duration::from_millis(1)),
            anonymous_writes: Bucket::new(2_000, Duration::from_millis(200)),
            passwords: Bucket::new(10, Duration::from_secs(30)),
            streams: Arc::default(),
        }
    }
}

/// A live connection's place, which is freed when it is dropped.
pub struct Place(Arc<Mutex<HashMap<Visitor, usize>>>, Visitor);

impl Drop for Place {
    fn drop(&mut self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(self.1).and_modify(|open| *open -= 1);
    }
}

impl Limits {
    pub fn admit(&self, visitor: Visitor, writes: bool) -> Outcome<()> {
        match visitor {
            _ if !self.enforced => Ok(()),
            Visitor::Person(_) => self.of_person.take(&visitor, "requests"),
            Visitor::Address(_) if writes => self.anonymous_writes.take(&visitor, "requests"),
            Visitor::Address(_) => self.of_address.take(&visitor, "requests"),
        }
    }

    /// `account` is a username or an id.
    pub(super) fn try_password(&self, account: String) -> Outcome<()> {
        self.passwords.take(&account, "tries at this password")
    }

    pub fn open_stream(&self, visitor: Visitor) -> Outcome<Place> {
        let most = if let Visitor::Person(_) = visitor { MOST_STREAMS_OF_PERSON } else { MOST_STREAMS_OF_ADDRESS };
        let (full, mut streams) =
            (self.open_streams() >= MOST_STREAMS, self.streams.lock().unwrap_or_else(PoisonError::into_inner));
        let open = streams.entry(visitor).or_default();
        if self.enforced && (full || *open >= most) {
            return Err(Failure::TooMany { what: "live connections", seconds: 30 });
        }
        *open += 1;
        Ok(Place(self.streams.clone(), visitor))
    }

    pub fn open_streams(&self) -> usize {
        Arc::strong_count(&self.streams) - 1
    }

    /// Forgets those who have been quiet, which keeps its memory bounded.
    pub fn forget_quiet(&self) {
        [&self.of_person, &self.of_address, &self.anonymous_writes].iter().for_each(|bucket| bucket.0.retain_recent());
        self.passwords.0.retain_recent();
        self.streams.lock().unwrap_or_else(PoisonError::into_inner).retain(|_, open| *open > 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hall_behind_one_address_fits_and_one_caller_cannot_take_everything() {
        let (limits, hall) = (Limits::new(true), Visitor::at([192, 0, 2, 1].into()));
        let person = |id| Visitor::Person(PersonId(uuid::Uuid::from_u128(id)));
        let phones: Vec<Place> = (0..500).map(|_| limits.open_stream(hall).unwrap()).collect();
        for id in 0..500 {
            (0..10).try_for_each(|_| limits.admit(hall, false).and(limits.admit(person(id), true))).unwrap();
            (0..3).try_for_each(|_| limits.admit(hall, true)).unwrap();
        }
        assert!((0..100_000).any(|_| limits.admit(person(0), true).is_err()) && limits.admit(person(1), true).is_ok());
        let mut tabs: Vec<Place> = (0..99).filter_map(|_| limits.open_stream(person(0)).ok()).collect();
        assert_eq!((tabs.len(), limits.open_streams()), (MOST_STREAMS_OF_PERSON, phones.len() + tabs.len()));
        tabs.pop();
        assert!(limits.open_stream(person(0)).is_ok());
    }
}
