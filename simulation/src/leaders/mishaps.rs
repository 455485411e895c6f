//! What can befall the leader. Each mishap returns None if it has found no victim.

use berth_core::{Change, News};
use berth_planner::later;
use jiff::{SignedDuration, Timestamp};

use super::shell::Leaders;
use super::term::Happening;
use super::watch::{Flow, Signal, TOPICS};
use crate::cluster::Topic;
use crate::setting::SiteId;
use crate::store::Epoch;

const LEASE: SignedDuration = SignedDuration::from_secs(6);
/// A connection that has gone silent is noticed within this many seconds.
const LONGEST_SILENCE: u32 = 65;
/// And a whole cluster that hangs within this many.
const LONGEST_PULSE: u32 = 13;

#[derive(Clone, Copy)]
pub enum WatchFault {
    /// Its events come late, and nothing says so.
    Stall,
    /// It says that it is broken, and later goes on from where it was.
    Interruption,
    /// Its events are lost, at first in silence.
    Loss,
}

impl Leaders {
    pub fn kill(&mut self, epoch: Epoch, now: Timestamp) -> Option<()> {
        self.terms.get(&epoch)?;
        self.plan(now, epoch, Happening::End);
        Some(())
    }

    pub fn freeze(&mut self, epoch: Epoch, now: Timestamp) -> Option<()> {
        let term = self.terms.get_mut(&epoch).filter(|term| term.frozen_until <= now)?;
        term.frozen_until = self.dice.seconds_after(now, 1..=40);
        let expiry = later(now, LEASE);
        if term.frozen_until > expiry {
            self.plan(expiry, epoch, Happening::Succession);
        }
        Some(())
    }

    /// Another replica takes the lease while the leader is at work, as in an upgrade.
    pub fn depose(&mut self, epoch: Epoch, now: Timestamp) -> Option<()> {
        self.terms.get(&epoch)?;
        self.plan(now, epoch, Happening::Succession);
        Some(())
    }

    /// No master reaches the cluster until `end`, while its pods run on. Returns when the leader notices.
    pub fn cut_off(&mut self, epoch: Epoch, site: SiteId, now: Timestamp, end: Timestamp) -> Option<Timestamp> {
        if self.cut_off_until[site] > now {
            return None;
        }
        self.cut_off_until[site] = end;
        let noticed_at = self.dice.seconds_after(now, 0..=LONGEST_PULSE).min(end);
        self.plan(noticed_at, epoch, Happening::news(site, News::Pulse(Change::Broken("it hangs".to_owned()))));
        self.plan(end, epoch, Happening::news(site, News::Pulse(Change::Resumed)));
        Some(noticed_at)
    }

    pub fn disturb_watch(&mut self, epoch: Epoch, site: SiteId, fault: WatchFault, now: Timestamp) -> Option<Topic> {
        // Most of what can go wrong needs one of the first two.
        let topics = if self.dice.one_in(2) { &TOPICS[..2] } else { &TOPICS[..] };
        let topic = *self.dice.pick(topics)?;
        let watch = self.terms.get_mut(&epoch)?.watch(site, topic);
        if watch.flow != Flow::Steady || watch.busy_until > now {
            return None;
        }
        let longest = if self.dice.one_in(3) { LONGEST_SILENCE } else { 8 };
        let noticed_at = self.dice.seconds_after(now, 0..=longest);
        let mended_at = self.dice.seconds_after(noticed_at, 0..=20);
        let mending = match fault {
            WatchFault::Stall => {
                watch.busy_until = noticed_at;
                return Some(topic);
            }
            WatchFault::Interruption => {
                watch.flow = Flow::Behind;
                watch.busy_until = mended_at;
                Happening::CatchUp(site, topic)
            }
            WatchFault::Loss => {
                watch.flow = Flow::Cut;
                Happening::List(site, topic)
            }
        };
        self.plan(noticed_at, epoch, Happening::news(site, Signal::Broken.news(topic)));
        self.plan(mended_at, epoch, mending);
        Some(topic)
    }
}
