//! The buttons by which a game is played or recorded. They come from the legal actions of the viewer's own view of it,
//! so they offer nothing illegal and give nothing away.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::pad::Pad;
use super::result::name_of;
use super::{Board, CardView, GameState, MatchScene, landfight, take_the_land};
use crate::matches::{Refusal, Stage};
use crate::rules::{Position, Seat};
use crate::text::fold;

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Controls {
    /// What the viewer is asked to do.
    pub prompt: String,
    /// At the table: a card is still gathering its choices, and nothing has been recorded yet.
    pub unfinished: bool,
    /// The prompt is a card's question.
    #[serde(skip)]
    pub asks: bool,
    /// Ending the turn and the like.
    pub main: Vec<Move>,
    pub groups: Vec<MoveGroup>,
    pub hands: Vec<Hand>,
    /// Kept out of the way of a stray thumb.
    pub concessions: Vec<Move>,
    pub manual: Vec<ManualCard>,
    /// The `manual` card that the last action carried out, which may take more.
    #[serde(skip)]
    pub cited: Option<String>,
    #[serde(skip)]
    pub pad: Option<Pad>,
}

/// A `manual` card in play, with the adjustments that can cite it.
#[derive(Debug, Serialize, ToSchema)]
pub struct ManualCard {
    pub card: CardView,
    pub adjustments: Vec<MoveGroup>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Move {
    pub label: String,
    pub line: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct MoveGroup {
    pub title: String,
    pub moves: Vec<Move>,
    /// Labels that keep their place once they are spent, so that no button moves under the thumb.
    #[serde(skip)]
    fixed: Vec<String>,
}

impl MoveGroup {
    pub(super) fn new(title: String, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { title, moves: moves.into_iter().collect(), fixed: Vec::new() }
    }

    pub(super) fn laid_out_as(self, labels: impl Iterator<Item = impl ToString>) -> Self {
        Self { fixed: labels.map(|label| label.to_string()).collect(), ..self }
    }

    /// Each button's label, and its line unless it is spent.
    pub fn buttons(&self) -> Vec<(&str, Option<&str>)> {
        if self.fixed.is_empty() {
            return self.moves.iter().map(|one| (one.label.as_str(), Some(one.line.as_str()))).collect();
        }
        let line = |label: &str| self.moves.iter().find(|one| one.label == label).map(|one| one.line.as_str());
        self.fixed.iter().map(|label| (label.as_str(), line(label))).collect()
    }
}

/// The cards that one seat holds, or at the table could be holding.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = OfferedHand)]
pub struct Hand {
    pub title: String,
    pub to_play: bool,
    pub cards: Vec<Playable>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Playable {
    pub card: CardView,
    /// The seat has shown it earlier in this match.
    pub familiar: bool,
    pub moves: Vec<Move>,
    /// Why there are no moves.
    pub why_not: String,
}

/// What can be tapped on the board, by zone, or by seat for a Land.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lit {
    /// The start of an attack's line, in the order of the zones.
    pub(super) attackers: Vec<(String, Move)>,
    /// A whole line, or the end of an attack's.
    pub(super) targets: HashMap<String, Move>,
}

impl Lit {
    /// The move, and whether it is chosen to begin with.
    pub fn attacker(&self, zone: &str) -> Option<(&Move, bool)> {
        self.attackers.iter().position(|(lit, _)| lit == zone).map(|index| (&self.attackers[index].1, index == 0))
    }

    pub fn target(&self, place: impl ToString) -> Option<&Move> {
        self.targets.get(&place.to_string())
    }
}

/// What the players announce before a game. A game with nothing to announce has no Lands here.
#[derive(Debug, Default)]
pub struct SetupChoices {
    pub lands: Vec<String>,
    /// Each seat's Land in the game before, or else on a list that the viewer may see.
    pub likely: Vec<String>,
    pub takes_write_ins: bool,
    /// The write-ins of the viewer's own list that this match does not know yet.
    pub own_write_ins: Vec<Move>,
}

/// Whose buttons are wanted.
pub(super) struct Ask<'a> {
    pub(super) scene: &'a MatchScene,
    pub(super) position: &'a Position,
    pub(super) names: Vec<String>,
    /// Online, the one seat that the viewer plays.
    pub(super) own: Option<Seat>,
    /// At the table, the line that is waiting for a choice.
    pub(super) begun: Option<String>,
}

impl Ask<'_> {
    pub(super) fn seats(&self) -> Vec<Seat> {
        self.scene.record.terms.seats().filter(|&seat| self.own.is_none_or(|own| own == seat)).collect()
    }

    pub(super) fn name(&self, seat: Seat) -> &str {
        name_of(&self.names, seat)
    }

    fn concession(&self, seat: Seat) -> Option<Move> {
        let label = if self.own.is_some() {
            "Yes, I concede this game".to_owned()
        } else {
            format!("{} concedes the game", self.name(seat))
        };
        Some(Move { label, line: self.position.concession(seat)?.to_string() })
    }
}

impl Controls {
    pub fn is_carrying_out(&self, card: &CardView) -> bool {
        self.cited.as_ref().is_some_and(|cited| fold(cited) == fold(&card.name))
    }

    pub(super) fn add(&mut self, title: String, label: String, line: String) {
        match self.groups.last_mut().filter(|group| group.title == title) {
            Some(group) => group.moves.push(Move { label, line }),
            None => self.groups.push(MoveGroup::new(title, [Move { label, line }])),
        }
    }
}

impl MatchScene {
    /// Also lights `state`'s board. `unfinished` is a line entered at the table whose card still wants choices.
    pub fn controls(&self, state: &mut GameState, unfinished: Option<&str>) -> Result<Controls, Refusal> {
        let number = state.number;
        let Some((_, play)) = self.recorded(number)?.filter(|_| self.can_record(number)) else {
            return Ok(Controls::default());
        };
        let (own, names) = (self.own_seat().filter(|_| play.setup.is_dealt()), self.names());
        let now = match own {
            Some(seat) if self.record.stage(number) == Some(Stage::Playing) => play.seen_by(seat),
            _ if play.setup.is_dealt() => return Ok(Controls::default()),
            _ => self.offered_position(play)?,
        };
        // A line that the board has overtaken is simply dropped.
        let begun = unfinished.and_then(|line| now.read_action(line).ok()).and_then(|action| {
            Some((action.to_string(), now.after(&action).ok().filter(|next| next.require_rest().is_err())?))
        });
        let (begun, position) = begun.map_or((None, now), |(line, position)| (Some(line), position));
        if begun.is_some() {
            state.board = Board::of(&position, &names);
        }
        let ask = Ask { scene: self, position: &position, names, own, begun };
        let mut controls = match &position {
            Position::LandFight(game) => landfight::controls(&ask, game, &mut state.board.lit),
            Position::TakeTheLand(game) => take_the_land::controls(&ask, game),
        };
        controls.unfinished = ask.begun.is_some();
        controls.cited = play.standing().next_back().and_then(|step| step.action.cites()).map(ToString::to_string);
        controls
            .concessions
            .extend(ask.seats().into_iter().filter(|_| ask.begun.is_none()).filter_map(|seat| ask.concession(seat)));
        controls.pad = own.is_none().then(|| Pad::of(&position, &ask.names));
        Ok(controls)
    }

    pub fn setup_choices(&self, number: usize) -> SetupChoices {
        let set = self.record.cards(&self.given);
        let lands: Vec<String> = set
            .deck_cards()
            .into_iter()
            .flat_map(|cards| cards.iter())
            .filter(|(_, card)| card.is_land())
            .map(|(_, card)| card.name.to_string())
            .collect();
        let holdings = self.record.holdings(number, &self.given);
        let likely = |seat: Seat| {
            let listed = holdings.get(&seat).filter(|deck| self.shows_list(seat) && deck.is_full_size()).cloned();
            let earlier =
                || (1..=number).rev().find_map(|game| self.record.play(game)).map(|play| play.start.seen(seat));
            let deck = listed.or_else(earlier).unwrap_or_default();
            lands.iter().find(|land| deck.copies(land) > 0).cloned().unwrap_or_default()
        };
        let own =
            self.own_seat().and_then(|seat| self.given.lists.get(&seat)).into_iter().flat_map(|list| &list.write_ins);
        let unknown =
            own.filter(|card| !set.prints(&card.name) && !set.write_ins.iter().any(|known| known.is_named(&card.name)));
        SetupChoices {
            likely: self.record.terms.seats().map(likely).collect(),
            lands,
            takes_write_ins: self.given.write_ins,
            own_write_ins: unknown.map(|card| Move { label: card.name.clone(), line: card.to_string() }).collect(),
        }
    }
}
