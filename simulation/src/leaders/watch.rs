//! One watch of one term. What it passes on stays in order, as in Kubernetes.

use berth_core::{Change, News};
use jiff::Timestamp;

use crate::cluster::Topic;

pub const TOPICS: [Topic; 6] =
    [Topic::Jobs, Topic::Pods, Topic::ForeignPods, Topic::Nodes, Topic::Warnings, Topic::Offers];

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Steady,
    /// Its events come late, and then it says that it has caught up.
    Behind,
    /// Its events are lost, until it lists everything anew.
    Cut,
}

#[derive(Clone, Copy)]
pub struct Watch {
    pub flow: Flow,
    /// No further event arrives before this time.
    pub busy_until: Timestamp,
}

pub fn topic_of(news: &News) -> Topic {
    match news {
        News::Job(_) | News::OtherJob(..) => Topic::Jobs,
        News::Pod(_) => Topic::Pods,
        News::ForeignPod(_) => Topic::ForeignPods,
        News::Node(_) | News::Pulse(_) => Topic::Nodes,
        News::Warning(_) => Topic::Warnings,
        News::Offer(_) | News::OfferByName(_) | News::OutsideQueue { .. } => Topic::Offers,
    }
}

/// What a watch says of itself.
#[derive(Clone, Copy)]
pub enum Signal {
    Broken,
    Resumed,
}

impl Signal {
    fn change<T>(self) -> Change<T> {
        match self {
            Self::Broken => Change::Broken("the connection is lost".to_owned()),
            Self::Resumed => Change::Resumed,
        }
    }

    pub fn news(self, topic: Topic) -> News {
        match topic {
            Topic::Jobs => News::Job(self.change()),
            Topic::Pods => News::Pod(self.change()),
            Topic::ForeignPods => News::ForeignPod(self.change()),
            Topic::Nodes => News::Node(self.change()),
            Topic::Warnings => News::Warning(self.change()),
            Topic::Offers => News::Offer(self.change()),
        }
    }
}
