//! The staff's view of a tournament: what to do next, the draft, and which tables are still out.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::outlook::Outlook;
use super::penalties::WaitingAppeal;
use super::{MatchDigest, PairingView, PersonView, TournamentScene};
use crate::common::{EventNumber, MatchId, PersonId, Time};
use crate::matches::{Refusal, Role};
use crate::text::count;
use crate::tournament::{ListPolicy, NextStep};

#[derive(Debug, Serialize, ToSchema)]
pub struct DeskView {
    pub next: Next,
    /// The next step, in words.
    pub advice: String,
    /// Another round could be paired now, although the plan has none.
    pub extra_round: Option<u32>,
    /// The stage that could begin now, from 1, although rounds are still planned.
    pub early_stage: Option<usize>,
    pub can_finish: bool,
    pub without_list: Vec<PersonView>,
    pub not_checked_in: Vec<PersonView>,
    /// Between rounds: those who were dropped for missing the last one, and could be let in for the next.
    pub no_shows: Vec<PersonView>,
    /// Who would play in the next stage, in seed order.
    pub qualifiers: Vec<PersonView>,
    /// Says so if only the lot decides who they are.
    pub cut_by_lot: Option<String>,
    pub draft: Option<DraftView>,
    pub latecomers: Option<Latecomers>,
    pub tables_out: Vec<TableOut>,
    /// The tables that are waiting for a judge, the longest wait first.
    pub calls: Vec<WaitingCall>,
    pub appeals: Vec<WaitingAppeal>,
    pub can_check_decks: bool,
    /// You could bring in the results of a Swiss event that was begun elsewhere.
    pub can_import: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "step", rename_all = "kebab-case")]
#[schema(as = NextStep)]
pub enum Next {
    MorePlayers,
    BeginStage { stage: usize },
    Draft { round: u32 },
    Publish,
    Results,
    Finish,
    Nothing,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DraftView {
    /// Send this back to edit, discard or publish the draft.
    pub version: EventNumber,
    pub round: u32,
    /// A result or the field has changed, so it must be paired again.
    pub stale: bool,
    pub editable: bool,
    pub tables: Vec<DraftTable>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DraftTable {
    /// 0 for a bye.
    pub table: u32,
    pub players: Vec<PersonView>,
    pub points: Vec<u32>,
    pub rematch: bool,
}

/// Those who have no table in the round that is being played.
#[derive(Debug, Serialize, ToSchema)]
pub struct Latecomers {
    pub players: Vec<PersonView>,
    /// Whether they can be seated with no pod to join.
    pub can_pair: bool,
    /// Nobody is free to play the one latecomer, who could be given a bye.
    pub can_give_bye: bool,
    /// Who would give up their bye to play one of them.
    pub bye: Option<PersonView>,
    /// The pods still out, one of which they could join. The smallest first.
    pub pods: Vec<PairingView>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TableOut {
    #[serde(flatten)]
    pub pairing: PairingView,
    #[schema(example = "Reported, not confirmed")]
    pub state: String,
    /// Given by judges, and for the time that the server was down.
    pub extra_minutes: i64,
    pub deck_checked: bool,
    /// A ruling has reopened it after its round, so its table now seats another match.
    pub reopened: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct WaitingCall {
    #[serde(flatten)]
    pub pairing: PairingView,
    #[schema(value_type = String, format = DateTime)]
    pub called_at: Time,
    /// The judge who is on the way.
    pub taken_by: Option<String>,
    /// It is for the head judge.
    pub appeal: bool,
    /// The page to judge it from: the replay, if the call was made from a recorded game.
    pub review: String,
}

impl DeskView {
    pub fn begins_stage(&self) -> bool {
        matches!(self.next, Next::BeginStage { .. })
    }

    pub fn lacks_a_starters_list(&self) -> bool {
        self.without_list.iter().any(|player| !self.not_checked_in.contains(player))
    }

    /// How many calls and appeals are waiting for a judge.
    pub fn waiting(&self) -> usize {
        self.calls.len() + self.appeals.len()
    }
}

impl TournamentScene {
    /// `digests`, here and below, are the tournament's matches that need attention.
    pub fn awaits_a_judge(&self, digests: &[MatchDigest]) -> bool {
        let is_called = |digest: &MatchDigest| digest.call.is_some() && self.tournament.pairing(digest.id).is_some();
        digests.iter().any(is_called) || !self.waiting_appeals().is_empty()
    }

    /// The numbers of the tables that have no result, and wait for a judge.
    pub fn called_tables(&self, digests: &[MatchDigest]) -> Vec<u32> {
        let called = digests.iter().filter(|digest| digest.open_calls > 0);
        let pairings = called.filter_map(|digest| self.tournament.pairing(digest.id));
        let playing = pairings.filter(|pairing| pairing.is_open() && !self.tournament.is_left_behind(pairing));
        let mut numbers: Vec<u32> = playing.map(|pairing| pairing.table.number).collect();
        numbers.sort_unstable();
        numbers
    }

    pub fn desk(&self, digests: &[MatchDigest], now: Time) -> Result<DeskView, Refusal> {
        self.authority.require(Role::Scorekeeper)?;
        let tournament = &self.tournament;
        let digests: HashMap<MatchId, &MatchDigest> = digests.iter().map(|digest| (digest.id, digest)).collect();
        let out = |mut pairing: PairingView| {
            let digest = digests.get(&pairing.match_id?)?;
            pairing.ends_at = pairing.ends_at.map(|ends| ends + chrono::Duration::seconds(digest.extension_seconds));
            let state = match digest {
                MatchDigest { open_calls: 1.., .. } => "Waiting for a judge".to_owned(),
                MatchDigest { unanswered_since: Some(_), .. } => "Reported, not confirmed".to_owned(),
                _ if tournament.report_hours().is_some() && pairing.ends_at.is_some_and(|ends| ends <= now) => {
                    "Past the deadline: enter a result, or give more time".to_owned()
                }
                MatchDigest { wins, .. } if wins.iter().any(|&won| won > 0) => {
                    format!("Playing, {}", wins.iter().map(u8::to_string).collect::<Vec<_>>().join("–"))
                }
                _ => "Playing".to_owned(),
            };
            let deck_checked = tournament.deck_checks.iter().any(|(_, id)| *id == digest.id);
            let reopened = tournament.is_left_behind(tournament.pairing(digest.id)?);
            Some(TableOut { pairing, state, extra_minutes: digest.extension_seconds / 60, deck_checked, reopened })
        };
        let waiting = |digest: &&MatchDigest| {
            let (call, page) = (digest.call?, format!("/matches/{}", digest.id));
            Some(WaitingCall {
                pairing: self.pairing(tournament.pairing(digest.id)?),
                called_at: call.at,
                taken_by: call.taken_by.map(|judge| self.people.name(judge)),
                appeal: call.appeal,
                review: match call.disputed.filter(|_| self.authority.has(Role::Judge)) {
                    Some((game, action)) => format!("{page}/games/{game}?at={action}"),
                    None => page,
                },
            })
        };
        let mut calls: Vec<WaitingCall> = digests.values().filter_map(waiting).collect();
        calls.sort_by_key(|table| table.called_at);
        let lacking = |lacks: &dyn Fn(PersonId) -> bool| {
            tournament.active().filter(|entry| lacks(entry.player)).map(|entry| self.people.get(entry.player)).collect()
        };
        let (step, stage) = (tournament.next_step(), tournament.stages.len());
        let between_rounds = matches!(step, NextStep::Draft(_) | NextStep::BeginStage(1..) | NextStep::Finish);
        let qualifiers = if between_rounds { tournament.qualifiers(stage) } else { Vec::new() };
        let is_pairing = matches!(step, NextStep::Draft(_) | NextStep::Publish | NextStep::BeginStage(1..));
        let no_shows = if is_pairing { tournament.dropped_no_shows() } else { Vec::new() };
        let no_shows = no_shows.into_iter().filter(|&player| tournament.may_let_in(player, self.authority));
        let (next, advice) = self.advice(step);
        Ok(DeskView {
            next,
            advice,
            extra_round: (between_rounds && !matches!(step, NextStep::Draft(_)) && tournament.can_pair())
                .then(|| tournament.last_round() + 1),
            early_stage: (matches!(step, NextStep::Draft(_)) && qualifiers.len() > 1 && tournament.last_round() > 0)
                .then_some(stage + 1),
            can_finish: between_rounds && self.authority.has(Role::Organizer),
            without_list: lacking(&|player| {
                let is_out = self.outlook(player).is_some_and(Outlook::is_out);
                tournament.plan.lists != ListPolicy::Off && !is_out && !tournament.has_legal_list(player, &self.cards)
            }),
            not_checked_in: lacking(&|player| {
                tournament.plan.check_in && stage == 0 && !tournament.entries[&player].checked_in
            }),
            no_shows: no_shows.map(|player| self.people.get(player)).collect(),
            qualifiers: qualifiers.into_iter().map(|player| self.people.get(player)).collect(),
            cut_by_lot: self.cut_by_lot(tournament.stage()),
            draft: self.draft(),
            latecomers: self.latecomers(),
            tables_out: self.tables(tournament.open_pairings()).into_iter().filter_map(out).collect(),
            calls,
            appeals: self.waiting_appeals(),
            can_import: self.authority.has(Role::Organizer) && tournament.require_importable().is_ok(),
            can_check_decks: self.authority.may_look()
                && tournament
                    .open_pairings()
                    .any(|pairing| pairing.table.players.iter().any(|&player| tournament.list_of(player).is_some())),
        })
    }

    fn advice(&self, step: NextStep) -> (Next, String) {
        let tournament = &self.tournament;
        match step {
            NextStep::MorePlayers if tournament.plan.check_in => {
                (Next::MorePlayers, "Enter players and check them in. It takes two to start.".into())
            }
            NextStep::MorePlayers => (
                Next::MorePlayers,
                "Enter players, or share the tournament's page so that they can. It takes two to start.".into(),
            ),
            NextStep::BeginStage(0) => (
                Next::BeginStage { stage: 1 },
                format!("{} entered. Start when everyone is here.", count(tournament.active().count(), "player")),
            ),
            NextStep::BeginStage(stage) => {
                let name = super::settings::stage_name(&tournament.plan.stages[stage]);
                (
                    Next::BeginStage { stage: stage + 1 },
                    format!("All the rounds are in. Check the standings, then begin the next stage: {name}."),
                )
            }
            NextStep::Draft(round) if tournament.draft.is_some() => (
                Next::Draft { round },
                format!("A result or the field has changed since round {round} was drafted. Pair it again."),
            ),
            NextStep::Draft(round) => {
                (Next::Draft { round }, format!("Pair round {round}. Players see nothing until you publish it."))
            }
            NextStep::Publish => (Next::Publish, "Look the draft over, then publish it. That starts the clock.".into()),
            NextStep::Results => {
                (Next::Results, format!("{} still out.", count(tournament.open_pairings().count(), "table")))
            }
            NextStep::Finish => {
                (Next::Finish, "Every result is in. Finish the tournament to make the places final.".into())
            }
            NextStep::Nothing => (Next::Nothing, "The tournament has finished.".into()),
        }
    }

    pub fn can_seat_latecomers(&self) -> bool {
        self.latecomers().is_some_and(|late| late.can_pair || late.can_give_bye || !late.pods.is_empty())
    }

    pub fn can_give_late_bye(&self) -> bool {
        self.tournament.may_have_late_bye()
    }

    fn latecomers(&self) -> Option<Latecomers> {
        let tournament = &self.tournament;
        let players = Some(tournament.latecomers()).filter(|players| !players.is_empty())?;
        let open = tournament.open_pairings().filter(|pairing| !tournament.is_left_behind(pairing));
        let mut pods = self.tables(open.filter(|_| tournament.stage_plan().format.has_pods()));
        pods.sort_by_key(|pod| pod.players.len());
        let bye = tournament.bye_for_latecomers();
        Some(Latecomers {
            players: players.into_iter().map(|player| self.people.get(player)).collect(),
            can_pair: tournament.makes_a_table(bye.as_slice()),
            can_give_bye: tournament.may_have_late_bye(),
            bye: bye.map(|bye| self.people.get(bye.table.players[0])),
            pods,
        })
    }

    fn draft(&self) -> Option<DraftView> {
        let (tournament, draft) = (&self.tournament, self.tournament.draft.as_ref()?);
        let points: HashMap<PersonId, u32> =
            tournament.standings(tournament.stage(), None).into_iter().map(|row| (row.player, row.points)).collect();
        let rematches = tournament.rematches();
        let tables = draft.tables.iter().map(|table| DraftTable {
            table: table.number,
            players: table.players.iter().map(|&player| self.people.get(player)).collect(),
            points: table.players.iter().map(|player| points.get(player).copied().unwrap_or(0)).collect(),
            rematch: rematches.contains(&table.number),
        });
        let editable = tournament.stage_plan().format.is_paired_by_points() && !draft.stale;
        Some(DraftView {
            version: draft.version,
            round: draft.round,
            stale: draft.stale,
            editable,
            tables: tables.collect(),
        })
    }
}
