//! What the pod's GPUs are doing, from `nvidia-smi`.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::Duration;

const QUERY: [&str; 2] = ["--query-gpu=utilization.gpu,memory.used,mig.mode.current", "--format=csv,noheader,nounits"];
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_ANSWER_BYTES: u64 = 16 * 1024;
const MEBIBYTE: f64 = 1024.0 * 1024.0;

/// A figure is None unless every GPU has given it.
#[derive(Debug, Default, PartialEq)]
pub struct GpuUse {
    pub mean_percent: Option<f64>,
    pub busiest_percent: Option<f64>,
    pub total_bytes: Option<f64>,
}

#[derive(Default)]
pub struct Gpus {
    /// A query that has not answered in time. With a broken driver it may never, and cannot be killed.
    overdue: Option<Receiver<String>>,
}

impl Gpus {
    pub fn sample(&mut self) -> GpuUse {
        if self.overdue.as_ref().is_some_and(|answer| answer.try_recv() == Err(TryRecvError::Empty)) {
            return GpuUse::default();
        }
        let (sender, answer) = mpsc::sync_channel(1);
        let _ = thread::Builder::new().spawn(move || sender.send(ask().unwrap_or_default()));
        let text = answer.recv_timeout(PATIENCE);
        self.overdue = text.is_err().then_some(answer);
        parse(&text.unwrap_or_default())
    }
}

fn ask() -> Option<String> {
    let mut command = Command::new("nvidia-smi");
    command.args(QUERY).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    // The agent's main thread reaps it, as it does every child.
    let output = command.spawn().ok()?.stdout?;
    std::io::read_to_string(output.take(MAX_ANSWER_BYTES)).ok()
}

fn parse(answer: &str) -> GpuUse {
    let gpus: Vec<Vec<&str>> = answer.trim().lines().map(|line| line.split(',').map(str::trim).collect()).collect();
    let figures = |column: usize| -> Option<Vec<f64>> {
        let figure = |gpu: &Vec<&str>| match gpu[..] {
            // Under MIG the figures are the whole card's, of which the pod has only a part.
            [_, _, "Enabled"] => None,
            [_, _, _] => gpu[column].parse::<u32>().ok().map(f64::from),
            _ => None,
        };
        if gpus.is_empty() { None } else { gpus.iter().map(figure).collect() }
    };
    GpuUse {
        mean_percent: figures(0).map(|percents| percents.iter().sum::<f64>() / gpus.len() as f64),
        busiest_percent: figures(0).map(|percents| percents.into_iter().fold(0.0, f64::max)),
        total_bytes: figures(1).map(|mebibytes| mebibytes.iter().sum::<f64>() * MEBIBYTE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_any_gpu_lacks_is_missing() {
        for (answer, percent, mebibytes) in [
            ("87, 30210, Disabled\n", Some(87.0), Some(30210.0)),
            ("0, 0, [N/A]\n", Some(0.0), Some(0.0)),
            ("100, 1000, [N/A]\n50, 24, [N/A]\n", Some(75.0), Some(1024.0)),
            ("[N/A], 512, [N/A]\n", None, Some(512.0)),
            ("[Not Supported], 512, [N/A]\n90, 512, [N/A]\n", None, Some(1024.0)),
            ("[N/A], [Insufficient Permissions], Enabled\n", None, None),
            ("[N/A], 36537, Enabled\n", None, None),
            ("90, 512, Disabled\n[GPU requires reset], [Unknown Error], Disabled\n", None, None),
            ("Failed to initialize NVML: Driver/library version mismatch\n", None, None),
            ("No devices were found\n", None, None),
            ("", None, None),
        ] {
            let seen = parse(answer);
            assert_eq!(
                (seen.mean_percent, seen.total_bytes),
                (percent, mebibytes.map(|count| count * MEBIBYTE)),
                "{answer}"
            );
            assert_eq!(seen.busiest_percent.is_some(), percent.is_some(), "{answer}");
        }
        assert_eq!(parse("0, 1, Disabled\n30, 1, Disabled\n0, 1, Disabled\n").busiest_percent, Some(30.0));
    }
}
