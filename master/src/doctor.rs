//! Checks an installation from the master's point of view. It stores nothing.

use std::collections::BTreeMap;

use berth_kubernetes::checks::{CORDON_RIGHTS, KUEUE_RUN_RIGHTS, KUEUE_WATCH_RIGHTS, RUN_RIGHTS, Rights, WATCH_RIGHTS};
use berth_kubernetes::trial::Trial;
use berth_kubernetes::{Cluster, PoolTemplate};
use berth_model::{ClusterName, PoolSpec, plural};
use serde::Serialize;

use crate::fleet::{Fleet, Member};
use crate::store::Store;
use crate::{Result, Settings};

#[derive(Debug, Serialize)]
pub struct Finding {
    pub check: String,
    pub ok: bool,
    pub message: String,
    /// Set unless it is ok.
    pub fix: Option<String>,
}

pub struct Doctor<'a> {
    pub settings: &'a Settings,
    /// Called with each finding as it is made, since some take a while.
    pub report: &'a mut dyn FnMut(Finding),
}

/// Each pool, with the problems that the leader has published.
type Pools = BTreeMap<String, (Result<PoolSpec>, Vec<String>)>;

impl Doctor<'_> {
    fn ok(&mut self, check: &str, message: impl Into<String>) {
        (self.report)(Finding { check: check.to_owned(), ok: true, message: message.into(), fix: None });
    }

    pub fn fault(&mut self, check: &str, message: impl ToString, fix: impl Into<String>) {
        (self.report)(Finding {
            check: check.to_owned(),
            ok: false,
            message: message.to_string(),
            fix: Some(fix.into()),
        });
    }

    /// `configured` are the pools of the configuration, which replace stored ones at the next start.
    pub async fn examine(&mut self, database_url: Option<&str>, cluster: Option<&Cluster>, configured: &[PoolSpec]) {
        let stored = match database_url {
            Some(url) => self.database(url).await.map_err(|error| {
                self.fault(
                    "database",
                    error,
                    "Check database_url, and that Postgres runs and takes this user from here.",
                )
            }),
            None => Err(()),
        };
        let (is_known, mut pools) = (matches!(stored, Ok(Some(_))), stored.ok().flatten().unwrap_or_default());
        for spec in configured {
            let problems = pools.remove(&spec.name).map(|(_, problems)| problems).unwrap_or_default();
            pools.insert(spec.name.clone(), (spec.check().map(|()| spec.clone()).map_err(Into::into), problems));
        }
        self.oidc().await;
        let Some(cluster) = cluster else { return };
        let fleet = Fleet::new(cluster.clone(), self.settings, "doctor");
        let mut answering = Vec::new();
        for (name, member) in fleet.members() {
            if self.cluster(name, &member.cluster).await {
                answering.push(name);
            }
        }
        if is_known && pools.is_empty() && !answering.is_empty() {
            self.fault(
                "pools",
                "there is no pool, so no task can be submitted",
                "Add one under `pools`, or with `berth pool apply`.",
            );
        }
        for (name, (spec, problems)) in pools {
            let found = spec.and_then(|spec| Ok((fleet.get(&spec.cluster)?, PoolTemplate::new(spec)?)));
            match found {
                Ok((member, pool)) if answering.contains(&&pool.spec.cluster) => {
                    self.pool(member, &pool, problems).await
                }
                Ok(_) => {}
                Err(error) => self.fault(&format!("pool {name}"), error, "Mend the pool's file, and apply it again."),
            }
        }
    }

    /// Returns whether it answers.
    async fn cluster(&mut self, name: &ClusterName, cluster: &Cluster) -> bool {
        let of_it = |check: &str| if name.is_own() { check.to_owned() } else { format!("{check} {name}") };
        match cluster.version().await {
            Ok(version) => self.ok(&of_it("cluster"), format!("Kubernetes {version} answers.")),
            Err(error) => {
                self.fault(&of_it("cluster"), error, "Check the kubeconfig, and the way to the API server.");
                return false;
            }
        }
        let manifest = if name.is_own() { "rbac.yaml" } else { "further-cluster.yaml" };
        let fix = format!("Apply deploy/{manifest}, or bind its ClusterRole berth-watch to the master's account.");
        self.rights(cluster, &of_it("permissions"), WATCH_RIGHTS, None, &fix).await;
        true
    }

    /// None if the pools cannot be read before a migration.
    async fn database(&mut self, url: &str) -> Result<Option<Pools>> {
        let store = Store::new(url)?;
        let (version, pending) = store.inspect().await?;
        if pending > 0 {
            self.ok(
                "database",
                format!("Postgres {version} answers. The next start applies {}.", plural(pending, "migration")),
            );
            return Ok(None);
        }
        self.ok("database", format!("Postgres {version} answers, and its schema is this version's."));
        self.secrets_key(&store).await?;
        let blindness = store.blindness().await?;
        match &blindness.to_all {
            None => self.ok("leader", "A master leads, and sees the cluster."),
            Some(why) => {
                self.fault("leader", why, "Start `berth serve`; if it runs, read its log and the checks below.")
            }
        }
        for name in blindness.clusters().filter(|_| blindness.to_all.is_none()) {
            let fix = format!("Mend the way to it, or give its tasks up with `berth cluster lost {name}`.");
            self.fault("leader", blindness.to(name).cloned().unwrap_or_default(), fix);
        }
        let pools = store.pools(None).await?.into_iter().map(|row| {
            let problems = row.record.filter(|_| blindness.to_all.is_none()).map(|record| record.status.problems);
            (row.name, (row.spec, problems.unwrap_or_default()))
        });
        Ok(Some(pools.collect()))
    }

    async fn secrets_key(&mut self, store: &Store) -> Result<()> {
        if self.settings.keyring.is_empty() {
            return Ok(());
        }
        match store.count_locked_values(&self.settings.keyring).await? {
            0 => self.ok("secrets_key", "It opens every stored secret."),
            locked => self.fault(
                "secrets_key",
                format!("it cannot open {}", plural(locked, "stored value")),
                "Add the earlier key after a comma, or have the users set their secrets and sign in again.",
            ),
        }
        Ok(())
    }

    async fn oidc(&mut self) {
        let Some(settings) = self.settings.oidc.clone() else { return };
        match crate::oidc::Issuer::new(settings).fetch().await {
            Ok(keys) if !keys.is_empty() => {
                self.ok("oidc", format!("The issuer publishes {}.", plural(keys.len(), "key")))
            }
            other => self.fault(
                "oidc",
                other.err().unwrap_or("the issuer publishes no key".into()),
                "Check oidc.issuer, and the way to it.",
            ),
        }
    }

    async fn rights(
        &mut self,
        cluster: &Cluster,
        check: &str,
        rights: &Rights,
        namespace: Option<&str>,
        fix: &str,
    ) -> bool {
        let place = namespace.map_or("across the cluster".to_owned(), |name| format!("in the namespace {name}"));
        match cluster.missing_rights(rights, namespace).await {
            Ok(missing) if missing.is_empty() => {
                self.ok(check, format!("The master has its rights {place}."));
                return true;
            }
            Ok(missing) => self.fault(check, format!("{place}, the master may not {}", missing.join(", ")), fix),
            Err(error) => self.fault(check, error, "Check that the master's credentials are valid."),
        }
        false
    }

    async fn pool(&mut self, member: &Member, pool: &PoolTemplate, mut problems: Vec<String>) {
        let Member { cluster, installation } = member;
        let (check, is_kueue) = (&format!("pool {}", pool.spec.name), pool.spec.kueue.is_some());
        let rights = [RUN_RIGHTS, if is_kueue { KUEUE_RUN_RIGHTS } else { &[] }].concat();
        let mut has_rights =
            !is_kueue || self.rights(cluster, check, KUEUE_WATCH_RIGHTS, None, "Apply deploy/rbac.yaml.").await;
        for namespace in pool.spec.namespaces() {
            let fix = format!(
                "Make the namespace if it is missing. Then upgrade the chart with it among its namespaces, or run: \
                 kubectl -n {namespace} create rolebinding berth-run --clusterrole berth-run --serviceaccount berth:berth"
            );
            has_rights &= self.rights(cluster, check, &rights, Some(namespace), &fix).await;
        }
        if !has_rights {
            return;
        }
        if pool.spec.cordon.0 {
            self.rights(
                cluster,
                check,
                CORDON_RIGHTS,
                None,
                "Bind the ClusterRole berth-cordon to the master's account.",
            )
            .await;
        }
        for problem in cluster.probe(installation, pool).await.problems {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        if !problems.is_empty() {
            return self.fault(
                check,
                problems.join(" "),
                "Make what is missing, or change the pool with `berth pool apply`.",
            );
        }
        self.ok(check, "Kubernetes takes its Jobs and pods.");
        for namespace in pool.spec.namespaces() {
            let mut teams = pool.spec.teams.keys().map(String::as_str).chain([""]);
            let team = teams.find(|team| pool.spec.namespace_for(team) == namespace).unwrap_or_default();
            let trial = cluster.run_trial(installation, pool, namespace, pool.spec.queue_for(team)).await;
            let trial = trial.unwrap_or_else(|error| Trial::Unstarted(error.to_string()));
            self.report_trial(check, namespace, installation.pod_url.as_deref(), trial);
        }
    }

    fn report_trial(&mut self, check: &str, namespace: &str, pod_url: Option<&str>, trial: Trial) {
        const POD_URL_FIX: &str = "Set pod_url to a plain-HTTP address that pods can reach, have the master listen \
                                   there (listen or pod_listen), and let any NetworkPolicy pass it.";
        if pod_url.is_none() {
            self.fault(check, "there is no pod_url, so no task can have a workdir", POD_URL_FIX);
        }
        let url = pod_url.unwrap_or_default();
        let (master, checkpoint) = match trial {
            Trial::Ran { master, checkpoint } => (master, checkpoint),
            Trial::Mute => return self.ok(check, "No task was tried, since the pool's nodes run no commands."),
            Trial::Unresolved => {
                return self.fault(
                    check,
                    format!("in {namespace}, a task's second rank cannot resolve the name of its first"),
                    "Check the cluster's DNS, and let any NetworkPolicy pass queries to it.",
                );
            }
            Trial::Unstarted(why) => {
                return self.fault(
                    check,
                    format!("a task in {namespace} did not start: {why}"),
                    "Check that the pool has a ready node, that its nodes can pull its \
                     helper_image and the master's agent_image, and that they can mount its checkpoint_volume.",
                );
            }
        };
        self.ok(check, format!("A task in {namespace} ran two ranks, and the second resolved the first."));
        match master {
            Some(Ok(())) => self.ok(check, format!("A pod in {namespace} reached the master at {url}.")),
            Some(Err(why)) => self.fault(check, format!("a pod in {namespace} cannot reach {url}: {why}"), POD_URL_FIX),
            None => {}
        }
        match checkpoint {
            Some(Ok(())) => self.ok(check, format!("A pod in {namespace} wrote a checkpoint.")),
            Some(Err(why)) => self.fault(
                check,
                format!("a pod in {namespace} cannot write a checkpoint: {why}"),
                "Give the volume's top folder mode 0777, or 2775 with the pods' group; or set the pool's checkpoint_mode.",
            ),
            None => {}
        }
    }
}
