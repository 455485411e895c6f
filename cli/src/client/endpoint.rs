//! Which master the client talks to.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Endpoint {
    pub url: String,
    pub token: String,
    /// Where these came from, for messages.
    #[serde(skip)]
    pub origin: &'static str,
}

/// `$BERTH_HOME`, or else Berth's folder among the user's data.
pub fn home() -> Result<PathBuf> {
    let default = || dirs::data_local_dir().map(|dir| dir.join("berth"));
    variable("BERTH_HOME").map(PathBuf::from).or_else(default).context("there is no home folder; set BERTH_HOME")
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Endpoint {
    pub fn discover() -> Result<Self> {
        let (url, token) = (variable("BERTH_URL"), variable("BERTH_TOKEN"));
        if let (Some(url), Some(token)) = (url.clone(), token.clone()) {
            return Ok(Self { url, token, origin: "BERTH_URL" });
        }
        let dev = running_instance().map(|it| Self { url: it.url, token: it.token, origin: "berth dev" });
        // A saved token goes only to the master that it was saved for.
        let is_meant = |known: &Self| url.as_ref().is_none_or(|url| url.trim_end_matches('/') == known.url);
        match (dev.into_iter().chain(Self::saved()).find(is_meant), url) {
            (Some(known), _) => Ok(Self { token: token.unwrap_or(known.token), ..known }),
            (None, Some(url)) => bail!("there is no token for {url}; set BERTH_TOKEN, or run `berth login {url}`"),
            (None, None) => {
                bail!("no master is known; run `berth login URL`, set BERTH_URL and BERTH_TOKEN, or start `berth dev`")
            }
        }
    }

    pub fn saved() -> Option<Self> {
        let saved: Self = serde_json::from_slice(&std::fs::read(home().ok()?.join("login.json")).ok()?).ok()?;
        Some(Self { origin: "berth login", ..saved })
    }

    pub fn forget_saved() -> Result<()> {
        std::fs::remove_file(home()?.join("login.json")).context("cannot remove the saved login")
    }

    pub fn save(&self) -> Result<()> {
        berth_local::write_private(&berth_local::private_dir(&home()?)?.join("login.json"), serde_json::to_vec(self)?)
    }
}

/// What a running `berth dev` tells its clients.
#[derive(Serialize, Deserialize)]
pub struct Instance {
    pub url: String,
    pub token: String,
    pub kubeconfig: PathBuf,
    pub database_url: String,
    pub pod_url: Option<String>,
    /// The further ones.
    #[serde(default)]
    pub clusters: Vec<berth_master::ClusterSettings>,
    pub program_dirs: Vec<PathBuf>,
}

/// Its owner holds a lock on the file, so one that was killed leaves nothing to mistake for it.
pub fn running_instance() -> Option<Instance> {
    let file = std::fs::File::open(home().ok()?.join("dev/instance.json")).ok()?;
    file.try_lock_shared().err()?;
    serde_json::from_reader(file).ok()
}
