//! Who held how much, for how long.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// It has the fields that were asked for in `group_by`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    /// The day, in UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub day: Option<Date>,
    /// The cluster that the pods ran in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// The pool that the tasks ran in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<String>,
    /// The tasks' team.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// Who submitted the tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// The label's value. Absent for the tasks that lack the label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The GPUs that pods held, times the hours for which they held them. Budgets and fair share go by this.
    pub gpu_hours: f64,
    /// The cores that pods requested, times the hours for which they held them.
    pub cpu_hours: f64,
    /// The part of `gpu_hours` that was held by pods whose GPUs were sampled.
    #[serde(default)]
    pub gpu_hours_measured: f64,
    /// The measured hours, times each pod's mean use of its GPUs. Null if nothing was sampled.
    #[serde(default)]
    pub gpu_hours_used: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Grouping {
    Day,
    Cluster,
    Pool,
    Team,
    User,
    Label(String),
}

impl std::str::FromStr for Grouping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(':') {
            Some(("label", key)) => crate::names::qualified(key).map(|()| Self::Label(key.to_owned())),
            _ => [Self::Day, Self::Cluster, Self::Pool, Self::Team, Self::User]
                .into_iter()
                .find(|known| known.to_string() == text)
                .ok_or_else(|| crate::one_of(text, ["day", "cluster", "pool", "team", "user", "label:KEY"])),
        }
    }
}

impl std::fmt::Display for Grouping {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Day => f.write_str("day"),
            Self::Cluster => f.write_str("cluster"),
            Self::Pool => f.write_str("pool"),
            Self::Team => f.write_str("team"),
            Self::User => f.write_str("user"),
            Self::Label(key) => write!(f, "label:{key}"),
        }
    }
}

/// A header and a row for each item, with hours to so many `decimals`.
pub fn usage_table(groups: &[Grouping], items: &[Usage], decimals: usize) -> Vec<Vec<String>> {
    let header = groups.iter().map(ToString::to_string).chain(["gpu_hours".into(), "cpu_hours".into()]).collect();
    let row = |item: &Usage| {
        let keys = groups.iter().map(|group| match group {
            Grouping::Day => item.day.map(|day| day.to_string()),
            Grouping::Cluster => item.cluster.clone(),
            Grouping::Pool => item.pool.clone(),
            Grouping::Team => item.team.clone(),
            Grouping::User => item.user.clone(),
            Grouping::Label(_) => item.label.clone(),
        });
        let hours = [item.gpu_hours, item.cpu_hours].map(|hours| format!("{hours:.decimals$}"));
        keys.map(Option::unwrap_or_default).chain(hours).collect()
    };
    std::iter::once(header).chain(items.iter().map(row)).collect()
}

/// As [`usage_table`], with two more columns for how much of the GPU time was put to use.
pub fn usage_table_with_use(groups: &[Grouping], items: &[Usage], decimals: usize) -> Vec<Vec<String>> {
    let hours = |hours: Option<f64>| hours.map(|hours| format!("{hours:.decimals$}")).unwrap_or_default();
    let header = ["gpu_hours_measured", "gpu_hours_used"].map(String::from);
    let cells = items.iter().map(|item| [hours(Some(item.gpu_hours_measured)), hours(item.gpu_hours_used)]);
    let mut rows = usage_table(groups, items, decimals);
    for (row, more) in rows.iter_mut().zip(std::iter::once(header).chain(cells)) {
        row.extend(more);
    }
    rows
}
