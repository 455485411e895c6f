//! `berth-agent stacks` and `signal NAME`, which the master runs in the container beside `run`.

use rustix::process::Signal;
use signal_hook::low_level::signal_name;

use crate::processes::{self, Process};
use crate::stacks;

pub fn print_stacks() -> i32 {
    answer(stacks::of(&commands_processes()))
}

pub fn send_signal(name: &str) -> i32 {
    answer(deliver(name, &commands_processes()))
}

fn answer(outcome: Result<String, String>) -> i32 {
    let (Ok(text) | Err(text)) = &outcome;
    println!("{text}");
    i32::from(outcome.is_err())
}

/// The running agent need not be the pod's first process, so it is found by its program.
fn commands_processes() -> Vec<Process> {
    let all = processes::all();
    let Some(agent) = all.iter().find(|process| process.is_agent_doing("run")) else { return Vec::new() };
    processes::below(agent.id, all.clone())
}

fn deliver(name: &str, processes: &[Process]) -> Result<String, String> {
    let full_name = format!("SIG{name}");
    let number = (1..32).find(|number| signal_name(*number) == Some(&full_name));
    let signal = number.and_then(Signal::from_named_raw).ok_or(format!("there is no signal {name}"))?;
    let receivers = receivers(signal, processes);
    if receivers.is_empty() {
        return Err("its command has ended".to_owned());
    }
    receivers.iter().for_each(|process| process.signal(signal));
    let names: Vec<String> = receivers.iter().take(10).map(|it| format!("{} ({})", it.name, it.id)).collect();
    let more = if receivers.len() > names.len() { " and more" } else { "" };
    Ok(format!("sent {full_name} to {}{more}", names.join(", ")))
}

/// The topmost programs that handle the signal, so that neither their shell nor their helpers die of it.
/// Failing those, the topmost shells that trap it. If nothing handles it, it is meant for all.
pub fn receivers(signal: Signal, processes: &[Process]) -> Vec<&Process> {
    // Each pod is signalled by itself, so `srun` and its like are not to pass it on.
    let of_user = processes.iter().filter(|process| !process.is_agent());
    let catchers = of_user.clone().filter(|process| process.catches(signal.as_raw()));
    let (shells, programs): (Vec<&Process>, Vec<&Process>) = catchers.partition(|process| process.is_shell());
    let chosen = if programs.is_empty() { shells } else { programs };
    // What SIGSTOP has stopped must all go on.
    if chosen.is_empty() || signal == Signal::CONT {
        return of_user.collect();
    }
    let parent_of = |process: &&Process| processes.iter().find(|other| Some(other.id) == process.parent);
    let is_topmost = |process: &&Process| {
        let mut ancestors = std::iter::successors(parent_of(process), parent_of);
        !ancestors.any(|ancestor| chosen.iter().any(|other| other.id == ancestor.id))
    };
    chosen.iter().copied().filter(is_topmost).collect()
}
