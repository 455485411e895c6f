//! What must hold whatever objects a task becomes.

use std::time::{Duration, Instant};

use berth_local::image;

use super::installation::grant_rights;
use crate::harness::*;

const JOB_TTL: Duration = Duration::from_secs(8);
/// Waits for a file that the test makes, and exits with the code in the rank's own, if it has one.
const AWAIT: &str =
    "'echo up; cd $BERTH_CHECKPOINT_DIR; until [ -e $BERTH_RANK ]; do sleep 0.2; done; exit $(cat $BERTH_RANK)'";

pub struct Backend {
    pub world: &'static World,
    pub settings: Value,
    /// The kind of its objects, and how many a task with two unlike roles has.
    pub kind: &'static str,
    pub count: usize,
}

/// A head with an image of its own, and two workers.
fn roles(head: &str, worker: &str) -> String {
    let head = format!("{{name: head, image: '{}', resources: {{memory: 64Mi}}, run: {head}}}", image::BUSYBOX);
    format!("roles: [{head}, {{name: worker, replicas: 2, run: {worker}}}]")
}

/// A Volcano Job is replaced, where the others are resumed.
pub fn attempt_after_pause(workload: &str) -> u32 {
    if workload == "volcano" { 2 } else { 1 }
}

impl Backend {
    pub async fn run_every_scenario(&self) {
        let pool = self.world.real_pool(self.settings.clone()).await;
        grant_rights(&pool).await;
        pool.change(json!({"job_ttl": "1h"})).await;
        tokio::join!(
            Box::pin(self.roles_find_each_other_and_are_cleaned_up()),
            Box::pin(self.a_master_dies_in_mid_start()),
            Box::pin(async {
                a_failing_rank_stops_the_others_and_only_berth_restarts(&pool).await;
                targets_decide(&pool).await;
            }),
            Box::pin(a_pause_and_an_eviction_cost_no_restart(
                &pool,
                self.settings["workload"].as_str().unwrap_or("job")
            )),
        );
    }

    async fn roles_find_each_other_and_are_cleaned_up(&self) {
        let mut settings = self.settings.clone();
        settings["job_ttl"] = json!(format!("{}s", JOB_TTL.as_secs()));
        let pool = self.world.real_pool(settings).await;
        grant_rights(&pool).await;
        let greet = "'for host in $(cut -d \" \" -f 1 $BERTH_HOSTFILE); do until ping -c 1 $host >/dev/null 2>&1; do sleep 0.3; done; done; \
            echo $BERTH_RANK $BERTH_ROLE $BERTH_ROLE_RANK $(command -v python3 >/dev/null && echo python); \
            [ $(hostname) = $(sed -n \"$((BERTH_RANK + 1))s/[.].*//p\" $BERTH_HOSTFILE) ]; \
            until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done'";
        let task = pool.submit(&roles(greet, greet)).await;
        task.logs("\n", 3).await;
        assert_eq!(task.objects(self.kind).await.len(), self.count);
        let id = task.id.to_string();
        let rank =
            self.world.master().await.says(&["exec", &id, "--rank", "2", "--", "sh", "-c", "echo $BERTH_RANK"]).await;
        assert_eq!(rank, "2\n");
        let before_end = Instant::now();
        task.touch("go").await;
        task.reaches("Succeeded").await;
        let mut lines: Vec<String> = task.log().await.lines().map(String::from).collect();
        lines.sort();
        assert_eq!(lines, ["[0] 0 head 0", "[1] 1 worker 0 python", "[2] 2 worker 1 python"]);
        until(async || task.objects(self.kind).await, |objects| objects.len() < self.count).await;
        // Kubernetes rounds the time of the end down to a second.
        assert!(before_end.elapsed() + Duration::from_secs(1) >= JOB_TTL, "it has gone before its TTL");
        self.leaves_nothing(&task).await;
    }

    async fn leaves_nothing(&self, task: &Task) {
        let kinds = format!("{},jobs,pods,services", self.kind);
        until(async || self.world.objects(&format!("{kinds} -n {}", task.pool.name)).await, Vec::is_empty).await;
    }

    /// The master is killed while the answer to its first creation is lost.
    async fn a_master_dies_in_mid_start(&self) {
        let proxy = Proxy::start(self.world).await;
        let master = Master::start(self.world, Some(&proxy), "").await;
        let pool = master.fake_pool(1, self.settings.clone()).await;
        grant_rights(&pool).await;
        pool.status_when(|status| status["healthy"] == true).await;
        proxy.set(|call| {
            let is_creation = call.starts_with("POST") && call.contains("/job") && !call.contains("dryRun");
            is_creation.then_some(Fault::LoseAnswer(500))
        });
        let task = pool.submit(&roles("x", "x")).await;
        until(async || task.objects(self.kind).await, |objects| !objects.is_empty()).await;
        master.kill().await;
        proxy.set(|_| None);
        master.restart().await;
        assert_eq!(task.reaches("Succeeded").await["allocation"]["attempt"], 1);
        master.kill().await;
    }
}

async fn end_rank(task: &Task, rank: u32, code: u32) {
    let folder = task.folder().await;
    std::fs::write(folder.join("code"), code.to_string()).unwrap();
    std::fs::rename(folder.join("code"), folder.join(rank.to_string())).unwrap();
}

async fn a_failing_rank_stops_the_others_and_only_berth_restarts(pool: &Pool) {
    let task = pool.submit(&format!("{}\nmax_restarts: 1", roles(AWAIT, AWAIT))).await;
    task.logs("up\n", 3).await;
    end_rank(&task, 2, 3).await;
    let failed = task.shows("Failed", "NonZeroExit").await;
    assert_has(text(&failed["message"]), "Rank 2 (worker)");
    assert_eq!([&failed["exit_code"], &failed["restarts"], &failed["allocation"]["attempt"]], [3, 1, 2]);
    assert_eq!(task.log_of("rank=2").await, "up\nup\n");
}

async fn targets_decide(pool: &Pool) {
    let saves = "'trap \"echo last words\" TERM; echo up; sleep 999 & wait'";
    let all = pool.submit(&format!("{}\nsuccess_policy: {{targets: [worker]}}", roles(saves, AWAIT))).await;
    let any =
        pool.submit(&format!("{}\nsuccess_policy: {{operator: Any, targets: [worker]}}", roles(saves, AWAIT))).await;
    for task in [&all, &any] {
        task.logs("up\n", 3).await;
        end_rank(task, 2, 0).await;
    }
    any.reaches("Succeeded").await;
    assert_eq!(any.ranks("state").await, json!(["Stopped", "Stopped", "Succeeded"]));
    all.when(|task| task["allocation"]["pods"][2]["state"] == "Succeeded").await;
    assert_eq!(all.get().await["state"], "Running");
    end_rank(&all, 1, 0).await;
    all.reaches("Succeeded").await;
    for task in [&all, &any] {
        assert_eq!(task.log_of("rank=0").await, "up\nlast words\n");
    }
}

async fn a_pause_and_an_eviction_cost_no_restart(pool: &Pool, workload: &str) {
    let task = pool.submit(&roles(AWAIT, AWAIT)).await;
    task.logs("up\n", 3).await;
    task.post("pause").await;
    task.reaches("Paused").await;
    until(async || task.objects("pods").await, Vec::is_empty).await;
    task.post("resume").await;
    task.runs_attempt(attempt_after_pause(workload)).await;
    task.logs("up\n", 6).await;

    let victim = text(&task.ranks("name").await[1]).to_owned();
    let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": victim}});
    let path = format!("create --raw /api/v1/namespaces/{}/pods/{victim}/eviction -f -", pool.name);
    pool.world.kubectl_with(&path, &eviction.to_string()).await.unwrap();
    task.logs("up\n", 9).await;
    assert_has(task.events().await, "Queued/Evicted");
    assert_eq!(task.reaches("Running").await["restarts"], 0);
    task.post("cancel").await;
    task.reaches("Cancelled").await;
    task.leaves_nothing().await;
}
