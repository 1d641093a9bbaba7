//! What can be asked of a tournament, and by whom.

use std::collections::HashSet;

use super::lot::Seed;
use super::{Authority, Details, EntryChange, Event, Format, Pairing, Plan, Tournament};
use crate::common::{Audience, EventNumber, MatchId, PersonId, Time};
use crate::matches::{Refusal, Role, Sanction, extension, free_text, require};
use crate::rules::CardSet;

/// What a decision needs from outside the tournament.
pub struct Conditions<'a> {
    pub authority: Authority,
    pub now: Time,
    /// The caller, if they have an account.
    pub account: Option<PersonId>,
    pub cards: &'a CardSet,
    /// A fresh seed, for a command that draws lots.
    pub lot: u32,
    pub new_match: &'a dyn Fn() -> MatchId,
}

#[derive(Debug, Clone)]
pub enum Command {
    Revise {
        details: Details,
        plan: Box<Plan>,
    },
    GiveRole {
        person: PersonId,
        role: Option<Role>,
    },
    Announce(String),
    /// Names it by the event that made it.
    WithdrawAnnouncement(EventNumber),
    Enter(Vec<PersonId>),
    CheckInEveryone,
    ChangeEntry {
        player: PersonId,
        change: EntryChange,
    },
    RegisterList {
        player: PersonId,
        text: String,
        reason: String,
    },
    Penalize {
        player: PersonId,
        sanction: Sanction,
        reason: String,
        notes: String,
    },
    /// `penalty` is the event that gave it.
    Appeal {
        penalty: EventNumber,
        message: String,
    },
    AnswerAppeal {
        penalty: EventNumber,
        upheld: bool,
        reason: String,
    },
    LockLists(bool),
    /// An order of seeds, or `None` to draw one.
    Seed(Option<Vec<PersonId>>),
    /// `stage` counts from 0, and is named so that a second click cannot begin the one after.
    BeginStage {
        stage: usize,
        without_lists: bool,
    },
    /// `round` is named for the same reason.
    Draft {
        round: u32,
    },
    EditDraft {
        version: EventNumber,
        players: [PersonId; 2],
    },
    DiscardDraft {
        version: EventNumber,
    },
    Publish {
        version: EventNumber,
    },
    /// After a correction: pairs again what has not `started`, be it tables of this round or the whole cut.
    PairAgain {
        started: HashSet<MatchId>,
    },
    /// Gives the latecomers a table in this round: with each other and the bye, or in a `pod` that has not `started`.
    SeatLatecomers {
        pod: Option<u32>,
        started: HashSet<MatchId>,
    },
    /// To the latecomer whom nobody is free to play.
    GiveLateBye,
    RestartClock,
    /// In minutes.
    ExtendClock(u32),
    /// A chosen table, or `None` to draw one.
    CheckDecks(Option<MatchId>),
    Feature {
        id: MatchId,
        featured: bool,
    },
    /// The caller has found its record damaged.
    ReplaceMatch(MatchId),
    Finish,
    Reopen,
}

impl Command {
    /// The least role that may ask. The commands that players also send check for themselves.
    fn needs(&self) -> Option<Role> {
        match self {
            Self::Enter(_) | Self::ChangeEntry { .. } | Self::RegisterList { .. } | Self::Appeal { .. } => None,
            Self::Revise { .. }
            | Self::GiveRole { .. }
            | Self::Seed(_)
            | Self::BeginStage { .. }
            | Self::LockLists(_) => Some(Role::Organizer),
            Self::Feature { .. } | Self::ReplaceMatch(_) | Self::Finish | Self::Reopen => Some(Role::Organizer),
            _ => Some(Role::Scorekeeper),
        }
    }
}

impl Tournament {
    pub fn decide(&self, command: &Command, given: &Conditions) -> Result<Vec<Event>, Refusal> {
        command.needs().map_or(Ok(()), |role| given.authority.require(role))?;
        let outlasts = matches!(
            command,
            Command::Revise { .. }
                | Command::GiveRole { .. }
                | Command::Announce(_)
                | Command::WithdrawAnnouncement(_)
                | Command::Feature { .. }
                | Command::Appeal { .. }
                | Command::AnswerAppeal { .. }
                | Command::Reopen
        );
        require(
            self.finished.is_none() || outlasts,
            Refusal::NotNow,
            "The tournament has finished. Its organizer can reopen it.",
        )?;
        let lot = Seed(given.lot);
        Ok(match command {
            Command::Revise { details, plan } => {
                self.check_revision(plan)?;
                let mut events = vec![Event::TournamentRevised { details: details.clone(), plan: Plan::clone(plan) }];
                events.extend(self.admissions(plan.cap, 0));
                events
            }
            &Command::GiveRole { person, role } => {
                let another = self.staff.iter().any(|(&other, &role)| other != person && role == Role::Organizer);
                require(
                    another || role == Some(Role::Organizer),
                    Refusal::NotNow,
                    "A tournament keeps at least one organizer.",
                )?;
                vec![Event::RoleSet { person, role }]
            }
            Command::Announce(text) => {
                let text = free_text("An announcement", text, 500, Audience::Everyone)?;
                vec![Event::Announced {
                    text: text.ok_or_else(|| Refusal::Invalid("Write the announcement first.".into()))?,
                }]
            }
            &Command::WithdrawAnnouncement(announcement) => {
                let stands = self.announcements.iter().any(|(made, _)| made.number == announcement);
                require(stands, Refusal::NotNow, "That announcement is not up.")?;
                vec![Event::AnnouncementWithdrawn { announcement }]
            }
            Command::CheckInEveryone => self.check_in_everyone()?,
            Command::Enter(players) => self.enter(players, given)?,
            Command::ChangeEntry { player, change } => self.change_entry(*player, change, given.authority)?,
            Command::RegisterList { player, text, reason } => self.register_list(*player, text, reason, given)?,
            Command::Penalize { player, sanction, reason, notes } => {
                self.penalize(*player, *sanction, reason, notes, given.authority)?
            }
            Command::Appeal { penalty, message } => self.appeal(*penalty, message, given)?,
            Command::AnswerAppeal { penalty, upheld, reason } => {
                self.answer_appeal(*penalty, *upheld, reason, given.authority)?
            }
            &Command::LockLists(locked) => vec![Event::ListLockSet { locked }],
            Command::Seed(order) => self.seed(order.as_deref(), lot)?,
            &Command::BeginStage { stage, without_lists } => self.begin_stage(stage, without_lists, given.cards)?,
            &Command::Draft { round } => self.draft_round(round, lot)?,
            &Command::EditDraft { version, players } => self.edit_draft(version, players)?,
            &Command::DiscardDraft { version } => self.seen_draft(version).map(|_| vec![Event::DraftDiscarded {}])?,
            &Command::Publish { version } => self.publish(version, given.new_match)?,
            Command::PairAgain { started } => self.pair_again(started, lot, given.new_match)?,
            Command::SeatLatecomers { pod, started } => self.seat_latecomers(*pod, started, lot, given.new_match)?,
            Command::GiveLateBye => self.give_late_bye(lot, given.new_match)?,
            Command::RestartClock => self.require_clock().map(|()| vec![Event::ClockRestarted {}])?,
            &Command::ExtendClock(minutes) => {
                self.require_clock()?;
                vec![Event::ClockExtended { minutes: extension(minutes)? }]
            }
            &Command::Feature { id, featured } => {
                require(self.pairing(id).is_some(), Refusal::Invalid, "That match is not part of this tournament.")?;
                vec![Event::FeaturingSet { r#match: id, featured }]
            }
            &Command::CheckDecks(table) => self.order_deck_check(table, lot, given.authority)?,
            &Command::ReplaceMatch(id) => {
                require(
                    self.pairing(id).is_some_and(Pairing::is_open),
                    Refusal::NotNow,
                    "Only a match with no result is replaced.",
                )?;
                vec![Event::MatchReplaced { r#match: id, by: (given.new_match)() }]
            }
            Command::Finish => self.finish()?,
            Command::Reopen => require(self.finished.is_some(), Refusal::NotNow, "The tournament has not finished.")
                .map(|()| vec![Event::TournamentReopened {}])?,
        })
    }

    fn require_clock(&self) -> Result<(), Refusal> {
        require(self.hall_clock().is_some(), Refusal::NotNow, "No table is on the clock.")
    }

    /// What has been played under a plan pins that part of it.
    pub(super) fn check_revision(&self, plan: &Plan) -> Result<(), Refusal> {
        plan.check()?;
        let old = &self.plan;
        require(
            plan.game == old.game || self.entries.is_empty(),
            Refusal::NotNow,
            "The game cannot change once players have entered.",
        )?;
        if self.stages.is_empty() {
            return Ok(());
        }
        require(
            (plan.scoring, plan.options) == (old.scoring, old.options),
            Refusal::NotNow,
            "Points and game options cannot change after the start.",
        )?;
        let kept = |index: usize| {
            let (old, Some(new)) = (old.stages[index], plan.stages.get(index)) else { return false };
            let same_format = new.format == old.format
                || (old.format.is_paired_by_points() && Format::same_kind(new.format, old.format));
            same_format && (new.best_of, new.cut) == (old.best_of, old.cut)
        };
        require(
            (0..self.stages.len()).all(kept),
            Refusal::NotNow,
            "A stage that has begun keeps its format. Its rounds, clock and lists can change.",
        )
    }
}
