//! A private Postgres and Kubernetes, for `berth dev` and the tests.
//!
//! ```text
//! the user's processes, on loopback          root, in namespaces of their own
//! ┌──────────────────────────────┐ tunnels ┌─────────────────────────────────┐
//! │ Postgres, etcd, API server,  │◀───────▶│ hub: a bridge and CoreDNS       │
//! │ controller manager, scheduler│         │  └─ nodes: containerd, kubelet  │
//! └──────────────────────────────┘         └─────────────────────────────────┘
//! ```
//!
//! Every process holds a pipe to the one that started it and ends when that pipe closes, so
//! nothing outlives its owner, even one killed with SIGKILL.

mod cluster;
mod control_plane;
mod fake_nodes;
pub mod image;
mod layout;
mod nodes;
mod packages;
mod pki;
mod postgres;
mod process;
pub mod programs;

pub use cluster::Cluster;
pub use fake_nodes::{FakeNode, FakeRun};
pub use layout::{ClusterOptions, GPU_RESOURCE, HUB_ADDRESS, PROXY_PORT, RACK_LABEL};
pub use nodes::{acquire_root, run_node_host};
pub use packages::{conda_prefix, debian_root, node_with};
pub use postgres::Postgres;
pub use process::{free_port, private_dir, write_private};
