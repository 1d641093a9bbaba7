//! Results: reporting them, agreeing to them, forfeits and the end of time. No player writes a win alone.

use super::game_record::Ending;
use super::{Conditions, Event, GameRecord, Match, MatchResult, Party, Play, Reason, Refusal, Score, require};
use crate::common::{EventNumber, Time};
use crate::rules::Seat;

impl Match {
    /// The finished games that this party's word would make count.
    pub fn games_to_confirm(&self, party: Party) -> Vec<usize> {
        let waits = |game: &GameRecord| {
            game.ending.as_ref().filter(|ending| !ending.confirmed).is_some_and(|ending| match party {
                Party::Player(seat) => self.is_other_side(seat, ending, game.play.as_ref()),
                Party::Staff(_) => true,
                Party::Spectator => false,
            })
        };
        let open = self.result().is_none() && !self.voided;
        let can_stand = |number, game: &GameRecord| {
            let shares = |ending: &Ending, seat| ending.winners.is_empty() || ending.winners.contains(&seat);
            game.ending.iter().all(|ending| !self.barred(Some(number)).into_iter().any(|seat| shares(ending, seat)))
        };
        let games = (1..).zip(&self.games).filter(|&(number, game)| open && waits(game) && can_stand(number, game));
        games.map(|(number, _)| number).collect()
    }

    /// Online, the last action may be the dealer's or the loser's, so it does not tell whose word the ending rests on.
    fn is_other_side(&self, seat: Seat, ending: &Ending, play: Option<&Play>) -> bool {
        let player = Some(self.player(seat));
        match (play.filter(|play| play.setup.is_dealt() && !ending.declared), &ending.winners[..]) {
            (None, _) => ending.entered_by != player,
            (Some(_), [winner]) if *winner == seat => false,
            (Some(_), [_]) if self.terms.players.len() == 2 => true,
            (Some(play), _) => self.last_adjuster(play) != player,
        }
    }

    /// The reports that nobody has agreed to yet, less those by or for someone who has been put out since.
    pub fn standing_reports(&self) -> impl Iterator<Item = (&Seat, &MatchResult)> {
        self.reports.iter().filter(|&(&seat, result)| {
            !self.has_left(Party::Player(seat)) && self.require_unbarred(&result.winners, None).is_ok()
        })
    }

    /// The reported result that this party's word would make stand.
    pub fn report_to_confirm(&self, party: Party) -> Option<&MatchResult> {
        let mut others =
            self.standing_reports().filter(|(seat, _)| party != Party::Player(**seat)).map(|(_, result)| result);
        let agreed =
            others.next().filter(|first| party != Party::Spectator && others.all(|other| other.same_score(first)));
        agreed.filter(|result| result.includes(&self.tally(false).0))
    }

    /// When something was last entered that is waiting for the other side, unless it is in dispute.
    pub fn unanswered_since(&self) -> Option<Time> {
        let staff = Party::Staff(super::Role::Organizer);
        let games_wait = self.standing_reports().next().is_none()
            && self.current_game().is_none()
            && !self.games_to_confirm(staff).is_empty();
        let mut calls = self.calls.iter().filter(|call| !call.withdrawn);
        let disputed = calls.any(|call| call.is_open() || call.stamp.number > self.version);
        ((self.report_to_confirm(staff).is_some() || games_wait) && !disputed).then_some(self.changed_at)
    }

    pub(super) fn game_winners(&self, winners: &[Seat]) -> Result<Vec<Seat>, Refusal> {
        let seated: Vec<Seat> = self.terms.seats().filter(|seat| winners.contains(seat)).collect();
        require(seated.len() == winners.len(), Refusal::Invalid, "Name each winner once, by a seat of this match.")?;
        Ok(seated)
    }

    pub(super) fn report_game(&self, game: usize, winners: &[Seat], given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let (mut winners, barred) = (self.game_winners(winners)?, self.barred(Some(game)));
        // Those who are out share no draw.
        if winners.is_empty() && !barred.is_empty() {
            winners.extend(self.terms.seats().filter(|seat| !barred.contains(seat)));
        }
        self.require_unbarred(&winners, Some(game))?;
        self.require_undecided()?;
        let reported = self.game(game).and_then(|game| game.ending.as_ref()).filter(|ending| !ending.confirmed);
        let theirs = self.games_to_confirm(given.party).contains(&game);
        match reported {
            Some(ending) if theirs && ending.winners == winners => return Ok(vec![Event::GameConfirmed { game }]),
            Some(_) if theirs && !given.party.is_staff() => {
                return Ok(self.disagreement(Some(game)).into_iter().collect());
            }
            Some(ending) => require(
                ending.declared,
                Refusal::NotNow,
                "This game was recorded to its end. A judge can change its result.",
            )?,
            None => {
                self.require_current(game)?;
                let online = "This game is being played online. Play it out, concede it, or call a judge.";
                require(given.party.is_staff() || !self.is_bound_online(game), Refusal::NotNow, online)?;
            }
        }
        let mut won = self.tally(false).0;
        if let ([winner], None) = (&winners[..], reported) {
            won[winner.index()] += 1;
        }
        let denies_report =
            !given.party.is_staff() && self.report_to_confirm(given.party).is_some_and(|result| !result.includes(&won));
        let mut events = vec![Event::GameReported { game, winners }];
        events.extend(self.disagreement(Some(game)).filter(|_| denies_report));
        events.extend(given.party.is_staff().then_some(Event::GameConfirmed { game }));
        Ok(events)
    }

    /// Only a ruling can give a result that has no room for the games which already count.
    pub fn leaves_out_a_game(&self, result: &MatchResult) -> bool {
        !result.includes(&self.tally(true).0)
    }

    pub(super) fn report_result(&self, score: &Score, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let result = self.terms.result_of(score)?;
        self.require_unbarred(&result.winners, None)?;
        self.require_undecided()?;
        if self.leaves_out_a_game(&result) {
            let settled = self.tally(true).0.iter().map(u8::to_string).collect::<Vec<_>>().join("–");
            return Err(Refusal::Invalid(format!(
                "That score leaves out a game: those that were confirmed, or given by a penalty, already make it \
                 {settled}. A judge can change a game's result."
            )));
        }
        let Party::Player(seat) = given.party else { return Ok(vec![Event::ResultDeclared { result }]) };
        let by_staff = matches!(result.reason, Reason::NoShow | Reason::Penalty | Reason::DoubleLoss);
        require(
            !by_staff,
            Refusal::Forbidden,
            "Only staff enter a no-show, a penalty or a double loss. Call a judge.",
        )?;
        let mut others = self.standing_reports().filter(|(other, _)| **other != seat).peekable();
        if others.peek().is_none() {
            let denies_games = !result.includes(&self.tally(false).0) && !self.games_to_confirm(given.party).is_empty();
            Ok([Event::ResultReported { seat, result }]
                .into_iter()
                .chain(self.disagreement(None).filter(|_| denies_games))
                .collect())
        } else if others.all(|(_, other)| other.same_score(&result)) {
            Ok(vec![Event::ResultDeclared { result }])
        } else {
            Ok([Event::ResultReported { seat, result }].into_iter().chain(self.disagreement(None)).collect())
        }
    }

    /// A judge call, unless one is already waiting.
    fn disagreement(&self, game: Option<usize>) -> Option<Event> {
        self.open_calls().next().is_none().then_some(Event::ReportsDisagreed { game })
    }

    pub(super) fn confirm(&self, version: Option<EventNumber>, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        self.require_undecided()?;
        let unchanged = version.is_none_or(|seen| seen == self.version);
        require(
            unchanged,
            Refusal::NotNow,
            "What was entered has changed since you saw it. Check it again before confirming.",
        )?;
        let events: Vec<Event> = match self.report_to_confirm(given.party) {
            Some(result) => vec![Event::ResultDeclared { result: result.clone() }],
            None => self.games_to_confirm(given.party).into_iter().map(|game| Event::GameConfirmed { game }).collect(),
        };
        require(
            !events.is_empty(),
            Refusal::NotNow,
            "Nothing is waiting for your confirmation. Nobody confirms their own entry.",
        )?;
        Ok(events)
    }

    pub(super) fn forfeit(&self, seats: &[Seat], reason: Reason, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let own =
            matches!((given.party, seats), (Party::Player(me), &[seat]) if me == seat && reason == Reason::Conceded);
        require(
            own || given.party.is_staff(),
            Refusal::Forbidden,
            "Only staff can do that. A player concedes for themselves.",
        )?;
        require(
            seats.iter().all(|seat| seat.index() < self.terms.players.len()),
            Refusal::Invalid,
            "This match has no such seat.",
        )?;
        self.require_undecided()?;
        if let Some(result) = self.forfeited_by(&[self.barred(None), seats.to_vec()].concat(), reason) {
            return Ok(vec![Event::ResultDeclared { result }]);
        }
        require(
            (self.terms.online.required || given.party.is_staff()) && !self.goes_on_without(seats),
            Refusal::NotNow,
            "The others at the table play on. Report the winner when they have finished.",
        )?;
        Ok(vec![Event::SeatsRetired { seats: seats.to_vec(), reason }])
    }

    /// The result once these seats have gone, unless several others are left to play on.
    pub(super) fn forfeited_by(&self, seats: &[Seat], reason: Reason) -> Option<MatchResult> {
        let (mut wins, draws) = self.tally(true);
        let winners: Vec<Seat> = self.terms.seats().filter(|seat| !seats.contains(seat)).collect();
        winners.iter().for_each(|winner| wins[winner.index()] = self.terms.wins_needed());
        let reason = if winners.is_empty() && reason != Reason::NoShow { Reason::DoubleLoss } else { reason };
        (winners.len() < 2).then_some(MatchResult { wins, draws, winners, reason })
    }

    pub(super) fn call_time(&self, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        self.require_undecided()?;
        require(!self.time_called, Refusal::NotNow, "Time has already been called at this table.")?;
        require(self.is_out_of_time(given) || given.party.is_staff(), Refusal::NotNow, "The clock is still running.")?;
        // Between games the call would itself settle the match, which no player does alone.
        let under_way = self.current_game().and_then(|game| self.play(game)).is_some();
        require(
            under_way || (given.party.is_staff() && !self.games.is_empty()),
            Refusal::NotNow,
            "No game is being recorded here. Finish the extra turns, then report the score.",
        )?;
        Ok(vec![Event::TimeCalled {}])
    }
}
