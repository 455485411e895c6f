//! What the running steps use. Each `srun` keeps a file locked, so its claims end with it, however it ends.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use berth_slurm::Claim;

const FOLDER: &str = "/berth/bin/steps";
/// Holds the next step's number.
const COUNTER: &str = "/berth/bin/next-step";

/// Only one `srun` has it at a time.
pub struct Ledger {
    _lock: File,
    pub next_id: u32,
}

impl Ledger {
    pub fn open() -> io::Result<Self> {
        fs::create_dir_all(FOLDER)?;
        let lock = File::open(FOLDER)?;
        lock.lock()?;
        let next_id = fs::read_to_string(COUNTER).ok().and_then(|text| text.parse().ok()).unwrap_or(0);
        Ok(Self { _lock: lock, next_id })
    }

    pub fn claims(&self) -> io::Result<Vec<Claim>> {
        let mut claims = Vec::new();
        for entry in fs::read_dir(FOLDER)? {
            let path = entry?.path();
            if File::open(&path)?.try_lock_shared().is_ok() {
                fs::remove_file(&path)?;
            } else {
                claims.extend(fs::read_to_string(&path)?.lines().filter_map(read_claim));
            }
        }
        Ok(claims)
    }

    /// The claims hold for as long as the file is open.
    pub fn enter(self, claims: &[Claim]) -> io::Result<File> {
        fs::write(COUNTER, self.next_id.wrapping_add(1).to_string())?;
        let mut file = File::create(Path::new(FOLDER).join(self.next_id.to_string()))?;
        file.lock()?;
        for Claim { rank, cpus, gpus } in claims {
            let gpus: String = gpus.iter().map(|gpu| format!(" {gpu}")).collect();
            writeln!(file, "{rank} {cpus}{gpus}")?;
        }
        Ok(file)
    }
}

fn read_claim(line: &str) -> Option<Claim> {
    let mut numbers = line.split(' ').filter_map(|number| number.parse().ok());
    Some(Claim { rank: numbers.next()?, cpus: numbers.next()?, gpus: numbers.collect() })
}

pub fn has_running_steps() -> bool {
    let steps = fs::read_dir(FOLDER).into_iter().flatten().flatten();
    // The lock is shared, so that this look is not taken for a step.
    steps.filter_map(|step| File::open(step.path()).ok()).any(|file| file.try_lock_shared().is_err())
}
