//! Files and folders: modules get tabs or rows in the project, and a JSON file is read as a profile.

use std::rc::Rc;

use js_sys::Reflect;
use leptos::prelude::*;
use spvlens_protocol::extract::is_module_name;
use spvlens_protocol::needs::ProfileFile;
use web_sys::{File, FileSystemEntry};

use super::BoxFuture;
use super::notices::Notices;
use crate::app::Tools;
use crate::chunks;
use crate::components::{Dropped, files_under, text_of};
use crate::route::Tool;
use crate::time_slice::next_task;
use crate::workspace::{Document, NamedFiles, OpenedFile, Origin, View, Workspace};

/// More files than this at once are taken for a project.
pub(crate) const MAX_TABS_AT_ONCE: usize = 12;

pub(super) const NO_FILE: &str =
    "That drop did not contain a file. If it is in an archive, drop the archive itself.";

/// A folder's modules, and the way to its other files.
pub(super) struct Folder {
    pub(super) modules: NamedFiles,
    pub(super) other_count: u32,
    /// Opens the others, which is slow and seldom wanted.
    pub(super) others: Rc<dyn Fn() -> BoxFuture<NamedFiles>>,
}

pub(super) fn chosen_folder(files: Vec<File>) -> Folder {
    let [mut modules, mut others] = <[NamedFiles; 2]>::default();
    for file in files {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok();
        let path = path.and_then(|it| it.as_string()).unwrap_or_default();
        let (name, path) = path.split_once('/').unwrap_or_default();
        modules.name = name.to_owned();
        let list = if is_module_name(path) {
            &mut modules
        } else {
            &mut others
        };
        list.files.push((path.to_owned(), Some(file)));
    }
    Folder {
        modules,
        other_count: others.files.len() as u32,
        others: Rc::new(move || Box::pin(std::future::ready(others.clone()))),
    }
}

pub(super) async fn dropped_folders(entries: &[FileSystemEntry]) -> Vec<Folder> {
    let mut folders = Vec::new();
    for entry in entries {
        let (name, entry) = (entry.name(), entry.clone());
        let (files, other_count) = files_under(&entry, is_module_name).await;
        let others = Rc::new(move || -> BoxFuture<_> {
            let entry = entry.clone();
            Box::pin(async move {
                let (files, _) = files_under(&entry, |path| !is_module_name(path)).await;
                NamedFiles {
                    name: entry.name(),
                    files,
                }
            })
        });
        folders.push(Folder {
            modules: NamedFiles { name, files },
            other_count,
            others,
        });
    }
    folders
}

pub(super) async fn take_dropped(tools: Tools, notices: Notices, (files, entries): Dropped) {
    let (tool, folders) = (tools.current(), dropped_folders(&entries).await);
    let is_for_tool = folders.is_empty() && !files.iter().any(|it| is_module_name(&it.name()));
    match (tool, &files[..]) {
        (_, []) if folders.is_empty() => notices.error(NO_FILE.to_owned()),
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
        match chunks::destinations().await {
            Ok(to) => (to.project)(workspace, notices, modules, folders).await,
            Err(_) => return notices.error(chunks::NOT_LOADED.to_owned()),
        }
    } else {
        let first = open_modules(workspace, notices, modules).await;
        next_task().await;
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
    let ask = chunks::input_checks()
        .await
        .map_err(|_| chunks::NOT_LOADED)?;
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
        opened.push(open_module(workspace, notices, file, &opened).await);
    }
    opened.first().copied()
}

/// It takes the place of none of `spared`.
pub(super) async fn open_module(
    workspace: Workspace,
    notices: Notices,
    file: File,
    spared: &[Document],
) -> Document {
    let OpenedFile {
        document,
        is_replacement,
        earlier,
    } = workspace.open_file(&file.name(), file, spared).await;
    let text = format!(
        "`{}` was read again, and replaces the version that was open.",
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
    document
}

pub(super) fn has_no_modules(folder: &str) -> String {
    format!("The folder `{folder}` has no `.spv`, `.spvasm`, `.spirv` or `.spv.gz` file.")
}
