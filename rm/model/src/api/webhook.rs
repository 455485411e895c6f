//! Webhooks, and what they are sent.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{State, named_enum};

named_enum!(NoticeType {
    /// A task or a trial runs for the first time.
    TaskStarted = "task.started",
    /// A task that is no trial has ended.
    TaskFinished = "task.finished",
    TrialFinished = "trial.finished",
    ExperimentFinished = "experiment.finished",
    /// A task has been warned that its GPUs are idle.
    TaskIdle = "task.idle",
    NodeQuarantined = "node.quarantined",
    /// An admin asked for it.
    Test = "test",
});
named_enum!(WebhookFormat { Json = "json", Slack = "slack" });

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    /// Where notices are posted: an `http` or `https` URL of up to 2,000 characters.
    pub url: String,
    /// `json` is Berth's own, and `slack` suits an incoming webhook of Slack. Default: `json`.
    pub format: Option<WebhookFormat>,
    /// The kinds of notice that it is sent. Default: `task.finished`, `experiment.finished` and `node.quarantined`.
    pub events: Option<Vec<NoticeType>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Webhook {
    /// Its id.
    pub id: i64,
    /// Its scheme, host and port alone, since the rest is often a secret.
    pub url: String,
    /// `json` is Berth's own, and `slack` suits an incoming webhook of Slack.
    pub format: WebhookFormat,
    /// The kinds of notice that it is sent.
    pub events: Vec<NoticeType>,
    /// The signing key. Sent once, when the webhook is made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// When it was added.
    pub created_at: Timestamp,
    /// Notices that wait to be sent.
    pub pending: i64,
    /// When a notice was last delivered. Null until one has been.
    pub last_success_at: Option<Timestamp>,
    /// Why the latest try failed, if it did.
    pub last_error: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Notice {
    #[serde(rename = "type")]
    pub kind: NoticeType,
    pub timestamp: Timestamp,
    pub data: Subject,
}

/// A task, an experiment or a node. A node has only a name and a message.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Subject {
    pub id: Option<i64>,
    pub name: String,
    pub state: Option<State>,
    pub reason: Option<String>,
    pub message: String,
    pub exit_code: Option<i32>,
    pub user: Option<String>,
    pub team: Option<String>,
    pub pool: Option<String>,
    pub experiment: Option<i64>,
}
