//! A match as its events leave it.

use std::collections::{BTreeMap, HashMap};

use super::appeal::Found;
use super::game_record::Ending;
use super::{Call, Event, GameRecord, MatchResult, Play, Reason, Remedy, Ruling, Terms};
use crate::common::{EventNumber, MatchId, PersonId, Sealed, Stamp, Time, Viewer};
use crate::rules::landfight::Deck;
use crate::rules::{self, Action, CardSet, Seat, SetDigest};

/// The card sets that a stream's games pin.
pub type CardSets = HashMap<SetDigest, CardSet>;

#[derive(Debug, Clone)]
pub struct Match {
    pub id: MatchId,
    pub terms: Terms,
    pub opened: Stamp,
    pub games: Vec<GameRecord>,
    /// The deck that a seat has swapped to for a game.
    pub swaps: BTreeMap<(usize, Seat), Sealed<Deck>>,
    /// Each seat's latest report that nobody has agreed to yet.
    pub reports: BTreeMap<Seat, MatchResult>,
    pub calls: Vec<Call>,
    pub rulings: Vec<Ruling>,
    pub extra_minutes: u32,
    pub time_called: bool,
    pub voided: bool,
    /// The last event that changed a game or the result. A ruling names the version that it was previewed on.
    pub version: EventNumber,
    pub(super) changed_at: Time,
    declared: Option<MatchResult>,
}

impl Match {
    pub fn open(id: MatchId, stamp: Stamp, event: Event) -> Result<Self, String> {
        let Event::MatchOpened(terms) = event else { return Err("the match was never opened".into()) };
        if !(2..=4).contains(&terms.players.len()) {
            return Err("a match has 2 to 4 players".into());
        }
        Ok(Self {
            id,
            terms,
            opened: stamp,
            games: Vec::new(),
            swaps: BTreeMap::new(),
            reports: BTreeMap::new(),
            calls: Vec::new(),
            rulings: Vec::new(),
            extra_minutes: 0,
            time_called: false,
            voided: false,
            changed_at: stamp.at,
            version: stamp.number,
            declared: None,
        })
    }

    pub fn seat_of(&self, viewer: &Viewer) -> Option<Seat> {
        self.terms.seats().find(|&seat| viewer.is(self.player(seat)))
    }

    pub fn player(&self, seat: Seat) -> PersonId {
        self.terms.players[seat.index()]
    }

    pub fn game(&self, number: usize) -> Option<&GameRecord> {
        self.games.get(number.checked_sub(1)?)
    }

    pub fn play(&self, number: usize) -> Option<&Play> {
        self.game(number)?.play.as_ref()
    }

    /// Games won by each seat and games drawn, counting until someone has won enough.
    pub fn tally(&self, confirmed_only: bool) -> (Vec<u8>, u8) {
        let (mut wins, mut draws) = (vec![0; self.terms.players.len()], 0);
        let endings = self.games.iter().filter_map(|game| game.ending.as_ref());
        for ending in endings.filter(|ending| ending.confirmed || !confirmed_only) {
            match ending.winners[..] {
                _ if wins.contains(&self.terms.wins_needed()) => break,
                [winner] => wins[winner.index()] += 1,
                _ => draws += 1,
            }
        }
        (wins, draws)
    }

    /// The result that counts.
    pub fn result(&self) -> Option<MatchResult> {
        if self.voided { None } else { self.declared.clone().or_else(|| self.result_of_games(true)) }
    }

    fn result_of_games(&self, confirmed_only: bool) -> Option<MatchResult> {
        let (wins, draws) = self.tally(confirmed_only);
        let counted = |game: &GameRecord| game.ending.clone().filter(|ending| ending.confirmed || !confirmed_only);
        if self.terms.single_game {
            let shared = counted(self.games.first()?)?.winners;
            let winners = if shared.is_empty() { self.terms.seats().collect() } else { shared };
            return Some(MatchResult { wins, draws, winners, reason: Reason::Played });
        }
        if wins.contains(&self.terms.wins_needed()) {
            return Some(MatchResult::by_games(wins, draws, Reason::Played));
        }
        let out_of_time =
            self.time_called && !self.games.is_empty() && self.games.iter().all(|game| counted(game).is_some());
        Some(MatchResult::by_games(wins, draws, Reason::Time))
            .filter(|result| out_of_time && (!self.terms.decisive || result.winner().is_some()))
    }

    /// The game being played or due next. There is none once the games entered would settle the match.
    pub fn current_game(&self) -> Option<usize> {
        let over = self.voided || self.declared.is_some() || self.result_of_games(false).is_some();
        (!over).then(|| self.games.iter().position(|game| game.ending.is_none()).unwrap_or(self.games.len()) + 1)
    }

    /// Whether anything has been entered, so that the table can no longer be paired again.
    pub fn has_started(&self) -> bool {
        !self.games.is_empty() || !self.reports.is_empty() || self.declared.is_some()
    }

    pub(super) fn must_decide(&self) -> bool {
        self.terms.decisive && MatchResult::by_games(self.tally(false).0, 0, Reason::Time).winner().is_none()
    }

    /// Folds in the next event. An error means that the stream holds something that `decide` never produces.
    pub fn apply(&mut self, stamp: Stamp, event: Event, sets: &CardSets) -> Result<(), String> {
        let before = self.result();
        match event {
            Event::MatchOpened(_) => return Err("the match is opened a second time".into()),
            Event::DeckSwapped { game, seat, deck } => drop(self.swaps.insert((game, seat), deck)),
            Event::GameBegun { game, rules, cards, mut setup, lists, lists_open } => {
                if rules != rules::VERSION || setup.players() != self.terms.players.len() {
                    return Err(format!("it needs rules version {rules} for {} players", setup.players()));
                }
                let cards = sets.get(&cards).ok_or("its card set is missing")?.clone();
                let lists: BTreeMap<_, _> =
                    lists.iter().filter_map(|(&seat, list)| Some((seat, list.value()?.clone()))).collect();
                if let Some(decks) = setup.decks_mut().filter(|_| lists_open) {
                    decks.clone_from(&lists);
                }
                let (time_called, extra_turns) = (self.time_called, self.terms.extra_turns);
                let record = self.change_game(game, stamp)?;
                let mut play = Play::begin(cards, setup, lists, record.play.take()).map_err(|error| error.message)?;
                if time_called {
                    play.call_time(extra_turns);
                }
                record.play = Some(play);
            }
            Event::ActionTaken { game, action } => self.take(game, stamp, action)?,
            Event::ActionsUndone { game, keep } => self.rewind(game, stamp, keep)?,
            Event::GameReported { game, winners } => self.declare_game(game, stamp, winners, false)?,
            Event::GameConfirmed { game } => {
                self.change_game(game, stamp)?.ending.as_mut().ok_or("an unfinished game is confirmed")?.confirmed =
                    true;
            }
            Event::ResultReported { seat, result } => {
                self.reports.insert(seat, result);
                self.version = stamp.number;
            }
            Event::ResultDeclared { result } => self.declare(stamp, Some(result)),
            Event::TimeCalled {} => {
                self.time_called = true;
                let unfinished = self.games.iter_mut().filter(|game| game.ending.is_none());
                unfinished
                    .filter_map(|game| game.play.as_mut())
                    .for_each(|play| play.call_time(self.terms.extra_turns));
            }
            Event::JudgeCalled { game, action, message, rule, unrecorded } => {
                self.calls.push(Call { game, action, rule, unrecorded, ..Call::raised(stamp, message) });
            }
            Event::RulingAppealed { ruling, message } => {
                self.calls.push(Call { appeal: Some(ruling), ..Call::raised(stamp, message) })
            }
            Event::CallTaken { call } => {
                self.calls.iter_mut().find(|open| open.stamp.number == call).ok_or("there is no such call")?.taken_by =
                    stamp.actor;
            }
            Event::RulingMade { calls, reason, notes, remedies, verdict } => {
                let game = remedies.iter().find_map(Remedy::game).and_then(|game| self.game(game));
                let found = Found {
                    declared: self.declared.clone(),
                    length: game.and_then(|game| game.play.as_ref()).map_or(0, |play| play.length),
                    winners: game
                        .and_then(|game| game.ending.clone())
                        .filter(|ending| ending.confirmed)
                        .map(|ending| ending.winners),
                };
                for call in self.calls.iter_mut().filter(|call| calls.contains(&call.stamp.number)) {
                    call.answered_by = Some(stamp.number);
                }
                remedies.iter().try_for_each(|remedy| self.remedy(stamp, remedy.clone()))?;
                self.rulings.push(Ruling {
                    stamp,
                    reason,
                    notes,
                    remedies,
                    before: before.clone(),
                    after: self.result(),
                    verdict,
                    found,
                });
            }
            Event::MatchVoided {} => (self.voided, self.version) = (true, stamp.number),
        }
        if self.version == stamp.number {
            self.changed_at = stamp.at;
        }
        if self.result() != before {
            self.reports.clear();
        }
        Ok(())
    }

    pub(super) fn remedy(&mut self, stamp: Stamp, remedy: Remedy) -> Result<(), String> {
        match remedy {
            Remedy::Rewind { game, keep } => {
                self.declare(stamp, None);
                self.rewind(game, stamp, keep)?;
            }
            Remedy::Penalty(penalty) if penalty.seat.index() >= self.terms.players.len() => {
                return Err("an empty seat is penalized".into());
            }
            Remedy::Penalty(_) => {}
            Remedy::Resume {} => self.declare(stamp, None),
            Remedy::Adjust { game, action } | Remedy::Restore { game, action } => {
                self.take(game, stamp, action)?;
                self.change_game(game, stamp)?.ending.iter_mut().for_each(|ending| ending.confirmed = true);
            }
            Remedy::GameResult { game, winners } => {
                self.declare(stamp, None);
                self.declare_game(game, stamp, winners, true)?;
            }
            Remedy::MatchResult { result } => self.declare(stamp, Some(result)),
            Remedy::MoreTime { minutes } => {
                self.extra_minutes = self.extra_minutes.saturating_add(minutes);
                // An extension takes back a call of time, unless the match has been settled under it.
                if self.result().is_none() {
                    self.time_called = false;
                    self.games.iter_mut().filter_map(|game| game.play.as_mut()).for_each(|play| play.last_turn = None);
                }
            }
        }
        Ok(())
    }

    /// The record of a game, or of the next one, marked as changed by this event.
    fn change_game(&mut self, game: usize, stamp: Stamp) -> Result<&mut GameRecord, String> {
        if game == self.games.len() + 1 {
            self.games.push(GameRecord::default());
        }
        let record =
            game.checked_sub(1).and_then(|index| self.games.get_mut(index)).ok_or("it names a game out of order")?;
        (record.version, self.version) = (stamp.number, stamp.number);
        Ok(record)
    }

    fn take(&mut self, game: usize, stamp: Stamp, action: Action) -> Result<(), String> {
        let must_decide = self.must_decide();
        let record = self.change_game(game, stamp)?;
        let play = record.play.as_mut().ok_or("an action comes before its game")?;
        play.take(stamp, action).map_err(|error| format!("it breaks the rule {}: {error}", error.rule))?;
        let winners = play.winners(&play.position, must_decide);
        record.ending =
            winners.map(|winners| Ending { winners, entered_by: stamp.actor, confirmed: false, declared: false });
        Ok(())
    }

    fn rewind(&mut self, game: usize, stamp: Stamp, keep: usize) -> Result<(), String> {
        let record = self.change_game(game, stamp)?;
        record.ending = None;
        record.play.iter_mut().try_for_each(|play| play.rewind(keep, stamp.number)).map_err(|error| error.message)
    }

    fn declare_game(&mut self, game: usize, stamp: Stamp, winners: Vec<Seat>, confirmed: bool) -> Result<(), String> {
        if winners.iter().any(|seat| seat.index() >= self.terms.players.len()) {
            return Err("a game is won by an empty seat".into());
        }
        self.change_game(game, stamp)?.ending =
            Some(Ending { winners, entered_by: stamp.actor, confirmed, declared: true });
        Ok(())
    }

    fn declare(&mut self, stamp: Stamp, result: Option<MatchResult>) {
        (self.declared, self.version) = (result, stamp.number);
        self.reports.clear();
    }
}
