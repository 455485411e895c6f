//! The agent: a static program that runs one rank's command in its pod.
//!
//! ```text
//! init container:  prepare ──▶ /berth/bin, the workdir, rank 0's name
//!
//! task container:  run ──▶ command ──▶ relay ── screen ──▶ log (standard output)
//!                   │         ▲                              ▲
//!                   └─ stop ──┘                   sampler ───┘
//! ```
//!
//! `run` never talks to the master. All that it has to say goes into the log or the termination message.

mod cgroup;
mod environment;
mod gpus;
mod leftovers;
mod log;
mod merge;
mod outputs;
mod pipes;
mod prepare;
mod processes;
mod relay;
mod requests;
mod role;
mod run;
mod sampler;
mod screen;
mod stacks;
mod stop;
mod torchrun;

fn main() {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let code = match arguments.split_first() {
        Some((verb, [])) if verb == "prepare" => prepare::main(),
        Some((verb, roles)) if verb == "run" => run::main(roles),
        Some((verb, [])) if verb == "stacks" => requests::print_stacks(),
        Some((verb, [name])) if verb == "signal" => requests::send_signal(name),
        _ => {
            eprintln!("berth-agent runs inside a task's pod, where the master starts it");
            2
        }
    };
    std::process::exit(code);
}
