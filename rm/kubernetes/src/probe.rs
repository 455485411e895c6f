//! Tries a plain task's Job and pod as dry runs, to learn what the cluster has against a pool.

use std::collections::BTreeSet;

use berth_core::{Fault, Probe};
use berth_model::{Bytes, Command, Cpu, Invalid, Resources, SchedulerKind};
use berth_planner::lifecycle::Refusal;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Pod, PodSpec};
use k8s_openapi::api::resource::v1::ResourceSlice;
use kube::Api;
use kube::api::{DynamicObject, ListParams, ObjectMeta, PostParams};

use crate::checks::extension_rights;
use crate::client::bounded;
use crate::facts::pod_request;
use crate::job::sample::Sample;
use crate::job::{lacks_user, main_container};
use crate::refusals::{policy_behind, quota_refusal, refusal};
use crate::{Cluster, Error, Installation, PoolTemplate, backend, names, volcano};

/// For a namespace whose ResourceQuota insists that pods ask for something.
const SMALL: Resources = Resources {
    gpus: berth_model::Count(0),
    cpu: Some(Cpu(100)),
    memory: Some(Bytes(128 << 20)),
    shm: None,
    disk: None,
};

/// A probe that is being made.
#[derive(Default)]
struct Notes(Probe);

impl Notes {
    fn note_refusal(&mut self, namespace: &str, problem: String) {
        let sign = policy_behind(&problem).to_owned();
        self.note_fault(Fault { namespace: namespace.to_owned(), sign, problem });
    }

    fn note_fault(&mut self, fault: Fault) {
        self.0.problems.push(fault.problem.clone());
        self.0.faults.push(fault);
    }

    /// For a fault that no task could get round, so that none need try.
    fn note_unusable(&mut self, namespace: &str, problem: String) {
        self.0.findings.unusable.insert(namespace.to_owned(), problem.clone());
        self.note_refusal(namespace, problem);
    }

    fn note_job_error(&mut self, namespace: &str, error: &Error) {
        let problem = format!("Jobs cannot be made in the namespace {namespace}: {error}.");
        // A policy may deny this Job and take others, but no task can mend a malformed template.
        let is_malformed = error.code() == Some(422) && !problem.contains("denied");
        match refusal(error) {
            _ if quota_refusal(&problem).is_some() => {}
            Some(Refusal::Blocked(_)) => self.note_unusable(namespace, problem),
            Some(_) if is_malformed => self.note_unusable(namespace, problem),
            Some(_) => self.note_refusal(namespace, problem),
            None => {
                self.0.is_inconclusive = true;
                self.0.problems.push(problem);
            }
        }
    }

    fn note_pod_error(&mut self, namespace: &str, error: &Error) {
        let words = error.to_string();
        // The right is optional, and a full quota comes after every other check.
        let says_nothing = words.contains("cannot create resource") || quota_refusal(&words).is_some();
        let is_passing = matches!(error.code(), None | Some(429)) || words.contains("status unknown for quota");
        if is_passing {
            self.0.is_inconclusive = true;
        } else if !says_nothing {
            let hint = if words.contains("limits.cpu") { "; set the pool's `limit_cpu`" } else { "" };
            self.note_refusal(namespace, format!("Pods are refused in the namespace {namespace}: {words}{hint}."));
        }
    }

    /// Notes what admission has added to the pod that was `sent`.
    fn note_admission(&mut self, pool: &PoolTemplate, namespace: &str, sent: &PodSpec, admitted: &PodSpec) {
        let cpu_limit = |pod: &PodSpec| main_container(pod)?.resources.as_ref()?.limits.as_ref()?.get("cpu").cloned();
        if let (None, Some(limit), false) = (cpu_limit(sent), cpu_limit(admitted), pool.spec.limit_cpu.0) {
            let problem = format!(
                "A LimitRange in the namespace {namespace} refuses tasks that ask for more CPU than its default limit \
                 of {}; set the pool's `limit_cpu`.",
                limit.0
            );
            let sign = "less than or equal to cpu limit".to_owned();
            self.note_fault(Fault { namespace: namespace.to_owned(), sign, problem });
        }
        if lacks_user(admitted) {
            self.0.problems.push(format!(
                "Pods in the namespace {namespace} must not run as root, but have no runAsUser, so neither the \
                 helper_image nor any other without a numeric USER starts; set it in the pod_template."
            ));
        }
    }

    fn note_default_request(&mut self, admitted: &PodSpec) {
        for (resource, amount) in pod_request(admitted) {
            let known = self.0.findings.default_request.entry(resource).or_default();
            *known = amount.max(*known);
        }
    }
}

fn has_gate(object: &serde_json::Value) -> bool {
    object.to_string().contains(names::GATE)
}

fn dry_run() -> PostParams {
    PostParams { dry_run: true, ..PostParams::default() }
}

impl Cluster {
    pub async fn probe(&self, installation: &Installation, pool: &PoolTemplate) -> Probe {
        let mut probe = Notes::default();
        for namespace in pool.spec.namespaces() {
            if let Err(invalid) = self.probe_namespace(&mut probe, installation, pool, namespace).await {
                probe.note_unusable(namespace, format!("{invalid}."));
            }
        }
        if pool.spec.scheduler == SchedulerKind::Berth {
            probe.0.dra_nodes = self.dra_nodes().await;
        }
        probe.0
    }

    /// Tries what the pool's tasks have beside or in place of a plain Job.
    async fn probe_backend(&self, probe: &mut Notes, sample: &Sample<'_>) -> Result<(), Invalid> {
        let (pool, namespace) = (&sample.pool.spec, sample.namespace);
        let objects = sample.build(pool.workload, pool.volcano_queue_for(""), |attempt| {
            Ok([backend::of(pool.workload).build(attempt)?, Vec::from_iter(volcano::pod_group(attempt)?)].concat())
        })?;
        let (everywhere, in_namespace) = extension_rights(pool);
        for (rights, namespace) in [(everywhere, None), (in_namespace, Some(namespace))] {
            match self.missing_rights(&rights, namespace).await {
                Ok(missing) if missing.is_empty() => {}
                Ok(missing) => {
                    let problem = format!(
                        "Berth lacks the right to {}; grant it, as the chart's `workloads` do.",
                        missing.join(", ")
                    );
                    probe.note_unusable(sample.namespace, problem);
                    return Ok(());
                }
                Err(_) => probe.0.is_inconclusive = true,
            }
        }
        for object in objects {
            let kinds = format!("{}.{}", object.resource.plural, object.resource.group);
            let error = match object.post::<DynamicObject>(&self.client, &dry_run()).await {
                Err(error) => error,
                Ok(made) => {
                    // Its pods would run before Berth has recorded them.
                    if has_gate(&object.body) && !has_gate(&made.data) {
                        let problem = format!("The cluster's {kinds} drop a pod's scheduling gates; upgrade them.");
                        probe.note_unusable(namespace, problem);
                    }
                    continue;
                }
            };
            match error.code() {
                Some(404) => probe
                    .note_unusable(namespace, format!("The cluster has no {kinds}; install its CRD and controller.")),
                Some(500) => {
                    probe.note_unusable(namespace, format!("No {kinds} can be made; check its controller: {error}."))
                }
                _ => probe.note_job_error(namespace, &error),
            }
        }
        Ok(())
    }

    async fn probe_namespace(
        &self,
        probe: &mut Notes,
        installation: &Installation,
        pool: &PoolTemplate,
        namespace: &str,
    ) -> Result<(), Invalid> {
        let sample = |resources: Resources| {
            let image = pool.spec.defaults.image.as_ref().unwrap_or(&pool.spec.helper_image);
            let run = Command::Argv(vec!["true".to_owned()]);
            Sample { installation, pool, namespace, image, run, replicas: 1, resources, serial: 0 }
        };
        let job = sample(Resources::default()).job()?;
        match bounded(Api::<Job>::namespaced(self.client.clone(), namespace).create(&dry_run(), &job)).await {
            Ok(made) if is_suspended(&made) && pool.spec.scheduler != SchedulerKind::Kueue => probe.note_unusable(
                namespace,
                format!(
                    "Jobs in the namespace {namespace} are suspended as they are made, as by Kueue's \
                     manageJobsWithoutQueueName; use `scheduler: kueue`, or another namespace."
                ),
            ),
            Ok(_) => {}
            Err(error) => probe.note_job_error(namespace, &error),
        }
        if !pool.spec.workload.is_job() || pool.spec.volcano.is_some() {
            self.probe_backend(probe, &sample(Resources::default())).await?;
        }
        if probe.0.faults.iter().any(|fault| fault.namespace == namespace) || probe.0.is_inconclusive {
            return Ok(());
        }
        let mut outcome = self.try_pod_of(job).await;
        match &outcome {
            Ok((_, admitted)) => probe.note_default_request(admitted),
            Err(error) if error.to_string().contains("must specify") => {
                outcome = self.try_pod_of(sample(SMALL).job()?).await;
            }
            Err(_) => {}
        }
        match outcome {
            Ok((sent, admitted)) => probe.note_admission(pool, namespace, &sent, &admitted),
            Err(error) => probe.note_pod_error(namespace, &error),
        }
        Ok(())
    }

    /// The Job's pod as it was sent, and as admission left it.
    async fn try_pod_of(&self, job: Job) -> Result<(PodSpec, PodSpec), Error> {
        let template = job.spec.unwrap_or_default().template;
        let pods = Api::<Pod>::namespaced(self.client.clone(), &job.metadata.namespace.unwrap_or_default());
        let metadata = ObjectMeta { name: job.metadata.name, namespace: None, ..template.metadata.unwrap_or_default() };
        let pod = Pod { metadata, spec: template.spec, status: None };
        let admitted = bounded(pods.create(&dry_run(), &pod)).await?;
        Ok((pod.spec.unwrap_or_default(), admitted.spec.unwrap_or_default()))
    }

    /// None are found in a cluster that lacks DRA, or that does not let Berth look.
    async fn dra_nodes(&self) -> BTreeSet<String> {
        let slices =
            bounded(Api::<ResourceSlice>::all(self.client.clone()).list(&ListParams::default().limit(500))).await;
        let of_gpus = slices.into_iter().flatten().filter(|slice| slice.spec.driver.contains("gpu"));
        of_gpus.filter_map(|slice| slice.spec.node_name).collect()
    }

    /// Makes a Job of Berth's own. It names Kueue's queue only where Kueue would otherwise hold it
    /// for ever, since it should not have to wait for a quota.
    pub(crate) async fn create_chore(&self, namespace: &str, mut job: Job, queue: Option<&str>) -> Result<Job, Error> {
        let jobs = Api::<Job>::namespaced(self.client.clone(), namespace);
        if let Some(queue) = queue
            && is_suspended(&bounded(jobs.create(&dry_run(), &job)).await?)
        {
            job.metadata.labels.get_or_insert_default().insert(crate::kueue::QUEUE_LABEL.to_owned(), queue.to_owned());
        }
        bounded(jobs.create(&PostParams::default(), &job)).await
    }
}

fn is_suspended(job: &Job) -> bool {
    job.spec.as_ref().is_some_and(|spec| spec.suspend == Some(true))
}
