//! A tournament's settings as form fields. The fields are named as in the API, so both follow from the one type.

use serde_json::{Map, Value};

use super::form::Form;
use crate::rules::{CardSet, GameKind};
use crate::service::{Failure, Outcome};
use crate::tournament::MOST_STAGES;
use crate::views::{Settings, StageSettings};

/// The fields that may be left empty and hold text. The other empty ones hold numbers.
const OPTIONAL_TEXT: [&str; 2] = ["starts_local", "cards"];

fn fields_of(value: impl serde::Serialize) -> Map<String, Value> {
    if let Ok(Value::Object(fields)) = serde_json::to_value(value) { fields } else { Map::new() }
}

pub fn write(settings: &Settings) -> Form {
    let mut form = Form::default();
    // The shipped set is "no choice", so that it follows when the game is changed.
    let cards = settings
        .cards
        .clone()
        .filter(|cards| GameKind::ALL.iter().all(|&game| CardSet::shipped(game).digest != *cards));
    write_fields(&mut form, "", fields_of(Settings { cards, ..settings.clone() }));
    // A stage that is added starts with the clock of the first.
    let unused =
        StageSettings { minutes: settings.stages.first().and_then(|first| first.minutes), ..StageSettings::default() };
    for index in 0..MOST_STAGES {
        write_fields(&mut form, &format!("stage{index}_"), fields_of(settings.stages.get(index).unwrap_or(&unused)));
        if index >= settings.stages.len() {
            form.set(format!("stage{index}_format"), "");
        }
    }
    form.set("banned", settings.banned.join("\n"));
    form
}

fn write_fields(form: &mut Form, prefix: &str, fields: Map<String, Value>) {
    for (name, value) in fields {
        match value {
            Value::String(text) => form.set(format!("{prefix}{name}"), text),
            Value::Number(_) | Value::Bool(true) => form.set(format!("{prefix}{name}"), value),
            _ => {}
        }
    }
}

pub fn read(form: &Form) -> Outcome<Settings> {
    let mut settings =
        read_fields(form, "", fields_of(Settings { bank_minutes: None, ready_minutes: None, ..Settings::default() }))?;
    let prefixes =
        (0..MOST_STAGES).map(|index| format!("stage{index}_")).filter(|prefix| form.has(&format!("{prefix}format")));
    let stages = prefixes.map(|prefix| {
        // Left empty, the clock is off and not at its default.
        let is_final_pod = prefix != "stage0_"
            && form.is(&format!("{prefix}format"), "pod-playoff")
            && !form.has(&format!("{prefix}cut_points"));
        let cut_top = is_final_pod.then_some(4);
        read_fields(form, &prefix, fields_of(StageSettings { minutes: None, cut_top, ..StageSettings::default() }))
            .map(Value::Object)
    });
    settings.insert("stages".into(), stages.collect::<Outcome<_>>()?);
    settings.insert("banned".into(), form.get("banned").lines().filter(|line| !line.trim().is_empty()).collect());
    serde_json::from_value(settings.into())
        .map_err(|error| Failure::invalid(format!("A setting is out of range: {error}.")))
}

/// Each default says what kind of value its field holds, and stands where the field is empty.
fn read_fields(form: &Form, prefix: &str, mut fields: Map<String, Value>) -> Outcome<Map<String, Value>> {
    for (name, value) in &mut fields {
        let field = format!("{prefix}{name}");
        match value {
            Value::Bool(ticked) => *ticked = form.has(&field),
            _ if !form.has(&field) => {}
            Value::String(text) => *text = form.text(&field),
            Value::Null if OPTIONAL_TEXT.contains(&name.as_str()) => *value = form.get(&field).into(),
            Value::Null | Value::Number(_) => *value = form.required::<u32>(&field)?.into(),
            Value::Array(_) | Value::Object(_) => {}
        }
    }
    Ok(fields)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::views::Template;

    #[test]
    fn every_template_comes_back_from_its_form_unchanged() {
        for Template { mut settings, .. } in Template::all() {
            (settings.starts_local, settings.cap, settings.banned) =
                (Some("2027-03-05T19:00".into()), Some(32), vec!["Banish".into()]);
            assert_eq!(fields_of(read(&write(&settings)).unwrap()), fields_of(&settings));
        }
    }
}
