//! A task file's `pool`: one name, or several in the order of preference.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, OneOfBuilder, Schema, Type};

const MOST: usize = 32;
const EXPECTED: &str = "a pool's name, or a list of names such as [a100, h100]";

/// It is never empty, and has no name twice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PoolNames(Vec<String>);

impl PoolNames {
    pub fn all(&self) -> &[String] {
        &self.0
    }

    pub fn first(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    /// No name holds a comma, so one stands between two names, as on a command line.
    pub(crate) fn from_entries(entries: &[String]) -> Result<Self, String> {
        let mut names: Vec<String> = Vec::new();
        for name in entries.iter().flat_map(|entry| entry.split(',')).map(str::trim).filter(|name| !name.is_empty()) {
            if names.iter().all(|earlier| earlier != name) {
                names.push(name.to_owned());
            }
            if names.len() > MOST {
                return Err(format!("names too many pools; use at most {MOST}"));
            }
        }
        if names.is_empty() {
            return Err("is empty; name a pool, or leave it out".to_owned());
        }
        Ok(Self(names))
    }
}

impl From<String> for PoolNames {
    fn from(name: String) -> Self {
        Self(vec![name])
    }
}

impl Serialize for PoolNames {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => only.serialize(serializer),
            several => several.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for PoolNames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NamesVisitor)
    }
}

/// A pool may have a name such as `4090`, which YAML takes for a number.
struct NamesVisitor;

impl<'de> Visitor<'de> for NamesVisitor {
    type Value = PoolNames;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(EXPECTED)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<PoolNames, E> {
        PoolNames::from_entries(&[text.to_owned()]).map_err(E::custom)
    }

    fn visit_bool<E: Error>(self, name: bool) -> Result<PoolNames, E> {
        self.visit_str(&name.to_string())
    }

    fn visit_u64<E: Error>(self, name: u64) -> Result<PoolNames, E> {
        self.visit_str(&name.to_string())
    }

    fn visit_f64<E: Error>(self, name: f64) -> Result<PoolNames, E> {
        self.visit_str(&format!("{name:?}"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<PoolNames, A::Error> {
        let entries: Vec<String> = std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>()?;
        PoolNames::from_entries(&entries).map_err(A::Error::custom)
    }
}

impl utoipa::PartialSchema for PoolNames {
    fn schema() -> RefOr<Schema> {
        let name = || ObjectBuilder::new().schema_type(Type::String);
        OneOfBuilder::new().item(name()).item(ArrayBuilder::new().items(name())).description(Some(EXPECTED)).into()
    }
}

impl utoipa::ToSchema for PoolNames {}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::{TaskFile, document};

    #[test]
    fn pools_are_read_as_people_write_them() {
        for (written, expected) in [
            ("a100", json!("a100")),
            ("[a100]", json!("a100")),
            ("[a100, h100]", json!(["a100", "h100"])),
            ("a100, h100", json!(["a100", "h100"])),
            ("a100,", json!("a100")),
            ("[h100, a100, h100]", json!(["h100", "a100"])),
            ("4090", json!("4090")),
            ("007", json!("007")),
            ("no", json!("no")),
            ("2.0", json!("2.0")),
            ("[4090, 1.10]", json!(["4090", "1.10"])),
        ] {
            let file: TaskFile = document::parse(&format!("pool: {written}")).unwrap();
            assert_eq!(json!(file.pool), expected, "{written}");
        }
        let refusal = document::parse::<TaskFile>("pool: []").unwrap_err();
        assert!(refusal.to_string().contains("is empty"), "{refusal}");
    }
}
