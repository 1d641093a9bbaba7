//! What follows in a tournament from missing a match.

use super::{EntryStatus, Event, Tournament};
use crate::common::{MatchId, PersonId};
use crate::rules::Seat;

impl Tournament {
    /// The events that make these seats the no-shows of a match. Whoever was marked by mistake comes back.
    pub fn note_no_shows(&self, id: MatchId, seats: &[Seat]) -> Vec<Event> {
        let Some(pairing) = self.pairing(id).filter(|pairing| !pairing.voided) else { return Vec::new() };
        let mut events = Vec::new();
        for (seat, &player) in Seat::ALL.iter().zip(&pairing.table.players) {
            let absent = seats.contains(seat);
            if absent == pairing.no_shows.contains(&player) {
                continue;
            }
            events.push(Event::NoShowSet { r#match: id, player, absent });
            match self.entries.get(&player).filter(|_| self.plan.drop_no_shows).map(|entry| entry.status) {
                Some(EntryStatus::Active) if absent => events.push(Event::PlayerDropped { player }),
                Some(EntryStatus::Dropped) if !absent => {
                    events.push(Event::PlayerReturned { player });
                    for voided in self.forfeited_since(id, player).map(|id| Event::MatchVoided { r#match: id }) {
                        events.extend((!events.contains(&voided)).then_some(voided));
                    }
                }
                _ => {}
            }
        }
        events
    }

    /// The bracket's matches that came to a player after the one that they missed.
    fn forfeited_since(&self, missed: MatchId, player: PersonId) -> impl Iterator<Item = MatchId> {
        let since = self.live_pairings().skip_while(move |other| other.match_id != Some(missed)).skip(1);
        since.filter(move |later| later.slot.is_some() && later.seats(player)).filter_map(|later| later.match_id)
    }

    /// Those who missed the latest round and are out of the next, unless they are let in.
    pub fn dropped_no_shows(&self) -> Vec<PersonId> {
        let (round, is_dropped) =
            (self.last_round(), |player: &PersonId| !self.is_active(*player) && !self.is_disqualified(*player));
        let latest = self.live_pairings().rev().take_while(|pairing| pairing.round == round);
        latest.flat_map(|pairing| &pairing.no_shows).copied().filter(is_dropped).collect()
    }
}
