//! The client's verbs.

pub mod convert;
pub mod experiment;
pub mod follow;
pub mod list;
pub mod login;
pub mod logs;
pub mod node;
pub mod pool;
pub mod run;
pub mod show;
pub mod steer;
pub mod user;
