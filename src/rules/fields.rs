//! Typed reading of one TOML table, with every mistake placed on its line.

use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::{Unreadable, closest, excerpt, fold, listed, tidy};

/// Where each line of the file starts.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at + 1).collect())
    }

    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset) + 1
    }
}

pub struct Fields<'a> {
    table: &'a DeTable<'a>,
    lines: &'a Lines,
    pub line: usize,
}

/// One value of a table.
pub struct Field<'a> {
    key: &'static str,
    value: &'a Spanned<DeValue<'a>>,
    lines: &'a Lines,
}

impl<'a> Fields<'a> {
    pub fn root(table: &'a DeTable<'a>, lines: &'a Lines) -> Self {
        Self { table, lines, line: 1 }
    }

    pub fn optional(&self, key: &'static str) -> Option<Field<'a>> {
        let (_, value) = self.table.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(key))?;
        Some(Field { key, value, lines: self.lines })
    }

    pub fn required(&self, key: &'static str) -> Result<Field<'a>, Unreadable> {
        self.optional(key).ok_or_else(|| Unreadable::at(self.line, format!("`{key}` is missing.")))
    }

    pub fn word<T: Copy>(&self, key: &'static str, words: &[(&str, T)]) -> Result<Option<T>, Unreadable> {
        self.optional(key).map(|field| field.word(words)).transpose()
    }

    /// The items of a list, which may be left out.
    pub fn items(&self, key: &'static str) -> Result<Vec<Field<'a>>, Unreadable> {
        self.optional(key).map_or(Ok(Vec::new()), |field| field.items())
    }

    /// Refuses any other key, since a misspelt one would silently change what a card does.
    pub fn allow(&self, keys: &[&str]) -> Result<(), Unreadable> {
        let known = |name: &str| keys.iter().any(|key| key.eq_ignore_ascii_case(name));
        let Some((stray, _)) = self.table.iter().find(|(name, _)| !known(name.get_ref())) else { return Ok(()) };
        let hint = match closest(stray.get_ref(), keys.iter().copied()) {
            Some(key) => format!("Did you mean `{key}`?"),
            None => format!("The fields here are {}.", listed(keys.iter().map(|key| format!("`{key}`")), "and")),
        };
        let cause = format!("{} does not belong here. {hint}", excerpt(stray.get_ref()));
        Err(Unreadable::at(self.lines.at(stray.span().start), cause))
    }
}

impl<'a> Field<'a> {
    pub fn must(&self, be: impl std::fmt::Display) -> Unreadable {
        Unreadable::at(self.lines.at(self.value.span().start), format!("`{}` must {be}.", self.key))
    }

    pub fn text(&self, longest: usize) -> Result<String, Unreadable> {
        let text = tidy(self.value.get_ref().as_str().ok_or_else(|| self.must("be text in quotes"))?);
        let fits = (1..=longest).contains(&text.chars().count());
        fits.then_some(text).ok_or_else(|| self.must(format!("have 1 to {longest} characters")))
    }

    pub fn number<T>(&self, range: RangeInclusive<T>) -> Result<T, Unreadable>
    where
        T: TryFrom<i64> + PartialOrd + std::fmt::Display,
    {
        let written = self.value.get_ref().as_integer();
        let number = written.and_then(|n| i64::from_str_radix(n.as_str(), n.radix()).ok()?.try_into().ok());
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.must(format!("be a whole number from {} to {}", range.start(), range.end())))
    }

    /// A list of at least one number.
    pub fn numbers(&self, range: RangeInclusive<u8>) -> Result<Vec<u8>, Unreadable> {
        let numbers: Vec<u8> = self.items()?.iter().map(|item| item.number(range.clone())).collect::<Result<_, _>>()?;
        if numbers.is_empty() { Err(self.must("list at least one number")) } else { Ok(numbers) }
    }

    pub fn word<T: Copy>(&self, words: &[(&str, T)]) -> Result<T, Unreadable> {
        let written = self.value.get_ref().as_str().unwrap_or_default();
        let found = words.iter().find(|(word, _)| *word == fold(written)).map(|&(_, meaning)| meaning);
        found.ok_or_else(|| self.must(format!("be {}", listed(words.iter().map(|(w, _)| format!("\"{w}\"")), "or"))))
    }

    pub fn items(&self) -> Result<Vec<Field<'a>>, Unreadable> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.must("be a list in [ ]"))?;
        Ok(items.iter().map(|value| Field { value, ..*self }).collect())
    }

    pub fn table(&self) -> Result<Fields<'a>, Unreadable> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.must("be written as { field = value, … }"))?;
        Ok(Fields { table, lines: self.lines, line: self.lines.at(self.value.span().start) })
    }
}
