//! Brackets. A bracket is never patched: it is worked out from the seeds and the results each time, so a bye, a
//! forfeit or a changed winner always reaches everything that depends on it.

mod shape;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::hash::Hash;

pub use shape::{Shape, Side, Slot, Source};

use crate::rules::Seat;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occupant<P> {
    Player(P),
    /// Depends on a match that has not ended.
    Pending,
    /// A bye.
    Nobody,
}

/// Who stands in a slot, and who comes out of it.
#[derive(Debug, Clone)]
pub struct Standing<P> {
    pub occupants: Vec<Occupant<P>>,
    pub winner: Occupant<P>,
    loser: Occupant<P>,
    /// Those who lost here.
    beaten: Vec<P>,
}

impl<P: Copy> Standing<P> {
    /// The players, if this slot is to be played as a match.
    pub fn players(&self) -> Option<Vec<P>> {
        let players: Vec<P> = self
            .occupants
            .iter()
            .filter_map(|occupant| if let Occupant::Player(player) = occupant { Some(*player) } else { None })
            .collect();
        (players.len() > 1 && !self.occupants.iter().any(|occupant| matches!(occupant, Occupant::Pending)))
            .then_some(players)
    }
}

pub struct Bracket<P> {
    pub shape: Shape,
    pub seeds: Vec<P>,
    /// One for each slot of the shape.
    pub standings: Vec<Standing<P>>,
}

impl<P: Copy + Eq + Hash> Bracket<P> {
    /// `winners` gives the winning seats of the match that these very players have finished in a slot.
    pub fn play(shape: Shape, seeds: &[P], winners: impl Fn(usize, &[P]) -> Option<Vec<Seat>>) -> Self {
        let mut standings: Vec<Standing<P>> = Vec::with_capacity(shape.slots.len());
        for (index, slot) in shape.slots.iter().enumerate() {
            let occupant = |source: &Source| match *source {
                Source::Seed(seed) => seeds.get(seed).map_or(Occupant::Nobody, |&player| Occupant::Player(player)),
                Source::Winner(from) => standings[from].winner,
                Source::Loser(from) => standings[from].loser,
                // The reset is played only if the unbeaten finalist has just had their first loss.
                Source::FirstLoss(from) => match standings[from].loser {
                    Occupant::Player(_) if standings[from].loser != standings[from].occupants[0] => Occupant::Nobody,
                    loser => loser,
                },
            };
            let occupants: Vec<Occupant<P>> = slot.sources.iter().map(occupant).collect();
            let mut standing =
                Standing { occupants, winner: Occupant::Pending, loser: Occupant::Pending, beaten: Vec::new() };
            if let Some(players) = standing.players() {
                if let Some(won) = winners(index, &players) {
                    let winner = won.first().and_then(|seat| players.get(seat.index())).copied();
                    standing.beaten = players.into_iter().filter(|&player| Some(player) != winner).collect();
                    standing.winner = winner.map_or(Occupant::Nobody, Occupant::Player);
                    // After a double loss there is no one loser to send on, so both are out.
                    standing.loser =
                        if let [loser] = standing.beaten[..] { Occupant::Player(loser) } else { Occupant::Nobody };
                }
            } else if standing.occupants.iter().filter(|&&occupant| occupant != Occupant::Nobody).count() < 2 {
                standing.winner = standing
                    .occupants
                    .iter()
                    .copied()
                    .find(|&occupant| occupant != Occupant::Nobody)
                    .unwrap_or(Occupant::Nobody);
                standing.loser = Occupant::Nobody;
            }
            standings.push(standing);
        }
        Self { shape, seeds: seeds.to_vec(), standings }
    }

    /// Each player's place, the best first; those who are still in have none, and come before the rest.
    pub fn places(&self) -> Vec<(P, Option<u32>)> {
        let mut places: HashMap<P, Option<u32>> = HashMap::new();
        for (slot, standing) in self.shape.slots.iter().zip(&self.standings) {
            for occupant in &standing.occupants {
                if let &Occupant::Player(player) = occupant {
                    let place = if standing.winner == *occupant {
                        slot.winner_place
                    } else {
                        standing.beaten.contains(&player).then_some(slot.loser_place)
                    };
                    places.insert(player, place);
                }
            }
        }
        let mut places: Vec<(P, Option<u32>)> =
            self.seeds.iter().map(|seed| (*seed, places.get(seed).copied().flatten())).collect();
        // After a double loss, both may have the place of a round that only byes would have played.
        let field = self.seeds.len() as u32;
        let beyond = places.iter().filter(|(_, place)| *place > Some(field)).count() as u32;
        for (_, place) in places.iter_mut().filter(|(_, place)| *place > Some(field)) {
            *place = Some(field + 1 - beyond);
        }
        places.sort_by_key(|&(_, place)| place);
        places
    }
}
