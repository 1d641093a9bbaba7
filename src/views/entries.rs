//! The players of a tournament, and their lists.

use serde::Serialize;
use utoipa::ToSchema;

use super::remark::Remark;
use super::{ListView, PersonView, TournamentScene};
use crate::common::{EventNumber, PersonId};
use crate::matches::{Refusal, Role, require};
use crate::rules::landfight::{Deck, DeckList};
use crate::rules::{CardRow, CardSet};
use crate::tournament::{Entry, EntryStatus, ListPolicy, ListVersion, Secret};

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
    /// The event that registered it.
    #[serde(skip)]
    pub listed: Option<u32>,
    pub awarded_byes: u32,
    #[serde(skip)]
    pub can_award_byes: bool,
    /// Whether you may bring them back, or in from the waiting list.
    pub can_return: bool,
    /// How many penalties they have been given, the lifted ones too.
    pub penalty_count: usize,
    /// How many of them have not been overturned.
    pub standing_penalty_count: usize,
    /// For the staff and the player.
    pub fixed_table: Option<u32>,
}

/// One line of a roster, as it would be entered.
#[derive(Debug, Serialize, ToSchema)]
pub struct RosterLine {
    pub line: usize,
    pub name: String,
    /// Absent for a guest.
    pub username: Option<String>,
    pub byes: Option<u32>,
    pub table: Option<u32>,
    /// It goes past the cap.
    pub waiting: bool,
}

/// One version of a list, as what it changed.
#[derive(Debug, Serialize, ToSchema)]
pub struct ListChange {
    pub event: EventNumber,
    /// Its text is a judge's reason for amending a locked list, which judges alone see.
    pub registered: Remark,
    /// Each card whose copies differ from the version before. The first version lists all its cards.
    #[schema(example = json!(["+1 Scorch", "−1 Scorch in the side deck"]))]
    pub changes: Vec<String>,
}

impl EntryView {
    pub fn is(&self, status: &str) -> bool {
        self.status.id() == status
    }

    /// It was a guest's, and is now an account's.
    pub fn is_claimed(&self) -> bool {
        self.player.account.is_some() && self.player.account != self.player.id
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
        let may_edit = if own { !tournament.is_list_locked(player, &self.cards) } else { self.authority.may_look() };
        let penalties = tournament.penalties.iter();
        let penalties = penalties.filter(|given| given.player == player && tournament.shows_names_to(self.authority));
        EntryView {
            player: self.people.get(player),
            seed: index + 1,
            status: entry.status,
            checked_in: entry.checked_in,
            has_list: takes_lists.then(|| tournament.has_legal_list(player, &self.cards)),
            list_shown: entry.listed().is_some()
                && (self.authority.may_look() || tournament.shows_list_to(player, self.authority)),
            list_editable: takes_lists && may_edit && tournament.finished.is_none(),
            listed: entry.listed(),
            awarded_byes: entry.awarded_byes,
            can_award_byes: tournament.awards_byes(),
            can_return: tournament.may_let_in(player, self.authority),
            penalty_count: penalties.clone().count(),
            standing_penalty_count: penalties.filter(|penalty| !penalty.lifted).count(),
            fixed_table: entry.fixed_table.filter(|_| own || self.authority.has(Role::Scorekeeper)),
        }
    }

    /// The write-ins of the lists that this viewer sees.
    pub fn listed_write_ins(&self) -> Vec<CardRow> {
        let shown =
            self.tournament.entries.keys().filter(|&&player| self.tournament.shows_list_to(player, self.authority));
        shown.filter_map(|&player| self.tournament.list_of(player)).flat_map(|list| list.write_ins.clone()).collect()
    }

    pub fn cards(&self) -> &CardSet {
        &self.cards
    }

    /// The list as a secret, if only a look would show it to this viewer.
    pub fn secret_list(&self, player: PersonId) -> Option<Secret> {
        let through = self.tournament.entries.get(&player)?.listed()?;
        let hidden = self.authority.may_look() && !self.tournament.shows_list_to(player, self.authority);
        hidden.then_some(Secret::List { player, through })
    }

    /// `None` if the player has registered none.
    pub fn list(&self, player: PersonId) -> Result<Option<ListView>, Refusal> {
        let closed = "This list is closed: only its player and the judges see it for now.";
        let none_yet = self.authority.may_look() && self.tournament.list_of(player).is_none();
        require(none_yet || self.tournament.shows_list_to(player, self.authority), Refusal::Forbidden, closed)?;
        Ok(self.tournament.list_of(player).map(|list| ListView::of(list, &self.cards)))
    }

    /// The newest first.
    pub fn list_versions(&self, player: PersonId) -> Result<Vec<ListChange>, Refusal> {
        self.list(player)?;
        let (mut before, mut versions) = (DeckList::default(), Vec::new());
        for ListVersion { stamp, list, reason } in
            self.tournament.entries.get(&player).iter().flat_map(|entry| entry.lists.iter()).map(|version| &**version)
        {
            let list = list.value().cloned().unwrap_or_default();
            let changes =
                [differences(&before.deck, &list.deck, ""), differences(&before.side, &list.side, " in the side deck")];
            let registered = self.remark(*stamp, reason.as_ref().filter(|_| self.authority.may_look()));
            versions.push(ListChange { event: stamp.number, registered, changes: changes.concat() });
            before = list;
        }
        versions.reverse();
        Ok(versions)
    }
}

fn differences(before: &Deck, now: &Deck, place: &str) -> Vec<String> {
    let lines = |sign: char, deck: Deck| {
        deck.iter().map(|(card, copies)| format!("{sign}{copies} {card}{place}")).collect::<Vec<_>>()
    };
    [lines('+', now.without(before)), lines('−', before.without(now))].concat()
}
