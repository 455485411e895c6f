//! The one word that tells programs why something is so. `docs/states.md` says what each means.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const LONGEST_WORD: usize = 100;

macro_rules! reasons {
    ($($name:ident,)+) => {
        /// It is stored and shown as its variant's name.
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Reason {
            $($name,)+
            /// An outside system's own word, such as one of Kueue's.
            Outside(String),
        }

        impl Reason {
            pub const OWN: &[Self] = &[$(Self::$name),+];

            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$name => stringify!($name),)+
                    Self::Outside(word) => word,
                }
            }

            /// An outside system's word that Berth uses too is taken for Berth's.
            pub fn from_word(word: &str) -> Self {
                match word {
                    $(stringify!($name) => Self::$name,)+
                    _ => Self::Outside(berth_model::excerpt(word, LONGEST_WORD)),
                }
            }
        }
    };
}

reasons! {
    // Why a task waits.
    Submitted, Waiting, Quota, Budget, Resources, Fragmented, Topology, Priority, NoNodes, Preempting,
    ResourceQuota, PoolUnavailable, Window, Kueue, Volcano, AdmissionCheck, Admissible, Dependency, StartAfter,
    Reserved, RuledOut,
    // How far it has got.
    CreatingPods, Scheduling, Pulling, Retrying, PodsRefused, Withdrawing, Running, PodsTerminating, Suspended,
    Deactivated, Completed, StoppedEarly, Cancelled, DependencyFailed, KeptOnFailure, Stored, Idle,
    // What has interrupted it.
    Preempted, Evicted, NodeLost, Unschedulable, StartFailed, PartialStart, Requeued, SliceOver, ClusterLost,
    // Why it has failed.
    NonZeroExit, OOMKilled, LimitExceeded, NodePressure, StartError, SetupFailed, SidecarFailed, Stalled, TimeLimit,
    ImagePull, MissingInput, JobRejected, JobDeleted,
    // Why its Job was given up, or its pod ended.
    JobSpent, PoolChanged, QueueChanged, Displaced, Stopped,
    // For conditions that do not explain the state.
    JobCreated, NoJob, Admitted, NotAdmitted, NotSuspended, PodsTerminated, NotFinished, Finished,
    ClusterUnobserved,
    // For events alone.
    GraceExceeded, FolderShared,
    // For experiments alone.
    TrialsFailed, MetricMissing, MetricNotFinite,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Reason {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|word| Self::from_word(&word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STATES: &str = include_str!("../../../docs/states.md");
    const EXPERIMENTS: &str = include_str!("../../../docs/experiments.md");

    #[test]
    fn the_manual_explains_every_reason() {
        let is_explained =
            |reason: &&Reason| [STATES, EXPERIMENTS].iter().any(|page| page.contains(&format!("`{reason}`")));
        assert_eq!(Reason::OWN.iter().find(|reason| !is_explained(reason)), None);
    }

    #[test]
    fn the_manuals_tables_name_no_other_reason() {
        let mut named = Vec::new();
        for table in STATES.split("\n\n").filter(|block| block.starts_with('|')) {
            let mut rows = table.lines().map(|row| row.split('|').map(str::trim));
            let Some(column) = rows.next().unwrap().position(|title| title == "Reason") else { continue };
            let cells = rows.map(|mut row| row.nth(column).unwrap());
            named.extend(cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)));
        }
        assert!(named.len() > 40, "{named:?}");
        named.retain(|word| matches!(Reason::from_word(word), Reason::Outside(_)));
        assert_eq!(named, [""; 0]);
    }
}
