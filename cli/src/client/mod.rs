//! The HTTP client that the verbs share.

pub mod channel;
pub mod download;
pub mod draft;
pub mod endpoint;
pub mod env_file;
pub mod remote;
pub mod source;
pub mod upload;
pub mod workdir;

use std::time::Duration;

use anyhow::{Result, anyhow};
use berth_model::BackOff;
use berth_model::api::{Page, Problem};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, RequestBuilder, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::endpoint::Endpoint;
use crate::output;

const SILENCE_LIMIT: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
const PAGE: usize = 1000;

#[derive(Debug)]
pub enum Failure {
    Refused(Problem),
    Unreachable(String),
}

impl Failure {
    /// Whether the same request may work later.
    pub fn is_passing(error: &anyhow::Error) -> bool {
        matches!(
            error.downcast_ref(),
            Some(Self::Unreachable(_) | Self::Refused(Problem { status: 408 | 429 | 502..=504, .. }))
        )
    }

    pub fn problem(error: &anyhow::Error) -> Option<&Problem> {
        if let Some(Self::Refused(problem)) = error.downcast_ref() { Some(problem) } else { None }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Refused(Problem { detail: words, .. }) | Self::Unreachable(words)) = self;
        f.write_str(words)
    }
}

impl std::error::Error for Failure {}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    pub endpoint: Endpoint,
}

impl Client {
    pub fn discover() -> Result<Self> {
        Self::new(Endpoint::discover()?)
    }

    pub fn new(endpoint: Endpoint) -> Result<Self> {
        let mut builder = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(5))
            .redirect(reqwest::redirect::Policy::none());
        // By default, input that a command leaves unread for 30 s would end its connection.
        #[cfg(target_os = "linux")]
        {
            builder = builder.tcp_user_timeout(None);
        }
        let url = reqwest::Url::parse(&endpoint.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| anyhow!("`{}` is not a master's address; write http://host:port", endpoint.url))?;
        if berth_model::is_loopback(url.host_str()) {
            builder = builder.no_proxy();
        }
        if url.scheme() == "http" {
            // Reading the system's certificates takes longer than most commands do.
            builder = builder.tls_certs_only([]);
        }
        Ok(Self { http: builder.build()?, endpoint })
    }

    /// Each part of `path` is escaped, so a name stays a name.
    pub fn request(&self, method: Method, path: &[&(dyn std::fmt::Display + Sync)]) -> RequestBuilder {
        let mut url = format!("{}/api/v1", self.endpoint.url.trim_end_matches('/'));
        // The URL parser would drop tabs and newlines, and take `..` for a step up.
        for part in path.iter().map(ToString::to_string).filter(|part| part != "." && part != "..") {
            url.extend(["/"].into_iter().chain(utf8_percent_encode(&part, NON_ALPHANUMERIC)));
        }
        self.http.request(method, url).bearer_auth(&self.endpoint.token)
    }

    /// For a route beside the API, such as `auth/methods`.
    pub fn request_at_root(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}/{path}", self.endpoint.url)).bearer_auth(&self.endpoint.token)
    }

    /// Waits only for the answer's head, and sets no limit on an upload.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| self.unreachable(&error))?;
        let status = response.status();
        if status.is_success() || status.is_informational() {
            return Ok(response);
        }
        let problem = self.patiently(response.json()).await.unwrap_or_else(|_| Problem {
            status: status.as_u16(),
            detail: format!("{} answered {status}, and not as a Berth master does", self.endpoint.url),
            ..Problem::default()
        });
        Err(Failure::Refused(problem).into())
    }

    pub async fn open(&self, request: RequestBuilder) -> Result<Response> {
        tokio::time::timeout(SILENCE_LIMIT, self.send(request)).await.map_err(|error| self.unreachable(&error))?
    }

    /// Bounds one read of an answer.
    pub async fn patiently<T>(&self, reading: impl Future<Output = reqwest::Result<T>>) -> Result<T> {
        let read = tokio::time::timeout(SILENCE_LIMIT, reading).await.map_err(|error| self.unreachable(&error))?;
        read.map_err(|error| self.unreachable(&error))
    }

    pub async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let bytes = self.patiently(self.open(request).await?.bytes()).await?;
        serde_json::from_slice(&bytes)
            .map_err(|error| anyhow!("the answer of {} cannot be read: {error}", self.endpoint.url))
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &[&(dyn std::fmt::Display + Sync)]) -> Result<T> {
        self.json(self.request(Method::GET, path)).await
    }

    pub async fn delete(&self, path: &[&(dyn std::fmt::Display + Sync)]) -> Result<()> {
        self.open(self.request(Method::DELETE, path)).await.map(drop)
    }

    /// The first `most` items of a list, over as many pages as that takes.
    pub async fn list<T: DeserializeOwned>(
        &self,
        path: &[&(dyn std::fmt::Display + Sync)],
        query: &impl Serialize,
        most: usize,
    ) -> Result<Page<T>> {
        let mut all = Page { items: Vec::new(), next_cursor: None };
        loop {
            let limit = (most - all.items.len()).clamp(1, PAGE).to_string();
            let request = self
                .request(Method::GET, path)
                .query(query)
                .query(&[("limit", Some(limit)), ("cursor", all.next_cursor)]);
            let page: Page<T> = self.json(request).await?;
            all.items.extend(page.items);
            all.next_cursor = page.next_cursor;
            if all.next_cursor.is_none() || all.items.len() >= most {
                return Ok(all);
            }
        }
    }

    pub async fn all<T: DeserializeOwned>(
        &self,
        path: &[&(dyn std::fmt::Display + Sync)],
        query: &[(&str, String)],
    ) -> Result<Vec<T>> {
        Ok(self.list(path, &query, usize::MAX).await?.items)
    }

    fn unreachable(&self, error: &dyn std::error::Error) -> anyhow::Error {
        let cause = berth_model::root_cause(error);
        let Endpoint { url, origin, .. } = &self.endpoint;
        Failure::Unreachable(format!("cannot reach the master at {url}, from {origin}: {cause}")).into()
    }
}

/// Repeats `call` through an outage of the master, up to `tries` times in all.
pub async fn persist<T>(tries: usize, mut call: impl AsyncFnMut() -> Result<T>) -> Result<T> {
    let retries = BackOff { first: Duration::from_millis(200), longest: LONGEST_PAUSE };
    for tried in 1..tries {
        match call().await {
            Err(error) if Failure::is_passing(&error) && tried == 2 => output::note(format!("{error}; trying again")),
            Err(error) if Failure::is_passing(&error) => {}
            outcome => return outcome,
        }
        tokio::time::sleep(retries.after(tried as u32)).await;
    }
    call().await
}
