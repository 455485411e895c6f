//! Slurm scripts.

use std::fs;
use std::path::Path;

use crate::harness::*;

tests! {
    Containers: a_script_runs_its_steps_in_one_folder_that_outlives_it,
    Containers: a_script_is_warned_and_requeues_itself_a_bounded_number_of_times,
    Containers: a_script_may_requeue_itself_as_its_time_limit_falls,
    Containers: each_ranks_tasks_are_warned_of_the_time_limit,
    Containers: a_stop_is_announced_to_a_scripts_tasks,
    ControlPlane: options_choose_the_pool_and_what_is_waited_for_or_are_refused_with_their_line,
    LargeImage: the_slurm_examples_run_pytorch_and_mpi_across_two_pods,
    LargeImage: lightning_saves_on_the_signal_and_requeues_itself,
}

/// The exit code, the output and the notes.
async fn berth_in(pool: &Pool, folder: &Path, words: &[&str]) -> (i32, String, String) {
    let mut client = pool.world.master().await.client();
    let output = client.current_dir(folder).env("SEED", "7").args(words).output().await.unwrap();
    let [said, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), said, notes)
}

async fn sbatch(pool: &Pool, folder: &Path, words: &[&str]) -> (Task, String) {
    let (code, id, notes) =
        berth_in(pool, folder, &[&["sbatch", "--parsable", "-p", &pool.name], words].concat()).await;
    assert_eq!(code, 0, "{notes}");
    (pool.task(id.trim().parse().unwrap()), notes)
}

async fn submit_script(pool: &Pool, script: &str) -> Task {
    let folder = pool.world.folder();
    fs::write(folder.join("job.sh"), script).unwrap();
    sbatch(pool, &folder, &["job.sh"]).await.0
}

async fn a_script_runs_its_steps_in_one_folder_that_outlives_it(world: &'static World) {
    let (_gpus, pool, here) = (world.gpus.lock().await, world.real_pool(json!({})).await, world.folder());
    let script = r#"#!/bin/bash -l
#SBATCH -N 2 --ntasks-per-node=2 --gres=gpu:2 --qos=high
#SBATCH -o logs/%x-%j.out --export=ALL,SEED
set -e
module load cuda 2>&1
hosts=($(scontrol show hostnames))
echo $1 $SEED $SLURM_NTASKS $SLURM_TASKS_PER_NODE $(cat data.txt)
[ $(hostname) = ${hosts[0]} ] && ping -c 1 ${hosts[1]} > /dev/null
srun -l --gpus-per-task=1 sh -c 'echo $SLURM_NODEID $SLURM_LOCALID $CUDA_VISIBLE_DEVICES; touch from-$SLURM_PROCID' | sort
[ $(srun -N1 -n1 -w ${hosts[1]} hostname) = ${hosts[1]} ]
for _ in 1 2 3 4; do
  srun -n1 --gres=gpu:1 sh -c 'echo $BERTH_RANK$CUDA_VISIBLE_DEVICES >> seats; until [ $(wc -l < seats) = 4 ]; do sleep 0.1; done' &
done
wait
echo $(sort seats) from-*
srun -n1 echo lost > /dev/full 2> /dev/null || grep -l 'no-such-[p]rocess' /proc/1/cmdline || ls $SLURM_TMPDIR # no-such-process
srun -n 5 true 2>&1 || srun -n1 sh -c 'exit 4' 2> /dev/null"#;
    fs::write(here.join("job.sh"), script.replace('\n', "\r\n")).unwrap();
    fs::write(here.join("data.txt"), "uploaded").unwrap();
    let (task, notes) = sbatch(&pool, &here, &["job.sh", "-x"]).await;
    assert!(notes.contains("--qos (line 2): has no effect") && notes.contains("line 5: `module`"), "{notes}");
    assert_eq!(task.reaches("Failed").await["exit_code"], 4);
    let expected = "[berth: `module load cuda` does nothing, since programs come from the image]\n-x 7 4 2(x2) uploaded\n\
        0: 0 0 0\n1: 0 1 1\n2: 1 0 0\n3: 1 1 1\n00 01 10 11 from-0 from-1 from-2 from-3\n\
        srun: error: 5 tasks need 3 CPUs on a node, where the job has 2; ask for fewer with -n\n";
    assert_eq!(task.log_of("rank=0").await, expected);
    let copied = world.master().await.says(&["cp", &format!("{0}:logs/job.sh-{0}.out", task.id), "-"]).await;
    assert_eq!(copied, expected);

    let after = format!("--dependency=afternotok:{}", task.id);
    let (code, said, notes) =
        berth_in(&pool, &here, &["sbatch", "-W", "-p", &pool.name, &after, "--wrap", "exit $(wc -l < seats)"]).await;
    assert!(code == 4 && said.starts_with("Submitted batch job "), "{code} {said} {notes}");
}

async fn a_script_is_warned_and_requeues_itself_a_bounded_number_of_times(world: &'static World) {
    let (pool, here) = (world.real_pool(json!({})).await, world.folder());
    let script = r#"#!/bin/bash
#SBATCH -N 2 -t 1 --signal=B:USR1@54
trap 'echo warned; scontrol requeue $SLURM_JOB_ID' USR1
echo run ${SLURM_RESTART_COUNT:-0} has $(ls) and $((BERTH_SECONDS_LEFT)) s
rm -f job.sh; touch saved
srun sleep 999 &
wait; wait"#;
    fs::write(here.join("job.sh"), script).unwrap();
    let (code, file, notes) = berth_in(&pool, &here, &["convert", "job.sh"]).await;
    assert_eq!(code, 0, "{notes}");
    let kept = world.folder().join("task.yaml");
    fs::write(&kept, file).unwrap();
    let words = ["run", kept.to_str().unwrap(), ".", "-d", "--pool", &pool.name, "--set", "slurm.max_requeues=1"];
    let task = pool.task(berth_in(&pool, &here, &words).await.1.trim().parse().unwrap());
    let ended = task.shows("Failed", "Requeued").await;
    let log = task.log_of("rank=0").await;
    let lines: Vec<&str> = log.lines().filter(|line| line.starts_with("run") || *line == "warned").collect();
    assert_eq!(lines, ["run 0 has job.sh and 60 s", "warned", "run 1 has saved and 60 s", "warned"]);
    assert_eq!(ended["restarts"], 0);
    assert_has(
        task.events().await,
        "Queued/Requeued: The script asked to be requeued, which it has done 1 of at most 1",
    );
}

async fn a_script_may_requeue_itself_as_its_time_limit_falls(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let file = r#"slurm: {}
time_limit: 3s
run: |
  [ -z "$SLURM_RESTART_COUNT" ] || exit 0
  trap 'scontrol requeue $SLURM_JOB_ID' TERM
  sleep 999 & wait"#;
    let task = pool.submit(file).await;
    assert_eq!(task.reaches("Succeeded").await["allocation"]["attempt"], 2);
}

async fn each_ranks_tasks_are_warned_of_the_time_limit(world: &'static World) {
    let file = r#"slurm: {signal: USR1@50}
replicas: 2
time_limit: 1m
run: |
  srun python3 -c 'import signal, sys, time
  signal.signal(signal.SIGUSR1, lambda *_: sys.exit(print("saved")))
  time.sleep(999)'"#;
    let task = world.real_pool(json!({})).await.submit(file).await;
    task.reaches("Succeeded").await;
    assert_eq!(task.log_of("rank=0").await, "saved\nsaved\n");
}

async fn a_stop_is_announced_to_a_scripts_tasks(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let script = r#"#!/bin/sh
#SBATCH -N 2 --signal=USR1@200 --no-requeue
scontrol requeue $SLURM_JOB_ID
srun python3 -c 'import signal, sys, time
signal.signal(signal.SIGUSR1, lambda *_: sys.exit(print("saved")))
print("up")
time.sleep(999)'"#;
    let task = submit_script(&pool, script).await;
    assert_has(task.logs("up\n", 2).await, "submitted with --no-requeue");
    task.post("pause").await;
    task.reaches("Paused").await;
    assert_eq!(task.log().await.matches("saved\n").count(), 2);

    task.post("resume").await;
    task.logs("up\n", 4).await;
    pool.kubectl(&format!("delete pod --wait=false {}", text(&task.ranks("name").await[1]))).await;
    assert_has(text(&task.shows("Failed", "Evicted").await["message"]), "--no-requeue");
}

async fn options_choose_the_pool_and_what_is_waited_for_or_are_refused_with_their_line(world: &'static World) {
    let feature = world.name();
    let (pool, here) = (world.fake_pool(2, json!({"features": [feature]})).await, world.folder());
    let write =
        |lines: &str| fs::write(here.join("job.sh"), format!("#!/bin/sh\n#SBATCH {lines}\ntrue $SEED")).unwrap();
    write(&format!("--gpus={feature}:16 --begin=now+1day -J {feature} -d singleton"));
    let mut ids = Vec::new();
    for _ in 0..2 {
        let (_, id, notes) = berth_in(&pool, &here, &["sbatch", "--parsable", "job.sh"]).await;
        assert!(notes.contains("only with --export=ALL,SEED") && notes.contains("is lost"), "{notes}");
        ids.push(id.trim().parse::<i64>().unwrap());
    }
    let spec = pool.task(ids[1]).get().await["spec"].clone();
    assert_eq!(
        [&spec["pool"], &spec["replicas"], &spec["resources"]["gpus"]],
        [&json!(pool.name), &json!(2), &json!(8)]
    );
    assert_eq!(spec["after"], json!([{"id": ids[0], "on": "end"}]));

    write("--array=3-7:2%1 -J sweep --export=FAKE_SECONDS=9999");
    let array = sbatch(&pool, &here, &["job.sh"]).await.0.id;
    let jobs = until(async || world.objects(&format!("jobs -n {}", pool.name)).await, |jobs| !jobs.is_empty()).await;
    let variables = jobs[0]["spec"]["template"]["spec"]["containers"][0]["env"].as_array().unwrap();
    let value = |name: &str| text(&variables.iter().find(|it| it["name"] == format!("SLURM_{name}")).unwrap()["value"]);
    let names = ["JOB_NAME", "ARRAY_JOB_ID", "ARRAY_TASK_ID", "ARRAY_TASK_COUNT", "ARRAY_TASK_MAX"];
    assert_eq!(names.map(value), ["sweep", &array.to_string(), "3", "3", "7"]);
    let all = [ids[1], ids[0], array].map(|id| id.to_string());
    world.master().await.says(&["cancel", &all[0], &all[1], &all[2]]).await;

    for (lines, part) in [
        ("--gres=gpu:9", "job.sh: --gres (line 2): needs 9 GPUs on one node"),
        ("-d afterok:999999999", "--dependency (line 2): there is no task or experiment 999999999"),
        ("--hold", "\n    2 | #SBATCH --hold"),
    ] {
        write(lines);
        let (code, _, notes) = berth_in(&pool, &here, &["sbatch", "-p", &pool.name, "job.sh"]).await;
        assert!(code == 1 && notes.contains(part), "{notes}");
    }
    assert_has(berth_in(&pool, &here, &["run", "job.sh"]).await.2, "`berth sbatch job.sh`");
}

async fn the_slurm_examples_run_pytorch_and_mpi_across_two_pods(world: &'static World) {
    let _whole_nodes = world.gpus.lock().await;
    let pool = world.real_pool(json!({})).await;
    for script in ["torchrun.sh", "plain.sh"] {
        let (task, _) =
            sbatch(&pool, &repository().join("examples/slurm"), &["--container-image", TORCH_IMAGE, script]).await;
        task.reaches("Succeeded").await;
        assert_has(task.log().await, "4 ranks add up to 10\n");
    }
    let words = ["--container-image", MPI_IMAGE, "-N2", "--ntasks-per-node=2", "--wrap", "mpirun python3 allreduce.py"];
    let (task, _) = sbatch(&pool, &repository().join("examples/mpi"), &words).await;
    task.reaches("Succeeded").await;
    assert_has(task.log().await, "4 ranks on 2 hosts add up to 10\n");
}

async fn lightning_saves_on_the_signal_and_requeues_itself(world: &'static World) {
    let _whole_nodes = world.gpus.lock().await;
    let pool = world.real_pool(json!({})).await;
    let (task, _) =
        sbatch(&pool, &repository().join("examples/slurm"), &["--container-image", TORCH_IMAGE, "lightning.sh"]).await;
    task.logs("Requeued SLURM job", 1).await;
    task.runs_attempt(2).await;
    task.reaches("Succeeded").await;
    let log = task.log().await;
    let starts: Vec<&str> =
        log.lines().filter_map(|line| Some(line.split_once("SLURMEnvironment starts at epoch ")?.1)).collect();
    assert!(starts[0] == "0" && starts[1] != "0" && log.contains("finished 20 epochs"), "{log}");
}
