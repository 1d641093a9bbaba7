//! Reading a card's text back into effects: the reverse of `rules_text`. Text that is worded in any other way is `manual`.

use toml::{Table, Value};

use super::{Card, Face};
use crate::rules::card_row::{CardRow, Wording, manual, signed_number};
use crate::text::fold;

/// What a written-in Boost does when nobody has typed its text.
const UNTYPED: &str = "See the card.";

impl Card {
    pub(in crate::rules) fn row(&self) -> CardRow {
        let (name, text) = (self.name.to_string(), self.rules_text());
        let row = CardRow { name, text, kind: self.type_line().to_lowercase(), ..CardRow::default() };
        match &self.face {
            Face::Creature { size, of, strength } => {
                let (size, of) = (Some(size.to_string().to_lowercase()), Some(of.name.to_string()));
                CardRow { kind: "creature".into(), size, r#type: of, strength: Some(*strength), ..row }
            }
            Face::Land { aura: Some((of, by)) } => {
                let text = self.effects.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
                CardRow { r#type: Some(of.name.to_string()), strength: Some(*by), text, ..row }
            }
            _ => row,
        }
    }
}

fn table<const N: usize>(fields: [(&str, Option<Value>); N]) -> Table {
    fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

pub fn fill_card(card: &mut Table, row: &CardRow, wording: Wording) {
    let (of, strength) = (row.r#type.clone().map(Value::from), row.strength.map(Value::from));
    let folded = fold(&row.text);
    let types = if let Wording::Effects(types) = wording { Some(types) } else { None };
    let (text, effects) = match row.kind.as_str() {
        "land" => {
            let worded = types.and_then(|types| aura(&folded, types));
            let given = (of.is_some() || strength.is_some()).then(|| table([("type", of), ("strength", strength)]));
            let text = if worded.is_some() { "" } else { &row.text };
            card.extend(table([("aura", worded.or(given).map(Value::from))]));
            (text, None)
        }
        "creature" => {
            card.extend(table([("size", row.size.clone().map(Value::from)), ("type", of), ("strength", strength)]));
            (row.text.as_str(), folded.strip_prefix("when summoned:"))
        }
        _ if row.text.is_empty() => (UNTYPED, None),
        _ => (row.text.as_str(), Some(folded.as_str())),
    };
    let understood =
        effects.zip(types).and_then(|(text, types)| effects_of(text, types)).filter(|effects| !effects.is_empty());
    card.extend(table([(
        "effects",
        understood.or_else(|| (!text.is_empty()).then(|| vec![manual(text)])).map(Value::from),
    )]));
}

fn type_named(words: &str, types: &[String]) -> Option<Value> {
    types.iter().find(|known| fold(known) == words).map(|known| known.as_str().into())
}

fn aura(text: &str, types: &[String]) -> Option<Table> {
    let (of, by) =
        text.strip_prefix("all ")?.trim_end_matches('.').strip_suffix(" strength")?.split_once(" creatures have ")?;
    Some(table([("type", Some(type_named(of, types)?)), ("strength", Some(signed_number(by)?.into()))]))
}

/// A roll takes all the text after it.
fn effects_of(text: &str, types: &[String]) -> Option<Vec<Value>> {
    let (plain, roll) = text.split_once("roll a die. on ").map_or((text, None), |(plain, roll)| (plain, Some(roll)));
    let sentences = plain.split('.').map(str::trim).filter(|sentence| !sentence.is_empty());
    let mut effects: Vec<Value> =
        sentences.map(|sentence| effect(sentence, types).map(Value::from)).collect::<Option<_>>()?;
    if let Some(roll) = roll {
        let (on, branches) = roll.split_once(':').filter(|(_, branches)| !branches.contains("roll a die"))?;
        let on: Vec<i32> =
            on.split([',', ' ']).filter(|word| !["", "or"].contains(word)).map(signed_number).collect::<Option<_>>()?;
        let (then, otherwise) = branches.split_once("otherwise:").unwrap_or((branches, ""));
        let (then, otherwise) = (effects_of(then, types)?, effects_of(otherwise, types)?);
        effects.push(
            table([
                ("do", Some("roll".into())),
                ("on", Some(on.into())),
                ("then", Some(then.into())),
                ("otherwise", Some(otherwise.into())),
            ])
            .into(),
        );
    }
    Some(effects)
}

fn amount(word: &str) -> Option<i32> {
    let words = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let spelled = (1..).zip(words).find_map(|(number, spelling)| (spelling == word).then_some(number));
    if word == "a" { Some(1) } else { spelled.or_else(|| signed_number(word)) }
}

fn effect(sentence: &str, types: &[String]) -> Option<Table> {
    let sentence = sentence.trim_start_matches("you ");
    let does = |verb: &str, key: &str, value: Value| table([("do", Some(verb.into())), (key, Some(value))]);
    let cards = |lead: &str| {
        let count = sentence.strip_prefix(lead)?.trim_end_matches('s').strip_suffix(" card")?;
        Some(Value::from(amount(count)?))
    };
    let life = |lead: &str| {
        Some(Value::from(amount(sentence.strip_prefix(lead)?.strip_suffix(" life")?.trim_end_matches(" land"))?))
    };
    let narrowed =
        |mut effect: Table, words: &str| filter(words, types).map(|filter| effect.extend(filter)).map(|()| effect);
    let fetch = |verb: &str, lead: &str, link: &str| {
        let (words, to) = sentence.strip_prefix(lead)?.split_once(link)?;
        let to = [("in your hand", "hand"), ("on your field", "field")].into_iter().find(|(words, _)| *words == to)?.1;
        narrowed(does(verb, "to", to.into()), words)
    };
    let give = || {
        let rest = sentence.strip_prefix("give ")?;
        let (rest, until) =
            rest.strip_suffix(" until the turn ends").map_or((rest, None), |rest| (rest, Some("end-of-turn".into())));
        let (words, by) = rest.strip_suffix(" strength")?.rsplit_once(' ')?;
        narrowed(
            table([("do", Some("strength".into())), ("by", Some(signed_number(by)?.into())), ("until", until)]),
            words,
        )
    };
    let forced =
        |count| table([("do", Some("discard".into())), ("count", Some(count)), ("who", Some("opponent".into()))]);
    (cards("draw ").map(|count| does("draw", "count", count)))
        .or_else(|| cards("discard ").map(|count| does("discard", "count", count)))
        .or_else(|| cards("an opponent discards ").map(forced))
        .or_else(|| life("gain ").map(|life| does("gain", "life", life)))
        .or_else(|| life("an opponent loses ").map(|life| does("damage", "life", life)))
        .or_else(|| narrowed(table([("do", Some("destroy".into()))]), sentence.strip_prefix("destroy ")?))
        .or_else(|| fetch("search", "search your deck for ", " and put it "))
        .or_else(|| fetch("recover", "put ", " from your ruins "))
        .or_else(give)
}

/// A word that is no size and no type of the set could mean anything, so it is not understood.
fn filter(words: &str, types: &[String]) -> Option<Table> {
    let (words, whose) =
        match (words.strip_prefix("an opponent's "), words.strip_prefix("a ").or(words.strip_prefix("an "))) {
            (Some(words), _) => (words, Some("opponent")),
            (None, words) => words?.strip_suffix(" of your own").map_or((words?, None), |words| (words, Some("own"))),
        };
    let mut words: Vec<&str> = words.split(' ').collect();
    let kind = words.pop().filter(|noun| ["card", "creature", "boost", "interrupt"].contains(noun))?;
    let size = words.first().is_some_and(|word| ["small", "medium", "large"].contains(word)).then(|| words.remove(0));
    let of = if words.is_empty() { None } else { Some(type_named(&words.join(" "), types)?) };
    Some(table([
        ("kind", (kind != "card").then(|| kind.into())),
        ("size", size.map(Value::from)),
        ("type", of),
        ("whose", whose.map(Value::from)),
    ]))
}
