//! The end-to-end tests: one binary, one Postgres and one cluster, with the real `berth` program.

mod access;
mod accounts;
mod agent;
mod api;
mod arrays;
mod backends;
mod bad_nodes;
mod bad_pools;
mod chart;
mod clusters;
mod command_line;
mod dashboard;
mod databases;
mod dependencies;
mod dev;
mod distributed;
mod doctor;
mod evidence;
mod experiments;
mod faults;
mod files;
mod finding;
mod folders;
mod followers;
mod harness;
mod kueue;
mod launch;
mod leaders;
mod limits;
mod logs;
mod notifications;
mod outcomes;
mod own_notices;
mod owners;
mod pipelines;
mod reach;
mod recordings;
mod removal;
mod restarts;
mod results;
mod sbatch;
mod scheduling;
mod secrets;
mod set_ups;
mod sharing;
mod spine;
mod stored_data;
mod transfers;
mod updates;
mod usage;
mod walkthroughs;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use self::harness::{Needs, World, clearing_up};

/// The tests mostly wait, so more of them run at once than there are cores.
const THREADS: usize = 5;

fn main() -> ExitCode {
    #[expect(deprecated, reason = "kube, sqlx and reqwest all look for the process's default provider")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut arguments = Arguments::from_args();
    arguments.test_threads.get_or_insert(THREADS);
    let root = berth_local::acquire_root();
    let skips_containers = root.is_err() && !std::env::var("CI").is_ok_and(|value| value == "true");
    if let (Err(why), true, false) = (&root, skips_containers, arguments.list) {
        eprintln!("The tests marked `ignored` below are skipped: {why}.");
    }
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let modules = [
        faults::TESTS,
        walkthroughs::TESTS,
        clusters::TESTS,
        kueue::TESTS,
        backends::TESTS,
        bad_nodes::TESTS,
        chart::TESTS,
        stored_data::TESTS,
        experiments::TESTS,
        outcomes::TESTS,
        bad_pools::TESTS,
        set_ups::TESTS,
        leaders::TESTS,
        databases::TESTS,
        distributed::TESTS,
        sbatch::TESTS,
        launch::TESTS,
        restarts::TESTS,
        reach::TESTS,
        files::TESTS,
        transfers::TESTS,
        evidence::TESTS,
        results::TESTS,
        updates::TESTS,
        pipelines::TESTS,
        arrays::TESTS,
        dependencies::TESTS,
        accounts::TESTS,
        removal::TESTS,
        secrets::TESTS,
        own_notices::TESTS,
        sharing::TESTS,
        spine::TESTS,
        agent::TESTS,
        followers::TESTS,
        logs::TESTS,
        scheduling::TESTS,
        api::TESTS,
        access::TESTS,
        owners::TESTS,
        folders::TESTS,
        finding::TESTS,
        limits::TESTS,
        doctor::TESTS,
        usage::TESTS,
        notifications::TESTS,
        dashboard::TESTS,
        command_line::TESTS,
        dev::TESTS,
        recordings::TESTS,
    ];
    // Several filters may be given, with commas between.
    let filters = arguments.filter.take_if(|filter| filter.contains(',')).unwrap_or_default();
    let is_chosen = |test: &&harness::Test| filters.split(',').any(|filter| test.name.contains(filter));
    let trials = modules.into_iter().flatten().filter(is_chosen).map(|test| {
        let (handle, has_root) = (runtime.handle().clone(), root.is_ok());
        let run = move || {
            assert!(has_root || test.needs == Needs::ControlPlane, "this test needs containers, and so root");
            let world = handle.block_on(World::shared(has_root));
            handle.block_on(clearing_up(world, async { (test.run)(world).await }));
            Ok(())
        };
        let is_skipped = match test.needs {
            Needs::ControlPlane => false,
            Needs::Containers => skips_containers,
            Needs::LargeImage => true,
            Needs::Recording => std::env::var_os("BERTH_RECORD").is_none(),
        };
        Trial::test(test.name.trim_start_matches("end_to_end::"), run).with_ignored_flag(is_skipped)
    });
    let conclusion = libtest_mimic::run(&arguments, trials.collect());
    runtime.block_on(World::stop());
    conclusion.exit_code()
}
