//! The OpenAPI description, with what all operations have in common added in one place.

use std::sync::LazyLock;

use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa_actix_web::AppExt;

use super::examples;
use crate::accounts::Scope;
use crate::http::problem::Problem;
use crate::tournament::Status;
use crate::views::Bulletin;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Landledger",
        version = "1",
        description = "Tournaments for LandFight! and Take The Land, with every game action an event that replays.",
        license(name = "MIT OR Apache-2.0", identifier = "MIT OR Apache-2.0"),
    ),
    components(schemas(Problem, Status, Bulletin))
)]
struct Root;

/// Each error's status, title and meaning, and a `detail` that it may have.
const ERRORS: [(u16, &str, &str, &str); 9] = [
    (401, "Unauthorized", "A token is needed, or this one is not valid.", "Sign in first."),
    (403, "Forbidden", "Your role or your token's scope does not allow it.", "Only the organizer can do that."),
    (404, "Not Found", "It does not exist, or you may not know of it.", "There is no such match."),
    (409, "Conflict", "It cannot be done now, or the record is damaged.", "The clock is still running."),
    (413, "Payload Too Large", "The body is over the limit.", "That is over the limit of 4 MiB."),
    (422, "Unprocessable Entity", "It is malformed, or breaks a rule.", "A name has 1 to 60 characters."),
    (429, "Too Many Requests", "Wait as long as `Retry-After` says.", "Too many requests. Try again in 1 second."),
    (500, "Internal Server Error", "A fault of the server's.", "Something went wrong on the server."),
    (
        503,
        "Service Unavailable",
        "The database cannot be reached. Try again.",
        "The database cannot be reached just now.",
    ),
];

pub static JSON: LazyLock<String> = LazyLock::new(|| {
    let (_, generated) =
        actix_web::App::new().into_utoipa_app().openapi(Root::openapi()).configure(super::operations).split_for_parts();
    let mut description = json!(generated);
    let schemas = description["components"]["schemas"].clone();
    for (route, item) in description["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            complete(operation, route, method != "get");
            examples::add(operation, &schemas);
        }
    }
    for (status, title, meaning, detail) in ERRORS {
        let example = json!({"type": "about:blank", "title": title, "status": status, "detail": detail});
        let content = json!({"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}, "example": example}});
        description["components"]["responses"][title.replace(' ', "")] =
            json!({"description": meaning, "content": content});
    }
    let scopes = "An operation names the least scope that it takes: `read`, `write` or `full`.";
    description["components"]["securitySchemes"]["token"] =
        json!({"type": "http", "scheme": "bearer", "description": scopes});
    description["webhooks"]["news"]["post"] = json!({
        "summary": "A tournament's news, signed as Standard Webhooks specifies",
        "requestBody": {"required": true, "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Bulletin"}}}},
        "responses": {"2XX": {"description": "Delivered. Any other answer but 410 is tried again."}},
    });
    format!("{description:#}\n")
});

fn complete(operation: &mut Value, route: &str, writes: bool) {
    let token = json!({"token": [Scope::needed(writes, route).id()]});
    let stated = operation["security"].as_array().cloned();
    let open = stated.as_ref().map_or(!writes, |ways| ways.contains(&json!({})));
    operation["security"] = if open { json!([{}, token]) } else { json!([token]) };
    let answers = operation["responses"].to_string();
    let has_query = operation["parameters"].as_array().is_some_and(|all| all.iter().any(|one| one["in"] == "query"));
    for (status, title, ..) in ERRORS {
        let possible = match status {
            404 | 409 => writes || has_query || route.contains('{'),
            413 => writes,
            422 => writes || has_query,
            _ => true,
        };
        if possible {
            operation["responses"][status.to_string()] =
                json!({"$ref": format!("#/components/responses/{}", title.replace(' ', ""))});
        }
    }
    if ["/Accepted", "/Created", "/OpenedMatch", "/OrderedDeckCheck"].iter().any(|body| answers.contains(body)) {
        add_header(
            operation,
            "Idempotency-Key",
            "A retry with the same key gets the same receipt, and appends nothing.",
        );
    }
    let is_streamed = answers.contains("text/event-stream") || operation["operationId"] == "export_tournament";
    if !writes && !is_streamed {
        add_header(operation, "If-None-Match", "The `ETag` of an earlier answer.");
        operation["responses"]["200"]["headers"]["ETag"] = json!({"schema": {"type": "string"}});
        operation["responses"]["304"] = json!({"description": "It is as it was under that ETag."});
    }
}

fn add_header(operation: &mut Value, name: &str, meaning: &str) {
    let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
    parameters.push(json!({"name": name, "in": "header", "description": meaning, "schema": {"type": "string"}}));
    operation["parameters"] = parameters.into();
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_committed_file_is_what_the_routes_generate() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/openapi.json");
        if std::env::var_os("UPDATE_OPENAPI").is_some() {
            std::fs::write(path, &*super::JSON).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == *super::JSON,
            "out of date: run `UPDATE_OPENAPI=1 cargo test --lib openapi`"
        );
    }

    #[test]
    fn the_rules_are_described_by_their_ids() {
        let description: serde_json::Value = serde_json::from_str(&super::JSON).unwrap();
        let ids = serde_json::json!(crate::rules::Rule::ALL.iter().map(|rule| rule.id()).collect::<Vec<_>>());
        assert_eq!(
            (&description["components"]["schemas"]["Rule"]["enum"], &serde_json::json!(crate::rules::Rule::ALL)),
            (&ids, &ids)
        );
    }

    #[test]
    fn every_reference_resolves_and_every_operation_has_its_own_id_and_examples() {
        let description: serde_json::Value = serde_json::from_str(&super::JSON).unwrap();
        for reference in super::JSON.split("\"$ref\": \"#").skip(1) {
            let pointer = reference.split('"').next().unwrap();
            assert!(description.pointer(pointer).is_some(), "{pointer} is missing");
        }
        let mut ids = std::collections::HashSet::new();
        for operation in
            description["paths"].as_object().unwrap().values().flat_map(|item| item.as_object().unwrap().values())
        {
            assert!(
                ids.insert(operation["operationId"].as_str().unwrap()) && operation["summary"].is_string(),
                "{operation}"
            );
            let answers = operation["responses"].as_object().unwrap().values();
            for media in
                answers.chain([&operation["requestBody"]]).filter_map(|body| body["content"].as_object()).flatten()
            {
                assert!(!media.1["schema"].is_null() && !media.1["example"].is_null(), "{}", operation["operationId"]);
            }
        }
    }
}
