//! Sending files, fetching many, and sharing folders.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::experiments::{grid, submit, trials, when};
use crate::harness::*;

tests! {
    Containers: stored_data_goes_up_once_is_sealed_and_comes_back_the_same,
    Containers: a_transfer_that_broke_off_goes_on_in_either_direction,
    Containers: patterns_fetch_from_a_task_and_from_every_trial,
    Containers: the_team_reads_a_folder_and_sharing_it_leaves_a_trace,
}

fn as_text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// Each file's path and content.
fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().map(Result::unwrap);
    let read = |path: &Path| (as_text(path.strip_prefix(folder).unwrap()).to_owned(), fs::read(path).unwrap());
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| read(entry.path())).collect()
}

fn names(folder: &Path) -> Vec<String> {
    contents(folder).into_iter().map(|(name, _)| name).collect()
}

fn noise(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

async fn stored_data_goes_up_once_is_sealed_and_comes_back_the_same(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let (source, back) = (world.folder(), world.folder());
    fs::create_dir_all(source.join("a b/empty")).unwrap();
    let long_name = format!("a b/{}", "n".repeat(200));
    for name in ["-rf", "$(x) *\n'%41", "nothing", "a b/größe", &long_name] {
        fs::write(source.join(name), if name == "nothing" { "" } else { name }).unwrap();
    }
    fs::write(source.join("a b/-large *"), noise(33 << 20)).unwrap();
    std::os::unix::fs::symlink("-rf", source.join("link")).unwrap();

    let id = master.says(&["data", "put", as_text(&source), "--pool", &pool.name, "--name", "corpus"]).await;
    let (id, remote) = (id.trim(), format!("{}:", id.trim()));
    assert_has(master.says(&["data"]).await, "corpus");
    let whole = format!("{}/.", as_text(&source));
    assert_has(master.says(&["cp", &whole, &remote]).await, &format!("Copied 0 files (0B) to {id}:. Skipped 7"));
    fs::write(source.join("-rf"), "new").unwrap();
    assert_has(master.says(&["cp", &whole, &remote]).await, "Copied 2 files");
    master.says(&["cp", &remote, as_text(&back)]).await;
    assert!(contents(&back) == contents(&source) && back.join("a b/empty").is_dir(), "{:?}", names(&back));
    assert_has(master.says(&["cp", &remote, as_text(&back)]).await, "Skipped 7 unchanged files");
    let large = format!("{id}:a b/-large *");
    assert_has(master.says(&["cp", &large, as_text(&back.join("a b"))]).await, "Skipped 1 unchanged file");

    let search =
        format!("checkpoint_from: {id}\nrun: cd $BERTH_CHECKPOINT_DIR; cat ./-rf; ! touch x\n{}", grid("1, 2", ""));
    pool.api.refuses(("POST", "experiments", &format!("{search}\npool: {}", pool.name)), 422, "seal that folder").await;
    master.says(&["update", id, "--set", "sealed=true"]).await;
    master.complains(&["cp", as_text(&source.join("nothing")), &format!("{id}:other")], "is sealed").await;
    let path = submit(&pool, &search).await;
    assert_eq!(when(&pool, &path, |it| it["state"] == "Succeeded").await["counts"]["succeeded"], 2);
    let log = pool.task(trials(&pool, &path, "number").await[0]["id"].as_i64().unwrap()).log().await;
    assert!(log.starts_with("new") && log.contains("Read-only file system"), "{log}");
    assert!(!pool.task(id.parse().unwrap()).folder().await.join("x").exists());
}

async fn a_transfer_that_broke_off_goes_on_in_either_direction(world: &'static World) {
    let (master, pool, here) = (world.master().await, world.real_pool(json!({})).await, world.folder());
    let data = pool.task(pool.api.ok("POST", "data", &format!("pool: {}", pool.name)).await["id"].as_i64().unwrap());
    let (size, local, remote) = (60 << 20, here.join("weights"), format!("{}:model/weights", data.id));
    fs::write(&local, noise(size)).unwrap();
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_700_000_000);
    fs::File::options().write(true).open(&local).unwrap().set_modified(time).unwrap();

    // The start is marked, to show that it is not sent again.
    let piece =
        |offset| format!("tasks/{}/files/model/weights?size={size}&modified=1700000000&offset={offset}", data.id);
    assert_eq!(pool.api.ok("PUT", &piece(0), "MARK").await["received"], 4);
    assert_eq!(pool.api.ok("PUT", &piece(9), "after a gap").await["received"], 4);
    master.says(&["cp", as_text(&local), &remote]).await;
    let mut expected = noise(size);
    expected[..4].copy_from_slice(b"MARK");
    let folder = data.folder().await;
    assert!(contents(&folder) == [("model/weights".to_owned(), expected.clone())]);

    std::os::unix::fs::symlink("/etc", folder.join("out")).unwrap();
    for (path, status, part) in
        [("out/x", 409, "cannot be written"), ("model", 409, "it is a folder"), ("..%2Fx", 422, "`..`")]
    {
        pool.api.refuses(("PUT", &format!("tasks/{}/files/{path}", data.id), "x"), status, part).await;
    }
    pool.api.refuses(("POST", &format!("tasks/{}/files", data.id), "no archive"), 409, "tar").await;

    let back = world.folder();
    let broken_copy = async || {
        fs::remove_file(back.join("weights")).ok();
        let mut copy = master.client().args(["cp", &remote, as_text(&back)]).stdout(Stdio::null()).spawn().unwrap();
        let begun =
            async || fs::read_dir(&back).unwrap().flatten().find(|it| it.metadata().is_ok_and(|it| it.len() > 4));
        let draft = until(begun, Option::is_some).await.unwrap().path();
        copy.kill().await.unwrap();
        Some(draft).filter(|_| !back.join("weights").exists())
    };
    fs::write(until(broken_copy, Option::is_some).await.unwrap(), "KEPT").unwrap();
    expected[..4].copy_from_slice(b"KEPT");
    master.says(&["cp", &remote, as_text(&back)]).await;
    assert!(contents(&back) == [("weights".to_owned(), expected)]);
}

async fn patterns_fetch_from_a_task_and_from_every_trial(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let run = r#"run: |
  cd $BERTH_CHECKPOINT_DIR; mkdir -p step-1/deep step-2
  for file in result.json notes.txt step-1/w.pt step-1/deep/more.json step-2/w.pt 'lr[1]'; do echo $BERTH_TASK_ID > $file; done
  ln -s step-2/w.pt best.pt
  echo "berth-metrics {\"loss\": -$BERTH_TASK_ID}""#;
    let path = submit(&pool, &format!("{run}\n{}", grid("1, 2", "metric: loss"))).await;
    let id = path.trim_start_matches("experiments/");
    when(&pool, &path, |it| it["state"] == "Succeeded").await;
    let made = trials(&pool, &path, "number").await;
    let [first, second] = [0, 1].map(|index| made[index]["id"].as_i64().unwrap());
    let fetch = async |source: String, flag: &[&str]| {
        let here = world.folder();
        master.says(&[&["cp", &source, as_text(&here)], flag].concat()).await;
        here
    };
    for (pattern, expected) in [
        ("*.json", vec!["result.json"]),
        ("**/*.json", vec!["result.json", "step-1/deep/more.json"]),
        ("step-*/w.pt", vec!["step-1/w.pt", "step-2/w.pt"]),
        ("step-1/*", vec!["deep/more.json", "w.pt"]),
        ("*.{pt,txt}", vec!["best.pt", "notes.txt"]),
        ("lr[1]", vec!["lr[1]"]),
    ] {
        assert_eq!(names(&fetch(format!("{first}:{pattern}"), &[]).await), expected, "{pattern}");
    }
    master.complains(&["cp", &format!("{first}:*.none"), "."], "nothing matches").await;

    let own = |task: i64| (format!("{task}/step-2/w.pt"), format!("{task}\n").into_bytes());
    let mut expected = [own(first), own(second)];
    expected.sort();
    assert_eq!(contents(&fetch(format!("{id}:step-2"), &[]).await), expected);
    assert_eq!(names(&fetch(format!("{id}:"), &[]).await).len(), 14);
    assert_eq!(contents(&fetch(format!("{id}:result.json"), &["--best"]).await)[0].1, own(second).1);

    // The reader of an experiment mounts every folder, and must not be led from one into another.
    let stranger = pool.submit("run: echo secret > $BERTH_CHECKPOINT_DIR/secret").await;
    let theirs = text(&stranger.reaches("Succeeded").await["checkpoint_dir"]).to_owned();
    std::os::unix::fs::symlink(theirs, pool.task(first).folder().await.join("peek")).unwrap();
    assert_eq!(pool.api.get(&format!("{path}/files?match=peek/*")).await["items"], json!([]));
    assert_eq!(pool.api.get(&format!("{path}/files?match=.*&recursive")).await["items"], json!([]));
    let wanted = json!({"paths": [format!("{first}/peek/secret"), format!("{first}/notes.txt")]});
    let archive =
        pool.api.request("POST", &format!("{path}/archive")).json(&wanted).send().await.unwrap().text().await.unwrap();
    assert!(archive.contains("notes.txt") && !archive.contains("secret"));
    let wanted = json!({"paths": [format!("{}/secret", stranger.id)]}).to_string();
    pool.api.refuses(("POST", &format!("{path}/archive"), &wanted), 422, "one of its trials").await;
}

async fn the_team_reads_a_folder_and_sharing_it_leaves_a_trace(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let as_user =
        async |team: &str| Pool { api: master.api.user(&world.name(), json!({"teams": [team]})).await, ..pool.clone() };
    let (owner, mate, outsider) = (as_user("vision").await, as_user("vision").await, as_user("speech").await);
    let training = owner.submit("run: echo weights > $BERTH_CHECKPOINT_DIR/model; echo ready; sleep 9999").await;
    let model = format!("tasks/{}/files/model", training.id);
    training.logs("ready", 1).await;
    assert_eq!(mate.api.bytes(&model).await, b"weights\n");
    outsider.api.refuses(("GET", &model, ""), 403, "only the team vision").await;
    mate.api.refuses(("PUT", &model, "mine"), 403, "only").await;

    let (_, answer) = mate.try_submit(&format!("run: sleep 9999\ncheckpoint_from: {}", training.id)).await;
    assert_has(answer["warnings"].to_string(), &format!("Task {} can write", training.id));
    let sharing = mate.task(answer["id"].as_i64().unwrap());
    training.when(|it| it["warnings"].to_string().contains(&format!("Task {} can write", sharing.id))).await;
    for task in [&training, &sharing] {
        assert_has(task.events().await, &format!("FolderShared: Task {}, of ", sharing.id));
    }
    mate.api.refuses(("PUT", &format!("tasks/{}/files/model", sharing.id), "mine"), 403, "only").await;
    assert_has(master.says(&["show", &sharing.id.to_string()]).await, &format!("from task {}", training.id));
    master.says(&["cancel", &training.id.to_string(), &sharing.id.to_string()]).await;
}
