//! The parts of a request. Each refuses with a problem document.

use std::fmt::Display;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::time::Duration;

use axum::extract::{ConnectInfo, FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use berth_master::{Actor, Error, Paging};
use berth_model::{Invalid, document, one_of};
use futures::StreamExt;
use serde::de::DeserializeOwned;

use utoipa::IntoParams;

use crate::problem::{ApiError, ApiResult};
use crate::session;
use crate::state::Shared;

const BODY_TIME_LIMIT: Duration = Duration::from_secs(30);
const DEFAULT_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 1000;

/// The client's address, where that is known.
pub struct Peer(pub Option<IpAddr>);

impl FromRequestParts<Shared> for Peer {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &Shared) -> ApiResult<Self> {
        Ok(Self(parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.0.ip())))
    }
}

pub struct Auth(pub Actor);

impl FromRequestParts<Shared> for Auth {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, master: &Shared) -> ApiResult<Self> {
        let Peer(address) = Peer::from_request_parts(parts, master).await?;
        let actor = match (bearer_token(&parts.headers), session::secret(master, &parts.headers)) {
            (Ok(token), _) => master.access.authenticate(token, address).await?,
            (Err(_), Some(secret)) => {
                session::refuse_forgery(&parts.method, &parts.headers)?;
                master.access.authenticate_session(secret, address).await?
            }
            (Err(missing), None) => return Err(missing.into()),
        };
        if parts.extensions.get::<PodsOnly>().is_some() && !matches!(actor, Actor::Pod(_)) {
            return Err(Error::Forbidden(
                "this address is for tasks' pods alone; use the master's main address".to_owned(),
            )
            .into());
        }
        Ok(Self(actor))
    }
}

/// Marks the requests that came to the pods' own address.
#[derive(Clone)]
pub struct PodsOnly;

pub fn bearer_token(headers: &HeaderMap) -> Result<&str, Error> {
    let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
    token.ok_or_else(|| {
        Error::Unauthenticated("the request has no token; send the header `Authorization: Bearer <token>`".to_owned())
    })
}

/// Whether the `Accept` header names this kind of answer.
pub fn accepts(headers: &HeaderMap, kind: &str) -> bool {
    headers.get(header::ACCEPT).and_then(|value| value.to_str().ok()).is_some_and(|value| value.contains(kind))
}

/// The variable parts of the address.
pub struct Named<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<Shared> for Named<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, master: &Shared) -> ApiResult<Self> {
        let path = Path::from_request_parts(parts, master).await;
        path.map(|Path(value)| Self(value))
            .map_err(|rejection| ApiError::new(StatusCode::BAD_REQUEST, rejection.body_text()))
    }
}

/// A body of YAML or JSON. One parser reads both, so the content type does not matter.
pub struct Document(String, document::Budget);

impl FromRequest<Shared> for Document {
    type Rejection = ApiError;

    async fn from_request(request: Request, master: &Shared) -> ApiResult<Self> {
        let (limit, mut chunks, mut bytes) =
            (master.settings.limits.body_size, request.into_body().into_data_stream(), Vec::new());
        let reading = async {
            while let Some(chunk) = chunks.next().await {
                bytes.extend(
                    chunk.map_err(|error| {
                        ApiError::new(StatusCode::BAD_REQUEST, format!("the body broke off: {error}"))
                    })?,
                );
                if bytes.len() as i64 > limit.0 {
                    return Err(
                        Error::TooLarge(format!("the body is above the limit of {limit}; send less at once")).into()
                    );
                }
            }
            Ok::<_, ApiError>(())
        };
        let too_slow = |_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time");
        tokio::time::timeout(BODY_TIME_LIMIT, reading).await.map_err(too_slow)??;
        Ok(Self(document::decode(&bytes)?, master.settings.limits.budget()))
    }
}

impl Document {
    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn parse<T: DeserializeOwned>(&self) -> ApiResult<T> {
        Ok(document::parse_within(&self.0, self.1)?)
    }

    /// For a body that another parser reads.
    pub fn check_budget(&self) -> ApiResult<()> {
        Ok(document::excess(&self.0, self.1).map_or(Ok(()), Err)?)
    }

    pub fn parse_or_default<T: DeserializeOwned + Default>(&self) -> ApiResult<T> {
        if self.0.trim().is_empty() { Ok(T::default()) } else { self.parse() }
    }

    /// Adds the line to an error about one of this document's fields.
    pub fn locate(&self, error: Error) -> ApiError {
        match error {
            Error::Invalid(invalid) => invalid.located_in(&self.0).into(),
            other => other.into(),
        }
    }
}

pub fn idempotency_key(headers: &HeaderMap) -> ApiResult<Option<String>> {
    let key = headers.get("idempotency-key").map(|value| value.to_str().map(str::to_owned)).transpose();
    Ok(key.map_err(|_| Invalid::new("Idempotency-Key", "must be ASCII text"))?)
}

/// Describes what [`Params::paging`] reads.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "only its description is used")]
pub struct PageParams {
    /// The most items on a page, from 1 to 1,000. Default: 100.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

pub struct Params {
    pairs: Vec<(String, String)>,
    known: Vec<&'static str>,
}

impl FromRequestParts<Shared> for Params {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &Shared) -> ApiResult<Self> {
        let query =
            Query::try_from_uri(&parts.uri).map_err(|it| ApiError::new(StatusCode::BAD_REQUEST, it.body_text()))?;
        Ok(Self { pairs: query.0, known: Vec::new() })
    }
}

impl Params {
    /// Every value of a parameter that may be repeated.
    pub fn all(&mut self, name: &'static str) -> Vec<String> {
        self.known.push(name);
        self.pairs.extract_if(.., |(key, _)| key == name).map(|(_, value)| value).collect()
    }

    /// As [`Self::all`], also split at commas.
    pub fn list<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> ApiResult<Vec<T>> {
        self.all(name).iter().flat_map(|values| values.split(',')).map(|value| parse(name, value)).collect()
    }

    pub fn get<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> ApiResult<Option<T>> {
        self.all(name).last().map(|value| parse(name, value)).transpose()
    }

    pub fn flag(&mut self, name: &'static str) -> ApiResult<bool> {
        match self.all(name).last().map(String::as_str) {
            None | Some("0") => Ok(false),
            Some("" | "1") => Ok(true),
            Some(value) => parse::<berth_model::Flag>(name, value).map(|flag| flag.0),
        }
    }

    /// Also refuses the parameters that nothing has asked for.
    pub fn paging<C: FromStr<Err: Display>>(mut self) -> ApiResult<Paging<C>> {
        let paging = Paging { limit: self.get("limit")?.unwrap_or(DEFAULT_PAGE), cursor: self.get("cursor")? };
        Invalid::unless((1..=LARGEST_PAGE).contains(&paging.limit), "limit", || format!("use 1 to {LARGEST_PAGE}"))?;
        self.finish().map(|()| paging)
    }

    /// A misspelt `dry_run` or filter must not pass for none.
    pub fn finish(self) -> ApiResult<()> {
        let unknown = |(name, _): &(String, String)| {
            Invalid::new(name, format!("unknown parameter; {}", one_of(name, &self.known)))
        };
        self.pairs.first().map_or(Ok(()), |pair| Err(unknown(pair).into()))
    }
}

fn parse<T: FromStr<Err: Display>>(name: &str, value: &str) -> ApiResult<T> {
    value.parse().map_err(|error| Invalid::new(name, format!("cannot use `{value}`: {error}")).into())
}
