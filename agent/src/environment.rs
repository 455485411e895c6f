//! What the pod's spec gives the agent: its variables and its folders.

use std::str::FromStr;

/// The volume that the init container fills for the task's container.
pub const TOOLS: &str = "/berth/bin";
/// Goes on `PYTHONPATH`.
pub const PYTHON_FOLDER: &str = "/berth/bin/python";
/// Where the uploaded folder is unpacked.
pub const WORKDIR: &str = "/berth/workdir/files";
/// Python processes write their stacks here.
pub const STACK_FILE: &str = "/berth/bin/stacks";

/// With `launch: leader`, the secret that the pods of one attempt share.
pub const KEY_FILE: &str = "/berth/bin/key";
/// The user's own secrets, on a volume in memory.
pub const SECRETS_FILE: &str = "/berth/secrets/values";
/// It exists once the script has asked to be requeued.
pub const REQUEUE_FILE: &str = "/berth/bin/requeue";

/// None if it is unset or empty.
pub fn text(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn number<T: FromStr>(name: &str) -> Option<T> {
    text(name)?.parse().ok()
}

pub fn rank() -> u32 {
    number("BERTH_RANK").unwrap_or(0)
}

pub fn replicas() -> u32 {
    number("BERTH_REPLICAS").unwrap_or(1)
}

pub fn has_peers() -> bool {
    replicas() > 1
}

/// Kubernetes shows the message in the container's status once it has ended.
pub fn leave_termination_message(message: &str) {
    let file = text("BERTH_REPORT_FILE").unwrap_or("/dev/termination-log".to_owned());
    // Without it the master goes by the exit code alone.
    let _ = std::fs::write(file, message);
}
