//! What a match's stream holds. These bytes are kept for good: add variants and optional fields, and change nothing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chance::{Rolls, Seed};
use super::{MatchResult, Penalty, Reason, Refusal, Verdict, require};
use crate::common::{EventNumber, PersonId, Sealed, Text, TournamentId};
use crate::rules::landfight::{Deck, DeckList};
use crate::rules::{Action, CardRow, CardSet, GameKind, Name, Options, Pile, Rule, Seat, SetDigest, Setup};

/// What a match is played under.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub game: GameKind,
    /// In seat order.
    pub players: Vec<PersonId>,
    pub best_of: u8,
    /// One game settles it, even a drawn one, as in a pod.
    pub single_game: bool,
    /// It cannot be drawn, as in a bracket.
    pub decisive: bool,
    pub cards: SetDigest,
    pub options: Options,
    pub tournament: Option<TournamentId>,
    /// How many turns follow the one in which time is called.
    pub extra_turns: u8,
    /// The loser of the last decided game chooses who starts the next.
    pub loser_chooses: bool,
    pub online: OnlineTerms,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OnlineTerms {
    /// Every game is played online. Otherwise a tournament's players choose, game by game.
    pub required: bool,
    /// Each player's time bank for the match.
    pub bank_minutes: Option<u32>,
    /// How long after the match opens a player must be ready.
    pub ready_minutes: Option<u32>,
    /// The seats that the server plays.
    pub practice: Vec<Seat>,
}

impl Terms {
    pub const USUAL_BANK_MINUTES: u32 = 20;
    pub const USUAL_EXTRA_TURNS: u8 = 5;

    /// A match outside any tournament, with paper cards.
    pub fn friendly(cards: &CardSet, players: Vec<PersonId>, best_of: u8) -> Self {
        Self {
            game: cards.game(),
            players,
            best_of,
            single_game: best_of == 1,
            decisive: false,
            cards: cards.digest.clone(),
            options: Options::default(),
            tournament: None,
            extra_turns: Self::USUAL_EXTRA_TURNS,
            loser_chooses: false,
            online: OnlineTerms::default(),
        }
    }

    pub fn check_best_of(best_of: u8) -> Result<(), Refusal> {
        require([1, 3, 5].contains(&best_of), Refusal::Invalid, "A match is best of 1, 3 or 5.")
    }

    pub fn check_minutes(minutes: Option<u32>) -> Result<(), Refusal> {
        let fits = minutes.is_none_or(|minutes| (1..=600).contains(&minutes));
        require(fits, Refusal::Invalid, "A time bank, and the time to get ready, are from 1 to 600 minutes.")
    }
}

/// Games are numbered from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", content = "body", rename_all = "kebab-case")]
pub enum Event {
    MatchOpened(Terms),
    DeckSwapped {
        game: usize,
        seat: Seat,
        deck: Sealed<Deck>,
    },
    /// `decks` holds the cards that each seat may show. Only open lists are enforced, since a refusal would leak a closed one.
    GameBegun {
        game: usize,
        rules_version: u32,
        cards: SetDigest,
        setup: Setup,
        decks: BTreeMap<Seat, Sealed<Deck>>,
        lists_open: bool,
    },
    /// `hidden` is the same action with its secret: the card drawn, or the Number put face down.
    ActionTaken {
        game: usize,
        action: Action,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hidden: Option<Sealed<Action>>,
    },
    CardWrittenIn {
        card: CardRow,
    },
    /// The list of a player who has registered none.
    ListBrought {
        seat: Seat,
        list: Sealed<DeckList>,
    },
    /// Fixes the seat's deck for an online game.
    PlayerReady {
        game: usize,
        seat: Seat,
        deck: Option<Sealed<Deck>>,
    },
    ReadinessWithdrawn {
        game: usize,
        seat: Seat,
    },
    /// The sealed part's digest is the commitment.
    SeedCommitted {
        game: usize,
        seed: Sealed<Seed>,
    },
    NonceAdded {
        game: usize,
        seat: Seat,
        nonce: String,
    },
    DiceRolled {
        game: usize,
        rolls: Vec<Rolls>,
    },
    /// The top card comes first.
    PileShuffled {
        game: usize,
        pile: Pile,
        order: Sealed<Vec<Name>>,
    },
    /// Whether the server passes for this seat whenever it is asked for an Interrupt.
    PassingSet {
        seat: Seat,
        automatic: bool,
    },
    /// No server was up for this much of the time since the event before.
    OutageCredited {
        milliseconds: u64,
    },
    /// These seats are out of the match: their time ran out, they never came, or they left it.
    SeatsRetired {
        seats: Vec<Seat>,
        reason: Reason,
    },
    /// A seat that was marked as a no-show was there after all.
    SeatReturned {
        seat: Seat,
    },
    /// A player's own rewind, which keeps the first `keep` actions.
    ActionsUndone {
        game: usize,
        keep: usize,
    },
    /// Its actor asks for that rewind, or agrees to it.
    UndoAsked {
        game: usize,
        keep: usize,
    },
    UndoRefused {
        game: usize,
    },
    /// The result of a game that was not recorded, or not to its end.
    GameReported {
        game: usize,
        winners: Vec<Seat>,
    },
    GameConfirmed {
        game: usize,
    },
    ResultReported {
        seat: Seat,
        result: MatchResult,
    },
    /// The result stands: it was agreed, entered by staff, conceded or forfeited.
    ResultDeclared {
        result: MatchResult,
    },
    TimeCalled {},
    /// The time to get ready starts afresh.
    ClockRestarted {},
    /// `unrecorded` is what was pasted from the line that broke `rule` on.
    JudgeCalled {
        game: Option<usize>,
        action: Option<usize>,
        message: Option<Text>,
        rule: Option<Rule>,
        unrecorded: Option<Text>,
    },
    /// It calls a judge, though nobody asked for one.
    ReportsDisagreed {
        game: Option<usize>,
    },
    /// `calls` are the events whose calls this answers. `serves` is the tournament's event, for a penalty given there.
    RulingMade {
        calls: Vec<EventNumber>,
        reason: Text,
        notes: Option<Text>,
        remedies: Vec<Remedy>,
        verdict: Option<Verdict>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        serves: Option<EventNumber>,
    },
    /// Its actor is the judge who will answer the call.
    CallTaken {
        call: EventNumber,
    },
    CallWithdrawn {
        call: EventNumber,
    },
    RulingAppealed {
        ruling: EventNumber,
        message: Option<Text>,
    },
    /// The free text of these events is gone.
    TextErased {
        events: Vec<EventNumber>,
    },
    /// A correction elsewhere means that these players should not have met.
    MatchVoided {},
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "remedy", rename_all = "kebab-case")]
pub enum Remedy {
    Rewind {
        game: usize,
        keep: usize,
    },
    Adjust {
        game: usize,
        action: Action,
    },
    GameResult {
        game: usize,
        winners: Vec<Seat>,
    },
    MatchResult {
        result: MatchResult,
    },
    Penalty(Penalty),
    /// Enters again an action that an overturned ruling struck. `step` counts all the game's actions, struck or not, from 0.
    Restore {
        game: usize,
        step: usize,
    },
    /// Withdraws a declared result, so that the games count again.
    Resume {},
    MoreTime {
        minutes: u32,
    },
}

impl Event {
    pub(super) fn seals_cards(&self) -> bool {
        matches!(
            self,
            Self::DeckSwapped { .. }
                | Self::GameBegun { .. }
                | Self::ListBrought { .. }
                | Self::PlayerReady { .. }
                | Self::ActionTaken { hidden: Some(_), .. }
        )
    }

    /// The seat that it is about, where it is about one alone.
    pub(super) fn seat(&self) -> Option<Seat> {
        match self {
            Self::DeckSwapped { seat, .. }
            | Self::ListBrought { seat, .. }
            | Self::PlayerReady { seat, .. }
            | Self::ReadinessWithdrawn { seat, .. }
            | Self::NonceAdded { seat, .. }
            | Self::PassingSet { seat, .. }
            | Self::ResultReported { seat, .. } => Some(*seat),
            Self::ActionTaken { action, .. } => action.seat(),
            _ => None,
        }
    }
}
