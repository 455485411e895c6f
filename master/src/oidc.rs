//! Bearer tokens from an OIDC issuer, checked against its published keys.

use std::time::Duration;

use berth_model::api::{User, UserRole};
use berth_model::names;
use jiff::Timestamp;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::jwk::{AlgorithmParameters, Jwk};
use jsonwebtoken::{DecodingKey, Validation};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::settings::Oidc;
use crate::{Error, Result, outside};

/// A withdrawn key is refused after this long.
const KEY_LIFE: Duration = Duration::from_secs(600);
/// Tokens that name unknown keys cannot make the master ask more often than this.
const FETCH_PAUSE: Duration = Duration::from_secs(5);

/// What a valid token says.
pub struct Identity {
    pub user: User,
    /// The account's lasting id, where a name may change hands.
    pub subject: Option<String>,
    pub expires_at: Timestamp,
}

pub struct Issuer {
    pub settings: Oidc,
    keys: parking_lot::RwLock<(Vec<Jwk>, Option<Instant>)>,
    /// The last try, and why it failed.
    fetching: Mutex<Option<(Instant, Option<String>)>>,
}

impl Issuer {
    pub fn new(settings: Oidc) -> Self {
        Self { settings, keys: Default::default(), fetching: Default::default() }
    }

    /// Whether the token says that it is from here. Nothing is checked yet.
    pub fn is_named_in(&self, token: &str) -> bool {
        use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
        let claims = token.split('.').nth(1).and_then(|part| BASE64_URL_SAFE_NO_PAD.decode(part).ok());
        let claims: Value = claims.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        // A cluster's own issuer may be the same one, and its pods' tokens are not users'.
        claims["iss"] == self.settings.issuer && claims["kubernetes.io"].is_null()
    }

    pub fn url(&self) -> &str {
        &self.settings.issuer
    }

    pub async fn verify(&self, token: &str) -> Result<Identity> {
        self.identity(&self.claims(token, self.settings.audience()).await?)
    }

    pub fn identity(&self, claims: &Value) -> Result<Identity> {
        let expiry = claims["exp"].as_i64().and_then(|time| Timestamp::from_second(time).ok());
        // Entra ID's `sub` differs from one application to the next, and its `oid` does not.
        let subject = claims["oid"].as_str().or(claims["sub"].as_str()).map(str::to_owned);
        Ok(Identity { user: self.user(claims)?, subject, expires_at: expiry.unwrap_or(Timestamp::MAX) })
    }

    /// Those of a token that is valid now, and for this audience.
    pub async fn claims(&self, token: &str, audience: &str) -> Result<Value> {
        let refuse = |why: &str| Error::Unauthenticated(format!("the OIDC token {why}"));
        let header = jsonwebtoken::decode_header(token).map_err(|_| refuse("cannot be read"))?;
        let mut rules = Validation::new(header.alg);
        rules.set_issuer(&[&self.settings.issuer]);
        rules.set_audience(&[audience]);
        rules.set_required_spec_claims(&["iss", "aud", "exp"]);
        rules.validate_nbf = true;
        let mut refusal = refuse("is not signed with a key of its issuer");
        for key in self.keys_for(header.kid.as_deref()).await? {
            match jsonwebtoken::decode::<Value>(token, &key, &rules).map_err(jsonwebtoken::errors::Error::into_kind) {
                Ok(data) => return Ok(data.claims),
                Err(ErrorKind::ExpiredSignature) => refusal = refuse("has expired; get a new one from the issuer"),
                Err(ErrorKind::ImmatureSignature) => refusal = refuse("is not valid yet; check the clocks"),
                Err(ErrorKind::InvalidAudience) => refusal = refuse(&format!("is not for the audience {audience}")),
                Err(ErrorKind::MissingRequiredClaim(claim)) => refusal = refuse(&format!("lacks the claim `{claim}`")),
                Err(_) => {}
            }
        }
        Err(refusal)
    }

    fn user(&self, claims: &Value) -> Result<User> {
        let Oidc { user_claim, groups_claim, teams, admin_groups, viewer_groups, .. } = &self.settings;
        let claim = user_claim.as_deref().unwrap_or("email");
        // The built-in admin's name would bring its tasks and tokens with it.
        let name = claims[claim].as_str().filter(|name| names::user(name).is_ok() && *name != "admin");
        // The second is Entra ID's word on whether the address's domain is verified.
        let denies = |key: &str| claims[key] == false || claims[key] == "false";
        let is_unverified = claim == "email" && (denies("email_verified") || denies("xms_edov"));
        let name = name.filter(|_| !is_unverified).ok_or_else(|| {
            Error::Unauthenticated(format!(
                "the OIDC token's claim `{claim}` is missing, unverified or no valid user name"
            ))
        })?;
        let groups_claim = groups_claim.as_deref().unwrap_or("groups");
        let groups = &claims[groups_claim];
        let groups = groups.as_array().map_or(std::slice::from_ref(groups), Vec::as_slice);
        let is_in = |group: &String| groups.iter().any(|own| own == group);
        let mut teams: Vec<String> =
            teams.iter().filter(|(group, _)| is_in(group)).map(|(_, team)| team.clone()).collect();
        teams.sort();
        teams.dedup();
        let role = match () {
            () if admin_groups.iter().any(is_in) => UserRole::Admin,
            () if viewer_groups.iter().any(is_in) => UserRole::Viewer,
            () if !teams.is_empty() => UserRole::User,
            () => {
                let why = why_no_group(claims, groups_claim);
                return Err(Error::Forbidden(format!("{name} is in no group that Berth admits; {why}")));
            }
        };
        Ok(User { name: name.to_owned(), role, teams, issuer: None })
    }

    /// While the issuer is away, the keys that it last published stay in use.
    async fn keys_for(&self, id: Option<&str>) -> Result<Vec<DecodingKey>> {
        let known = || {
            let keys = self.keys.read();
            let named = keys.0.iter().filter(|key| id.is_none() || key.common.key_id.as_deref() == id);
            let named: Vec<_> = named.filter_map(|key| DecodingKey::from_jwk(key).ok()).collect();
            (named, keys.1.is_some_and(|time| time.elapsed() < KEY_LIFE))
        };
        let mut last = match (known(), self.fetching.try_lock()) {
            ((keys, is_fresh), turn) if !keys.is_empty() && (is_fresh || turn.is_err()) => return Ok(keys),
            (_, Ok(turn)) => turn,
            (_, Err(_)) => self.fetching.lock().await,
        };
        if last.as_ref().is_none_or(|(time, _)| time.elapsed() > FETCH_PAUSE) {
            let stored = self.fetch().await.map(|keys| {
                *self.keys.write() = (keys, Some(Instant::now()));
            });
            *last = Some((Instant::now(), stored.err()));
        }
        match (known().0, last.as_ref().and_then(|(_, failure)| failure.as_ref())) {
            (keys, Some(why)) if keys.is_empty() => {
                Err(Error::Unavailable(format!("the OIDC issuer's keys cannot be fetched: {why}")))
            }
            (keys, _) => Ok(keys),
        }
    }

    pub async fn discover(&self) -> Result<Value, String> {
        let issuer = &self.settings.issuer;
        let discovery =
            fetch_json(&format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/')), None).await?;
        if discovery["issuer"] != *issuer {
            return Err(format!("it calls itself {}", discovery["issuer"]));
        }
        Ok(discovery)
    }

    pub async fn fetch(&self) -> Result<Vec<Jwk>, String> {
        let discovery = self.discover().await?;
        let address = discovery["jwks_uri"].as_str().filter(|url| outside::is_protected(url));
        let set = fetch_json(address.ok_or("it names no https jwks_uri")?, None).await?;
        let keys =
            set["keys"].as_array().into_iter().flatten().filter_map(|key| serde_json::from_value(key.clone()).ok());
        // Anyone could sign with a symmetric key that is published.
        Ok(keys.filter(|key: &Jwk| !matches!(key.algorithm, AlgorithmParameters::OctetKey(_))).collect())
    }
}

fn why_no_group(claims: &Value, groups_claim: &str) -> String {
    if !claims[groups_claim].is_null() {
        "ask an admin to map one".to_owned()
    } else if !claims["_claim_names"][groups_claim].is_null() || claims["hasgroups"] == true {
        "the issuer left the groups out, since there are too many: ask an admin to use app roles, with \
         `groups_claim: roles`"
            .to_owned()
    } else if claims["hd"].is_string() {
        "Google sends no groups: ask an admin to map your domain, with `groups_claim: hd`".to_owned()
    } else {
        format!("the token has no claim `{groups_claim}`: ask an admin to have the issuer send it")
    }
}

pub async fn fetch_json(url: &str, token: Option<&str>) -> Result<Value, String> {
    let mut request = outside::client_for(url)?.get(url);
    if let Some(token) = token {
        request = request.bearer_auth(token);
    }
    let response = request.send().await.and_then(reqwest::Response::error_for_status).map_err(outside::describe)?;
    let bytes = outside::read_some(response).await.map_err(outside::describe)?;
    serde_json::from_slice(&bytes).map_err(|_| format!("{url} is not JSON"))
}
