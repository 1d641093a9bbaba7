//! Reading a request's body, up to a limit.

use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::{Bytes, BytesMut};
use actix_web::{HttpMessage, HttpRequest};
use futures_util::StreamExt;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use crate::service::{Failure, Outcome};

const MOST_MIB: usize = 4;
const PATIENCE: Duration = Duration::from_secs(60);
/// Beyond this a body needs one of the [`LARGE`] places until its request is answered, which caps their memory.
const SMALL: usize = 16 << 10;
static LARGE: Semaphore = Semaphore::const_new(64);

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
    let (deadline, too_slow) =
        (Instant::now() + PATIENCE, |_| Failure::invalid("The request took too long to arrive."));
    while let Some(chunk) = timeout_at(deadline, payload.next()).await.map_err(too_slow)? {
        let chunk = chunk.map_err(|_| Failure::invalid("The request was cut off before its end."))?;
        if body.len() <= SMALL && body.len() + chunk.len() > SMALL {
            let place = LARGE.try_acquire().map_err(|_| Failure::TooMany { what: "uploads at once", seconds: 5 })?;
            request.extensions_mut().insert(place);
        }
        fits(body.len() + chunk.len())?;
        body.extend_from_slice(&chunk);
    }
    Ok(body.freeze())
}

/// Tells a retry from a different request.
pub fn fingerprint(request: &HttpRequest, body: &[u8]) -> [u8; 32] {
    let target = request.uri().path_and_query().map_or("", |target| target.as_str());
    Sha256::new().chain_update(format!("{} {target}\n", request.method())).chain_update(body).finalize().into()
}
