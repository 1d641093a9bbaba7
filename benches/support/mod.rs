//! What the benchmarks share: a running server, a light client, and games and events to fill it with.
#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod client;
pub mod events;
pub mod games;
pub mod server;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// Runs on one thread, which leaves the other cores to the server.
pub fn run<T>(bench: impl Future<Output = T>) -> T {
    rlimit::increase_nofile_limit(1 << 20).unwrap();
    actix_web::rt::System::new().block_on(bench)
}

/// The value that this share of the samples does not pass.
pub fn percentile(mut samples: Vec<f64>, share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() as f64 * share) as usize).min(samples.len() - 1)]
}

pub fn median(samples: Vec<f64>) -> f64 {
    percentile(samples, 0.5)
}

pub fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// A folder under `target` for a peer, which is no dependency of the product.
pub fn peer_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// What a program prints. It must succeed.
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program()));
    assert!(output.status.success(), "{:?}: {}", command.get_program(), String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
