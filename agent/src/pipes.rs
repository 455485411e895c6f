//! Reading from pipes without waiting for ever.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub const READ_BYTES: usize = 32 * 1024;
const LARGEST_PIPE_BYTES: usize = 1 << 20;
/// Lets a filter such as tee pass on what it holds.
const LAST_OUTPUT_PATIENCE: Duration = Duration::from_millis(200);

/// Whether the pipe became ready as `wanted` within `patience`. A signal ends the wait early.
pub fn becomes_ready(pipe: impl AsFd, wanted: PollFlags, patience: Duration) -> bool {
    let limit = Timespec::try_from(patience).unwrap_or_default();
    poll(&mut [PollFd::new(&pipe, wanted)], Some(&limit)) == Ok(1)
}

/// Passes on a command's output until its end. What it leaves in the background then writes to the pod's log.
pub fn pass_on(mut pipe: PipeReader, has_ended: &AtomicBool, mut take: impl FnMut(&[u8])) {
    let mut buffer = vec![0; READ_BYTES];
    let mut reads_since_end = 0;
    while reads_since_end <= LARGEST_PIPE_BYTES / READ_BYTES {
        let had_ended = has_ended.load(Ordering::Relaxed);
        if !becomes_ready(&pipe, PollFlags::IN, LAST_OUTPUT_PATIENCE) {
            if had_ended {
                break;
            }
            continue;
        }
        let Ok(length @ 1..) = pipe.read(&mut buffer) else { return };
        take(&buffer[..length]);
        reads_since_end += usize::from(had_ended);
    }
    let _ = thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut io::stdout()));
}
