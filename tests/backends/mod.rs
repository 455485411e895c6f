//! One suite of scenarios for every back end. JobSet and Volcano are real if variables name them, and else drivers.

mod installation;
mod jobset_driver;
mod objects;
mod scenarios;
mod volcano_driver;
mod volcano_job_driver;

use self::installation::install_volcano;
pub use self::installation::{grant_rights, install_jobset};
use self::objects::DriversAwake;
use self::scenarios::{Backend, attempt_after_pause};
use crate::harness::*;

tests! {
    Containers: unequal_roles_run_as_several_jobs,
    Containers: tasks_run_as_jobsets,
    Containers: tasks_run_as_jobs_in_a_volcano_queue,
    Containers: tasks_run_as_volcano_jobs,
    ControlPlane: a_pool_says_what_is_missing_and_its_tasks_wait,
    LargeImage: the_ray_example_runs_on_a_head_and_its_workers,
}

async fn unequal_roles_run_as_several_jobs(world: &'static World) {
    let backend = Backend { world, settings: json!({}), kind: "jobs", count: 2 };
    backend.run_every_scenario().await;

    let pool = world.fake_pool(2, json!({})).await;
    let alike =
        pool.submit("roles: [{name: a, run: x, resources: {gpus: 1}}, {name: b, run: x}]\nresources: {gpus: 1}").await;
    alike.reaches("Succeeded").await;
    assert_eq!(alike.objects("jobs").await.len(), 1);

    let roles = "roles: [{name: a, run: x, resources: {cpu: 1}}, {name: b, replicas: 2, run: x, resources: {gpus: 8}}]";
    let task = pool.submit(&format!("{roles}\nenv: {{FAKE_SECONDS: 9999}}")).await;
    let job = text(&task.reaches("Running").await["allocation"]["job_name"]).to_owned();
    pool.status_when(|status| status["used"]["gpus"] == 16).await;
    let held = format!("SELECT string_agg(gpus::text, ' ' ORDER BY gpus) FROM holdings WHERE task_id = {}", task.id);
    assert_eq!(world.master().await.sql(&held).await.trim(), "0 8 8");
    task.post("pause").await;
    task.reaches("Paused").await;
    pool.kubectl(&format!("delete job {job}-set1")).await;
    task.post("resume").await;
    let job = text(&task.reaches("Running").await["allocation"]["job_name"]).to_owned();
    pool.kubectl(&format!("delete job {job}-set1")).await;
    task.shows("Failed", "JobDeleted").await;
    task.leaves_nothing().await;

    let under_kueue = world.fake_pool(1, json!({"scheduler": "kueue", "kueue": {"queue": "q"}})).await;
    assert_has(text(&under_kueue.try_submit(roles).await.1["detail"]), "`workload: jobset`");
}

async fn tasks_run_as_jobsets(world: &'static World) {
    let _drivers = DriversAwake::keep();
    install_jobset(world).await;
    Backend { world, settings: json!({"workload": "jobset"}), kind: "jobsets", count: 1 }.run_every_scenario().await;
}

fn under_volcano(workload: &str, queue: &str) -> Value {
    json!({"scheduler": "volcano", "volcano": {"queue": queue}, "workload": workload})
}

async fn tasks_run_as_jobs_in_a_volcano_queue(world: &'static World) {
    let _drivers = DriversAwake::keep();
    install_volcano(world).await;
    let backend = Backend { world, settings: under_volcano("job", "default"), kind: "jobs", count: 2 };
    tokio::join!(Box::pin(backend.run_every_scenario()), Box::pin(a_full_queue_gives_its_reason(world, "job")));
}

async fn tasks_run_as_volcano_jobs(world: &'static World) {
    let _drivers = DriversAwake::keep();
    install_volcano(world).await;
    let backend =
        Backend { world, settings: under_volcano("volcano", "default"), kind: "jobs.batch.volcano.sh", count: 1 };
    tokio::join!(Box::pin(backend.run_every_scenario()), Box::pin(a_full_queue_gives_its_reason(world, "volcano")));
}

async fn a_full_queue_gives_its_reason(world: &'static World, workload: &str) {
    let queue = world.name();
    let pool = world.fake_pool(2, under_volcano(workload, &queue)).await;
    grant_rights(&pool).await;
    pool.has_problem(&format!("There is no Volcano queue `{queue}`")).await;
    let spec = json!({"weight": 1, "capability": {"cpu": "100", "memory": "100Gi", "nvidia.com/gpu": "8"}});
    pool.apply(json!({"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "Queue", "metadata": {"name": queue}, "spec": spec})).await;
    let first = pool.hold(8, "").await;
    first.reaches("Running").await;
    let second = pool.hold(8, "").await;
    second.when(|task| task["reason"] == "Volcano" && text(&task["message"]).contains("quota insufficient")).await;
    assert_has(world.master().await.says(&["why", &second.id.to_string()]).await, "Volcano says: queue resource quota");

    if workload == "job" {
        let group = text(&second.get().await["allocation"]["job_name"]).to_owned();
        pool.kubectl(&format!("delete podgroup {group}")).await;
        until(async || second.objects("podgroups").await, |groups| groups.len() == 1).await;
    }

    // A paused task holds nothing of its queue, and waits there again when it is resumed.
    first.post("pause").await;
    second.reaches("Running").await;
    first.reaches("Paused").await;
    first.post("resume").await;
    first.when(|task| task["reason"] == "Volcano" && text(&task["message"]).contains("quota insufficient")).await;
    second.post("cancel").await;
    first.runs_attempt(attempt_after_pause(workload)).await;
    first.post("cancel").await;
    until(async || world.objects(&format!("podgroups -n {}", pool.name)).await, Vec::is_empty).await;
}

/// In a cluster of its own, where neither system is installed.
async fn a_pool_says_what_is_missing_and_its_tasks_wait(_: &'static World) {
    let world = World::private(false).await;
    let pool = world.fake_pool(1, json!({"workload": "jobset"})).await;
    pool.has_problem("lacks the right to create jobsets").await;
    let task = pool.hold(1, "").await;
    task.shows("Queued", "PoolUnavailable").await;
    grant_rights(&pool).await;
    pool.has_problem("has no jobsets.jobset.x-k8s.io").await;
    installation::define_with(world, &installation::JOBSET_KINDS, json!({"type": "object"})).await;
    pool.has_problem("drop a pod's scheduling gates").await;
    installation::define(world, &installation::JOBSET_KINDS).await;
    pool.has_problem("No controller acts on this pool's JobSets").await;
    task.post("pause").await;
    task.reaches("Paused").await;

    let under_volcano = world.fake_pool(1, under_volcano("volcano", "default")).await;
    under_volcano.has_problem("The cluster has no Volcano Jobs").await;
    world.end().await;
}

async fn the_ray_example_runs_on_a_head_and_its_workers(world: &'static World) {
    let (_whole_nodes, pool) = (world.gpus.lock().await, world.real_pool(json!({})).await);
    let words = ["run", "examples/ray/task.yaml", "--pool", &pool.name, "--image", RAY_IMAGE];
    assert_has(world.master().await.says(&words).await, "2 workers with 2 GPUs add up to 285\n");
}
