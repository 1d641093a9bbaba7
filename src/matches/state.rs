//! A match as its events leave it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::time_bank::Banks;
use super::{Call, Event, GameRecord, MatchResult, Play, Reason, Ruling, Terms};
use crate::common::{EventNumber, MatchId, PersonId, Sealed, Stamp, Time, Viewer};
use crate::rules::landfight::{Deck, DeckList};
use crate::rules::{CardRow, CardSet, Seat, SetDigest};

/// The card sets that a stream's games pin.
pub type CardSets = HashMap<SetDigest, CardSet>;

#[derive(Debug, Clone)]
pub struct Match {
    pub id: MatchId,
    pub terms: Terms,
    pub opened: Stamp,
    /// When it first had a result. A correction keeps its place in time.
    pub finished: Option<Time>,
    pub games: Vec<GameRecord>,
    /// The set of each `game-begun`, even of a game that was set up again with another.
    pub pinned: Vec<SetDigest>,
    /// The deck that a seat has swapped to for a game.
    pub swaps: BTreeMap<(usize, Seat), Sealed<Deck>>,
    /// Each seat's latest report that nobody has agreed to yet.
    pub reports: BTreeMap<Seat, MatchResult>,
    pub calls: Vec<Call>,
    pub rulings: Vec<Ruling>,
    pub extra_minutes: u32,
    pub time_called: bool,
    /// The event that last called time.
    pub(super) last_time_call: EventNumber,
    pub voided: bool,
    /// The last event that changed a game or the result. A ruling names the version that it was previewed on.
    pub version: EventNumber,
    /// The last event that sealed cards.
    pub last_secret: EventNumber,
    pub(super) changed_at: Time,
    pub(super) declared: Option<MatchResult>,
    /// Its last event.
    pub head: EventNumber,
    /// The lists that players brought to this match alone.
    pub lists: BTreeMap<Seat, Sealed<DeckList>>,
    pub write_ins: Vec<CardRow>,
    pub banks: Banks,
    /// The seats that pass automatically.
    pub passing: BTreeSet<Seat>,
    /// The seats that have left the match, and why. Only a no-show outlasts the result.
    pub retired: BTreeMap<Seat, Reason>,
}

impl Match {
    pub fn open(id: MatchId, stamp: Stamp, event: Event) -> Result<Self, String> {
        let Event::MatchOpened(terms) = event else { return Err("the match was never opened".into()) };
        if !(2..=4).contains(&terms.players.len()) {
            return Err("a match has 2 to 4 players".into());
        }
        if terms.online.practice.iter().any(|seat| seat.index() >= terms.players.len()) {
            return Err("the practice opponent has no seat".into());
        }
        Ok(Self {
            id,
            terms,
            opened: stamp,
            finished: None,
            games: Vec::new(),
            pinned: Vec::new(),
            swaps: BTreeMap::new(),
            reports: BTreeMap::new(),
            calls: Vec::new(),
            rulings: Vec::new(),
            extra_minutes: 0,
            time_called: false,
            last_time_call: 0,
            voided: false,
            changed_at: stamp.at,
            last_secret: 0,
            version: stamp.number,
            declared: None,
            head: stamp.number,
            lists: BTreeMap::new(),
            write_ins: Vec::new(),
            banks: Banks::full(stamp.at),
            passing: BTreeSet::new(),
            retired: BTreeMap::new(),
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
        let (wins, draws, _) = self.count_games(confirmed_only);
        (wins, draws)
    }

    /// The games after the one that won the match. Only a ruling about an earlier game leaves any.
    pub fn surplus_games(&self) -> Vec<usize> {
        let (_, _, needed) = self.count_games(true);
        let later = (1..).zip(&self.games).skip(needed);
        later.filter(|(_, game)| self.declared.is_none() && !game.is_unbegun()).map(|(number, _)| number).collect()
    }

    /// The tally, and how many games it went through.
    fn count_games(&self, confirmed_only: bool) -> (Vec<u8>, u8, usize) {
        let (mut wins, mut draws) = (vec![0; self.terms.players.len()], 0);
        for (index, game) in self.games.iter().enumerate() {
            if wins.contains(&self.terms.wins_needed()) {
                return (wins, draws, index);
            }
            let ending = game.ending.as_ref().filter(|ending| ending.confirmed || !confirmed_only);
            match ending.map(|ending| &ending.winners[..]) {
                Some([winner]) => wins[winner.index()] += 1,
                Some(_) => draws += 1,
                None => {}
            }
        }
        (wins, draws, self.games.len())
    }

    /// The result that counts.
    pub fn result(&self) -> Option<MatchResult> {
        if self.voided { None } else { self.declared.clone().or_else(|| self.result_of_games(true)) }
    }

    pub(super) fn result_of_games(&self, confirmed_only: bool) -> Option<MatchResult> {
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
        let mut begun = self.games.iter().filter(|game| !game.is_unbegun()).peekable();
        let out_of_time = self.time_called && begun.peek().is_some() && begun.all(|game| counted(game).is_some());
        Some(MatchResult::by_games(wins, draws, Reason::Time))
            .filter(|result| out_of_time && (!self.terms.decisive || result.winner().is_some()))
    }

    /// Whether the games entered, confirmed or not, cannot add up to this result.
    pub fn games_deny(&self, result: &MatchResult) -> bool {
        !result.includes(&self.tally(false).0)
            || self.result_of_games(false).is_some_and(|played| played.winners != result.winners)
    }

    /// Whether a ruling or a score has given it a result that its games do not add up to.
    pub fn is_overruled(&self) -> bool {
        self.result().is_some_and(|result| self.games_deny(&result))
    }

    /// The game being played or due next. There is none once the games entered would settle the match, or narrow it.
    pub fn current_game(&self) -> Option<usize> {
        let over = self.voided || self.declared.is_some() || self.result_of_games(false).is_some();
        let next = self.games.iter().position(|game| game.ending.is_none()).unwrap_or(self.games.len());
        (!over && !self.awaits_shared_win()).then_some(next + 1)
    }

    /// A playoff pod's shared win puts the others out, so nobody plays again on one player's word.
    pub(super) fn awaits_shared_win(&self) -> bool {
        let mut endings = self.games.iter().filter_map(|game| game.ending.as_ref());
        endings.any(|ending| !ending.confirmed && self.is_played_again(ending))
    }

    /// Whether anything has been entered, so that the table can no longer be paired again.
    pub fn has_started(&self) -> bool {
        // A penalty that was only served here would be served again at the new table.
        let mut given_here =
            self.standing_rulings().filter(|ruling| ruling.serves.is_none()).filter_map(Ruling::penalty);
        let is_penalized = given_here.any(|penalty| penalty.severity != super::Severity::Warning);
        let is_entered = |game: &GameRecord| {
            let is_served = self.ruling(game.version).is_some_and(|ruling| ruling.serves.is_some());
            game.play.is_some() || game.dealer.is_some() || (game.ending.is_some() && !is_served)
        };
        self.games.iter().any(is_entered) || !self.reports.is_empty() || self.declared.is_some() || is_penalized
    }
}
