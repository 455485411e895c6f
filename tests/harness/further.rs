//! A further cluster named `east`, which a master reaches over a wire that can be cut.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Master, Pool, Wire, World};

pub struct Further {
    pub world: &'static World,
    pub wire: Wire,
    pub kubeconfig: PathBuf,
}

impl Further {
    pub async fn of(world: &'static World) -> Self {
        let wire = Wire::to(&format!("https://127.0.0.1:{}", world.cluster().await.api_port())).await;
        let further = Self { world, wire, kubeconfig: world.folder().join("kubeconfig") };
        further.use_token(&world.master_token).await;
        further
    }

    pub async fn use_token(&self, token: &str) {
        let port = reqwest::Url::parse(&self.wire.url).unwrap().port().unwrap();
        self.world.cluster().await.write_kubeconfig(&self.kubeconfig, port, token).unwrap();
    }

    /// A line for the master's configuration.
    pub fn config(&self) -> String {
        format!("clusters: {}", json!([{"name": "east", "kubeconfig": self.kubeconfig}]))
    }

    /// On its nodes that have this value of the label `test/nodes`.
    pub async fn pool(&self, master: &Master, nodes: &str, settings: Value) -> Pool {
        master.pool_in(self.world, nodes, json!({"cluster": "east"}), settings).await
    }

    /// On new fake nodes, whose names are those of `twin`'s.
    pub async fn twin_of(&self, master: &Master, twin: &Pool, nodes: u32, settings: Value) -> Pool {
        self.world.add_fake_nodes(&twin.nodes, nodes).await;
        let pool = self.pool(master, &twin.nodes, settings).await;
        pool.status_when(|status| status["ready_nodes"] == nodes).await;
        pool
    }
}
