//! The leader's work. Any failure ends the term, and the next one rebuilds everything from rows and facts.

mod budgets;
mod campaign;
mod courier;
mod experiments;
mod gates;
mod janitor;
mod leader;
mod log_book;
mod log_leases;
mod outbox;
mod publisher;
mod reader;
mod retention;
mod site;
mod sites;
mod surveys;
mod term;
mod webhook_format;

pub use self::leader::Leader;
