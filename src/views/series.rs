//! A series' standings: its tournaments' points, added up.

use std::cmp::Reverse;

use indexmap::IndexMap;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{People, PersonView, TournamentDigest};
use crate::common::{PersonId, TournamentId};
use crate::text::fold;

/// How one player did in one tournament.
#[derive(Debug, Clone, Copy)]
pub struct SeriesFinish {
    pub tournament: TournamentId,
    pub person: PersonId,
    pub place: i32,
    pub points: i32,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SeriesSummary {
    pub id: Uuid,
    pub name: String,
    pub best: Option<i32>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SeriesView {
    #[serde(flatten)]
    pub summary: SeriesSummary,
    pub can_edit: bool,
    /// The earliest first. Each counts once it has finished.
    pub tournaments: Vec<TournamentDigest>,
    pub standings: Vec<SeriesRow>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SeriesRow {
    /// Shared by those who are level on points and on their best place.
    pub rank: usize,
    pub player: PersonView,
    pub points: i64,
    pub best_place: i32,
    /// The points from each of the series' tournaments, in their order. Null where they did not finish it.
    pub by_tournament: Vec<Option<i32>>,
}

impl SeriesRow {
    /// A guest is a new person each night, so guests of one name count as one player, unless they met in one event.
    pub fn rank(order: &[TournamentId], finishes: &[SeriesFinish], best: Option<usize>, people: &People) -> Vec<Self> {
        let mut rows: IndexMap<Result<PersonId, String>, Self> = IndexMap::new();
        for finish in finishes {
            let Some(column) = order.iter().position(|&id| id == finish.tournament) else { continue };
            let player = people.get(finish.person);
            let name = player.account.ok_or_else(|| fold(&player.name));
            let namesake = rows.get(&name).is_some_and(|row| row.by_tournament[column].is_some());
            let fresh =
                || Self { rank: 0, player, points: 0, best_place: i32::MAX, by_tournament: vec![None; order.len()] };
            let row = rows.entry(if namesake { Ok(finish.person) } else { name }).or_insert_with(fresh);
            (row.by_tournament[column], row.best_place) = (Some(finish.points), row.best_place.min(finish.place));
        }
        let mut rows: Vec<Self> = rows.into_values().collect();
        for row in &mut rows {
            let mut points: Vec<i32> = row.by_tournament.iter().flatten().copied().collect();
            points.sort_unstable();
            row.points = points.iter().rev().take(best.unwrap_or(usize::MAX)).map(|&points| i64::from(points)).sum();
        }
        let standing = |row: &Self| (Reverse(row.points), row.best_place);
        rows.sort_by_key(standing);
        for index in 0..rows.len() {
            let level = index > 0 && standing(&rows[index - 1]) == standing(&rows[index]);
            rows[index].rank = if level { rows[index - 1].rank } else { index + 1 };
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    #[test]
    fn the_best_events_count_and_guests_go_by_name_unless_they_met() {
        let (person, order) =
            (|id| PersonId(Uuid::from_u128(id)), [1, 2, 3].map(|id| TournamentId(Uuid::from_u128(id))));
        let names = [(1, "Zoë"), (2, "zoe"), (3, "Zoe"), (4, "Zoe")];
        let people = People::named(names.map(|(id, name)| (person(id), name.to_owned(), None)));
        let finishes = [(0, 1, 9), (1, 2, 3), (2, 3, 6), (2, 4, 15)].map(|(event, id, points)| SeriesFinish {
            tournament: order[event],
            person: person(id),
            place: 1,
            points,
        });
        let rows = SeriesRow::rank(&order, &finishes, Some(2), &people);
        assert_eq!(rows.iter().map(|row| (row.rank, row.points)).collect::<Vec<_>>(), [(1, 15), (1, 15)]);
    }
}
