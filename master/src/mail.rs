//! Sends a notice by mail.

use std::time::Duration;

use berth_model::api::OwnNotice;
use berth_model::{Count, Invalid, root_cause};
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::transport::smtp::authentication::Credentials;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use serde::Deserialize;
use utoipa::ToSchema;

const TIME_LIMIT: Duration = Duration::from_secs(30);

type Transport = AsyncSmtpTransport<Tokio1Executor>;

#[derive(Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Smtp {
    /// The mail server.
    pub host: String,
    /// Default: 587, 465 or 25, by `security`.
    pub port: Option<Count>,
    /// How the connection is protected. Default: `starttls`.
    #[serde(default)]
    pub security: Security,
    /// The sender's address.
    pub from: String,
    /// For a server that wants a login.
    pub username: Option<String>,
    /// Goes with `username`.
    pub password: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    #[default]
    Starttls,
    Tls,
    None,
}

impl Smtp {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(self.from.parse::<Mailbox>().is_ok(), "smtp.from", || "is not a mail address".into())?;
        Invalid::unless(self.port.is_none_or(|port| (1..=65_535).contains(&port.0)), "smtp.port", || {
            "use 1 to 65535".into()
        })?;
        Invalid::unless(self.username.is_some() == self.password.is_some(), "smtp.password", || {
            "and smtp.username go together; set both".into()
        })
    }

    /// `id` stays the same when a notice is sent again, so that the receiver can tell.
    pub(crate) async fn send(&self, to: &str, id: &str, notice: &OwnNotice) -> Result<(), String> {
        let sending = async {
            let from: Mailbox = self.from.parse()?;
            let body = [Some(&notice.title), Some(&notice.message), notice.url.as_ref()];
            let message = Message::builder()
                .message_id(Some(format!("<{id}@{}>", from.email.domain())))
                .from(from)
                .to(Mailbox::new(None, to.parse()?))
                .subject(&notice.title)
                .header(ContentType::TEXT_PLAIN)
                .body(body.into_iter().flatten().cloned().collect::<Vec<_>>().join("\n\n"))?;
            self.transport()?.send(message).await?;
            Ok::<_, Box<dyn std::error::Error + Send + Sync>>(())
        };
        let outcome = tokio::time::timeout(TIME_LIMIT, sending).await.map_err(|_| "the mail server did not answer")?;
        outcome.map_err(|error| root_cause(&*error))
    }

    fn transport(&self) -> Result<Transport, lettre::transport::smtp::Error> {
        let mut builder = match self.security {
            Security::Starttls => Transport::starttls_relay(&self.host)?,
            Security::Tls => Transport::relay(&self.host)?,
            Security::None => Transport::builder_dangerous(&self.host),
        };
        if let Some(port) = self.port.and_then(|port| u16::try_from(port.0).ok()) {
            builder = builder.port(port);
        }
        if let Some((username, password)) = self.username.clone().zip(self.password.clone()) {
            builder = builder.credentials(Credentials::new(username, password));
        }
        Ok(builder.build())
    }
}
