//! Fetches one file from a checkpoint folder, in constant memory and through lost connections.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use berth_model::api::{FILE_MODE_HEADER, FILE_MODIFIED_HEADER, SMALL_FILE_BYTES};
use indicatif::ProgressBar;
use jiff::Timestamp;
use reqwest::{Method, Response, StatusCode, header};

use super::draft::{Draft, Original};
use super::remote::{Opened, Remote, TRIES};
use super::{Client, Failure, persist};

#[derive(PartialEq)]
enum Outcome {
    Whole,
    /// All of it came, but the file is no longer the same.
    Changed,
    /// The file changed, and the rest cannot be had.
    Partial,
}

impl Remote {
    /// Returns the size. It goes on from what an earlier copy of the same version has left.
    pub async fn save(&self, client: &Client, mut response: Response, target: &Path, bar: &ProgressBar) -> Result<u64> {
        let unwritable = || format!("cannot write {}", target.display());
        for is_last in [false, false, true] {
            let original = original_of(&response);
            let mut draft = Draft::open(target, &original).with_context(unwritable)?;
            let earlier = draft.length;
            bar.inc(earlier);
            let write = |bytes: &[u8]| draft.write_all(bytes).with_context(unwritable);
            let outcome = self.pour(client, response, earlier, write, bar).await?;
            if outcome == Outcome::Whole || (outcome == Outcome::Changed && is_last) {
                (outcome == Outcome::Changed).then(|| self.warn_of_change());
                return draft.finish().map(|()| original.size).with_context(unwritable);
            }
            bar.dec(draft.length);
            draft.discard();
            response = self.open_file(client).await?;
        }
        bail!("{self} keeps changing; copy it once it is written")
    }

    /// For a destination that cannot take a second try.
    pub async fn print(
        &self,
        client: &Client,
        response: Response,
        write: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        match self.pour(client, response, 0, write, &ProgressBar::hidden()).await? {
            Outcome::Whole => {}
            Outcome::Changed => self.warn_of_change(),
            Outcome::Partial => bail!("{self} changed before all of it had come; copy it again"),
        }
        Ok(())
    }

    fn warn_of_change(&self) {
        crate::output::note(format!(
            "warning: {self} changed while it was read; unless it only grew, the copy is of no use"
        ));
    }

    /// Writes the file of which `whole` is the start, but for the bytes that are `written` already.
    async fn pour(
        &self,
        client: &Client,
        whole: Response,
        mut written: u64,
        mut write: impl FnMut(&[u8]) -> Result<()>,
        bar: &ProgressBar,
    ) -> Result<Outcome> {
        let Original { size, version, .. } = original_of(&whole);
        let mut open = Some(whole).filter(|_| written == 0);
        let mut breaks = 0;
        while written < size {
            if open.is_none() {
                open = self.rest(client, written, &version).await?;
            }
            let Some(response) = &mut open else { return Ok(Outcome::Partial) };
            let broken = match client.patiently(response.chunk()).await {
                Ok(Some(bytes)) => {
                    write(&bytes)?;
                    bar.inc(bytes.len() as u64);
                    written += bytes.len() as u64;
                    breaks = 0;
                    continue;
                }
                Ok(None) => anyhow::anyhow!("{self} came short"),
                Err(error) => error,
            };
            breaks += 1;
            if breaks == TRIES {
                return Err(broken);
            }
            open = None;
        }
        // A trainer may write a checkpoint over the one that is being read. A small one is read in an instant.
        let has_changed =
            size > SMALL_FILE_BYTES && self.head(client).await.is_some_and(|now| original_of(&now).version != version);
        Ok(if has_changed { Outcome::Changed } else { Outcome::Whole })
    }

    /// None if the file no longer has this version.
    async fn rest(&self, client: &Client, offset: u64, version: &str) -> Result<Option<Response>> {
        let request = || self.request(client, Method::GET).header(header::RANGE, format!("bytes={offset}-"));
        match persist(TRIES, async || client.open(request()).await).await {
            Ok(rest) if rest.status() == StatusCode::PARTIAL_CONTENT && original_of(&rest).version == version => {
                Ok(Some(rest))
            }
            Err(error) if Failure::problem(&error).is_none_or(|problem| problem.status != 416) => Err(error),
            _ => Ok(None),
        }
    }

    pub async fn open_file(&self, client: &Client) -> Result<Response> {
        match self.open(client, false).await? {
            Opened::File(response) => Ok(response),
            Opened::Folder(_) => bail!("{self} is a folder now, or a link to one; copy it by its name"),
        }
    }
}

pub fn original_of(response: &Response) -> Original {
    let text = |name: &str| response.headers().get(name).and_then(|value| value.to_str().ok());
    Original {
        size: text("content-length").and_then(|length| length.parse().ok()).unwrap_or(0),
        mode: text(FILE_MODE_HEADER).and_then(|octal| u32::from_str_radix(octal, 8).ok()).unwrap_or(0o666),
        modified_at: text(FILE_MODIFIED_HEADER).and_then(|time| time.parse().ok()).unwrap_or_else(Timestamp::now),
        version: text("etag").unwrap_or_default().to_owned(),
    }
}
