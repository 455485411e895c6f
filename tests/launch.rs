//! Tasks whose rank 0 starts the others.

use crate::harness::*;

tests! {
    Containers: rank_0_runs_commands_on_the_others_and_its_exit_decides,
    Containers: a_stop_reaches_each_ranks_commands_and_a_lost_rank_is_no_success,
    LargeImage: the_mpi_example_runs_an_all_reduce_across_two_pods,
}

async fn rank_0_runs_commands_on_the_others_and_its_exit_decides(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let file = r#"launch: leader
replicas: 2
setup: export OWN=set-up-$BERTH_RANK
run: |
  peer=${BERTH_HOSTS_MAIN#*,}
  [ "$(tail -n 1 $BERTH_HOSTFILE)" = "$peer slots=1" ]
  SHARED=yes berth-each -- sh -c 'echo $BERTH_RANK $OWN $SHARED' | sort
  head -c 3000000 /dev/urandom > /tmp/big
  berth-rsh -o Any=thing root@$peer cat < /tmp/big | cmp - /tmp/big
  berth-rsh -n $peer 'echo wrong >&2; exit 7' 2> /tmp/errors || echo $? $(cat /tmp/errors)
  berth-each --ranks 1 -- nothing 2>&1 || echo $?
  berth-rsh $peer yes | head -n 1 || true
  berth-rsh elsewhere true 2>&1 || echo $?
  berth-rsh $peer 'trap "echo got it; exit" USR1; touch $BERTH_CHECKPOINT_DIR/up; while :; do sleep 0.1; done 2>&-' &
  until [ -e $BERTH_CHECKPOINT_DIR/up ]; do sleep 0.1; done
  kill -USR1 $!; wait
  cp /berth/bin/key $BERTH_CHECKPOINT_DIR; echo wrong > /tmp/key; rm /berth/bin/key; cp /tmp/key /berth/bin
  berth-rsh $peer true 2>&1 || true"#;
    let task = pool.submit(file).await;
    task.reaches("Succeeded").await;
    let expected = "0 set-up-0 yes\n1 set-up-1 yes\n7 wrong\n[berth: rank 1 cannot run nothing: not found]\n\
        berth-each: rank 1 exited with code 127\n127\ny\nberth-rsh: error: elsewhere is not one of this task's hosts\n255\n\
        got it\nberth-rsh: error: cannot reach rank 1: it is not of this attempt\n";
    assert_eq!(task.log_of("rank=0").await, expected);
    assert_eq!(task.ranks("state").await, json!(["Succeeded", "Stopped"]));
    let key = std::fs::read_to_string(task.folder().await.join("key")).unwrap();
    assert!(key.len() == 64 && !json!(task.objects("jobs,pods").await).to_string().contains(&key));

    let failing = pool.submit("launch: leader\nreplicas: 2\nrun: [berth-each, --ranks, '1', --, sh, -c, exit 3]").await;
    assert_has(text(&failing.shows("Failed", "NonZeroExit").await["message"]), "Rank 0 ");
    assert_eq!(failing.get().await["exit_code"], 3);
}

async fn a_stop_reaches_each_ranks_commands_and_a_lost_rank_is_no_success(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let file = r#"launch: leader
replicas: 2
run: |
  cat > $BERTH_CHECKPOINT_DIR/train.py <<'END'
  import os, signal, sys, time
  stops = []
  signal.signal(signal.SIGTERM, lambda *_: stops.append(1))
  print("up")
  while not stops: time.sleep(0.05)
  time.sleep(1)
  print("saved on", os.environ["BERTH_RANK"], "after", len(stops))
  END
  ranks=$([ $BERTH_RUN = 1 ] && echo 0-1 || echo 1)
  berth-each --ranks $ranks -- python3 $BERTH_CHECKPOINT_DIR/train.py"#;
    let task = pool.submit(file).await;
    task.logs("up\n", 2).await;
    task.post("pause").await;
    task.reaches("Paused").await;
    let log = task.log().await;
    assert!(log.contains("saved on 0 after 1\n") && log.contains("saved on 1 after 1\n"), "{log}");

    // The command now exits with 0 when rank 1 is taken away.
    task.post("resume").await;
    task.logs("up\n", 3).await;
    pool.kubectl(&format!("delete pod --wait=false {}", text(&task.ranks("name").await[1]))).await;
    task.logs("up\n", 4).await;
    assert_has(task.events().await, "Queued/Evicted");
    task.post("cancel").await;
}

async fn the_mpi_example_runs_an_all_reduce_across_two_pods(world: &'static World) {
    let _whole_nodes = world.gpus.lock().await;
    let pool = world.real_pool(json!({})).await;
    let words = ["run", "examples/mpi/task.yaml", "--pool", &pool.name, "--image", MPI_IMAGE];
    assert_has(world.master().await.says(&words).await, "4 ranks on 2 hosts add up to 10\n");
}
