//! How much of a pool each team and user has, and how much each is due.

use std::collections::BTreeMap;

use berth_model::api::{ShareStatus, TeamStatus};
use berth_model::{Amount, Dimension, Quota};

use super::past_use::Level;
use super::quotas::Quotas;

/// With a half-life, what is held now counts for this much beside past use. If it counted for nothing,
/// whoever is a little behind would get all free room at once, and keep it for days.
const WEIGHT_OF_PRESENT: f64 = 0.1;

impl Quotas<'_> {
    /// The team's use beyond its guarantee, divided by its weight, in billionths of the pool.
    pub fn team_share(&self, team: &str) -> u64 {
        let level = self.counted(self.team_used(team), self.pool.past_use.of_team(team));
        billionths(self.fraction(level, self.pool.guarantee(team)) / self.pool.spec.team(team).weight)
    }

    pub fn user_share(&self, team: &str, user: &str) -> u64 {
        let level = self.counted(self.member_used(team, user), self.pool.past_use.of_user(team, user));
        billionths(self.fraction(level, &Quota::default()))
    }

    /// What goes into the order of service.
    fn counted(&self, held: Amount, past: Level) -> Level {
        let present = if self.pool.spec.half_life().is_some() { WEIGHT_OF_PRESENT } else { 1.0 };
        Dimension::ALL.map(|it| held.get(it) as f64 * present + past[it as usize] * (1.0 - present))
    }

    /// The largest part of the pool that is used beyond `guarantee`.
    fn fraction(&self, used: Level, guarantee: &Quota) -> f64 {
        let parts = Dimension::ALL.map(|dimension| {
            let whole = self.pool.capacity.get(dimension).min(self.pool.spec.limit.get(dimension).unwrap_or(i64::MAX));
            (used[dimension as usize] - guarantee.get(dimension).unwrap_or(0) as f64) / whole.max(1) as f64
        });
        parts.into_iter().fold(0.0, f64::max)
    }

    fn usage(&self, held: Amount, past: Level) -> f64 {
        let level = if self.pool.spec.half_life().is_some() { past } else { self.counted(held, past) };
        rounded(self.fraction(level, &Quota::default()))
    }

    fn guaranteed_fraction(&self, team: &str) -> f64 {
        let guarantee = Dimension::ALL.map(|it| self.pool.guarantee(team).get(it).unwrap_or(0) as f64);
        self.fraction(guarantee, &Quota::default()).min(1.0)
    }

    /// Gives each of these teams, and each of their users, its usage, share and standing among them.
    pub fn add_shares(&self, teams: &mut BTreeMap<String, TeamStatus>) {
        let spec = &self.pool.spec;
        let weights: f64 = teams.keys().map(|team| spec.team(team).weight).sum();
        let guaranteed: f64 = teams.keys().map(|team| self.guaranteed_fraction(team)).sum();
        let spare = (1.0 - guaranteed).max(0.0);
        let team_standings = standings(teams.keys().map(|team| self.team_share(team)));
        for ((team, status), standing) in teams.iter_mut().zip(team_standings) {
            let share = self.guaranteed_fraction(team) + spare * spec.team(team).weight / weights;
            let usage = self.usage(self.team_used(team), self.pool.past_use.of_team(team));
            status.fair_share = Some(ShareStatus { usage, share: rounded(share), standing });

            let share = rounded(share / status.users.len().max(1) as f64);
            let user_standings = standings(status.users.keys().map(|user| self.user_share(team, user)));
            for ((user, status), standing) in status.users.iter_mut().zip(user_standings) {
                let usage = self.usage(self.member_used(team, user), self.pool.past_use.of_user(team, user));
                status.fair_share = Some(ShareStatus { usage, share, standing });
            }
        }
    }
}

fn billionths(fraction: f64) -> u64 {
    (fraction * 1e9) as u64
}

fn rounded(fraction: f64) -> f64 {
    (fraction * 1e6).round() / 1e6
}

/// The place of each share among them all, the least first.
fn standings(shares: impl Iterator<Item = u64>) -> Vec<u32> {
    let shares: Vec<u64> = shares.collect();
    let mut sorted = shares.clone();
    sorted.sort_unstable();
    shares.iter().map(|share| sorted.partition_point(|other| other < share) as u32 + 1).collect()
}
