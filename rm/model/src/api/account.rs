//! What users look after themselves: signing in, secrets and notices.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{State, named_enum};

/// How one can sign in to a master, beside with a token.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SignInMethods {
    /// Where a browser begins. None without single sign-on.
    pub single_sign_on: Option<String>,
}

/// How a `berth login` stands.
#[derive(Clone, Serialize, Deserialize)]
pub struct Login {
    /// What its user approves.
    pub code: String,
    /// The page for that.
    pub page: String,
    /// Sent once, after the approval.
    pub token: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Secret {
    /// The name by which a task's `secrets` asks for it.
    pub name: String,
    /// When its value was last set.
    pub updated_at: Timestamp,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SecretValue {
    /// From 1 to 65,536 bytes of text, with no NUL.
    pub value: String,
}

named_enum!(Occasion {
    Start = "start",
    /// In whatever state.
    End = "end",
    Failure = "failure",
    Idle = "idle",
});
named_enum!(AddressKind { Mail = "mail", Webhook = "json", Slack = "slack" });

/// What is left out stays as it is, and an empty address is removed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NoticeChange {
    /// When you hear of work that has no `notify` of its own.
    pub notify: Option<Vec<Occasion>>,
    /// A mail address. The master must have `smtp`.
    pub mail: Option<String>,
    /// A URL that is sent signed JSON. Setting it makes a new signing key.
    pub webhook: Option<String>,
    /// The URL of an incoming webhook of Slack.
    pub slack: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct NoticeSettings {
    /// When you hear of work that has no `notify` of its own.
    pub notify: Vec<Occasion>,
    /// Where your notices go. You can have one address of each format.
    pub addresses: Vec<Address>,
    /// The hosts that the admin allows in an address.
    pub allowed_hosts: Vec<String>,
    /// The signing key of a webhook that has just been set. It is sent once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Address {
    /// How notices are sent there. `json` is the address that was set as `webhook`.
    pub format: AddressKind,
    /// Of a URL only its scheme, host and port, since the rest is often a secret.
    pub address: String,
    /// Notices that wait to be sent.
    pub pending: i64,
    /// When a notice was last delivered. Null until one has been.
    pub last_success_at: Option<Timestamp>,
    /// Why the latest try failed, if it did.
    pub last_error: Option<String>,
}

/// What a user is told of their own work.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct OwnNotice {
    /// None for a test, which has only the title and the message.
    pub occasion: Option<Occasion>,
    pub timestamp: Timestamp,
    /// `task`, `experiment`, `array` or `pipeline`.
    pub kind: Option<String>,
    pub id: Option<i64>,
    pub name: Option<String>,
    pub state: Option<State>,
    pub title: String,
    pub message: String,
    /// Its page. None if the master has no `public_url`.
    pub url: Option<String>,
}
