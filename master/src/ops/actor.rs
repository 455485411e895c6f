//! Who is asking, and what each may do.

use berth_core::TaskRecord;
use berth_model::api::{User, UserRole};

use crate::store::HeldToken;
use crate::{Error, Result};

/// What a dry run shows in place of an id.
pub(super) const DRY_RUN_ID: i64 = 0;

#[derive(Debug, Clone)]
pub enum Actor {
    User(Caller),
    /// A pod of this task's live allocation.
    Pod(Box<TaskRecord>),
}

#[derive(Debug, Clone)]
pub struct Caller {
    pub(super) user: User,
    /// Work under the same name with an id up to this one belongs to a user who has been deleted.
    pub(super) retired_up_to: i64,
    /// The stored token that the request came with, or with which its session was opened.
    pub(super) token: Option<HeldToken>,
    /// Its rights are those of the stored user, and not what an OIDC token says.
    pub(super) is_stored: bool,
    /// It has no team, and is kept from the work of others who have none.
    pub(super) is_alone: bool,
}

/// Whose a task or an experiment is.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub name: &'a str,
    /// The id of the task, or of its experiment.
    pub submission: i64,
}

impl<'a> Owner<'a> {
    pub fn of(task: &'a TaskRecord) -> Self {
        Self { name: &task.user, submission: task.submission() }
    }
}

impl Actor {
    pub fn user(&self) -> Result<&User> {
        self.caller().map(|caller| &caller.user)
    }

    pub(super) fn caller(&self) -> Result<&Caller> {
        match self {
            Self::User(caller) => Ok(caller),
            Self::Pod(_) => Err(Error::Forbidden(
                "a pod's token is only for its own task's workdir, key, secrets and metrics".to_owned(),
            )),
        }
    }

    pub(super) fn is_admin(&self) -> bool {
        matches!(self, Self::User(caller) if caller.user.role == UserRole::Admin)
    }

    pub fn admin(&self) -> Result<&User> {
        self.user_if(self.is_admin(), || "only an admin may do this".to_owned())
    }

    pub fn writer(&self) -> Result<&User> {
        self.user_if(self.user()?.role != UserRole::Viewer, || {
            "a viewer may only read; ask an admin for the role `user`".to_owned()
        })
    }

    pub(super) fn is(&self, owner: Owner<'_>) -> bool {
        let Self::User(caller) = self else { return false };
        let is_inherited = owner.submission != DRY_RUN_ID && owner.submission <= caller.retired_up_to;
        caller.user.name == owner.name && !is_inherited
    }

    pub(super) fn owner_of(&self, id: i64, owner: Owner<'_>) -> Result<&User> {
        let is_namesake = self.writer()?.name == owner.name;
        self.user_if(self.is(owner) || self.is_admin(), || match is_namesake {
            true => format!("only an admin may do this to {id}, which a deleted user of your name left"),
            false => format!("only {} or an admin may do this to {id}", owner.name),
        })
    }

    /// Whether it may see all of this team's work.
    pub(super) fn sees_team(&self, team: &str) -> bool {
        self.is_in_team(team) && !self.is_alone()
    }

    pub(super) fn is_alone(&self) -> bool {
        !self.is_admin() && matches!(self, Self::User(caller) if caller.is_alone)
    }

    /// An admin is in every team.
    pub(super) fn is_in_team(&self, team: &str) -> bool {
        let is_member =
            |user: &User| user.teams.iter().any(|own| own == team) || (user.teams.is_empty() && team == "default");
        self.is_admin() || self.user().is_ok_and(is_member)
    }

    /// For what takes a team's quota or space, which an owner who has left the team may do no more.
    pub(super) fn member_of(&self, team: &str) -> Result<&User> {
        self.user_if(self.is_in_team(team), || format!("only a member of the team {team} may do this"))
    }

    /// Whether it may see the spec and the logs of this owner's and team's work.
    pub(super) fn is_insider(&self, owner: Owner<'_>, team: &str) -> bool {
        self.is(owner) || self.sees_team(team)
    }

    pub(super) fn insider_of(&self, task: &TaskRecord) -> Result<&User> {
        let team = &task.spec.team;
        self.user_if(self.is_insider(Owner::of(task), team), || self.why_hidden(team, &format!("task {}", task.id)))
    }

    /// For one who is no insider of `work`.
    pub(super) fn why_hidden(&self, team: &str, work: &str) -> String {
        match self.is_in_team(team) {
            true => format!("a user without a team may see this only of their own work, and {work} is not"),
            false => format!("only the team {team} may see this of {work}"),
        }
    }

    fn user_if(&self, is_allowed: bool, why_not: impl FnOnce() -> String) -> Result<&User> {
        self.user().and_then(|user| if is_allowed { Ok(user) } else { Err(Error::Forbidden(why_not())) })
    }
}
