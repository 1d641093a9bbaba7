//! Glicko-2 ratings. Each match is a rating period of its own.

use std::cmp::Ordering;

use skillratings::Outcomes;
pub use skillratings::glicko2::Glicko2Rating as Rating;
use skillratings::glicko2::{Glicko2Config, glicko2_rating_period};

use crate::matches::Fate;

/// The ratings after a match. Each player has met each other one, but two losers of a pod have settled nothing.
pub fn after(seats: &[(Rating, Fate)]) -> Vec<Rating> {
    let rate = |(seat, (rating, fate)): (usize, &(Rating, Fate))| {
        let others = seats.iter().enumerate().filter(|(other, _)| *other != seat);
        let outcomes = others.filter_map(|(_, (theirs, their_fate))| match fate.cmp(their_fate) {
            Ordering::Less => Some((*theirs, Outcomes::WIN)),
            Ordering::Equal => (*fate != Fate::Lost).then_some((*theirs, Outcomes::DRAW)),
            Ordering::Greater => Some((*theirs, Outcomes::LOSS)),
        });
        glicko2_rating_period(rating, &outcomes.collect::<Vec<_>>(), &Glicko2Config::new())
    };
    seats.iter().enumerate().map(rate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_newcomers(fates: &[Fate]) -> Vec<i32> {
        let seats: Vec<_> = fates.iter().map(|&fate| (Rating::new(), fate)).collect();
        after(&seats).iter().map(|rating| rating.rating.round() as i32).collect()
    }

    #[test]
    fn a_pods_losers_each_lose_to_the_winner_alone() {
        assert_eq!(of_newcomers(&[Fate::Won, Fate::Lost]), [1662, 1338]);
        assert_eq!(of_newcomers(&[Fate::Drawn, Fate::Drawn]), [1500, 1500]);
        assert_eq!(of_newcomers(&[Fate::Lost, Fate::Won, Fate::Lost]), [1338, 1747, 1338]);
    }
}
