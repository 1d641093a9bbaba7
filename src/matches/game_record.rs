//! One game of a match: every action entered, struck or not, and how it ended.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::common::{EventNumber, PersonId, Stamp};
use crate::rules::landfight::Deck;
use crate::rules::{Action, CardSet, Name, Position, Seat, Setup, Violation};

#[derive(Debug, Clone, Default)]
pub struct GameRecord {
    /// `None` for a game known by its result alone.
    pub play: Option<Play>,
    pub ending: Option<Ending>,
    /// The last event that changed this game. An action names the version that it was made on.
    pub version: EventNumber,
}

#[derive(Debug, Clone)]
pub struct Ending {
    /// Anything but one winner is a drawn game.
    pub winners: Vec<Seat>,
    pub entered_by: Option<PersonId>,
    pub confirmed: bool,
    /// Given by a report or ruling, not reached on the board.
    pub declared: bool,
}

#[derive(Debug, Clone)]
pub struct Play {
    pub cards: CardSet,
    pub setup: Setup,
    /// The cards that each seat may show, whether or not the setup enforces them.
    pub lists: BTreeMap<Seat, Deck>,
    pub start: Arc<Position>,
    pub position: Position,
    /// In the order entered, the struck ones too.
    pub steps: Vec<Step>,
    /// How many steps stand.
    pub length: usize,
    /// Once time is called: the last turn that is played in any case.
    pub last_turn: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub stamp: Stamp,
    pub action: Action,
    /// Its place in the game when it was entered, from 1.
    pub place: usize,
    /// The undo or ruling that struck it.
    pub struck_by: Option<EventNumber>,
    /// The start that it was played from, which differs if the game was set up again after it was struck.
    start: Arc<Position>,
}

impl Play {
    pub(super) fn begin(
        cards: CardSet,
        setup: Setup,
        lists: BTreeMap<Seat, Deck>,
        earlier: Option<Play>,
    ) -> Result<Self, Violation> {
        let position = Position::start(&cards, &setup)?;
        let steps = earlier.map(|play| play.steps).unwrap_or_default();
        Ok(Self { cards, setup, lists, start: Arc::new(position.clone()), position, steps, length: 0, last_turn: None })
    }

    pub fn standing(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().filter(|step| step.struck_by.is_none())
    }

    /// The position after the first `length` standing actions.
    pub fn position_at(&self, length: usize) -> Result<Position, Violation> {
        if length >= self.length {
            return Ok(self.position.clone());
        }
        self.standing()
            .take(length)
            .try_fold(Position::clone(&self.start), |position, step| position.after(&step.action))
    }

    /// Visits every step, struck or not, with the positions before and after it.
    pub fn retrace(&self, mut visit: impl FnMut(&Step, &Position, &Position)) -> Result<(), Violation> {
        let mut line: Vec<Position> = Vec::new();
        for step in &self.steps {
            line.truncate(step.place - 1);
            let before = line.last().unwrap_or(&step.start);
            let after = before.after(&step.action)?;
            visit(step, before, &after);
            line.push(after);
        }
        Ok(())
    }

    /// The cards seen in `position` that their seat's list cannot account for.
    pub fn off_list(&self, position: &Position) -> Vec<(Seat, Name)> {
        let strays = |(&seat, list): (&Seat, &Deck)| {
            position.seen(seat).without(list).iter().map(|(card, _)| (seat, card.clone())).collect::<Vec<_>>()
        };
        self.lists.iter().flat_map(strays).collect()
    }

    pub(super) fn take(&mut self, stamp: Stamp, action: Action) -> Result<(), Violation> {
        self.position = self.position.after(&action)?;
        self.length += 1;
        self.steps.push(Step { stamp, action, place: self.length, struck_by: None, start: self.start.clone() });
        Ok(())
    }

    pub(super) fn rewind(&mut self, keep: usize, by: EventNumber) -> Result<(), Violation> {
        self.position = self.position_at(keep)?;
        self.length = self.length.min(keep);
        for step in self.steps.iter_mut().filter(|step| step.place > keep) {
            step.struck_by.get_or_insert(by);
        }
        Ok(())
    }

    /// Gives the game the rest of this turn and so many more.
    pub(super) fn call_time(&mut self, extra_turns: u8) {
        self.last_turn = self.position.timed_turn().map(|turn| turn + u32::from(extra_turns));
    }

    /// The winners, by the rules or by the end-of-time procedure. `must_decide` when a draw would leave a bracket match level.
    pub(super) fn winners(&self, position: &Position, must_decide: bool) -> Option<Vec<Seat>> {
        position.winners().or_else(|| {
            let out_of_time = position.timed_turn()? > self.last_turn?;
            out_of_time
                .then(|| if must_decide { position.leader().map(|leader| vec![leader]) } else { Some(Vec::new()) })?
        })
    }
}
