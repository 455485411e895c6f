//! `berth data`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use berth_model::api::{DATA_LABEL, NewData, Page, Task};
use berth_model::excerpt;
use reqwest::Method;

use super::cp::send;
use crate::client::Client;
use crate::client::remote::Remote;
use crate::output::{self, Output};

const LISTED: usize = 1000;

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// List what has been stored, the newest first
    #[default]
    #[command(alias = "ls")]
    List,
    /// Store a folder's contents or a file on a pool's checkpoint volume, and print its id.
    ///
    /// The id belongs to a task that never runs, with the reason `Stored` and the label `berth.dev/data`. Other tasks
    /// mount its folder read-only, through `inputs`.
    Put(Put),
}

#[derive(clap::Args)]
pub struct Put {
    /// The folder or the file to store
    path: PathBuf,
    /// Default: the folder's
    #[arg(long)]
    name: Option<String>,
    /// Default: the pool named `default`
    #[arg(long)]
    pool: Option<String>,
    /// Default: your first
    #[arg(long)]
    team: Option<String>,
    /// A label to find it by; may be repeated
    #[arg(short, long, value_name = "KEY=VALUE")]
    label: Vec<String>,
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    match verb {
        Verb::Put(args) => put(client, output, args).await,
        Verb::List => {
            let page: Page<Task> = client.list(&[&"tasks"], &[("label", DATA_LABEL)], LISTED).await?;
            output.show(&page, |page| table(&page.items))
        }
    }
}

async fn put(client: &Client, output: Output, Put { path, name, pool, team, label }: Put) -> Result<()> {
    let real_path = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    let own_name = path.file_name().or(real_path.file_name()).unwrap_or_default().to_string_lossy().into_owned();
    let pair = |text: &String| {
        let (key, value) = text.split_once('=').with_context(|| format!("the label `{text}` is not KEY=VALUE"))?;
        Ok((key.to_owned(), value.to_owned()))
    };
    let labels = label.iter().map(pair).collect::<Result<_>>()?;
    // The files are looked at first, so that an unreadable folder leaves nothing behind.
    let place = Remote::top(0).join(if path.is_dir() { "" } else { &own_name });
    let mut locals = send::settled(&[(&path, place)]).await?;

    let wanted = NewData { name: name.or(Some(own_name)), pool, team, labels };
    let data: Task = client.json(client.request(Method::POST, &[&"data"]).json(&wanted)).await?;
    let id = data.id;
    locals.iter_mut().for_each(|local| local.remote.task = id);
    let source = if path.is_dir() { path.join(".") } else { path };
    let sent = send::send(client, &Remote::top(id), &locals, &HashMap::new()).await;
    let tally =
        sent.with_context(|| format!("data {id} is not whole; go on with `berth cp {} {id}:`", source.display()))?;
    output::note(format!("{} Tasks get it with `inputs: {{/data: {id}}}`.", tally.sentence()));
    output.show(&data, |_| id.to_string())
}

fn table(stored: &[Task]) -> String {
    let row = |it: &Task| {
        let sealed = if it.sealed { "yes" } else { "" };
        let stored_at = output::clock(it.created_at);
        [
            it.id.to_string(),
            excerpt(&it.name, 40),
            it.user.clone(),
            it.team.clone(),
            it.pool.clone(),
            sealed.to_owned(),
            stored_at,
        ]
    };
    output::table(["ID", "NAME", "USER", "TEAM", "POOL", "SEALED", "STORED"], stored.iter().map(row))
}
