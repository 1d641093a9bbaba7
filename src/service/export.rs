//! Exports of a match or a whole tournament.

use std::collections::HashSet;
use std::sync::Arc;

use futures_util::stream::{self, Stream as Pieces};
use sqlx::PgConnection;
use uuid::Uuid;

use super::cache::Folded;
use super::load::{self, Access};
use super::{App, Failure, Outcome, looks};
use crate::common::{Audience, EventNumber, MatchId, PersonId, TournamentId, Viewer};
use crate::ledger::chain::Link;
use crate::ledger::export::{FORMAT, Line, Writer};
use crate::ledger::store::{self, Found, Stream};
use crate::matches::{Match, Refusal, require};
use crate::rules::SetDigest;
use crate::tournament::{Authority, Tournament};
use crate::views::{Backdrop, MatchScene, People};

const CLOSED: &str = "An export holds names and actions that are not open to you.";
const PIECE_BYTES: usize = 256 << 10;
const PIECE_MATCHES: usize = 100;
const PIECE_EVENTS: EventNumber = 1_000;

/// An export being written, with the sets and people that it already holds.
#[derive(Default)]
struct Export {
    writer: Writer,
    sets: HashSet<SetDigest>,
    cast: HashSet<PersonId>,
}

impl Export {
    fn of(stream: Uuid) -> Self {
        let mut export = Self::default();
        export.writer.add(&Line::Export { format: FORMAT.into(), stream });
        export
    }

    async fn add_people(&mut self, db: &mut PgConnection, mut cast: Vec<PersonId>) -> Outcome<()> {
        cast.retain(|&id| self.cast.insert(id));
        let people = if cast.is_empty() { People::default() } else { load::people(db, &cast).await? };
        cast.into_iter().for_each(|id| self.writer.add(&Line::Person { id, name: people.name(id) }));
        Ok(())
    }

    fn add_events(&mut self, links: Vec<Link>, shown: impl Fn(Audience) -> bool) {
        links.into_iter().for_each(|link| self.writer.add(&link.showing(&shown).into()));
    }

    async fn add_match(
        &mut self,
        app: &App,
        db: &mut PgConnection,
        scene: &MatchScene,
        links: Vec<Link>,
    ) -> Outcome<()> {
        let (sets, cast) = scene.contents();
        for digest in sets.into_iter().filter(|digest| self.sets.insert(digest.clone())) {
            self.writer.add(&Line::CardSet { source: app.card_set(db, &digest).await?.source.to_string() });
        }
        self.add_people(db, cast).await?;
        self.add_events(links, |audience| scene.is_among(audience));
        Ok(())
    }
}

pub async fn of_match(app: &App, viewer: &Viewer, id: MatchId) -> Outcome<Vec<u8>> {
    let scene = looks::at_match(app, viewer, id).await?;
    require(scene.may_export(), Refusal::Forbidden, CLOSED)?;
    let (mut db, mut export) = (app.db().await?, Export::of(id.0));
    let links = store::read(&mut db, id.0, 0, scene.head()).await?;
    export.add_match(app, &mut db, &scene, links).await?;
    Ok(export.writer.sign(&store::current_key(&mut db).await?))
}

/// One snapshot of the tournament, with the undamaged matches whose actions the viewer may see.
///
/// Only the heads are read in that snapshot, since what lies under a head never changes. The rest is read a piece at a
/// time, so a slow download holds neither a connection nor the record in memory.
pub async fn of_tournament(
    app: &App,
    viewer: &Viewer,
    id: TournamentId,
) -> Outcome<impl Pieces<Item = Outcome<Vec<u8>>> + use<>> {
    let viewer = looks::at_everything(app, viewer, id).await?;
    let (mut db, mut export) = (app.snapshot().await?, Export::of(id.0));
    let Folded::<Tournament> { state: tournament, stream } = app.load(&mut db, id.0, Access::Read).await?;
    let authority = reader_of(&tournament, &viewer)?;
    export
        .add_people(&mut db, Backdrop::cast(&tournament).chain(tournament.departed.iter().copied()).collect())
        .await?;
    let ids: Vec<Uuid> = tournament.pairings.iter().filter_map(|pairing| Some(pairing.match_id?.0)).collect();
    let matches = store::find_all(&mut db, &ids).await?.into_iter();
    let whole = Whole { app: app.clone(), viewer, authority, tournament, stream, written: 0, matches, export };
    Ok(stream::try_unfold(Some(whole), async |whole| match whole {
        Some(whole) => whole.next().await.map(Some),
        None => Ok(None),
    }))
}

/// What is left of a tournament's export.
struct Whole {
    app: App,
    viewer: Viewer,
    authority: Authority,
    tournament: Arc<Tournament>,
    stream: Stream,
    /// How many of the tournament's own events have been written.
    written: EventNumber,
    matches: std::vec::IntoIter<Found>,
    export: Export,
}

impl Whole {
    async fn next(mut self) -> Outcome<(Vec<u8>, Option<Self>)> {
        let mut db = self.app.db().await?;
        // Matches that are left out write nothing, and must not keep the connection either.
        let later = self.matches.len().checked_sub(PIECE_MATCHES);
        while self.export.writer.unsent.len() < PIECE_BYTES && Some(self.matches.len()) > later {
            if self.written < self.stream.head.number {
                let through = self.stream.head.number.min(self.written + PIECE_EVENTS);
                let links =
                    store::read(&mut db, self.stream.id, std::mem::replace(&mut self.written, through), through)
                        .await?;
                self.export.add_events(links, |audience| self.tournament.is_among(audience, self.authority));
                continue;
            }
            match self.matches.next() {
                Some((stream, None)) => self.add_match(&mut db, stream).await?,
                Some((_, Some(_damage))) => {}
                None => return Ok((self.export.writer.sign(&store::current_key(&mut db).await?), None)),
            }
        }
        Ok((std::mem::take(&mut self.export.writer.unsent), Some(self)))
    }

    async fn add_match(&mut self, db: &mut PgConnection, stream: Stream) -> Outcome<()> {
        let links = store::read(db, stream.id, 0, stream.head.number).await?;
        let record = match self.app.fold_links::<Match>(db, stream, None, &links).await {
            Err(Failure::Damaged(_)) => return Ok(()),
            folded => folded?.state,
        };
        let (cards, tournament) = (self.app.card_set(db, &self.tournament.plan.cards).await?, self.tournament.clone());
        let scene = MatchScene::new(
            record,
            stream.head.number,
            Some(tournament),
            &self.viewer,
            People::default(),
            cards,
            self.stream.at,
        );
        match scene.filter(MatchScene::may_export) {
            Some(scene) => self.export.add_match(&self.app, db, &scene, links).await,
            None => Ok(()),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Record {
    Match(MatchId),
    Tournament(TournamentId),
}

impl Record {
    pub fn id(self) -> Uuid {
        match self {
            Self::Match(id) => id.0,
            Self::Tournament(id) => id.0,
        }
    }
}

/// The next events of a record, each as an export's line. It takes no look, so a judge gets no hidden cards from it.
pub async fn events_after(
    app: &App,
    viewer: &Viewer,
    record: Record,
    after: EventNumber,
) -> Outcome<Vec<(EventNumber, String)>> {
    const MOST: EventNumber = 200;
    let (head, shown): (_, Box<dyn Fn(Audience) -> bool>) = match record {
        Record::Match(id) => {
            let scene = super::matches::scene(app, viewer, id).await?;
            require(scene.may_export(), Refusal::Forbidden, CLOSED)?;
            (scene.head(), Box::new(move |audience| scene.is_among(audience)))
        }
        Record::Tournament(id) => {
            let Folded::<Tournament> { state, stream } = app.load(&mut *app.db().await?, id.0, Access::Read).await?;
            let authority = reader_of(&state, viewer)?;
            (stream.head.number, Box::new(move |audience| state.is_among(audience, authority)))
        }
    };
    let links =
        store::read(&mut *app.db().await?, record.id(), after.min(head), head.min(after.saturating_add(MOST))).await?;
    let line = |link: Link| Ok((link.number, serde_json::to_string(&Line::from(link.showing(&shown)))?));
    Ok(links.into_iter().map(line).collect::<anyhow::Result<_>>()?)
}

fn reader_of(tournament: &Tournament, viewer: &Viewer) -> Outcome<Authority> {
    let authority = tournament.authority(viewer);
    tournament.is_visible_to(authority).then_some(()).ok_or(Failure::NotFound("tournament"))?;
    require(tournament.shows_names_to(authority), Refusal::Forbidden, CLOSED)?;
    Ok(authority)
}
