//! What can be asked of a match, by whom, and under which conditions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Event, Match, Order, Penalty, Reason, Refusal, Score, require};
use crate::common::{EventNumber, Time};
use crate::rules::landfight::{Deck, DeckList};
use crate::rules::{CardRow, CardSet, Name, Seat};

/// A job on a tournament's staff. Each may do all that the ones before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Scorekeeper,
    Judge,
    HeadJudge,
    Organizer,
}

impl Role {
    pub const ALL: [Role; 4] = [Role::Scorekeeper, Role::Judge, Role::HeadJudge, Role::Organizer];

    pub fn id(self) -> &'static str {
        match self {
            Role::Scorekeeper => "scorekeeper",
            Role::Judge => "judge",
            Role::HeadJudge => "head-judge",
            Role::Organizer => "organizer",
        }
    }
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.id().replace('-', " "))
    }
}

/// Who someone is to one match. Staff who sit in it are only players there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Party {
    Player(Seat),
    Staff(Role),
    Spectator,
}

impl Party {
    pub fn is_judge(self) -> bool {
        matches!(self, Party::Staff(role) if role >= Role::Judge)
    }

    pub fn is_staff(self) -> bool {
        matches!(self, Party::Staff(_))
    }
}

/// What a decision needs from outside the match.
#[derive(Clone)]
pub struct Conditions {
    pub party: Party,
    /// A judge whose look at the hidden cards is in the record.
    pub looking: bool,
    pub now: Time,
    /// The set for a game that has not begun.
    pub cards: CardSet,
    pub lists: BTreeMap<Seat, DeckList>,
    pub banned: Vec<Name>,
    pub write_ins: bool,
    /// The players may see each other's lists.
    pub lists_open: bool,
    pub results_only: bool,
    /// When the round's clock runs out, before any extension for this table.
    pub round_ends: Option<Time>,
    /// That is a league's deadline, at which no time is called.
    pub in_league: bool,
    /// When players can no longer dispute the match.
    pub disputes_end: Option<Time>,
}

impl Conditions {
    pub(super) fn require_disputable(&self) -> Result<(), Refusal> {
        let in_time = self.party.is_staff() || self.disputes_end.is_none_or(|end| self.now <= end);
        require(in_time, Refusal::NotNow, "The time for disputing this tournament's matches has passed.")
    }
}

#[derive(Debug, Clone)]
pub enum Command {
    /// The deck that the player will hold in the next game.
    Swap(Deck),
    WriteIn(CardRow),
    /// The list of a player who has registered none.
    Bring(String),
    /// Whether to pass automatically.
    SetPassing(bool),
    Begin {
        game: usize,
        lands: Vec<String>,
        first: Option<Seat>,
    },
    Act {
        game: usize,
        version: EventNumber,
        line: String,
    },
    Undo {
        game: usize,
        version: EventNumber,
    },
    RefuseUndo {
        game: usize,
    },
    Paste {
        game: usize,
        text: String,
        names: Vec<String>,
    },
    ReportGame {
        game: usize,
        winners: Vec<Seat>,
    },
    ReportResult(Score),
    /// Agrees to all that the other side has entered, as of `version`.
    Confirm {
        version: Option<EventNumber>,
    },
    /// The seats lose the match: by their own choice, or because they have left the tournament.
    Forfeit {
        seats: Vec<Seat>,
        reason: Reason,
    },
    WithdrawNoShow(Seat),
    CallTime,
    CallJudge {
        game: Option<usize>,
        action: Option<usize>,
        message: String,
    },
    TakeCall(EventNumber),
    WithdrawCall(EventNumber),
    Rule(Order),
    Appeal {
        ruling: EventNumber,
        message: String,
    },
    /// The tournament's own: carries out the penalty that its event `given` gave.
    Serve {
        given: EventNumber,
        penalty: Penalty,
        reason: String,
    },
    /// The tournament's own too, once that penalty is overturned.
    Unserve {
        ruling: EventNumber,
        reason: String,
    },
}

impl Command {
    pub fn no_show(seat: Seat) -> Self {
        Self::Forfeit { seats: vec![seat], reason: Reason::NoShow }
    }
}

impl Match {
    pub fn decide(&self, command: &Command, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        require(
            given.party != Party::Spectator,
            Refusal::Forbidden,
            "Only this match's players and the staff can do that.",
        )?;
        require(!self.voided, Refusal::NotNow, "This match is void, so it takes no more entries.")?;
        let is_to_a_judge =
            matches!(command, Command::CallJudge { .. } | Command::WithdrawCall(_) | Command::Appeal { .. });
        require(
            is_to_a_judge || !self.has_left(given.party),
            Refusal::Forbidden,
            "You are out of this match, so the others enter it. You can still call a judge.",
        )?;
        match command {
            Command::Swap(deck) => self.swap(deck, given),
            Command::Begin { game, lands, first } => self.begin(*game, lands, *first, given),
            Command::WriteIn(card) => Ok(vec![self.write_in(card, given)?]),
            Command::Bring(text) => self.bring(text, given),
            Command::SetPassing(automatic) => self.set_passing(*automatic, given),
            Command::Act { game, version, line } if self.is_online(*game, given) => {
                self.act_online(*game, *version, line, given)
            }
            Command::Act { game, version, line } => self.act(*game, *version, line, given),
            Command::Undo { game, version } => self.undo(*game, *version, given),
            Command::RefuseUndo { game } => self.refuse_undo(*game),
            Command::Paste { game, text, names } => self.paste(*game, text, names, given),
            Command::ReportGame { game, winners } => self.report_game(*game, winners, given),
            Command::ReportResult(score) => self.report_result(score, given),
            Command::Confirm { version } => self.confirm(*version, given),
            Command::Forfeit { seats, reason } => self.forfeit(seats, *reason, given),
            &Command::WithdrawNoShow(seat) => self.withdraw_no_show(seat, given),
            Command::CallTime => self.call_time(given),
            Command::CallJudge { game, action, message } => {
                given.require_disputable().and_then(|()| self.call_judge(*game, *action, message))
            }
            Command::TakeCall(call) => self.take_call(*call, given),
            Command::WithdrawCall(call) => self.withdraw_call(*call, given.party),
            Command::Appeal { ruling, message } => self.appeal(*ruling, message, given),
            Command::Rule(order) => self.rule(order, given),
            Command::Serve { given: serves, penalty, reason } => self.serve(*serves, *penalty, reason, given),
            Command::Unserve { ruling, reason } => self.unserve(*ruling, reason),
        }
    }

    /// The time that judges have given this table, and the outages that it has sat through.
    pub fn extension(&self) -> chrono::Duration {
        chrono::Duration::minutes(self.extra_minutes.into()) + self.banks.credited
    }

    pub fn ends(&self, round_ends: Option<Time>) -> Option<Time> {
        round_ends?.checked_add_signed(self.extension())
    }

    pub fn is_out_of_time(&self, given: &Conditions) -> bool {
        !given.in_league && self.ends(given.round_ends).is_some_and(|ends| ends <= given.now)
    }

    pub(super) fn require_undecided(&self) -> Result<(), Refusal> {
        require(
            self.result().is_none(),
            Refusal::NotNow,
            "This match has its result. Only a correction can change it now.",
        )
    }

    pub(super) fn require_current(&self, game: usize) -> Result<(), Refusal> {
        const MOST_GAMES: usize = 15;
        self.require_undecided()?;
        match self.current_game() {
            Some(current) if current == game => {
                require(game <= MOST_GAMES, Refusal::NotNow, format!("A match has at most {MOST_GAMES} games."))
            }
            Some(current) => Err(Refusal::NotNow(format!("The match is at game {current}, not game {game}."))),
            None if self.awaits_shared_win() => Err(Refusal::NotNow(
                "The shared win must be confirmed, or ruled on by a judge, before the next game.".into(),
            )),
            None => {
                Err(Refusal::NotNow("The games entered settle the match. They are waiting to be confirmed.".into()))
            }
        }
    }
}
