//! Penalties, and what each does to its match.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::game_record::Ending;
use super::{Match, MatchResult, Party, Reason, Refusal, Remedy, Ruling, require};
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

impl Penalty {
    pub fn sanction(self) -> Sanction {
        Sanction { severity: self.severity, infraction: self.infraction }
    }
}

/// A penalty, whoever gets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sanction {
    pub severity: Severity,
    pub infraction: Infraction,
}

impl Sanction {
    pub fn at(self, seat: Seat) -> Penalty {
        Penalty { seat, severity: self.severity, infraction: self.infraction }
    }

    /// The sentence that says who gets it.
    pub fn given_to(self, name: &str) -> String {
        match self.severity {
            Severity::Disqualification => format!("{name} is disqualified for {}.", self.cause()),
            _ => format!("{name} gets {self}."),
        }
    }

    /// The sentence that says who is rid of it.
    pub fn lifted_from(self, name: &str) -> String {
        match self.severity {
            Severity::Disqualification => format!("{name} is no longer disqualified."),
            _ => format!("{name} no longer has {self}."),
        }
    }

    fn cause(self) -> &'static str {
        match self.infraction {
            Infraction::Play => "an error of play",
            Infraction::Deck => "a deck error",
            Infraction::SlowPlay => "slow play",
            Infraction::Lateness => "lateness",
            Infraction::Conduct => "misconduct",
        }
    }
}

impl fmt::Display for Sanction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = match self.severity {
            Severity::Warning => "a warning",
            Severity::GameLoss => "a game loss",
            Severity::MatchLoss => "a match loss",
            Severity::Disqualification => "a disqualification",
        };
        write!(f, "{severity} for {}", self.cause())
    }
}

impl Ruling {
    /// The seat that it gives a match loss, or worse.
    pub(super) fn costs_the_match(&self) -> Option<Seat> {
        let penalty = self.penalty()?;
        matches!(penalty.severity, Severity::MatchLoss | Severity::Disqualification).then_some(penalty.seat)
    }
}

impl Match {
    /// The change that a penalty brings. Where several others are left, its player goes out and they play on.
    pub(super) fn consequence(&self, penalty: Penalty, game: Option<usize>) -> Result<Option<Remedy>, Refusal> {
        require(penalty.seat.index() < self.terms.players.len(), Refusal::Invalid, "This match has no such seat.")?;
        let game = game.filter(|&game| self.game(game).is_some()).or(self.current_game());
        let barred = self.barred(game);
        let others = self.terms.seats().filter(|&seat| seat != penalty.seat);
        let winners: Vec<Seat> =
            others.filter(|seat| self.terms.players.len() == 2 || !barred.contains(seat)).collect();
        match (penalty.severity, &winners[..]) {
            (Severity::Warning, _) => Ok(None),
            (Severity::GameLoss, [_]) => {
                let game = game.ok_or_else(|| {
                    Refusal::Invalid("No game is left to lose, so give the match's new result with the penalty.".into())
                })?;
                Ok(Some(Remedy::GameResult { game, winners }))
            }
            (_, [other]) if self.has_lost_by_penalty(*other) => {
                let wins = vec![0; self.terms.players.len()];
                let result = MatchResult { wins, draws: 0, winners: Vec::new(), reason: Reason::DoubleLoss };
                Ok(Some(Remedy::MatchResult { result }))
            }
            (_, [winner]) => Ok(Some(Remedy::MatchResult { result: self.won_by_penalty(*winner) })),
            _ if self.result().is_some_and(|result| result.winners.contains(&penalty.seat)) => Err(Refusal::Invalid(
                "They have won this match, or share the win. Give its new result with the penalty.".into(),
            )),
            _ => Ok(self.current_game().filter(|&current| Some(current) == game).and_then(|game| {
                Some(Remedy::Adjust { game, action: self.play(game)?.position.concession(penalty.seat)? })
            })),
        }
    }

    fn won_by_penalty(&self, winner: Seat) -> MatchResult {
        let mut wins = vec![0; self.terms.players.len()];
        wins[winner.index()] = self.terms.wins_needed();
        MatchResult::by_games(wins, 0, Reason::Penalty)
    }

    /// Not if a correction has reopened the match since, or given it to them.
    fn has_lost_by_penalty(&self, seat: Seat) -> bool {
        let standing = self.rulings.iter().rev().filter(|ruling| !self.is_overturned(ruling));
        let mut since_reopened = standing.take_while(|ruling| ruling.after.is_some());
        self.result().is_some_and(|result| !result.winners.contains(&seat))
            && since_reopened.any(|ruling| ruling.costs_the_match() == Some(seat))
    }

    /// A double loss by penalties becomes a win for the player who has none left once `lifted` is overturned.
    pub(super) fn reviewed_without(&self, lifted: &Ruling, result: MatchResult) -> MatchResult {
        let stands = |ruling: &Ruling| ruling.stamp.number != lifted.stamp.number && !self.is_overturned(ruling);
        let losses = |seat| self.rulings.iter().filter(move |ruling| ruling.costs_the_match() == Some(seat));
        let by_penalties =
            result.reason == Reason::DoubleLoss && self.terms.seats().all(|seat| losses(seat).next().is_some());
        let cleared: Vec<Seat> = self.terms.seats().filter(|&seat| !losses(seat).any(stands)).collect();
        match cleared[..] {
            [winner] if by_penalties && lifted.costs_the_match().is_some() => self.won_by_penalty(winner),
            _ => result,
        }
    }

    /// At a table of 3 or 4, the seats that a penalty or a forfeit has put out of this game, or with `None` of the match.
    fn put_out(&self, game: Option<usize>) -> impl Iterator<Item = Seat> {
        let bars = move |ruling: &Ruling| {
            let penalty = ruling.penalty()?;
            let of_this_game =
                self.terms.best_of == 1 || (game.is_some() && ruling.game().or(ruling.found.game) == game);
            match penalty.severity {
                Severity::Warning => None,
                Severity::GameLoss => of_this_game.then_some(penalty.seat),
                Severity::MatchLoss | Severity::Disqualification => Some(penalty.seat),
            }
        };
        let out = self.standing_rulings().filter_map(bars).chain(self.retired.keys().copied());
        out.filter(|_| self.terms.players.len() > 2)
    }

    /// Whether this is a player who is out of a match that the others play on.
    pub fn has_left(&self, party: Party) -> bool {
        self.put_out(None).any(|seat| party == Party::Player(seat))
    }

    /// At a table of 3 or 4, the seats that cannot win this game, or with `None` the match.
    pub fn barred(&self, game: Option<usize>) -> Vec<Seat> {
        self.put_out(game).chain(self.beaten(game)).collect()
    }

    /// A playoff pod's shared win is played again by those who shared it.
    pub(super) fn is_played_again(&self, ending: &Ending) -> bool {
        self.terms.decisive && (2..self.terms.players.len()).contains(&ending.winners.len())
    }

    /// Those who had no share in such a win before this game.
    fn beaten(&self, game: Option<usize>) -> impl Iterator<Item = Seat> {
        let earlier = self.games.iter().take(game.map_or(usize::MAX, |game| game.saturating_sub(1)));
        let endings = earlier.filter_map(|game| game.ending.as_ref());
        let shared = endings.filter(|ending| ending.confirmed && self.is_played_again(ending));
        shared.flat_map(|ending| self.terms.seats().filter(|seat| !ending.winners.contains(seat)))
    }

    /// Whether these seats are out already, and several others are left.
    pub fn goes_on_without(&self, seats: &[Seat]) -> bool {
        let barred = self.barred(None);
        seats.iter().all(|seat| barred.contains(seat)) && self.forfeited_by(&barred, Reason::Penalty).is_none()
    }

    pub(super) fn require_unbarred(&self, winners: &[Seat], game: Option<usize>) -> Result<(), Refusal> {
        let barred = self.barred(game);
        match winners.iter().find(|seat| barred.contains(seat)) {
            Some(&seat) if self.is_no_show(seat) => Err(Refusal::Invalid(format!(
                "Seat {seat} is marked as a no-show, and cannot be a winner. Staff take that back on the match's page."
            ))),
            Some(seat) => Err(Refusal::Invalid(format!("Seat {seat} is out, and cannot be a winner."))),
            None => Ok(()),
        }
    }

    /// Whether no game before this one was played, so that the registered deck is still due: at most they were game losses.
    pub(super) fn is_first_played(&self, game: usize) -> bool {
        let lost_by_penalty = |earlier| {
            let mut rulings = self
                .standing_rulings()
                .filter(|ruling| ruling.penalty().is_some_and(|penalty| penalty.severity == Severity::GameLoss));
            self.play(earlier).is_none() && rulings.any(|ruling| ruling.game() == Some(earlier) && !ruling.found.ended)
        };
        (1..game).all(lost_by_penalty)
    }
}
