//! What a given viewer may see, as the types that JSON and templates share.
//!
//! A scene holds a match or a tournament together with its viewer, and hands out views. Its state is private, so a
//! new field of an event stays hidden until a view here lists it.

mod audit_log;
mod backdrop;
mod board;
mod bracket;
mod calendar;
mod cards;
mod chart;
mod controls;
mod deck_check;
mod desk;
mod digests;
mod dispute;
mod effects;
mod entries;
mod field;
mod files;
mod game;
mod game_summary;
mod landfight;
mod listing;
mod match_scene;
mod match_view;
mod match_viewer;
mod news;
mod online;
mod outlook;
mod own_table;
mod pad;
mod pairings;
mod penalties;
mod people;
mod players;
mod preview;
mod projector;
mod provisions;
mod remark;
mod replay;
mod result;
mod review;
mod rulings;
mod series;
mod settings;
mod slips;
mod standings;
mod statistics;
mod take_the_land;
mod templates;
mod tournament;

pub use audit_log::AuditLog;
pub use backdrop::Backdrop;
pub use board::{Audit, Board, SeatState, TableView, ViolationView};
pub use bracket::BracketView;
pub use calendar::calendar;
pub use cards::{CardSetView, CardView, ListCheck, ListView, SetSummary, WrittenCard};
pub use chart::Chart;
pub use controls::{Controls, SetupChoices};
pub use deck_check::DeckCheckView;
pub use desk::{DeskView, Next};
pub use digests::{MatchDigest, MatchSummary, TournamentDigest};
pub use dispute::DisputeReport;
pub use entries::{EntryView, ListChange, RosterLine};
pub use field::FieldView;
pub use game::GameState;
pub use listing::{Listing, PAGE};
pub use match_scene::{MatchScene, conditions};
pub use match_view::MatchView;
pub use match_viewer::SwapView;
pub use news::{Bulletin, News, Topic};
pub use online::StageName;
pub use own_table::OwnTable;
pub use pairings::{PairingView, RoundView, Seating};
pub use penalties::PenaltyView;
pub use people::{LinkView, People, PersonView};
pub use players::{
    CHARTED_MATCHES, CardHistory, FinishView, GameHistory, HeadToHead, LandRecord, PlayerSummary, PlayerView,
    RatingPoint, RatingView,
};
pub use preview::{Consequences, RulingPreview};
pub use projector::{OwnClock, Slide};
pub use replay::{Moment, Recap, Replay};
pub use result::{ResultView, name_seats, surplus_sentence};
pub use rulings::changes_of;
pub use series::{SeriesFinish, SeriesRow, SeriesSummary, SeriesView};
pub use settings::{FormatName, Settings, StageSettings};
pub use standings::{PlaceView, StandingRow, StandingsView};
pub use statistics::{CountedEntry, CountedMatch, Tally, percent};
pub use templates::Template;
pub use tournament::{Edition, StageView, TournamentScene, TournamentView};
