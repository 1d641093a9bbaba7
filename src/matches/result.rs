//! The result of a match, and which scores are possible.

use serde::{Deserialize, Serialize};

use super::{Refusal, Score, Terms, require};
use crate::rules::Seat;

const MOST_DRAWN_GAMES: u8 = 9;

/// Why a match ended as it did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Played,
    Time,
    Conceded,
    NoShow,
    Penalty,
    AgreedDraw,
    DoubleLoss,
    Bye,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchResult {
    /// Games won, in seat order.
    pub wins: Vec<u8>,
    pub draws: u8,
    /// Several share a draw, and a double loss has none.
    pub winners: Vec<Seat>,
    pub reason: Reason,
}

/// How a match went for one seat, the best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Won,
    /// Or a win that was shared.
    Drawn,
    Lost,
}

impl Fate {
    pub const ALL: [Self; 3] = [Self::Won, Self::Drawn, Self::Lost];

    pub fn of(result: &MatchResult, seat: Seat) -> Self {
        match (result.winners.contains(&seat), result.winners.len()) {
            (true, 1) => Self::Won,
            (true, _) => Self::Drawn,
            (false, _) => Self::Lost,
        }
    }
}

impl Reason {
    /// Whether the result says something of how the players play.
    pub fn is_contested(self) -> bool {
        matches!(self, Self::Played | Self::Time | Self::Conceded | Self::AgreedDraw)
    }
}

impl MatchResult {
    /// The match goes to whoever won the most games.
    pub fn by_games(wins: Vec<u8>, draws: u8, reason: Reason) -> Self {
        let most = wins.iter().max();
        let winners = Seat::first(wins.len()).filter(|seat| Some(&wins[seat.index()]) == most).collect();
        Self { wins, draws, winners, reason }
    }

    pub fn bye() -> Self {
        Self::by_games(vec![2], 0, Reason::Bye)
    }

    pub fn winner(&self) -> Option<Seat> {
        if let [winner] = self.winners[..] { Some(winner) } else { None }
    }

    /// Whether this score has room for the games that each seat is known to have won.
    pub fn includes(&self, won: &[u8]) -> bool {
        won.iter().zip(&self.wins).all(|(won, counted)| won <= counted)
    }

    pub fn same_score(&self, other: &Self) -> bool {
        (&self.wins, self.draws, &self.winners) == (&other.wins, other.draws, &other.winners)
    }
}

impl Terms {
    pub fn wins_needed(&self) -> u8 {
        self.best_of / 2 + 1
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::first(self.players.len())
    }

    pub fn result_of(&self, score: &Score) -> Result<MatchResult, Refusal> {
        let Score { wins, draws, reason } = score.clone();
        let (needed, best_of) = (self.wins_needed(), self.best_of);
        let check = |holds, message: &str| require(holds, Refusal::Invalid, message);
        check(wins.len() == self.players.len(), "Give the games won by each player, in seat order.")?;
        check(
            wins.iter().all(|&won| won <= needed),
            &format!("Nobody wins more than {needed} in a best of {best_of}."),
        )?;
        let reached = wins.iter().filter(|&&won| won == needed).count();
        let shared = "An elimination match needs one winner, so those who share a game play another. Enter its winner.";
        check(reached < 2 || !self.decisive || best_of > 1, shared)?;
        check(reached < 2 || self.single_game, &format!("A best of {best_of} ends when one player has won {needed}."))?;
        check(draws <= MOST_DRAWN_GAMES, &format!("A match has at most {MOST_DRAWN_GAMES} drawn games."))?;
        let unplayed = wins.iter().all(|&won| won == 0);
        let usual = match (reached, unplayed, draws) {
            (1.., ..) => Reason::Played,
            (0, true, 3) => Reason::AgreedDraw,
            _ => Reason::Time,
        };
        let result = MatchResult::by_games(wins, draws, reason.unwrap_or(usual));
        match result.reason {
            Reason::Bye => check(false, "A bye comes from the pairings, and is not entered.")?,
            Reason::DoubleLoss => return Ok(MatchResult { winners: Vec::new(), ..result }),
            Reason::NoShow if unplayed => return Ok(MatchResult { winners: Vec::new(), ..result }),
            Reason::AgreedDraw => check(result.winner().is_none(), "An agreed draw has no winner.")?,
            Reason::Conceded | Reason::NoShow | Reason::Penalty => {
                check(result.winner().is_some(), "Give the winner the higher score.")?
            }
            Reason::Played | Reason::Time => {
                check(!unplayed || draws > 0, "A score of 0–0 needs a drawn game, or a reason such as a double loss.")?
            }
        }
        check(!self.decisive || result.winner().is_some(), "An elimination match cannot be drawn.")?;
        Ok(result)
    }
}
