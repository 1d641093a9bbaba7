//! What lists need to know of a match or tournament. These are kept in derived tables.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::result::ResultView;
use super::{People, PersonView};
use crate::common::{MatchId, PersonId, Time, TournamentId};
use crate::matches::{Match, MatchResult, Play};
use crate::rules::{CardRow, GameKind, Name};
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
    pub finished: Option<Time>,
    /// Once it has a result: each seat's Land in the first recorded game, and every card that its games showed.
    pub lands: Vec<Name>,
    pub cards: BTreeSet<Name>,
    /// Games won so far.
    pub wins: Vec<u8>,
    pub recorded: bool,
    pub write_ins: Vec<CardRow>,
    pub online: bool,
    pub practice: bool,
    pub voided: bool,
    pub open_calls: usize,
    /// The one that has waited longest.
    pub call: Option<CallDigest>,
    pub rulings: usize,
    pub unanswered_since: Option<Time>,
    pub extension_seconds: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CallDigest {
    pub at: Time,
    pub taken_by: Option<PersonId>,
    pub appeal: bool,
    /// The game and action pointed at.
    pub disputed: Option<(usize, usize)>,
}

impl MatchDigest {
    pub fn of(record: &Match) -> Self {
        let result = record.result();
        let plays = || record.games.iter().filter_map(|game| game.play.as_ref()).filter(|_| result.is_some());
        let named = plays().flat_map(Play::standing).flat_map(|step| step.action.cards()).cloned();
        Self {
            lands: plays().next().map(|play| play.start.lands()).unwrap_or_default(),
            cards: named.chain(plays().flat_map(|play| play.start.lands())).collect(),
            finished: record.finished,
            id: record.id,
            tournament: record.terms.tournament,
            game: record.terms.game,
            players: record.terms.players.clone(),
            opened_at: record.opened.at,
            result,
            wins: record.tally(true).0,
            recorded: record.games.iter().any(|game| game.play.is_some()),
            online: record.terms.online.required
                || record.games.iter().any(|game| game.play.is_some() && game.dealer.is_some()),
            write_ins: record.write_ins.clone(),
            practice: !record.terms.online.practice.is_empty(),
            voided: record.voided,
            open_calls: record.open_calls().count(),
            call: record.open_calls().next().map(|call| CallDigest {
                at: call.stamp.at,
                taken_by: call.taken_by,
                appeal: call.appeal.is_some(),
                disputed: record.where_called(call),
            }),
            rulings: record.rulings.len(),
            unanswered_since: record.unanswered_since(),
            extension_seconds: record.extension().num_seconds(),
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
    /// When it first had a result. A correction does not move this.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub finished_at: Option<Time>,
    pub result: Option<ResultView>,
    /// Whether any of its games was recorded action by action.
    pub recorded: bool,
    pub online: bool,
    /// How many rulings and corrections it had.
    pub ruling_count: usize,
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
            finished_at: digest.result.as_ref().and(digest.finished),
            result: digest.result.as_ref().map(|result| ResultView::of(result, &people.names(&digest.players))),
            recorded: digest.recorded,
            online: digest.online,
            ruling_count: digest.rulings,
        }
    }
}

/// A tournament in a list.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = TournamentSummary)]
pub struct TournamentDigest {
    pub id: TournamentId,
    #[schema(example = "Spring Cup")]
    pub name: String,
    pub game: GameKind,
    pub status: Status,
    #[schema(example = "Swiss → Single elimination (top 8)")]
    pub format: String,
    pub player_count: usize,
    pub venue: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub starts_at: Option<Time>,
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
            player_count: tournament.entries.values().filter(|entry| entry.status != EntryStatus::Waiting).count(),
            venue: details.venue.as_ref().map(|venue| venue.as_str().to_owned()),
            starts_at: details.starts_at,
            when: details
                .starts_at
                .map(|starts| starts.with_timezone(&details.time_zone).format("%a %-d %b %Y, %H:%M %Z").to_string()),
            report_hours: tournament.report_hours(),
        }
    }
}
