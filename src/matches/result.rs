//! The result of a match, and which scores are possible.

use serde::{Deserialize, Serialize};

use super::{Refusal, Terms, require};
use crate::rules::Seat;
use crate::text::{excerpt, fold, listed};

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

/// A score as someone gives it. Without a reason, the usual one for such a score is meant.
#[derive(Debug, Clone)]
pub struct Score {
    pub wins: Vec<u8>,
    pub draws: u8,
    pub reason: Option<Reason>,
}

impl Score {
    /// A score as written on a slip: `2-1`, `21`, `1-1-1`, or for a pod the winning seats, `B` or `AC`.
    /// A reason may follow, as in `2-0 no-show`, shortened if that leaves no doubt.
    pub fn read(text: &str, players: usize) -> Result<Self, Refusal> {
        let (typed, text) = (text, text.trim().to_lowercase());
        let hint = if players > 2 {
            let seats = listed(Seat::first(players), "or");
            format!("Write the winner's seat, which at this table is {seats}, or several seats for a shared win")
        } else {
            "Write it as 2-1, or 1-1-1 with a drawn game".to_owned()
        };
        let unreadable = || Refusal::Invalid(format!("{} is not a score. {hint}.", excerpt(typed)));
        let seats: Option<Vec<Seat>> = text
            .chars()
            .filter(|letter| !" ,+&".contains(*letter))
            .map(|letter| letter.to_string().parse().ok())
            .collect();
        // With a letter twice, as in "Ada", it is a word.
        let is_each_once = |seats: &[Seat]| (1..seats.len()).all(|index| !seats[..index].contains(&seats[index]));
        if let Some(seats) = seats.filter(|seats| !seats.is_empty() && is_each_once(seats)) {
            if let Some(empty) = seats.iter().find(|seat| seat.index() >= players) {
                return Err(Refusal::Invalid(format!("This table has {players} players, and no seat {empty}.")));
            }
            return Ok(Self {
                wins: Seat::first(players).map(|seat| seats.contains(&seat).into()).collect(),
                draws: 0,
                reason: None,
            });
        }
        let (figures, word) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let mut wins: Vec<u8> = figures.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
        let draws = if wins.len() == players + 1 { wins.pop().unwrap_or(0) } else { 0 };
        let reasons = [
            ("time", Reason::Time),
            ("conceded", Reason::Conceded),
            ("no-show", Reason::NoShow),
            ("penalty", Reason::Penalty),
            ("agreed-draw", Reason::AgreedDraw),
            ("double-loss", Reason::DoubleLoss),
        ];
        let reason = reasons
            .into_iter()
            .find(|(name, _)| !word.is_empty() && name.starts_with(&word.replace(' ', "-")))
            .map(|(_, reason)| reason);
        if wins.len() == players && reason.is_some() != word.is_empty() {
            Ok(Self { wins, draws, reason })
        } else {
            Err(unreadable())
        }
    }

    /// As [`Self::read`], but a pod's winners may also be written by name or first name. One or two letters are seats first.
    pub fn read_among(text: &str, names: &[String]) -> Result<Self, Refusal> {
        let (read, typed) = (Self::read(text, names.len()), fold(text));
        if names.len() <= 2 || (read.is_ok() && (typed.len() <= 2 || !typed.starts_with(char::is_alphabetic))) {
            return read;
        }
        // A name may itself hold a comma or an "and".
        let seats = match seat_called(text, names)? {
            Some(seat) => Some(vec![seat]),
            None => {
                let several = text.replace(" and ", ",");
                let called = several.split([',', '&', '+']).filter(|name| !name.trim().is_empty());
                called.map(|name| seat_called(name, names)).collect::<Result<Option<Vec<Seat>>, Refusal>>()?
            }
        };
        let Some(seats) = seats.filter(|seats| !seats.is_empty()) else {
            // Advice to write a seat would give the win to someone else, if the slip is another table's.
            let is_name = read.is_err() && typed.len() > 2 && typed.starts_with(char::is_alphabetic);
            let (text, seated) = (excerpt(text), listed(names, "and"));
            require(!is_name, Refusal::Invalid, format!("{text} is not among {seated}. Check the table's number."))?;
            return read;
        };
        let wins = Seat::first(names.len()).map(|seat| seats.contains(&seat).into()).collect();
        Ok(Self { wins, draws: 0, reason: None })
    }
}

/// The seat of the player with this name, or else with this first name.
fn seat_called(name: &str, names: &[String]) -> Result<Option<Seat>, Refusal> {
    let typed = fold(name);
    let called = |is_it: &dyn Fn(&str) -> bool| -> Vec<Seat> {
        Seat::first(names.len()).filter(|seat| is_it(&fold(&names[seat.index()]))).collect()
    };
    let whole = Some(called(&|name| name == typed)).filter(|seats| !seats.is_empty());
    match &whole.unwrap_or_else(|| called(&|name| name.split(' ').next() == Some(&typed)))[..] {
        [] => Ok(None),
        [seat] => Ok(Some(*seat)),
        seats => {
            Err(Refusal::Invalid(format!("{} could be {}. Write the seat.", excerpt(name.trim()), listed(seats, "or"))))
        }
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
