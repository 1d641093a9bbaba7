//! What the API and the pages share: the application, request bodies, problems and live streams.

pub mod body;
pub mod events;
pub mod problem;

use std::time::Instant;

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceFactory, ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::middleware::{Compress, DefaultHeaders, Next, from_fn};
use actix_web::{HttpRequest, HttpResponse, get, web};

use crate::service::{App, Failure, Outcome};
use crate::{api, pages};

const CONTENT_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// One running server.
pub struct Site {
    pub app: App,
    /// Where people reach it, if that is not simply where their own request went.
    pub public_url: Option<String>,
    pub demo: bool,
}

impl Site {
    /// The start of a link that is handed to someone else.
    pub fn base_url(&self, request: &HttpRequest) -> String {
        let host = || request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
        self.public_url.clone().unwrap_or_else(|| format!("http://{}", host()))
    }

    pub fn of(request: &HttpRequest) -> Outcome<web::Data<Self>> {
        Ok(request
            .app_data::<web::Data<Self>>()
            .cloned()
            .ok_or_else(|| anyhow::anyhow!("the site is not configured"))?)
    }
}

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
    let headers = DefaultHeaders::new()
        .add((header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        .add((header::REFERRER_POLICY, "same-origin"))
        .add((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .add((header::CACHE_CONTROL, "private, no-cache"));
    actix_web::App::new()
        .app_data(site)
        .app_data(web::PathConfig::default().error_handler(|_, _| Failure::NotFound("address").into()))
        .app_data(web::QueryConfig::default().error_handler(|error, _| {
            Failure::invalid(format!("The address has a mistake after its “?”. {error}.")).into()
        }))
        .service(health)
        .configure(api::routes)
        .configure(pages::routes)
        .default_service(web::to(pages::not_found))
        .wrap(from_fn(pages::explain_failures))
        .wrap(headers)
        .wrap(Compress::default())
        .wrap(from_fn(log))
}

#[get("/healthz")]
async fn health(site: web::Data<Site>) -> Outcome<HttpResponse> {
    site.app.check_health().await.map(|()| HttpResponse::Ok().content_type("text/plain").body("ok\n"))
}

/// Logs the route's pattern and never the path, which may hold a link's token.
async fn log(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let (began, method) = (Instant::now(), request.method().clone());
    let response = next.call(request).await?;
    let route = response.request().match_pattern().unwrap_or_default();
    tracing::debug!(%method, route, status = response.status().as_u16(), elapsed = ?began.elapsed(), "request");
    Ok(response)
}

/// A file to save. `name` is ours, never a user's text.
pub fn download(content_type: &str, name: &str, text: String) -> HttpResponse {
    let disposition = (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""));
    HttpResponse::Ok().content_type(format!("{content_type}; charset=utf-8")).insert_header(disposition).body(text)
}
