//! Tasks and experiments share their ids, so a verb takes either.

use std::fmt;

use anyhow::{Result, ensure};
use berth_model::api::{Experiment, State, Task};

use crate::client::{Client, Failure};

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Task(i64),
    Experiment(i64),
}

impl Work {
    /// An id of nothing is taken for a task's, of which the next request tells the truth.
    pub async fn of(client: &Client, id: i64) -> Self {
        Self::try_of(client, id).await.unwrap_or(Self::Task(id))
    }

    /// The same, but it fails while the master is away.
    pub async fn try_of(client: &Client, id: i64) -> Result<Self> {
        match client.get::<Experiment>(&[&"experiments", &id]).await {
            Ok(_) => Ok(Self::Experiment(id)),
            Err(error) if Failure::is_passing(&error) => Err(error),
            Err(_) => Ok(Self::Task(id)),
        }
    }

    pub fn id(self) -> i64 {
        let (Self::Task(id) | Self::Experiment(id)) = self;
        id
    }

    /// The first part of its paths in the API.
    pub fn route(self) -> &'static str {
        match self {
            Self::Task(_) => "tasks",
            Self::Experiment(_) => "experiments",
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
        }
    }
}
