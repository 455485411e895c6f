//! Reads Determined's experiment files. Each field is taken out of the document as it is used, so
//! whatever is left at the end has had no effect, and gets a warning.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::searcher::{DEFAULT_CONCURRENCY, MAX_CONCURRENCY, Rounding, Searcher, SearcherKind};
use super::space::plain;
use crate::{Bytes, Command, Count, Flag, Invalid, Resources, TaskFile, document, names};

const DEFAULT_PRIORITY: u32 = 42;
const DEFAULT_RESTARTS: u32 = 5;
/// The sections whose fields are warned of one by one.
const SECTIONS: [&str; 4] = ["resources", "environment", "searcher", "reproducibility"];

/// Determined sources a script of this name from the top of the uploaded folder.
pub const STARTUP_HOOK: &str = "startup-hook.sh";

pub struct Converted {
    pub file: TaskFile,
    pub warnings: Vec<String>,
}

pub struct DeterminedFile(Value);

impl DeterminedFile {
    /// None if the text is not one of Determined's, which have an `entrypoint` and a `searcher`.
    pub fn read(text: &str) -> Result<Option<Self>, Invalid> {
        let keys: BTreeMap<String, IgnoredAny> = document::parse(text)?;
        let is_theirs = keys.contains_key("entrypoint") && keys.contains_key("searcher") && !keys.contains_key("run");
        is_theirs.then(|| document::parse(text).map(Self)).transpose()
    }

    pub fn pool(&self) -> &str {
        self.0["resources"]["resource_pool"].as_str().filter(|name| !name.is_empty()).unwrap_or("default")
    }

    /// `gpus_per_node` is what the pool's largest node has.
    pub fn convert(mut self, gpus_per_node: u32) -> Result<Converted, Invalid> {
        let mut warnings = Vec::new();
        let slots = self.take("resources.slots_per_trial")?.unwrap_or(Count(1)).0;
        let is_single_node = self.take("resources.is_single_node")? == Some(Flag(true));
        let evenly = || (1..=gpus_per_node.clamp(1, 1024)).rev().find(|each| slots.is_multiple_of(*each)).unwrap_or(1);
        let each = if slots <= gpus_per_node || is_single_node { slots } else { evenly() };
        let run: Command =
            self.take("entrypoint")?.ok_or_else(|| Invalid::new("entrypoint", "is empty; give the command"))?;
        warnings.extend(porting_warning(&run));
        let file = TaskFile {
            name: self.take_value("name").map(|name| plain(&name)),
            run: Some(run),
            workdir: self.take("workdir")?,
            image: self.take_for_device("environment.image", slots).map(|image| plain(&image)),
            replicas: (slots > each).then(|| Count(slots / each)),
            resources: Some(Resources { gpus: Count(each), shm: self.shm()?, ..Resources::default() }),
            pool: self.take::<String>("resources.resource_pool")?.filter(|name| !name.is_empty()).map(Into::into),
            priority: self.take("resources.priority")?.map(priority).transpose()?,
            max_restarts: self.take("max_restarts")?.or(Some(Count(DEFAULT_RESTARTS))),
            env: Some(self.variables(slots, &mut warnings)?).filter(|env| !env.is_empty()),
            labels: Some(self.labels(&mut warnings)?).filter(|labels| !labels.is_empty()),
            hyperparameters: self.take("hyperparameters")?,
            searcher: Some(self.searcher(slots)?),
            ..TaskFile::default()
        };
        let leftovers = self.leftovers().into_iter().filter(|field| !field.starts_with("x-"));
        warnings.extend(leftovers.map(|field| format!("{field}: has no effect in Berth{}", hint(&field))));
        Ok(Converted { file, warnings })
    }

    fn take_value(&mut self, path: &str) -> Option<Value> {
        let (parent, key) = path
            .rsplit_once('.')
            .map_or((String::new(), path), |(parent, key)| (format!("/{}", parent.replace('.', "/")), key));
        self.0.pointer_mut(&parent)?.as_object_mut()?.remove(key).filter(|value| !value.is_null())
    }

    fn take<T: DeserializeOwned>(&mut self, path: &str) -> Result<Option<T>, Invalid> {
        self.take_value(path)
            .map(|value| serde_json::from_value(value).map_err(|error| Invalid::new(path, error.to_string())))
            .transpose()
    }

    /// A value that may be given for each kind of device. Those for other kinds are left.
    fn take_for_device(&mut self, path: &str, slots: u32) -> Option<Value> {
        if !self.0.pointer(&format!("/{}", path.replace('.', "/")))?.is_object() {
            return self.take_value(path);
        }
        let devices: &[&str] = if slots == 0 { &["cpu"] } else { &["cuda", "gpu"] };
        devices.iter().find_map(|device| self.take_value(&format!("{path}.{device}")))
    }

    /// A bare number is bytes there.
    fn shm(&mut self) -> Result<Option<Bytes>, Invalid> {
        let text = self
            .take_value("resources.shm_size")
            .map(|size| if size.is_number() { format!("{size}B") } else { plain(&size).to_uppercase() });
        text.map(|text| text.parse().map_err(|why| Invalid::new("resources.shm_size", why))).transpose()
    }

    fn variables(&mut self, slots: u32, warnings: &mut Vec<String>) -> Result<BTreeMap<String, String>, Invalid> {
        const FIELD: &str = "environment.environment_variables";
        let list = self.take_for_device(FIELD, slots).unwrap_or(json!([]));
        let list: Vec<String> =
            serde_json::from_value(list).map_err(|_| Invalid::new(FIELD, "must be a list of NAME=value"))?;
        let mut env = BTreeMap::new();
        for entry in list {
            let (name, value) = entry.split_once('=').unwrap_or((&entry, ""));
            match names::variable(name) {
                Ok(()) => drop(env.insert(name.to_owned(), value.to_owned())),
                Err(why) => warnings.push(format!("{FIELD}: left out, since {why}")),
            }
        }
        Ok(env)
    }

    fn labels(&mut self, warnings: &mut Vec<String>) -> Result<BTreeMap<String, String>, Invalid> {
        let tags = self.take::<Vec<Value>>("labels")?.unwrap_or_default();
        let (kept, dropped): (Vec<String>, Vec<String>) =
            tags.iter().map(plain).partition(|tag| names::qualified(tag).is_ok());
        warnings.extend(dropped.iter().map(|tag| format!("labels: `{tag}` is left out, since it is no valid key")));
        let groups = ["workspace", "project"]
            .into_iter()
            .filter_map(|key| Some((key.to_owned(), plain(&self.take_value(key)?))));
        Ok(kept.into_iter().map(|tag| (tag, String::new())).chain(groups).collect())
    }

    fn searcher(&mut self, slots: u32) -> Result<Searcher, Invalid> {
        let mut searcher = Searcher {
            name: self.take("searcher.name")?.ok_or_else(|| Invalid::new("searcher.name", "is missing"))?,
            metric: self.take("searcher.metric")?,
            smaller_is_better: self.take("searcher.smaller_is_better")?,
            max_concurrent_trials: self.take("searcher.max_concurrent_trials")?,
            seed: self.take("reproducibility.experiment_seed")?,
            ..Searcher::default()
        };
        // A cap that limits nothing, or that not even one trial fits under, is left to be warned of.
        let is_usable = slots > 0 && self.0["resources"]["max_slots"].as_u64().is_some_and(|most| most >= slots.into());
        if is_usable && let Some(Count(most)) = self.take("resources.max_slots")? {
            let asked = searcher
                .max_concurrent_trials
                .map_or(DEFAULT_CONCURRENCY, |it| if it.0 == 0 { MAX_CONCURRENCY } else { it.0 });
            searcher.max_concurrent_trials = Some(Count(asked.min(most / slots)));
        }
        if !matches!(searcher.name, SearcherKind::Single | SearcherKind::Grid) {
            searcher.max_trials = self.take("searcher.max_trials")?;
        }
        if searcher.stops_trials() {
            (searcher.time_metric, searcher.max_time) =
                (self.take("searcher.time_metric")?, self.take("searcher.max_time")?);
            searcher.rounding = Some(Rounding::Determined);
            searcher.divisor = self.take("searcher.divisor")?;
            searcher.max_rungs = self.take(if searcher.name == SearcherKind::AdaptiveAsha {
                "searcher.max_rungs"
            } else {
                "searcher.num_rungs"
            })?;
            searcher.mode =
                if searcher.name == SearcherKind::AdaptiveAsha { self.take("searcher.mode")? } else { None };
            // Older files give the length with its unit, as in {batches: 1000}.
            if searcher.max_time.is_none() {
                let unit =
                    self.0["searcher"]["max_length"].as_object().and_then(|length| length.keys().next().cloned());
                searcher.max_time = self.take(
                    &unit
                        .as_ref()
                        .map_or("searcher.max_length".to_owned(), |unit| format!("searcher.max_length.{unit}")),
                )?;
                searcher.time_metric = searcher.time_metric.or(unit);
            }
        }
        Ok(searcher)
    }

    fn leftovers(&self) -> Vec<String> {
        let is_set = |value: &Value| !value.is_null() && *value != json!({});
        let fields =
            self.0.as_object().into_iter().flatten().filter(|(_, value)| is_set(value)).flat_map(|(key, value)| {
                let Some(section) = value.as_object().filter(|_| SECTIONS.contains(&key.as_str())) else {
                    return vec![key.clone()];
                };
                let inner = section.iter().filter(|(_, value)| is_set(value)).flat_map(|(inner, value)| {
                    match value.as_object() {
                        Some(devices) if inner == "image" || inner == "environment_variables" => {
                            devices.keys().map(|it| format!("{inner}.{it}")).collect()
                        }
                        _ => vec![inner.clone()],
                    }
                });
                inner.map(|inner| format!("{key}.{inner}")).collect()
            });
        fields.collect()
    }
}

/// Has the converted file's command source the folder's startup hook first, in the same shell.
pub fn add_startup_hook(file: &mut TaskFile) {
    // The default name would otherwise be the hook's.
    file.name = Some(file.name_or_default());
    let hook = format!(". ./{STARTUP_HOOK}");
    file.run = file.run.take().map(|run| match run {
        Command::Script(script) => Command::Script(format!("{hook}\n{script}")),
        Command::Argv(words) => {
            // A hook may set its own arguments, so the command's are kept aside.
            let script = format!("berth_words=(\"$@\")\n{hook}\nexec \"${{berth_words[@]}}\"");
            let shell = ["bash", "-ec", &script, "run"].map(String::from);
            Command::Argv(shell.into_iter().chain(words).collect())
        }
    });
}

/// There 1 is the most urgent and 99 the least. The two defaults match.
fn priority(Count(theirs): Count) -> Result<Count, Invalid> {
    match theirs {
        1..=DEFAULT_PRIORITY => Ok(Count(50 + (DEFAULT_PRIORITY - theirs) * 50 / (DEFAULT_PRIORITY - 1))),
        43..=99 => Ok(Count((99 - theirs) * 50 / (99 - DEFAULT_PRIORITY))),
        _ => Err(Invalid::new("resources.priority", format!("{theirs} is out of range; use 1 to 99"))),
    }
}

fn porting_warning(run: &Command) -> Option<String> {
    let text = run.words().join(" ");
    let is_trial_class = !text.contains(' ') && text.contains(':');
    (text.contains("determined.launch.") || is_trial_class).then(|| {
        "entrypoint: uses Determined's own launcher, which needs Determined's master; use torchrun, as docs/determined.md shows".to_owned()
    })
}

fn hint(field: &str) -> &'static str {
    match field {
        "bind_mounts" => "; ask an admin to offer the folder, and use `volumes`",
        "data" => "; pass these values as hyperparameters or in `env`",
        "checkpoint_storage" | "checkpoint_policy" | "min_checkpoint_period" => {
            "; save to $BERTH_CHECKPOINT_DIR yourself"
        }
        "searcher.max_length" | "min_validation_period" | "records_per_epoch" => {
            "; the script decides how long it trains, and when it reports"
        }
        "environment.pod_spec" | "environment.force_pull_image" | "environment.registry_auth" => {
            "; an admin sets this in the pool's pod_template"
        }
        _ if field.starts_with("environment.image.") || field.starts_with("environment.environment_variables.") => {
            ", since it is for another kind of device"
        }
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(more: &str) -> (Value, Vec<String>) {
        let file = DeterminedFile::read(&format!("entrypoint: python3 train.py\n{more}")).unwrap().unwrap();
        let Converted { file, warnings } = file.convert(8).unwrap();
        (json!(file), warnings.iter().map(|warning| warning.split(": ").next().unwrap().to_owned()).collect())
    }

    #[test]
    fn slots_are_split_evenly_over_as_few_nodes_as_can_be() {
        for (slots, replicas, gpus) in
            [(0, Value::Null, 0), (8, Value::Null, 8), (16, json!(2), 8), (12, json!(2), 6), (11, json!(11), 1)]
        {
            let (file, _) = convert(&format!("searcher: {{name: single}}\nresources: {{slots_per_trial: {slots}}}"));
            assert_eq!((&file["replicas"], &file["resources"]["gpus"]), (&replicas, &json!(gpus)));
        }
        assert_eq!([1, 41, 42, 43, 99].map(|theirs| priority(Count(theirs)).unwrap().0), [100, 51, 50, 49, 0]);
    }

    #[test]
    fn each_field_is_kept_or_warned_of() {
        let (file, warned) = convert(
            "name: 2024\ndebug: false\nlabels: [a, 'b c']\nbind_mounts: [{host_path: /x}]\nreproducibility: {experiment_seed: 3}
resources: {slots_per_trial: 2, max_slots: 5, shm_size: 1048576, resource_pool: big, priority: 1, weight: 2}
environment: {image: {cpu: c, gpu: g}, environment_variables: [A=b=c], force_pull_image: true}
searcher: {name: adaptive_asha, metric: loss, max_trials: 9, max_length: {epochs: 20}, stop_once: true}",
        );
        let searcher = json!({"name": "adaptive_asha", "metric": "loss", "max_trials": 9, "max_concurrent_trials": 2, "time_metric": "epochs", "max_time": 20, "rounding": "determined", "seed": 3});
        let expected = json!({
            "name": "2024", "image": "g", "run": "python3 train.py", "resources": {"gpus": 2, "shm": "1Mi"}, "pool": "big", "priority": 100,
            "max_restarts": 5, "env": {"A": "b=c"}, "labels": {"a": ""}, "searcher": searcher,
        });
        assert_eq!(file, expected);
        let fields = "labels bind_mounts debug environment.force_pull_image environment.image.cpu resources.weight searcher.stop_once";
        assert_eq!(warned.join(" "), fields);
    }
}
