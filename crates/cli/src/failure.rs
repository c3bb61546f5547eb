//! How a command ends.

use std::io;

use spvlens_protocol::{Diagnostic, Refusal};

pub(crate) type Done = Result<(), Failure>;

/// Why a command could not do its work at all.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("cannot read {name}: {source}")]
    Read { name: String, source: io::Error },
    /// A file is too large, or gives not all of its modules. As an error in the input, it has the exit status 1.
    #[error("{name}: {}", .diagnostic.message)]
    BadInput {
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
