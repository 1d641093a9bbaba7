//! What the public is told of without asking, so that nothing is changed or drawn again unseen.

use super::{Event, Pairing, Tournament};
use crate::common::{MatchId, PersonId, Stamp, Text};
use crate::matches::MatchResult;

#[derive(Debug, Clone, PartialEq)]
pub enum Incident {
    Corrected {
        id: MatchId,
        before: MatchResult,
        after: Option<MatchResult>,
    },
    /// A match that a correction had reopened was lost by players who had left the tournament.
    Forfeited {
        id: MatchId,
        gone: Vec<PersonId>,
        result: MatchResult,
    },
    Voided(MatchId),
    ByeVoided {
        round: u32,
        player: PersonId,
    },
    Replaced(MatchId),
    Disqualified {
        player: PersonId,
        reason: Text,
    },
    Reinstated(PersonId),
    DraftEdited {
        round: u32,
        players: [PersonId; 2],
    },
    DraftDiscarded {
        round: u32,
        stale: bool,
    },
}

impl Incident {
    /// The incident that an event is about to cause, if any.
    pub(super) fn of(event: &Event, tournament: &Tournament) -> Option<Self> {
        let draft = tournament.draft.as_ref();
        match event {
            Event::MatchRecorded { r#match, result, .. } => {
                let pairing =
                    tournament.pairing(*r#match).filter(|pairing| !pairing.voided && pairing.result != *result)?;
                match pairing.result.clone() {
                    Some(before) => Some(Self::Corrected { id: *r#match, before, after: result.clone() }),
                    None => Self::forfeit(tournament, pairing, result.as_ref()?),
                }
            }
            Event::MatchVoided { r#match } => Some(Self::Voided(*r#match)),
            &Event::ByeVoided { round, player } => Some(Self::ByeVoided { round, player }),
            Event::MatchReplaced { r#match, .. } => Some(Self::Replaced(*r#match)),
            Event::PlayerDisqualified { player, reason } => {
                Some(Self::Disqualified { player: *player, reason: reason.clone() })
            }
            Event::PlayerReturned { player } | Event::PlayerDropped { player, .. } => {
                tournament.is_disqualified(*player).then_some(Self::Reinstated(*player))
            }
            Event::DraftEdited { players } => Some(Self::DraftEdited { round: draft?.round, players: *players }),
            Event::DraftDiscarded {} => {
                draft.map(|draft| Self::DraftDiscarded { round: draft.round, stale: draft.stale })
            }
            _ => None,
        }
    }

    fn forfeit(tournament: &Tournament, pairing: &Pairing, result: &MatchResult) -> Option<Self> {
        let id = pairing.match_id?;
        let forfeiting = tournament.seats_gone(pairing).filter(|&(_, reason)| reason == result.reason);
        let gone: Vec<PersonId> = forfeiting.map(|(seat, _)| pairing.table.players[seat.index()]).collect();
        let reopened = |(_, incident): &(Stamp, Self)| matches!(incident, Self::Corrected { id: it, .. } if *it == id);
        (!gone.is_empty() && tournament.incidents.iter().any(reopened)).then(|| Self::Forfeited {
            id,
            gone,
            result: result.clone(),
        })
    }
}
