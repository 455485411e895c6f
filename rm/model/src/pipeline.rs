//! A pipeline's file: its defaults, and its steps in an order in which they can be submitted.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::{Invalid, Reference, TaskFile, excerpt, one_of};

const MAX_STEPS: usize = 200;
const MAX_NAME_CHARS: usize = 63;
/// A step adds to the defaults of these, key by key. Of any other field, its own takes the default's place.
const MERGED_MAPS: [&str; 6] = ["resources", "env", "secrets", "volumes", "labels", "inputs"];

pub struct Step {
    pub name: String,
    /// With the defaults filled in.
    pub file: TaskFile,
    /// The steps that it waits for.
    pub after: BTreeSet<String>,
}

impl TaskFile {
    pub fn pipeline_name(&self) -> &str {
        self.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or("pipeline")
    }

    /// Each comes after all that it waits for.
    pub fn ordered_steps(&self) -> Result<Vec<Step>, Invalid> {
        let written = self.steps.as_ref().filter(|steps| !steps.is_empty());
        let written = written.ok_or_else(|| Invalid::new("steps", "is missing; write steps: {first: {run: …}}"))?;
        Invalid::unless(written.len() <= MAX_STEPS, "steps", || {
            format!("use at most {MAX_STEPS}; an array counts as one")
        })?;
        let mut steps = Vec::new();
        for (name, own) in written {
            steps.push(self.step(name, own, written).map_err(|invalid| invalid.within(&format!("steps.{name}")))?);
        }
        in_order(steps)
    }

    fn step(&self, name: &str, own: &Self, all: &BTreeMap<String, Self>) -> Result<Step, Invalid> {
        let is_word = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let is_name = is_word && (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && name.parse::<i64>().is_err();
        Invalid::unless(is_name, "", || {
            format!("a step's name has up to {MAX_NAME_CHARS} letters, digits, `-` and `_`, and is not a number")
        })?;
        Invalid::unless(own.steps.is_none(), "steps", || "a step cannot have steps of its own".into())?;
        let mut file = self.as_defaults_for(own)?;
        file.name = own.name.clone().or(Some(format!("{}-{name}", excerpt(self.pipeline_name(), 150))));
        let mut after = BTreeSet::new();
        for (field, reference) in file.references() {
            let Reference::Step(other) = reference else { continue };
            Invalid::unless(all.contains_key(other), &field, || {
                format!("there is no step `{}`; {}", excerpt(other, 100), one_of(other, all.keys()))
            })?;
            after.insert(other.clone());
        }
        Ok(Step { name: name.to_owned(), file, after })
    }

    fn as_defaults_for(&self, own: &Self) -> Result<Self, Invalid> {
        let mut defaults = Self { steps: None, after: None, ..self.clone() };
        if own.roles.is_some() {
            (defaults.run, defaults.replicas) = (None, None);
        }
        if own.run.is_some() {
            (defaults.roles, defaults.success_policy) = (None, None);
        }
        let mut merged = json!(defaults);
        for (key, value) in json!(own).as_object().into_iter().flatten() {
            match (&mut merged[key], value) {
                (Value::Object(map), Value::Object(more)) if MERGED_MAPS.contains(&key.as_str()) => {
                    map.extend(more.clone().into_iter().filter(|(_, value)| !value.is_null()));
                }
                (place, _) => *place = value.clone(),
            }
        }
        let mut file: Self = serde_json::from_value(merged).map_err(|error| Invalid::new("", error.to_string()))?;
        file.use_upload(own.workdir.clone(), own.git.clone());
        if let Some(shared) = &self.after {
            file.after.get_or_insert_default().extend_from_slice(shared);
        }
        Ok(file)
    }

    /// Each with its field.
    fn references(&mut self) -> impl Iterator<Item = (String, &mut Reference)> {
        let after =
            self.after.iter_mut().flatten().enumerate().map(|(index, it)| (format!("after[{index}]"), &mut it.id));
        after.chain(self.inputs.iter_mut().flatten().map(|(path, reference)| (format!("inputs.{path}"), reference)))
    }

    /// Puts the steps' ids in place of their names.
    pub fn replace_step_names(&mut self, ids: &BTreeMap<String, i64>) {
        for (_, reference) in self.references() {
            if let Reference::Step(name) = reference
                && let Some(id) = ids.get(name)
            {
                *reference = Reference::Id(*id);
            }
        }
    }

    pub(crate) fn with_step_changed(&self, name: &str, assignment: &str) -> Result<Self, Invalid> {
        let field = format!("steps.{name}");
        let mut steps = self.steps.clone().unwrap_or_default();
        let unknown = Invalid::new(&field, format!("there is no such step; {}", one_of(name, steps.keys())));
        let step = steps.get_mut(name).ok_or(unknown)?;
        *step = step.with(assignment).map_err(|invalid| invalid.within(&field))?;
        Ok(Self { steps: Some(steps), ..self.clone() })
    }
}

fn in_order(mut waiting: Vec<Step>) -> Result<Vec<Step>, Invalid> {
    let mut ordered: Vec<Step> = Vec::new();
    while !waiting.is_empty() {
        let placed: BTreeSet<String> = ordered.iter().map(|step| step.name.clone()).collect();
        ordered.extend(waiting.extract_if(.., |step| step.after.is_subset(&placed)));
        if ordered.len() == placed.len() {
            return Err(cycle_among(waiting));
        }
    }
    Ok(ordered)
}

/// Each of these steps waits for another of them, so following the waits must come round.
fn cycle_among(mut stuck: Vec<Step>) -> Invalid {
    let awaited_by =
        |index: usize| stuck.iter().position(|other| stuck[index].after.contains(&other.name)).unwrap_or(index);
    let mut path = Vec::new();
    let mut next = 0;
    while !path.contains(&next) {
        path.push(next);
        next = awaited_by(next);
    }
    let cycle = path.iter().skip_while(|index| **index != next).chain([&next]);
    let names: Vec<String> = cycle.map(|index| stuck[*index].name.clone()).collect();
    let second = Reference::Step(names[1].clone());
    let field = stuck[next].file.references().find(|(_, reference)| **reference == second).map(|(field, _)| field);
    let message = format!("the steps wait for each other in a cycle: {}; remove one of these waits", names.join(" → "));
    Invalid::new(format!("steps.{}.{}", names[0], field.unwrap_or_default()), message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document;

    fn steps(text: &str) -> Result<Vec<Step>, Invalid> {
        document::parse::<TaskFile>(text)?.ordered_steps().map_err(|invalid| invalid.located_in(text))
    }

    #[test]
    fn steps_come_in_order_with_the_defaults_filled_in() {
        let text = "name: nightly
run: default
after: [7]
resources: {gpus: 1, cpu: 2}
env: {A: '1', B: '2'}
steps:
  a: {after: [{id: b, on: end}], resources: {gpus: 0}, env: {B: own}}
  b: {inputs: {/data: c}, roles: [{name: r, run: x}], name: custom}
  c: {}";
        let mut steps = steps(text).unwrap();
        assert_eq!(steps.iter().map(|step| &step.name).collect::<Vec<_>>(), ["c", "b", "a"]);
        assert_eq!((&steps[1].file.run, steps[1].file.name.as_deref()), (&None, Some("custom")));
        steps[2].file.replace_step_names(&[("b".to_owned(), 9)].into());
        let expected = "{name: nightly-a, run: default, after: [{id: 9, on: end}, 7], resources: {gpus: 0, cpu: 2}, env: {A: '1', B: own}}";
        assert_eq!(steps[2].file, document::parse(expected).unwrap());
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, line, part) in [
            ("steps:\n  a: {after: [b]}\n  b:\n    after: [c]\n  c:\n    inputs: {/x: b}", 4, "b → c → b"),
            ("steps:\n  a:\n    after: [a]", 3, "a → a"),
            ("steps:\n  prepare: {}\n  b:\n    after:\n      - prepar", 5, "did you mean `prepare`?"),
            ("steps:\n  '1': {}", 2, "not a number"),
            ("name: x\nsteps: {}", 2, "is missing"),
        ] {
            let refusal = steps(text).err().unwrap();
            assert!(refusal.line == Some(line) && refusal.message.contains(part), "{text}: {refusal}");
        }
    }
}
