//! The REST API. A handler reads its request, calls one use case, and sends a view.

mod accounts;
mod administration;
mod audit;
mod call;
mod card_sets;
mod decks;
mod entries;
mod examples;
mod games;
mod history;
mod judging;
mod matches;
mod openapi;
mod penalties;
mod reads;
mod rounds;
mod series;
mod standings;
mod tournaments;
mod webhooks;

use actix_web::{HttpResponse, web};
use utoipa_actix_web::service_config::ServiceConfig;
use utoipa_swagger_ui::{Config, SwaggerUi};

pub use reads::share_reads;

const DESCRIPTION: &str = "/api/v1/openapi.json";

/// The one list of operations, from which both the router and the OpenAPI file are made.
fn operations(config: &mut ServiceConfig) {
    // They are tried in turn, so the busiest come first.
    for group in [
        games::routes,
        matches::routes,
        history::routes,
        series::routes,
        accounts::routes,
        card_sets::routes,
        decks::routes,
        tournaments::routes,
        entries::routes,
        rounds::routes,
        standings::routes,
        judging::routes,
        penalties::routes,
        audit::routes,
        webhooks::routes,
        administration::routes,
    ] {
        group(config);
    }
}

pub fn routes(config: &mut web::ServiceConfig) {
    operations(&mut ServiceConfig::new(config));
    let reference = Config::from(DESCRIPTION).use_base_layout().validator_url("none");
    config
        .route(
            DESCRIPTION,
            web::get().to(async || HttpResponse::Ok().content_type("application/json").body(openapi::JSON.as_str())),
        )
        .service(web::redirect("/api", "/api/docs/"))
        .service(web::redirect("/api/docs", "/api/docs/"))
        .service(SwaggerUi::new("/api/docs/{_:.*}").config(reference));
}
