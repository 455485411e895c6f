//! `berth webhook`.

use anyhow::Result;
use berth_model::api::{NewWebhook, NoticeType, Page, Webhook, WebhookFormat};
use reqwest::Method;
use serde_json::json;

use crate::client::Client;
use crate::output::{self, Output, clock, or_empty};

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// List webhooks, and how sending goes
    #[default]
    #[command(alias = "ls")]
    List,
    /// Add a webhook, and print its signing secret this once.
    ///
    /// Only admins may add webhooks, up to 100. Each hears of every team's work.
    ///
    /// Berth sends a notice until the receiver answers 2xx within 10 s, and does not follow redirects. The first retry
    /// comes after 1 s, and the wait doubles up to an hour. A receiver that keeps failing gets one try a minute, and
    /// holds up no other receiver. A notice is given up after three days.
    Add {
        /// Where the notices go
        url: String,
        /// json or slack.
        ///
        /// Default: `json`. `slack` sends `{"text": …}`, and makes sure that a task's name cannot mention anyone.
        #[arg(long)]
        format: Option<WebhookFormat>,
        /// The events to send, with commas between. Default: task.finished, experiment.finished and node.quarantined.
        ///
        /// `task.finished` is sent when a task that is no trial has succeeded, failed or been cancelled.
        /// `trial.finished` and `experiment.finished` do the same for trials and experiments. `task.started` is sent
        /// when a task or a trial first runs, and `task.idle` when it is warned of idle GPUs. `node.quarantined` is
        /// sent when a node is quarantined.
        #[arg(long, value_delimiter = ',')]
        events: Option<Vec<NoticeType>>,
    },
    /// Send a webhook a test notice
    Test { id: i64 },
    /// Delete a webhook, and what waits for it
    Delete { id: i64 },
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    match verb {
        Verb::List => output.show(&client.list(&[&"webhooks"], &(), usize::MAX).await?, |page: &Page<Webhook>| {
            let rows = page.items.iter().map(|it| {
                let events: Vec<&str> = it.events.iter().map(|event| event.as_str()).collect();
                let (sent, error) = (or_empty(it.last_success_at.map(clock)), or_empty(it.last_error.as_ref()));
                [
                    it.id.to_string(),
                    it.url.clone(),
                    it.format.to_string(),
                    events.join(","),
                    it.pending.to_string(),
                    sent,
                    error,
                ]
            });
            output::table(["ID", "HOST", "FORMAT", "EVENTS", "PENDING", "LAST SENT", "ERROR"], rows)
        }),
        Verb::Add { url, format, events } => {
            let request = client.request(Method::POST, &[&"webhooks"]).json(&NewWebhook { url, format, events });
            output.show(&client.json(request).await?, |it: &Webhook| {
                format!("Added the webhook {}. It signs with {}", it.id, or_empty(it.secret.as_ref()))
            })
        }
        Verb::Test { id } => {
            let webhook: Webhook = client.json(client.request(Method::POST, &[&"webhooks", &id, &"test"])).await?;
            output.show(&webhook, |_| "A test notice is on its way; `berth webhook list` shows how it went.".to_owned())
        }
        Verb::Delete { id } => {
            client.delete(&[&"webhooks", &id]).await?;
            output.show(&json!({"deleted": id}), |_| format!("Deleted the webhook {id}."))
        }
    }
}
