//! Judges' looks at hidden cards, and deck checks. Both are public, so that neither can be used to scout or to harass.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::lot::{Seed, ticket};
use super::{Authority, Event, Pairing, Tournament};
use crate::common::{EventNumber, MatchId, PersonId, Time};
use crate::matches::{Refusal, require};

/// Stepping through a replay is one look, and not one for each step.
const LOOK_LASTS: Duration = Duration::minutes(10);

/// What a judge looked at. `through` is the last event that had added a secret to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "of", rename_all = "kebab-case")]
pub enum Secret {
    List {
        player: PersonId,
        through: EventNumber,
    },
    Match {
        r#match: MatchId,
        through: EventNumber,
    },
    /// An export of the whole tournament.
    Everything,
}

impl Tournament {
    /// Whether the record already shows this look.
    pub fn has_just_seen(&self, judge: PersonId, secret: Secret, now: Time) -> bool {
        let mut recent = self.looks.iter().rev().take_while(|(stamp, _)| now - stamp.at < LOOK_LASTS);
        self.has_just_typed(judge, secret, now)
            || (secret != Secret::Everything
                && recent.any(|(stamp, seen)| stamp.actor == Some(judge) && *seen == secret))
    }

    /// Whether it is a list whose only version the judge has just registered, which the record shows too.
    fn has_just_typed(&self, judge: PersonId, secret: Secret, now: Time) -> bool {
        let Secret::List { player, .. } = secret else { return false };
        let versions = self.entries.get(&player).map(|entry| &entry.lists[..]);
        matches!(versions, Some([only]) if only.stamp.actor == Some(judge) && now - only.stamp.at < LOOK_LASTS)
    }

    /// Orders a check of one table, or of a table drawn by lot from those checked least.
    pub(super) fn order_deck_check(
        &self,
        chosen: Option<MatchId>,
        lot: Seed,
        authority: Authority,
    ) -> Result<Vec<Event>, Refusal> {
        require(authority.may_look(), Refusal::Forbidden, "Decks are checked by a judge who is not playing.")?;
        let has_list = |pairing: &&Pairing| pairing.table.players.iter().any(|&player| self.list_of(player).is_some());
        let mut tables = self.open_pairings().filter(has_list).filter_map(|pairing| pairing.match_id);
        let checks = |id: &MatchId| self.deck_checks.iter().filter(|(_, checked)| checked == id).count();
        let table = match chosen {
            Some(chosen) => tables.find(|&id| id == chosen),
            None => tables.min_by_key(|id| (checks(id), ticket(lot.0.into(), id.0.as_bytes()))),
        };
        let none =
            || Refusal::NotNow("A deck check needs a table that is still playing, with a registered list.".into());
        Ok(vec![Event::DeckCheckOrdered { r#match: table.ok_or_else(none)?, lot: chosen.is_none().then_some(lot) }])
    }
}
