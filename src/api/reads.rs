//! What every read of the API has: an ETag, and leave for other sites' scripts to make it.

use actix_web::HttpResponse;
use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, EntityTag, Header, HeaderValue, IfNoneMatch};
use actix_web::http::{Method, StatusCode};
use actix_web::middleware::Next;
use sha2::{Digest, Sha256};

/// Under `*` a browser hands over no answer to a request that carried cookies, so a log-in gives another site nothing.
const CROSS_ORIGIN: [(header::HeaderName, &str); 5] = [
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (header::ACCESS_CONTROL_ALLOW_METHODS, "GET"),
    (header::ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, If-None-Match, Last-Event-ID"),
    (header::ACCESS_CONTROL_EXPOSE_HEADERS, "ETag"),
    (header::ACCESS_CONTROL_MAX_AGE, "86400"),
];

pub async fn share_reads(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let mut response = match (request.path().starts_with("/api/v1/"), request.method().clone()) {
        (true, Method::OPTIONS) => request.into_response(HttpResponse::NoContent().finish()),
        (true, Method::GET) => {
            let known = IfNoneMatch::parse(&request).ok();
            next.call(request).await?.map_body(|head, body| tagged(head, body, known))
        }
        _ => return Ok(next.call(request).await?.map_into_boxed_body()),
    };
    for (name, value) in CROSS_ORIGIN {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

fn tagged(
    head: &mut actix_web::dev::ResponseHead,
    body: impl MessageBody + 'static,
    known: Option<IfNoneMatch>,
) -> BoxBody {
    let bytes = match body.try_into_bytes() {
        Ok(bytes) if head.status == StatusCode::OK => bytes,
        Ok(bytes) => return bytes.boxed(),
        Err(stream) => return stream.boxed(),
    };
    // Weak, since the bytes that are sent may be compressed.
    let tag = EntityTag::new_weak(hex::encode(&Sha256::digest(&bytes)[..16]));
    if let Ok(value) = HeaderValue::from_str(&tag.to_string()) {
        head.headers_mut().insert(header::ETAG, value);
    }
    match known {
        Some(IfNoneMatch::Items(tags)) if !tags.iter().any(|known| known.weak_eq(&tag)) => bytes.boxed(),
        None => bytes.boxed(),
        Some(_) => {
            head.status = StatusCode::NOT_MODIFIED;
            actix_web::body::None::new().boxed()
        }
    }
}
