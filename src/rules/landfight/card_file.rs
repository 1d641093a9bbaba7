//! Reading one LandFight! card from a set's TOML.

use std::sync::Arc;

use super::card::{Card, Destination, Effect, Face, Filter, Kind, Size, Type, Whose};
use super::{Choice, notation};
use crate::rules::Name;
use crate::rules::fields::{Field, Fields};
use crate::text::{Unreadable, fold};

const KINDS: [(&str, Kind); 4] =
    [("land", Kind::Land), ("creature", Kind::Creature), ("boost", Kind::Boost), ("interrupt", Kind::Interrupt)];
const SIZES: [(&str, Size); 3] = [("small", Size::Small), ("medium", Size::Medium), ("large", Size::Large)];
const LARGEST: i32 = 9_999;
const MOST_EFFECTS: usize = 12;
const DEEPEST_ROLL: usize = 4;

pub fn read_card(name: Name, fields: &Fields) -> Result<Card, Unreadable> {
    if !matches!(notation::choice_of(&name), Choice::Card(_)) {
        return Err(Unreadable::at(
            fields.line,
            "The notation would take this name for a seat, a zone, a die or “none”.",
        ));
    }
    let face = match fields.required("kind")?.word(&KINDS)? {
        Kind::Land => {
            fields.allow(&["name", "kind", "aura", "effects"])?;
            Face::Land { aura: fields.optional("aura").map(|aura| read_aura(&aura.table()?)).transpose()? }
        }
        Kind::Creature => {
            fields.allow(&["name", "kind", "size", "type", "strength", "effects"])?;
            Face::Creature {
                size: fields.required("size")?.word(&SIZES)?,
                of: read_type(&fields.required("type")?)?,
                strength: fields.required("strength")?.number(0..=LARGEST)?,
            }
        }
        kind => {
            fields.allow(&["name", "kind", "effects"])?;
            fields.required("effects")?;
            if kind == Kind::Boost { Face::Boost } else { Face::Interrupt }
        }
    };
    let card = Card { name, face, written_in: false, effects: read_effects(fields, "effects", 0)? };
    if card.is_land() && card.effects.iter().any(|effect| !matches!(effect, Effect::Manual { .. })) {
        return Err(fields.required("effects")?.must("all be \"manual\" on a Land, which is never played"));
    }
    Ok(card)
}

fn read_aura(aura: &Fields) -> Result<(Type, i32), Unreadable> {
    aura.allow(&["type", "strength"])?;
    Ok((read_type(&aura.required("type")?)?, aura.required("strength")?.number(-LARGEST..=LARGEST)?))
}

fn read_type(field: &Field) -> Result<Type, Unreadable> {
    let name = field.text(40)?;
    Ok(Type { folded: fold(&name).into(), name: name.into() })
}

fn read_effects(fields: &Fields, key: &'static str, depth: usize) -> Result<Arc<[Effect]>, Unreadable> {
    let items = fields.items(key)?;
    if let Some(extra) = items.get(MOST_EFFECTS) {
        return Err(extra.must(format!("list at most {MOST_EFFECTS} effects")));
    }
    items.iter().map(|item| read_effect(&item.table()?, depth)).collect()
}

fn read_effect(effect: &Fields, depth: usize) -> Result<Effect, Unreadable> {
    const VERBS: [&str; 10] =
        ["draw", "gain", "damage", "destroy", "strength", "search", "recover", "discard", "roll", "manual"];
    let takes = |keys: &[&str]| effect.allow(&[&["do"], keys].concat());
    let filter =
        |keys: &[&str]| takes(&[keys, &["kind", "size", "type", "whose"]].concat()).and_then(|()| read_filter(effect));
    let count = || effect.required("count")?.number(1..=50);
    let life = || takes(&["life"]).and_then(|()| effect.required("life")?.number(1..=LARGEST));
    let to = || effect.required("to")?.word(&[("hand", Destination::Hand), ("field", Destination::Field)]);
    Ok(match effect.required("do")?.word(&VERBS.map(|verb| (verb, verb)))? {
        "draw" => Effect::Draw { count: takes(&["count"]).and_then(|()| count())? },
        "gain" => Effect::Gain { life: life()? },
        "damage" => Effect::Damage { life: life()? },
        "destroy" => Effect::Destroy { filter: filter(&[])? },
        "strength" => Effect::Strength {
            filter: filter(&["by", "until"])?,
            by: effect.required("by")?.number(-LARGEST..=LARGEST)?,
            this_turn: effect.word("until", &[("end-of-turn", ())])?.is_some(),
        },
        "search" => Effect::Search { filter: filter(&["to"])?, to: to()? },
        "recover" => Effect::Recover { filter: filter(&["to"])?, to: to()? },
        "discard" => {
            takes(&["count", "who"])?;
            let who = effect.word("who", &[("opponent", true), ("self", false)])?;
            Effect::Discard { count: count()?, opponent: who.unwrap_or(false) }
        }
        "roll" => {
            takes(&["on", "then", "otherwise"])?;
            let then = effect.required("then")?;
            if depth == DEEPEST_ROLL {
                return Err(then.must(format!("nest at most {DEEPEST_ROLL} rolls deep")));
            }
            Effect::Roll {
                on: effect.required("on")?.numbers(1..=6)?.into(),
                then: read_effects(effect, "then", depth + 1)?,
                otherwise: read_effects(effect, "otherwise", depth + 1)?,
            }
        }
        _ => Effect::Manual { text: takes(&["text"]).and_then(|()| effect.required("text")?.text(500))?.into() },
    })
}

fn read_filter(effect: &Fields) -> Result<Filter, Unreadable> {
    let whose = [("own", Some(Whose::Own)), ("opponent", Some(Whose::Opponent)), ("either", None)];
    Ok(Filter {
        kind: effect.word("kind", &KINDS)?,
        size: effect.word("size", &SIZES)?,
        of: effect.optional("type").as_ref().map(read_type).transpose()?,
        whose: effect.word("whose", &whose)?.flatten(),
    })
}
