//! What a match's stream holds. These bytes are kept for good: add variants and optional fields, and change nothing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{MatchResult, Penalty, Verdict};
use crate::common::{EventNumber, PersonId, Sealed, Text, TournamentId};
use crate::rules::landfight::Deck;
use crate::rules::{Action, GameKind, Options, Rule, Seat, SetDigest, Setup};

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
    #[serde(default = "Terms::usual_extra_turns")]
    pub extra_turns: u8,
}

impl Terms {
    pub fn usual_extra_turns() -> u8 {
        5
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
    /// `lists` holds the cards that each seat may show. Only open lists are enforced, since a refusal would leak a closed one.
    GameBegun {
        game: usize,
        rules: u32,
        cards: SetDigest,
        setup: Setup,
        lists: BTreeMap<Seat, Sealed<Deck>>,
        lists_open: bool,
    },
    ActionTaken {
        game: usize,
        action: Action,
    },
    /// A player's own rewind, which keeps the first `keep` actions.
    ActionsUndone {
        game: usize,
        keep: usize,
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
    /// `unrecorded` is what was pasted from the line that broke `rule` on.
    JudgeCalled {
        game: Option<usize>,
        action: Option<usize>,
        message: Option<Text>,
        rule: Option<Rule>,
        unrecorded: Option<Text>,
    },
    /// `calls` are the events whose calls this answers.
    RulingMade {
        calls: Vec<EventNumber>,
        reason: Text,
        notes: Option<Text>,
        remedies: Vec<Remedy>,
        verdict: Option<Verdict>,
    },
    /// Its actor is the judge who will answer the call.
    CallTaken {
        call: EventNumber,
    },
    RulingAppealed {
        ruling: EventNumber,
        message: Option<Text>,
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
    /// Enters again an action that an overturned ruling struck.
    Restore {
        game: usize,
        action: Action,
    },
    /// Withdraws a declared result, so that the games count again.
    Resume {},
    MoreTime {
        minutes: u32,
    },
}
