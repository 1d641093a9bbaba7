//! How a tournament is to be run. These types are stored in events.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use crate::common::{Text, Time};
use crate::matches::{Refusal, Terms, require};
use crate::rules::{GameKind, Name, Options, SetDigest};

pub const MOST_PLAYERS: usize = 50_000;
pub const MOST_ROUNDS: u32 = 99;
pub const MOST_STAGES: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    pub name: Text,
    pub venue: Option<Text>,
    pub about: Option<Text>,
    pub starts_at: Option<Time>,
    pub time_zone: Tz,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub game: GameKind,
    pub cards: SetDigest,
    pub options: Options,
    pub banned: Vec<Name>,
    pub stages: Vec<StagePlan>,
    pub scoring: Scoring,
    pub visibility: Visibility,
    /// Only the players and staff see names.
    pub private_names: bool,
    pub self_registration: bool,
    pub cap: Option<u32>,
    /// Those who have not checked in are left out at the start.
    pub check_in: bool,
    pub lists: ListPolicy,
    pub open_lists_at_end: bool,
    pub results_only: bool,
    pub drop_no_shows: bool,
    /// The loser of the last decided game chooses who starts the next, where otherwise the dice do.
    pub loser_chooses: bool,
    pub extra_turns: u8,
    /// How long a league's report waits for the opponent before it stands.
    pub report_hours: u32,
    /// How long after the finish a player can dispute a match.
    pub dispute_days: u32,
    /// After so many warnings of one kind, a game loss is proposed.
    pub warnings: u8,
    /// Every game is played online.
    pub online: bool,
    /// Each player's time bank for an online match.
    pub bank_minutes: Option<u32>,
    /// How far into a timed online round a player must be ready.
    pub ready_minutes: Option<u32>,
    /// A card that the set lacks can be entered on the spot.
    pub write_ins: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct StagePlan {
    pub format: Format,
    pub best_of: u8,
    pub timing: Timing,
    pub lists: ListsShown,
    /// Who comes through from the stage before.
    pub cut: Cut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Format {
    /// Without `rounds`, the suggested number for the field.
    Swiss {
        rounds: Option<u32>,
    },
    Pods {
        rounds: Option<u32>,
    },
    RoundRobin {
        groups: u32,
    },
    SingleElimination {
        third_place: bool,
    },
    DoubleElimination {
        reset: bool,
    },
    /// Four pods whose winners meet, or just the final pod.
    PodPlayoff,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Timing {
    Untimed,
    Minutes(u32),
    /// A league's deadline.
    Days(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cut {
    Everyone,
    Top(u32),
    Points(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scoring {
    pub win: u32,
    pub draw: u32,
    pub loss: u32,
    pub pod_win: u32,
    pub pod_share: u32,
    /// No rate counts as less than this fraction.
    pub floor: (u32, u32),
}

impl Default for Scoring {
    fn default() -> Self {
        Self { win: 3, draw: 1, loss: 0, pod_win: 5, pod_share: 1, floor: (1, 3) }
    }
}

/// Who can find and open a tournament.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    Public,
    /// Anyone with the link.
    Unlisted,
    /// Its players and staff.
    Private,
}

/// Whether players register deck lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ListPolicy {
    Required,
    Optional,
    Off,
}

/// Who sees a list, beside its owner and the judges.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ListsShown {
    Closed,
    Opponents,
    Public,
}

impl Format {
    /// Its matches open by themselves as the ones before them end. Other formats are paired round by round.
    pub fn is_bracket(self) -> bool {
        matches!(self, Self::SingleElimination { .. } | Self::DoubleElimination { .. } | Self::PodPlayoff)
    }

    /// The number of rounds, where the organizer has chosen one.
    pub fn fixed_rounds(self) -> Option<u32> {
        if let Self::Swiss { rounds } | Self::Pods { rounds } = self { rounds } else { None }
    }

    pub fn has_pods(self) -> bool {
        matches!(self, Self::Pods { .. } | Self::PodPlayoff)
    }

    /// It is paired by points, so players can join, leave and return between rounds.
    pub fn is_paired_by_points(self) -> bool {
        matches!(self, Self::Swiss { .. } | Self::Pods { .. })
    }

    pub(super) fn same_kind(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

impl Timing {
    pub(super) fn is_league(self) -> bool {
        matches!(self, Self::Days(_))
    }

    pub(super) fn ends(self, from: Time) -> Option<Time> {
        match self {
            Timing::Untimed => None,
            Timing::Minutes(minutes) => from.checked_add_signed(chrono::Duration::minutes(minutes.into())),
            Timing::Days(days) => from.checked_add_signed(chrono::Duration::days(days.into())),
        }
    }
}

impl Plan {
    pub fn check(&self) -> Result<(), Refusal> {
        let check = |holds, message: &str| require(holds, Refusal::Invalid, message);
        check((1..=MOST_STAGES).contains(&self.stages.len()), &format!("A tournament has 1 to {MOST_STAGES} stages."))?;
        check(
            self.cap.is_none_or(|cap| (2..=MOST_PLAYERS).contains(&(cap as usize))),
            &format!("The cap is from 2 to {MOST_PLAYERS} players."),
        )?;
        check(self.game.has_decks() || self.lists == ListPolicy::Off, &format!("{} has no deck lists.", self.game))?;
        check(self.extra_turns <= 20, "At most 20 extra turns are played.")?;
        check((1..=720).contains(&self.report_hours), "A report waits from 1 to 720 hours.")?;
        check(!(self.online && self.results_only), "A tournament is played online or records results only, not both.")?;
        check(self.dispute_days <= 365, "A match can be disputed for at most 365 days.")?;
        check(self.warnings > 0, "At least one warning comes before a game loss is proposed.")?;
        [self.bank_minutes, self.ready_minutes].into_iter().try_for_each(Terms::check_minutes)?;
        let Scoring { win, draw, loss, pod_win, pod_share, .. } = self.scoring;
        let ordered = loss <= draw && draw <= win && loss < win && pod_share < pod_win && win.max(pod_win) <= 100;
        check(ordered, "A win is worth more than a loss, a draw lies between them, and none is worth over 100.")?;
        for (index, stage) in self.stages.iter().enumerate() {
            Terms::check_best_of(stage.best_of)?;
            check(!stage.format.has_pods() || stage.best_of == 1, "A pod plays one game.")?;
            check(
                !stage.format.is_bracket() || index + 1 == self.stages.len(),
                "A bracket can only be the last stage.",
            )?;
            check(
                index > 0 || stage.cut == Cut::Everyone,
                "The first stage takes everyone: a cut belongs to a later one.",
            )?;
            check(!matches!(stage.cut, Cut::Top(0 | 1)), "A cut takes at least 2 players.")?;
            check(
                matches!(stage.timing, Timing::Untimed | Timing::Minutes(1..=600) | Timing::Days(1..=90)),
                "A round lasts up to 600 minutes, or up to 90 days.",
            )?;
            match stage.format {
                Format::Swiss { rounds } | Format::Pods { rounds } => {
                    check(
                        rounds.is_none_or(|rounds| (1..=MOST_ROUNDS).contains(&rounds)),
                        &format!("A stage has 1 to {MOST_ROUNDS} rounds."),
                    )?;
                }
                Format::RoundRobin { groups } => {
                    check((1..=256).contains(&groups), "A round robin has 1 to 256 groups.")?
                }
                Format::PodPlayoff => {
                    check(matches!(stage.cut, Cut::Top(4 | 16)), "A pod playoff follows a cut to 4 or 16.")?
                }
                Format::SingleElimination { .. } | Format::DoubleElimination { .. } => {}
            }
        }
        Ok(())
    }
}
