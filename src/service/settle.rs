//! Keeping a tournament and its matches in step, within one transaction.

use uuid::Uuid;

use super::Outcome;
use super::execute::Work;
use crate::common::{MatchId, PersonId, Viewer};
use crate::matches::{self, Command, Conditions, Party, Role};
use crate::tournament::Event;
use crate::views::conditions;

pub fn new_match() -> MatchId {
    MatchId(Uuid::now_v7())
}

impl Work<'_> {
    /// Appends to the locked tournament, opening and voiding the matches that the events name.
    pub async fn record(&mut self, actor: Option<PersonId>, events: Vec<Event>) -> Outcome<()> {
        for event in events {
            let (opened, voided) = match &event {
                Event::RoundPublished { matches } => (matches.clone(), None),
                Event::SlotPaired { r#match, .. } | Event::MatchReplaced { by: r#match, .. } => (vec![*r#match], None),
                Event::MatchVoided { r#match } => (Vec::new(), Some(*r#match)),
                _ => (Vec::new(), None),
            };
            match event {
                Event::ClockRestarted {} => self.restart_ready_clocks(actor).await?,
                Event::PlayerReturned { player } => self.seat_again(actor, player).await?,
                _ => {}
            }
            self.append_to_tournament(actor, event)?;
            for id in opened {
                let tournament = self.tournament()?;
                let pairing = tournament.pairing(id).ok_or_else(|| anyhow::anyhow!("match {id} has no table"))?;
                self.open_match(id, None, tournament.terms_of(pairing))?;
            }
            if let Some(id) = voided {
                self.append_to_match(id, actor, vec![matches::Event::MatchVoided {}]).await?;
                self.record_head(id, None).await?;
            }
        }
        Ok(())
    }

    async fn seat_again(&mut self, actor: Option<PersonId>, player: PersonId) -> Outcome<()> {
        let tournament = self.tournament()?;
        for id in tournament.open_pairings().filter(|pairing| pairing.seats(player)).filter_map(|at| at.match_id) {
            if let Some(event) = self.lock_match(id).await?.state.seat_again(player) {
                self.append_to_match(id, actor, vec![event]).await?;
            }
        }
        Ok(())
    }

    /// Notes a match's head, result and no-shows in the locked tournament. True if the result changed.
    pub async fn record_head(&mut self, id: MatchId, actor: Option<PersonId>) -> Outcome<bool> {
        let folded = self.lock_match(id).await?;
        let (head, result) = (folded.stream.head, folded.state.result());
        let changed = self.tournament()?.pairing(id).is_some_and(|pairing| pairing.result != result);
        let mut events = self.tournament()?.note_no_shows(id, &folded.state.no_shows());
        events.extend(self.tournament()?.record(id, result, head.number, head.hash.to_string()));
        Box::pin(self.record(actor, events)).await?;
        Ok(changed)
    }

    /// Does all that follows by itself: winners move on, penalties are served, those who have left forfeit, and a bracket ends.
    pub async fn settle(&mut self, mut result_changed: bool) -> Outcome<()> {
        loop {
            let duties = self.tournament()?.duties(&new_match);
            self.record(None, duties).await?;
            let mut decided = self.serve_penalties().await?;
            result_changed |= decided;
            for (id, seats, reason) in self.tournament()?.forfeits() {
                if !self.lock_match(id).await?.state.goes_on_without(&seats) {
                    self.decide_as_server(id, None, &Command::Forfeit { seats, reason }).await?;
                    result_changed |= self.record_head(id, None).await?;
                    decided = true;
                }
            }
            if !decided {
                break;
            }
        }
        if result_changed && self.tournament()?.has_played_out() {
            self.append_to_tournament(None, Event::TournamentFinished {})?;
        }
        Ok(())
    }

    /// Carries out a command on a match of the locked tournament, on the server's own authority.
    pub async fn decide_as_server(&mut self, id: MatchId, actor: Option<PersonId>, command: &Command) -> Outcome<()> {
        self.lock_match(id).await?;
        self.credit_outage(id).await?;
        let (record, tournament) = (self.lock_match(id).await?.state, self.tournament()?);
        let cards = self.app.card_set(self.db(), &tournament.plan.cards).await?;
        let given = Conditions {
            party: Party::Staff(Role::Organizer),
            ..conditions(&record, Some(&tournament), &Viewer::default(), cards, self.now)
        };
        let events = record.decide(command, &given)?;
        self.append_to_match(id, actor, events).await?;
        self.do_duties(id, &given).await
    }
}
