//! What the agent costs a pod, and what following many logs costs Postgres.

use std::time::{Duration, Instant};

use futures::future::join_all;
use tokio::time::sleep;

use crate::harness::*;
use crate::measure::*;

const STARTS: usize = 15;
const PRINTS: usize = 2;
/// Long enough for every pod's samples to have reached their steady pace.
const WARM_UP: Duration = Duration::from_secs(35);
const WINDOW: Duration = Duration::from_secs(60);

pub async fn run(world: &'static World, megabytes_printed: usize, figures: &mut Figures) {
    figures.add("12. Agent: size, MB", megabytes(world.agent.metadata().unwrap().len()));
    let master = Master::start(world, None, "").await;
    let pool = master.real_pool(json!({})).await;
    first_output(&master, &pool, figures).await;
    printing(&master, &pool, megabytes_printed, figures).await;
}

async fn first_output(master: &Master, pool: &Pool, figures: &mut Figures) {
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_path_with_name(repository().join("README.md"), "README.md").unwrap();
    let upload = master.api.request("POST", "workdirs").body(archive.into_inner().unwrap()).send().await.unwrap();
    let workdir = format!("workdir: {}", upload.json::<Value>().await.unwrap()["id"]);
    for (name, field) in [("with a workdir", workdir.as_str()), ("without", "")] {
        let mut seconds = Vec::new();
        for _ in 0..STARTS {
            let began = Instant::now();
            let task = pool.submit(&format!("{field}\nrun: echo up; sleep 9999")).await;
            while master.sql(&format!("SELECT 1 FROM log_chunks WHERE task_id = {}", task.id)).await.is_empty() {
                sleep(Duration::from_millis(30)).await;
            }
            seconds.push(began.elapsed().as_secs_f64());
            task.post("cancel").await;
            task.leaves_nothing().await;
        }
        figures.add(format!("12. Agent: submit to first output {name}, seconds"), percentile(seconds, 0.5));
    }
}

/// One pod prints through the agent and, in turn, straight to the container's own output.
async fn printing(master: &Master, pool: &Pool, megabytes_printed: usize, figures: &mut Figures) {
    let script = format!(
        r#"
run: |
  cd $BERTH_CHECKPOINT_DIR; echo ready; until [ -e go ]; do sleep 0.1; done
  python3 -c '
  import json, time
  block, seconds = (b"x" * 99 + b"\n") * 10_000, {{"/dev/stdout": 0, "/proc/1/fd/1": 0}}
  for path in list(seconds) * {PRINTS}:
      began = time.monotonic()
      with open(path, "wb") as output:
          for _ in range({megabytes_printed}): output.write(block)
      seconds[path] += time.monotonic() - began
  peak = next(line for line in open("/proc/1/status") if line.startswith("VmHWM")).split()[1]
  open("result", "w").write(json.dumps([*seconds.values(), int(peak)]))'"#
    );
    let task = pool.submit(&script).await;
    task.logs("ready", 1).await;
    let folder = task.folder().await;
    // So that following the log takes no core from either.
    master.kill().await;
    std::fs::write(folder.join("go"), "").unwrap();
    let [through_agent, direct, peak_kilobytes]: [f64; 3] = loop {
        match serde_json::from_slice(&std::fs::read(folder.join("result")).unwrap_or_default()) {
            Ok(result) => break result,
            Err(_) => sleep(Duration::from_secs(1)).await,
        }
    };
    figures.add("12. Agent: printing through it, seconds", through_agent / PRINTS as f64);
    figures.add("12. Agent: printing without it, seconds", direct / PRINTS as f64);
    figures.add("12. Agent: peak memory, MB", megabytes(peak_kilobytes as u64 * 1024));
}

pub async fn chatter(world: &'static World, pods: usize, figures: &mut Figures) {
    let first = Master::start(world, None, "").await;
    let pool = first.real_pool(json!({"defaults": {"image": berth_local::image::BUSYBOX}})).await;
    let counting = "trap 'echo last $n; exit' TERM; n=0; while :; do echo $((n += 1)); sleep 1; done";
    let tasks = pool.submit_many(pods, json!({"run": counting})).await;
    while first.sql("SELECT count(DISTINCT task_id) FROM log_chunks").await != pods.to_string() {
        sleep(Duration::from_secs(2)).await;
    }
    sleep(WARM_UP).await;
    let before = database_totals(&first).await;
    sleep(WINDOW).await;
    let names = ["new rows", "rows written", "writing commits", "commits"];
    for ((name, after), before) in names.iter().zip(database_totals(&first).await).zip(before) {
        figures.add(format!("13. Chatter: {name} a second"), (after - before) / WINDOW.as_secs_f64());
    }

    let start = async || Master::start_on(world, first.database_url.clone(), None, "").await;
    let (second, third) = (start().await, start().await);
    sleep(Duration::from_secs(10)).await;
    let shares = join_all([&first, &second, &third].map(Master::followed_logs)).await;
    figures.add("13. Chatter: smallest share of three", *shares.iter().min().unwrap() as f64);
    figures.add("13. Chatter: largest share of three", *shares.iter().max().unwrap() as f64);
    first.kill().await;
    until(async || second.followed_logs().await + third.followed_logs().await, |count| *count == pods).await;

    let pool = Pool { api: second.api.clone(), ..pool };
    let tasks: Vec<Task> = tasks.iter().map(|task| pool.task(task.id)).collect();
    join_all(tasks.iter().map(|task| task.post("cancel"))).await;
    let mut faulty = 0;
    for task in tasks {
        task.reaches("Cancelled").await;
        let log = task.log().await;
        let numbers: Vec<usize> = log.lines().filter_map(|line| line.parse().ok()).collect();
        let is_whole =
            numbers.iter().copied().eq(1..=numbers.len()) && log.ends_with(&format!("last {}\n", numbers.len()));
        faulty += u32::from(!is_whole);
    }
    figures.add("13. Chatter: logs with a line lost or repeated", faulty.into());
}

async fn database_totals(master: &Master) -> Vec<f64> {
    let sql = "SELECT tup_inserted, tup_inserted + tup_updated, pg_current_xact_id(), xact_commit
        FROM pg_stat_database WHERE datname = current_database()";
    master.sql(sql).await.split('|').map(|total| total.parse().unwrap()).collect()
}

/// The time is taken in the pod, from the start of `srun` until its exit.
pub async fn srun(world: &'static World, pods: usize, figures: &mut Figures) {
    let master = Master::start(world, None, "").await;
    let pool = master.real_pool(json!({})).await;
    let script = format!("TIMEFORMAT=%R; for _ in $(seq {STARTS}); do time srun true; done");
    let task = pool.submit(&format!("slurm: {{}}\nreplicas: {pods}\nrun: {script}")).await;
    while task.get().await["finished_at"].is_null() {
        sleep(Duration::from_secs(1)).await;
    }
    let seconds: Vec<f64> = task.log_of("rank=0").await.lines().map(|line| line.parse().unwrap()).collect();
    figures.add(format!("16. srun true on {pods} pods, median seconds"), percentile(seconds.clone(), 0.5));
    figures.add(format!("16. srun true on {pods} pods, longest seconds"), percentile(seconds, 1.0));
}
