//! The people: they submit tasks, change their minds, and undo what would otherwise last for ever.

use berth_core::Batch;
use berth_model::{After, On, Prerequisites, Seconds, Submitter, TaskId, TaskSpec, document};
use berth_planner::lifecycle::Wish;
use jiff::Timestamp;
use serde_json::json;

use crate::dice::Dice;
use crate::history::History;
use crate::setting::{FLAKY, POOLS, REFUSED, TEAMS};
use crate::store::Store;
use crate::timers::Timers;

const KINDS_OF_TASK: usize = 10;
/// Positions in `POOLS`. The first pool has the most to decide, so it gets the most tasks.
const POOL_LISTS: [&[usize]; 10] = [&[0], &[0], &[0], &[1], &[2], &[2], &[3], &[0, 3], &[3, 0], &[1, 3, 0]];

#[derive(Debug)]
enum Request {
    Submit,
    Wish(TaskId, Wish),
    SetPriority(TaskId),
    SetLimits(TaskId),
    EnableNode(String),
}

pub struct Users {
    dice: Dice,
    specs: Vec<TaskSpec>,
    requests: Timers<Request>,
}

impl Users {
    pub fn new(mut dice: Dice, now: Timestamp) -> Self {
        let specs = (0..KINDS_OF_TASK).map(|_| random_spec(&mut dice)).collect();
        let mut requests = Timers::default();
        let mut time = now;
        for _ in 0..dice.number(10..=90) {
            let is_in_a_burst = dice.one_in(3);
            if !is_in_a_burst {
                time = dice.seconds_after(time, 0..=6);
            }
            requests.set(time, Request::Submit);
        }
        Self { dice, specs, requests }
    }

    pub fn next_at(&self) -> Option<Timestamp> {
        self.requests.next_at()
    }

    /// Makes the next request. Returns the wish that the store has taken, if it was one.
    pub fn act(&mut self, store: &mut Store, now: Timestamp, history: &mut History) -> Option<(TaskId, Wish)> {
        match self.requests.pop()? {
            Request::Submit => {
                let mut spec = self.dice.pick(&self.specs)?.clone();
                spec.prerequisites = self.random_prerequisites(store.rows().count() as u32, now);
                let task = store.submit(spec.clone(), now);
                history.note(
                    now,
                    Some(task),
                    format_args!("submitted to {:?}, with {} ranks", spec.pools(), spec.size()),
                );
                self.plan_changes_of_mind(task, now);
            }
            Request::Wish(task, wish) => {
                history.note(now, Some(task), format_args!("its user wishes: {wish:?}"));
                if wish == Wish::Pause {
                    self.plan_resumption(task, now);
                }
                return store.wish(task, wish).then_some((task, wish));
            }
            Request::SetPriority(task) => store.set_priority(task, self.dice.number(0..=100) as u8),
            Request::SetLimits(task) => {
                let time_limit = Seconds(self.dice.number(5..=120));
                let grace_period = Seconds(self.dice.number(1..=40));
                history.note(
                    now,
                    Some(task),
                    format_args!("its user allows {time_limit} more, and {grace_period} of grace"),
                );
                store.raise_limits(task, time_limit, grace_period);
            }
            Request::EnableNode(node) => store.enable_node(&node),
        }
        None
    }

    /// They name recent tasks, so that chains form.
    fn random_prerequisites(&mut self, last_task: u32, now: Timestamp) -> Prerequisites {
        let mut needs = Prerequisites::default();
        for id in (1..=last_task).rev().take(3) {
            if self.dice.one_in(8) {
                let on = [On::Success, On::Success, On::End, On::Failure][self.dice.number(0..=3) as usize];
                needs.after.push(After { id: id.into(), on });
            }
        }
        needs.start_after = self.dice.one_in(15).then(|| self.dice.seconds_after(now, 0..=60));
        needs
    }

    fn plan_changes_of_mind(&mut self, task: TaskId, now: Timestamp) {
        let requests = [
            (4, Request::Wish(task, Wish::Pause)),
            (8, Request::Wish(task, Wish::Pause)),
            (12, Request::Wish(task, Wish::Cancel)),
            (30, Request::Wish(task, Wish::StopEarly)),
            (10, Request::SetPriority(task)),
            (6, Request::SetLimits(task)),
        ];
        for (rarity, request) in requests {
            if self.dice.one_in(rarity) {
                let time = self.soon_or_later(now);
                self.requests.set(time, request);
            }
        }
    }

    fn plan_resumption(&mut self, task: TaskId, now: Timestamp) {
        let time = self.soon_or_later(now);
        self.requests.set(time, Request::Wish(task, Wish::Run));
    }

    /// Most races need two things to happen within a moment.
    fn soon_or_later(&mut self, now: Timestamp) -> Timestamp {
        let longest = if self.dice.one_in(2) { 600 } else { 30_000 };
        self.dice.millis_after(now, 0..=longest)
    }

    /// Plans to resume the tasks that Berth has paused, and to bring back the nodes that it has quarantined.
    pub fn read_news(&mut self, batch: &Batch, now: Timestamp) {
        for update in batch.tasks.values().filter(|update| update.pauses) {
            self.plan_resumption(update.id, now);
        }
        for node in batch.quarantines.keys() {
            self.requests.set(self.dice.seconds_after(now, 10..=120), Request::EnableNode(node.clone()));
        }
    }
}

fn random_spec(dice: &mut Dice) -> TaskSpec {
    let pools = POOL_LISTS[dice.number(1..=POOL_LISTS.len() as u32) as usize - 1];
    let team = TEAMS[dice.number(0..=1) as usize];
    let ranks = dice.number(0..=3).max(1);
    let name = match dice.number(1..=40) {
        1 => REFUSED,
        2..=10 => FLAKY,
        _ => "steady",
    };
    let mut file = json!({
        "name": name,
        "image": "trainer",
        "team": team,
        "resources": {"gpus": dice.number(1..=if ranks == 1 { 4 } else { 2 })},
        "priority": 25 * dice.number(1..=3),
        "preemptible": team != "red" || !dice.one_in(4),
        "max_restarts": dice.number(0..=2),
    });
    if dice.one_in(4) {
        file["time_limit"] = json!(format!("{}s", dice.number(5..=60)));
    }
    if dice.one_in(3) {
        file["slice"] = json!(format!("{}s", dice.number(5..=30)));
    }
    if ranks > 1 && dice.one_in(2) {
        file["roles"] = json!([{"name": "broker", "run": "x"}, {"name": "worker", "replicas": ranks - 1, "run": "x"}]);
        file["success_policy"] = json!({"targets": ["broker"]});
    } else {
        file["run"] = json!("x");
        file["replicas"] = json!(ranks);
    }
    let resolve = |pool: &usize| {
        let file = document::parse(&file.to_string()).expect("the task file is valid");
        TaskSpec::resolve(file, &POOLS[*pool].spec, &Submitter { teams: &[], is_admin: true })
            .expect("the task fits its pool")
    };
    TaskSpec::in_any_of(pools.iter().map(resolve).collect()).expect("the task has a pool")
}
