//! What one round of planning orders.

use berth_model::TaskId;

use super::demand::Time;
use crate::Cause;
use crate::lifecycle::Placement;

/// Keeps one plan short enough for one transaction. The next plan goes on from there.
pub(super) const MAX_ORDERS: usize = 256;

#[derive(Debug, Clone, PartialEq)]
pub enum Order {
    Admit(Placement),
    Revoke(Cause),
}

#[derive(Debug, Default)]
pub struct Plan {
    /// The scheduler's books already show them as carried out.
    pub orders: Vec<(TaskId, Order)>,
    /// When to plan again if nothing else happens.
    pub wake_at: Option<Time>,
    pub(super) has_promised: bool,
    /// Its searches have taken as long as one plan may. The next goes on from there.
    pub(super) is_cut_short: bool,
}

impl Plan {
    pub(super) fn is_full(&self) -> bool {
        self.orders.len() >= MAX_ORDERS || self.is_cut_short
    }

    pub(super) fn wake_by(&mut self, time: Time) {
        self.wake_at = Some(self.wake_at.map_or(time, |known| known.min(time)));
    }
}
