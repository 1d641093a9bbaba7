//! A tournament's settings as organizers give and read them.

use chrono::{NaiveDateTime, TimeZone};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::common::{Audience, Text};
use crate::matches::{Refusal, Terms, free_text, require};
use crate::rules::{CardSet, GameKind, Options, SetDigest};
use crate::text::{excerpt, tidy};
use crate::tournament::{
    Cut, Details, Format, ListPolicy, ListsShown, Plan, Scoring, StagePlan, Timing, Tournament, Visibility,
};

/// Only `name` is required.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(example = json!({"name": "Friday night", "game": "landfight"}))]
#[schema(example = json!({"name": "Spring Cup", "game": "landfight", "stages": [{"format": "swiss"}, {"format": "single-elimination", "cut_top": 4}]}))]
pub struct Settings {
    pub name: String,
    pub game: GameKind,
    pub venue: String,
    pub about: String,
    /// The local time of the start, such as `2027-03-05T19:00`.
    pub starts_local: Option<String>,
    #[schema(example = "Europe/Paris")]
    pub time_zone: String,
    /// The card set. Without one, the shipped set.
    pub cards: Option<SetDigest>,
    pub banned: Vec<String>,
    pub stages: Vec<StageSettings>,
    pub visibility: Visibility,
    /// Only the players and staff see names.
    pub private_names: bool,
    pub self_registration: bool,
    /// Those past it go on the waiting list.
    pub cap: Option<u32>,
    pub check_in: bool,
    /// Always `off` in Take The Land.
    pub lists: ListPolicy,
    pub open_lists_at_end: bool,
    pub results_only: bool,
    /// Every game is played online. Otherwise the players choose, game by game.
    pub online: bool,
    /// Each player's time bank for an online match. Null for none.
    pub bank_minutes: Option<u32>,
    /// How far into a timed online round a player must be ready. Null for no limit.
    pub ready_minutes: Option<u32>,
    /// A card that the set lacks can be entered on the spot, in a list or at the table.
    pub write_ins: bool,
    pub drop_no_shows: bool,
    pub loser_chooses: bool,
    /// In LandFight!, the turns that follow the one in which time is called.
    pub extra_turns: u8,
    /// In a league, how long a report waits for the opponent before it stands.
    pub report_hours: u32,
    /// How long after the finish a player can dispute a match.
    pub dispute_days: u32,
    /// After so many warnings of one kind, a game loss is proposed.
    pub warnings: u8,
    pub first_turn_attack: bool,
    pub carry_ties: bool,
    pub win_points: u32,
    pub draw_points: u32,
    pub loss_points: u32,
    pub pod_win_points: u32,
    pub pod_share_points: u32,
    /// The least that a tiebreak rate counts for is 0.33, not a third.
    pub decimal_floor: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = Format)]
pub enum FormatName {
    Swiss,
    Pods,
    RoundRobin,
    SingleElimination,
    DoubleElimination,
    PodPlayoff,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StageSettings {
    pub format: FormatName,
    /// 1, 3 or 5. A pod always plays one game.
    pub best_of: u8,
    /// For Swiss and pods. Without it, the suggested number.
    pub rounds: Option<u32>,
    /// For a round robin.
    pub groups: u32,
    pub third_place: bool,
    /// In double elimination, a second grand final if the unbeaten player loses the first.
    pub reset: bool,
    /// The round's clock. Null for none.
    pub minutes: Option<u32>,
    /// A league's deadline, in place of the clock.
    pub days: Option<u32>,
    pub lists: ListsShown,
    /// This stage takes the best so many of the one before.
    pub cut_top: Option<u32>,
    /// This stage takes those with at least these points.
    pub cut_points: Option<u32>,
}

impl Default for StageSettings {
    fn default() -> Self {
        let (format, lists) = (FormatName::SingleElimination, ListsShown::Closed);
        Self {
            format,
            best_of: 3,
            rounds: None,
            groups: 1,
            third_place: false,
            reset: true,
            minutes: Some(50),
            days: None,
            lists,
            cut_top: None,
            cut_points: None,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        let (scoring, options) = (Scoring::default(), Options::default());
        Self {
            name: String::new(),
            game: GameKind::LandFight,
            venue: String::new(),
            about: String::new(),
            starts_local: None,
            time_zone: "UTC".into(),
            cards: None,
            banned: Vec::new(),
            stages: vec![StageSettings::default()],
            visibility: Visibility::Public,
            private_names: false,
            self_registration: true,
            cap: None,
            check_in: false,
            lists: ListPolicy::Optional,
            open_lists_at_end: true,
            results_only: false,
            online: false,
            bank_minutes: Some(Terms::USUAL_BANK_MINUTES),
            ready_minutes: Some(10),
            write_ins: true,
            drop_no_shows: true,
            loser_chooses: false,
            extra_turns: Terms::USUAL_EXTRA_TURNS,
            report_hours: 48,
            dispute_days: 30,
            warnings: 2,
            first_turn_attack: options.first_turn_attack,
            carry_ties: options.carry_ties,
            win_points: scoring.win,
            draw_points: scoring.draw,
            loss_points: scoring.loss,
            pod_win_points: scoring.pod_win,
            pod_share_points: scoring.pod_share,
            decimal_floor: false,
        }
    }
}

const LOCAL_TIME: &str = "%Y-%m-%dT%H:%M";

impl StageSettings {
    fn of(plan: &StagePlan) -> Self {
        let mut stage = Self { best_of: plan.best_of, lists: plan.lists, minutes: None, ..Self::default() };
        match plan.format {
            Format::Swiss { rounds } => (stage.format, stage.rounds) = (FormatName::Swiss, rounds),
            Format::Pods { rounds } => (stage.format, stage.rounds) = (FormatName::Pods, rounds),
            Format::RoundRobin { groups } => (stage.format, stage.groups) = (FormatName::RoundRobin, groups),
            Format::SingleElimination { third_place } => {
                (stage.format, stage.third_place) = (FormatName::SingleElimination, third_place)
            }
            Format::DoubleElimination { reset } => (stage.format, stage.reset) = (FormatName::DoubleElimination, reset),
            Format::PodPlayoff => stage.format = FormatName::PodPlayoff,
        }
        match plan.timing {
            Timing::Untimed => {}
            Timing::Minutes(minutes) => stage.minutes = Some(minutes),
            Timing::Days(days) => stage.days = Some(days),
        }
        match plan.cut {
            Cut::Everyone => {}
            Cut::Top(players) => stage.cut_top = Some(players),
            Cut::Points(points) => stage.cut_points = Some(points),
        }
        stage
    }

    fn plan(&self) -> Result<StagePlan, Refusal> {
        require(
            self.cut_top.is_none() || self.cut_points.is_none(),
            Refusal::Invalid,
            "A cut is by rank or by points, not both.",
        )?;
        let format = match self.format {
            FormatName::Swiss => Format::Swiss { rounds: self.rounds },
            FormatName::Pods => Format::Pods { rounds: self.rounds },
            FormatName::RoundRobin => Format::RoundRobin { groups: self.groups },
            FormatName::SingleElimination => Format::SingleElimination { third_place: self.third_place },
            FormatName::DoubleElimination => Format::DoubleElimination { reset: self.reset },
            FormatName::PodPlayoff => Format::PodPlayoff,
        };
        Ok(StagePlan {
            format,
            best_of: if format.has_pods() { 1 } else { self.best_of },
            timing: self.days.map(Timing::Days).or(self.minutes.map(Timing::Minutes)).unwrap_or(Timing::Untimed),
            lists: self.lists,
            cut: self.cut_top.map(Cut::Top).or(self.cut_points.map(Cut::Points)).unwrap_or(Cut::Everyone),
        })
    }
}

impl Settings {
    pub(super) fn of(tournament: &Tournament) -> Self {
        let (details, plan) = (&tournament.details, &tournament.plan);
        let text = |text: &Option<Text>| text.as_ref().map(|text| text.as_str().to_owned()).unwrap_or_default();
        Self {
            name: details.name.as_str().to_owned(),
            game: plan.game,
            venue: text(&details.venue),
            about: text(&details.about),
            starts_local: details
                .starts_at
                .map(|starts| starts.with_timezone(&details.time_zone).format(LOCAL_TIME).to_string()),
            time_zone: details.time_zone.name().to_owned(),
            cards: Some(plan.cards.clone()),
            banned: plan.banned.iter().map(ToString::to_string).collect(),
            stages: plan.stages.iter().map(StageSettings::of).collect(),
            visibility: plan.visibility,
            private_names: plan.private_names,
            self_registration: plan.self_registration,
            cap: plan.cap,
            check_in: plan.check_in,
            lists: plan.lists,
            open_lists_at_end: plan.open_lists_at_end,
            results_only: plan.results_only,
            online: plan.online,
            bank_minutes: plan.bank_minutes,
            ready_minutes: plan.ready_minutes,
            write_ins: plan.write_ins,
            drop_no_shows: plan.drop_no_shows,
            loser_chooses: plan.loser_chooses,
            extra_turns: plan.extra_turns,
            report_hours: plan.report_hours,
            dispute_days: plan.dispute_days,
            warnings: plan.warnings,
            first_turn_attack: plan.options.first_turn_attack,
            carry_ties: plan.options.carry_ties,
            win_points: plan.scoring.win,
            draw_points: plan.scoring.draw,
            loss_points: plan.scoring.loss,
            pod_win_points: plan.scoring.pod_win,
            pod_share_points: plan.scoring.pod_share,
            decimal_floor: plan.scoring.floor != Scoring::default().floor,
        }
    }

    pub fn details(&self) -> Result<Details, Refusal> {
        let unknown_zone =
            |_| Refusal::Invalid(format!("{} is not a time zone such as Europe/Paris.", excerpt(&self.time_zone)));
        let zone: Tz = self.time_zone.parse().map_err(unknown_zone)?;
        let starts = self.starts_local.as_deref().map(|starts| {
            let local = NaiveDateTime::parse_from_str(starts, LOCAL_TIME).or_else(|_| starts.parse()).ok();
            let local = local.filter(|local| (1970..3000).contains(&chrono::Datelike::year(local)));
            let time = local.and_then(|local| zone.from_local_datetime(&local).earliest());
            time.ok_or_else(|| {
                Refusal::Invalid(format!("{} is not a time in {zone}. Write it as 2027-03-05T19:00.", excerpt(starts)))
            })
        });
        let name = free_text("The name", &tidy(&self.name), 100, Audience::Everyone)?;
        Ok(Details {
            name: name.ok_or_else(|| Refusal::Invalid("Give the tournament a name.".into()))?,
            venue: free_text("The venue", &tidy(&self.venue), 200, Audience::Everyone)?,
            about: free_text("The description", &self.about, 4_000, Audience::Everyone)?,
            starts_at: starts.transpose()?.map(|starts| starts.to_utc()),
            time_zone: zone,
        })
    }

    pub fn plan(&self, cards: &CardSet) -> Result<Plan, Refusal> {
        cards.require_game(self.game).map_err(Refusal::Invalid)?;
        require(self.banned.len() <= 500, Refusal::Invalid, "At most 500 cards can be banned.")?;
        let banned = cards
            .deck_cards()
            .into_iter()
            .flat_map(|cards| self.banned.iter().map(|name| cards.require(name).map(|id| cards[id].name.clone())));
        let floor = if self.decimal_floor { (33, 100) } else { Scoring::default().floor };
        let plan = Plan {
            game: self.game,
            cards: cards.digest.clone(),
            options: Options { first_turn_attack: self.first_turn_attack, carry_ties: self.carry_ties }
                .as_read_by(self.game),
            banned: banned.collect::<Result<_, _>>()?,
            stages: self.stages.iter().map(StageSettings::plan).collect::<Result<_, _>>()?,
            scoring: Scoring {
                win: self.win_points,
                draw: self.draw_points,
                loss: self.loss_points,
                pod_win: self.pod_win_points,
                pod_share: self.pod_share_points,
                floor,
            },
            visibility: self.visibility,
            private_names: self.private_names,
            self_registration: self.self_registration,
            cap: self.cap,
            check_in: self.check_in,
            lists: if self.game.has_decks() { self.lists } else { ListPolicy::Off },
            open_lists_at_end: self.open_lists_at_end,
            results_only: self.results_only,
            online: self.online,
            bank_minutes: self.bank_minutes,
            ready_minutes: self.ready_minutes,
            write_ins: self.write_ins,
            drop_no_shows: self.drop_no_shows,
            loser_chooses: self.loser_chooses,
            extra_turns: self.extra_turns,
            report_hours: self.report_hours,
            dispute_days: self.dispute_days,
            warnings: self.warnings,
        };
        plan.check().map(|()| plan)
    }
}

pub(super) fn stage_name(stage: &StagePlan) -> String {
    let format = match stage.format {
        Format::Swiss { .. } => "Swiss".to_owned(),
        Format::Pods { .. } => "Pods".to_owned(),
        Format::RoundRobin { groups: 1 } => "Round robin".to_owned(),
        Format::RoundRobin { groups } => format!("Round robin in {groups} groups"),
        Format::SingleElimination { .. } => "Single elimination".to_owned(),
        Format::DoubleElimination { .. } => "Double elimination".to_owned(),
        Format::PodPlayoff => "Pod playoff".to_owned(),
    };
    match stage.cut {
        Cut::Everyone => format,
        Cut::Top(players) => format!("{format} (top {players})"),
        Cut::Points(points) => format!("{format} ({points} points or more)"),
    }
}

pub(super) fn format_sentence(plan: &Plan) -> String {
    plan.stages.iter().map(stage_name).collect::<Vec<_>>().join(" → ")
}
