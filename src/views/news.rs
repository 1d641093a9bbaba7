//! What a webhook tells. It may be posted anywhere, so it holds only what the event's pages show to a stranger.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{PairingView, PersonView, ResultView, TournamentScene};
use crate::common::{MatchId, PersonId, Time, TournamentId};
use crate::matches::{Match, MatchResult};
use crate::tournament::Tournament;

/// Discord's limit on a message is 2,000 UTF-16 units, which leaves room for the last line.
const LONGEST_CHAT: usize = 1_700;

/// What a webhook is sent for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum Topic {
    /// In a bracket, whenever matches open.
    #[serde(rename = "round.published")]
    Round,
    /// Also when a result is corrected or withdrawn.
    #[serde(rename = "match.decided")]
    Result,
    #[serde(rename = "judge.called")]
    Call,
    #[serde(rename = "ruling.made")]
    Ruling,
    /// Sent only when asked for.
    #[serde(rename = "test")]
    Test,
}

impl Topic {
    pub const USUAL: [Self; 4] = [Self::Round, Self::Result, Self::Call, Self::Ruling];

    pub fn id(self) -> &'static str {
        match self {
            Self::Round => "round.published",
            Self::Result => "match.decided",
            Self::Call => "judge.called",
            Self::Ruling => "ruling.made",
            Self::Test => "test",
        }
    }
}

/// Something that has happened, as the outbox keeps it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct News {
    pub topic: Topic,
    /// A round's tables, as places among the tournament's pairings.
    pairings: std::ops::Range<usize>,
    pub about: Option<MatchId>,
    /// That match's result at the time.
    result: Option<MatchResult>,
    /// The index of its ruling.
    ruling: Option<usize>,
}

impl News {
    pub const TEST: Self = Self { topic: Topic::Test, pairings: 0..0, about: None, result: None, ruling: None };

    pub fn of_tournament(before: &Tournament, now: &Tournament) -> Option<Self> {
        let pairings = before.pairings.len()..now.pairings.len();
        let opened = now.pairings.starting_at(pairings.start).any(|pairing| !pairing.voided);
        opened.then_some(Self { topic: Topic::Round, pairings, ..Self::TEST })
    }

    pub fn of_match(before: Option<&Match>, now: &Match) -> Vec<Self> {
        let news = |topic, ruling| Self { topic, about: Some(now.id), result: now.result(), ruling, ..Self::TEST };
        let (calls, rulings) = before.map_or((0, 0), |before| (before.calls.len(), before.rulings.len()));
        let called = (now.calls.len() > calls).then(|| news(Topic::Call, None));
        let ruled = (rulings..now.rulings.len()).map(|index| news(Topic::Ruling, Some(index)));
        let decided = (before.and_then(Match::result) != now.result()).then(|| news(Topic::Result, None));
        called.into_iter().chain(ruled).chain(decided).collect()
    }

    pub fn is_ruling(&self) -> bool {
        self.ruling.is_some()
    }
}

/// The body of a webhook.
#[derive(Debug, Serialize, ToSchema)]
pub struct Bulletin {
    pub r#type: Topic,
    /// When it happened.
    #[schema(value_type = String, format = DateTime)]
    pub timestamp: Time,
    pub data: BulletinData,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct BulletinData {
    pub tournament: TournamentId,
    pub tournament_name: String,
    /// The news in a sentence.
    pub text: String,
    pub link: String,
    /// The round's tables, or the one that the news is about.
    pub tables: Vec<BulletinTable>,
}

/// It holds nothing that later play changes, so that a retry tells the same news.
#[derive(Debug, Serialize, ToSchema)]
pub struct BulletinTable {
    pub round: u32,
    #[schema(example = "Round 3")]
    pub round_name: String,
    /// 0 for a bye.
    pub table: u32,
    /// In seat order.
    pub players: Vec<PersonView>,
    /// A bye has none.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// As it stood at the time.
    pub result: Option<ResultView>,
    #[serde(skip)]
    names: String,
}

impl Bulletin {
    /// A Discord message, in which no name can mention anyone, become a link or turn into formatting.
    pub fn for_discord(&self) -> serde_json::Value {
        let plain = |text: &str| -> String {
            text.chars().flat_map(|c| "\\*_~`|<>[]#@:-".contains(c).then_some('\\').into_iter().chain([c])).collect()
        };
        let BulletinData { tournament_name, text, link, tables, .. } = &self.data;
        let brief: String = text.chars().take(300).collect();
        let mut content = format!("**{}**\n{}", plain(tournament_name), plain(&brief));
        for table in tables.iter().filter(|_| self.r#type == Topic::Round) {
            let seat = if table.table == 0 { "Bye".to_owned() } else { format!("Table {}", table.table) };
            let line = format!("\n{seat} · {}", plain(&table.names));
            if content.encode_utf16().chain(line.encode_utf16()).count() > LONGEST_CHAT {
                content.push_str("\n…");
                break;
            }
            content.push_str(&line);
        }
        serde_json::json!({"content": format!("{content}\n<{link}>"), "allowed_mentions": {"parse": []}})
    }
}

impl News {
    /// Everyone whom its bulletin names.
    pub fn cast(&self, tournament: &Tournament) -> Vec<PersonId> {
        self.tables(tournament).flat_map(|pairing| pairing.table.players.clone()).collect()
    }

    fn tables<'a>(&self, tournament: &'a Tournament) -> impl Iterator<Item = &'a crate::tournament::Pairing> {
        let round = tournament.pairings.starting_at(self.pairings.start).take(self.pairings.len());
        round.chain(self.about.and_then(|id| tournament.pairing(id)))
    }
}

impl TournamentScene {
    /// `ruled` is the match of a ruling.
    pub fn bulletin(&self, news: &News, timestamp: Time, ruled: Option<&Match>, base_url: &str) -> Bulletin {
        let tournament = &self.tournament;
        let as_it_stood = |pairing: PairingView| {
            let seated: Vec<String> = pairing.players.iter().map(|player| player.name.clone()).collect();
            let (names, result) = (pairing.names(), news.result.as_ref().map(|result| ResultView::of(result, &seated)));
            let PairingView { round, round_name, table, players, match_id, .. } = pairing;
            BulletinTable { round, round_name, table, players, match_id, result, names }
        };
        let tables: Vec<BulletinTable> = self.tables(news.tables(tournament)).into_iter().map(as_it_stood).collect();
        let place = tables
            .first()
            .map(|table| format!("{}, table {} ({})", table.round_name, table.table, table.names))
            .unwrap_or_default();
        let reason = ruled.zip(news.ruling).and_then(|(record, index)| record.rulings.get(index));
        // A judge's own words may name a child.
        let reason = reason.filter(|_| tournament.shows_names_to(self.authority)).map(|ruling| ruling.reason.as_str());
        let text = match (news.topic, tables.first()) {
            (Topic::Round, Some(first)) => format!("{}: the pairings are up.", first.round_name),
            (Topic::Result, Some(BulletinTable { result: Some(result), .. })) => {
                format!("{place}: {}.", result.sentence)
            }
            (Topic::Result, _) => format!("{place}: the result is withdrawn."),
            (Topic::Call, _) => format!("{place} calls a judge."),
            (Topic::Ruling, _) => format!("{place} has a ruling. {}", reason.unwrap_or_default()).trim_end().to_owned(),
            (Topic::Round | Topic::Test, _) => "This webhook works.".to_owned(),
        };
        let path = news.about.map_or(format!("tournaments/{}", tournament.id), |id| format!("matches/{id}"));
        let data = BulletinData {
            tournament: tournament.id,
            tournament_name: tournament.details.name.as_str().to_owned(),
            text,
            link: format!("{base_url}/{path}"),
            tables,
        };
        Bulletin { r#type: news.topic, timestamp, data }
    }
}
