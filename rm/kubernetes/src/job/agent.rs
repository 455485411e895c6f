//! How a task's pods get the agent, and the commands that start it.

use berth_model::{Command, TaskSpec};

use super::installation::Installation;
use super::template::{PoolTemplate, lacks_user};
use crate::names::INSTALLED_AGENT;

const FETCH_AGENT: &str = include_str!("fetch_agent.sh");
const WITHOUT_AGENT: &str = include_str!("without_agent.sh");

#[derive(Clone, Copy, PartialEq)]
pub enum AgentSource<'a> {
    Image(&'a str),
    /// The pool's helper image fetches it.
    Master,
    Nowhere,
}

impl<'a> AgentSource<'a> {
    pub fn of(installation: &'a Installation, pool: &PoolTemplate) -> Self {
        // A busybox image runs as root unless the pod names a user.
        let helper_can_run = !pool.pod.spec.as_ref().is_some_and(lacks_user);
        match &installation.agent_image {
            Some(image) => Self::Image(image),
            None if installation.serves_agent && installation.pod_url.is_some() && helper_can_run => Self::Master,
            None => Self::Nowhere,
        }
    }

    /// For the pool's health.
    pub fn problem(self) -> Option<String> {
        let problem = "Its pods cannot get the agent, so they show no progress bars or resource use, lack \
                       berth.report, and send SIGTERM to all their processes at once; set the master's agent_image.";
        (self == Self::Nowhere).then(|| problem.to_owned())
    }

    /// Without the agent, a lone script needs nothing but its image's shell.
    pub(super) fn needs_helper(self, spec: &TaskSpec) -> bool {
        let has_argv = || spec.all_roles().iter().any(|role| matches!(role.run, Command::Argv(_)));
        let has_secrets = spec.own_secrets().next().is_some();
        self != Self::Nowhere
            || has_secrets
            || spec.size() > 1
            || spec.workdir.is_some()
            || !spec.launch.is_all()
            || has_argv()
    }

    pub(super) fn helper_command(self) -> Vec<String> {
        match self {
            Self::Image(_) => vec!["berth-agent".to_owned(), "prepare".to_owned()],
            Self::Master | Self::Nowhere => [in_shell(FETCH_AGENT), vec![compact(WITHOUT_AGENT)]].concat(),
        }
    }

    pub(super) fn main_command(self, spec: &TaskSpec) -> Vec<String> {
        if self.needs_helper(spec) { vec![INSTALLED_AGENT.to_owned()] } else { in_shell(WITHOUT_AGENT) }
    }
}

fn in_shell(script: &str) -> Vec<String> {
    vec!["/bin/sh".to_owned(), "-c".to_owned(), compact(script), "berth".to_owned()]
}

/// Without comments and indentation, since every pod carries a copy.
fn compact(script: &str) -> String {
    let lines: Vec<&str> = script.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect();
    lines.join("\n")
}

/// `agent/src/role.rs` reads these. The user's text is only ever a whole argument, so nothing needs quoting.
pub(super) fn main_arguments(spec: &TaskSpec) -> Vec<String> {
    let mut arguments = vec!["run".to_owned()];
    for role in spec.all_roles() {
        let command = spec.started_through(INSTALLED_AGENT, &role.run).after_setup(spec.setup.as_deref());
        let kind = if matches!(command, Command::Script(_)) { "script" } else { "argv" };
        let mut words: Vec<String> = role.env.iter().map(|(name, value)| format!("{name}={value}")).collect();
        words.push(kind.to_owned());
        words.extend_from_slice(command.words());
        let standing = if spec.is_target(&role.name) { "target" } else { "other" };
        arguments.extend([role.name, role.replicas.0.to_string(), standing.to_owned(), words.len().to_string()]);
        arguments.extend(words);
    }
    arguments
}
