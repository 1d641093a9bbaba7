//! What follows in a tournament from missing a match.

use super::{EntryStatus, Event, Pairing, Tournament};
use crate::common::{MatchId, PersonId};
use crate::matches::Reason;
use crate::rules::Seat;

impl Tournament {
    /// The events that make these seats the no-shows of a match. Whoever was marked by mistake comes back.
    pub fn note_no_shows(&self, id: MatchId, seats: &[Seat]) -> Vec<Event> {
        // A bracket's void match should never have been theirs, but what is still open is paired again without them.
        let counts = |pairing: &&Pairing| !pairing.voided || (pairing.slot.is_some() && pairing.result.is_some());
        let Some(pairing) = self.pairing(id).filter(counts) else { return Vec::new() };
        let mut events = Vec::new();
        for (seat, &player) in Seat::ALL.iter().zip(&pairing.table.players) {
            let absent = seats.contains(seat);
            if absent == pairing.no_shows.contains(&player) {
                continue;
            }
            events.push(Event::NoShowSet { r#match: id, player, absent });
            if absent && self.plan.drop_no_shows && self.is_active(player) {
                events.push(Event::PlayerDropped { player, missed: Some(id) });
            } else if !absent && self.is_dropped_for(player, pairing) {
                events.push(Event::PlayerReturned { player });
                for voided in self.forfeited_since(id, player).map(|id| Event::MatchVoided { r#match: id }) {
                    events.extend((!events.contains(&voided)).then_some(voided));
                }
            }
        }
        events
    }

    /// Not if they had left before it, or were let in and have left again.
    fn is_dropped_for(&self, player: PersonId, pairing: &Pairing) -> bool {
        let entry = self.entries.get(&player);
        entry.is_some_and(|entry| entry.status == EntryStatus::Dropped && entry.missed == pairing.match_id)
    }

    /// The bracket's matches that came to a player after the one that they missed, less those that were played.
    fn forfeited_since(&self, missed: MatchId, player: PersonId) -> impl Iterator<Item = MatchId> {
        let since = self.live_pairings().skip_while(move |other| other.match_id != Some(missed)).skip(1);
        let is_forfeit = move |later: &Pairing| {
            let is_given_up = |reason| matches!(reason, Reason::Conceded | Reason::DoubleLoss);
            later.result.as_ref().is_none_or(|result| is_given_up(result.reason) && !later.is_won_by(player))
        };
        since
            .filter(move |later| later.slot.is_some() && later.seats(player) && is_forfeit(later))
            .filter_map(|later| later.match_id)
    }

    /// Those who missed the latest round and are out of the next, unless they are let in.
    pub fn dropped_no_shows(&self) -> Vec<PersonId> {
        let round = self.last_round();
        let latest = self.live_pairings().rev().take_while(|pairing| pairing.round == round);
        let no_shows = latest.flat_map(|pairing| pairing.no_shows.iter().map(move |&player| (player, pairing)));
        no_shows.filter(|&(player, pairing)| self.is_dropped_for(player, pairing)).map(|(player, _)| player).collect()
    }
}
