//! Nodes that are kept for a team, or for maintenance, from one time to another.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Count, Invalid, StartAfter, TaskId, names};

/// How many reservations that have not ended an installation may have.
pub const MAX_RESERVATIONS: usize = 100;
const MAX_NODES: usize = 10_000;
const MAX_REASON_CHARS: usize = 500;

/// A reservation as admins write it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReservationFile {
    /// If it is given, it must be the name in the route's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The pool whose nodes are kept. Default: `default`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<String>,
    /// The names of the nodes, up to 10,000. Give either this or `count`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<String>,
    /// In place of `nodes`: how many Berth is to choose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Count>,
    /// A time, or a length from now. Default: now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<StartAfter>,
    /// A time, or a length from the start. It is required.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<StartAfter>,
    /// The team that may use the nodes. Without one, they are kept for maintenance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// A note for people, in one line of up to 500 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reservation {
    /// Its name.
    pub name: String,
    /// The pool whose nodes are kept.
    pub pool: String,
    /// The names of the nodes that are kept.
    pub nodes: Vec<String>,
    /// When it begins.
    pub start: Timestamp,
    /// When it ends.
    pub end: Timestamp,
    /// The team that may use the nodes. Null for maintenance.
    pub team: Option<String>,
    /// The admin's note, if there is one.
    pub reason: Option<String>,
}

/// The answer to a `PUT`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ReservationOutlook {
    #[serde(flatten)]
    pub reservation: Reservation,
    /// The tasks that hold its nodes now, and may still run at its start.
    pub in_the_way: Vec<TaskInTheWay>,
    /// What may keep it from working as meant, such as a team that nobody is in.
    pub warnings: Vec<String>,
}

/// A task that holds reserved nodes now, and may still run at the start.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TaskInTheWay {
    /// The task's id.
    pub task_id: TaskId,
    /// Who submitted the task.
    pub user: String,
    /// The task's team.
    pub team: String,
    /// The reserved nodes that it holds.
    pub nodes: Vec<String>,
    /// Whether Berth moves it off by the start. Otherwise it stays.
    pub leaves_in_time: bool,
    /// For one that stays: when its time limit or its slice is over, if it has either.
    pub stays_until: Option<Timestamp>,
}

impl ReservationFile {
    /// With `count`, the reservation has no nodes yet.
    pub fn resolve(&self, name: &str, now: Timestamp) -> Result<Reservation, Invalid> {
        names::word(name).map_err(|why| Invalid::new("name", why))?;
        Invalid::unless(self.name.as_deref().is_none_or(|own| own == name), "name", || {
            format!("is not `{name}`, as in the address")
        })?;
        self.team.as_deref().map_or(Ok(()), names::word).map_err(|why| Invalid::new("team", why))?;
        let is_plain = |text: &String| names::is_one_line(text, MAX_REASON_CHARS);
        Invalid::unless(self.reason.iter().all(is_plain), "reason", || {
            format!("must be one line of at most {MAX_REASON_CHARS} characters")
        })?;
        self.check_size()?;
        let start = self.start.map_or(now, |start| start.counted_from(now));
        let no_end = || Invalid::new("end", "is missing; give a time, or a length from the start such as 4h");
        let end = self.end.ok_or_else(no_end)?.counted_from(start);
        Invalid::unless(end > start, "end", || format!("{end:.0} is not after the start, {start:.0}"))?;
        Invalid::unless(end > now, "end", || format!("{end:.0} is in the past"))?;
        Ok(Reservation {
            name: name.to_owned(),
            pool: self.pool.clone().unwrap_or_else(|| "default".to_owned()),
            nodes: BTreeSet::from_iter(self.nodes.clone()).into_iter().collect(),
            start,
            end,
            team: self.team.clone(),
            reason: self.reason.clone(),
        })
    }

    fn check_size(&self) -> Result<(), Invalid> {
        let (field, size) = match (self.nodes.len(), self.count) {
            (0, None) => return Err(Invalid::new("nodes", "is missing; name the nodes, or give a `count`")),
            (0, Some(count)) => ("count", count.0 as usize),
            (named, None) => ("nodes", named),
            (_, Some(_)) => return Err(Invalid::new("count", "cannot stand beside `nodes`; keep one of them")),
        };
        Invalid::unless((1..=MAX_NODES).contains(&size), field, || format!("use 1 to {MAX_NODES} nodes"))
    }
}

impl Reservation {
    pub fn overlaps_in_time(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn is_for(&self, team: &str) -> bool {
        self.team.as_deref() == Some(team)
    }

    /// `the team vision`, or `maintenance`.
    pub fn purpose(&self) -> String {
        self.team.as_ref().map_or_else(|| "maintenance".to_owned(), |team| format!("the team {team}"))
    }

    /// Why it cannot stand beside `other`, if they want a node at the same time.
    pub fn clash_with(&self, other: &Self) -> Option<String> {
        if other.name == self.name || !self.overlaps_in_time(other) {
            return None;
        }
        let theirs: BTreeSet<&String> = other.nodes.iter().collect();
        let node = self.nodes.iter().find(|node| theirs.contains(node))?;
        let Self { name, start, end, .. } = other;
        Some(format!(
            "the node {node} is kept by the reservation {name} from {start:.0} to {end:.0}; choose other nodes or times"
        ))
    }

    /// Takes the first `count` of `candidates` that no other reservation has at the time.
    pub fn choose_nodes(&mut self, count: Count, candidates: Vec<String>, others: &[Self]) -> Result<(), String> {
        let rivals = others.iter().filter(|other| other.name != self.name && self.overlaps_in_time(other));
        let taken: BTreeSet<&String> = rivals.flat_map(|other| &other.nodes).collect();
        let in_pool = candidates.len();
        let mut free: Vec<String> = candidates.into_iter().filter(|node| !taken.contains(node)).collect();
        if free.len() < count.0 as usize {
            let (pool, free) = (&self.pool, free.len());
            return Err(format!("the pool {pool} has {in_pool} nodes, of which {free} are in no reservation then"));
        }
        free.truncate(count.0 as usize);
        free.sort();
        self.nodes = free;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document;

    fn read(name: &str, fields: &str) -> Result<Reservation, Invalid> {
        let file: ReservationFile = document::parse(&format!("{{{fields}}}"))?;
        file.resolve(name, Timestamp::from_second(1000).unwrap())
    }

    #[test]
    fn a_start_counts_from_now_and_an_end_from_the_start() {
        for (times, expected) in [
            ("end: 1m", [1000, 1060]),
            ("start: 1m, end: 1m", [1060, 1120]),
            ("start: '1970-01-01 02:00:00 +01:00', end: 1970-01-01T02:00:00Z", [3600, 7200]),
        ] {
            let read = read("r", &format!("count: 1, {times}")).unwrap();
            assert_eq!([read.start, read.end].map(Timestamp::as_second), expected);
        }
    }

    #[test]
    fn each_mistake_names_its_field() {
        for (fields, field) in [
            ("end: 1h", "nodes"),
            ("nodes: [a], count: 1, end: 1h", "count"),
            ("count: 0, end: 1h", "count"),
            ("count: 1", "end"),
            ("count: 1, end: 0", "end"),
            ("count: 1, start: 1970-01-01T00:00:00Z, end: 1s", "end"),
            ("count: 1, end: 2027-01-05T22:00:00", "end"),
            ("count: 1, end: 1h, team: a b", "team"),
        ] {
            assert_eq!(read("r", fields).unwrap_err().field, field, "{fields}");
        }
    }

    #[test]
    fn two_clash_only_on_one_node_at_one_time() {
        let first = read("first", "nodes: [a, b], end: 1h").unwrap();
        let clashes = |name, fields| read(name, fields).unwrap().clash_with(&first).is_some();
        assert!(clashes("second", "nodes: [b, c], start: 59m, end: 1h"));
        assert!(!clashes("second", "nodes: [b, c], start: 1h, end: 1h"));
        assert!(!clashes("second", "nodes: [c], end: 1h"));
        assert!(!clashes("first", "nodes: [a], end: 2h"));
    }
}
