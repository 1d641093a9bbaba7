//! Every rule id of both games, and the refusal that carries one.

use std::fmt;

macro_rules! rules {
    ($($variant:ident $id:literal $summary:literal,)*) => {
        /// A rule that a deck or an action can break.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $summary] $variant,)*
        }

        impl Rule {
            pub(crate) const ALL: &[Rule] = &[$(Rule::$variant,)*];

            /// The id that refusals carry, which is also the rule's anchor on the rules page.
            pub fn id(self) -> &'static str {
                match self { $(Rule::$variant => $id,)* }
            }

            /// The rule in one sentence.
            pub fn summary(self) -> &'static str {
                match self { $(Rule::$variant => $summary,)* }
            }
        }
    };
}

rules! {
    GameOver "game-over" "Nothing is played once the game has ended.",
    WrongPhase "wrong-phase" "Each kind of action belongs to its own part of the turn.",
    UnknownCard "unknown-card" "Only cards of the set in use exist, and Numbers run from 4 to 13.",
    LandUsed "land-used" "In Take The Land, no Land comes up twice.",
    AlreadyPlayed "already-played" "In Take The Land, a player puts down one Number a turn.",
    CardSpent "card-spent" "In Take The Land, a Number that was played stays spent.",
    DeckSize "deck-size" "A deck holds 50 cards, counting its Land.",
    OneLand "one-land" "A deck holds one Land, no more and no fewer.",
    LargeLimit "large-limit" "A deck holds up to 3 Large creatures altogether.",
    CopyLimit "copy-limit" "A deck holds up to 4 copies of any card.",
    SideSize "side-size" "A side deck holds up to 10 cards, of any kind.",
    SideSwap "side-swap" "Game 1 uses the registered deck; later games use any legal deck built from it and the side deck.",
    BannedCard "banned-card" "A card that the tournament bans may be in neither deck nor side deck.",
    PlayerOut "player-out" "A player who is out takes no further part.",
    NotYourTurn "not-your-turn" "Only Interrupts and conceding are open to a player outside their own turn.",
    WrongKind "wrong-kind" "Creatures are summoned, Boosts and Interrupts are played, and the Land stays where it is.",
    NotInHand "not-in-hand" "A card has to come from a hand that could be holding it.",
    NotInDeck "not-in-deck" "A player cannot show more copies of a card than their deck could hold.",
    CannotPay "cannot-pay" "Paying for a creature has to leave at least 1 Land Life.",
    BadSacrifice "bad-sacrifice" "Your own Small or Medium pays for a Medium, and your own Medium or Large for a Large.",
    OneLarge "one-large" "A player controls one Large creature at most.",
    ZonesFull "zones-full" "A creature needs one of its player's six zones.",
    BadChoice "bad-choice" "A card takes just the choices that its effects ask for, and each must be allowed.",
    NoAttacker "no-attacker" "An attack is made by one of your own creatures.",
    AlreadyAttacked "already-attacked" "A creature attacks once a turn.",
    BadTarget "bad-target" "An attack is aimed at an opponent who is still in, or at one of their creatures.",
    LandGuarded "land-guarded" "A Land is safe from attack while its player has a creature.",
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl Rule {
    #[cold]
    pub(crate) fn broken(self, message: impl Into<String>) -> Violation {
        Violation { rule: self, message: message.into() }
    }

    /// Passes if `kept`, and otherwise is broken with the message.
    pub(crate) fn require(self, kept: bool, message: impl FnOnce() -> String) -> Result<(), Violation> {
        if kept { Ok(()) } else { Err(self.broken(message())) }
    }
}

/// A broken rule.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Violation {
    /// Which rule.
    pub rule: Rule,
    /// How it was broken, in words for a player.
    pub message: String,
}
