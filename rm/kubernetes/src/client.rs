//! The connection to the API server.

use std::path::Path;
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use berth_model::{TaskId, excerpt, root_cause};
use k8s_openapi::api::authentication::v1::{TokenReview, TokenReviewSpec};
use k8s_openapi::api::core::v1::Pod;
use kube::api::ListParams;
use kube::{Api, Client};

use crate::credentials::{Credentials, Source};
use crate::names;

/// Above the 10 s that the API server gives an admission webhook.
const CALL_LIMIT: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use the Kubernetes configuration ({0}); name a working one with --kubeconfig")]
    Configuration(String),
    /// The API server answered, with an HTTP status.
    #[error("{message} (HTTP {code})")]
    Refused { code: u16, message: String },
    #[error("the API server cannot be reached: {0}")]
    Unreachable(String),
    #[error("the API server did not answer in {} s", CALL_LIMIT.as_secs())]
    TimedOut,
}

impl Error {
    pub(crate) fn code(&self) -> Option<u16> {
        if let Self::Refused { code, .. } = self { Some(*code) } else { None }
    }
}

impl From<kube::Error> for Error {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::Refused { code: status.code, message: excerpt(&status.message, 2000) },
            other => Self::Unreachable(root_cause(&other)),
        }
    }
}

pub(crate) async fn bounded<T>(call: impl Future<Output = kube::Result<T>>) -> Result<T, Error> {
    Ok(tokio::time::timeout(CALL_LIMIT, call).await.map_err(|_| Error::TimedOut)??)
}

#[derive(Clone)]
pub struct Cluster {
    pub(crate) client: Client,
}

/// The pod that a projected token was made for.
#[derive(Debug, Clone)]
pub struct PodIdentity {
    pub task: TaskId,
    pub uid: String,
}

impl Cluster {
    /// Fails if the kubeconfig cannot be used. It makes no call, so that the master starts while the cluster is down.
    pub async fn connect(kubeconfig: Option<&Path>) -> Result<Self, Error> {
        let credentials = Credentials::new(Source { kubeconfig: kubeconfig.map(Path::to_owned), context: None });
        credentials.current().await.map_err(Error::Configuration)?;
        Ok(Self { client: credentials.client() })
    }

    /// While its kubeconfig cannot be used, each call fails and says so.
    pub fn connect_when_used(source: Source) -> Self {
        Self { client: Credentials::new(source).client() }
    }

    /// By a list, since the master has no right to get a pod.
    pub(crate) async fn find_pod(&self, namespace: &str, name: &str) -> Result<Option<Pod>, Error> {
        let by_name = ListParams::default().fields(&format!("metadata.name={name}"));
        let found = bounded(Api::<Pod>::namespaced(self.client.clone(), namespace).list(&by_name)).await?;
        Ok(found.into_iter().next())
    }

    /// None unless the token is a valid one of a task's pod, with Berth as its audience.
    pub async fn review_token(&self, token: &str) -> Result<Option<PodIdentity>, Error> {
        let spec = TokenReviewSpec { token: Some(token.to_owned()), audiences: Some(vec![names::AUDIENCE.to_owned()]) };
        let review = TokenReview { spec, ..Default::default() };
        let review = bounded(Api::all(self.client.clone()).create(&Default::default(), &review)).await?;
        let identify = || {
            let status = review.status.filter(|status| status.authenticated == Some(true))?;
            status.audiences?.iter().find(|audience| *audience == names::AUDIENCE)?;
            let extra = status.user?.extra?;
            let claim = |name: &str| extra.get(&format!("authentication.kubernetes.io/{name}"))?.first().cloned();
            Some(PodIdentity { task: task_of_pod(&claim("pod-name")?)?, uid: claim("pod-uid")? })
        };
        Ok(identify())
    }
}

/// The task whose pod a projected token claims to be for. It only says which cluster can check the token.
pub fn task_named_in(token: &str) -> Option<TaskId> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?;
    let claims: serde_json::Value = serde_json::from_slice(&claims).ok()?;
    task_of_pod(claims["kubernetes.io"]["pod"]["name"].as_str()?)
}

fn task_of_pod(name: &str) -> Option<TaskId> {
    name.strip_prefix(names::JOB_PREFIX)?.split('-').next()?.parse().ok()
}
