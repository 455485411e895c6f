//! A path in a task's checkpoint folder, and the requests that look at it.

use std::fmt::Display;

use anyhow::Result;
use berth_model::api::{FileEntry, Page};
use reqwest::{Method, RequestBuilder, Response, header};

use super::{Client, persist};

/// In a row, without a byte in between.
pub const TRIES: usize = 12;

#[derive(Clone)]
pub struct Remote {
    pub task: i64,
    /// The parts of a path in its folder.
    pub parts: Vec<String>,
}

pub enum Opened {
    File(Response),
    Folder(Vec<FileEntry>),
}

impl Remote {
    pub fn top(task: i64) -> Self {
        Self { task, parts: Vec::new() }
    }

    pub fn join(&self, path: &str) -> Self {
        let more = path.split('/').filter(|part| !part.is_empty()).map(str::to_owned);
        Self { task: self.task, parts: self.parts.iter().cloned().chain(more).collect() }
    }

    pub fn path(&self) -> String {
        self.parts.join("/")
    }

    pub(super) fn request(&self, client: &Client, method: Method) -> RequestBuilder {
        let mut path: Vec<&(dyn Display + Sync)> = vec![&"tasks", &self.task, &"files"];
        path.extend(self.parts.iter().map(|part| part as &(dyn Display + Sync)));
        client.request(method, &path)
    }

    pub async fn open(&self, client: &Client, recursive: bool) -> Result<Opened> {
        persist(TRIES, async || {
            let response = client.open(self.request(client, Method::GET).query(&[("recursive", recursive)])).await?;
            if !is_listing(&response) {
                return Ok(Opened::File(response));
            }
            Ok(Opened::Folder(client.patiently(response.json::<Page<FileEntry>>()).await?.items))
        })
        .await
    }

    /// A file's headers, without its content. None for anything else, and for any failure.
    pub async fn head(&self, client: &Client) -> Option<Response> {
        let response = persist(TRIES, async || client.open(self.request(client, Method::HEAD)).await).await;
        response.ok().filter(|response| !is_listing(response))
    }
}

fn is_listing(response: &Response) -> bool {
    response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json")
}

impl std::str::FromStr for Remote {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (task, path) = text.split_once(':').unwrap_or((text, ""));
        let task = task.parse().map_err(|_| "write TASK:PATH, as in 42:model/")?;
        // A path may be given as the task saw it.
        let inside = path.strip_prefix("/berth/checkpoints/").map(|rest| rest.split_once('/').unwrap_or_default().1);
        let parts = inside.unwrap_or(path).split('/').filter(|part| !matches!(*part, "" | "."));
        let parts: Vec<String> = parts.map(str::to_owned).collect();
        if parts.iter().any(|part| part == "..") {
            return Err("the path must lie inside the task's checkpoint folder, with no `..` in it".to_owned());
        }
        Ok(Self { task, parts })
    }
}

impl std::fmt::Display for Remote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.task, self.path())
    }
}
