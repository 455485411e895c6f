//! Warnings about a search that is valid, and most likely not what its author meant.

use serde_json::{Value, json};

use super::ranking::sounds_like_a_gain;
use super::searcher::MAX_CONCURRENCY;
use super::searcher::{Searcher, SearcherKind, TPE_RANDOM_TRIALS};
use super::space::{Hparams, Space, is_range};
use crate::excerpt;

/// A `log` range whose lower exponent is above zero and at most this was most likely written in values.
const SMALL_EXPONENT: f64 = 0.1;
/// So was one that reaches beyond this.
const HUGE_VALUE: f64 = 1e12;
const QUOTED_CHARS: usize = 200;

/// `searcher` is as it was written, without its defaults.
pub fn advice(hyperparameters: &Hparams, space: &Space, searcher: &Searcher) -> Vec<String> {
    let lists_look_like_choices =
        searcher.name == SearcherKind::Grid || (searcher.name != SearcherKind::Single && !space.varies());
    let mut warnings = Vec::new();
    look_at_each(hyperparameters, "hyperparameters", lists_look_like_choices, &mut warnings);
    let trials = searcher.max_trials.unwrap_or_default().0;
    if warnings.is_empty() && trials > 1 && !space.varies() {
        warnings.push("hyperparameters: none has a range, so every trial gets the same values".to_owned());
    }
    if searcher.name == SearcherKind::Single && space.varies() {
        warnings.push("searcher: `single` runs one trial, with one random value from each range".to_owned());
    }
    if let Some(metric) = searcher.metric.as_deref().filter(|metric| sounds_like_a_gain(metric))
        && searcher.smaller_is_better.is_none()
    {
        warnings.push(format!(
            "searcher.metric: the trial with the lowest `{metric}` will win; for the highest, add `smaller_is_better: false`"
        ));
    }
    let at_once = searcher.max_concurrent_trials.map_or(0, |it| if it.0 == 0 { MAX_CONCURRENCY } else { it.0 });
    if searcher.name == SearcherKind::Tpe && trials <= TPE_RANDOM_TRIALS.max(at_once) {
        warnings.push(format!(
            "searcher: `tpe` learns only once {TPE_RANDOM_TRIALS} trials have ended, so all of these are random; \
             raise max_trials above that and above max_concurrent_trials"
        ));
    }
    warnings
}

fn look_at_each(map: &Hparams, parent: &str, lists_look_like_choices: bool, warnings: &mut Vec<String>) {
    for (key, value) in map {
        let field = format!("{parent}.{key}");
        let doubt = match value {
            Value::Object(range) if is_range(range) => values_for_exponents(range),
            Value::Object(inner) => {
                let meant = range_meant_by(inner);
                if meant.is_none() {
                    look_at_each(inner, &field, lists_look_like_choices, warnings);
                }
                meant.map(|meant| format!("has no `type`, so it is passed on as it is and not searched; write {meant}"))
            }
            Value::Array(items) if lists_look_like_choices && items.len() > 1 => Some(format!(
                "every trial gets this whole list; to try each item, write {}, or else {{type: const, val: …}}",
                categorical(value)
            )),
            _ => None,
        };
        warnings.extend(doubt.map(|doubt| format!("{field}: {doubt}")));
    }
}

fn number(map: &Hparams, key: &str) -> Option<f64> {
    let value = map.get(key)?;
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn values_for_exponents(range: &Hparams) -> Option<String> {
    let (min, max) = (number(range, "minval")?, number(range, "maxval")?);
    let base = number(range, "base").unwrap_or(10.0);
    let is_doubtful = range["type"] == "log" && min > 0.0 && (min <= SMALL_EXPONENT || base.powf(max) > HUGE_VALUE);
    is_doubtful.then(|| {
        format!(
            "minval and maxval are exponents, so this gives {} to {}; for {min} to {max}, write {}",
            short(base.powf(min)),
            short(base.powf(max)),
            exponents(min, max, base),
        )
    })
}

/// The range in Berth's spelling, for a map that is one in Weights & Biases' or that only lacks its `type`.
fn range_meant_by(map: &Hparams) -> Option<String> {
    if let Some(list) = map.get("values").or(map.get("vals")).filter(|list| list.is_array()) {
        return Some(categorical(list));
    }
    if let Some(value) = map.get("value").filter(|_| map.len() == 1) {
        return Some(format!("the value alone, {}", excerpt(&value.to_string(), QUOTED_CHARS)));
    }
    let (low, high) = if map.contains_key("minval") { ("minval", "maxval") } else { ("min", "max") };
    let (min, max) = (number(map, low)?, number(map, high)?);
    let distribution = map.get("distribution").and_then(Value::as_str).unwrap_or_default();
    let is_whole =
        distribution == "int_uniform" || (distribution.is_empty() && map[low].is_i64() && map[high].is_i64());
    Some(match distribution {
        "log_uniform_values" | "q_log_uniform_values" if min > 0.0 => {
            format!("{{type: log, {}}}", exponents(min, max, 10.0))
        }
        "log_uniform" | "q_log_uniform" => format!("{{type: log, {}}}", exponents(min.exp(), max.exp(), 10.0)),
        _ => format!("{{type: {}, minval: {min}, maxval: {max}}}", if is_whole { "int" } else { "double" }),
    })
}

fn categorical(list: &Value) -> String {
    let items: Vec<String> = list.as_array().into_iter().flatten().map(|item| json!(item).to_string()).collect();
    format!("{{type: categorical, vals: [{}]}}", excerpt(&items.join(", "), QUOTED_CHARS))
}

fn exponents(min: f64, max: f64, base: f64) -> String {
    format!("minval: {}, maxval: {}", short(min.log(base)), short(max.log(base)))
}

fn short(number: f64) -> String {
    if number.abs() > HUGE_VALUE { format!("{number:.0e}") } else { ((number * 1000.0).round() / 1000.0).to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{TaskFile, document};

    fn warnings(hyperparameters: &str, searcher: &str) -> String {
        let file: TaskFile =
            document::parse(&format!("hyperparameters: {{{hyperparameters}}}\nsearcher: {{{searcher}}}")).unwrap();
        let hyperparameters = file.hyperparameters.unwrap();
        advice(&hyperparameters, &Space::new(&hyperparameters).unwrap(), &file.searcher.unwrap()).join("\n")
    }

    const RANDOM: &str = "name: random, max_trials: 9";
    const RATE: &str = "lr: {type: log, minval: -5, maxval: -2, count: 2}";

    #[test]
    fn each_slip_gets_one_warning_with_the_spelling_meant() {
        for (hyperparameters, searcher, ending) in [
            ("lr: {type: log, minval: 1e-5, maxval: 1e-2}", RANDOM, "write minval: -5, maxval: -2"),
            ("n: {type: log, base: 2, minval: 16, maxval: 256}", RANDOM, "write minval: 4, maxval: 8"),
            ("opt: {lr: {values: [0.1, a]}}", RANDOM, r#"write {type: categorical, vals: [0.1, "a"]}"#),
            ("n: {vals: [1]}", RANDOM, "write {type: categorical, vals: [1]}"),
            ("n: {min: 1, max: 4}", RANDOM, "write {type: int, minval: 1, maxval: 4}"),
            ("n: {minval: 0, maxval: 0.5}", RANDOM, "write {type: double, minval: 0, maxval: 0.5}"),
            ("n: {distribution: log_uniform_values, min: 1e-4, max: 0.1}", RANDOM, "log, minval: -4, maxval: -1}"),
            ("n: {value: 3}", RANDOM, "write the value alone, 3"),
            ("n: [1, 2]", "name: grid", "{type: categorical, vals: [1, 2]}, or else {type: const, val: …}"),
            ("n: 1", RANDOM, "every trial gets the same values"),
            (RATE, "name: grid, metric: val_accuracy", "add `smaller_is_better: false`"),
            (RATE, "name: tpe, metric: loss, max_trials: 16, max_concurrent_trials: 16", "max_concurrent_trials"),
        ] {
            let said = warnings(hyperparameters, searcher);
            assert!(said.ends_with(ending) && said.lines().count() == 1, "{said}");
        }
    }

    #[test]
    fn a_sound_search_gets_none() {
        for (hyperparameters, searcher) in [
            (RATE, "name: grid, metric: accuracy, smaller_is_better: true"),
            ("n: {type: log, base: 2, minval: 4, maxval: 8}, layers: [8, 8]", RANDOM),
            ("n: {type: log, minval: 0, maxval: 3}", RANDOM),
            ("layers: {type: const, val: [8, 8]}", "name: grid"),
            ("layers: [8, 8]", "name: single"),
        ] {
            assert_eq!(warnings(hyperparameters, searcher), "");
        }
    }
}
