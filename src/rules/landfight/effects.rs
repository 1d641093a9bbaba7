//! Resolving a card step by step: which choice is awaited and from whom, and what an answer does.

use super::card::{Destination, Filter};
use super::player::Standing;
use super::{Card, Choice, Effect, LandFight, Zone};
use crate::rules::{CardId, Rule, Seat, Violation};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Task {
    Draw { seat: Seat, count: u8 },
    Discard { seat: Seat, count: u8 },
    Effect(Effect),
}

impl Task {
    /// In the agenda's order, the next thing last.
    pub(super) fn all(effects: &[Effect]) -> impl Iterator<Item = Self> {
        effects.iter().rev().cloned().map(Self::Effect)
    }
}

/// What the game is waiting for.
#[derive(Debug, Clone, Copy)]
pub struct Awaited<'a> {
    /// Who answers, or for whom the dealer does.
    pub seat: Seat,
    pub by_dealer: bool,
    /// The card that asks; `None` for a turn's own draw.
    pub card: Option<&'a Card>,
    pub(super) need: Need<'a>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Need<'a> {
    Draw,
    Die,
    Opponent,
    Creature(&'a Filter),
    FromDeck(Destination, &'a Filter),
    FromRuins(Destination, &'a Filter),
    FromHand,
}

impl Awaited<'_> {
    pub fn question(&self) -> String {
        let wanted = match self.need {
            Need::Draw => return format!("Seat {} is waiting for a card.", self.seat),
            Need::Die => "the die's value, 1 to 6".into(),
            Need::Opponent => "an opponent".into(),
            Need::Creature(filter) => filter.describe("creature"),
            Need::FromDeck(to, filter) => format!("{} from the deck, or none", filter.describe(to.noun())),
            Need::FromRuins(to, filter) => format!("{} from the Ruins", filter.describe(to.noun())),
            Need::FromHand => format!("a card that seat {} discards", self.seat),
        };
        format!("{} needs {wanted}.", self.card.map_or("The card", |card| &card.name))
    }
}

impl LandFight {
    /// `None` also for a task that has no legal choice, which is therefore skipped.
    pub fn awaited(&self) -> Option<Awaited<'_>> {
        let (seat, need) = match self.agenda.last()? {
            &Task::Draw { seat, .. } => (self.dealt && self.player(seat).deck > 0).then_some((seat, Need::Draw))?,
            &Task::Discard { seat, .. } => (self.player(seat).hand() > 0).then_some((seat, Need::FromHand))?,
            Task::Effect(effect) => {
                let (seat, _) = self.source?;
                (seat, self.need_of(seat, effect)?)
            }
        };
        let by_dealer = self.dealt && matches!(need, Need::Draw | Need::Die);
        self.is_in(seat).then(|| Awaited {
            seat,
            by_dealer,
            card: self.source.map(|(_, card)| &self.cards[card]),
            need,
        })
    }

    fn need_of<'a>(&self, seat: Seat, effect: &'a Effect) -> Option<Need<'a>> {
        match effect {
            Effect::Damage { .. } | Effect::Discard { opponent: true, .. } => Some(Need::Opponent),
            Effect::Destroy { filter } | Effect::Strength { filter, .. } => {
                let mut zones = self.seats_in().flat_map(Zone::all);
                zones.any(|zone| self.admits_creature(seat, filter, zone)).then_some(Need::Creature(filter))
            }
            Effect::Search { to, filter } => Some(Need::FromDeck(*to, filter)),
            Effect::Recover { to, filter } => {
                let mut ruins = self.player(seat).ruins.iter();
                ruins.any(|&card| self.admits_card(seat, filter, *to, card)).then_some(Need::FromRuins(*to, filter))
            }
            Effect::Roll { .. } => Some(Need::Die),
            Effect::Draw { .. } | Effect::Gain { .. } | Effect::Discard { .. } | Effect::Manual { .. } => None,
        }
    }

    fn admits_creature(&self, seat: Seat, filter: &Filter, zone: Zone) -> bool {
        self.creature(zone).is_some_and(|creature| filter.admits(&self.cards[creature.card], zone.seat == seat))
    }

    fn admits_card(&self, seat: Seat, filter: &Filter, to: Destination, card: CardId) -> bool {
        let fits = || self.cards[card].size().is_some() && self.player(seat).room_for(card, &self.cards).is_ok();
        filter.admits(&self.cards[card], true) && (to == Destination::Hand || fits())
    }

    /// Carries out a task that awaits nothing.
    pub(super) fn run(&mut self, task: Task) {
        match (task, self.source) {
            (Task::Draw { seat, count }, _) if self.is_in(seat) => {
                let player = &mut self.players[seat.index()];
                let drawn = player.deck.min(count.into());
                player.deck -= drawn;
                player.unknown_hand += drawn;
                if drawn < count.into() {
                    (player.standing, player.decked_in) = (Standing::Out, Some(self.turn_number));
                }
            }
            (Task::Effect(Effect::Draw { count }), Some((seat, _))) => self.agenda.push(Task::Draw { seat, count }),
            (Task::Effect(Effect::Discard { count, .. }), Some((seat, _))) => {
                self.agenda.push(Task::Discard { seat, count })
            }
            (Task::Effect(Effect::Gain { life }), Some((seat, _))) => self.players[seat.index()].change_life(life),
            _ => {}
        }
    }

    /// Answers what is awaited. `by` is `None` for a choice written on the line of the card that asks for it.
    pub(super) fn choose(&mut self, by: Option<Seat>, choice: &Choice) -> Result<(), Violation> {
        let left_over = || Rule::BadChoice.broken(format!("The choice “{choice}” is left over: nothing asks for it."));
        let awaited = self.awaited().ok_or_else(left_over)?;
        let seat = awaited.seat;
        let refusal = || Rule::BadChoice.broken(format!("“{choice}” cannot be chosen. {}", awaited.question()));
        // At the table one person may enter a whole line. In a dealt game everyone answers for themselves.
        let answerer = by.or(self.source.map(|(owner, _)| owner).filter(|_| self.dealt)).unwrap_or(seat);
        if awaited.by_dealer || answerer != seat {
            return Err(Rule::BadChoice.broken(format!("That is not seat {answerer}'s choice. {}", awaited.question())));
        }
        let mut card = None;
        let allowed = match (awaited.need, choice) {
            (Need::Die, Choice::Die(value)) => (1..=6).contains(value),
            (Need::Opponent, &Choice::Seat(other)) => other != seat && self.is_in(other),
            (Need::Creature(filter), &Choice::Zone(zone)) => self.admits_creature(seat, filter, zone),
            (Need::FromDeck(..), Choice::Nothing) => true,
            (Need::FromDeck(to, filter) | Need::FromRuins(to, filter), Choice::Card(name)) => {
                self.admits_card(seat, filter, to, *card.insert(self.cards.require(name)?))
            }
            (Need::FromHand, Choice::Card(name)) => {
                card = Some(self.cards.require(name)?);
                true
            }
            _ => false,
        };
        if allowed { self.answer(seat, choice, card) } else { Err(refusal()) }
    }

    /// Carries out the awaited task with a choice that suits it.
    fn answer(&mut self, seat: Seat, choice: &Choice, card: Option<CardId>) -> Result<(), Violation> {
        let effect = match (self.agenda.pop(), card) {
            (Some(Task::Effect(effect)), _) => effect,
            (Some(Task::Discard { count, .. }), Some(card)) => {
                self.agenda.extend((count > 1).then(|| Task::Discard { seat, count: count - 1 }));
                let (player, cards) = self.player_mut(seat);
                return player.take_from_hand(card, cards).map(|()| player.ruins.push(card));
            }
            _ => return Ok(()),
        };
        match (&effect, choice, card) {
            (Effect::Damage { life }, Choice::Seat(other), _) => self.players[other.index()].change_life(-life),
            (&Effect::Discard { count, .. }, &Choice::Seat(seat), _) => self.agenda.push(Task::Discard { seat, count }),
            (Effect::Destroy { .. }, &Choice::Zone(zone), _) => self.players[zone.seat.index()].destroy(zone),
            (&Effect::Strength { by, this_turn, .. }, &Choice::Zone(zone), _) => {
                if let Some(creature) = self.creature_mut(zone) {
                    creature.strengthen(by, this_turn);
                }
            }
            (Effect::Roll { on, then, otherwise }, &Choice::Die(value), _) => {
                self.agenda.extend(Task::all(if on.iter().any(|&hit| u32::from(hit) == value) {
                    then
                } else {
                    otherwise
                }));
            }
            (Effect::Search { to, .. } | Effect::Recover { to, .. }, _, Some(card)) => {
                let (player, cards) = self.player_mut(seat);
                match effect {
                    Effect::Search { .. } => player.take_from_deck(Some(card), cards)?,
                    _ => player.take_from_ruins(card, cards)?,
                }
                match to {
                    Destination::Hand => player.add_to_hand(Some(card)),
                    Destination::Field => player.put_on_field(card, cards)?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn deal(&mut self, seat: Seat, name: Option<&str>) -> Result<(), Violation> {
        let due = self.awaited().is_some_and(|awaited| matches!(awaited.need, Need::Draw) && awaited.seat == seat);
        Rule::WrongPhase.require(due, || format!("Seat {seat} is not owed a card."))?;
        let card = name.map(|name| self.cards.require(name)).transpose()?;
        if let Some(Task::Draw { count: count @ 2.., .. }) = self.agenda.pop() {
            self.agenda.push(Task::Draw { seat, count: count - 1 });
        }
        let (player, cards) = self.player_mut(seat);
        player.take_from_deck(card, cards).map(|()| player.add_to_hand(card))
    }

    pub(super) fn roll(&mut self, value: u32) -> Result<(), Violation> {
        let due = self.awaited().filter(|awaited| awaited.by_dealer && matches!(awaited.need, Need::Die));
        let seat = due.ok_or_else(|| Rule::WrongPhase.broken("No roll is owed."))?.seat;
        Rule::BadChoice.require((1..=6).contains(&value), || "A die shows 1 to 6.".into())?;
        self.answer(seat, &Choice::Die(value), None)
    }
}
