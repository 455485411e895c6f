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
    /// Sign in to a master, and remember it
    Login(verbs::login::Args),
    /// Forget what `login` saved, and end its session
    Logout,
    /// Print a Slurm script, or one of Determined's experiment files, as a Berth file
    Convert(verbs::convert::Args),
    /// Replay a trace or a pool's history through the scheduler
    Simulate(simulate::Args),
    /// Run the master
    Serve(server::serve::Args),
    /// Check the database, the permissions, the pools and the pods' way back, with the flags of `serve`
    Doctor(server::serve::Args),
    /// Run Postgres, a Kubernetes cluster and the master on this machine
    Dev(server::dev::Args),
    /// Print the JSON Schema of a kind of file, for an editor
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
    /// Submit a task, an experiment, an array or a pipeline, and follow it
    Run(Box<verbs::run::Args>),
    /// Submit a Slurm script with the current folder
    Sbatch(verbs::sbatch::Args),
    /// Submit work again with the same code, or run again what failed of it
    Rerun(Box<verbs::rerun::Args>),
    /// Run a command in a task's live pod
    Exec(verbs::exec::Args),
    /// Reach a port of a task's live pod on this machine
    PortForward(verbs::forward::Args),
    /// List, fetch or send the files of a checkpoint folder
    Cp(verbs::cp::Args),
    /// Store a data set or a base model on the cluster
    Data {
        #[command(subcommand)]
        verb: Option<verbs::data::Verb>,
    },
    /// List tasks
    Ps(verbs::list::Args),
    /// Show a task, its ranks and its history
    Show { id: i64 },
    /// Say why a task waits, and when it may start
    Why { id: i64 },
    /// Print a task's log
    Logs(verbs::logs::Args),
    /// Show what each rank of a task really uses
    Top(verbs::top::Args),
    /// Show a task's or an experiment's metrics as a table, a chart or CSV
    Metrics(verbs::metrics::Args),
    /// Print the Python stacks of a running task
    Stacks(verbs::ranks::Ranks),
    /// Send a signal to a running task's command
    Signal(verbs::ranks::SignalArgs),
    /// Wait for tasks to end, and exit as the first that did not succeed
    Wait(verbs::steer::Selection),
    /// Stop tasks and free what they hold, until resumed
    Pause(verbs::steer::Selection),
    /// Queue paused tasks again
    Resume(verbs::steer::Selection),
    /// End tasks for good
    Cancel(verbs::steer::Selection),
    /// Remove work that has ended, with its logs and metrics
    Rm(verbs::remove::Args),
    /// Change a task's or an experiment's name, labels or limits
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
    /// Sum GPU-hours and CPU-hours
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
    /// List what admins have done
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
