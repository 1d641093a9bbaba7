//! What happens by itself: the check after every change, cards finishing, and turns passing.

use super::effects::Task;
use super::player::Standing;
use super::{LandFight, Phase, Zone};
use crate::rules::Seat;

impl LandFight {
    /// Runs the game on until it is over, awaits a choice, or leaves the players free to act.
    pub(super) fn advance(&mut self) {
        loop {
            let is_over = self.check();
            if is_over || self.source.is_some_and(|(seat, _)| !self.is_in(seat)) {
                self.agenda.clear();
            }
            if !self.agenda.is_empty() && self.awaited().is_some() {
                return;
            }
            if let Some(task) = self.agenda.pop() {
                self.run(task);
                continue;
            }
            self.finish_card();
            if is_over {
                return;
            }
            if self.is_in(self.turn) {
                return self.close_boost_phase();
            }
            self.next_turn();
        }
    }

    /// Players at no Land Life go out, and then creatures at no strength are destroyed. True if the game is over.
    fn check(&mut self) -> bool {
        if self.players.iter().any(|player| player.standing == Standing::Out || (player.is_in() && player.life == 0)) {
            for player in self.players.iter_mut().filter(|player| player.is_in() && player.life == 0) {
                player.standing = Standing::Out;
            }
            if self.is_over() {
                return true;
            }
            self.withdraw();
        }
        for seat in Seat::first(self.players.len()) {
            let unchecked = std::mem::take(&mut self.players[seat.index()].unchecked);
            if unchecked != 0 {
                for zone in Zone::all(seat).filter(|zone| unchecked >> zone.index() & 1 == 1) {
                    if self.is_spent(zone) {
                        self.players[seat.index()].destroy(zone);
                    }
                }
            }
        }
        debug_assert!(!self.seats_in().flat_map(Zone::all).any(|zone| self.is_spent(zone)));
        false
    }

    fn is_spent(&self, zone: Zone) -> bool {
        self.creature(zone).is_some_and(|creature| self.strength(creature) <= 0)
    }

    /// Those who are out leave the table, and their Lands' auras go with them.
    fn withdraw(&mut self) {
        for player in &mut self.players {
            player.unchecked = u8::MAX;
            if player.standing == Standing::Out {
                player.standing = Standing::Withdrawn;
                Zone::all(player.seat).for_each(|zone| player.destroy(zone));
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
        for player in &mut self.players {
            for (zone, creature) in player.field.iter_mut().enumerate() {
                let Some(creature) = creature else { continue };
                player.unchecked |= u8::from(creature.this_turn > 0) << zone;
                (creature.this_turn, creature.attacked) = (0, false);
            }
        }
        let next = self.seats_in().find(|&seat| seat > self.turn).or(self.seats_in().next());
        self.turn = next.unwrap_or(self.turn);
        self.turn_number += 1;
        self.phase = Phase::Boost;
        self.manual_played.clear();
        self.manual_at_work = false;
        self.agenda.push(Task::Draw { seat: self.turn, count: 1 });
    }
}
