//! The steps worth trying for a seat. The rules themselves then sift them, so no rule is written twice.

use super::effects::Need;
use super::{Action, Choice, LandFight, Target, Zone};
use crate::rules::{CardId, Seat};

impl LandFight {
    pub(super) fn candidates(&self, seat: Seat) -> Vec<Action> {
        if !self.is_in(seat) {
            return Vec::new();
        }
        let mut actions: Vec<Action> = match self.awaited() {
            Some(awaited) => {
                self.answers(seat, awaited.need).into_iter().map(|choice| Action::Choose { seat, choice }).collect()
            }
            None => self
                .plays(seat)
                .chain(self.attacks(seat))
                .chain([Action::Pass { seat }, Action::End { seat }])
                .collect(),
        };
        actions.push(Action::Concede { seat });
        actions
    }

    /// In the set's order, which says nothing about the order of a hand.
    fn possibly_in_hand(&self, seat: Seat) -> impl Iterator<Item = CardId> {
        let player = self.player(seat);
        self.cards.iter().map(|(id, _)| id).filter(|id| player.unknown_hand > 0 || player.known_hand.contains(id))
    }

    fn occupied(&self) -> impl Iterator<Item = Zone> {
        self.players.iter().flat_map(|player| player.creatures().map(|(zone, _)| zone))
    }

    fn plays(&self, seat: Seat) -> impl Iterator<Item = Action> {
        self.possibly_in_hand(seat).flat_map(move |id| {
            let card = &self.cards[id].name;
            if self.cards[id].size().is_none() {
                return vec![Action::Play { seat, card: card.clone(), choices: Vec::new() }];
            }
            let costs = [None].into_iter().chain(self.player(seat).creatures().map(|(zone, _)| Some(zone)));
            costs.map(|sacrifice| Action::Summon { seat, card: card.clone(), sacrifice, choices: Vec::new() }).collect()
        })
    }

    fn attacks(&self, seat: Seat) -> impl Iterator<Item = Action> {
        self.player(seat).creatures().flat_map(move |(attacker, _)| {
            let targets = self.occupied().map(Target::Creature).chain(self.seats_in().map(Target::Land));
            targets.map(move |target| Action::Attack { seat, attacker, target })
        })
    }

    fn answers(&self, seat: Seat, need: Need) -> Vec<Choice> {
        let named = |id: CardId| Choice::Card(self.cards[id].name.clone());
        let all = self.cards.iter().map(|(id, _)| id);
        match need {
            Need::Draw => Vec::new(),
            Need::Die => (1..=6).map(Choice::Die).collect(),
            Need::Opponent => self.seats_in().map(Choice::Seat).collect(),
            Need::Creature(_) => self.occupied().map(Choice::Zone).collect(),
            Need::FromDeck(..) => all.map(named).chain([Choice::Nothing]).collect(),
            Need::FromRuins(..) => all.filter(|id| self.player(seat).ruins.contains(id)).map(named).collect(),
            Need::FromHand => self.possibly_in_hand(seat).map(named).collect(),
        }
    }
}
