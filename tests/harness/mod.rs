//! What the tests share: a Postgres, and a cluster with three real nodes.
//!
//! The tests run five at a time, each in its own namespace and pool, against the real `berth` program. A module lists
//! its tests in `tests!`, and marks each with what it needs:
//!
//! - `ControlPlane` always runs.
//! - `Containers` needs root. Without it the test shows as ignored, but fails under `CI=true`.
//! - `LargeImage` runs only with `--ignored`.
//! - `Recording` runs only with `BERTH_RECORD` set.

mod api;
mod browser;
mod campus;
mod further;
mod leftovers;
mod master;
mod mock;
mod proxy;
mod terminal;
mod wire;
mod world;

use std::fmt::Debug;
use std::pin::Pin;
use std::time::{Duration, Instant};

pub use serde_json::{Value, json};

pub use self::api::{Api, Pool, Task};
pub use self::browser::Browser;
pub use self::campus::Campus;
pub use self::further::Further;
pub use self::leftovers::clearing_up;
pub use self::master::{ADMIN_TOKEN, BERTH, Master, SECRETS_KEY, berth, signal};
pub use self::mock::{Mock, Received};
pub use self::proxy::{Fault, Proxy};
pub use self::terminal::Terminal;
pub use self::wire::Wire;
pub use self::world::World;

pub const TORCH_IMAGE: &str = "berth.local/torch:2";
pub const TORCH_PACKAGES: [&str; 5] =
    ["python=3.12.15", "bash=5.2.37", "pytorch-cpu=2.13.0", "numpy", "pytorch-lightning"];
pub const RAY_IMAGE: &str = "berth.local/ray:1";
pub const RAY_PACKAGES: [&str; 3] = ["python=3.12.15", "bash=5.2.37", "ray-core"];
pub const MPI_IMAGE: &str = "berth.local/mpi:1";
pub const MPI_PACKAGES: [&str; 4] = ["python=3.12.15", "bash=5.2.37", "openmpi=5", "mpi4py"];

/// Only a test that is going to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    ControlPlane,
    Containers,
    /// Run only with `--ignored`.
    LargeImage,
    /// Run only with `BERTH_RECORD` set. It needs containers too.
    Recording,
}

pub struct Test {
    pub name: &'static str,
    pub needs: Needs,
    pub run: fn(&'static World) -> Pin<Box<dyn Future<Output = ()>>>,
}

/// Declares a module's tests, each marked with what it needs.
macro_rules! tests {
    ($($needs:ident: $name:ident,)+) => {
        pub const TESTS: &[$crate::harness::Test] = &[$($crate::harness::Test {
            name: concat!(module_path!(), "::", stringify!($name)),
            needs: $crate::harness::Needs::$needs,
            run: |world| Box::pin($name(world)),
        }),+];
    };
}
pub(crate) use tests;

/// Looks until what it sees is as wanted, and returns that.
pub async fn until<T: Debug>(mut look: impl AsyncFnMut() -> T, is_wanted: impl Fn(&T) -> bool) -> T {
    let began = Instant::now();
    loop {
        let seen = look().await;
        if is_wanted(&seen) {
            return seen;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting; last saw {seen:?}");
        // Looks cost the processor time that the awaited thing needs, so they grow rarer.
        tokio::time::sleep((began.elapsed() / 8).clamp(Duration::from_millis(150), Duration::from_millis(600))).await;
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// One field of each item.
pub fn each(items: &Value, field: &str) -> Value {
    items.as_array().unwrap_or_else(|| panic!("{items} is no list")).iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
pub fn assert_has(whole: impl AsRef<str>, part: &str) {
    assert!(whole.as_ref().contains(part), "{part:?} is not in {:?}", whole.as_ref());
}

/// The most memory that the process has held, in bytes.
pub fn peak_memory(pid: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
}

pub fn repository() -> &'static std::path::Path {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
