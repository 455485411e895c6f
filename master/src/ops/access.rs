//! Finds out who is asking, from a token or a cookie.

use std::net::IpAddr;
use std::sync::Arc;

use berth_kubernetes::task_named_in;
use hmac::{Hmac, Mac};
use sha2::{Digest, Sha256};

use super::actor::{Actor, Caller};
use super::guesses::Guesses;
use super::limits::RequestRate;
use super::sessions::SESSION_PREFIX;
use super::vouchers::Vouchers;
use crate::fleet::Fleet;
use crate::oidc::{Identity, Issuer};
use crate::recent::Recent;
use crate::sign_in::RelyingParty;
use crate::store::{Credential, Store};
use crate::{Error, Result, Settings};

pub(super) fn hash_token(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

pub struct Access {
    pub(super) store: Store,
    pub(super) settings: Arc<Settings>,
    pub(super) vouchers: Vouchers,
    fleet: Fleet,
    issuer: Option<Arc<Issuer>>,
    is_private_without_team: bool,
    requests: RequestRate,
    pub(super) guesses: Guesses,
    recent_tokens: Recent<Credential>,
    /// By name, the last id of the work that a deleted user left.
    recent_names: Recent<i64>,
}

impl Access {
    pub(crate) fn new(store: Store, fleet: Fleet, settings: &Arc<Settings>, is_private_without_team: bool) -> Self {
        let issuer = settings.oidc.clone().map(Issuer::new).map(Arc::new);
        let party = issuer
            .as_ref()
            .zip(settings.public_url.as_deref())
            .and_then(|(issuer, url)| RelyingParty::new(issuer, url));
        Self {
            vouchers: Vouchers { store: store.clone(), settings: Arc::clone(settings), party: party.map(Arc::new) },
            settings: Arc::clone(settings),
            store,
            fleet,
            issuer,
            is_private_without_team,
            requests: RequestRate::new(settings.limits.requests_per_second),
            guesses: Guesses::new(settings.limits.wrong_tokens_per_second),
            recent_tokens: Recent::default(),
            recent_names: Recent::default(),
        }
    }

    /// Also counts the request against the caller's limit, or a wrong token against its address's.
    pub async fn authenticate(&self, token: &str, address: Option<IpAddr>) -> Result<Actor> {
        let hash = hash_token(token);
        let actor = self.guesses.guard(address, &hash, self.identify(token, &hash)).await?;
        self.requests.count(&actor).map(|()| actor)
    }

    async fn identify(&self, token: &str, hash: &[u8]) -> Result<Actor> {
        let refuse = |why: &str| Error::Unauthenticated(why.to_owned());
        match (self.recent_tokens.get(hash, self.store.credential_of_token(hash)).await?, self.issuer_of(token)) {
            (Some(Credential { has_expired: true, .. }), _) => Err(refuse("the token has expired; get a new one")),
            (Some(credential), _) => self.actor_for(credential).await,
            (None, _) if token.starts_with(SESSION_PREFIX) => self.identify_session(hash).await,
            (None, Some(issuer)) => {
                let identity = issuer.verify(token).await?;
                self.check_name_is_own(issuer, &identity).await?;
                let Identity { user, .. } = identity;
                self.actor_for(Credential {
                    user,
                    token: None,
                    is_stored: false,
                    has_expired: false,
                    needs_voucher: false,
                })
                .await
            }
            (None, None) if token.starts_with("eyJ") && token.split('.').count() == 3 => {
                self.authenticate_pod(token).await
            }
            (None, None) => Err(refuse("the token is unknown or revoked; ask an admin for a new one")),
        }
    }

    async fn actor_for(&self, credential: Credential) -> Result<Actor> {
        let Credential { mut user, token, is_stored, needs_voucher, .. } = credential;
        if needs_voucher {
            user = self.vouchers.vouched_user(&user.name).await?;
        }
        let reading = async { self.store.retired_up_to(&user.name).await.map(Some) };
        let retired_up_to = self.recent_names.get(user.name.as_bytes(), reading).await?.unwrap_or_default();
        let is_alone = self.is_private_without_team && user.teams.is_empty();
        Ok(Actor::User(Caller { user, retired_up_to, token, is_stored, is_alone }))
    }

    /// Some issuers let an address be changed or reassigned, and its next holder must not inherit its work.
    pub(super) async fn check_name_is_own(
        &self,
        issuer: &Issuer,
        Identity { user, subject, .. }: &Identity,
    ) -> Result<()> {
        let Some(subject) = subject else { return Ok(()) };
        let name = &user.name;
        if self.store.claim_name(name, issuer.url(), subject).await? {
            return Ok(());
        }
        Err(Error::Forbidden(format!(
            "another account has signed in as {name} before; an admin can free the name with `berth user delete {name}`"
        )))
    }

    pub(super) fn issuer_of(&self, token: &str) -> Option<&Issuer> {
        self.issuer.as_deref().filter(|issuer| issuer.is_named_in(token))
    }

    pub async fn authenticate_session(&self, secret: &str, address: Option<IpAddr>) -> Result<Actor> {
        let hash = hash_token(secret);
        let actor = self.guesses.guard(address, &hash, self.identify_session(&hash)).await?;
        self.requests.count(&actor).map(|()| actor)
    }

    async fn identify_session(&self, hash: &[u8]) -> Result<Actor> {
        let ended = || Error::Unauthenticated("the session has ended; sign in again".to_owned());
        self.actor_for(self.store.credential_of_session(hash).await?.ok_or_else(ended)?).await
    }

    /// The secret that the pods of one attempt share. Nobody else is given it.
    pub async fn launch_key(&self, actor: &Actor, id: i64) -> Result<String> {
        let attempt = match actor {
            Actor::Pod(task) if task.id == id => task.status.live_allocation().map(|allocation| allocation.attempt),
            _ => None,
        };
        let attempt = attempt.ok_or_else(|| Error::Forbidden(format!("only a pod of task {id} may have its key")))?;
        let secret = self.store.installations_secret().await?;
        let signer = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).map_err(Error::internal)?;
        Ok(hex::encode(signer.chain_update(format!("launch {id} {attempt}")).finalize().into_bytes()))
    }

    /// The token goes only to the cluster in which its task runs. So no cluster sees another's tokens, or can vouch
    /// for another's pods.
    async fn authenticate_pod(&self, token: &str) -> Result<Actor> {
        let foreign = || {
            Error::Unauthenticated("the token is neither a task's pod's nor from the master's OIDC issuer".to_owned())
        };
        let stale = || Error::Unauthenticated("the pod is no longer part of its task's live allocation".to_owned());
        let id = task_named_in(token).ok_or_else(foreign)?;
        let task = self.store.tasks(&[id]).await?.pop().map(|row| row.read()).transpose()?.ok_or_else(stale)?;
        let cluster = &task.status.live_allocation().ok_or_else(stale)?.cluster;
        let review = self.fleet.get(cluster)?.cluster.review_token(token).await;
        let pod = review.map_err(|error| Error::Unavailable(format!("the token cannot be checked: {error}")))?;
        let pod = pod.ok_or_else(foreign)?;
        if pod.task == id && task.status.trusts_pod(&pod.uid) { Ok(Actor::Pod(Box::new(task))) } else { Err(stale()) }
    }
}
