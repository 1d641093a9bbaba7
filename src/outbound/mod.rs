//! Requests that the server makes of other servers.

pub mod address;
pub mod webhook;

use std::sync::Arc;

use ureq::config::ConfigBuilder;
use ureq::tls::TlsConfig;
use ureq::typestate::AgentScope;

#[expect(deprecated, reason = "sqlx brings ring already, and its successor would add minutes of C to every build")]
pub fn config() -> ConfigBuilder<AgentScope> {
    let tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    ureq::Agent::config_builder().tls_config(tls.build()).user_agent(concat!("Landledger/", env!("CARGO_PKG_VERSION")))
}
