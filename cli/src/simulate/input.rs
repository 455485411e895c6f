//! The tasks and nodes of a simulation, from CSV files or from the master.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use berth_model::api::{Event, Node, State, Task};
use berth_model::{Amount, Bytes, Command, Count, Cpu, PoolSpec, Resources, Seconds, TaskFile, Topology};
use berth_planner::scheduler::NodeFacts;
use futures::{StreamExt, TryStreamExt, stream};

use super::sacct;
use super::table::{Row, rows};
use crate::client::Client;
use crate::output;

const HISTORY_TASKS: usize = 20_000;
const TASK_GPUS: [&str; 2] = ["gpus", "num_gpu"];
const NODE_GPUS: [&str; 2] = ["gpus", "gpu"];
const MAX_NODES: u32 = 100_000;
/// For a node whose CPU or memory is not given: enough that only GPUs count.
const PLENTY: Amount = Amount { gpus: 0, cpu_millis: 100_000_000, memory_bytes: 1 << 46 };

#[derive(Clone)]
pub struct Entry {
    /// Names it in messages.
    pub origin: String,
    pub submitted: i64,
    pub length: i64,
    pub user: String,
    pub file: TaskFile,
    /// For a job that Slurm has run.
    pub slurms_wait: Option<i64>,
    pub habits: Habits,
}

/// What only a trace can say of a task, in seconds.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    pub checkpoint_every: Option<i64>,
    /// Its GPUs are idle for the rest of its length.
    pub idle_after: Option<i64>,
}

fn resources(row: &Row, gpu_columns: &[&str]) -> Result<Resources> {
    let millicores = row.get::<Count>(&["cpu_milli"])?.map(|it| Cpu(it.0.into()));
    let mebibytes = row.get::<Count>(&["memory_mib"])?.map(|it| Bytes(i64::from(it.0) << 20).capped());
    Ok(Resources {
        gpus: row.get(gpu_columns)?.unwrap_or_default(),
        cpu: row.get(&["cpu"])?.or(millicores),
        memory: row.get(&["memory"])?.or(mebibytes).filter(|memory| memory.0 > 0),
        ..Resources::default()
    })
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

/// `partition` picks among the jobs in the output of `sacct`.
pub fn trace(path: &Path, partition: Option<&str>) -> Result<Vec<Entry>> {
    let rows = rows(path, &[TASK_GPUS, sacct::ID_COLUMNS].concat())?;
    if rows.first().is_some_and(|row| !TASK_GPUS.iter().any(|column| row.has_column(column))) {
        return sacct::entries(rows, partition);
    }
    ensure!(partition.is_none(), "--partition is only for the output of sacct");
    let entry = |row: Row| {
        let time = |names: &[&str]| Ok::<_, anyhow::Error>(row.get::<Time>(names)?.map(|time| time.0));
        let submitted =
            time(&["submit", "creation_time"])?.with_context(|| format!("{} has no `submit` time", row.origin))?;
        let started = time(&["scheduled_time"])?.unwrap_or(submitted);
        let length = time(&["duration"])?.or(time(&["deletion_time"])?.map(|end| (end - started).max(0)));
        let length_in = |column: &str| {
            Ok::<_, anyhow::Error>(time(&[column])?.map(|it| Seconds(it.try_into().unwrap_or(u32::MAX))))
        };
        let checkpoint_every = time(&["checkpoint_every"])?.filter(|gap| *gap > 0);
        let habits = Habits { checkpoint_every, idle_after: time(&["idle_after"])? };
        let file = TaskFile {
            run: Some(Command::Script("true".to_owned())),
            image: Some("none".to_owned()),
            resources: Some(resources(&row, &TASK_GPUS)?),
            replicas: row.get(&["replicas"])?,
            team: row.text(&["team"]),
            priority: row.get(&["priority"])?,
            preemptible: row.get(&["preemptible"])?,
            time_limit: length_in("time_limit")?,
            slice: length_in("slice")?,
            topology: Some(Topology { required: row.text(&["required"]), preferred: row.text(&["preferred"]) }),
            ..TaskFile::default()
        };
        let (length, user) =
            (length.with_context(|| format!("{} has no `duration`", row.origin))?, row.text(&["user"]));
        Ok(Entry {
            origin: row.origin,
            submitted,
            length,
            user: user.unwrap_or_default(),
            file,
            slurms_wait: None,
            habits,
        })
    };
    rows.into_iter().map(entry).collect()
}

/// `Vision` beside `vision` would be a team of its own, with none of the other's quota.
pub fn check_team_spellings(entries: &[Entry], pool: &PoolSpec) -> Result<()> {
    let mut spellings: BTreeMap<String, &str> = pool.teams.keys().map(|it| (it.to_lowercase(), it.as_str())).collect();
    for entry in entries {
        let Some(team) = entry.file.team.as_deref().filter(|team| !pool.teams.contains_key(*team)) else { continue };
        let known = *spellings.entry(team.to_lowercase()).or_insert(team);
        if known != team {
            bail!(
                "{}, column team: `{team}` may be `{known}` or another team; spell them alike or apart",
                entry.origin
            );
        }
    }
    Ok(())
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
        let file = TaskFile { after: None, start_after: None, inputs: None, ..file };
        // A task that waited for other work or for a time joined the queue only afterwards.
        let is_gate = |event: &Event| ["Dependency", "StartAfter"].contains(&event.reason.as_str());
        let after_gate = events.iter().rposition(is_gate).and_then(|last| events.get(last + 1));
        Ok(Entry {
            origin: format!("task {}", task.id),
            submitted: after_gate.map_or(task.created_at, |event| event.time).as_second(),
            length,
            user: task.user,
            file,
            slurms_wait: None,
            habits: Habits::default(),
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
        let has = resources(&row, &NODE_GPUS)?;
        let (cpu, memory) = (has.cpu.or(Some(Cpu(PLENTY.cpu_millis))), has.memory.or(Some(Bytes(PLENTY.memory_bytes))));
        let domain = |level: &str| row.text(&[&level.to_lowercase()]);
        Ok(node(format!("node-{index:06}"), Resources { cpu, memory, ..has }.amount(), domain, pool))
    };
    rows(Path::new(given), &NODE_GPUS)?.into_iter().enumerate().map(read).collect()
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
        let [entry] = &super::trace(file.path(), None).unwrap()[..] else { panic!("not one task") };
        assert_eq!((entry.submitted, entry.length, entry.file.resources.unwrap().gpus.0), (5, 5400, 2));
        std::fs::write(&file, "submit,duration,gpus\n1,2\n").unwrap();
        assert!(super::trace(file.path(), None).err().unwrap().to_string().contains("line 2 has 2 cells"));
    }

    #[test]
    fn a_team_in_two_letter_cases_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let pool = berth_model::document::parse("{name: p, teams: {vision: {}}}").unwrap();
        for (teams, is_clear) in [(["vision", "nlp"], true), (["VISION", "nlp"], false), (["nlp", "NLP"], false)] {
            std::fs::write(&file, format!("submit,duration,gpus,team\n0,1,1,{}\n0,1,1,{}", teams[0], teams[1]))
                .unwrap();
            let entries = super::trace(file.path(), None).unwrap();
            assert_eq!(super::check_team_spellings(&entries, &pool).is_ok(), is_clear, "{teams:?}");
        }
    }

    /// The one task's length, or the error.
    fn length_in(text: &str) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        super::trace(file.path(), None).map_or_else(|error| error.to_string(), |entries| entries[0].length.to_string())
    }

    #[test]
    fn lines_above_the_header_are_skipped() {
        for above in ["sep=;\n", "Jobs, March 2025, all teams\n\n", "\"Export\";;\n;;\n", "GPUs\n"] {
            assert_eq!(length_in(&format!("{above}submit;duration;gpus\n0;7200;1\n")), "7200", "{above}");
        }
        assert!(length_in("Title\nsubmit;duration;gpus\n0;soon;1\n").contains("line 3, column duration"));
        assert!(length_in("submit,duration\n0,1\n").contains("has no column `gpus`"));
    }

    #[test]
    fn a_number_that_could_be_read_in_two_ways_is_refused() {
        for (row, expected) in [
            ("0;7.200;1", "line 2, column duration: `7.200` may be 7200 or 7.2"),
            ("0;7,200;1", "`7,200` may be 7200 or 7.2"),
            ("0;7200,6;1", "7201"),
            ("0;7.6;1", "8"),
            ("0;0.600;1", "1"),
            ("0;1.007.200;1", "1007200"),
            ("0;7.200,6;1", "7201"),
        ] {
            let seen = length_in(&format!("submit;duration;gpus\n{row}\n"));
            assert!(seen == expected || (expected.contains('`') && seen.contains(expected)), "{row}: {seen}");
        }
        assert_eq!(length_in("submit,duration,gpus\n0,7.200,1\n"), "7");
        assert_eq!(length_in("submit,duration,gpus\n0,\"7,200\",1\n"), "7200");
    }
}
