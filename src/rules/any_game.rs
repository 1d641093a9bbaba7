//! Closed enums over the games, so that nothing above `rules` is generic. No match over them has a wildcard, so the
//! compiler names each place where a new game must answer.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::landfight::{self, LandFight};
use super::notation::{Headers, UNFINISHED};
use super::take_the_land::{self, TakeTheLand};
use super::{CardSet, Cards, Game, Name, Rule, Seat, Violation};
use crate::text::{Unreadable, excerpt, fold, listed, tidy};

/// One of the games that Landledger knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[non_exhaustive]
pub enum GameKind {
    /// LandFight!, the trading card game.
    #[serde(rename = "landfight")]
    LandFight,
    /// Take The Land, the bidding game.
    #[serde(rename = "take-the-land")]
    TakeTheLand,
}

impl GameKind {
    pub(crate) const ALL: [GameKind; 2] = [GameKind::LandFight, GameKind::TakeTheLand];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::LandFight => "landfight",
            Self::TakeTheLand => "take-the-land",
        }
    }

    pub(crate) fn notation_name(self) -> &'static str {
        match self {
            Self::LandFight => "LandFight",
            Self::TakeTheLand => "Take The Land",
        }
    }

    pub(crate) fn has_decks(self) -> bool {
        match self {
            Self::LandFight => true,
            Self::TakeTheLand => false,
        }
    }

    /// Whether time cuts a game short after some extra turns. Otherwise it is played out.
    pub(crate) fn has_extra_turns(self) -> bool {
        match self {
            Self::LandFight => true,
            Self::TakeTheLand => false,
        }
    }

    /// Whether a player may be asked to answer in another's turn, and so may pass automatically.
    pub(crate) fn has_interrupts(self) -> bool {
        match self {
            Self::LandFight => true,
            Self::TakeTheLand => false,
        }
    }

    /// A line to show where one can be typed.
    pub(crate) fn sample_adjustment(self) -> &'static str {
        match self {
            Self::LandFight => "adjust A1 strength +2 until end of turn",
            Self::TakeTheLand => "adjust A score +1",
        }
    }

    /// What [`Position::scores`] counts.
    pub(crate) fn score_name(self) -> &'static str {
        match self {
            Self::LandFight => "Land Life",
            Self::TakeTheLand => "Score",
        }
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::LandFight => "LandFight!",
            Self::TakeTheLand => "Take The Land",
        })
    }
}

impl FromStr for GameKind {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        let letters = |text: &str| fold(text).replace(|c: char| !c.is_alphanumeric(), "");
        let found = Self::ALL.into_iter().find(|game| letters(game.id()) == letters(text));
        found.ok_or_else(|| {
            Unreadable::whole(format!(
                "{} is not a game. Write {}.",
                excerpt(text),
                listed(Self::ALL.map(Self::notation_name), "or")
            ))
        })
    }
}

/// The rulings that a tournament may choose between. Each game reads its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub first_turn_attack: bool,
    pub carry_ties: bool,
}

impl Options {
    /// These options with those of other games left at their defaults.
    pub fn as_read_by(self, game: GameKind) -> Self {
        match game {
            GameKind::LandFight => Self { first_turn_attack: self.first_turn_attack, ..Self::default() },
            GameKind::TakeTheLand => Self { carry_ties: self.carry_ties, ..Self::default() },
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { first_turn_attack: true, carry_ties: false }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "game")]
pub enum Setup {
    #[serde(rename = "landfight")]
    LandFight(landfight::Setup),
    #[serde(rename = "take-the-land")]
    TakeTheLand(take_the_land::Setup),
}

impl Setup {
    pub fn game(&self) -> GameKind {
        match self {
            Self::LandFight(_) => GameKind::LandFight,
            Self::TakeTheLand(_) => GameKind::TakeTheLand,
        }
    }

    pub fn players(&self) -> usize {
        match self {
            Self::LandFight(setup) => setup.lands.len(),
            Self::TakeTheLand(setup) => setup.players,
        }
    }

    pub fn options(&self) -> Options {
        match self {
            Self::LandFight(setup) => Options { first_turn_attack: setup.first_turn_attack, ..Options::default() },
            Self::TakeTheLand(setup) => Options { carry_ties: setup.carry_ties, ..Options::default() },
        }
    }

    /// A game at the table, from what the players announce before it.
    pub fn at_table(
        cards: &CardSet,
        players: usize,
        options: Options,
        lands: &[String],
        first: Option<Seat>,
    ) -> Result<Self, Violation> {
        Ok(match &cards.cards {
            Cards::LandFight(cards) => {
                Rule::OneLand.require(lands.len() == players, || "Name each player's Land.".into())?;
                let first = first.ok_or_else(|| Rule::NotYourTurn.broken("Say who goes first."))?;
                let lands = lands.iter().map(|land| cards.spell(land)).collect();
                Self::LandFight(landfight::Setup::at_table(lands, first, options.first_turn_attack))
            }
            Cards::TakeTheLand(_) => {
                Self::TakeTheLand(take_the_land::Setup { players, carry_ties: options.carry_ties, dealt: false })
            }
        })
    }

    /// A game that the server deals, from the decks that the players have fixed.
    pub fn dealt(
        cards: &CardSet,
        players: usize,
        options: Options,
        decks: &landfight::Decks,
        first: Option<Seat>,
    ) -> Result<Self, Violation> {
        let lands = cards
            .deck_cards()
            .into_iter()
            .flat_map(|cards| decks.values().map(|deck| deck.only(cards, landfight::Card::is_land)));
        let lands: Vec<String> = lands.filter_map(|lands| Some(lands.iter().next()?.0.to_string())).collect();
        let mut setup = Self::at_table(cards, players, options, &lands, first)?;
        match &mut setup {
            Self::LandFight(setup) => setup.dealt = true,
            Self::TakeTheLand(setup) => setup.dealt = true,
        }
        Position::start(cards, &setup).map(|_| setup)
    }

    pub fn is_dealt(&self) -> bool {
        match self {
            Self::LandFight(setup) => setup.dealt,
            Self::TakeTheLand(setup) => setup.dealt,
        }
    }

    /// The lists that the game is checked against, in a game that has decks.
    pub fn decks_mut(&mut self) -> Option<&mut landfight::Decks> {
        match self {
            Self::LandFight(setup) => Some(&mut setup.decks),
            Self::TakeTheLand(_) => None,
        }
    }

    /// Whether two setups agree in all but their lists.
    pub fn same_table(&self, other: &Self) -> bool {
        self.clone().without_decks() == other.clone().without_decks()
    }

    fn without_decks(mut self) -> Self {
        self.decks_mut().into_iter().for_each(landfight::Decks::clear);
        self
    }

    pub(super) fn read(headers: &mut Headers, players: usize, cards: &CardSet) -> Result<Self, Unreadable> {
        match &cards.cards {
            Cards::LandFight(cards) => LandFight::read_setup(headers, players, cards).map(Self::LandFight),
            Cards::TakeTheLand(lands) => TakeTheLand::read_setup(headers, players, lands).map(Self::TakeTheLand),
        }
    }

    pub(super) fn write(&self) -> Vec<(String, String)> {
        match self {
            Self::LandFight(setup) => LandFight::write_setup(setup),
            Self::TakeTheLand(setup) => TakeTheLand::write_setup(setup),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    #[serde(rename = "landfight")]
    LandFight(landfight::Action),
    #[serde(rename = "take-the-land")]
    TakeTheLand(take_the_land::Action),
}

impl Action {
    /// Whose move it is. Chance and adjustments are nobody's.
    pub fn seat(&self) -> Option<Seat> {
        match self {
            Self::LandFight(action) => action.seat(),
            Self::TakeTheLand(action) => action.seat(),
        }
    }

    /// Every card that it names.
    pub fn cards(&self) -> Vec<&Name> {
        match self {
            Self::LandFight(action) => action.cards(),
            Self::TakeTheLand(take_the_land::Action::Turn { land }) => vec![land],
            Self::TakeTheLand(_) => Vec::new(),
        }
    }

    /// Whether this changes the board in a way that the engine cannot check.
    pub fn is_adjustment(&self) -> bool {
        match self {
            Self::LandFight(action) => matches!(action, landfight::Action::Adjust { .. }),
            Self::TakeTheLand(action) => matches!(action, take_the_land::Action::Adjust { .. }),
        }
    }

    /// The `manual` card that an adjustment carries out.
    pub fn cites(&self) -> Option<&Name> {
        match self {
            Self::LandFight(landfight::Action::Adjust { cites, .. })
            | Self::TakeTheLand(take_the_land::Action::Adjust { cites, .. }) => cites.as_ref(),
            Self::LandFight(_) | Self::TakeTheLand(_) => None,
        }
    }

    /// An adjustment that cites no card has only a judge's word behind it.
    pub fn needs_a_judge(&self) -> bool {
        self.is_adjustment() && self.cites().is_none()
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::LandFight(action) => action.fmt(f),
            Self::TakeTheLand(action) => action.fmt(f),
        }
    }
}

/// The state of a game of either kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Position {
    LandFight(LandFight),
    TakeTheLand(TakeTheLand),
}

fn other_game() -> Violation {
    Rule::UnknownCard.broken("That belongs to another game.")
}

impl Position {
    pub fn start(cards: &CardSet, setup: &Setup) -> Result<Self, Violation> {
        match (&cards.cards, setup) {
            (Cards::LandFight(cards), Setup::LandFight(setup)) => {
                LandFight::start(cards.clone(), setup).map(Self::LandFight)
            }
            (Cards::TakeTheLand(lands), Setup::TakeTheLand(setup)) => {
                TakeTheLand::start(lands.clone(), setup).map(Self::TakeTheLand)
            }
            (Cards::LandFight(_) | Cards::TakeTheLand(_), _) => Err(other_game()),
        }
    }

    /// Goes on with the same set and more write-ins.
    pub fn use_cards(&mut self, cards: &CardSet) {
        match (self, &cards.cards) {
            (Self::LandFight(game), Cards::LandFight(cards)) => game.cards = cards.clone(),
            (Self::TakeTheLand(game), Cards::TakeTheLand(lands)) => game.lands = lands.clone(),
            (Self::LandFight(_) | Self::TakeTheLand(_), _) => {}
        }
    }

    pub fn after(&self, action: &Action) -> Result<Self, Violation> {
        self.after_all([action])
    }

    /// As [`Position::after`] with no copy, for a caller that gives the position up if the action is refused.
    pub fn take(&mut self, action: &Action) -> Result<(), Violation> {
        match (self, action) {
            (Self::LandFight(game), Action::LandFight(action)) => game.take(action),
            (Self::TakeTheLand(game), Action::TakeTheLand(action)) => game.take(action),
            (Self::LandFight(_) | Self::TakeTheLand(_), _) => Err(other_game()),
        }
    }

    /// The position that these actions lead to.
    pub fn after_all<'a>(&self, actions: impl IntoIterator<Item = &'a Action>) -> Result<Self, Violation> {
        let mut next = self.clone();
        actions.into_iter().try_for_each(|action| next.take(action)).map(|()| next)
    }

    /// As [`Position::after`], for an action read from `line`, which must give every choice unless it trails off.
    pub fn after_line(&self, action: &Action, line: &str) -> Result<Self, Violation> {
        let mut next = self.clone();
        next.take_line(action, line).map(|()| next)
    }

    pub(super) fn take_line(&mut self, action: &Action, line: &str) -> Result<(), Violation> {
        self.take(action)?;
        if line.trim_end().ends_with(UNFINISHED) { Ok(()) } else { self.require_rest() }
    }

    pub fn require_rest(&self) -> Result<(), Violation> {
        match self {
            Self::LandFight(game) => game.require_rest(),
            Self::TakeTheLand(game) => game.require_rest(),
        }
    }

    /// Whether a `manual` card may have more to do in a turn that time could cut short.
    pub fn has_manual_at_work(&self) -> bool {
        matches!(self, Self::LandFight(game) if game.manual_at_work)
    }

    /// An action as a line that [`Position::after_line`] takes here.
    pub fn line_of(&self, action: &Action) -> String {
        let unfinished = self.after(action).is_ok_and(|next| next.require_rest().is_err());
        if unfinished { format!("{action} -> {UNFINISHED}") } else { action.to_string() }
    }

    pub fn legal_actions(&self, seat: Seat) -> Vec<Action> {
        match self {
            Self::LandFight(game) => game.legal_actions(seat).into_iter().map(Action::LandFight).collect(),
            Self::TakeTheLand(game) => game.legal_actions(seat).into_iter().map(Action::TakeTheLand).collect(),
        }
    }

    /// What the table need not enter before this action: the turning of a Land, where all that are left are alike.
    pub fn implied_by(&self, action: &Action) -> Option<Action> {
        match (self, action) {
            (Self::TakeTheLand(game), Action::TakeTheLand(take_the_land::Action::Play { .. })) => {
                game.implied_turn().map(Action::TakeTheLand)
            }
            (Self::LandFight(_) | Self::TakeTheLand(_), _) => None,
        }
    }

    /// The action by which a seat that is still in leaves the game.
    pub fn concession(&self, seat: Seat) -> Option<Action> {
        let action = match self {
            Self::LandFight(_) => Action::LandFight(landfight::Action::Concede { seat }),
            Self::TakeTheLand(_) => Action::TakeTheLand(take_the_land::Action::Concede { seat }),
        };
        self.after(&action).is_ok().then_some(action)
    }

    pub fn winners(&self) -> Option<Vec<Seat>> {
        match self {
            Self::LandFight(game) => game.winners(),
            Self::TakeTheLand(game) => game.winners(),
        }
    }

    /// The turn being played, in a game that is cut short when time runs out.
    pub fn timed_turn(&self) -> Option<u32> {
        match self {
            Self::LandFight(game) => Some(game.turn().0),
            Self::TakeTheLand(_) => None,
        }
    }

    /// Who is still in a game that time cuts short after this turn. The next turn begins by itself, and counts for nothing.
    pub fn survivors(&self, turn: u32) -> Vec<Seat> {
        match self {
            Self::LandFight(game) => game.survivors(turn),
            Self::TakeTheLand(game) => game.seats().filter(|&seat| game.is_in(seat)).collect(),
        }
    }

    /// Each seat's Land Life, or its score in Take The Land.
    pub fn scores(&self) -> Vec<i32> {
        match self {
            Self::LandFight(game) => game.players().iter().map(|player| player.life).collect(),
            Self::TakeTheLand(game) => game.seats().map(|seat| game.score(seat)).collect(),
        }
    }

    /// Each seat's own Land, in a game that gives them one.
    pub fn lands(&self) -> Vec<Name> {
        match self {
            Self::LandFight(game) => {
                game.players().iter().map(|player| game.cards()[player.land].name.clone()).collect()
            }
            Self::TakeTheLand(_) => Vec::new(),
        }
    }

    /// The cards of a seat's deck that have been named.
    pub fn seen(&self, seat: Seat) -> landfight::Deck {
        match self {
            Self::LandFight(game) => game.seen(seat),
            Self::TakeTheLand(_) => landfight::Deck::default(),
        }
    }

    pub fn read_action(&self, line: &str) -> Result<Action, String> {
        let line = tidy(line);
        match self {
            Self::LandFight(game) => game.read_action(&line).map(Action::LandFight),
            Self::TakeTheLand(game) => game.read_action(&line).map(Action::TakeTheLand),
        }
    }

    pub fn write_actions(&self, actions: &[&Action]) -> Vec<String> {
        let actions = actions.iter();
        match self {
            Self::LandFight(game) => game.write_actions(
                &actions
                    .filter_map(|any| if let Action::LandFight(own) = any { Some(own) } else { None })
                    .collect::<Vec<_>>(),
            ),
            Self::TakeTheLand(game) => game.write_actions(
                &actions
                    .filter_map(|any| if let Action::TakeTheLand(own) = any { Some(own) } else { None })
                    .collect::<Vec<_>>(),
            ),
        }
    }
}
