//! A match together with whoever is looking at it.

use std::sync::Arc;

use super::People;
use crate::common::{Audience, PersonId, Time, Viewer};
use crate::matches::{Conditions, Match, Party, Play, Role};
use crate::rules::{CardSet, Position, Seat, Setup, Violation};
use crate::tournament::{Pairing, Tournament};

pub struct MatchScene {
    pub(super) record: Arc<Match>,
    pub(super) tournament: Option<Arc<Tournament>>,
    pub(super) viewer: Viewer,
    pub(super) people: People,
    pub(super) given: Conditions,
    pub(super) head: u32,
}

/// What a match's decisions and views take from its tournament. Whoever opens a friendly match is its staff.
pub fn conditions(
    record: &Match,
    tournament: Option<&Tournament>,
    viewer: &Viewer,
    cards: CardSet,
    now: Time,
) -> Conditions {
    let role = match tournament {
        Some(tournament) => tournament.authority(viewer).role,
        None => {
            (viewer.is_admin || record.opened.actor.is_some_and(|opener| viewer.is(opener))).then_some(Role::Organizer)
        }
    };
    let list = |seat| Some((seat, tournament?.list_of(record.player(seat))?.clone()));
    Conditions {
        party: record.seat_of(viewer).map(Party::Player).or(role.map(Party::Staff)).unwrap_or(Party::Spectator),
        now,
        cards,
        lists: record.terms.seats().filter_map(list).collect(),
        lists_open: tournament.is_some_and(|tournament| tournament.opens_lists_between(&record.terms.players)),
        results_only: tournament.is_some_and(|tournament| tournament.plan.results_only),
        tournament_finished: tournament.and_then(|tournament| tournament.finished),
        round_ends: tournament.and_then(|tournament| tournament.pairing(record.id)?.ends),
    }
}

impl MatchScene {
    /// `None` if the viewer may not know of the match.
    pub fn new(
        record: Arc<Match>,
        head: u32,
        tournament: Option<Arc<Tournament>>,
        viewer: &Viewer,
        people: People,
        cards: CardSet,
        now: Time,
    ) -> Option<Self> {
        let given = conditions(&record, tournament.as_deref(), viewer, cards, now);
        let people = match &tournament {
            Some(tournament) => super::tournament::people_seen_by(tournament, viewer, people)?,
            None => people,
        };
        Some(Self { record, tournament, viewer: viewer.clone(), people, given, head })
    }

    /// Everyone whom a view of this match may name.
    pub fn cast(record: &Match) -> Vec<PersonId> {
        let steps = record
            .games
            .iter()
            .filter_map(|game| game.play.as_ref())
            .flat_map(|play| &play.steps)
            .map(|step| step.stamp);
        let stamps = steps
            .chain(record.calls.iter().map(|call| call.stamp))
            .chain(record.rulings.iter().map(|ruling| ruling.stamp));
        let mut cast: Vec<PersonId> = stamps
            .filter_map(|stamp| stamp.actor)
            .chain(record.calls.iter().filter_map(|call| call.taken_by))
            .chain(record.terms.players.iter().copied())
            .collect();
        cast.sort_unstable();
        cast.dedup();
        cast
    }

    pub fn names(&self) -> Vec<String> {
        self.people.names(&self.record.terms.players)
    }

    pub(super) fn pairing(&self) -> Option<(&Tournament, &Pairing)> {
        let tournament = self.tournament.as_deref()?;
        Some((tournament, tournament.pairing(self.record.id)?))
    }

    /// Staff who also play could scout, so they see a closed match only while it is calling for a judge.
    pub(super) fn shows_actions(&self) -> bool {
        let Some((tournament, pairing)) = self.pairing() else { return true };
        let entitled = match self.given.party {
            Party::Player(_) => true,
            Party::Staff(_) if tournament.authority(&self.viewer).player.is_none() => true,
            party => party.is_judge() && self.record.open_calls().next().is_some(),
        };
        entitled || tournament.shows_actions_of(pairing)
    }

    /// The position from which moves are offered: without the lists that this viewer may not see, which the moves would name.
    pub(super) fn offered_position(&self, play: &Play) -> Result<Position, Violation> {
        let setup = self.shown_setup(play);
        if setup == play.setup {
            return Ok(play.position.clone());
        }
        play.standing().try_fold(Position::start(&play.cards, &setup)?, |position, step| position.after(&step.action))
    }

    pub(super) fn shown_setup(&self, play: &Play) -> Setup {
        let mut setup = play.setup.clone();
        setup.decks_mut().into_iter().for_each(|decks| decks.retain(|&seat, _| self.shows_list(seat)));
        setup
    }

    pub(super) fn shows_names(&self) -> bool {
        self.tournament.as_ref().is_none_or(|tournament| tournament.shows_names_to(tournament.authority(&self.viewer)))
    }

    pub(super) fn shows_list(&self, seat: Seat) -> bool {
        self.tournament.as_ref().is_none_or(|tournament| {
            tournament.shows_list_to(self.record.player(seat), tournament.authority(&self.viewer))
        })
    }

    /// An export's open bytes hold every action, and ids that lead to names.
    pub fn may_export(&self) -> bool {
        self.shows_actions() && self.shows_names()
    }

    pub fn is_among(&self, audience: Audience) -> bool {
        match audience {
            Audience::Everyone => true,
            Audience::Table => self.at_table(),
            Audience::Judges => self.given.party.is_judge(),
            Audience::ListOf(owner) => {
                self.record.terms.seats().any(|seat| self.record.player(seat) == owner && self.shows_list(seat))
            }
        }
    }

    /// The players and the judges.
    pub(super) fn at_table(&self) -> bool {
        matches!(self.given.party, Party::Player(_)) || self.given.party.is_judge()
    }

    pub(super) fn clock_time(&self, at: Time) -> String {
        super::tournament::local_time(
            at,
            self.tournament.as_ref().map_or(chrono_tz::UTC, |tournament| tournament.details.zone),
        )
    }
}
