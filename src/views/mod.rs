//! What a given viewer may see, as the types that JSON and templates share.
//!
//! A scene holds a match or a tournament together with its viewer, and hands out views. Its state is private, so a
//! new field of an event stays hidden until a view here lists it.

mod board;
mod bracket;
mod cards;
mod desk;
mod digests;
mod entries;
mod files;
mod game;
mod landfight;
mod landfight_words;
mod match_scene;
mod match_view;
mod pairings;
mod people;
mod recorder;
mod result;
mod rulings;
mod settings;
mod standings;
mod take_the_land;
mod templates;
mod tournament;

pub use board::{Audit, Board, SeatState, TableView, ViolationView};
pub use bracket::BracketView;
pub use cards::{CardSetView, CardView, DeckCheck, ListView, SetSummary};
pub use desk::{DeskView, Next};
pub use digests::{MatchDigest, MatchSummary, TournamentDigest};
pub use entries::EntryView;
pub use game::{GameState, Moment, Replay};
pub use match_scene::{MatchScene, conditions};
pub use match_view::{MatchView, SwapView};
pub use pairings::{PairingView, RoundView, Seating};
pub use people::{People, PersonView};
pub use recorder::{Recorder, SetupChoices};
pub use result::ResultView;
pub use rulings::{Consequences, RulingPreview};
pub use settings::{FormatName, Settings, StageSettings};
pub use standings::{PlaceView, StandingRow, StandingsView};
pub use templates::Template;
pub use tournament::{TournamentScene, TournamentView};
