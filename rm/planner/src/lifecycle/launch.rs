//! From the release of the pods until every rank runs.

use std::collections::BTreeSet;

use berth_model::Seconds;
use jiff::{SignedDuration, Timestamp};

use super::causes::{retrying, scheduling, sentence};
use super::decision::Action;
use super::facts::{Culprit, Obstacle, ObstacleKind, PodFacts};
use super::phase::{Phase, Stop};
use super::status::Rank;
use super::step::Step;
use super::trouble::name_rank;
use crate::cause::PULLING;
use crate::{Cause, Reason, later};

impl Step<'_> {
    pub(super) fn launching(&mut self, since: Timestamp, known: &[(ObstacleKind, Timestamp)]) {
        let ranks = self.outcome.status.ranks().to_vec();
        if let Some(starts) = ranks.iter().map(|rank| rank.started_at).collect::<Option<Vec<_>>>() {
            // Start times are rounded down, and no task is charged for time that it did not have.
            let last = starts.into_iter().max().map_or(self.now, |start| later(start, SignedDuration::from_secs(1)));
            self.outcome.status.avoid.clear();
            return self.enter(Phase::Running { since: last.max(since).min(self.now), worry: None });
        }
        let pods: Vec<&PodFacts> = self.pods_of(&ranks).into_iter().flatten().collect();
        // A new leader has yet to list the pods, so what is known of their obstacles still holds.
        if !self.facts.observed && pods.len() < ranks.len() {
            return;
        }
        self.outcome.action = next_call(&ranks, &pods);
        self.confirm_job();

        if let (Some(Action::Release(_)), Some(error)) = (&self.outcome.action, &self.facts.call_error)
            && self.has_lasted(since, self.inputs.deadlines.partial_start.duration())
        {
            let cause = Cause::new(Reason::StartFailed, format!("The task's pods could not be released: {error}."));
            return self.stop(Stop::RolledBack { cause, nodes: Vec::new(), culprit: None });
        }
        // The change may be the very thing that the pods lack, and some obstacles have no deadline.
        let is_hindered = pods.iter().filter_map(|pod| pod.obstacle.as_ref()).any(|it| !it.message.is_empty());
        if is_hindered && self.has_new_template() {
            let cause =
                Cause::new(Reason::PoolChanged, "The pool changed before the task could start, so it gets new pods.");
            return self.stop(Stop::RolledBack { cause, nodes: Vec::new(), culprit: None });
        }

        let obstacles = self.timed_obstacles(&ranks, &pods, known);
        let progress = self.progress(&ranks, &pods);
        self.enter(Phase::Launching { since, obstacles: obstacles.clone(), progress });
        for (kind, since) in obstacles.into_iter().rev() {
            if self.is_overdue(kind, since, &ranks, &pods) {
                return self.stop(self.give_up(kind, &ranks, &pods));
            }
        }
    }

    /// Each kind of obstacle that has a deadline, the most serious last, and since when some pod has had it.
    fn timed_obstacles(
        &self,
        ranks: &[Rank],
        pods: &[&PodFacts],
        known: &[(ObstacleKind, Timestamp)],
    ) -> Vec<(ObstacleKind, Timestamp)> {
        let mut kinds: Vec<ObstacleKind> = pods.iter().filter_map(|pod| Some(pod.obstacle.as_ref()?.kind)).collect();
        kinds.sort();
        kinds.dedup();
        kinds.retain(|kind| self.deadline(*kind, ranks, pods).is_some());
        let since = |kind| known.iter().find(|(known, _)| *known == kind).map_or(self.now, |(_, since)| *since);
        kinds.into_iter().map(|kind| (kind, since(kind))).collect()
    }

    fn progress(&self, ranks: &[Rank], pods: &[&PodFacts]) -> Cause {
        let explained = pods.iter().filter_map(|pod| pod.obstacle.as_ref()).filter(|it| !it.message.is_empty());
        match (explained.map(|it| it.kind).max(), &self.facts.call_error) {
            (Some(kind), _) => self.describe(kind, ranks, pods),
            (None, Some(error)) => retrying(error),
            _ if ranks.iter().any(|rank| rank.node.is_none()) => scheduling(),
            _ => {
                let images: BTreeSet<&str> = self.inputs.spec.pod_sets().iter().map(|pods| pods.image).collect();
                let subject = if images.len() == 1 { "image is" } else { "images are" };
                Cause::new(Reason::Pulling, PULLING)
                    .quoting(format!("The {subject} {}.", Vec::from_iter(images).join(", ")))
            }
        }
    }

    fn deadline(&self, kind: ObstacleKind, ranks: &[Rank], pods: &[&PodFacts]) -> Option<Seconds> {
        let deadlines = self.inputs.deadlines;
        let is_placed = self.outcome.status.allocation.as_ref().is_some_and(|it| !it.placement.nodes.is_empty());
        let is_refused = hindered(pods, kind).any(|(_, obstacle)| !obstacle.message.is_empty());
        match kind {
            ObstacleKind::Unscheduled if is_placed && is_refused => Some(deadlines.unschedulable),
            // The cluster's scheduler has not come to the pods yet.
            ObstacleKind::Unscheduled if is_placed => Some(deadlines.partial_start),
            // A gang that holds nothing may wait for the cluster to grow.
            ObstacleKind::Unscheduled
                if ranks.iter().all(|rank| rank.node.is_none()) && !pods.iter().any(|pod| pod.is_narrowed) =>
            {
                None
            }
            ObstacleKind::Unscheduled | ObstacleKind::Stuck => Some(deadlines.partial_start),
            ObstacleKind::MissingInput => Some(deadlines.missing_input),
            ObstacleKind::ImagePull => Some(deadlines.image_pull),
            ObstacleKind::BadImageName => Some(Seconds(0)),
        }
    }

    /// Whether the obstacle is known to have outlasted its deadline.
    fn is_overdue(&mut self, kind: ObstacleKind, since: Timestamp, ranks: &[Rank], pods: &[&PodFacts]) -> bool {
        let Some(limit) = self.deadline(kind, ranks, pods) else { return false };
        let deadline = later(since, limit.duration());
        self.has_lasted(since, limit.duration())
            && hindered(pods, kind).any(|(_, obstacle)| obstacle.evidence.is_as_new_as(deadline))
    }

    fn describe(&self, kind: ObstacleKind, ranks: &[Rank], pods: &[&PodFacts]) -> Cause {
        let (reason, verb) = match kind {
            ObstacleKind::Unscheduled => (Reason::Unschedulable, "has no node"),
            ObstacleKind::Stuck => (Reason::StartFailed, "cannot be set up"),
            ObstacleKind::MissingInput => (Reason::MissingInput, "lacks something that it needs"),
            ObstacleKind::ImagePull | ObstacleKind::BadImageName => (Reason::ImagePull, "cannot pull its image"),
        };
        let Some((pod, obstacle)) = first_hindered(pods, kind) else { return scheduling() };
        let who = name_rank(self.inputs.spec, pod.rank, &ranks[pod.rank as usize]);
        let words =
            if obstacle.message.is_empty() { "Kubernetes gives no reason".into() } else { sentence(&obstacle.message) };
        match reason {
            // The kubelet's words name the image.
            Reason::ImagePull => Cause::new(reason, format!("{who} {verb}.")).quoting(format!("{words}.")),
            _ => Cause::new(reason, format!("{who} {verb}: {words}.")),
        }
    }

    fn give_up(&self, kind: ObstacleKind, ranks: &[Rank], pods: &[&PodFacts]) -> Stop {
        let mut cause = self.describe(kind, ranks, pods);
        let culprit = first_hindered(pods, kind).and_then(|(_, obstacle)| obstacle.culprit);
        if culprit == Some(Culprit::Task) {
            return Stop::Failed { cause, may_restart: false };
        }
        let planned = self.outcome.status.allocation.as_ref().map_or(&[][..], |it| &it.placement.nodes);
        let alike = hindered(pods, kind).filter(|(_, obstacle)| obstacle.culprit == culprit);
        let nodes =
            alike.filter_map(|(pod, _)| pod.node.as_ref().or(planned.get(pod.rank as usize)).cloned()).collect();
        if kind == ObstacleKind::Unscheduled && planned.is_empty() && ranks.iter().any(|rank| rank.node.is_some()) {
            let placed = ranks.iter().filter(|rank| rank.node.is_some()).count();
            let message = format!("Only {placed} of {} ranks got a node. {}", ranks.len(), cause.message);
            cause = Cause::new(Reason::PartialStart, message);
        }
        Stop::RolledBack { cause, nodes, culprit }
    }
}

fn next_call(ranks: &[Rank], pods: &[&PodFacts]) -> Option<Action> {
    let uids = |wanted: fn(&PodFacts) -> bool| {
        let uids: Vec<String> = pods.iter().filter(|pod| wanted(pod)).map(|pod| pod.uid.clone()).collect();
        (!uids.is_empty()).then_some(uids)
    };
    // An ended pod has no name, and its peers would wait for it for ever.
    let untold = uids(|pod| pod.started_at.is_none() && !pod.knows_rank_0_ended);
    let untold = untold.filter(|_| ranks.first().is_some_and(Rank::succeeded));
    uids(|pod| pod.gated).map(Action::Release).or(untold.map(Action::TellRank0Ended))
}

/// The pods that have this kind of obstacle.
fn hindered<'p>(pods: &[&'p PodFacts], kind: ObstacleKind) -> impl Iterator<Item = (&'p PodFacts, &'p Obstacle)> {
    pods.iter().filter_map(move |pod| Some((*pod, pod.obstacle.as_ref().filter(|it| it.kind == kind)?)))
}

/// The lowest such rank for which Kubernetes gives a reason, or else the lowest of all.
fn first_hindered<'p>(pods: &[&'p PodFacts], kind: ObstacleKind) -> Option<(&'p PodFacts, &'p Obstacle)> {
    hindered(pods, kind).min_by_key(|(pod, obstacle)| (obstacle.message.is_empty(), pod.rank))
}
