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
//! With `launch: leader`, the command is [`launch`], which starts the user's.
//!
//! `run` never talks to the master. All that it has to say goes into the log or the termination message.

mod cgroup;
mod environment;
mod gpus;
mod hosts;
mod launch;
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
mod secrets;
mod slurm;
mod stacks;
mod stop;
mod tools;
mod torchrun;

fn main() {
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let program = words.next().unwrap_or_default();
    let arguments: Vec<String> = words.collect();
    let name = program.rsplit('/').next().unwrap_or_default();
    std::process::exit(tools::run(name, &arguments).unwrap_or_else(|| run_verb(&arguments)));
}

fn run_verb(arguments: &[String]) -> i32 {
    match arguments.split_first() {
        Some((verb, [])) if verb == "prepare" => prepare::main(),
        Some((verb, roles)) if verb == "run" => run::main(roles),
        Some((verb, command)) if verb == "launch" => launch::main(command),
        Some((verb, [])) if verb == "stacks" => requests::print_stacks(),
        Some((verb, [name])) if verb == "signal" => requests::send_signal(name),
        _ => {
            eprintln!("berth-agent runs inside a task's pod, where the master starts it");
            2
        }
    }
}
