//! An API request: who sends it, its body, and the answers that commands share.

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::{Bytes, Data};
use actix_web::{FromRequest, HttpRequest, HttpResponse, HttpResponseBuilder};
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::accounts::{Scope, Token};
use crate::common::Viewer;
use crate::http::tokens;
use crate::http::{Site, body};
use crate::service::limits::Visitor;
use crate::service::{App, Caller, Failure, Outcome, Receipt, Retry, accounts};
use crate::text::decode;

pub type Reply = Outcome<HttpResponse>;

pub struct Call {
    pub site: Data<Site>,
    pub visitor: Visitor,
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
            let site = Site::of(&request)?;
            let viewer = viewer(&site.app, &request).await;
            let visitor = site.admit(&request, viewer.as_ref().ok().and_then(|viewer| viewer.id))?;
            let (viewer, body) = (viewer?, body::read(&request, payload).await?);
            let key = request.headers().get("Idempotency-Key").map(|key| key.to_str().unwrap_or_default());
            let retry = key.map(|key| Retry::new(key, body::fingerprint(&request, &body))).transpose()?;
            Ok(Self { base_url: site.base_url(&request), site, visitor, caller: Caller { viewer, retry }, body })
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
        let route = request.match_pattern().unwrap_or_default();
        let of_stream =
            ["/api/v1/tournaments/{id}", "/api/v1/matches/{id}"].iter().any(|start| route.starts_with(start));
        let about = request.match_info().get("id").filter(|_| of_stream).and_then(|id| id.parse().ok());
        let needed = Scope::needed(!request.method().is_safe(), &route);
        return accounts::by_bearer(app, &Token(token.trim().to_owned()), needed, about).await;
    }
    match tokens::session_of(request).filter(|_| request.method().is_safe()) {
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
    #[param(value_type = Option<String>)]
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
pub fn created_at(collection: &str, id: Uuid) -> HttpResponseBuilder {
    let mut response = HttpResponse::Created();
    response.insert_header((header::LOCATION, format!("/api/v1/{collection}/{id}")));
    response
}

pub fn created(collection: &str, receipt: Receipt) -> HttpResponse {
    created_at(collection, receipt.stream).json(Created { id: receipt.stream, receipt })
}

pub fn done((): ()) -> HttpResponse {
    HttpResponse::NoContent().finish()
}
