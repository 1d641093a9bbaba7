//! Ready-made settings for the usual events.

use serde::Serialize;
use utoipa::ToSchema;

use super::{FormatName, Settings, StageSettings};
use crate::rules::GameKind;
use crate::tournament::{ListPolicy, ListsShown, Visibility};

#[derive(Debug, Serialize, ToSchema)]
pub struct Template {
    pub id: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub settings: Settings,
}

impl Template {
    pub fn all() -> Vec<Self> {
        let stage = |format| StageSettings { format, ..StageSettings::default() };
        let top = |players, format| StageSettings { cut_top: Some(players), ..stage(format) };
        let with = |stages| Settings { stages, ..Settings::default() };
        let open_top_8 =
            StageSettings { lists: ListsShown::Public, minutes: None, ..top(8, FormatName::SingleElimination) };
        let children = Settings {
            game: GameKind::TakeTheLand,
            visibility: Visibility::Unlisted,
            private_names: true,
            results_only: true,
            self_registration: false,
            lists: ListPolicy::Off,
            ..with(
                [stage(FormatName::Pods), top(4, FormatName::PodPlayoff)]
                    .map(|stage| StageSettings { minutes: Some(15), ..stage })
                    .into(),
            )
        };
        let championship = Settings {
            lists: ListPolicy::Required,
            check_in: true,
            ..with(vec![stage(FormatName::Swiss), open_top_8])
        };
        let league = with(vec![StageSettings { days: Some(7), minutes: None, ..stage(FormatName::Swiss) }]);
        [
            ("knockout", "Knockout", "A best-of-3 bracket. One loss and you are out.", Settings::default()),
            (
                "swiss",
                "Shop night",
                "Swiss rounds of 50 minutes. Everyone plays every round.",
                with(vec![stage(FormatName::Swiss)]),
            ),
            ("championship", "Championship", "Check-in, deck lists, Swiss, and a top 8 with open lists.", championship),
            (
                "double",
                "Double elimination",
                "A bracket with a losers' side and a grand final.",
                with(vec![stage(FormatName::DoubleElimination)]),
            ),
            ("round-robin", "Round robin", "Everyone meets everyone once.", with(vec![stage(FormatName::RoundRobin)])),
            (
                "pods",
                "Pods",
                "Tables of 3 and 4, and a final pod for the top 4.",
                with(vec![stage(FormatName::Pods), top(4, FormatName::PodPlayoff)]),
            ),
            ("league", "League", "A Swiss round a week, played whenever it suits.", league),
            (
                "children",
                "Children's event",
                "Take The Land in 15-minute pods, and a final. Results only, unlisted, and only players and staff see names.",
                children,
            ),
        ]
        .map(|(id, title, about, settings)| Self { id, title, about, settings })
        .into()
    }
}
