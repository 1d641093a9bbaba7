//! One recorded game: its state at any action, and its notation.

use std::collections::HashSet;

use serde::Serialize;
use utoipa::ToSchema;

use super::online::OnlineView;
use super::result::winners_sentence;
use super::{Board, MatchScene};
use crate::common::EventNumber;
use crate::matches::{Command, GameRecord, Party, Play, Refusal, require};
use crate::rules::{Position, Seat, notation};
use crate::text::count;

#[derive(Debug, Serialize, ToSchema)]
pub struct GameState {
    pub number: usize,
    /// Send this back with the next action.
    pub version: EventNumber,
    /// How many actions this state is after.
    pub at: usize,
    /// How many actions stand in all.
    pub length: usize,
    #[serde(flatten)]
    pub board: Board,
    /// The lines that you may send now. At the table, one that ends in `...` leaves a choice to a later `choose` line.
    pub actions: Vec<String>,
    pub undo: UndoView,
    /// For a game that is played online, or could be.
    pub online: Option<OnlineView>,
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct UndoView {
    /// Your undo would be taken: at once, as a request, or as your consent to one.
    pub possible: bool,
    /// Who is asking for one.
    pub asked_by: Option<String>,
    /// The request is waiting for your answer.
    pub yours_to_answer: bool,
}

impl MatchScene {
    /// `None` if there is no such recorded game.
    pub(super) fn recorded(&self, number: usize) -> Result<Option<(&GameRecord, &Play)>, Refusal> {
        let closed = "While deck lists are closed, only this match's players and the staff see its actions.";
        require(self.shows_actions(), Refusal::Forbidden, closed)?;
        Ok(self.record.game(number).and_then(|game| Some((game, game.play.as_ref()?))))
    }

    pub fn state(&self, number: usize, at: Option<usize>) -> Result<Option<GameState>, Refusal> {
        let Some((game, play)) = self.recorded(number)? else { return Ok(self.lobby(number)) };
        let at = at.unwrap_or(play.length);
        require(at <= play.length, Refusal::Invalid, format!("Game {number} has {}.", count(play.length, "action")))?;
        let (mut board, mut actions) = (Board::of(&play.position_at(at)?, &self.names()), Vec::new());
        if play.setup.is_dealt() {
            let shown = self.shown_hands();
            board.show_hands(&play.seen_with(&shown, at)?, &shown);
        }
        match self.winners_of(number) {
            _ if at < play.length => {}
            Some(winners) => board.end(winners),
            None if play.setup.is_dealt() => actions = self.online_lines(number),
            None if self.can_record(number) => actions = self.legal_lines(&self.offered_position(play)?),
            None => {}
        }
        let (undo, online) = (self.undo(number, game), self.online(number));
        Ok(Some(GameState { number, version: game.version, at, length: play.length, board, actions, undo, online }))
    }

    pub(super) fn shown_hands(&self) -> Vec<Seat> {
        self.record.terms.seats().filter(|&seat| self.shows_hand(seat)).collect()
    }

    fn undo(&self, number: usize, game: &GameRecord) -> UndoView {
        let possible = self.record.decide(&Command::Undo { game: number, version: game.version }, &self.given).is_ok();
        let asker = game
            .undo
            .as_ref()
            .and_then(|request| request.voices.first())
            .filter(|_| self.given.party != Party::Spectator);
        UndoView {
            possible,
            asked_by: asker.map(|&asker| self.people.name(asker)),
            yours_to_answer: possible && asker.is_some(),
        }
    }

    pub(super) fn can_record(&self, number: usize) -> bool {
        let party = self.given.party;
        party != Party::Spectator && !self.record.has_left(party) && self.record.current_game() == Some(number)
    }

    fn legal_lines(&self, position: &Position) -> Vec<String> {
        let mut seen = HashSet::new();
        let actions = self.record.terms.seats().flat_map(|seat| position.legal_actions(seat));
        actions.map(|action| position.line_of(&action)).filter(|line| seen.insert(line.clone())).collect()
    }

    /// The game as it stands, and then the lines that an open call holds, for the table to correct.
    pub fn refused_paste(&self, number: usize) -> Result<Option<String>, Refusal> {
        let calls = self.record.open_calls().filter(|call| self.at_table() && call.game == Some(number));
        let refused = calls.filter_map(|call| call.unrecorded.as_ref()?.value()).last();
        let refused = refused.map(|lines| lines.lines().map(notation::escaped).collect::<Vec<_>>().join("\n"));
        Ok(self.notation(number)?.zip(refused).map(|(recorded, refused)| recorded + &refused))
    }

    pub fn notation(&self, number: usize) -> Result<Option<String>, Refusal> {
        let Some((game, play)) = self.recorded(number)? else { return Ok(None) };
        let (names, setup, mut labels) = (self.names(), self.shown_setup(play), Vec::new());
        if let Some((tournament, pairing)) = self.pairing() {
            labels.extend([
                ("Event", tournament.details.name.as_str().to_owned()),
                ("Round", super::pairings::round_name(tournament, pairing)),
            ]);
        }
        labels.push(("Cards", play.cards.name().to_owned()));
        labels.extend(game.ending.as_ref().map(|ending| ("Result", winners_sentence(&ending.winners, &names))));
        let actions: Vec<_> = play.standing().map(|step| &step.action).collect();
        Ok(Some(notation::write(&labels, &names, &play.cards.write_ins, &setup, &play.start, &actions)))
    }
}
