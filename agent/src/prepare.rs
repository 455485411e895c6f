//! `berth-agent prepare`: the init container. It brings the agent, a shell and the Python helpers, fetches the
//! task's folder, and waits for rank 0's name.
//!
//! Its image has a busybox, for the shell. That also does the fetching and unpacking, which keeps the agent
//! small.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::SIGTERM;

use crate::environment::{self, KEY_FILE, PYTHON_FOLDER, SECRETS_FILE, STACK_FILE, TOOLS, WORKDIR};
use crate::hosts;

const BUSYBOX: &str = "/bin/busybox";
const ARCHIVE: &str = "/berth/bin/workdir";
/// The master fills this file once rank 0 has ended, whose name then never resolves.
const RANK_0_ENDED: &str = "/berth/pod/rank-0-ended";
const PYTHON_FILES: [(&str, &str); 3] = [
    ("sitecustomize.py", include_str!("../python/sitecustomize.py")),
    ("berth.py", include_str!("../python/berth.py")),
    ("helpers/berth.py", include_str!("../../sdk/python/src/berth/_task.py")),
];
const GZIP_START: [u8; 2] = [0x1f, 0x8b];
/// The limit on one download doubles from the first to the last of these, for a slow link.
const FIRST_DOWNLOAD_SECONDS: u32 = 60;
const LONGEST_DOWNLOAD_SECONDS: u32 = 3600;
const DOWNLOAD_PAUSE: Duration = Duration::from_secs(2);
const LOOKUP_PAUSE: Duration = Duration::from_millis(300);

/// A sentence for the task's message.
type Failure = String;

pub fn main() -> i32 {
    // As a container's first process it would otherwise ignore the signal.
    let _ = signal_hook::flag::register_conditional_shutdown(SIGTERM, 143, Arc::new(AtomicBool::new(true)));
    let Err(failure) = prepare() else { return 0 };
    eprintln!("{failure}");
    environment::leave_termination_message(&failure);
    1
}

fn prepare() -> Result<(), Failure> {
    let deadline = Instant::now() + Duration::from_secs(environment::number("BERTH_PATIENCE").unwrap_or(0));
    if !Path::new(BUSYBOX).exists() {
        return Err(format!("the agent's image must hold a static {BUSYBOX}"));
    }
    install_tools().map_err(|error| format!("the agent could not be copied to {TOOLS}: {error}"))?;
    if let Some(id) = environment::text("BERTH_WORKDIR") {
        fetch_workdir(&id, deadline)?;
        unpack_workdir().map_err(|why| format!("its workdir could not be unpacked: {why}"))?;
    }
    if let Some(task) = environment::text("BERTH_KEY_OF") {
        fetch_for_task("key", &format!("{task}/launch-key"), KEY_FILE, deadline)?;
    }
    if let Some(task) = environment::text("BERTH_SECRETS_OF") {
        fetch_for_task("secrets", &format!("{task}/secrets"), SECRETS_FILE, deadline)?;
    }
    if environment::has_peers() {
        await_rank_0(deadline)?;
    }
    Ok(())
}

/// The task's image may run as any other user, so everybody may read them.
fn install_tools() -> io::Result<()> {
    let tools = Path::new(TOOLS);
    for (source, name) in [(std::env::current_exe()?, "berth-agent"), (BUSYBOX.into(), "busybox")] {
        // An agent that was fetched from the master runs from there already.
        if source != tools.join(name) {
            fs::copy(source, tools.join(name))?;
        }
    }
    if !tools.join("sh").exists() {
        symlink("busybox", tools.join("sh"))?;
    }
    let python = Path::new(PYTHON_FOLDER);
    for folder in [python, &python.join("helpers")] {
        fs::create_dir_all(folder)?;
        fs::set_permissions(folder, Permissions::from_mode(0o755))?;
    }
    for (name, source) in PYTHON_FILES {
        fs::write(python.join(name), source)?;
        fs::set_permissions(python.join(name), Permissions::from_mode(0o644))?;
    }
    File::create(STACK_FILE)?.set_permissions(Permissions::from_mode(0o666))
}

/// Runs an applet, and returns what it prints.
fn busybox(words: &[&str]) -> Result<String, Failure> {
    let output = Command::new(BUSYBOX).args(words).output().map_err(|error| error.to_string())?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(complaint.lines().last().map_or(output.status.to_string(), str::to_owned))
}

fn retry_until(
    deadline: Instant,
    pause: Duration,
    mut step: impl FnMut() -> Result<(), Failure>,
) -> Result<(), Failure> {
    loop {
        match step() {
            Err(_) if Instant::now() < deadline => thread::sleep(pause),
            outcome => return outcome,
        }
    }
}

fn fetch_workdir(id: &str, deadline: Instant) -> Result<(), Failure> {
    let master = environment::text("BERTH_URL").unwrap_or_default();
    let mut seconds = FIRST_DOWNLOAD_SECONDS;
    let fetched = retry_until(deadline, DOWNLOAD_PAUSE, || {
        let outcome = download(&master, id, seconds);
        seconds = LONGEST_DOWNLOAD_SECONDS.min(2 * seconds);
        outcome
    });
    fetched.map_err(|why| {
        format!("its workdir could not be fetched from {master} ({why}); an admin should check the master's pod_url")
    })
}

fn fetch_for_task(what: &str, path: &str, file: &str, deadline: Instant) -> Result<(), Failure> {
    let master = environment::text("BERTH_URL").unwrap_or_default();
    let url = format!("{master}/api/v1/tasks/{path}");
    retry_until(deadline, DOWNLOAD_PAUSE, || get(&url, file, FIRST_DOWNLOAD_SECONDS)).map_err(|why| {
        format!("its {what} could not be fetched from {master} ({why}); an admin should check the master's pod_url")
    })?;
    fs::set_permissions(file, Permissions::from_mode(0o644)).map_err(|error| error.to_string())
}

fn get(url: &str, file: &str, seconds: u32) -> Result<(), Failure> {
    // Read for each try, since the kubelet renews it.
    let token_file = environment::text("BERTH_TOKEN_FILE").unwrap_or_default();
    let token = fs::read_to_string(token_file).map_err(|error| format!("the pod has no token: {error}"))?;
    let header = format!("Authorization: Bearer {}", token.trim());
    // Not wget's own -T, which crashes Debian's static busybox.
    let limit = ["timeout", &seconds.to_string(), BUSYBOX];
    let wget = ["wget", "-q", "-Y", "off", "-O", file, "--header", &header, url];
    busybox(&[&limit[..], &wget].concat()).map(drop)
}

fn download(master: &str, id: &str, seconds: u32) -> Result<(), Failure> {
    get(&format!("{master}/api/v1/workdirs/{id}"), ARCHIVE, seconds)?;
    let sum = busybox(&["sha256sum", ARCHIVE])?;
    let is_whole = sum.split(' ').next() == id.strip_prefix("sha256:");
    if is_whole { Ok(()) } else { Err("what came has another hash".to_owned()) }
}

fn unpack_workdir() -> Result<(), Failure> {
    let mut start = [0; 2];
    File::open(ARCHIVE).and_then(|mut file| file.read_exact(&mut start)).map_err(|error| error.to_string())?;
    busybox(&["mkdir", "-p", WORKDIR])?;
    busybox(&["tar", if start == GZIP_START { "-xzof" } else { "-xof" }, ARCHIVE, "-C", WORKDIR])?;
    // The task's image may run as another user.
    busybox(&["chmod", "-R", "a+rwX", WORKDIR])?;
    fs::remove_file(ARCHIVE).map_err(|error| error.to_string())
}

fn await_rank_0(deadline: Instant) -> Result<(), Failure> {
    let host = environment::text("MASTER_ADDR").unwrap_or_default();
    let name = hosts::with_domain(&host);
    retry_until(deadline, LOOKUP_PAUSE, || {
        let resolves = hosts::look_up(BUSYBOX, &name).is_some();
        let has_ended = fs::metadata(RANK_0_ENDED).is_ok_and(|note| note.len() > 0);
        if resolves || has_ended {
            return Ok(());
        }
        Err(format!("rank 0's name, {name}, never resolved; an admin should check the cluster's DNS"))
    })
}
