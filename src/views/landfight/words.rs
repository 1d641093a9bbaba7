//! LandFight! actions as sentences, with the rules behind them and their consequences.

use super::working;
use crate::rules::Game;
use crate::rules::landfight::{Action, Adjustment, Choice, LandFight, Size, Target, Zone};
use crate::text::{count, listed};
use crate::views::provisions::Provision;
use crate::views::result::{name_of, winners_sentence};

/// "Stone Ox (A1)", or the bare zone if it is empty.
pub fn creature_in(game: &LandFight, zone: Zone) -> String {
    game.creature(zone)
        .map_or_else(|| zone.to_string(), |creature| format!("{} ({zone})", game.cards()[creature.card].name))
}

pub fn choice_words(choice: &Choice, game: &LandFight, names: &[String]) -> String {
    match choice {
        Choice::Seat(seat) => name_of(names, *seat).to_owned(),
        Choice::Zone(zone) => creature_in(game, *zone),
        Choice::Card(card) => card.to_string(),
        Choice::Die(value) => format!("a roll of {value}"),
        Choice::Nothing => "no card found".to_owned(),
    }
}

pub fn target_words(target: Target, game: &LandFight, names: &[String]) -> String {
    match target {
        Target::Creature(zone) => creature_in(game, zone),
        Target::Land(seat) => format!("{}'s Land", name_of(names, seat)),
    }
}

pub fn sentence(action: &Action, game: &LandFight, names: &[String]) -> String {
    let name = |seat: &_| name_of(names, *seat);
    let with = |choices: &[Choice]| match choices {
        [] => String::new(),
        _ => format!(
            ": {}",
            choices.iter().map(|choice| choice_words(choice, game, names)).collect::<Vec<_>>().join(", then ")
        ),
    };
    match action {
        Action::Summon { seat, card, sacrifice, choices } => {
            let cost = sacrifice.map(|zone| format!(" by destroying {}", creature_in(game, zone))).unwrap_or_default();
            format!("{} summons {card}{cost}{}.", name(seat), with(choices))
        }
        Action::Play { seat, card, choices } => format!("{} plays {card}{}.", name(seat), with(choices)),
        Action::Choose { seat, choice } => {
            let card = game.awaited().and_then(|awaited| Some(format!(" for {}", awaited.card?.name)));
            format!("{} chooses {}{}.", name(seat), choice_words(choice, game, names), card.unwrap_or_default())
        }
        Action::Attack { seat, attacker, target } => {
            format!(
                "{} attacks {} with {}.",
                name(seat),
                target_words(*target, game, names),
                creature_in(game, *attacker)
            )
        }
        Action::End { seat } => format!("{} ends the turn.", name(seat)),
        Action::Concede { seat } => format!("{} concedes.", name(seat)),
        Action::Pass { seat } if *seat == game.turn().1 => format!("{} is done with the Boost phase.", name(seat)),
        Action::Pass { seat } => format!("{} passes.", name(seat)),
        Action::Deal { seat, card } => format!("{} draws {}.", name(seat), card.as_deref().unwrap_or("a card")),
        Action::Roll { value } => format!("The die shows {value}."),
        Action::Adjust { change, cites } => {
            let change = adjustment_words(change, names, |zone| creature_in(game, zone));
            format!("{}: {change}.", cites.as_ref().map_or("By a ruling".to_owned(), |card| format!("For {card}")))
        }
    }
}

fn adjustment_words(change: &Adjustment, names: &[String], creature: impl Fn(Zone) -> String) -> String {
    match *change {
        Adjustment::Life { seat, by } => format!("{}'s Land Life changes by {by:+}", name_of(names, seat)),
        Adjustment::Strength { zone, by, this_turn } => {
            format!("{} gets {by:+} strength{}", creature(zone), if this_turn { " this turn" } else { "" })
        }
        Adjustment::Ready { zone } => format!("{} may attack again", creature(zone)),
        Adjustment::Move { seat, ref card, from, to } => {
            format!("{} moves {} from {from} to {to}", name_of(names, seat), card.as_deref().unwrap_or("a card"))
        }
    }
}

/// Words that need no board. `None` for any other action.
pub fn adjustment(action: &Action, names: &[String]) -> Option<String> {
    let Action::Adjust { change, .. } = action else { return None };
    Some(adjustment_words(change, names, |zone| format!("{}'s creature in {zone}", name_of(names, zone.seat))))
}

pub fn provision(action: &Action, game: &LandFight) -> Provision {
    let card = |name: &str| game.cards().find(name).map(|card| &game.cards()[card]);
    let text = |name: &str| card(name).map(|card| card.rules_text()).unwrap_or_default();
    match action {
        Action::Summon { card: name, sacrifice, .. } => {
            let size = card(name).and_then(|card| card.size()).unwrap_or(Size::Small);
            let instead = if sacrifice.is_some() { ", or in its place a creature of your own" } else { "" };
            Provision::under(
                "summoning",
                format!("A {size} creature costs {} Land Life{instead}. {}", size.cost(), text(name)),
            )
        }
        Action::Play { card: name, .. } => {
            let kind = card(name).map(|card| card.type_line()).unwrap_or_default();
            Provision::under("boost", format!("{name} ({kind}): {}", text(name)))
        }
        Action::Choose { .. } | Action::Roll { .. } => {
            Provision::under("boost", "A card finishes, with its choices and rolls, before the next is played.")
        }
        Action::Pass { .. } => {
            Provision::under("boost", "Anyone may play Interrupts in the Boost phase, and only then.")
        }
        Action::Attack { target: Target::Creature(_), .. } => {
            Provision::under("battle", "The weaker creature is destroyed, or both if they are level.")
        }
        Action::Attack { .. } => Provision::under(
            "battle",
            "Against a player with no creatures, the attacker's strength comes off their Land Life.",
        ),
        Action::End { .. } => {
            Provision::under("end", "Changes that last until the turn ends wear off, and the next player draws.")
        }
        Action::Deal { .. } => {
            Provision::under("draw", "A player draws five to begin with, one in each turn, and whatever a card gives.")
        }
        Action::Concede { .. } => {
            Provision::under("landfight", "A player who concedes is out, and the last player in wins.")
        }
        Action::Adjust { .. } => Provision::adjustment(),
    }
}

pub fn changes(action: &Action, before: &LandFight, after: &LandFight, names: &[String]) -> Vec<String> {
    let mut changes = Vec::new();
    if let &Action::Attack { attacker, target, .. } = action {
        let defender = if let Target::Creature(zone) = target { Some(zone) } else { None };
        changes.extend([attacker].into_iter().chain(defender).filter_map(|zone| {
            Some(format!("{}'s {}", name_of(names, zone.seat), working(before, before.creature(zone)?)))
        }));
    }
    for (was, is) in before.players().iter().zip(after.players()) {
        let name = name_of(names, is.seat);
        if was.life != is.life {
            changes.push(format!("{name}'s Land Life: {} → {}", was.life, is.life));
        }
        for zone in Zone::all(is.seat) {
            match (before.creature(zone), after.creature(zone)) {
                (Some(old), Some(new)) if old.card == new.card && before.strength(old) == after.strength(new) => {}
                (Some(old), Some(new)) if old.card == new.card => {
                    changes.push(format!("{zone}: {} (was {})", working(after, new), before.strength(old)))
                }
                (_, Some(new)) => changes.push(format!("{zone}: {}", working(after, new))),
                (_, None) => {}
            }
        }
        let mut ruined = is.ruins.clone();
        for card in &was.ruins {
            ruined.iter().position(|other| other == card).map(|at| ruined.remove(at));
        }
        if !ruined.is_empty() {
            changes.push(format!(
                "To {name}'s Ruins: {}",
                listed(ruined.iter().map(|&card| &after.cards()[card].name), "and")
            ));
        }
        if is.deck < was.deck && !matches!(action, Action::Deal { .. }) {
            changes.push(format!("{name} takes {} from the deck", count(was.deck - is.deck, "card")));
        }
        if was.is_in() && !is.is_in() {
            changes.push(format!("{name} is out"));
        }
    }
    changes.extend(after.winners().map(|winners| winners_sentence(&winners, names)));
    changes
}
