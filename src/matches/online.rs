//! What the players of an online game send: getting ready, the cut, who starts, and their moves.

use super::dealer::Dealer;
use super::{Conditions, Event, Match, Party, Play, Refusal, require};
use crate::common::{Audience, EventNumber, Sealed};
use crate::rules::landfight::{Deck, DeckList, check_list, starters};
use crate::rules::notation::first_word;
use crate::rules::{self, Action, CardSet, Name, Rule, Seat, Setup};
use crate::text::tidy;

const LONGEST_NONCE: usize = 64;
const MOST_ADJUSTMENTS: usize = 20;

/// How far an online game has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Readying,
    Committing,
    /// Each player adds a nonce to the seed, as they would cut a deck.
    Cutting,
    Rolling,
    /// This seat chooses who starts.
    Choosing(Seat),
    Starting,
    Playing,
}

impl Match {
    /// `None` for a game that is recorded at the table, or is not the one due.
    pub fn stage(&self, game: usize) -> Option<Stage> {
        if self.current_game() != Some(game) || self.play(game).is_some_and(|play| !play.setup.is_dealt()) {
            return None;
        }
        Some(match self.dealer(game).filter(|dealer| dealer.ready.len() == self.terms.players.len()) {
            None => Stage::Readying,
            Some(dealer) if dealer.commitment.is_none() => Stage::Committing,
            Some(dealer) if !dealer.is_cut() => Stage::Cutting,
            Some(_) if self.play(game).is_some() => Stage::Playing,
            Some(_) if !self.terms.game.has_decks() => Stage::Starting,
            Some(dealer) => self.chooser(game, dealer).map_or(Stage::Rolling, Stage::Choosing),
        })
    }

    pub fn dealer(&self, game: usize) -> Option<&Dealer> {
        self.game(game)?.dealer.as_ref()
    }

    fn chooser(&self, game: usize, dealer: &Dealer) -> Option<Seat> {
        let mut earlier = self.games.iter().take(game - 1).rev();
        let winner = earlier.find_map(|game| <[Seat; 1]>::try_from(game.ending.as_ref()?.winners.as_slice()).ok());
        let by_loss = self.terms.loser_chooses && self.terms.players.len() == 2;
        let loser = winner.filter(|_| by_loss).and_then(|[winner]| self.terms.seats().find(|&seat| seat != winner));
        loser.or_else(|| dealer.rolls.last()?.iter().max_by_key(|(_, roll)| **roll).map(|(&seat, _)| seat))
    }

    /// The seats that an online game cannot go on without.
    pub fn waiting_for(&self, game: usize) -> Vec<Seat> {
        let dealer = self.dealer(game);
        let lacking = |has: &dyn Fn(&Dealer, &Seat) -> bool| {
            self.terms.seats().filter(|seat| !dealer.is_some_and(|dealer| has(dealer, seat))).collect()
        };
        match self.stage(game) {
            Some(Stage::Readying) => lacking(&|dealer, seat| dealer.ready.contains_key(seat)),
            Some(Stage::Cutting) => {
                lacking(&|dealer, seat| dealer.commitment.iter().any(|cut| cut.nonces.contains_key(seat)))
            }
            Some(Stage::Choosing(seat)) => vec![seat],
            Some(Stage::Playing) => self.play(game).map(|play| play.position.waiting_for()).unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    /// Whether the players can no longer play this game on paper instead.
    pub fn is_bound_online(&self, game: usize) -> bool {
        self.terms.online.required || self.stage(game).is_some_and(|stage| stage != Stage::Readying)
    }

    /// Whether this match's games can be played online at all.
    pub fn offers_online(&self, given: &Conditions) -> bool {
        self.terms.online.required || (self.terms.tournament.is_some() && !given.results_only)
    }

    /// Whether a game is being played online, or has yet to begin and could be.
    pub fn is_online(&self, game: usize, given: &Conditions) -> bool {
        self.play(game).map_or_else(|| self.offers_online(given), |play| play.setup.is_dealt())
    }

    /// The lines that a seat may send now, but for conceding and `unready`.
    pub fn online_lines(&self, game: usize, seat: Seat) -> Vec<String> {
        match self.stage(game) {
            Some(Stage::Playing) => {
                let actions = self.play(game).into_iter().flat_map(|play| play.seen_by(seat).legal_actions(seat));
                actions.filter(|action| !action.is_concession()).map(|action| action.sent_as()).collect()
            }
            _ if !self.waiting_for(game).contains(&seat) => Vec::new(),
            Some(Stage::Readying) => vec![format!("{seat} ready")],
            Some(Stage::Cutting) => vec![format!("{seat} cut")],
            _ => self.terms.seats().map(|first| format!("{seat} first {first}")).collect(),
        }
    }

    pub(super) fn act_online(
        &self,
        game: usize,
        version: EventNumber,
        line: &str,
        given: &Conditions,
    ) -> Result<Vec<Event>, Refusal> {
        let Party::Player(seat) = given.party else {
            return Err(Refusal::Forbidden("Online, the players make their own moves. A judge makes a ruling.".into()));
        };
        if !self.game(game).map_or(version == 0, |record| record.is_fresh(version, seat)) {
            return Err(Refusal::Stale);
        }
        Rule::GameOver
            .require(self.game(game).is_none_or(|game| game.ending.is_none()), || "The game is over.".into())?;
        self.require_current(game)?;
        let (Some(Stage::Playing), Some(play)) = (self.stage(game), self.play(game)) else {
            return self.prepare(game, seat, line, given);
        };
        let view = play.seen_by(seat);
        let action = view.read_action(line).map_err(Refusal::Invalid)?;
        if !action.is_concession() {
            super::recording::require_enterable(&action, play.steps.len())?;
        }
        if action.is_adjustment() {
            self.require_may_adjust(play, seat)?;
        }
        // Time ran out in this turn, which the action may end.
        let time = self.is_time_due(game, given).then_some(Event::TimeCalled {});
        Ok(time
            .into_iter()
            .chain(view.steps_for(seat, action)?.into_iter().map(|step| self.taken(game, step)))
            .collect())
    }

    /// Each adjustment makes the others' moves stale while their banks run, so they cannot go on without end.
    fn require_may_adjust(&self, play: &Play, seat: Seat) -> Result<(), Refusal> {
        require(play.position.concession(seat).is_some(), Refusal::NotNow, "You are out of this game.")?;
        let lately = play.standing().rev().take_while(|step| step.action.is_adjustment() || step.stamp.actor.is_none());
        let made = lately.filter(|step| step.stamp.actor == Some(self.player(seat))).count();
        let enough = format!("That is {MOST_ADJUSTMENTS} adjustments in a row. Play on, or call a judge.");
        require(made < MOST_ADJUSTMENTS, Refusal::NotNow, enough)
    }

    /// The event for an action, whose secret is sealed for the player who holds it.
    pub(super) fn taken(&self, game: usize, action: Action) -> Event {
        match action.veiled() {
            Some((veiled, holder)) => {
                let hidden = Some(Sealed::secret(action, Audience::HandOf(self.player(holder))));
                Event::ActionTaken { game, action: veiled, hidden }
            }
            None => Event::ActionTaken { game, action, hidden: None },
        }
    }

    /// The lines that come before play.
    pub(super) fn prepare(
        &self,
        game: usize,
        seat: Seat,
        line: &str,
        given: &Conditions,
    ) -> Result<Vec<Event>, Refusal> {
        let (line, due) = (tidy(line).to_ascii_lowercase(), self.online_lines(game, seat));
        let not_due = || match &due[..] {
            [] => Rule::WrongPhase.broken("The game is waiting for another player."),
            due => Rule::WrongPhase.broken(format!("Play has not begun. Send “{}”.", due.join("” or “"))),
        };
        let (by, rest) = first_word(&line);
        if (by.parse(), rest) == (Ok(seat), "unready") {
            let too_late = "Being ready can be taken back only while you wait for others who have no time limit.";
            require(self.can_unready(game, seat), Refusal::NotNow, too_late)?;
            return Ok(vec![Event::ReadinessWithdrawn { game, seat }]);
        }
        match (self.stage(game).filter(|_| !due.is_empty() && by.parse() == Ok(seat)), first_word(rest)) {
            (Some(Stage::Readying), ("ready", "")) => self.get_ready(game, seat, given),
            (Some(Stage::Cutting), ("cut", nonce)) => {
                let fits = nonce.len() <= LONGEST_NONCE && nonce.bytes().all(|digit| digit.is_ascii_hexdigit());
                require(fits, Refusal::Invalid, format!("A nonce is up to {LONGEST_NONCE} hexadecimal digits."))?;
                Ok(vec![Event::NonceAdded { game, seat, nonce: nonce.to_owned() }])
            }
            (Some(Stage::Choosing(_)), ("first", first)) => {
                let first = rules::notation::seat_among(first, self.terms.players.len()).map_err(Refusal::Invalid)?;
                Ok(vec![self.begin_dealt(game, Some(first), given)?])
            }
            _ => Err(not_due().into()),
        }
    }

    /// So that nobody's time bank starts after they have given up waiting.
    pub fn can_unready(&self, game: usize, seat: Seat) -> bool {
        let waits = self.stage(game) == Some(Stage::Readying) && !self.waiting_for(game).contains(&seat);
        waits && !self.is_timed(game) && !self.barred(Some(game)).contains(&seat)
    }

    fn get_ready(&self, game: usize, seat: Seat, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let owner = Audience::ListOf(self.player(seat));
        if !self.terms.game.has_decks() {
            Setup::dealt(&given.cards, self.terms.players.len(), self.terms.options, &[].into(), None)?;
            return Ok(vec![Event::PlayerReady { game, seat, deck: None }]);
        }
        let (mut events, starter) = (Vec::new(), starters(&given.cards).get(seat.index()).map(|starter| &starter.list));
        let no_deck = || {
            Refusal::NotNow("Enter your deck first: the server deals from it, and this card set has no starter.".into())
        };
        let list = given.lists.get(&seat).or(starter).ok_or_else(no_deck)?;
        if !given.lists.contains_key(&seat) {
            events.push(Event::ListBrought { seat, list: Sealed::secret(list.clone(), owner) });
        }
        let deck = self.latest_deck(game, seat, list, given);
        let deck = legal_online(&DeckList { deck: deck.clone(), ..DeckList::default() }.to_string(), given)?.deck;
        events.push(Event::PlayerReady { game, seat, deck: Some(Sealed::secret(deck, owner)) });
        Ok(events)
    }

    /// The list that counts for a seat. One that was brought and dealt from is not replaced by registering another
    /// during the match, unless a ban has undone it.
    pub fn list_in_use<'a>(
        &'a self,
        seat: Seat,
        registered: Option<&'a DeckList>,
        banned: &[Name],
    ) -> Option<&'a DeckList> {
        let brought = self.lists.get(&seat).and_then(Sealed::value);
        let first_dealt = self.games.iter().filter(|game| game.play.is_some()).find_map(|game| game.dealer.as_ref());
        let dealt = first_dealt.and_then(|dealer| dealer.ready.get(&seat)?.as_ref());
        let stays =
            |list: &&DeckList| dealt == Some(&list.deck) && banned.iter().all(|card| list.pool().copies(card) == 0);
        brought.filter(stays).or(registered).or(brought)
    }

    /// The deck that a seat last swapped to up to this game, unless an amendment has taken its cards off the list.
    pub fn latest_deck<'a>(&'a self, game: usize, seat: Seat, list: &'a DeckList, given: &Conditions) -> &'a Deck {
        let set = given.cards.with_write_ins(&list.write_ins).ok();
        let cards = set.as_ref().and_then(CardSet::deck_cards);
        let swapped = (2..=game).rev().find_map(|game| self.swaps.get(&(game, seat))?.value());
        swapped
            .filter(|deck| cards.is_some_and(|cards| list.swap_problems(deck, cards).is_empty()))
            .unwrap_or(&list.deck)
    }

    pub(super) fn begin_dealt(&self, game: usize, first: Option<Seat>, given: &Conditions) -> Result<Event, Refusal> {
        let decks = self.dealer(game).map(Dealer::decks).unwrap_or_default();
        let in_set = |deck: &Deck| given.cards.deck_cards().is_some_and(|cards| deck.only(cards, |_| true) == *deck);
        require(
            decks.values().all(in_set),
            Refusal::NotNow,
            "The card set has changed since the decks were fixed. Call a judge.",
        )?;
        let setup = Setup::dealt(&given.cards, self.terms.players.len(), self.terms.options, &decks, first)?;
        Ok(Event::GameBegun {
            game,
            rules_version: rules::VERSION,
            cards: given.cards.digest.clone(),
            setup,
            decks: [].into(),
            lists_open: false,
        })
    }

    /// The seats whose link the opener may still hand out. One that is ready has a hand to keep from them.
    pub fn open_seats(&self) -> impl Iterator<Item = Seat> {
        let own = |seat| self.opened.actor == Some(self.player(seat));
        self.terms.seats().filter(move |&seat| !own(seat) && !self.is_practice(seat) && !self.has_been_ready(seat))
    }

    fn has_been_ready(&self, seat: Seat) -> bool {
        self.games.iter().any(|game| game.dealer.as_ref().is_some_and(|dealer| dealer.ready.contains_key(&seat)))
    }

    /// Whether a seat can still choose its list: it has registered none, and has not played with one.
    pub fn takes_list(&self, seat: Seat, given: &Conditions) -> bool {
        let own = self.lists.contains_key(&seat) || !given.lists.contains_key(&seat);
        own && !self.has_been_ready(seat)
            && self.terms.game.has_decks()
            && self.offers_online(given)
            && self.current_game().is_some()
    }

    pub(super) fn bring(&self, text: &str, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let Party::Player(seat) = given.party else {
            return Err(Refusal::Forbidden("Players choose their own decks.".into()));
        };
        require(self.takes_list(seat, given), Refusal::NotNow, "Your list for this match is fixed.")?;
        let list = Sealed::secret(legal_online(text, given)?, Audience::ListOf(self.player(seat)));
        Ok(vec![Event::ListBrought { seat, list }])
    }

    pub(super) fn set_passing(&self, automatic: bool, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let Party::Player(seat) = given.party else {
            return Err(Refusal::Forbidden("Players pass for themselves.".into()));
        };
        self.require_undecided()?;
        require(self.passing.contains(&seat) != automatic, Refusal::NotNow, "That is how you are passing already.")?;
        Ok(vec![Event::PassingSet { seat, automatic }])
    }
}

fn legal_online(text: &str, given: &Conditions) -> Result<DeckList, Refusal> {
    let cards = given.cards.deck_cards().ok_or_else(|| Refusal::NotNow("This game has no decks.".into()))?;
    check_list(text, cards, &given.banned)?.legal().map_err(Refusal::Broken)
}
