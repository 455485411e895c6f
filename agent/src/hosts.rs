//! The names of a task's pods.

use std::fs;
use std::net::IpAddr;
use std::process::Command;
use std::sync::LazyLock;

use crate::environment;

pub const HOST_FILE: &str = "/berth/bin/hostfile";
/// Linux starts no program with a variable above 128 KiB.
const LONGEST_LIST: usize = 100_000;

/// Pods that share a template.
struct Part {
    host_prefix: String,
    size: u32,
    slots: u32,
}

/// In the order of their ranks. A lone pod has none.
static PARTS: LazyLock<Vec<Part>> = LazyLock::new(|| {
    let read = |text: &str| {
        let mut words = text.split(' ');
        Some(Part {
            host_prefix: words.next()?.to_owned(),
            size: words.next()?.parse().ok()?,
            slots: words.next()?.parse().ok()?,
        })
    };
    environment::text("BERTH_PARTS").unwrap_or_default().split(',').filter_map(read).collect()
});

/// With the rank's index in it.
fn part_of(mut rank: u32) -> Option<(&'static Part, u32)> {
    for part in PARTS.iter() {
        match rank.checked_sub(part.size) {
            Some(beyond) => rank = beyond,
            None => return Some((part, rank)),
        }
    }
    None
}

/// What the pod calls itself, unless it is on its node's network.
pub fn short_name(rank: u32) -> String {
    part_of(rank).map_or("localhost".to_owned(), |(part, index)| format!("{}{index}", part.host_prefix))
}

/// The name that the cluster's DNS knows.
pub fn name(rank: u32) -> String {
    let job = environment::text("BERTH_JOB").filter(|_| environment::has_peers());
    job.map_or("localhost".to_owned(), |job| format!("{}.{job}", short_name(rank)))
}

/// Takes either name, or the rank itself.
pub fn rank_of(host: &str) -> Option<u32> {
    let first_label = host.split('.').next()?;
    if host == "localhost" || host == "127.0.0.1" {
        return Some(environment::rank());
    }
    (0..environment::replicas()).find(|rank| first_label == short_name(*rank) || host.parse() == Ok(*rank))
}

/// Writes the host file. `roles` are the names and sizes, in the order of their ranks.
pub fn variables(roles: &[(&str, u32)]) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    let mut ranks = 0..;
    for (role, size) in roles {
        let names: Vec<String> = ranks.by_ref().take(*size as usize).map(name).collect();
        let role = role.to_uppercase().replace(['-', '.'], "_");
        variables.push((format!("BERTH_HOSTS_{role}"), names.join(",")));
    }
    variables.retain(|(_, list)| list.len() <= LONGEST_LIST);
    let of_lone_pod = environment::number("BERTH_SLOTS").or(environment::number("PET_NPROC_PER_NODE")).unwrap_or(1);
    let slots = |rank| part_of(rank).map_or(of_lone_pod, |(part, _)| part.slots);
    let lines: String =
        (0..environment::replicas()).map(|rank| format!("{} slots={}\n", name(rank), slots(rank))).collect();
    if fs::write(HOST_FILE, lines).is_ok() {
        variables.push(("BERTH_HOSTFILE".to_owned(), HOST_FILE.to_owned()));
    }
    variables
}

/// busybox's nslookup does not try the search domains for a name with a dot.
pub fn with_domain(host: &str) -> String {
    let resolver = fs::read_to_string("/etc/resolv.conf").unwrap_or_default();
    let mut domains = resolver.lines().filter_map(|line| line.strip_prefix("search")).flat_map(str::split_whitespace);
    format!("{host}.{}", domains.find(|domain| domain.contains(".svc.")).unwrap_or_default())
}

/// A static glibc cannot be relied on to resolve names, so `busybox` does it.
pub fn look_up(busybox: &str, full_name: &str) -> Option<IpAddr> {
    // Its exit code is no guide, since it fails for a name that has only one kind of address.
    let answer = Command::new(busybox).args(["nslookup", full_name]).output().ok()?;
    let answer = String::from_utf8_lossy(&answer.stdout);
    let (_, after_server) = answer.split_once("\nName:")?;
    after_server.split_whitespace().find_map(|word| word.parse().ok())
}
