//! A tournament's events in plain sentences.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::pairings::round_name;
use super::rulings::changes_of;
use super::settings::stage_name;
use super::{ResultView, TournamentScene};
use crate::common::{EventNumber, MatchId, PersonId, Stamp, Time};
use crate::matches::{Match, Refusal, Sanction, Severity, require};
use crate::text::{count, listed, quoted};
use crate::tournament::{Event, ListPolicy, Secret};

#[derive(Debug, Serialize, ToSchema)]
pub struct AuditLog {
    /// The newest first.
    pub items: Vec<LogEntry>,
    /// Send this as `cursor` for what came before. Null at the end.
    pub next: Option<String>,
    /// The matches whose stored events were found altered.
    pub damaged: Vec<MatchId>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct LogEntry {
    pub event: EventNumber,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    #[serde(skip)]
    pub time: String,
    pub text: String,
    /// The match that it is about.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// It is a correction, a ruling, a look at hidden cards or the like, and not the ordinary run of play.
    pub notable: bool,
}

impl TournamentScene {
    pub fn require_log(&self) -> Result<(), Refusal> {
        let shown = self.tournament.shows_names_to(self.authority);
        require(shown, Refusal::Forbidden, "The log holds names, which only this event's players and staff see.")
    }

    /// `ruled` holds the matches whose rulings or appeals these events note. An event that repeats another has no entry.
    pub fn log_entries(&self, events: &[(Stamp, Event)], ruled: &HashMap<MatchId, Arc<Match>>) -> Vec<LogEntry> {
        let mut entries = Vec::new();
        for (index, &(stamp, ref event)) in events.iter().enumerate() {
            let mut entry = self.log_entry(stamp, event, ruled);
            match event {
                Event::MatchRecorded { r#match, result, number, .. } => {
                    let is_news = result.is_some() && !self.tournament.repeated_results.contains(&stamp.number);
                    let mut calls = ruled.get(r#match).into_iter().flat_map(|record| &record.calls);
                    if let Some(appeal) = calls.find(|call| call.stamp.number == *number && call.appeal.is_some()) {
                        let by = self.people.actor(appeal.stamp.actor);
                        (entry.text, entry.notable) =
                            (format!("{by} appealed a ruling on {}.", self.table(r#match)), true);
                    } else if !is_news && !entry.notable {
                        continue;
                    }
                }
                // A lone latecomer's bye draws nothing, and its publication tells of it.
                Event::RoundDrafted { tables, .. } if matches!(&tables[..], [table] if table.players.len() == 1) => {
                    continue;
                }
                // Starting locks the lists, even where there are none.
                Event::ListLockSet { .. } if self.tournament.plan.lists == ListPolicy::Off => continue,
                // The penalty just before it has said so.
                Event::PlayerDisqualified { player, .. } if matches!(events[..index].last(), Some((_, Event::PenaltyGiven { player: given, severity: Severity::Disqualification, .. })) if given == player) =>
                {
                    continue;
                }
                _ => {}
            }
            entries.push(entry);
        }
        entries
    }

    fn seated(&self, id: &MatchId) -> Vec<String> {
        self.tournament.pairing(*id).map(|pairing| self.people.names(&pairing.table.players)).unwrap_or_default()
    }

    fn table(&self, id: &MatchId) -> String {
        let round = self.tournament.pairing(*id).map(|pairing| round_name(&self.tournament, pairing));
        format!("{} ({})", self.seated(id).join(" v "), round.unwrap_or_default())
    }

    fn stage_begun_by(&self, event: EventNumber) -> String {
        let begun = self.tournament.beginnings.iter().find(|(by, _)| *by == event);
        let named = |&(_, stage): &(EventNumber, usize)| {
            Some(format!("stage {}, {},", stage + 1, stage_name(self.tournament.plan.stages.get(stage)?)))
        };
        begun.and_then(named).unwrap_or_else(|| "a stage".to_owned())
    }

    /// What this event published, whatever has become of those tables since.
    fn publication(&self, event: EventNumber) -> String {
        let (byes, tables): (Vec<_>, Vec<_>) =
            self.tournament.seated_by(event).partition(|pairing| pairing.match_id.is_none());
        let resting: Vec<String> = byes.iter().map(|bye| self.people.name(bye.table.players[0])).collect();
        let byes: String = resting.iter().map(|name| format!(" {name} has a bye.")).collect();
        let round = self.tournament.seated_by(event).next().map_or(0, |pairing| pairing.round);
        match self.tournament.is_reseating(event) {
            true if tables.is_empty() => format!("gave {} a bye in round {round}.", listed(resting, "and")),
            true => format!("published {} for round {round}.{byes}", count(tables.len(), "new table")),
            false => format!("published round {round}, with {}.{byes}", count(tables.len(), "table")),
        }
    }

    fn log_entry(&self, stamp: Stamp, event: &Event, ruled: &HashMap<MatchId, Arc<Match>>) -> LogEntry {
        let incidents = &self.tournament.incidents;
        let incident = incidents.binary_search_by_key(&stamp.number, |(stamp, _)| stamp.number).ok();
        let (text, match_id) = match incident {
            Some(index) => self.incident(stamp.actor, &incidents[index].1),
            None => (self.sentence(&self.people.actor(stamp.actor), stamp, event, ruled), match_of(event)),
        };
        let unusual = matches!(
            event,
            Event::RulingNoted { .. }
                | Event::SecretSeen { .. }
                | Event::GuestRenamed { .. }
                | Event::GuestClaimed { .. }
                | Event::ClaimUndone { .. }
                | Event::DeckCheckOrdered { .. }
                | Event::PenaltyGiven { .. }
                | Event::AppealAnswered { .. }
                | Event::ListRegistered { reason: Some(_), .. }
                | Event::TournamentReopened {}
        );
        let time = self.clock_time(stamp.at);
        LogEntry { event: stamp.number, at: stamp.at, time, text, match_id, notable: unusual || incident.is_some() }
    }

    fn sentence(&self, by: &str, stamp: Stamp, event: &Event, ruled: &HashMap<MatchId, Arc<Match>>) -> String {
        let name = |player: &PersonId| self.people.name(*player);
        let (names, table) = (|id| self.seated(id), |id| self.table(id));
        let penalized = |given: &EventNumber| {
            self.tournament.penalty(*given).map(|penalty| name(&penalty.player)).unwrap_or_default()
        };
        let deed = |player: &PersonId, own: &str, done: &str| {
            if stamp.actor == Some(*player) { format!("{by} {own}.") } else { format!("{by} {done} {}.", name(player)) }
        };
        match event {
            Event::TournamentCreated { .. } => format!("{by} created the tournament."),
            Event::TournamentRevised { .. } => format!("{by} changed the settings."),
            Event::RoleSet { person, role: Some(role) } => format!("{} joined the staff as {role}.", name(person)),
            Event::RoleSet { person, role: None } => deed(person, "left the staff", "took off the staff"),
            Event::Announced { text } => format!("{by} announced: {}", text.as_str()),
            Event::AnnouncementWithdrawn { announcement } => {
                format!("{by} took down the announcement of event {announcement}.")
            }
            Event::GuestRenamed { player } => {
                format!("{by} changed the name of the guest who is now {}.", name(player))
            }
            Event::GuestClaimed { player } => {
                format!("A guest's entry was claimed for an account. It is now {}'s.", name(player))
            }
            Event::ClaimUndone { player } => format!("{by} undid the claim on {}'s entry.", name(player)),
            Event::PlayerEntered { player, waiting: false } => deed(player, "entered", "entered"),
            Event::PlayerEntered { player, .. } => format!("{} joined the waiting list.", name(player)),
            Event::PlayerAdmitted { player } => format!("{} came in from the waiting list.", name(player)),
            Event::PlayerWithdrew { player } => deed(player, "withdrew", "withdrew"),
            Event::CheckInSet { player, present: true } => deed(player, "checked in", "checked in"),
            Event::CheckInSet { player, .. } => format!("{} is no longer checked in.", name(player)),
            // Whoever leaves before the start for any other reason withdraws.
            Event::PlayerDropped { player, .. }
                if self.tournament.beginnings.first().is_some_and(|(start, _)| stamp.number < *start) =>
            {
                format!("{} had not checked in, and was dropped at the start.", name(player))
            }
            Event::PlayerDropped { player, missed: None } => deed(player, "dropped", "dropped"),
            Event::PlayerDropped { player, .. } => format!("{} was dropped as a no-show.", name(player)),
            Event::PlayerReturned { player } => deed(player, "came back", "brought back"),
            Event::PlayerDisqualified { player, .. } => format!("{by} disqualified {}.", name(player)),
            Event::ByesAwarded { player, byes } => format!("{by} awarded {} {}.", name(player), count(byes, "bye")),
            Event::TableFixed { player, .. } => format!("{by} changed where {} sits.", name(player)),
            Event::ListRegistered { player, reason: Some(_), .. } => {
                format!("{by} amended {}'s locked list.", name(player))
            }
            Event::ListRegistered { player, .. } => deed(player, "registered a list", "registered a list for"),
            Event::ListLockSet { locked } => format!("{by} {} the lists.", if *locked { "locked" } else { "unlocked" }),
            Event::PlayersSeeded { lot: Some(lot), .. } => format!("{by} drew the seeds by lot {}.", lot.0),
            Event::PlayersSeeded { .. } => format!("{by} set the seeds by hand."),
            Event::StageBegun { players } => {
                format!("{by} began {} with {}.", self.stage_begun_by(stamp.number), count(players.len(), "player"))
            }
            Event::StageCancelled {} => format!("{by} took the last stage back."),
            Event::RoundDrafted { round, lot: Some(lot), .. } if self.tournament.is_reseating(stamp.number + 1) => {
                format!("{by} drew new tables in round {round}, by lot {}.", lot.0)
            }
            Event::RoundDrafted { round, lot: Some(lot), .. } => {
                format!("{by} drafted round {round} by lot {}.", lot.0)
            }
            Event::RoundDrafted { round, .. } => format!("{by} drafted round {round}."),
            Event::DraftEdited { .. } | Event::DraftDiscarded {} => format!("{by} changed the draft."),
            Event::RoundPublished { .. } => format!("{by} {}", self.publication(stamp.number)),
            Event::SlotPaired { r#match, .. } => format!("The bracket paired {}.", table(r#match)),
            Event::ClockRestarted {} => format!("{by} restarted the clock."),
            Event::ClockExtended { minutes } => format!("{by} gave every table {} more.", count(*minutes, "minute")),
            Event::FeaturingSet { r#match, featured: true } => format!("{by} featured {}.", table(r#match)),
            Event::FeaturingSet { r#match, .. } => format!("{by} stopped featuring {}.", table(r#match)),
            Event::NoShowSet { r#match, player, absent: true } => {
                format!("{} did not come to {}.", name(player), table(r#match))
            }
            Event::NoShowSet { r#match, player, .. } => {
                format!("{by} took back {}'s no-show in {}.", name(player), table(r#match))
            }
            Event::MatchRecorded { r#match, result: Some(result), .. } => {
                let is_seated = |actor: &PersonId| self.tournament.pairing(*r#match).is_some_and(|at| at.seats(*actor));
                let staff =
                    stamp.actor.filter(|actor| !is_seated(actor)).map(|_| format!(" It counts on the word of {by}."));
                format!(
                    "{}: {}.{}",
                    table(r#match),
                    ResultView::of(result, &names(r#match)).sentence,
                    staff.unwrap_or_default()
                )
            }
            Event::MatchRecorded { r#match, .. } => format!("{} has no result yet.", table(r#match)),
            Event::RulingNoted { r#match, ruling } => {
                let said = ruled.get(r#match).and_then(|record| {
                    let ruling = record.ruling(*ruling)?;
                    let shows_actions = self.tournament.shows_actions_of(self.tournament.pairing(*r#match)?);
                    let changes = changes_of(record, ruling, &names(r#match), shows_actions);
                    Some(format!(" {} {}", quoted(ruling.reason.as_str()), changes.join(" ")))
                });
                let deed = match ruled.get(r#match).and_then(|record| record.appeal_decided_by(*ruling)) {
                    Some(appeal) => format!("decided {}'s appeal", self.people.actor(appeal.stamp.actor)),
                    None => "ruled".to_owned(),
                };
                format!("{by} {deed} on {}.{}", table(r#match), said.unwrap_or_default())
            }
            Event::SecretSeen { secret: Secret::List { player, .. } } => {
                format!("{by} looked at {}'s closed list.", name(player))
            }
            Event::SecretSeen { secret: Secret::Match { r#match, .. } } => {
                format!("{by} looked at the hidden cards of {}.", table(r#match))
            }
            Event::SecretSeen { secret: Secret::Everything } => {
                format!("{by} exported the record with its hidden cards.")
            }
            Event::GuestLinksMade { player: Some(player) } => {
                format!("{by} made a link that acts for {}.", name(player))
            }
            Event::GuestLinksMade { player: None } => format!("{by} made a link for each guest."),
            Event::DeckCheckOrdered { r#match, lot: Some(lot) } => {
                format!("{by} drew {} for a deck check, by lot {}.", table(r#match), lot.0)
            }
            Event::DeckCheckOrdered { r#match, .. } => format!("{by} chose {} for a deck check.", table(r#match)),
            Event::PenaltyNoted { player, penalty, .. } => {
                format!("{} has {} on record.", name(player), penalty.sanction())
            }
            Event::PenaltyLifted { r#match, .. } => format!("A penalty given in {} is lifted.", table(r#match)),
            &Event::PenaltyGiven { ref player, severity, infraction, ref reason, .. } => {
                format!("{by} gave {} {}. “{}”", name(player), Sanction { severity, infraction }, reason.as_str())
            }
            Event::PenaltyServed { penalty, r#match, .. } => {
                format!("{}'s penalty is served in {}.", penalized(penalty), table(r#match))
            }
            Event::PenaltyAppealed { .. } => format!("{by} appealed a penalty."),
            Event::AppealAnswered { penalty, upheld, reason } => {
                let verdict = if *upheld { "upheld" } else { "overturned" };
                format!("{by} {verdict} {}'s penalty on appeal. “{}”", penalized(penalty), reason.as_str())
            }
            Event::MatchVoided { r#match } | Event::MatchReplaced { r#match, .. } => {
                format!("{} is void.", table(r#match))
            }
            Event::ByeVoided { round, player } => format!("{}'s bye in round {round} is void.", name(player)),
            Event::TournamentFinished {} => "The tournament finished.".to_owned(),
            Event::TournamentReopened {} => format!("{by} reopened the tournament."),
            Event::HidingSet { hidden: true } => format!("{by}, an administrator, hid the tournament."),
            Event::HidingSet { .. } => format!("{by}, an administrator, showed the tournament again."),
            Event::TextErased { events } => {
                format!("The text of {} was erased, with a person's data.", count(events.len(), "event"))
            }
        }
    }
}

fn match_of(event: &Event) -> Option<MatchId> {
    match *event {
        Event::SlotPaired { r#match, .. }
        | Event::FeaturingSet { r#match, .. }
        | Event::NoShowSet { r#match, .. }
        | Event::MatchRecorded { r#match, .. }
        | Event::RulingNoted { r#match, .. }
        | Event::SecretSeen { secret: Secret::Match { r#match, .. } }
        | Event::DeckCheckOrdered { r#match, .. }
        | Event::PenaltyNoted { r#match, .. }
        | Event::PenaltyServed { r#match, .. }
        | Event::PenaltyLifted { r#match, .. } => Some(r#match),
        _ => None,
    }
}
