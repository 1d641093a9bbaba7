//! The built binary, used as its users use it. Each server here starts a Postgres of its own.
#![cfg(unix)]

mod auditing;
mod cases;
mod ledger;
mod serving;
mod support;
mod tournaments;
