//! A player's penalties in a tournament, with their appeals.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::remark::Remark;
use super::{PersonView, TournamentScene};
use crate::common::{EventNumber, MatchId, PersonId, Time};
use crate::matches::{Infraction, Match, Role, Severity};
use crate::tournament::{GivenPenalty, Tournament};

#[derive(Debug, Serialize, ToSchema)]
pub struct PenaltyView {
    pub event: EventNumber,
    pub severity: Severity,
    pub infraction: Infraction,
    #[schema(example = "a game loss for lateness")]
    pub sentence: String,
    pub given: Remark,
    /// It was given at a table, so its notes and any appeal are with that match's ruling.
    pub at_table: bool,
    /// For judges alone.
    pub notes: Option<String>,
    /// Where it was given or served.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// What is still to come of it.
    pub sequel: Option<String>,
    pub lifted: bool,
    /// Its text is for the player and the judges.
    pub appeal: Option<Remark>,
    pub verdict: Option<Remark>,
    /// How an appeal stands, wherever it was made.
    #[serde(skip)]
    pub appeal_news: Option<&'static str>,
    pub can_appeal: bool,
    pub can_answer: bool,
}

/// The appeal against a penalty that was given away from a table.
#[derive(Debug, Serialize, ToSchema)]
pub struct WaitingAppeal {
    pub player: PersonView,
    /// The penalty's `event`.
    pub penalty: EventNumber,
    #[schema(value_type = String, format = DateTime)]
    pub appealed_at: Time,
}

pub(super) fn sequel(tournament: &Tournament, penalty: &GivenPenalty) -> Option<String> {
    let waits = tournament.is_unserved(penalty) && penalty.sanction.severity != Severity::Disqualification;
    let warns = tournament.is_last_warning(penalty).then_some("Another should be a game loss.");
    waits.then_some("It is served in their next match.").or(warns).map(str::to_owned)
}

/// `record` is the match that holds the appeal, for a penalty that was given at a table.
pub(super) fn appeal_news(penalty: &GivenPenalty, record: Option<&Match>) -> Option<&'static str> {
    let waits = match &penalty.case {
        Some(case) => case.appeal.as_ref().map(|_| case.verdict.is_none())?,
        None => {
            let ruling = penalty.ruling?.1;
            record?.calls.iter().find(|call| call.appeal == Some(ruling))?.is_open()
        }
    };
    let news = if waits { "An appeal is waiting for the head judge." } else { "The penalty was upheld on appeal." };
    (!penalty.lifted).then_some(news)
}

impl TournamentScene {
    /// The earliest first. `None` for someone who has not entered, or whose name the viewer may not know.
    /// `ruled` holds the matches in which their penalties were given.
    pub fn penalties_of(
        &self,
        player: PersonId,
        ruled: &HashMap<MatchId, Arc<Match>>,
        now: Time,
    ) -> Option<Vec<PenaltyView>> {
        self.entry(player)?.player.id?;
        let own = self.tournament.penalties.iter().filter(|penalty| penalty.player == player);
        Some(own.map(|penalty| self.penalty(penalty, ruled, now)).collect())
    }

    /// The matches in which their penalties were given or served.
    pub fn penalized_in(&self, player: PersonId) -> BTreeSet<MatchId> {
        let own = self.tournament.penalties.iter().filter(|penalty| penalty.player == player);
        own.filter_map(|penalty| Some(penalty.ruling?.0)).collect()
    }

    pub fn may_penalize(&self, player: PersonId) -> bool {
        let tournament = &self.tournament;
        tournament.require_judge_of(player, Role::Judge, self.authority).is_ok()
            && tournament.finished.is_none()
            && !tournament.is_disqualified(player)
    }

    fn penalty(&self, penalty: &GivenPenalty, ruled: &HashMap<MatchId, Arc<Match>>, now: Time) -> PenaltyView {
        let (tournament, case, event) = (&self.tournament, penalty.case.as_ref(), penalty.stamp.number);
        let own = self.authority.player == Some(penalty.player);
        let judges = self.authority.has(Role::Judge) && !own;
        let appeal = case.and_then(|case| case.appeal.as_ref());
        let record = penalty.ruling.and_then(|(id, _)| ruled.get(&id)).map(Arc::as_ref);
        let ruling = penalty.ruling.and_then(|(_, ruling)| record?.ruling(ruling));
        PenaltyView {
            event,
            severity: penalty.sanction.severity,
            infraction: penalty.sanction.infraction,
            sentence: penalty.sanction.to_string(),
            given: self.remark(penalty.stamp, case.map(|case| &case.reason).or(ruling.map(|ruling| &ruling.reason))),
            at_table: case.is_none(),
            notes: case.filter(|_| judges).and_then(|case| Some(case.notes.as_ref()?.as_str().to_owned())),
            match_id: penalty.ruling.map(|(id, _)| id),
            sequel: sequel(tournament, penalty),
            lifted: penalty.lifted,
            appeal: appeal.map(|(stamp, message)| self.remark(*stamp, message.as_ref().filter(|_| own || judges))),
            verdict: case
                .and_then(|case| case.verdict.as_ref())
                .map(|(stamp, reason)| self.remark(*stamp, Some(reason))),
            // A table's calls are for its players and the judges.
            appeal_news: appeal_news(penalty, record.filter(|_| own || judges)),
            can_appeal: tournament.require_appealable(event, self.authority, now).is_ok(),
            can_answer: penalty.waiting_since().is_some()
                && tournament.require_judge_of(penalty.player, Role::HeadJudge, self.authority).is_ok(),
        }
    }

    pub(super) fn waiting_appeals(&self) -> Vec<WaitingAppeal> {
        let waiting = |penalty: &GivenPenalty| {
            let appealed_at = penalty.waiting_since()?;
            Some(WaitingAppeal { player: self.people.get(penalty.player), penalty: penalty.stamp.number, appealed_at })
        };
        self.tournament.penalties.iter().filter_map(waiting).collect()
    }
}
