//! Who someone is to a tournament, and so what they may see of it.

use super::{Event, ListsShown, Pairing, Status, Tournament, Visibility};
use crate::common::{Audience, PersonId, Viewer};
use crate::matches::{Refusal, Role, require};
use crate::rules::landfight::DeckList;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Authority {
    pub role: Option<Role>,
    /// Their own entry.
    pub player: Option<PersonId>,
    /// Their look at hidden cards is in the record.
    pub looking: bool,
}

impl Authority {
    pub const STRANGER: Self = Self { role: None, player: None, looking: false };

    pub fn has(self, least: Role) -> bool {
        self.role >= Some(least)
    }

    pub fn takes_part(self) -> bool {
        self.role.is_some() || self.player.is_some()
    }

    pub fn require(self, least: Role) -> Result<(), Refusal> {
        let who = match least {
            Role::Scorekeeper => "the tournament's staff",
            Role::Judge => "a judge or the organizer",
            Role::HeadJudge => "the head judge or the organizer",
            Role::Organizer => "the organizer",
        };
        require(self.has(least), Refusal::Forbidden, format!("Only {who} can do that."))
    }

    /// Staff who also play see no closed list but their own.
    pub fn may_look(self) -> bool {
        self.has(Role::Judge) && self.player.is_none()
    }

    pub fn sees_secrets(self) -> bool {
        self.may_look() && self.looking
    }
}

impl Tournament {
    /// The site's administrators count as organizers, so that a tournament outlives a lost account.
    pub fn authority(&self, viewer: &Viewer) -> Authority {
        let appointed = viewer.id.and_then(|id| self.staff.get(&id).copied());
        Authority {
            role: if viewer.is_admin { Some(Role::Organizer) } else { appointed },
            player: viewer.ids().find(|id| self.entries.contains_key(id)),
            looking: viewer.looking,
        }
    }

    pub fn visibility(&self) -> Visibility {
        if self.hidden { Visibility::Private } else { self.plan.visibility }
    }

    pub fn is_visible_to(&self, authority: Authority) -> bool {
        self.visibility() != Visibility::Private || authority.takes_part()
    }

    pub fn shows_names_to(&self, authority: Authority) -> bool {
        !self.plan.private_names || authority.takes_part()
    }

    /// Whether its players and matches may appear in searches, lists and statistics.
    pub fn is_in_history(&self) -> bool {
        self.visibility() == Visibility::Public && !self.plan.private_names
    }

    /// A list that anyone may see.
    pub fn open_list(&self, owner: PersonId) -> Option<&DeckList> {
        self.list_of(owner).filter(|_| self.shows_list_to(owner, Authority::STRANGER))
    }

    /// Whether this next event can change what history holds of the tournament, beyond one match's result.
    pub fn is_recounted_after(&self, event: &Event) -> bool {
        match event {
            _ if self.stages.is_empty() => matches!(event, Event::StageBegun { .. }),
            Event::MatchRecorded { .. } | Event::PlayerDisqualified { .. } | Event::PlayerDropped { .. } => {
                self.finished.is_some()
            }
            Event::TournamentRevised { .. }
            | Event::ListRegistered { .. }
            | Event::PlayerAdmitted { .. }
            | Event::PlayerReturned { .. }
            | Event::StageBegun { .. }
            | Event::StageCancelled {}
            | Event::FeaturingSet { .. }
            | Event::HidingSet { .. }
            | Event::TournamentFinished {}
            | Event::TournamentReopened {} => true,
            _ => false,
        }
    }

    pub fn lists_shown(&self) -> ListsShown {
        match self.status() {
            Status::Registration => ListsShown::Closed,
            Status::Finished if self.plan.open_lists_at_end => ListsShown::Public,
            Status::Running | Status::Finished => self.stage_plan().lists,
        }
    }

    pub fn shows_list_to(&self, owner: PersonId, authority: Authority) -> bool {
        let meets = |me| self.pairings_with(me).any(|pairing| pairing.stage == self.stage() && pairing.seats(owner));
        let shown = match self.lists_shown() {
            // A stage that opens its lists opens those of its own players.
            ListsShown::Public if self.finished.is_some() && self.plan.open_lists_at_end => true,
            ListsShown::Public => self.stages[self.stage()].contains(&owner),
            ListsShown::Opponents => authority.player.is_some_and(meets),
            ListsShown::Closed => false,
        };
        shown || authority.player == Some(owner) || authority.sees_secrets()
    }

    /// Whether someone may see a sealed part of this tournament's own stream.
    pub fn is_among(&self, audience: Audience, authority: Authority) -> bool {
        match audience {
            Audience::Everyone => true,
            Audience::Table | Audience::Judges => authority.may_look(),
            Audience::ListOf(owner) => self.shows_list_to(owner, authority),
            Audience::HandOf(_) | Audience::Dealer => false,
        }
    }

    /// Whether these players may all see each other's lists.
    pub fn opens_lists_between(&self, players: &[PersonId]) -> bool {
        players.iter().all(|&me| {
            players
                .iter()
                .all(|&owner| self.shows_list_to(owner, Authority { player: Some(me), ..Authority::STRANGER }))
        })
    }

    /// Whether those away from the table may follow a match's actions, which would show what its decks hold.
    pub fn shows_actions_of(&self, pairing: &Pairing) -> bool {
        !self.plan.game.has_decks()
            || pairing.featured
            || pairing.table.players.iter().all(|&player| self.shows_list_to(player, Authority::STRANGER))
    }
}
