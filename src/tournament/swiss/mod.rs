//! The best Swiss pairing: fewest rematches, no second bye, the bye to the fewest points, then the nearest points.
//!
//! Exact matching is too slow for thousands, so a large group on equal points enters it as a few stand-ins who have
//! met nobody. With `d` the most opponents that anyone has had, this is still exact:
//!
//! - Stand-ins only lift constraints, so their best cost is no more than the true best.
//! - If two of a group's players are paired out to the same side, and their partners have not met, pairing the two
//!   together and the partners together costs less. So the partners on one side have all met, and are at most `d + 1`.
//!   With the bye, at most `2d + 3` are paired out, and so a large group has a table of its own.
//! - No table spans a large group: its two players would cost less against two of that group's. So the graph is sparse,
//!   and a side on which the next group is large takes one stand-in, since the partners there have met nobody.
//! - Each stand-in who is paired out can be replaced by a member who has not met the partner, and at least `2d + 2`
//!   members remain. Each has met fewer than half of the rest, so all can be paired within the group (Dirac's theorem).

mod matching;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use matching::Node;

#[derive(Debug, Clone)]
pub struct Contender {
    pub points: u32,
    /// Their place in the lot, which chooses among equally good pairings.
    pub ticket: u64,
    /// Indices into the field, once for each meeting.
    pub met: Vec<usize>,
    pub had_bye: bool,
}

impl Contender {
    /// The field of `players`, given each one's points and ticket and all the tables played so far.
    pub fn field<'a, P: Eq + Hash + 'a>(
        players: &[P],
        points_and_ticket: impl Fn(&P) -> (u32, u64),
        tables: impl Iterator<Item = &'a [P]>,
    ) -> Vec<Contender> {
        let index: HashMap<&P, usize> = players.iter().zip(0..).collect();
        let fresh = |(points, ticket)| Contender { points, ticket, met: Vec::new(), had_bye: false };
        let mut field: Vec<Contender> = players.iter().map(points_and_ticket).map(fresh).collect();
        for table in tables {
            let seated: Vec<usize> = table.iter().filter_map(|player| index.get(player).copied()).collect();
            for &player in &seated {
                field[player].had_bye |= table.len() == 1;
                field[player].met.extend(seated.iter().filter(|&&other| other != player));
            }
        }
        field
    }
}

pub fn suggested_rounds(players: usize) -> u32 {
    3 + [8, 16, 32, 64, 128, 226, 409].into_iter().filter(|&most| players > most).count() as u32
}

/// Rematches, second byes, the bye's points and the squared gaps. The least, in that order, is the best.
pub fn cost(field: &[Contender], tables: &[Vec<usize>]) -> [u64; 4] {
    let of_table = |table: &Vec<usize>| match table[..] {
        [one, other] => [
            field[one].met.contains(&other).into(),
            0,
            0,
            u64::from(field[one].points.abs_diff(field[other].points)).pow(2),
        ],
        [alone] => [0, field[alone].had_bye.into(), field[alone].points.into(), 0],
        _ => [1, 0, 0, 0],
    };
    tables.iter().map(of_table).fold([0; 4], |sum, costs| std::array::from_fn(|index| sum[index] + costs[index]))
}

/// The tables as indices into the field: the most points first, and the bye, alone, last.
pub fn pair(field: &[Contender]) -> Vec<Vec<usize>> {
    let rank = |player: usize| (Reverse(field[player].points), field[player].ticket);
    let mut order: Vec<usize> = (0..field.len()).collect();
    order.sort_by_key(|&player| rank(player));
    let most_met = field.iter().map(|contender| contender.met.len()).max().unwrap_or(0);
    let (mut nodes, mut pools) = (Vec::new(), Vec::<Vec<usize>>::new());
    let groups: Vec<&[usize]> = order.chunk_by(|&one, &other| field[one].points == field[other].points).collect();
    let is_small = |group: &&[usize]| group.len() < 4 * most_met + 5;
    let partners = |next: Option<&&[usize]>| if next.is_some_and(is_small) { most_met + 1 } else { 1 };
    for (index, group) in groups.iter().enumerate() {
        if is_small(group) {
            nodes.extend(group.iter().map(|&player| Node::player(field, player)));
        } else {
            let paired_out = partners(groups[..index].last()) + partners(groups.get(index + 1)) + 1;
            // As many as can be paired out, and an even number stay behind.
            let stand_ins = paired_out + (group.len() - paired_out) % 2;
            nodes.extend(vec![Node::stand_in(field, group, pools.len()); stand_ins]);
            pools.push(group.to_vec());
        }
    }
    let mut tables = seat_for_real(field, matching::cheapest(field, &nodes), &mut pools);
    tables.extend(pools.into_iter().flat_map(|pool| pair_within(field, pool)));
    tables.iter_mut().for_each(|table| table.sort_by_key(|&player| rank(player)));
    tables.sort_by_cached_key(|table| {
        (table.len() == 1, table.iter().map(|&player| rank(player).0).collect::<Vec<_>>(), rank(table[0]))
    });
    tables
}

/// Replaces the stand-ins who were paired out of their group by members, taken from `pools` in the order of the lot.
fn seat_for_real(field: &[Contender], mut matched: Vec<Vec<Node>>, pools: &mut [Vec<usize>]) -> Vec<Vec<usize>> {
    use matching::Who::{Player, StandIn};
    matched.retain(|table| !matches!(table[..], [one, other] if matches!(one.who, StandIn(_)) && one.who == other.who));
    // The bye goes first, while a member who has had none is sure to be left.
    matched.sort_by_key(Vec::len);
    let mut tables = Vec::new();
    for mut table in matched {
        table.sort_by_key(|node| matches!(node.who, StandIn(_)));
        let mut seated: Vec<usize> = Vec::new();
        for node in &table {
            seated.push(match node.who {
                Player(player) => player,
                StandIn(pool) => {
                    let suits = |&member: &usize| match seated.first() {
                        Some(partner) => !field[member].met.contains(partner),
                        None => table.len() > 1 || !field[member].had_bye,
                    };
                    pools[pool].remove(pools[pool].iter().position(suits).unwrap_or(0))
                }
            });
        }
        tables.push(seated);
    }
    tables
}

/// Pairs neighbours in the lot, and mends each rematch by an exchange with another table.
fn pair_within(field: &[Contender], pool: Vec<usize>) -> Vec<Vec<usize>> {
    let fresh = |one: usize, other: usize| !field[one].met.contains(&other);
    let mut tables: Vec<[usize; 2]> = pool.as_chunks().0.to_vec();
    for at in 0..tables.len() {
        let [one, other] = tables[at];
        if fresh(one, other) {
            continue;
        }
        let others = (at + 1..tables.len()).chain(0..at);
        let mut exchanges =
            others.flat_map(|index| [(index, tables[index]), (index, [tables[index][1], tables[index][0]])]);
        if let Some((index, [first, second])) =
            exchanges.find(|&(_, [first, second])| fresh(one, first) && fresh(other, second))
        {
            (tables[at], tables[index]) = ([one, first], [other, second]);
        }
    }
    tables.into_iter().map(Vec::from).collect()
}
