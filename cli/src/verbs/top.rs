//! `berth top`, and the sentence that sums up a task's use.

use std::time::Duration;

use anyhow::Result;
use berth_model::api::{Experiment, RankUse, ResourceUse, State, Task};
use berth_model::{Bytes, Cpu, Resources, plural};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::work::Work;
use crate::client::{Client, persist};
use crate::live;
use crate::output::{self, Output, or_empty};

const WATCH_PAUSE: Duration = Duration::from_secs(2);
const TRIALS_SHOWN: usize = 50;
const HEADER: [&str; 8] = ["RANK", "NODE", "CPU", "MEMORY", "PEAK", "GPU", "GPU MEMORY", "SAMPLED"];

#[derive(clap::Args)]
pub struct Args {
    /// A task, or an experiment for its running trials
    id: i64,
    /// Go on until the task has ended
    #[arg(short, long)]
    follow: bool,
}

pub async fn main(client: &Client, output: Output, Args { id, follow }: Args) -> Result<()> {
    let tries = if follow { usize::MAX } else { 1 };
    let work = persist(tries, async || Work::any(client, id).await).await?;
    let look = async || match work {
        Work::Task(_) | Work::Pipeline(_) => look_at_task(client, id).await,
        Work::Experiment(_) => look_at_trials(client, id).await,
    };
    loop {
        let Sight { figures, text, has_ended } = persist(tries, look).await?;
        if !follow || has_ended {
            live::show(Vec::new());
            return output.show(&figures, |_| text);
        }
        if live::is_possible() && !output.json {
            live::show(text.lines().map(str::to_owned).collect());
        } else {
            output.show(&figures, |_| text)?;
        }
        tokio::time::sleep(WATCH_PAUSE).await;
    }
}

struct Sight {
    figures: Value,
    text: String,
    has_ended: bool,
}

async fn look_at_task(client: &Client, id: i64) -> Result<Sight> {
    let task: Task = client.get(&[&"tasks", &id]).await?;
    let used: ResourceUse = client.get(&[&"tasks", &id, &"resources"]).await?;
    Ok(Sight { text: describe(&task, &used), figures: json!(used), has_ended: task.state.is_final() })
}

async fn look_at_trials(client: &Client, id: i64) -> Result<Sight> {
    let experiment: Experiment = client.get(&[&"experiments", &id]).await?;
    let query = [("experiment", id.to_string()), ("state", State::Running.to_string())];
    let running: Vec<Task> = client.list(&[&"tasks"], &query, TRIALS_SHOWN).await?.items;
    let mut rows = vec![["TASK"].into_iter().chain(HEADER).map(String::from).collect()];
    let mut items = Vec::new();
    for trial in running.iter().rev() {
        let used: ResourceUse = client.get(&[&"tasks", &trial.id, &"resources"]).await?;
        rows.extend(used.ranks.iter().map(|rank| [trial.id.to_string()].into_iter().chain(row(rank, trial)).collect()));
        items.push(json!({"task": trial.id, "use": used}));
    }
    let running = plural(experiment.counts.running, "trial");
    let text = format!("{}\n\nExperiment {id} is {}, with {running} running.", output::columns(rows), experiment.state);
    Ok(Sight { text, figures: json!({"items": items}), has_ended: experiment.state.is_final() })
}

/// For the end of other output, which a failure to get it must not spoil.
pub async fn summary_of(client: &Client, task: &Task) -> Option<String> {
    let asked = largest_request(task.spec.as_ref()?);
    summary(asked, &client.get(&[&"tasks", &task.id, &"resources"]).await.ok()?)
}

fn describe(task: &Task, used: &ResourceUse) -> String {
    let asked = task.spec.as_ref().map(largest_request).unwrap_or_default();
    let Some(summary) = summary(asked, used) else {
        return format!(
            "Task {} is {}, and has no samples. A pod sends its first after a second.",
            task.id, task.state
        );
    };
    let table = output::table(HEADER, used.ranks.iter().map(|rank| row(rank, task)));
    format!("{table}\n\nTask {} is {}. {summary}", task.id, task.state)
}

/// The summary gives the highest peak of any rank, which only the largest request can be held against.
fn largest_request(spec: &berth_model::TaskSpec) -> Resources {
    spec.pod_sets().iter().map(|pods| pods.resources).max_by_key(|it| (it.memory, it.cpu)).unwrap_or_default()
}

fn row(rank: &RankUse, task: &Task) -> [String; 8] {
    let asked = task.spec.as_ref().map(|spec| spec.resources_of(rank.rank)).unwrap_or_default();
    // A missing figure must not look like an idle one.
    let or_dash = |figure: Option<String>| figure.unwrap_or("-".to_owned());
    let of = |whole: Option<String>| or_empty(whole.map(|whole| format!("/{whole}")));
    let cores_asked = of(asked.cpu.map(|cpu| cpu.to_string()));
    let memory_asked = of(asked.memory.map(Bytes::rounded));
    [
        rank.rank.to_string(),
        or_empty(rank.node.as_ref()),
        or_dash(rank.latest.cpu.map(|cores| format!("{cores:.2}{cores_asked}"))),
        or_dash(rank.latest.memory.map(|bytes| size(bytes) + &memory_asked)),
        or_dash(rank.peak_memory.map(size)),
        or_dash(rank.latest.gpu.map(|percent| format!("{percent:.0}%"))),
        or_dash(rank.latest.gpu_memory.map(size)),
        or_dash(rank.sampled_at.map(|time| format!("{} ago", output::between(time, Timestamp::now())))),
    ]
}

fn size(bytes: i64) -> String {
    Bytes(bytes).rounded()
}

/// None if nothing was sampled.
fn summary(asked: Resources, used: &ResourceUse) -> Option<String> {
    let of = |whole: Option<String>| or_empty(whole.map(|whole| format!(" of {whole} asked")));
    let memory =
        used.peak_memory.map(|peak| format!("Peak memory {}{}.", size(peak), of(asked.memory.map(Bytes::rounded))));
    let cores_asked = of(asked.cpu.as_ref().map(Cpu::to_string));
    let cpu = used.mean_cpu.map(|cores| format!("Mean CPU use {cores:.2} cores{cores_asked}."));
    let gpu = used.mean_gpu.map(|percent| format!("Mean GPU use {percent:.0}%."));
    let mut sentences: Vec<String> = [memory, cpu, gpu].into_iter().flatten().collect();
    if sentences.is_empty() {
        return None;
    }
    if asked.gpus.0 > 0 && used.mean_gpu.is_none() {
        sentences.push("GPU use was not measured.".to_owned());
    }
    Some(sentences.join(" "))
}
