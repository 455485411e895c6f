//! One seed's run, from an empty cluster until every task has ended and nothing is left.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use berth_planner::{Reason, later};
use jiff::{SignedDuration, Timestamp};

use crate::cluster::Cluster;
use crate::dice::Dice;
use crate::faults::{Fault, Faults};
use crate::gates::Gatekeeper;
use crate::history::History;
use crate::leaders::{Leaders, Surroundings};
use crate::ledger::{Check, Ledger, Violation, violation};
use crate::setting::{CLUSTERS, SiteId};
use crate::store::Store;
use crate::users::Users;

const START: Timestamp = Timestamp::constant(1_800_000_000 / 86_400 * 86_400, 0);
/// Faults end within minutes, and the longest back-off is half an hour.
const PATIENCE: SignedDuration = SignedDuration::from_hours(2);

/// What clean runs have been through.
#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub seeds: u64,
    pub tasks: u64,
    /// Terms that ended between the end of a task and the start of one that waited for it.
    pub interrupted_steps: u64,
    pub faults: BTreeMap<Fault, u64>,
    /// How often a task has had each.
    pub reasons: BTreeMap<Reason, u64>,
}

impl Tally {
    pub fn fault_count(&self) -> u64 {
        self.faults.values().sum()
    }

    pub fn has_every_fault(&self) -> bool {
        self.faults.len() == Fault::ALL.len()
    }

    pub fn add(&mut self, other: Self) {
        self.seeds += other.seeds;
        self.tasks += other.tasks;
        self.interrupted_steps += other.interrupted_steps;
        other.faults.into_iter().for_each(|(fault, count)| *self.faults.entry(fault).or_default() += count);
        other.reasons.into_iter().for_each(|(reason, count)| *self.reasons.entry(reason).or_default() += count);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Faults: {:?}\nReasons: {:?}", self.faults, self.reasons)?;
        write!(f, "{} seeds, {} tasks, {} faults.", self.seeds, self.tasks, self.fault_count())
    }
}

#[derive(Debug)]
pub struct Failure {
    seed: u64,
    violation: Violation,
    history: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, violation, history } = self;
        let subject = violation.task.map(|task| format!(", task {task}")).unwrap_or_default();
        writeln!(f, "{}\nSeed {seed}{subject}: {}.", history.join("\n"), violation.what)?;
        write!(f, "For its whole history: cargo run -p berth-simulation -- --replay {seed}")
    }
}

/// A seed that fails is run a second time, to write its history.
pub fn run(seed: u64) -> Result<Tally, Failure> {
    let mut world = World::new(seed, History::default());
    let Err(violation) = world.run() else { return Ok(world.tally()) };
    let mut replay = World::new(seed, History::written());
    assert_eq!(replay.run().as_ref(), Err(&violation), "seed {seed} does not replay");
    Err(Failure { seed, history: replay.history.short(violation.task), violation })
}

pub fn history_of(seed: u64) -> Vec<String> {
    let mut world = World::new(seed, History::written());
    if let Err(violation) = world.run() {
        world.history.note(world.now, violation.task, format_args!("VIOLATION: {}", violation.what));
    }
    world.history.whole()
}

#[derive(Clone, Copy)]
enum Part {
    Users,
    Faults,
    Cluster(SiteId),
    Leaders,
    Gatekeeper,
}

struct World {
    now: Timestamp,
    store: Store,
    clusters: [Cluster; CLUSTERS.len()],
    leaders: Leaders,
    gatekeeper: Gatekeeper,
    users: Users,
    faults: Faults,
    ledger: Ledger,
    history: History,
    reasons: BTreeMap<Reason, u64>,
}

impl World {
    fn new(seed: u64, history: History) -> Self {
        let mut dice = Dice::new(seed);
        Self {
            now: START,
            store: Store::new(),
            clusters: std::array::from_fn(|site| Cluster::new(site, dice.split())),
            leaders: Leaders::new(dice.split(), START),
            users: Users::new(dice.split(), START),
            faults: Faults::new(dice.split(), START),
            gatekeeper: Gatekeeper::new(dice.split()),
            ledger: Ledger::default(),
            history,
            reasons: BTreeMap::new(),
        }
    }

    fn tally(self) -> Tally {
        Tally {
            seeds: 1,
            interrupted_steps: self.gatekeeper.interruptions,
            tasks: self.store.rows().count() as u64,
            faults: self.faults.struck,
            reasons: self.reasons,
        }
    }

    fn run(&mut self) -> Check {
        catch_unwind(AssertUnwindSafe(|| self.run_to_end())).unwrap_or_else(|_| violation(None, "something panicked"))
    }

    fn run_to_end(&mut self) -> Check {
        let deadline = later(START, PATIENCE);
        while self.now < deadline {
            self.take_turn()?;
            let is_calm = self.users.next_at().is_none() && self.faults.next_at().is_none();
            if !is_calm || self.store.open_rows().next().is_some() {
                continue;
            }
            self.clusters.iter_mut().for_each(|cluster| cluster.expire_finished_strays(self.now));
            if self.clusters.iter().all(|cluster| cluster.news.is_empty()) && self.check_nothing_is_left().is_ok() {
                break;
            }
        }
        self.check_nothing_is_left()?;
        self.ledger.check_end(&self.store)
    }

    fn check_nothing_is_left(&self) -> Check {
        if let Some(row) = self.store.open_rows().next() {
            return violation(row.record.id, "it never ends");
        }
        if let Some(slot) = self.clusters.iter().flat_map(Cluster::slots).next() {
            return violation(slot.task, "its objects stay in the cluster");
        }
        let Some(core) = self.leaders.core(self.store.epoch) else { return violation(None, "nobody leads") };
        core.leftover().map_or(Ok(()), |what| violation(None, format!("the leader keeps {what}")))
    }

    fn take_turn(&mut self) -> Check {
        let turns = [
            (self.users.next_at(), Part::Users),
            (self.faults.next_at(), Part::Faults),
            (self.leaders.next_at(), Part::Leaders),
            (self.gatekeeper.next_at(), Part::Gatekeeper),
        ];
        let of_clusters = self.clusters.iter().map(|cluster| (cluster.next_at(), Part::Cluster(cluster.site)));
        let next = turns
            .into_iter()
            .chain(of_clusters)
            .filter_map(|(time, part)| Some((time?, part)))
            .min_by_key(|(time, _)| *time);
        let Some((now, part)) = next else { return violation(None, "nothing more happens") };
        self.now = now;
        let mut world =
            Surroundings { store: &mut self.store, clusters: &mut self.clusters, history: &mut self.history, now };
        match part {
            Part::Users => {
                if let Some((task, wish)) = self.users.act(world.store, now, world.history) {
                    self.ledger.note_wish(task, wish);
                }
                self.leaders.hint(world.store.epoch, now);
            }
            Part::Faults => self.faults.take_turn(&mut self.leaders, &mut world),
            Part::Cluster(site) => world.clusters[site].take_turn(now, world.history),
            Part::Leaders => self.leaders.take_turn(&mut world)?,
            Part::Gatekeeper => {
                self.gatekeeper.take_turn(world.store, now, world.history);
                self.leaders.hint(world.store.epoch, now);
            }
        }
        self.pass_on_what_happened()
    }

    fn pass_on_what_happened(&mut self) -> Check {
        for site in 0..CLUSTERS.len() {
            for news in self.clusters[site].news.drain(..) {
                self.leaders.broadcast(site, &news, self.now);
            }
            for (task, deed) in std::mem::take(&mut self.clusters[site].deeds) {
                self.ledger.check_deed(task, deed, site, &self.clusters, self.now)?;
            }
        }
        for batch in self.leaders.commits.drain(..) {
            self.ledger.check_commit(&batch, &self.store, &self.clusters, self.now)?;
            self.gatekeeper.hear(&batch);
            self.users.read_news(&batch, self.now);
            for event in batch.events {
                *self.reasons.entry(event.reason).or_default() += 1;
            }
        }
        self.gatekeeper.look_up(&self.store, self.now);
        Ok(())
    }
}
