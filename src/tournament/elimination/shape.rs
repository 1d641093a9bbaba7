//! The empty bracket for a field of a given size: its slots, and where each one's players come from.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// From 0. A seed past the field is a bye.
    Seed(usize),
    Winner(usize),
    Loser(usize),
    /// The grand final's loser, if that was their first loss.
    FirstLoss(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Winners,
    Losers,
    GrandFinal,
    ThirdPlace,
}

#[derive(Debug, Clone)]
pub struct Slot {
    pub side: Side,
    /// The round within its side, from 1.
    pub round: u32,
    /// One more than the latest slot that feeds it, so that nobody plays twice in a wave.
    pub wave: u32,
    pub sources: Vec<Source>,
    /// The place of a loser who goes no further.
    pub loser_place: u32,
    pub winner_place: Option<u32>,
}

/// Slots come after the slots that feed them. Events name slots by index, so the order is kept for good.
#[derive(Debug, Clone, Default)]
pub struct Shape {
    pub slots: Vec<Slot>,
}

impl Shape {
    /// For each slot, the length of the longest chain of matches that ends in it.
    pub fn depths(&self) -> Vec<u32> {
        let mut depths: Vec<u32> = Vec::new();
        for slot in &self.slots {
            let before = slot.sources.iter().map(|source| match *source {
                Source::Seed(_) => 0,
                Source::Winner(from) | Source::Loser(from) | Source::FirstLoss(from) => depths[from],
            });
            depths.push(before.max().unwrap_or(0) + 1);
        }
        depths
    }

    pub fn single(players: usize, third_place: bool) -> Self {
        let mut shape = Self::default();
        let rounds = shape.add_winners_side(players);
        shape.crown(1);
        if let (true, [.., semifinals, _]) = (third_place, &rounds[..]) {
            let place = if players > 3 { 4 } else { 3 };
            shape.add(Side::ThirdPlace, 1, semifinals.iter().map(|&slot| Source::Loser(slot)).collect(), place);
            shape.crown(3);
        }
        shape
    }

    pub fn double(players: usize, reset: bool) -> Self {
        let mut shape = Self::default();
        let rounds = shape.add_winners_side(players);
        let (mut left, mut round) = (2 * rounds[0].len() as u32, 0);
        let mut survivors: Vec<Source> = Vec::new();
        for (index, slots) in rounds.iter().enumerate() {
            let mut dropping: Vec<Source> = slots.iter().map(|&slot| Source::Loser(slot)).collect();
            // Losers cross over, in turn reversed and by halves, to put off meeting the same opponent again.
            if index % 2 == 1 {
                dropping.reverse()
            } else if index > 0 {
                dropping.rotate_left(slots.len() / 2)
            }
            let mut play = |shape: &mut Self, pairs: Vec<Vec<Source>>| -> Vec<Source> {
                (left, round) = (left - pairs.len() as u32, round + 1);
                pairs.into_iter().map(|pair| Source::Winner(shape.add(Side::Losers, round, pair, left + 1))).collect()
            };
            let met = dropping.iter().zip(&survivors).map(|(&dropped, &survivor)| vec![dropped, survivor]).collect();
            survivors = if index == 0 { dropping } else { play(&mut shape, met) };
            if survivors.len() > 1 {
                survivors = play(&mut shape, survivors.chunks(2).map(<[Source]>::to_vec).collect());
            }
        }
        let unbeaten = rounds.iter().flatten().last().map(|&slot| Source::Winner(slot));
        let grand_final = shape.add(Side::GrandFinal, 1, unbeaten.into_iter().chain(survivors).collect(), 2);
        if reset {
            shape.add(Side::GrandFinal, 2, vec![Source::FirstLoss(grand_final), Source::Winner(grand_final)], 2);
        }
        shape.crown(1);
        shape.place_double_losses();
        shape
    }

    /// Sixteen players play four pods, and their winners the final one. Up to four play only that.
    pub fn pods(players: usize) -> Self {
        let mut shape = Self::default();
        let mut finalists: Vec<Source> = (0..4).map(Source::Seed).collect();
        if players > 4 {
            let pod = |top: usize| [top, 7 - top, 8 + top, 15 - top].map(Source::Seed).to_vec();
            finalists = (0..4).map(|top| Source::Winner(shape.add(Side::Winners, 1, pod(top), 5))).collect();
        }
        shape.add(Side::Winners, if players > 4 { 2 } else { 1 }, finalists, 2);
        shape.crown(1);
        shape
    }

    fn add(&mut self, side: Side, round: u32, sources: Vec<Source>, loser_place: u32) -> usize {
        let wave = |source: &Source| match *source {
            Source::Seed(_) => 0,
            Source::Winner(slot) | Source::Loser(slot) | Source::FirstLoss(slot) => self.slots[slot].wave,
        };
        let wave = sources.iter().map(wave).max().unwrap_or(0) + 1;
        self.slots.push(Slot { side, round, wave, sources, loser_place, winner_place: None });
        self.slots.len() - 1
    }

    /// Gives the last slot's winner a place.
    fn crown(&mut self, place: u32) {
        self.slots.iter_mut().last().into_iter().for_each(|slot| slot.winner_place = Some(place));
    }

    /// Returns the slots of each round. 1 meets 8 and 4 meets 5, so the byes fall to the top seeds.
    fn add_winners_side(&mut self, players: usize) -> Vec<Vec<usize>> {
        let mut order = vec![0, 1];
        while order.len() < players {
            let size = 2 * order.len();
            order = order.into_iter().flat_map(|seed| [seed, size - 1 - seed]).collect();
        }
        let (mut sources, mut rounds) = (order.into_iter().map(Source::Seed).collect::<Vec<_>>(), Vec::new());
        while sources.len() > 1 {
            let (round, place) = (rounds.len() as u32 + 1, sources.len() as u32 / 2 + 1);
            let slots: Vec<usize> =
                sources.chunks(2).map(|pair| self.add(Side::Winners, round, pair.to_vec(), place)).collect();
            sources = slots.iter().map(|&slot| Source::Winner(slot)).collect();
            rounds.push(slots);
        }
        rounds
    }

    /// A double loss on the winners' side counts as going out where its loser would have played next.
    fn place_double_losses(&mut self) {
        for index in 0..self.slots.len() {
            for source in self.slots[index].sources.clone() {
                if let Source::Loser(from) = source {
                    self.slots[from].loser_place = self.slots[index].loser_place;
                }
            }
        }
    }
}
