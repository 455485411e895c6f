//! `berth user`.

use anyhow::Result;
use berth_model::Seconds;
use berth_model::api::{Info, Page, Task, TokenRequest, User, UserChange, UserRole};
use reqwest::Method;
use serde_json::json;

use super::{list, token};
use crate::client::Client;
use crate::output::{self, Output, or_empty};

const TASKS_SHOWN: usize = 100;

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// Show who you are
    #[default]
    Whoami,
    /// List users
    #[command(alias = "ls")]
    List,
    /// Make or change a user.
    ///
    /// If you take a user out of a team, the tasks that they have queued for that team still start. Admins cannot
    /// demote themselves. With single sign-on, a user's groups decide their role and teams, and this cannot change
    /// them.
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
    /// Delete a user with their tokens, sessions and secrets, and list what they have running.
    ///
    /// Their queued tasks and experiments are paused, for an admin to resume or cancel. Tasks that have started go on.
    /// Their shells and followed logs end, and their addresses for notices are deleted.
    ///
    /// The name becomes free, and a new user of that name owns none of the old work. Admins cannot delete themselves.
    /// With single sign-on, only the issuer can keep a deleted user from signing in again.
    #[command(aliases = ["remove", "rm"])]
    Delete {
        name: String,
        /// Cancel their unfinished work too
        #[arg(long)]
        cancel: bool,
    },
    /// Make a token, and print it this once
    Token {
        name: String,
        /// Such as 90d
        #[arg(long)]
        expires_in: Option<Seconds>,
    },
    /// List a user's tokens
    Tokens { name: String },
    /// Revoke a token by its id.
    ///
    /// This takes effect at once on every replica, and ends the sessions and tokens that were made with it. A shell or
    /// a followed log that is already open stays open.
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
        Verb::Delete { name, cancel } => delete(client, output, &name, cancel).await,
        Verb::Token { name, expires_in } => {
            token::create(client, output, &name, TokenRequest { name: None, expires_in }).await
        }
        Verb::Tokens { name } => token::list(client, output, &name).await,
        Verb::Revoke { id } => token::revoke(client, output, id).await,
    }
}

async fn delete(client: &Client, output: Output, name: &str, cancels: bool) -> Result<()> {
    let mut query = vec![("user", name.to_owned())];
    query.extend(list::unfinished().map(|state| ("state", state.to_string())));
    let Page { items: tasks, next_cursor } = client.list::<Task>(&[&"tasks"], &query, TASKS_SHOWN).await?;
    client.open(client.request(Method::DELETE, &[&"users", &name]).query(&[("cancel", cancels)])).await?;
    let ids: Vec<i64> = tasks.iter().map(|task| task.id).collect();
    output.show(&json!({"deleted": name, "unfinished": ids}), |_| {
        let deleted = format!("Deleted the user {name}.");
        let fate = match cancels {
            true => "They are cancelled.".to_owned(),
            false => format!("Those that have started go on, and the rest are paused. `berth user delete {name} --cancel` ends them all."),
        };
        let more = if next_cursor.is_some() { ", among others" } else { "" };
        if tasks.is_empty() { deleted } else { format!("{deleted} These had not ended{more}:\n{}\n{fate}", list::table(&tasks)) }
    })
}

fn table(users: &[User]) -> String {
    let row =
        |user: &User| [user.name.clone(), user.role.to_string(), user.teams.join(","), or_empty(user.issuer.as_ref())];
    output::table(["NAME", "ROLE", "TEAMS", "ISSUER"], users.iter().map(row))
}
