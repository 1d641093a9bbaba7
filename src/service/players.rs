//! Players' public records, and how a card has done.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::history::{Listing, window};
use super::{App, Failure, Outcome, card_sets, load};
use crate::common::{MatchId, PersonId, Time};
use crate::queries::players::{self, Met, Results};
use crate::queries::{ratings, statistics};
use crate::rules::{GameKind, SetDigest};
use crate::text::fold;
use crate::views::{CardView, Chart, PersonView, Tally, TournamentDigest};

const CHARTED_MATCHES: i64 = 200;

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PlayerSearch {
    /// Part of their name.
    pub q: Option<String>,
    /// List this game's rated players, the highest first. Without it, the list is by name.
    pub game: Option<GameKind>,
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    pub cursor: Option<Uuid>,
}

/// Glicko-2. The true strength is within twice the deviation, 19 times in 20.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct RatingView {
    #[schema(example = 1662)]
    pub value: i32,
    #[schema(example = 290)]
    pub deviation: i32,
}

impl RatingView {
    fn of(rating: f64, deviation: f64) -> Self {
        Self { value: rating.round() as i32, deviation: deviation.round() as i32 }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PlayerSummary {
    pub id: PersonId,
    pub name: String,
    /// In the game that was asked for.
    pub rating: Option<RatingView>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PlayerView {
    pub id: PersonId,
    pub name: String,
    /// The games in which they have finished a public match.
    pub games: Vec<GameHistory>,
    /// The latest 50.
    pub finishes: Vec<FinishView>,
    /// The ten whom they have met most.
    pub opponents: Vec<HeadToHead>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct GameHistory {
    pub game: GameKind,
    pub record: Tally,
    pub rating: Option<RatingView>,
    /// After each of their last 200 rated matches, the oldest first.
    pub ratings: Vec<RatingPoint>,
    /// The matches whose Land is public.
    pub lands: Vec<LandRecord>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RatingPoint {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    pub rating: RatingView,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct LandRecord {
    pub land: String,
    pub record: Tally,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct FinishView {
    pub tournament: TournamentDigest,
    pub day: NaiveDate,
    /// Its `id` is their entry's in that tournament.
    pub player: PersonView,
    pub place: i32,
    pub list_open: bool,
}

/// A match that neither won alone counts as a draw between them.
#[derive(Debug, Serialize, ToSchema)]
pub struct HeadToHead {
    pub opponent: PersonView,
    pub record: Tally,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct CardHistory {
    pub card: CardView,
    /// How many lists are open in all.
    pub open_lists: i64,
    /// How many of them have it in the deck. A card of this name in any set counts.
    pub in_deck: i64,
    pub in_side_deck_alone: i64,
    /// The mean number of copies in the decks that have it.
    pub copies: f64,
    /// How those decks did, forfeits aside.
    pub record: Tally,
    /// Their ten best finishes.
    pub finishes: Vec<FinishView>,
}

impl PlayerView {
    /// What a link to them unfurls with.
    pub fn blurb(&self) -> String {
        let game = |history: &GameHistory| {
            let rating = history.rating.map(|rating| format!(", rated {}", rating.value)).unwrap_or_default();
            format!("{}: {}{rating}. ", history.game, history.record)
        };
        self.games.iter().map(game).collect::<String>() + "Match history on Landledger."
    }
}

impl GameHistory {
    pub fn chart(&self) -> Chart {
        const UNRATED: i32 = 1_500;
        let from_the_start = (self.ratings.len() < CHARTED_MATCHES as usize).then_some(UNRATED);
        let values = from_the_start.into_iter().chain(self.ratings.iter().map(|point| point.rating.value));
        let values: Vec<Vec<i32>> = values.map(|value| vec![value]).collect();
        Chart::new("Rating", &[self.game.to_string()], &values, UNRATED, None).linked(values.len(), |index| {
            let point = self.ratings.get(index.saturating_sub(values.len() - self.ratings.len()));
            let link = |point: &RatingPoint| {
                (format!("/matches/{}", point.match_id), point.at.format("%-d %b %Y").to_string())
            };
            point.map(link).unwrap_or_default()
        })
    }
}

pub async fn search(app: &App, search: &PlayerSearch) -> Outcome<Listing<PlayerSummary>> {
    let (mut db, words) = (app.searching().await?, fold(search.q.as_deref().unwrap_or_default()));
    let found = match search.game {
        Some(game) => players::ranked(&mut db, game.id(), &words, window(search.cursor)).await?,
        None => players::named(&mut db, &words, window(search.cursor)).await?,
    };
    let people = load::people(&mut db, &found.iter().map(|row| PersonId(row.id)).collect::<Vec<_>>()).await?;
    let summary = |row: &players::Found| PlayerSummary {
        id: PersonId(row.id),
        name: people.name(PersonId(row.id)),
        rating: row.rating.zip(row.deviation).map(|(rating, deviation)| RatingView::of(rating, deviation)),
    };
    Ok(Listing::of(found.iter().map(summary).collect(), |player| player.id.0))
}

/// A guest has no page.
async fn account(db: &mut PgConnection, id: PersonId) -> Outcome<PersonView> {
    Some(load::people(db, &[id]).await?.get(id))
        .filter(|person| person.account == Some(id))
        .ok_or(Failure::NotFound("player"))
}

pub async fn player(app: &App, id: PersonId) -> Outcome<PlayerView> {
    let mut db = app.db().await?;
    let (name, results, mut games) =
        (account(&mut db, id).await?.name, players::results(&mut db, id).await?, Vec::new());
    for game in GameKind::ALL {
        let rows = || results.iter().filter(|row| row.game == game.id());
        let tally = |row: &Results| Tally { wins: row.wins, losses: row.losses, draws: row.draws };
        let Some(record) = rows().map(tally).reduce(|sum, more| sum + more) else { continue };
        let point = |row: ratings::Rated| RatingPoint {
            match_id: MatchId(row.match_id),
            at: row.finished,
            rating: RatingView::of(row.rating, row.deviation),
        };
        let ratings: Vec<_> =
            ratings::of_player(&mut db, id, game.id(), CHARTED_MATCHES).await?.into_iter().rev().map(point).collect();
        let lands = rows().filter_map(|row| Some(LandRecord { land: row.land.clone()?, record: tally(row) })).collect();
        games.push(GameHistory { game, record, rating: ratings.last().map(|point| point.rating), ratings, lands });
    }
    let (finishes, met) = (statistics::finishes_of(&mut db, id).await?, players::opponents(&mut db, id, None).await?);
    let people = load::people(&mut db, &met.iter().map(|row| PersonId(row.opponent)).collect::<Vec<_>>()).await?;
    let opponents =
        met.iter().map(|row| HeadToHead { opponent: people.get(PersonId(row.opponent)), record: tally_of(row) });
    Ok(PlayerView { id, name, games, opponents: opponents.collect(), finishes: finish_views(&mut db, finishes).await? })
}

fn tally_of(met: &Met) -> Tally {
    Tally { wins: met.wins, losses: met.losses, draws: met.draws }
}

async fn finish_views(db: &mut PgConnection, rows: Vec<statistics::Finish>) -> Outcome<Vec<FinishView>> {
    let people = load::people(db, &rows.iter().map(|row| PersonId(row.entry)).collect::<Vec<_>>()).await?;
    let view = |statistics::Finish { summary, day, entry, place, list_open }| FinishView {
        tournament: summary.0,
        day,
        player: people.get(PersonId(entry)),
        place,
        list_open,
    };
    Ok(rows.into_iter().map(view).collect())
}

/// The first player, and how they have done against the second.
pub async fn head_to_head(app: &App, id: PersonId, other: PersonId) -> Outcome<(PersonView, HeadToHead)> {
    let mut db = app.db().await?;
    let (player, opponent) = (account(&mut db, id).await?, account(&mut db, other).await?);
    let record = players::opponents(&mut db, id, Some(other)).await?.first().map(tally_of).unwrap_or_default();
    Ok((player, HeadToHead { opponent, record }))
}

pub async fn card(app: &App, set: &SetDigest, name: &str) -> Outcome<CardHistory> {
    let (set, name) = (card_sets::get(app, set).await?, fold(name));
    let card =
        CardView::all_of(&set).into_iter().find(|card| fold(&card.name) == name).ok_or(Failure::NotFound("card"))?;
    let (mut db, name) = (app.db().await?, if set.game().has_decks() { name } else { String::new() });
    let (used, finishes) =
        (statistics::card_use(&mut db, &name).await?, statistics::finishes_with(&mut db, &name).await?);
    Ok(CardHistory {
        card,
        open_lists: used.open_lists,
        in_deck: used.in_deck,
        in_side_deck_alone: used.in_side_alone,
        copies: used.copies as f64 / used.in_deck.max(1) as f64,
        record: Tally { wins: used.wins, losses: used.losses, draws: used.draws },
        finishes: finish_views(&mut db, finishes).await?,
    })
}
