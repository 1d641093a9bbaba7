//! The penalties of a tournament's players. One that is given away from a table is served at the player's next.

use std::sync::Arc;

use super::{Authority, Conditions, EntryStatus, Event, Incident, Pairing, Tournament};
use crate::common::{Audience, EventNumber, MatchId, PersonId, Stamp, Text, Time};
use crate::matches::{LONGEST_TEXT, Penalty, Refusal, Role, Sanction, Severity, free_text, public_reason, require};
use crate::rules::Seat;

#[derive(Debug, Clone, PartialEq)]
pub struct GivenPenalty {
    pub stamp: Stamp,
    pub player: PersonId,
    pub sanction: Sanction,
    /// The ruling that gave it, or that served it.
    pub ruling: Option<(MatchId, EventNumber)>,
    pub lifted: bool,
    /// For one given away from a table. Otherwise its match holds all this.
    pub case: Option<Case>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    pub reason: Text,
    pub notes: Option<Text>,
    pub appeal: Option<(Stamp, Option<Text>)>,
    pub verdict: Option<(Stamp, Text)>,
}

impl GivenPenalty {
    /// When it was appealed, if the head judge has yet to answer.
    pub fn waiting_since(&self) -> Option<Time> {
        self.case.as_ref().filter(|case| case.verdict.is_none())?.appeal.as_ref().map(|(stamp, _)| stamp.at)
    }
}

/// A penalty whose player is at a table now.
pub struct Due<'a> {
    pub given: Stamp,
    pub at: MatchId,
    pub penalty: Penalty,
    pub reason: &'a Text,
}

impl Tournament {
    pub fn penalty(&self, given: EventNumber) -> Option<&GivenPenalty> {
        self.penalties.iter().find(|penalty| penalty.stamp.number == given)
    }

    /// The ruling that gave or served a penalty, unless its match has been voided.
    pub fn ruling_of(&self, penalty: &GivenPenalty) -> Option<(MatchId, EventNumber)> {
        penalty.ruling.filter(|(id, _)| self.pairing(*id).is_some_and(|pairing| !pairing.voided))
    }

    pub fn is_unserved(&self, penalty: &GivenPenalty) -> bool {
        let bites = match penalty.sanction.severity {
            Severity::Warning => false,
            Severity::GameLoss | Severity::MatchLoss => true,
            Severity::Disqualification => self.is_disqualified(penalty.player),
        };
        bites && penalty.case.is_some() && !penalty.lifted && self.ruling_of(penalty).is_none()
    }

    pub fn due<'a>(&self, penalty: &'a GivenPenalty) -> Option<Due<'a>> {
        let case = penalty.case.as_ref().filter(|_| self.is_unserved(penalty))?;
        // A match that was over when they got the penalty is neither the one that they were playing nor their next.
        let was_over = |pairing: &Pairing| {
            let mut since = self.incidents.iter().filter(|(stamp, _)| stamp.number > penalty.stamp.number);
            since.any(
                |(_, incident)| matches!(incident, Incident::Corrected { id, .. } if Some(*id) == pairing.match_id),
            )
        };
        let reaches = |pairing: &Pairing| penalty.sanction.severity == Severity::Disqualification || !was_over(pairing);
        let pairing = self.pairings_with(penalty.player).rfind(|pairing| pairing.is_open() && reaches(pairing))?;
        let (&seat, _) = Seat::ALL.iter().zip(&pairing.table.players).find(|(_, player)| **player == penalty.player)?;
        Some(Due {
            given: penalty.stamp,
            at: pairing.match_id?,
            penalty: penalty.sanction.at(seat),
            reason: &case.reason,
        })
    }

    /// Whether this warning is the last of its kind that the player is allowed.
    pub fn is_last_warning(&self, penalty: &GivenPenalty) -> bool {
        let alike = |other: &&GivenPenalty| {
            (other.player, other.sanction) == (penalty.player, penalty.sanction)
                && !other.lifted
                && other.stamp.number <= penalty.stamp.number
        };
        penalty.sanction.severity == Severity::Warning
            && !penalty.lifted
            && self.penalties.iter().filter(alike).count() >= usize::from(self.plan.warnings)
    }

    pub fn require_judge_of(&self, player: PersonId, least: Role, authority: Authority) -> Result<(), Refusal> {
        authority.require(least)?;
        require(authority.player != Some(player), Refusal::Forbidden, "Nobody rules on themselves.")?;
        self.require_removable(player, authority)
    }

    pub(super) fn penalize(
        &self,
        player: PersonId,
        Sanction { severity, infraction }: Sanction,
        reason: &str,
        notes: &str,
        authority: Authority,
    ) -> Result<Vec<Event>, Refusal> {
        self.require_judge_of(player, Role::Judge, authority)?;
        self.require_entry(player)?;
        require(!self.is_disqualified(player), Refusal::NotNow, "That player has been disqualified.")?;
        let (reason, notes) = (public_reason(reason)?, free_text("The notes", notes, LONGEST_TEXT, Audience::Judges)?);
        let removal = (severity == Severity::Disqualification)
            .then(|| Event::PlayerDisqualified { player, reason: reason.clone() });
        Ok([Event::PenaltyGiven { player, severity, infraction, reason, notes }].into_iter().chain(removal).collect())
    }

    pub fn require_appealable(&self, given: EventNumber, authority: Authority, now: Time) -> Result<(), Refusal> {
        let own = self.penalty(given).filter(|penalty| authority.player == Some(penalty.player));
        let own = own.ok_or_else(|| Refusal::Forbidden("A penalty is appealed by the player who got it.".into()))?;
        let case =
            own.case.as_ref().ok_or_else(|| Refusal::NotNow("Appeal that penalty on its match's page.".into()))?;
        require(
            case.appeal.is_none(),
            Refusal::NotNow,
            "A ruling is appealed once, and the head judge's answer is final.",
        )?;
        let in_time = self.disputes_end().is_none_or(|end| now <= end);
        require(in_time, Refusal::NotNow, "The time for disputing this tournament's rulings has passed.")
    }

    pub(super) fn appeal(
        &self,
        penalty: EventNumber,
        message: &str,
        given: &Conditions,
    ) -> Result<Vec<Event>, Refusal> {
        self.require_appealable(penalty, given.authority, given.now)?;
        Ok(vec![Event::PenaltyAppealed {
            penalty,
            message: free_text("An appeal", message, LONGEST_TEXT, Audience::Judges)?,
        }])
    }

    pub(super) fn answer_appeal(
        &self,
        penalty: EventNumber,
        upheld: bool,
        reason: &str,
        authority: Authority,
    ) -> Result<Vec<Event>, Refusal> {
        authority.require(Role::HeadJudge)?;
        let appealed = self.penalty(penalty).filter(|appealed| appealed.waiting_since().is_some());
        let &GivenPenalty { player, sanction, .. } =
            appealed.ok_or_else(|| Refusal::NotNow("No appeal against that penalty is waiting.".into()))?;
        self.require_judge_of(player, Role::HeadJudge, authority)?;
        let lifts = !upheld && sanction.severity == Severity::Disqualification;
        let reinstated = lifts.then(|| self.reinstatement(player, Some(penalty))).flatten();
        let answered = Event::AppealAnswered { penalty, upheld, reason: public_reason(reason)? };
        Ok([answered].into_iter().chain(reinstated).collect())
    }

    /// What follows once no disqualification stands but `lifting`. Whoever had dropped stays dropped, and so does
    /// one who had no place yet.
    pub fn reinstatement(&self, player: PersonId, lifting: Option<EventNumber>) -> Option<Event> {
        let entry = self.entries.get(&player).filter(|_| self.is_disqualified(player))?;
        let (removed, was) = entry.removed?;
        // A penalty is the event just before its disqualification.
        let mut since =
            self.penalties.iter().filter(|other| other.player == player && other.stamp.number + 1 >= removed);
        let stands = |other: &GivenPenalty| !other.lifted && Some(other.stamp.number) != lifting;
        if since.any(|other| other.sanction.severity == Severity::Disqualification && stands(other)) {
            return None;
        }
        let has_place = self.takes_entries() || self.stages.first().is_some_and(|players| players.contains(&player));
        let is_no_show = |id| self.pairing(id).is_some_and(|pairing| pairing.no_shows.contains(&player));
        Some(match was {
            EntryStatus::Dropped if entry.missed.is_none_or(is_no_show) => {
                Event::PlayerDropped { player, missed: entry.missed }
            }
            _ if has_place && was != EntryStatus::Waiting => Event::PlayerReturned { player },
            _ => Event::PlayerDropped { player, missed: None },
        })
    }

    pub(super) fn add_penalty(&mut self, stamp: Stamp, player: PersonId, sanction: Sanction) -> &mut GivenPenalty {
        Arc::make_mut(&mut self.penalties).push_mut(GivenPenalty {
            stamp,
            player,
            sanction,
            ruling: None,
            lifted: false,
            case: None,
        })
    }

    pub(super) fn penalty_mut(&mut self, is_it: impl Fn(&GivenPenalty) -> bool) -> Result<&mut GivenPenalty, String> {
        Ok(Arc::make_mut(&mut self.penalties)
            .iter_mut()
            .find(|penalty| is_it(penalty))
            .ok_or("there is no such penalty")?)
    }

    pub(super) fn case_mut(&mut self, given: EventNumber) -> Result<&mut Case, String> {
        Ok(self
            .penalty_mut(|penalty| penalty.stamp.number == given)?
            .case
            .as_mut()
            .ok_or("that penalty is a match's")?)
    }
}
