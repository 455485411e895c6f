//! Calls to addresses that an admin has named or allowed: an OIDC issuer, or a webhook.

use std::time::Duration;

use berth_model::api::AddressKind;
use berth_model::{is_loopback, root_cause};
use reqwest::{Client, Url};

const CALL_LIMIT: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 1 << 20;

/// Whether nobody on the way could change an answer from there.
pub fn is_protected(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url.host_str())))
}

pub fn client_for(url: &str) -> Result<Client, String> {
    let url = Url::parse(url).map_err(|error| error.to_string())?;
    let mut builder = Client::builder().timeout(CALL_LIMIT).redirect(reqwest::redirect::Policy::none());
    if is_loopback(url.host_str()) {
        builder = builder.no_proxy();
    }
    if url.scheme() == "http" {
        builder = builder.tls_certs_only([]);
    }
    builder.user_agent(concat!("berth/", env!("CARGO_PKG_VERSION"))).build().map_err(describe)
}

/// Says what is wrong with a user's address, unless it is on one of the `allowed` hosts.
pub fn check_own_address(kind: AddressKind, address: &str, allowed: &[String]) -> Result<(), String> {
    let (host, usual_port) = if kind == AddressKind::Mail {
        (address.parse::<lettre::Address>().map_err(|_| "is not a mail address")?.domain().to_lowercase(), "")
    } else {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("is not an address; write https://host/path")?;
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        (format!("{}{port}", url.host_str().unwrap_or_default()), if url.scheme() == "https" { ":443" } else { ":80" })
    };
    let admits = |pattern: String| {
        let pattern = pattern.strip_suffix(usual_port).unwrap_or(&pattern);
        pattern.strip_prefix('*').map_or(host == pattern, |ending| host.ends_with(ending))
    };
    if allowed.iter().map(|pattern| pattern.to_lowercase()).any(admits) {
        return Ok(());
    }
    Err(format!("the host {host} is not allowed; an admin can add it to the master's notice_hosts"))
}

/// Only the scheme, the host and the port, since the rest is often a secret.
pub fn origin(url: &str) -> String {
    Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

/// The start of an answer's body.
pub async fn read_some(mut response: reqwest::Response) -> reqwest::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < MAX_ANSWER_BYTES
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend(chunk);
    }
    Ok(bytes)
}

/// Without the address, which may be a secret.
pub fn describe(error: reqwest::Error) -> String {
    root_cause(&error.without_url())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_passes_only_on_an_allowed_host_and_port() {
        let allowed = ["Example.com", "*.example.org", "example.net:8443", "example.io:443"].map(String::from);
        for (kind, address, passes) in [
            (AddressKind::Mail, "ada@EXAMPLE.com", true),
            (AddressKind::Mail, "ada@example.com, bo@example.edu", false),
            (AddressKind::Webhook, "https://example.com/hook", true),
            (AddressKind::Webhook, "https://a.b.example.org", true),
            (AddressKind::Webhook, "https://example.net:8443", true),
            (AddressKind::Webhook, "https://example.com:8443", false),
            (AddressKind::Webhook, "https://example.io", true),
            (AddressKind::Webhook, "http://example.io", false),
            (AddressKind::Webhook, "https://notexample.org", false),
            (AddressKind::Webhook, "https://example.com@example.edu", false),
            (AddressKind::Webhook, "ftp://example.com", false),
        ] {
            assert_eq!(check_own_address(kind, address, &allowed).is_ok(), passes, "{address}");
        }
    }
}
