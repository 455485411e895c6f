//! etcd, the API server, the controller manager and the scheduler. None of them needs root.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use k8s_openapi::api::core::v1::ServiceAccount;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Api, Client, Config};
use serde_json::json;
use tokio::process::Command;

use crate::layout::{EGRESS_SOCKET, HUB_ADDRESS};
use crate::pki::Pki;
use crate::process::{Service, free_port, write_private};
use crate::programs::{self, Program};

pub struct ControlPlane {
    /// The controller manager, the scheduler, the API server and etcd: the order in which they stop.
    services: [Service; 4],
    etcd_url: String,
    pub port: u16,
    pub kubeconfig: PathBuf,
    pub client: Client,
}

impl ControlPlane {
    /// Without `watch_nodes`, a node stays Ready though nothing renews its lease.
    pub async fn start(dir: &Path, pki: &Pki, watch_nodes: bool) -> Result<Self> {
        let (etcd, etcd_url) = start_etcd(dir, pki).await?;
        let port = free_port()?;
        let kubeconfig = dir.join("kubeconfig");
        pki.write_kubeconfig(&kubeconfig, &format!("https://127.0.0.1:{port}"), &pki.admin_token)?;
        let client = connect(&kubeconfig).await?;

        let api_server = start_api_server(dir, pki, port, &etcd_url, &client).await?;
        let accounts = Api::<ServiceAccount>::namespaced(client.clone(), "default");

        let scheduler = controller(&programs::SCHEDULER, &kubeconfig).await?;
        let scheduler = Service::start("kube-scheduler", scheduler, dir).await?;
        let mut manager = controller(&programs::CONTROLLER_MANAGER, &kubeconfig).await?;
        manager.arg("--root-ca-file").arg(&pki.ca).arg("--flex-volume-plugin-dir").arg(dir.join("volume-plugins"));
        // With the key, it fills in the Secrets that ask for an account's token.
        manager.arg("--service-account-private-key-file").arg(&pki.service_account_key);
        manager.arg(if watch_nodes {
            "--node-monitor-grace-period=25s"
        } else {
            "--controllers=*,-node-lifecycle-controller"
        });
        let mut manager = Service::start("kube-controller-manager", manager, dir).await?;
        // No pod can be made before its namespace has this account.
        manager.wait_until(async || accounts.get("default").await.is_ok()).await?;
        Ok(Self { services: [manager, scheduler, api_server, etcd], etcd_url, port, kubeconfig, client })
    }

    pub async fn restart_api_server(&mut self, dir: &Path, pki: &Pki) -> Result<()> {
        let [_, _, api_server, _] = &mut self.services;
        api_server.end().await;
        *api_server = start_api_server(dir, pki, self.port, &self.etcd_url, &self.client).await?;
        Ok(())
    }

    pub async fn stop(self) {
        for service in self.services {
            service.stop().await;
        }
    }
}

async fn connect(kubeconfig: &Path) -> Result<Client> {
    let file = Kubeconfig::read_from(kubeconfig)?;
    let mut config = Config::from_custom_kubeconfig(file, &KubeConfigOptions::default()).await?;
    config.proxy_url = None;
    config.default_retry = false;
    config.read_timeout = Some(Duration::from_secs(300));
    Ok(Client::try_from(config)?)
}

async fn start_etcd(dir: &Path, pki: &Pki) -> Result<(Service, String)> {
    let port = free_port()?;
    let (url, peer_url) = (format!("https://127.0.0.1:{port}"), format!("https://127.0.0.1:{}", free_port()?));
    let mut command = Service::command("TERM");
    command.arg(programs::ETCD.locate().await?).arg("--data-dir").arg(dir.join("etcd"));
    command.args(["--listen-client-urls", &url, "--advertise-client-urls", &url, "--listen-peer-urls", &peer_url]);
    for side in ["--", "--peer-"] {
        command.arg(format!("{side}client-cert-auth")).arg(format!("{side}trusted-ca-file")).arg(&pki.ca);
        command.arg(format!("{side}cert-file")).arg(&pki.certificate).arg(format!("{side}key-file")).arg(&pki.key);
    }
    let mut etcd = Service::start("etcd", command, dir).await?;
    etcd.wait_until(async || tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok()).await?;
    Ok((etcd, url))
}

async fn start_api_server(dir: &Path, pki: &Pki, port: u16, etcd_url: &str, client: &Client) -> Result<Service> {
    // The nodes' addresses exist only in their own network, which this socket leads to.
    let egress = json!({
        "apiVersion": "apiserver.k8s.io/v1beta1",
        "kind": "EgressSelectorConfiguration",
        "egressSelections": [{
            "name": "cluster",
            "connection": {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": EGRESS_SOCKET}}},
        }],
    });
    write_private(&dir.join("egress.json"), egress.to_string())?;
    // Its state is all in etcd, and a graceful stop would wait for every open watch.
    let mut command = Service::command("KILL");
    command.arg(programs::API_SERVER.locate().await?).current_dir(dir).args([
        &format!("--secure-port={port}"),
        &format!("--etcd-servers={etcd_url}"),
        &format!("--advertise-address={HUB_ADDRESS}"),
        "--bind-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--service-account-issuer=https://kubernetes.default.svc",
        "--authorization-mode=RBAC",
        "--disable-admission-plugins=TaintNodesByCondition",
        "--kubelet-preferred-address-types=InternalIP",
        "--egress-selector-config-file=egress.json",
    ]);
    for (flag, file) in [
        ("--etcd-cafile", &pki.ca),
        ("--etcd-certfile", &pki.certificate),
        ("--etcd-keyfile", &pki.key),
        ("--tls-cert-file", &pki.certificate),
        ("--tls-private-key-file", &pki.key),
        ("--kubelet-client-certificate", &pki.certificate),
        ("--kubelet-client-key", &pki.key),
        ("--service-account-key-file", &pki.service_account_public_key),
        ("--service-account-signing-key-file", &pki.service_account_key),
        ("--token-auth-file", &pki.token_file),
    ] {
        command.arg(flag).arg(file);
    }
    let mut service = Service::start("kube-apiserver", command, dir).await?;
    let ready = async || match http::Request::get("/readyz").body(Vec::new()) {
        Ok(request) => client.request_text(request).await.is_ok(),
        Err(_) => false,
    };
    service.wait_until(ready).await?;
    Ok(service)
}

async fn controller(program: &Program, kubeconfig: &Path) -> Result<Command> {
    let mut command = Service::command("KILL");
    command.arg(program.locate().await?).arg("--kubeconfig").arg(kubeconfig);
    command.args(["--leader-elect=false", "--secure-port=0", "--kube-api-qps=2000", "--kube-api-burst=4000"]);
    Ok(command)
}
