//! The players of a tournament, and their lists.

use serde::Serialize;
use utoipa::ToSchema;

use super::{ListView, PersonView, TournamentScene};
use crate::common::PersonId;
use crate::matches::{Refusal, Role, require};
use crate::tournament::{Entry, EntryStatus, ListPolicy};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct EntryView {
    pub player: PersonView,
    pub seed: usize,
    pub status: EntryStatus,
    pub checked_in: bool,
    /// Whether a legal list is in. Null where the tournament takes none.
    pub has_list: Option<bool>,
    /// Whether you may open that list.
    pub list_shown: bool,
    /// Whether you may register or amend it.
    pub list_editable: bool,
    pub awarded_byes: u32,
    /// For the staff and the player.
    pub fixed_table: Option<u32>,
}

impl EntryView {
    pub fn is(&self, status: &str) -> bool {
        self.status.id() == status
    }
}

impl TournamentScene {
    /// In seed order.
    pub fn entries(&self) -> Vec<EntryView> {
        self.tournament.entries.values().enumerate().map(|(index, entry)| self.entry_view(index, entry)).collect()
    }

    pub fn entry(&self, player: PersonId) -> Option<EntryView> {
        self.tournament.entries.get_full(&player).map(|(index, _, entry)| self.entry_view(index, entry))
    }

    fn entry_view(&self, index: usize, entry: &Entry) -> EntryView {
        let (tournament, player) = (&self.tournament, entry.player);
        let (own, takes_lists) = (self.authority.player == Some(player), tournament.plan.lists != ListPolicy::Off);
        let may_edit =
            if own { !tournament.is_list_locked(player, &self.cards) } else { self.authority.sees_secrets() };
        EntryView {
            player: self.people.get(player),
            seed: index + 1,
            status: entry.status,
            checked_in: entry.checked_in,
            has_list: takes_lists.then(|| tournament.has_legal_list(player, &self.cards)),
            list_shown: entry.list.is_some() && tournament.shows_list_to(player, self.authority),
            list_editable: takes_lists && may_edit && tournament.finished.is_none(),
            awarded_byes: entry.awarded_byes,
            fixed_table: entry.fixed_table.filter(|_| own || self.authority.has(Role::Scorekeeper)),
        }
    }

    /// `None` if the player has registered none.
    pub fn list(&self, player: PersonId) -> Result<Option<ListView>, Refusal> {
        let closed = "This list is closed: only its player and the judges see it for now.";
        require(self.tournament.shows_list_to(player, self.authority), Refusal::Forbidden, closed)?;
        Ok(self.tournament.list_of(player).map(|list| ListView::of(list, &self.cards)))
    }
}
