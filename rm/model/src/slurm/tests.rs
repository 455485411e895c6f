//! Holds the conversion and `srun` to what real Slurm made of the scripts in `tests/slurm`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use berth_slurm::{Job, Step, StepRequest};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::api::{SlurmConversion, SlurmScript};
use crate::{Amount, Invalid, PoolSpec, Submitter, TaskFile, TaskSpec};

type Variables = BTreeMap<String, String>;

const NODE: Amount = Amount { gpus: 8, cpu_millis: 32_000, memory_bytes: 256_000 << 20 };
/// They tell of the run, or of Slurm's own workings.
const NOT_COMPARED: [&str; 11] = [
    "SLURM_JOBID",
    "SLURM_JOB_ID",
    "SLURM_ARRAY_JOB_ID",
    "SLURM_JOB_QOS",
    "SLURM_JOB_CPUS_PER_NODE_PACK_GROUP_0",
    "SLURM_DISTRIBUTION",
    "SLURM_EXPORT_ENV",
    "SLURM_GET_USER_ENV",
    "SLURM_OPEN_MODE",
    "SLURM_NTASKS_PER_TRES",
    "SLURM_STEP_GPUS",
];
/// Slurm fills its first node, where Berth's pods are all alike.
const SPREAD_EVENLY: [&str; 6] = [
    "gpus_typed_over_two_nodes",
    "long_with_equals",
    "several_on_a_line",
    "short_options",
    "tasks_overflow_a_node",
    "tasks_uneven",
];
/// Berth leaves a tenth of a node to the node's own pods.
const WHOLE_NODES: [&str; 2] = ["exclusive_nodes", "memory_whole_node"];
/// Slurm repeats the GPUs' type in the variable, and gave these tasks no CUDA_VISIBLE_DEVICES at all.
const TYPED_PER_TASK: &str = "gpus_per_task_typed";

/// Slurm reports 8 tasks for this job of 5, and starts 5 as Berth does.
const UNFILLED: &str = "tasks_below_tasks_per_node";
/// No container starts with 2 MB.
const TOO_SMALL: &str = "memory_kilobytes";

fn recordings() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/slurm")
}

fn partition(name: &str, features: &[&str]) -> Partition {
    let features = features.iter().map(|it| it.to_string()).collect();
    Partition { name: name.to_owned(), features, nodes: 4, largest_node: NODE, ..Partition::default() }
}

fn convert(script: &SlurmScript, site: &Site) -> Result<SlurmConversion, Invalid> {
    Script::read(script)?.convert(site, jiff::Timestamp::UNIX_EPOCH)
}

fn resolve(mut file: TaskFile) -> Result<TaskSpec, Invalid> {
    file.image = Some("image".to_owned());
    file.env.get_or_insert_default().extend(file.array.take().iter().flat_map(array_variables));
    let name = Some(file.pool_names().first().to_owned()).filter(|name| name != "default").unwrap_or("main".to_owned());
    let spec =
        TaskSpec::resolve(file, &PoolSpec { name, ..PoolSpec::default() }, &Submitter { teams: &[], is_admin: true })?;
    // The master refuses this by the pool's nodes.
    Invalid::unless(spec.resources.amount().memory_bytes <= NODE.memory_bytes, "resources.memory", String::new)?;
    Ok(spec)
}

fn request_of(file: &TaskFile, spec: &TaskSpec) -> Value {
    let job = spec.slurm.as_ref().unwrap();
    let total = spec.total();
    let array = file.array.as_ref();
    json!({
        "name": spec.name, "partition": spec.pool, "account": file.team, "nodes": spec.size(),
        "tasks": job.total_tasks(spec.size()).unwrap_or(spec.size()), "cpus": total.cpu_millis / 1000,
        "memory_mb": spec.resources.memory.map(|_| total.memory_bytes >> 20), "gpus": total.gpus,
        "time_limit_seconds": spec.time_limit.map(|limit| limit.0), "requeue": job.most_requeues() > 0,
        "array": array.map(|it| Vec::from_iter((1..=it.size()).map(|number| it.index_of(number)))),
        "max_running": array.and_then(|it| it.max_running),
    })
}

/// With those that the agent adds on rank 0.
fn batch_variables(file: &TaskFile, spec: &TaskSpec) -> Variables {
    let element = file.array.as_ref().map(|array| (1, array.index_of(1)));
    let identity = Identity { task: 1, user: "user", host_prefix: "node", element };
    let of_job = job_variables(spec, spec.slurm.as_ref().unwrap(), &identity);
    let own = berth_slurm::SCRIPT_VARIABLES.map(|(name, value)| (name, value.to_owned()));
    of_job.into_iter().chain(own).map(|(name, value)| (name.to_owned(), value)).chain(spec.env.clone()).collect()
}

fn task_variables(batch: &Variables, flags: &Value) -> Vec<Variables> {
    let mut words: Vec<String> = serde_json::from_value(flags.clone()).unwrap();
    words.push("report".to_owned());
    let job = Job::from_variables(|name| batch.get(name).cloned()).unwrap();
    let Ok(step) = Step::place(&job, &StepRequest::read(&words).unwrap(), 0, &[]) else { return Vec::new() };
    let variables = |task: berth_slurm::StepTask| {
        let mut all = batch.clone();
        let own_gpus = task.gpus.map(|gpus| gpus.iter().map(u32::to_string).collect::<Vec<_>>().join(","));
        let gpus = own_gpus.or(batch.get("SLURM_JOB_GPUS").cloned());
        all.extend(gpus.map(|gpus| ("CUDA_VISIBLE_DEVICES".to_owned(), gpus)));
        all.extend(task.variables.into_iter().map(|(name, value)| (name.to_owned(), value)));
        all
    };
    step.unwrap().tasks.into_iter().map(variables).collect()
}

/// Berth may give these where Slurm does not.
fn is_extra(name: &str) -> bool {
    ["SLURM_JOB_USER", "SLURM_JOB_ACCOUNT"].contains(&name) || !name.starts_with("SLURM")
}

fn differences(ours: &Variables, theirs: &Value) -> Vec<String> {
    let theirs: Variables = serde_json::from_value(theirs.clone()).unwrap();
    let names: BTreeSet<&String> = ours.keys().filter(|name| !is_extra(name)).chain(theirs.keys()).collect();
    let differs = |name: &&String| !NOT_COMPARED.contains(&name.as_str()) && ours.get(*name) != theirs.get(*name);
    names
        .into_iter()
        .filter(differs)
        .map(|name| format!("{name}: {:?}, not {:?}", ours.get(name), theirs.get(name)))
        .collect()
}

#[test]
fn each_recorded_script_makes_slurms_request_and_gives_its_variables() {
    let answers: Value = serde_json::from_slice(&std::fs::read(recordings().join("answers.json")).unwrap()).unwrap();
    let site = Site { partitions: ["default", "gpu", "main"].map(|name| partition(name, &["a100", "ib"])).into() };
    let mut differing = BTreeMap::new();
    for (name, answer) in answers["scripts"].as_object().unwrap() {
        let file_name = format!("{name}.sh");
        let script = SlurmScript {
            script: Some(std::fs::read_to_string(recordings().join("scripts").join(&file_name)).unwrap()),
            file_name: Some(file_name),
            flags: serde_json::from_value(answer["flags"].clone()).unwrap(),
            ..SlurmScript::default()
        };
        let converted = convert(&script, &site).and_then(|it| Ok((resolve(it.file.clone())?, it.file)));
        let is_refused = answer["refused"].is_string() || name == TOO_SMALL;
        assert_eq!(converted.is_err(), is_refused, "{name}: {:?}", converted.err());
        let Ok((spec, file)) = converted else { continue };

        let request = request_of(&file, &spec);
        let is_other = |(key, value): &(&String, &Value)| request[key] != **value;
        let other_fields: Vec<&String> =
            answer["request"].as_object().unwrap().iter().filter(is_other).map(|(key, _)| key).collect();
        assert!(
            other_fields.iter().all(|key| ["cpus", "memory_mb", "tasks"].contains(&key.as_str())),
            "{name}: {request}"
        );
        let batch = batch_variables(&file, &spec);
        let mut found: Vec<String> =
            other_fields.into_iter().cloned().chain(differences(&batch, &answer["batch"])).collect();
        if answer["srun"].is_array() {
            let (ours, theirs) = (task_variables(&batch, &answer["srun"]), answer["tasks"].as_array().unwrap());
            assert_eq!(ours.len(), theirs.len(), "{name}");
            found.extend(ours.iter().zip(theirs).flat_map(|(ours, theirs)| differences(ours, theirs)));
        }
        differing.extend((!found.is_empty()).then_some((name.as_str(), found)));
    }
    let known: BTreeSet<&str> =
        SPREAD_EVENLY.into_iter().chain(WHOLE_NODES).chain([TYPED_PER_TASK, UNFILLED]).collect();
    let unexpected: Vec<_> = differing.iter().filter(|(name, _)| !known.contains(*name)).collect();
    assert!(unexpected.is_empty(), "{unexpected:#?}");
    assert_eq!(differing.len(), known.len());
}

fn with_lines(lines: &str) -> SlurmScript {
    let header: String = lines.split(" ; ").map(|line| format!("#SBATCH {line}\n")).collect();
    SlurmScript { script: Some(format!("#!/bin/sh\n{header}true\n")), ..SlurmScript::default() }
}

fn mixed_site() -> Site {
    let cpu = Partition { largest_node: Amount { gpus: 0, ..NODE }, ..partition("cpu", &[]) };
    Site { partitions: vec![cpu, partition("default", &["v100"]), partition("new", &["H100", "ib"])] }
}

#[test]
fn options_become_fields() {
    for (lines, pointer, expected) in [
        ("--gres=gpu:h100:2", "/pool", json!("new")),
        ("-C v100|h100", "/pool", json!("default")),
        ("-p cpu,gone,NEW ; -G 1", "/pool", json!("new")),
        ("-p new,cpu,default ; -G 1", "/pool", json!(["new", "default"])),
        ("-p new,cpu ; --exclusive", "/pool", json!("new")),
        ("--container-image=nvcr.io#nvidia/pytorch:25.01 # why", "/image", json!("nvcr.io/nvidia/pytorch:25.01")),
        ("-d afterok:4:5,afternotok:6,7", "/after/3", json!({"id": 7, "on": "end"})),
        ("--export=ALL,A=1,\"B='x,y'\",C", "/env", json!({"A": "1", "B": "x,y"})),
        ("--signal=B:USR1@3600", "/grace_period", json!(crate::Seconds(330))),
        ("--no-requeue ; --requeue", "/slurm", json!({})),
        ("--exclusive", "/resources", json!({"gpus": 8, "cpu": crate::Cpu(28_000)})),
        ("--mem=0", "/resources/memory", json!(crate::Bytes(230_400 << 20))),
        ("-w a[1-3]", "/replicas", json!(3)),
        ("-N 2-16", "/replicas", json!(4)),
        ("--array=1-9%0", "/array", json!({"indexes": "1-9"})),
    ] {
        let file = json!(convert(&with_lines(lines), &mixed_site()).unwrap().file);
        assert_eq!(file.pointer(pointer), Some(&expected), "{lines}: {file}");
    }
}

#[test]
fn nothing_is_dropped_in_silence() {
    for (lines, expected) in [
        ("-J a ; --qos=high", "note: --qos (line 3): has no effect; the task has the usual priority"),
        ("--gres=gpu:1,lscratch:10", "note: --gres (line 2): `lscratch:10` has no effect"),
        ("-N3 -G4", "note: --gpus (line 2): each of the 3 nodes has 2"),
        ("-p new,gpu", "note: --partition (line 2): the task gets no GPU"),
        ("-A six@a100", "note: --account (line 2): the team is six"),
        ("-A <your account>", "refused: line 2: it holds a placeholder"),
        ("-J a ; --hold", "refused: --hold (line 3): cannot be honoured"),
        ("--gres=mps:50", "refused: --gres (line 2): `mps:50` cannot be honoured"),
        ("-p default -C ib", "refused: --constraint (line 2): no pool of --partition has `ib`"),
        ("-p nwe", "refused: --partition (line 2): there is no pool `nwe`"),
        ("-d aftercorr:4", "refused: --dependency (line 2): `aftercorr` cannot be honoured"),
        ("-N $N", "no variable is filled in"),
        ("hetjob", "refused: line 2: a job of several parts"),
        ("–nodes=2", "long dash"),
        ("--container-image=./x.sqsh", "name the image in a registry"),
    ] {
        let seen = match convert(&with_lines(lines), &mixed_site()) {
            Ok(converted) => format!("note: {}", converted.warnings.join("\n")),
            Err(invalid) => format!("refused: {invalid}"),
        };
        assert!(seen.contains(expected), "{lines}: {seen}");
    }
}

#[test]
fn a_file_to_keep_needs_no_master_and_any_line_ending_will_do() {
    let script = SlurmScript { lenient: true, ..with_lines("-p gpu ; --gres=gpu:a100:2") };
    let converted = convert(&script, &Site::default()).unwrap();
    assert_eq!((converted.file.pool_names().first(), converted.warnings.len()), ("gpu", 2));
    let from_windows = script.script.as_ref().map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(
        convert(&SlurmScript { script: from_windows, ..script }, &Site::default()).unwrap().file,
        converted.file
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_request_is_refused_or_has_room_for_its_tasks(
        lines in prop::collection::vec(
            "--(nodes|ntasks|ntasks-per-node|ntasks-per-gpu|cpus-per-task|cpus-per-gpu|gpus|gpus-per-node|gpus-per-task|mem|mem-per-cpu|time|array)=([0-9]|[1-9][0-9]|1000000|4294967295|é:-)",
            1..6,
        )
    ) {
        let Ok(converted) = convert(&with_lines(&lines.join(" ; ")), &mixed_site()) else { return Ok(()) };
        let Ok(spec) = resolve(converted.file) else { return Ok(()) };
        let job = spec.slurm.as_ref().unwrap();
        let tasks = i64::from(job.most_tasks_on_a_node(spec.size()));
        prop_assert!(i64::from(spec.resources.gpus.0) >= tasks * i64::from(job.gpus_per_task.unwrap_or_default().0));
        prop_assert!(spec.resources.amount().cpu_millis >= tasks * 1000);
    }
}
