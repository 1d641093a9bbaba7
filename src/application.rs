//! The API and the pages as one application, with the headers, compression and logging that every answer gets.

use std::time::Instant;

use actix_web::body::{BodySize, MessageBody};
use actix_web::dev::{ServiceFactory, ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, ContentEncoding};
use actix_web::middleware::{Compress, DefaultHeaders, Next, from_fn};
use actix_web::{HttpResponse, get, guard, web};
use tracing::Instrument;

use crate::http::Site;
use crate::service::{Failure, Outcome};
use crate::{api, pages};

const CONTENT_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub fn application(
    site: web::Data<Site>,
) -> actix_web::App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody>,
        Error = actix_web::Error,
        InitError = (),
    >,
> {
    let mut headers = DefaultHeaders::new()
        .add((header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        .add((header::REFERRER_POLICY, "same-origin"))
        .add((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .add((header::CACHE_CONTROL, "private, no-cache"));
    if site.public_url.as_ref().is_some_and(|url| url.starts_with("https:")) {
        headers = headers.add((header::STRICT_TRANSPORT_SECURITY, "max-age=15552000"));
    }
    actix_web::App::new()
        .app_data(site)
        .app_data(web::PathConfig::default().error_handler(|_, _| Failure::NotFound("address").into()))
        .app_data(web::QueryConfig::default().error_handler(|error, _| {
            Failure::invalid(format!("The address has a mistake after its “?”. {error}.")).into()
        }))
        .service(health)
        .service(
            web::scope("")
                .guard(guard::fn_guard(|asked| asked.head().uri.path().starts_with("/api")))
                .configure(api::routes),
        )
        .configure(pages::routes)
        .default_service(web::to(pages::not_found))
        .wrap(from_fn(pages::explain_failures))
        .wrap(from_fn(api::share_reads))
        .wrap(headers)
        .wrap(from_fn(spare_short))
        .wrap(Compress::default())
        .wrap(from_fn(observe))
}

#[get("/healthz")]
async fn health(site: web::Data<Site>) -> Outcome<HttpResponse> {
    site.app.check_health().await.map(|()| HttpResponse::Ok().content_type("text/plain").body("ok\n"))
}

/// What fits in one packet is not worth compressing. [`Compress`] passes over what names its encoding.
async fn spare_short(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let mut response = next.call(request).await?;
    if matches!(response.response().body().size(), BodySize::Sized(..1_000))
        && !response.headers().contains_key(header::CONTENT_ENCODING)
    {
        response.headers_mut().insert(header::CONTENT_ENCODING, ContentEncoding::Identity.to_header_value());
    }
    Ok(response)
}

/// Gives a request its id, and counts and logs it by its route: never by its path, which may hold a link's token.
async fn observe(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let (began, method, id) = (Instant::now(), request.method().clone(), uuid::Uuid::new_v4().as_u64_pair().0);
    let mut response = next.call(request).instrument(tracing::error_span!("request", id)).await?;
    // That value is only our word to the compressor, and RFC 9110 keeps it out of answers.
    if response.headers().get(header::CONTENT_ENCODING) == Some(&ContentEncoding::Identity.to_header_value()) {
        response.headers_mut().remove(header::CONTENT_ENCODING);
    }
    response.headers_mut().insert(header::HeaderName::from_static("x-request-id"), id.into());
    let (route, status) = (response.request().match_pattern().unwrap_or_default(), response.status().as_u16());
    tracing::debug!(id, %method, route, status, elapsed = ?began.elapsed(), "request");
    Site::of(response.request())?.metrics.count(route, status, began.elapsed());
    Ok(response)
}
