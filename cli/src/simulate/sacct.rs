//! Reads the output of Slurm's `sacct --parsable2`.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use berth_model::{Bytes, Command, Count, Cpu, Resources, Seconds, TaskFile, plural};
use berth_slurm::values;
use jiff::civil::DateTime;

use super::input::Entry;
use super::table::Row;
use crate::output;

pub const ID_COLUMNS: [&str; 2] = ["jobid", "jobidraw"];
const FORMAT: &str = "--format=JobID,User,Account,Partition,Submit,Eligible,Start,Elapsed,Timelimit,AllocTRES";

/// The jobs that have started, in `partition` if one is named.
pub fn entries(rows: Vec<Row>, partition: Option<&str>) -> Result<Vec<Entry>> {
    let is_step = |row: &Row| row.text(&ID_COLUMNS).is_some_and(|id| id.contains('.'));
    let is_wanted = |row: &Row| partition.is_none_or(|name| row.text(&["partition"]).as_deref() == Some(name));
    let jobs: Vec<Row> = rows.into_iter().filter(|row| !is_step(row) && is_wanted(row)).collect();
    let mut entries = Vec::new();
    for row in &jobs {
        entries.extend(entry(row).with_context(|| row.origin.clone())?);
    }
    if entries.len() < jobs.len() {
        output::note(format!("Left out: {} that never started.", plural(jobs.len() - entries.len(), "job")));
    }
    Ok(entries)
}

fn required(row: &Row, column: &str) -> Result<String> {
    row.text(&[&column.to_lowercase()]).with_context(|| format!("it has no {column}; run sacct with {FORMAT}"))
}

/// On the clock of Slurm's machine. None for a time that has not come.
fn time(text: &str) -> Result<Option<i64>> {
    if ["none", "unknown"].contains(&text.to_lowercase().as_str()) {
        return Ok(None);
    }
    let on_clock = || text.parse::<DateTime>().ok()?.to_zoned(jiff::tz::TimeZone::UTC).ok();
    let second = text.parse::<u32>().ok().map(i64::from).or_else(|| Some(on_clock()?.timestamp().as_second()));
    second
        .map(Some)
        .with_context(|| format!("`{text}` is not a time such as 2027-01-05T22:00:00; unset SLURM_TIME_FORMAT"))
}

fn entry(row: &Row) -> Result<Option<Entry>> {
    let Some(start) = time(&required(row, "Start")?)? else { return Ok(None) };
    // Older versions give a job that was cancelled while it waited a start, and nothing else.
    if row.has_column("alloctres") && row.text(&["alloctres"]).is_none() {
        return Ok(None);
    }
    let eligible = row.text(&["eligible"]).map(|text| time(&text)).transpose()?.flatten();
    let submitted = eligible.or(time(&required(row, "Submit")?)?).unwrap_or(start).min(start);
    let elapsed = required(row, "Elapsed")?;
    let length = values::seconds(&elapsed).with_context(|| format!("Elapsed: `{elapsed}` is not a length of time"))?;
    let (nodes, resources) = allocation(&required(row, "AllocTRES")?)?;
    // `Partition_Limit` and its like name no limit of the job's own.
    let limit = row.text(&["timelimit"]).and_then(|text| values::time_limit_seconds(&text).ok().flatten());
    let file = TaskFile {
        run: Some(Command::Script("true".to_owned())),
        image: Some("none".to_owned()),
        resources: Some(resources),
        replicas: Some(Count(nodes)),
        team: row.text(&["account"]),
        time_limit: limit.map(Seconds),
        ..TaskFile::default()
    };
    Ok(Some(Entry {
        habits: Default::default(),
        origin: row.origin.clone(),
        submitted,
        length: length.max(1) as i64,
        user: row.text(&["user"]).unwrap_or_default(),
        file,
        slurms_wait: Some(start - submitted),
    }))
}

/// The nodes of `cpu=32,gres/gpu=32,mem=256G,node=4`, and what each has.
fn allocation(tres: &str) -> Result<(u32, Resources)> {
    let amounts: HashMap<&str, &str> = tres.split(',').filter_map(|part| part.split_once('=')).collect();
    let count = |name: &str| amounts.get(name).and_then(|text| text.parse::<u32>().ok());
    let Some(nodes) = count("node").filter(|nodes| *nodes > 0) else { bail!("AllocTRES: `{tres}` names no nodes") };
    let of_types = amounts.keys().filter(|name| name.starts_with("gres/gpu:")).filter_map(|name| count(name));
    let gpus = count("gres/gpu").unwrap_or(of_types.fold(0, u32::saturating_add));
    let memory = amounts.get("mem").and_then(|size| format!("{size}i").parse::<Bytes>().ok());
    let resources = Resources {
        gpus: Count(gpus.div_ceil(nodes)),
        cpu: count("cpu").map(|cpus| Cpu(i64::from(cpus) * 1000 / i64::from(nodes))),
        memory: memory.map(|total| Bytes(total.0 / i64::from(nodes))).filter(|each| each.0 > 0),
        ..Resources::default()
    };
    Ok((nodes, resources))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::super::input::trace;

    #[test]
    fn real_output_gives_each_job_that_started_with_its_wait() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/slurm/sacct.txt");
        let entries = trace(&path, None).unwrap();
        let waits: Vec<i64> = entries.iter().map(|entry| entry.slurms_wait.unwrap()).collect();
        assert_eq!(waits, [1, 13, 13, 12, 12, 0, 0, 1]);
        let first = serde_json::json!(entries[0].file);
        assert_eq!(first["resources"], serde_json::json!({"gpus": 8, "cpu": berth_model::Cpu(8000), "memory": "64Gi"}));
        assert_eq!((entries[0].length, entries[0].file.time_limit.unwrap().0), (12, 129_600));
        assert_eq!(trace(&path, Some("main")).unwrap().len(), 1);
    }

    #[test]
    fn the_default_columns_are_refused_with_the_format_to_use() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "JobID|JobName|State\n1|a|COMPLETED\n").unwrap();
        assert!(
            format!("{:#}", trace(file.path(), None).err().unwrap()).contains("has no Start; run sacct with --format")
        );
    }
}
