//! The master's configuration. A flag wins over the environment, and that over the file.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use berth_master::{ClusterSettings, Keyring, Limits, Oidc, PoolTemplate, Retention, Settings, Smtp};
use berth_model::{Flag, PoolSpec, document};
use serde::Deserialize;
use utoipa::ToSchema;

use super::http::Tls;
use crate::client::endpoint;
use crate::client::source::Source;

#[derive(Clone, Copy, Default, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Default, Deserialize, ToSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// postgres://user:password@host/database. Default: a private Postgres in the data folder.
    ///
    /// `PGPASSWORD` may hold the password. Berth refuses an unknown key, and one that it cannot honour, such as
    /// `channel_binding=require`.
    ///
    /// With `sslrootcert=FILE`, the server's certificate must come from that authority or from one that the system
    /// trusts. So any public certificate passes, unless `sslmode=verify-full` also checks the host's name.
    /// `sslrootcert=system` checks the name too. By default, and with only `sslmode=require`, nothing is checked. A
    /// renewed file is picked up within about a minute.
    #[arg(long, env = "BERTH_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: Option<String>,
    /// For the master's own cluster. Default: KUBECONFIG, ~/.kube/config, or the pod's service account
    #[arg(long, env = "BERTH_KUBECONFIG", value_name = "FILE")]
    #[schema(value_type = Option<String>)]
    pub kubeconfig: Option<PathBuf>,
    /// Where the master listens. Default: 127.0.0.1:7070
    #[arg(long, env = "BERTH_LISTEN", value_name = "ADDR")]
    #[schema(value_type = Option<String>)]
    pub listen: Option<SocketAddr>,
    /// Where pods reach the master. Without it, a task with a `workdir` is refused
    #[arg(long, env = "BERTH_POD_URL", value_name = "URL")]
    pub pod_url: Option<String>,
    /// Berth's own image, from which pods take the agent. Default: they fetch it from pod_url.
    ///
    /// Every pool's nodes must be able to pull it. It needs `berth-agent` on its PATH, and a static `/bin/busybox`.
    /// `berth write-agent FILE` writes the agent out, for an image of your own.
    ///
    /// The master carries the agent only for its own kind of processor, and serves it at a path such as
    /// `/agent/x86_64`. It must have been built on Linux with a static C library, and the build warns if it was not.
    #[arg(long, env = "BERTH_AGENT_IMAGE", value_name = "IMAGE")]
    pub agent_image: Option<String>,
    /// A second address, without TLS, for pods and probes alone.
    ///
    /// It takes only pods' tokens, and `/metrics` moves to it.
    #[arg(long, env = "BERTH_POD_LISTEN", value_name = "ADDR")]
    #[schema(value_type = Option<String>)]
    pub pod_listen: Option<SocketAddr>,
    /// A PEM certificate chain. With it, the master speaks TLS.
    ///
    /// It reads both files again when they change. If the certificate is from a private authority, clients must set
    /// `SSL_CERT_FILE`.
    #[arg(long, env = "BERTH_TLS_CERTIFICATE", value_name = "FILE")]
    #[schema(value_type = Option<String>)]
    pub tls_certificate: Option<PathBuf>,
    /// The PEM key of that certificate
    #[arg(long, env = "BERTH_TLS_KEY", value_name = "FILE")]
    #[schema(value_type = Option<String>)]
    pub tls_key: Option<PathBuf>,
    /// The folder for the private Postgres and the first admin's token
    #[arg(long, env = "BERTH_DATA_DIR", value_name = "DIR")]
    #[schema(value_type = Option<String>)]
    pub data_dir: Option<PathBuf>,
    /// A token for the user `admin`. Default: one is made at the first start.
    ///
    /// It needs at least 16 characters. It replaces the earlier one at each start.
    #[arg(long, env = "BERTH_ADMIN_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    pub admin_token: Option<String>,
    /// Where people reach the master, for signing in and for the links in notices
    #[arg(long, env = "BERTH_PUBLIC_URL", value_name = "URL")]
    pub public_url: Option<String>,
    /// Encrypts users' secrets. Of several, with commas between, the later ones only decrypt.
    ///
    /// Give each key 32 or more random characters. The cipher is AES-256-GCM. Without a key, `berth secret set` is
    /// refused. The Helm chart and `berth dev` make one.
    #[arg(long, env = "BERTH_SECRETS_KEY", hide_env_values = true, value_name = "KEY")]
    pub secrets_key: Option<String>,
    /// In place of oidc.client_secret
    #[arg(long, env = "BERTH_OIDC_CLIENT_SECRET", hide_env_values = true, value_name = "SECRET")]
    #[serde(skip)]
    oidc_client_secret: Option<String>,
    /// In place of smtp.password
    #[arg(long, env = "BERTH_SMTP_PASSWORD", hide_env_values = true, value_name = "PASSWORD")]
    #[serde(skip)]
    smtp_password: Option<String>,
    /// The format of the master's own log. Default: text
    #[arg(long, env = "BERTH_LOG_FORMAT")]
    pub log_format: Option<LogFormat>,
    /// Further clusters, beside the master's own.
    #[arg(skip)]
    #[serde(default)]
    pub clusters: Vec<ClusterSettings>,
    /// The most that the master takes of each thing.
    #[arg(skip)]
    #[serde(default)]
    pub limits: Limits,
    /// How long each thing is kept.
    #[arg(skip)]
    #[serde(default)]
    pub retention: Retention,
    /// Single sign-on.
    #[arg(skip)]
    pub oidc: Option<Oidc>,
    /// The server through which users get mail.
    #[arg(skip)]
    pub smtp: Option<Smtp>,
    /// The hosts to which users may have their notices sent, such as `*.slack.com`. A mail address is matched by its
    /// domain. A URL is matched by its host, and by its port if that is not the usual one. Berth does not check that a
    /// mail address is the user's own.
    #[arg(skip)]
    #[serde(default)]
    pub notice_hosts: Vec<String>,
    /// Users without a team are in the team `default`. If this is true, each of them sees the files, logs and metrics
    /// of only their own work. Users whom an admin has put in `default` by name always see all of that team's work.
    /// Default: true, unless the database is older than this setting.
    #[arg(skip)]
    pub private_without_team: Option<Flag>,
    /// Pools that are applied at each start, which undoes any change made to them since. Other pools are left alone.
    #[arg(skip)]
    #[serde(default)]
    pub pools: Vec<PoolSpec>,
}

impl Config {
    pub fn over_file(self, path: Option<&Path>) -> Result<Self> {
        // The line at fault is not quoted, since it may hold a password.
        let read = |path: &Path| document::parse(&Source::read(path)?.text).with_context(|| path.display().to_string());
        let file: Self = path.map(read).transpose()?.unwrap_or_default();
        let config = Self {
            database_url: self.database_url.or(file.database_url),
            kubeconfig: self.kubeconfig.or(file.kubeconfig),
            listen: self.listen.or(file.listen),
            pod_url: self.pod_url.or(file.pod_url),
            agent_image: self.agent_image.or(file.agent_image),
            pod_listen: self.pod_listen.or(file.pod_listen),
            tls_certificate: self.tls_certificate.or(file.tls_certificate),
            tls_key: self.tls_key.or(file.tls_key),
            data_dir: self.data_dir.or(file.data_dir),
            admin_token: self.admin_token.or(file.admin_token),
            log_format: self.log_format.or(file.log_format),
            public_url: self.public_url.or(file.public_url),
            secrets_key: self.secrets_key.or(file.secrets_key),
            oidc: file.oidc.map(|oidc| Oidc { client_secret: self.oidc_client_secret.or(oidc.client_secret), ..oidc }),
            smtp: file.smtp.map(|smtp| Smtp { password: self.smtp_password.or(smtp.password), ..smtp }),
            ..file
        };
        ensure!(
            config.tls_certificate.is_some() == config.tls_key.is_some(),
            "tls_certificate and tls_key go together; set both"
        );
        // All of it is checked before a migration shuts the earlier version out.
        config.settings()?.check()?;
        config.admin_token.as_deref().map_or(Ok(()), berth_master::check_admin_token)?;
        for (index, pool) in config.pools.iter().enumerate() {
            let has_cluster = pool.cluster.is_own() || config.clusters.iter().any(|known| known.name == pool.cluster);
            ensure!(has_cluster, "pools[{index}].cluster: `clusters` has no `{}`; add it there", pool.cluster);
            pool.check()
                .and_then(|()| PoolTemplate::new(pool.clone()))
                .map_err(|invalid| invalid.within(&format!("pools[{index}]")))?;
        }
        Ok(config)
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            pod_url: self.pod_url.clone(),
            agent_image: self.agent_image.clone(),
            agent: super::agent::PROGRAM,
            clusters: self.clusters.clone(),
            limits: self.limits.clone(),
            retention: self.retention,
            oidc: self.oidc.clone(),
            public_url: self.public_url.as_ref().map(|url| url.trim_end_matches('/').to_owned()),
            keyring: self.secrets_key.as_deref().map(Keyring::new).transpose()?.unwrap_or_default(),
            smtp: self.smtp.clone(),
            notice_hosts: self.notice_hosts.clone(),
            private_without_team: self.private_without_team.map(|flag| flag.0),
        })
    }

    pub fn tls(&self) -> Result<Option<Tls>> {
        self.tls_certificate
            .clone()
            .zip(self.tls_key.clone())
            .map(|(certificate, key)| Tls::load(certificate, key))
            .transpose()
    }

    pub fn data_dir(&self) -> Result<PathBuf> {
        self.data_dir.clone().map_or_else(|| endpoint::home().map(|home| home.join("master")), Ok)
    }
}
