//! Reading a score as a slip has it.

use super::{Reason, Refusal, require};
use crate::rules::Seat;
use crate::text::{excerpt, fold, listed};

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

    /// As [`Self::read`], but a pod's winners may also be written by name or first name. One letter is a seat.
    pub fn read_among(text: &str, names: &[String]) -> Result<Self, Refusal> {
        let (read, typed) = (Self::read(text, names.len()), fold(text));
        if names.len() <= 2 || (read.is_ok() && (typed.len() == 1 || !typed.starts_with(char::is_alphabetic))) {
            return read;
        }
        if read.is_ok() && typed.len() == 2 {
            // Even a whole name of two letters is as likely to be seats.
            require_no_name_begun(text, names)?;
        }
        // A name may itself hold a comma or an "and".
        let seats = match seat_called(text, names)? {
            Some(seat) => Some(vec![seat]),
            None => {
                let several = text.replace(" and ", ",");
                let called = several.split([',', '&', '+']).filter(|name| !name.trim().is_empty());
                require_unmixed(text, called.clone(), names)?;
                called.map(|name| lone_seat_called(name, names)).collect::<Result<Option<Vec<Seat>>, Refusal>>()?
            }
        };
        let Some(seats) = seats.filter(|seats| !seats.is_empty()) else {
            // Advice to write a seat would give the win to someone else, if the slip is another table's.
            let is_name = read.is_err() && typed.len() > 1 && typed.starts_with(char::is_alphabetic);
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
        [] => require_no_name_begun(name, names).map(|()| None),
        [seat] => Ok(Some(*seat)),
        seats => {
            Err(Refusal::Invalid(format!("{} could be {}. Write the seat.", excerpt(name.trim()), listed(seats, "or"))))
        }
    }
}

/// In "Ivy, B" the letter may be a seat or her initial.
fn require_unmixed<'a>(text: &str, called: impl Iterator<Item = &'a str>, names: &[String]) -> Result<(), Refusal> {
    let (seats, others): (Vec<&str>, Vec<&str>) = called.partition(|word| word.trim().parse::<Seat>().is_ok());
    let mixed = !seats.is_empty() && others.iter().any(|name| matches!(seat_called(name, names), Ok(Some(_))));
    let advice = format!("{} has both a seat and a name. Write only seats, or only names.", excerpt(text.trim()));
    require(!mixed, Refusal::Invalid, advice)
}

/// "Gil Dot" may be two who share a win, or one player of another table.
fn lone_seat_called(name: &str, names: &[String]) -> Result<Option<Seat>, Refusal> {
    let seat = seat_called(name, names)?;
    let seated = name.split_whitespace().filter(|word| matches!(seat_called(word, names), Ok(Some(_))));
    let advice = format!("{} reads as one name. For a shared win, put + between the names.", excerpt(name.trim()));
    require(seat.is_some() || seated.count() < 2, Refusal::Invalid, advice)?;
    Ok(seat)
}

/// "Ca" for Carl would otherwise give the win to the seats C and A.
fn require_no_name_begun(text: &str, names: &[String]) -> Result<(), Refusal> {
    let (typed, text) = (fold(text), excerpt(text.trim()));
    match Seat::ALL.iter().zip(names).find(|(_, name)| typed.chars().count() > 1 && fold(name).starts_with(&typed)) {
        None => Ok(()),
        Some((seat, name)) => Err(Refusal::Invalid(format!(
            "If {text} means {name}, write their seat, {seat}. For a shared win, write the seats as in A+B."
        ))),
    }
}
