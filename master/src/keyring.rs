//! Encrypts what Postgres must not hold in the clear: users' secrets, and their issuer's refresh tokens.
//!
//! A sealed value is its key's id, a random nonce, and the text under AES-256-GCM.

use berth_model::Invalid;
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use sha2::{Digest, Sha256};

use crate::{Error, Result};

const SHORTEST_KEY: usize = 32;
const ID_BYTES: usize = 8;

#[derive(Clone)]
struct Key {
    id: [u8; ID_BYTES],
    cipher: LessSafeKey,
}

/// The first key encrypts, and any of them decrypts.
#[derive(Clone, Default)]
pub struct Keyring(Vec<Key>);

impl Keyring {
    /// Takes keys with commas between.
    pub fn new(keys: &str) -> Result<Self, Invalid> {
        let weak = || Invalid::new("secrets_key", format!("each key must be {SHORTEST_KEY} or more random characters"));
        let derive = |text: &str| {
            let hash = |purpose: &str| Sha256::new().chain_update(purpose).chain_update(text).finalize();
            let id = *hash("id ").first_chunk().filter(|_| text.len() >= SHORTEST_KEY)?;
            Some(Key { id, cipher: LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &hash("key ")).ok()?) })
        };
        keys.split(',').map(|text| derive(text.trim()).ok_or_else(weak)).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What the values that it can open begin with.
    pub(crate) fn ids(&self) -> Vec<&[u8]> {
        self.0.iter().map(|key| &key.id[..]).collect()
    }

    /// What the values that are sealed under a key other than the first begin with.
    pub(crate) fn ids_of_older_keys(&self) -> Vec<&[u8]> {
        let first = self.0.first().map(|key| key.id);
        self.0.iter().filter(|key| Some(key.id) != first).map(|key| &key.id[..]).collect()
    }

    /// The value opens only for the same user and name, so a row that is copied to another is of no use.
    pub(crate) fn seal(&self, user: &str, name: &str, value: &str) -> Result<Vec<u8>> {
        let no_key =
            || Error::Conflict("this master cannot keep secrets; ask an admin to set its secrets_key".to_owned());
        let key = self.0.first().ok_or_else(no_key)?;
        let nonce: [u8; NONCE_LEN] = rand::random();
        let mut text = value.as_bytes().to_vec();
        let sealing =
            key.cipher.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), place(user, name), &mut text);
        sealing.map_err(Error::internal)?;
        Ok([&key.id[..], &nonce, &text].concat())
    }

    /// None if its key is not here, or it has been changed.
    pub(crate) fn open(&self, user: &str, name: &str, sealed: &[u8]) -> Option<String> {
        let (id, rest) = sealed.split_first_chunk::<ID_BYTES>()?;
        let (nonce, text) = rest.split_first_chunk::<NONCE_LEN>()?;
        let key = self.0.iter().find(|key| key.id == *id)?;
        let mut text = text.to_vec();
        let value =
            key.cipher.open_in_place(Nonce::assume_unique_for_key(*nonce), place(user, name), &mut text).ok()?;
        String::from_utf8(value.to_vec()).ok()
    }
}

fn place(user: &str, name: &str) -> Aad<String> {
    Aad::from(format!("{user}\0{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_opens_only_with_its_key_and_in_its_place() {
        let [old, new] = ["a", "b"].map(|letter| letter.repeat(SHORTEST_KEY));
        let sealed = Keyring::new(&old).unwrap().seal("ada", "hf", "value").unwrap();
        let both = Keyring::new(&format!("{new}, {old}")).unwrap();
        assert_eq!(both.open("ada", "hf", &sealed).as_deref(), Some("value"));
        assert_eq!(both.ids_of_older_keys(), [&sealed[..ID_BYTES]]);
        assert_eq!([both.open("bo", "hf", &sealed), both.open("ada", "other", &sealed)], [None, None]);
        assert_eq!(Keyring::new(&new).unwrap().open("ada", "hf", &sealed), None);
        assert!(Keyring::new("short").is_err());
    }
}
