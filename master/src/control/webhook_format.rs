//! How a notice is worded for Slack, and how it is signed.

use base64::prelude::{BASE64_STANDARD, Engine};
use berth_model::api::{Notice, NoticeType, OwnNotice, State, Subject};
use hmac::{Hmac, Mac};
use sha2::Sha256;

/// Slack's incoming-webhook body. A task's name can mention nobody and format nothing.
pub fn for_slack(Notice { kind, data, .. }: &Notice) -> String {
    let Subject { name, message, .. } = data;
    let (id, user) = (data.id.unwrap_or_default(), data.user.as_deref().unwrap_or_default());
    let ended =
        |noun: &str| format!("{noun} {id} ({name}) of {user}: {}. {message}", data.state.map_or("", State::as_str));
    let text = match kind {
        NoticeType::TaskFinished => ended("Task"),
        NoticeType::TrialFinished => ended("Trial"),
        NoticeType::ExperimentFinished => ended("Experiment"),
        NoticeType::TaskStarted => format!("Task {id} ({name}) of {user} has started."),
        NoticeType::TaskIdle => format!("Task {id} ({name}) of {user} is idle. {message}"),
        NoticeType::NodeQuarantined => format!("The node {name} is quarantined. {message}"),
        NoticeType::Test => message.clone(),
    };
    slack_body(&text)
}

pub fn own_for_slack(OwnNotice { title, message, url, .. }: &OwnNotice) -> String {
    slack_body(format!("{title}. {message} {}", url.as_deref().unwrap_or_default()).trim_end())
}

fn slack_body(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    serde_json::json!({"text": text, "mrkdwn": false, "unfurl_links": false}).to_string()
}

/// The value of `webhook-signature`, as Standard Webhooks has it.
pub fn signature(secret: &[u8], id: &str, time: i64, body: &str) -> String {
    let signed =
        Hmac::<Sha256>::new_from_slice(secret).map(|mac| mac.chain_update(format!("{id}.{time}.{body}")).finalize());
    format!("v1,{}", signed.map(|it| BASE64_STANDARD.encode(it.into_bytes())).unwrap_or_default())
}
