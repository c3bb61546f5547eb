//! What the engine is asked about a pasted text or a profile. Reading its replies takes code that the
//! opening of a module need not wait for, so this is a chunk of its own.

use spvlens_protocol::Severity;
use spvlens_protocol::needs::{Host, ProfileFile, Tabulate};
use spvlens_protocol::paste::{Destination, Recognize};

use super::BoxFuture;
use crate::app::Tools;

#[derive(Clone, Copy)]
pub(crate) struct InputChecks {
    /// If the engine fails, the box that takes anything says so, and keeps the text.
    pub(super) is_module: fn(Tools, String) -> BoxFuture<bool>,
    /// Gives what is wrong with it.
    pub(super) check_profile: fn(Tools, ProfileFile) -> BoxFuture<Result<(), String>>,
}

pub(crate) const INPUT_CHECKS: InputChecks = InputChecks {
    is_module: |tools, text| Box::pin(is_module(tools, text)),
    check_profile: |tools, file| Box::pin(check_profile(tools, file)),
};

async fn is_module(tools: Tools, text: String) -> bool {
    let request = Recognize {
        text,
        ..Default::default()
    };
    let offers = tools
        .text_worker
        .answer(request, None)
        .await
        .map(|it| it.offers);
    offers.is_ok_and(|all| all.iter().any(|it| it.destination == Destination::Inspect))
}

async fn check_profile(tools: Tools, file: ProfileFile) -> Result<(), String> {
    // That worker's project is empty, so the table has only what is wrong with the profile.
    let request = Tabulate {
        host: Host {
            files: vec![file],
            ..Default::default()
        },
        ..Default::default()
    };
    let mut found = tools
        .text_worker
        .answer(request, None)
        .await?
        .diagnostics
        .into_iter();
    found
        .find(|it| it.severity == Severity::Error)
        .map_or(Ok(()), |error| Err(error.message))
}
