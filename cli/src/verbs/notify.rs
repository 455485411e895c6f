//! `berth notify`: where one hears of one's own work.

use anyhow::Result;
use berth_model::api::{Address, AddressKind, NoticeChange, NoticeSettings, Occasion};
use reqwest::Method;

use crate::client::Client;
use crate::output::{self, Output, clock, or_empty};

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// Show your addresses, and whether notices reach them
    #[default]
    Show,
    /// Change what is given, and leave the rest. An empty address is removed.
    ///
    /// You may have one mail address, one Slack address and one webhook, and each gets every notice. An admin must have
    /// allowed its host with the setting `notice_hosts`.
    #[command(arg_required_else_help = true)]
    Set {
        /// Any of start, end, failure and idle, for work that has no `notify` of its own.
        ///
        /// `start` is when the work first runs, and `end` when it ends in any way. `failure` is when it fails, and
        /// `idle` when it is warned of idle GPUs. Until you choose, you hear of `end`.
        #[arg(long, value_delimiter = ',', num_args = 0..=1, value_name = "OCCASIONS")]
        on: Option<Vec<Occasion>>,
        /// Send your notices to this mail address
        #[arg(long, alias = "email", value_name = "ADDRESS")]
        mail: Option<String>,
        /// Send your notices to this address.
        ///
        /// It gets JSON with the work's `kind`, `id`, `name` and `state`, and with a `title`, a `message` and a `url`.
        /// Notices are signed with a secret that is printed this once.
        #[arg(long, value_name = "URL")]
        webhook: Option<String>,
        /// An incoming webhook of Slack's
        #[arg(long, value_name = "URL")]
        slack: Option<String>,
    },
    /// Send a test to each of your addresses
    Test,
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    let request = match verb {
        Verb::Show => client.request(Method::GET, &[&"notifications"]),
        Verb::Set { on, mail, webhook, slack } => {
            client.request(Method::PATCH, &[&"notifications"]).json(&NoticeChange { notify: on, mail, webhook, slack })
        }
        Verb::Test => client.request(Method::POST, &[&"notifications", &"test"]),
    };
    output.show(&client.json(request).await?, describe)
}

fn describe(settings: &NoticeSettings) -> String {
    let or_none = |words: Vec<&str>| if words.is_empty() { "none".to_owned() } else { words.join(", ") };
    let summary = output::fields([
        ("Occasions", or_none(settings.notify.iter().map(|occasion| occasion.as_str()).collect())),
        ("Allowed hosts", or_none(settings.allowed_hosts.iter().map(String::as_str).collect())),
        ("Signing secret", or_empty(settings.secret.as_ref())),
    ]);
    if settings.addresses.is_empty() {
        return format!("{summary}\n\nYou have no address, so you get no notices; see `berth notify set --help`.");
    }
    let row = |it: &Address| {
        let kind = if it.format == AddressKind::Webhook { "webhook" } else { it.format.as_str() };
        let sent = or_empty(it.last_success_at.map(clock));
        [kind.to_owned(), it.address.clone(), it.pending.to_string(), sent, or_empty(it.last_error.as_ref())]
    };
    let table =
        output::table(["KIND", "ADDRESS", "PENDING", "LAST SENT", "LAST ERROR"], settings.addresses.iter().map(row));
    format!("{summary}\n\n{table}")
}
