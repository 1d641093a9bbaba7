//! What the API and the pages share: the site, request bodies, problems and live streams.

pub mod body;
pub mod events;
pub mod metrics;
pub mod piece;
pub mod problem;
pub mod tokens;

use actix_web::body::MessageBody;
use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, web};

use crate::common::PersonId;
use crate::service::limits::Visitor;
use crate::service::{App, Outcome};

/// For the pages that hold nothing private and change nothing, which any site may frame.
pub const EMBED_POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'";

/// One running server.
pub struct Site {
    pub app: App,
    /// Where people reach it, if that is not simply where their own request went.
    pub public_url: Option<String>,
    pub demo: bool,
    /// A proxy in front adds each caller's address to `X-Forwarded-For`.
    pub behind_proxy: bool,
    pub metrics: metrics::Metrics,
    pub pieces: piece::Pieces,
}

impl Site {
    pub fn new(app: App) -> Self {
        Self {
            app,
            public_url: None,
            demo: false,
            behind_proxy: false,
            metrics: metrics::Metrics::default(),
            pieces: piece::Pieces::default(),
        }
    }

    /// Counts a request against whoever sent it.
    pub fn admit(&self, request: &HttpRequest, person: Option<PersonId>) -> Outcome<Visitor> {
        // Only the last address is the proxy's own word.
        let forwarded = request.headers().get_all(header::X_FORWARDED_FOR).last().filter(|_| self.behind_proxy);
        let forwarded = forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        let address = forwarded.or(request.peer_addr().map(|peer| peer.ip())).unwrap_or([0; 4].into());
        let visitor = person.map_or(Visitor::at(address), Visitor::Person);
        self.app.limits.admit(visitor, !request.method().is_safe()).map(|()| visitor)
    }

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

/// A file to save. `name` is ours, never a user's text.
pub fn download(content_type: &str, name: &str, text: impl MessageBody + 'static) -> HttpResponse {
    let disposition = (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""));
    HttpResponse::Ok().content_type(format!("{content_type}; charset=utf-8")).insert_header(disposition).body(text)
}
