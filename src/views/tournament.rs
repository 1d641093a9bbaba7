//! A tournament together with whoever is looking at it, and its front page.

use std::sync::{Arc, Weak};

use chrono_tz::Tz;
use serde::Serialize;
use utoipa::ToSchema;

use super::outlook::Outlook;
use super::{Backdrop, EntryView, PairingView, People, PersonView, Settings, TournamentDigest};
use crate::common::{EventNumber, MatchId, PersonId, Stamp, Time, Viewer};
use crate::matches::Role;
use crate::rules::{CardSet, Name};
use crate::tournament::{Authority, Incident, Status, Timing, Tournament};

/// Past this many entries, a page does not show the whole field unless that is its subject.
const LARGE: usize = 256;

#[derive(Clone)]
pub struct TournamentScene {
    pub(super) tournament: Arc<Tournament>,
    pub(super) authority: Authority,
    pub(super) people: People,
    pub(super) cards: CardSet,
    backdrop: Arc<Backdrop>,
}

/// Scenes of one edition show the same tables and standings.
#[derive(Clone)]
pub struct Edition {
    backdrop: Weak<Backdrop>,
    pub shows_names: bool,
}

impl PartialEq for Edition {
    fn eq(&self, other: &Self) -> bool {
        self.backdrop.ptr_eq(&other.backdrop) && self.shows_names == other.shows_names
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TournamentView {
    #[serde(flatten)]
    pub summary: TournamentDigest,
    pub settings: Settings,
    pub card_set_name: String,
    pub stages: Vec<StageView>,
    /// The last round published.
    pub round: u32,
    /// When time is first up at a table that is still out, before extensions.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub ends_at: Option<Time>,
    /// How many are on the waiting list.
    pub waiting_count: usize,
    /// An administrator has hidden it from all but its players and staff.
    pub hidden: bool,
    pub lists_locked: bool,
    /// Whether any list is open to everyone.
    pub lists_open: bool,
    pub champion: Option<PersonView>,
    /// The staff can still enter players.
    pub takes_entries: bool,
    pub staff: Vec<StaffView>,
    /// The newest first.
    pub announcements: Vec<Notice>,
    /// Corrections, disqualifications, and drafts that were edited or discarded. The newest first.
    pub notices: Vec<Notice>,
    pub you: You,
    #[serde(skip)]
    pub head: EventNumber,
    #[serde(skip)]
    zone: Tz,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct StageView {
    /// From 1.
    pub number: usize,
    pub name: String,
    #[schema(example = "4 rounds · best of 3 · 50 minutes")]
    pub terms: String,
    pub is_bracket: bool,
    pub begun: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct StaffView {
    pub person: PersonView,
    pub role: Role,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Notice {
    pub event: EventNumber,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    #[serde(skip)]
    pub time: String,
    pub text: String,
    /// The match that it is about.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = TournamentViewer)]
pub struct You {
    pub role: Option<Role>,
    pub entry: Option<EntryView>,
    /// Your latest table.
    pub pairing: Option<PairingView>,
    /// Your matches before that one which a ruling has reopened.
    pub reopened: Vec<PairingView>,
    /// The latest round was paired again, and gave you another table or other opponents.
    pub moved: bool,
    /// While the tournament runs, once you have missed a cut or entered a bracket.
    pub outlook: Option<Outlook>,
    /// Registration is open to you, once you have an account.
    pub can_enter: bool,
}

impl You {
    pub fn is_playing(&self) -> bool {
        self.pairing.as_ref().is_some_and(|pairing| pairing.result.is_none() && !pairing.was_missed())
    }

    /// A cut or a bracket has left you nothing more to play.
    pub fn is_out(&self) -> bool {
        self.outlook.is_some_and(Outlook::is_out)
    }

    pub fn missed_last_match(&self) -> bool {
        self.pairing.as_ref().is_some_and(PairingView::was_missed)
    }
}

impl TournamentView {
    pub fn time(&self, at: &Time) -> String {
        local_time(*at, self.zone)
    }

    pub fn is_staff(&self) -> bool {
        self.you.role.is_some()
    }

    pub fn is_organizer(&self) -> bool {
        self.you.role == Some(Role::Organizer)
    }

    pub fn hides_names(&self) -> bool {
        self.settings.private_names && self.you.role.is_none() && self.you.entry.is_none()
    }

    pub fn readers(&self) -> &'static str {
        readers(self.settings.private_names)
    }

    pub fn is_in_bracket(&self) -> bool {
        self.stages.iter().any(|stage| stage.begun && stage.is_bracket)
    }

    pub fn has_begun(&self) -> bool {
        self.summary.status != Status::Registration
    }

    pub fn has_finished(&self) -> bool {
        self.summary.status == Status::Finished
    }

    /// What a link to it unfurls with.
    pub fn blurb(&self) -> String {
        let TournamentDigest { game, format, player_count, when, venue, status, .. } = &self.summary;
        let news = match (&self.champion, status) {
            (Some(champion), _) => format!("Won by {}", champion.name),
            (None, Status::Registration) => when.clone().unwrap_or_else(|| "Coming up".to_owned()),
            (None, Status::Running) => "Being played".to_owned(),
            (None, Status::Finished) => "Finished".to_owned(),
        };
        let facts = [Some(news), venue.clone(), Some(game.to_string()), Some(format.clone())];
        facts.into_iter().flatten().chain([crate::text::count(*player_count, "player")]).collect::<Vec<_>>().join(" · ")
    }

    /// The pages that this viewer has, each as its path and its name.
    pub fn tabs(&self) -> Vec<(String, &'static str)> {
        let tabs = [
            (true, "", "Overview"),
            (self.round > 0, &format!("/rounds/{}", self.round), "Rounds"),
            (self.has_begun(), "/standings", "Standings"),
            (self.is_in_bracket(), "/bracket", "Bracket"),
            (true, "/players", "Players"),
            (self.lists_open, "/field", "Lists"),
            (!self.hides_names(), "/log", "Log"),
            (self.is_staff(), "/desk", "Desk"),
            (self.is_staff() && self.summary.status == Status::Running, "/slips", "Results"),
            (self.is_organizer(), "/staff", "Staff"),
            (self.is_organizer(), "/settings", "Settings"),
        ];
        tabs.into_iter()
            .filter(|(shown, ..)| *shown)
            .map(|(_, path, name)| (format!("/tournaments/{}{path}", self.summary.id), name))
            .collect()
    }
}

/// Who can read a ruling's reason.
pub(super) fn readers(private_names: bool) -> &'static str {
    if private_names { "players and staff" } else { "everyone" }
}

pub(super) fn local_time(at: Time, zone: Tz) -> String {
    at.with_timezone(&zone).format("%-d %b, %H:%M %Z").to_string()
}

/// The names as this viewer may know them, or `None` if they may not know of the tournament at all.
pub(super) fn people_seen_by(tournament: &Tournament, viewer: &Viewer, people: People) -> Option<People> {
    let authority = tournament.authority(viewer);
    let numbered = || People::numbered(tournament.entries.keys().copied());
    tournament.is_visible_to(authority).then(|| if tournament.shows_names_to(authority) { people } else { numbered() })
}

impl TournamentScene {
    pub fn is_organizer(&self) -> bool {
        self.authority.has(Role::Organizer)
    }

    /// `None` if the viewer may not know of the tournament.
    pub fn new(backdrop: Arc<Backdrop>, viewer: &Viewer) -> Option<Self> {
        let authority = backdrop.tournament.authority(viewer);
        backdrop.tournament.is_visible_to(authority).then(|| Self::seen_with(backdrop, authority))
    }

    /// A stranger's scene, even of a private tournament, whose organizer has chosen where its news goes.
    pub fn for_webhook(backdrop: Arc<Backdrop>) -> Self {
        Self::seen_with(backdrop, Authority::STRANGER)
    }

    fn seen_with(backdrop: Arc<Backdrop>, authority: Authority) -> Self {
        let (tournament, cards) = (backdrop.tournament.clone(), backdrop.cards.clone());
        Self { tournament, authority, people: backdrop.names_for(authority), cards, backdrop }
    }

    pub(super) fn clock_time(&self, at: Time) -> String {
        local_time(at, self.tournament.details.time_zone)
    }

    /// Its card set, and the cards that it bans.
    pub fn card_pool(&self) -> (&CardSet, &[Name]) {
        (&self.cards, &self.tournament.plan.banned)
    }

    pub(super) fn outlook(&self, player: PersonId) -> Option<Outlook> {
        self.backdrop.facts().outlooks.get(&player).copied()
    }

    pub fn is_large(&self) -> bool {
        self.tournament.entries.len() > LARGE
    }

    /// The scene with the same names and no row marked as the viewer's own, which many can share.
    /// `None` for a player in a small event, whose row is worth marking.
    pub fn shared(&self) -> Option<(Edition, Self)> {
        (self.is_large() || self.authority.player.is_none()).then(|| {
            let shows_names = self.tournament.shows_names_to(self.authority);
            let edition = Edition { backdrop: Arc::downgrade(&self.backdrop), shows_names };
            (edition, Self { authority: Authority::STRANGER, ..self.clone() })
        })
    }

    pub fn opened_to(self, viewer: &Viewer) -> Self {
        Self { authority: self.tournament.authority(viewer), ..self }
    }

    pub fn require(&self, least: Role) -> Result<(), crate::matches::Refusal> {
        self.authority.require(least)
    }

    pub fn view(&self) -> TournamentView {
        let (tournament, authority, facts) = (&self.tournament, self.authority, self.backdrop.facts());
        let staff = tournament.staff.iter().filter(|_| tournament.shows_names_to(authority));
        let mut staff: Vec<StaffView> =
            staff.map(|(&person, &role)| StaffView { person: self.people.get(person), role }).collect();
        staff.sort_by_key(|member| std::cmp::Reverse(member.role));
        let open = tournament.plan.self_registration && tournament.stages.is_empty();
        TournamentView {
            summary: facts.summary.clone(),
            settings: Settings::of(tournament),
            card_set_name: self.cards.name().to_owned(),
            stages: (0..tournament.plan.stages.len()).map(|stage| self.stage_view(stage)).collect(),
            round: tournament.last_round(),
            ends_at: facts.ends,
            waiting_count: facts.waiting,
            hidden: tournament.hidden,
            takes_entries: tournament.takes_entries(),
            lists_locked: tournament.lists_locked,
            lists_open: facts.lists_open,
            champion: facts.champion.map(|champion| self.people.get(champion)),
            staff,
            announcements: tournament
                .announcements
                .iter()
                .filter(|_| tournament.shows_names_to(authority))
                .rev()
                .map(|(stamp, text)| self.notice(*stamp, (text.as_str().to_owned(), None)))
                .collect(),
            notices: self.notices(),
            you: You {
                role: authority.role,
                entry: authority.player.and_then(|player| self.entry(player)),
                pairing: authority
                    .player
                    .and_then(|player| tournament.pairings_with(player).next_back())
                    .map(|pairing| self.pairing(pairing)),
                reopened: authority
                    .player
                    .into_iter()
                    .flat_map(|player| tournament.pairings_with(player).rev().skip(1))
                    .filter(|pairing| tournament.is_left_behind(pairing))
                    .map(|pairing| self.pairing(pairing))
                    .collect(),
                moved: authority.player.is_some_and(|player| tournament.was_moved(player)),
                outlook: authority.player.and_then(|player| self.outlook(player)),
                can_enter: open && authority.player.is_none(),
            },
            head: self.backdrop.head,
            zone: tournament.details.time_zone,
        }
    }

    fn notice(&self, stamp: Stamp, (text, match_id): (String, Option<MatchId>)) -> Notice {
        Notice { event: stamp.number, at: stamp.at, time: self.clock_time(stamp.at), text, match_id }
    }

    /// The latest of the notices about a finished match of the viewer's. It is news until their second table after it.
    pub fn own_correction(&self, notices: &[Notice]) -> Option<(String, MatchId)> {
        let player = self.authority.player?;
        let own = || self.tournament.pairings_with(player);
        let is_own = |&id: &MatchId| own().any(|pairing| pairing.match_id == Some(id) && pairing.result.is_some());
        let is_news = |notice: &&Notice| own().filter(|pairing| pairing.seated_by > notice.event).count() < 2;
        notices.iter().take_while(is_news).find_map(|notice| {
            Some((notice.text.clone() + &self.ending_since(notice), notice.match_id.filter(is_own)?))
        })
    }

    /// How a match has ended since the notice that its result was withdrawn.
    fn ending_since(&self, notice: &Notice) -> String {
        let ended = self.tournament.incidents.iter().find_map(|(stamp, incident)| match *incident {
            Incident::Corrected { id, after: None, .. } if stamp.number == notice.event => {
                self.pairing(self.tournament.pairing(id)?).result
            }
            _ => None,
        });
        ended.map(|result| format!(" It has since ended: {}.", result.sentence)).unwrap_or_default()
    }

    /// Pairing a round again voids many tables at one stroke, which is one piece of news.
    fn notices(&self) -> Vec<Notice> {
        let runs = self.tournament.incidents.chunk_by(|one, next| match (one, next) {
            ((one, Incident::Voided(_)), (next, Incident::Voided(_))) => one.at == next.at,
            _ => false,
        });
        let notice = |run: &[(Stamp, Incident)]| match run {
            [(stamp, Incident::Voided(_)), _, ..] => {
                let voided = |(_, incident): &(Stamp, Incident)| match incident {
                    Incident::Voided(id) => Some(*id),
                    _ => None,
                };
                self.notice(*stamp, (self.voided_together(&run.iter().filter_map(voided).collect::<Vec<_>>()), None))
            }
            _ => self.notice(run[0].0, self.incident(run[0].0.actor, &run[0].1)),
        };
        runs.rev().map(notice).collect()
    }

    fn stage_view(&self, index: usize) -> StageView {
        let (tournament, stage) = (&self.tournament, &self.tournament.plan.stages[index]);
        let begun = index < tournament.stages.len();
        let rounds = Some(tournament.planned_rounds(index))
            .filter(|&rounds| rounds > 0 && (begun || stage.format.fixed_rounds().is_some()));
        let games = if stage.format.has_pods() { "one game".to_owned() } else { format!("best of {}", stage.best_of) };
        let timing = match stage.timing {
            Timing::Untimed => "no clock".to_owned(),
            Timing::Minutes(minutes) => crate::text::count(minutes, "minute"),
            Timing::Days(days) => format!("{} a round", crate::text::count(days, "day")),
        };
        let terms: Vec<String> =
            rounds.map(|rounds| crate::text::count(rounds, "round")).into_iter().chain([games, timing]).collect();
        StageView {
            number: index + 1,
            name: super::settings::stage_name(stage),
            terms: terms.join(" · "),
            is_bracket: stage.format.is_bracket(),
            begun,
        }
    }
}
