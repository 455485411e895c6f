//! The `berth` program: the master, the local cluster and the client.

mod chart;
mod client;
mod exit;
mod live;
mod output;
mod schema;
mod server;
mod simulate;
mod verbs;

use std::path::PathBuf;
use std::process::ExitCode;

use crate::exit::OTHER_FAILURE;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::client::Client;
use self::output::Output;

/// A resource manager for machine-learning work on Kubernetes.
#[derive(Parser)]
#[command(name = "berth", version)]
struct Cli {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    #[command(flatten)]
    Client(ClientVerb),
    /// Sign in to a master, and remember it.
    ///
    /// With single sign-on, it shows a code and opens a page on which you approve it. You have 15 minutes, and can open
    /// that page on any machine. Approve only a code from your own terminal, since whoever ran that `berth login` then
    /// acts as you.
    ///
    /// Without single sign-on, it asks for a token, which an admin makes. You can always give a token on standard input
    /// instead.
    Login(verbs::login::Args),
    /// Forget what `login` saved, and end its session
    Logout,
    /// Print a Slurm script, or one of Determined's experiment files, as a Berth file.
    ///
    /// A file is taken for Determined's if it has `entrypoint` and `searcher`, and no `run`. Add `workdir: .` to the
    /// result to upload your code.
    ///
    /// `entrypoint` becomes `run`. `name`, `hyperparameters` and `searcher` stay, and ASHA gets `rounding: determined`.
    /// Its `max_length` becomes `max_time` and `time_metric`. `labels`, `workspace` and `project` become labels, and
    /// `reproducibility.experiment_seed` becomes the searcher's `seed`. Of `environment`, it reads `image` and
    /// `environment_variables`. Of `resources`, it reads `slots_per_trial` (default 1), `max_slots`, `priority`,
    /// `resource_pool` and `shm_size`, where a bare number is bytes.
    ///
    /// If a trial's slots do not fit on the pool's largest node, they are split evenly over as few pods as possible.
    /// With 8 GPUs to a node, 16 slots become 2 pods of 8, 12 become 2 of 6, and 11 become 11 of 1.
    /// `is_single_node: true` keeps them in one pod.
    Convert(verbs::convert::Args),
    /// Replay a trace or a pool's history through the scheduler.
    ///
    /// It prints utilisation, waits, turnaround and preemptions. The pool must have `scheduler: berth`. Simulated tasks
    /// start without delay. A preempted one uses its whole grace period, and later goes on where it stopped.
    Simulate(simulate::Args),
    /// Run the master.
    ///
    /// It needs Kubernetes and Postgres, and migrates the database at each start. A flag wins over a variable, and a
    /// variable over the file.
    ///
    /// Its log goes to standard error. `BERTH_LOG` takes a `tracing` filter, and the default is
    /// `warn,berth=info,kube=off,sqlx=error`. `BERTH_LOG=warn,berth=debug` adds each request and each change of a task.
    Serve(server::serve::Args),
    /// Check the database, the permissions, the pools and the pods' way back, with the flags of `serve`.
    ///
    /// Give it the same settings as `serve`. With none, it examines a running `berth dev`. It says how to fix each
    /// fault, and exits with 1 if it finds any.
    ///
    /// It checks the database, the leader, the TLS files, the OIDC issuer, the `secrets_key`, and the master's rights
    /// in each cluster. It then runs a trial task of two ranks in each namespace of each pool, for up to 90 s. That
    /// task tests DNS, the way to `pod_url` and the checkpoint volume.
    Doctor(server::serve::Args),
    /// Run Postgres, a Kubernetes cluster and the master on this machine
    Dev(server::dev::Args),
    /// Print the JSON Schema of a kind of file, for an editor.
    ///
    /// Editors that use yaml-language-server can then complete and check the file. Save the schema with
    /// `berth schema task > task.schema.json`, and begin the file with the line
    /// `# yaml-language-server: $schema=task.schema.json`. Berth's repository has copies in `docs/schemas`.
    Schema { kind: schema::Kind },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Write the agent's program to a file, for an image
    #[command(hide = true)]
    WriteAgent { file: PathBuf },
    /// The part of `berth dev` that needs root
    #[command(hide = true)]
    NodeHost { plan: PathBuf },
}

#[derive(Subcommand)]
enum ClientVerb {
    /// Submit a task, an experiment, an array or a pipeline, and follow it.
    ///
    /// Ctrl-C detaches, and the work goes on.
    ///
    /// Flags win over the file. A flag such as `--memory` changes only the task's value, so for a role use
    /// `--set roles.1.resources.memory=8Gi`. In a pipeline, flags are defaults for each step.
    ///
    /// If you upload a folder from a git repository, the task records the commit, the branch, and whether there were
    /// uncommitted changes. `berth show` prints them.
    ///
    /// It warns if the upload holds a `.env` file, since your whole team can read it. It also warns if `.gitignore`
    /// leaves out a folder such as `data`, or if git cannot say which ignored files it tracks.
    Run(Box<verbs::run::Args>),
    /// Submit a Slurm script with the current folder.
    ///
    /// It reads `#SBATCH` lines by Slurm's rules, and flags win over them. It does not read `SBATCH_*` variables. It
    /// also takes `--parsable`, `--wait`, `--wrap` and `--test-only`. Options that cannot change the result, such as
    /// `--qos`, get a note.
    ///
    /// These are refused: `--hold`, `--deadline`, `--input`, `--uid`, `--gid`, `--bb`, `--nodefile`, `--export-file`,
    /// `--tres-per-task`, `--container` and `--container-mounts`. So are jobs of several parts, and generic resources
    /// other than GPUs and scratch space. The only dependencies that it takes are `afterok`, `afterany`, `afternotok`
    /// and `singleton`.
    Sbatch(verbs::sbatch::Args),
    /// Submit work again with the same code, or run again what failed of it.
    ///
    /// Anyone in the work's team can rerun it, with the flags of `run`. The stored file has the pool's defaults filled
    /// in, and `--set KEY=null` takes a field out again. If the upload has expired, give `--workdir` again.
    ///
    /// An experiment runs again with the same seed. A trial runs again as an experiment of one trial, and an element as
    /// an array of one.
    Rerun(Box<verbs::rerun::Args>),
    /// Run a command in a task's live pod.
    ///
    /// The command runs in the task's container. `berth` exits with its code, or with 125 if it could not be run or the
    /// connection broke.
    ///
    /// It has the task's variables, but not those of a role or of your own secrets. It also lacks what the agent sets:
    /// `OMP_NUM_THREADS`, `BERTH_DEADLINE`, the list of hosts and the addition to `PYTHONPATH`. `BERTH_THREADS` has the
    /// number of threads. The same holds for `berth run -it`.
    ///
    /// A client that stops answering for 5 minutes is cut off. As with `kubectl exec`, the command may go on after its
    /// client has gone.
    Exec(verbs::exec::Args),
    /// Reach a port of a task's live pod on this machine.
    ///
    /// It listens on 127.0.0.1 and serves up to 128 connections at once, until the task ends. A restart of the task
    /// breaks only the connections that are open. Have your server listen on the pod's loopback, which keeps other pods
    /// out.
    ///
    /// Kubernetes cannot pass on a half-closed connection. So once a client has finished sending, its connection closes
    /// after 5 s without an answer.
    PortForward(verbs::forward::Args),
    /// List, fetch or send the files of a checkpoint folder.
    ///
    /// It skips a file that has the same size and time on both sides. It does not compare contents, and it never
    /// deletes. A copy survives a lost connection. If you stop it, the same command picks up a large file, one above
    /// 256 KiB, where it broke off. Until then, the part lies beside its target under a name that starts with
    /// `.berth-`.
    ///
    /// A fetched file appears only when it is whole, with the original's mode less your umask. If a large file changes
    /// during the download, it is fetched up to twice more before a warning. If one file fails, the rest are still
    /// fetched.
    ///
    /// Sending follows links on your machine and reads no ignore files. It fails if a file changes meanwhile. Several
    /// small files are unpacked in place, so a running task may see one half written. A large file, or one that is sent
    /// alone, appears only when it is whole. A small file that is sent alone is never skipped. Files get the mode 666,
    /// and folders and programs 777, so the checkpoint folder's own mode decides who gets in.
    ///
    /// A listing holds at most 12 MiB of entries, and a name that is not UTF-8 cannot be copied. An experiment's id
    /// works only if it has at most 5,000 trials and no `checkpoint_from`.
    Cp(verbs::cp::Args),
    /// Store a data set or a base model on the cluster
    Data {
        #[command(subcommand)]
        verb: Option<verbs::data::Verb>,
    },
    /// List tasks
    Ps(verbs::list::Args),
    /// Show a task, its ranks and its history.
    ///
    /// It compares the peak memory and the mean CPU and GPU use with what the task asked for. For an array, it groups
    /// the failures by cause, with `#` for each number in their last log line.
    Show { id: i64 },
    /// Say why a task waits, and when it may start.
    ///
    /// While the task waits, it gives its position and estimated start. For a task with several pools, it answers for
    /// each.
    ///
    /// Like `show`, it warns of ranks that have gone quiet, and names the three that lag most. A rank is quiet when
    /// another rank of its role has logged 30 s or more after it. It does not warn of a rank that has never logged, or
    /// when only the first rank logs, since many programs work that way. If all ranks hang together, none is named.
    Why { id: i64 },
    /// Print a task's log.
    ///
    /// For an experiment or an array, it prints one trial after another. With `--follow`, it follows up to 16 at once.
    ///
    /// A line that a program redraws, such as a progress bar, shows up within two seconds, and `--follow` redraws it in
    /// place. A drawing may be 64 lines high. The stored log keeps its last state and a few earlier ones, which thin
    /// out to one a minute. Codes that move the cursor or erase are carried out, and colours are stored as they were
    /// written.
    ///
    /// Two things can be lost: another writer's line that comes at the instant of a redraw, and the last second of an
    /// unfinished line when the pod is killed.
    Logs(verbs::logs::Args),
    /// Show what each rank of a task really uses.
    ///
    /// CPU is the container's mean use, in cores, since the previous sample. MEMORY counts `/dev/shm`, but not cached
    /// files. GPU is the mean use of the pod's GPUs at that moment, and GPU MEMORY is what is in use on them together.
    ///
    /// Sampling begins after a second, and slows to once every 15 s. Peak memory is checked four times a second, so a
    /// shorter spike can be missed.
    ///
    /// A figure that cannot be measured is shown as `-`, and never as zero. GPU figures are missing if the image has no
    /// `nvidia-smi` on its PATH, if a GPU answers `[N/A]`, or under MIG.
    Top(verbs::top::Args),
    /// Show a task's or an experiment's metrics as a table, a chart or CSV
    Metrics(verbs::metrics::Args),
    /// Print the Python stacks of a running task.
    ///
    /// It prints the stack of every Python thread in every rank, and the task goes on. Processes with the same stacks
    /// share one entry. Each rank has 25 s to answer.
    ///
    /// This works in any image, even while Python is stuck in C code, but it shows only Python's frames. The agent puts
    /// a `sitecustomize` module on `PYTHONPATH`, which makes `faulthandler` answer SIGSTKFLT. The image's own
    /// `sitecustomize` still runs.
    Stacks(verbs::ranks::Ranks),
    /// Send a signal to a running task's command.
    ///
    /// It fails unless each running rank got the signal. A command that dies of a signal has failed like any other.
    ///
    /// Within a rank, the signal goes to the topmost programs that handle it, so that their shell and helpers do not
    /// die of it. If no program handles it, it goes to the topmost shells that trap it, and otherwise to every process.
    /// KILL, STOP and CONT always go to every process.
    Signal(verbs::ranks::SignalArgs),
    /// Wait for tasks to end, and exit as the first that did not succeed
    Wait(verbs::steer::Selection),
    /// Stop tasks and free what they hold, until resumed
    Pause(verbs::steer::Selection),
    /// Queue paused tasks again
    Resume(verbs::steer::Selection),
    /// End tasks for good.
    ///
    /// A pipeline's steps are all cancelled at once, so a step that waits with `on: end` does not start.
    Cancel(verbs::steer::Selection),
    /// Remove work that has ended, with its logs and metrics.
    ///
    /// This cannot be undone. The work's events go too, but `berth usage` still counts it.
    ///
    /// Nothing is removed if any of the work has not ended, or if unfinished work waits for it or takes input from it.
    /// A trial, an element or a step goes only with the whole that it is part of. If other work shares one of its
    /// folders, remove that work first, or name both.
    ///
    /// It waits about 25 s at most for each id, and the master finishes whatever is left.
    Rm(verbs::remove::Args),
    /// Change a task's or an experiment's name, labels or limits.
    ///
    /// An update is stored whole or not at all. To change a field that `--set` does not list, use `berth rerun`. A
    /// running pod keeps its variables, such as `BERTH_DEADLINE`.
    ///
    /// An experiment passes an update on to its trials. Trials that have ended take only a new name and labels, and an
    /// array's ended elements take nothing.
    ///
    /// When Berth stops running pods, they get the new `grace_period`, unless a longer one would delay a reservation.
    /// If something else evicts them, they get the period that they started with. A team that has spent its budget
    /// cannot raise the time limit of work with GPUs, or raise its grace period beyond ten minutes.
    ///
    /// `max_trials` cannot go below the number of trials already made, and a grid's size is fixed. Raising it restarts
    /// a search that has succeeded. One that failed or was cancelled needs `berth rerun --failed` first. ASHA keeps the
    /// rungs and brackets that it began with. Lowering `max_concurrent_trials` stops no trial. To change `max_trials`
    /// or `max_concurrent_trials`, you must still be in the team, and the checks of a submission apply again.
    Update(verbs::update::Args),
    /// Change a task's or an experiment's priority
    Priority { id: i64, priority: u32 },
    /// List, show and steer experiments
    Experiment {
        #[command(subcommand)]
        verb: Option<verbs::experiment::Verb>,
    },
    /// List and show pipelines
    Pipeline {
        #[command(subcommand)]
        verb: Option<verbs::pipeline::Verb>,
    },
    /// List clusters, and declare one lost
    Cluster {
        #[command(subcommand)]
        verb: Option<verbs::cluster::Verb>,
    },
    /// List, show and change pools
    Pool {
        #[command(subcommand)]
        verb: Option<verbs::pool::Verb>,
    },
    /// List nodes, and take them out of service
    Node {
        #[command(subcommand)]
        verb: Option<verbs::node::Verb>,
    },
    /// Keep nodes for a team, or for maintenance
    Reservation {
        #[command(subcommand)]
        verb: Option<verbs::reservation::Verb>,
    },
    /// Sum GPU-hours and CPU-hours.
    ///
    /// A pod counts from when it gets a node until it has ended, at the GPUs and CPU that its task asked for. So
    /// pulling an image, a grace period and `keep_on_failure` count, but waiting and pauses do not. If a start fails
    /// and is tried again, the ranks whose command never ran cost nothing.
    ///
    /// The times come from Kubernetes and the master, so a task cannot falsify them. If no master was running, Berth
    /// uses the times that the node reports. A pod that was deleted meanwhile counts until a master sees that it is
    /// gone. A pod on a lost node counts until Berth gives it up.
    Usage(verbs::usage::Args),
    /// Keep secrets for your own tasks
    Secret {
        #[command(subcommand)]
        verb: Option<verbs::secret::Verb>,
    },
    /// Make and revoke tokens for your scripts
    Token {
        #[command(subcommand)]
        verb: Option<verbs::token::Verb>,
    },
    /// Choose where you hear of your work
    Notify {
        #[command(subcommand)]
        verb: Option<verbs::notify::Verb>,
    },
    /// Manage webhooks
    Webhook {
        #[command(subcommand)]
        verb: Option<verbs::webhook::Verb>,
    },
    /// List what admins have done.
    ///
    /// It records changes to pools, nodes, reservations, users, tokens and webhooks, and declaring a cluster lost. For
    /// a pool it keeps the changed keys but not their values, and for a webhook only the host. Pools that come from the
    /// master's configuration are not recorded.
    ///
    /// It also records an admin's use of a right that belongs to the work's submitter, such as `task.cancel` or
    /// `task.exec`, and an admin's reading of someone else's files. Reading a log is not recorded. Repeated file
    /// transfers, forwarded connections and metric reports are recorded once a minute.
    ///
    /// Each entry is written before the action. For a change, its outcome then becomes `done` or `refused`, or stays
    /// unknown if the master failed in between. For the other kinds it is `allowed`.
    Audit(verbs::audit::Args),
    /// Manage users and tokens
    User {
        #[command(subcommand)]
        verb: Option<verbs::user::Verb>,
    },
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let ends_with_task = matches!(
        &cli.verb,
        Verb::Client(ClientVerb::Run(_) | ClientVerb::Rerun(_) | ClientVerb::Exec(_) | ClientVerb::Wait(_))
            | Verb::Dev(_)
    );
    match start(cli) {
        Ok(code) => ExitCode::from(code),
        Err(error) if error.downcast_ref::<output::Closed>().is_some() && !ends_with_task => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format!("berth: {error:#}"));
            ExitCode::from(if ends_with_task { OTHER_FAILURE } else { 1 })
        }
    }
}

fn start(Cli { json, verb }: Cli) -> Result<u8> {
    // It changes its own thread's namespaces, so it must start before any other thread does.
    if let Verb::NodeHost { plan } = &verb {
        return berth_local::run_node_host(plan).map(|()| 0);
    }
    #[expect(deprecated, reason = "kube, sqlx and reqwest all look for the process's default provider")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let (runtime, output) = (tokio::runtime::Runtime::new()?, Output { json });
    let code = runtime.block_on(async {
        match verb {
            Verb::Client(verb) => run_client_verb(&Client::discover()?, output, verb).await,
            Verb::Dev(args) => server::dev::main(args, output).await,
            Verb::Convert(args) => verbs::convert::main(args, output).await.map(|()| 0),
            Verb::Login(args) => verbs::login::main(args, output).await.map(|()| 0),
            Verb::Logout => verbs::login::logout(output).await.map(|()| 0),
            Verb::Simulate(args) => simulate::main(args, output).await.map(|()| 0),
            Verb::Serve(args) => server::serve::main(args).await.map(|()| 0),
            Verb::Doctor(args) => server::doctor::main(args, output).await.map(|()| 0),
            Verb::Schema { kind } => schema::main(kind).map(|()| 0),
            Verb::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "berth", &mut script);
                output::write(&script).map(|()| 0)
            }
            Verb::WriteAgent { file } => server::agent::write(&file).map(|()| 0),
            Verb::NodeHost { .. } => Ok(0),
        }
    });
    // A read of standard input may still be waiting.
    runtime.shutdown_background();
    code
}

async fn run_client_verb(client: &Client, output: Output, verb: ClientVerb) -> Result<u8> {
    match verb {
        ClientVerb::Run(args) => return verbs::run::main(client, output, *args).await,
        ClientVerb::Wait(selection) => return verbs::steer::wait(client, output, selection).await,
        ClientVerb::Experiment { verb } => {
            return verbs::experiment::main(client, output, verb.unwrap_or_default()).await;
        }
        ClientVerb::Rerun(args) => return verbs::rerun::main(client, output, *args).await,
        ClientVerb::Sbatch(args) => return verbs::sbatch::main(client, output, args).await,
        ClientVerb::Exec(args) => return verbs::exec::main(client, args).await,
        ClientVerb::PortForward(args) => verbs::forward::main(client, output, args).await,
        ClientVerb::Cp(args) => verbs::cp::main(client, output, args).await,
        ClientVerb::Data { verb } => verbs::data::main(client, output, verb.unwrap_or_default()).await,
        ClientVerb::Metrics(args) => verbs::metrics::main(client, output, args).await,
        ClientVerb::Stacks(args) => verbs::ranks::stacks(client, output, args).await,
        ClientVerb::Signal(args) => verbs::ranks::signal(client, output, args).await,
        ClientVerb::Update(args) => verbs::update::main(client, output, args).await,
        ClientVerb::Ps(args) => verbs::list::main(client, output, args).await,
        ClientVerb::Show { id } => verbs::show::show(client, output, id).await,
        ClientVerb::Why { id } => verbs::show::why(client, output, id).await,
        ClientVerb::Logs(args) => verbs::logs::main(client, output, args).await,
        ClientVerb::Top(args) => verbs::top::main(client, output, args).await,
        ClientVerb::Pause(selection) => verbs::steer::steer(client, output, "pause", selection).await,
        ClientVerb::Resume(selection) => verbs::steer::steer(client, output, "resume", selection).await,
        ClientVerb::Cancel(selection) => verbs::steer::steer(client, output, "cancel", selection).await,
        ClientVerb::Priority { id, priority } => verbs::update::set_priority(client, output, id, priority).await,
        ClientVerb::Pipeline { verb } => verbs::pipeline::main(client, output, verb.unwrap_or_default()).await,
        ClientVerb::Cluster { verb } => verbs::cluster::main(client, output, verb.unwrap_or_default()).await,
        ClientVerb::Pool { verb } => verbs::pool::main(client, output, verb.unwrap_or_default()).await,
        ClientVerb::Reservation { verb } => verbs::reservation::main(client, output, verb).await,
        ClientVerb::Rm(args) => verbs::remove::main(client, output, args).await,
        ClientVerb::Secret { verb } => verbs::secret::main(client, output, verb.unwrap_or_default()).await,
        ClientVerb::Token { verb } => verbs::token::main(client, output, verb.unwrap_or_default()).await,
        ClientVerb::Notify { verb } => verbs::notify::main(client, output, verb.unwrap_or_default()).await,
        ClientVerb::Usage(args) => verbs::usage::main(client, output, args).await,
        ClientVerb::Audit(args) => verbs::audit::main(client, output, args).await,
        ClientVerb::Webhook { verb } => verbs::webhook::main(client, output, verb.unwrap_or_default()).await,
        ClientVerb::Node { verb } => verbs::node::main(client, output, verb).await,
        ClientVerb::User { verb } => verbs::user::main(client, output, verb.unwrap_or_default()).await,
    }
    .map(|()| 0)
}
