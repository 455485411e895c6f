//! Sentences about a task that several verbs print.

use berth_model::api::{State, Task};
use jiff::Timestamp;

use super::work::Work;
use crate::client::Client;
use crate::output::{self, clock, or_empty};

/// Without the quoted log, which the user has just seen.
pub fn headline(state: State, reason: &str, message: &str) -> String {
    let message = message.lines().next().unwrap_or_default();
    if reason == state.as_str() { format!("{state}. {message}") } else { format!("{state} ({reason}). {message}") }
}

pub fn dashboard_link(client: &Client, work: Work) -> String {
    format!("{}/#/{}/{}", client.endpoint.url.trim_end_matches('/'), work.route(), work.id())
}

/// Its position and its start, as sentences.
pub fn place(task: &Task) -> String {
    let Some((queue, position)) = task.queue.as_ref().and_then(|queue| Some((queue, queue.position?))) else {
        return String::new();
    };
    let start = match (queue.estimated_start, &queue.no_estimate) {
        (Some(time), _) => format!("Estimated start: {}, in {}.", clock(time), output::between(Timestamp::now(), time)),
        (None, why) => format!("No estimated start. {}", or_empty(why.as_ref())),
    };
    format!("Position {position} in the pool {}. {start}", task.pool)
}
