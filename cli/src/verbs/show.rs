//! `berth show` and `berth why`.

use anyhow::Result;
use berth_model::api::{Allocation, Event, Experiment, State, Task};
use berth_model::{Command, PodSet, Role, Seconds, TaskSpec, excerpt, plural};

use super::phrases::{dashboard_link, headline, place, prerequisites};
use super::work::Work;
use crate::client::Client;
use crate::output::{self, Output, clock, or_empty};

const EVENTS_SHOWN: usize = 20;
const COMMAND_LINES_SHOWN: usize = 6;
const TRIALS_EXPLAINED: usize = 200;

pub async fn show(client: &Client, output: Output, id: i64) -> Result<()> {
    match Work::any(client, id).await? {
        Work::Experiment(_) => return super::experiment::show(client, output, id).await,
        Work::Pipeline(_) => return super::pipeline::show(client, output, id).await,
        Work::Task(_) => {}
    }
    let task: Task = client.get(&[&"tasks", &id]).await?;
    let events: Vec<Event> = client.all(&[&"tasks", &id, &"events"], &[]).await?;
    let attempts: Vec<Allocation> = client.all(&[&"allocations"], &[("task", id.to_string())]).await?;
    let used = super::top::summary_of(client, &task).await;
    let metrics = super::metrics::latest_of(client, id).await;
    let link = dashboard_link(client, Work::Task(id));
    output.show(&task, |task| {
        let events = events[events.len().saturating_sub(EVENTS_SHOWN)..].iter();
        let history =
            events.map(|it| [clock(it.time), or_empty(it.attempt), headline(it.state, &it.reason, &it.message)]);
        let parts = [
            summary(task, used, metrics, link),
            ranks(&attempts),
            output::table(["TIME", "ATTEMPT", "EVENT"], history),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    })
}

fn summary(task: &Task, used: Option<String>, metrics: Option<String>, link: String) -> String {
    let spec = task.spec.as_ref();
    output::fields([
        ("Task", format!("{} ({})", task.id, task.name)),
        ("State", format!("{} ({})", task.state, task.reason)),
        ("Message", task.message.clone()),
        ("Warning", task.warnings.join("\n")),
        ("Queue", place(task)),
        ("Exit code", or_empty(task.exit_code)),
        ("Owner", format!("{}, team {}", task.user, task.team)),
        ("Pool", pool(task)),
        ("Cluster", or_empty(task.allocation.as_ref().map(|it| &it.cluster).filter(|cluster| !cluster.is_own()))),
        ("Experiment", or_empty(task.experiment)),
        ("Index", or_empty(task.index)),
        ("After", or_empty(spec.map(|spec| prerequisites(&spec.prerequisites)))),
        ("Hyperparameters", or_empty(task.hparams.as_ref().map(|it| serde_json::json!(it)))),
        ("Command", or_empty(spec.map(command))),
        ("Git", or_empty(spec.and_then(|spec| spec.git.as_ref()))),
        ("Image", or_empty(spec.map(images))),
        ("Resources", or_empty(spec.map(resources))),
        ("Use", or_empty(used)),
        ("Metrics", or_empty(metrics)),
        ("Time", time(task)),
        ("Restarts", or_empty(spec.map(|spec| format!("{} of {}", task.restarts, spec.max_restarts)))),
        ("Job", or_empty(task.allocation.as_ref().map(|it| format!("{}/{}", it.namespace, it.job_name)))),
        ("Checkpoints", or_empty(task.checkpoint_dir.as_ref()) + if task.sealed { " (sealed)" } else { "" }),
        ("Continues", or_empty(spec.and_then(|spec| spec.checkpoint_from).map(|id| format!("from task {id}")))),
        ("Submitted", clock(task.created_at)),
        ("Started", or_empty(task.started_at.map(clock))),
        ("Finished", or_empty(task.finished_at.map(clock))),
        ("Dashboard", link),
    ])
}

fn pool(task: &Task) -> String {
    let names: Vec<&str> = task.pools.iter().map(|pool| pool.name.as_str()).collect();
    match &task.allocation {
        _ if names.is_empty() => task.pool.clone(),
        Some(_) => format!("{}, of {}", task.pool, names.join(", ")),
        None => names.join(" or "),
    }
}

/// Each role's, if it has roles. A long script is cut short.
fn command(spec: &TaskSpec) -> String {
    let quoted = |word: &String| match word.chars().all(|c| c.is_alphanumeric() || "-_./=:,+@".contains(c)) {
        true if !word.is_empty() => word.clone(),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    };
    let of_role = |role: Role| {
        let text = match &role.run {
            Command::Script(script) => script.trim_end().to_owned(),
            Command::Argv(words) => words.iter().map(quoted).collect::<Vec<_>>().join(" "),
        };
        let mut lines: Vec<String> = text.lines().take(COMMAND_LINES_SHOWN).map(|line| excerpt(line, 200)).collect();
        lines.extend(text.lines().nth(COMMAND_LINES_SHOWN).map(|_| "…".to_owned()));
        if spec.roles.is_empty() { lines.join("\n") } else { format!("{}: {}", role.name, lines.join("\n")) }
    };
    spec.all_roles().into_iter().map(of_role).collect::<Vec<_>>().join("\n")
}

fn time(task: &Task) -> String {
    let used = Seconds::roughly(task.seconds_used);
    match task.seconds_left {
        Some(left) => format!("{used} used, {} left", Seconds::roughly(left)),
        None if task.started_at.is_some() => format!("{used} used"),
        None => String::new(),
    }
}

fn resources(spec: &TaskSpec) -> String {
    let describe = |pods: &PodSet<'_>| {
        let amount = pods.resources.amount();
        let asked = berth_model::Dimension::ALL.into_iter().filter(|dimension| amount.get(*dimension) > 0);
        let each: Vec<String> = asked.map(|dimension| dimension.words(amount.get(dimension))).collect();
        let each = if each.is_empty() { String::new() } else { format!(" with {}", each.join(", ")) };
        format!("{}{each}", plural(pods.count, "pod"))
    };
    spec.pod_sets().iter().map(describe).collect::<Vec<_>>().join("; ")
}

fn images(spec: &TaskSpec) -> String {
    let mut images: Vec<&str> = spec.pod_sets().iter().map(|pods| pods.image).collect();
    images.dedup();
    images.join("; ")
}

fn ranks(attempts: &[Allocation]) -> String {
    let pods = attempts.iter().rev().flat_map(|attempt| attempt.pods.iter().map(move |pod| (attempt.attempt, pod)));
    let rows: Vec<_> = pods
        .map(|(attempt, pod)| {
            let (node, code, reason) =
                (or_empty(pod.node.as_ref()), or_empty(pod.exit_code), or_empty(pod.reason.as_ref()));
            [attempt.to_string(), pod.rank.to_string(), pod.role.clone(), node, pod.state.to_string(), code, reason]
        })
        .collect();
    if rows.is_empty() {
        String::new()
    } else {
        output::table(["ATTEMPT", "RANK", "ROLE", "NODE", "STATE", "EXIT", "REASON"], rows)
    }
}

pub async fn why(client: &Client, output: Output, id: i64) -> Result<()> {
    match Work::any(client, id).await? {
        Work::Task(_) => output.show(&client.get::<Task>(&[&"tasks", &id]).await?, explain),
        Work::Experiment(_) => why_experiment(client, output, id).await,
        Work::Pipeline(_) => super::pipeline::show(client, output, id).await,
    }
}

fn explain(task: &Task) -> String {
    let warnings: String = task.warnings.iter().map(|warning| format!("\n{warning}")).collect();
    format!("Task {} is {} ({}). {}{warnings}", task.id, task.state, task.reason, outlook(task))
}

/// Also explains its oldest waiting trial, and each that has a warning.
async fn why_experiment(client: &Client, output: Output, id: i64) -> Result<()> {
    let experiment: Experiment = client.get(&[&"experiments", &id]).await?;
    let mut query = vec![("experiment", id.to_string())];
    query.extend(super::list::unfinished().map(|state| ("state", state.to_string())));
    let trials: Vec<Task> = client.list(&[&"tasks"], &query, TRIALS_EXPLAINED).await?.items;
    let waiting = trials.iter().rev().find(|trial| trial.state == State::Queued);
    let troubled = trials.iter().rev().filter(|trial| trial.state != State::Queued && !trial.warnings.is_empty());
    output.show(&experiment, |it| {
        let own = format!("Experiment {id} is {} ({}). {}", it.state, it.reason, it.message);
        [own].into_iter().chain(waiting.into_iter().chain(troubled).map(explain)).collect::<Vec<_>>().join("\n")
    })
}

pub fn outlook(task: &Task) -> String {
    let mut message = task.message.clone();
    for pool in &task.pools {
        message = message.replace(&format!("In {}: ", pool.name), &format!("\n  In {}: ", pool.name));
    }
    let message = message.replace(" \n  In ", "\n  In ");
    format!("{message}\n{}", place(task)).trim_end().to_owned()
}
