//! Exports of a match or a whole tournament, and the keys that sign them and every receipt.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;

use super::load::{self, Access, Folded};
use super::matches::{scene_of, tournament_of};
use super::{App, Failure, Outcome};
use crate::accounts::random;
use crate::common::{Audience, MatchId, PersonId, TournamentId, Viewer};
use crate::ledger::export::{self, FORMAT, Line};
use crate::ledger::signing::PublicKey;
use crate::ledger::store::{self, Stream};
use crate::matches::{Match, Refusal, require};
use crate::rules::SetDigest;
use crate::tournament::Tournament;
use crate::views::MatchScene;

const CLOSED: &str = "An export holds names and actions that are not open to you yet.";

#[derive(Debug, Serialize, ToSchema)]
pub struct KeyView {
    pub key: PublicKey,
    /// It signs now. The others signed before it.
    pub current: bool,
}

pub async fn keys(app: &App) -> Outcome<Vec<KeyView>> {
    let keys = store::keys(&mut *app.db().await?).await?;
    Ok(keys.iter().enumerate().map(|(index, key)| KeyView { key: key.public(), current: index == 0 }).collect())
}

/// Every server signs with the new key from its next command on.
pub async fn replace_key(app: &App) -> Outcome<PublicKey> {
    let mut db = app.db().await?;
    store::add_key(&mut db, &random(), false).await?;
    Ok(store::current_key(&mut db).await?.public())
}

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
        stream: Stream,
        shown: impl Fn(Audience) -> bool,
    ) -> Outcome<()> {
        self.events.extend(
            store::read(db, stream.id, 0, stream.head.number)
                .await?
                .into_iter()
                .map(|link| link.showing(&shown).into()),
        );
        Ok(())
    }

    async fn add_match(&mut self, db: &mut PgConnection, folded: &Folded<Match>, scene: &MatchScene) -> Outcome<()> {
        self.sets.extend(folded.state.games.iter().filter_map(|game| Some(game.play.as_ref()?.cards.digest.clone())));
        self.cast.extend(MatchScene::cast(&folded.state));
        self.add_stream(db, folded.stream, |audience| scene.is_among(audience)).await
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
    let (mut db, mut gathered) = (app.db().await?, Gathered::default());
    let folded: Folded<Match> = app.load(&mut db, id.0, Access::Read).await?;
    let tournament = tournament_of(app, &mut db, &folded.state).await?;
    let scene = scene_of(app, &mut db, viewer, folded.clone(), tournament, folded.stream.at).await?;
    require(scene.may_export(), Refusal::Forbidden, CLOSED)?;
    gathered.add_match(&mut db, &folded, &scene).await?;
    gathered.sign(app, &mut db, id.0).await
}

/// One snapshot of the tournament, with the matches whose actions the viewer may see.
pub async fn of_tournament(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<String> {
    let (mut db, mut gathered) =
        (app.pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?, Gathered::default());
    let Folded::<Tournament> { state: tournament, stream } = app.load(&mut db, id.0, Access::Read).await?;
    let authority = Some(tournament.authority(viewer))
        .filter(|&authority| tournament.is_visible_to(authority))
        .ok_or(Failure::NotFound("tournament"))?;
    require(tournament.shows_names_to(authority), Refusal::Forbidden, CLOSED)?;
    gathered.cast.extend(tournament.people());
    gathered.add_stream(&mut db, stream, |audience| tournament.is_among(audience, authority)).await?;
    for id in tournament.pairings.iter().filter_map(|pairing| pairing.match_id) {
        let folded: Folded<Match> = app.load(&mut db, id.0, Access::Read).await?;
        let scene = scene_of(app, &mut db, viewer, folded.clone(), Some(tournament.clone()), stream.at).await?;
        if scene.may_export() {
            gathered.add_match(&mut db, &folded, &scene).await?;
        }
    }
    gathered.sign(app, &mut db, id.0).await
}
