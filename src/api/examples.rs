//! An example for every body in the OpenAPI description: the type's own, or else one filled in from its schema.

use serde_json::{Map, Value, json};

/// Below this depth lists are left empty, which keeps an example readable.
const DEEPEST: usize = 4;

const DECK: &str = include_str!("../../assets/decks/earth.txt");
const GAME: &str = "Game: Take The Land\nA: Ana\nB: Ben\nA play 7\nB play 3\n";
const SET: &str = "game = \"take-the-land\"\nname = \"My Lands\"\ncard = [{ name = \"Bog\", worth = 2 }]\n";
const EVENT: &str = r#"{"line":"event","stream":"…","number":4,"hash":"…","record":"{…}","parts":[]}"#;

/// The bodies that are not JSON.
fn text(operation: &str) -> Option<String> {
    Some(match operation {
        "check_set_list" | "check_list" | "bring_list" | "register_list" => DECK.into(),
        "import_match" | "paste_game" | "download_notation" => GAME.into(),
        "upload_card_set" | "get_card_set_source" => SET.into(),
        "import_card_sheet" | "get_card_sheet" => {
            "name,kind,size,type,strength,text\nDune,land,,Sand,1,\nScarab,creature,small,Sand,2,\n".into()
        }
        "import_results" | "download_results" => "round,player1,player2,wins1,wins2,draws\n1,Ana,Ben,2,1,0\n".into(),
        "download_standings" => "rank,player,points,…\n1,Ana,3,…\n".into(),
        "download_places" => "place,player\n1,Ana\n".into(),
        "enter_roster" | "preview_roster" => "Ana\nBen\nChloé\n".into(),
        "export_match" | "export_tournament" => format!("{EVENT}\n"),
        "stream_match" | "stream_tournament" => format!("id: 4\ndata: {EVENT}\n\n"),
        "follow_match" | "follow_tournament" => "id: 4\ndata: 4\n\n".into(),
        "get_calendar" | "get_calendar_entry" => "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n…\r\nEND:VCALENDAR\r\n".into(),
        "get_metrics" => "landledger_live_streams 12\n# EOF\n".into(),
        _ => return None,
    })
}

pub fn add(operation: &mut Value, schemas: &Value) {
    let id = operation["operationId"].as_str().unwrap_or_default().to_owned();
    let fill = |body: &mut Value, whole: bool| {
        for (kind, media) in body.get_mut("content").and_then(Value::as_object_mut).into_iter().flatten() {
            let example = Filler { schemas, whole }.value(&media["schema"], "", 0);
            media["example"] = if kind == "application/json" { example } else { text(&id).into() };
        }
    };
    operation.get_mut("requestBody").into_iter().for_each(|body| fill(body, false));
    operation["responses"].as_object_mut().into_iter().flat_map(Map::values_mut).for_each(|answer| fill(answer, true));
}

struct Filler<'a> {
    schemas: &'a Value,
    /// An answer has all its fields. A request shows those that are required, or that have an example of their own.
    whole: bool,
}

impl Filler<'_> {
    /// `name` is the field's, or its type's.
    fn value(&self, schema: &Value, name: &str, depth: usize) -> Value {
        if let Some(given) = schema.get("example").or(schema["enum"].get(0)) {
            return given.clone();
        }
        if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
            return self.value(&self.schemas[name], name, depth);
        }
        if let Some(choices) = schema["oneOf"].as_array() {
            let is_null = |choice: &&Value| choice["type"] == "null";
            let choice = choices.iter().find(|choice| is_null(choice) == (depth >= DEEPEST)).or(choices.first());
            return choice.map_or(Value::Null, |choice| self.value(choice, name, depth));
        }
        if let Some(parts) = schema["allOf"].as_array() {
            let fields = |part| self.value(part, name, depth).as_object().cloned().unwrap_or_default();
            return parts.iter().flat_map(fields).collect::<Map<_, _>>().into();
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or_default() {
            "object" => self.object(schema, depth),
            "array" if depth >= DEEPEST => json!([]),
            "array" => json!([self.value(&schema["items"], name, depth + 1)]),
            "string" => word(schema["format"].as_str().unwrap_or(name))
                .map_or_else(|| if schema["type"].is_array() { Value::Null } else { "…".into() }, Value::from),
            "integer" | "number" => json!(1),
            "boolean" => json!(!self.whole),
            _ => Value::Null,
        }
    }

    fn object(&self, schema: &Value, depth: usize) -> Value {
        let required = |field: &String| schema["required"].as_array().is_some_and(|all| all.contains(&json!(field)));
        let fields = schema["properties"].as_object().into_iter().flatten();
        let shown = fields.filter(|(field, kind)| self.whole || required(field) || kind.get("example").is_some());
        let by_seat = schema.get("additionalProperties").filter(|kind| kind.is_object());
        let fields = shown.map(|(field, kind)| (field.clone(), self.value(kind, field, depth + 1)));
        fields
            .chain(by_seat.map(|kind| ("A".to_owned(), self.value(kind, "", depth + 1))))
            .collect::<Map<_, _>>()
            .into()
    }
}

/// A likely text for a format, a field or a type.
fn word(name: &str) -> Option<String> {
    let word = match name {
        "hash" | "SetDigest" | "PublicKey" => return Some("9f80".repeat(16)),
        "signature" => return Some("f58c".repeat(32)),
        "uuid" => "019b7c5e-3a10-7f42-9d6b-5c1e8a24f0b7",
        "date-time" => "2026-03-14T18:30:00Z",
        "date" => "2026-03-14",
        "name" | "by" | "entered_by" => "Ana",
        "username" => "ana",
        "password" | "old" | "new" => "correct horse",
        "tournament_name" => "Spring Cup",
        "card" | "land" | "lands" => "Basalt Terraces",
        "round" => "Round 1",
        "link" => "https://example.org/…",
        _ => return None,
    };
    Some(word.to_owned())
}
