//! The one way in which the ledger is written: lock, decide, append and project, in one transaction.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use sqlx::{PgConnection, Postgres, Transaction};
use uuid::Uuid;

use super::cache::Folded;
use super::load::{Access, State};
use super::{App, Failure, Outcome, Receipt};
use crate::accounts::random;
use crate::common::{MatchId, PersonId, Stamp, Time, TournamentId, Viewer};
use crate::ledger::chain::{Head, Link};
use crate::ledger::retries::{self, Key};
use crate::ledger::signing::SecretKey;
use crate::ledger::store::{self, Kind, Stream};
use crate::matches::{self, Match, Refusal, require};
use crate::tournament::{self, Tournament};
use crate::views::Consequences;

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
    pub(super) fn key(&self) -> Option<Key<'_>> {
        Some(Key { caller: self.viewer.id?, key: &self.retry.as_ref()?.key })
    }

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

/// The event that a receipt is for.
pub(super) type Mark = (Uuid, Head);

/// A stream that this transaction has locked or made.
pub(super) struct Held<S> {
    pub before: Option<Folded<S>>,
    pub now: Folded<S>,
}

impl<S: Clone> Held<S> {
    fn locked(now: Folded<S>) -> Self {
        Self { before: Some(now.clone()), now }
    }

    pub fn before(&self) -> Option<&S> {
        self.before.as_ref().map(|before| &*before.state)
    }

    pub fn has_grown(&self) -> bool {
        self.before.as_ref().is_none_or(|before| before.stream.head != self.now.stream.head)
    }
}

/// One transaction. Lock the tournament before any match: then only its holder ever waits for a second lock.
pub struct Work<'a> {
    pub app: &'a App,
    pub(super) transaction: Transaction<'static, Postgres>,
    /// Postgres's time.
    pub now: Time,
    pub(super) key: Arc<SecretKey>,
    pub(super) tournament: Option<Held<Tournament>>,
    /// The tournaments that have been read without their lock.
    unlocked: HashMap<TournamentId, Arc<Tournament>>,
    pub(super) matches: IndexMap<MatchId, Held<Match>>,
    pub(super) links: Vec<Link>,
    /// The locked tournament's statistics are out of date as a whole.
    pub(super) recounts: bool,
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
    let key = work.key.clone();
    work.is_keyed = caller.key().is_some();
    if let Some(earlier) = work.claim_keys(&[caller]).await?.pop().flatten() {
        return earlier.map(|(stream, head)| key.receipt(stream, head));
    }
    let stream = task(&mut work).await?;
    let mark = work.mark(stream)?;
    work.commit(&[(caller, Some(mark))]).await?;
    Ok(key.receipt(stream, mark.1))
}

/// Runs `task` as [`execute`] would, and keeps nothing.
pub async fn rehearse<T>(app: &App, task: impl AsyncFnOnce(&mut Work) -> Outcome<T>) -> Outcome<T> {
    let mut work = Work::begin(app).await?;
    let seen = task(&mut work).await;
    work.transaction.rollback().await?;
    seen
}

impl<'a> Work<'a> {
    pub(super) async fn begin(app: &'a App) -> Outcome<Self> {
        let mut transaction = app.begin().await?;
        let (now, key) = store::now_and_key(&mut transaction).await?;
        Ok(Self {
            app,
            transaction,
            now,
            key: Arc::new(key),
            tournament: None,
            unlocked: HashMap::new(),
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

    /// Claims the callers' keys. One that has been used gives the answer to its command, which must not be run.
    pub(super) async fn claim_keys(&mut self, callers: &[&Caller]) -> Outcome<Vec<Option<Outcome<Mark>>>> {
        let keyed: Vec<_> = callers
            .iter()
            .map(|caller| caller.key().zip(caller.retry.as_ref().map(|retry| retry.fingerprint)))
            .collect();
        let mut uses =
            retries::claim(self.db(), &keyed.iter().flatten().copied().collect::<Vec<_>>()).await?.into_iter();
        let answers = keyed.into_iter().map(|keyed| {
            let (fingerprint, first) = (keyed?.1, uses.next()??);
            let other = || Failure::invalid("That Idempotency-Key was used for a different request.");
            Some((first.fingerprint == fingerprint).then_some((first.stream, first.head)).ok_or_else(other))
        });
        Ok(answers.collect())
    }

    /// Where the command that has just been carried out ended.
    pub(super) fn mark(&self, stream: Uuid) -> Outcome<Mark> {
        let head = self.already.or_else(|| Some(self.streams().find(|held| held.id == stream)?.head));
        Ok((stream, head.ok_or_else(|| anyhow::anyhow!("the receipt's stream was never locked"))?))
    }

    /// The tournament as it stands, whether or not it is locked.
    pub(super) async fn read_tournament(&mut self, id: TournamentId) -> Outcome<Arc<Tournament>> {
        if let Some(known) = self.tournament.as_ref().map(|held| &held.now.state).or(self.unlocked.get(&id)) {
            return Ok(known.clone());
        }
        let tournament = self.app.load::<Tournament>(&mut self.transaction, id.0, Access::Read).await?.state;
        Ok(self.unlocked.entry(id).or_insert(tournament).clone())
    }

    /// Locks those of these matches that are sound, and that nobody else holds.
    pub(super) async fn lock_free_matches(&mut self, ids: &[Uuid]) -> Outcome<()> {
        let wanted: Vec<Uuid> = ids.iter().copied().filter(|&id| !self.matches.contains_key(&MatchId(id))).collect();
        for found in store::lock_free(self.db(), Kind::Match, &wanted).await? {
            let id = found.0.id;
            match self.app.catch_up(&mut self.transaction, found, self.app.shelved(id)).await {
                Err(Failure::Damaged(_)) => {}
                now => drop(self.matches.insert(MatchId(id), Held::locked(now?))),
            }
        }
        Ok(())
    }

    pub async fn lock_tournament(&mut self, id: TournamentId) -> Outcome<Arc<Tournament>> {
        if self.tournament.is_none() {
            let now = self.app.load(&mut self.transaction, id.0, Access::Lock).await?;
            self.tournament = Some(Held::locked(now));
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
            self.matches.insert(id, Held::locked(now));
        }
        Ok(self.matches[&id].now.clone())
    }

    /// What this transaction has done so far, by a ruling in this match or in none.
    pub(super) fn consequences(&self, ruled: Option<MatchId>) -> Consequences {
        let was = |held: &Held<Match>| held.before().map(|before| (before.id, before.version));
        let is_voided =
            |held: &&Held<Match>| held.now.state.voided && held.before().is_some_and(|before| !before.voided);
        let ruled = ruled.and_then(|id| self.matches.get(&id)).filter(|held| held.has_grown());
        Consequences {
            record: ruled.map(|held| held.now.state.clone()),
            ruled: ruled.and_then(was),
            tournament: self.tournament().ok(),
            voided: self.matches.values().filter(is_voided).filter_map(was).collect(),
        }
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

    pub(super) fn streams(&self) -> impl Iterator<Item = Stream> {
        self.tournament.iter().map(|held| held.now.stream).chain(self.matches.values().map(|held| held.now.stream))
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
