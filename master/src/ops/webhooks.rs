//! Setting webhooks.

use base64::prelude::{BASE64_STANDARD, Engine};
use berth_model::Invalid;
use berth_model::api::{NewWebhook, Notice, NoticeType, Page, Subject, Webhook, WebhookFormat};
use reqwest::Url;

use super::actor::Actor;
use super::audit::{Act, Audit};
use crate::outside::origin;
use crate::store::Store;
use crate::{Error, Paging, Result};

const MAX_WEBHOOKS: i64 = 100;
const MAX_URL_BYTES: usize = 2000;
const DEFAULT_EVENTS: [NoticeType; 3] =
    [NoticeType::TaskFinished, NoticeType::ExperimentFinished, NoticeType::NodeQuarantined];

/// A signing key in the form that Standard Webhooks gives it.
pub(super) fn secret_as_shown(key: &[u8]) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(key))
}

fn no_webhook(id: i64) -> Error {
    Error::NotFound(format!("there is no webhook {id}; `berth webhook list` shows them"))
}

pub struct Webhooks {
    pub(crate) store: Store,
    pub(crate) audit: Audit,
}

impl Webhooks {
    pub async fn create_webhook(
        &self,
        actor: &Actor,
        NewWebhook { url, format, events }: NewWebhook,
    ) -> Result<Webhook> {
        let (secret, events) = (rand::random::<[u8; 32]>(), events.unwrap_or(DEFAULT_EVENTS.into()));
        let storing = async {
            let is_url = url.len() <= MAX_URL_BYTES
                && Url::parse(&url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
            Invalid::unless(is_url, "url", || "is not an address; write https://host/path".into())?;
            Invalid::unless(
                !events.is_empty() && events.iter().collect::<std::collections::HashSet<_>>().len() == events.len(),
                "events",
                || "must name each wanted event once".into(),
            )?;
            let id = self
                .store
                .insert_webhook(&url, &secret, format.unwrap_or(WebhookFormat::Json), &events, MAX_WEBHOOKS)
                .await?;
            id.ok_or_else(|| {
                Error::Conflict(format!("there are {MAX_WEBHOOKS} webhooks, which is the limit; delete one"))
            })
        };
        let id = self.audit.as_admin(actor, Act::new("webhook.create", &origin(&url)), storing).await?;
        Ok(Webhook { secret: Some(secret_as_shown(&secret)), ..self.webhook(actor, id).await? })
    }

    async fn webhooks_from(&self, actor: &Actor, first: i64, limit: i64) -> Result<Vec<Webhook>> {
        actor.admin()?;
        Ok(self
            .store
            .webhooks(first, limit)
            .await?
            .into_iter()
            .map(|it| Webhook { url: origin(&it.url), ..it })
            .collect())
    }

    pub async fn webhook(&self, actor: &Actor, id: i64) -> Result<Webhook> {
        self.webhooks_from(actor, id, 1).await?.pop().filter(|webhook| webhook.id == id).ok_or_else(|| no_webhook(id))
    }

    pub async fn list_webhooks(&self, actor: &Actor, paging: &Paging<i64>) -> Result<Page<Webhook>> {
        let first = paging.cursor.unwrap_or(0).saturating_add(1);
        Ok(paging.page(self.webhooks_from(actor, first, paging.fetch()).await?, |webhook| webhook.id))
    }

    pub async fn delete_webhook(&self, actor: &Actor, id: i64) -> Result<()> {
        let deleting = async { self.store.delete_webhook(id).await?.then_some(()).ok_or_else(|| no_webhook(id)) };
        self.audit.as_admin(actor, Act::new("webhook.delete", &id.to_string()), deleting).await
    }

    /// The notice goes through the outbox like any other.
    pub async fn test_webhook(&self, actor: &Actor, id: i64) -> Result<Webhook> {
        let data =
            Subject { message: format!("{} is testing this webhook.", actor.admin()?.name), ..Subject::default() };
        let notice = Notice { kind: NoticeType::Test, timestamp: jiff::Timestamp::now(), data };
        let queueing =
            async { self.store.insert_delivery(id, &notice).await?.then_some(()).ok_or_else(|| no_webhook(id)) };
        self.audit.as_admin(actor, Act::new("webhook.test", &id.to_string()), queueing).await?;
        self.webhook(actor, id).await
    }
}
