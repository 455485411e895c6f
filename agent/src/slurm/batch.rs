//! A script's working folder, its variables and the files for its output.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use berth_slurm::{SCRIPT_VARIABLES, Warning, file_name};
use rustix::process::Pid;

use crate::environment::{self, WORKDIR};
use crate::launch::{Children, Ending, OWN_FAILURE_CODE};
use crate::merge::{Source, merge};
use crate::{hosts, pipes};

const SCRIPT_FILE: &str = "/berth/bin/slurm_script";
/// Many sites give this, and scripts empty it. Unset, its name would stand for the root folder.
const SCRATCH_FOLDER: &str = "/berth/bin/scratch";

pub struct Batch {
    pub warning: Option<Warning>,
    /// None if each pod works in its own copy of the upload.
    shared_folder: Option<PathBuf>,
}

impl Batch {
    /// None unless the task is a Slurm script.
    pub fn of_this_task() -> Option<Self> {
        environment::text("BERTH_SLURM")?;
        let is_sealed = environment::text("BERTH_SEALED").is_some();
        let shared_folder = environment::text("BERTH_CHECKPOINT_DIR").filter(|_| !is_sealed).map(PathBuf::from);
        Some(Self { warning: environment::number("BERTH_SLURM_SIGNAL"), shared_folder })
    }

    /// Comes before the ranks meet. Returns the variables that only the pod knows.
    pub fn prepare_pod(&self) -> io::Result<Vec<(String, String)>> {
        if let Some(folder) = self.shared_folder.as_ref().filter(|_| environment::rank() == 0) {
            unpack_once(folder).map_err(|error| {
                io::Error::other(format!("the upload cannot be put in the checkpoint folder: {error}"))
            })?;
        }
        let restarts = environment::number::<u32>("BERTH_RUN").unwrap_or(1).saturating_sub(1);
        let has_own_gpu_list = environment::text("CUDA_VISIBLE_DEVICES").is_some();
        fs::create_dir_all(SCRATCH_FOLDER)?;
        let values = [
            ("SLURM_TMPDIR", Some(SCRATCH_FOLDER.to_owned())),
            ("SLURMD_NODENAME", Some(hosts::short_name(environment::rank()))),
            ("SLURM_RESTART_COUNT", (restarts > 0).then(|| restarts.to_string())),
            ("SLURM_JOB_END_TIME", environment::text("BERTH_DEADLINE")),
            ("CUDA_VISIBLE_DEVICES", environment::text("SLURM_JOB_GPUS").filter(|_| !has_own_gpu_list)),
        ];
        Ok(values.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())
    }

    /// Returns the variables that tell of the folder.
    pub fn enter_folder(&self) -> io::Result<[(String, String); 2]> {
        self.shared_folder.iter().try_for_each(std::env::set_current_dir)?;
        let here = || std::env::current_dir().map(|folder| folder.display().to_string());
        let submit_folder = here()?;
        if let Some(folder) = environment::text("BERTH_SLURM_CHDIR")
            && let Err(error) = std::env::set_current_dir(&folder)
        {
            println!("[berth: --chdir: cannot enter {folder} ({error}), so the script starts in {submit_folder}]");
        }
        Ok([("SLURM_SUBMIT_DIR".to_owned(), submit_folder), ("PWD".to_owned(), here()?)])
    }

    /// Returns its path. The kernel then follows its `#!` line.
    pub fn save_script(&self, script: &str) -> io::Result<OsString> {
        fs::write(SCRIPT_FILE, script)?;
        fs::set_permissions(SCRIPT_FILE, Permissions::from_mode(0o755))?;
        Ok(SCRIPT_FILE.into())
    }

    /// Its output goes to the log, and also to the files that it names.
    pub fn start(&self, mut command: Command, children: &Children) -> io::Result<(Pid, Ending)> {
        command.envs(SCRIPT_VARIABLES);
        let output_pattern = environment::text("BERTH_SLURM_OUTPUT");
        let error_pattern = environment::text("BERTH_SLURM_ERROR");
        let has_ended = Arc::new(AtomicBool::new(false));
        let mut copiers = Vec::new();
        let mut copied_to = |pattern: &str| {
            let mut file = open_output(pattern, &SCRIPT_VARIABLES.map(|(name, value)| (name, value.to_owned())));
            let (pipe, end) = io::pipe()?;
            let has_ended = Arc::clone(&has_ended);
            let copy = move |bytes: &[u8]| {
                let _ = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
                if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(bytes)) {
                    println!(
                        "[berth: output goes only to the log from here on, since its file takes no more: {error}]"
                    );
                    file = None;
                }
            };
            copiers.push(thread::Builder::new().spawn(move || pipes::pass_on(pipe, &has_ended, copy))?);
            io::Result::Ok(end)
        };
        if let Some(end) = output_pattern.as_deref().map(&mut copied_to).transpose()? {
            command.stderr(end.try_clone()?).stdout(end);
        }
        if let Some(pattern) = error_pattern.filter(|pattern| Some(pattern) != output_pattern.as_ref()) {
            command.stderr(copied_to(&pattern)?);
        }
        let (id, exit) = children.start(command)?;
        let ending = move || {
            let code = exit.recv().unwrap_or(OWN_FAILURE_CODE);
            has_ended.store(true, Ordering::Relaxed);
            copiers.into_iter().for_each(|copier| drop(copier.join()));
            code
        };
        Ok((id, Box::new(ending)))
    }
}

/// A later run must not bring back what the script has deleted. A later task in the folder has another upload.
fn unpack_once(folder: &Path) -> io::Result<()> {
    let Some(upload) = environment::text("BERTH_SLURM_UPLOAD") else { return Ok(()) };
    let mark = folder.join(".berth-upload");
    if fs::read_to_string(&mark).is_ok_and(|unpacked| unpacked == upload) {
        return Ok(());
    }
    merge(Path::new(WORKDIR), folder, Source::Upload)?;
    fs::write(mark, upload)
}

/// None, after a word in the log, if it cannot be written. `own` are the variables of the task whose file it is.
pub fn open_output(pattern: &str, own: &[(&str, String)]) -> Option<File> {
    let variable = |name: &str| {
        let of_task = own.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone());
        of_task.or_else(|| environment::text(name)).or((name == "SLURMD_NODENAME").then(|| hosts::short_name(0)))
    };
    let path = PathBuf::from(file_name::fill(pattern, variable));
    let open = || {
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        OpenOptions::new().create(true).append(true).open(&path)
    };
    open()
        .inspect_err(|error| eprintln!("[berth: output goes only to the log, and not to {}: {error}]", path.display()))
        .ok()
}
