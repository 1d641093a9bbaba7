//! LandFight!'s headers and lines.

use std::fmt;

use super::{Action, Adjustment, Cards, Choice, Deck, LandFight, Place, Setup, Target, check_list};
use crate::rules::notation::{Headers, UNFINISHED, bracketed, first_word, keyword, seat_among, signed};
use crate::rules::{Game, Seat};
use crate::text::{Unreadable, excerpt, table};

const FIRST_TURN_ATTACK: &str = "First-turn attack";
const THIS_TURN: &str = "until end of turn";

pub fn read_setup(headers: &mut Headers, players: usize, cards: &Cards) -> Result<Setup, Unreadable> {
    let first = headers.require("First")?;
    let first = seat_among(&first.value, players).map_err(|cause| Unreadable::at(first.line, cause))?;
    let attack = headers.take(FIRST_TURN_ATTACK).map_or(Ok(true), |h| h.word(&[("yes", true), ("no", false)]))?;
    let mut setup = Setup::at_table(Vec::new(), first, attack);
    for seat in Seat::first(players) {
        let header = headers.require(&format!("Land {seat}"))?;
        let land = &cards[cards.require(&header.value).map_err(|error| Unreadable::at(header.line, error.message))?];
        if !land.is_land() {
            return Err(Unreadable::at(header.line, format!("{} is not a Land.", land.name)));
        }
        setup.lands.push(land.name.clone());
        if let Some(header) = headers.take(&format!("Deck {seat}")) {
            let illegal = |why: String| Unreadable::at(header.line, format!("Deck {seat} is not legal. {why}"));
            let checked =
                check_list(&header.value.replace(';', "\n"), cards, &[]).map_err(|error| illegal(error.message))?;
            let deck = checked.legal().map_err(|problems| illegal(problems[0].violation.message.clone()))?.deck;
            if deck.copies(&land.name) == 0 {
                return Err(illegal(format!("It lacks the seat's Land, {}.", land.name)));
            }
            setup.decks.insert(seat, deck);
        }
    }
    Ok(setup)
}

pub fn write_setup(setup: &Setup) -> Vec<(String, String)> {
    let lands = Seat::ALL.iter().zip(&setup.lands).map(|(seat, land)| (format!("Land {seat}"), land.to_string()));
    let mut headers: Vec<_> = lands.chain([("First".to_owned(), setup.first.to_string())]).collect();
    headers.extend((!setup.first_turn_attack).then(|| (FIRST_TURN_ATTACK.to_owned(), "no".to_owned())));
    let on_one_line = |deck: &Deck| deck.lines().collect::<Vec<_>>().join("; ");
    // A deck and side deck taken together are no legal deck, and the header holds nothing else.
    let whole = setup.decks.iter().filter(|(_, deck)| deck.is_full_size());
    headers.extend(whole.map(|(seat, deck)| (format!("Deck {seat}"), on_one_line(deck))));
    headers
}

pub fn read_action(line: &str, players: usize, cards: &Cards) -> Result<Action, String> {
    let line = line.replace('→', "->");
    let mut parts = line.split("->").map(str::trim).filter(|part| *part != UNFINISHED);
    let head = parts.next().unwrap_or_default();
    let tail: Vec<&str> = parts.collect();
    if let Some(rest) = keyword(head, "adjust").filter(|_| tail.is_empty()) {
        let (rest, cites) = bracketed(rest, "for");
        return Ok(Action::Adjust {
            change: read_adjustment(rest, players, cards)?,
            cites: cites.map(|name| cards.spell(name)),
        });
    }
    let unknown = || {
        let verbs = "a seat and then summon, play, attack, end or concede";
        format!("{} is not an action. A line is {verbs}, as in “A attack A1 -> B2”.", excerpt(&line))
    };
    let (seat, rest) = first_word(head);
    let seat = seat_among(seat, players).map_err(|cause| if seat.len() == 1 { cause } else { unknown() })?;
    let (verb, object) = first_word(rest);
    let choice = |text: &str| match choice_of(text) {
        Choice::Card(name) => Choice::Card(cards.spell(&name)),
        other => other,
    };
    let choices = || tail.iter().map(|text| choice(text)).collect();
    Ok(match (verb.to_ascii_lowercase().as_str(), object, &tail[..]) {
        ("end", "", []) => Action::End { seat },
        ("concede", "", []) => Action::Concede { seat },
        ("pass", "", []) => Action::Pass { seat },
        (_, "", _) => return Err(unknown()),
        ("summon", ..) => {
            let (card, sacrifice) = bracketed(object, "destroy");
            Action::Summon {
                seat,
                card: cards.spell(card),
                sacrifice: sacrifice.map(str::parse).transpose()?,
                choices: choices(),
            }
        }
        ("play", ..) => Action::Play { seat, card: cards.spell(object), choices: choices() },
        ("choose", _, []) => Action::Choose { seat, choice: choice(object) },
        ("attack", _, [target]) => {
            let target = target.parse().map(Target::Land).or_else(|_| target.parse().map(Target::Creature))?;
            Action::Attack { seat, attacker: object.parse()?, target }
        }
        _ => return Err(unknown()),
    })
}

/// What a choice is follows from its spelling alone, so no card may be named like another kind.
pub(super) fn choice_of(text: &str) -> Choice {
    let other = text.parse().map(Choice::Seat).or_else(|_| text.parse().map(Choice::Zone)).ok();
    let other = other.or_else(|| table::whole_number(text).map(Choice::Die));
    other.unwrap_or_else(|| if text.eq_ignore_ascii_case("none") { Choice::Nothing } else { Choice::Card(text.into()) })
}

fn read_adjustment(text: &str, players: usize, cards: &Cards) -> Result<Adjustment, String> {
    let unknown = || {
        let forms = "“A life -3”, “A1 strength +2”, “A1 ready” or “A move Whelp from ruins to hand”";
        format!("{} is not an adjustment. After “adjust” write, for example, {forms}.", excerpt(text))
    };
    let (subject, rest) = first_word(text);
    let (verb, rest) = first_word(rest);
    Ok(match verb.to_ascii_lowercase().as_str() {
        "life" => Adjustment::Life { seat: seat_among(subject, players)?, by: signed(rest)? },
        "ready" if rest.is_empty() => Adjustment::Ready { zone: subject.parse()? },
        "strength" => match first_word(rest) {
            (by, until) if until.is_empty() || until.eq_ignore_ascii_case(THIS_TURN) => {
                Adjustment::Strength { zone: subject.parse()?, by: signed(by)?, this_turn: !until.is_empty() }
            }
            _ => return Err(unknown()),
        },
        "move" => match rest.rsplitn(5, ' ').collect::<Vec<_>>()[..] {
            [to, to_word, from, from_word, ref card @ ..]
                if from_word.eq_ignore_ascii_case("from") && to_word.eq_ignore_ascii_case("to") =>
            {
                let card = card.first().map(|name| cards.spell(name));
                Adjustment::Move { seat: seat_among(subject, players)?, card, from: place(from)?, to: place(to)? }
            }
            _ => return Err(unknown()),
        },
        _ => return Err(unknown()),
    })
}

fn place(text: &str) -> Result<Place, String> {
    let piles = [Place::Deck, Place::Hand, Place::Ruins, Place::Field];
    let pile = piles.into_iter().find(|pile| text.eq_ignore_ascii_case(&pile.to_string()));
    pile.or(text.parse().ok().map(Place::Zone))
        .ok_or_else(|| format!("{} is not deck, hand, ruins, field or a zone.", excerpt(text)))
}

/// Draws and passes are left out, and the steps of one card are joined on its line.
pub fn write_actions(start: &LandFight, actions: &[&Action]) -> Vec<String> {
    let (mut game, mut lines) = (start.clone(), Vec::<String>::new());
    let trailing = format!(" -> {UNFINISHED}");
    let mut on_cards_line = false;
    for &action in actions {
        let source = game.source;
        let Ok(next) = game.after(action) else { break };
        game = next;
        let step = match (action, source) {
            (Action::Choose { seat, choice }, _) => Some((*seat, choice.clone())),
            (Action::Roll { value }, Some((seat, _))) => Some((seat, Choice::Die(*value))),
            _ => None,
        };
        let implied = matches!(action, Action::Deal { .. } | Action::Pass { .. });
        let continues = implied || (step.is_some() && on_cards_line);
        let mut line = match (continues, step) {
            (true, step) => {
                let Some(line) = lines.pop() else { continue };
                let line = line.strip_suffix(&trailing).unwrap_or(&line);
                step.map_or_else(|| line.to_owned(), |(_, choice)| format!("{line} -> {choice}"))
            }
            (false, Some((seat, choice))) => Action::Choose { seat, choice }.to_string(),
            (false, None) => {
                on_cards_line = matches!(action, Action::Summon { .. } | Action::Play { .. });
                action.to_string()
            }
        };
        if game.source.is_some() {
            line.push_str(&trailing);
        }
        lines.push(line);
    }
    lines
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Action::Summon { seat, card, sacrifice, choices } => {
                write!(f, "{seat} summon {card}")?;
                sacrifice.iter().try_for_each(|zone| write!(f, " (destroy {zone})"))?;
                choices.iter().try_for_each(|choice| write!(f, " -> {choice}"))
            }
            Action::Play { seat, card, choices } => {
                write!(f, "{seat} play {card}")?;
                choices.iter().try_for_each(|choice| write!(f, " -> {choice}"))
            }
            Action::Choose { seat, choice } => write!(f, "{seat} choose {choice}"),
            Action::Attack { seat, attacker, target: Target::Creature(zone) } => {
                write!(f, "{seat} attack {attacker} -> {zone}")
            }
            Action::Attack { seat, attacker, target: Target::Land(land) } => {
                write!(f, "{seat} attack {attacker} -> {land}")
            }
            Action::End { seat } => write!(f, "{seat} end"),
            Action::Concede { seat } => write!(f, "{seat} concede"),
            Action::Pass { seat } => write!(f, "{seat} pass"),
            Action::Deal { seat, .. } => write!(f, "{seat} draw"),
            Action::Roll { value } => write!(f, "roll {value}"),
            Action::Adjust { change, cites } => {
                write!(f, "adjust {change}")?;
                cites.iter().try_for_each(|card| write!(f, " (for {card})"))
            }
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Choice::Seat(seat) => seat.fmt(f),
            Choice::Zone(zone) => zone.fmt(f),
            Choice::Card(name) => name.fmt(f),
            Choice::Die(value) => value.fmt(f),
            Choice::Nothing => f.write_str("none"),
        }
    }
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Adjustment::Life { seat, by } => write!(f, "{seat} life {by:+}"),
            Adjustment::Strength { zone, by, this_turn: false } => write!(f, "{zone} strength {by:+}"),
            Adjustment::Strength { zone, by, this_turn: true } => write!(f, "{zone} strength {by:+} {THIS_TURN}"),
            Adjustment::Ready { zone } => write!(f, "{zone} ready"),
            Adjustment::Move { seat, card: Some(card), from, to } => {
                write!(f, "{seat} move {card} from {from} to {to}")
            }
            Adjustment::Move { seat, card: None, from, to } => write!(f, "{seat} move from {from} to {to}"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::Deck => f.write_str("deck"),
            Place::Hand => f.write_str("hand"),
            Place::Ruins => f.write_str("ruins"),
            Place::Field => f.write_str("field"),
            Place::Zone(zone) => zone.fmt(f),
        }
    }
}
