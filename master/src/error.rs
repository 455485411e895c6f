//! Why an operation failed, in the terms that a caller can act on.

use berth_model::Invalid;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("{0}")]
    Unauthenticated(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(String),
    /// What the caller meant to replace is not what is stored.
    #[error("{0}")]
    Outdated(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    TooFast(String),
    /// It may work when tried again.
    #[error("{0}")]
    Unavailable(String),
    /// The database works, but had no time for this. Nothing was changed.
    #[error("{0}")]
    Busy(String),
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub(crate) fn internal(error: impl std::fmt::Display) -> Self {
        Self::Internal(error.to_string())
    }

    fn busy(error: &sqlx::Error) -> Self {
        Self::Busy(format!("the database is not available ({error})"))
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        match &error {
            _ if matches!(&*code, "22021" | "22P05") => {
                Invalid::new("", "the request holds a NUL character; remove it").into()
            }
            // A statement's time-out, a deadlock, a lock that is not to be had, or too many clients.
            _ if matches!(&*code, "57014" | "40001" | "40P01" | "55P03" | "53300") => Self::busy(&error),
            sqlx::Error::PoolTimedOut => Self::busy(&error),
            // Connections, credentials, resources, shutdowns and a read-only standby.
            sqlx::Error::Database(_)
                if !["08", "28", "3D", "40", "53", "55", "57", "25006"].iter().any(|it| code.starts_with(it)) =>
            {
                Self::internal(error)
            }
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_) | sqlx::Error::RowNotFound => {
                Self::internal(error)
            }
            _ => Self::Unavailable(format!("the database is not available ({error})")),
        }
    }
}
