//! What the projector shows, which follows from how far the event has come.

use chrono::Duration;

use super::{BracketView, EntryView, MatchDigest, PlaceView, Seating, StandingsView, TournamentScene};
use crate::common::Time;
use crate::tournament::Status;

/// A larger bracket cannot be read from across a hall.
const MOST_DRAWN_SEEDS: usize = 16;

pub enum Slide {
    Entrants(Vec<EntryView>),
    Tables(Vec<Seating>),
    Standings(StandingsView),
    Bracket(BracketView),
    Places { places: Vec<PlaceView>, disqualified: Vec<String> },
}

pub struct OwnClock {
    pub table: u32,
    pub ends: Time,
}

impl TournamentScene {
    pub fn slide(&self) -> Slide {
        let tournament = &self.tournament;
        let (is_bracket, is_playing) =
            (tournament.stage_plan().format.is_bracket(), tournament.open_pairings().next().is_some());
        if tournament.status() == Status::Finished || (is_bracket && !is_playing && !tournament.stages.is_empty()) {
            return Slide::Places { places: self.places(), disqualified: self.disqualified() };
        }
        if tournament.live_pairings().next().is_none() {
            let mut entries: Vec<EntryView> = self.entries().into_iter().filter(|entry| entry.is("active")).collect();
            entries.sort_by_cached_key(|entry| crate::text::alphabetical(&entry.player.name));
            return Slide::Entrants(entries);
        }
        let is_small = tournament.stages.last().is_some_and(|seeds| seeds.len() <= MOST_DRAWN_SEEDS);
        let drawn = (is_bracket && is_small).then(|| self.bracket(None)).flatten();
        let standings = (!is_playing).then(|| self.standings(None, None, None)).flatten();
        // The two sides of a double elimination take more than a screen, and a lone final is no bracket to look at.
        let is_worth_drawing =
            |bracket: &BracketView| matches!(&bracket.sides[..], [side] | [side, _] if side.rounds.len() > 1);
        let drawn = drawn.filter(is_worth_drawing).map(Slide::Bracket);
        drawn.or(standings.map(Slide::Standings)).unwrap_or_else(|| Slide::Tables(self.seatings()))
    }

    /// The open tables that have a minute or more beyond the hall's clock, by an extension or a later start.
    pub fn own_clocks(&self, digests: &[MatchDigest]) -> Vec<OwnClock> {
        let hall = self.tournament.hall_clock();
        let own_clock = |digest: &MatchDigest| {
            let pairing = self
                .tournament
                .pairing(digest.id)
                .filter(|pairing| pairing.is_open() && !self.tournament.is_left_behind(pairing))?;
            let ends = pairing.ends? + Duration::seconds(digest.extension_seconds);
            (ends - hall? >= Duration::minutes(1)).then_some(OwnClock { table: pairing.table.number, ends })
        };
        let mut clocks: Vec<OwnClock> = digests.iter().filter_map(own_clock).collect();
        clocks.sort_by_key(|clock| clock.table);
        clocks
    }
}
