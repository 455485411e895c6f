//! Which clusters need a pass. What happens in one changes nothing in another, so a plan's time does not grow with
//! their number.

use std::collections::BTreeMap;

use berth_model::ClusterName;

use super::demand::Time;

#[derive(Debug, Clone, Default)]
pub struct Clusters {
    /// Those in which nothing may start, each with the reason as a sentence.
    away: BTreeMap<ClusterName, String>,
    /// Those in which nothing has changed since their last pass, each with the time at which it needs the next.
    calm: BTreeMap<ClusterName, Option<Time>>,
    /// When something falls due that may concern any of them.
    all_due_at: Option<Time>,
    pub is_lone: bool,
}

impl Clusters {
    pub fn why_away(&self, cluster: &ClusterName) -> Option<&str> {
        self.away.get(cluster).map(String::as_str)
    }

    /// Returns whether that is news.
    pub fn set_away(&mut self, away: BTreeMap<ClusterName, String>) -> bool {
        if self.away == away {
            return false;
        }
        self.calm.retain(|cluster, _| !away.contains_key(cluster));
        self.away = away;
        true
    }

    pub fn needs_pass(&self, cluster: &ClusterName) -> bool {
        !self.calm.contains_key(cluster) && !self.away.contains_key(cluster)
    }

    pub fn stir(&mut self, cluster: &ClusterName) {
        self.calm.remove(cluster);
    }

    pub fn stir_all(&mut self) {
        self.calm.clear();
    }

    /// Stirs those whose time has come. `all_due_at` is the next such time for all.
    pub fn begin_plan(&mut self, now: Time, all_due_at: Option<Time>) {
        let is_past = |time: Option<Time>| time.is_some_and(|time| time <= now);
        // With one cluster there is nothing to save, so each plan has a pass.
        let are_all_due = is_past(self.all_due_at) || self.is_lone;
        self.calm.retain(|_, due_at| !are_all_due && !is_past(*due_at));
        self.all_due_at = all_due_at;
    }

    /// For the clusters that a plan has finished with.
    pub fn settle(&mut self, due_at: BTreeMap<ClusterName, Option<Time>>) {
        self.calm.extend(due_at);
    }

    pub fn next_due_at(&self) -> Option<Time> {
        self.calm.values().flatten().min().copied()
    }
}
