//! Seeding and places. Players are their own seeds, from 1.

use super::*;

fn by_seed(shape: Shape, players: usize) -> Bracket<usize> {
    Bracket::play(shape, &(1..=players).collect::<Vec<_>>(), |_, seated| {
        Some(vec![if seated[0] < seated[1] { Seat::A } else { Seat::B }])
    })
}

fn places(bracket: &Bracket<usize>) -> Vec<u32> {
    bracket.places().into_iter().map(|(_, place)| place.unwrap()).collect()
}

#[test]
fn one_meets_eight_and_byes_go_to_the_top_seeds() {
    let first_round = |players| {
        by_seed(Shape::single(players, false), players).standings[..4]
            .iter()
            .filter_map(Standing::players)
            .collect::<Vec<_>>()
    };
    assert_eq!(first_round(8), [[1, 8], [4, 5], [2, 7], [3, 6]]);
    assert_eq!(first_round(5), [[4, 5]]);
}

#[test]
fn those_who_go_out_together_share_a_place() {
    assert_eq!(places(&by_seed(Shape::single(8, false), 8)), [1, 2, 3, 3, 5, 5, 5, 5]);
    assert_eq!(places(&by_seed(Shape::single(8, true), 8)), [1, 2, 3, 4, 5, 5, 5, 5]);
    assert_eq!(places(&by_seed(Shape::double(8, true), 8)), [1, 2, 3, 4, 5, 5, 7, 7]);
}

#[test]
fn a_double_loss_in_the_final_leaves_two_second_places() {
    assert_eq!(places(&Bracket::play(Shape::single(2, false), &[1, 2], |_, _| Some(vec![]))), [2, 2]);
}

#[test]
fn a_double_loss_among_byes_gives_no_place_beyond_the_field() {
    let bracket = Bracket::play(Shape::double(5, true), &[1, 2, 3, 4, 5], |_, seated| {
        Some(if seated == [4, 5] { vec![] } else { vec![if seated[0] < seated[1] { Seat::A } else { Seat::B }] })
    });
    assert_eq!(places(&bracket), [1, 2, 3, 4, 4]);
}

#[test]
fn in_double_elimination_everyone_but_the_champion_loses_twice() {
    for players in 2..=40 {
        let bracket = Bracket::play(Shape::double(players, true), &(1..=players).collect::<Vec<_>>(), |slot, _| {
            Some(vec![Seat::ALL[(slot * 7 + players) / 3 % 2]])
        });
        for (player, place) in bracket.places() {
            let losses = bracket.standings.iter().filter(|standing| standing.beaten.contains(&player)).count();
            assert_eq!(losses == 2, place != Some(1), "{players} players");
        }
    }
}
