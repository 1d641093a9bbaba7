//! Folding a match's events into its state.

use std::collections::BTreeMap;

use chrono::Duration;

use super::dealer::Dealer;
use super::game_record::Ending;
use super::undo::UndoRequest;
use super::{Call, CardSets, Event, GameRecord, Match, MatchResult, Play, Remedy, Ruling};
use crate::common::{EventNumber, Sealed, Stamp};
use crate::rules::{self, Action, Seat};

impl Match {
    /// Folds in the next event. An error means that the stream holds something that `decide` never produces.
    pub fn apply(&mut self, stamp: Stamp, event: Event, sets: &CardSets) -> Result<(), String> {
        let before = self.result();
        if event.seals_cards() {
            self.last_secret = stamp.number;
        }
        if event.seat().is_some_and(|seat| seat.index() >= self.terms.players.len()) {
            return Err("it names an empty seat".into());
        }
        let outage = if let Event::OutageCredited { milliseconds } = event { milliseconds } else { 0 };
        // No outage is longer than the time that it fell in.
        let silence = (stamp.at - self.banks.since).num_milliseconds().max(0);
        self.charge(stamp.at, Duration::milliseconds(i64::try_from(outage).unwrap_or(silence).min(silence)));
        self.head = stamp.number;
        match event {
            Event::MatchOpened(_) => return Err("the match is opened a second time".into()),
            Event::DeckSwapped { game, seat, deck } => drop(self.swaps.insert((game, seat), deck)),
            Event::GameBegun { game, rules_version: rules, cards, mut setup, decks: lists, lists_open } => {
                if rules != rules::VERSION || setup.players() != self.terms.players.len() {
                    return Err(format!("it needs rules version {rules} for {} players", setup.players()));
                }
                let committed = self.dealer(game).is_some_and(|dealer| dealer.ready.len() == self.terms.players.len());
                if self.play(game).is_some_and(|play| play.length > 0) || (committed && !setup.is_dealt()) {
                    return Err("a game that is under way begins again".into());
                }
                self.pinned.push(cards.clone());
                let write_ins = if setup.is_dealt() { &[] } else { &self.write_ins[..] };
                let cards = sets.get(&cards).ok_or("its card set is missing, or has been altered")?;
                let cards = cards.with_write_ins(write_ins)?;
                let lists: BTreeMap<_, _> = match self.dealer(game).filter(|dealer| dealer.is_cut()) {
                    _ if !setup.is_dealt() => {
                        lists.iter().filter_map(|(&seat, list)| Some((seat, list.value()?.clone()))).collect()
                    }
                    Some(dealer) if self.play(game).is_none() => dealer.decks(),
                    _ => return Err("an online game begins before its cut, or a second time".into()),
                };
                if let Some(decks) = setup.decks_mut().filter(|_| lists_open) {
                    decks.clone_from(&lists);
                }
                let record = self.change_game(game, stamp)?;
                record.dealer.take_if(|_| !setup.is_dealt());
                let play = Play::begin(cards, setup, lists, record.play.take()).map_err(|error| error.message)?;
                record.play = Some(play);
                self.count_extra_turns(game);
            }
            Event::ActionTaken { game, action, hidden } => {
                let hidden = hidden.as_ref().and_then(Sealed::value).cloned();
                if hidden.as_ref().is_some_and(|hidden| hidden.veiled().is_none_or(|(veiled, _)| veiled != action)) {
                    return Err("its sealed part is another action".into());
                }
                self.follow(game, stamp, hidden.as_ref().unwrap_or(&action))?;
                self.take(game, stamp, action, hidden)?;
            }
            Event::CardWrittenIn { card } => {
                self.fold_write_in(&card)?;
                // An action queued behind it names it as the version that it follows.
                if let Some(game) = self.current_game().filter(|&game| self.play(game).is_some()) {
                    self.change_game(game, stamp)?;
                }
            }
            Event::ListBrought { seat, list } => drop(self.lists.insert(seat, list)),
            Event::PlayerReady { game, seat, deck } => {
                let dealer = self.change_quietly(game, stamp, Some(seat))?.dealer.get_or_insert_default();
                if dealer.ready.insert(seat, deck.as_ref().and_then(Sealed::value).cloned()).is_some() {
                    return Err("a fixed deck is replaced".into());
                }
            }
            Event::ReadinessWithdrawn { game, seat } => {
                let players = self.terms.players.len();
                let record = self.change_quietly(game, stamp, Some(seat))?;
                dealer_of(record)?.withdraw(seat, players)?;
                record.dealer.take_if(|dealer| dealer.ready.is_empty());
            }
            Event::SeedCommitted { game, seed } => {
                let players = self.terms.players.len();
                dealer_of(self.change_game(game, stamp)?)?.commit(seed.value().copied(), players)?;
                self.banks.started = true;
            }
            Event::NonceAdded { game, seat, nonce } => {
                dealer_of(self.change_quietly(game, stamp, Some(seat))?)?.add_nonce(seat, nonce)?
            }
            Event::DiceRolled { game, rolls } => {
                dealer_of(self.change_game(game, stamp)?)?.roll_off(stamp.number, rolls)?
            }
            Event::PileShuffled { game, pile, order } => {
                let GameRecord { dealer: Some(dealer), play: Some(play), .. } = self.change_game(game, stamp)? else {
                    return Err("a shuffle comes before its online game".into());
                };
                dealer.shuffle(stamp.number, pile, order.value().cloned(), play.known())?;
            }
            Event::PassingSet { seat, automatic: true } => drop(self.passing.insert(seat)),
            Event::PassingSet { seat, automatic: false } => drop(self.passing.remove(&seat)),
            Event::OutageCredited { .. } | Event::TextErased { .. } => {}
            Event::SeatsRetired { seats, reason } => self.retire(seats, reason),
            Event::SeatReturned { seat } => {
                self.retired.remove(&seat).ok_or("a seat returns that had not left")?;
            }
            Event::ActionsUndone { game, keep } => {
                self.check_undo(game, keep, stamp.actor)?;
                self.rewind(game, stamp, keep)?;
            }
            Event::UndoAsked { game, keep } => {
                let request = self.game_mut(game)?.undo.get_or_insert(UndoRequest { keep, voices: Vec::new() });
                if request.keep != keep {
                    return Err("it agrees to another undo than was asked for".into());
                }
                request.voices.extend(stamp.actor);
            }
            Event::UndoRefused { game } => self.game_mut(game)?.undo = None,
            Event::GameReported { game, winners } => {
                self.declare_game(game, stamp, winners, false)?;
                self.banks.ready_from = stamp.at;
            }
            Event::GameConfirmed { game } => {
                self.change_game(game, stamp)?.ending.as_mut().ok_or("an unfinished game is confirmed")?.confirmed =
                    true;
            }
            Event::ResultReported { seat, result } => {
                self.note_score(stamp, &result);
                self.reports.insert(seat, result);
                self.version = stamp.number;
            }
            Event::ResultDeclared { result } => {
                self.note_score(stamp, &result);
                self.declare(stamp, Some(result));
            }
            Event::TimeCalled {} => {
                (self.time_called, self.last_time_call) = (true, stamp.number);
                (1..=self.games.len()).for_each(|game| self.count_extra_turns(game));
            }
            Event::ClockRestarted {} => self.banks.ready_from = stamp.at,
            Event::JudgeCalled { game, action, message, rule, unrecorded } => {
                self.raise(Call { game, action, rule, unrecorded, ..Call::raised(stamp, message) });
            }
            Event::ReportsDisagreed { game } => {
                self.raise(Call { game, disagreement: true, ..Call::raised(stamp, None) });
            }
            Event::RulingAppealed { ruling, message } => {
                self.calls.push(Call { appeal: Some(ruling), ..Call::raised(stamp, message) })
            }
            Event::CallTaken { call } => self.call_mut(call)?.taken_by = stamp.actor,
            Event::CallWithdrawn { call } => self.call_mut(call)?.withdrawn = true,
            Event::RulingMade { calls, reason, notes, remedies, verdict, serves } => {
                let found = self.as_found(remedies.iter().find_map(Remedy::game));
                for call in self.calls.iter_mut().filter(|call| calls.contains(&call.stamp.number)) {
                    call.answered_by = Some(stamp.number);
                }
                let surplus = self.surplus_games();
                self.apply_remedies(stamp, &remedies, verdict)?;
                self.rulings.push(Ruling {
                    stamp,
                    reason,
                    notes,
                    remedies,
                    before: before.clone(),
                    after: self.result(),
                    made_surplus: self.surplus_games().into_iter().filter(|game| !surplus.contains(game)).collect(),
                    verdict,
                    serves,
                    found,
                });
            }
            Event::MatchVoided {} => {
                (self.voided, self.version) = (true, stamp.number);
                self.retired.clear();
            }
        }
        if self.version == stamp.number {
            self.changed_at = stamp.at;
        }
        let result = self.result();
        if result != before {
            self.reports.clear();
            self.finished = self.finished.or(result.as_ref().map(|_| stamp.at));
            self.revise_no_shows(before.as_ref(), result.as_ref());
        }
        // The seeds can be shown now, so whatever is played after a ruling needs new ones.
        if self.voided || result.is_some() {
            self.games.iter_mut().filter_map(|game| game.dealer.as_mut()).for_each(Dealer::retire);
        }
        Ok(())
    }

    fn raise(&mut self, call: Call) {
        let scores = self.standing_reports().map(|(&seat, result)| (Some(self.player(seat)), result.clone())).collect();
        self.calls.push(Call { scores, ..call });
    }

    fn note_score(&mut self, stamp: Stamp, result: &MatchResult) {
        let score = (stamp.actor, result.clone());
        for call in self.calls.iter_mut().filter(|call| call.is_open() && call.appeal.is_none()) {
            call.scores.retain(|earlier| *earlier != score);
            call.scores.push(score.clone());
        }
    }

    fn call_mut(&mut self, event: EventNumber) -> Result<&mut Call, &'static str> {
        self.calls.iter_mut().find(|call| call.stamp.number == event).ok_or("there is no such call")
    }

    /// The record of a game, or of the next one, marked as changed by this event.
    pub(super) fn change_game(&mut self, game: usize, stamp: Stamp) -> Result<&mut GameRecord, String> {
        self.change_quietly(game, stamp, None)
    }

    /// With `by`, the change is that seat's pass or the like, which makes no other seat's action stale.
    fn change_quietly(&mut self, game: usize, stamp: Stamp, by: Option<Seat>) -> Result<&mut GameRecord, String> {
        if game == self.games.len() + 1 {
            self.games.push(GameRecord::default());
        }
        self.version = stamp.number;
        let record = self.game_mut(game)?;
        (record.version, record.undo) = (stamp.number, None);
        match by {
            Some(seat) => record.quiet.push((seat, stamp.number)),
            None => (record.settled, record.quiet) = (stamp.number, Vec::new()),
        }
        Ok(record)
    }

    /// Holds an online action against the dealer's piles and seed, and against who sent it.
    fn follow(&mut self, game: usize, stamp: Stamp, action: &Action) -> Result<(), String> {
        let by_another = stamp.actor.is_some()
            && !action.is_adjustment()
            && action.seat().map(|seat| self.player(seat)) != stamp.actor;
        let GameRecord { dealer: Some(dealer), play: Some(play), .. } = self.game_mut(game)? else { return Ok(()) };
        if by_another {
            return Err("someone makes a move that is not theirs".into());
        }
        dealer.follow(stamp.number, action, &play.position)
    }

    pub(super) fn game_mut(&mut self, game: usize) -> Result<&mut GameRecord, String> {
        Ok(game.checked_sub(1).and_then(|index| self.games.get_mut(index)).ok_or("it names a game out of order")?)
    }

    pub(super) fn take(
        &mut self,
        game: usize,
        stamp: Stamp,
        action: Action,
        hidden: Option<Action>,
    ) -> Result<(), String> {
        let record = self.change_quietly(game, stamp, action.seat().filter(|_| action.is_quiet()))?;
        let play = record.play.as_mut().ok_or("an action comes before its game")?;
        play.take(stamp, action, hidden).map_err(|error| format!("it breaks the rule {}: {error}", error.rule))?;
        self.read_board(game);
        Ok(())
    }

    pub(super) fn rewind(&mut self, game: usize, stamp: Stamp, keep: usize) -> Result<(), String> {
        let record = self.change_game(game, stamp)?;
        record.ending = None;
        let Some(play) = &mut record.play else { return Ok(()) };
        if let Some(dealer) = &mut record.dealer {
            play.standing().skip(keep).filter_map(|step| step.pile).for_each(|pile| dealer.disturb(pile));
        }
        play.rewind(keep, stamp.number).map_err(|error| error.message)?;
        // Taking back a ruled result can strike nothing, and leave a board that was played to its end.
        self.read_board(game);
        Ok(())
    }

    pub(super) fn declare_game(
        &mut self,
        game: usize,
        stamp: Stamp,
        winners: Vec<Seat>,
        confirmed: bool,
    ) -> Result<(), String> {
        if winners.iter().any(|seat| seat.index() >= self.terms.players.len()) {
            return Err("a game is won by an empty seat".into());
        }
        self.change_game(game, stamp)?.ending =
            Some(Ending { winners, entered_by: stamp.actor, confirmed, declared: true });
        Ok(())
    }

    pub(super) fn declare(&mut self, stamp: Stamp, result: Option<MatchResult>) {
        (self.declared, self.version) = (result, stamp.number);
        self.reports.clear();
    }
}

fn dealer_of(record: &mut GameRecord) -> Result<&mut Dealer, String> {
    Ok(record.dealer.as_mut().ok_or("its game is not an online one")?)
}
