//! The one way in which the ledger is written: lock, decide, append and project, in one transaction.

use std::sync::Arc;

use indexmap::IndexMap;
use sqlx::{PgConnection, Postgres, Transaction};
use uuid::Uuid;

use super::load::{Access, Folded, State};
use super::{App, Failure, Outcome, Receipt};
use crate::accounts::random;
use crate::common::{EventNumber, MatchId, PersonId, Stamp, Time, TournamentId, Viewer};
use crate::ledger::chain::{Head, Link};
use crate::ledger::store::{self, Stream};
use crate::matches::{self, Match, Refusal, require};
use crate::queries;
use crate::tournament::{self, Tournament};
use crate::views::{MatchDigest, News};

/// Who sends a command.
#[derive(Debug, Clone, Default)]
pub struct Caller {
    pub viewer: Viewer,
    pub retry: Option<Retry>,
}

/// An idempotency key, and a digest of the request that carries it.
#[derive(Debug, Clone)]
pub struct Retry {
    pub key: String,
    pub fingerprint: [u8; 32],
}

impl Retry {
    pub fn new(key: &str, fingerprint: [u8; 32]) -> Outcome<Self> {
        let fits = (1..=200).contains(&key.len()) && key.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
        require(fits, Refusal::Invalid, "An Idempotency-Key has 1 to 200 ASCII characters.")?;
        Ok(Self { key: key.to_owned(), fingerprint })
    }
}

impl Caller {
    pub fn person(&self) -> Outcome<PersonId> {
        self.viewer.id.ok_or(Failure::SIGN_IN)
    }

    pub fn account(&self) -> Outcome<PersonId> {
        let person = self.person()?;
        require(
            self.viewer.has_account,
            Refusal::Forbidden,
            "That takes an account. A guest can only play their own entry.",
        )?;
        Ok(person)
    }
}

impl From<Viewer> for Caller {
    fn from(viewer: Viewer) -> Self {
        Self { viewer, retry: None }
    }
}

/// A stream that this transaction has locked or made.
struct Held<S> {
    before: Option<Folded<S>>,
    now: Folded<S>,
}

impl<S> Held<S> {
    fn has_grown(&self) -> bool {
        self.before.as_ref().is_none_or(|before| before.stream.head != self.now.stream.head)
    }
}

/// One transaction. Lock the tournament before any match: then only its holder ever waits for a second lock.
pub struct Work<'a> {
    pub app: &'a App,
    transaction: Transaction<'static, Postgres>,
    /// Postgres's time.
    pub now: Time,
    tournament: Option<Held<Tournament>>,
    matches: IndexMap<MatchId, Held<Match>>,
    links: Vec<Link>,
    /// The locked tournament's statistics are out of date as a whole.
    recounts: bool,
    /// The command carries an idempotency key.
    pub is_keyed: bool,
    /// The earlier event that the receipt is for, where the command turned out to be in the record already.
    pub already: Option<Head>,
}

/// Runs `task`, which returns the stream that the receipt is for, and commits what it appended.
pub async fn execute(
    app: &App,
    caller: &Caller,
    task: impl AsyncFnOnce(&mut Work) -> Outcome<Uuid>,
) -> Outcome<Receipt> {
    let mut work = Work::begin(app).await?;
    let key = store::current_key(work.db()).await?;
    let retry = caller.viewer.id.zip(caller.retry.as_ref());
    work.is_keyed = retry.is_some();
    if let Some((person, retry)) = retry
        && let Some(first) = store::claim_key(work.db(), person, &retry.key, &retry.fingerprint).await?
    {
        require(
            first.fingerprint == retry.fingerprint,
            Refusal::Invalid,
            "That Idempotency-Key was used for a different request.",
        )?;
        return Ok(key.receipt(first.stream, first.head));
    }
    let stream = task(&mut work).await?;
    let head = work.already.or_else(|| Some(work.streams().find(|held| held.id == stream)?.head));
    let head = head.ok_or_else(|| anyhow::anyhow!("the receipt's stream was never locked"))?;
    if let Some((person, retry)) = retry {
        store::point_key(work.db(), person, &retry.key, stream, head.number).await?;
    }
    work.commit().await?;
    Ok(key.receipt(stream, head))
}

/// Runs `task` as [`execute`] would, and keeps nothing.
pub async fn rehearse<T>(app: &App, task: impl AsyncFnOnce(&mut Work) -> Outcome<T>) -> Outcome<T> {
    let mut work = Work::begin(app).await?;
    let seen = task(&mut work).await;
    work.transaction.rollback().await?;
    seen
}

impl<'a> Work<'a> {
    async fn begin(app: &'a App) -> Outcome<Self> {
        let mut transaction = app.begin().await?;
        let now = store::now(&mut transaction).await?;
        Ok(Self {
            app,
            transaction,
            now,
            tournament: None,
            matches: IndexMap::new(),
            links: Vec::new(),
            recounts: false,
            is_keyed: false,
            already: None,
        })
    }

    pub fn db(&mut self) -> &mut PgConnection {
        &mut self.transaction
    }

    pub async fn lock_tournament(&mut self, id: TournamentId) -> Outcome<Arc<Tournament>> {
        if self.tournament.is_none() {
            let now = self.app.load(&mut self.transaction, id.0, Access::Lock).await?;
            self.tournament = Some(Held { before: Some(Folded::clone(&now)), now });
        }
        self.tournament()
    }

    /// The locked tournament as it stands now.
    pub fn tournament(&self) -> Outcome<Arc<Tournament>> {
        Ok(self.tournament.as_ref().ok_or_else(|| anyhow::anyhow!("no tournament is locked"))?.now.state.clone())
    }

    pub async fn lock_match(&mut self, id: MatchId) -> Outcome<Folded<Match>> {
        if !self.matches.contains_key(&id) {
            let now = self.app.load(&mut self.transaction, id.0, Access::Lock).await?;
            self.matches.insert(id, Held { before: Some(Folded::clone(&now)), now });
        }
        Ok(self.matches[&id].now.clone())
    }

    /// The matches that this transaction has voided, each with the version that it had before.
    pub fn voided(&self) -> Vec<(MatchId, EventNumber)> {
        let newly = |held: &Held<Match>| {
            held.before
                .as_ref()
                .filter(|before| held.now.state.voided && !before.state.voided)
                .map(|before| (before.state.id, before.state.version))
        };
        self.matches.values().filter_map(newly).collect()
    }

    pub fn create_tournament(&mut self, actor: PersonId, event: tournament::Event) -> Outcome<TournamentId> {
        let id = Uuid::now_v7();
        self.tournament = Some(self.create(id, Some(actor), event)?);
        Ok(TournamentId(id))
    }

    pub fn open_match(&mut self, id: MatchId, actor: Option<PersonId>, terms: matches::Terms) -> Outcome<()> {
        let held = self.create(id.0, actor, matches::Event::MatchOpened(terms))?;
        self.matches.insert(id, held);
        Ok(())
    }

    pub async fn append_to_match(
        &mut self,
        id: MatchId,
        actor: Option<PersonId>,
        events: Vec<matches::Event>,
    ) -> Outcome<()> {
        self.lock_match(id).await?;
        for event in events {
            let sets = self.app.sets_for::<Match>(&mut self.transaction, &event).await?;
            self.links.push(extend(&mut self.matches[&id].now, self.now, actor, event, &sets)?);
        }
        Ok(())
    }

    /// Appends to the locked tournament alone. [`Work::record`] also brings its matches into line.
    pub fn append_to_tournament(&mut self, actor: Option<PersonId>, event: tournament::Event) -> Outcome<()> {
        let held = self.tournament.as_mut().ok_or_else(|| anyhow::anyhow!("no tournament is locked"))?;
        self.recounts |= held.now.state.is_recounted_after(&event);
        self.links.push(extend(&mut held.now, self.now, actor, event, &matches::CardSets::new())?);
        Ok(())
    }

    /// Folds the locked streams afresh, after text has been deleted from them and before anything is appended.
    pub async fn forget_text(&mut self) -> Outcome<()> {
        if let Some(held) = &mut self.tournament {
            held.now = self.app.fold(&mut self.transaction, held.now.stream, None).await?;
        }
        for held in self.matches.values_mut() {
            held.now = self.app.fold(&mut self.transaction, held.now.stream, None).await?;
        }
        Ok(())
    }

    fn create<S: State>(&mut self, id: Uuid, actor: Option<PersonId>, event: S::Event) -> Outcome<Held<S>> {
        let link = Link::forge(id, Head::default(), self.now, actor, &event, random).map_err(anyhow::Error::from)?;
        let state =
            S::first(id, Stamp { number: link.number, at: self.now, actor }, event).map_err(anyhow::Error::msg)?;
        let stream = Stream { id, kind: S::KIND, head: link.head(), at: self.now };
        self.links.push(link);
        Ok(Held { before: None, now: Folded { state: Arc::new(state), stream } })
    }

    fn streams(&self) -> impl Iterator<Item = Stream> {
        self.tournament.iter().map(|held| held.now.stream).chain(self.matches.values().map(|held| held.now.stream))
    }

    /// Puts in the outbox what webhooks are told of. A result comes before the matches that it opens.
    async fn post_news(&mut self) -> Outcome<()> {
        let of_match =
            |held: &Held<Match>| News::of_match(held.before.as_ref().map(|before| &*before.state), &held.now.state);
        let of_round = |held: &Held<Tournament>| News::of_tournament(&held.before.as_ref()?.state, &held.now.state);
        let locked = self.tournament.as_ref().map(|held| held.now.state.id);
        let Some(id) = locked.or_else(|| self.matches.values().find_map(|held| held.now.state.terms.tournament)) else {
            return Ok(());
        };
        let news: Vec<News> =
            self.matches.values().flat_map(of_match).chain(self.tournament.as_ref().and_then(of_round)).collect();
        if !news.is_empty() {
            queries::webhooks::post(&mut self.transaction, id, &news).await?;
        }
        Ok(())
    }

    async fn commit(mut self) -> Outcome<()> {
        self.matches.retain(|_, held| held.has_grown());
        self.tournament.take_if(|held| !held.has_grown());
        let streams: Vec<Stream> = self.streams().collect();
        store::append(&mut self.transaction, &streams, &self.links).await?;
        let changed = |held: &Held<Match>| {
            let digest = MatchDigest::of(&held.now.state);
            held.before.as_ref().is_none_or(|before| MatchDigest::of(&before.state) != digest).then_some(digest)
        };
        let digests: Vec<MatchDigest> = self.matches.values().filter_map(changed).collect();
        queries::matches::project(&mut self.transaction, &digests).await?;
        let counted = digests.iter().filter(|digest| digest.finished.is_some()).map(|digest| digest.id.0);
        let recounted = self.tournament.iter().filter(|_| self.recounts).map(|held| held.now.stream.id);
        queries::statistics::outdate(&mut self.transaction, &counted.chain(recounted).collect::<Vec<_>>()).await?;
        let moved = |held: &Held<Match>| {
            let deadline = held.now.state.deadline();
            (held.before.as_ref().and_then(|before| before.state.deadline()) != deadline)
                .then_some((held.now.state.id, deadline))
        };
        queries::clocks::project(&mut self.transaction, &self.matches.values().filter_map(moved).collect::<Vec<_>>())
            .await?;
        if let Some(held) = &self.tournament {
            queries::tournaments::project(
                &mut self.transaction,
                held.before.as_ref().map(|before| &*before.state),
                &held.now.state,
            )
            .await?;
        }
        self.post_news().await?;
        self.transaction.commit().await?;
        self.tournament.iter().for_each(|held| self.app.shelve(&held.now));
        self.matches.values().for_each(|held| self.app.shelve(&held.now));
        // A call or a report changes the staff's pages without any event in the tournament's own stream.
        let desks = digests.iter().filter_map(|digest| digest.tournament).map(|tournament| tournament.0);
        // And a new clock changes each open match's page without any event in the match's.
        let tables = self.tournament.iter().filter_map(|held| Some((held.before.as_ref()?, &held.now))).flat_map(
            |(before, now)| {
                let retimed = before
                    .state
                    .pairings
                    .iter()
                    .zip(&now.state.pairings)
                    .filter(|(before, now)| before.ends != now.ends);
                retimed.filter_map(|(_, now)| Some(now.match_id?.0))
            },
        );
        self.app.live.announce(streams.iter().map(|stream| stream.id).chain(desks).chain(tables));
        Ok(())
    }
}

fn extend<S: State>(
    folded: &mut Folded<S>,
    now: Time,
    actor: Option<PersonId>,
    event: S::Event,
    sets: &matches::CardSets,
) -> Outcome<Link> {
    let at = now.max(folded.stream.at);
    let link =
        Link::forge(folded.stream.id, folded.stream.head, at, actor, &event, random).map_err(anyhow::Error::from)?;
    Arc::make_mut(&mut folded.state)
        .next(Stamp { number: link.number, at, actor }, event, sets)
        .map_err(anyhow::Error::msg)?;
    (folded.stream.head, folded.stream.at) = (link.head(), at);
    Ok(link)
}
