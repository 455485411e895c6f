//! Opens and ends sessions: for a token, through the issuer, and for a command line that a user approves.
//!
//! `berth login` makes up a secret, and shows a code that is a hash of it. Its user approves the code in the
//! dashboard, and whoever has the secret then gets the session. So nothing is stored for a stranger.

use std::net::IpAddr;
use std::time::Duration;

use berth_model::Invalid;
use berth_model::api::{Login, SignInMethods, User};
use berth_planner::later;
use jiff::{SignedDuration, Timestamp};

use super::access::{Access, hash_token};
use super::actor::Actor;
use super::slots::Slots;
use crate::sign_in::Attempt;
use crate::{Error, Result};

/// Of a session that the issuer does not keep alive.
pub const SESSION_LIFE: SignedDuration = SignedDuration::from_hours(24 * 7);
pub(super) const SESSION_PREFIX: &str = "berth_session_";
const VOUCHER_PAUSE: Duration = Duration::from_secs(5);
/// Without the letters and digits that are taken for each other.
const CODE_LETTERS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
/// At five bits each, too many to find another secret for.
const CODE_LENGTH: usize = 16;

impl Access {
    pub fn sign_in_methods(&self) -> SignInMethods {
        let url = self.settings.public_url.as_ref().filter(|_| self.vouchers.party.is_some());
        SignInMethods { single_sign_on: url.map(|url| format!("{url}/auth/start")) }
    }

    /// Returns the secret for a cookie that stands for `token`, with which `actor` has just been found.
    pub async fn open_session(&self, actor: &Actor, token: &str) -> Result<String> {
        let caller = actor.caller()?;
        let expiry = match self.issuer_of(token) {
            Some(issuer) => Some(issuer.verify(token).await?.expires_at),
            None => None,
        };
        self.new_session(&caller.user, caller.token.map(|token| token.id), !caller.is_stored, expiry).await
    }

    async fn new_session(
        &self,
        user: &User,
        token: Option<i64>,
        is_fixed: bool,
        expiry: Option<Timestamp>,
    ) -> Result<String> {
        let secret = hex::encode(rand::random::<[u8; 32]>());
        // One that keeps what an OIDC token said is no bearer token, with which it could be made to last.
        let secret = if is_fixed { secret } else { format!("{SESSION_PREFIX}{secret}") };
        let until = later(Timestamp::now(), SESSION_LIFE).min(expiry.unwrap_or(Timestamp::MAX));
        self.store.insert_session(&hash_token(&secret), user, token, is_fixed, until).await.map(|()| secret)
    }

    pub async fn close_session(&self, secret: &str) -> Result<()> {
        self.store.delete_session(&hash_token(secret)).await
    }

    /// Returns what the browser is to keep, and where it is to go.
    pub async fn begin_sign_in(&self) -> Result<(String, String)> {
        let (attempt, url) = self.vouchers.party()?.begin().await?;
        Ok((hex::encode(serde_json::to_vec(&attempt).map_err(Error::internal)?), url))
    }

    /// `kept` is from the browser, and the others are from the issuer. Returns the secret for a cookie.
    pub async fn finish_sign_in(
        &self,
        kept: &str,
        state: &str,
        code: String,
        address: Option<IpAddr>,
    ) -> Result<String> {
        let party = self.vouchers.party()?;
        let attempt = hex::decode(kept).ok().and_then(|json| serde_json::from_slice::<Attempt>(&json).ok());
        let attempt = attempt.filter(|attempt| attempt.state == state).ok_or_else(|| {
            Error::Unauthenticated("this browser did not begin this sign-in, or began it too long ago".to_owned())
        })?;
        let voucher = self.guesses.guard(address, &hash_token(&code.clone()), party.finish(attempt, code)).await?;
        self.check_name_is_own(&party.issuer, &voucher.identity).await?;
        let user = self.vouchers.keep(&voucher).await?;
        self.new_session(&user, None, false, None).await
    }

    /// Keeps asking the issuer about users who have a stream open, since they may make no other request.
    pub(crate) async fn watch_vouchers(&self, streams: &[Slots]) {
        while self.vouchers.party.is_some() {
            tokio::time::sleep(VOUCHER_PAUSE).await;
            let users: Vec<String> = streams.iter().flat_map(Slots::users).collect();
            for user in self.store.with_stale_vouchers(&users).await.unwrap_or_default() {
                // A refusal signs the user out, which ends the streams.
                let _ = self.vouchers.vouched_user(&user).await;
            }
        }
    }

    /// Lets the `berth login` that shows this code act as the caller.
    pub async fn approve_login(&self, actor: &Actor, typed: &str) -> Result<()> {
        let caller = actor.caller()?;
        if !caller.is_stored {
            return Err(Error::Forbidden(
                "an OIDC token cannot approve a login; use the dashboard's Sign in".to_owned(),
            ));
        }
        let letters: Vec<u8> = typed.to_uppercase().bytes().filter(|letter| !b"- ".contains(letter)).collect();
        let is_code = letters.len() == CODE_LENGTH && letters.iter().all(|letter| CODE_LETTERS.contains(letter));
        Invalid::unless(is_code, "code", || {
            format!("is not the {CODE_LENGTH} letters and digits that `berth login` shows")
        })?;
        self.store.approve_login(&in_groups(&letters), &caller.user.name, caller.token.map(|token| token.id)).await
    }

    /// For `berth login`, which asks until it gets a token.
    pub async fn claim_login(&self, secret: &str, address: Option<IpAddr>) -> Result<Login> {
        self.vouchers.party()?;
        let hash = hash_token(secret);
        let letters: Vec<u8> = hash[..CODE_LENGTH].iter().map(|byte| CODE_LETTERS[usize::from(byte % 32)]).collect();
        let code = in_groups(&letters);
        // Asking too early counts as a wrong token, which bounds what strangers can cost.
        let taking = async { self.store.take_approval(&code).await?.ok_or(Error::Unauthenticated(String::new())) };
        let token = match self.guesses.guard(address, &hash, taking).await {
            Ok((user, token)) => Some(self.new_session(&user, token, false, None).await?),
            Err(Error::Unauthenticated(_)) => None,
            Err(error) => return Err(error),
        };
        let page = format!("{}/#/login", self.settings.public_url.as_deref().unwrap_or_default());
        Ok(Login { code, page, token })
    }
}

fn in_groups(letters: &[u8]) -> String {
    letters.chunks(4).map(String::from_utf8_lossy).collect::<Vec<_>>().join("-")
}
