//! Ending a transaction: its events, the rows derived from them and its news, and after the commit its notices.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::execute::{Held, Mark, Work};
use super::{Caller, Outcome};
use crate::common::TournamentId;
use crate::ledger::retries;
use crate::ledger::store::{self, Stream};
use crate::matches::Match;
use crate::queries;
use crate::tournament::Tournament;
use crate::views::{MatchDigest, News};

impl Work<'_> {
    /// `claimed` holds each caller whose key was claimed, and where their command ended unless it was refused.
    pub(super) async fn commit(mut self, claimed: &[(&Caller, Option<Mark>)]) -> Outcome<()> {
        let mut keys = Vec::new();
        for (caller, mark) in claimed {
            keys.extend(caller.key().map(|key| (key, mark.map(|(stream, head)| (stream, head.number)))));
        }
        retries::settle(&mut self.transaction, &keys).await?;
        self.matches.retain(|_, held| held.has_grown());
        self.tournament.take_if(|held| !held.has_grown());
        let streams: Vec<Stream> = self.streams().collect();
        store::append(&mut self.transaction, &streams, &self.links).await?;
        let digests = self.project().await?;
        self.post_news().await?;
        // Whatever went wrong, the commit may have been made, as when the connection is lost.
        self.transaction.commit().await.map_err(|error| sqlx::Error::Io(std::io::Error::other(error)))?;
        self.tournament.iter().for_each(|held| self.app.shelve(&held.now));
        self.matches.values().for_each(|held| self.app.shelve(&held.now));
        // A call or a report changes the staff's pages without any event in the tournament's own stream.
        let desks = digests.iter().filter_map(|digest| digest.tournament).map(|tournament| tournament.0);
        let tables = self.tournament.iter().flat_map(retimed);
        self.app.live.announce(streams.iter().map(|stream| stream.id).chain(desks).chain(tables));
        Ok(())
    }

    /// Brings the derived rows into line, and returns the matches' digests that changed.
    async fn project(&mut self) -> Outcome<Vec<MatchDigest>> {
        let changed = |held: &Held<Match>| {
            let digest = MatchDigest::of(&held.now.state);
            held.before().is_none_or(|before| MatchDigest::of(before) != digest).then_some(digest)
        };
        let digests: Vec<MatchDigest> = self.matches.values().filter_map(changed).collect();
        queries::matches::project(&mut self.transaction, &digests).await?;
        let counted = digests.iter().filter(|digest| digest.finished.is_some()).map(|digest| digest.id.0);
        let recounted = self.tournament.iter().filter(|_| self.recounts).map(|held| held.now.stream.id);
        queries::statistics::outdate(&mut self.transaction, &counted.chain(recounted).collect::<Vec<_>>()).await?;
        let moved = |held: &Held<Match>| {
            let deadline = held.now.state.deadline();
            (held.before().and_then(Match::deadline) != deadline).then_some((held.now.state.id, deadline))
        };
        let deadlines: Vec<_> = self.matches.values().filter_map(moved).collect();
        queries::clocks::project(&mut self.transaction, &deadlines).await?;
        if let Some(held) = &self.tournament {
            queries::tournaments::project(&mut self.transaction, held.before(), &held.now.state).await?;
        }
        Ok(digests)
    }

    /// Puts in the outbox what webhooks are told of. A result comes before the matches that it opens.
    async fn post_news(&mut self) -> Outcome<()> {
        let mut news: BTreeMap<TournamentId, Vec<News>> = BTreeMap::new();
        for held in self.matches.values() {
            if let Some(id) = held.now.state.terms.tournament {
                news.entry(id).or_default().extend(News::of_match(held.before(), &held.now.state));
            }
        }
        if let Some(Held { before: Some(before), now }) = &self.tournament {
            news.entry(now.state.id).or_default().extend(News::of_tournament(&before.state, &now.state));
        }
        for (&id, news) in news.iter().filter(|(_, news)| !news.is_empty()) {
            queries::webhooks::post(&mut self.transaction, id, news).await?;
        }
        Ok(())
    }
}

/// A new clock changes each open match's page without any event in the match's stream.
fn retimed(held: &Held<Tournament>) -> impl Iterator<Item = Uuid> {
    let pairs = held.before().into_iter().flat_map(|before| held.now.state.pairings.touched_since(&before.pairings));
    let retimed = pairs.filter(|(before, now)| before.ends != now.ends);
    retimed.filter_map(|(_, now)| Some(now.match_id?.0))
}
