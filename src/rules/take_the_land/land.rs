//! Land cards and their instructions.

use super::NUMBERS;
use crate::rules::catalog::{Catalog, Name, Named};
use crate::rules::fields::Fields;
use crate::text::{Unreadable, listed};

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
}

impl Named for Land {
    fn name(&self) -> &Name {
        &self.name
    }
}

impl Land {
    pub fn rules_text(&self) -> String {
        let lowest = self.lowest_wins.then(|| "The lowest Number wins.".to_owned());
        let only = self.only.as_ref().map(|numbers| format!("Only {} can win.", listed(numbers, "or")));
        lowest.into_iter().chain(only).chain(self.manual.iter().cloned()).collect::<Vec<_>>().join(" ")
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
    })
}
