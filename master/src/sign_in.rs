//! The master as the OIDC issuer's client: the code flow with PKCE, and renewing what it gave.

use std::sync::Arc;
use std::time::Duration;

use oauth2::basic::{
    BasicErrorResponse, BasicErrorResponseType, BasicRevocationErrorResponse, BasicTokenIntrospectionResponse,
    BasicTokenType,
};
use oauth2::{
    AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointNotSet, EndpointSet, HttpRequest,
    HttpResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RefreshToken, RequestTokenError, Scope,
    StandardRevocableToken, StandardTokenResponse, TokenResponse, TokenUrl,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::oidc::{Identity, Issuer, fetch_json};
use crate::{Error, Result, outside};

const USUAL_SCOPES: [&str; 5] = ["openid", "email", "profile", "groups", "offline_access"];
const DISCOVERY_LIFE: Duration = Duration::from_secs(600);
/// While the issuer is away, strangers cannot make the master ask more often than this.
const DISCOVERY_PAUSE: Duration = Duration::from_secs(5);
/// The issuer is asked again at least this often, for a user who is active.
const LONGEST_VOUCHER: Duration = Duration::from_secs(300);

#[derive(Debug, Serialize, Deserialize)]
struct IdToken {
    id_token: Option<String>,
}

impl oauth2::ExtraTokenFields for IdToken {}

type Tokens = StandardTokenResponse<IdToken, BasicTokenType>;
type Client = oauth2::Client<
    BasicErrorResponse,
    Tokens,
    BasicTokenIntrospectionResponse,
    StandardRevocableToken,
    BasicRevocationErrorResponse,
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointSet,
>;

/// What the browser keeps between setting out for the issuer and coming back.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub state: String,
    verifier: String,
    nonce: String,
}

/// The issuer's word for a user.
pub struct Voucher {
    pub identity: Identity,
    pub refresh_token: Option<String>,
    pub life: Duration,
}

pub struct RelyingParty {
    pub issuer: Arc<Issuer>,
    client_id: String,
    callback: String,
    discovery: Mutex<Option<(Instant, Result<Value, String>)>>,
}

impl RelyingParty {
    /// None unless users can sign in through the issuer.
    pub fn new(issuer: &Arc<Issuer>, public_url: &str) -> Option<Self> {
        let client_id = issuer.settings.client_id.clone()?;
        let callback = format!("{public_url}/auth/callback");
        Some(Self { issuer: Arc::clone(issuer), client_id, callback, discovery: Mutex::default() })
    }

    /// Also returns where to send the browser.
    pub async fn begin(&self) -> Result<(Attempt, String)> {
        let discovery = self.discovery().await?;
        let is_offered = |scope: &&str| {
            let known = discovery["scopes_supported"].as_array();
            known.map_or(matches!(*scope, "openid" | "email"), |known| known.iter().any(|it| it == scope))
        };
        let usual = || USUAL_SCOPES.into_iter().filter(is_offered).map(String::from).collect();
        let scopes: Vec<String> = self.issuer.settings.scopes.clone().unwrap_or_else(usual);
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let nonce = CsrfToken::new_random().into_secret();
        let client = self.client(&discovery)?;
        let (url, state) = client
            .authorize_url(CsrfToken::new_random)
            .add_scopes(scopes.into_iter().map(Scope::new))
            .set_pkce_challenge(challenge)
            .add_extra_param("nonce", &nonce)
            // A refresh token needs the first by the standard, and both at Google.
            .add_extra_param("prompt", "consent")
            .add_extra_param("access_type", "offline")
            .url();
        Ok((Attempt { state: state.into_secret(), verifier: verifier.into_secret(), nonce }, url.into()))
    }

    pub async fn finish(&self, attempt: Attempt, code: String) -> Result<Voucher> {
        let client = self.client(&self.discovery().await?)?;
        let request = client.exchange_code(AuthorizationCode::new(code));
        let request = request.set_pkce_verifier(PkceCodeVerifier::new(attempt.verifier));
        let tokens = request.request_async(&send).await.map_err(explain)?;
        let claims = self.claims_of(&tokens).await?;
        if claims["nonce"] != attempt.nonce {
            return Err(Error::Unauthenticated("the issuer sent no ID token for this sign-in".to_owned()));
        }
        self.voucher(&tokens, claims).await
    }

    /// A refresh token that the issuer has replaced comes back whatever else fails, since the old one is spent.
    pub async fn renew(&self, refresh_token: String) -> (Option<String>, Result<Voucher>) {
        let asking = async {
            let client = self.client(&self.discovery().await?)?;
            client.exchange_refresh_token(&RefreshToken::new(refresh_token)).request_async(&send).await.map_err(explain)
        };
        match asking.await {
            Ok(tokens) => {
                let voucher = async { self.voucher(&tokens, self.claims_of(&tokens).await?).await };
                (tokens.refresh_token().map(|token| token.secret().clone()), voucher.await)
            }
            Err(error) => (None, Err(error)),
        }
    }

    /// Null if there is no ID token.
    async fn claims_of(&self, tokens: &Tokens) -> Result<Value> {
        match &tokens.extra_fields().id_token {
            Some(token) => self.issuer.claims(token, &self.client_id).await,
            None => Ok(Value::Null),
        }
    }

    async fn voucher(&self, tokens: &Tokens, mut claims: Value) -> Result<Voucher> {
        // An issuer may keep the name and the groups out of its ID token.
        let address = self.discovery().await?["userinfo_endpoint"].as_str().map(str::to_owned);
        if let Some(address) =
            address.filter(|url| outside::is_protected(url) && self.issuer.identity(&claims).is_err())
        {
            let mut more = fetch_json(&address, Some(tokens.access_token().secret())).await.map_err(away)?;
            if let Some(more) =
                more.as_object_mut().filter(|more| claims.is_null() || more.get("sub") == claims.get("sub"))
            {
                more.extend(claims.as_object().cloned().unwrap_or_default());
                claims = Value::Object(std::mem::take(more));
            }
        }
        let refresh_token = tokens.refresh_token().map(|token| token.secret().clone());
        let life = tokens.expires_in().unwrap_or(LONGEST_VOUCHER);
        Ok(Voucher { identity: self.issuer.identity(&claims)?, refresh_token, life })
    }

    async fn discovery(&self) -> Result<Value> {
        let mut known = self.discovery.lock().await;
        let is_fresh = |(time, found): &&(Instant, Result<Value, String>)| {
            time.elapsed() < if found.is_ok() { DISCOVERY_LIFE } else { DISCOVERY_PAUSE }
        };
        if let Some((_, found)) = known.as_ref().filter(is_fresh) {
            return found.clone().map_err(away);
        }
        let found = self.issuer.discover().await;
        *known = Some((Instant::now(), found.clone()));
        found.map_err(away)
    }

    fn client(&self, discovery: &Value) -> Result<Client> {
        let endpoint = |name: &str| {
            let url = discovery[name].as_str().filter(|url| outside::is_protected(url));
            url.map(str::to_owned).ok_or_else(|| away(format!("it names no https {name}")))
        };
        let client = oauth2::Client::new(ClientId::new(self.client_id.clone()))
            .set_auth_uri(AuthUrl::new(endpoint("authorization_endpoint")?).map_err(away)?)
            .set_token_uri(TokenUrl::new(endpoint("token_endpoint")?).map_err(away)?)
            .set_redirect_uri(RedirectUrl::new(self.callback.clone()).map_err(away)?);
        Ok(match &self.issuer.settings.client_secret {
            Some(secret) => client.set_client_secret(ClientSecret::new(secret.clone())),
            None => client,
        })
    }
}

impl Voucher {
    /// Without a refresh token nobody can be asked, so it lasts as long as the issuer said.
    pub fn lasts(&self, can_be_renewed: bool) -> Duration {
        Duration::from_secs(self.life.as_secs()).min(if can_be_renewed {
            LONGEST_VOUCHER
        } else {
            Duration::from_hours(24)
        })
    }
}

async fn send(request: HttpRequest) -> Result<HttpResponse> {
    let client = outside::client_for(&request.uri().to_string()).map_err(away)?;
    let describe = |error| away(outside::describe(error));
    let response = client.execute(request.try_into().map_err(describe)?).await.map_err(describe)?;
    let head = oauth2::http::Response::builder().status(response.status());
    head.body(outside::read_some(response).await.map_err(describe)?).map_err(away)
}

/// Only `invalid_grant` is about the user. Any other refusal is for an admin to mend, and signs nobody out.
fn explain(error: RequestTokenError<Error, BasicErrorResponse>) -> Error {
    match error {
        RequestTokenError::ServerResponse(answer) if *answer.error() == BasicErrorResponseType::InvalidGrant => {
            unvouched()
        }
        RequestTokenError::ServerResponse(answer) => away(format!("it answered {answer}")),
        RequestTokenError::Request(error) => error,
        RequestTokenError::Parse(..) | RequestTokenError::Other(_) => away("its answer cannot be read"),
    }
}

pub fn unvouched() -> Error {
    Error::Unauthenticated("the issuer no longer vouches for you; sign in again".to_owned())
}

fn away(why: impl std::fmt::Display) -> Error {
    Error::Unavailable(format!("the OIDC issuer cannot be asked: {why}"))
}
