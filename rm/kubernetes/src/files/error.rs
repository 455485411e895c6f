//! Why a path in a checkpoint folder cannot be read or written.

use crate::client::Error;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("is not in the task's checkpoint folder; list the folder to see what is")]
    Missing,
    #[error("is a link that leads out of the task's checkpoint folder, or to nothing")]
    Outside,
    #[error("is neither a file nor a folder")]
    Other,
    #[error("cannot be read, in whole or in part, by the user that the pool's pods run as")]
    Denied,
    #[error("holds too many files to list at once; ask for one of its folders")]
    TooMany,
    #[error("cannot be reached yet: {0}")]
    NotNow(String),
    #[error("cannot be written: {0}")]
    Unwritable(String),
    #[error(transparent)]
    Cluster(#[from] Error),
}
