//! Rounds and their tables.

use indexmap::IndexSet;
use serde::Serialize;
use utoipa::ToSchema;

use super::result::ResultView;
use super::{People, PersonView, TournamentScene};
use crate::common::{EventNumber, MatchId, PersonId, Time};
use crate::matches::{MatchResult, Reason};
use crate::rules::Seat;
use crate::tournament::elimination::Shape;
use crate::tournament::{Incident, Pairing, Tournament};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PairingView {
    /// From 1. Rounds count on through the stages, and a bracket numbers its own.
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
    pub result: Option<ResultView>,
    /// The seats of those who did not come.
    pub no_shows: Vec<Seat>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub ends_at: Option<Time>,
    /// Its match has had a ruling or a correction.
    pub ruled: bool,
    /// Its players go by their seats, even if there are only two.
    #[serde(skip)]
    pub is_pod: bool,
    /// Where the viewer sits, if here.
    #[serde(skip)]
    pub own_seat: Option<usize>,
    /// The seats of those who were disqualified while the others play on.
    #[serde(skip)]
    pub disqualified: Vec<Seat>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RoundView {
    pub number: u32,
    pub pairings: Vec<PairingView>,
}

/// Where one player sits, for a list by name.
#[derive(Debug)]
pub struct Seating {
    pub name: String,
    /// Their table, or why they have none.
    pub place: String,
    /// Their opponent, or at a pod their seat.
    pub detail: String,
}

impl PairingView {
    /// The others at the table of the player in this seat.
    pub fn others(&self, index: usize) -> String {
        let others = self.players.iter().enumerate().filter(|(seat, _)| *seat != index);
        crate::text::listed(others.map(|(_, player)| &player.name), "and")
    }

    pub fn names(&self) -> String {
        self.players.iter().map(|player| player.name.as_str()).collect::<Vec<_>>().join(" v ")
    }

    pub fn opponents(&self) -> String {
        self.own_seat.map(|seat| self.others(seat)).unwrap_or_default()
    }

    /// The viewer did not turn up for it.
    pub fn was_missed(&self) -> bool {
        self.own_seat.is_some_and(|seat| self.is_no_show(seat))
    }

    fn is_no_show(&self, index: usize) -> bool {
        self.no_shows.contains(&Seat::ALL[index])
    }

    /// Why the others at a pod play without this seat. Between two players, the result says so.
    pub fn absence(&self, index: usize) -> Option<&'static str> {
        let no_show = (self.players.len() > 2 && self.is_no_show(index)).then_some("no-show");
        no_show.or(self.disqualified.contains(&Seat::ALL[index]).then_some("out"))
    }

    pub fn is_winner(&self, index: usize) -> bool {
        self.match_id.is_some()
            && self
                .result
                .as_ref()
                .is_some_and(|result| matches!(result.winners[..], [winner] if winner.index() == index))
    }
}

pub(super) fn round_name(tournament: &Tournament, pairing: &Pairing) -> String {
    round_name_in(tournament.shape(pairing.stage).as_ref(), pairing)
}

pub(super) fn why_forfeited(gone: &[PersonId], result: &MatchResult, people: &People) -> String {
    let how = if result.reason == Reason::Penalty { "been disqualified" } else { "dropped" };
    format!("{} had {how}", crate::text::listed(people.names(gone), "and"))
}

/// Players may meet again, so their names alone would not tell two matches apart.
pub(super) fn match_label(title: &str, tournament: &str, round: &str) -> String {
    format!("{title} ({tournament}, {round})")
}

fn round_name_in(shape: Option<&Shape>, pairing: &Pairing) -> String {
    let slot = pairing
        .slot
        .zip(shape)
        .and_then(|(slot, shape)| Some(super::bracket::round_name(shape, shape.slots.get(slot)?)));
    slot.unwrap_or_else(|| format!("Round {}", pairing.round))
}

impl TournamentScene {
    pub fn has_open_match(&self, id: MatchId) -> bool {
        self.tournament.pairing(id).is_some_and(Pairing::is_open)
    }

    pub(super) fn pairing(&self, pairing: &Pairing) -> PairingView {
        self.named_pairing(pairing, round_name(&self.tournament, pairing))
    }

    fn named_pairing(&self, pairing: &Pairing, round_name: String) -> PairingView {
        let players = &pairing.table.players;
        let seats = |holds: &dyn Fn(PersonId) -> bool| {
            Seat::first(players.len()).filter(|seat| holds(players[seat.index()])).collect()
        };
        PairingView {
            round: pairing.round,
            round_name,
            table: pairing.table.number,
            players: players.iter().map(|&player| self.people.get(player)).collect(),
            match_id: pairing.match_id,
            result: pairing.result.as_ref().map(|result| ResultView::of(result, &self.people.names(players))),
            no_shows: seats(&|player| pairing.no_shows.contains(&player)),
            ends_at: pairing.ends.filter(|_| pairing.is_open()),
            ruled: pairing.ruled,
            is_pod: self.tournament.plan.stages[pairing.stage].format.has_pods() && players.len() > 1,
            own_seat: players.iter().position(|&player| Some(player) == self.authority.player),
            disqualified: seats(&|player| pairing.is_open() && self.tournament.is_disqualified(player)),
        }
    }

    /// By table, the byes last.
    pub(super) fn tables<'a>(&self, pairings: impl Iterator<Item = &'a Pairing>) -> Vec<PairingView> {
        let shape = self.tournament.shape(self.tournament.stage());
        let named = |pairing| self.named_pairing(pairing, round_name_in(shape.as_ref(), pairing));
        let mut tables: Vec<PairingView> = pairings.map(named).collect();
        tables.sort_by_key(|pairing| (pairing.table == 0, pairing.table));
        tables
    }

    /// `None` for a round that has not been published.
    pub fn round(&self, number: u32) -> Option<RoundView> {
        let pairings = self.tables(
            self.tournament.live_pairings().filter(|pairing| pairing.slot.is_none() && pairing.round == number),
        );
        (!pairings.is_empty()).then_some(RoundView { number, pairings })
    }

    pub fn own_table(&self, round: u32) -> Option<PairingView> {
        let mut pairings = self.tournament.pairings_with(self.authority.player?);
        let own = pairings.rfind(|pairing| pairing.slot.is_none() && pairing.round == round);
        own.map(|pairing| self.pairing(pairing))
    }

    /// Where everyone sits now: the latest round, or a bracket's open matches.
    pub fn current_tables(&self) -> Vec<PairingView> {
        if self.tournament.stage_plan().format.is_bracket() {
            let open = self.tournament.open_pairings();
            return self.tables(open.filter(|pairing| !self.tournament.is_left_behind(pairing)));
        }
        self.round(self.tournament.last_round()).map(|round| round.pairings).unwrap_or_default()
    }

    /// A bracket's latest matches with a result, the newest first. Its present tables leave them out.
    pub fn decided_in_bracket(&self) -> Vec<PairingView> {
        const MOST: usize = 16;
        let pairings = self.tournament.pairings_of(self.tournament.stage()).rev();
        let decided = pairings.filter(|pairing| pairing.slot.is_some() && pairing.result.is_some());
        decided.take(MOST).map(|pairing| self.pairing(pairing)).collect()
    }

    /// The matches of earlier rounds that a ruling has reopened.
    pub fn reopened_tables(&self) -> Vec<PairingView> {
        self.tables(self.tournament.left_behind())
    }

    /// What the present tables are playing. A bracket can be in several rounds at once.
    pub fn current_round(&self) -> String {
        let mut tables = self.current_tables();
        tables.sort_by_key(|table| table.round);
        let names: IndexSet<String> = tables.into_iter().map(|table| table.round_name).collect();
        crate::text::listed(names, "and")
    }

    /// Those whom a new pairing has given the bye, or a table that is still out.
    pub fn moved(&self) -> Vec<String> {
        let mut names = self.people.names(&self.tournament.newly_seated());
        names.sort_by_cached_key(|name| crate::text::alphabetical(name));
        names
    }

    /// The present tables by player, in the order of their names.
    pub fn seatings(&self) -> Vec<Seating> {
        let seating = |table: &PairingView, (seat, player): (usize, &PersonView)| Seating {
            name: player.name.clone(),
            place: if table.table > 0 { format!("Table {}", table.table) } else { "Bye".to_owned() },
            detail: match table.players.len() {
                1 => String::new(),
                _ if table.is_no_show(seat) => "no-show: ask at the desk".to_owned(),
                _ if table.is_pod => format!("seat {}", Seat::ALL[seat]),
                _ => format!("v {}", table.others(seat)),
            },
        };
        let mut seatings: Vec<Seating> = self
            .current_tables()
            .iter()
            .flat_map(|table| table.players.iter().enumerate().map(move |seated| seating(table, seated)))
            .collect();
        for table in self.reopened_tables() {
            seatings.extend(table.players.iter().enumerate().map(|(seat, player)| Seating {
                name: player.name.clone(),
                place: table.round_name.clone(),
                detail: format!("to finish against {}", table.others(seat)),
            }));
        }
        let late = self.people.names(&self.tournament.latecomers()).into_iter();
        let advice = if self.can_seat_latecomers() { "ask at the desk" } else { "plays the next round" };
        seatings.extend(late.map(|name| Seating { name, place: "No table".to_owned(), detail: advice.to_owned() }));
        seatings.sort_by_cached_key(|seating| crate::text::alphabetical(&seating.name));
        seatings
    }

    /// The viewer's last finished match, the head that the tournament holds for it, and its label.
    pub fn own_last_record(&self) -> Option<(MatchId, EventNumber, String)> {
        let player = self.authority.player?;
        let own = self.tournament.pairings_with(player).filter(|pairing| pairing.result.is_some());
        let label = |pairing: &Pairing| {
            let title = self.people.names(&pairing.table.players).join(" v ");
            match_label(&title, self.tournament.details.name.as_str(), &round_name(&self.tournament, pairing))
        };
        own.rev().find_map(|pairing| Some((pairing.match_id?, pairing.recorded.as_ref()?.0, label(pairing))))
    }

    /// The latest tables that have had a ruling, newest first, and how many there are in all.
    pub fn ruled_tables(&self) -> (Vec<PairingView>, usize) {
        const MOST: usize = 10;
        let ruled: Vec<&Pairing> = self.tournament.live_pairings().filter(|pairing| pairing.ruled).collect();
        (ruled.iter().rev().take(MOST).map(|pairing| self.pairing(pairing)).collect(), ruled.len())
    }

    pub fn pairings_of(&self, player: PersonId) -> Vec<PairingView> {
        self.tournament.pairings_with(player).map(|pairing| self.pairing(pairing)).collect()
    }

    /// Why several matches became void at one stroke.
    pub(super) fn voided_together(&self, ids: &[MatchId]) -> String {
        let pairings = ids.iter().filter_map(|&id| self.tournament.pairing(id));
        let rounds: IndexSet<String> = pairings.map(|pairing| round_name(&self.tournament, pairing)).collect();
        format!("{}: {} matches were {}.", crate::text::listed(rounds, "and"), ids.len(), self.why_void(ids[0]))
    }

    /// A round is also paired again for latecomers, and a bracket never.
    fn why_void(&self, id: MatchId) -> &'static str {
        match self.tournament.pairing(id) {
            Some(pairing) if pairing.slot.is_some() => "made void by a correction",
            Some(pairing) if self.tournament.made_room_for_latecomer(pairing) => "paired again to seat a latecomer",
            _ => "paired again",
        }
    }

    fn has_bye(&self, player: PersonId, round: u32) -> bool {
        let mut own = self.tournament.pairings_with(player);
        own.any(|pairing| pairing.round == round && pairing.match_id.is_none())
    }

    pub(super) fn incident(&self, actor: Option<PersonId>, incident: &Incident) -> (String, Option<MatchId>) {
        let by = if self.tournament.shows_names_to(self.authority) {
            self.people.actor(actor)
        } else {
            "The staff".to_owned()
        };
        let table = |id| {
            self.tournament
                .pairing(id)
                .map(|pairing| (round_name(&self.tournament, pairing), self.people.names(&pairing.table.players)))
                .unwrap_or_default()
        };
        match incident {
            Incident::Corrected { id, before, after } => {
                let (round, names) = table(*id);
                let after = after.as_ref().map_or("was withdrawn, which reopened the match".to_owned(), |after| {
                    format!("is now “{}”", ResultView::of(after, &names).sentence)
                });
                (
                    format!(
                        "{by} changed a result. {round}, {}: “{}” {after}.",
                        names.join(" v "),
                        ResultView::of(before, &names).sentence
                    ),
                    Some(*id),
                )
            }
            Incident::Forfeited { id, gone, result } => {
                let (round, names) = table(*id);
                let (why, result) = (why_forfeited(gone, result, &self.people), ResultView::of(result, &names));
                let names = names.join(" v ");
                (
                    format!("{round}, {names}, could not go on once reopened, since {why}: {}.", result.sentence),
                    Some(*id),
                )
            }
            Incident::Voided(id) => {
                let (round, names) = table(*id);
                (format!("{round}, {}, was {}.", names.join(" v "), self.why_void(*id)), Some(*id))
            }
            &Incident::ByeVoided { round, player } if self.has_bye(player, round) => {
                (format!("Round {round} was paired again, and {} still has the bye.", self.people.name(player)), None)
            }
            Incident::ByeVoided { round, player } => (
                format!(
                    "{}'s bye in round {round} was taken back when the round was paired again.",
                    self.people.name(*player)
                ),
                None,
            ),
            Incident::Replaced(id) => {
                let (round, names) = table(*id);
                (
                    format!(
                        "{by} gave {} ({round}) a new match, since the record of theirs is damaged.",
                        names.join(" v ")
                    ),
                    Some(*id),
                )
            }
            Incident::Disqualified { player, reason } if self.tournament.shows_names_to(self.authority) => (
                format!("{by} disqualified {}: {}", self.people.name(*player), crate::text::quoted(reason.as_str())),
                None,
            ),
            Incident::Disqualified { player, .. } => (format!("{} was disqualified.", self.people.name(*player)), None),
            Incident::Reinstated(player) => {
                (format!("{by} lifted the disqualification of {}.", self.people.name(*player)), None)
            }
            Incident::DraftEdited { round, players } => (
                format!(
                    "{by} edited the draft of round {round}: {} changed places.",
                    self.people.names(players).join(" and ")
                ),
                None,
            ),
            Incident::DraftDiscarded { round, stale: true } => {
                (format!("{by} paired round {round} again, since a result or the field had changed."), None)
            }
            Incident::DraftDiscarded { round, stale: false } => {
                (format!("{by} discarded a draft of round {round}."), None)
            }
        }
    }
}
