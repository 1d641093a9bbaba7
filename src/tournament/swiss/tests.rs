//! The reduction to stand-ins, held against the full matching.

use super::*;
use crate::tournament::lot::ticket;

fn cost(field: &[Contender], tables: &[Vec<usize>]) -> [u64; 4] {
    let mut seated: Vec<usize> = tables.concat();
    seated.sort_unstable();
    assert!(seated.into_iter().eq(0..field.len()), "everyone is seated once");
    super::cost(field, tables)
}

#[test]
fn every_round_costs_what_the_full_matching_does_and_follows_from_its_lot() {
    for players in (2..=12).chain([31, 47, 64, 85]) {
        let mut field = vec![Contender { points: 0, ticket: 0, met: vec![], had_bye: false }; players];
        for round in 0..5 {
            let chance = |player: usize| ticket(round + 10 * players as u64, &player.to_be_bytes());
            field.iter_mut().enumerate().for_each(|(player, contender)| contender.ticket = chance(player));
            let everyone: Vec<Node> = (0..players).map(|player| Node::player(&field, player)).collect();
            let best = seat_for_real(&field, matching::cheapest(&field, &everyone), &mut []);
            let tables = pair(&field);
            assert_eq!(
                (cost(&field, &tables), &tables),
                (cost(&field, &best), &pair(&field)),
                "{players} players, round {round}"
            );
            for table in tables {
                let points = if table.len() == 1 {
                    [3, 0]
                } else {
                    [[3, 0], [0, 3], [3, 0], [0, 3], [1, 1]][(chance(table[0]) % 5) as usize]
                };
                for (&player, points) in table.iter().zip(points) {
                    field[player].points += points;
                    field[player].had_bye |= table.len() == 1;
                    field[player].met.extend(table.iter().filter(|&&other| other != player));
                }
            }
        }
    }
}

/// Harder than play gives: groups of any size at any distance, where neighbours have met, and large groups side by side.
#[test]
fn thousands_of_made_up_histories_cost_what_the_full_matching_does() {
    let mut reduced = 0;
    for history in 0..2_000 {
        let mut rolls = (0_u32..).map(|roll| ticket(history, &roll.to_be_bytes()) as usize);
        let mut below = |most: usize| rolls.next().unwrap() % most;
        let (most_met, mut field, mut points) = (below(3), Vec::new(), 0);
        for _ in 0..2 + below(4) {
            let large = field.len() < 15 && below(2) == 0;
            let (size, byes) = (if large { 4 * most_met + 4 + below(4) } else { 1 + below(3) }, below(3));
            reduced += usize::from(size >= 4 * most_met + 5);
            points += 1 + below(3) as u32;
            field.extend((0..size).map(|_| Contender {
                points,
                ticket: below(1 << 20) as u64,
                met: Vec::new(),
                had_bye: below(2) < byes,
            }));
        }
        for _ in 0..2 * field.len() {
            let one = below(field.len());
            let other = (one + 1 + below(3)) % field.len();
            if one != other && field[one].met.len().max(field[other].met.len()) < most_met {
                field[one].met.push(other);
                field[other].met.push(one);
            }
        }
        let everyone: Vec<Node> = (0..field.len()).map(|player| Node::player(&field, player)).collect();
        let best = seat_for_real(&field, matching::cheapest(&field, &everyone), &mut []);
        assert_eq!(cost(&field, &pair(&field)), cost(&field, &best), "history {history}");
    }
    assert!(reduced > 1_500, "only {reduced} groups were large");
}
