//! What the public is told of without asking, so that nothing is changed or drawn again unseen.

use super::{Event, Tournament};
use crate::common::{MatchId, PersonId, Text};
use crate::matches::MatchResult;

#[derive(Debug, Clone, PartialEq)]
pub enum Incident {
    Corrected { id: MatchId, before: MatchResult, after: Option<MatchResult> },
    Voided(MatchId),
    ByeVoided { round: u32, player: PersonId },
    Replaced(MatchId),
    Disqualified { player: PersonId, reason: Text },
    Reinstated(PersonId),
    DraftEdited { round: u32, players: [PersonId; 2] },
    DraftDiscarded { round: u32, stale: bool },
}

impl Incident {
    /// The incident that an event is about to cause, if any.
    pub(super) fn of(event: &Event, tournament: &Tournament) -> Option<Self> {
        let draft = tournament.draft.as_ref();
        match event {
            Event::MatchRecorded { r#match, result, .. } => {
                let before = tournament
                    .pairing(*r#match)
                    .filter(|pairing| !pairing.voided && pairing.result != *result)?
                    .result
                    .clone()?;
                Some(Self::Corrected { id: *r#match, before, after: result.clone() })
            }
            Event::MatchVoided { r#match } => Some(Self::Voided(*r#match)),
            &Event::ByeVoided { round, player } => Some(Self::ByeVoided { round, player }),
            Event::MatchReplaced { r#match, .. } => Some(Self::Replaced(*r#match)),
            Event::PlayerDisqualified { player, reason } => {
                Some(Self::Disqualified { player: *player, reason: reason.clone() })
            }
            Event::PlayerReturned { player } => {
                tournament.is_disqualified(*player).then_some(Self::Reinstated(*player))
            }
            Event::DraftEdited { players } => Some(Self::DraftEdited { round: draft?.round, players: *players }),
            Event::DraftDiscarded {} => {
                draft.map(|draft| Self::DraftDiscarded { round: draft.round, stale: draft.stale })
            }
            _ => None,
        }
    }
}
