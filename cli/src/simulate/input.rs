//! The tasks and nodes of a simulation, from CSV files or from the master.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use berth_model::api::{Event, Node, State, Task};
use berth_model::{Amount, Bytes, Command, Count, Cpu, PoolSpec, Resources, Seconds, TaskFile, Topology, document};
use berth_planner::scheduler::NodeFacts;
use futures::{StreamExt, TryStreamExt, stream};

use crate::client::Client;
use crate::output;

const HISTORY_TASKS: usize = 20_000;
const MAX_NODES: u32 = 100_000;
/// For a node whose CPU or memory is not given: enough that only GPUs count.
const PLENTY: Amount = Amount { gpus: 0, cpu_millis: 100_000_000, memory_bytes: 1 << 46 };

pub struct Entry {
    /// Names it in messages.
    pub origin: String,
    pub submitted: i64,
    pub length: i64,
    pub user: String,
    pub file: TaskFile,
}

struct Row {
    origin: String,
    cells: HashMap<String, String>,
}

impl Row {
    /// The first of these columns that has a value.
    fn get<T: FromStr<Err: Display>>(&self, names: &[&str]) -> Result<Option<T>> {
        let cell = names.iter().find_map(|name| Some((name, self.cells.get(*name).filter(|cell| !cell.is_empty())?)));
        cell.map(|(name, cell)| cell.parse().map_err(|error| anyhow!("{}, column {name}: {error}", self.origin)))
            .transpose()
    }

    fn resources(&self, gpu_columns: &[&str]) -> Result<Resources> {
        let millicores = self.get::<Count>(&["cpu_milli"])?.map(|it| Cpu(it.0.into()));
        let mebibytes = self.get::<Count>(&["memory_mib"])?.map(|it| Bytes(i64::from(it.0) << 20).capped());
        let memory = self.get(&["memory"])?.or(mebibytes).filter(|memory| memory.0 > 0);
        Ok(Resources {
            gpus: self.get(gpu_columns)?.unwrap_or_default(),
            cpu: self.get(&["cpu"])?.or(millicores),
            memory,
            shm: None,
        })
    }
}

/// Seconds as a bare number, a length such as `2h`, or a date and time.
struct Time(i64);

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.parse::<f64>().ok().filter(|it| (0.0..1e11).contains(it)).map(|it| it.round() as i64);
        let date = || text.parse().or_else(|_| format!("{text}Z").parse()).ok().map(jiff::Timestamp::as_second);
        let seconds = number.or_else(date).or_else(|| text.parse::<Seconds>().ok().map(|it| it.0.into()));
        seconds.map(Self).ok_or_else(|| format!("`{text}` is not a time; write seconds, 90m or 2025-01-31T09:00:00Z"))
    }
}

fn rows(path: &Path) -> Result<Vec<Row>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = document::decode(&bytes).with_context(|| path.display().to_string())?;
    let header = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let delimiter = [b';', b'\t', b','].into_iter().max_by_key(|it| header.bytes().filter(|byte| byte == it).count());
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(b','))
        .trim(csv::Trim::All)
        .flexible(true)
        .from_reader(text.as_bytes());
    let names: Vec<String> = reader.headers()?.iter().map(str::to_lowercase).collect();
    let records = reader.records().filter(|record| !record.as_ref().is_ok_and(|it| it.iter().all(str::is_empty)));
    let rows = records.map(|record| {
        let record = record.with_context(|| path.display().to_string())?;
        let origin = format!("{} line {}", path.display(), record.position().map_or(0, csv::Position::line));
        ensure!(
            record.len() == names.len(),
            "{origin} has {} cells, but the first line names {} columns",
            record.len(),
            names.len()
        );
        Ok(Row { origin, cells: names.iter().cloned().zip(record.iter().map(str::to_owned)).collect() })
    });
    rows.collect()
}

pub fn trace(path: &Path) -> Result<Vec<Entry>> {
    let entry = |row: Row| {
        ensure!(
            ["gpus", "num_gpu"].iter().any(|it| row.cells.contains_key(*it)),
            "{} has no column `gpus`",
            path.display()
        );
        let time = |names: &[&str]| Ok::<_, anyhow::Error>(row.get::<Time>(names)?.map(|time| time.0));
        let submitted =
            time(&["submit", "creation_time"])?.with_context(|| format!("{} has no `submit` time", row.origin))?;
        let started = time(&["scheduled_time"])?.unwrap_or(submitted);
        let length = time(&["duration"])?.or(time(&["deletion_time"])?.map(|end| (end - started).max(0)));
        let file = TaskFile {
            run: Some(Command::Script("true".to_owned())),
            image: Some("none".to_owned()),
            resources: Some(row.resources(&["gpus", "num_gpu"])?),
            replicas: row.get(&["replicas"])?,
            team: row.get(&["team"])?,
            priority: row.get(&["priority"])?,
            preemptible: row.get(&["preemptible"])?,
            time_limit: time(&["time_limit"])?.map(|seconds| Seconds(seconds.try_into().unwrap_or(u32::MAX))),
            topology: Some(Topology { required: row.get(&["required"])?, preferred: row.get(&["preferred"])? }),
            ..TaskFile::default()
        };
        let (length, user) =
            (length.with_context(|| format!("{} has no `duration`", row.origin))?, row.get(&["user"])?);
        Ok(Entry { origin: row.origin, submitted, length, user: user.unwrap_or_default(), file })
    };
    rows(path)?.into_iter().map(entry).collect()
}

/// The pool's tasks that have run and ended, each as long as it was Running.
pub async fn history(client: &Client, pool: &str) -> Result<Vec<Entry>> {
    let query = [("pool", pool), ("state", "Succeeded,Failed,Cancelled")];
    let tasks = client.list::<Task>(&[&"tasks"], &query, HISTORY_TASKS).await?.items;
    if tasks.iter().any(|task| task.spec.is_none()) {
        output::note("warning: other teams' tasks are left out, since only an admin sees their specs");
    }
    let ran = tasks.into_iter().rev().filter(|task| task.started_at.is_some() && task.spec.is_some());
    let entries = stream::iter(ran).map(async |task| {
        let events: Vec<Event> = client.all(&[&"tasks", &task.id, &"events"], &[]).await?;
        let runs = events.windows(2).filter(|pair| pair[0].state == State::Running);
        let length = runs.map(|pair| pair[1].time.as_second() - pair[0].time.as_second()).sum::<i64>().max(1);
        let file: TaskFile = serde_json::from_value(serde_json::json!(task.spec))?;
        let file = TaskFile { secrets: None, volumes: None, checkpoint_from: None, ..file };
        Ok(Entry {
            origin: format!("task {}", task.id),
            submitted: task.created_at.as_second(),
            length,
            user: task.user,
            file,
        })
    });
    entries.buffered(8).try_collect().await
}

/// `domains` are by level name.
fn node(name: String, room: Amount, domains: impl Fn(&str) -> Option<String>, pool: &PoolSpec) -> NodeFacts {
    let per_gpu =
        pool.resources_per_gpu.iter().map(|(name, count)| (name.as_str(), room.gpus.saturating_mul(count.0.into())));
    let room =
        [("cpu", room.cpu_millis), ("memory", room.memory_bytes), ("pods", 110), (&pool.gpu_resource, room.gpus)];
    let labels: BTreeMap<_, _> =
        pool.topology.iter().filter_map(|it| Some((it.label.clone(), domains(&it.name)?))).collect();
    let allocatable = room.into_iter().chain(per_gpu).map(|(name, amount)| (name.to_owned(), amount)).collect();
    NodeFacts { name, labels, allocatable, ..NodeFacts::default() }
}

pub fn nodes_from(given: &str, pool: &PoolSpec) -> Result<Vec<NodeFacts>> {
    if let Some((Ok(count), Ok(gpus))) =
        given.split_once('x').map(|(count, gpus)| (count.parse::<u32>(), gpus.parse::<u16>()))
    {
        if count > MAX_NODES {
            bail!("--nodes: use at most {MAX_NODES} nodes");
        }
        let room = Amount { gpus: gpus.into(), ..PLENTY };
        return Ok((0..count)
            .map(|index| node(format!("node-{index:06}"), room, |_| Some("all".to_owned()), pool))
            .collect());
    }
    let read = |(index, row): (usize, Row)| {
        ensure!(["gpus", "gpu"].iter().any(|it| row.cells.contains_key(*it)), "{given} has no column `gpus`");
        let has = row.resources(&["gpus", "gpu"])?;
        let (cpu, memory) = (has.cpu.or(Some(Cpu(PLENTY.cpu_millis))), has.memory.or(Some(Bytes(PLENTY.memory_bytes))));
        let domain = |level: &str| row.cells.get(&level.to_lowercase()).filter(|cell| !cell.is_empty()).cloned();
        Ok(node(format!("node-{index:06}"), Resources { cpu, memory, ..has }.amount(), domain, pool))
    };
    rows(Path::new(given))?.into_iter().enumerate().map(read).collect()
}

pub async fn nodes_of_pool(client: &Client, name: &str, pool: &PoolSpec) -> Result<Vec<NodeFacts>> {
    client.get::<berth_model::api::Pool>(&[&"pools", &name]).await?;
    let nodes: Vec<Node> = client.all(&[&"nodes"], &[("pool", name.to_owned())]).await?;
    Ok(nodes.into_iter().map(|it| node(it.name, it.capacity, |level| it.topology.get(level).cloned(), pool)).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_spreadsheets_csv_is_read_and_a_short_row_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{feff}Submit;Duration;GPUs\r\n  \r\n5; 90m ;2\r\n;;\r\n").unwrap();
        let [entry] = &super::trace(file.path()).unwrap()[..] else { panic!("not one task") };
        assert_eq!((entry.submitted, entry.length, entry.file.resources.unwrap().gpus.0), (5, 5400, 2));
        std::fs::write(&file, "submit,duration,gpus\n1,2\n").unwrap();
        assert!(super::trace(file.path()).err().unwrap().to_string().contains("line 2 has 2 cells"));
    }
}
