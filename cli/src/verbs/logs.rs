//! `berth logs`.

use anyhow::Result;
use berth_model::api::{LogLine, Task};
use reqwest::Method;

use crate::client::{Client, Failure, persist};
use crate::output::{self, Output};

#[derive(clap::Args, serde::Serialize, Default)]
pub struct Args {
    #[serde(skip)]
    id: i64,
    /// Go on until the task has ended
    #[arg(short, long)]
    follow: bool,
    /// Begin this many lines before the end
    #[arg(short = 'n', long, value_name = "LINES")]
    tail: Option<u32>,
    #[arg(long)]
    rank: Option<u32>,
    /// Counted from 1
    #[arg(long)]
    attempt: Option<u32>,
    /// Start each line with its time
    #[arg(short, long)]
    #[serde(skip)]
    timestamps: bool,
}

impl Args {
    pub fn following(id: i64) -> Self {
        Self { id, follow: true, ..Self::default() }
    }
}

pub async fn main(client: &Client, output: Output, args: Args) -> Result<()> {
    let task: Task = client.get(&[&"tasks", &args.id]).await?;
    if args.follow || args.timestamps || output.json {
        return print(client, output, &args, args.rank.is_none() && task.spec.is_some_and(|spec| spec.size() > 1))
            .await;
    }
    // Plain text has the bytes as they were written.
    let mut response = client.open(client.request(Method::GET, &[&"tasks", &args.id, &"logs"]).query(&args)).await?;
    while let Some(bytes) = client.patiently(response.chunk()).await? {
        output::write(&bytes)?;
    }
    Ok(())
}

/// After a lost connection it goes on from the last line that it printed.
pub async fn print(client: &Client, output: Output, args: &Args, with_ranks: bool) -> Result<()> {
    let mut after: Option<String> = None;
    let tries = if args.follow { usize::MAX } else { 1 };
    loop {
        let request =
            || client.request(Method::GET, &[&"tasks", &args.id, &"logs"]).query(args).query(&[("after", &after)]);
        let mut response =
            persist(tries, async || client.open(request().header("Accept", "application/x-ndjson")).await).await?;
        let mut pending = Vec::new();
        let broken = loop {
            match client.patiently(response.chunk()).await {
                Ok(Some(bytes)) => pending.extend_from_slice(&bytes),
                Ok(None) => return Ok(()),
                Err(error) => break error,
            }
            let whole = pending.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
            let mut text = String::new();
            for line in serde_json::Deserializer::from_slice(&pending[..whole]).into_iter::<LogLine>() {
                let line = line?;
                let time = if args.timestamps { format!("{:.3} ", line.time) } else { String::new() };
                let rank = if with_ranks { format!("[{}] ", line.rank) } else { String::new() };
                text += &if output.json {
                    serde_json::to_string(&line)? + "\n"
                } else {
                    format!("{time}{rank}{}\n", line.text)
                };
                after = Some(line.cursor);
            }
            pending.drain(..whole);
            output::write(text.as_bytes())?;
        };
        if !args.follow || !Failure::is_passing(&broken) {
            return Err(broken);
        }
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }
}
