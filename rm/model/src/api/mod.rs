//! What the REST API sends and takes.

mod account;
mod cluster;
mod experiment;
mod pipeline;
mod reach;
mod removal;
mod reservation;
mod resources;
mod slurm;
mod task;
mod update;
mod usage;
mod user;
mod webhook;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::account::*;
pub use self::cluster::*;
pub use self::experiment::*;
pub use self::pipeline::*;
pub use self::reach::*;
pub use self::removal::*;
pub use self::reservation::*;
pub use self::resources::*;
pub use self::slurm::*;
pub use self::task::*;
pub use self::update::*;
pub use self::usage::*;
pub use self::user::*;
pub use self::webhook::*;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    /// The entries of this page.
    pub items: Vec<T>,
    /// Pass it as `cursor` for the next page. Null on the last.
    pub next_cursor: Option<String>,
}

/// An RFC 9457 problem document.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    /// The name of the HTTP status.
    pub title: String,
    /// The HTTP status.
    pub status: u16,
    /// What is wrong, and how to fix it.
    pub detail: String,
    /// The field at fault, such as `resources.memory`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The line of the body that is at fault, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Info {
    /// The master's version of Berth.
    pub version: String,
    /// The id of this installation, which labels each of its Kubernetes objects.
    pub installation: String,
    /// Who you are.
    pub user: User,
    /// The most that the files of an uploaded folder may hold together.
    pub max_workdir_size: crate::Bytes,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Workdir {
    /// `sha256:<hash>`, the value for a task's `workdir`.
    pub id: String,
    /// The size of the archive as it was sent, in bytes.
    pub size: i64,
}

/// Declares an enum that is written as its variants' names, or as the given words.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident $(= $word:literal)?),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* $(#[serde(rename = $word)])? $variant),+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => [$($word,)? stringify!($variant)][0]),+
                }
            }
        }

        // The derived schema would miss the words.
        impl utoipa::PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::schema::Schema> {
                let text = utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::String);
                text.enum_values(Some(Self::ALL.iter().map(|known| known.as_str()))).into()
            }
        }

        impl utoipa::ToSchema for $name {}

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|known| known.as_str().eq_ignore_ascii_case(text));
                let names = Self::ALL.iter().map(|known| known.as_str());
                found.copied().ok_or_else(|| format!("`{text}` is not known here; {}", $crate::one_of(text, names)))
            }
        }
    };
}
pub(crate) use named_enum;
