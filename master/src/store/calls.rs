//! What every call to the database has in common: a time limit, and care with what it returns.

use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep};

use crate::{Error, Result};

/// Above every statement time-out, for a connection that has gone silent.
pub(super) const CALL_LIMIT: Duration = Duration::from_secs(12);
/// How long the leader bears with a busy database before it gives up its term.
const BUSY_PATIENCE: Duration = Duration::from_secs(120);

pub(super) async fn bounded<T, E>(call: impl Future<Output = Result<T, E>>) -> Result<T>
where
    Error: From<E>,
{
    Ok(tokio::time::timeout(CALL_LIMIT, call).await.map_err(|_| silent())??)
}

/// Repeats a call of the leader's for which the database had no time. A new term would only add to the load.
pub async fn patiently<T, F: Future<Output = Result<T>>>(call: impl Fn() -> F) -> Result<T> {
    let deadline = Instant::now() + BUSY_PATIENCE;
    loop {
        match call().await {
            Err(Error::Busy(why)) if Instant::now() < deadline => {
                tracing::warn!("a statement of the leader's will be repeated: {why}");
                sleep(Duration::from_millis(200)).await;
            }
            outcome => return outcome,
        }
    }
}

/// For lists and the loop, which go on without a row that cannot be read.
pub(super) fn read_or_report<T>(row: Result<T>) -> Option<T> {
    row.inspect_err(|error| {
        crate::metrics::count_unreadable_row();
        tracing::error!("{error}");
    })
    .ok()
}

pub(super) fn read_each<T: DeserializeOwned>(rows: Vec<String>) -> Vec<T> {
    let unreadable =
        |error| Error::Internal(format!("a row of {} cannot be read: {error}", std::any::type_name::<T>()));
    rows.iter().filter_map(|row| read_or_report(serde_json::from_str(row).map_err(unreadable))).collect()
}

/// For a column of JSON that may be null.
pub(super) fn read_optional<T: DeserializeOwned>(text: Option<String>) -> serde_json::Result<Option<T>> {
    text.as_deref().map(serde_json::from_str).transpose()
}

pub(super) fn silent() -> Error {
    Error::Unavailable(format!("the database did not answer in {} s", CALL_LIMIT.as_secs()))
}
