//! What the parts of a replica's following share.

use std::sync::Arc;

use crate::fleet::Fleet;
use crate::signals::Signals;
use crate::store::Store;
use crate::{Metrics, Settings};

pub struct Replica {
    /// Its name in the leases, which is new at each start.
    pub name: String,
    pub store: Store,
    pub fleet: Fleet,
    pub settings: Arc<Settings>,
    pub metrics: Arc<Metrics>,
    pub signals: Arc<Signals>,
}
