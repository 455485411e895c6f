use berth_model::{Seconds, Submitter, TaskSpec, document};
use berth_planner::lifecycle::{Allocation, JobName};
use serde_json::{Value, json};

use super::*;

fn template(pool: &str) -> PoolTemplate {
    PoolTemplate::new(document::parse(&format!("name: p\n{pool}")).unwrap()).unwrap()
}

pub fn spec(task: &str, pool: &str) -> TaskSpec {
    let file = document::parse(&format!("image: i\n{task}")).unwrap();
    TaskSpec::resolve(file, &template(pool).spec, &Submitter { teams: &[], is_admin: false }).unwrap()
}

pub fn job(task: &str, pool: &str) -> Value {
    job_of(Installation { id: "abc".into(), ..Installation::default() }, task, pool)
}

fn job_of(installation: Installation, task: &str, pool: &str) -> Value {
    let (spec, pool) = (spec(task, pool), template(pool));
    let job = JobName { namespace: "n".into(), name: berth_core::job_name(7, 1, 0) };
    let allocation = Allocation { attempt: 1, job, job_ttl: Seconds(1), ..Default::default() };
    json!(
        crate::backend::plain_job(&crate::backend::attempt(
            &JobOrder {
                installation: &installation,
                pool: &pool,
                task: 7,
                spec: &spec,
                checkpoint_of: 7,
                is_sealed: false,
                folder: "7",
                inputs: &Default::default(),
                user: "user",
                element: None,
                hparams: None
            },
            &allocation
        ))
        .unwrap()
    )
}

#[test]
fn the_success_policy_becomes_the_jobs_own() {
    let roles = "roles: [{name: a, run: x}, {name: b, replicas: 3, run: x}, {name: c, run: x}]";
    for (policy, rules) in [
        ("{}", Value::Null),
        ("{targets: [a]}", json!([{"succeededIndexes": "0"}])),
        ("{targets: [b, c], operator: Any}", json!([{"succeededIndexes": "1-4", "succeededCount": 1}])),
    ] {
        assert_eq!(job(&format!("{roles}\nsuccess_policy: {policy}"), "")["spec"]["successPolicy"]["rules"], rules);
    }
}

#[test]
fn the_admins_template_and_the_task_both_keep_what_they_set() {
    let pool = "
node_selector: {a: b}
tolerations: [{key: pool, operator: Exists}]
resources_per_gpu: {example.com/nic: 2}
pod_template:
  metadata: {labels: {team: x, berth.dev/task: forged}}
  spec:
    nodeSelector: {c: d}
    tolerations: [{key: template, operator: Exists}]
    containers: [{name: main, env: [{name: A, value: admin}, {name: B, value: admin}], resources: {limits: {ephemeral-storage: 1Gi}}}]";
    let template = &job("run: x\nenv: {B: $(A)}\nresources: {gpus: 2, cpu: 0.5}", pool)["spec"]["template"];
    let (pod, main) = (&template["spec"], &template["spec"]["containers"][0]);
    assert_eq!(
        [&template["metadata"]["labels"]["team"], &template["metadata"]["labels"]["berth.dev/task"]],
        ["x", "7"]
    );
    assert_eq!((&pod["nodeSelector"], pod["tolerations"].as_array().unwrap().len()), (&json!({"a": "b", "c": "d"}), 3));
    let short: Vec<_> =
        main["env"].as_array().unwrap().iter().filter(|it| it["name"].as_str().unwrap().len() == 1).collect();
    assert_eq!(json!(short), json!([{"name": "A", "value": "admin"}, {"name": "B", "value": "$$(A)"}]));
    assert_eq!(
        main["resources"]["limits"],
        json!({"ephemeral-storage": "1Gi", "example.com/nic": "4", "nvidia.com/gpu": "2"})
    );
    assert_eq!(main["resources"]["requests"]["cpu"], "500m");
}

#[test]
fn pods_keep_autoscalers_and_istio_off_unless_the_template_says_otherwise() {
    let metadata = |pool: &str| job("run: x", pool)["spec"]["template"]["metadata"].clone();
    let plain = metadata("");
    assert_eq!(
        plain["annotations"],
        json!({"karpenter.sh/do-not-disrupt": "true", "cluster-autoscaler.kubernetes.io/safe-to-evict": "false"})
    );
    assert_eq!(plain["labels"]["sidecar.istio.io/inject"], "false");
    let own = metadata(
        "pod_template: {metadata: {annotations: {karpenter.sh/do-not-disrupt: 'false', sidecar.istio.io/inject: 'true'}}}",
    );
    assert_eq!(own["annotations"]["karpenter.sh/do-not-disrupt"], "false");
    assert_eq!(own["labels"]["sidecar.istio.io/inject"], Value::Null);
}

fn variable(task: &str, pool: &str, name: &str) -> Option<String> {
    let job = job(task, pool);
    let variables = job["spec"]["template"]["spec"]["containers"][0]["env"].as_array().unwrap();
    variables.iter().find(|it| it["name"] == name).map(|it| it["value"].as_str().unwrap().to_owned())
}

#[test]
fn the_helper_is_given_only_what_it_needs() {
    let names = |list: &Value| {
        let names: Vec<&str> = list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
        names.join(" ").replace("BERTH_", "").replace("berth-", "")
    };
    let workdir = format!("workdir: sha256:{}", "0".repeat(64));
    for (agent_image, task, variables, mounts) in [
        (Some("a"), "", "", "bin"),
        (Some("a"), "replicas: 2", "PATIENCE REPLICAS MASTER_ADDR", "bin pod"),
        (Some("a"), &workdir, "PATIENCE URL TOKEN_FILE WORKDIR", "bin workdir token"),
        (Some("a"), "secrets: {A: a}", "PATIENCE URL TOKEN_FILE SECRETS_OF", "bin token secrets"),
        (
            Some("a"),
            "replicas: 2\nlaunch: leader",
            "PATIENCE REPLICAS MASTER_ADDR URL TOKEN_FILE KEY_OF",
            "bin token pod",
        ),
        (None, "", "PATIENCE URL TOKEN_FILE HAS_AGENT", "bin token"),
    ] {
        let installation = Installation {
            id: "abc".into(),
            pod_url: Some("http://master".into()),
            agent_image: agent_image.map(str::to_owned),
            serves_agent: true,
        };
        let job = job_of(installation, &format!("run: x\n{task}"), "");
        let helper = &job["spec"]["template"]["spec"]["initContainers"][0];
        assert_eq!([names(&helper["env"]), names(&helper["volumeMounts"])], [variables, mounts], "{task}");
    }
}

#[test]
fn a_task_on_its_nodes_network_gets_a_port_of_its_own() {
    let on_host = "pod_template: {spec: {hostNetwork: true}}";
    for (task, pool, port) in [("", "", "29500"), ("", on_host, "20007"), ("env: {MASTER_PORT: 5}", on_host, "5")] {
        assert_eq!(variable(&format!("run: x\n{task}"), pool, "PET_MASTER_PORT").unwrap(), port);
    }
}

#[test]
fn the_cores_are_shared_among_a_pods_processes() {
    for (task, threads) in [
        ("", None),
        ("resources: {cpu: 4}", Some("4")),
        ("resources: {cpu: 0.5}", Some("1")),
        ("resources: {cpu: 30, gpus: 4}", Some("7")),
        ("resources: {cpu: 8}\nenv: {PET_NPROC_PER_NODE: 2}", Some("4")),
    ] {
        assert_eq!(variable(&format!("run: x\n{task}"), "", "BERTH_THREADS").as_deref(), threads, "{task}");
    }
}

#[test]
fn the_fingerprint_changes_only_with_what_reaches_the_tasks_pods() {
    let offers = "secrets: [a]\nvolumes: {data: {emptyDir: {}}}";
    let task = spec("run: x\nsecrets: {A: a/key}\nvolumes: {/data: data}", offers);
    let installation = Installation { id: "abc".into(), ..Installation::default() };
    let fingerprint = |pool: &str| template(pool).for_core(&installation, 1).fingerprint(&task);
    for (pool, is_same) in [
        (format!("{offers}\nlimit: {{gpus: 1}}\ndeadlines: {{image_pull: 1s}}"), true),
        ("secrets: [a, b]\nvolumes: {data: {emptyDir: {}}, more: {emptyDir: {}}}".to_owned(), true),
        (format!("{offers}\nnode_selector: {{a: b}}"), false),
        (format!("{offers}\nclosed: true"), false),
        ("volumes: {data: {emptyDir: {}}}".to_owned(), false),
        ("secrets: [a]\nvolumes: {data: {hostPath: {path: /x}}}".to_owned(), false),
    ] {
        assert_eq!(fingerprint(&pool) == fingerprint(offers), is_same, "{pool}");
    }
}

#[test]
fn mistakes_in_a_pools_kubernetes_parts_are_named() {
    for (pool, expected) in [
        (
            "pod_template: {spec: {serviceAcountName: x}}",
            "pod_template.spec.serviceAcountName: Kubernetes has no such field",
        ),
        (
            "pod_template: {spec: {containers: [{name: main, env: [{name: A, value: 1}]}]}}",
            "containers[0].env[0].value: invalid type",
        ),
        ("pod_template: {spec: {containers: [{name: task}]}}", "the task's own container is named `main`"),
        ("pod_template: {spec: {nodeName: n}}", "nodeName: cannot be set"),
        ("tolerations: [{keys: a}]", "tolerations[0].keys"),
        ("volumes: {data: {hostpath: {path: /x}}}", "volumes.data.hostpath"),
        ("checkpoint_volume: my-claim", "checkpoint_volume: must be one volume source"),
    ] {
        let message = PoolTemplate::new(document::parse(pool).unwrap()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
