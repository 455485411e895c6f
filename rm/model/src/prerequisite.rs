//! What work waits for before it joins the queue.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use jiff::{Timestamp, civil};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use utoipa::ToSchema;

use crate::api::named_enum;
use crate::scalar::lenient_scalar;
use crate::{Invalid, Seconds, excerpt};

const MAX_AFTER: usize = 1000;
const MAX_INPUTS: usize = 32;

named_enum!(
    /// Which end of other work is waited for.
    On { Success = "success", Failure = "failure", End = "end" }
);

/// Other work, as a file names it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Reference {
    Id(i64),
    Step(String),
}
lenient_scalar!(Reference, Integer, "the id of a task or an experiment, or in a pipeline a step's name");

impl FromStr for Reference {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(text.parse().map_or_else(|_| Self::Step(text.to_owned()), Self::Id))
    }
}

impl Reference {
    /// For work that is no step, or whose pipeline has put ids in place of names.
    pub(crate) fn id(&self, field: &str) -> Result<i64, Invalid> {
        match self {
            Self::Id(id) => Ok(*id),
            Self::Step(name) => Err(Invalid::new(
                field,
                format!(
                    "`{}` is not an id; write ids as in [41, 42], since only a pipeline has steps",
                    excerpt(name, 100)
                ),
            )),
        }
    }
}

/// An entry of `after`. A file may give the id alone.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct WrittenAfter {
    /// The work to wait for.
    pub id: Reference,
    /// Which end is waited for. `end` stands for any outcome. Default: `success`.
    pub on: On,
}

impl WrittenAfter {
    fn read(written: &Value) -> Result<Self, String> {
        let reference = |id: &Value| Reference::deserialize(id).map_err(|error| error.to_string());
        let Value::Object(fields) = written else { return Ok(Self { id: reference(written)?, on: On::Success }) };
        let mut id = None;
        let mut on = On::Success;
        for (key, value) in fields {
            match key.as_str() {
                "id" => id = Some(reference(value)?),
                // A reader of YAML 1.1 takes `on` for a boolean.
                "on" | "true" => on = value.as_str().unwrap_or_default().to_lowercase().parse()?,
                _ => return Err(format!("`{}` is unknown; write {{id: 41, on: end}}", excerpt(key, 100))),
            }
        }
        Ok(Self { id: id.ok_or("lacks its `id`; write {id: 41, on: end}")?, on })
    }
}

impl<'de> Deserialize<'de> for WrittenAfter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// Takes one entry without a list around it too.
pub(crate) fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<WrittenAfter>>, D::Error> {
    let entries = match Value::deserialize(deserializer)? {
        Value::Null => return Ok(None),
        Value::Array(entries) => entries,
        one => vec![one],
    };
    entries.iter().map(WrittenAfter::read).collect::<Result<_, _>>().map(Some).map_err(D::Error::custom)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StartAfter {
    Time(Timestamp),
    /// From the submission.
    Delay(Seconds),
}
lenient_scalar!(StartAfter, Integer, "a time such as 2027-01-05T22:00:00+01:00, or a length such as 2h");

impl StartAfter {
    pub fn counted_from(self, origin: Timestamp) -> Timestamp {
        match self {
            Self::Time(time) => time,
            Self::Delay(delay) => origin.saturating_add(delay.duration()).unwrap_or(Timestamp::MAX),
        }
    }
}

impl FromStr for StartAfter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shown = excerpt(text, 100);
        if let Ok(time) = text.replace(" UTC", "Z").replace(" +", "+").replace(" -", "-").parse() {
            return Ok(Self::Time(time));
        }
        if let Ok(local) = text.parse::<civil::DateTime>() {
            return Err(format!(
                "`{shown}` names no time zone; write {local}Z for UTC, or an offset as in {local}+01:00"
            ));
        }
        if text.contains(':') {
            return Err(format!(
                "`{shown}` could mean several times; write 2027-01-05T22:00:00+01:00, or a length such as 2h"
            ));
        }
        let neither =
            |_| format!("`{shown}` is neither a time such as 2027-01-05T22:00:00+01:00 nor a length such as 2h");
        text.parse().map(Self::Delay).map_err(neither)
    }
}

impl Serialize for StartAfter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Time(time) => time.serialize(serializer),
            Self::Delay(delay) => delay.serialize(serializer),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct After {
    /// The task or experiment that it waits for.
    pub id: i64,
    /// Which end is waited for.
    pub on: On,
}

/// As they are stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Prerequisites {
    /// The work that it waits for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<After>,
    /// The time before which it does not start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_after: Option<Timestamp>,
    /// By mount path, the work whose checkpoint folder is there.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, i64>,
}

impl Prerequisites {
    pub(crate) fn resolve(file: &crate::TaskFile, now: Timestamp) -> Result<Self, Invalid> {
        let mut resolved = Self::default();
        for (index, WrittenAfter { id, on }) in file.after.iter().flatten().enumerate() {
            let field = format!("after[{index}]");
            Invalid::unless(index < MAX_AFTER, &field, || format!("use at most {MAX_AFTER}; an array counts as one"))?;
            let entry = After { id: id.id(&field)?, on: *on };
            let contradicts = |other: &After| other.id == entry.id && other.on != entry.on;
            Invalid::unless(!resolved.after.iter().any(contradicts), &field, || {
                "names the same work as an earlier entry; keep one".into()
            })?;
            resolved.after.push(entry);
        }
        for (path, reference) in file.inputs.iter().flatten() {
            let field = format!("inputs.{path}");
            Invalid::unless(resolved.inputs.len() < MAX_INPUTS, &field, || format!("use at most {MAX_INPUTS}"))?;
            crate::names::mount_path(path).map_err(|why| Invalid::new(&field, why))?;
            let path = path.trim_end_matches('/');
            // Nothing can be mounted inside what is read-only.
            let volumes = file.volumes.iter().flat_map(BTreeMap::keys);
            let holds_another = resolved.inputs.keys().chain(volumes).any(|other| Path::new(other).starts_with(path));
            let is_in_another = resolved.inputs.keys().any(|other| Path::new(path).starts_with(other));
            Invalid::unless(!holds_another && !is_in_another, &field, || {
                "overlaps another input or a volume; choose another path".into()
            })?;
            resolved.inputs.insert(path.to_owned(), reference.id(&field)?);
        }
        resolved.start_after = file.start_after.map(|start| start.counted_from(now));
        Ok(resolved)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each once. An input is waited for to succeed, unless `after` says otherwise.
    pub fn awaited(&self) -> Vec<After> {
        let mut all: Vec<After> = self.after.clone();
        all.extend(self.inputs.values().map(|id| After { id: *id, on: On::Success }));
        all.sort_by_key(|entry| entry.id);
        all.dedup_by_key(|entry| entry.id);
        all
    }

    /// Each id with the field that names it.
    pub fn named(&self) -> impl Iterator<Item = (String, i64)> {
        let after = self.after.iter().enumerate().map(|(index, entry)| (format!("after[{index}]"), entry.id));
        after.chain(self.inputs.iter().map(|(path, id)| (format!("inputs.{path}"), *id)))
    }

    /// For when some of the work has been submitted again.
    pub fn replace_ids(&mut self, new_ids: &BTreeMap<i64, i64>) {
        for id in self.after.iter_mut().map(|entry| &mut entry.id).chain(self.inputs.values_mut()) {
            *id = new_ids.get(id).copied().unwrap_or(*id);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{TaskFile, document};

    fn resolve(text: &str) -> Result<Prerequisites, Invalid> {
        Prerequisites::resolve(&document::parse::<TaskFile>(text)?, Timestamp::UNIX_EPOCH)
    }

    #[test]
    fn prerequisites_are_read_as_people_write_them() {
        let evening = json!({"start_after": "2027-01-05T21:00:00Z"});
        for (text, expected) in [
            ("after: 41", json!({"after": [{"id": 41, "on": "success"}]})),
            (
                "after: ['41', {id: 42, on: End}]",
                json!({"after": [{"id": 41, "on": "success"}, {"id": 42, "on": "end"}]}),
            ),
            (r#"{"after": {"id": 42, "true": "failure"}}"#, json!({"after": [{"id": 42, "on": "failure"}]})),
            ("inputs: {/in/: 41}", json!({"inputs": {"/in": 41}})),
            ("start_after: 2h", json!({"start_after": "1970-01-01T02:00:00Z"})),
            ("start_after: 2027-01-05T22:00:00+01:00", evening.clone()),
            ("start_after: 2027-01-05 22:00 +0100", evening.clone()),
            ("start_after: 2027-01-05 21:00:00 UTC", evening),
        ] {
            assert_eq!(json!(resolve(text).unwrap()), expected, "{text}");
        }
    }

    #[test]
    fn what_is_unclear_is_refused_with_its_cause() {
        for (text, part) in [
            ("after: 41, 42", "is not an id"),
            ("after: [{id: 1, on: done}]", "success"),
            ("after: [{on: end}]", "lacks its `id`"),
            ("after: [1, {id: 1, on: failure}]", "the same work"),
            ("inputs: {in: 1}", "absolute path"),
            ("inputs: {/a: 1, /a/b: 2}", "overlaps"),
            ("inputs: {/a: 1}\nvolumes: {/a/: data}", "overlaps"),
            ("start_after: 2027-01-05 22:00", "names no time zone"),
            ("start_after: '22:00'", "several times"),
            ("start_after: 05/01/2027", "neither"),
        ] {
            let refusal = resolve(text).unwrap_err().to_string();
            assert!(refusal.contains(part), "{text}: {refusal}");
        }
    }

    #[test]
    fn an_input_is_awaited_as_after_says() {
        let awaited = resolve("after: [{id: 2, on: end}]\ninputs: {/a: 1, /b: 2}").unwrap().awaited();
        assert_eq!(awaited, [After { id: 1, on: On::Success }, After { id: 2, on: On::End }]);
    }
}
