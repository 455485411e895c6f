//! The pools as the leader knows them, and what the cluster has against each.

use std::collections::BTreeMap;
use std::sync::Arc;

use berth_model::{ClusterName, PoolSpec, TaskSpec};
use berth_planner::lifecycle::{Fingerprint, Offer, OutsideQueue, Status};
use berth_planner::scheduler::{NodeFacts, PodRules};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::effect::Effect;
use crate::probe::Probe;

/// Between the probes of a pool with problems. A healthy pool is not probed again until a task is refused.
const PROBE_PAUSE: SignedDuration = SignedDuration::from_secs(15);
const SHORTEST_PROBE_PAUSE: SignedDuration = SignedDuration::from_secs(1);

#[derive(Debug, Clone, Default)]
pub struct Pool {
    pub spec: Arc<PoolSpec>,
    pub rules: Arc<PodRules>,
    /// That of the settings in which it was last changed.
    pub version: i64,
    /// A hash of what the pool puts into every task's pods.
    pub digest: [u8; 32],
}

impl Pool {
    /// Changes whenever this task would get other pods, or could no longer get any.
    pub fn fingerprint(&self, task: &TaskSpec) -> Fingerprint {
        let mut hash = Sha256::new_with_prefix(self.digest);
        hash.update([u8::from(task.check_offers(&self.spec).is_ok())]);
        for volume in task.volumes.values() {
            hash.update(json!(self.spec.volumes_for(&task.team).get(volume.as_str())).to_string());
        }
        if !self.spec.workload.is_job() {
            hash.update(json!(self.spec.workload).to_string());
        }
        // Only an outside queue is told of the level through the pod.
        if self.spec.kueue.is_some()
            && let Some(level) = task.topology.as_ref().and_then(|topology| topology.level())
        {
            hash.update(json!(self.spec.topology.iter().find(|known| known.name == level)).to_string());
        }
        Fingerprint(hash.finalize().first_chunk().copied().map_or(0, u64::from_be_bytes))
    }

    /// What a Job made now for this task would ask of the pool's outside queue.
    pub(crate) fn offer(&self, task: &TaskSpec) -> Option<Offer> {
        let to = OutsideQueue::of(&self.spec)?;
        let queue = self.spec.queue_for(&task.team).or(self.spec.volcano_queue_for(&task.team));
        Some(Offer {
            to,
            // A team that has lost its queue must wait, and not run outside of it.
            queue: queue.unwrap_or("none").to_owned(),
            priority_class: self.spec.priority_class(task.priority).map(str::to_owned),
        })
    }
}

pub struct PoolHealth {
    pub version: i64,
    pub problems: Vec<String>,
}

/// Whose fault it is that the cluster refuses a task's Job or pods.
pub(crate) enum Blame<'a> {
    Pool(&'a str),
    Task,
    /// A probe has been asked for.
    Unknown,
}

/// Probes are numbered as they begin, across all pools.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ProbeNumber(u64);

#[derive(Clone, Copy)]
struct ProbeStart {
    number: ProbeNumber,
    at: Timestamp,
}

#[derive(Default)]
struct Watched {
    pool: Pool,
    last_probe: Option<(Probe, ProbeStart)>,
    running_probe: Option<ProbeStart>,
    /// A task has been refused since the last probe began.
    is_suspect: bool,
}

impl Watched {
    fn is_due_a_probe(&self, now: Timestamp) -> bool {
        if self.running_probe.is_some() {
            return false;
        }
        let Some((probe, start)) = &self.last_probe else { return true };
        // The clock may have been set back.
        let age = now.duration_since(start.at).abs();
        (self.is_suspect && age > SHORTEST_PROBE_PAUSE) || (probe.is_worth_repeating() && age > PROBE_PAUSE)
    }
}

#[derive(Default)]
pub(crate) struct Pools {
    pools: BTreeMap<String, Watched>,
    /// For the Jobs of a pool that is gone or unreadable, which are still stopped and cleaned up.
    blank: Pool,
    latest_probe: ProbeNumber,
}

impl Pools {
    /// What is known of a pool that has not changed is kept.
    pub fn replace(&mut self, pools: Vec<Pool>) {
        let mut known = std::mem::take(&mut self.pools);
        for pool in pools {
            let name = pool.spec.name.clone();
            let watched = match known.remove(&name) {
                Some(watched) if watched.pool.version == pool.version => watched,
                _ => Watched { pool, ..Watched::default() },
            };
            self.pools.insert(name, watched);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Pool> {
        self.pools.values().map(|watched| &watched.pool)
    }

    pub fn get(&self, name: &str) -> Option<&Pool> {
        self.pools.get(name).map(|watched| &watched.pool)
    }

    pub fn get_or_blank(&self, name: &str) -> &Pool {
        self.get(name).unwrap_or(&self.blank)
    }

    pub fn health(&self, nodes: &[&NodeFacts]) -> BTreeMap<String, PoolHealth> {
        let health = |Watched { pool, last_probe, .. }: &Watched| {
            let mut problems = Vec::new();
            if let Some((probe, _)) = last_probe {
                problems.extend(probe.problems.iter().cloned());
                problems.extend(probe.uncounted_gpus(&pool.spec, &pool.rules, nodes.iter().copied()));
            }
            PoolHealth { version: pool.version, problems }
        };
        self.pools.iter().map(|(name, watched)| (name.clone(), health(watched))).collect()
    }

    pub fn latest_probe(&self) -> ProbeNumber {
        self.latest_probe
    }

    /// That of the task's latest allocation, and before the first that of its pool.
    pub fn cluster_of<'a>(&'a self, spec: &TaskSpec, status: &'a Status) -> &'a ClusterName {
        status.allocation.as_ref().map_or(&self.get_or_blank(&spec.pool).spec.cluster, |allocation| &allocation.cluster)
    }

    pub fn has_unprobed(&self) -> bool {
        self.pools.values().any(|watched| watched.last_probe.is_none())
    }

    /// Has the pool probed again, unless its problems are known.
    pub fn suspect(&mut self, name: &str) {
        if let Some(watched) = self.pools.get_mut(name) {
            watched.is_suspect |= watched.last_probe.as_ref().is_some_and(|(probe, _)| probe.problems.is_empty());
        }
    }

    /// The task is at fault only if a probe later than `refused_after` has met no such refusal.
    pub fn blame_refusal(&mut self, task: &TaskSpec, words: &str, refused_after: ProbeNumber) -> Blame<'_> {
        let Some(watched) = self.pools.get_mut(&task.pool) else { return Blame::Unknown };
        let Some((probe, start)) = &watched.last_probe else { return Blame::Unknown };
        if let Some(fault) = probe.fault_behind(watched.pool.spec.namespace_for(&task.team), words) {
            return Blame::Pool(fault);
        }
        if start.number > refused_after && !probe.is_inconclusive {
            return Blame::Task;
        }
        watched.is_suspect = true;
        Blame::Unknown
    }

    pub fn start_due_probes(
        &mut self,
        now: Timestamp,
        is_seen: impl Fn(&ClusterName) -> bool,
        effects: &mut Vec<Effect>,
    ) {
        for (name, watched) in &mut self.pools {
            if watched.is_due_a_probe(now) && is_seen(&watched.pool.spec.cluster) {
                self.latest_probe.0 += 1;
                watched.running_probe = Some(ProbeStart { number: self.latest_probe, at: now });
                watched.is_suspect = false;
                effects.push(Effect::Probe { pool: name.clone(), version: watched.pool.version });
            }
        }
    }

    /// Returns the probe, unless the pool has changed since it began.
    pub fn finish_probe(&mut self, name: &str, version: i64, probe: Probe) -> Option<&Probe> {
        let watched = self.pools.get_mut(name).filter(|watched| watched.pool.version == version)?;
        let start = watched.running_probe.take()?;
        Some(&watched.last_probe.insert((probe, start)).0)
    }
}

#[cfg(test)]
mod tests {
    use berth_model::{Submitter, document};

    use super::*;

    /// Fingerprints are stored, so a new way to make them would replace every waiting task's Job.
    #[test]
    fn a_fingerprint_stays_as_it_is_stored() {
        let spec: PoolSpec = document::parse("name: p").unwrap();
        let file = document::parse("{run: x, image: i}").unwrap();
        let task = TaskSpec::resolve(file, &spec, &Submitter { teams: &[], is_admin: true }).unwrap();
        let pool = Pool { spec: Arc::new(spec), ..Pool::default() };
        assert_eq!(pool.fingerprint(&task), Fingerprint(0x1fd4247443c9440c));
    }
}
