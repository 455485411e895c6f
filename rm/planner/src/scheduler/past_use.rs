//! What teams and users have held lately, for a fair share that remembers.

use std::collections::BTreeMap;

use berth_model::{Amount, Dimension, Seconds};

use super::books::Account;
use super::demand::Time;

/// Below this much of every resource, somebody who holds nothing is forgotten.
const FORGOTTEN: f64 = 1e-3;

/// An amount in each [`Dimension`], as a mean over time in which each half-life counts half as much as the next.
pub type Level = [f64; 3];
/// By pool, as they have been summed from the record of usage.
pub type UseSums = BTreeMap<String, PastUse>;

#[derive(Debug, Clone, Default)]
struct Trail {
    level: Level,
    /// What the user has held since `as_of`.
    held: Amount,
}

#[derive(Debug, Clone, Default)]
pub struct PastUse {
    as_of: Time,
    /// By team, and by user within it.
    trails: BTreeMap<String, BTreeMap<String, Trail>>,
}

impl PastUse {
    pub fn at(as_of: Time) -> Self {
        Self { as_of, trails: BTreeMap::new() }
    }

    pub fn set(&mut self, team: &str, user: &str, level: Level) {
        self.trail(team, user).level = level;
    }

    /// Counts the time until `now`, in which everyone has held what was last noted.
    pub(super) fn advance(&mut self, now: Time, half_life: Seconds) {
        let half_lives = (now - self.as_of).max(0) as f64 / f64::from(half_life.0.max(1));
        let kept = (-half_lives).exp2();
        self.as_of = self.as_of.max(now);
        for users in self.trails.values_mut() {
            for Trail { level, held } in users.values_mut() {
                *level = Dimension::ALL.map(|it| level[it as usize] * kept + held.get(it) as f64 * (1.0 - kept));
            }
            users.retain(|_, trail| trail.held != Amount::default() || !is_negligible(&trail.level));
        }
        self.trails.retain(|_, users| !users.is_empty());
    }

    pub(super) fn note_held(&mut self, account: &Account) {
        self.trails.values_mut().flat_map(BTreeMap::values_mut).for_each(|trail| trail.held = Amount::default());
        for (team, team_account) in &account.teams {
            for (user, held) in team_account.users.iter().filter(|(_, held)| **held != Amount::default()) {
                self.trail(team, user).held = *held;
            }
        }
    }

    pub(super) fn of_user(&self, team: &str, user: &str) -> Level {
        self.trails.get(team).and_then(|users| users.get(user)).map(|trail| trail.level).unwrap_or_default()
    }

    pub(super) fn of_team(&self, team: &str) -> Level {
        let trails = self.trails.get(team).into_iter().flat_map(BTreeMap::values);
        trails.fold(Level::default(), |sum, trail| std::array::from_fn(|index| sum[index] + trail.level[index]))
    }

    /// Each team and user that is remembered.
    pub(super) fn users(&self) -> impl Iterator<Item = (&String, &String)> {
        self.trails.iter().flat_map(|(team, users)| users.keys().map(move |user| (team, user)))
    }

    fn trail(&mut self, team: &str, user: &str) -> &mut Trail {
        self.trails.entry(team.to_owned()).or_default().entry(user.to_owned()).or_default()
    }
}

/// In GPUs, cores and gibibytes.
fn is_negligible([gpus, cpu_millis, memory_bytes]: &Level) -> bool {
    [*gpus, cpu_millis / 1e3, memory_bytes / f64::from(1 << 30)].iter().all(|amount| *amount < FORGOTTEN)
}
