//! Series: a season of public tournaments, whose points are added up.

use serde::Deserialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;

use super::history::window;
use super::load::{self, Access};
use super::{App, Caller, Failure, Outcome};
use crate::common::{TournamentId, Viewer};
use crate::matches::{Refusal, Role, require};
use crate::queries::series::{self, Series};
use crate::text::tidy;
use crate::tournament::Tournament;
use crate::views::{Listing, SeriesRow, SeriesSummary, SeriesView};

const MOST_TOURNAMENTS: usize = 100;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SeriesSettings {
    #[schema(example = "Winter season")]
    pub name: String,
    /// Only each player's best so many tournaments count. Without it, all do.
    pub best: Option<u8>,
    /// Public tournaments that you organize.
    #[serde(default)]
    pub tournaments: Vec<TournamentId>,
}

impl From<Series> for SeriesSummary {
    fn from(Series { id, name, best, .. }: Series) -> Self {
        Self { id, name, best }
    }
}

fn may_edit(series: &Series, viewer: &Viewer) -> bool {
    viewer.is_admin || viewer.id.is_some_and(|id| id.0 == series.owner)
}

async fn owned(db: &mut PgConnection, caller: &Caller, id: Uuid) -> Outcome<Series> {
    caller.account()?;
    let series = series::find(db, id).await?.ok_or(Failure::NotFound("series"))?;
    require(may_edit(&series, &caller.viewer), Refusal::Forbidden, "Only whoever made this series can change it.")?;
    Ok(series)
}

pub async fn list(app: &App, of: Option<TournamentId>, cursor: Option<Uuid>) -> Outcome<Listing<SeriesSummary>> {
    let rows = series::list(&mut *app.db().await?, of, window(cursor)).await?;
    Ok(Listing::of(rows.into_iter().map(SeriesSummary::from).collect(), |series| series.id))
}

pub async fn view(app: &App, viewer: &Viewer, id: Uuid) -> Outcome<SeriesView> {
    let mut db = app.db().await?;
    let series = series::find(&mut db, id).await?.ok_or(Failure::NotFound("series"))?;
    let (tournaments, finishes) = (series::tournaments(&mut db, id).await?, series::finishes(&mut db, id).await?);
    let people = load::people(&mut db, &finishes.iter().map(|finish| finish.person).collect::<Vec<_>>()).await?;
    let order: Vec<TournamentId> = tournaments.iter().map(|tournament| tournament.id).collect();
    let standings = SeriesRow::rank(&order, &finishes, series.best.map(|best| best as usize), &people);
    Ok(SeriesView { can_edit: may_edit(&series, viewer), summary: series.into(), tournaments, standings })
}

/// Makes a series, or with `id` replaces one's settings.
pub async fn save(app: &App, caller: &Caller, id: Option<Uuid>, settings: &SeriesSettings) -> Outcome<SeriesSummary> {
    let (account, name) = (caller.account()?, tidy(&settings.name));
    require((1..=100).contains(&name.chars().count()), Refusal::Invalid, "A series' name has 1 to 100 characters.")?;
    require(settings.best != Some(0), Refusal::Invalid, "At least one tournament must count.")?;
    let few = settings.tournaments.len() <= MOST_TOURNAMENTS;
    require(few, Refusal::Invalid, format!("A series has at most {MOST_TOURNAMENTS} tournaments."))?;
    let mut db = app.begin().await?;
    let (id, owner) = match id {
        Some(id) => (id, owned(&mut db, caller, id).await?.owner),
        None => (Uuid::now_v7(), account.0),
    };
    let held = series::tournaments(&mut db, id).await?;
    for added in settings.tournaments.iter().filter(|&&added| held.iter().all(|held| held.id != added)) {
        let tournament = app.load::<Tournament>(&mut db, added.0, Access::Read).await?.state;
        let authority = tournament.authority(&caller.viewer);
        tournament.is_visible_to(authority).then_some(()).ok_or(Failure::NotFound("tournament"))?;
        let name = tournament.details.name.as_str();
        require(authority.has(Role::Organizer), Refusal::Forbidden, format!("Only its organizer can add {name}."))?;
        let hidden = format!("{name} is not public with its players' names, so it cannot count in a series.");
        require(tournament.is_in_history(), Refusal::Invalid, hidden)?;
    }
    let series = Series { id, owner, name, best: settings.best.map(i32::from) };
    series::save(&mut db, &series, &settings.tournaments.iter().map(|id| id.0).collect::<Vec<_>>()).await?;
    db.commit().await?;
    Ok(series.into())
}

pub async fn delete(app: &App, caller: &Caller, id: Uuid) -> Outcome<()> {
    let mut db = app.db().await?;
    owned(&mut db, caller, id).await?;
    Ok(series::delete(&mut db, id).await?)
}
