//! A tournament's field by Land, from its open lists.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use utoipa::ToSchema;

use super::{PersonView, Tally, TournamentScene};
use crate::common::PersonId;
use crate::matches::Fate;
use crate::rules::{Name, Seat};

/// A wider table could not be read.
const MOST_MATCH_UPS: usize = 12;

#[derive(Debug, Serialize, ToSchema)]
pub struct FieldView {
    /// How many lists are open.
    pub open_lists: i64,
    /// The most played first.
    pub lands: Vec<LandShare>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct LandShare {
    #[schema(example = "Basalt Terraces")]
    pub land: String,
    /// Whose lists have it, the best fielded first.
    pub players: Vec<PersonView>,
    /// Byes and forfeits do not count.
    pub record: Tally,
    /// Its two-player matches against each of the first 12 Lands, in the same order.
    pub against: Vec<Tally>,
}

impl FieldView {
    pub fn match_ups(&self) -> &[LandShare] {
        &self.lands[..self.lands.len().min(MOST_MATCH_UPS)]
    }

    pub fn share(&self, land: &LandShare) -> String {
        super::percent(land.players.len() as i64, self.open_lists)
    }
}

impl TournamentScene {
    pub fn field(&self) -> FieldView {
        let tournament = &self.tournament;
        let land = |player| Some((player, self.cards.land_of(tournament.open_list(player)?)?));
        // The disqualified have no place, but their decks were in the field.
        let unplaced = tournament.entries.keys().copied().filter(|&player| tournament.is_disqualified(player));
        let entered = tournament.places().into_iter().map(|row| row.player).chain(unplaced);
        let fielded: Vec<(PersonId, Name)> = entered.filter_map(land).collect();
        let mut players: BTreeMap<&Name, Vec<PersonId>> = BTreeMap::new();
        fielded.iter().for_each(|(player, land)| players.entry(land).or_default().push(*player));
        let mut players: Vec<_> = players.into_iter().collect();
        players.sort_by_key(|(_, players)| std::cmp::Reverse(players.len()));
        let rows: HashMap<PersonId, usize> = players
            .iter()
            .zip(0..)
            .flat_map(|((_, players), row)| players.iter().map(move |&one| (one, row)))
            .collect();
        let share = |(land, sharers): &(&Name, Vec<PersonId>)| LandShare {
            land: land.to_string(),
            players: sharers.iter().map(|&player| self.people.get(player)).collect(),
            record: Tally::default(),
            against: vec![Tally::default(); players.len().min(MOST_MATCH_UPS)],
        };
        let mut lands: Vec<LandShare> = players.iter().map(share).collect();
        for pairing in tournament.live_pairings() {
            let Some(result) = pairing.result.as_ref().filter(|result| result.reason.is_contested()) else { continue };
            let seated = &pairing.table.players;
            for (seat, &row) in Seat::ALL.into_iter().zip(seated).filter_map(|(seat, one)| Some((seat, rows.get(one)?)))
            {
                lands[row].record.count(Fate::of(result, seat));
                let other = (seated.len() == 2).then(|| rows.get(&seated[1 - seat.index()])).flatten();
                if let Some(tally) = other.and_then(|&column| lands[row].against.get_mut(column)) {
                    tally.count(Fate::of(result, seat));
                }
            }
        }
        FieldView { open_lists: fielded.len() as i64, lands }
    }
}
