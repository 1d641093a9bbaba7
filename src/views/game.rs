//! One recorded game: its state at any action, its replay, and its notation.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;
use utoipa::ToSchema;

use super::board::narrate;
use super::cards::{Copies, sorted_copies};
use super::online::OnlineView;
use super::provisions::Provision;
use super::result::winners_sentence;
use super::review::{RESTORED, Scribe};
use super::{Board, Chart, MatchScene};
use crate::common::{EventNumber, Time};
use crate::matches::{Command, GameRecord, Party, Play, Refusal, require};
use crate::rules::{Name, Position, Seat, notation};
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

/// A point in a game.
#[derive(Debug, Clone, Copy)]
pub enum Moment {
    Latest,
    After(usize),
    /// After a step, struck or not, named by its index among all that were entered.
    Step(usize),
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Replay {
    pub state: GameState,
    /// Every action in the order entered, the struck ones too.
    pub steps: Vec<StepView>,
    /// What each seat's deck could hold, for the lists that you may see.
    pub decks: Vec<HeldDeck>,
    pub scribes: Vec<Scribe>,
    /// Each seat's Land Life, or score in Take The Land, at the start and after each standing action.
    pub scores: Vec<Vec<i32>>,
    /// The step that the state is after.
    #[serde(skip)]
    pub shown: Option<usize>,
    /// The `manual` cards that no adjustment follows.
    #[serde(skip)]
    pub unheeded: BTreeSet<Name>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct StepView {
    pub event: EventNumber,
    /// Its place in the game, from 1.
    pub place: usize,
    pub line: String,
    pub sentence: String,
    pub changes: Vec<String>,
    /// The rule behind it.
    pub rule: Provision,
    pub entered_by: String,
    #[schema(value_type = String, format = DateTime)]
    pub entered_at: Time,
    #[serde(skip)]
    pub time: String,
    /// Why it no longer counts.
    pub struck: Option<String>,
    /// What deserves a look: an adjustment, an entry made long after, or for judges a card that is not on the list.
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

/// A recorded game at a glance, for its match's page.
#[derive(Debug)]
pub struct Recap {
    pub game: usize,
    pub chart: Chart,
    /// The decks that a swap changed.
    pub swaps: Vec<HeldDeck>,
}

impl Replay {
    pub fn flagged(&self) -> Vec<&StepView> {
        self.steps
            .iter()
            .filter(|step| step.struck.is_none() && step.flags.iter().any(|flag| flag != RESTORED))
            .collect()
    }

    /// What last happened that was more than a pass or a draw, with the card that asked if it was a choice.
    pub fn news(&self) -> String {
        let mut told = self
            .latest()
            .into_iter()
            .filter(|step| !["pass", "draw", "down"].iter().any(|end| step.line.ends_with(end)));
        let Some(last) = told.next() else { return String::new() };
        let card = told.next().filter(|_| last.line.contains(" choose ") || last.line.starts_with("roll "));
        let taken = last
            .changes
            .iter()
            .filter(|change| !change.contains('=') && !change.contains("Ruins"))
            .map(|change| format!("{change}."));
        card.into_iter().chain([last]).map(|step| step.sentence.clone()).chain(taken).collect::<Vec<_>>().join(" ")
    }

    /// The last few standing actions, the newest first.
    pub fn latest(&self) -> Vec<&StepView> {
        self.steps.iter().rev().filter(|step| step.struck.is_none()).take(30).collect()
    }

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
            Some(winners) => (board.finished, board.winners) = (true, winners),
            None if play.setup.is_dealt() => actions = self.online_lines(number),
            None if self.can_record(number) => actions = self.legal_lines(&self.offered_position(play)?),
            None => {}
        }
        let (undo, online) = (self.undo(number, game), self.online(number));
        Ok(Some(GameState { number, version: game.version, at, length: play.length, board, actions, undo, online }))
    }

    fn shown_hands(&self) -> Vec<Seat> {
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

    pub fn replay(&self, number: usize, moment: Moment) -> Result<Option<Replay>, Refusal> {
        let Some((_, play)) = self.recorded(number)? else { return Ok(None) };
        let Some(mut state) =
            self.state(number, if let Moment::After(at) = moment { Some(at.min(play.length)) } else { None })?
        else {
            return Ok(None);
        };
        let restored: HashSet<usize> = play.steps.iter().filter_map(|step| step.restores).collect();
        let (names, mut steps, mut shown) = (self.names(), Vec::new(), None);
        play.retrace(|step, before, after| {
            let shown_secret =
                step.hidden.as_ref().filter(|hidden| hidden.veiled().is_some_and(|(_, seat)| self.shows_hand(seat)));
            let (mut sentence, changes, rule) = narrate(shown_secret.unwrap_or(&step.action), before, after, &names);
            let flags = self.flags(play, steps.len(), before, after);
            match moment {
                Moment::Step(index) if index == steps.len() => {
                    (state.board, state.at, state.actions, shown) =
                        (Board::of(after, &names), step.place, Vec::new(), Some(steps.len()));
                }
                Moment::Latest | Moment::After(_) if step.struck_by.is_none() && step.place == state.at => {
                    shown = Some(steps.len())
                }
                _ => {}
            }
            let ruled = |event| self.record.rulings.iter().any(|ruling| ruling.stamp.number == event);
            let entry = play.entry_of(step);
            let imposed = step.action.is_concession() && (entry.actor.is_none() || ruled(entry.number));
            if let Some(seat) = step.action.seat().filter(|_| imposed) {
                sentence = format!("{} is put out of the game.", super::result::name_of(&names, seat));
            }
            steps.push(StepView {
                event: step.stamp.number,
                place: step.place,
                line: step.action.to_string(),
                sentence,
                changes,
                rule,
                entered_by: self.people.actor(entry.actor),
                entered_at: entry.at,
                time: self.clock_time(entry.at),
                struck: step.struck_by.map(|event| match (restored.contains(&steps.len()), ruled(event)) {
                    (true, _) => "Struck, and put back on appeal".to_owned(),
                    (_, true) => "Struck by a ruling".to_owned(),
                    _ => "Undone".to_owned(),
                }),
                flags,
            });
        })?;
        if let (Moment::Step(_), Some(index), true) = (moment, shown, play.setup.is_dealt()) {
            let hands = self.shown_hands();
            state.board.show_hands(&play.seen_after_step(&hands, index)?, &hands);
        }
        Ok(Some(Replay {
            state,
            steps,
            decks: self.held_decks(number, play),
            scribes: self.scribes(play),
            scores: play.scores()?,
            unheeded: play.standing().flat_map(|step| play.unheeded(step)).cloned().collect(),
            shown,
        }))
    }

    /// `link` is the address of a point in the game, less its number.
    pub fn chart(&self, scores: &[Vec<i32>], at: Option<usize>, link: &str) -> Chart {
        let title = self.record.terms.game.score_name();
        let chart = Chart::new(title, &self.names(), scores, 0, at);
        chart.linked(scores.len(), |at| (format!("{link}{at}"), format!("Action {at}")))
    }

    /// The scores of the game being played, if it is recorded and the viewer may follow it.
    pub fn live_scores(&self) -> Vec<i32> {
        let play = self.record.current_game().and_then(|game| self.record.play(game));
        play.filter(|_| self.shows_actions()).map(|play| play.position.scores()).unwrap_or_default()
    }

    pub fn recaps(&self) -> Result<Vec<Recap>, Refusal> {
        let plays = (1..=self.record.games.len()).filter_map(|game| Some((game, self.record.play(game)?)));
        let recap = |(game, play): (usize, &Play)| {
            let chart = self.chart(&play.scores()?, None, &format!("/matches/{}/games/{game}?at=", self.record.id));
            let swaps = self.held_decks(game, play).into_iter().filter(|deck| !deck.swapped_in.is_empty()).collect();
            Ok(Recap { game, chart, swaps })
        };
        plays.filter(|(_, play)| self.shows_actions() && play.length > 0).map(recap).collect()
    }

    fn held_decks(&self, number: usize, play: &Play) -> Vec<HeldDeck> {
        let held = play.lists.iter().filter(|(seat, _)| self.shows_list(**seat)).map(|(&seat, deck)| {
            let registered = self
                .given
                .lists
                .get(&seat)
                .filter(|_| play.setup.is_dealt() || self.record.swaps.contains_key(&(number, seat)))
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
