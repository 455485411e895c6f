//! Lists, reads and writes checkpoint folders, through a pod that mounts them.

mod error;
mod facts;
mod gather;
mod listing;
mod read;
mod remove;
mod script;
mod write;

pub use self::error::FileError;
pub use self::facts::FileFacts;
pub use self::gather::SmallFile;
pub use self::read::{Content, File, Found, Reading};
pub use self::write::{Piece, Upload};
pub use crate::job::folder::{Folder, Purpose};
