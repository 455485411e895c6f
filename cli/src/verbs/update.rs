//! `berth update` and `berth priority`.

use anyhow::{Context, Result, ensure};
use berth_model::api::Update;
use berth_model::{Count, Invalid, document};
use reqwest::Method;
use serde_json::{Map, Value, json};

use super::work::Work;
use crate::client::Client;
use crate::client::source::complaint;
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A task, an experiment, an array or one step of a pipeline
    id: i64,
    /// A field to change: name, labels.KEY, priority, time_limit, grace_period, sealed, max_trials,
    /// max_concurrent_trials or max_running. The value null removes a label or a time limit.
    ///
    /// The name and labels may always change. `priority`, `time_limit` and `grace_period` may change until the work
    /// ends or is cancelled. The numbers of trials may change while the work is under way, or after it has succeeded.
    /// `sealed` may change while no unfinished work uses the folder, other than as an input.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Its new name
    #[arg(long)]
    name: Option<String>,
    /// Such as 8h.
    ///
    /// `null` gives the pool's default, or else no limit. A running task that is already past its new limit fails.
    ///
    /// The scheduler may have reserved the task's room for another task, counting on the earlier limit. Your task is
    /// then preempted at that earlier limit, even with `preemptible: false`, and gets the rest of its time later.
    /// `berth show` warns of this.
    #[arg(long)]
    time_limit: Option<String>,
    /// A label to add; may be repeated
    #[arg(short, long, value_name = "KEY=VALUE")]
    label: Vec<String>,
}

pub async fn main(client: &Client, output: Output, Args { id, set, name, time_limit, label }: Args) -> Result<()> {
    let mut assignments: Vec<String> = label.iter().map(|label| format!("labels.{label}")).collect();
    assignments.extend(name.map(|name| format!("name={name}")));
    assignments.extend(time_limit.map(|limit| format!("time_limit={limit}")));
    assignments.extend(set);
    ensure!(!assignments.is_empty(), "say what to change, as in `berth update {id} --set time_limit=8h`");
    apply(client, output, id, &parse(&assignments)?, &format!("now has {}", assignments.join(", "))).await
}

pub async fn set_priority(client: &Client, output: Output, id: i64, priority: u32) -> Result<()> {
    let update = Update { priority: Some(Count(priority)), ..Update::default() };
    apply(client, output, id, &update, &format!("has priority {priority}")).await
}

async fn apply(client: &Client, output: Output, id: i64, update: &Update, outcome: &str) -> Result<()> {
    let work = Work::of(client, id).await;
    let answer = client.json::<Value>(client.request(Method::PATCH, &[&work.route(), &id]).json(update)).await;
    let answer = answer.map_err(|error| complaint(&error).map_or(error, Into::into))?;
    output::warn(&serde_json::from_value::<Vec<String>>(answer["warnings"].clone()).unwrap_or_default());
    output.show(&answer, |_| format!("{work} {outcome}."))
}

fn parse(assignments: &[String]) -> Result<Update> {
    let mut fields = Map::new();
    let mut labels = Map::new();
    for assignment in assignments {
        let malformed = || format!("`{assignment}` is not KEY=VALUE, such as time_limit=8h");
        let (key, text) = assignment.split_once('=').with_context(malformed)?;
        let value = if text == "null" { Value::Null } else { json!(text) };
        // A searcher's and an array's fields may be named as in the experiment's file.
        match key.strip_prefix("labels.") {
            Some(label) => labels.insert(label.to_owned(), value),
            None => fields.insert(key.trim_start_matches("searcher.").trim_start_matches("array.").to_owned(), value),
        };
    }
    fields.entry("labels").or_insert(labels.into());
    Ok(document::parse(&json!(fields).to_string()).map_err(|invalid| Invalid { line: None, ..invalid })?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn assignments_become_an_update() {
        let typed = [
            "name=007",
            "labels.a.b=1.0",
            "labels.old=null",
            "time_limit=null",
            "searcher.max_trials=9",
            "sealed=true",
        ];
        let expected = json!({"name": "007", "labels": {"a.b": "1.0", "old": null}, "time_limit": null, "sealed": true, "max_trials": 9});
        assert_eq!(json!(parse(&typed.map(String::from)).unwrap()), expected);
        for wrong in ["image=x", "time_limit", "max_trials=many"] {
            assert!(parse(&[wrong.to_owned()]).is_err(), "{wrong}");
        }
    }
}
