//! Exports of a match or a whole tournament.

use std::collections::{BTreeSet, HashSet};

use sqlx::PgConnection;
use uuid::Uuid;

use super::load::{self, Access, Folded};
use super::matches::scene_of;
use super::{App, Failure, Outcome, looks};
use crate::common::{Audience, EventNumber, MatchId, PersonId, TournamentId, Viewer};
use crate::ledger::chain::Link;
use crate::ledger::export::{self, FORMAT, Line};
use crate::ledger::store;
use crate::matches::{Match, Refusal, require};
use crate::rules::SetDigest;
use crate::tournament::{Authority, Tournament};
use crate::views::MatchScene;

const CLOSED: &str = "An export holds names and actions that are not open to you yet.";

/// What an export has gathered so far.
#[derive(Default)]
struct Gathered {
    sets: Vec<SetDigest>,
    cast: BTreeSet<PersonId>,
    events: Vec<Line>,
}

impl Gathered {
    async fn add_stream(
        &mut self,
        db: &mut PgConnection,
        stream: Uuid,
        through: EventNumber,
        shown: impl Fn(Audience) -> bool,
    ) -> Outcome<()> {
        self.events
            .extend(store::read(db, stream, 0, through).await?.into_iter().map(|link| link.showing(&shown).into()));
        Ok(())
    }

    async fn add_match(&mut self, db: &mut PgConnection, scene: &MatchScene) -> Outcome<()> {
        let (id, head, sets, cast) = scene.contents();
        self.sets.extend(sets);
        self.cast.extend(cast);
        self.add_stream(db, id.0, head, |audience| scene.is_among(audience)).await
    }

    async fn sign(self, app: &App, db: &mut PgConnection, stream: Uuid) -> Outcome<String> {
        let (mut lines, mut seen) = (vec![Line::Export { format: FORMAT.into(), stream }], HashSet::new());
        for digest in self.sets.iter().filter(|digest| seen.insert(*digest)) {
            lines.push(Line::CardSet { source: app.card_set(db, digest).await?.source.to_string() });
        }
        let cast: Vec<PersonId> = self.cast.into_iter().collect();
        let people = load::people(db, &cast).await?;
        lines.extend(cast.into_iter().map(|id| Line::Person { id, name: people.name(id) }));
        Ok(export::write(lines.into_iter().chain(self.events), &store::current_key(db).await?)
            .map_err(anyhow::Error::from)?)
    }
}

pub async fn of_match(app: &App, viewer: &Viewer, id: MatchId) -> Outcome<String> {
    let scene = looks::at_match(app, viewer, id).await?;
    require(scene.may_export(), Refusal::Forbidden, CLOSED)?;
    let (mut db, mut gathered) = (app.db().await?, Gathered::default());
    gathered.add_match(&mut db, &scene).await?;
    gathered.sign(app, &mut db, id.0).await
}

/// One snapshot of the tournament, with the undamaged matches whose actions the viewer may see.
pub async fn of_tournament(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<String> {
    let viewer = &looks::at_everything(app, viewer, id).await?;
    let (mut db, mut gathered) = (app.snapshot().await?, Gathered::default());
    let Folded::<Tournament> { state: tournament, stream } = app.load(&mut db, id.0, Access::Read).await?;
    let authority = reader_of(&tournament, viewer)?;
    gathered.cast.extend(tournament.people());
    gathered.add_stream(&mut db, id.0, stream.head.number, |audience| tournament.is_among(audience, authority)).await?;
    for id in tournament.pairings.iter().filter_map(|pairing| pairing.match_id) {
        let folded = match app.load::<Match>(&mut db, id.0, Access::Read).await {
            Err(Failure::Damaged(_)) => continue,
            folded => folded?,
        };
        let scene = scene_of(app, &mut db, viewer, folded, Some(tournament.clone()), stream.at).await?;
        if scene.may_export() {
            gathered.add_match(&mut db, &scene).await?;
        }
    }
    gathered.sign(app, &mut db, id.0).await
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
