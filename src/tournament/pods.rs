//! Seating a round of pods: near points together, and repeat opponents kept few.

use std::cmp::Reverse;

use super::swiss::Contender;

/// How many pods further down a player may be moved to avoid a repeat.
const REACH: usize = 8;

pub fn suggested_rounds(players: usize) -> u32 {
    match players {
        ..=16 => 3,
        17..=32 => 4,
        33..=128 => 5,
        _ => 6,
    }
}

/// Fours, with as few threes as will do. Five players make a three and a two.
pub fn sizes(players: usize) -> Vec<usize> {
    match players {
        0 => Vec::new(),
        1 | 2 => vec![players],
        5 => vec![3, 2],
        _ => {
            let threes = (4 - players % 4) % 4;
            [vec![4; (players - 3 * threes) / 4], vec![3; threes]].concat()
        }
    }
}

/// Cuts the field by points, then exchanges players while that lowers repeats, or else the spread of points.
pub fn seat(field: &[Contender]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..field.len()).collect();
    order.sort_by_key(|&player| (Reverse(field[player].points), field[player].ticket));
    let mut order = order.into_iter();
    let mut pods: Vec<Vec<usize>> =
        sizes(field.len()).into_iter().map(|size| order.by_ref().take(size).collect()).collect();
    while (0..pods.len()).filter(|&pod| improve(&mut pods, pod, field)).count() > 0 {}
    pods
}

fn improve(pods: &mut [Vec<usize>], upper: usize, field: &[Contender]) -> bool {
    let (above, below) = pods.split_at_mut(upper + 1);
    let (one, mut improved) = (&mut above[upper], false);
    for other in below.iter_mut().take(REACH) {
        let mut best = cost([one, other], field);
        let others = other.len();
        for (here, there) in (0..one.len()).flat_map(|here| (0..others).map(move |there| (here, there))) {
            std::mem::swap(&mut one[here], &mut other[there]);
            let tried = cost([one, other], field);
            if tried < best {
                (best, improved) = (tried, true);
            } else {
                std::mem::swap(&mut one[here], &mut other[there]);
            }
        }
    }
    improved
}

fn cost(pods: [&[usize]; 2], field: &[Contender]) -> (usize, u64) {
    let pairs = pods
        .into_iter()
        .flat_map(|pod| (0..pod.len()).flat_map(move |at| pod[..at].iter().map(move |&other| (pod[at], other))));
    pairs.fold((0, 0), |(repeats, spread), (one, other)| {
        let gap = u64::from(field[one].points.abs_diff(field[other].points));
        // Squared, so that a third meeting is worse than a few second ones.
        let meetings = field[one].met.iter().filter(|&&met| met == other).count();
        (repeats + meetings * meetings, spread + gap * gap)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_second_meetings_are_seated_before_a_third() {
        // Players 0 and 1 have met twice, and cannot be parted without three other repeats.
        let met = [vec![1, 1, 3, 4, 5], vec![0, 0, 3, 4, 5], vec![], vec![0, 1], vec![0, 1], vec![0, 1]];
        let contender = |(ticket, met)| Contender { points: 0, ticket, met, had_bye: false };
        let pods = seat(&(0..).zip(met).map(contender).collect::<Vec<_>>());
        assert!(pods.iter().all(|pod| !(pod.contains(&0) && pod.contains(&1))), "{pods:?}");
    }
}
