//! Keeps asking the issuer whether it still vouches for a user who has signed in through it.

use std::sync::Arc;
use std::time::Duration;

use berth_model::api::User;
use tokio::time::{Instant, sleep};

use crate::sign_in::{RelyingParty, Voucher, unvouched};
use crate::store::{REFRESH_TOKEN, Renewal, Store};
use crate::{Error, Result, Settings};

/// While the issuer is away, its last word counts for this long.
const GRACE: Duration = Duration::from_hours(1);
/// For a renewal that another request has begun.
const PATIENCE: Duration = Duration::from_secs(25);
const LOOK_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Vouchers {
    pub store: Store,
    pub settings: Arc<Settings>,
    pub party: Option<Arc<RelyingParty>>,
}

impl Vouchers {
    pub fn party(&self) -> Result<&RelyingParty> {
        let none = || Error::NotFound("this master has no single sign-on; sign in with a token".to_owned());
        self.party.as_deref().ok_or_else(none)
    }

    /// For a sign-in. Returns the user as stored.
    pub async fn keep(&self, voucher: &Voucher) -> Result<User> {
        let user = User { issuer: Some(self.party()?.issuer.url().to_owned()), ..voucher.identity.user.clone() };
        let seal = |token: &String| self.settings.keyring.seal(&user.name, REFRESH_TOKEN, token);
        let sealed = voucher.refresh_token.as_ref().map(seal).transpose()?;
        let subject = voucher.identity.subject.as_deref().unwrap_or_default();
        self.store.put_voucher(&user, subject, sealed.as_deref(), voucher.lasts(sealed.is_some())).await.map(|()| user)
    }

    /// The user, with the role and the teams that the issuer gives now.
    pub async fn vouched_user(&self, name: &str) -> Result<User> {
        let (vouchers, owned_name) = (self.clone(), name.to_owned());
        // It goes on if the request is dropped, since the issuer may already have replaced the refresh token.
        tokio::spawn(async move { vouchers.have_renewed(&owned_name).await }).await.map_err(Error::internal)??;
        self.store.user(name).await?.ok_or_else(unvouched)
    }

    async fn have_renewed(&self, name: &str) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            match self.store.begin_renewal(name).await? {
                Renewal::NotNeeded => return Ok(()),
                Renewal::Underway => sleep(LOOK_PAUSE).await,
                Renewal::Yours { subject, refresh_token } => return self.renew(name, &subject, refresh_token).await,
                Renewal::Impossible => return self.withdraw(name, unvouched()).await,
            }
        }
        Err(Error::Unavailable("the OIDC issuer is slow to say who you are; try again".to_owned()))
    }

    async fn renew(&self, name: &str, subject: &str, sealed: Vec<u8>) -> Result<()> {
        let keyring = &self.settings.keyring;
        let Some((party, token)) = self.party.as_ref().zip(keyring.open(name, REFRESH_TOKEN, &sealed)) else {
            return self.withdraw(name, unvouched()).await;
        };
        let (replacement, outcome) = party.renew(token).await;
        let sealed = replacement.map_or(Ok(sealed), |token| keyring.seal(name, REFRESH_TOKEN, &token))?;
        let is_same_account = |Voucher { identity, .. }: &Voucher| {
            identity.user.name == name && identity.subject.as_deref().unwrap_or_default() == subject
        };
        match outcome {
            Ok(voucher) if is_same_account(&voucher) => {
                self.store.end_renewal(&voucher.identity.user, &sealed, voucher.lasts(true)).await
            }
            Ok(_) => self.withdraw(name, unvouched()).await,
            Err(Error::Unauthenticated(why) | Error::Forbidden(why)) => {
                self.withdraw(name, Error::Unauthenticated(why)).await
            }
            Err(error) => {
                tracing::warn!(user = name, "cannot renew a sign-in: {error}");
                if self.store.put_off_renewal(name, &sealed, GRACE).await? { Ok(()) } else { Err(error) }
            }
        }
    }

    async fn withdraw(&self, name: &str, why: Error) -> Result<()> {
        self.store.withdraw_voucher(name).await.and(Err(why))
    }
}
