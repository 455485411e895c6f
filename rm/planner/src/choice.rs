//! Which of a task's pools it can still run in.

use berth_model::{PoolSpec, TaskSpec};

use crate::lifecycle::Status;

/// The task as it would be in one of its pools.
pub struct Choice {
    pub spec: TaskSpec,
    /// Why it cannot run there, as a sentence.
    pub ruled_out: Option<String>,
    /// It would not find its checkpoints or its inputs there.
    pub lacks_folders: bool,
}

/// `sources` are the pools of the other work whose folders the task mounts.
pub fn choices<'a>(
    spec: &TaskSpec,
    status: &Status,
    sources: &[String],
    find_pool: impl Fn(&str) -> Option<&'a PoolSpec>,
) -> Vec<Choice> {
    let has_volume = |pool: &&PoolSpec| pool.checkpoint_volume.is_some();
    let own_folder = find_pool(&spec.pool).filter(has_volume).filter(|_| status.started_at.is_some());
    let sources: Vec<&PoolSpec> = sources.iter().filter_map(|name| find_pool(name)).filter(has_volume).collect();
    let why_not = |there: &TaskSpec| {
        let Some(pool) = find_pool(&there.pool) else { return Some("The pool has been deleted.".to_owned()) };
        let is_apart = |other: &&PoolSpec| !pool.shares_folders(&spec.team, other, &spec.team);
        if status.live_allocation().is_some() && there.pool != spec.pool {
            Some(format!("It has a Job in the pool {}.", spec.pool))
        } else if let Some(other) = own_folder.filter(is_apart) {
            Some(format!("Its checkpoint folder is on the volume of the pool {}, which this one lacks.", other.name))
        } else if let Some(other) = sources.iter().copied().find(is_apart) {
            Some(format!("It uses a folder on the volume of the pool {}, which this one lacks.", other.name))
        } else if there.check_offers(pool).is_err() {
            Some("The pool no longer offers its team all that it uses.".to_owned())
        } else if status.time_left(there).is_some_and(|left| left.is_zero()) {
            Some("It has already run for longer than its time limit here.".to_owned())
        } else {
            None
        }
    };
    let lacks_folders = |there: &TaskSpec| {
        let shares = |other: &PoolSpec| {
            find_pool(&there.pool).is_some_and(|it| it.shares_folders(&spec.team, other, &spec.team))
        };
        !own_folder.iter().chain(&sources).all(|other| shares(other))
    };
    spec.in_each_pool()
        .map(|spec| Choice { ruled_out: why_not(&spec), lacks_folders: lacks_folders(&spec), spec })
        .collect()
}

/// Whether the folders that the task mounts are on volumes that none of its pools has together.
pub fn are_sources_apart<'a>(
    spec: &TaskSpec,
    sources: &[String],
    find_pool: impl Fn(&str) -> Option<&'a PoolSpec>,
) -> bool {
    let sources: Vec<&PoolSpec> = sources.iter().filter_map(|name| find_pool(name)).collect();
    let has_all = |pool: &PoolSpec| sources.iter().all(|source| pool.shares_folders(&spec.team, source, &spec.team));
    sources.len() > 1 && !spec.pools().iter().filter_map(|name| find_pool(name)).any(has_all)
}

#[cfg(test)]
mod tests {
    use berth_model::{Submitter, document};
    use jiff::Timestamp;

    use super::*;

    const POOLS: [&str; 6] = [
        "{name: a, checkpoint_volume: {persistentVolumeClaim: {claimName: c}}}",
        "{name: same, checkpoint_volume: {persistentVolumeClaim: {claimName: c}}}",
        "{name: east, cluster: east, checkpoint_volume: {persistentVolumeClaim: {claimName: c}}}",
        "{name: nfs, checkpoint_volume: {nfs: {server: one, path: /}}, checkpoint_store: s}",
        "{name: nfs-east, cluster: east, checkpoint_volume: {nfs: {server: two, path: /}}, checkpoint_store: s}",
        "{name: bare}",
    ];

    #[test]
    fn a_task_stays_with_its_folders() {
        let pools: [PoolSpec; 6] = POOLS.map(|file| document::parse(file).unwrap());
        let find_pool = |name: &str| pools.iter().find(|pool| pool.name == name);
        let resolve = |pool| {
            let file = document::parse("{run: x, image: i}").unwrap();
            TaskSpec::resolve(file, pool, &Submitter { teams: &[], is_admin: true }).unwrap()
        };
        let mut spec = TaskSpec::in_any_of(pools.iter().map(resolve).collect()).unwrap();
        for (ran_in, sources, expected) in [
            (None, "", "a same east nfs nfs-east bare"),
            (Some("a"), "", "a same"),
            (Some("east"), "", "east"),
            (Some("nfs"), "", "nfs nfs-east"),
            (Some("bare"), "", "a same east nfs nfs-east bare"),
            (None, "same", "a same"),
            (None, "nfs-east nfs", "nfs nfs-east"),
            (None, "a east", ""),
        ] {
            spec.move_to(ran_in.unwrap_or("a"));
            let status = Status { started_at: ran_in.map(|_| Timestamp::UNIX_EPOCH), ..Status::default() };
            let sources: Vec<String> = sources.split_whitespace().map(str::to_owned).collect();
            let open = choices(&spec, &status, &sources, find_pool).into_iter().filter(|it| it.ruled_out.is_none());
            assert_eq!(open.map(|it| it.spec.pool).collect::<Vec<_>>().join(" "), expected, "{ran_in:?} {sources:?}");
            assert_eq!(are_sources_apart(&spec, &sources, find_pool), expected.is_empty());
        }
    }
}
