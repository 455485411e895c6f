//! What the parts of the leader's work share.

use std::sync::Arc;

use crate::fleet::Fleet;
use crate::signals::Signals;
use crate::store::Store;
use crate::{Metrics, Settings};

pub struct Leader {
    pub store: Store,
    pub fleet: Fleet,
    /// The id that labels its objects in every cluster.
    pub installation: String,
    pub settings: Arc<Settings>,
    pub metrics: Arc<Metrics>,
    pub signals: Arc<Signals>,
}
