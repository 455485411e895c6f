//! Utilisation, waits and turnaround, by team and by size.

use std::collections::BTreeMap;

use berth_model::Seconds;
use berth_planner::scheduler::{Demand, Run};
use serde::Serialize;

use crate::output;

#[derive(Serialize)]
pub struct Summary {
    pub refused: usize,
    pub paused_as_idle: usize,
    /// From the first submission to the last end.
    seconds: i64,
    gpus: i64,
    /// GPU time in which tasks worked, as a part of all. Grace periods count as lost.
    pub utilisation: f64,
    pub all: Group,
    pub teams: Vec<Group>,
    pub sizes: Vec<Group>,
}

#[derive(Serialize)]
pub struct Group {
    pub name: String,
    tasks: usize,
    pub never_started: usize,
    pub preemptions: usize,
    gpu_hours: f64,
    /// Seconds until the first start.
    #[serde(flatten)]
    pub waits: Waits,
    /// Seconds from the submission to the end, of the tasks that ended.
    pub turnaround_mean: i64,
    pub turnaround_p99: i64,
    /// For a trace from `sacct`: what the same jobs waited there.
    #[serde(skip_serializing_if = "Option::is_none")]
    slurm: Option<Waits>,
}

#[derive(Serialize, Default)]
pub struct Waits {
    pub wait_median: i64,
    pub wait_p95: i64,
    wait_max: i64,
}

fn percentile(sorted: &[i64], percent: usize) -> Option<i64> {
    sorted.get((sorted.len() * percent).div_ceil(100).checked_sub(1)?).copied()
}

impl Waits {
    /// None if there are none.
    fn of(mut waits: Vec<i64>) -> Option<Self> {
        waits.sort_unstable();
        let percentile = |percent: usize| percentile(&waits, percent);
        Some(Self { wait_median: percentile(50)?, wait_p95: percentile(95)?, wait_max: percentile(100)? })
    }

    fn cells(&self) -> [String; 3] {
        [self.wait_median, self.wait_p95, self.wait_max].map(|wait| Seconds::roughly(wait).to_string())
    }
}

/// A task that the pool has taken.
pub struct Accepted {
    pub submitted: i64,
    pub demand: Demand,
    pub slurms_wait: Option<i64>,
    pub is_paused_as_idle: bool,
}

#[derive(Clone, Default)]
struct Outcome {
    wait: Option<i64>,
    turnaround: Option<i64>,
    slurms_wait: Option<i64>,
    preemptions: usize,
    gpu_seconds: f64,
}

impl Group {
    fn of(name: String, outcomes: &[&Outcome]) -> Self {
        let waits: Vec<i64> = outcomes.iter().filter_map(|outcome| outcome.wait).collect();
        let mut turnarounds: Vec<i64> = outcomes.iter().filter_map(|outcome| outcome.turnaround).collect();
        turnarounds.sort_unstable();
        Self {
            name,
            turnaround_mean: turnarounds.iter().sum::<i64>() / turnarounds.len().max(1) as i64,
            turnaround_p99: percentile(&turnarounds, 99).unwrap_or_default(),
            tasks: outcomes.len(),
            never_started: outcomes.len() - waits.len(),
            preemptions: outcomes.iter().map(|outcome| outcome.preemptions).sum(),
            gpu_hours: outcomes.iter().fold(0.0, |sum, outcome| sum + outcome.gpu_seconds) / 3600.0,
            waits: Waits::of(waits).unwrap_or_default(),
            slurm: Waits::of(outcomes.iter().filter_map(|outcome| outcome.slurms_wait).collect()),
        }
    }

    fn row(&self) -> [String; 10] {
        let mut cells = self.waits.cells();
        for (cell, slurms) in cells.iter_mut().zip(self.slurm.iter().flat_map(Waits::cells)) {
            *cell += &format!(" ({slurms})");
        }
        let [median, p95, most] = cells;
        let [tasks, never, preemptions] =
            [self.tasks, self.never_started, self.preemptions].map(|count| count.to_string());
        let [mean, p99] =
            [self.turnaround_mean, self.turnaround_p99].map(|length| Seconds::roughly(length).to_string());
        [self.name.clone(), tasks, format!("{:.1}", self.gpu_hours), median, p95, most, preemptions, never, mean, p99]
    }
}

impl Summary {
    /// A run's task is a position in `tasks`.
    pub fn of(runs: &[Run], tasks: &[Accepted], refused: usize, gpus: i64) -> Self {
        let unstarted = |task: &Accepted| Outcome { slurms_wait: task.slurms_wait, ..Outcome::default() };
        let mut outcomes: Vec<Outcome> = tasks.iter().map(unstarted).collect();
        for run in runs {
            let (outcome, submitted) = (&mut outcomes[run.task as usize], tasks[run.task as usize].submitted);
            outcome.wait.get_or_insert(run.start - submitted);
            outcome.turnaround = run.end.filter(|_| !run.was_preempted).map(|end| end - submitted);
            outcome.preemptions += usize::from(run.was_preempted);
            outcome.gpu_seconds += run.amount.gpus as f64 * run.end.map_or(0, |end| end - run.start) as f64;
        }
        let (mut teams, mut sizes) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (Accepted { demand, .. }, outcome) in tasks.iter().zip(&outcomes) {
            let size = demand.total().gpus.unsigned_abs();
            teams.entry(demand.team.clone()).or_default().push(outcome);
            sizes.entry(if size == 0 { 0 } else { size.next_power_of_two() }).or_default().push(outcome);
        }
        let size_name = |most: u64| if most <= 2 { most.to_string() } else { format!("{}-{most}", most / 2 + 1) };
        let all = Group::of("all".to_owned(), &outcomes.iter().collect::<Vec<_>>());
        let seconds = runs
            .iter()
            .filter_map(|run| run.end)
            .max()
            .zip(tasks.first())
            .map_or(0, |(end, first)| end - first.submitted);
        Self {
            refused,
            paused_as_idle: tasks
                .iter()
                .zip(&outcomes)
                .filter(|(task, it)| task.is_paused_as_idle && it.turnaround.is_some())
                .count(),
            seconds,
            gpus,
            utilisation: all.gpu_hours * 3600.0 / (gpus as f64 * seconds as f64).max(1.0),
            all,
            teams: teams.into_iter().map(|(team, outcomes)| Group::of(team, &outcomes)).collect(),
            sizes: sizes.into_iter().map(|(most, outcomes)| Group::of(size_name(most), &outcomes)).collect(),
        }
    }

    pub fn text(&self) -> String {
        let table = |first: &str, groups: &[Group]| {
            let header = [
                first,
                "TASKS",
                "GPU-HOURS",
                "MEDIAN WAIT",
                "95% WAIT",
                "LONGEST",
                "PREEMPTIONS",
                "NEVER STARTED",
                "MEAN TURNAROUND",
                "99% TURNAROUND",
            ];
            output::table(header, groups.iter().chain([&self.all]).map(Group::row))
        };
        let paused =
            if self.paused_as_idle > 0 { format!(", {} paused as idle", self.paused_as_idle) } else { String::new() };
        format!(
            "{} tasks on {} GPUs in {}; {} refused{paused}. Utilisation: {:.1}%.\n\n{}\n\n{}{}",
            self.all.tasks,
            self.gpus,
            Seconds::roughly(self.seconds),
            self.refused,
            self.utilisation * 100.0,
            table("TEAM", &self.teams),
            table("GPUS", &self.sizes),
            if self.all.slurm.is_some() { "\n\nSlurm's waits are in brackets." } else { "" }
        )
    }
}
