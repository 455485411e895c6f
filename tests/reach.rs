//! Exec, interactive tasks, forwarded ports and reruns.

use std::process::Stdio;

use futures::future::join_all;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::harness::*;

tests! {
    Containers: exec_passes_on_input_output_and_the_exit_code_through_any_replica,
    Containers: an_interactive_task_has_a_terminal_and_ends_with_its_shell,
    Containers: an_interactive_task_ends_when_its_client_is_gone,
    Containers: a_forwarded_port_serves_many_connections_and_outlasts_a_restart,
    Containers: rerun_has_the_same_code_and_rescues_a_task_that_ran_out_of_time,
    ControlPlane: a_task_that_cannot_be_reached_says_what_to_do,
}

async fn exec_passes_on_input_output_and_the_exit_code_through_any_replica(world: &'static World) {
    let leader = world.master().await;
    let task = world.real_pool(json!({})).await.submit("run: sleep 9999\nreplicas: 2").await;
    task.reaches("Running").await;
    let (master, id) = (Master::start_on(world, leader.database_url.clone(), None, "").await, task.id.to_string());

    let script = "echo rank $BERTH_RANK \"$1\"; echo oops >&2; test -t 0 || exit 7";
    let seen = master.run(&["exec", &id, "--rank", "1", "--", "sh", "-c", script, "sh", "$(a b) & %41"]).await;
    assert_eq!(seen, (7, "rank 1 $(a b) & %41\n".into(), "oops\n".into()));

    // Far more than the buffers on the way hold, so both directions must flow at once.
    let sent: Vec<u8> = (0..8_000_000u32).map(|index| (index % 251) as u8).collect();
    let mut cat =
        master.client().args(["exec", &id, "cat"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, bytes) = (cat.stdin.take().unwrap(), &sent);
    let (_, echoed) = tokio::join!(async move { input.write_all(bytes).await.unwrap() }, cat.wait_with_output());
    assert!(
        echoed.as_ref().is_ok_and(|it| it.status.success() && it.stdout == sent),
        "{:?}",
        echoed.map(|it| it.stdout.len())
    );

    // Runtimes lose the code when input is left unread, and the end of the output when its reader is slow.
    for _ in 0..5 {
        let mut unread = master.client();
        unread.args(["exec", &id, "sh", "-c", "echo done; exit 7"]).stdin(std::fs::File::open("/dev/zero").unwrap());
        let ended = unread.output().await.unwrap();
        assert_eq!((ended.status.code(), &ended.stdout[..]), (Some(7), &b"done\n"[..]));
    }
    let mut slow = master
        .client()
        .args(["exec", &id, "head", "-c", "20000000", "/dev/zero"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut pipe, mut buffer, mut count) = (slow.stdout.take().unwrap(), vec![0; 65536], 0);
    while let length @ 1.. = tokio::io::AsyncReadExt::read(&mut pipe, &mut buffer).await.unwrap() {
        count += length;
        tokio::time::sleep(std::time::Duration::from_millis(15)).await;
    }
    assert_eq!((count, slow.wait().await.unwrap().code()), (20_000_000, Some(0)));
    until(
        async || master.run(&["exec", &id, "ps"]).await.1,
        |processes| !processes.lines().any(|it| it.ends_with("busybox sleep 900")),
    )
    .await;

    for (words, code, complaint) in
        [(["--rank", "2", "true"], 125, "has 2 ranks; use 0 to 1"), (["--", "no-such", "x"], 127, "not found")]
    {
        let (seen, _, notes) = master.run(&[&["exec", &id], &words[..]].concat()).await;
        assert_eq!(seen, code);
        assert_has(notes, complaint);
    }
    task.post("cancel").await;
}

async fn the_newest_task(pool: &Pool) -> Task {
    let tasks =
        until(async || pool.api.get(&format!("tasks?pool={}", pool.name)).await, |it| !it["items"][0].is_null());
    pool.task(tasks.await["items"][0]["id"].as_i64().unwrap())
}

async fn an_interactive_task_has_a_terminal_and_ends_with_its_shell(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({"limit": {"cpu": 0.2}})).await);
    let ahead = pool.submit("run: sleep 9999\nresources: {cpu: 0.2}").await;
    ahead.reaches("Running").await;
    let mut terminal = Terminal::start(master.client().args([
        "run",
        "-it",
        "--cpu",
        "0.1",
        "--set",
        "resources.shm=1Mi",
        "--pool",
        &pool.name,
        "--",
        "bash",
    ]));
    terminal.shows("Queued (Quota)").await;
    ahead.post("cancel").await;
    terminal.shows("bash-5").await;
    assert!(terminal.is_raw());

    terminal.press("for size in '31 101' '40 120'; do until [ \"$(stty size)\" = \"$size\" ]; do sleep 0.1; done; echo is $size; done\r");
    terminal.shows("is 31 101").await;
    terminal.resize("40", "120").await;
    terminal.shows("is 40 120").await;
    terminal.press("python3 -c 'print(6 * 7, \"waits\"); import time; time.sleep(999)'\r");
    terminal.shows("42 waits").await;
    terminal.press("\x03");
    terminal.shows("KeyboardInterrupt").await;
    terminal.press("cat /dev/zero >/dev/shm/fill; exit 3\r");

    assert_eq!((terminal.exit_code().await, terminal.is_raw()), (3, false));
    assert_eq!(the_newest_task(&pool).await.get().await["exit_code"], 3);
}

async fn an_interactive_task_ends_when_its_client_is_gone(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let mut terminal = Terminal::start(master.client().args(["run", "-it", "--replicas", "2", "--pool", &pool.name]));
    terminal.shows("bash-5").await;
    terminal.child.kill().await.unwrap();
    assert_eq!(the_newest_task(&pool).await.reaches("Failed").await["exit_code"], 129);

    let mut terminal = Terminal::start(master.client().args(["run", "-it", "--pool", &pool.name]));
    terminal.shows("bash-5").await;
    let task = the_newest_task(&pool).await;
    task.post("pause").await;
    assert_eq!(terminal.exit_code().await, 125);
    task.reaches("Cancelled").await;
}

async fn a_forwarded_port_serves_many_connections_and_outlasts_a_restart(world: &'static World) {
    let file = "max_restarts: 1\nrun: |
  cd /tmp; yes attempt $BERTH_ATTEMPT | head -n 100000 > index.html || true
  python3 -c 'from http.server import *; ThreadingHTTPServer.request_queue_size = 99
  ThreadingHTTPServer((\"127.0.0.1\", 8000), SimpleHTTPRequestHandler).serve_forever()' &
  until [ -e $BERTH_CHECKPOINT_DIR/end-$BERTH_ATTEMPT ]; do sleep 0.2; done; exit 1";
    let task = world.real_pool(json!({})).await.submit(file).await;
    let mut command = world.master().await.client();
    command
        .args(["port-forward", &task.id.to_string(), ":8000", ":8001"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut forwarder = command.spawn().unwrap();
    let mut lines = BufReader::new(forwarder.stdout.take().unwrap()).lines();
    let mut next = async || {
        Api::new(format!("http://{}", lines.next_line().await.unwrap().unwrap().split(' ').nth(1).unwrap()), "")
    };
    let (served, unserved) = (next().await, next().await);

    for attempt in [1, 2] {
        let page = format!("attempt {attempt}\n").repeat(100_000);
        until(async || served.root("").await.1 == page, |is_served| *is_served).await;
        assert!(join_all((0..20).map(|_| served.root(""))).await.iter().all(|(_, body)| *body == page));
        assert_eq!(unserved.root("").await.0, 0);
        task.touch(&format!("end-{attempt}")).await;
    }
    let ended = forwarder.wait_with_output().await.unwrap();
    assert!(ended.status.success());
    assert_has(String::from_utf8_lossy(&ended.stderr), "nothing listens on port 8001");
}

async fn rerun_has_the_same_code_and_rescues_a_task_that_ran_out_of_time(world: &'static World) {
    let (master, pool, code) = (world.master().await, world.real_pool(json!({})).await, world.folder());
    let script = "cd $BERTH_CHECKPOINT_DIR; echo lr $LR $BERTH_HP_N >> steps; cat steps; sleep $NAP";
    std::fs::write(code.join("train.sh"), script).unwrap();
    let run = ["run", "--pool", &pool.name, "--workdir", code.to_str().unwrap(), "-e", "LR=1", "-e", "NAP=999"];
    let (_, _, notes) = master.run(&[&run[..], &["--time-limit", "4s", "--", "sh", "train.sh"]].concat()).await;
    assert_has(notes, "TimeLimit");
    let id = the_newest_task(&pool).await.id.to_string();
    std::fs::remove_dir_all(code).unwrap();

    let rerun = async |id: &str, more: &[&str]| {
        let (code, log, notes) =
            master.run(&[&["rerun", id, "--time-limit", "1h", "-e", "NAP=0"], more].concat()).await;
        assert_eq!(code, 0, "{notes}");
        log
    };
    assert_eq!(rerun(&id, &["--set", "env.LR=1e-5"]).await, "lr 1e-5\n");
    assert_eq!(rerun(&id, &["--set", "env.LR=2", "--continue"]).await, "lr 1\nlr 2\n");
    let continued = the_newest_task(&pool).await.id.to_string();
    assert_eq!(rerun(&continued, &["--set", "checkpoint_from=null"]).await, "lr 2\n");

    rerun(&id, &["--set", "hyperparameters.n={type: int, minval: 1, maxval: 999999}"]).await;
    let trial = the_newest_task(&pool).await;
    rerun(&trial.id.to_string(), &[]).await;
    let again = the_newest_task(&pool).await;
    assert_eq!(
        (again.id > trial.id, again.log().await),
        (true, format!("lr 1 {}\n", trial.get().await["hparams"]["n"]))
    );
}

async fn a_task_that_cannot_be_reached_says_what_to_do(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let (ended, paused) = (pool.submit("run: x").await, pool.hold(1, "").await);
    paused.post("pause").await;
    tokio::join!(ended.reaches("Succeeded"), paused.reaches("Paused"));
    let (ended, paused) = (ended.id.to_string(), paused.id.to_string());
    for (words, complaint) in [
        (["exec", &ended, "true"], format!("is Succeeded, not running; fetch its files with `berth cp {ended}: .`")),
        (["exec", &paused, "true"], format!("is Paused, not running; resume it with `berth resume {paused}`")),
        (["port-forward", &ended, ":80"], "is Succeeded, not running".into()),
        (["cp", &ended, "."], "has no checkpoint volume, so task".into()),
        (["cp", "model.pt", "1:"], "there is no file or folder model.pt".into()),
    ] {
        let (code, _, notes) = master.run(&words).await;
        assert_ne!(code, 0);
        assert_has(notes, &complaint);
    }
}
