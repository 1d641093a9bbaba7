//! A LandFight! position as the table sees it.

mod controls;
mod pad;
pub mod words;

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::controls::controls;
pub use self::pad::pad;
use super::result::name_of;
use super::{CardView, SeatState};
use crate::rules::landfight::{Creature, LandFight, Phase, Player, Zone};
use crate::rules::{CardId, Game, Seat};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct LandFightSeat {
    pub life: i32,
    pub hand: u32,
    pub deck: u32,
    pub ruins: usize,
    pub out: bool,
    /// The zones that hold a creature, by name.
    pub field: BTreeMap<String, FieldCreature>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FieldCreature {
    pub card: String,
    pub strength: i32,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct LandFightTable {
    pub turn: u32,
    pub phase: &'static str,
    /// The choice that a card is waiting for.
    pub awaiting: Option<String>,
    pub sides: Vec<Side>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = LandFightSide)]
pub struct Side {
    pub seat: Seat,
    pub name: String,
    pub to_play: bool,
    pub out: bool,
    pub life: i32,
    pub land: CardView,
    pub hand: u32,
    /// The cards of the hand that have been shown.
    pub shown: Vec<String>,
    /// The whole hand of an online game, if you may see it.
    pub cards: Option<Vec<CardView>>,
    pub deck: u32,
    pub ruins: Vec<String>,
    pub zones: Vec<ZoneView>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct ZoneView {
    pub zone: String,
    pub creature: Option<CreatureView>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct CreatureView {
    pub card: CardView,
    pub strength: i32,
    #[schema(example = "Stone Ox 5 = 4 + 1 from Granite Steppe")]
    pub working: String,
    pub attacked: bool,
}

pub fn seats(game: &LandFight) -> BTreeMap<Seat, SeatState> {
    let seat = |player: &Player| {
        let on_field = |(zone, creature): (Zone, &Creature)| {
            (
                zone.to_string(),
                FieldCreature { card: game.cards()[creature.card].name.to_string(), strength: game.strength(creature) },
            )
        };
        let field = player.creatures().map(on_field).collect();
        LandFightSeat {
            life: player.life,
            hand: player.hand(),
            deck: player.deck,
            ruins: player.ruins.len(),
            out: !player.is_in(),
            field,
        }
    };
    game.players().iter().map(|player| (player.seat, SeatState::LandFight(seat(player)))).collect()
}

pub fn table(game: &LandFight, names: &[String]) -> LandFightTable {
    let (cards, (turn, to_play, phase), over) = (game.cards(), game.turn(), game.winners().is_some());
    let named = |pile: &[CardId]| pile.iter().map(|&card| cards[card].name.to_string()).collect();
    let creature = |creature: &Creature| CreatureView {
        card: CardView::landfight(&cards[creature.card]),
        strength: game.strength(creature),
        working: working(game, creature),
        attacked: creature.attacked,
    };
    let side = |player: &Player| Side {
        seat: player.seat,
        name: name_of(names, player.seat).to_owned(),
        to_play: player.seat == to_play && !over,
        out: !player.is_in(),
        life: player.life,
        land: CardView::landfight(&cards[player.land]),
        hand: player.hand(),
        shown: named(&player.known_hand),
        cards: None,
        deck: player.deck,
        ruins: named(&player.ruins),
        zones: Zone::all(player.seat)
            .map(|zone| ZoneView { zone: zone.to_string(), creature: game.creature(zone).map(creature) })
            .collect(),
    };
    let phase = match phase {
        _ if over => "Game over",
        Phase::Boost | Phase::Leaving { .. } => "Boost phase",
        Phase::Battle => "Battle phase",
    };
    LandFightTable {
        turn,
        phase,
        awaiting: game.awaited().map(|awaited| awaited.question()),
        sides: game.players().iter().map(side).collect(),
    }
}

/// In the set's order.
pub fn hand(game: &LandFight, seat: Seat) -> Vec<CardView> {
    let mut hand = game.players()[seat.index()].known_hand.clone();
    hand.sort_unstable();
    hand.into_iter().map(|card| CardView::landfight(&game.cards()[card])).collect()
}

/// Why a creature is as strong as it is.
pub fn working(game: &LandFight, creature: &Creature) -> String {
    let card = &game.cards()[creature.card];
    let mut lands: Vec<_> = game.lands().collect();
    lands.sort_by_key(|land| &land.name);
    let auras = lands.chunk_by(|one, other| one.name == other.name).map(|alike| {
        let times = if alike.len() > 1 { format!("{} × ", alike.len()) } else { String::new() };
        (alike.iter().map(|land| land.aura_on(card)).sum(), format!("from {times}{}", alike[0].name))
    });
    let changes =
        auras.chain([(creature.lasting, "from effects".to_owned()), (creature.this_turn, "this turn".to_owned())]);
    let terms: Vec<String> = changes
        .filter(|(by, _)| *by != 0)
        .map(|(by, why)| format!("{} {} {why}", if by < 0 { '−' } else { '+' }, by.abs()))
        .collect();
    let total = format!("{} {}", card.name, game.strength(creature));
    if terms.is_empty() { total } else { format!("{total} = {} {}", card.printed_strength(), terms.join(" ")) }
}
