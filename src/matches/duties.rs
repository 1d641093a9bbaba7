//! What follows by itself in a game: seats going out, the dealer's work, automatic passes and the practice opponent's moves.

use super::chance::Seed;
use super::{Conditions, Event, Match, Play, Stage};
use crate::common::{Audience, PersonId, Sealed};
use crate::rules::landfight::Deck;
use crate::rules::notation::MOST_ACTIONS;
use crate::rules::{Action, Owed, Seat};

/// Events that are due, and whom they are by. The dealer's have no actor.
pub struct Duty {
    pub actor: Option<PersonId>,
    pub events: Vec<Event>,
}

impl From<Event> for Duty {
    fn from(event: Event) -> Self {
        Self { actor: None, events: vec![event] }
    }
}

impl Match {
    /// The next thing due, to be appended as the very next event. `fresh` is random, and used for nothing else.
    pub fn duty(&self, given: &Conditions, fresh: Seed) -> Option<Duty> {
        if self.voided || self.result().is_some() {
            return None;
        }
        if let Some(duty) = self.confirmation().or_else(|| self.removal_at_table()) {
            return Some(duty);
        }
        let game = self.current_game().filter(|&game| self.terms.online.required || self.dealer(game).is_some())?;
        let (stage, dealer) = (self.stage(game)?, self.dealer(game));
        let out_of_time = self.is_time_due(game, given);
        match stage {
            _ if out_of_time && (game > 1 || stage == Stage::Playing) => Some(Event::TimeCalled {}.into()),
            Stage::Committing => {
                Some(Event::SeedCommitted { game, seed: Sealed::secret(fresh, Audience::Dealer) }.into())
            }
            Stage::Rolling => {
                let rolls = dealer?.chance(self.head + 1)?.roll_off(self.terms.seats().collect());
                Some(Event::DiceRolled { game, rolls }.into())
            }
            Stage::Starting => self.begin_dealt(game, None, given).ok().map(Duty::from),
            Stage::Playing => {
                let play = self.play(game)?;
                self.deal(game, play).or_else(|| self.removal(game, play)).or_else(|| self.stand_in(game, play, fresh))
            }
            Stage::Readying if let Some(duty) = self.back_to_paper(game) => Some(duty),
            Stage::Readying | Stage::Cutting | Stage::Choosing(_) => {
                let (barred, mut waiting) = (self.barred(Some(game)), self.waiting_for(game).into_iter());
                let seat = waiting.find(|seat| self.is_practice(*seat) || barred.contains(seat))?;
                let lines = self.online_lines(game, seat);
                let events = self.prepare(game, seat, lines.get(seat.index()).or(lines.first())?, given);
                let events = events.ok().or_else(|| self.ready_to_concede(game, seat, given))?;
                Some(Duty { actor: self.is_practice(seat).then(|| self.player(seat)), events })
            }
        }
    }

    /// While the game could still be on paper, one player's readiness must not settle the match.
    pub(super) fn is_time_due(&self, game: usize, given: &Conditions) -> bool {
        !self.time_called && self.is_bound_online(game) && self.is_out_of_time(given)
    }

    /// Seats that are out are ready only for the others' sake, so alone they do not keep a game online.
    fn back_to_paper(&self, game: usize) -> Option<Duty> {
        let (ready, barred) = (&self.dealer(game)?.ready, self.barred(Some(game)));
        let unwanted = !self.terms.online.required && ready.keys().all(|seat| barred.contains(seat));
        let events = ready.keys().map(|&seat| Event::ReadinessWithdrawn { game, seat }).collect();
        unwanted.then_some(Duty { actor: None, events })
    }

    /// A seat that is out and has no deck still needs one for the game to begin.
    fn ready_to_concede(&self, game: usize, seat: Seat, given: &Conditions) -> Option<Vec<Event>> {
        let stuck = self.stage(game) == Some(Stage::Readying) && !self.is_practice(seat);
        let deck = Deck::filler(given.cards.deck_cards().filter(|_| stuck)?)?;
        let deck = Some(Sealed::secret(deck, Audience::ListOf(self.player(seat))));
        Some(vec![Event::PlayerReady { game, seat, deck }])
    }

    pub fn is_practice(&self, seat: Seat) -> bool {
        self.terms.online.practice.contains(&seat)
    }

    /// The engine vouches for a dealt game, unless a player's adjustment had a part in it.
    fn confirmation(&self) -> Option<Duty> {
        let (game, _) = (1..).zip(&self.games).find(|(_, game)| {
            let (Some(ending), Some(play)) = (&game.ending, &game.play) else { return false };
            let alone = self.terms.online.practice.len() + 1 == self.terms.players.len();
            let vouched = || alone || (!ending.declared && self.last_adjuster(play).is_none());
            !ending.confirmed && play.setup.is_dealt() && vouched()
        })?;
        Some(Event::GameConfirmed { game }.into())
    }

    /// Whoever last entered an adjustment that stands, rulings aside.
    pub(super) fn last_adjuster(&self, play: &Play) -> Option<PersonId> {
        play.standing()
            .rfind(|step| step.action.is_adjustment() && self.ruling(step.stamp.number).is_none())?
            .stamp
            .actor
    }

    fn deal(&self, game: usize, play: &Play) -> Option<Duty> {
        let (dealer, known) = (self.dealer(game)?, play.known());
        let action = match known.owed()? {
            Owed::Showing(action) => action,
            Owed::Die => Action::die(dealer.chance(self.head + 1)?.die(6)),
            Owed::TopCard(pile) => match dealer.top_of(pile) {
                Some(card) => Action::top_card(pile, card.clone()),
                None => {
                    let order = dealer.chance(self.head + 1)?.shuffled(known.pile(pile)?);
                    return Some(
                        Event::PileShuffled { game, pile, order: Sealed::secret(order, Audience::Dealer) }.into(),
                    );
                }
            },
        };
        Some(self.taken(game, action).into())
    }

    /// Takes out a seat that cannot win, however it came to be in the game: by its start, a paste or a rewind.
    fn removal(&self, game: usize, play: &Play) -> Option<Duty> {
        let action = self.barred(Some(game)).into_iter().find_map(|seat| play.position.concession(seat))?;
        Some(self.taken(game, action).into())
    }

    fn removal_at_table(&self) -> Option<Duty> {
        let game = self.current_game()?;
        self.removal(game, self.play(game).filter(|play| !play.setup.is_dealt())?)
    }

    /// Acts for the seats that pass automatically, or that the server plays.
    fn stand_in(&self, game: usize, play: &Play, fresh: Seed) -> Option<Duty> {
        if let Some(action) = self.passing.iter().find_map(|&seat| play.position.answering_pass(seat)) {
            return Some(self.taken(game, action).into());
        }
        if let Some(request) = self.game(game)?.undo.as_ref() {
            let seat = self.yet_to_agree(play, request).into_iter().find(|&seat| self.is_practice(seat))?;
            return Some(Duty { actor: Some(self.player(seat)), events: self.agreement(game, play, request, seat) });
        }
        let seat = play.position.waiting_for().into_iter().find(|&seat| self.is_practice(seat))?;
        let dice = u32::from_be_bytes(*fresh.0.first_chunk()?);
        let action = match play.seen_by(seat) {
            view if play.steps.len() < MOST_ACTIONS => view.sensible_action(seat, dice),
            view => view.concession(seat),
        };
        Some(Duty { actor: Some(self.player(seat)), events: vec![self.taken(game, action?)] })
    }
}
