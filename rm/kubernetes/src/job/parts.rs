//! The parts into which a back end divides a task's pods. Each has one template.

use berth_model::{PodSet, TaskSpec};

pub struct Part<'a> {
    pub pods: PodSet<'a>,
    /// What the back end calls it.
    pub name: String,
    /// A pod's host name is this and its index within the part.
    pub host_prefix: String,
}

/// A task's parts, for one attempt.
pub struct Layout<'a> {
    pub parts: Vec<Part<'a>>,
    /// It is one plain Job, whose index is the rank.
    pub is_plain: bool,
}

impl<'a> Layout<'a> {
    /// A part for each role. Its name is the role's, where that suits a host name.
    pub fn by_role(spec: &'a TaskSpec, host_prefix: impl Fn(&str) -> String) -> Self {
        let names = spec.all_roles().into_iter().enumerate().map(|(index, role)| part_name(index, role.name));
        let part = |(pods, name): (PodSet<'a>, String)| Part { pods, host_prefix: host_prefix(&name), name };
        Self { parts: spec.pods_by_role().into_iter().zip(names).map(part).collect(), is_plain: false }
    }
}

fn part_name(index: usize, role: String) -> String {
    const LONGEST: usize = 20;
    // With a hyphen, two roles could give the same host name.
    let is_plain = role.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    let suits = is_plain && role.len() <= LONGEST && role.starts_with(char::is_alphabetic) && !role.starts_with("role");
    if suits { role } else { format!("role{index}") }
}
