//! `berth user`.

use anyhow::Result;
use berth_model::Seconds;
use berth_model::api::{Info, Page, Token, TokenRequest, User, UserChange, UserRole};
use reqwest::Method;
use serde_json::json;

use crate::client::Client;
use crate::output::{self, Output, clock, or_empty};

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// Show who you are
    #[default]
    Whoami,
    /// List users
    #[command(alias = "ls")]
    List,
    /// Make or change a user
    #[command(alias = "add")]
    Set {
        name: String,
        /// admin, user or viewer
        #[arg(long)]
        role: Option<UserRole>,
        /// All of the user's teams, the default one first
        #[arg(long, alias = "team", value_delimiter = ',', num_args = 0..=1)]
        teams: Option<Vec<String>>,
    },
    /// Delete a user and their tokens
    Delete { name: String },
    /// Make a token, and print it this once
    Token {
        name: String,
        /// Such as 90d
        #[arg(long)]
        expires_in: Option<Seconds>,
    },
    /// List a user's tokens
    Tokens { name: String },
    /// Revoke a token by its id
    Revoke { id: i64 },
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    let one = |user: &User| table(std::slice::from_ref(user));
    match verb {
        Verb::Whoami => output.show(&client.get::<Info>(&[&"info"]).await?.user, one),
        Verb::List => {
            output.show(&client.list(&[&"users"], &(), usize::MAX).await?, |page: &Page<User>| table(&page.items))
        }
        Verb::Set { name, role, teams } => output.show(
            &client.json(client.request(Method::PUT, &[&"users", &name]).json(&UserChange { role, teams })).await?,
            one,
        ),
        Verb::Delete { name } => {
            client.delete(&[&"users", &name]).await?;
            output.show(&json!({"deleted": name}), |_| format!("Deleted the user {name}."))
        }
        Verb::Token { name, expires_in } => {
            let request =
                client.request(Method::POST, &[&"users", &name, &"tokens"]).json(&TokenRequest { expires_in });
            output.show(&client.json(request).await?, |token: &Token| or_empty(token.token.as_ref()))
        }
        Verb::Tokens { name } => {
            output.show(&client.list(&[&"users", &name, &"tokens"], &(), usize::MAX).await?, |page: &Page<Token>| {
                let rows = page
                    .items
                    .iter()
                    .map(|it| [it.id.to_string(), clock(it.created_at), or_empty(it.expires_at.map(clock))]);
                output::table(["ID", "MADE", "EXPIRES"], rows)
            })
        }
        Verb::Revoke { id } => {
            client.delete(&[&"tokens", &id]).await?;
            output.show(&json!({"revoked": id}), |_| format!("Revoked the token {id}."))
        }
    }
}

fn table(users: &[User]) -> String {
    output::table(
        ["NAME", "ROLE", "TEAMS"],
        users.iter().map(|user| [user.name.clone(), user.role.to_string(), user.teams.join(",")]),
    )
}
