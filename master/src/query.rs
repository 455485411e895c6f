//! What a reader asks for, as the operations pass it on to the store.

use berth_model::TaskId;
use berth_model::api::{AllocationState, Grouping, Page, State};
use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::TimeZone;

pub struct Paging<C> {
    pub limit: u32,
    pub cursor: Option<C>,
}

impl<C> Paging<C> {
    /// One more than the limit, which shows whether there is a next page.
    pub(crate) fn fetch(&self) -> i64 {
        i64::from(self.limit) + 1
    }

    pub(crate) fn page<T, K: ToString>(&self, mut items: Vec<T>, cursor_of: impl Fn(&T) -> K) -> Page<T> {
        let has_more = items.len() > self.limit as usize;
        items.truncate(self.limit as usize);
        Page { next_cursor: items.last().filter(|_| has_more).map(|last| cursor_of(last).to_string()), items }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct TaskFilter {
    pub states: Vec<State>,
    pub pool: Option<String>,
    pub user: Option<String>,
    pub team: Option<String>,
    pub experiment: Option<i64>,
    /// A part of the name, in any letter case.
    pub search: Option<String>,
    /// Only those that are warned of idle GPUs.
    pub is_idle: bool,
    /// Leaves out the elements of arrays.
    pub without_elements: bool,
    /// Each key, with the value that it must have, if any.
    pub labels: Vec<(String, Option<String>)>,
    /// Only tasks and experiments with a higher id count.
    pub after_work: i64,
}

#[derive(Default)]
pub struct ExperimentFilter {
    pub states: Vec<State>,
    pub user: Option<String>,
    pub search: Option<String>,
    /// Only arrays, or only the others.
    pub is_array: Option<bool>,
}

#[derive(Default)]
pub struct AllocationFilter {
    pub task: Option<TaskId>,
    pub states: Vec<AllocationState>,
    pub pool: Option<String>,
    pub node: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct LogQuery {
    /// Go on until the task has ended.
    pub follow: bool,
    pub tail: Option<u32>,
    pub rank: Option<u32>,
    pub attempt: Option<u32>,
    /// A line's cursor.
    pub after: Option<String>,
    /// Also give the lines that the ranks have not finished.
    pub live: bool,
}

pub struct MetricsQuery {
    /// None means all.
    pub names: Vec<String>,
    pub points: Option<u32>,
    /// The agents' series in place of the task's own.
    pub system: bool,
    /// For the agents' series.
    pub rank: Option<u32>,
}

#[derive(Clone)]
pub struct UsageQuery {
    pub groups: Vec<Grouping>,
    pub from: Timestamp,
    /// Not itself included.
    pub to: Timestamp,
    pub cluster: Option<String>,
    pub pool: Option<String>,
    pub team: Option<String>,
    pub user: Option<String>,
    /// Only tasks and experiments with a higher id count.
    pub after_work: i64,
}

impl UsageQuery {
    /// Whether the sums that are kept for each day can answer it.
    pub(crate) fn takes_whole_days(&self) -> bool {
        let is_midnight = |time: Timestamp| time.to_zoned(TimeZone::UTC).time() == Time::midnight();
        let is_by_label = self.groups.iter().any(|group| matches!(group, Grouping::Label(_)));
        let is_open = self.to >= Timestamp::now();
        is_midnight(self.from) && (is_midnight(self.to) || is_open) && !is_by_label && self.after_work == 0
    }

    /// From the start of the month in UTC, for everyone.
    pub fn this_month(groups: Vec<Grouping>) -> Self {
        let first = Timestamp::now().to_zoned(TimeZone::UTC).date().first_of_month().to_zoned(TimeZone::UTC);
        let from = first.map_or(Timestamp::UNIX_EPOCH, |first| first.timestamp());
        Self { groups, from, to: Timestamp::MAX, cluster: None, pool: None, team: None, user: None, after_work: 0 }
    }
}
