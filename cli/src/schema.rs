//! `berth schema`: the JSON Schemas with which editors complete and check Berth's files.
//!
//! They come from the same types as the API's description, and are loosened to the spellings that files may have.

use anyhow::Result;
use berth_model::{PoolSpec, TaskFile};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::output;
use crate::server::config::Config;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    /// A task, an array or an experiment
    Task,
    Pipeline,
    Pool,
    /// The master's configuration
    Config,
}

pub fn main(kind: Kind) -> Result<()> {
    output::write(text_of(kind)?.as_bytes())
}

fn text_of(kind: Kind) -> Result<String> {
    let mut schema = match kind {
        Kind::Task => of_task_file("A Berth task"),
        Kind::Pipeline => of_task_file("A Berth pipeline"),
        Kind::Pool => of_type::<PoolSpec>("A Berth pool"),
        Kind::Config => of_type::<Config>("The configuration of a Berth master"),
    };
    match kind {
        Kind::Pipeline => schema["required"] = json!(["steps"]),
        Kind::Pool => schema["required"] = json!(["name"]),
        Kind::Task | Kind::Config => {}
    }
    Ok(serde_json::to_string_pretty(&schema)? + "\n")
}

fn of_type<T: ToSchema>(title: &str) -> Value {
    let mut parts = Vec::new();
    T::schemas(&mut parts);
    let mut schema = json!(T::schema());
    schema["$defs"] = parts.into_iter().map(|(name, part)| (name, json!(part))).collect();
    loosen(&mut schema);
    schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    schema["title"] = json!(title);
    schema["description"] = json!(title);
    // Such keys hold YAML anchors.
    schema["patternProperties"] = json!({"^x-": {}});
    schema
}

/// Adds the other spellings that the readers of these fields take.
fn of_task_file(title: &str) -> Value {
    let mut schema = of_type::<TaskFile>(title);
    schema["$defs"]["TaskFile"] = json!({"type": "object", "additionalProperties": false, "properties": {}});
    let entry = json!({"anyOf": [{"$ref": "#/$defs/Reference"}, {"$ref": "#/$defs/WrittenAfter"}]});
    let description = schema["properties"]["after"]["description"].take();
    schema["properties"]["after"] =
        json!({"description": description, "anyOf": [{"type": "array", "items": entry}, entry]});
    let steps_fields = schema["properties"].as_object().into_iter().flatten().filter(|(field, _)| *field != "steps");
    let steps_fields = steps_fields.map(|(field, _)| (field.clone(), json!({"$ref": format!("#/properties/{field}")})));
    let steps_fields: Value = steps_fields.collect();

    let parts = &mut schema["$defs"];
    parts["TaskFile"]["properties"] = steps_fields;
    parts["WrittenAfter"]["required"] = json!(["id"]);
    parts["Operator"]["enum"] = json!(["All", "Any", "all", "any"]);
    parts["Command"]["oneOf"][0]["type"] = json!(["string", "boolean"]);
    parts["Searcher"]["properties"]["num_rungs"] = json!({"$ref": "#/$defs/Count", "description": "As `max_rungs`."});
    schema
}

fn loosen(schema: &mut Value) {
    match schema {
        Value::Array(list) => list.iter_mut().for_each(loosen),
        Value::Object(fields) => {
            leave_out_null(fields);
            if let Some(Value::String(reference)) = fields.get_mut("$ref") {
                *reference = reference.replace("#/components/schemas/", "#/$defs/");
            }
            // Unquoted numbers among variables, labels and arguments are read as typed.
            for key in ["additionalProperties", "items"] {
                if let Some(text) = fields.get_mut(key).filter(|inner| **inner == json!({"type": "string"})) {
                    text["type"] = json!(["string", "number", "boolean"]);
                }
            }
            fields.values_mut().for_each(loosen);
        }
        _ => {}
    }
}

/// An editor would offer `null` for each field that may be left out, and not show the field's description.
fn leave_out_null(fields: &mut Map<String, Value>) {
    fields.retain(|key, value| key != "default" || !value.is_null());
    if let Some([only, null]) = fields.get("type").and_then(Value::as_array).map(Vec::as_slice)
        && null == "null"
    {
        fields.insert("type".to_owned(), only.clone());
    }
    if let Some([Value::Object(only), null]) = fields.get("oneOf").and_then(Value::as_array).map(Vec::as_slice)
        && null["type"] == "null"
    {
        let only = only.clone();
        fields.remove("oneOf");
        fields.extend(only);
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn the_schemas_are_as_recorded() {
        for kind in Kind::value_variants() {
            let name = kind.to_possible_value().unwrap();
            let file = format!("{}/../docs/schemas/{}.json", env!("CARGO_MANIFEST_DIR"), name.get_name());
            let text = text_of(*kind).unwrap();
            if std::env::var_os("BERTH_RECORD").is_some() {
                std::fs::write(&file, &text).unwrap();
            }
            assert!(
                std::fs::read_to_string(&file).unwrap() == text,
                "{file} is old; run this test with BERTH_RECORD=1"
            );
        }
    }
}
