//! Sending one webhook, signed as Standard Webhooks 1.0 specifies.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};

use super::address::{PRIVATE, is_public};

pub const PATIENCE: Duration = Duration::from_secs(15);

pub struct Message {
    pub url: String,
    pub secret: Vec<u8>,
    /// The same in each attempt.
    pub id: String,
    pub body: String,
}

pub struct Answer {
    /// `None` if nothing answered.
    pub status: Option<u16>,
    /// For the log. It holds nothing of the receiver's body.
    pub words: String,
    pub retry_after: Option<u32>,
}

/// The secret as receivers' libraries take it.
pub fn spelt(secret: &[u8]) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(secret))
}

/// The addresses that are checked are the very ones connected to, so a name cannot change its answer in between.
#[derive(Debug)]
struct Guarded {
    allow_private: bool,
}

impl Resolver for Guarded {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        let allowed = self.allow_private || addresses.iter().all(|address| is_public(address.ip()));
        if allowed { Ok(addresses) } else { Err(ureq::Error::Other(PRIVATE.into())) }
    }
}

impl Message {
    fn signature(&self, timestamp: i64) -> String {
        let mut mac = Hmac::<Sha256>::new_from_slice(&self.secret).expect("HMAC takes a key of any length");
        mac.update(format!("{}.{timestamp}.{}", self.id, self.body).as_bytes());
        format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
    }

    /// It blocks. A redirect or a proxy would lead past the check of the address, so it takes neither.
    pub fn send(&self, allow_private: bool) -> Answer {
        let config =
            super::config().proxy(None).max_redirects(0).http_status_as_error(false).timeout_global(Some(PATIENCE));
        let agent = ureq::Agent::with_parts(config.build(), DefaultConnector::default(), Guarded { allow_private });
        let timestamp = chrono::Utc::now().timestamp();
        let request = agent.post(&self.url).content_type("application/json").header("webhook-id", &self.id);
        let request =
            request.header("webhook-timestamp", timestamp).header("webhook-signature", self.signature(timestamp));
        match request.send(&self.body) {
            Ok(response) => Answer {
                status: Some(response.status().as_u16()),
                words: response.status().to_string(),
                retry_after: response
                    .headers()
                    .get("retry-after")
                    .and_then(|seconds| seconds.to_str().ok()?.parse().ok()),
            },
            Err(ureq::Error::Other(refusal)) => Answer { status: None, words: refusal.to_string(), retry_after: None },
            Err(error) => Answer { status: None, words: format!("No answer ({error})"), retry_after: None },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_leads_to_a_private_address_is_never_connected_to() {
        let receiver = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://localhost:{}/", receiver.local_addr().unwrap().port());
        assert_eq!(Message { url, secret: vec![1], id: "1".into(), body: "{}".into() }.send(false).words, PRIVATE);
        receiver.set_nonblocking(true).unwrap();
        assert!(receiver.accept().is_err());
    }
}
