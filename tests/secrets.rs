//! Users' own secrets.

use std::process::Stdio;

use tokio::io::AsyncWriteExt;

use crate::harness::*;

tests! {
    Containers: a_secret_reaches_only_its_users_pods_and_outlives_a_change_of_key,
}

const VALUE: &str = "hf_$(id)'quoted=0123";

async fn a_secret_reaches_only_its_users_pods_and_outlives_a_change_of_key(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.real_pool(json!({})).await;
    let member = async |name: &str| Pool { api: master.api.user(name, json!({"teams": ["a"]})).await, ..pool.clone() };
    let (owner, mate) = (member("owner").await, member("mate").await);
    let file =
        "secrets: {TOKEN: hf}\nrun: |\n  echo \"${#TOKEN} $TOKEN\"; printf 'bar %s\\r' \"$TOKEN\"; sleep 1; exit 3";
    assert_has(text(&owner.try_submit(file).await.1["detail"]), "berth secret set");

    let mut set = owner.api.command(&master.dir);
    let mut set = set.args(["secret", "set", "hf"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    set.stdin.take().unwrap().write_all(format!("{VALUE}\r\n").as_bytes()).await.unwrap();
    assert!(set.wait().await.unwrap().success());
    let (_, refusal) = owner.api.call("PUT", "secrets/hf", &json!(VALUE).to_string()).await;

    let newer = "a-second-secrets-key-for-the-tests";
    let config = std::fs::read_to_string(master.dir.join("config.yaml")).unwrap();
    let doctor_on_newer = async || {
        let mut doctor = berth(&master.dir);
        doctor.args(["doctor", "--secrets-key", newer, "--database-url", &master.database_url]);
        let output = doctor.args(["--kubeconfig", "absent"]).output().await.unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    };
    assert_has(doctor_on_newer().await, "it cannot open 1 stored value");
    for keys in [format!("{newer},{SECRETS_KEY}"), newer.to_owned()] {
        master.kill().await;
        std::fs::write(master.dir.join("config.yaml"), config.replace(SECRETS_KEY, &keys)).unwrap();
        master.restart().await;
        until(doctor_on_newer, |report| report.contains("It opens every stored secret")).await;
    }
    let task = owner.submit(file).await;
    let failed = task.reaches("Failed").await;
    assert_has(task.log().await, &format!("{} ***\n", VALUE.len()));
    let rerun = mate.api.command(&master.dir).args(["rerun", &task.id.to_string()]).output().await.unwrap();
    assert_has(String::from_utf8_lossy(&rerun.stderr), "you have no secret of that name");

    let dump = world.postgres_program("pg_dump", &[&master.database_url]).await;
    let objects = json!(task.objects("jobs,pods").await).to_string();
    assert_has(&objects, "BERTH_SECRETS_OF");
    let listed = owner.api.get("secrets").await;
    for seen in [dump, objects, master.log(), task.log().await, json!([failed, refusal, listed]).to_string()] {
        assert!(!seen.contains("quoted=0123") && !seen.contains(&hex::encode(VALUE)), "{seen}");
    }

    let gate = owner.submit("run: x\nstart_after: 9d").await;
    let late = owner.submit(&format!("{file}\nafter: {{id: {}, on: end}}", gate.id)).await;
    owner.api.ok("DELETE", "secrets/hf", "").await;
    gate.post("cancel").await;
    assert_has(
        text(&late.reaches("Failed").await["message"]),
        "the secret `hf`, which TOKEN is to hold, has been deleted",
    );
    master.kill().await;
}
