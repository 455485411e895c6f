//! Users' own secrets. Only a pod of that user's is ever given a value.

use std::collections::HashMap;
use std::sync::Arc;

use berth_model::api::Secret;
use berth_model::{Invalid, TaskId, names};

use super::actor::Actor;
use crate::store::Store;
use crate::{Error, Result, Settings};

const MAX_SECRETS: i64 = 100;
/// Linux starts no program with a variable above 128 KiB.
const MAX_VALUE_BYTES: usize = 64 << 10;

pub struct Secrets {
    pub(crate) store: Store,
    pub(crate) settings: Arc<Settings>,
}

impl Secrets {
    pub async fn list_secrets(&self, actor: &Actor) -> Result<Vec<Secret>> {
        self.store.secrets(&actor.user()?.name).await
    }

    pub async fn put_secret(&self, actor: &Actor, name: &str, value: &str) -> Result<Secret> {
        let user = &actor.writer()?.name;
        names::word(name).map_err(|why| Invalid::new("name", why))?;
        let is_fit = (1..=MAX_VALUE_BYTES).contains(&value.len()) && !value.contains('\0');
        Invalid::unless(is_fit, "value", || format!("must be 1 to {MAX_VALUE_BYTES} bytes of text, with no NUL"))?;
        let sealed = self.settings.keyring.seal(user, name, value)?;
        let too_many = || Error::Conflict(format!("you have {MAX_SECRETS} secrets, which is the limit; delete one"));
        self.store.put_secret(user, name, &sealed, MAX_SECRETS).await?.ok_or_else(too_many)
    }

    pub async fn delete_secret(&self, actor: &Actor, name: &str) -> Result<()> {
        let unknown = || Error::NotFound("you have no secret of that name; `berth secret list` shows them".to_owned());
        self.store.delete_secret(&actor.user()?.name, name).await?.then_some(()).ok_or_else(unknown)
    }

    /// In the form that `agent/src/secrets.rs` reads. A secret that cannot be had fails the task, and not its pod's start.
    pub async fn secrets_for_pod(&self, actor: &Actor, id: TaskId) -> Result<String> {
        let Actor::Pod(task) = actor else { return Err(only_for_pods(id)) };
        if task.id != id {
            return Err(only_for_pods(id));
        }
        let user = &task.user;
        let mut sealed = HashMap::new();
        // A later user of the same name has nothing to do with this task.
        if task.submission() > self.store.retired_up_to(user).await? {
            let names: Vec<&str> = task.spec.own_secrets().map(|(_, name)| name.as_str()).collect();
            sealed.extend(self.store.sealed_secrets(user, &names).await?);
        }
        let entry = |(variable, name): (&String, &String)| match sealed
            .get(name)
            .map(|sealed| self.settings.keyring.open(user, name, sealed))
        {
            Some(Some(value)) => format!("{variable}={value}\0"),
            Some(None) => {
                format!("=the secret `{name}` is under a secrets_key that the master no longer has; set it again\0")
            }
            None => format!("=the secret `{name}`, which {variable} is to hold, has been deleted\0"),
        };
        Ok(task.spec.own_secrets().map(entry).collect())
    }
}

fn only_for_pods(id: TaskId) -> Error {
    Error::Forbidden(format!("only a pod of task {id} may have its secrets"))
}
