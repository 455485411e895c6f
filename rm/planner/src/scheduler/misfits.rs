//! Remembers what has found no room in a pass, so that larger requests need no search.

use std::sync::Arc;

use super::calendar::Entries;
use super::demand::{Demand, PodSetDemand};

/// Bounds a look-up.
const MOST: usize = 64;

#[derive(Default)]
pub struct Misfits(Vec<(Arc<Demand>, Entries)>);

impl Misfits {
    /// `barred` are the reservations whose nodes the task may not use.
    pub fn rule_out(&self, demand: &Demand, barred: Entries) -> bool {
        self.0.iter().any(|(known, barred_then)| *barred_then == barred && needs_no_less(demand, known))
    }

    pub fn add(&mut self, demand: &Arc<Demand>, barred: Entries) {
        self.0.retain(|(known, barred_then)| *barred_then != barred || !needs_no_less(known, demand));
        if self.0.len() < MOST {
            self.0.push((Arc::clone(demand), barred));
        }
    }
}

fn needs_no_less(demand: &Demand, other: &Demand) -> bool {
    match (&demand.pod_sets[..], &other.pod_sets[..]) {
        _ if demand.topology != other.topology => false,
        ([pods], [others]) => pods_need_no_less(pods, others),
        (sets, others) => sets == others,
    }
}

fn pods_need_no_less(pods: &PodSetDemand, others: &PodSetDemand) -> bool {
    // To ask for none is not to ask for least: a default takes its place, or a taint keeps the pod off.
    let no_less = |own: i64, theirs: i64| own >= theirs && (own == 0) == (theirs == 0);
    pods.replicas >= others.replicas
        && no_less(pods.each.gpus, others.each.gpus)
        && no_less(pods.each.cpu_millis, others.each.cpu_millis)
        && no_less(pods.each.memory_bytes, others.each.memory_bytes)
        && (pods.disk == others.disk || pods.disk.zip(others.disk).is_some_and(|(own, theirs)| own >= theirs))
}
