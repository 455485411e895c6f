//! What an admin can set for the whole installation.

use std::collections::BTreeMap;
use std::path::PathBuf;

use berth_kubernetes::Installation;
use berth_model::{Bytes, ClusterName, Count, Invalid, Seconds, document, names};
use reqwest::Url;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Keyring, Smtp};

#[derive(Clone, Default)]
pub struct Settings {
    /// Where pods reach the master. Without it, tasks cannot have a `workdir`.
    pub pod_url: Option<String>,
    /// The image from which pods take the agent. Without it they fetch `agent` from the master.
    pub agent_image: Option<String>,
    /// The agent's program, for Linux on this machine's kind of processor. Empty if the build has none.
    pub agent: &'static [u8],
    /// Beside the master's own.
    pub clusters: Vec<ClusterSettings>,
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

/// A further cluster. Name each only once, since Berth does not notice if two different kubeconfigs lead to the same
/// one.
#[derive(Debug, Clone, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClusterSettings {
    /// What pools call it: lower-case letters, digits and `-`. The master's own is `local`.
    pub name: ClusterName,
    /// The file with its address and credentials. It may have a token, a token file, a client certificate, or an exec
    /// plugin that is in the master's image. Berth reads it again every five minutes, after a refusal, and before a
    /// certificate expires, so a rotated file needs no restart. If it cannot be used, the cluster is merely away.
    /// Default: KUBECONFIG, or ~/.kube/config.
    #[schema(value_type = Option<String>)]
    pub kubeconfig: Option<PathBuf>,
    /// A context of that file. Default: the current one.
    pub context: Option<String>,
    /// Where its pods reach the master. Default: the master's `pod_url`.
    pub pod_url: Option<String>,
    /// The image from which its pods take the agent. Default: the master's `agent_image`.
    pub agent_image: Option<String>,
}

impl ClusterSettings {
    fn check(&self, earlier: &[Self]) -> Result<(), Invalid> {
        names::dns_label(self.name.as_str()).map_err(|why| Invalid::new("name", why))?;
        Invalid::unless(!self.name.is_own(), "name", || "is that of the master's own cluster; choose another".into())?;
        Invalid::unless(earlier.iter().all(|other| other.name != self.name), "name", || {
            "two clusters have this name; rename one".into()
        })?;
        Invalid::unless(self.kubeconfig.is_some() || self.context.is_some(), "kubeconfig", || {
            "is missing; name the cluster's kubeconfig, or a context of the default one".into()
        })?;
        let is_twin = |other: &&Self| other.kubeconfig == self.kubeconfig && other.context == self.context;
        if let Some(twin) = earlier.iter().find(is_twin) {
            let why = format!("is that of the cluster {} too; name another file or `context`", twin.name);
            return Err(Invalid::new("kubeconfig", why));
        }
        check_pod_url(self.pod_url.as_deref())?;
        self.agent_image.as_deref().map_or(Ok(()), names::image).map_err(|why| Invalid::new("agent_image", why))
    }
}

fn check_pod_url(url: Option<&str>) -> Result<(), Invalid> {
    let is_url = |url: &str| Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    Invalid::unless(url.is_none_or(is_url), "pod_url", || "is not an address; write http://host:port".into())
}

/// These bound what each request, user and task may take. A request that is too large gets 413 or 422, and too many get
/// 429.
///
/// A YAML document may also have at most 250,000 keys and values, 50,000 anchors and 10,000 merges, and may expand to
/// 64 MiB. No setting changes these.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// A JSON or YAML request. Above it the answer is 413.
    pub body_size: Bytes,
    /// A request's nesting, in JSON too. At most 64.
    pub yaml_depth: Count,
    /// A request's aliases. They may stand for 50,000 keys and values.
    pub yaml_aliases: Count,
    /// The files of a workdir, unpacked.
    pub workdir_size: Bytes,
    /// The sum of a user's stored workdirs, until they expire. Each counts for whoever sent it first.
    pub uploads_per_user: Bytes,
    /// The tasks in one batch.
    pub batch_size: Count,
    /// The pods of one task. At most 4096.
    pub replicas: Count,
    /// For each user, and each task's pods, on each replica. A second's worth may come at once. Above it the answer is
    /// 429.
    pub requests_per_second: Count,
    /// For each client address, on each replica. An address that has sent too many can still use tokens that worked
    /// lately. All users behind one proxy share an address.
    pub wrong_tokens_per_second: Count,
    /// Each user's Queued and Paused tasks. An experiment must have room for its concurrent trials. Each replica counts
    /// them every 10 s, so several replicas together can briefly let more through.
    pub waiting_tasks: Count,
    /// For each address of each replica. One is closed after 100 s without a request, or 30 minutes without reading.
    pub connections: Count,
    /// Followed logs and event streams on each replica. One user may have half.
    pub log_followers: Count,
    /// Commands, forwarded connections and transfers of files on each replica. One user may have half.
    pub pod_streams: Count,
    /// A longer line of a log is stored as several. At most 1Mi.
    pub log_line_size: Bytes,
    /// Each task's log, with 12 bytes for each line. The rest is dropped, and each pod's log says so. The task goes on,
    /// its metrics still count, and a failure still quotes its last lines.
    pub log_size: Bytes,
    /// The values that each task reports. The rest are dropped.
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

/// The leader removes what has expired at least once an hour, in small batches. `tasks` and `checkpoints` spare stored
/// data, and anything that `berth rm` would refuse. Usage and the audit log are never removed.
#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    /// A task's log and its samples of use, from its end.
    pub logs: Life,
    /// A task's metrics, from its end. A trial keeps its result.
    pub metrics: Life,
    /// A workdir that no unfinished work has, from when it was last submitted or fetched.
    pub uploads: Life,
    /// The work itself, from its end. It may not be shorter than a `checkpoints` that is set.
    pub tasks: Life,
    /// The checkpoint folders of work, from its end.
    pub checkpoints: Life,
}

impl Default for Retention {
    fn default() -> Self {
        let days = |count: u32| Life(Some(Seconds(count * 86_400)));
        Self { logs: days(90), metrics: days(365), uploads: days(90), tasks: Life(None), checkpoints: Life(None) }
    }
}

/// A length of time such as 90d, or `forever`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
#[schema(value_type = String)]
pub struct Life(pub Option<Seconds>);

impl From<Life> for String {
    fn from(Life(life): Life) -> Self {
        life.map_or_else(|| "forever".to_owned(), |life| life.to_string())
    }
}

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

/// Berth uses the code flow with PKCE. It sends `prompt=consent`, since an issuer need not give a refresh token
/// otherwise. It fetches the issuer's keys every 10 minutes, and whenever it meets an unknown one. While the issuer is
/// away, it uses the keys that it has.
///
/// While a user is active, the master asks the issuer about them at least every five minutes.
///
/// | The issuer | The user's sessions and own tokens |
/// |---|---|
/// | Vouches for them | Go on, with the groups that it gives now. A session ends after 30 days without use. |
/// | Refuses, or gives no group that lets them in | Stop working. Shells and followed logs end. |
/// | Does not answer | Go on for up to an hour after its last answer, and then get 503. |
/// | Gave no refresh token | Last as long as it said at the sign-in, and a day at most. |
///
/// A name is bound to the first account that signs in under it, by the token's `oid` or else its `sub`. Another account
/// with that name is refused until an admin deletes the user.
#[derive(Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Oidc {
    /// Its https address, exactly as tokens give it in `iss`.
    pub issuer: String,
    /// A JWT from the issuer works as a token if it was made for this audience. Set it without `client_id` to allow
    /// only that. Such a token stores no user, and cannot make a token or approve a login. Default: `client_id`.
    pub audience: Option<String>,
    /// With it, users can sign in through the issuer.
    pub client_id: Option<String>,
    /// The client's secret, if it has one.
    pub client_secret: Option<String>,
    /// What signing in asks for. Default: those of `openid email profile groups offline_access` that the issuer has.
    pub scopes: Option<Vec<String>>,
    /// The claim that holds the user's name. Work belongs to that name, so choose a claim that people cannot set
    /// themselves. Berth refuses the name `admin`, and an email whose `email_verified` or `xms_edov` is false. Default:
    /// `email`.
    pub user_claim: Option<String>,
    /// The claim that holds the user's groups. Google sends no groups, so use `hd` and map your domain under `teams`.
    /// Entra ID leaves the groups out when a user has too many, so use its app roles and `roles`. Default: `groups`.
    pub groups_claim: Option<String>,
    /// Each group's team. A user gets the teams of all their groups, and the first by name is their default.
    #[serde(default)]
    pub teams: BTreeMap<String, String>,
    /// Their members are admins.
    #[serde(default)]
    pub admin_groups: Vec<String>,
    /// Their members may only read.
    #[serde(default)]
    pub viewer_groups: Vec<String>,
}

impl Oidc {
    pub fn audience(&self) -> &str {
        self.audience.as_deref().or(self.client_id.as_deref()).unwrap_or_default()
    }
}

impl Settings {
    /// For a further cluster, or else for the master's own.
    pub(crate) fn installation(&self, id: &str, cluster: Option<&ClusterSettings>) -> Installation {
        let pod_url = cluster.and_then(|cluster| cluster.pod_url.as_ref()).or(self.pod_url.as_ref());
        let agent_image = cluster.and_then(|cluster| cluster.agent_image.as_ref()).or(self.agent_image.as_ref());
        Installation {
            id: id.to_owned(),
            pod_url: pod_url.map(|url| url.trim_end_matches('/').to_owned()),
            agent_image: agent_image.cloned(),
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
        check_pod_url(self.pod_url.as_deref())?;
        for (index, cluster) in self.clusters.iter().enumerate() {
            cluster.check(&self.clusters[..index]).map_err(|invalid| invalid.within(&format!("clusters[{index}]")))?;
        }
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
