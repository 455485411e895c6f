//! Sends the outbox. Each webhook and each address has a sender of its own, so a dead one holds up no other.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use berth_model::BackOff;
use berth_model::api::AddressKind;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use super::leader::Leader;
use super::webhook_format;
use crate::store::{Delivery, Receiver};
use crate::{Result, outside};

const LOOK_PAUSE: Duration = Duration::from_secs(1);
const RETRIES: BackOff = BackOff { first: Duration::from_secs(1), longest: Duration::from_hours(1) };
/// A receiver that keeps failing is tried this often, however many notices wait for it.
const RESTS: BackOff = BackOff { first: Duration::from_secs(1), longest: Duration::from_mins(1) };
const PATIENCE: Duration = Duration::from_secs(3 * 86_400);

impl Leader {
    pub(super) async fn run_outbox(self: Arc<Self>) -> Result<()> {
        let mut senders: HashMap<i64, AbortOnDropHandle<()>> = HashMap::new();
        loop {
            senders.retain(|_, sender| !sender.is_finished());
            for receiver in self.store.receivers_with_due_notices().await.unwrap_or_default() {
                senders.entry(receiver.id).or_insert_with(|| {
                    let leader = Arc::clone(&self);
                    AbortOnDropHandle::new(tokio::spawn(async move {
                        if let Err(error) = leader.send_due(&receiver).await {
                            tracing::warn!(webhook = receiver.id, "cannot work through its outbox: {error}");
                        }
                    }))
                });
            }
            sleep(LOOK_PAUSE).await;
        }
    }

    async fn send_due(&self, receiver: &Receiver) -> Result<()> {
        let mut client = None;
        let mut failures = 0;
        let count = |outcome: &str, by: u64| self.metrics.webhook_attempts.with_label_values(&[outcome]).inc_by(by);
        while let Some(delivery) = self.store.next_delivery(receiver.id).await? {
            let Err(Miss { why, is_about_the_notice }) = self.send(&mut client, receiver, &delivery).await else {
                count("ok", 1);
                failures = 0;
                self.store.note_delivered(delivery.id).await?;
                continue;
            };
            count("failed", 1);
            tracing::warn!(webhook = receiver.id, "a notice was not taken, and will be sent again: {why}");
            self.store.note_undelivered(delivery.id, &why, RETRIES.after(delivery.failures.unsigned_abs() + 1)).await?;
            count("abandoned", self.store.abandon_some_deliveries(receiver.id, PATIENCE).await?);
            if !is_about_the_notice {
                failures += 1;
                sleep(RESTS.after(failures)).await;
            }
        }
        Ok(())
    }

    /// `client` is made at the first need, and kept for the receiver's other notices.
    async fn send(
        &self,
        client: &mut Option<reqwest::Client>,
        receiver: &Receiver,
        delivery: &Delivery,
    ) -> Result<(), Miss> {
        let id = format!("msg_{}_{}", self.installation, delivery.id);
        let kind: AddressKind = receiver.format.parse()?;
        let is_own = receiver.user_name.is_some();
        if is_own {
            // The admin may have taken the host off the list since.
            outside::check_own_address(kind, &receiver.url, &self.settings.notice_hosts)?;
        }
        let body = match kind {
            AddressKind::Mail => {
                let smtp = self.settings.smtp.as_ref().ok_or("the master no longer has `smtp`".to_owned())?;
                return Ok(smtp.send(&receiver.url, &id, &read(delivery)?).await?);
            }
            AddressKind::Slack if is_own => webhook_format::own_for_slack(&read(delivery)?),
            AddressKind::Slack => webhook_format::for_slack(&read(delivery)?),
            AddressKind::Webhook => delivery.notice.clone(),
        };
        let client = match client {
            Some(client) => client,
            None => client.insert(outside::client_for(&receiver.url)?),
        };
        let time = jiff::Timestamp::now().as_second();
        let request = client
            .post(&receiver.url)
            .header("content-type", "application/json")
            .header("webhook-signature", webhook_format::signature(&receiver.secret, &id, time, &body))
            .header("webhook-id", id)
            .header("webhook-timestamp", time);
        let status = request.body(body).send().await.map_err(outside::describe)?.status();
        if status.is_success() {
            return Ok(());
        }
        Err(Miss {
            why: format!("it answered {status}"),
            is_about_the_notice: matches!(status.as_u16(), 400 | 413 | 422),
        })
    }
}

/// Why a notice was not taken.
struct Miss {
    why: String,
    /// Others may still be.
    is_about_the_notice: bool,
}

impl From<String> for Miss {
    fn from(why: String) -> Self {
        Self { why, is_about_the_notice: false }
    }
}

fn read<T: serde::de::DeserializeOwned>(delivery: &Delivery) -> Result<T, String> {
    serde_json::from_str(&delivery.notice).map_err(|error| error.to_string())
}
