//! What a run leaves behind when it hangs, crashes or is cut short.

use crate::harness::*;

tests! {
    Containers: a_hung_rank_is_named_and_shows_its_stacks_and_a_signal_reaches_python,
    Containers: a_stall_and_a_segfault_each_leave_a_python_line,
    Containers: a_failed_pod_is_kept_until_it_is_let_go,
    Containers: a_save_that_outlasts_its_grace_period_is_told_of_and_a_resume_knows_itself,
    Containers: outputs_outlive_their_pod_and_other_files_are_named,
}

async fn a_hung_rank_is_named_and_shows_its_stacks_and_a_signal_reaches_python(world: &'static World) {
    let file = r#"replicas: 2
run: |
  python3 -c 'import os, signal, subprocess, time
  signal.signal(signal.SIGUSR1, lambda *_: print("saving"))
  helper = subprocess.Popen(["sleep", "9999"])
  def all_reduce(): time.sleep(9999)
  print("ready")
  if os.environ["BERTH_RANK"] == "1": all_reduce()
  while helper.poll() is None: print("waiting"); time.sleep(1)' | cat
  echo the script went on"#;
    let (master, task) = (world.master().await, world.real_pool(json!({})).await.submit(file).await);
    let id = task.id.to_string();
    task.logs("ready", 2).await;
    task.reaches("Running").await;
    let stacks = master.says(&["stacks", &id]).await;
    let (first, second) = stacks.split_once("== Rank 1 ==").unwrap();
    assert!(first.contains("line 7 in <module>") && second.contains("line 4 in all_reduce"), "{stacks}");

    assert_has(master.says(&["signal", &id, "sigusr1", "--rank", "0"]).await, "sent SIGUSR1 to python3");
    task.logs("saving", 1).await;
    task.pool.api.refuses(("POST", &format!("tasks/{id}/signal"), "signal: NOPE"), 422, "USR1").await;
    let other = master.api.user(&world.name(), json!({})).await;
    other.refuses(("POST", &format!("tasks/{id}/stacks"), ""), 403, "only").await;

    task.when(|it| it["warnings"].to_string().contains("Rank 1 on")).await;
    for verb in ["show", "why"] {
        assert_has(master.says(&[verb, &id]).await, "has gone quiet");
    }
    task.post("cancel").await;
    task.reaches("Cancelled").await;
    master.complains(&["stacks", &id], "not running").await;
}

async fn a_stall_and_a_segfault_each_leave_a_python_line(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let python = |code: &str| format!("max_restarts: 0\nrun: [python3, -c, \"{code}\"]");
    let stalling = python(r"import time\nprint('up')\ndef barrier(): time.sleep(9999)\nbarrier()");
    let stalling = pool.submit(&format!("{stalling}\nstall_timeout: 10s")).await;
    let crashing = pool.submit(&python(r"import ctypes\ndef load(): ctypes.string_at(0)\nload()")).await;
    assert_has(text(&crashing.reaches("Failed").await["message"]), "line 2 in load");
    stalling.reaches("Failed").await;
    assert_has(stalling.log().await, "line 3 in barrier");
}

async fn a_failed_pod_is_kept_until_it_is_let_go(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let file = "max_restarts: 0\nrun: echo evidence > /tmp/core; echo broken; exit 3";
    let (kept, brief) = (
        pool.submit(&format!("{file}\nkeep_on_failure: 1h")).await,
        pool.submit(&format!("{file}\nkeep_on_failure: 1s")).await,
    );
    assert_has(text(&kept.when(|it| it["reason"] == "KeptOnFailure").await["message"]), "exited with code 3");
    assert_eq!(master.says(&["exec", &kept.id.to_string(), "--", "cat", "/tmp/core"]).await, "evidence\n");
    kept.post("cancel").await;
    for task in [kept, brief] {
        let ended = task.reaches("Failed").await;
        assert!(ended["exit_code"] == 3 && text(&ended["message"]).ends_with("broken"), "{ended}");
    }
}

async fn a_save_that_outlasts_its_grace_period_is_told_of_and_a_resume_knows_itself(world: &'static World) {
    let file = "grace_period: 2s
time_limit: 1h
run: |
  trap 'sleep 8; echo saved; exit' TERM
  echo run $BERTH_RUN has $(( (BERTH_DEADLINE - $(date +%s) + 900) / 1800 )) half hours
  sleep 9999 & wait";
    let (master, task) = (world.master().await, world.real_pool(json!({})).await.submit(file).await);
    let id = task.id.to_string();
    task.logs("run 1 has 2 half hours", 1).await;
    task.post("pause").await;
    task.reaches("Paused").await;
    assert_has(task.events().await, "/GraceExceeded");
    assert_has(task.log().await, "outlasted its grace period");

    master.says(&["update", &id, "--set", "grace_period=1m", "--time-limit", "2h"]).await;
    task.post("resume").await;
    task.logs("run 2 has 4 half hours", 1).await;
    assert_has(master.says(&["show", &id]).await, "Raise `grace_period`");
    task.post("cancel").await;
    task.reaches("Cancelled").await;
    let log = task.log().await;
    assert_eq!((log.matches("saved").count(), log.matches("outlasted").count()), (1, 1), "{log}");
}

async fn outputs_outlive_their_pod_and_other_files_are_named(world: &'static World) {
    let (master, pool, here) = (world.master().await, world.real_pool(json!({})).await, world.folder());
    let file = "outputs: [outputs, ./runs/logs/]
max_restarts: 1
workdir: .
run: |
  echo attempt $BERTH_ATTEMPT >> outputs/history
  rm -rf runs/logs; mkdir runs/logs plots; echo x > runs/logs/of-$BERTH_ATTEMPT
  echo x > plots/loss.png; echo x > .cache
  [ $BERTH_ATTEMPT = 2 ]";
    std::fs::create_dir(here.join("outputs")).unwrap();
    std::fs::write(here.join("outputs/uploaded"), "u").unwrap();
    std::fs::write(here.join("task.yaml"), file).unwrap();
    let id = master.says(&["run", "-d", "--pool", &pool.name, here.join("task.yaml").to_str().unwrap()]).await;
    let task = pool.task(id.trim().parse().unwrap());
    task.reaches("Succeeded").await;
    let folder = task.folder().await;
    let read = |path| std::fs::read_to_string(folder.join(path)).unwrap();
    let kept = ["outputs/history", "outputs/uploaded", "runs/logs/of-1", "runs/logs/of-2"].map(read);
    assert_eq!(kept, ["attempt 1\nattempt 2\n", "u", "x\n", "x\n"]);
    assert_has(task.log().await, "what it wrote in plots/ is lost with its pod; name folders under `outputs`");
}
