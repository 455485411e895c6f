//! The same work under two pool files, side by side.

use std::collections::BTreeSet;

use berth_model::Seconds;
use serde::Serialize;

use super::summary::{Group, Summary};
use crate::output;

#[derive(Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub summary: Summary,
    pub against: Summary,
    #[serde(skip)]
    pub files: [String; 2],
}

type Measure<T> = (&'static str, fn(&T) -> String);

fn length(seconds: i64) -> String {
    Seconds::roughly(seconds).to_string()
}

const OF_POOL: [Measure<Summary>; 4] = [
    ("refused", |it| it.refused.to_string()),
    ("paused as idle", |it| it.paused_as_idle.to_string()),
    ("never started", |it| it.all.never_started.to_string()),
    ("utilisation", |it| format!("{:.1}%", 100.0 * it.utilisation)),
];
const OF_GROUP: [Measure<Group>; 5] = [
    ("MEDIAN WAIT", |it| length(it.waits.wait_median)),
    ("95% WAIT", |it| length(it.waits.wait_p95)),
    ("MEAN TURNAROUND", |it| length(it.turnaround_mean)),
    ("99% TURNAROUND", |it| length(it.turnaround_p99)),
    ("PREEMPTIONS", |it| it.preemptions.to_string()),
];

impl Comparison {
    pub fn text(&self) -> String {
        let [first, second] = &self.files;
        let rows = OF_POOL.map(|(name, measure)| [name.to_owned(), measure(&self.summary), measure(&self.against)]);
        format!(
            "{}\n\nEach pair is {first} | {second}.\n\n{}\n\n{}",
            output::table(["", first, second], rows),
            self.pairs("TEAM", |summary| &summary.teams),
            self.pairs("GPUS", |summary| &summary.sizes)
        )
    }

    /// A group may be missing on one side, where all its tasks were refused.
    fn pairs(&self, title: &str, groups: fn(&Summary) -> &Vec<Group>) -> String {
        let sides = [&self.summary, &self.against];
        let mut seen = BTreeSet::new();
        let named = sides.into_iter().flat_map(groups).filter(|group| seen.insert(&group.name));
        let find = |name: &str| sides.map(|side| groups(side).iter().find(|group| group.name == name));
        let pairs = named.map(|group| (group.name.as_str(), find(&group.name)));
        let rows = pairs.chain([("all", sides.map(|side| Some(&side.all)))]).map(|(name, pair)| {
            let cell =
                |measure: fn(&Group) -> String| pair.map(|group| group.map_or("-".to_owned(), measure)).join(" | ");
            [name.to_owned()].into_iter().chain(OF_GROUP.map(|(_, measure)| cell(measure))).collect()
        });
        let header = [title].into_iter().chain(OF_GROUP.map(|(name, _)| name)).map(String::from).collect();
        output::columns(std::iter::once(header).chain(rows).collect::<Vec<Vec<String>>>())
    }
}
