//! The task that `berth doctor` runs: two ranks, made as any task's are, that try what tasks need.

use std::time::Duration;

use berth_model::{Bytes, Command, Cpu, Resources};
use berth_planner::lifecycle::JobName;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Pod, Service};
use kube::Api;
use kube::api::{DeleteParams, ListParams, LogParams, Patch, PatchParams};
use tokio::time::{Instant, sleep};

use crate::client::bounded;
use crate::job::sample::Sample;
use crate::job::{chore, gpu_toleration, service};
use crate::{Cluster, Error, Installation, PoolTemplate, names};

const TIME_LIMIT: Duration = Duration::from_secs(90);
/// The helper lets a rank start only once it has resolved rank 0's name. Each rank stays, so that its name does.
const SCRIPT: &str = r#"
tell() { name=$1; shift; if said=$("$@" 2>&1); then echo "$name ok"; else echo "$name failed" $said; fi; }
write() { echo trial >"$1" && rm "$1"; }
[ -z "$BERTH_URL" ] || tell master timeout 15 wget -q -Y off -O /dev/null "$BERTH_URL/healthz"
[ -z "$BERTH_CHECKPOINT_DIR" ] || tell checkpoint write "$BERTH_CHECKPOINT_DIR/$BERTH_POD_UID"
echo "all tried"
sleep 300"#;

pub enum Trial {
    /// Each part is None if there was nothing to try, and otherwise holds the words of its failure.
    Ran { master: Option<Result<(), String>>, checkpoint: Option<Result<(), String>> },
    /// The second rank never resolved the first one's name.
    Unresolved,
    /// Its pods did not start, and why.
    Unstarted(String),
    /// Its pods ended without a word, as on fake nodes.
    Mute,
}

impl Cluster {
    /// `queue` is the namespace's LocalQueue, in a Kueue pool.
    pub async fn run_trial(
        &self,
        installation: &Installation,
        pool: &PoolTemplate,
        namespace: &str,
        queue: Option<&str>,
    ) -> Result<Trial, Error> {
        let sample = Sample {
            installation,
            pool,
            namespace,
            image: &pool.spec.helper_image,
            run: Command::Argv(["/berth/bin/sh", "-c", SCRIPT].map(String::from).into()),
            replicas: 2,
            resources: Resources { cpu: Some(Cpu(100)), memory: Some(Bytes(128 << 20)), ..Resources::default() },
            serial: jiff::Timestamp::now().subsec_microsecond().unsigned_abs(),
        };
        let job = sample.job().map_err(|invalid| Error::Configuration(invalid.to_string()))?;
        let job = self.create_chore(namespace, self_running(job, pool), queue).await?;
        let name = sample.name();
        let outcome = self.follow_trial(&name, job).await;
        let jobs = Api::<Job>::namespaced(self.client.clone(), namespace);
        bounded(jobs.delete(&name.name, &DeleteParams::background())).await.ok();
        outcome
    }

    async fn follow_trial(&self, name: &JobName, job: Job) -> Result<Trial, Error> {
        let labels = job.metadata.labels.unwrap_or_default();
        let service = service(&labels, name, &job.metadata.uid.unwrap_or_default(), names::JOB_NAME);
        let services = Api::<Service>::namespaced(self.client.clone(), &name.namespace);
        bounded(services.patch(&name.name, &PatchParams::apply("berth"), &Patch::Apply(service))).await?;

        let pods = Api::<Pod>::namespaced(self.client.clone(), &name.namespace);
        let selector = ListParams::default().labels(&format!("{}={}", names::JOB_NAME, name.name));
        let deadline = Instant::now() + TIME_LIMIT;
        loop {
            // They come in the order of their names, and so of their ranks.
            let ranks = bounded(pods.list(&selector)).await?.items;
            if let Some(second) = ranks.get(1)
                && let Some(trial) = read_outcome(&pods, second).await
            {
                return Ok(trial);
            }
            if Instant::now() > deadline || ranks.iter().any(|pod| phase(pod) == "Failed") {
                return Ok(why_unfinished(ranks));
            }
            sleep(Duration::from_millis(500)).await;
        }
    }
}

/// No master looks after this Job, so it has no gate, and removes itself if the doctor is interrupted.
fn self_running(mut job: Job, pool: &PoolTemplate) -> Job {
    let spec = job.spec.get_or_insert_default();
    spec.active_deadline_seconds = Some(2 * TIME_LIMIT.as_secs() as i64);
    spec.ttl_seconds_after_finished = Some(60);
    let pod = spec.template.spec.get_or_insert_default();
    pod.scheduling_gates.get_or_insert_default().retain(|gate| gate.name != names::GATE);
    pod.tolerations.get_or_insert_default().push(gpu_toleration(&pool.spec.gpu_resource));
    job
}

fn phase(pod: &Pod) -> &str {
    pod.status.as_ref().and_then(|status| status.phase.as_deref()).unwrap_or_default()
}

/// None until the rank has tried everything.
async fn read_outcome(pods: &Api<Pod>, pod: &Pod) -> Option<Trial> {
    if phase(pod) == "Succeeded" {
        return Some(Trial::Mute);
    }
    let params = LogParams { container: Some(names::MAIN.to_owned()), limit_bytes: Some(8192), ..LogParams::default() };
    let log = bounded(pods.logs(pod.metadata.name.as_ref()?, &params)).await.ok()?;
    let part = |name: &str| {
        let verdict = log.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))?;
        Some(verdict.strip_prefix("failed").map_or(Ok(()), |why| Err(why.trim().to_owned())))
    };
    log.contains("all tried").then(|| Trial::Ran { master: part("master"), checkpoint: part("checkpoint") })
}

fn why_unfinished(ranks: Vec<Pod>) -> Trial {
    let is_in_helper = |pod: &Pod| {
        let mut inits = pod.status.iter().flat_map(|status| status.init_container_statuses.iter().flatten());
        inits.any(|init| init.name == names::HELPER && init.state.as_ref().is_some_and(|state| state.running.is_some()))
    };
    if ranks.len() == 2
        && ranks.iter().all(|pod| is_in_helper(pod) || phase(pod) == "Running")
        && is_in_helper(&ranks[1])
    {
        return Trial::Unresolved;
    }
    let stuck =
        ranks.into_iter().min_by_key(|pod| (phase(pod) != "Failed", is_in_helper(pod) || phase(pod) == "Running"));
    Trial::Unstarted(stuck.and_then(|pod| pod.status).map_or("no pod was made".to_owned(), chore::obstacle))
}
