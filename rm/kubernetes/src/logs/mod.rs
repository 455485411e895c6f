//! Follows one pod's log until it is whole, or can no longer be had.

mod follower;
mod peaks;
mod reader;
mod silence;
mod used;

pub use self::follower::{Follower, Piece, PodLife};
pub use self::peaks::Peaks;
pub use self::reader::{Announced, Cursor, Line, Yield};
pub use self::silence::Silence;
pub use self::used::{Mean, Used};
