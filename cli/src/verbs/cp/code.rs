//! Fetches the code that work was submitted with.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use berth_model::TaskSpec;
use berth_model::api::{Experiment, Task};
use flate2::read::MultiGzDecoder;
use reqwest::Method;

use crate::client::Client;
use crate::output::Output;
use crate::verbs::work::Work;

const GZIP_START: [u8; 2] = [0x1f, 0x8b];

pub async fn main(client: &Client, output: Output, work: Work, folder: &Path) -> Result<()> {
    let spec = match work {
        Work::Experiment(id) => client.get::<Experiment>(&[&"experiments", &id]).await?.spec.map(|spec| spec.task),
        _ => client.get::<Task>(&[&"tasks", &work.id()]).await?.spec,
    };
    let TaskSpec { workdir, git, .. } =
        spec.with_context(|| format!("only its team may see what {} ran", work.id()))?;
    let workdir = workdir.with_context(|| format!("{} was submitted without a workdir", work.id()))?;
    let is_empty = std::fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
    ensure!(is_empty, "{} is not empty, and newer code may be in it; name a new folder", folder.display());

    let mut response = client.open(client.request(Method::GET, &[&"workdirs", &workdir])).await?;
    let mut archive = Vec::new();
    while let Some(bytes) = client.patiently(response.chunk()).await? {
        archive.extend(bytes);
    }
    let reader: Box<dyn Read> = if archive.starts_with(&GZIP_START) {
        Box::new(MultiGzDecoder::new(&archive[..]))
    } else {
        Box::new(&archive[..])
    };
    tar::Archive::new(reader)
        .unpack(folder)
        .with_context(|| format!("cannot unpack the code in {}", folder.display()))?;
    output.show(&serde_json::json!({"folder": folder, "workdir": workdir, "git": git}), |_| {
        let origin = git.as_ref().map(|git| format!(" It is from the commit {git}.")).unwrap_or_default();
        format!("The code of {} is in {}.{origin}", work.id(), folder.display())
    })
}
