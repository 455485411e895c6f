//! `berth login`.

use std::io::IsTerminal;

use anyhow::{Result, ensure};
use berth_model::api::Info;

use crate::client::Client;
use crate::client::endpoint::Endpoint;
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The master's address, such as https://berth.example.com
    url: String,
    /// Without it, the token is asked for, or read from standard input
    #[arg(long)]
    token: Option<String>,
}

pub async fn main(Args { url, token }: Args, output: Output) -> Result<()> {
    let token = match token {
        Some(token) => token,
        None if std::io::stdin().is_terminal() => {
            let terminal = console::Term::stderr();
            terminal.write_str("Token: ").and_then(|()| terminal.read_secure_line())?
        }
        None => std::io::stdin().lines().next().transpose()?.unwrap_or_default(),
    };
    ensure!(!token.trim().is_empty(), "no token was given; an admin makes one with `berth user token NAME`");
    let url = url.trim_end_matches('/').to_owned();
    let client = Client::new(Endpoint { url, token: token.trim().to_owned(), origin: "the command line" })?;
    let info: Info = client.get(&[&"info"]).await?;
    client.endpoint.save()?;
    if let Some(first) = Endpoint::discover().ok().filter(|first| first.origin != "berth login") {
        output::note(format!("For now, {} from {} comes first.", first.url, first.origin));
    }
    output.show(&info, |info| format!("Signed in to {} as {}.", client.endpoint.url, info.user.name))
}
