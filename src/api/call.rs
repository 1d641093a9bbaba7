//! An API request: who sends it, its body, and the answers that commands share.

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::{Bytes, Data};
use actix_web::{FromRequest, HttpRequest, HttpResponse};
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::accounts::Token;
use crate::common::Viewer;
use crate::http::{Site, body};
use crate::service::{App, Caller, Failure, Outcome, Receipt, Retry, accounts};
use crate::text::decode;

pub type Reply = Outcome<HttpResponse>;

pub struct Call {
    site: Data<Site>,
    pub caller: Caller,
    pub base_url: String,
    body: Bytes,
}

impl FromRequest for Call {
    type Error = Failure;
    type Future = LocalBoxFuture<'static, Outcome<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let (site, body) = (Site::of(&request)?, body::read(&request, payload).await?);
            let viewer = viewer(&site.app, &request).await?;
            let key = request.headers().get("Idempotency-Key").map(|key| {
                let key = key.to_str().ok().filter(|key| (1..=200).contains(&key.len()));
                key.ok_or_else(|| Failure::invalid("An Idempotency-Key has 1 to 200 ASCII characters."))
            });
            let retry = key
                .transpose()?
                .map(|key| Retry { key: key.to_owned(), fingerprint: body::fingerprint(&request, &body) });
            Ok(Self { base_url: site.base_url(&request), site, caller: Caller { viewer, retry }, body })
        })
    }
}

/// A log-in's cookie counts for reading alone, so that no other site can make a browser send a command.
async fn viewer(app: &App, request: &HttpRequest) -> Outcome<Viewer> {
    if let Some(credentials) = request.headers().get(header::AUTHORIZATION) {
        let bearer = credentials
            .to_str()
            .ok()
            .and_then(|text| text.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let (_, token) = bearer.ok_or(Failure::NotSignedIn("Send the token as “Authorization: Bearer TOKEN”."))?;
        return accounts::by_bearer(app, &Token(token.trim().to_owned())).await;
    }
    match crate::pages::session_of(request).filter(|_| request.method().is_safe()) {
        Some(session) => Ok(accounts::by_session(app, &session).await?.unwrap_or_default()),
        None => Ok(Viewer::default()),
    }
}

impl Call {
    pub fn app(&self) -> &App {
        &self.site.app
    }

    pub fn viewer(&self) -> &Viewer {
        &self.caller.viewer
    }

    /// No body counts as `{}`.
    pub fn json<T: DeserializeOwned>(&self) -> Outcome<T> {
        let body: &[u8] = if self.body.trim_ascii().is_empty() { b"{}" } else { &self.body };
        serde_json::from_slice(body)
            .map_err(|error| Failure::invalid(format!("The JSON does not fit this operation: {error}.")))
    }

    pub fn text(&self) -> Outcome<String> {
        Ok(decode(&self.body)?)
    }
}

#[derive(Deserialize, IntoParams)]
pub struct Paging {
    /// The `next` of the page before.
    pub cursor: Option<Uuid>,
}

/// A command is in the ledger.
#[derive(Serialize, ToSchema)]
pub struct Accepted {
    receipt: Receipt,
}

/// A match or tournament is in the ledger.
#[derive(Serialize, ToSchema)]
pub struct Created {
    id: Uuid,
    receipt: Receipt,
}

pub fn ok(view: impl Serialize) -> HttpResponse {
    HttpResponse::Ok().json(view)
}

pub fn accepted(receipt: Receipt) -> HttpResponse {
    HttpResponse::Created().json(Accepted { receipt })
}

/// `collection` is where it can be found, such as `matches`.
pub fn created(collection: &str, receipt: Receipt) -> HttpResponse {
    let location = (header::LOCATION, format!("/api/v1/{collection}/{}", receipt.stream));
    HttpResponse::Created().insert_header(location).json(Created { id: receipt.stream, receipt })
}

pub fn done((): ()) -> HttpResponse {
    HttpResponse::NoContent().finish()
}
