//! Whether a player has more to play, once a cut or a bracket has put that in doubt.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::common::PersonId;
use crate::tournament::{Status, Tournament};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outlook {
    /// The bracket has another match for them.
    StillIn,
    MissedCut,
    /// The bracket has given them their place.
    Placed,
}

impl Outlook {
    /// For each active player of a running tournament who has missed a cut or entered a bracket.
    pub(super) fn of_all(tournament: &Tournament) -> HashMap<PersonId, Self> {
        let mut outlooks = HashMap::new();
        if tournament.status() != Status::Running {
            return outlooks;
        }
        if let Some((current, earlier)) = tournament.stages.split_last() {
            outlooks.extend(earlier.iter().flatten().map(|&player| (player, Self::MissedCut)));
            for player in current {
                outlooks.remove(player);
            }
        }
        for (player, place) in tournament.bracket(tournament.stage()).iter().flat_map(|bracket| bracket.places()) {
            outlooks.insert(player, if place.is_some() { Self::Placed } else { Self::StillIn });
        }
        outlooks.retain(|&player, _| tournament.is_active(player));
        outlooks
    }

    /// They have nothing more to play.
    pub fn is_out(self) -> bool {
        self != Self::StillIn
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::StillIn => "You are still in",
            Self::MissedCut => "You did not make the cut",
            Self::Placed => "You have played your last match",
        }
    }

    pub fn sequel(self) -> &'static str {
        match self {
            Self::StillIn => "Your next table will appear here.",
            Self::MissedCut | Self::Placed => "Your final place will appear here when the tournament ends.",
        }
    }
}
