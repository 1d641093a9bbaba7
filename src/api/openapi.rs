//! The OpenAPI description, with what all operations have in common added in one place.

use std::sync::LazyLock;

use utoipa::OpenApi;
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Object, Ref, ResponseBuilder, Type};
use utoipa_actix_web::AppExt;

use crate::http::problem::Problem;
use crate::tournament::Status;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Landledger",
        version = "1",
        description = "Tournaments for LandFight! and Take The Land, with every game action an event that replays.",
        license(name = "MIT OR Apache-2.0", identifier = "MIT OR Apache-2.0"),
    ),
    components(schemas(Problem, Status))
)]
struct Root;

pub static JSON: LazyLock<String> = LazyLock::new(|| {
    let (_, mut description) =
        actix_web::App::new().into_utoipa_app().openapi(Root::openapi()).configure(super::operations).split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", bearer);
    for item in description.paths.paths.values_mut() {
        item.get.iter_mut().for_each(|operation| complete(operation, false));
        [&mut item.post, &mut item.put, &mut item.delete]
            .into_iter()
            .flatten()
            .for_each(|operation| complete(operation, true));
    }
    description.to_pretty_json().expect("a description is plain data") + "\n"
});

fn complete(operation: &mut Operation, writes: bool) {
    let token = SecurityRequirement::new::<_, _, &str>("token", []);
    operation.security.get_or_insert(if writes { vec![token] } else { vec![SecurityRequirement::default(), token] });
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    for (status, meaning) in [("4XX", "Refused; nothing was changed."), ("5XX", "The server or its database failed.")] {
        let response = ResponseBuilder::new().description(meaning).content("application/problem+json", problem.clone());
        operation.responses.responses.insert(status.to_owned(), response.build().into());
    }
    let appends = serde_json::to_string(&operation.responses)
        .is_ok_and(|responses| ["/Accepted", "/Created", "/OpenedMatch"].iter().any(|body| responses.contains(body)));
    if appends {
        let key = ParameterBuilder::new()
            .name("Idempotency-Key")
            .parameter_in(ParameterIn::Header)
            .schema(Some(Object::with_type(Type::String)));
        let key = key.description(Some("A retry with the same key gets the same receipt, and appends nothing."));
        operation.parameters.get_or_insert_default().push(key.build().into());
    }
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
    fn every_reference_resolves_and_every_operation_has_its_own_id() {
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
        }
    }
}
