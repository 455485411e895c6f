//! Bounds the streams that are open at one time, and ends those of a user who has been signed out.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use berth_model::Count;
use futures::{Stream, StreamExt};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::actor::Actor;
use crate::store::Store;
use crate::{Error, Result};

const LOOK_PAUSE: Duration = Duration::from_secs(1);
/// A request may have been let in this long before it takes its slot.
const OPENING_TIME: Duration = Duration::from_millis(500);

/// Room for open streams, of which one user may take half.
#[derive(Clone)]
pub struct Slots {
    most: u32,
    what: &'static str,
    taken: Arc<Mutex<HashMap<String, Taken>>>,
}

/// One user's slots.
struct Taken {
    count: u32,
    /// The streams that `sign_out` ends were opened since then.
    since: Instant,
    sign_out: CancellationToken,
}

pub struct Slot {
    user: String,
    pub sign_out: CancellationToken,
    taken: Arc<Mutex<HashMap<String, Taken>>>,
}

impl Slots {
    pub fn new(most: Count, what: &'static str) -> Self {
        Self { most: most.0, what, taken: Arc::default() }
    }

    pub fn take(&self, actor: &Actor) -> Result<Slot> {
        let Self { most, what, .. } = self;
        let user = &actor.user()?.name;
        let mut taken = self.taken.lock();
        let own = taken.get(user).map_or(0, |own| own.count);
        if own >= most.div_ceil(2) {
            return Err(Error::TooFast(format!(
                "{user} has {own} {what} open, which is the limit for one user; close some"
            )));
        }
        if taken.values().map(|own| own.count).sum::<u32>() >= *most {
            return Err(Error::TooFast(format!("{most} {what} are open, which is the limit; try again later")));
        }
        let first = || Taken { count: 0, since: Instant::now(), sign_out: CancellationToken::new() };
        let own = taken.entry(user.clone()).or_insert_with(first);
        own.count += 1;
        Ok(Slot { user: user.clone(), sign_out: own.sign_out.clone(), taken: Arc::clone(&self.taken) })
    }

    pub(super) fn users(&self) -> Vec<String> {
        self.taken.lock().keys().cloned().collect()
    }

    /// Ends the streams of each user who is signed out everywhere, whichever replica has done that.
    pub(crate) async fn follow_sign_outs(&self, store: &Store) {
        loop {
            sleep(LOOK_PAUSE).await;
            let users = self.users();
            if users.is_empty() {
                continue;
            }
            for (user, seconds_ago) in store.sign_outs(&users).await.unwrap_or_default() {
                if let Some(own) = self.taken.lock().get_mut(&user)
                    && seconds_ago < (own.since.elapsed() + OPENING_TIME).as_secs_f64()
                {
                    std::mem::take(&mut own.sign_out).cancel();
                    own.since = Instant::now();
                }
            }
        }
    }
}

impl Slot {
    /// The slot is free again when the stream is dropped.
    pub fn held_by<S: Stream>(self, stream: S) -> impl Stream<Item = S::Item> {
        stream.take_until(self.sign_out.clone().cancelled_owned()).inspect(move |_| {
            let _held = &self;
        })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Entry::Occupied(mut own) = self.taken.lock().entry(std::mem::take(&mut self.user)) {
            own.get_mut().count -= 1;
            if own.get().count == 0 {
                own.remove();
            }
        }
    }
}
