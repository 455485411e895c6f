//! Takes checkpoint folders off their volume.

use super::{FileError, Folder};
use crate::Cluster;

impl Cluster {
    /// `names` are those on the volume, after the installation's. A folder that is not there is no failure.
    pub async fn remove_folders(&self, place: &Folder<'_>, names: &[&str]) -> Result<(), FileError> {
        if !names.iter().all(|name| is_folder_name(name)) {
            return Err(FileError::Outside);
        }
        let stem = place.stem();
        let arguments = [&[stem.as_str()], names].concat();
        let outcome = self.start_script(place, include_str!("remove.sh"), &arguments).await?.first_line().await?;
        match outcome.as_str() {
            "done" => Ok(()),
            failure => Err(FileError::Unwritable(berth_model::excerpt(failure.trim_start_matches("failed "), 300))),
        }
    }
}

/// A task's id, or an array's and an index.
fn is_folder_name(name: &str) -> bool {
    name.splitn(2, '/').all(|part| part.parse::<u64>().is_ok())
}
