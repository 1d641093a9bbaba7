//! The rules of Take The Land.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::{Action, Land, Lands, NUMBERS, Setup, notation};
use crate::rules::notation::Headers;
use crate::rules::{CardId, Game, Rule, Seat, Violation};
use crate::text::Unreadable;

const MOST_TURNS: usize = 7;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TakeTheLand {
    pub(in crate::rules) lands: Arc<Lands>,
    players: usize,
    carry_ties: bool,
    turns: ArrayVec<Turn, MOST_TURNS>,
    adjustments: [i32; 4],
    conceded: [bool; 4],
    pub(super) dealt: bool,
    /// This turn's face-down cards, each with its Number if that is known.
    pub(super) down: [Option<Option<u8>>; 4],
}

/// One Land and the battle for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Turn {
    pub land: CardId,
    pub numbers: [Option<u8>; 4],
    /// Who has the Land. A carried one is taken in a later turn.
    pub taken_by: Option<Seat>,
}

impl TakeTheLand {
    pub fn lands(&self) -> &Lands {
        &self.lands
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::first(self.players)
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub fn length(&self) -> usize {
        self.players + 3
    }

    /// The turn in which someone has yet to play.
    pub fn open_turn(&self) -> Option<&Turn> {
        self.turns.last().filter(|turn| self.seats_in().any(|seat| turn.numbers[seat.index()].is_none()))
    }

    /// The Lands that have not been turned.
    pub fn face_down(&self) -> impl Iterator<Item = &Land> {
        self.lands.iter().filter(|(id, _)| self.turns.iter().all(|turn| turn.land != *id)).map(|(_, land)| land)
    }

    /// Between turns, the next Land, if it makes no difference which that is.
    pub fn implied_turn(&self) -> Option<Action> {
        let next = self.face_down().next().filter(|_| self.open_turn().is_none() && !self.is_over() && !self.dealt)?;
        self.are_lands_alike().then(|| Action::Turn { land: next.name.clone() })
    }

    /// Whether the Lands that are left differ in name alone.
    pub fn are_lands_alike(&self) -> bool {
        let like_first = |land: &Land| {
            self.face_down().next().is_some_and(|first| Land { name: first.name.clone(), ..land.clone() } == *first)
        };
        self.face_down().all(like_first)
    }

    pub fn is_in(&self, seat: Seat) -> bool {
        seat.index() < self.players && !self.conceded[seat.index()]
    }

    pub(super) fn seats_in(&self) -> impl Iterator<Item = Seat> {
        self.seats().filter(|&seat| self.is_in(seat))
    }

    /// The Lands that a seat has taken, in the order won.
    pub fn won_by(&self, seat: Seat) -> impl Iterator<Item = &Land> {
        self.turns.iter().filter(move |turn| turn.taken_by == Some(seat)).map(|turn| &self.lands[turn.land])
    }

    pub fn score(&self, seat: Seat) -> i32 {
        self.won_by(seat).map(|land| land.worth).sum::<i32>() + self.adjustments[seat.index()]
    }

    pub fn has_spent(&self, seat: Seat, number: u8) -> bool {
        self.turns.iter().any(|turn| turn.numbers[seat.index()] == Some(number))
    }

    pub(super) fn is_over(&self) -> bool {
        self.seats_in().count() < 2 || (self.turns.len() == self.length() && self.open_turn().is_none())
    }

    fn require_seat(&self, seat: Seat) -> Result<(), Violation> {
        Rule::PlayerOut.require(self.is_in(seat), || format!("Seat {seat} is not in the game."))
    }

    fn turn_land(&mut self, name: &str) -> Result<(), Violation> {
        Rule::WrongPhase
            .require(self.open_turn().is_none(), || "Everyone plays a Number before the next Land is turned.".into())?;
        let land = self.lands.require(name)?;
        Rule::LandUsed
            .require(self.turns.iter().all(|turn| turn.land != land), || format!("{name} has already come up."))?;
        self.turns.push(Turn { land, numbers: [None; 4], taken_by: None });
        self.down = [None; 4];
        Ok(())
    }

    /// Checks that the seat may put a card down in this turn, and that one if it is named.
    fn playable(&self, seat: Seat, number: Option<u32>) -> Result<Option<u8>, Violation> {
        self.require_seat(seat)?;
        let turn =
            self.open_turn().ok_or_else(|| Rule::WrongPhase.broken("Turn a Land over before playing a Number."))?;
        let card = |number| u8::try_from(number).ok().filter(|number| NUMBERS.contains(number));
        let number = number
            .map(|number| card(number).ok_or_else(|| Rule::UnknownCard.broken("The Number cards run from 4 to 13.")))
            .transpose()?;
        Rule::AlreadyPlayed.require(turn.numbers[seat.index()].is_none(), || already_played(seat))?;
        let spent = number.filter(|&number| self.has_spent(seat, number));
        spent.map_or(Ok(number), |number| {
            Err(Rule::CardSpent.broken(format!("Seat {seat} has already used the {number}.")))
        })
    }

    fn put_down(&mut self, seat: Seat, number: Option<u32>) -> Result<(), Violation> {
        Rule::WrongPhase.require(self.dealt, || "At the table, only the Numbers shown are entered.".into())?;
        Rule::AlreadyPlayed
            .require(self.down[seat.index()].is_none() || self.open_turn().is_none(), || already_played(seat))?;
        self.down[seat.index()] = Some(self.playable(seat, number)?);
        Ok(())
    }

    fn play(&mut self, seat: Seat, number: u32) -> Result<(), Violation> {
        let number = self.playable(seat, Some(number))?;
        if self.dealt {
            Rule::WrongPhase
                .require(self.yet_to_play().next().is_none(), || "Numbers are shown once all lie face down.".into())?;
            let same = self.down[seat.index()].flatten().is_none_or(|down| Some(down) == number);
            Rule::BadChoice.require(same, || format!("Seat {seat} put another Number face down."))?;
        }
        self.turns.last_mut().into_iter().for_each(|turn| turn.numbers[seat.index()] = number);
        self.award();
        Ok(())
    }

    fn concede(&mut self, seat: Seat) -> Result<(), Violation> {
        self.require_seat(seat)?;
        let was_open = self.open_turn().is_some();
        self.conceded[seat.index()] = true;
        if was_open && self.seats_in().count() > 1 {
            self.award();
        }
        Ok(())
    }

    /// Settles the last turn, once everyone has played in it.
    fn award(&mut self) {
        let winner = self.turns.last().filter(|_| self.open_turn().is_none()).and_then(|turn| self.battle(turn));
        let Some(winner) = winner else { return };
        let at_stake = if self.carry_ties { 0 } else { self.turns.len() - 1 };
        for prize in &mut self.turns[at_stake..] {
            prize.taken_by.get_or_insert(winner);
        }
    }

    pub(super) fn battle(&self, turn: &Turn) -> Option<Seat> {
        let land = &self.lands[turn.land];
        let takes_part = |number: &u8| land.only.as_ref().is_none_or(|only| only.contains(number));
        let numbers = Seat::ALL.map(|seat| turn.numbers[seat.index()].filter(takes_part).filter(|_| self.is_in(seat)));
        if self.players == 2 && !land.lowest_wins {
            match numbers {
                [Some(4), Some(12), ..] | [Some(5), Some(13), ..] => return Some(Seat::A),
                [Some(12), Some(4), ..] | [Some(13), Some(5), ..] => return Some(Seat::B),
                _ => {}
            }
        }
        let alone = |number: &u8| numbers.iter().filter(|other| **other == Some(*number)).count() == 1;
        let standing = self.seats().filter_map(|seat| Some((numbers[seat.index()].filter(alone)?, seat)));
        if land.lowest_wins { standing.min() } else { standing.max() }.map(|(_, seat)| seat)
    }

    fn adjust(&mut self, seat: Seat, score: i16, cites: Option<&str>) -> Result<(), Violation> {
        self.require_seat(seat)?;
        if let Some(name) = cites {
            let land = self.lands.require(name)?;
            let in_play = !self.lands[land].manual.is_empty() && self.turns.iter().any(|turn| turn.land == land);
            Rule::BadChoice.require(in_play, || format!("{name} is not a manual Land that has come up."))?;
        }
        self.adjustments[seat.index()] += i32::from(score);
        Ok(())
    }
}

fn already_played(seat: Seat) -> String {
    format!("Seat {seat} has already played this turn.")
}

impl Game for TakeTheLand {
    type Card = Land;
    type Setup = Setup;
    type Action = Action;

    fn start(lands: Arc<Lands>, setup: &Setup) -> Result<Self, Violation> {
        let Setup { players, carry_ties, dealt } = *setup;
        Rule::PlayerOut.require((2..=4).contains(&players), || "A game has 2 to 4 players.".into())?;
        Rule::UnknownCard.require(!dealt || lands.len() >= players + 3, || {
            format!("The set needs {} Lands for this many players.", players + 3)
        })?;
        Ok(Self {
            lands,
            players,
            carry_ties,
            turns: ArrayVec::new(),
            adjustments: [0; 4],
            conceded: [false; 4],
            dealt,
            down: [None; 4],
        })
    }

    fn take(&mut self, action: &Action) -> Result<(), Violation> {
        Rule::GameOver.require(!self.is_over(), || format!("The game ended in turn {}.", self.turns.len()))?;
        match action {
            Action::Turn { land } => self.turn_land(land),
            Action::Play { seat, number } => self.play(*seat, *number),
            Action::FaceDown { seat, number } => self.put_down(*seat, *number),
            Action::Concede { seat } => self.concede(*seat),
            Action::Adjust { seat, score, cites } => self.adjust(*seat, *score, cites.as_deref()),
        }
    }

    fn legal_actions(&self, seat: Seat) -> Vec<Action> {
        let mut actions = match self.open_turn() {
            _ if self.is_over() || !self.is_in(seat) => return Vec::new(),
            Some(_) if !self.yet_to_play().any(|other| other == seat) => Vec::new(),
            Some(_) => {
                let play = |number| {
                    if self.dealt {
                        Action::FaceDown { seat, number: Some(number) }
                    } else {
                        Action::Play { seat, number }
                    }
                };
                NUMBERS.filter(|&number| !self.has_spent(seat, number)).map(u32::from).map(play).collect()
            }
            None if self.dealt => Vec::new(),
            None => self.face_down().map(|land| Action::Turn { land: land.name.clone() }).collect(),
        };
        actions.push(Action::Concede { seat });
        actions
    }

    fn winners(&self) -> Option<Vec<Seat>> {
        self.is_over().then(|| {
            let best = self.seats_in().map(|seat| self.score(seat)).max();
            self.seats_in().filter(|&seat| Some(self.score(seat)) == best).collect()
        })
    }

    fn read_setup(headers: &mut Headers, players: usize, _: &Lands) -> Result<Setup, Unreadable> {
        notation::read_setup(headers, players)
    }

    fn write_setup(setup: &Setup) -> Vec<(String, String)> {
        notation::write_setup(setup)
    }

    fn read_action(&self, line: &str) -> Result<Action, String> {
        notation::read_action(line, self.players, &self.lands)
    }

    fn write_actions(&self, actions: &[&Action]) -> Vec<String> {
        actions.iter().filter(|action| !matches!(action, Action::FaceDown { .. })).map(ToString::to_string).collect()
    }
}
