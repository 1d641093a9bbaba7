//! Every shuffle and roll of an online game. `docs/ledger-format.md` specifies the method, so it can never change.

use std::collections::BTreeMap;

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::common::EventNumber;
use crate::rules::Seat;

const LABEL: &[u8] = b"landledger/1/chance\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(#[serde(with = "hex")] pub [u8; 32]);

/// One round of the roll for who chooses to start.
pub type Rolls = BTreeMap<Seat, u32>;

/// The randomness of one event. No other event has it, so nothing that is done again comes out the same.
pub struct Chance(ChaCha20Rng);

impl Chance {
    /// `nonces` are in seat order.
    pub fn of<'a>(seed: Seed, nonces: impl Iterator<Item = &'a String>, event: EventNumber) -> Self {
        let seeded = Sha256::new().chain_update(LABEL).chain_update(seed.0);
        let cut = nonces.fold(seeded, |key, nonce| key.chain_update(nonce).chain_update("\n"));
        Self(ChaCha20Rng::from_seed(cut.chain_update(u64::from(event).to_be_bytes()).finalize().into()))
    }

    /// A word past the last whole multiple of `bound` is passed over, since it would favour the low results.
    fn below(&mut self, bound: u32) -> u32 {
        let fair = (1 << 32) / u64::from(bound) * u64::from(bound);
        loop {
            let word = self.0.next_u32();
            if u64::from(word) < fair {
                return word % bound;
            }
        }
    }

    pub fn die(&mut self, sides: u32) -> u32 {
        self.below(sides) + 1
    }

    /// The top card comes first.
    pub fn shuffled<T>(mut self, mut cards: Vec<T>) -> Vec<T> {
        for last in (1..cards.len()).rev() {
            cards.swap(last, self.below(last as u32 + 1) as usize);
        }
        cards
    }

    /// Everyone rolls a d20, and those tied for the highest roll again.
    pub fn roll_off(mut self, mut seats: Vec<Seat>) -> Vec<Rolls> {
        let mut rounds = Vec::new();
        while seats.len() > 1 {
            let rolls: Rolls = seats.iter().map(|&seat| (seat, self.die(20))).collect();
            seats.retain(|seat| rolls.get(seat) == rolls.values().max());
            rounds.push(rolls);
        }
        rounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chance(event: EventNumber) -> Chance {
        Chance::of(Seed([7; 32]), ["0a1b".to_owned(), String::new()].iter(), event)
    }

    #[test]
    fn the_documented_vectors_are_what_is_dealt() {
        let mut dice = chance(8);
        let vectors = [
            serde_json::to_string(&chance(7).shuffled((0..10).collect())),
            serde_json::to_string(&[(); 5].map(|()| dice.die(6))),
            serde_json::to_string(&chance(9).roll_off(vec![Seat::A, Seat::B])),
        ];
        let manual = include_str!("../../docs/ledger-format.md");
        let lacking: Vec<String> = vectors.into_iter().flatten().filter(|vector| !manual.contains(vector)).collect();
        assert_eq!(lacking, [""; 0]);
    }

    fn chi_squared(counts: &[u32]) -> f64 {
        let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
        counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum()
    }

    /// The bounds are the 99.9th percentiles of chi-squared for 23 and 48 degrees of freedom.
    #[test]
    fn every_order_and_every_place_is_as_likely_as_any_other() {
        let mut orders = BTreeMap::<Vec<u8>, u32>::new();
        (0..24_000).for_each(|event| *orders.entry(chance(event).shuffled(vec![0, 1, 2, 3])).or_default() += 1);
        let orders: Vec<u32> = orders.into_values().collect();
        assert!(orders.len() == 24 && chi_squared(&orders) < 49.7, "{orders:?}");
        let (mut on_top, mut first_lands) = ([0; 49], [0; 49]);
        for deck in (0..9_800).map(|event| chance(event).shuffled((0..49).collect::<Vec<usize>>())) {
            on_top[deck[0]] += 1;
            first_lands[deck.iter().position(|&card| card == 0).unwrap()] += 1;
        }
        assert!(chi_squared(&on_top) < 84.0 && chi_squared(&first_lands) < 84.0, "{on_top:?} {first_lands:?}");
    }
}
