//! `berth usage`.

use anyhow::Result;
use berth_model::api::{Grouping, Page, Usage, usage_table, usage_table_with_use};
use reqwest::Method;

use crate::client::Client;
use crate::output::{self, Output};

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// Any of user, team, pool, cluster, day and one label:KEY.
    ///
    /// Days and months are in UTC. To group by a label, you must filter by your own team or user.
    #[arg(long, alias = "by", value_delimiter = ',', default_value = "team,user", value_name = "GROUPS")]
    #[serde(skip)]
    group_by: Vec<Grouping>,
    /// A day in UTC, or a time. Default: the start of this month
    #[arg(long)]
    from: Option<String>,
    /// Not itself included. Default: now
    #[arg(long)]
    to: Option<String>,
    /// Only this user's use
    #[arg(long)]
    user: Option<String>,
    /// Only this team's use
    #[arg(long)]
    team: Option<String>,
    /// Only this pool's use
    #[arg(long)]
    pool: Option<String>,
    /// Only this cluster's use
    #[arg(long)]
    cluster: Option<String>,
    /// Print CSV.
    ///
    /// Text that a spreadsheet would take for a formula gets a leading `'`.
    #[arg(long)]
    #[serde(skip)]
    csv: bool,
    /// Give the CSV the GPU-hours that were measured and used too.
    ///
    /// `gpu_hours` is what was held. `gpu_hours_measured` is the part of that in which the agent could sample the GPUs.
    /// `gpu_hours_used` is the measured hours, times each pod's mean use.
    #[arg(long)]
    #[serde(skip)]
    used: bool,
}

pub async fn main(client: &Client, output: Output, args: Args) -> Result<()> {
    let groups: Vec<_> = args.group_by.iter().map(|group| ("group_by", group.to_string())).collect();
    let page: Page<Usage> = client.json(client.request(Method::GET, &[&"usage"]).query(&args).query(&groups)).await?;
    if args.csv {
        let table = if args.used { usage_table_with_use } else { usage_table };
        return output::write(&berth_model::to_csv(table(&args.group_by, &page.items, 6)));
    }
    output.show(&page, |page| {
        let mut rows = usage_table_with_use(&args.group_by, &page.items, 2);
        rows.iter_mut()
            .take(1)
            .flatten()
            .for_each(|name| *name = name.to_uppercase().replace("_HOURS", "-HOURS").replace("-HOURS_", "-HOURS-"));
        if page.items.is_empty() { "No pod held anything in this period.".to_owned() } else { output::columns(rows) }
    })
}
