//! Users.

use std::sync::Arc;

use berth_model::api::{Info, Page, User, UserChange, UserRole};
use berth_model::{Invalid, names};

use super::actor::Actor;
use super::audit::{Act, Audit};
use crate::signals::Signals;
use crate::store::{Store, patiently};
use crate::{Error, Paging, Result, Settings, recent};

const MAX_TEAMS: usize = 256;

pub struct People {
    pub(crate) store: Store,
    pub(crate) settings: Arc<Settings>,
    pub(crate) installation: String,
    pub(crate) signals: Arc<Signals>,
    pub(crate) audit: Audit,
}

impl People {
    pub async fn has_users(&self) -> Result<bool> {
        self.store.has_users().await
    }

    pub fn info(&self, actor: &Actor) -> Result<Info> {
        Ok(Info {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            installation: self.installation.clone(),
            user: actor.user()?.clone(),
            max_workdir_size: self.settings.limits.workdir_size,
        })
    }

    pub async fn list_users(&self, actor: &Actor, paging: &Paging<String>) -> Result<Page<User>> {
        actor.admin()?;
        let mut users = self.store.users(paging.cursor.as_deref().unwrap_or_default(), paging.fetch() + 1).await?;
        users.retain(|user| Some(&user.name) != paging.cursor.as_ref());
        Ok(paging.page(users, |user| user.name.clone()))
    }

    pub async fn user(&self, actor: &Actor, name: &str) -> Result<User> {
        self_or_admin(actor, name)?;
        self.store.user(name).await?.ok_or_else(|| no_user(name))
    }

    pub async fn put_user(&self, actor: &Actor, name: &str, change: &UserChange) -> Result<User> {
        let act = Act::new("user.put", name).with(serde_json::json!(change));
        self.audit.as_admin(actor, act, self.change_user(actor, name, change)).await
    }

    async fn change_user(&self, actor: &Actor, name: &str, change: &UserChange) -> Result<User> {
        if actor.admin()?.name == name && change.role.is_some_and(|role| role != UserRole::Admin) {
            return Err(Error::Conflict("an admin cannot give up the role; ask another admin".to_owned()));
        }
        names::user(name).map_err(|message| Invalid::new("name", message))?;
        for (index, team) in change.teams.iter().flatten().enumerate() {
            Invalid::unless(index < MAX_TEAMS, "teams", || format!("use at most {MAX_TEAMS} teams"))?;
            names::word(team).map_err(|message| Invalid::new(format!("teams[{index}]"), message))?;
        }
        let known = self.store.user(name).await?;
        if let Some(issuer) = known.and_then(|user| user.issuer) {
            let fix = "change their groups there, or delete the user first";
            return Err(Error::Conflict(format!("{name} has their role and teams from {issuer}; {fix}")));
        }
        let user = self.store.put_user(name, change).await?;
        recent::outlast().await;
        Ok(user)
    }

    /// The user's work stays. Unless it `cancels`, tasks that have started go on, and the rest is paused for an admin
    /// to judge.
    pub async fn delete_user(&self, actor: &Actor, name: &str, cancels: bool) -> Result<()> {
        let deleting = async {
            if actor.admin()?.name == name {
                return Err(Error::Conflict("an admin cannot delete their own user; ask another admin".to_owned()));
            }
            let existed = self.store.delete_user(name).await?;
            // An earlier try may have broken off between its steps, or have left the work to go on.
            if !existed && self.store.retired_up_to(name).await? == 0 {
                return Err(no_user(name));
            }
            recent::outlast().await;
            patiently(|| self.store.shelve_work_of(name)).await?;
            match (cancels, existed) {
                (true, _) => patiently(|| self.store.cancel_work_of(name)).await,
                (false, true) => Ok(()),
                (false, false) => Err(no_user(name)),
            }
        };
        let act = Act::new("user.delete", name).with(if cancels { "and cancel their work" } else { "" });
        self.audit.as_admin(actor, act, deleting).await?;
        self.signals.wake_leader();
        Ok(())
    }
}

pub(super) fn self_or_admin(actor: &Actor, name: &str) -> Result<()> {
    if actor.user()?.name == name { Ok(()) } else { actor.admin().map(drop) }
}

pub(super) fn no_user(name: &str) -> Error {
    Error::NotFound(format!("there is no user `{name}`; make one with `berth user set`"))
}
