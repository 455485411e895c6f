//! Where users want to hear of their own work.

use std::sync::Arc;

use berth_model::Invalid;
use berth_model::api::{AddressKind, NoticeChange, NoticeSettings, Occasion, OwnNotice};

use super::actor::Actor;
use super::webhooks::secret_as_shown;
use crate::store::Store;
use crate::{Error, Result, Settings, outside};

const MAX_ADDRESS_BYTES: usize = 2000;

pub struct OwnNotices {
    pub(crate) store: Store,
    pub(crate) settings: Arc<Settings>,
}

impl OwnNotices {
    pub async fn notice_settings(&self, actor: &Actor) -> Result<NoticeSettings> {
        let user = &actor.user()?.name;
        let mut addresses = self.store.addresses(user).await?;
        for known in addresses.iter_mut().filter(|known| known.format != AddressKind::Mail) {
            known.address = outside::origin(&known.address);
        }
        let notify = self.store.usual_occasions(user).await?;
        Ok(NoticeSettings { notify, addresses, allowed_hosts: self.settings.notice_hosts.clone(), secret: None })
    }

    pub async fn change_notice_settings(&self, actor: &Actor, change: &NoticeChange) -> Result<NoticeSettings> {
        let user = &actor.writer()?.name;
        let NoticeChange { notify, mail, webhook, slack } = change;
        let all = [
            ("mail", AddressKind::Mail, mail),
            ("webhook", AddressKind::Webhook, webhook),
            ("slack", AddressKind::Slack, slack),
        ];
        let mut given = Vec::new();
        for (field, kind, address) in all {
            let Some(address) = address.as_deref().map(str::trim) else { continue };
            self.check_address(kind, address).map_err(|why| Invalid::new(field, why))?;
            given.push((kind, address));
        }
        if let Some(wanted) = notify {
            let each_once: Vec<Occasion> = Occasion::ALL.iter().copied().filter(|it| wanted.contains(it)).collect();
            self.store.set_usual_occasions(user, &each_once).await?;
        }
        let mut secret = None;
        for (kind, address) in given {
            if address.is_empty() {
                self.store.delete_address(user, kind).await?;
                continue;
            }
            let key = rand::random::<[u8; 32]>();
            self.store.put_address(user, kind, address, &key).await?;
            if kind == AddressKind::Webhook {
                secret = Some(secret_as_shown(&key));
            }
        }
        Ok(NoticeSettings { secret, ..self.notice_settings(actor).await? })
    }

    fn check_address(&self, kind: AddressKind, address: &str) -> Result<(), String> {
        if address.is_empty() {
            return Ok(());
        }
        if address.len() > MAX_ADDRESS_BYTES {
            return Err(format!("is longer than {MAX_ADDRESS_BYTES} characters"));
        }
        if kind == AddressKind::Mail && self.settings.smtp.is_none() {
            return Err("this master sends no mail; ask an admin to set its `smtp`".to_owned());
        }
        outside::check_own_address(kind, address, &self.settings.notice_hosts)
    }

    /// The notice goes through the outbox like any other.
    pub async fn send_test_notice(&self, actor: &Actor) -> Result<NoticeSettings> {
        let user = &actor.writer()?.name;
        let notice = OwnNotice {
            timestamp: jiff::Timestamp::now(),
            title: "A test from Berth".to_owned(),
            message: format!("Notices for {user} come to this address."),
            ..OwnNotice::default()
        };
        self.store.insert_test_notice(user, &notice).await?;
        let settings = self.notice_settings(actor).await?;
        if settings.addresses.is_empty() {
            return Err(Error::Conflict("you have no address; set one with `berth notify set`".to_owned()));
        }
        Ok(settings)
    }
}
