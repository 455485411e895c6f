//! `berth secret`.

use std::io::{IsTerminal, Read};

use anyhow::{Context, Result};
use berth_model::api::{Page, Secret, SecretValue};
use berth_model::document;
use reqwest::Method;

use crate::client::Client;
use crate::output::{self, Output, clock};

/// Above the master's limit, which then names it.
const MOST_BYTES: u64 = 256 << 10;

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// List the names of your secrets
    #[default]
    #[command(alias = "ls")]
    List,
    /// Store a secret. Its value is asked for, or read from standard input.
    ///
    /// You may have 100 secrets, of up to 64 KiB of text each. No command shows a value again, not even to an admin. If
    /// you change a secret, pods that start later get the new value.
    Set { name: String },
    /// Delete a secret.
    ///
    /// Pods that start later and need it will fail.
    #[command(alias = "rm")]
    Delete { name: String },
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    match verb {
        Verb::List => output.show(&client.get(&[&"secrets"]).await?, |page: &Page<Secret>| {
            output::table(["NAME", "SET"], page.items.iter().map(|it| [it.name.clone(), clock(it.updated_at)]))
        }),
        Verb::Set { name } => {
            let request = client.request(Method::PUT, &[&"secrets", &name]).json(&SecretValue { value: read_value()? });
            output.show(&client.json(request).await?, |_: &Secret| {
                format!("Stored the secret {name}. A task gets it with `secrets: {{VARIABLE: {name}}}`.")
            })
        }
        Verb::Delete { name } => {
            client.delete(&[&"secrets", &name]).await?;
            output.show(&serde_json::json!({"deleted": name}), |_| format!("Deleted the secret {name}."))
        }
    }
}

/// A value of one line loses the line ending that `echo` or an editor has put after it.
fn read_value() -> Result<String> {
    if std::io::stdin().is_terminal() {
        return output::ask_unseen("Value: ");
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(MOST_BYTES).read_to_end(&mut bytes)?;
    let text = document::decode(&bytes).context("the value is not text")?;
    let trimmed = text.trim_end_matches(['\r', '\n']);
    Ok(if trimmed.contains('\n') { text.clone() } else { trimmed.to_owned() })
}
