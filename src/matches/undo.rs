//! Players' own undo. At the table one's own last entry is struck at once. Anything else needs consent.

use super::{Conditions, Event, Match, Party, Play, Refusal, Step, require};
use crate::common::{EventNumber, PersonId};
use crate::rules::Seat;

/// An undo that is waiting for consent. It lapses when the game moves on.
#[derive(Debug, Clone)]
pub struct UndoRequest {
    pub keep: usize,
    /// Whoever asked, and then those who have agreed.
    pub voices: Vec<PersonId>,
}

impl Match {
    /// Strikes the last action if that is the caller's to do, and otherwise asks for it.
    pub(super) fn undo(&self, game: usize, version: EventNumber, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let play = self.seen_play(game, version)?;
        self.require_undecided()?;
        let record = &self.games[game - 1];
        let settled = record.ending.as_ref().is_some_and(|end| {
            end.declared || (end.confirmed && end.entered_by.is_some_and(|by| self.terms.players.contains(&by)))
        });
        require(
            !settled && game == self.games.len(),
            Refusal::NotNow,
            "This game is settled. Call a judge to change it.",
        )?;
        if play.setup.is_dealt() {
            return self.undo_online(game, play, given.party);
        }
        let last = play.standing().next_back().ok_or_else(nothing)?;
        require(
            self.ruling(last.stamp.number).is_none(),
            Refusal::NotNow,
            "A judge entered that. Appeal the ruling instead.",
        )?;
        require(
            last.stamp.actor.is_some() || !last.action.is_concession(),
            Refusal::NotNow,
            "That player was put out of the game. Only a judge can change that.",
        )?;
        let keep = play.length - 1;
        if self.entered_last(play, given.party) {
            return Ok(vec![Event::ActionsUndone { game, keep }]);
        }
        require(!given.party.is_staff(), Refusal::Forbidden, "A player entered that. Strike it with a ruling.")?;
        require(record.undo.is_none(), Refusal::NotNow, "An undo has been asked for, and is waiting for an answer.")?;
        Ok(vec![Event::UndoAsked { game, keep }])
    }

    /// Asks to go back to before the player's own last move, or agrees to another's request.
    fn undo_online(&self, game: usize, play: &Play, party: Party) -> Result<Vec<Event>, Refusal> {
        let Party::Player(seat) = party else { return Err(Refusal::Forbidden("Strike it with a ruling.".into())) };
        let record = &self.games[game - 1];
        require(record.ending.is_none(), Refusal::NotNow, "This game is over. Call a judge to change it.")?;
        if let Some(request) = &record.undo {
            require(
                self.yet_to_agree(play, request).contains(&seat),
                Refusal::NotNow,
                "The undo is waiting for the others.",
            )?;
            return Ok(self.agreement(game, play, request, seat));
        }
        let own = play.standing().rfind(|step| step.stamp.actor == Some(self.player(seat))).ok_or_else(nothing)?;
        require(
            self.tells_nothing(play, own),
            Refusal::NotNow,
            "An undo never crosses a roll, a draw, a search or a card shown. Call a judge.",
        )?;
        Ok(vec![Event::UndoAsked { game, keep: own.place - 1 }])
    }

    /// Whether nobody has learnt anything from this move, or since it.
    fn tells_nothing(&self, play: &Play, own: &Step) -> bool {
        let quiet = |step: &Step| step.action.is_quiet() && self.ruling(step.stamp.number).is_none();
        own.stamp.actor.is_some() && own.pile.is_none() && play.standing().skip(own.place).all(quiet)
    }

    /// Holds a recorded undo of an online game to the same terms, or it could be a way to roll again.
    pub(super) fn check_undo(&self, game: usize, keep: usize, actor: Option<PersonId>) -> Result<(), String> {
        let Some(play) = self.play(game).filter(|play| play.setup.is_dealt()) else { return Ok(()) };
        let request = self.games[game - 1].undo.as_ref().filter(|request| request.keep == keep);
        let last_voice = |seat: &Seat| Some(self.player(*seat)) == actor;
        match (request, play.standing().nth(keep)) {
            (Some(request), Some(own))
                if self.tells_nothing(play, own) && self.yet_to_agree(play, request).iter().all(last_voice) =>
            {
                Ok(())
            }
            _ => Err("an undo lacks consent, or crosses something that was dealt or shown".into()),
        }
    }

    /// Online, everyone who is still in has a say.
    pub(super) fn yet_to_agree(&self, play: &Play, request: &UndoRequest) -> Vec<Seat> {
        let is_in = |&seat: &Seat| play.position.concession(seat).is_some();
        self.terms.seats().filter(is_in).filter(|&seat| !request.voices.contains(&self.player(seat))).collect()
    }

    pub(super) fn agreement(&self, game: usize, play: &Play, request: &UndoRequest, seat: Seat) -> Vec<Event> {
        let keep = request.keep;
        vec![if self.yet_to_agree(play, request) == [seat] {
            Event::ActionsUndone { game, keep }
        } else {
            Event::UndoAsked { game, keep }
        }]
    }

    /// Turns a request down, or takes one's own back.
    pub(super) fn refuse_undo(&self, game: usize) -> Result<Vec<Event>, Refusal> {
        let asked = self.game(game).is_some_and(|record| record.undo.is_some());
        require(asked, Refusal::NotNow, "Nobody is asking for an undo.")?;
        Ok(vec![Event::UndoRefused { game }])
    }

    /// The staff count as one: any of them may strike what another entered.
    fn entered_last(&self, play: &Play, party: Party) -> bool {
        play.standing().next_back().and_then(|last| last.stamp.actor).is_some_and(|actor| match party {
            Party::Player(seat) => actor == self.player(seat),
            Party::Staff(_) => !self.terms.players.contains(&actor),
            Party::Spectator => false,
        })
    }
}

fn nothing() -> Refusal {
    Refusal::NotNow("There is nothing to undo.".into())
}
