//! Nodes, and taking them out of service.

use std::sync::Arc;

use berth_model::api::{Node, NodeState, Page};
use berth_model::{ClusterName, Invalid, names};
use berth_planner::scheduler::NodeControl;

use super::actor::Actor;
use super::audit::{Act, Audit};
use super::patience::await_leader;
use crate::signals::Signals;
use crate::store::{ReportKind, Store};
use crate::{Error, Paging, Result};

const MAX_REASON_CHARS: usize = 500;

pub struct Nodes {
    pub(crate) store: Store,
    pub(crate) signals: Arc<Signals>,
    pub(crate) audit: Audit,
}

impl Nodes {
    pub async fn list_nodes(&self, actor: &Actor, pool: Option<&str>, paging: &Paging<String>) -> Result<Page<Node>> {
        actor.user()?;
        let nodes = self.store.node_reports(pool, paging.cursor.as_deref().unwrap_or_default(), paging.fetch()).await?;
        Ok(paging.page(nodes, |node| node.name.clone()))
    }

    pub async fn node(&self, actor: &Actor, name: &str) -> Result<Node> {
        actor.user()?;
        let node = self.store.reports(ReportKind::Node, &[name.to_owned()]).await?.remove(name);
        node.ok_or_else(|| Error::NotFound(format!("there is no node `{name}`; `berth node list` shows them")))
    }

    /// `state` is Disabled or Draining. None enables the node, and lifts a quarantine.
    pub async fn control_node(
        &self,
        actor: &Actor,
        name: &str,
        state: Option<NodeState>,
        reason: Option<String>,
    ) -> Result<Node> {
        let action = match state {
            Some(NodeState::Draining) => "node.drain",
            Some(_) => "node.disable",
            None => "node.enable",
        };
        let act = Act::new(action, name).with(reason.as_deref().unwrap_or_default());
        self.audit.as_admin(actor, act, self.set_node_state(actor, name, state, reason)).await
    }

    async fn set_node_state(
        &self,
        actor: &Actor,
        name: &str,
        state: Option<NodeState>,
        reason: Option<String>,
    ) -> Result<Node> {
        let admin = &actor.admin()?.name;
        let is_plain = |text: &String| names::is_one_line(text, MAX_REASON_CHARS);
        Invalid::unless(reason.iter().all(is_plain), "reason", || {
            format!("must be one line of at most {MAX_REASON_CHARS} characters")
        })?;
        match self.node(actor, name).await {
            Err(Error::NotFound(_)) if state.is_none() && self.store.has_node_control(name).await? => {
                return self.enable_absent_node(name).await;
            }
            found => drop(found?),
        }
        let message = reason.or_else(|| Some(format!("Set by {admin}."))).filter(|_| state.is_some());
        let control = state.map(|state| NodeControl { state, message: message.clone(), until: None });
        self.store.set_node_control(name, control.as_ref()).await?;
        self.signals.wake_leader();
        await_leader(
            || self.node(actor, name),
            |node| node.message == message && state.is_none_or(|it| it == node.state),
        )
        .await
    }

    /// A control outlasts its node, since a machine under repair may join again under its name.
    async fn enable_absent_node(&self, name: &str) -> Result<Node> {
        self.store.set_node_control(name, None).await?;
        self.signals.wake_leader();
        Ok(Node {
            name: name.to_owned(),
            cluster: ClusterName::of_node(name),
            state: NodeState::NotReady,
            message: Some("It is not in the cluster, and takes work if it joins again.".to_owned()),
            pools: Vec::new(),
            topology: Default::default(),
            capacity: Default::default(),
            used: Default::default(),
            holders: Vec::new(),
            quarantined_until: None,
        })
    }
}
