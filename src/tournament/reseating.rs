//! Changing a round that is already published: after a correction, or for those who came late.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::lot::Seed;
use super::rounds::published;
use super::{Event, Pairing, Tournament};
use crate::common::{EventNumber, MatchId, PersonId};
use crate::matches::{Refusal, require};

impl Tournament {
    fn this_round(&self) -> impl Iterator<Item = &Pairing> {
        let round = self.last_round();
        self.pairings_of(self.stage()).filter(move |pairing| pairing.round == round)
    }

    /// The tables and byes that this event seated, void or not.
    pub fn seated_by(&self, event: EventNumber) -> impl Iterator<Item = &Pairing> {
        self.pairings.iter().filter(move |pairing| pairing.seated_by == event)
    }

    /// Whether this event seated players in a round that was already published.
    pub fn is_reseating(&self, event: EventNumber) -> bool {
        self.seated_by(event).next().is_some_and(|new| {
            let mut earlier = self.pairings.iter().take_while(|pairing| pairing.seated_by < event);
            earlier.any(|old| (old.stage, old.round) == (new.stage, new.round))
        })
    }

    /// Whether this table's players were next seated with someone who had had no table in its round.
    pub fn made_room_for_latecomer(&self, void: &Pairing) -> bool {
        let in_round = |&player: &PersonId| {
            self.ever_seated(player).filter(|pairing| (pairing.stage, pairing.round) == (void.stage, void.round))
        };
        let next_table = |player| in_round(player).find(|pairing| pairing.seated_by > void.seated_by);
        void.table.players.iter().filter_map(next_table).any(|next| {
            next.table.players.iter().any(|player| in_round(player).all(|own| own.seated_by >= next.seated_by))
        })
    }

    /// Whether the player's latest pairing took the place of one with another table or other players.
    pub fn was_moved(&self, player: PersonId) -> bool {
        let mut seated = self.ever_seated(player).rev();
        seated.next().zip(seated.next()).is_some_and(|(now, was)| {
            was.voided && !now.voided && (was.stage, was.round) == (now.stage, now.round) && was.table != now.table
        })
    }

    /// Those who were given a table or the bye after the round was published: latecomers, and those who were
    /// moved. A pod that only gained a latecomer stays where it is.
    pub fn newly_seated(&self) -> Vec<PersonId> {
        let round = (self.stage(), self.last_round());
        let published =
            self.pairings.iter().find(|pairing| (pairing.stage, pairing.round) == round).map(|first| first.seated_by);
        let is_late = |pairing: &&Pairing| pairing.slot.is_none() && Some(pairing.seated_by) > published;
        let must_go = |now: &Pairing, player| {
            let was = self.ever_seated(player).rfind(|was| was.round == now.round && was.seated_by < now.seated_by);
            was.is_none_or(|was| {
                was.table.number != now.table.number || !now.table.players.starts_with(&was.table.players)
            })
        };
        let is_news = |pairing: &&Pairing| pairing.is_open() || (pairing.match_id.is_none() && self.can_reseat());
        let late = self.this_round().filter(is_late).filter(is_news);
        late.flat_map(|now| now.table.players.iter().copied().filter(move |&player| must_go(now, player))).collect()
    }

    fn can_reseat(&self) -> bool {
        self.stage_plan().format.is_paired_by_points()
            && self.draft.is_none()
            && self.this_round().any(Pairing::is_open)
    }

    fn is_awarded_bye(&self, pairing: &Pairing) -> bool {
        pairing.match_id.is_none() && self.rests(pairing.table.players[0], pairing.round)
    }

    /// Those who are in, but have no table in the round that is being played.
    pub fn latecomers(&self) -> Vec<PersonId> {
        let seated: HashSet<&PersonId> = self.this_round().flat_map(|pairing| &pairing.table.players).collect();
        let field = if self.can_reseat() { self.field() } else { Vec::new() };
        field.into_iter().filter(|player| !seated.contains(player)).collect()
    }

    /// The bye that is given up so that an odd number of latecomers can all play.
    pub fn bye_for_latecomers(&self) -> Option<&Pairing> {
        let is_spare = |pairing: &&Pairing| {
            pairing.match_id.is_none() && !self.is_awarded_bye(pairing) && self.is_active(pairing.table.players[0])
        };
        self.this_round().find(is_spare).filter(|_| self.latecomers().len() % 2 == 1)
    }

    /// Whether the latecomers and the players of these tables are enough for a match.
    pub fn makes_a_table(&self, with: &[&Pairing]) -> bool {
        let freed = with.iter().flat_map(|pairing| &pairing.table.players).filter(|&&player| self.is_active(player));
        freed.count() + self.latecomers().len() >= 2
    }

    pub(super) fn seat_latecomers(
        &self,
        pod: Option<u32>,
        started: &HashSet<MatchId>,
        lot: Seed,
        new_match: &dyn Fn() -> MatchId,
    ) -> Result<Vec<Event>, Refusal> {
        let none = "Nobody is without a table in a round that is being played.";
        require(!self.latecomers().is_empty(), Refusal::NotNow, none)?;
        let joined = match pod {
            Some(number) => Some(self.waiting_pod(number, started)?),
            None => self.bye_for_latecomers(),
        };
        require(
            self.makes_a_table(joined.as_slice()),
            Refusal::NotNow,
            "Nobody is free to play the latecomer, who is paired in the next round.",
        )?;
        Ok(self.reseat(joined.as_slice(), lot, new_match))
    }

    /// A lone latecomer in Swiss whom nobody is free to play. One who dropped and came back gets no bye.
    pub fn may_have_late_bye(&self) -> bool {
        let is_new = |&player: &PersonId| self.ever_seated(player).next().is_none();
        !self.stage_plan().format.has_pods()
            && self.bye_for_latecomers().is_none()
            && matches!(&self.latecomers()[..], [player] if is_new(player))
    }

    pub(super) fn give_late_bye(&self, lot: Seed, new_match: &dyn Fn() -> MatchId) -> Result<Vec<Event>, Refusal> {
        let whom = "A bye is for a new player in a running Swiss round, when nobody is free to play them.";
        require(self.may_have_late_bye(), Refusal::NotNow, whom).map(|()| self.reseat(&[], lot, new_match))
    }

    fn waiting_pod(&self, number: u32, started: &HashSet<MatchId>) -> Result<&Pairing, Refusal> {
        require(self.stage_plan().format.has_pods(), Refusal::Invalid, "A latecomer joins a table only in pods.")?;
        let pod = self.this_round().find(|pairing| pairing.match_id.is_some() && pairing.table.number == number);
        let pod = pod.ok_or_else(|| Refusal::Invalid(format!("This round has no table {number}.")))?;
        require(waits(pod, started), Refusal::NotNow, format!("Table {number} has already begun.")).map(|()| pod)
    }

    pub(super) fn pair_again(
        &self,
        started: &HashSet<MatchId>,
        lot: Seed,
        new_match: &dyn Fn() -> MatchId,
    ) -> Result<Vec<Event>, Refusal> {
        let stage = self.stage();
        if stage > 0
            && self.pairings_of(stage).all(|pairing| waits(pairing, started))
            && self.qualifiers(stage) != self.stages[stage]
        {
            let players = self.qualifiers(stage);
            require(players.len() >= 2, Refusal::NotNow, "Fewer than 2 players would make the cut.")?;
            let undone = self.draft.iter().map(|_| Event::DraftDiscarded {}).chain(self.pairings_of(stage).map(void));
            return Ok(undone.chain([Event::StageCancelled {}, Event::StageBegun { players }]).collect());
        }
        let again: Vec<&Pairing> =
            self.this_round().filter(|pairing| waits(pairing, started) && !self.is_awarded_bye(pairing)).collect();
        require(
            self.can_reseat() && self.makes_a_table(&again),
            Refusal::NotNow,
            "There are no tables that could be paired again.",
        )?;
        Ok(self.reseat(&again, lot, new_match))
    }

    /// Voids these tables of the round, and pairs everyone who then has none.
    fn reseat(&self, again: &[&Pairing], lot: Seed, new_match: &dyn Fn() -> MatchId) -> Vec<Event> {
        let company = |players: &[PersonId]| players.iter().copied().collect::<BTreeSet<_>>();
        let were: HashMap<_, _> =
            again.iter().map(|pairing| (company(&pairing.table.players), &pairing.table)).collect();
        let tables = self.this_round().map(|pairing| &pairing.table);
        let kept: Vec<_> = tables.filter(|table| !were.contains_key(&company(&table.players))).collect();
        let seated: HashSet<&PersonId> = kept.iter().flat_map(|table| &table.players).collect();
        let players: Vec<PersonId> = self.field().into_iter().filter(|player| !seated.contains(player)).collect();
        let (round, mut tables, mut moved) = (self.last_round(), Vec::new(), Vec::new());
        for group in self.pair_by_points(&players, round, lot) {
            // Those who are drawn together once more keep their table and their seats.
            match were.get(&company(&group)) {
                Some(&table) => tables.push(table.clone()),
                None => moved.push(in_former_seats(group, again)),
            }
        }
        let taken = kept.into_iter().chain(&tables).map(|table| table.number).collect();
        tables.extend(self.number_tables(moved, taken));
        tables.sort_by_key(|table| (table.number == 0, table.number));
        let published = published(&tables, new_match);
        let voided = again.iter().copied().map(void);
        voided.chain([Event::RoundDrafted { round, tables, lot: Some(lot) }, published]).collect()
    }
}

/// A pod that only gains a latecomer keeps its seats, since its slip names the winner by seat.
fn in_former_seats(mut group: Vec<PersonId>, again: &[&Pairing]) -> Vec<PersonId> {
    let mut pods = again.iter().filter(|pairing| pairing.match_id.is_some()).map(|pairing| &pairing.table.players);
    if let Some(former) = pods.find(|former| former.iter().all(|player| group.contains(player))) {
        group.sort_by_key(|player| former.iter().position(|seated| seated == player).unwrap_or(usize::MAX));
    }
    group
}

/// Whether it is a bye, or a match in which nothing has happened.
fn waits(pairing: &Pairing, started: &HashSet<MatchId>) -> bool {
    pairing.match_id.is_none_or(|id| pairing.is_open() && !started.contains(&id))
}

fn void(pairing: &Pairing) -> Event {
    match pairing.match_id {
        Some(id) => Event::MatchVoided { r#match: id },
        None => Event::ByeVoided { round: pairing.round, player: pairing.table.players[0] },
    }
}
