//! What a player does of their own accord: summon, play, attack, pass, end and concede.

use super::card::Kind;
use super::effects::Task;
use super::player::Standing;
use super::{LandFight, Phase, Target, Zone};
use crate::rules::{CardId, Game, Rule, Seat, Violation};

impl LandFight {
    pub(super) fn summon(&mut self, seat: Seat, name: &str, sacrifice: Option<Zone>) -> Result<(), Violation> {
        self.require_turn(seat)?;
        self.require_boost_phase(false)?;
        let card = self.cards.require(name)?;
        let size = self.cards[card].size();
        let size =
            size.ok_or_else(|| Rule::WrongKind.broken(format!("{name} is not a creature, so it cannot be summoned.")))?;
        let (player, cards) = self.player_mut(seat);
        player.take_from_hand(card, cards)?;
        if let Some(zone) = sacrifice {
            let paid = player.field[zone.index()].filter(|_| zone.seat == seat).map(|creature| &cards[creature.card]);
            let paid = paid.ok_or_else(|| {
                Rule::BadSacrifice.broken(format!("Seat {seat} has no creature in {zone} to destroy."))
            })?;
            let pays = paid.size().is_some_and(|paid| paid.pays_for(size));
            Rule::BadSacrifice
                .require(pays, || format!("Destroying {} does not pay for a {size} creature.", paid.name))?;
            player.destroy(zone);
        } else {
            let (cost, life) = (size.cost(), player.life);
            Rule::CannotPay.require(life > cost, || {
                format!("{name} costs {cost} Land Life, and seat {seat} must keep 1 of their {life}.")
            })?;
            player.change_life(-cost);
        }
        player.put_on_field(card, cards)?;
        self.begin_resolving(seat, card);
        Ok(())
    }

    pub(super) fn play(&mut self, seat: Seat, name: &str) -> Result<(), Violation> {
        self.require_free(seat)?;
        let card = self.cards.require(name)?;
        let kind = self.cards[card].kind();
        match kind {
            Kind::Interrupt => {}
            Kind::Boost => self.require_turn(seat)?,
            Kind::Creature => return Err(Rule::WrongKind.broken(format!("{name} is a creature: summon it instead."))),
            Kind::Land => {
                return Err(Rule::WrongKind.broken(format!("{name} is a Land, which is placed before the game.")));
            }
        }
        self.require_boost_phase(kind == Kind::Interrupt)?;
        let (player, cards) = self.player_mut(seat);
        player.take_from_hand(card, cards)?;
        player.resolving = Some(card);
        // An Interrupt hands the phase back to a turn player who had offered to leave it.
        self.phase = Phase::Boost;
        self.begin_resolving(seat, card);
        Ok(())
    }

    pub(super) fn attack(&mut self, seat: Seat, from: Zone, target: Target) -> Result<(), Violation> {
        self.require_turn(seat)?;
        self.require_passes()?;
        let allowed = self.first_turn_attack || self.turn_number > 1;
        Rule::WrongPhase.require(allowed, || "In this game nobody attacks on the very first turn.".into())?;
        let attacker = self.creature(from).filter(|_| from.seat == seat).copied();
        let attacker =
            attacker.ok_or_else(|| Rule::NoAttacker.broken(format!("Seat {seat} has no creature in {from}.")))?;
        Rule::AlreadyAttacked.require(!attacker.attacked, || {
            format!("{} in {from} has already attacked this turn.", self.cards[attacker.card].name)
        })?;
        let (Target::Land(defender) | Target::Creature(Zone { seat: defender, .. })) = target;
        Rule::BadTarget.require(defender != seat, || "A creature cannot attack its own side.".into())?;
        Rule::BadTarget.require(self.is_in(defender), || format!("Seat {defender} is not in the game."))?;
        let strength = self.strength(&attacker);
        match target {
            Target::Land(_) => {
                let open = self.player(defender).creatures().next().is_none();
                Rule::LandGuarded.require(open, || {
                    format!("Seat {defender} still has a creature, so their Land cannot be attacked.")
                })?;
                self.players[defender.index()].change_life(-strength);
            }
            Target::Creature(zone) => {
                let blocker = self.creature(zone).ok_or_else(|| Rule::BadTarget.broken(format!("{zone} is empty.")))?;
                let defence = self.strength(blocker);
                if strength >= defence {
                    self.players[defender.index()].destroy(zone);
                }
                if strength <= defence {
                    self.players[seat.index()].destroy(from);
                }
            }
        }
        if let Some(survivor) = &mut self.players[seat.index()].field[from.index()] {
            survivor.attacked = true;
        }
        self.phase = Phase::Battle;
        Ok(())
    }

    pub(super) fn pass(&mut self, seat: Seat) -> Result<(), Violation> {
        self.require_free(seat)?;
        Rule::WrongPhase.require(self.dealt, || "At the table, passing needs no entry.".into())?;
        let mut passed = match self.phase {
            Phase::Boost => self.require_turn(seat).map(|()| [false; 4])?,
            Phase::Leaving { passed } if !passed[seat.index()] => passed,
            _ => return Err(Rule::WrongPhase.broken(format!("Seat {seat} has already passed."))),
        };
        passed[seat.index()] = true;
        self.phase = Phase::Leaving { passed };
        Ok(())
    }

    pub(super) fn end(&mut self, seat: Seat) -> Result<(), Violation> {
        self.require_turn(seat)?;
        self.require_passes()?;
        self.next_turn();
        Ok(())
    }

    pub(super) fn concede(&mut self, seat: Seat) -> Result<(), Violation> {
        self.require_in(seat)?;
        self.players[seat.index()].standing = Standing::Out;
        Ok(())
    }

    fn begin_resolving(&mut self, seat: Seat, card: CardId) {
        self.source = Some((seat, card));
        self.manual_at_work |= self.cards[card].is_manual();
        if self.cards[card].is_manual() && self.cards[card].kind() != Kind::Creature {
            self.manual_played.push(card);
        }
        self.agenda.extend(Task::all(&self.cards[card].effects));
    }

    /// The seat is in, and no card is still resolving.
    fn require_free(&self, seat: Seat) -> Result<(), Violation> {
        self.require_in(seat)?;
        self.require_rest()
    }

    fn require_turn(&self, seat: Seat) -> Result<(), Violation> {
        self.require_free(seat)?;
        Rule::NotYourTurn.require(seat == self.turn, || format!("It is seat {}'s turn, not seat {seat}'s.", self.turn))
    }

    fn require_boost_phase(&self, interrupt: bool) -> Result<(), Violation> {
        match self.phase {
            Phase::Battle => {
                Err(Rule::WrongPhase.broken("The Battle phase has begun, so no more cards are played this turn."))
            }
            Phase::Leaving { .. } if !interrupt => {
                Err(Rule::WrongPhase.broken("The Boost phase is closing, and only an Interrupt reopens it."))
            }
            _ => Ok(()),
        }
    }

    fn require_passes(&self) -> Result<(), Violation> {
        let left = !self.dealt || self.phase == Phase::Battle;
        Rule::WrongPhase.require(left, || "Everyone passes before the Boost phase is left.".into())
    }
}
