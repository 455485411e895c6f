//! A model of Kubernetes around one task, whose news reaches the lifecycle late, twice or never.

use std::collections::{BTreeMap, VecDeque};

use berth_model::api::{ConditionStatus, State};
use berth_model::{Deadlines, Invalid, PoolSpec, Seconds, Submitter, TaskSpec, document};
use jiff::{SignedDuration, Timestamp};
use rand::prelude::*;

use crate::lifecycle::*;
use crate::{Cause, Reason};

pub struct World {
    pub spec: TaskSpec,
    pub status: Status,
    pub wish: Wish,
    pub now: Timestamp,
    pub events: Vec<(State, Cause)>,
    pub jobs: BTreeMap<String, JobFacts>,
    pub pods: Vec<PodFacts>,
    pub refusal: Option<Refusal>,
    pub revocation: Option<Cause>,
    pub has_room: bool,
    /// Whether a waiting task counts on this one being gone in time.
    pub is_reserved: bool,
    pub logs: LogFacts,
    pub template: Fingerprint,
    pub withdrawn: Option<Invalid>,
    pub pool_is_sound: bool,
    pub idle: Option<berth_model::Idle>,
    pub line_moved_at: Option<Timestamp>,
    /// The node on which rank 0 lands. The others follow it.
    pub first_node: u32,
    pub faulty_nodes: Vec<String>,
    /// Whether the Job controller is running.
    pub controller_acts: bool,
    is_blind: bool,
    pub namespace: &'static str,
    /// While set, lifting gates fails with these words.
    pub release_error: Option<String>,
    /// Whether released pods start, and deleted ones end, by themselves.
    pub kubelet_acts: bool,
    seen_jobs: BTreeMap<String, JobView>,
    seen_pods: Vec<PodFacts>,
    pod_news: VecDeque<Vec<PodFacts>>,
    call: Option<(String, Action)>,
    made: u32,
}

impl World {
    pub fn new(task: &str) -> Self {
        let file = document::parse(&format!("image: busybox\n{task}")).unwrap();
        let spec = TaskSpec::resolve(file, &PoolSpec::default(), &Submitter { teams: &[], is_admin: false }).unwrap();
        Self {
            spec,
            status: Status::default(),
            wish: Wish::Run,
            now: Timestamp::from_second(1_800_000_000).unwrap(),
            events: Vec::new(),
            jobs: BTreeMap::new(),
            pods: Vec::new(),
            refusal: None,
            revocation: None,
            has_room: true,
            is_reserved: false,
            logs: LogFacts::default(),
            template: Fingerprint(0),
            withdrawn: None,
            idle: None,
            pool_is_sound: true,
            line_moved_at: None,
            first_node: 0,
            faulty_nodes: Vec::new(),
            controller_acts: true,
            is_blind: false,
            namespace: "default",
            release_error: None,
            kubelet_acts: true,
            seen_jobs: BTreeMap::new(),
            seen_pods: Vec::new(),
            pod_news: VecDeque::new(),
            call: None,
            made: 0,
        }
    }

    pub fn running(task: &str) -> Self {
        let mut world = Self::new(task);
        assert_eq!(world.settle(), (State::Running, "Running".into()));
        world
    }

    pub fn view(&self) -> View {
        View::of(&self.status, &self.spec)
    }

    /// Lets everything happen that needs no time, and returns the state and the reason.
    pub fn settle(&mut self) -> (State, String) {
        for _ in 0..20 {
            self.job_controller();
            self.see_jobs();
            while self.see_pods() {}
            self.look();
            self.finish_call(true);
            self.kubelet();
        }
        (self.view().state, self.view().cause.reason.to_string())
    }

    pub fn look_without_the_cluster(&mut self) {
        (self.is_blind, self.seen_pods, self.seen_jobs) = (true, Vec::new(), BTreeMap::new());
        self.look();
    }

    pub fn look_before_the_job_controller(&mut self) {
        while self.see_pods() {}
        self.look();
    }

    pub fn pass(&mut self, seconds: i64) -> (State, String) {
        self.now += SignedDuration::from_secs(seconds);
        self.settle()
    }

    pub fn change(&mut self, rank: u32, change: impl FnOnce(&mut PodFacts)) {
        if let Some(pod) = self.pods.iter_mut().rfind(|pod| pod.rank == rank && !pod.over && !pod.gated) {
            change(pod);
            self.publish();
        }
    }

    pub fn exit(&mut self, rank: u32, code: i32) {
        let exit = Exit { code, at: self.now, ending: Ending::Exited, cause: None };
        self.change(rank, |pod| {
            if pod.started_at.is_some() {
                (pod.finished_at, pod.exit, pod.over) = (Some(exit.at), Some(exit), !pod.has_sidecars);
            }
        });
    }

    pub fn evict(&mut self, rank: u32) {
        let disruption = Disruption::new(Cause::new(Reason::Evicted, "by a drain"), self.now);
        self.change(rank, |pod| (pod.deleting, pod.disruption) = (true, Some(disruption)));
    }

    /// The master loses its memory, and the pods' last news with it.
    pub fn restart_master(&mut self) {
        self.pod_news.clear();
        self.seen_pods = self.pods.iter().filter(|pod| !pod.removed).cloned().collect();
        self.seen_jobs.clear();
        self.see_jobs();
        self.call = None;
    }

    pub fn job_controller(&mut self) {
        for (name, job) in self.jobs.iter_mut().filter(|_| self.controller_acts) {
            let is_own = |pod: &&mut PodFacts| pod.job_uid == job.uid;
            for pod in self.pods.iter_mut().filter(is_own).filter(|pod| !pod.name.ends_with("uncounted")) {
                if pod.over && pod.exit.as_ref().is_some_and(|exit| exit.code == 0) {
                    job.completed.insert(pod.rank);
                } else if pod.over || pod.deleting {
                    job.has_failed_pods = true;
                }
            }
            job.ending |= job.has_failed_pods || self.spec.target_ranks().all(|rank| job.completed.contains(&rank));
            job.suspension_seen = job.suspend;
            for rank in 0..self.spec.size() {
                let is_active =
                    |pod: &&mut PodFacts| pod.job_uid == job.uid && pod.rank == rank && !pod.over && !pod.deleting;
                match (self.pods.iter_mut().find(is_active), job.ending || job.suspend) {
                    (Some(pod), true) => (pod.deleting, pod.name) = (true, format!("{}-uncounted", pod.name)),
                    (None, false) if !job.completed.contains(&rank) && self.refusal.is_none() => {
                        let (uid, job_uid) = (format!("pod-{}", self.pods.len()), job.uid.clone());
                        self.pods.push(PodFacts {
                            uid,
                            name: name.clone(),
                            job_uid,
                            rank,
                            gated: true,
                            ..Default::default()
                        });
                    }
                    _ => {}
                }
            }
        }
        self.publish();
    }

    pub fn kubelet(&mut self) {
        for pod in self.pods.iter_mut().filter(|pod| !pod.over && pod.node_unready_since.is_none()) {
            if pod.deleting && (self.kubelet_acts || pod.node.is_none()) {
                let signalled = Exit { code: 143, at: self.now, ending: Ending::Signalled, cause: None };
                pod.exit = pod.exit.take().or(pod.started_at.map(|_| signalled));
                (pod.over, pod.removed) = (true, true);
            } else if !pod.gated && pod.started_at.is_none() && self.kubelet_acts {
                (pod.node, pod.started_at) = (Some(format!("node-{}", self.first_node + pod.rank)), Some(self.now));
            }
        }
        self.publish();
    }

    fn publish(&mut self) {
        if self.pod_news.back() != Some(&self.pods) {
            self.pod_news.push_back(self.pods.clone());
        }
    }

    fn see_pods(&mut self) -> bool {
        self.pod_news.pop_front().map(|pods| self.seen_pods = pods).is_some()
    }

    fn see_jobs(&mut self) {
        self.seen_jobs.retain(|_, view| *view == JobView::Absent);
        self.seen_jobs.extend(self.jobs.iter().map(|(name, job)| (name.clone(), JobView::Present(job.clone()))));
    }

    /// The pool has five nodes.
    pub fn inputs<'a>(&'a self, facts: &'a Facts) -> Inputs<'a> {
        static CLUSTER: std::sync::LazyLock<berth_model::ClusterName> = std::sync::LazyLock::new(Default::default);
        Inputs {
            cluster: &CLUSTER,
            workload: berth_model::Workload::Job,
            delays_reservation: if self.is_reserved { &|_| true } else { &|_| false },
            spec: &self.spec,
            deadlines: Deadlines::default(),
            offer: None,
            idle: self.idle,
            template: self.template,
            withdrawn: self.withdrawn.as_ref(),
            fitting_nodes: &|| 5,
            wish: self.wish,
            unmet: None,
            admission: None,
            facts,
            now: self.now,
        }
    }

    fn look(&mut self) {
        let name = self.status.tended_allocation().map(|allocation| allocation.job.name.clone()).unwrap_or_default();
        let facts = Facts {
            observed: !self.is_blind,
            job: self.seen_jobs.get(&name).cloned().unwrap_or_default(),
            pods: self
                .seen_pods
                .iter()
                .filter(|pod| !name.is_empty() && pod.name.starts_with(&name))
                .cloned()
                .collect(),
            refusal: self.refusal.clone(),
            pool_is_sound: self.pool_is_sound,
            line_moved_at: self.line_moved_at,
            logs: self.logs.clone(),
            calling: self.call.is_some(),
            call_error: self.release_error.clone(),
            ..Facts::default()
        };
        self.made += 1;
        let job = JobName { namespace: self.namespace.into(), name: format!("job-{}.", self.made) };
        let admitted = Admission::Admitted { placement: Placement::default(), job, job_ttl: Seconds(60) };
        let admitted = (self.has_room && self.status.standing() == Standing::Waiting).then_some(admitted);
        let admission = self.revocation.take().map(Admission::Revoked).or(admitted);
        let decision = decide(&self.status, &Inputs { admission: admission.as_ref(), ..self.inputs(&facts) });

        if let Phase::Finished { .. } = self.status.phase {
            assert_eq!(decision.status.phase, self.status.phase, "a final state changed");
        }
        self.status = serde_json::from_value(serde_json::json!(decision.status)).unwrap();
        assert_eq!(self.status, decision.status);
        // Only a call, a timer or the scheduler brings a waiting task back to mind.
        let is_idle = matches!(self.status.phase, Phase::Queued { .. }) && self.status.standing() == Standing::Idle;
        assert!(
            !is_idle || facts.calling || decision.action.is_some() || decision.wake_at.is_some(),
            "forgotten in the queue"
        );
        if decision.pauses {
            self.wish = Wish::Pause;
        }
        self.events.extend(decision.events);
        self.faulty_nodes.extend(decision.faulty_nodes);
        if let (None, Some(action), Some(allocation)) = (&self.call, decision.action, &self.status.allocation) {
            if action == Action::CreateJob {
                self.seen_jobs.remove(&allocation.job.name);
            }
            self.call = Some((allocation.job.name.clone(), action));
        }
        self.check();
    }

    fn finish_call(&mut self, is_answered: bool) {
        let Some((name, action)) = self.call.take() else { return };
        let mut on_pods = |uids: &[String], change: fn(&mut PodFacts)| {
            self.pods.iter_mut().filter(|pod| uids.contains(&pod.uid)).for_each(change);
        };
        match (action, self.jobs.get_mut(&name)) {
            (Action::CreateJob, None) if !matches!(self.refusal, Some(Refusal::Job(_))) => {
                self.jobs.insert(name.clone(), JobFacts { uid: format!("uid-{}", self.made), ..Default::default() });
            }
            (Action::Suspend, Some(job)) => job.suspend = true,
            (Action::Resume, Some(job)) => job.suspend = false,
            (Action::Expire, Some(job)) => job.ttl = Some(60),
            (Action::DeleteJob, Some(job)) => {
                self.pods.iter_mut().filter(|pod| pod.job_uid == job.uid).for_each(|pod| pod.deleting = true);
                self.jobs.remove(&name);
            }
            (Action::Release(uids), _) if self.release_error.is_none() => on_pods(&uids, |pod| pod.gated = false),
            (Action::DeletePods(uids), _) => on_pods(&uids, |pod| pod.deleting = true),
            (Action::TellRank0Ended(uids), _) => on_pods(&uids, |pod| pod.knows_rank_0_ended = true),
            _ => {}
        }
        if is_answered {
            self.seen_jobs
                .insert(name.clone(), self.jobs.get(&name).cloned().map_or(JobView::Absent, JobView::Present));
        }
        self.publish();
        self.check();
    }

    fn check(&self) {
        let holding = self.pods.iter().filter(|pod| !pod.gated && !pod.over && pod.node_unready_since.is_none());
        for pod in holding {
            assert!(self.status.ranks().iter().any(|rank| rank.uid == pod.uid), "{} runs unrecorded", pod.uid);
            assert_eq!(self.status.standing(), Standing::Holding, "{} holds room that is counted as free", pod.uid);
        }
        let has_failed =
            |job: &JobFacts| self.pods.iter().any(|pod| pod.job_uid == job.uid && pod.over && !pod.removed);
        assert!(self.jobs.values().filter(|job| !job.ending && !has_failed(job)).count() <= 1, "two live Jobs");
        assert!(self.status.restarts <= self.spec.max_restarts);
        check_conditions(&self.view());
    }
}

/// The table of states and conditions, with `?` where either status is right.
fn check_conditions(view: &View) {
    let row = match view.state {
        State::Queued => "?FFFF",
        State::Starting => "?TFFF",
        State::Running => "TTTFF",
        State::Pausing | State::Stopping => "TTFFF",
        State::Paused => "?FFTF",
        State::Succeeded | State::Failed | State::Cancelled => "?FFFT",
    };
    for (wanted, Finding { status, .. }) in row.chars().zip(&view.conditions) {
        assert!(
            *status != ConditionStatus::Unknown && (wanted == '?' || status.as_str().starts_with(wanted)),
            "{view:?}"
        );
    }
    match view.state {
        State::Pausing => assert_eq!(view.conditions[3].cause.reason, Reason::PodsTerminating),
        State::Paused => {
            assert_eq!(
                [2, 3].map(|index| view.conditions[index].cause.reason.as_str()),
                ["Suspended", "PodsTerminated"]
            )
        }
        _ => {}
    }
}

#[test]
fn every_order_of_events_keeps_the_invariants_and_ends_cleanly() {
    let mut endings = BTreeMap::new();
    for seed in 0..400 {
        let mut random = StdRng::seed_from_u64(seed);
        let roles = "roles: [{name: a, run: x}, {name: b, replicas: 2, run: x}]\nsuccess_policy: {targets: [a]}";
        let task = ["run: x", "run: x\nreplicas: 3\nmax_restarts: 2", "run: x\nreplicas: 2\ntime_limit: 10s", roles];
        let mut world = World::new(task[seed as usize % 4]);
        let mut has_crashed = false;
        for _ in 0..400 {
            let rank = random.random_range(0..world.spec.size());
            match random.random_range(0..1000) {
                0..250 => world.look(),
                250..400 => world.finish_call(random.random_bool(0.8)),
                400..500 => world.job_controller(),
                500..600 => world.kubelet(),
                600..700 => world.see_jobs(),
                700..900 => drop(world.see_pods()),
                900..940 => world.now += SignedDuration::from_secs(random.random_range(0..8)),
                940..950 => world.exit(rank, 0),
                950..955 => {
                    has_crashed = true;
                    world.exit(rank, 7);
                }
                955..960 => world.evict(rank),
                960..965 => world.change(rank, |pod| pod.deleting = true),
                965..975 => world.restart_master(),
                975..980 => world.revocation = Some(Cause::new(Reason::Preempted, "for another")),
                980 => world.wish = Wish::Cancel,
                981 => world.jobs.clear(),
                982 => world.namespace = ["default", "other"].choose(&mut random).unwrap(),
                983 => world.template.0 += 1,
                _ if world.wish != Wish::Cancel => {
                    world.wish = *[Wish::Run, Wish::Run, Wish::Pause].choose(&mut random).unwrap()
                }
                _ => {}
            }
        }
        world.wish = if world.wish == Wish::Cancel { Wish::Cancel } else { Wish::Run };
        for _ in 0..4 {
            world.settle();
            (0..world.spec.size()).for_each(|rank| world.exit(rank, 0));
            world.pass(300);
        }

        let View { state, cause, .. } = world.view();
        assert!(state.is_final() && !world.status.needs_attention(), "seed {seed}: {:?}", world.status);
        assert!(world.jobs.values().all(|job| job.ttl.is_some() && !job.suspend), "seed {seed} leaks a Job");
        assert!(
            has_crashed || (world.status.restarts == 0 && cause.reason != Reason::NonZeroExit),
            "seed {seed} charges an interruption"
        );
        let really_exited = |rank: &Rank| {
            world.pods.iter().any(|pod| pod.uid == rank.uid && pod.exit.as_ref().is_some_and(|it| it.code == 0))
        };
        let mut targets = world.spec.target_ranks().map(|rank| world.status.ranks().get(rank as usize));
        assert!(
            state != State::Succeeded || targets.all(|rank| rank.is_some_and(really_exited)),
            "seed {seed} claims success"
        );
        *endings.entry(cause.reason.to_string()).or_insert(0) += 1;
    }
    assert_eq!(
        endings.keys().collect::<Vec<_>>(),
        ["Cancelled", "Completed", "JobDeleted", "NonZeroExit", "TimeLimit"]
    );
}
