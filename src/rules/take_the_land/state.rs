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
    lands: Arc<Lands>,
    players: usize,
    carry_ties: bool,
    turns: ArrayVec<Turn, MOST_TURNS>,
    adjustments: [i32; 4],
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
        self.turns.last().filter(|turn| turn.numbers[..self.players].contains(&None))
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

    fn is_over(&self) -> bool {
        self.turns.len() == self.length() && self.open_turn().is_none()
    }

    fn require_seat(&self, seat: Seat) -> Result<(), Violation> {
        Rule::PlayerOut.require(seat.index() < self.players, || format!("This game has no seat {seat}."))
    }

    fn turn_land(&mut self, name: &str) -> Result<(), Violation> {
        Rule::WrongPhase
            .require(self.open_turn().is_none(), || "Everyone plays a Number before the next Land is turned.".into())?;
        let land = self.lands.require(name)?;
        Rule::LandUsed
            .require(self.turns.iter().all(|turn| turn.land != land), || format!("{name} has already come up."))?;
        self.turns.push(Turn { land, numbers: [None; 4], taken_by: None });
        Ok(())
    }

    fn play(&mut self, seat: Seat, number: u32) -> Result<(), Violation> {
        self.require_seat(seat)?;
        let mut turn =
            *self.open_turn().ok_or_else(|| Rule::WrongPhase.broken("Turn a Land over before playing a Number."))?;
        let number = u8::try_from(number).ok().filter(|number| NUMBERS.contains(number));
        let number = number.ok_or_else(|| Rule::UnknownCard.broken("The Number cards run from 4 to 13."))?;
        Rule::AlreadyPlayed
            .require(turn.numbers[seat.index()].is_none(), || format!("Seat {seat} has already played this turn."))?;
        Rule::CardSpent
            .require(!self.has_spent(seat, number), || format!("Seat {seat} has already used the {number}."))?;
        turn.numbers[seat.index()] = Some(number);
        let last = self.turns.len() - 1;
        self.turns[last] = turn;
        if self.open_turn().is_none()
            && let Some(winner) = self.battle(&turn)
        {
            let at_stake = if self.carry_ties { 0 } else { last };
            for prize in &mut self.turns[at_stake..] {
                prize.taken_by.get_or_insert(winner);
            }
        }
        Ok(())
    }

    fn battle(&self, turn: &Turn) -> Option<Seat> {
        let land = &self.lands[turn.land];
        let takes_part = |number: &u8| land.only.as_ref().is_none_or(|only| only.contains(number));
        let numbers = turn.numbers.map(|number| number.filter(takes_part));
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

impl Game for TakeTheLand {
    type Card = Land;
    type Setup = Setup;
    type Action = Action;

    fn start(lands: Arc<Lands>, setup: &Setup) -> Result<Self, Violation> {
        let Setup { players, carry_ties } = *setup;
        Rule::PlayerOut.require((2..=4).contains(&players), || "A game has 2 to 4 players.".into())?;
        Ok(Self { lands, players, carry_ties, turns: ArrayVec::new(), adjustments: [0; 4] })
    }

    fn take(&mut self, action: &Action) -> Result<(), Violation> {
        Rule::GameOver.require(!self.is_over(), || format!("The game ended after turn {}.", self.length()))?;
        match action {
            Action::Turn { land } => self.turn_land(land),
            Action::Play { seat, number } => self.play(*seat, *number),
            Action::Adjust { seat, score, cites } => self.adjust(*seat, *score, cites.as_deref()),
        }
    }

    fn legal_actions(&self, seat: Seat) -> Vec<Action> {
        match self.open_turn() {
            _ if self.is_over() || seat.index() >= self.players => Vec::new(),
            Some(turn) if turn.numbers[seat.index()].is_some() => Vec::new(),
            Some(_) => {
                let unspent = NUMBERS.filter(|&number| !self.has_spent(seat, number));
                unspent.map(|number| Action::Play { seat, number: number.into() }).collect()
            }
            None => {
                let face_down = self.lands.iter().filter(|(id, _)| self.turns.iter().all(|turn| turn.land != *id));
                face_down.map(|(_, land)| Action::Turn { land: land.name.clone() }).collect()
            }
        }
    }

    fn winners(&self) -> Option<Vec<Seat>> {
        self.is_over().then(|| {
            let best = self.seats().map(|seat| self.score(seat)).max();
            self.seats().filter(|&seat| Some(self.score(seat)) == best).collect()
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
        actions.iter().map(ToString::to_string).collect()
    }
}
