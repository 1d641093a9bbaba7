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
mod no_shows;
mod notices;
mod offers;
mod online;
mod onlookers;
mod outlook;
mod parity;
mod penalties;
mod phones;
mod receiver;
mod reopening;
mod serving;
mod slips;
mod support;
mod table;
mod tournaments;
mod wire;
