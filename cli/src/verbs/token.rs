//! `berth token`: one's own tokens, for scripts.

use anyhow::Result;
use berth_model::Seconds;
use berth_model::api::{Info, Page, Token, TokenRequest};
use reqwest::Method;

use crate::client::Client;
use crate::output::{self, Output, clock, or_empty};

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// List your tokens
    #[default]
    #[command(alias = "ls")]
    List,
    /// Make a token, and print it this once.
    ///
    /// Give it to a script as `BERTH_TOKEN`. It has whatever role and teams you have at the time of each request.
    ///
    /// You may have 100 tokens. Each lasts a year at most, and cannot make another. If you signed in with a token,
    /// those that you make end when it does. None of these limits applies to an admin.
    #[command(alias = "add")]
    Create {
        /// What it is for
        name: String,
        /// How long it works
        #[arg(long, default_value = "90d")]
        expires_in: Seconds,
    },
    /// Revoke a token by its id.
    ///
    /// This takes effect at once on every replica, and ends the sessions and tokens that were made with it. A shell or
    /// a followed log that is already open stays open.
    Revoke { id: i64 },
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    let user = client.get::<Info>(&[&"info"]).await?.user.name;
    match verb {
        Verb::List => list(client, output, &user).await,
        Verb::Create { name, expires_in } => {
            create(client, output, &user, TokenRequest { name: Some(name), expires_in: Some(expires_in) }).await
        }
        Verb::Revoke { id } => revoke(client, output, id).await,
    }
}

pub async fn create(client: &Client, output: Output, user: &str, wanted: TokenRequest) -> Result<()> {
    let token: Token = client.json(client.request(Method::POST, &[&"users", &user, &"tokens"]).json(&wanted)).await?;
    if let Some(expiry) = token.expires_at.filter(|_| !output.json) {
        output::note(format!("The token {} expires at {}.", token.id, clock(expiry)));
    }
    output.show(&token, |token| or_empty(token.token.as_ref()))
}

pub async fn list(client: &Client, output: Output, user: &str) -> Result<()> {
    output.show(&client.list(&[&"users", &user, &"tokens"], &(), usize::MAX).await?, |page: &Page<Token>| {
        let row = |it: &Token| {
            [it.id.to_string(), clock(it.created_at), or_empty(it.expires_at.map(clock)), or_empty(it.name.as_ref())]
        };
        output::table(["ID", "MADE", "EXPIRES", "NAME"], page.items.iter().map(row))
    })
}

pub async fn revoke(client: &Client, output: Output, id: i64) -> Result<()> {
    client.delete(&[&"tokens", &id]).await?;
    output.show(&serde_json::json!({"revoked": id}), |_| format!("Revoked the token {id}."))
}
