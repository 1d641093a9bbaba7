//! Land cards and their instructions.

use super::NUMBERS;
use crate::rules::card_row::{CardRow, Wording, manual, signed_number};
use crate::rules::catalog::{Catalog, Name, Named};
use crate::rules::fields::Fields;
use crate::text::{Unreadable, fold, listed};

pub type Lands = Catalog<Land>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Land {
    pub name: Name,
    pub worth: i32,
    pub lowest_wins: bool,
    /// The only Numbers that take part in the battle for it.
    pub only: Option<Vec<u8>>,
    /// Instructions that the players carry out themselves.
    pub manual: Vec<String>,
    pub written_in: bool,
}

impl Named for Land {
    fn name(&self) -> &Name {
        &self.name
    }

    fn is_write_in(&self) -> bool {
        self.written_in
    }

    fn as_write_in(&self) -> Self {
        Self { written_in: true, ..self.clone() }
    }
}

impl Land {
    pub fn rules_text(&self) -> String {
        let lowest = self.lowest_wins.then(|| "The lowest Number wins.".to_owned());
        let only = self.only.as_ref().map(|numbers| format!("Only {} can win.", listed(numbers, "or")));
        lowest.into_iter().chain(only).chain(self.manual.iter().cloned()).collect::<Vec<_>>().join(" ")
    }
}

impl Land {
    pub(in crate::rules) fn row(&self) -> CardRow {
        let (name, text) = (self.name.to_string(), self.rules_text());
        CardRow { name, kind: "land".into(), strength: Some(self.worth), text, ..CardRow::default() }
    }
}

/// One folded sentence as a field of a Land, whether or not it ends by naming the Land.
fn instruction(sentence: &str) -> Option<(String, toml::Value)> {
    let endings = [" this land", " the land", " this card", " it", " here"];
    let sentence = endings.iter().find_map(|ending| sentence.strip_suffix(ending)).unwrap_or(sentence);
    if let Some(only) = sentence.strip_prefix("only ").and_then(|rest| rest.strip_suffix(" can win")) {
        let numbers: Option<Vec<i32>> =
            only.split([',', ' ']).filter(|word| !["", "or"].contains(word)).map(signed_number).collect();
        return Some(("only".to_owned(), numbers?.into()));
    }
    let words: Vec<&str> = sentence.split(' ').filter(|word| !["the", "number", "card"].contains(word)).collect();
    matches!(words[..], ["lowest" | "smallest", "wins" | "takes"]).then(|| ("wins".to_owned(), "lowest".into()))
}

/// The reverse of [`Land::rules_text`]. Text that is worded in any other way is `manual`.
pub fn fill_land(land: &mut toml::Table, row: &CardRow, wording: Wording) {
    let text = fold(&row.text);
    let understood: Option<toml::Table> =
        text.split('.').map(str::trim).filter(|sentence| !sentence.is_empty()).map(instruction).collect();
    land.extend(row.strength.map(|worth| ("worth".to_owned(), worth.into())));
    match understood.filter(|_| text.is_empty() || matches!(wording, Wording::Effects(_))) {
        Some(instructions) => land.extend(instructions),
        None => land.extend([("effects".to_owned(), vec![manual(&row.text)].into())]),
    }
}

pub fn read_land(name: Name, fields: &Fields) -> Result<Land, Unreadable> {
    fields.allow(&["name", "kind", "worth", "wins", "only", "effects"])?;
    fields.word("kind", &[("land", ())])?;
    let manual = fields.items("effects")?.into_iter().map(|effect| {
        let effect = effect.table()?;
        effect.required("do")?.word(&[("manual", ())])?;
        effect.allow(&["do", "text"])?;
        effect.required("text")?.text(500)
    });
    Ok(Land {
        name,
        worth: fields.optional("worth").map_or(Ok(1), |worth| worth.number(-999..=999))?,
        lowest_wins: fields.word("wins", &[("highest", false), ("lowest", true)])?.unwrap_or(false),
        only: fields.optional("only").map(|only| only.numbers(NUMBERS)).transpose()?,
        manual: manual.collect::<Result<_, _>>()?,
        written_in: false,
    })
}
