//! One master's time as the leader, and the things that can happen to it.

use berth_core::{Answer, Ask, Call, Core, Event, News, Reply};
use jiff::Timestamp;

use super::watch::{Flow, TOPICS, Watch};
use crate::cluster::Topic;
use crate::setting::{CLUSTERS, SiteId};

pub enum Activity {
    /// Until its next step.
    Resting { until: Timestamp },
    /// It hears nothing else until the store has replied.
    Asking,
}

pub struct Term {
    pub core: Core,
    pub activity: Activity,
    pub inbox: Vec<Event>,
    pub frozen_until: Timestamp,
    watches: [[Watch; TOPICS.len()]; CLUSTERS.len()],
}

impl Term {
    pub fn new(core: Core, now: Timestamp) -> Self {
        let watches = [[Watch { flow: Flow::Cut, busy_until: now }; TOPICS.len()]; CLUSTERS.len()];
        Self {
            core,
            activity: Activity::Resting { until: Timestamp::MAX },
            inbox: Vec::new(),
            frozen_until: now,
            watches,
        }
    }

    pub fn watch(&mut self, site: SiteId, topic: Topic) -> &mut Watch {
        &mut self.watches[site][topic as usize]
    }
}

pub enum Happening {
    /// A successor to this term takes the lease, unless one has.
    Succession,
    /// The master finds that it has lost the lease.
    End,
    Step,
    /// The store gets to a question. It does even if the master has died since.
    Serve(Ask),
    Reply(Reply),
    Hear(Event),
    /// A call reaches the API server. It does even if the master has died since.
    Land {
        call: Call,
        is_answered: bool,
    },
    Probe {
        pool: String,
        version: i64,
    },
    List(SiteId, Topic),
    CatchUp(SiteId, Topic),
}

impl Happening {
    pub fn news(site: SiteId, news: News) -> Self {
        Self::Hear(Event::News(CLUSTERS[site].into(), news))
    }

    pub fn answer(call: &Call, answer: Answer) -> Self {
        Self::Hear(Event::Answered { cluster: call.cluster.clone(), task: call.task, job: call.job.clone(), answer })
    }
}
