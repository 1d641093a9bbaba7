//! Players' public records, and how a card has done.

use chrono::NaiveDate;
use serde::Serialize;
use utoipa::ToSchema;

use super::{CardView, Chart, PersonView, Tally, TournamentDigest};
use crate::common::{MatchId, PersonId, Time};
use crate::rules::GameKind;

pub const CHARTED_MATCHES: i64 = 200;

/// Glicko-2. The true strength is within twice the deviation, 19 times in 20.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct RatingView {
    #[schema(example = 1662)]
    pub value: i32,
    #[schema(example = 290)]
    pub deviation: i32,
}

impl RatingView {
    pub fn of(rating: f64, deviation: f64) -> Self {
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
