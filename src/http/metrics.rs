//! One server's figures, for Prometheus.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    requests: Family<[(&'static str, String); 2], Counter>,
    seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        Self { requests: Family::default(), seconds: Histogram::new(exponential_buckets(0.001, 2.0, 14)) }
    }
}

impl Metrics {
    pub fn count(&self, route: String, status: u16, took: Duration) {
        self.requests.get_or_create(&[("route", route), ("status", status.to_string())]).inc();
        self.seconds.observe(took.as_secs_f64());
    }

    /// `gauges` are each a name, a meaning and a value.
    pub fn text(&self, gauges: &[(&str, &str, i64)]) -> Result<String, std::fmt::Error> {
        let (mut registry, mut text) = (Registry::with_prefix("landledger"), String::new());
        registry.register("requests", "Requests answered", self.requests.clone());
        registry.register("request_seconds", "The time to the start of each answer", self.seconds.clone());
        gauges.iter().for_each(|&(name, meaning, value)| registry.register(name, meaning, ConstGauge::new(value)));
        prometheus_client::encoding::text::encode(&mut text, &registry).map(|()| text)
    }
}
