//! A failure outside the API becomes a page that says what to do.

use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use askama::Template;

use super::page::{Page, Reply};
use crate::http::problem::Problem;
use crate::service::Failure;

#[derive(Template)]
#[template(path = "failure.html")]
struct Explanation<'a> {
    page: &'a Page,
    problem: &'a Problem,
}

pub async fn not_found() -> Reply {
    Err(Failure::NotFound("address"))
}

pub async fn explain_failures(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let response = next.call(request).await?.map_into_boxed_body();
    let for_people = !response.request().path().starts_with("/api/") && response.request().path() != "/healthz";
    let failure = response.response().error().and_then(|error| error.as_error::<Failure>()).filter(|_| for_people);
    let Some((problem, signed_out)) =
        failure.map(|failure| (Problem::of(failure), matches!(failure, Failure::NotSignedIn(_))))
    else {
        return Ok(response);
    };
    let page = Page::visit(response.request())
        .await
        .or_else(|_| Page::visit_as(response.request(), crate::common::Viewer::default()))?;
    let shown = if signed_out {
        page.go(&format!("/sign-in?{}", serde_urlencoded::to_string([("next", &page.here)]).unwrap_or_default()), "")
    } else {
        problem.mark(page.show(&Explanation { page: &page, problem: &problem })?)
    };
    Ok(response.into_response(shown))
}
