//! `berth exec`.

use std::io::IsTerminal;

use anyhow::{Context, Result, bail};
use berth_model::api::{Ending, Frame, TerminalSize};
use nix::sys::termios::{self, SetArg, Termios};
use reqwest::Method;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::signal::unix::{SignalKind, signal};

use crate::client::Client;
use crate::client::channel::{self, Receiver, Sender};
use crate::exit::OTHER_FAILURE;
use crate::output;

/// It travels in the address, where a byte may take three.
const MAX_COMMAND_BYTES: usize = 20_000;
pub const BEST_SHELL: &str = "command -v bash >/dev/null && exec bash || exec sh";

#[derive(clap::Args, Default)]
pub struct Args {
    /// A task
    pub id: i64,
    /// Which of the task's pods
    #[arg(long, default_value_t = 0)]
    pub rank: u32,
    /// Give it no terminal, even if you have one
    #[arg(short = 'T', long)]
    pub no_tty: bool,
    #[command(flatten)]
    pub habits: Habits,
    /// The program and its arguments. Default: a shell
    #[arg(trailing_var_arg = true)]
    pub command: Vec<String>,
}

/// kubectl's flags for what is the default here.
#[derive(clap::Args, Default)]
pub struct Habits {
    #[arg(short, long, hide = true)]
    interactive: bool,
    #[arg(short, long, hide = true)]
    tty: bool,
}

pub async fn open(client: &Client, id: i64, rank: u32, command: &[&str], terminal: bool) -> Result<(Sender, Receiver)> {
    let length: usize = command.iter().map(|word| word.len() + 4).sum();
    anyhow::ensure!(
        length <= MAX_COMMAND_BYTES,
        "the command is above {MAX_COMMAND_BYTES} bytes; pass long text on standard input"
    );
    let words: Vec<_> = command.iter().map(|word| ("command", word)).collect();
    let request = client.request(Method::GET, &[&"tasks", &id, &"exec"]);
    client.channel(request.query(&words).query(&[("rank", rank)]).query(&[("tty", terminal)])).await
}

/// Returns the command's exit code.
pub async fn main(client: &Client, Args { id, rank, no_tty, command, .. }: Args) -> Result<u8> {
    let terminal = !no_tty && std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let command =
        if command.is_empty() { vec!["sh", "-c", BEST_SHELL] } else { command.iter().map(|it| &**it).collect() };
    let (sender, receiver) = open(client, id, rank, &command, terminal).await?;
    let (mut terminate, mut hangup) = (signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    let _raw = terminal.then(RawMode::enter).transpose()?;
    tokio::select! {
        code = print_output(receiver) => code,
        Err(error) = send_input(sender, terminal) => Err(error),
        _ = tokio::signal::ctrl_c() => Ok(130),
        _ = terminate.recv() => Ok(143),
        _ = hangup.recv() => Ok(129),
    }
}

/// A failure to send is left for the other direction to explain.
async fn send_input(mut sender: Sender, terminal: bool) -> Result<()> {
    let (mut input, mut resized) = (tokio::io::stdin(), signal(SignalKind::window_change())?);
    let size = || {
        let size = console::Term::stdout().size_checked().filter(|_| terminal);
        size.map(|(height, width)| Frame::Resize(TerminalSize { width, height }))
    };
    let mut next = size();
    loop {
        if let Some(frame) = next
            && (sender.send(frame.clone()).await.is_err() || frame == Frame::EndOfInput)
        {
            return Ok(());
        }
        next = tokio::select! {
            biased;
            _ = resized.recv() => size(),
            frame = channel::read_input(&mut input) => Some(frame.context("cannot read standard input")?),
        };
    }
}

async fn print_output(mut receiver: Receiver) -> Result<u8> {
    async fn print(to: &mut (impl AsyncWrite + Unpin), bytes: &[u8]) -> Result<()> {
        to.write_all(bytes).await.and(to.flush().await).map_err(|error| match error.kind() {
            std::io::ErrorKind::BrokenPipe => output::Closed.into(),
            _ => error.into(),
        })
    }
    let (mut output, mut errors) = (tokio::io::stdout(), tokio::io::stderr());
    loop {
        match receiver.next().await? {
            Frame::Output(bytes) => print(&mut output, &bytes).await?,
            Frame::Errors(bytes) => print(&mut errors, &bytes).await?,
            Frame::End(Ending { exit_code: Some(code), .. }) => {
                return Ok(code.try_into().unwrap_or(OTHER_FAILURE));
            }
            Frame::End(Ending { error, .. }) => bail!(error.unwrap_or("the connection to the pod was lost".to_owned())),
            _ => {}
        }
    }
}

/// While it lives, every key goes to the pod, Ctrl-C included.
struct RawMode(Termios);

impl RawMode {
    fn enter() -> Result<Self> {
        let before = termios::tcgetattr(std::io::stdin())?;
        let mut raw = before.clone();
        termios::cfmakeraw(&mut raw);
        termios::tcsetattr(std::io::stdin(), SetArg::TCSANOW, &raw)?;
        Ok(Self(before))
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(std::io::stdin(), SetArg::TCSANOW, &self.0);
    }
}
