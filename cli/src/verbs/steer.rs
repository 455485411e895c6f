//! `berth pause`, `resume`, `cancel` and `wait`.

use anyhow::{Result, bail};
use berth_model::api::{Experiment, Page, Pipeline, State, Task};
use berth_model::plural;
use futures::{StreamExt, TryStreamExt, stream};
use reqwest::Method;
use serde::Serialize;

use super::many::{self, Filter};
use super::phrases::headline;
use super::work::Work;
use super::{experiment, follow, list, pipeline};
use crate::client::{Client, persist};
use crate::exit::{OTHER_FAILURE, exit_code};
use crate::output::{self, Output};

const CONCURRENT_REQUESTS: usize = 8;

#[derive(clap::Args)]
pub struct Selection {
    /// Tasks, experiments or pipelines
    #[arg(required_unless_present = "label", value_name = "ID")]
    ids: Vec<i64>,
    /// Your own tasks with this label.
    ///
    /// If over 100 match, `pause`, `resume` and `cancel` make one request for them all, and show the progress. With
    /// `--json` they make one request for each task.
    #[arg(short, long, value_name = "KEY[=VALUE]")]
    label: Vec<String>,
    /// With --label: this user's tasks in place of your own
    #[arg(long, requires = "label")]
    user: Option<String>,
}

impl Selection {
    /// What the ids name, and then the tasks that a label finds, the oldest first.
    async fn work(&self, client: &Client, with_finished: bool) -> Result<Vec<Work>> {
        let named = stream::iter(&self.ids).map(|id| Work::any(client, *id)).buffered(CONCURRENT_REQUESTS);
        let named: Vec<Work> = named.try_collect().await?;
        if self.label.is_empty() {
            return Ok(named);
        }
        let mut query = self.filter(client).await?;
        query.extend(list::unfinished().filter(|_| !with_finished).map(|state| ("state", state.to_string())));
        let found: Vec<Task> = client.all(&[&"tasks"], &query).await?;
        Ok(named.into_iter().chain(found.iter().rev().map(|task| Work::Task(task.id))).collect())
    }

    /// For the labels. It fails if no task has them.
    async fn filter(&self, client: &Client) -> Result<Filter> {
        let own = client.get::<berth_model::api::Info>(&[&"info"]).await?.user.name;
        let user = self.user.clone().unwrap_or(own);
        let labels = self.label.iter().map(|label| ("label", label.clone()));
        let filter: Filter = labels.chain([("user", user.clone())]).collect();
        if client.list::<Task>(&[&"tasks"], &filter, 1).await?.items.is_empty() {
            bail!("no task of {user} has the label {}", self.label.join(" and "));
        }
        Ok(filter)
    }

    /// One entry if one id was given, and else a list.
    fn show(&self, output: Output, items: Vec<Standing>, line: impl Fn(&Standing) -> String) -> Result<()> {
        let lines = items.iter().map(line).collect::<Vec<_>>().join("\n");
        match &items[..] {
            [only] if self.ids.len() == 1 && self.label.is_empty() => output.show(only, |_| lines),
            [] if !output.json => Ok(()),
            _ => output.show(&Page { items, next_cursor: None }, |_| lines),
        }
    }
}

/// The master's answer about some work.
#[derive(Serialize)]
#[serde(untagged)]
enum Standing {
    Task(Box<Task>),
    Experiment(Box<Experiment>),
    Pipeline(Box<Pipeline>),
}

impl Standing {
    fn work(&self) -> Work {
        match self {
            Self::Task(task) => Work::Task(task.id),
            Self::Experiment(experiment) => Work::Experiment(experiment.id),
            Self::Pipeline(pipeline) => Work::Pipeline(pipeline.id),
        }
    }

    fn state(&self) -> State {
        match self {
            Self::Task(task) => task.state,
            Self::Experiment(experiment) => experiment.state,
            Self::Pipeline(pipeline) => pipeline.state,
        }
    }

    fn exit_code(&self) -> u8 {
        match self {
            Self::Task(task) => exit_code(task.state, task.exit_code),
            _ => exit_code(self.state(), None),
        }
    }

    fn headline(&self) -> String {
        match self {
            Self::Task(task) => headline(task.state, &task.reason, &task.message),
            Self::Experiment(it) => headline(it.state, &it.reason, &it.message),
            Self::Pipeline(it) => headline(it.state, &it.reason, &it.message),
        }
    }
}

/// Goes on past a refusal, and fails at the end if there was one.
pub async fn steer(client: &Client, output: Output, verb: &str, mut selection: Selection) -> Result<()> {
    // Programs get the answer about each task, however many there are.
    if !selection.label.is_empty() && !output.json {
        let filter = persist(3, async || selection.filter(client).await).await?;
        if many::are_many(client, &filter).await? {
            many::steer(client, verb, &filter).await?;
            selection.label.clear();
        }
    }
    let send_once = async |work: Work| {
        let request = client.request(Method::POST, &[&work.route(), &work.id(), &verb]);
        Ok(match work {
            Work::Task(_) => Standing::Task(client.json(request).await?),
            Work::Experiment(_) => Standing::Experiment(client.json(request).await?),
            Work::Pipeline(_) => Standing::Pipeline(client.json(request).await?),
        })
    };
    let send = async |work: Work| persist(3, async || send_once(work).await).await;
    let selected = persist(3, async || selection.work(client, false).await).await?;
    let answers: Vec<Result<Standing>> = stream::iter(selected).map(send).buffered(CONCURRENT_REQUESTS).collect().await;
    let (mut steered, mut errors) = (Vec::new(), Vec::new());
    for answer in answers {
        match answer {
            Ok(standing) => steered.push(standing),
            Err(error) => errors.push(error.to_string()),
        }
    }
    selection.show(output, steered, |it| match it.state().is_final() {
        true => format!("{} has ended; it is {}.", it.work(), it.state()),
        false => format!("{} will {verb}.", it.work()),
    })?;
    match &errors[..] {
        [] => Ok(()),
        [error] => bail!("{error}"),
        _ => bail!("{} could not {verb}:\n{}", plural(errors.len(), "task"), errors.join("\n")),
    }
}

pub async fn wait(client: &Client, output: Output, selection: Selection) -> Result<u8> {
    let selected = persist(usize::MAX, async || selection.work(client, true).await).await?;
    match selected[..] {
        [Work::Experiment(id)] => return experiment::attach(client, output, id).await,
        [Work::Pipeline(id)] => return pipeline::attach(client, output, id).await,
        _ => {}
    }
    let mut ended = Vec::new();
    for work in selected {
        tokio::select! {
            standing = end_of(client, work) => ended.push(standing?),
            _ = tokio::signal::ctrl_c() => {
                output::note("\nStopped waiting; the tasks go on.");
                return Ok(OTHER_FAILURE);
            }
        }
    }
    let code = ended.iter().map(Standing::exit_code).find(|code| *code != 0);
    selection.show(output, ended, |it| format!("{}: {}", it.work(), it.headline()))?;
    Ok(code.unwrap_or(0))
}

/// Prints to standard error alone.
pub async fn wait_quietly(client: &Client, id: i64) -> Result<u8> {
    let work = persist(usize::MAX, async || Work::any(client, id).await).await?;
    let standing = end_of(client, work).await?;
    output::note(format!("{work}: {}", standing.headline()));
    Ok(standing.exit_code())
}

/// A paused task would otherwise keep its user waiting without a word.
async fn end_of(client: &Client, work: Work) -> Result<Standing> {
    let id = match work {
        Work::Task(id) => id,
        Work::Experiment(id) => return Ok(Standing::Experiment(experiment::narrate(client, id).await?.into())),
        Work::Pipeline(id) => return Ok(Standing::Pipeline(pipeline::narrate(client, id).await?.into())),
    };
    let mut was_paused = false;
    follow::poll(async || {
        let task: Task = client.get(&[&"tasks", &id]).await?;
        let is_paused = task.state == State::Paused;
        if is_paused && !was_paused {
            output::note(format!("Task {id} is paused, and will not end until `berth resume {id}` or a cancel."));
        }
        was_paused = is_paused;
        Ok(task.state.is_final().then(|| Standing::Task(task.into())))
    })
    .await
}
