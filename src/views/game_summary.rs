//! A game as its match's page lists it: how it was played, and how it ended.

use serde::Serialize;
use utoipa::ToSchema;

use super::MatchScene;
use super::result::winners_sentence;
use crate::matches::{GameRecord, Remedy};
use crate::rules::Seat;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = GameMode)]
pub enum Mode {
    Online,
    Table,
    ResultOnly,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct GameSummary {
    pub number: usize,
    pub mode: Mode,
    pub finished: bool,
    pub winners: Vec<Seat>,
    /// A game counts once it is confirmed.
    pub confirmed: bool,
    /// A ruling gave it its result.
    pub ruled: bool,
    /// It does not count: after a ruling about an earlier game, the match is won before it.
    pub surplus: bool,
    pub sentence: String,
    /// How a recorded game ended, where its board does not show it.
    #[schema(example = "Time ended the game: Drawn.")]
    pub epilogue: Option<String>,
    /// How many actions stand. Absent for a viewer who may not see them.
    pub action_count: Option<usize>,
}

impl GameSummary {
    pub fn is_recorded(&self) -> bool {
        self.mode != Mode::ResultOnly
    }

    pub fn way(&self) -> &'static str {
        match self.mode {
            Mode::Online => "Online",
            Mode::Table => "At the table",
            Mode::ResultOnly if self.ruled => "No moves recorded",
            Mode::ResultOnly => "Result only",
        }
    }
}

impl MatchScene {
    pub(super) fn modes(&self) -> Vec<Mode> {
        let Some(game) = self.record.current_game() else { return Vec::new() };
        let table = !(self.record.is_bound_online(game) || self.given.results_only);
        let modes =
            [(self.record.is_online(game, &self.given), Mode::Online), (table, Mode::Table), (true, Mode::ResultOnly)];
        modes.into_iter().filter_map(|(open, mode)| open.then_some(mode)).collect()
    }

    pub(super) fn game_summary(&self, number: usize, game: &GameRecord, names: &[String]) -> GameSummary {
        let last_ruling = self.record.rulings.iter().rfind(|ruling| ruling.game() == Some(number));
        let ruled = last_ruling.is_some_and(|ruling| {
            ruling.verdict.is_none() && ruling.remedies.iter().any(|remedy| matches!(remedy, Remedy::GameResult { .. }))
        });
        let epilogue = game.play.as_ref().and_then(|play| {
            let Some(ending) = &game.ending else {
                return self
                    .record
                    .current_game()
                    .is_none()
                    .then(|| "The match ended before this game did.".to_owned());
            };
            let cause = match ending.declared {
                _ if ruled => "A ruling decided the game",
                true => "The game's result was reported",
                false => "Time ended the game",
            };
            let shown = play.position.winners().as_ref() == Some(&ending.winners);
            (!shown).then(|| format!("{cause}: {}.", winners_sentence(&ending.winners, names)))
        });
        GameSummary {
            number,
            ruled,
            surplus: self.record.surplus_games().contains(&number),
            epilogue,
            mode: match (&game.play, &game.dealer) {
                (Some(_), Some(_)) => Mode::Online,
                (Some(_), None) => Mode::Table,
                (None, _) => Mode::ResultOnly,
            },
            finished: game.ending.is_some(),
            winners: game.ending.as_ref().map(|ending| ending.winners.clone()).unwrap_or_default(),
            confirmed: game.ending.as_ref().is_some_and(|ending| ending.confirmed),
            sentence: match &game.ending {
                Some(ending) => winners_sentence(&ending.winners, names),
                None if self.record.current_game().is_some() => "Being played".to_owned(),
                None => "Not finished".to_owned(),
            },
            action_count: game.play.as_ref().filter(|_| self.shows_actions()).map(|play| play.length),
        }
    }
}
