//! Files and folders: modules get tabs or rows in the project, and a JSON file is read as a profile.

use js_sys::Reflect;
use leptos::prelude::*;
use spvlens_protocol::needs::ProfileFile;
use web_sys::File;

use super::notices::Notices;
use crate::app::Tools;
use crate::components::{Dropped, counted, files_under, text_of};
use crate::parts;
use crate::route::Tool;
use crate::workspace::{Arrived, Document, Origin, Project, View, Workspace};

/// More files than this at once are taken for a project.
const MAX_TABS_AT_ONCE: usize = 12;

/// A folder's name, and its modules under their paths in it. What could not be opened has no file.
type Folder = (String, Vec<(String, Option<File>)>);

/// Whether a file in a folder is taken for a module. macOS writes a `._` file beside each on some disks.
fn is_module(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let endings = [".spv", ".spvasm", ".spirv", ".spv.gz"];
    !name.starts_with("._") && endings.iter().any(|ending| name.ends_with(ending))
}

pub(super) fn chosen_folder(files: Vec<File>) -> Folder {
    let mut folder = Folder::default();
    for file in files {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok();
        let path = path.and_then(|it| it.as_string()).unwrap_or_default();
        let (name, path) = path.split_once('/').unwrap_or_default();
        folder.0 = name.to_owned();
        folder
            .1
            .extend(is_module(path).then(|| (path.to_owned(), Some(file))));
    }
    folder
}

pub(super) async fn take_dropped(tools: Tools, notices: Notices, (files, entries): Dropped) {
    let (tool, mut folders) = (tools.current(), Vec::new());
    for entry in &entries {
        folders.push((entry.name(), files_under(entry, is_module).await));
    }
    let is_for_tool = folders.is_empty() && !files.iter().any(|it| is_module(&it.name()));
    match (tool, &files[..]) {
        (_, []) if folders.is_empty() => notices.error(
            "The browser got no file from that drop. If it is in an archive, unpack it first."
                .to_owned(),
        ),
        (Some(Tool::Export), [grammar, rest @ ..]) if is_for_tool => {
            tools.grammar.set(Some(grammar.clone()));
            if !rest.is_empty() {
                notices.note(format!(
                    "Export reads one grammar at a time, and took `{}`.",
                    grammar.name()
                ));
            }
        }
        (Some(Tool::Intrinsics), _) if is_for_tool => tools.sources.open_files(files),
        _ => take(tools, notices, files, folders).await,
    }
}

pub(super) async fn take(tools: Tools, notices: Notices, files: Vec<File>, folders: Vec<Folder>) {
    let workspace = tools.workspace();
    let (json, modules): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|it| it.name().to_lowercase().ends_with(".json"));
    let mut profiles = Vec::new();
    for file in json {
        match add_profile(tools, &file).await {
            Ok(()) => profiles.push(format!("`{}`", file.name())),
            Err(reason) => notices.error(format!(
                "`{}` was not added as a device or profile: {reason}",
                file.name()
            )),
        }
    }

    let is_project = !folders.is_empty()
        || modules.len() > MAX_TABS_AT_ONCE
        || tools.current() == Some(Tool::Project);
    let has_modules = if is_project {
        let project = workspace.show_project();
        project.add_files(modules).await;
        for folder in folders {
            add_folder(project, notices, folder).await;
        }
        untrack(|| project.len()) > 0
    } else {
        let first = open_modules(workspace, notices, modules).await;
        // A profile that comes alone is for the module that is open.
        let open = workspace.shown.get_untracked();
        let open = open.filter(|it| !profiles.is_empty() && !untrack(|| it.input.is_absent()));
        if let Some(document) = first.or(open) {
            document.show();
            if !profiles.is_empty() {
                document.show_view(View::Requirements);
            }
        }
        first.or(open).is_some()
    };
    if !profiles.is_empty() {
        let next = if has_modules {
            ""
        } else {
            " Open a module or a folder to see whether it runs there."
        };
        notices.note(format!(
            "Added {} to the devices and profiles.{next}",
            profiles.join(", ")
        ));
    }
}

async fn add_profile(tools: Tools, file: &File) -> Result<(), String> {
    let text = text_of(file).await.map_err(|cause| format!("it {cause}"))?;
    let ask = parts::questions().await.map_err(|_| parts::NOT_LOADED)?;
    let profile = ProfileFile {
        name: file.name(),
        text: text.clone(),
    };
    (ask.check_profile)(tools, profile).await?;
    tools
        .workspace()
        .profiles
        .add(&file.name(), &text, Origin::Disk);
    Ok(())
}

/// Gives the first.
async fn open_modules(
    workspace: Workspace,
    notices: Notices,
    files: Vec<File>,
) -> Option<Document> {
    let mut opened = Vec::new();
    for file in files {
        let Arrived {
            document,
            is_replacement,
            earlier,
        } = workspace.open_file(&file.name(), file, &opened).await;
        let text = format!(
            "`{}` was read again, in the place of the one that was open.",
            document.label
        );
        match earlier {
            Some(earlier) => notices.offer(text, "Keep the earlier one too", move || {
                workspace
                    .add_earlier_version(document, earlier.clone())
                    .show()
            }),
            None if is_replacement => notices.note(text),
            None => {}
        }
        opened.push(document);
    }
    opened.first().copied()
}

async fn add_folder(project: Project, notices: Notices, (name, files): Folder) {
    let count = counted(files.len() as u32, "module");
    if files.is_empty() {
        notices.error(format!(
            "The folder `{name}` has no `.spv`, `.spvasm`, `.spirv` or `.spv.gz` file."
        ));
    }
    let (label, is_again) = project.add_folder(&name, files).await;
    if is_again {
        notices.note(format!("`{label}` was read again, and now has {count}."));
    } else if label != name {
        let text = format!("Another folder is named `{name}` too, so this one is `{label}`.");
        notices.offer(text, "Remove the other", move || {
            project.remove_folder(&name)
        });
    }
}
