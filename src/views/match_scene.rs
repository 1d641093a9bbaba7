//! A match together with whoever is looking at it.

use std::sync::Arc;

use super::People;
use super::match_viewer::next_pairing;
use crate::common::{Audience, EventNumber, PersonId, Stamp, Time, TournamentId, Viewer};
use crate::matches::{Conditions, Match, Party, Play, Role};
use crate::rules::{CardSet, Position, Seat, SetDigest, Setup, Violation};
use crate::tournament::{Pairing, Secret, Tournament};

#[derive(Clone)]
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
    let registered = |seat| tournament?.list_of(record.player(seat));
    let banned = tournament.map(|tournament| tournament.plan.banned.clone()).unwrap_or_default();
    let list = |seat| Some((seat, record.list_in_use(seat, registered(seat), &banned)?.clone()));
    let lists = record.terms.seats().filter_map(list).collect();
    Conditions {
        party: record.seat_of(viewer).map(Party::Player).or(role.map(Party::Staff)).unwrap_or(Party::Spectator),
        now,
        cards,
        banned,
        write_ins: tournament.is_none_or(Tournament::takes_write_ins),
        looking: tournament.is_some_and(|tournament| tournament.authority(viewer).sees_secrets()),
        lists,
        lists_open: tournament.is_some_and(|tournament| tournament.opens_lists_between(&record.terms.players)),
        results_only: tournament.is_some_and(|tournament| tournament.plan.results_only),
        disputes_end: tournament.and_then(Tournament::disputes_end),
        round_ends: tournament.and_then(|tournament| tournament.pairing(record.id)?.ends),
        in_league: tournament.is_some_and(|tournament| tournament.is_league_match(record.id)),
    }
}

/// The looks that took in this match's hidden cards, other than at a list by itself.
pub(super) fn looks_into<'a>(
    record: &'a Match,
    tournament: Option<&'a Tournament>,
) -> impl Iterator<Item = Stamp> + 'a {
    let looks = tournament.into_iter().flat_map(|tournament| &tournament.looks);
    looks.filter_map(|&(stamp, secret)| match secret {
        Secret::Match { r#match, .. } => (r#match == record.id).then_some(stamp),
        Secret::Everything => (stamp.at >= record.opened.at).then_some(stamp),
        Secret::List { .. } => None,
    })
}

/// A guest who practises may be a child whose event hides its names.
fn hides_guests(record: &Match, people: &People, party: Party) -> bool {
    let practice = &record.terms.online.practice;
    let is_guest = |seat: Seat| !practice.contains(&seat) && people.get(record.player(seat)).account.is_none();
    party == Party::Spectator && !practice.is_empty() && record.terms.seats().any(is_guest)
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
            None if hides_guests(&record, &people, given.party) => {
                People::numbered(record.terms.players.iter().copied())
            }
            None => people,
        };
        Some(Self { record, tournament, viewer: viewer.clone(), people, given, head })
    }

    /// Everyone whom a view of this match may name.
    pub fn cast(record: &Match, tournament: Option<&Tournament>) -> Vec<PersonId> {
        let steps = record
            .games
            .iter()
            .filter_map(|game| game.play.as_ref())
            .flat_map(|play| &play.steps)
            .map(|step| step.stamp);
        let stamps = steps
            .chain(record.calls.iter().map(|call| call.stamp))
            .chain(record.rulings.iter().map(|ruling| ruling.stamp))
            .chain(looks_into(record, tournament));
        let next_table = |&player: &PersonId| next_pairing(record, tournament?, player);
        let next_tables = record.terms.players.iter().filter_map(next_table);
        let mut cast: Vec<PersonId> = stamps
            .filter_map(|stamp| stamp.actor)
            .chain(record.calls.iter().filter_map(|call| call.taken_by))
            .chain(record.calls.iter().flat_map(|call| &call.scores).filter_map(|(by, _)| *by))
            .chain(record.terms.players.iter().copied())
            .chain(next_tables.flat_map(|pairing| pairing.table.players.iter().copied()))
            .collect();
        cast.sort_unstable();
        cast.dedup();
        cast
    }

    /// The set for a game that has not begun.
    pub fn cards(&self) -> &CardSet {
        &self.given.cards
    }

    pub fn head(&self) -> EventNumber {
        self.head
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
        Position::start(&play.cards, &setup)?.after_all(play.standing().map(|step| &step.action))
    }

    pub(super) fn shown_setup(&self, play: &Play) -> Setup {
        let mut setup = play.setup.clone();
        if let Some(decks) = setup.decks_mut() {
            decks.extend(play.lists.clone().into_iter().filter(|_| play.setup.is_dealt()));
            decks.retain(|&seat, _| self.shows_list(seat));
        }
        setup
    }

    pub(super) fn shows_names(&self) -> bool {
        match &self.tournament {
            Some(tournament) => tournament.shows_names_to(tournament.authority(&self.viewer)),
            None => !hides_guests(&self.record, &self.people, self.given.party),
        }
    }

    pub(super) fn shows_list(&self, seat: Seat) -> bool {
        match &self.tournament {
            Some(tournament) => tournament.shows_list_to(self.record.player(seat), tournament.authority(&self.viewer)),
            None => !self.record.terms.online.required || self.is_over() || self.given.party == Party::Player(seat),
        }
    }

    fn is_over(&self) -> bool {
        self.record.voided || self.record.result().is_some()
    }

    /// With no list to keep, what a seat held is open once the match is over.
    fn opens_cards_of(&self, seat: Seat) -> bool {
        self.is_over() && (!self.record.terms.game.has_decks() || self.shows_list(seat))
    }

    /// Whether the viewer sees what a seat drew, or put face down, in an online game.
    pub(super) fn shows_hand(&self, seat: Seat) -> bool {
        let looking =
            self.tournament.as_ref().is_some_and(|tournament| tournament.authority(&self.viewer).sees_secrets());
        self.given.party == Party::Player(seat) || looking || self.opens_cards_of(seat)
    }

    /// Whether any of these adjustments would tell what an online hand or deck holds.
    pub fn names_hidden_card(&self, game: usize, lines: &[String]) -> bool {
        let Some(play) = self.record.play(game).filter(|play| play.setup.is_dealt()) else { return false };
        lines.iter().any(|line| play.position.read_action(line).is_ok_and(|action| action.asks_about().is_some()))
    }

    /// A judge here who is not playing in the tournament.
    pub(super) fn may_look(&self) -> bool {
        self.tournament.as_ref().is_some_and(|tournament| tournament.authority(&self.viewer).may_look())
    }

    /// What a look would show this viewer that they do not see now.
    pub fn secret(&self) -> Option<(TournamentId, Secret)> {
        let dealt = self.record.games.iter().any(|game| game.dealer.is_some());
        let hides = |seat| {
            (self.given.lists.contains_key(&seat) && !self.shows_list(seat)) || (dealt && !self.shows_hand(seat))
        };
        let hidden = self.record.terms.seats().any(hides);
        let secret = Secret::Match { r#match: self.record.id, through: self.record.last_secret };
        Some((self.record.terms.tournament.filter(|_| hidden && self.may_look())?, secret))
    }

    pub fn opened_to(&self, viewer: &Viewer) -> Self {
        Self { viewer: viewer.clone(), ..self.clone() }
    }

    /// An export's open bytes hold every action, and ids that lead to names.
    pub fn may_export(&self) -> bool {
        self.shows_actions() && self.shows_names()
    }

    /// What an export needs: the sets that it pins and the people whom it names.
    pub fn contents(&self) -> (Vec<SetDigest>, Vec<PersonId>) {
        (self.record.pinned.clone(), Self::cast(&self.record, None))
    }

    pub fn is_among(&self, audience: Audience) -> bool {
        let seat_of = |person| self.record.terms.seats().find(|&seat| self.record.player(seat) == person);
        match audience {
            Audience::Everyone => true,
            Audience::Table => self.at_table(),
            Audience::Judges => self.given.party.is_judge(),
            Audience::ListOf(owner) => seat_of(owner).is_some_and(|seat| self.shows_list(seat)),
            Audience::HandOf(holder) => seat_of(holder).is_some_and(|seat| self.shows_hand(seat)),
            Audience::Dealer => self.record.terms.seats().all(|seat| self.opens_cards_of(seat)),
        }
    }

    /// The players and the judges.
    pub(super) fn at_table(&self) -> bool {
        matches!(self.given.party, Party::Player(_)) || self.given.party.is_judge()
    }

    pub(super) fn zone(&self) -> chrono_tz::Tz {
        self.tournament.as_ref().map_or(chrono_tz::UTC, |tournament| tournament.details.time_zone)
    }

    pub(super) fn clock_time(&self, at: Time) -> String {
        super::tournament::local_time(at, self.zone())
    }
}
