//! What a dealer must know of a game, whichever it is: what chance it is owed, and which actions hold a secret.

use serde::{Deserialize, Serialize};

use super::{Action, Name, Position, Rule, Seat, Violation, landfight, take_the_land};

/// Cards that lie shuffled and face down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pile {
    Deck(Seat),
    Lands,
}

/// What the dealer does next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owed {
    TopCard(Pile),
    Die,
    /// Turns a face-down card over.
    Showing(Action),
}

impl Action {
    pub fn top_card(pile: Pile, card: Name) -> Self {
        match pile {
            Pile::Deck(seat) => Self::LandFight(landfight::Action::Deal { seat, card: Some(card) }),
            Pile::Lands => Self::TakeTheLand(take_the_land::Action::Turn { land: card }),
        }
    }

    pub fn die(value: u32) -> Self {
        Self::LandFight(landfight::Action::Roll { value })
    }

    /// In a dealt game: the pile whose top card this takes, and that card where it is known.
    pub fn taken(&self) -> Option<(Pile, Option<&Name>)> {
        match self {
            Self::LandFight(landfight::Action::Deal { seat, card }) => Some((Pile::Deck(*seat), card.as_ref())),
            Self::TakeTheLand(take_the_land::Action::Turn { land }) => Some((Pile::Lands, Some(land))),
            Self::LandFight(_) | Self::TakeTheLand(_) => None,
        }
    }

    pub fn rolled(&self) -> Option<u32> {
        match self {
            Self::LandFight(landfight::Action::Roll { value }) => Some(*value),
            Self::LandFight(_) | Self::TakeTheLand(_) => None,
        }
    }

    /// The action as the table sees it, and whose secret it keeps, if it is of a kind that has one.
    pub fn veiled(&self) -> Option<(Self, Seat)> {
        match *self {
            Self::LandFight(landfight::Action::Deal { seat, .. }) => {
                Some((Self::LandFight(landfight::Action::Deal { seat, card: None }), seat))
            }
            Self::TakeTheLand(take_the_land::Action::FaceDown { seat, .. }) => {
                Some((Self::TakeTheLand(take_the_land::Action::FaceDown { seat, number: None }), seat))
            }
            Self::LandFight(_) | Self::TakeTheLand(_) => None,
        }
    }

    /// A pass or a face-down play, which changes nothing that another player decides by.
    pub fn is_quiet(&self) -> bool {
        match self {
            Self::LandFight(action) => matches!(action, landfight::Action::Pass { .. }),
            Self::TakeTheLand(action) => matches!(action, take_the_land::Action::FaceDown { .. }),
        }
    }

    /// The seat in whose hand or deck this adjustment names a card. Whether it is refused tells if the card is there.
    pub fn asks_about(&self) -> Option<Seat> {
        match self {
            Self::LandFight(action) => action.asks_about(),
            Self::TakeTheLand(_) => None,
        }
    }

    pub fn is_concession(&self) -> bool {
        match self {
            Self::LandFight(action) => matches!(action, landfight::Action::Concede { .. }),
            Self::TakeTheLand(action) => matches!(action, take_the_land::Action::Concede { .. }),
        }
    }

    /// The line that a player sends for it. A Number is played as at the table, and goes face down by itself.
    pub fn sent_as(&self) -> String {
        match self {
            Self::TakeTheLand(take_the_land::Action::FaceDown { seat, number: Some(number) }) => {
                format!("{seat} play {number}")
            }
            Self::LandFight(_) | Self::TakeTheLand(_) => self.to_string(),
        }
    }
}

impl Position {
    /// `self` must know every secret.
    pub fn owed(&self) -> Option<Owed> {
        match self {
            Self::LandFight(game) => game.owed(),
            Self::TakeTheLand(game) => game.owed(),
        }
    }

    /// What a pile holds, in the order of the names' bytes, if that is known.
    pub fn pile(&self, pile: Pile) -> Option<Vec<Name>> {
        let mut cards = match (self, pile) {
            (Self::LandFight(game), Pile::Deck(seat)) => game.undealt(seat)?,
            (Self::TakeTheLand(game), Pile::Lands) => game.face_down().map(|land| land.name.clone()).collect(),
            (Self::LandFight(_) | Self::TakeTheLand(_), _) => return None,
        };
        cards.sort_unstable();
        Some(cards)
    }

    /// The pile that this action searches or adds to, so that it must be shuffled again.
    pub fn disturbed_by(&self, action: &Action) -> Option<Pile> {
        match (self, action) {
            (Self::LandFight(game), Action::LandFight(action)) => game.disturbed_by(action).map(Pile::Deck),
            (Self::LandFight(_) | Self::TakeTheLand(_), _) => None,
        }
    }

    /// The seats without which the game cannot go on.
    pub fn waiting_for(&self) -> Vec<Seat> {
        match self {
            _ if self.winners().is_some() => Vec::new(),
            Self::LandFight(game) => game.waiting_for(),
            Self::TakeTheLand(game) => game.yet_to_play().collect(),
        }
    }

    /// This public position with one seat's own secrets from `known`, and nobody else's.
    pub fn with_own(&self, seat: Seat, known: &Self) -> Self {
        match (self, known) {
            (Self::LandFight(game), Self::LandFight(known)) => Self::LandFight(game.with_own(seat, known)),
            (Self::TakeTheLand(game), Self::TakeTheLand(known)) => Self::TakeTheLand(game.with_own(seat, known)),
            (Self::LandFight(_) | Self::TakeTheLand(_), _) => self.clone(),
        }
    }

    /// The single steps of what a seat sends online. `self` is that seat's own view, so a refusal tells it nothing new.
    pub fn steps_for(&self, seat: Seat, action: Action) -> Result<Vec<Action>, Violation> {
        let own = action.seat() == Some(seat) || action.is_adjustment();
        Rule::NotYourTurn.require(own, || "Online, each player makes their own moves, and the server deals.".into())?;
        let pries = action.asks_about().is_some_and(|other| other != seat);
        Rule::BadChoice.require(!pries, || "Only its own player takes a named card from a hand or a deck.".into())?;
        let steps = match action {
            Action::TakeTheLand(take_the_land::Action::Play { seat, number }) => {
                vec![Action::TakeTheLand(take_the_land::Action::FaceDown { seat, number: Some(number) })]
            }
            Action::LandFight(action) => action.steps().into_iter().map(Action::LandFight).collect(),
            Action::TakeTheLand(_) => vec![action],
        };
        steps.iter().try_fold(self.clone(), |position, step| position.after(step)).map(|_| steps)
    }

    /// A seat's pass, where another player has offered to leave the phase.
    pub fn answering_pass(&self, seat: Seat) -> Option<Action> {
        let game = match self {
            Self::LandFight(game) => game,
            Self::TakeTheLand(_) => return None,
        };
        let pass = Action::LandFight(landfight::Action::Pass { seat });
        (game.turn().1 != seat && self.after(&pass).is_ok()).then_some(pass)
    }

    /// What a sensible player would do from this view. `dice` varies play where a fixed choice could be exploited.
    pub fn sensible_action(&self, seat: Seat, dice: u32) -> Option<Action> {
        match self {
            Self::LandFight(game) => game.sensible_action(seat).map(Action::LandFight),
            Self::TakeTheLand(game) => game.sensible_action(seat, dice).map(Action::TakeTheLand),
        }
    }
}
