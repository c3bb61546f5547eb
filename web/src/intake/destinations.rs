//! Where modules go other than to a tab. Opening one in the inspector need not wait for this code, so it
//! is a chunk of its own.

use web_sys::File;

use super::files::Folder;
use super::notices::Notices;
use super::{Arrival, BoxFuture, pairing, project};
use crate::app::Tools;
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub(crate) struct Destinations {
    pub(super) compare: fn(Tools, Notices, Arrival) -> BoxFuture<()>,
    pub(super) project: fn(Workspace, Notices, Vec<File>, Vec<Folder>) -> BoxFuture<bool>,
    pub(crate) documents_as_project: fn(Workspace),
}

pub(crate) const DESTINATIONS: Destinations = Destinations {
    compare: |tools, notices, arrival| Box::pin(pairing::take(tools, notices, arrival)),
    project: |workspace, notices, files, folders| {
        Box::pin(project::take(workspace, notices, files, folders))
    },
    documents_as_project: Workspace::show_documents_as_project,
};
