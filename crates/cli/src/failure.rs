//! How a command ends.

use std::io;

use spvlens_protocol::{Diagnostic, Refusal};

pub(crate) type Done = Result<(), Failure>;

/// Why a command could not do its work at all.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("cannot read {name}: {source}")]
    Read { name: String, source: io::Error },
    /// This is an error in the input, so the exit status is 1.
    #[error("{name}: {}", .diagnostic.message)]
    TooLarge {
        name: String,
        diagnostic: Box<Diagnostic>,
    },
    #[error("cannot write {name}: {source}")]
    Write { name: String, source: io::Error },
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Refused(String),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.message)
    }
}
