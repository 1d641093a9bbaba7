//! The built binary, used as its users use it. Each server here starts a Postgres of its own.
#![cfg(unix)]

mod access;
mod auditing;
mod cards;
mod cases;
mod compatibility;
mod crowds;
mod data;
mod desk;
mod download;
mod drafts;
mod faults;
mod history;
mod integrations;
mod judging;
mod latecomers;
mod ledger;
mod offers;
mod online;
mod outlook;
mod parity;
mod penalties;
mod receiver;
mod serving;
mod support;
mod table;
mod tournaments;
mod wire;
