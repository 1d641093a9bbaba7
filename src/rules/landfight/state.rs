//! The state of a game of LandFight!, and what can be read from it.

use std::sync::Arc;

use super::effects::Task;
use super::player::{Creature, Player, Standing};
use super::{Action, Card, Cards, Deck, Setup, Zone, notation};
use crate::rules::notation::Headers;
use crate::rules::{CardId, Game, Rule, Seat, Violation};
use crate::text::Unreadable;

const OPENING_HAND: u8 = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LandFight {
    pub(in crate::rules) cards: Arc<Cards>,
    pub(super) dealt: bool,
    pub(super) first_turn_attack: bool,
    pub(super) players: Vec<Player>,
    pub(super) turn: Seat,
    pub(super) turn_number: u32,
    pub(super) phase: Phase,
    /// The card being resolved, and whose it is.
    pub(super) source: Option<(Seat, CardId)>,
    /// What must happen before anyone acts freely again, the next thing last.
    pub(super) agenda: Vec<Task>,
    /// The `manual` cards played this turn, which an adjustment may still cite.
    pub(super) manual_played: Vec<CardId>,
    /// Whether one was played, summoned or cited this turn. Only the players know when its text is done.
    pub(in crate::rules) manual_at_work: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Boost,
    /// In a dealt game: the turn player has offered to leave the Boost phase, and these seats have passed.
    Leaving {
        passed: [bool; 4],
    },
    Battle,
}

impl LandFight {
    pub fn cards(&self) -> &Cards {
        &self.cards
    }

    pub fn players(&self) -> &[Player] {
        &self.players
    }

    pub fn turn(&self) -> (u32, Seat, Phase) {
        (self.turn_number, self.turn, self.phase)
    }

    pub fn creature(&self, zone: Zone) -> Option<&Creature> {
        self.players.get(zone.seat.index())?.field[zone.index()].as_ref()
    }

    /// The Lands that apply.
    pub fn lands(&self) -> impl Iterator<Item = &Card> {
        self.players
            .iter()
            .filter(|player| player.standing != Standing::Withdrawn)
            .map(|player| &self.cards[player.land])
    }

    pub fn strength(&self, creature: &Creature) -> i32 {
        let card = &self.cards[creature.card];
        let auras: i32 = self.lands().map(|land| land.aura_on(card)).sum();
        card.printed_strength() + auras + creature.lasting + creature.this_turn
    }

    /// The seats that are in, or were until a later turn than this had them draw from an empty deck.
    pub fn survivors(&self, turn: u32) -> Vec<Seat> {
        let survives = |player: &&Player| player.is_in() || player.decked_in.is_some_and(|decked| decked > turn);
        self.players.iter().filter(survives).map(|player| player.seat).collect()
    }

    pub fn seen(&self, seat: Seat) -> Deck {
        self.players
            .get(seat.index())
            .into_iter()
            .flat_map(Player::seen)
            .map(|card| (self.cards[card].name.clone(), 1))
            .collect()
    }

    pub(super) fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    /// A player to change, with the cards that the change is checked against.
    pub(super) fn player_mut(&mut self, seat: Seat) -> (&mut Player, &Cards) {
        (&mut self.players[seat.index()], &self.cards)
    }

    pub(super) fn creature_mut(&mut self, zone: Zone) -> Option<&mut Creature> {
        let player = self.players.get_mut(zone.seat.index())?;
        player.unchecked |= 1 << zone.index();
        player.field[zone.index()].as_mut()
    }

    pub(super) fn is_in(&self, seat: Seat) -> bool {
        self.players.get(seat.index()).is_some_and(Player::is_in)
    }

    pub(super) fn seats_in(&self) -> impl Iterator<Item = Seat> {
        self.players.iter().filter(|player| player.is_in()).map(|player| player.seat)
    }

    pub(super) fn is_over(&self) -> bool {
        self.seats_in().count() < 2
    }

    pub(super) fn require_in(&self, seat: Seat) -> Result<(), Violation> {
        Rule::PlayerOut.require(self.is_in(seat), || format!("Seat {seat} is out of the game."))
    }
}

impl Game for LandFight {
    type Card = Card;
    type Setup = Setup;
    type Action = Action;

    fn start(cards: Arc<Cards>, setup: &Setup) -> Result<Self, Violation> {
        Rule::OneLand
            .require((2..=4).contains(&setup.lands.len()), || "A game has 2 to 4 players, each with a Land.".into())?;
        let seated = Seat::ALL.into_iter().zip(&setup.lands).map(|(seat, name)| {
            let (land, list) = (cards.require(name)?, setup.decks.get(&seat));
            Rule::WrongKind.require(cards[land].is_land(), || format!("{name} is not a Land."))?;
            let listed = list.is_none_or(|list| list.copies(&cards[land].name) > 0);
            Rule::NotInDeck.require(listed, || format!("{name} is not on seat {seat}'s list."))?;
            Ok(Player::new(seat, land, list.cloned()))
        });
        let players: Vec<Player> = seated.collect::<Result<_, _>>()?;
        let mut agenda = vec![Task::Draw { seat: setup.first, count: 1 }];
        agenda.extend(players.iter().rev().map(|player| Task::Draw { seat: player.seat, count: OPENING_HAND }));
        let mut game = Self {
            cards,
            dealt: setup.dealt,
            first_turn_attack: setup.first_turn_attack,
            players,
            turn: setup.first,
            turn_number: 1,
            phase: Phase::Boost,
            source: None,
            agenda,
            manual_played: Vec::new(),
            manual_at_work: false,
        };
        Rule::PlayerOut.require(game.is_in(setup.first), || format!("This game has no seat {}.", setup.first))?;
        game.advance();
        Ok(game)
    }

    fn take(&mut self, action: &Action) -> Result<(), Violation> {
        Rule::GameOver.require(!self.is_over(), || "The game is over.".into())?;
        let mut choices: &[_] = &[];
        match action {
            Action::Summon { seat, card, sacrifice, choices: given } => {
                choices = given;
                self.summon(*seat, card, *sacrifice)
            }
            Action::Play { seat, card, choices: given } => {
                choices = given;
                self.play(*seat, card)
            }
            Action::Choose { seat, choice } => self.choose(Some(*seat), choice),
            Action::Attack { seat, attacker, target } => self.attack(*seat, *attacker, *target),
            Action::End { seat } => self.end(*seat),
            Action::Concede { seat } => self.concede(*seat),
            Action::Pass { seat } => self.pass(*seat),
            Action::Deal { seat, card } => self.deal(*seat, card.as_deref()),
            Action::Roll { value } => self.roll(*value),
            Action::Adjust { change, cites } => self.adjust(change, cites.as_deref()),
        }?;
        self.advance();
        for choice in choices {
            self.choose(None, choice)?;
            self.advance();
        }
        Ok(())
    }

    fn legal_actions(&self, seat: Seat) -> Vec<Action> {
        self.candidates(seat).into_iter().filter(|action| self.after(action).is_ok()).collect()
    }

    fn winners(&self) -> Option<Vec<Seat>> {
        self.is_over().then(|| self.seats_in().collect())
    }

    fn require_rest(&self) -> Result<(), Violation> {
        if self.agenda.is_empty() {
            return Ok(());
        }
        self.awaited().map_or(Ok(()), |awaited| {
            Err(Rule::BadChoice.broken(format!("A choice is missing. {}", awaited.question())))
        })
    }

    fn read_setup(headers: &mut Headers, players: usize, cards: &Cards) -> Result<Setup, Unreadable> {
        notation::read_setup(headers, players, cards)
    }

    fn write_setup(setup: &Setup) -> Vec<(String, String)> {
        notation::write_setup(setup)
    }

    fn read_action(&self, line: &str) -> Result<Action, String> {
        notation::read_action(line, self.players.len(), &self.cards)
    }

    fn write_actions(&self, actions: &[&Action]) -> Vec<String> {
        notation::write_actions(self, actions)
    }
}
