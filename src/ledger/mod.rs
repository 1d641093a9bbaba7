//! Streams of events that only grow. The ledger knows no game: a body is any JSON.

pub mod chain;
pub mod export;
pub mod retries;
pub mod signing;
pub mod store;
