//! `berth login` and `berth logout`.

use std::io::IsTerminal;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use berth_model::api::{Info, Login, SignInMethods};
use reqwest::Method;
use tokio::time::{Instant, sleep};

use crate::client::endpoint::Endpoint;
use crate::client::{Client, Failure, persist};
use crate::output::{self, Output};

const PATIENCE: Duration = Duration::from_mins(15);
const ASKING_PAUSE: Duration = Duration::from_secs(1);
const TRIES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The master's address, such as https://berth.example.com
    url: String,
    /// Without it, a token is read from standard input, or you sign in with a browser, or a token is asked for
    #[arg(long)]
    token: Option<String>,
    /// Only print the address and the code, for a browser on another machine
    #[arg(long, conflicts_with = "token")]
    no_browser: bool,
}

pub async fn main(Args { url, token, no_browser }: Args, output: Output) -> Result<()> {
    let url = url.trim_end_matches('/').to_owned();
    let client_with =
        |token: &str| Client::new(Endpoint { url: url.clone(), token: token.to_owned(), origin: "the command line" });
    let is_terminal = std::io::stdin().is_terminal();
    let piped = || if is_terminal || no_browser { None } else { std::io::stdin().lines().next() };
    let given = token.map(Ok).or_else(piped).transpose()?.filter(|token| !token.trim().is_empty());
    let stranger = client_with(&berth_master::new_token())?;
    let token = match given {
        Some(token) => token,
        None if has_single_sign_on(&stranger).await => approved_token(&stranger, !no_browser && has_screen()).await?,
        None if is_terminal => output::ask_unseen("Token: ")?,
        None => String::new(),
    };
    ensure!(!token.trim().is_empty(), "no token was given; an admin makes one with `berth user token NAME`");
    let client = client_with(token.trim())?;
    let info: Info = client.get(&[&"info"]).await?;
    client.endpoint.save()?;
    if let Some(first) = Endpoint::discover().ok().filter(|first| first.origin != "berth login") {
        output::note(format!("For now, {} from {} comes first.", first.url, first.origin));
    }
    output.show(&info, |info| format!("Signed in to {} as {}.", client.endpoint.url, info.user.name))
}

async fn has_single_sign_on(client: &Client) -> bool {
    let methods = client.json::<SignInMethods>(client.request_at_root(Method::GET, "auth/methods")).await;
    methods.is_ok_and(|methods| methods.single_sign_on.is_some())
}

/// Without one, a browser would take over the terminal.
fn has_screen() -> bool {
    cfg!(target_os = "macos")
        || ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].iter().any(|name| std::env::var_os(name).is_some())
}

/// The token of `stranger` is the secret that stands for this login.
async fn approved_token(stranger: &Client, opens_browser: bool) -> Result<String> {
    let ask = async || stranger.json::<Login>(stranger.request_at_root(Method::POST, "auth/login")).await;
    let Login { code, page, .. } = persist(TRIES, ask).await?;
    output::note(format!("Open {page} in a browser, sign in, and approve the code {code}"));
    if opens_browser {
        // The address has been printed, in case no browser opens.
        let _ = open::that_detached(format!("{page}?code={code}"));
    }
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        sleep(ASKING_PAUSE).await;
        if let Some(token) = persist(TRIES, ask).await?.token {
            return Ok(token);
        }
    }
    bail!("the code was not approved in time; run `berth login` again")
}

pub async fn logout(output: Output) -> Result<()> {
    let client = Client::new(Endpoint::saved().context("no login is saved")?)?;
    match client.delete(&[&"session"]).await {
        Err(error) if Failure::is_passing(&error) => output::note(format!("The session was not ended: {error}")),
        _ => {}
    }
    Endpoint::forget_saved()?;
    output.show(&serde_json::json!({"signed_out": client.endpoint.url}), |_| {
        format!("Signed out of {}.", client.endpoint.url)
    })
}
