//! How the time from a submission to its bound pod divides. Its watches cost a little, so it is measured apart.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use futures::{Stream, StreamExt, TryStreamExt};
use k8s_openapi::NamespaceResourceScope;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::Pod;
use kube::Resource;
use kube::api::{ListParams, PartialObjectMeta, WatchEvent, WatchParams};
use serde::de::DeserializeOwned;

use crate::harness::*;
use crate::measure::*;
use crate::system::Queue;

const STAGES: [&str; 4] = ["a. answered", "b. its Job is made", "c. its pod is made", "d. its pod is bound"];

pub async fn run(world: &World, queue: &Queue, samples: usize, figures: &mut Figures) {
    let mut new_jobs = creations::<Job>(world, queue.namespace()).await.boxed();
    let mut new_pods = creations::<Pod>(world, queue.namespace()).await.boxed();
    let mut times: [Vec<f64>; 4] = Default::default();
    for _ in 0..samples {
        tokio::time::sleep(Duration::from_millis(200)).await;
        let mut runs = world.cluster().await.fake_runs();
        let began = Instant::now();
        let submitting = async {
            queue.submit(9999).await;
            Instant::now()
        };
        let (answered, job, pod, bound) =
            tokio::join!(submitting, new_jobs.next(), new_pods.next(), await_runs(&mut runs, 1, false));
        for (times, at) in times.iter_mut().zip([answered, job.unwrap(), pod.unwrap(), bound.at]) {
            times.push((at - began).as_secs_f64() * 1000.0);
        }
    }
    for (stage, times) in STAGES.into_iter().zip(times) {
        figures.add(format!("2{stage}, median ms after the submission"), percentile(times, 0.5));
    }
}

/// The time at which each further object is seen.
async fn creations<K>(world: &World, namespace: &str) -> impl Stream<Item = Instant> + use<K>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope> + Clone + Debug + DeserializeOwned + Send + 'static,
{
    let objects = kube::Api::<PartialObjectMeta<K>>::namespaced(world.cluster().await.client(), namespace);
    let version = objects.list(&ListParams::default().limit(1)).await.unwrap().metadata.resource_version.unwrap();
    let events = objects.watch(&WatchParams::default(), &version).await.unwrap();
    let creations = events.try_filter(|event| std::future::ready(matches!(event, WatchEvent::Added(_))));
    creations.map(|event| event.map(|_| Instant::now()).unwrap())
}
