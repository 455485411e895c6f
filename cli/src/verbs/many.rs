//! Pauses, resumes or cancels many tasks with one request, and shows how far the master has got.

use std::time::{Duration, Instant};

use anyhow::Result;
use berth_model::api::{Steered, Task};
use berth_model::plural;
use reqwest::Method;

use super::list;
use crate::client::{Client, persist};
use crate::output;

/// Up to this many tasks get a line each.
const FEW: usize = 100;
const LOOK_PAUSE: Duration = Duration::from_secs(1);
/// The request is stored, so there is no need to wait for a master that has no leader.
const PATIENCE: Duration = Duration::from_secs(15);

pub type Filter = Vec<(&'static str, String)>;

pub async fn are_many(client: &Client, filter: &Filter) -> Result<bool> {
    let mut query = filter.clone();
    query.extend(list::unfinished().map(|state| ("state", state.to_string())));
    let page = persist(3, async || client.list::<Task>(&[&"tasks"], &query, FEW).await).await?;
    Ok(page.next_cursor.is_some())
}

pub async fn steer(client: &Client, verb: &str, filter: &Filter) -> Result<()> {
    let send = async |dry_run: bool| {
        let request = || client.request(Method::POST, &[&"tasks", &verb]).query(filter).query(&[("dry_run", dry_run)]);
        persist(3, async || client.json::<Steered>(request()).await).await
    };
    let total = send(false).await?.count;
    output::write(format!("{} will {verb}.\n", plural(total, "task")).as_bytes())?;
    let mut pending = total;
    let mut moved_at = Instant::now();
    while pending > 0 {
        if moved_at.elapsed() > PATIENCE {
            output::note("The request is stored, and the master will carry it out for the rest.");
            break;
        }
        tokio::time::sleep(LOOK_PAUSE).await;
        let left = send(true).await?.pending;
        if left < pending {
            pending = left;
            moved_at = Instant::now();
            output::note(format!("{} of {total} done.", total - pending));
        }
    }
    Ok(())
}
