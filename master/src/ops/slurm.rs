//! Turns a Slurm script into a task file, by this master's pools and work.

use berth_model::api::{SlurmConversion, SlurmScript};
use berth_model::slurm::{Partition, Script, Site};
use berth_model::{Amount, Count, On, Reference, TaskFile, WrittenAfter};
use jiff::Timestamp;

use super::actor::Actor;
use super::checks::Lookups;
use super::submit::Submissions;
use crate::store::WorkSpec;
use crate::{Error, Result};

/// Each of them waits in turn for those before it.
const AWAITED_NAMESAKES: i64 = 100;

impl Submissions {
    pub async fn convert_slurm_script(&self, actor: &Actor, given: &SlurmScript) -> Result<SlurmConversion> {
        let user = actor.user()?;
        let script = Script::read(given)?;
        let mut converted = script.convert(&self.site(actor).await?, Timestamp::now())?;
        if given.lenient {
            return Ok(converted);
        }
        let file = &mut converted.file;
        let is_singleton = script.waits()?.is_singleton;
        if is_singleton {
            for id in self.store.unfinished_namesakes(&user.name, &file.name_or_default(), AWAITED_NAMESAKES).await? {
                let after = file.after.get_or_insert_default();
                if after.iter().all(|entry| entry.id != Reference::Id(id)) {
                    after.push(WrittenAfter { id: Reference::Id(id), on: On::End });
                }
            }
        }
        match self.checks.check_work(actor, file.clone(), &mut Lookups::default()).await {
            Err(Error::Invalid(invalid)) => return Err(script.locate(invalid).into()),
            checked => checked?,
        };
        if is_singleton && file.after.is_none() {
            let fix = "to go on in an ended task's folder, use --dependency=afterany:ID";
            converted.warnings.push(format!("--dependency: no namesake is unfinished, so its folder is new; {fix}"));
        }
        converted.warnings.extend(self.share_folder(actor, file).await?);
        Ok(converted)
    }

    async fn site(&self, actor: &Actor) -> Result<Site> {
        let mut partitions = Vec::new();
        for row in self.store.pools(None).await? {
            let Ok(spec) = row.spec else { continue };
            if spec.closed.0 && !spec.teams.keys().any(|team| actor.is_in_team(team)) {
                continue;
            }
            let (status, shapes) = row.record.map(|record| (record.status, record.shapes)).unwrap_or_default();
            let only_gpus = Amount { gpus: status.largest_node_gpus.into(), ..Amount::default() };
            let largest_node = shapes.iter().max().map_or(only_gpus, |shape| shape.0);
            let has_outside_queue = spec.window().is_some();
            let (name, features, defaults) = (spec.name, spec.features, spec.defaults);
            partitions.push(Partition {
                name,
                features,
                nodes: status.nodes,
                largest_node,
                defaults,
                has_outside_queue,
            });
        }
        Ok(Site { partitions })
    }

    /// A script expects to find what the job before it has written. Returns a line that says whether it will.
    async fn share_folder(&self, actor: &Actor, file: &mut TaskFile) -> Result<Option<String>> {
        let Some(WrittenAfter { id: Reference::Id(id), .. }) = file.after.iter().flatten().next().cloned() else {
            return Ok(None);
        };
        let is_script = matches!(self.store.work_spec(id).await?, Some(WorkSpec::Task(spec)) if spec.slurm.is_some());
        let sharing = TaskFile { checkpoint_from: id.try_into().ok().map(Count), ..file.clone() };
        let mut lookups = Lookups::default();
        let is_allowed = match self.checks.check_work(actor, sharing.clone(), &mut lookups).await {
            Ok((work, _)) => !lookups.is_sealed(work.checkpoint_of),
            Err(Error::Invalid(_)) => false,
            Err(error) => return Err(error),
        };
        if !is_script || !is_allowed {
            return Ok(Some(format!(
                "--dependency: it has a folder of its own, without what {id} writes; `inputs` in a task file mounts that"
            )));
        }
        *file = sharing;
        Ok(Some(format!("--dependency: it works in the folder of task {id}")))
    }
}
