//! Tokens: those that admins give out, and those that users make for their scripts.

use berth_model::api::{Page, Token, TokenRequest};
use berth_model::{Invalid, Seconds, names};
use berth_planner::later;
use jiff::Timestamp;

use super::access::hash_token;
use super::actor::Actor;
use super::audit::Act;
use super::users::{People, no_user, self_or_admin};
use crate::store::Maker;
use crate::{Error, Paging, Result, recent};

const SHORTEST_TOKEN: usize = 16;
const MAX_NAME_CHARS: usize = 100;
const MAX_OWN_TOKENS: i64 = 100;
const USUAL_OWN_LIFE: Seconds = Seconds(90 * 86_400);
const LONGEST_OWN_LIFE: Seconds = Seconds(365 * 86_400);

pub fn new_token() -> String {
    format!("berth_{}", hex::encode(rand::random::<[u8; 24]>()))
}

pub fn check_admin_token(token: &str) -> Result<(), Invalid> {
    let is_fit = token.len() >= SHORTEST_TOKEN && token.bytes().all(|byte| byte.is_ascii_graphic());
    Invalid::unless(is_fit, "admin_token", || format!("must be at least {SHORTEST_TOKEN} letters, digits or symbols"))
}

impl People {
    /// For whoever runs the master: the first admin's token, or a way back in.
    pub async fn grant_admin(&self, token: &str) -> Result<()> {
        check_admin_token(token)?;
        self.store.grant_admin(&hash_token(token)).await
    }

    pub async fn create_token(&self, actor: &Actor, user: &str, request: &TokenRequest) -> Result<Token> {
        self_or_admin(actor, user)?;
        let is_plain = |name: &String| !name.is_empty() && names::is_one_line(name, MAX_NAME_CHARS);
        Invalid::unless(request.name.iter().all(is_plain), "name", || {
            format!("must be one line of 1 to {MAX_NAME_CHARS} characters")
        })?;
        if !actor.is_admin() {
            let expiry = self.own_expiry(actor, request).await?;
            let maker = Maker::User { with_token: actor.caller()?.token.map(|token| token.id) };
            return self.insert_token(user, request, Some(expiry), maker).await;
        }
        let act = Act::new("token.create", user)
            .with(request.expires_in.map_or("never expires".to_owned(), |life| format!("expires in {life}")));
        let expiry = request.expires_in.map(|life| later(Timestamp::now(), life.duration()));
        self.audit.as_admin(actor, act, self.insert_token(user, request, expiry, Maker::Admin)).await
    }

    /// No token may outlive its expiry or its revocation through one that is made with it.
    async fn own_expiry(&self, actor: &Actor, request: &TokenRequest) -> Result<Timestamp> {
        let caller = actor.caller()?;
        if !caller.is_stored || caller.token.is_some_and(|token| token.is_own) {
            return Err(Error::Forbidden("this token cannot make another; use `berth login` first".to_owned()));
        }
        let life = request.expires_in.unwrap_or(USUAL_OWN_LIFE);
        Invalid::unless((Seconds(1)..=LONGEST_OWN_LIFE).contains(&life), "expires_in", || {
            format!("use 1s to {LONGEST_OWN_LIFE}")
        })?;
        if self.store.count_own_tokens(&caller.user.name).await? >= MAX_OWN_TOKENS {
            return Err(Error::Conflict(format!("you have {MAX_OWN_TOKENS} tokens, which is the limit; revoke one")));
        }
        let latest = caller.token.and_then(|token| token.expires_at).unwrap_or(Timestamp::MAX);
        Ok(later(Timestamp::now(), life.duration()).min(latest))
    }

    async fn insert_token(
        &self,
        user: &str,
        request: &TokenRequest,
        expiry: Option<Timestamp>,
        maker: Maker,
    ) -> Result<Token> {
        let secret = new_token();
        let stored =
            self.store.insert_token(user, &hash_token(&secret), request.name.as_deref(), expiry, maker).await?;
        Ok(Token { token: Some(secret), ..stored.ok_or_else(|| no_user(user))? })
    }

    pub async fn list_tokens(&self, actor: &Actor, name: &str, paging: &Paging<i64>) -> Result<Page<Token>> {
        self.user(actor, name).await?;
        Ok(paging.page(self.store.tokens(name, paging.cursor.unwrap_or(0), paging.fetch()).await?, |token| token.id))
    }

    pub async fn revoke_token(&self, actor: &Actor, id: i64) -> Result<()> {
        let owner = Some(actor.user()?.name.as_str()).filter(|_| !actor.is_admin());
        let unknown = || Error::NotFound(format!("there is no token {id} that you may revoke"));
        let revoking = async { self.store.delete_token(id, owner).await?.then_some(()).ok_or_else(unknown) };
        match owner {
            Some(_) => revoking.await?,
            None => self.audit.as_admin(actor, Act::new("token.revoke", &id.to_string()), revoking).await?,
        }
        recent::outlast().await;
        Ok(())
    }
}
