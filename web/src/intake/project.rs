//! What arrives for the project.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::files::{Folder, has_no_modules};
use super::notices::Notices;
use crate::components::counted;
use crate::workspace::{NamedFiles, Project, Workspace};

/// Gives whether the project has any module then.
pub(super) async fn take(
    workspace: Workspace,
    notices: Notices,
    files: Vec<File>,
    folders: Vec<Folder>,
) -> bool {
    let project = workspace.show_project();
    project.add_files(files).await;
    for folder in folders {
        add_folder(project, notices, folder).await;
    }
    untrack(|| project.len()) > 0
}

async fn add_folder(project: Project, notices: Notices, folder: Folder) {
    let NamedFiles { name, files } = folder.modules;
    let count = counted(files.len() as u32, "module");
    if files.is_empty() {
        notices.error(has_no_modules(&name));
    }
    let (label, is_again) = project.add_folder(&name, files).await;
    if folder.other_count > 0 {
        let (own, count) = (label.clone(), counted(folder.other_count, "other file"));
        let text =
            format!("`{label}` has {count}. Headers, programs and archives may hold modules too.");
        notices.offer(text, "Search all its files", move || {
            let (label, others) = (own.clone(), (folder.others)());
            spawn_local(async move { project.add_for_search(&label, others.await.files) });
        });
    }
    if is_again {
        notices.note(format!("`{label}` was read again, and now has {count}."));
    } else if label != name {
        let text = format!("Another folder is named `{name}` too, so this one is `{label}`.");
        notices.offer(text, "Remove the other", move || {
            project.remove_folder(&name)
        });
    }
}
