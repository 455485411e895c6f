//! Chooses a script's pool, by its partitions, its GPUs' type and its constraint.

use super::constraint;
use super::options::{Options, Setting};
use crate::{Amount, Invalid, PoolDefaults, one_of};

const DEFAULT_POOL: &str = "default";

/// What a conversion needs to know of the master. It is empty where there is none.
#[derive(Debug, Default)]
pub struct Site {
    /// The pools that the user may use, in the order of their names.
    pub partitions: Vec<Partition>,
}

#[derive(Debug, Clone, Default)]
pub struct Partition {
    pub name: String,
    pub features: Vec<String>,
    /// Zero where it is not known.
    pub nodes: u32,
    /// An amount is zero where it is not known.
    pub largest_node: Amount,
    pub defaults: PoolDefaults,
    /// It cannot be one of a task's several pools.
    pub has_outside_queue: bool,
}

impl Partition {
    fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|own| own.eq_ignore_ascii_case(feature))
    }
}

pub struct Wishes<'a> {
    pub options: &'a Options,
    pub gpu_type: Option<(&'a Setting, &'a str)>,
    pub has_gpus: bool,
    pub is_lenient: bool,
}

impl Site {
    /// The best pool, and the others of `--partition` that fit. Its name is empty if the task is to name no pool.
    pub(super) fn choose(
        &self,
        wishes: &Wishes<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<(Partition, Vec<Partition>), Invalid> {
        let named = wishes.options.get("partition");
        let constraint = wishes.options.get("constraint").filter(|setting| !setting.value.is_empty());
        constraint.map(|setting| setting.read(|text| constraint::is_met(text, |_| true))).transpose()?;
        let mut give_up = |invalid: Invalid| match wishes.is_lenient {
            true => {
                warnings.push(invalid.to_string());
                Ok(())
            }
            false => Err(invalid),
        };

        let mut candidates = self.candidates(named);
        if let (Some(setting), []) = (named, &candidates[..]) {
            let first = setting.value.split(',').next().unwrap_or_default();
            let fix = one_of(first, self.partitions.iter().map(|it| &it.name));
            let why = format!("there is no pool `{}` that is open to you; {fix}", setting.value);
            let unchecked = "is taken for a pool's name, which no master was asked about";
            give_up(setting.refuse(if self.partitions.is_empty() && wishes.is_lenient { unchecked } else { &why }))?;
        }
        let is_met = |it: &Partition, text: &str| constraint::is_met(text, |name| it.has(name)) == Ok(true);
        let needs = wishes.gpu_type.into_iter().chain(constraint.map(|setting| (setting, setting.value.as_str())));
        for (setting, features) in needs {
            if candidates.iter().any(|it| is_met(it, features)) {
                candidates.retain(|it| is_met(it, features));
            } else if wishes.is_lenient {
                let fix = "name a pool that has it";
                give_up(setting.refuse(format!("`{features}` is left out, as no pool is known to have it; {fix}")))?;
            } else {
                let which = if named.is_some() { "pool of --partition" } else { "pool" };
                let fix = "name a pool that fits and leave this out, or ask an admin to add the feature";
                give_up(setting.refuse(format!("no {which} has `{features}` among its features; {fix}")))?;
            }
        }

        let mut gpu_places = named.into_iter().chain(constraint).filter(|it| it.value.to_lowercase().contains("gpu"));
        if let Some(setting) =
            gpu_places.next().filter(|_| !wishes.has_gpus && wishes.options.get("exclusive").is_none())
        {
            warnings.push(setting.note("the task gets no GPU, since it asks for none; add --gpus-per-node"));
        }

        let can_serve = |it: &&&Partition| !wishes.has_gpus || it.largest_node.gpus > 0;
        let is_free_to_choose = named.is_some() || constraint.is_some() || wishes.gpu_type.is_some();
        let chosen = match is_free_to_choose {
            true => candidates.iter().find(can_serve).or(candidates.first()),
            false => candidates.iter().find(|it| it.name == DEFAULT_POOL),
        };
        let first_named = named.and_then(|setting| setting.value.split(',').next()).unwrap_or_default();
        let chosen =
            chosen.map_or_else(|| Partition { name: first_named.into(), ..Partition::default() }, |it| (*it).clone());
        let can_join = |it: &&&Partition| named.is_some() && !it.has_outside_queue && !chosen.has_outside_queue;
        let others = candidates.iter().filter(can_serve).filter(can_join).filter(|it| it.name != chosen.name);
        let others = others.map(|it| (*it).clone()).collect();
        Ok((chosen, others))
    }

    /// In the order of preference.
    fn candidates(&self, named: Option<&Setting>) -> Vec<&Partition> {
        let find = |name: &str| {
            let exact = self.partitions.iter().find(|it| it.name == name);
            exact.or_else(|| self.partitions.iter().find(|it| it.name.eq_ignore_ascii_case(name)))
        };
        match named {
            Some(setting) => setting.value.split(',').filter_map(find).collect(),
            None => find(DEFAULT_POOL).into_iter().chain(&self.partitions).collect(),
        }
    }
}
