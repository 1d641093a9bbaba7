//! What is particular to an online game: getting ready, whom it waits for, and the time banks.

use serde::Serialize;
use utoipa::ToSchema;

use super::controls::Lit;
use super::game::UndoView;
use super::{Board, GameState, MatchScene, TableView};
use crate::common::Time;
use crate::matches::{Party, Stage};
use crate::rules::Seat;
use crate::text::listed;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Lobby {
    /// The d20 rolls for who chooses to start, a sentence for each round of them.
    pub rolls: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = OnlineStage)]
pub enum StageName {
    Readying,
    Cutting,
    Choosing,
    Playing,
    Over,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct OnlineView {
    pub stage: StageName,
    pub seats: Vec<OnlineSeat>,
    /// A judge has been called, which stops the time banks.
    pub paused: bool,
    /// You pass automatically.
    pub passing: bool,
    /// You can still choose your list for this match.
    pub takes_list: bool,
    /// You are ready and wait for others with no time limit, so you can send `A unready`, with your own seat.
    pub can_unready: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct OnlineSeat {
    pub seat: Seat,
    pub name: String,
    /// The game is waiting for them.
    pub awaited: bool,
    /// Their time bank as of the match's last event.
    pub bank_seconds: Option<i64>,
    /// When they lose the match unless they act.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub ends_at: Option<Time>,
}

impl OnlineView {
    pub fn awaited(&self) -> String {
        listed(self.seats.iter().filter(|seat| seat.awaited).map(|seat| &seat.name), "and")
    }
}

impl OnlineSeat {
    pub fn bank(&self) -> Option<String> {
        self.bank_seconds.map(|seconds| format!("{}:{:02}", seconds / 60, seconds % 60))
    }
}

impl MatchScene {
    pub(super) fn online(&self, number: usize) -> Option<OnlineView> {
        let record = &self.record;
        let (waiting, deadlines) = (record.waiting_for(number), record.deadlines());
        let seat = |seat| OnlineSeat {
            seat,
            name: self.people.name(record.player(seat)),
            awaited: waiting.contains(&seat),
            bank_seconds: record.bank(seat).map(|left| left.num_seconds()),
            ends_at: deadlines.iter().find(|(due, _)| *due == seat && waiting.contains(due)).map(|(_, at)| *at),
        };
        let stage = match record.stage(number) {
            Some(Stage::Readying) => StageName::Readying,
            Some(Stage::Committing | Stage::Cutting | Stage::Starting) => StageName::Cutting,
            Some(Stage::Rolling | Stage::Choosing(_)) => StageName::Choosing,
            Some(Stage::Playing) => StageName::Playing,
            None => StageName::Over,
        };
        record.is_online(number, &self.given).then(|| OnlineView {
            stage,
            seats: record.terms.seats().map(seat).collect(),
            paused: record.is_paused() && self.at_table(),
            passing: self.own_seat().is_some_and(|seat| record.passing.contains(&seat)),
            takes_list: self.own_seat().is_some_and(|seat| record.takes_list(seat, &self.given)),
            can_unready: self.own_seat().is_some_and(|seat| record.can_unready(number, seat)),
        })
    }

    pub(super) fn ready_without_you(&self) -> Vec<String> {
        let ready = self.record.current_game().and_then(|game| Some(&self.record.dealer(game)?.ready));
        let others = ready.filter(|ready| self.own_seat().is_some_and(|seat| !ready.contains_key(&seat)));
        others
            .into_iter()
            .flat_map(|ready| ready.keys())
            .map(|&seat| self.people.name(self.record.player(seat)))
            .collect()
    }

    pub(super) fn own_seat(&self) -> Option<Seat> {
        if let Party::Player(seat) = self.given.party { Some(seat) } else { None }
    }

    pub(super) fn online_lines(&self, number: usize) -> Vec<String> {
        self.own_seat().map(|seat| self.record.online_lines(number, seat)).unwrap_or_default()
    }

    /// The state of an online game that has not been dealt: one that is due, or that a concession or the like forestalled.
    pub(super) fn lobby(&self, number: usize) -> Option<GameState> {
        let (game, due) = (self.record.game(number), self.record.current_game() == Some(number));
        let online = self.online(number).filter(|_| due || self.record.dealer(number).is_some())?;
        let rolls = self.record.dealer(number).into_iter().flat_map(|dealer| &dealer.rolls).map(|round| {
            let rolled = round
                .iter()
                .map(|(&seat, roll)| format!("{} rolls {roll}", self.people.name(self.record.player(seat))));
            listed(rolled, "and") + "."
        });
        let table = TableView::Lobby(Lobby { rolls: rolls.collect() });
        let winners = self.winners_of(number);
        Some(GameState {
            number,
            version: game.map_or(0, |game| game.version),
            at: 0,
            length: 0,
            board: Board {
                finished: winners.is_some(),
                winners: winners.unwrap_or_default(),
                seats: [].into(),
                table,
                lit: Lit::default(),
            },
            actions: self.online_lines(number),
            undo: UndoView::default(),
            online: Some(online),
        })
    }

    /// A game can end off the board: at time, by a report or a ruling, or online with its match.
    pub(super) fn winners_of(&self, number: usize) -> Option<Vec<Seat>> {
        let game = self.record.game(number)?;
        let with_match = || self.record.result().filter(|_| game.dealer.is_some()).map(|result| result.winners);
        game.ending.as_ref().map(|ending| ending.winners.clone()).or_else(with_match)
    }
}
