use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

const POOL: &str = "
name: a100
limit: {gpus: 16}
topology: [{name: rack, label: example.com/rack}]
teams:
  vision: {guaranteed: {gpus: 4}, limit: {gpus: 12}, secrets: [wandb]}
  speech: {secrets: [private]}
defaults: {image: 'python:3.12', cpu_per_gpu: 8, memory_per_gpu: 64Gi, cpu: 500m, time_limit: 24h}
secrets: [huggingface]
volumes: {imagenet: {emptyDir: {}}}
";

fn resolve_file(file: TaskFile) -> Result<TaskSpec, Invalid> {
    let pool: PoolSpec = document::parse(POOL).unwrap();
    pool.check().unwrap();
    TaskSpec::resolve(file, &pool, &Submitter { teams: &["vision".into()], is_admin: false })
}

fn resolve(text: &str) -> Result<TaskSpec, Invalid> {
    let text = document::decode(text.as_bytes())?;
    resolve_file(document::parse(&text)?).map_err(|invalid| invalid.located_in(&text))
}

#[test]
fn defaults_come_from_the_pool_and_the_user() {
    let spec = resolve("run: TOKEN=x python src/train.py --lr 3\nresources: {gpus: '2'}").unwrap();
    let expected = serde_json::json!({
        "name": "train.py", "image": "python:3.12", "run": "TOKEN=x python src/train.py --lr 3", "replicas": 1,
        "resources": {"gpus": 2, "cpu": 16, "memory": "128Gi"}, "pool": "a100", "team": "vision", "priority": 50,
        "preemptible": true, "time_limit": "1d", "grace_period": "30s", "max_restarts": 0,
    });
    assert_eq!(serde_json::json!(spec), expected);
    assert_eq!(resolve("run: x").unwrap().resources.cpu, Some(Cpu(500)));
}

#[test]
fn a_role_stores_only_what_is_its_own() {
    let roles = "[{name: a, run: x, resources: {gpus: 0}}, {name: b, run: x, resources: {memory: 1Ti}}]";
    let spec = resolve(&format!("roles: {roles}\nresources: {{gpus: 2, memory: 3Gi}}")).unwrap();
    let stored: Vec<_> = spec.roles.iter().map(|role| role.resources).collect();
    assert_eq!(serde_json::json!(stored), serde_json::json!([{"gpus": 0, "cpu": 0.5}, {"memory": "1Ti"}]));
    assert_eq!(spec.resources_of(0).memory, Some(Bytes(3 << 30)));
    assert_eq!(spec.resources_of(1).cpu, Some(Cpu(16_000)));

    let with_shm =
        |shm| resolve(&format!("roles: [{{name: a, run: x, resources: {{memory: 1Ti}}}}]\nresources: {{shm: {shm}}}"));
    assert_eq!(with_shm("100Gi").unwrap().resources_of(0).shm, Some(Bytes(100 << 30)));
    assert!(with_shm("2Ti").is_err());
}

#[test]
fn text_arrives_as_typed_in_yaml_and_json() {
    let yaml = "\u{feff}run: [echo, 3.10, 007, no]\r\nenv:\r\n  A: 3.10\r\n  B: 007\r\n  C: no\r\n  D: a=b\r\n  E: 1e-4\r\n  F: null\r\n  G:\r\n  H: 😀\r\n";
    let json = "{\n\t\"run\": [\"echo\", 3.10, \"007\", \"no\"],\n\t\"env\": {\"A\": 3.10, \"B\": \"007\", \"C\": \"no\", \"D\": \"a=b\", \"E\": 1e-4, \"F\": \"null\", \"G\": \"\", \"H\": \"\\ud83d\\ude00\"}}";
    for text in [yaml, json] {
        let spec = resolve(text).unwrap();
        assert_eq!(spec.run.unwrap().words(), ["echo", "3.10", "007", "no"]);
        assert_eq!(spec.env.values().collect::<Vec<_>>(), ["3.10", "007", "no", "a=b", "1e-4", "null", "", "😀"]);
    }
    assert_eq!(resolve("run: |\r\n  a\r\n  b\r\n").unwrap().run, Some(Command::Script("a\nb\n".into())));
    assert_eq!(resolve("# note\rrun: a\rname: b\r").unwrap().name, "b");
    assert_eq!(resolve("run: true\nimage:\nenv:").unwrap().run, Some(Command::Script("true".into())));
}

#[test]
fn bad_files_get_the_field_the_line_and_the_fix() {
    for (text, expected) in [
        ("run: x\nreplcas: 2", "replcas (line 2): unknown key; did you mean `replicas`?"),
        ("run: x\nresources:\n  gpu: 2", "resources.gpu (line 3): unknown key; did you mean `gpus`?"),
        ("run: x\ngpus: 2", "gpus (line 2): unknown key; it belongs under `resources`"),
        ("command: x", "command (line 1): unknown key; did you mean `run`?"),
        (
            "run: x\nresources: {memory: 16}",
            "resources.memory (line 2): `16` has no unit, so it is ambiguous; write 16Gi",
        ),
        ("run: x\nresources: {gpus: 0.5}", "resources.gpus (line 2): `0.5` is not a whole number"),
        ("run: x\nresources: {gpus: 17}", "resources.gpus (line 2): needs 17 GPUs in all, above the limit of 16"),
        (
            "run: x\nreplicas: 7\nresources: {gpus: 2}",
            "needs 14 GPUs in all, above the limit of 12 for the team vision",
        ),
        ("run: x\npreemptible: no\nresources: {gpus: 5}", "preemptible (line 2): a task that cannot be preempted"),
        ("run: x\nresources: {memory: 1Gi, shm: 2Gi}", "resources.shm (line 2): 2Gi is more than"),
        ("run: x\n\nimage: Python 3", "image (line 3): `Python 3` is not an image name"),
        ("run: x\ntime_limit: 90", "time_limit (line 2): `90` has no unit"),
        ("run: x\npriority: 101", "priority (line 2): 101 is out of range"),
        ("run: x\nenv: [A=1]", "env (line 2): expected keys with values"),
        ("run: x\nenv:\n  A: [1]", "env.A (line 3): expected a single value"),
        ("run: x\nenv:\n  BERTH_RANK: 1", "env.BERTH_RANK (line 3): `BERTH_RANK` is not yours to set"),
        ("run: \"a\\0\"", "run (line 1): holds a NUL"),
        ("run: x\nteam: speech", "team (line 2): you are not in the team `speech`"),
        ("run: x\nsecrets: {A: private/key}", "no Secret `private`; use one of: huggingface, wandb"),
        ("run: x\nvolumes: {/data: imagnet}", "did you mean `imagenet`?"),
        ("run: x\nvolumes: {/berth/x: imagenet}", "is not free for a volume"),
        ("run: x\ntopology: {required: row}", "has no level `row`; use one of: rack"),
        ("run: x\nworkdir: .", "workdir (line 2): `.` is not an uploaded folder"),
        ("roles:\n- {name: a, run: x}\n- {name: a, run: y}", "roles[1].name (line 3): two roles"),
        ("roles: [{name: a, run: x}, {name: b, run: y}]\nsuccess_policy: {targets: [c]}", "the roles are: a, b"),
        ("run: x\nsuccess_policy: {operator: Most}", "success_policy.operator (line 2): `Most` is not known here"),
        ("name: x", "run: is missing"),
        ("run: x\nrun: y", "line 2"),
        ("run: echo a: b", "line 1: this is not valid YAML"),
        ("run: x\nenv:\n\tA: b", "indent with spaces"),
        ("run: x\n---\nrun: y", "several documents"),
        ("# nothing\n", "empty"),
    ] {
        let message = resolve(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn assignments_keep_their_text() {
    let mut file: TaskFile = document::parse("run: x\nenv: {KEEP: 3.10}").unwrap();
    for assignment in ["env.LR=1e-5", "env.J={a: 1}", "resources.gpus=2", "preemptible=false", "labels={a.b/c: 007}"] {
        file = file.with(assignment).unwrap();
    }
    let spec = resolve_file(file.clone()).unwrap();
    assert_eq!(spec.env.values().collect::<Vec<_>>(), ["{a: 1}", "3.10", "1e-5"]);
    assert_eq!((spec.resources.gpus.0, spec.preemptible, spec.labels["a.b/c"].as_str()), (2, false, "007"));
    assert!(file.with("resources.gpu=1").unwrap_err().to_string().contains("did you mean `gpus`"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_spec_is_a_task_file_that_resolves_to_itself(
        text in "[^\\x00]{0,40}", cpu in 1..100_000i64, memory in (6i64 << 20)..(1 << 50), limit in 1..10_000_000u32,
    ) {
        let spec = resolve_file(TaskFile {
            run: Some(Command::Script(format!("echo {text}"))),
            env: Some([("A".to_owned(), text)].into()),
            resources: Some(Resources { cpu: Some(Cpu(cpu)), memory: Some(Bytes(memory)), ..Default::default() }),
            time_limit: Some(Seconds(limit)),
            ..Default::default()
        }).unwrap();
        let json = serde_json::to_string(&spec).unwrap();
        prop_assert_eq!(&resolve(&json).unwrap(), &spec);
        prop_assert_eq!(serde_json::from_str::<TaskSpec>(&json).unwrap(), spec);
    }

    #[test]
    fn any_text_is_resolved_or_refused_with_a_message(text in "(run|env|roles|resources|memory|cpu|time_limit|[-:&*!|>#'\"{}\\[\\], \n0-9a-cé.]){0,30}") {
        if let Err(invalid) = resolve(&text) {
            prop_assert!(!invalid.message.is_empty());
        }
    }
}
