//! What an admin can set for the whole installation.

use std::collections::BTreeMap;

use berth_kubernetes::Installation;
use berth_model::{Bytes, Count, Invalid, Seconds, document, names};
use reqwest::Url;
use serde::Deserialize;

use crate::{Keyring, Smtp};

#[derive(Clone, Default)]
pub struct Settings {
    /// Where pods reach the master. Without it, tasks cannot have a `workdir`.
    pub pod_url: Option<String>,
    /// The image from which pods take the agent. Without it they fetch `agent` from the master.
    pub agent_image: Option<String>,
    /// The agent's program, for Linux on this machine's kind of processor. Empty if the build has none.
    pub agent: &'static [u8],
    pub limits: Limits,
    pub retention: Retention,
    pub oidc: Option<Oidc>,
    /// Where people reach the master, with no slash at its end.
    pub public_url: Option<String>,
    pub keyring: Keyring,
    pub smtp: Option<Smtp>,
    /// Where users may have their notices sent.
    pub notice_hosts: Vec<String>,
    /// Whether users without a team are kept from each other's work. Default: as the database says.
    pub private_without_team: Option<bool>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub body_size: Bytes,
    pub yaml_depth: Count,
    pub yaml_aliases: Count,
    pub workdir_size: Bytes,
    /// The sum of each user's stored uploads.
    pub uploads_per_user: Bytes,
    pub batch_size: Count,
    /// The pods of one task.
    pub replicas: Count,
    /// For each user, or each task's pods, on each replica.
    pub requests_per_second: Count,
    /// For each client address, on each replica.
    pub wrong_tokens_per_second: Count,
    /// For each user.
    pub waiting_tasks: Count,
    /// For each replica.
    pub connections: Count,
    /// Followed logs and event streams, for each replica.
    pub log_followers: Count,
    /// Commands, forwarded connections and downloads, for each replica.
    pub pod_streams: Count,
    pub log_line_size: Bytes,
    /// For each task.
    pub log_size: Bytes,
    /// For each task.
    pub metric_points: Count,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            body_size: Bytes(4 << 20),
            yaml_depth: Count(32),
            yaml_aliases: Count(200),
            workdir_size: Bytes(100 << 20),
            uploads_per_user: Bytes(20 << 30),
            wrong_tokens_per_second: Count(50),
            batch_size: Count(1000),
            replicas: Count(4096),
            requests_per_second: Count(500),
            waiting_tasks: Count(100_000),
            connections: Count(4096),
            log_followers: Count(1000),
            pod_streams: Count(500),
            log_line_size: Bytes(256 << 10),
            log_size: Bytes(1 << 30),
            metric_points: Count(2_000_000),
        }
    }
}

impl Limits {
    pub fn budget(&self) -> document::Budget {
        document::Budget { depth: self.yaml_depth.0 as usize, aliases: self.yaml_aliases.0 as usize }
    }

    fn check(&self) -> Result<(), Invalid> {
        const ANY: i64 = i64::MAX;
        let ranges = [
            ("body_size", self.body_size.0, 1024, 1 << 30),
            ("yaml_depth", self.yaml_depth.0.into(), 4, document::MAX_DEPTH as i64),
            ("workdir_size", self.workdir_size.0, 1, 1 << 32),
            ("uploads_per_user", self.uploads_per_user.0, 1, ANY),
            ("wrong_tokens_per_second", self.wrong_tokens_per_second.0.into(), 1, 1_000_000),
            ("batch_size", self.batch_size.0.into(), 1, 100_000),
            ("replicas", self.replicas.0.into(), 1, 4096),
            ("requests_per_second", self.requests_per_second.0.into(), 1, 1_000_000),
            ("waiting_tasks", self.waiting_tasks.0.into(), 1, ANY),
            ("connections", self.connections.0.into(), 1, ANY),
            ("log_line_size", self.log_line_size.0, 1024, 1 << 20),
            ("log_size", self.log_size.0, 1024, ANY),
        ];
        ranges.into_iter().try_for_each(|(key, value, least, most)| {
            Invalid::unless((least..=most).contains(&value), &format!("limits.{key}"), || match most {
                ANY => format!("is {value}; use {least} or more"),
                _ => format!("is {value}; use {least} to {most}"),
            })
        })
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    /// From the end of their task.
    pub logs: Life,
    pub metrics: Life,
    /// From their last use.
    pub uploads: Life,
    /// From the end of their task, experiment or pipeline.
    pub tasks: Life,
    pub checkpoints: Life,
}

impl Default for Retention {
    fn default() -> Self {
        let days = |count: u32| Life(Some(Seconds(count * 86_400)));
        Self { logs: days(90), metrics: days(365), uploads: days(90), tasks: Life(None), checkpoints: Life(None) }
    }
}

/// None is for ever.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Life(pub Option<Seconds>);

impl TryFrom<String> for Life {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match (text.as_str(), text.parse::<Seconds>()) {
            ("forever", _) => Ok(Self(None)),
            (_, Ok(Seconds(0))) => {
                Err("would remove everything at once; write a time such as 90d, or `forever`".into())
            }
            (_, parsed) => parsed.map(|life| Self(Some(life))).map_err(|why| format!("{why}, or `forever`")),
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Oidc {
    pub issuer: String,
    /// Of bearer tokens. Default: `client_id`.
    pub audience: Option<String>,
    /// With it, users can sign in through the issuer.
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    /// Default: those of `openid email profile groups offline_access` that the issuer has.
    pub scopes: Option<Vec<String>>,
    /// Default: `email`.
    pub user_claim: Option<String>,
    /// Default: `groups`.
    pub groups_claim: Option<String>,
    /// Each group's team.
    #[serde(default)]
    pub teams: BTreeMap<String, String>,
    #[serde(default)]
    pub admin_groups: Vec<String>,
    #[serde(default)]
    pub viewer_groups: Vec<String>,
}

impl Oidc {
    pub fn audience(&self) -> &str {
        self.audience.as_deref().or(self.client_id.as_deref()).unwrap_or_default()
    }
}

impl Settings {
    pub(crate) fn installation(&self, id: String) -> Installation {
        Installation {
            id,
            pod_url: self.pod_url.as_ref().map(|url| url.trim_end_matches('/').to_owned()),
            agent_image: self.agent_image.clone(),
            serves_agent: !self.agent.is_empty(),
        }
    }

    fn check_addresses(&self) -> Result<(), Invalid> {
        let is_root = |url: Url| matches!(url.scheme(), "http" | "https") && url.path() == "/" && url.query().is_none();
        Invalid::unless(self.public_url.iter().all(|url| Url::parse(url).is_ok_and(is_root)), "public_url", || {
            "is not an address without a path; write https://host".into()
        })?;
        for (index, host) in self.notice_hosts.iter().enumerate() {
            let bare = host.strip_prefix("*.").unwrap_or(host);
            let is_host = !bare.contains(['/', '@', '*']) && Url::parse(&format!("http://{bare}")).is_ok();
            Invalid::unless(is_host, &format!("notice_hosts[{index}]"), || {
                "is not a host; write example.com, *.example.com or example.com:8443".into()
            })?;
        }
        Ok(())
    }

    pub fn check(&self) -> Result<(), Invalid> {
        self.limits.check()?;
        self.agent_image.as_deref().map_or(Ok(()), names::image).map_err(|why| Invalid::new("agent_image", why))?;
        self.smtp.as_ref().map_or(Ok(()), Smtp::check)?;
        self.check_addresses()?;
        let Retention { tasks: Life(tasks), checkpoints: Life(checkpoints), .. } = self.retention;
        let is_in_order = tasks.zip(checkpoints).is_none_or(|(tasks, checkpoints)| checkpoints <= tasks);
        Invalid::unless(is_in_order, "retention.checkpoints", || {
            "is longer than retention.tasks, but a folder is found through its task; shorten it, or write `forever`"
                .into()
        })?;
        let Some(oidc) = &self.oidc else { return Ok(()) };
        Invalid::unless(crate::outside::is_protected(&oidc.issuer), "oidc.issuer", || {
            "must be an https:// address, exactly as tokens give it in `iss`".into()
        })?;
        Invalid::unless(!oidc.audience().is_empty(), "oidc.audience", || "is empty; give the client's id".into())?;
        if oidc.client_id.is_some() {
            Invalid::unless(
                self.public_url.as_deref().is_some_and(crate::outside::is_protected),
                "public_url",
                || "must be an https:// address, to which the issuer can send users back".into(),
            )?;
            Invalid::unless(!self.keyring.is_empty(), "secrets_key", || {
                "is missing, and signing in needs it; set it to 32 or more random characters".into()
            })?;
        }
        let admits = oidc.teams.len() + oidc.admin_groups.len() + oidc.viewer_groups.len() > 0;
        Invalid::unless(admits, "oidc", || {
            "admits nobody; name groups in teams, admin_groups or viewer_groups".into()
        })?;
        let check = |(group, team): (_, &String)| {
            names::word(team).map_err(|why| Invalid::new(format!("oidc.teams.{group}"), why))
        };
        oidc.teams.iter().try_for_each(check)
    }
}
