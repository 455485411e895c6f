//! Watches Volcano's PodGroups, its reasons for keeping them waiting, and its queues, from when a pool uses it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use berth_core::{Change, News, OfferEntry};
use berth_model::{PoolSpec, excerpt};
use k8s_openapi::api::core::v1::Event;
use kube::Api;
use kube::api::DynamicObject;
use kube::runtime::watcher::Config;
use tokio::sync::mpsc::Sender;
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::group::{self, Group};
use crate::backend::watch_problem;
use crate::informer::inform;
use crate::loose::text;
use crate::{Cluster, Update};

const SCHEDULER_PATIENCE: Duration = Duration::from_secs(20);

pub enum VolcanoNews {
    Group(Change<Box<Group>>),
    /// A PodGroup's UID, and why its queue does not admit it.
    Refusal(Change<(String, String)>),
    /// A name and a state.
    Queue(Change<(String, String)>),
}

struct Known {
    group: Group,
    seen_at: Instant,
    refusal: Option<String>,
}

#[derive(Default)]
pub struct VolcanoWatches {
    informers: JoinSet<()>,
    /// By UID.
    groups: HashMap<String, Known>,
    /// None until they have been listed.
    queues: Option<BTreeMap<String, String>>,
    /// Why a kind cannot be watched.
    failures: BTreeMap<&'static str, String>,
}

impl VolcanoWatches {
    pub fn start(&mut self, cluster: &Cluster, news: &Sender<Update>) {
        if !self.informers.is_empty() {
            return;
        }
        let api = |kind| Api::all_with(cluster.client.clone(), &super::resource(kind));
        let read_group = |object| group::read(object).map(Box::new);
        let topic = |change| Update::Volcano(VolcanoNews::Group(change));
        self.informers.spawn(inform(api("PodGroup"), Config::default(), read_group, topic, news.clone()));

        let read_queue =
            |queue: DynamicObject| Some((queue.metadata.name?, text(&queue.data["status"]["state"]).to_owned()));
        let topic = |change| Update::Volcano(VolcanoNews::Queue(change));
        self.informers.spawn(inform(api("Queue"), Config::default(), read_queue, topic, news.clone()));

        // A queue tells of its refusals only in these.
        let refusals = Config::default().fields("involvedObject.kind=PodGroup,reason=Unschedulable,type=Normal");
        let read_refusal = |event: Event| Some((event.involved_object.uid?, excerpt(&event.message?, 1000)));
        let topic = |change| Update::Volcano(VolcanoNews::Refusal(change));
        self.informers.spawn(inform(Api::all(cluster.client.clone()), refusals, read_refusal, topic, news.clone()));
    }

    /// Returns what the core must hear of it.
    pub fn apply(&mut self, news: VolcanoNews) -> Option<News> {
        match news {
            VolcanoNews::Group(change) => {
                self.note_watch("Volcano PodGroups", &change);
                self.apply_group(change).map(News::OfferByName)
            }
            // Volcano repeats them, so none need be listed or kept.
            VolcanoNews::Refusal(Change::Apply((uid, words))) => {
                let known = self.groups.get_mut(&uid).filter(|known| known.refusal.as_ref() != Some(&words))?;
                known.refusal = Some(words);
                Some(News::OfferByName(Change::Apply(known.offer())))
            }
            VolcanoNews::Refusal(_) => None,
            VolcanoNews::Queue(change) => {
                self.note_watch("Volcano queues", &change);
                match change {
                    Change::Apply((name, state)) => drop(self.queues.get_or_insert_default().insert(name, state)),
                    Change::Delete((name, _)) => drop(self.queues.get_or_insert_default().remove(&name)),
                    Change::Relist(all) => self.queues = Some(all.into_iter().collect()),
                    Change::Broken(_) | Change::Listing | Change::Resumed => {}
                }
                None
            }
        }
    }

    fn note_watch<T>(&mut self, kinds: &'static str, change: &Change<T>) {
        match change {
            Change::Broken(why) => drop(self.failures.insert(kinds, why.clone())),
            Change::Relist(_) | Change::Resumed => drop(self.failures.remove(kinds)),
            Change::Apply(_) | Change::Delete(_) | Change::Listing => {}
        }
    }

    fn apply_group(&mut self, change: Change<Box<Group>>) -> Option<Change<Box<OfferEntry>>> {
        match change {
            Change::Apply(group) => Some(Change::Apply(self.note(*group))),
            Change::Delete(group) => Some(Change::Delete(self.groups.remove(&group.uid)?.offer())),
            Change::Relist(groups) => {
                let listed: BTreeSet<&String> = groups.iter().map(|group| &group.uid).collect();
                self.groups.retain(|uid, _| listed.contains(uid));
                Some(Change::Relist(groups.into_iter().map(|group| self.note(*group)).collect()))
            }
            Change::Broken(_) | Change::Listing | Change::Resumed => None,
        }
    }

    fn note(&mut self, group: Group) -> Box<OfferEntry> {
        let fresh = || Known { group: group.clone(), seen_at: Instant::now(), refusal: None };
        let known = self.groups.entry(group.uid.clone()).or_insert_with(fresh);
        known.group = group;
        known.offer()
    }

    pub fn awaits_scheduler(&self) -> bool {
        !self.groups.is_empty() && self.groups.values().all(|known| !known.group.is_attended && known.refusal.is_none())
    }

    pub fn problems(&self, pool: &PoolSpec) -> Vec<String> {
        let Some(volcano) = &pool.volcano else { return Vec::new() };
        if let Some((kinds, why)) = self.failures.first_key_value() {
            return vec![watch_problem(kinds, why)];
        }
        let names: BTreeSet<&str> = pool.teams.keys().filter_map(|team| pool.volcano_queue_for(team)).collect();
        let problem = |name: &&str| match self.queues.as_ref()?.get(*name).map(String::as_str) {
            None => Some(format!("There is no Volcano queue `{name}`.")),
            Some("Open") => None,
            Some("") => Some(format!("No controller has opened the Volcano queue `{name}`; check that it is running.")),
            Some(state) => Some(format!("The Volcano queue `{name}` admits nothing, since it is {state}.")),
        };
        let mut problems: Vec<String> =
            (&names | &[volcano.queue.as_str()].into()).iter().filter_map(problem).collect();
        let is_old = |known: &Known| known.seen_at.elapsed() > SCHEDULER_PATIENCE;
        if problems.is_empty() && self.awaits_scheduler() && self.groups.values().any(is_old) {
            problems
                .push("Volcano's scheduler acts on none of Berth's PodGroups; check that it is running.".to_owned());
        }
        problems
    }
}

impl Known {
    fn offer(&self) -> Box<OfferEntry> {
        let mut offer = self.group.offer.clone();
        offer.facts.waiting = self.refusal.as_deref().map(group::waiting).or(offer.facts.waiting);
        Box::new(offer)
    }
}
