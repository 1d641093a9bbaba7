//! Folding a stream into its state. A state is kept in memory, and brought up to the stream's head at each use.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::PgConnection;
use uuid::Uuid;

use super::cache::{Cache, Folded, States};
use super::{App, Failure, Outcome};
use crate::common::{MatchId, PersonId, Stamp, TournamentId};
use crate::ledger::chain::{Damage, Head, Link};
use crate::ledger::store::{self, Found, Kind, Stream};
use crate::matches::{self, CardSets, Match};
use crate::queries::glance::{self, Glance};
use crate::rules::{CardSet, GameKind, SetDigest};
use crate::tournament::{self, Tournament};
use crate::views::People;
use crate::{accounts, queries};

/// What a stream folds into.
pub trait State: Clone {
    type Event: Serialize + DeserializeOwned;
    const KIND: Kind;
    const NOUN: &'static str;

    fn shelf(cache: &Cache) -> &States<Self>;
    fn first(id: Uuid, stamp: Stamp, event: Self::Event) -> Result<Self, String>;
    fn next(&mut self, stamp: Stamp, event: Self::Event, sets: &CardSets) -> Result<(), String>;
    /// The card set that must be at hand to fold this event.
    fn pins(event: &Self::Event) -> Option<&SetDigest>;
    /// Whether a state that was folded before this event holds text that is now gone.
    fn erases(event: &Self::Event) -> bool;
}

impl State for Match {
    type Event = matches::Event;
    const KIND: Kind = Kind::Match;
    const NOUN: &'static str = "match";

    fn shelf(cache: &Cache) -> &States<Self> {
        &cache.matches
    }

    fn first(id: Uuid, stamp: Stamp, event: Self::Event) -> Result<Self, String> {
        Match::open(MatchId(id), stamp, event)
    }

    fn next(&mut self, stamp: Stamp, event: Self::Event, sets: &CardSets) -> Result<(), String> {
        self.apply(stamp, event, sets)
    }

    fn pins(event: &Self::Event) -> Option<&SetDigest> {
        if let matches::Event::GameBegun { cards, .. } = event { Some(cards) } else { None }
    }

    fn erases(event: &Self::Event) -> bool {
        matches!(event, matches::Event::TextErased { .. })
    }
}

impl State for Tournament {
    type Event = tournament::Event;
    const KIND: Kind = Kind::Tournament;
    const NOUN: &'static str = "tournament";

    fn shelf(cache: &Cache) -> &States<Self> {
        &cache.tournaments
    }

    fn first(id: Uuid, stamp: Stamp, event: Self::Event) -> Result<Self, String> {
        Tournament::create(TournamentId(id), stamp, event)
    }

    fn next(&mut self, stamp: Stamp, event: Self::Event, _: &CardSets) -> Result<(), String> {
        self.apply(stamp, event)
    }

    fn pins(_: &Self::Event) -> Option<&SetDigest> {
        None
    }

    fn erases(event: &Self::Event) -> bool {
        matches!(event, tournament::Event::TextErased { .. })
    }
}

#[derive(Clone, Copy)]
pub enum Access {
    Read,
    /// Other writers queue until the transaction ends.
    Lock,
}

impl App {
    pub(super) fn shelved<S: State>(&self, id: Uuid) -> Option<Folded<S>> {
        S::shelf(&self.cache).get(id)
    }

    pub(super) async fn load<S: State>(&self, db: &mut PgConnection, id: Uuid, access: Access) -> Outcome<Folded<S>> {
        // A reader looks before it asks for the head, so that the shelf is not ahead of it. Under a lock it cannot be.
        let (found, known) = match access {
            Access::Read => {
                let known = self.shelved(id);
                (store::find(db, S::KIND, id).await?, known)
            }
            Access::Lock => (store::lock(db, S::KIND, id).await?, self.shelved(id)),
        };
        self.catch_up(db, found.ok_or(Failure::NotFound(S::NOUN))?, known).await
    }

    /// As [`App::load`], for a reader that holds no connection. Those who read together share one statement.
    pub(super) async fn read<S: State>(&self, id: Uuid) -> Outcome<(Folded<S>, Glance)> {
        let known = self.shelved::<S>(id);
        let glance = self.lanes.glances.join(self, id, glance_at).await?;
        let glance = glance.filter(|glance| glance.found.0.kind == S::KIND).ok_or(Failure::NotFound(S::NOUN))?;
        let (head, was) = (glance.found.0.head, known.as_ref().map(|known| known.stream.head));
        // One that was shelved meanwhile has just been checked, and may be further on.
        let is_fresh = |now: Head| now == head || (now.number > head.number && Some(now) != was);
        let shelved = || self.shelved::<S>(id).filter(|now| is_fresh(now.stream.head) && glance.found.1.is_none());
        if let Some(fresh) = shelved() {
            return Ok((fresh, glance));
        }
        let _turn = self.cache.misses.take(id).await;
        match shelved() {
            Some(fresh) => Ok((fresh, glance)),
            None => Ok((self.catch_up(&mut *self.db().await?, glance.found.clone(), known).await?, glance)),
        }
    }

    pub(super) async fn catch_up<S: State>(
        &self,
        db: &mut PgConnection,
        (stream, damage): Found,
        known: Option<Folded<S>>,
    ) -> Outcome<Folded<S>> {
        damage.map_or(Ok(()), Err)?;
        let folded = match known {
            Some(known) if known.stream.head == stream.head => return Ok(known),
            Some(known) if known.stream.head.number < stream.head.number => {
                match self.fold(db, stream, Some(known)).await {
                    // The database may have been put back to a backup since; then only a fresh fold tells the truth.
                    Err(Failure::Damaged(_)) => self.fold(db, stream, None).await?,
                    other => other?,
                }
            }
            _ => self.fold(db, stream, None).await?,
        };
        self.shelve(&folded);
        Ok(folded)
    }

    pub(super) fn shelve<S: State>(&self, folded: &Folded<S>) {
        S::shelf(&self.cache).put(folded.clone());
    }

    /// Checks the chain and the rules from `known`, or from the first event, up to the stream's head.
    pub(super) async fn fold<S: State>(
        &self,
        db: &mut PgConnection,
        stream: Stream,
        known: Option<Folded<S>>,
    ) -> Outcome<Folded<S>> {
        let after = known.as_ref().map_or(0, |known| known.stream.head.number);
        let links = store::read(db, stream.id, after, stream.head.number).await?;
        self.fold_links(db, stream, known, &links).await
    }

    pub(super) async fn fold_links<S: State>(
        &self,
        db: &mut PgConnection,
        stream: Stream,
        known: Option<Folded<S>>,
        links: &[Link],
    ) -> Outcome<Folded<S>> {
        let mut head = known.as_ref().map_or_else(Head::default, |known| known.stream.head);
        let resumed = known.is_some();
        let mut state = known.map(|known| Arc::unwrap_or_clone(known.state));
        for link in links {
            let (stamp, event) = link.open::<S::Event>(head)?;
            if resumed && S::erases(&event) {
                return Box::pin(self.fold(db, stream, None)).await;
            }
            let sets = self.sets_for::<S>(db, &event).await?;
            match &mut state {
                Some(state) => state.next(stamp, event, &sets),
                None => S::first(stream.id, stamp, event).map(|first| state = Some(first)),
            }
            .map_err(|cause| link.damage(cause))?;
            head = link.head();
        }
        let cut_short = || Damage {
            stream: stream.id,
            number: stream.head.number,
            cause: "it is missing, or is not the recorded head".into(),
        };
        Ok(Folded { state: Arc::new(state.filter(|_| head == stream.head).ok_or_else(cut_short)?), stream })
    }

    pub(super) async fn sets_for<S: State>(&self, db: &mut PgConnection, event: &S::Event) -> Outcome<CardSets> {
        let Some(digest) = S::pins(event) else { return Ok(CardSets::new()) };
        Ok(CardSets::from([(digest.clone(), self.card_set(db, digest).await?)]))
    }

    pub(super) async fn card_set(&self, db: &mut PgConnection, digest: &SetDigest) -> Outcome<CardSet> {
        if let Some(set) = self.cache.sets.open().get(digest) {
            return Ok(set.clone());
        }
        let is_digest = digest.0.len() == 64 && digest.0.bytes().all(|byte| byte.is_ascii_hexdigit());
        let source = if is_digest { queries::card_sets::source(db, digest).await? } else { None };
        let set =
            CardSet::from_toml(&source.ok_or(Failure::NotFound("card set"))?).ok().filter(|set| set.digest == *digest);
        let set = set.ok_or_else(|| anyhow::anyhow!("the stored card set {} does not match its digest", digest.0))?;
        self.cache.sets.open().put(digest.clone(), set.clone());
        Ok(set)
    }

    /// The set named, or else the game's shipped one.
    pub(super) async fn chosen_set(
        &self,
        db: &mut PgConnection,
        digest: Option<&SetDigest>,
        game: GameKind,
    ) -> Outcome<CardSet> {
        match digest {
            Some(digest) => self.card_set(db, digest).await,
            None => Ok(CardSet::shipped(game).clone()),
        }
    }
}

async fn glance_at(app: App, ids: Vec<Uuid>) -> Outcome<Vec<Option<Glance>>> {
    let distinct: Vec<Uuid> = BTreeSet::from_iter(ids.iter().copied()).into_iter().collect();
    let glances = glance::at(&mut *app.db().await?, &distinct).await?;
    let glances: HashMap<Uuid, Glance> = glances.into_iter().map(|glance| (glance.found.0.id, glance)).collect();
    Ok(ids.iter().map(|id| glances.get(id).cloned()).collect())
}

/// These matches, less any whose record is damaged.
pub(super) async fn sound_matches(
    app: &App,
    db: &mut PgConnection,
    ids: BTreeSet<MatchId>,
) -> Outcome<HashMap<MatchId, Arc<Match>>> {
    let mut sound = HashMap::new();
    for id in ids {
        match app.load::<Match>(db, id.0, Access::Read).await {
            Err(Failure::Damaged(_)) => {}
            folded => drop(sound.insert(id, folded?.state)),
        }
    }
    Ok(sound)
}

pub async fn people(db: &mut PgConnection, ids: &[PersonId]) -> Outcome<People> {
    names(db, ids).await.map(People::named)
}

/// Each one's id, name and account.
pub async fn names(db: &mut PgConnection, ids: &[PersonId]) -> Outcome<Vec<(PersonId, String, Option<PersonId>)>> {
    Ok(accounts::people::known(db, ids).await?.into_iter().map(|known| (known.id, known.name, known.account)).collect())
}
