//! The three things that a quota counts.

use std::ops::{Add, AddAssign, Sub, SubAssign};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Bytes, Count, Cpu, plural};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Gpus,
    Cpu,
    Memory,
}

impl Dimension {
    pub const ALL: [Self; 3] = [Self::Gpus, Self::Cpu, Self::Memory];

    pub fn key(self) -> &'static str {
        ["gpus", "cpu", "memory"][self as usize]
    }

    /// `8 GPUs`, `0.5 CPUs`, `16Gi of memory`.
    pub fn words(self, amount: i64) -> String {
        match self {
            Self::Gpus => plural(amount, "GPU"),
            Self::Cpu => plural(Cpu(amount), "CPU"),
            Self::Memory => format!("{} of memory", Bytes(amount).rounded()),
        }
    }

    /// As [`Self::words`], without the noun.
    pub fn number(self, amount: i64) -> String {
        match self {
            Self::Gpus => amount.to_string(),
            Self::Cpu => Cpu(amount).to_string(),
            Self::Memory => Bytes(amount).rounded(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub struct Amount {
    /// Whole GPUs.
    pub gpus: i64,
    /// CPU, in thousandths of a core.
    pub cpu_millis: i64,
    /// Memory, in bytes.
    pub memory_bytes: i64,
}

impl Amount {
    pub fn get(&self, dimension: Dimension) -> i64 {
        [self.gpus, self.cpu_millis, self.memory_bytes][dimension as usize]
    }

    pub fn times(self, count: impl Into<i64>) -> Self {
        let count = count.into();
        self.combine(self, |amount, _| amount.saturating_mul(count))
    }

    fn combine(self, other: Self, join: impl Fn(i64, i64) -> i64) -> Self {
        let [gpus, cpu_millis, memory_bytes] = Dimension::ALL.map(|it| join(self.get(it), other.get(it)));
        Self { gpus, cpu_millis, memory_bytes }
    }
}

impl Add for Amount {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.combine(other, i64::saturating_add)
    }
}

impl Sub for Amount {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.combine(other, i64::saturating_sub)
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Amount {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// An amount of resources, for a `limit`, a `user_limit` or a team's `guaranteed`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Quota {
    /// Whole GPUs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpus: Option<Count>,
    /// Cores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<Cpu>,
    /// A size with its unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Bytes>,
}

impl Quota {
    pub fn get(&self, dimension: Dimension) -> Option<i64> {
        match dimension {
            Dimension::Gpus => self.gpus.map(|count| count.0.into()),
            Dimension::Cpu => self.cpu.map(|cpu| cpu.0),
            Dimension::Memory => self.memory.map(|memory| memory.0),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The first dimension in which `need` does not fit beside `used`, with its quota.
    pub fn shortfall(&self, used: Amount, need: Amount) -> Option<(Dimension, i64)> {
        let quotas = Dimension::ALL.into_iter().filter_map(|dimension| Some((dimension, self.get(dimension)?)));
        quotas.into_iter().find(|(dimension, quota)| need.get(*dimension) > 0 && (used + need).get(*dimension) > *quota)
    }
}
