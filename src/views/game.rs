//! One recorded game: its state at any action, its replay, and its notation.

use std::collections::HashSet;

use serde::Serialize;
use utoipa::ToSchema;

use super::board::narrate;
use super::cards::{Copies, sorted_copies};
use super::result::{name_of, winners_sentence};
use super::{Board, MatchScene};
use crate::common::{EventNumber, Time};
use crate::matches::{GameRecord, Party, Play, Refusal, require};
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
    /// The lines that you may send now. One that ends in `...` leaves a choice to a later `choose` line.
    pub actions: Vec<String>,
}

/// A point in a game.
#[derive(Debug, Clone, Copy)]
pub enum Moment {
    Latest,
    After(usize),
    /// After an action that was struck, named by its event.
    Struck(EventNumber),
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Replay {
    pub state: GameState,
    /// Every action in the order entered, the struck ones too.
    pub steps: Vec<StepView>,
    /// What each seat's deck could hold, for the lists that you may see.
    pub decks: Vec<HeldDeck>,
    /// The step that the state is after.
    #[serde(skip)]
    pub shown: Option<usize>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct StepView {
    pub event: EventNumber,
    /// Its place in the game, from 1.
    pub place: usize,
    pub line: String,
    pub sentence: String,
    pub changes: Vec<String>,
    pub entered_by: String,
    #[schema(value_type = String, format = DateTime)]
    pub entered_at: Time,
    #[serde(skip)]
    pub time: String,
    /// Why it no longer counts.
    pub struck: Option<String>,
    /// What deserves a look: an adjustment that the engine did not check, or for judges a card that is not on the list.
    pub flags: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct HeldDeck {
    pub seat: Seat,
    pub name: String,
    pub cards: Vec<Copies>,
    /// What came in from the side deck, if a swap was entered.
    pub swapped_in: Vec<Copies>,
    pub swapped_out: Vec<Copies>,
}

impl Replay {
    pub fn current(&self) -> Option<&StepView> {
        self.steps.get(self.shown?)
    }
}

impl MatchScene {
    /// `None` if there is no such recorded game.
    pub(super) fn recorded(&self, number: usize) -> Result<Option<(&GameRecord, &Play)>, Refusal> {
        let closed = "While deck lists are closed, only this match's players and the staff see its actions.";
        require(self.shows_actions(), Refusal::Forbidden, closed)?;
        Ok(self.record.game(number).and_then(|game| Some((game, game.play.as_ref()?))))
    }

    pub fn state(&self, number: usize, at: Option<usize>) -> Result<Option<GameState>, Refusal> {
        let Some((game, play)) = self.recorded(number)? else { return Ok(None) };
        let at = at.unwrap_or(play.length);
        require(at <= play.length, Refusal::Invalid, format!("Game {number} has {}.", count(play.length, "action")))?;
        let position = play.position_at(at)?;
        let (mut board, mut actions) = (Board::of(&position, &self.names()), Vec::new());
        match &game.ending {
            // A game can end off the board: at time, by a report or by a ruling.
            Some(ending) if at == play.length => (board.finished, board.winners) = (true, ending.winners.clone()),
            None if at == play.length && self.can_record(number) => {
                actions = self.legal_lines(&self.offered_position(play)?)
            }
            _ => {}
        }
        Ok(Some(GameState { number, version: game.version, at, length: play.length, board, actions }))
    }

    pub(super) fn can_record(&self, number: usize) -> bool {
        self.given.party != Party::Spectator && self.record.current_game() == Some(number)
    }

    fn legal_lines(&self, position: &Position) -> Vec<String> {
        let mut seen = HashSet::new();
        let actions = self.record.terms.seats().flat_map(|seat| position.legal_actions(seat));
        actions.map(|action| position.line_of(&action)).filter(|line| seen.insert(line.clone())).collect()
    }

    pub fn replay(&self, number: usize, moment: Moment) -> Result<Option<Replay>, Refusal> {
        let Some((_, play)) = self.recorded(number)? else { return Ok(None) };
        let Some(mut state) =
            self.state(number, if let Moment::After(at) = moment { Some(at.min(play.length)) } else { None })?
        else {
            return Ok(None);
        };
        let (names, mut steps, mut shown) = (self.names(), Vec::new(), None);
        let audits_lists = |seat| self.given.party.is_judge() && self.shows_list(seat);
        play.retrace(|step, before, after| {
            let (sentence, changes) = narrate(&step.action, before, after, &names);
            let known = if step.place == 1 { Vec::new() } else { play.off_list(before) };
            let strays =
                play.off_list(after).into_iter().filter(|stray| audits_lists(stray.0) && !known.contains(stray));
            let mut flags: Vec<String> = strays
                .map(|(seat, card)| format!("{card} is more than {}'s list allows", name_of(&names, seat)))
                .collect();
            flags.extend(step.action.is_adjustment().then(|| "Not checked by the engine".to_owned()));
            match moment {
                Moment::Struck(event) if event == step.stamp.number => {
                    (state.board, state.at, state.actions, shown) =
                        (Board::of(after, &names), step.place, Vec::new(), Some(steps.len()));
                }
                Moment::Latest | Moment::After(_) if step.struck_by.is_none() && step.place == state.at => {
                    shown = Some(steps.len())
                }
                _ => {}
            }
            let ruled = |event| self.record.rulings.iter().any(|ruling| ruling.stamp.number == event);
            steps.push(StepView {
                event: step.stamp.number,
                place: step.place,
                line: step.action.to_string(),
                sentence,
                changes,
                entered_by: self.people.actor(step.stamp.actor),
                entered_at: step.stamp.at,
                time: self.clock_time(step.stamp.at),
                struck: step
                    .struck_by
                    .map(|event| if ruled(event) { "Struck by a ruling" } else { "Undone" }.to_owned()),
                flags,
            });
        })?;
        Ok(Some(Replay { state, steps, decks: self.held_decks(number, play), shown }))
    }

    fn held_decks(&self, number: usize, play: &Play) -> Vec<HeldDeck> {
        let held = play.lists.iter().filter(|(seat, _)| self.shows_list(**seat)).map(|(&seat, deck)| {
            let registered = self
                .given
                .lists
                .get(&seat)
                .filter(|_| self.record.swaps.contains_key(&(number, seat)))
                .map_or(deck, |list| &list.deck);
            let copies = |deck: &_| sorted_copies(deck, &play.cards);
            let name = self.people.name(self.record.player(seat));
            HeldDeck {
                seat,
                name,
                cards: copies(deck),
                swapped_in: copies(&deck.without(registered)),
                swapped_out: copies(&registered.without(deck)),
            }
        });
        held.collect()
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
        Ok(Some(notation::write(&labels, &names, &setup, &play.start, &actions)))
    }
}
