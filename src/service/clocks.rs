//! Running online time banks out with nobody connected, and crediting outages before any is charged.

use std::time::Duration;

use super::execute::{Work, execute};
use super::{App, Caller, Outcome};
use crate::common::{MatchId, PersonId, Viewer};
use crate::matches::Event;
use crate::queries::clocks;

const TICK: Duration = Duration::from_secs(1);

/// Beats, and ends the matches whose time has run out. It never returns.
pub async fn run(app: &App) {
    // Apart, so that a long sweep is not taken for an outage.
    let (outage, ended) = tokio::sync::watch::channel(());
    tokio::join!(beat(app, outage), sweep(app, ended));
}

async fn beat(app: &App, outage: tokio::sync::watch::Sender<()>) {
    loop {
        match async { Outcome::Ok(clocks::beat(&mut *app.db().await?).await?) }.await {
            Ok(true) => outage.send_replace(()),
            Ok(false) => {}
            Err(failure) => tracing::debug!(%failure, "the heartbeat was missed"),
        }
        tokio::time::sleep(2 * TICK).await;
    }
}

async fn sweep(app: &App, mut outage: tokio::sync::watch::Receiver<()>) {
    loop {
        // After an outage every running clock is credited at once, so that the players see their true time.
        let all = tokio::time::timeout(TICK, outage.changed()).await.is_ok();
        let due = async { Outcome::Ok(clocks::due(&mut *app.db().await?, all).await?) }.await;
        for id in due.unwrap_or_default() {
            if let Err(failure) = run_out(app, id).await {
                tracing::warn!(%id, %failure, "a time bank could not be looked at");
            }
        }
    }
}

async fn run_out(app: &App, id: MatchId) -> Outcome<()> {
    let server = Caller::default();
    let ended = execute(app, &server, async |work| {
        let in_tournament = work.lock_tournament_of(id).await?.is_some();
        work.credit_outage(id).await?;
        let (record, given) = work.situation(&Viewer::default(), id).await?;
        let events = record.time_out(work.now);
        if !events.is_empty() {
            work.append_to_match(id, None, events).await?;
            work.do_duties(id, &given).await?;
            if in_tournament {
                let changed = work.record_head(id, None).await?;
                work.settle(changed).await?;
            }
        }
        Ok(id.0)
    });
    ended.await.map(drop)
}

impl Work<'_> {
    /// For the tables of the locked tournament at which someone has yet to get ready.
    pub(super) async fn restart_ready_clocks(&mut self, actor: Option<PersonId>) -> Outcome<()> {
        let tournament = self.tournament()?;
        for id in tournament.open_pairings().filter(|_| tournament.plan.online).filter_map(|pairing| pairing.match_id) {
            if !self.lock_match(id).await?.state.banks.started {
                self.credit_outage(id).await?;
                self.append_to_match(id, actor, vec![Event::ClockRestarted {}]).await?;
            }
        }
        Ok(())
    }

    /// Comes before any other event of a match whose clock is running.
    pub(super) async fn credit_outage(&mut self, id: MatchId) -> Outcome<()> {
        let (record, now) = (self.lock_match(id).await?.state, self.now);
        let silent = (now - record.banks.since).num_seconds() >= clocks::LONGEST_SILENCE_SECONDS.into();
        if !silent || record.deadline().is_none() {
            return Ok(());
        }
        match clocks::outage_between(self.db(), record.banks.since, now).await? {
            ..=0 => Ok(()),
            outage => {
                self.append_to_match(id, None, vec![Event::OutageCredited { milliseconds: outage.unsigned_abs() }])
                    .await
            }
        }
    }
}
