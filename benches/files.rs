//! How long `berth cp` takes, from its start to its exit.

use std::fs;
use std::time::Instant;

use crate::harness::*;
use crate::measure::*;

const SMALL_FILE: [u8; 2000] = [b'x'; 2000];
const LARGE_FILE_BYTES: usize = 200 << 20;

pub async fn run(world: &'static World, sized: impl Fn(u32) -> usize, figures: &mut Figures) {
    let master = Master::start(world, None, NO_LIMITS).await;
    let pool = master.real_pool(json!({})).await;
    small_files(&master, &pool, sized(300), figures).await;
    large_file(&master, &pool, figures).await;
    trials(&master, &pool, sized(200), figures).await;
}

/// Returns the seconds, after checking how many files were copied.
async fn time_copy(master: &Master, from: &str, to: &str, files: usize) -> f64 {
    let began = Instant::now();
    let tally: Value = serde_json::from_str(&master.says(&["cp", from, to, "--json"]).await).unwrap();
    assert_eq!(tally["files"], files);
    began.elapsed().as_secs_f64()
}

fn new_folder(pool: &Pool) -> String {
    pool.world.folder().to_str().unwrap().to_owned()
}

async fn ended_task(pool: &Pool) -> Task {
    let task = pool.submit("run: 'true'").await;
    task.reaches("Succeeded").await;
    task
}

async fn small_files(master: &Master, pool: &Pool, count: usize, figures: &mut Figures) {
    let task = ended_task(pool).await;
    let folder = task.folder().await;
    (0..count).for_each(|index| fs::write(folder.join(format!("{index}.json")), SMALL_FILE).unwrap());
    let (remote, here) = (format!("{}:", task.id), new_folder(pool));
    let seconds = time_copy(master, &remote, &here, count).await;
    figures.add(format!("14. Files: fetch {count} of 2 kB, seconds"), seconds);
    let seconds = time_copy(master, &here, &format!("{remote}again"), count).await;
    figures.add(format!("14. Files: send {count} of 2 kB, seconds"), seconds);
}

async fn large_file(master: &Master, pool: &Pool, figures: &mut Figures) {
    let task = ended_task(pool).await;
    fs::write(task.folder().await.join("model"), vec![b'x'; LARGE_FILE_BYTES]).unwrap();
    let (remote, here) = (format!("{}:model", task.id), new_folder(pool));
    for (name, files) in [("fetch 200 MiB", 1), ("fetch it again", 0)] {
        let before = bytes_written_by(master).await;
        figures.add(format!("14. Files: {name}, seconds"), time_copy(master, &remote, &here, files).await);
        figures.add(
            format!("14. Files: {name}, MB that the master sends"),
            megabytes(bytes_written_by(master).await - before),
        );
    }
    let seconds = time_copy(master, &format!("{here}/model"), &format!("{remote}-again"), 1).await;
    figures.add("14. Files: send 200 MiB, seconds", seconds);
}

/// To all its files and connections.
async fn bytes_written_by(master: &Master) -> u64 {
    let counters = fs::read_to_string(format!("/proc/{}/io", master.pid().await)).unwrap();
    sum_of(counters.lines(), "wchar") as u64
}

/// The trials end at once on fake nodes, and their files are put where real ones would have left them.
async fn trials(master: &Master, pool: &Pool, count: usize, figures: &mut Figures) {
    let fake = master.fake_pool(4, json!({})).await;
    let search = json!({"run": "x", "pool": fake.name, "searcher": {"name": "random", "max_trials": count}});
    let id = master.api.ok("POST", "experiments", &search.to_string()).await["id"].clone();
    master.says(&["wait", &id.to_string()]).await;
    let mut with_volume = pool.spec.clone();
    with_volume["name"] = json!(fake.name);
    master.api.ok("PUT", &format!("pools/{}", fake.name), &with_volume.to_string()).await;
    let made = master.api.get(&format!("experiments/{id}/trials?limit=1000")).await;
    for trial in made["items"].as_array().unwrap() {
        let folder = fake.task(trial["id"].as_i64().unwrap()).folder().await;
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("result.json"), SMALL_FILE).unwrap();
    }
    let seconds = time_copy(master, &format!("{id}:result.json"), &new_folder(pool), count).await;
    figures.add(format!("14. Files: fetch one from each of {count} trials, seconds"), seconds);
}
