//! Starts a real Kueue controller, with its webhooks.

use std::path::PathBuf;

use tokio::process::{Child, Command};

use crate::harness::*;

/// None unless `KUEUE_BIN` and `KUEUE_MANIFESTS` are set.
pub async fn start(world: &World) -> Option<Child> {
    let path = |name: &str| std::env::var_os(name).map(PathBuf::from);
    let (program, manifests) = path("KUEUE_BIN").zip(path("KUEUE_MANIFESTS"))?;
    let shipped = std::fs::read_to_string(manifests.join("manager/controller_manager_config.yaml")).unwrap();
    let shipped: Value = serde_saphyr::from_str(&shipped).unwrap();
    world.kubectl(&format!("create -f {}", manifests.join("crd/bases").display())).await;
    until(async || world.kubectl_with("get workloads,clusterqueues,localqueues -A", "").await, Result::is_ok)
        .await
        .unwrap();
    let (dir, pki, port) =
        (world.folder(), world.kubeconfig().with_file_name("pki"), berth_local::free_port().unwrap());
    std::fs::copy(pki.join("cluster.crt"), dir.join("tls.crt")).unwrap();
    std::fs::copy(pki.join("cluster.key"), dir.join("tls.key")).unwrap();
    let health = format!("127.0.0.1:{}", berth_local::free_port().unwrap());
    let has_jobsets = world.kubectl_with("get jobsets", "").await.is_ok();
    let frameworks = if has_jobsets { &["batch/job", "jobset.x-k8s.io/jobset"][..] } else { &["batch/job"] };
    let config = json!({
        "apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration", "namespace": "berth",
        "health": {"healthProbeBindAddress": health}, "metrics": {"bindAddress": "0"},
        "webhook": {"host": "127.0.0.1", "port": port, "certDir": dir},
        "leaderElection": {"leaderElect": false}, "internalCertManagement": {"enable": false},
        // Its own workers, and the rate limits of the cluster's other controllers.
        "controller": shipped["controller"], "clientConnection": {"qps": 2000, "burst": 4000},
        "featureGates": {"VisibilityOnDemand": false}, "integrations": {"frameworks": frameworks},
    });
    std::fs::write(dir.join("config.json"), config.to_string()).unwrap();
    // It wants a certificate in a fixed folder, so it gets an /etc of its own.
    let script = r#"mount -t tmpfs tmpfs /etc && mkdir -p /etc/kueue/metrics && ln -s "$PWD" /etc/kueue/metrics/certs && exec "$0" --config config.json"#;
    let mut command = Command::new("unshare");
    command
        .args(["--user", "--map-root-user", "--mount", "sh", "-c", script])
        .arg(program)
        .env("KUBECONFIG", world.kubeconfig());
    let controller = command
        .current_dir(&dir)
        .stderr(std::fs::File::create(dir.join("kueue.log")).unwrap())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let probe = Api::new(format!("http://{health}"), "");
    until(async || (probe.root("readyz").await.0, std::fs::read_to_string(dir.join("kueue.log"))), |it| it.0 == 200)
        .await
        .1
        .unwrap();

    let ca = k8s_openapi::ByteString(std::fs::read(pki.join("ca.crt")).unwrap());
    let configurations = std::fs::read_to_string(manifests.join("webhook/manifests.yaml")).unwrap();
    for mut configuration in serde_saphyr::from_str_multiple::<Value, Vec<_>>(&configurations).unwrap() {
        let hooks = configuration["webhooks"].as_array_mut().unwrap();
        hooks.retain(|hook| {
            matches!(text(&hook["rules"][0]["apiGroups"][0]), "batch" | "kueue.x-k8s.io" | "jobset.x-k8s.io")
        });
        for hook in hooks {
            let url = format!("https://127.0.0.1:{port}{}", text(&hook["clientConfig"]["service"]["path"]));
            hook["clientConfig"] = json!({"url": url, "caBundle": ca});
        }
        world.apply(&configuration.to_string()).await;
    }
    Some(controller)
}
