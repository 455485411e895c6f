//! Tasks, experiments and pipelines share their ids, so a verb takes any.

use std::fmt;

use anyhow::{Result, ensure};
use berth_model::api::{State, Task};
use serde::de::IgnoredAny;

use crate::client::{Client, Failure};

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Task(i64),
    Experiment(i64),
    Pipeline(i64),
}

impl Work {
    /// For a verb that takes no pipeline. Any other id is taken for a task's, of which the next request tells the truth.
    pub async fn of(client: &Client, id: i64) -> Self {
        match Self::any(client, id).await {
            Ok(Self::Experiment(_)) => Self::Experiment(id),
            _ => Self::Task(id),
        }
    }

    /// It fails only while the master is away.
    pub async fn any(client: &Client, id: i64) -> Result<Self> {
        for work in [Self::Task(id), Self::Experiment(id), Self::Pipeline(id)] {
            match client.get::<IgnoredAny>(&[&work.route(), &id]).await {
                Ok(_) => return Ok(work),
                Err(error) if Failure::is_passing(&error) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(Self::Task(id))
    }

    pub fn id(self) -> i64 {
        let (Self::Task(id) | Self::Experiment(id) | Self::Pipeline(id)) = self;
        id
    }

    /// The first part of its paths in the API.
    pub fn route(self) -> &'static str {
        match self {
            Self::Task(_) => "tasks",
            Self::Experiment(_) => "experiments",
            Self::Pipeline(_) => "pipelines",
        }
    }

    /// The task itself, or the experiment's trials that have running pods, the oldest first.
    pub async fn running_tasks(self, client: &Client) -> Result<Vec<i64>> {
        let Self::Experiment(id) = self else { return Ok(vec![self.id()]) };
        let query = [("experiment", id.to_string()), ("state", format!("{},{}", State::Running, State::Stopping))];
        let trials: Vec<Task> = client.all(&[&"tasks"], &query).await?;
        ensure!(!trials.is_empty(), "no trial of experiment {id} is running; `berth why {id}` says why");
        Ok(trials.iter().rev().map(|trial| trial.id).collect())
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Task(id) => write!(f, "Task {id}"),
            Self::Experiment(id) => write!(f, "Experiment {id}"),
            Self::Pipeline(id) => write!(f, "Pipeline {id}"),
        }
    }
}
