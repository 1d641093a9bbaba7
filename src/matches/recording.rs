//! Recording a game at the table: swaps, the setup, each action, undo, and pasted notation.

use std::sync::Arc;

use std::collections::BTreeMap;

use super::{Conditions, Event, Match, Party, Play, Refusal, Step, require};
use crate::common::{Audience, EventNumber, PersonId, Sealed, Text};
use crate::rules::landfight::{Deck, Problem};
use crate::rules::notation::{MOST_ACTIONS, Reading, Script, Stop};
use crate::rules::{self, Action, CardRow, CardSet, Position, Rule, Seat, Setup};
use crate::text::fold;

impl Match {
    /// The game that a swap made now would be for.
    pub fn swap_game(&self, seat: Seat) -> Option<usize> {
        let fixed = |game| {
            self.play(game).is_some() || self.dealer(game).is_some_and(|dealer| dealer.ready.contains_key(&seat))
        };
        self.current_game().filter(|&game| !self.is_first_played(game) && !fixed(game))
    }

    pub(super) fn swap(&self, deck: &Deck, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let Party::Player(seat) = given.party else {
            return Err(Refusal::Forbidden("Players swap their own cards.".into()));
        };
        let no_list = || Refusal::NotNow("There is no registered list to swap cards with.".into());
        let list = given.lists.get(&seat).ok_or_else(no_list)?;
        let set = given.cards.with_write_ins(&list.write_ins).map_err(Refusal::Invalid)?;
        let cards = set.deck_cards().ok_or_else(no_list)?;
        let too_early =
            || Rule::SideSwap.broken("Cards are swapped between games. Game 1 is played with the registered deck.");
        let game = self.swap_game(seat).ok_or_else(too_early)?;
        let deck = deck.spelled(cards);
        let problems = list.swap_problems(&deck, cards);
        if !problems.is_empty() {
            return Err(Refusal::Broken(
                problems.into_iter().map(|violation| Problem { violation, line: None }).collect(),
            ));
        }
        Ok(vec![Event::DeckSwapped { game, seat, deck: Sealed::secret(deck, Audience::ListOf(self.player(seat))) }])
    }

    /// The cards that each seat may show in a game: its deck, or with no swap entered, deck and side deck together.
    pub fn holdings(&self, game: usize, given: &Conditions) -> BTreeMap<Seat, Deck> {
        let fixed = |seat| self.dealer(game)?.ready.get(&seat)?.as_ref();
        let holding = |seat, list: &rules::landfight::DeckList| match fixed(seat)
            .or_else(|| self.swaps.get(&(game, seat))?.value())
        {
            Some(swapped) => swapped.clone(),
            None if self.is_first_played(game) => list.deck.clone(),
            None => list.pool(),
        };
        given.lists.iter().map(|(&seat, list)| (seat, holding(seat, list))).collect()
    }

    pub(super) fn begin(
        &self,
        game: usize,
        lands: &[String],
        first: Option<Seat>,
        given: &Conditions,
    ) -> Result<Vec<Event>, Refusal> {
        let (mut events, cards) = self.write_in_all(&open_write_ins(given), given)?;
        let cards = given.cards.with_write_ins(&cards.write_ins).map_err(Refusal::Invalid)?;
        let setup = Setup::at_table(&cards, self.terms.players.len(), self.terms.options, lands, first)?;
        events.push(self.begun(game, &cards, setup, given)?.0);
        Ok(events)
    }

    fn begun(
        &self,
        game: usize,
        cards: &CardSet,
        mut setup: Setup,
        given: &Conditions,
    ) -> Result<(Event, Position), Refusal> {
        require(!given.results_only, Refusal::NotNow, "This tournament records results only.")?;
        require(!self.terms.online.required, Refusal::NotNow, "This match is played online.")?;
        self.require_current(game)?;
        let dealt = self.dealer(game).is_some_and(|dealer| dealer.ready.len() == self.terms.players.len());
        let fresh = !dealt && self.play(game).is_none_or(|play| play.length == 0);
        require(fresh, Refusal::NotNow, format!("Game {game} has already begun."))?;
        let mut holdings = self.holdings(game, given);
        cards
            .deck_cards()
            .into_iter()
            .for_each(|cards| holdings.values_mut().for_each(|deck| *deck = deck.spelled(cards)));
        if let Some(decks) = setup.decks_mut() {
            *decks = if given.lists_open { holdings.clone() } else { BTreeMap::new() };
        }
        let start = Position::start(cards, &setup)?;
        Ok((self.begun_event(game, cards, setup, holdings, given.lists_open), start))
    }

    fn begun_event(
        &self,
        game: usize,
        cards: &CardSet,
        setup: Setup,
        lists: BTreeMap<Seat, Deck>,
        lists_open: bool,
    ) -> Event {
        let decks = lists
            .into_iter()
            .map(|(seat, list)| (seat, Sealed::secret(list, Audience::ListOf(self.player(seat)))))
            .collect();
        Event::GameBegun { game, rules_version: rules::VERSION, cards: cards.digest.clone(), setup, decks, lists_open }
    }

    /// The events that make a game read elsewhere the first game of this match, with the lists that it names.
    pub fn adopt(&self, cards: &CardSet, mut reading: Reading) -> Vec<Event> {
        let lists = reading.setup.decks_mut().cloned().unwrap_or_default();
        let mut events: Vec<Event> =
            cards.write_ins.iter().map(|card| Event::CardWrittenIn { card: card.clone() }).collect();
        events.push(self.begun_event(1, cards, reading.setup, lists, true));
        events.extend(reading.actions.into_iter().map(|action| self.taken(1, action)));
        events.extend(reading.position.winners().map(|_| Event::GameConfirmed { game: 1 }));
        events
    }

    pub(super) fn seen_play(&self, game: usize, version: EventNumber) -> Result<&Play, Refusal> {
        let record = self.game(game).and_then(|record| Some((record.version, record.play.as_ref()?)));
        let (current, play) = record.ok_or_else(|| Refusal::NotNow(format!("Game {game} is not being recorded.")))?;
        if current == version { Ok(play) } else { Err(Refusal::Stale) }
    }

    pub(super) fn act(
        &self,
        game: usize,
        version: EventNumber,
        line: &str,
        given: &Conditions,
    ) -> Result<Vec<Event>, Refusal> {
        let play = self.seen_play(game, version)?;
        if let Some(card) = CardRow::from_line(line) {
            self.require_current(game)?;
            return Ok(vec![self.write_in(&card.map_err(Refusal::Invalid)?, given)?]);
        }
        let (actions, next) = read_entry(&play.position, line)?;
        Rule::GameOver
            .require(self.game(game).is_some_and(|game| game.ending.is_none()), || "The game is over.".into())?;
        self.require_current(game)?;
        actions.iter().try_for_each(|action| require_enterable(action, play.steps.len()))?;
        let mut events: Vec<Event> = actions.into_iter().map(|action| self.taken(game, action)).collect();
        let ends = self.stakes(game, &play.position).winners(play.position.timed_turn(), &next).is_some();
        events.extend((ends && given.party.is_staff()).then_some(Event::GameConfirmed { game }));
        Ok(events)
    }

    /// The event by which someone else has already entered this very line on this very board.
    pub fn entered_by_another(
        &self,
        game: usize,
        version: EventNumber,
        line: &str,
        by: Option<PersonId>,
    ) -> Option<EventNumber> {
        let play = self.play(game).filter(|play| !play.setup.is_dealt())?;
        let since = &play.steps[play.steps.partition_point(|step| step.stamp.number <= version)..];
        let (actions, _) = read_entry(&play.position_at(since.first()?.place - 1).ok()?, line).ok()?;
        let entered = since.get(..actions.len())?;
        let same = |(step, action): (&Arc<Step>, &Action)| {
            step.action == *action && step.struck_by.is_none() && step.stamp.actor != by
        };
        entered.last().filter(|_| entered.iter().zip(&actions).all(same)).map(|step| step.stamp.number)
    }

    /// Keeps a pasted game up to its first broken rule, and sends the rest to a judge.
    pub(super) fn paste(
        &self,
        game: usize,
        text: &str,
        names: &[String],
        given: &Conditions,
    ) -> Result<Vec<Event>, Refusal> {
        self.require_current(game)?;
        require(
            self.play(game).is_none_or(|play| !play.setup.is_dealt()),
            Refusal::NotNow,
            "This game is being played online.",
        )?;
        let script = Script::parse(text)?;
        require_same_seats(&script.names, names)?;
        let recorded = self.play(game).filter(|play| play.length > 0);
        let (mut events, cards) =
            self.write_in_all(&[open_write_ins(given), script.write_ins.clone()].concat(), given)?;
        let cards = if recorded.is_some() {
            cards
        } else {
            given.cards.with_write_ins(&cards.write_ins).map_err(Refusal::Invalid)?
        };
        let (setup, lines) = script.set_up(&cards)?;
        let same_options = setup.options() == self.terms.options.as_read_by(self.terms.game);
        require(
            same_options,
            Refusal::Invalid,
            "The pasted headers choose other options than this match is played with.",
        )?;
        let mut start = match recorded {
            Some(play) => {
                require(
                    setup.same_table(&play.setup),
                    Refusal::NotNow,
                    "The pasted headers differ from how this game was set up.",
                )?;
                Position::clone(&play.start)
            }
            None => {
                let (begun, start) = self.begun(game, &cards, setup.clone(), given)?;
                events.push(begun);
                start
            }
        };
        start.use_cards(&cards);
        let Reading { actions, stopped, .. } = lines.play(setup, start.clone())?;
        let kept = recorded.map_or(0, |play| play.length);
        let continues =
            recorded.is_none_or(|play| play.standing().map(|step| &step.action).eq(actions.iter().take(kept)));
        require(
            continues,
            Refusal::NotNow,
            format!("The pasted game does not start with the {kept} actions already recorded."),
        )?;
        let winners = self.winners_of_paste(game, start, &actions, kept)?;
        self.require_unbarred(winners.as_deref().unwrap_or_default(), Some(game))?;
        let (length, entered) = (actions.len(), self.play(game).map_or(0, |play| play.steps.len()));
        for (index, action) in actions.into_iter().skip(kept).enumerate() {
            require_enterable(&action, entered + index)?;
            events.push(self.taken(game, action));
        }
        // A paste that gets as far as the last one takes the place of its call.
        let mended = self.open_calls().filter(|call| {
            call.unrecorded.is_some() && call.game == Some(game) && call.action.is_some_and(|stop| stop <= length)
        });
        events.extend(mended.flat_map(|call| self.withdraw_call(call.stamp.number, given.party).unwrap_or_default()));
        if let Some(Stop { line, violation, rest }) = stopped {
            let quoted = crate::text::excerpt(rest.first().map_or("", String::as_str));
            events.push(Event::JudgeCalled {
                game: Some(game),
                action: Some(length),
                message: Some(Text::text(
                    format!("{quoted}, pasted as line {line}, breaks a rule. {violation}"),
                    Audience::Table,
                )),
                rule: Some(violation.rule),
                unrecorded: Some(Text::text(rest.join("\n"), Audience::Table)),
            });
        } else if winners.is_some() && given.party.is_staff() {
            events.push(Event::GameConfirmed { game });
        }
        require(!events.is_empty(), Refusal::NotNow, "All of the pasted game is already recorded.")?;
        Ok(events)
    }

    /// The notation knows no clock, so a paste could play on after time has ended its game.
    fn winners_of_paste(
        &self,
        game: usize,
        start: Position,
        actions: &[Action],
        kept: usize,
    ) -> Result<Option<Vec<Seat>>, Refusal> {
        let mut position = start.after_all(actions.iter().take(kept))?;
        let (stakes, mut winners) = (self.stakes(game, &position), None);
        for (index, action) in actions.iter().enumerate().skip(kept) {
            let over = format!("Time ended this game with action {index}. Leave out what follows, or call a judge.");
            require(winners.is_none(), Refusal::Invalid, over)?;
            let turn = position.timed_turn();
            position.take(action)?;
            winners = stakes.winners(turn, &position);
        }
        Ok(winners)
    }
}

/// The write-ins of lists that the players may see. A closed list's wait until they are played.
fn open_write_ins(given: &Conditions) -> Vec<CardRow> {
    given
        .lists
        .values()
        .filter(|_| given.lists_open && given.write_ins)
        .flat_map(|list| list.write_ins.clone())
        .collect()
}

/// The actions that a line entered at the table stands for, and where they lead.
fn read_entry(position: &Position, line: &str) -> Result<(Vec<Action>, Position), Refusal> {
    let action = position.read_action(line).map_err(Refusal::Invalid)?;
    let implied = position.implied_by(&action);
    let next = match &implied {
        Some(implied) => position.after(implied)?.after_line(&action, line)?,
        None => position.after_line(&action, line)?,
    };
    Ok((implied.into_iter().chain([action]).collect(), next))
}

pub(super) fn require_enterable(action: &Action, entered: usize) -> Result<(), Refusal> {
    require(
        entered < MOST_ACTIONS,
        Refusal::NotNow,
        format!("A game has at most {MOST_ACTIONS} actions. Report its result instead."),
    )?;
    let cite =
        "An adjustment cites a manual card, as in “adjust A life -3 (for Ebb Tide)”. Any other needs a judge's ruling.";
    require(!action.needs_a_judge(), Refusal::Forbidden, cite)
}

/// A pasted name need not be the player's, but one that belongs to another seat would give the game to the wrong person.
fn require_same_seats(pasted: &[String], names: &[String]) -> Result<(), Refusal> {
    require(
        pasted.len() == names.len(),
        Refusal::Invalid,
        format!("The pasted game has {} players, and this match {}.", pasted.len(), names.len()),
    )?;
    let fits = |typed: &str, name: &str| {
        let (typed, name) = (fold(typed), fold(name));
        name == typed || name.split(' ').any(|word| word == typed)
    };
    for (seat, typed) in Seat::ALL.into_iter().zip(pasted).filter(|(seat, typed)| !fits(typed, &names[seat.index()])) {
        if let Some((real, name)) = Seat::ALL.into_iter().zip(names).find(|(_, name)| fits(typed, name)) {
            return Err(Refusal::Invalid(format!(
                "The pasted game has {name} in seat {seat}, but they sit in seat {real}. Change the letters in its \
                 headers and its actions, or report the game's result instead."
            )));
        }
    }
    Ok(())
}
