//! What happens by itself: the check after every change, cards finishing, and turns passing.

use super::effects::Task;
use super::player::Standing;
use super::{Card, LandFight, Phase, Zone};
use crate::rules::Seat;

impl LandFight {
    /// Runs the game on until it is over, awaits a choice, or leaves the players free to act.
    pub(super) fn advance(&mut self) {
        loop {
            self.check();
            if self.is_over() || self.source.is_some_and(|(seat, _)| !self.is_in(seat)) {
                self.agenda.clear();
            }
            if self.awaited().is_some() {
                return;
            }
            if let Some(task) = self.agenda.pop() {
                self.run(task);
                continue;
            }
            self.finish_card();
            if self.is_over() {
                return;
            }
            if self.is_in(self.turn) {
                return self.close_boost_phase();
            }
            self.next_turn();
        }
    }

    /// Players at no Land Life go out, and then creatures at no strength are destroyed.
    fn check(&mut self) {
        for player in self.players.iter_mut().filter(|player| player.is_in() && player.life == 0) {
            player.standing = Standing::Out;
        }
        if self.is_over() {
            return;
        }
        for player in self.players.iter_mut().filter(|player| player.standing == Standing::Out) {
            player.standing = Standing::Withdrawn;
            Zone::all(player.seat).for_each(|zone| player.destroy(zone));
        }
        // This runs after every step, and few creatures are weak enough for the Lands to matter.
        let worst: i32 = self.lands().map(Card::worst_aura).sum();
        for seat in Seat::first(self.players.len()) {
            for zone in Zone::all(seat) {
                let Some(creature) = &self.player(seat).field[zone.index()] else { continue };
                if self.own_strength(creature) + worst <= 0 && self.strength(creature) <= 0 {
                    self.players[seat.index()].destroy(zone);
                }
            }
        }
    }

    fn finish_card(&mut self) {
        if let Some((seat, _)) = self.source.take() {
            let player = &mut self.players[seat.index()];
            player.ruins.extend(player.resolving.take());
        }
    }

    fn close_boost_phase(&mut self) {
        if let Phase::Leaving { passed } = self.phase
            && self.seats_in().all(|seat| passed[seat.index()])
        {
            self.phase = Phase::Battle;
        }
    }

    pub(super) fn next_turn(&mut self) {
        for creature in self.players.iter_mut().flat_map(|player| player.field.iter_mut().flatten()) {
            creature.this_turn = 0;
            creature.attacked = false;
        }
        let next = self.seats_in().find(|&seat| seat > self.turn).or(self.seats_in().next());
        self.turn = next.unwrap_or(self.turn);
        self.turn_number += 1;
        self.phase = Phase::Boost;
        self.manual_played.clear();
        self.agenda.push(Task::Draw { seat: self.turn, count: 1 });
    }
}
