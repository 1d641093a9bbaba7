//! A recorded game told action by action.

use std::collections::BTreeSet;

use serde::Serialize;
use utoipa::ToSchema;

use super::board::narrate;
use super::cards::{Copies, sorted_copies};
use super::provisions::Provision;
use super::review::Scribe;
use super::{Board, Chart, GameState, MatchScene};
use crate::common::{EventNumber, Time};
use crate::matches::{Play, Refusal};
use crate::rules::{Name, Seat};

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
    /// Every action in the order entered, the struck ones too. One that an appeal put back is listed once.
    pub steps: Vec<StepView>,
    /// What each seat's deck could hold, for the lists that you may see.
    pub decks: Vec<HeldDeck>,
    pub scribes: Vec<Scribe>,
    /// Each seat's Land Life, or score in Take The Land, at the start and after each standing action.
    pub scores: Vec<Vec<i32>>,
    /// When time was called, in a game that it cuts short.
    #[schema(example = "Time was called in turn 7, so the extra turns end with turn 12.")]
    pub time_note: Option<String>,
    /// The index of the step that the state is after.
    #[serde(skip)]
    pub shown: Option<usize>,
    /// The `manual` cards that no adjustment follows.
    #[serde(skip)]
    pub unheeded: BTreeSet<Name>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct StepView {
    pub event: EventNumber,
    /// Among all that were entered. Send it as `step` for the board after this one.
    pub index: usize,
    /// Its place in the game, from 1.
    pub place: usize,
    pub line: String,
    pub sentence: String,
    pub changes: Vec<String>,
    /// The rule behind it.
    pub rule: Provision,
    /// For an adjustment: the text of the `manual` card that it cites.
    pub cited_text: Option<String>,
    pub entered_by: String,
    #[schema(value_type = String, format = DateTime)]
    pub entered_at: Time,
    #[serde(skip)]
    pub time: String,
    /// Why it no longer counts.
    pub struck: Option<String>,
    /// A ruling struck it, and an appeal put it back.
    pub restored: bool,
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
    pub fn has_struck_steps(&self) -> bool {
        self.steps.iter().any(|step| step.struck.is_some())
    }

    pub fn flagged(&self) -> Vec<&StepView> {
        self.steps.iter().filter(|step| step.struck.is_none() && !step.flags.is_empty()).collect()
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
        self.steps.iter().find(|step| Some(step.index) == self.shown)
    }
}

impl MatchScene {
    pub fn replay(&self, number: usize, moment: Moment) -> Result<Option<Replay>, Refusal> {
        let Some((_, play)) = self.recorded(number)? else { return Ok(None) };
        let Some(mut state) =
            self.state(number, if let Moment::After(at) = moment { Some(at.min(play.length)) } else { None })?
        else {
            return Ok(None);
        };
        let (firsts, latest) = (play.first_entries(), play.last_entries());
        let (names, mut steps, mut shown) = (self.names(), Vec::new(), None);
        play.retrace(|index, step, before, after| {
            // A step that was put back is told where it was first entered.
            let Some(last) = latest.get(&index) else { return };
            let shown_secret =
                step.hidden.as_ref().filter(|hidden| hidden.veiled().is_some_and(|(_, seat)| self.shows_hand(seat)));
            let (mut sentence, changes, rule) = narrate(shown_secret.unwrap_or(&step.action), before, after, &names);
            let flags = self.flags(play, index, before, after);
            match moment {
                Moment::Step(asked) if firsts.get(asked) == Some(&index) => {
                    (state.board, state.at, state.actions, shown) =
                        (Board::of(after, &names), step.place, Vec::new(), Some(index));
                }
                Moment::Latest | Moment::After(_) if last.struck_by.is_none() && step.place == state.at => {
                    shown = Some(index)
                }
                _ => {}
            }
            let entry = play.entry_of(step);
            let imposed =
                step.action.is_concession() && (entry.actor.is_none() || self.record.ruling(entry.number).is_some());
            if let Some(seat) = step.action.seat().filter(|_| imposed) {
                sentence = format!("{} is put out of the game.", super::result::name_of(&names, seat));
            }
            steps.push(StepView {
                event: step.stamp.number,
                index,
                place: step.place,
                line: step.action.to_string(),
                sentence,
                changes,
                rule,
                cited_text: step.action.cites().and_then(|card| play.cards.rules_text(card)),
                entered_by: self.people.actor(entry.actor),
                entered_at: entry.at,
                time: self.clock_time(entry.at),
                struck: last.struck_by.map(|event| self.why_struck(event).to_owned()),
                restored: last.restores.is_some(),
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
            time_note: play.last_turn.map(|last| {
                let called = last - u32::from(self.record.terms.extra_turns);
                format!("Time was called in turn {called}, so the extra turns end with turn {last}.")
            }),
            unheeded: play.standing().flat_map(|step| play.unheeded(step)).cloned().collect(),
            shown,
        }))
    }

    fn why_struck(&self, by: EventNumber) -> &'static str {
        match self.record.ruling(by) {
            Some(ruling) if ruling.verdict.is_some() => "Struck on appeal",
            Some(_) => "Struck by a ruling",
            None => "Undone",
        }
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
}
