//! A task that may run in any of several pools, and takes the defaults of the one that is chosen.

use serde::{Deserialize, Serialize};

use super::TaskSpec;
use crate::{Resources, RoleResources, Seconds};

/// It is stored as JSON, so changes must stay readable.
///
/// Each list but `pools` has the field's value in each pool, and is empty if that is the same in all.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pools: Vec<String>,
    image: Vec<String>,
    resources: Vec<Resources>,
    role_resources: Vec<Vec<Option<RoleResources>>>,
    pub(super) time_limit: Vec<Option<Seconds>>,
    slice: Vec<Option<Seconds>>,
    pub(super) grace_period: Vec<Seconds>,
}

impl TaskSpec {
    /// Joins what one file comes to in each of its pools. The task is in the first. None if there is no spec.
    pub fn in_any_of(specs: Vec<Self>) -> Option<Self> {
        let choices = (specs.len() > 1).then(|| Choices {
            pools: specs.iter().map(|spec| spec.pool.clone()).collect(),
            image: unless_alike(&specs, |spec| spec.image.clone()),
            resources: unless_alike(&specs, |spec| spec.resources),
            role_resources: unless_alike(&specs, |spec| spec.roles.iter().map(|role| role.resources).collect()),
            time_limit: unless_alike(&specs, |spec| spec.time_limit),
            slice: unless_alike(&specs, |spec| spec.slice),
            grace_period: unless_alike(&specs, |spec| spec.grace_period),
        });
        let first = specs.into_iter().next()?;
        Some(Self { choices: choices.map(Box::new), ..first })
    }

    /// All that it may run in, in the order of preference.
    pub fn pools(&self) -> &[String] {
        self.choices.as_ref().map_or(std::slice::from_ref(&self.pool), |choices| &choices.pools)
    }

    /// Takes that pool's name and defaults. It does nothing for a pool that is not among its choices.
    pub fn move_to(&mut self, pool: &str) {
        let Some(choices) = &self.choices else { return };
        let Some(index) = choices.pools.iter().position(|known| known == pool) else { return };
        pool.clone_into(&mut self.pool);
        take(&mut self.image, choices.image.get(index));
        take(&mut self.resources, choices.resources.get(index));
        take(&mut self.time_limit, choices.time_limit.get(index));
        take(&mut self.slice, choices.slice.get(index));
        take(&mut self.grace_period, choices.grace_period.get(index));
        let of_roles = choices.role_resources.get(index).into_iter().flatten();
        for (role, resources) in self.roles.iter_mut().zip(of_roles) {
            role.resources = *resources;
        }
    }

    /// What it comes to in each of its pools.
    pub fn in_each_pool(&self) -> impl Iterator<Item = Self> {
        self.pools().iter().map(|pool| {
            let mut moved = self.clone();
            moved.move_to(pool);
            moved
        })
    }

    /// The paths, such as `resources.cpu`, of the fields whose values depend on the pool.
    pub fn fields_by_pool(&self) -> Vec<String> {
        let Some(choices) = &self.choices else { return Vec::new() };
        let mut fields = vec![
            ("image".to_owned(), !choices.image.is_empty()),
            ("resources.cpu".to_owned(), differ(&choices.resources, |it| it.cpu)),
            ("resources.memory".to_owned(), differ(&choices.resources, |it| it.memory)),
            ("time_limit".to_owned(), !choices.time_limit.is_empty()),
            ("slice".to_owned(), !choices.slice.is_empty()),
            ("grace_period".to_owned(), !choices.grace_period.is_empty()),
        ];
        for index in 0..self.roles.len() {
            let of_role = |roles: &Vec<Option<RoleResources>>| roles.get(index).copied().flatten().unwrap_or_default();
            let in_pools: Vec<RoleResources> = choices.role_resources.iter().map(of_role).collect();
            fields.push((format!("roles.{index}.resources.cpu"), differ(&in_pools, |it| it.cpu)));
            fields.push((format!("roles.{index}.resources.memory"), differ(&in_pools, |it| it.memory)));
        }
        fields.into_iter().filter(|(_, differs)| *differs).map(|(path, _)| path).collect()
    }
}

fn differ<T, V: PartialEq>(items: &[T], value_of: impl Fn(&T) -> V) -> bool {
    items.windows(2).any(|pair| value_of(&pair[0]) != value_of(&pair[1]))
}

fn unless_alike<V: PartialEq>(specs: &[TaskSpec], value_of: impl Fn(&TaskSpec) -> V) -> Vec<V> {
    if differ(specs, &value_of) { specs.iter().map(value_of).collect() } else { Vec::new() }
}

fn take<V: Clone>(field: &mut V, value: Option<&V>) {
    if let Some(value) = value {
        field.clone_from(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Update;
    use crate::{PoolSpec, Submitter, document};

    const POOLS: [&str; 2] = [
        "{name: a100, defaults: {image: old, cpu_per_gpu: 8, time_limit: 1h}}",
        "{name: h100, defaults: {image: new, cpu_per_gpu: 16, slice: 4h, grace_period: 1m}}",
    ];

    fn in_each_pool(file: &str) -> Vec<TaskSpec> {
        let resolve = |pool: &str| {
            let pool: PoolSpec = document::parse(pool).unwrap();
            TaskSpec::resolve(document::parse(file).unwrap(), &pool, &Submitter { teams: &[], is_admin: true }).unwrap()
        };
        POOLS.map(resolve).into()
    }

    #[test]
    fn in_each_pool_a_task_is_what_it_would_be_if_submitted_there() {
        for (file, fields_by_pool) in [
            ("{run: x, resources: {gpus: 2}}", "image resources.cpu time_limit slice grace_period"),
            ("{run: x, image: i, resources: {cpu: 1}, time_limit: 5m, slice: 1m, grace_period: 1s}", ""),
            (
                "{roles: [{name: a, run: x}, {name: b, run: x, resources: {gpus: 4}}], image: i, time_limit: 5m}",
                "resources.cpu slice grace_period roles.1.resources.cpu",
            ),
        ] {
            let alone = in_each_pool(file);
            let stored = serde_json::to_string(&TaskSpec::in_any_of(alone.clone())).unwrap();
            let joined: TaskSpec = serde_json::from_str(&stored).unwrap();
            let moved: Vec<TaskSpec> = joined.in_each_pool().map(|spec| TaskSpec { choices: None, ..spec }).collect();
            assert_eq!(moved, alone, "{file}");
            assert_eq!(joined.fields_by_pool().join(" "), fields_by_pool, "{file}");
        }
    }

    #[test]
    fn an_update_holds_in_every_pool() {
        let spec = TaskSpec::in_any_of(in_each_pool("run: x")).unwrap();
        let update: Update = document::parse("{time_limit: 2h, grace_period: 5s}").unwrap();
        let updated = spec.updated(&update, |_| None).unwrap();
        let terms: Vec<_> = updated.in_each_pool().map(|spec| (spec.time_limit, spec.grace_period)).collect();
        assert_eq!(terms, [(Some(Seconds(7200)), Seconds(5)); 2]);

        let update: Update = document::parse("time_limit: null").unwrap();
        let reset = updated.updated(&update, |pool| (pool == "h100").then_some(Seconds(60))).unwrap();
        assert_eq!(reset.in_each_pool().map(|spec| spec.time_limit).collect::<Vec<_>>(), [None, Some(Seconds(60))]);
    }
}
