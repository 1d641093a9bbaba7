//! Commands on different matches that share one transaction and one commit. One's refusal fails no other.

use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;

use super::execute::{Mark, Work};
use super::matches::Reach;
use super::{App, Caller, Failure, Outcome, Receipt};
use crate::common::{MatchId, TournamentId};
use crate::ledger::signing::SecretKey;
use crate::matches::Command;

#[derive(Clone)]
pub struct Ask {
    pub caller: Caller,
    pub id: MatchId,
    pub command: Arc<Command>,
    pub reach: Reach,
}

/// `None` if nothing was done, and the command must be run by itself.
pub type Answer = Option<Outcome<(Mark, Arc<SecretKey>)>>;

/// `tournament` is the one to lock first.
pub async fn carry_out(app: &App, tournament: Option<TournamentId>, ask: Ask) -> Outcome<Option<Receipt>> {
    let lane = app.lanes.commands.open().get_or_insert(tournament, Default::default).clone();
    let serve = async move |app: App, asks: Vec<Ask>| match all(&app, tournament, &asks).await {
        // Nothing was kept, and each finds out alone whether it was to blame.
        Err(failure) if !failure.is_outage() => Ok(asks.iter().map(|_| None).collect()),
        answers => answers,
    };
    // Signed here and not in the batch, which the next is waiting for.
    Ok(lane.join(app, ask, serve).await?.transpose()?.map(|((stream, head), key)| key.receipt(stream, head)))
}

async fn all(app: &App, tournament: Option<TournamentId>, asks: &[Ask]) -> Outcome<Vec<Answer>> {
    let (mut matches, mut keys) = (HashSet::new(), HashSet::new());
    let mut is_first = |ask: &Ask| {
        matches.insert(ask.id) && ask.caller.key().is_none_or(|key| keys.insert((key.caller, key.key.to_owned())))
    };
    let (places, taken): (Vec<usize>, Vec<&Ask>) = asks.iter().enumerate().filter(|(_, ask)| is_first(ask)).unzip();
    let mut work = Work::begin(app).await?;
    let earlier = work.claim_keys(&taken.iter().map(|ask| &ask.caller).collect::<Vec<_>>()).await?;
    if let Some(id) = tournament {
        work.lock_tournament(id).await?;
    }
    work.lock_free_matches(&taken.iter().map(|ask| ask.id.0).collect::<Vec<_>>()).await?;
    let (mut answers, mut claimed): (Vec<Answer>, _) = (asks.iter().map(|_| None).collect(), Vec::new());
    for ((place, ask), earlier) in places.into_iter().zip(taken).zip(earlier) {
        let is_retry = earlier.is_some();
        let outcome = if is_retry { earlier } else { work.attempt(ask).await? };
        claimed
            .extend((!is_retry).then(|| (&ask.caller, outcome.as_ref().and_then(|done| done.as_ref().ok().copied()))));
        answers[place] = outcome.map(|outcome| outcome.map(|mark| (mark, work.key.clone())));
    }
    work.commit(&claimed).await.map(|()| answers)
}

impl Work<'_> {
    /// Carries a command out, or leaves no trace of it. `None` if its match is not held.
    async fn attempt(&mut self, Ask { caller, id, command, reach }: &Ask) -> Outcome<Option<Outcome<Mark>>> {
        let Some(before) = self.matches.get(id).map(|held| held.now.clone()) else { return Ok(None) };
        let appended = self.links.len();
        (self.is_keyed, self.already) = (caller.key().is_some(), None);
        let outcome = AssertUnwindSafe(self.carry_out(&caller.viewer, *id, command, *reach)).catch_unwind().await;
        match outcome.map_err(|_| anyhow::anyhow!("a command panicked"))? {
            Ok(()) => Ok(Some(self.mark(id.0))),
            Err(failure @ Failure::Database(_)) => Err(failure),
            Err(failure) if self.links[appended..].iter().any(|link| link.stream != id.0) => Err(failure),
            Err(failure) => {
                self.links.truncate(appended);
                self.matches[id].now = before;
                Ok(Some(Err(failure)))
            }
        }
    }
}
