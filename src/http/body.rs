//! Reading a request's body, up to a limit.

use actix_web::HttpRequest;
use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::{Bytes, BytesMut};
use futures_util::StreamExt;
use sha2::{Digest, Sha256};

use crate::service::{Failure, Outcome};

const MOST_MIB: usize = 4;

pub async fn read(request: &HttpRequest, mut payload: Payload) -> Outcome<Bytes> {
    let fits = |bytes: usize| {
        if bytes <= MOST_MIB << 20 {
            Ok(())
        } else {
            Err(Failure::TooLarge(format!("That is over the limit of {MOST_MIB} MiB.")))
        }
    };
    fits(
        request
            .headers()
            .get(header::CONTENT_LENGTH)
            .and_then(|length| length.to_str().ok()?.parse().ok())
            .unwrap_or(0),
    )?;
    let mut body = BytesMut::new();
    while let Some(chunk) = payload.next().await {
        body.extend_from_slice(&chunk.map_err(|_| Failure::invalid("The request was cut off before its end."))?);
        fits(body.len())?;
    }
    Ok(body.freeze())
}

/// Tells a retry from a different request.
pub fn fingerprint(request: &HttpRequest, body: &[u8]) -> [u8; 32] {
    let target = request.uri().path_and_query().map_or("", |target| target.as_str());
    Sha256::new().chain_update(format!("{} {target}\n", request.method())).chain_update(body).finalize().into()
}
