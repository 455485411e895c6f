//! `berth doctor`.

use crate::harness::*;

tests! {
    Containers: doctor_finds_each_fault_and_says_how_to_fix_it,
}

async fn doctor_finds_each_fault_and_says_how_to_fix_it(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let doctor = async |flags: &[&str]| master.doctor(flags).await;
    assert_has(doctor(&[]).await.1, "FAULT pools: there is no pool");
    let pool = master.real_pool(json!({})).await;
    pool.status_when(|status| status["healthy"] == true).await;
    let (is_well, said) = doctor(&[]).await;
    assert!(is_well && !said.contains("FAULT"), "{said}");
    for part in ["reached the master", "wrote a checkpoint", "the second resolved the first"] {
        assert_has(&said, part);
    }

    pool.change(json!({"checkpoint_volume": {"downwardAPI": {}}})).await;

    master.api.ok("PUT", "pools/broken", "namespace: absent").await;
    let (is_well, said) = doctor(&["--pod-url", "http://127.0.0.1:9"]).await;
    assert!(!is_well);
    assert_has(&said, "FAULT pool broken: in the namespace absent, the master may not create jobs");
    assert_has(&said, "kubectl -n absent create rolebinding");
    assert_has(&said, "cannot write a checkpoint");
    assert_has(&said, "cannot reach http://127.0.0.1:9: wget: can't connect");
    assert_has(doctor(&["--database-url", &format!("{}-absent", master.database_url)]).await.1, "FAULT database");
    until(async || pool.kubectl("get jobs,pods -o name").await, String::is_empty).await;
}
