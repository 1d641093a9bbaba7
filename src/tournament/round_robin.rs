//! Everyone meets everyone in their group once, by the circle method.

use crate::matches::{Refusal, require};

const LARGEST_GROUP: usize = 64;

pub fn check_size(players: usize, groups: u32) -> Result<(), Refusal> {
    let groups = groups as usize;
    require(players >= 2 * groups, Refusal::NotNow, format!("{groups} groups need at least {} players.", 2 * groups))?;
    let fits = players.div_ceil(groups) <= LARGEST_GROUP;
    require(
        fits,
        Refusal::NotNow,
        format!("A round robin's group has at most {LARGEST_GROUP} players. Use more groups, or Swiss."),
    )
}

/// Deals the seeds back and forth, so that the groups are as even as they can be.
pub fn deal<P: Copy>(seeds: &[P], groups: u32) -> Vec<Vec<P>> {
    let groups = groups as usize;
    let mut dealt = vec![Vec::new(); groups];
    for (index, &player) in seeds.iter().enumerate() {
        let (lap, step) = (index / groups, index % groups);
        dealt[if lap % 2 == 0 { step } else { groups - 1 - step }].push(player);
    }
    dealt
}

pub fn rounds(players: usize, groups: u32) -> u32 {
    players.div_ceil(groups as usize).next_multiple_of(2).saturating_sub(1) as u32
}

/// The tables of a round, counted from 0. In a group of odd size one player sits out, and scores nothing for it.
pub fn round<P: Copy>(seeds: &[P], groups: u32, round: u32) -> Vec<Vec<P>> {
    let tables = |group: Vec<P>| {
        let mut circle: Vec<Option<P>> = group.into_iter().map(Some).collect();
        circle.resize(circle.len().next_multiple_of(2), None);
        let size = circle.len();
        if round as usize + 1 >= size {
            return Vec::new();
        }
        circle[1..].rotate_right(round as usize);
        (0..size / 2).filter_map(|seat| Some(vec![circle[seat]?, circle[size - 1 - seat]?])).collect()
    };
    deal(seeds, groups).into_iter().flat_map(tables).collect()
}
