//! Penalties, and what each does to its match.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Match, MatchResult, Reason, Refusal, Remedy, require};
use crate::rules::Seat;

/// How hard a penalty is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Warning,
    GameLoss,
    MatchLoss,
    Disqualification,
}

/// The kind of error that a penalty is for. Warnings add up within one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Infraction {
    Play,
    Deck,
    SlowPlay,
    Lateness,
    Conduct,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Penalty {
    pub seat: Seat,
    pub severity: Severity,
    pub infraction: Infraction,
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = match self.severity {
            Severity::Warning => "a warning",
            Severity::GameLoss => "a game loss",
            Severity::MatchLoss => "a match loss",
            Severity::Disqualification => "a disqualification",
        };
        let infraction = match self.infraction {
            Infraction::Play => "an error of play",
            Infraction::Deck => "a deck error",
            Infraction::SlowPlay => "slow play",
            Infraction::Lateness => "lateness",
            Infraction::Conduct => "their conduct",
        };
        write!(f, "{severity} for {infraction}")
    }
}

impl Match {
    /// The change of result that a penalty brings. With more than two players there is no one winner to give it to.
    pub(super) fn consequence(&self, penalty: Penalty, game: Option<usize>) -> Result<Option<Remedy>, Refusal> {
        require(penalty.seat.index() < self.terms.players.len(), Refusal::Invalid, "This match has no such seat.")?;
        let winners: Vec<Seat> = self.terms.seats().filter(|&seat| seat != penalty.seat).collect();
        match (penalty.severity, &winners[..]) {
            (Severity::GameLoss, [_]) => {
                let game = game.filter(|&game| self.game(game).is_some()).or(self.current_game());
                let game = game.ok_or_else(|| Refusal::Invalid("Say which game is lost.".into()))?;
                Ok(Some(Remedy::GameResult { game, winners }))
            }
            (Severity::MatchLoss | Severity::Disqualification, [winner]) => {
                let mut wins = vec![0; 2];
                wins[winner.index()] = self.terms.wins_needed();
                Ok(Some(Remedy::MatchResult { result: MatchResult::by_games(wins, 0, Reason::Penalty) }))
            }
            _ => Ok(None),
        }
    }

    /// Whether no game before this one was played, so that the registered deck is still due: at most they were game losses.
    pub(super) fn is_first_played(&self, game: usize) -> bool {
        let lost_by_penalty = |earlier| {
            let mut rulings = self
                .rulings
                .iter()
                .filter(|ruling| ruling.penalty().is_some_and(|penalty| penalty.severity == Severity::GameLoss));
            self.play(earlier).is_none() && rulings.any(|ruling| ruling.game() == Some(earlier))
        };
        (1..game).all(lost_by_penalty)
    }
}
