//! What a viewer can do at a match, and where they go next.

use serde::Serialize;
use utoipa::ToSchema;

use super::cards::{Copies, sorted_copies};
use super::result::{ResultView, winners_sentence};
use super::{MatchScene, PersonView};
use crate::common::{MatchId, PersonId};
use crate::matches::{Match, Party, Role};
use crate::rules::Seat;
use crate::tournament::{Pairing, Tournament};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = MatchViewer)]
pub struct You {
    pub seat: Option<Seat>,
    /// Your role here. Staff have none in their own match.
    pub role: Option<Role>,
    pub can_record: bool,
    pub can_export: bool,
    pub can_rule: bool,
    /// There are hidden cards that you may see, with `?hidden=true`. The look is recorded.
    pub can_look: bool,
    pub can_check_decks: bool,
    pub can_swap: bool,
    /// You opened this friendly match, and it has seats whose link you can hand out.
    pub can_invite: bool,
    pub can_watch: bool,
    pub can_call_time: bool,
    /// Who is ready to play the next game online, while you are not.
    pub ready_online: Vec<String>,
    /// Your next table in the tournament, once it is up.
    pub next: Option<NextTable>,
    /// What your confirmation would make count.
    pub to_confirm: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct NextTable {
    pub round_name: String,
    pub table: u32,
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub opponents: Vec<PersonView>,
}

impl NextTable {
    pub fn against(&self) -> String {
        crate::text::listed(self.opponents.iter().map(|opponent| &opponent.name), "and")
    }
}

/// What a player chooses their next game's deck from.
#[derive(Debug, Serialize, ToSchema)]
pub struct SwapView {
    pub game: usize,
    /// The deck as it stands for that game.
    pub deck: Vec<Copies>,
    /// The registered deck and side deck together.
    pub pool: Vec<Copies>,
    pub entered: bool,
}

/// Where one of this match's players sits now, if that is another match.
pub(super) fn next_pairing<'a>(record: &Match, tournament: &'a Tournament, player: PersonId) -> Option<&'a Pairing> {
    let open = tournament.pairings_with(player).rfind(|pairing| pairing.is_open());
    open.filter(|pairing| pairing.match_id != Some(record.id))
}

impl MatchScene {
    fn next_table(&self) -> Option<NextTable> {
        let (tournament, _) = self.pairing()?;
        let player = self.record.player(self.record.seat_of(&self.viewer)?);
        let pairing = next_pairing(&self.record, tournament, player)?;
        let others = pairing.table.players.iter().filter(|&&other| other != player);
        Some(NextTable {
            round_name: super::pairings::round_name(tournament, pairing),
            table: pairing.table.number,
            match_id: pairing.match_id?,
            opponents: others.map(|&other| self.people.get(other)).collect(),
        })
    }

    pub(super) fn you(&self, names: &[String]) -> You {
        let (record, party) = (&self.record, self.given.party);
        let can_record =
            party != Party::Spectator && !record.has_left(party) && record.result().is_none() && !record.voided;
        let game = |number| {
            Some(format!("Game {number}: {}", winners_sentence(&record.game(number)?.ending.as_ref()?.winners, names)))
        };
        You {
            seat: self.own_seat(),
            role: if let Party::Staff(role) = party { Some(role) } else { None },
            can_record,
            can_export: self.may_export(),
            next: self.next_table(),
            can_rule: party.is_judge() && !record.voided,
            can_look: self.secret().is_some(),
            can_check_decks: can_record && self.may_look() && !self.given.lists.is_empty(),
            can_swap: self.swap().is_some(),
            can_invite: can_record
                && record.terms.tournament.is_none()
                && record.opened.actor.is_some()
                && record.opened.actor == self.viewer.id
                && record.open_seats().any(|seat| self.people.get(record.player(seat)).account.is_none()),
            ready_online: self.ready_without_you(),
            can_watch: self.shows_actions(),
            can_call_time: record.ends(self.given.round_ends).is_some()
                && record.decide(&crate::matches::Command::CallTime, &self.given).is_ok(),
            to_confirm: match record.report_to_confirm(party) {
                _ if !can_record => Vec::new(),
                Some(result) => vec![ResultView::of(result, names).sentence],
                None => record.games_to_confirm(party).into_iter().filter_map(game).collect(),
            },
        }
    }

    /// The viewer's own swap, if one is possible now.
    pub fn swap(&self) -> Option<SwapView> {
        let Party::Player(seat) = self.given.party else { return None };
        let (game, list) = (self.record.swap_game(seat)?, self.given.lists.get(&seat)?);
        let swapped = |game| self.record.swaps.get(&(game, seat))?.value();
        let deck = self.record.latest_deck(game, seat, list, &self.given);
        let copies = |deck| sorted_copies(deck, &self.given.cards);
        Some(SwapView { game, deck: copies(deck), pool: copies(&list.pool()), entered: swapped(game).is_some() })
    }
}
