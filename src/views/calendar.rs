//! Tournaments as an iCalendar feed.

use icalendar::{Calendar, Component, Event, EventLike};

use super::TournamentDigest;

/// A tournament has no set end, and a calendar needs one to draw it.
const USUAL_HOURS: i64 = 4;

/// Those with no start time are left out.
pub fn calendar(tournaments: &[TournamentDigest], base_url: &str) -> String {
    let mut calendar = Calendar::new();
    calendar.name("Landledger");
    for (tournament, starts) in tournaments.iter().filter_map(|tournament| Some((tournament, tournament.starts_at?))) {
        let (mut event, link) = (Event::new(), format!("{base_url}/tournaments/{}", tournament.id));
        let description = format!("{}: {}\n{link}", tournament.game, tournament.format);
        event.uid(&tournament.id.to_string()).summary(&tournament.name).description(&description).url(&link);
        event.timestamp(starts).starts(starts).ends(starts + chrono::Duration::hours(USUAL_HOURS));
        if let Some(venue) = &tournament.venue {
            event.location(venue);
        }
        calendar.push(event.done());
    }
    calendar.to_string()
}
