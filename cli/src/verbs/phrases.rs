//! Sentences about a task that several verbs print.

use berth_model::api::{QueuePlace, State, Task, TrialCounts};
use berth_model::{Prerequisites, excerpt};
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

/// Such as `3 failed, 2 running`.
pub fn tally(counts: TrialCounts) -> String {
    let parts = [
        (counts.succeeded, "succeeded"),
        (counts.stopped_early, "stopped early"),
        (counts.failed, "failed"),
        (counts.cancelled, "cancelled"),
        (counts.running, "running"),
        (counts.queued, "queued"),
        (counts.paused, "paused"),
        (counts.total.saturating_sub(counts.created), "not made"),
    ];
    let present = parts.iter().filter(|(count, _)| *count > 0);
    present.map(|(count, what)| format!("{count} {what}")).collect::<Vec<_>>().join(", ")
}

pub fn prerequisites(needs: &Prerequisites) -> String {
    let mut parts: Vec<String> = needs.after.iter().map(|after| format!("the {} of {}", after.on, after.id)).collect();
    parts.extend(needs.inputs.iter().map(|(path, id)| format!("{id}, whose files are in {path}")));
    parts.extend(needs.start_after.map(clock));
    excerpt(&parts.join("; "), 500)
}

/// Its position and its start, as sentences. A task with several pools gets a line for each.
pub fn place(task: &Task) -> String {
    if task.pools.is_empty() {
        return or_empty(task.queue.as_ref().and_then(|queue| place_in(&task.pool, queue)));
    }
    let lines: Vec<String> = task.pools.iter().filter_map(|pool| place_in(&pool.name, pool.queue.as_ref()?)).collect();
    lines.join("\n")
}

fn place_in(pool: &str, queue: &QueuePlace) -> Option<String> {
    let start = match (queue.estimated_start, &queue.no_estimate) {
        (Some(time), _) => format!("Estimated start: {}, in {}.", clock(time), output::between(Timestamp::now(), time)),
        (None, why) => format!("No estimated start. {}", or_empty(why.as_ref())),
    };
    Some(format!("Position {} in the pool {pool}. {start}", queue.position?))
}
