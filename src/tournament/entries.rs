//! Who plays: entering, the waiting list, check-in, drops, lists and seeding.

use std::collections::HashSet;

use super::lot::Seed;
use super::plan::MOST_PLAYERS;
use super::{Authority, Conditions, Entry, EntryStatus, Event, ListPolicy, Tournament};
use crate::common::{Audience, PersonId, Sealed};
use crate::matches::{LONGEST_TEXT, Refusal, Role, free_text, require};
use crate::rules::CardSet;
use crate::rules::landfight::check_written_list;

#[derive(Debug, Clone)]
pub enum EntryChange {
    CheckIn(bool),
    /// Before the start, or from the waiting list, this gives the place up.
    Drop,
    /// Comes back after a drop, or is let in from the waiting list past the cap.
    Return,
    AwardByes(u32),
    FixTable(Option<u32>),
}

impl Tournament {
    /// Whether someone new can still be paired.
    pub fn takes_entries(&self) -> bool {
        self.finished.is_none()
            && (self.stages.is_empty() || (self.stages.len() == 1 && self.stage_plan().format.is_paired_by_points()))
    }

    /// Whether the player's list would pass today: a ban or another card set can undo one that did.
    pub fn has_legal_list(&self, player: PersonId, cards: &CardSet) -> bool {
        let Some(list) = self.list_of(player) else { return false };
        let written = cards.with_write_ins(if self.takes_write_ins() { &list.write_ins } else { &[] });
        written.ok().as_ref().and_then(CardSet::deck_cards).is_some_and(|cards| {
            list.pool().iter().all(|(card, _)| cards.find(card).is_some())
                && list.problems(cards, &self.plan.banned).is_empty()
        })
    }

    /// The server cannot deal a card that it does not know.
    pub fn takes_write_ins(&self) -> bool {
        self.plan.write_ins && !self.plan.online
    }

    pub(super) fn require_entry(&self, player: PersonId) -> Result<&Entry, Refusal> {
        self.entries.get(&player).ok_or_else(|| Refusal::Invalid("That player has not entered this tournament.".into()))
    }

    pub(super) fn enter(&self, players: &[PersonId], given: &Conditions) -> Result<Vec<Event>, Refusal> {
        let by_staff = given.authority.has(Role::Scorekeeper);
        let themselves = given.account.is_some_and(|account| players == [account]);
        require(by_staff || themselves, Refusal::Forbidden, "Only the staff enter other people.")?;
        let open = self.plan.self_registration && self.stages.is_empty();
        require(by_staff || open, Refusal::Forbidden, "Registration is closed. Ask the organizer to enter you.")?;
        require(self.takes_entries(), Refusal::NotNow, "This stage's field is fixed, so nobody can join it now.")?;
        require(!themselves || given.authority.player.is_none(), Refusal::NotNow, "You have already entered.")?;
        let mut seen = HashSet::new();
        let fresh = players.iter().all(|player| !self.entries.contains_key(player) && seen.insert(player));
        require(fresh, Refusal::NotNow, "That player has already entered.")?;
        require(
            self.entries.len() + players.len() <= MOST_PLAYERS,
            Refusal::Invalid,
            format!("A tournament has at most {MOST_PLAYERS} players."),
        )?;
        let room = if self.stages.is_empty() { self.room(self.plan.cap, 0) } else { usize::MAX };
        Ok(players
            .iter()
            .enumerate()
            .map(|(index, &player)| Event::PlayerEntered { player, waiting: index >= room })
            .collect())
    }

    pub(super) fn check_in_everyone(&self) -> Result<Vec<Event>, Refusal> {
        let absent = self.active().filter(|entry| !entry.checked_in && self.stages.is_empty());
        let events: Vec<Event> =
            absent.map(|entry| Event::CheckInSet { player: entry.player, present: true }).collect();
        require(!events.is_empty(), Refusal::NotNow, "Nobody is left to check in.").map(|()| events)
    }

    fn room(&self, cap: Option<u32>, leaving: usize) -> usize {
        cap.map_or(usize::MAX, |cap| (cap as usize + leaving).saturating_sub(self.active().count()))
    }

    /// Lets in from the waiting list, longest wait first, as many as there is room for.
    pub(super) fn admissions(&self, cap: Option<u32>, leaving: usize) -> Vec<Event> {
        let mut waiting: Vec<&Entry> = self
            .entries
            .values()
            .filter(|entry| entry.status == EntryStatus::Waiting && self.stages.is_empty())
            .collect();
        waiting.sort_by_key(|entry| entry.entered);
        waiting
            .into_iter()
            .take(self.room(cap, leaving))
            .map(|entry| Event::PlayerAdmitted { player: entry.player })
            .collect()
    }

    /// Staff who also play would win their own match by removing their opponent.
    pub fn require_removable(&self, player: PersonId, authority: Authority) -> Result<(), Refusal> {
        let meets = |me| me != player && self.open_pairings().any(|pairing| pairing.seats(me) && pairing.seats(player));
        require(
            !authority.player.is_some_and(meets),
            Refusal::Forbidden,
            "Nobody drops or rules on their own opponent. Ask someone else on the staff.",
        )
    }

    /// Whether these staff could bring the player back, or in from the waiting list.
    pub fn may_let_in(&self, player: PersonId, authority: Authority) -> bool {
        authority.has(Role::Scorekeeper)
            && self.finished.is_none()
            && !self.is_active(player)
            && self.change_entry(player, &EntryChange::Return, authority).is_ok()
    }

    /// Whether byes could still be awarded for a round of the first stage.
    pub fn awards_byes(&self) -> bool {
        self.starts_with_swiss() && self.takes_entries()
    }

    fn starts_with_swiss(&self) -> bool {
        matches!(self.plan.stages[0].format, super::Format::Swiss { .. })
    }

    pub(super) fn change_entry(
        &self,
        player: PersonId,
        change: &EntryChange,
        authority: Authority,
    ) -> Result<Vec<Event>, Refusal> {
        if !(authority.player == Some(player) && matches!(change, EntryChange::CheckIn(_) | EntryChange::Drop)) {
            authority.require(Role::Scorekeeper)?;
        }
        if matches!(change, EntryChange::Drop) {
            self.require_removable(player, authority)?;
        }
        if authority.player == Some(player) && matches!(change, EntryChange::AwardByes(_)) {
            authority.require(Role::Organizer)?;
        }
        let status = self.require_entry(player)?.status;
        if status == EntryStatus::Disqualified {
            require(matches!(change, EntryChange::Return), Refusal::NotNow, "That player has been disqualified.")?;
            self.require_judge_of(player, Role::HeadJudge, authority)?;
        }
        Ok(vec![match *change {
            EntryChange::CheckIn(present) => Event::CheckInSet { player, present },
            EntryChange::Drop if self.stages.is_empty() || status == EntryStatus::Waiting => {
                let admitted =
                    if status == EntryStatus::Active { self.admissions(self.plan.cap, 1) } else { Vec::new() };
                return Ok([Event::PlayerWithdrew { player }].into_iter().chain(admitted).collect());
            }
            EntryChange::Drop => {
                require(status == EntryStatus::Active, Refusal::NotNow, "That player has already dropped.")?;
                Event::PlayerDropped { player, missed: None }
            }
            EntryChange::Return => {
                require(status != EntryStatus::Active, Refusal::NotNow, "That player is already in.")?;
                let has_place = self.takes_entries() || self.stages[self.stage()].contains(&player);
                require(has_place, Refusal::NotNow, "This stage's field was fixed without that player.")?;
                if status == EntryStatus::Waiting {
                    Event::PlayerAdmitted { player }
                } else {
                    Event::PlayerReturned { player }
                }
            }
            EntryChange::AwardByes(byes) => {
                require(
                    self.starts_with_swiss(),
                    Refusal::Invalid,
                    "Byes are awarded in Swiss. In a bracket they go to the top seeds.",
                )?;
                require(byes <= 5, Refusal::Invalid, "A player is awarded at most 5 byes.")?;
                Event::ByesAwarded { player, byes }
            }
            EntryChange::FixTable(table) => {
                require(
                    table.is_none_or(|table| (1..=99_999).contains(&table)),
                    Refusal::Invalid,
                    "Tables are numbered from 1 to 99999.",
                )?;
                Event::TableFixed { player, table }
            }
        }])
    }

    /// Whether the player's list can be replaced only by a judge. A first list, or one that a ban undid, is taken late.
    pub fn is_list_locked(&self, player: PersonId, cards: &CardSet) -> bool {
        self.lists_locked && self.has_legal_list(player, cards)
    }

    pub(super) fn register_list(
        &self,
        player: PersonId,
        text: &str,
        reason: &str,
        given: &Conditions,
    ) -> Result<Vec<Event>, Refusal> {
        let own = given.authority.player == Some(player);
        require(
            own || given.authority.may_look(),
            Refusal::Forbidden,
            "A list is registered by its player, or by a judge who is not playing.",
        )?;
        self.require_entry(player)?;
        require(self.plan.lists != ListPolicy::Off, Refusal::NotNow, "This tournament takes no deck lists.")?;
        let reason = free_text("A reason", reason, LONGEST_TEXT, Audience::Judges)?.filter(|_| !own);
        if self.is_list_locked(player, given.cards) {
            require(!own, Refusal::NotNow, "Lists are locked. A judge can amend yours.")?;
            require(reason.is_some(), Refusal::Invalid, "Lists are locked, so give the reason for amending this one.")?;
        }
        let list = check_written_list(text, given.cards, &self.plan.banned)?.legal().map_err(Refusal::Broken)?;
        require(
            list.write_ins.is_empty() || self.takes_write_ins(),
            Refusal::Invalid,
            "This tournament takes no write-ins.",
        )?;
        Ok(vec![Event::ListRegistered { player, list: Sealed::secret(list, Audience::ListOf(player)), reason }])
    }

    pub(super) fn seed(&self, order: Option<&[PersonId]>, lot: Seed) -> Result<Vec<Event>, Refusal> {
        require(self.stages.is_empty(), Refusal::NotNow, "Seeds are fixed once the tournament has started.")?;
        let Some(order) = order else {
            let mut order: Vec<PersonId> = self.entries.keys().copied().collect();
            order.sort_by_cached_key(|&player| lot.ticket(player));
            return Ok(vec![Event::PlayersSeeded { order, lot: Some(lot) }]);
        };
        let mut seen = HashSet::new();
        let sound = order.iter().all(|player| self.entries.contains_key(player) && seen.insert(player));
        require(sound, Refusal::Invalid, "The seeds name each player once, and only players who have entered.")?;
        Ok(vec![Event::PlayersSeeded { order: order.to_vec(), lot: None }])
    }
}
