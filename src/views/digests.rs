//! What lists need to know of a match or tournament. These are kept in derived tables.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::result::ResultView;
use super::{People, PersonView};
use crate::common::{MatchId, PersonId, Time, TournamentId};
use crate::matches::{Match, MatchResult};
use crate::rules::GameKind;
use crate::tournament::{EntryStatus, Status, Tournament};

/// It changes with no secret, and with no action short of a game's last.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MatchDigest {
    pub id: MatchId,
    pub tournament: Option<TournamentId>,
    pub game: GameKind,
    pub players: Vec<PersonId>,
    pub opened_at: Time,
    pub result: Option<MatchResult>,
    /// Games won so far.
    pub wins: Vec<u8>,
    pub recorded: bool,
    pub voided: bool,
    pub open_calls: usize,
    pub called_at: Option<Time>,
    pub unanswered_since: Option<Time>,
    pub extra_minutes: u32,
}

impl MatchDigest {
    pub fn of(record: &Match) -> Self {
        Self {
            id: record.id,
            tournament: record.terms.tournament,
            game: record.terms.game,
            players: record.terms.players.clone(),
            opened_at: record.opened.at,
            result: record.result(),
            wins: record.tally(true).0,
            recorded: record.games.iter().any(|game| game.play.is_some()),
            voided: record.voided,
            open_calls: record.open_calls().count(),
            called_at: record.open_calls().next().map(|call| call.stamp.at),
            unanswered_since: record.unanswered_since(),
            extra_minutes: record.extra_minutes,
        }
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct MatchSummary {
    pub id: MatchId,
    pub game: GameKind,
    /// In seat order.
    pub players: Vec<PersonView>,
    pub tournament: Option<TournamentId>,
    pub tournament_name: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    pub opened_at: Time,
    pub result: Option<ResultView>,
    /// Whether any of its games was recorded action by action.
    pub recorded: bool,
}

impl MatchSummary {
    pub fn of(digest: &MatchDigest, tournament_name: Option<String>, people: &People) -> Self {
        Self {
            id: digest.id,
            game: digest.game,
            players: digest.players.iter().map(|&player| people.get(player)).collect(),
            tournament: digest.tournament,
            tournament_name,
            opened_at: digest.opened_at,
            result: digest.result.as_ref().map(|result| ResultView::of(result, &people.names(&digest.players))),
            recorded: digest.recorded,
        }
    }
}

/// A tournament in a list.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = TournamentSummary)]
pub struct TournamentDigest {
    pub id: TournamentId,
    pub name: String,
    pub game: GameKind,
    pub status: Status,
    #[schema(example = "Swiss → Single elimination (top 8)")]
    pub format: String,
    pub players: usize,
    pub place: Option<String>,
    /// The start, in the tournament's own time zone.
    pub when: Option<String>,
    /// In a league, how long a report waits for the opponent before it stands.
    pub report_hours: Option<u32>,
}

impl TournamentDigest {
    pub fn of(tournament: &Tournament) -> Self {
        let details = &tournament.details;
        Self {
            id: tournament.id,
            name: details.name.as_str().to_owned(),
            game: tournament.plan.game,
            status: tournament.status(),
            format: super::settings::format_sentence(&tournament.plan),
            players: tournament.entries.values().filter(|entry| entry.status != EntryStatus::Waiting).count(),
            place: details.place.as_ref().map(|place| place.as_str().to_owned()),
            when: details
                .starts
                .map(|starts| starts.with_timezone(&details.zone).format("%a %-d %b %Y, %H:%M %Z").to_string()),
            report_hours: tournament.report_hours(),
        }
    }
}
