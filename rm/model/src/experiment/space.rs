//! The hyperparameters' ranges, and the points in them. A point depends only on the seed and the
//! trial's number, so a search needs to remember neither.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::{Invalid, one_of};

pub type Hparams = Map<String, Value>;

pub const MAX_TRIALS: u32 = 100_000;
const KINDS: [&str; 5] = ["const", "int", "double", "log", "categorical"];
/// They must fit into one variable.
const MAX_BYTES: usize = 100_000;

#[derive(Debug, Clone)]
enum Range {
    Values(Vec<Value>),
    Int {
        min: i64,
        max: i64,
        count: Option<u64>,
    },
    /// With a `base`, these are exponents.
    Double {
        min: f64,
        max: f64,
        count: Option<u64>,
        base: Option<f64>,
    },
}

#[derive(Debug, Clone)]
pub struct Space(Vec<(Vec<String>, Range)>);

/// One hyperparameter, as a searcher that chooses its own points sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Axis {
    /// So many values without an order. A position is an index.
    Choice(usize),
    /// A position is from 0 to 1.
    Interval,
}

/// A plain map may have a `type` too, as an optimiser's settings do.
pub(super) fn is_range(map: &Hparams) -> bool {
    let has_bounds = ["minval", "maxval", "vals"].iter().any(|key| map.contains_key(*key));
    map.get("type").is_some_and(|kind| has_bounds || KINDS.iter().any(|known| kind == known))
}

fn field(path: &[String], key: &str) -> String {
    format!("hyperparameters.{}.{key}", path.join(".")).trim_end_matches('.').to_owned()
}

impl Space {
    pub fn new(hyperparameters: &Hparams) -> Result<Self, Invalid> {
        let text = json!(hyperparameters).to_string();
        Invalid::unless(
            text.len() <= MAX_BYTES && !text.replace("\\\\", "").contains("\\u0000"),
            "hyperparameters",
            || format!("must be at most {MAX_BYTES} bytes as JSON, and hold no NUL character"),
        )?;
        let (mut space, mut variables) = (Self(Vec::new()), BTreeSet::new());
        space.add(hyperparameters, &[])?;
        for (path, _) in &space.0 {
            let name = variable_name(path);
            Invalid::unless(variables.insert(name.clone()), &field(path, ""), || {
                format!("would share the variable {name} with another; rename one")
            })?;
        }
        Ok(space)
    }

    fn add(&mut self, map: &Hparams, parent: &[String]) -> Result<(), Invalid> {
        for (key, value) in map {
            let path = [parent, std::slice::from_ref(key)].concat();
            match value {
                Value::Object(map) if is_range(map) => self.0.push((path.clone(), Range::new(map, &path)?)),
                Value::Object(map) if !map.is_empty() => self.add(map, &path)?,
                constant => self.0.push((path, Range::Values(vec![constant.clone()]))),
            }
        }
        Ok(())
    }

    /// Whether any hyperparameter has more than one value.
    pub fn varies(&self) -> bool {
        self.0.iter().any(|(_, range)| range.grid_size() != Some(1))
    }

    pub fn grid_size(&self) -> Result<u32, Invalid> {
        let mut points = 1u128;
        for (path, range) in &self.0 {
            let size = range
                .grid_size()
                .ok_or_else(|| Invalid::new(field(path, "count"), "is missing; a grid needs the number of points"))?;
            points = points.saturating_mul(size.into());
        }
        let too_many = || {
            Invalid::new(
                "hyperparameters",
                format!("the grid has {points} points, above the limit of {MAX_TRIALS}; use fewer, or a random search"),
            )
        };
        u32::try_from(points).ok().filter(|points| *points <= MAX_TRIALS).ok_or_else(too_many)
    }

    /// The last hyperparameter, by name, changes fastest.
    pub fn grid_point(&self, index: u32) -> Hparams {
        let mut rest = u64::from(index);
        nest(self.0.iter().rev().map(|(path, range)| {
            let size = range.grid_size().unwrap_or(1);
            let step = rest % size;
            rest /= size;
            (path, range.grid_value(step, size))
        }))
    }

    pub fn sample(&self, seed: u32, index: u32) -> Hparams {
        nest(self.0.iter().map(|(path, range)| {
            let start = mix(u64::from(seed) << 32 | u64::from(index));
            (path, range.sample(path.join("\n").bytes().fold(start, |state, byte| mix(state ^ u64::from(byte)))))
        }))
    }

    /// One for each hyperparameter.
    pub fn axes(&self) -> Vec<Axis> {
        let axis = |range: &Range| match range {
            Range::Values(values) => Axis::Choice(values.len()),
            Range::Int { min, max, .. } if min == max => Axis::Choice(1),
            Range::Double { min, max, .. } if min == max => Axis::Choice(1),
            Range::Int { .. } | Range::Double { .. } => Axis::Interval,
        };
        self.0.iter().map(|(_, range)| axis(range)).collect()
    }

    /// The values at these positions on the axes.
    pub fn point_at(&self, positions: &[f64]) -> Hparams {
        nest(self.0.iter().zip(positions).map(|((path, range), position)| (path, range.value_at(*position))))
    }

    /// None for values that are not from this space.
    pub fn positions_of(&self, hparams: &Hparams) -> Option<Vec<f64>> {
        let position = |(path, range): &(Vec<String>, Range)| {
            let (first, rest) = path.split_first()?;
            range.position_of(rest.iter().try_fold(hparams.get(first)?, |value, key| value.get(key))?)
        };
        self.0.iter().map(position).collect()
    }
}

/// SplitMix64. It is written out because a seed must give the same search in every version.
fn mix(state: u64) -> u64 {
    let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ state >> 31
}

impl Range {
    fn new(map: &Hparams, path: &[String]) -> Result<Self, Invalid> {
        let refuse = |key: &str, message: String| Invalid::new(field(path, key), message);
        let kind = map.get("type").and_then(Value::as_str).unwrap_or_default();
        let keys: &[&str] = match kind {
            "const" => &["type", "val"],
            "categorical" => &["type", "vals"],
            "int" | "double" => &["type", "minval", "maxval", "count"],
            "log" => &["type", "minval", "maxval", "count", "base"],
            _ => return Err(refuse("type", format!("`{kind}` is not a kind of range; {}", one_of(kind, KINDS)))),
        };
        if let Some(key) = map.keys().find(|key| !keys.contains(&key.as_str())) {
            return Err(refuse(key, format!("unknown key; {}", one_of(key, keys))));
        }
        let given = |key: &str| map.get(key).filter(|value| !value.is_null());
        let number = |key: &str| {
            let number = given(key).and_then(|value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()));
            number.filter(|number: &f64| number.abs() < 1e300).ok_or_else(|| refuse(key, "must be a number".into()))
        };
        let whole = |key: &str| match number(key)? {
            number if number.fract() == 0.0 && number.abs() < 9e15 => Ok(number as i64),
            _ => Err(refuse(key, "must be a whole number below 9e15".into())),
        };
        match kind {
            "const" => {
                return map
                    .get("val")
                    .map(|it| Self::Values(vec![it.clone()]))
                    .ok_or_else(|| refuse("val", "is missing".into()));
            }
            "categorical" => {
                let values = given("vals").and_then(Value::as_array).filter(|values| !values.is_empty());
                return values
                    .cloned()
                    .map(Self::Values)
                    .ok_or_else(|| refuse("vals", "must list at least one value".into()));
            }
            _ => {}
        }
        let (min, max, count) =
            (number("minval")?, number("maxval")?, given("count").map(|_| whole("count")).transpose()?);
        Invalid::unless(min <= max, &field(path, "minval"), || {
            format!("is above maxval ({min} > {max}), so the range is empty")
        })?;
        Invalid::unless(count.is_none_or(|count| count >= 1), &field(path, "count"), || "must be at least 1".into())?;
        let count = count.map(i64::unsigned_abs);
        if kind == "int" {
            return Ok(Self::Int { min: whole("minval")?, max: whole("maxval")?, count });
        }
        let base = (kind == "log").then(|| given("base").map_or(Ok(10.0), |_| number("base"))).transpose()?;
        Invalid::unless(
            base.is_none_or(|base| base > 0.0 && base.powf(min).is_normal() && base.powf(max).is_normal()),
            &field(path, ""),
            || "is out of range; minval and maxval are exponents of a positive base, so -5 stands for 1e-5".into(),
        )?;
        Ok(Self::Double { min, max, count, base })
    }

    fn grid_size(&self) -> Option<u64> {
        match self {
            Self::Values(values) => Some(values.len() as u64),
            Self::Int { min, max, count } => Some(count.unwrap_or(u64::MAX).min(max.abs_diff(*min) + 1)),
            Self::Double { min, max, .. } if min == max => Some(1),
            Self::Double { count, .. } => *count,
        }
    }

    /// Evenly spaced, with both ends. A lone point is in the middle.
    fn grid_value(&self, step: u64, size: u64) -> Value {
        let part = if size == 1 { 0.5 } else { step as f64 / (size - 1) as f64 };
        match self {
            Self::Values(values) => values.get(step as usize).cloned().unwrap_or_default(),
            Self::Int { min, max, .. } => json!(min + ((max - min) as f64 * part).round() as i64),
            Self::Double { .. } => self.double_at(part),
        }
    }

    fn sample(&self, random: u64) -> Value {
        match self {
            Self::Values(values) => values.get((random % values.len() as u64) as usize).cloned().unwrap_or_default(),
            Self::Int { min, max, .. } => json!(min + (random % (max.abs_diff(*min) + 1)) as i64),
            Self::Double { .. } => self.double_at((random >> 11) as f64 / (1u64 << 53) as f64),
        }
    }

    /// Each whole number has an equal part of the interval.
    fn value_at(&self, position: f64) -> Value {
        match self {
            Self::Values(values) => values.get(position as usize).cloned().unwrap_or_default(),
            Self::Int { min, max, .. } => json!((min + (position * (max - min + 1) as f64) as i64).min(*max)),
            Self::Double { .. } => self.double_at(position),
        }
    }

    fn position_of(&self, value: &Value) -> Option<f64> {
        match self {
            Self::Values(values) => values.iter().position(|known| known == value).map(|index| index as f64),
            Self::Int { min, max, .. } => Some((value.as_f64()? - *min as f64 + 0.5) / (max - min + 1) as f64),
            Self::Double { min, max, base, .. } => {
                let number = value.as_f64()?;
                let linear = base.map_or(number, |base| number.log(base));
                Some((linear - min) / (max - min)).filter(|position| position.is_finite()).or(Some(0.0))
            }
        }
    }

    /// Rounded to 12 digits, so that 0.3 is not 0.30000000000000004.
    fn double_at(&self, part: f64) -> Value {
        let Self::Double { min, max, base, .. } = self else { return Value::Null };
        let linear = min + (max - min) * part;
        let value = base.map_or(linear, |base| base.powf(linear));
        json!(format!("{value:.11e}").parse().unwrap_or(value))
    }
}

fn nest<'a>(leaves: impl Iterator<Item = (&'a Vec<String>, Value)>) -> Hparams {
    let mut root = json!({});
    for (path, value) in leaves {
        *path.iter().fold(&mut root, |place, key| &mut place[key]) = value;
    }
    root.as_object().cloned().unwrap_or_default()
}

fn variable_name(path: &[String]) -> String {
    format!("BERTH_HP_{}", path.join("_").replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase())
}

/// Each value that is not a map, with its path.
pub fn leaves(hparams: &Hparams) -> Vec<(Vec<String>, &Value)> {
    let below = |(key, value)| -> Vec<(Vec<String>, &Value)> {
        let inner = Value::as_object(value).filter(|map| !map.is_empty()).map_or(vec![(Vec::new(), value)], leaves);
        inner.into_iter().map(|(path, leaf)| ([vec![String::clone(key)], path].concat(), leaf)).collect()
    };
    hparams.iter().flat_map(below).collect()
}

/// Text as it is, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// What a trial's pods get: all hyperparameters as JSON, and each alone.
pub fn hparam_variables(hparams: &Hparams) -> Vec<(String, String)> {
    let each = leaves(hparams).into_iter().map(|(path, value)| (variable_name(&path), plain(value)));
    each.chain([("BERTH_HPARAMS".to_owned(), json!(hparams).to_string())]).collect()
}
