//! Asks the API server for its version every few seconds. A cluster that hangs would otherwise pass for a quiet one for
//! over a minute, and go on being given tasks that could have started in another.

use std::time::Duration;

use berth_core::{Change, News};
use tokio::sync::mpsc::Sender;
use tokio::time::{sleep, timeout};

use crate::client::Cluster;
use crate::watches::Update;

const PAUSE: Duration = Duration::from_secs(3);
const LIMIT: Duration = Duration::from_secs(10);
/// A lone cluster is asked only so that its version is known.
const PAUSE_WHEN_ALONE: Duration = Duration::from_mins(5);

pub(crate) async fn take_pulse(cluster: Cluster, is_alone: bool, news: Sender<Update>) {
    let mut last = None;
    loop {
        let answer = match timeout(LIMIT, cluster.version()).await {
            Ok(answer) => answer.map_err(|error| error.to_string()),
            Err(_) => Err(format!("it has not answered for {} s", LIMIT.as_secs())),
        };
        if last.as_ref() != Some(&answer) {
            let pulse = answer.clone().map_or_else(Change::Broken, |_| Change::Resumed);
            let version = answer.clone().ok().map(Update::Version);
            for update in version.into_iter().chain((!is_alone).then_some(Update::News(News::Pulse(pulse)))) {
                // Nobody listens once the term has ended.
                let _ = news.send(update).await;
            }
        }
        sleep(if is_alone && answer.is_ok() { PAUSE_WHEN_ALONE } else { PAUSE }).await;
        last = Some(answer);
    }
}
