//! The dashboard's cookies, and telling its requests from those that another site has forged.

use axum::http::{HeaderMap, Method, header};
use berth_master::{Error, Master, SESSION_LIFE};
use cookie::time::Duration;
use cookie::{Cookie, CookieBuilder, SameSite};

const ATTEMPT_LIFE: Duration = Duration::minutes(15);
/// Browsers keep none for longer.
const LONGEST_COOKIE: Duration = Duration::days(400);

/// No other origin can send it, since the master allows no cross-origin request.
const PROOF: &str = "x-berth-dashboard";

/// Cookies know no ports, so two masters on one host need two names.
fn name(master: &Master) -> String {
    format!("berth_{}", master.installation())
}

fn attempt_name(master: &Master) -> String {
    format!("{}_sign_in", name(master))
}

fn find<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name)?.value_raw()
}

pub fn secret<'a>(master: &Master, headers: &'a HeaderMap) -> Option<&'a str> {
    find(headers, &name(master))
}

pub fn attempt<'a>(master: &Master, headers: &'a HeaderMap) -> Option<&'a str> {
    find(headers, &attempt_name(master))
}

/// The `Set-Cookie` value. None removes the cookie.
pub fn cookie(master: &Master, request: &HeaderMap, secret: Option<&str>) -> String {
    // The page's own origin also tells of TLS that ends at a proxy.
    let is_secure = request.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let life = Duration::seconds(if secret.is_some() { SESSION_LIFE.as_secs() } else { 0 });
    for_api(master, secret.unwrap_or_default()).max_age(life).secure(is_secure).to_string()
}

/// For a session that the issuer keeps alive.
pub fn lasting_cookie(master: &Master, secret: &str) -> String {
    for_api(master, secret).max_age(LONGEST_COOKIE).secure(has_tls(master)).to_string()
}

fn for_api<'a>(master: &Master, secret: &'a str) -> CookieBuilder<'a> {
    Cookie::build((name(master), secret)).path("/api/v1").http_only(true).same_site(SameSite::Strict)
}

/// For a sign-in that is under way. The way back from the issuer crosses sites, so it is not strict.
pub fn attempt_cookie(master: &Master, kept: Option<&str>) -> String {
    let life = if kept.is_some() { ATTEMPT_LIFE } else { Duration::ZERO };
    let cookie = Cookie::build((attempt_name(master), kept.unwrap_or_default())).path("/auth").max_age(life);
    cookie.http_only(true).same_site(SameSite::Lax).secure(has_tls(master)).to_string()
}

fn has_tls(master: &Master) -> bool {
    master.settings.public_url.as_ref().is_some_and(|url| url.starts_with("https:"))
}

/// SameSite alone would trust every other port of the host, such as a forwarded notebook.
pub fn refuse_forgery(method: &Method, headers: &HeaderMap) -> Result<(), Error> {
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    let only_reads = matches!(*method, Method::GET | Method::HEAD) && !headers.contains_key(header::UPGRADE);
    match !is_foreign && (only_reads || headers.contains_key(PROOF)) {
        true => Ok(()),
        false => {
            Err(Error::Forbidden("the cookie counts only for the dashboard's own requests; send a token".to_owned()))
        }
    }
}
