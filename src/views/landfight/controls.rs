//! LandFight!'s buttons.

use super::words::{choice_words, creature_in, target_words};
use crate::rules::landfight::{Action, Card, Choice, LandFight, Phase, Target};
use crate::rules::{self, Game, Name, Seat};
use crate::views::CardView;
use crate::views::controls::{Ask, Controls, Hand, Lit, ManualCard, Move, MoveGroup, Playable};

pub fn controls(ask: &Ask, game: &LandFight, lit: &mut Lit) -> Controls {
    let (mut controls, (_, to_play, phase), mut seats) = (Controls::default(), game.turn(), ask.seats());
    seats.sort_by_key(|&seat| seat != to_play);
    for seat in seats {
        let mut plays: Vec<(Name, Move)> = Vec::new();
        for action in game.legal_actions(seat) {
            let line = line_of(ask, seat, &action);
            let labelled = |label: &str| Move { label: label.to_owned(), line: line.clone() };
            match action {
                Action::Summon { card, sacrifice: Some(zone), .. } => {
                    plays.push((card, labelled(&format!("Summon, destroying {}", creature_in(game, zone)))))
                }
                Action::Summon { card, .. } => plays.push((card, labelled("Summon"))),
                Action::Play { ref card, .. } => {
                    let asks = game.cards().find(card).is_some_and(|id| game.cards()[id].may_ask());
                    let wasted = asks && game.after(&action).is_ok_and(|after| after.awaited().is_none());
                    plays.push((card.clone(), labelled(if wasted { "Play with no target" } else { "Play" })))
                }
                Action::Choose { choice: Choice::Zone(zone), .. } => {
                    lit.targets.insert(zone.to_string(), labelled(&format!("Choose {}", creature_in(game, zone))));
                }
                Action::Choose { choice: Choice::Die(value), .. } => {
                    controls.add(String::new(), value.to_string(), line)
                }
                Action::Choose { choice, .. } => {
                    controls.add(String::new(), choice_words(&choice, game, &ask.names), line)
                }
                Action::Attack { attacker, target, .. } => {
                    let begun = Move {
                        label: format!("Attack with {}", creature_in(game, attacker)),
                        line: format!("{seat} attack {attacker}"),
                    };
                    lit.attackers
                        .extend(lit.attacker(&attacker.to_string()).is_none().then(|| (attacker.to_string(), begun)));
                    let place = match target {
                        Target::Creature(zone) => zone.to_string(),
                        Target::Land(seat) => seat.to_string(),
                    };
                    let label = format!("Attack {}", target_words(target, game, &ask.names));
                    lit.targets.insert(place.clone(), Move { label, line: format!("-> {place}") });
                }
                Action::End { .. } if ask.own.is_some() => controls.main.push(labelled("End your turn")),
                Action::End { .. } => controls.main.push(labelled(&format!("End {}'s turn", ask.name(seat)))),
                Action::Pass { .. } => {
                    controls.main.push(labelled(if seat == to_play { "Go to battle" } else { "Pass" }))
                }
                Action::Concede { .. } | Action::Deal { .. } | Action::Roll { .. } | Action::Adjust { .. } => {}
            }
        }
        controls.hands.extend(hand(ask, game, seat, &plays));
    }
    let asked = game.awaited().filter(|awaited| ask.own.is_none_or(|own| own == awaited.seat));
    controls.asks = asked.is_some();
    controls.prompt = match (asked, ask.own) {
        (Some(awaited), _) if !lit.targets.is_empty() => format!("{} Tap a lit one.", awaited.question()),
        (Some(awaited), _) => with_names(&awaited.question(), ask),
        (None, Some(own)) if !ask.position.waiting_for().contains(&own) => String::new(),
        (None, Some(own)) if own != to_play => {
            format!("{} wants to go to battle. Play an Interrupt, or pass.", ask.name(to_play))
        }
        (None, Some(_)) if phase != Phase::Battle => "Your Boost phase: summon creatures and play Boosts.".to_owned(),
        (None, _) if lit.attackers.is_empty() => {
            ask.own.map(|_| "You have no creature left to attack with.".to_owned()).unwrap_or_default()
        }
        (None, _) if lit.targets.keys().all(|place| place.len() > 1) => {
            "Tap an attacker, then a lit creature. Creatures guard their Land.".to_owned()
        }
        (None, _) => "Tap an attacker, then a lit target.".to_owned(),
    };
    let citable = game.citable().into_iter().filter(|_| game.awaited().is_none()).map(|card| &game.cards()[card]);
    controls.manual = citable
        .map(|card| ManualCard { card: CardView::landfight(card), adjustments: adjustments(ask, game, card) })
        .collect();
    controls
}

/// At the table a card's choices are gathered on its own line, which trails off until it has them all.
fn line_of(ask: &Ask, seat: Seat, action: &Action) -> String {
    if ask.own.is_some() {
        return action.to_string();
    }
    let line = ask.position.line_of(&rules::Action::LandFight(action.clone()));
    ask.begun
        .as_ref()
        .map_or_else(|| line.clone(), |begun| line.replacen(&format!("{seat} choose"), &format!("{begun} ->"), 1))
}

/// The rules speak of seats, and players of each other.
fn with_names(message: &str, ask: &Ask) -> String {
    let found =
        ask.scene.record.terms.seats().flat_map(|seat| ["Seat", "seat"].map(|word| (format!("{word} {seat}"), seat)));
    let first = found.filter_map(|(words, seat)| Some((message.find(&words)?, words.len(), seat))).min();
    match first {
        Some((at, length, seat)) => {
            format!("{}{}{}", &message[..at], ask.name(seat), with_names(&message[at + length..], ask))
        }
        None => message.to_owned(),
    }
}

fn hand(ask: &Ask, game: &LandFight, seat: Seat, plays: &[(Name, Move)]) -> Option<Hand> {
    let (to_play, games) = (game.turn().1 == seat, &ask.scene.record.games);
    let shown: Vec<_> = games.iter().filter_map(|game| Some(game.play.as_ref()?.position.seen(seat))).collect();
    let playable = |card: &Card, moves: Vec<Move>| Playable {
        card: CardView::landfight(card),
        familiar: card.written_in || shown.iter().any(|seen| seen.copies(&card.name) > 0),
        why_not: if moves.is_empty() { why_not(ask, game, seat, card) } else { String::new() },
        moves,
    };
    if ask.own.is_some() {
        let mut held = game.players()[seat.index()].known_hand.clone();
        held.sort_unstable();
        let moves =
            |card: &Card| plays.iter().filter(|(name, _)| *name == card.name).map(|(_, one)| one.clone()).collect();
        let cards = held.into_iter().map(|card| &game.cards()[card]).map(|card| playable(card, moves(card))).collect();
        return Some(Hand { title: "Your hand".to_owned(), to_play, cards });
    }
    let each = plays.chunk_by(|one, other| one.0 == other.0).filter_map(|moves| {
        Some(playable(
            &game.cards()[game.cards().find(&moves[0].0)?],
            moves.iter().map(|(_, one)| one.clone()).collect(),
        ))
    });
    let mut cards: Vec<Playable> = each.collect();
    cards.sort_by(|one, other| (!one.familiar, &one.card.name).cmp(&(!other.familiar, &other.card.name)));
    let title = format!("{} plays {}", ask.name(seat), if to_play { "a card" } else { "an Interrupt" });
    (!cards.is_empty()).then_some(Hand { title, to_play, cards })
}

fn why_not(ask: &Ask, game: &LandFight, seat: Seat, card: &Card) -> String {
    let (name, choices) = (card.name.clone(), Vec::new());
    let action = if card.size().is_some() {
        Action::Summon { seat, card: name, sacrifice: None, choices }
    } else {
        Action::Play { seat, card: name, choices }
    };
    match game.after(&action) {
        _ if game.awaited().is_some() => "Another card is resolving.".to_owned(),
        Err(violation) => with_names(&violation.message, ask),
        Ok(_) => String::new(),
    }
}

/// The usual consequences of a `manual` card. Any other is typed.
fn adjustments(ask: &Ask, game: &LandFight, cited: &Card) -> Vec<MoveGroup> {
    let group = |title: String, changes: Vec<(&str, String)>| {
        let legal = |line: &String| game.read_action(line).is_ok_and(|action| game.after(&action).is_ok());
        let moves = changes.into_iter().map(|(label, change)| Move {
            label: label.to_owned(),
            line: format!("adjust {change} (for {})", cited.name),
        });
        MoveGroup::new(title, moves.filter(|one| legal(&one.line)))
    };
    let mut groups = Vec::new();
    for player in game.players().iter().filter(|player| player.is_in()) {
        let seat = player.seat;
        let life = ["-3", "-2", "-1", "+1", "+2", "+3"].map(|by| (by, format!("{seat} life {by}")));
        let title = format!("{}'s Land Life and hand", ask.name(seat));
        groups.push(group(
            title,
            life.into_iter().chain([("Draw a card", format!("{seat} move from deck to hand"))]).collect(),
        ));
        groups.extend(player.creatures().map(|(zone, creature)| {
            let strength = ["-1", "+1"].map(|by| (by, format!("{zone} strength {by}")));
            let moved = [("To the hand", "hand"), ("To the Ruins", "ruins")]
                .map(|(label, to)| (label, format!("{seat} move from {zone} to {to}")));
            let ready = creature.attacked.then(|| ("Attacks again", format!("{zone} ready")));
            group(creature_in(game, zone), strength.into_iter().chain(moved).chain(ready).collect())
        }));
    }
    groups
}
