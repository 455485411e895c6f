//! A master with a real OIDC issuer, a real mail server and TLS in front, all of which `campus.mjs` runs.

use std::path::PathBuf;
use std::process::Stdio;

use berth_local::{free_port, node_with};
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use super::{Master, World, until};

const PACKAGES: [&str; 2] = ["oidc-provider@8.8.1", "smtp-server@3.21.7"];

pub struct Campus {
    pub master: Master,
    /// The master's public address.
    pub url: String,
    pub certificate: PathBuf,
    issuer: String,
    _servers: Child,
}

impl Campus {
    /// The group `ml-vision` is the team `vision`, and `ml-speech` is `speech`. `config` is added to the master's.
    pub async fn start(world: &'static World, config: &str) -> Self {
        let (node, modules) = node_with(&PACKAGES).await.unwrap();
        let [issuer_port, mail_port, tls_port] = [(); 3].map(|()| free_port().unwrap());
        let (issuer, url) = (format!("http://127.0.0.1:{issuer_port}"), format!("https://localhost:{tls_port}"));
        let teams = json!({"ml-vision": "vision", "ml-speech": "speech"});
        let oidc =
            json!({"issuer": issuer, "client_id": "berth", "client_secret": "the-clients-secret", "teams": teams});
        let smtp = json!({
            "host": "127.0.0.1", "port": mail_port, "security": "none", "from": "Berth <berth@example.com>",
            "username": "berth", "password": "mail-password",
        });
        let master =
            Master::start(world, None, &format!("public_url: {url}\noidc: {oidc}\nsmtp: {smtp}\n{config}")).await;

        let dir = world.folder();
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        std::fs::write(dir.join("tls.crt"), made.cert.pem()).unwrap();
        std::fs::write(dir.join("campus.mjs"), include_str!("campus.mjs")).unwrap();
        std::os::unix::fs::symlink(modules, dir.join("node_modules")).unwrap();
        let settings = json!({
            "issuerPort": issuer_port, "mailPort": mail_port, "tlsPort": tls_port, "masterUrl": master.api.url,
            "key": made.signing_key.serialize_pem(), "cert": made.cert.pem(),
        });
        let mut command = Command::new(node);
        command.arg(dir.join("campus.mjs")).arg(settings.to_string()).kill_on_drop(true);
        let servers = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        until(async || tokio::net::TcpStream::connect(("127.0.0.1", tls_port)).await.is_ok(), |is_up| *is_up).await;
        Self { master, url, certificate: dir.join("tls.crt"), issuer, _servers: servers }
    }

    /// Without a group, the issuer has no such account.
    pub async fn set_account(&self, name: &str, group: Option<&str>) {
        self.control(&[("account", Some(name)), ("group", group)]).await;
    }

    /// Each has `to` and `text`.
    pub async fn mails(&self) -> Vec<Value> {
        self.control(&[]).await
    }

    async fn control(&self, query: &[(&str, Option<&str>)]) -> Vec<Value> {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        http.get(format!("{}/control", self.issuer)).query(query).send().await.unwrap().json().await.unwrap()
    }
}
