//! Reads objects whose types Berth does not have.

use berth_model::excerpt;
use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The reason and the message of a condition that has this status.
pub fn condition(object: &Value, kind: &str, status: &str) -> Option<(String, String)> {
    let found =
        items(&object["status"]["conditions"]).iter().find(|it| it["type"] == kind && it["status"] == status)?;
    Some((text(&found["reason"]).to_owned(), excerpt(text(&found["message"]).trim_end_matches('.'), 1000)))
}
