//! One game of a match: every action entered, struck or not, and how it ended.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dealer::Dealer;
use super::undo::UndoRequest;
use crate::common::{EventNumber, PersonId, Stamp};
use crate::rules::landfight::Deck;
use crate::rules::{Action, CardSet, Name, Pile, Position, Seat, Setup, Violation};

#[derive(Debug, Clone, Default)]
pub struct GameRecord {
    /// `None` for a game known by its result alone.
    pub play: Option<Play>,
    pub ending: Option<Ending>,
    pub undo: Option<UndoRequest>,
    /// The last event that changed this game. An action names the version that it was made on.
    pub version: EventNumber,
    /// For a game that is played online.
    pub dealer: Option<Dealer>,
    /// The last event that changed what a player decides by, and the passes and the like that have followed it.
    pub(super) settled: EventNumber,
    pub(super) quiet: Vec<(Seat, EventNumber)>,
}

impl GameRecord {
    /// Whether nothing has happened since `version` but other players' passes and face-down plays.
    pub(super) fn is_fresh(&self, version: EventNumber, seat: Seat) -> bool {
        (self.settled..=self.version).contains(&version)
            && self.quiet.iter().all(|&(by, event)| by != seat || event <= version)
    }

    /// The players are at most getting ready for it.
    pub fn is_unbegun(&self) -> bool {
        self.play.is_none() && self.ending.is_none()
    }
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
    /// In the order entered, the struck ones too. Shared, since each command works on a copy of the match.
    pub steps: Vec<Arc<Step>>,
    /// How many steps stand.
    pub length: usize,
    /// Once time is called: the last turn that is played in any case.
    pub last_turn: Option<u32>,
    /// In a dealt game: the start and the position with every secret that is at hand. The others hold none.
    secret: Option<(Arc<Position>, Position)>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub stamp: Stamp,
    pub action: Action,
    /// The action with its secret, where it has one that is at hand.
    pub hidden: Option<Action>,
    /// The pile that it dealt from or disturbed.
    pub(super) pile: Option<Pile>,
    /// Its place in the game when it was entered, from 1.
    pub place: usize,
    /// The turn that it was taken in, in a game that time cuts short.
    pub(super) turn: Option<u32>,
    /// The undo or ruling that struck it.
    pub struck_by: Option<EventNumber>,
    /// If an appeal put it back: its index as it was first entered.
    pub restores: Option<usize>,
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
        let (steps, last_turn) = earlier.map(|play| (play.steps, play.last_turn)).unwrap_or_default();
        let mut dealt = setup.clone();
        dealt.decks_mut().into_iter().for_each(|decks| decks.clone_from(&lists));
        let secret = setup
            .is_dealt()
            .then(|| Position::start(&cards, &dealt))
            .transpose()?
            .map(|start| (Arc::new(start.clone()), start));
        Ok(Self {
            cards,
            setup,
            lists,
            start: Arc::new(position.clone()),
            position,
            steps,
            length: 0,
            last_turn,
            secret,
        })
    }

    /// The position with every secret at hand, which only the dealer may go by.
    pub(super) fn known(&self) -> &Position {
        self.secret.as_ref().map_or(&self.position, |(_, known)| known)
    }

    fn known_at(&self, length: usize) -> Result<Position, Violation> {
        let Some((start, known)) = &self.secret else { return self.position_at(length) };
        if length >= self.length {
            return Ok(known.clone());
        }
        start.after_all(self.standing().take(length).map(|step| step.hidden.as_ref().unwrap_or(&step.action)))
    }

    /// The position as one seat knows it.
    pub fn seen_by(&self, seat: Seat) -> Position {
        self.position.with_own(seat, self.known())
    }

    /// The position after `length` actions, with the secrets of these seats.
    pub fn seen_with(&self, seats: &[Seat], length: usize) -> Result<Position, Violation> {
        let known = self.known_at(length)?;
        Ok(seats.iter().fold(self.position_at(length)?, |view, &seat| view.with_own(seat, &known)))
    }

    /// As [`Play::seen_with`], after a step that may since have been struck.
    pub fn seen_after_step(&self, seats: &[Seat], index: usize) -> Result<Position, Violation> {
        let mut then = self.clone();
        then.steps.truncate(index + 1);
        let mut next_place = usize::MAX;
        for step in then.steps.iter_mut().rev().map(Arc::make_mut) {
            step.struck_by = (step.place >= next_place).then_some(step.stamp.number);
            next_place = next_place.min(step.place);
        }
        let length = then.standing().count();
        // Its own positions are the latest, so it must not take this length for them.
        then.length = usize::MAX;
        then.seen_with(seats, length)
    }

    pub(super) fn use_cards(&mut self, cards: CardSet) {
        let (old, mut start) = (self.start.clone(), Position::clone(&self.start));
        start.use_cards(&cards);
        self.position.use_cards(&cards);
        (self.start, self.cards) = (Arc::new(start), cards);
        self.steps
            .iter_mut()
            .filter(|step| Arc::ptr_eq(&step.start, &old))
            .for_each(|step| Arc::make_mut(step).start = self.start.clone());
    }

    pub fn standing(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().map(Arc::as_ref).filter(|step| step.struck_by.is_none())
    }

    /// The position after the first `length` standing actions.
    pub fn position_at(&self, length: usize) -> Result<Position, Violation> {
        if length >= self.length {
            return Ok(self.position.clone());
        }
        self.start.after_all(self.standing().take(length).map(|step| &step.action))
    }

    /// The scores at the start, and after each standing action.
    pub fn scores(&self) -> Result<Vec<Vec<i32>>, Violation> {
        let (mut position, mut scores) = (Position::clone(&self.start), vec![self.start.scores()]);
        for step in self.standing() {
            position.take(&step.action)?;
            scores.push(position.scores());
        }
        Ok(scores)
    }

    /// Visits every step, struck or not, with its index and the positions before and after it.
    pub fn retrace(&self, mut visit: impl FnMut(usize, &Step, &Position, &Position)) -> Result<(), Violation> {
        let mut line: Vec<Position> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            line.truncate(step.place - 1);
            let before = line.last().unwrap_or(&step.start);
            let after = before.after(&step.action)?;
            visit(index, step, before, &after);
            line.push(after);
        }
        Ok(())
    }

    /// The cards seen in `position` that their seat's list cannot account for.
    pub fn off_list(&self, position: &Position) -> Vec<(Seat, Name)> {
        let strays = |(&seat, list): (&Seat, &Deck)| {
            let list = self.cards.deck_cards().map_or_else(|| list.clone(), |cards| list.spelled(cards));
            position.seen(seat).without(&list).iter().map(|(card, _)| (seat, card.clone())).collect::<Vec<_>>()
        };
        self.lists.iter().flat_map(strays).collect()
    }

    pub(super) fn take(&mut self, stamp: Stamp, action: Action, hidden: Option<Action>) -> Result<(), Violation> {
        let pile = action.taken().map(|(pile, _)| pile).or_else(|| self.position.disturbed_by(&action));
        let turn = self.position.timed_turn();
        self.position = self.position.after(&action)?;
        if let Some((_, known)) = &mut self.secret {
            *known = known.after(hidden.as_ref().unwrap_or(&action))?;
        }
        self.length += 1;
        self.steps.push(Arc::new(Step {
            stamp,
            action,
            hidden,
            pile,
            place: self.length,
            turn,
            struck_by: None,
            restores: None,
            start: self.start.clone(),
        }));
        Ok(())
    }

    /// Who entered a step and when, though an appeal may have put it back since.
    pub fn entry_of(&self, step: &Step) -> Stamp {
        step.restores.and_then(|first| self.steps.get(first)).map_or(step.stamp, |first| first.stamp)
    }

    /// Each step's index, or that of its first entry if an appeal put it back on the board that it was first played on.
    pub fn first_entries(&self) -> Vec<usize> {
        let (mut firsts, mut followed, mut line) = (Vec::new(), Vec::new(), Vec::new());
        for (index, step) in self.steps.iter().enumerate() {
            line.truncate(step.place - 1);
            followed.push((line.last().copied(), Arc::as_ptr(&step.start)));
            let first = step.restores.filter(|&first| followed.get(first) == followed.last()).unwrap_or(index);
            firsts.push(first);
            line.push(first);
        }
        firsts
    }

    /// Each action once, by the index of its first entry. It stands or falls with its last, which is the one given.
    pub fn last_entries(&self) -> BTreeMap<usize, &Step> {
        self.first_entries().into_iter().zip(self.steps.iter().map(Arc::as_ref)).collect()
    }

    pub(super) fn mark_restored(&mut self, first: usize) {
        self.steps.last_mut().into_iter().for_each(|step| Arc::make_mut(step).restores = Some(first));
    }

    /// The `manual` cards of a step, unless an adjustment follows it.
    pub fn unheeded<'a>(&self, step: &'a Step) -> Vec<&'a Name> {
        let adjusted = || self.standing().any(|later| later.place >= step.place && later.action.is_adjustment());
        let printed = |card: &Name| self.cards.write_ins.iter().all(|row| row.name != **card);
        step.action
            .cards()
            .into_iter()
            .filter(|card| self.cards.is_manual(card) && printed(card) && !adjusted())
            .collect()
    }

    pub(super) fn rewind(&mut self, keep: usize, by: EventNumber) -> Result<(), Violation> {
        let known = self.known_at(keep)?;
        self.secret.iter_mut().for_each(|(_, now)| now.clone_from(&known));
        self.position = self.position_at(keep)?;
        self.length = self.length.min(keep);
        for step in self.steps.iter_mut().filter(|step| step.place > keep) {
            Arc::make_mut(step).struck_by.get_or_insert(by);
        }
        Ok(())
    }
}
