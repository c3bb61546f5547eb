//! What arrives in Compare: which side each file, folder or text goes to.

use leptos::prelude::*;
use web_sys::File;

use super::files::{self, NO_FILE};
use super::notices::Notices;
use super::{Arrival, open_text};
use crate::app::Tools;
use crate::route::Tool;
use crate::workspace::{Document, FOLDERS, NamedFiles, Origin, Side, Workspace};

/// Files whose dates are nearer, in milliseconds, were probably copied or checked out together.
const MIN_AGE_DIFFERENCE: f64 = 2000.0;

pub(super) async fn take(tools: Tools, notices: Notices, arrival: Arrival) {
    let workspace = tools.workspace();
    let (side, files, folders) = match arrival {
        Arrival::Drop((files, entries)) => (None, files, files::dropped_folders(&entries).await),
        Arrival::Files(files) => (None, files, Vec::new()),
        Arrival::Folder(files) => (None, Vec::new(), vec![files::chosen_folder(files)]),
        Arrival::ForSide(side, files) => match files::chosen_folder(files.clone()) {
            // A file that was chosen alone is in no folder.
            folder if folder.modules.name.is_empty() => (Some(side), files, Vec::new()),
            folder => (Some(side), Vec::new(), vec![folder]),
        },
        Arrival::Paste(text) | Arrival::Module(text) => {
            let mut sides = own_sides(workspace);
            sides[side_for(sides, None) as usize] = Some(open_text(tools, &text));
            return workspace.compare(sides);
        }
    };
    match (&files[..], folders.len()) {
        ([], 0) => notices.error(NO_FILE.to_owned()),
        ([file], 0) => take_one(workspace, notices, side, file.clone()).await,
        ([first, second], 0) => take_two(workspace, notices, [first.clone(), second.clone()]).await,
        ([], 1 | 2) => take_folders(workspace, notices, side, folders.into_iter().map(|it| it.modules).collect()),
        _ => notices.error(
            "Compare takes one or two files, or one or two folders. To compare many files, put each version in a folder."
                .to_owned(),
        ),
    }
}

fn sides(workspace: Workspace) -> [Option<Document>; 2] {
    untrack(|| Side::BOTH.map(|side| workspace.on_side(side)))
}

/// Two examples make way for the visitor's own files.
fn own_sides(workspace: Workspace) -> [Option<Document>; 2] {
    match sides(workspace) {
        [Some(old), Some(new)]
            if [old, new]
                .iter()
                .all(|it| it.input.origin == Origin::Example) =>
        {
            [None; 2]
        }
        sides => sides,
    }
}

fn has_name(document: Document, name: Option<&str>) -> bool {
    document.input.name.rsplit('/').next() == name
}

fn is_absent(document: Document) -> bool {
    untrack(|| document.input.is_absent())
}

/// Where a module goes that comes alone: to the side that waits for that file since a reload, or to an
/// empty one, or to the one that has its earlier version. Otherwise the old side stays as the baseline.
fn side_for(sides: [Option<Document>; 2], name: Option<&str>) -> Side {
    let find = |order: [Side; 2], is_it: &dyn Fn(Option<Document>) -> bool| {
        order.into_iter().find(|&side| is_it(sides[side as usize]))
    };
    let is_namesake = |it: Option<Document>| it.is_some_and(|it| has_name(it, name));
    find(Side::BOTH, &|it| {
        is_namesake(it) && it.is_some_and(is_absent)
    })
    .or_else(|| find(Side::BOTH, &|it| it.is_none_or(is_absent)))
    .or_else(|| find([Side::New, Side::Old], &is_namesake))
    .unwrap_or(Side::New)
}

async fn take_one(workspace: Workspace, notices: Notices, side: Option<Side>, file: File) {
    let mut sides = match side {
        Some(_) => sides(workspace),
        None => own_sides(workspace),
    };
    let side = side.unwrap_or_else(|| side_for(sides, Some(&file.name())));
    // A shader that is compiled again has the name of the version that it is to be compared with.
    let spared = sides[side.other() as usize];
    sides[side as usize] =
        Some(files::open_module(workspace, notices, file, spared.as_slice()).await);
    workspace.compare(sides);
}

/// Each keeps the side that it has. Otherwise the file with the earlier date is the old one.
async fn take_two(workspace: Workspace, notices: Notices, mut files: [File; 2]) {
    let sides = sides(workspace);
    let is_shown = |old: &File, new: &File| {
        let is_on = |side: Side, file: &File| {
            sides[side as usize].is_some_and(|it| has_name(it, Some(&file.name())))
        };
        old.name() != new.name() && is_on(Side::Old, old) && is_on(Side::New, new)
    };
    let [first, second] = &files;
    let is_first_later = first.last_modified() - second.last_modified() > MIN_AGE_DIFFERENCE;
    if is_shown(second, first) || is_first_later && !is_shown(first, second) {
        files.reverse();
    }
    let [old, new] = files;
    let spared = sides[Side::New as usize];
    let old = files::open_module(workspace, notices, old, spared.as_slice()).await;
    let new = files::open_module(workspace, notices, new, &[old]).await;
    workspace.compare([Some(old), Some(new)]);
}

fn take_folders(
    workspace: Workspace,
    notices: Notices,
    side: Option<Side>,
    mut folders: Vec<NamedFiles>,
) {
    if let Some(folder) = folders.iter().find(|it| it.files.is_empty()) {
        return notices.error(files::has_no_modules(&folder.name));
    }
    let pair = workspace.folder_pair();
    let settings = workspace.router.settings(Tool::Compare).get_untracked();
    if settings.get(FOLDERS).is_none() {
        Side::BOTH.into_iter().for_each(|side| pair.set(side, None));
    }
    let sides = match &folders[..] {
        [first, second] => {
            if last_change(first) - last_change(second) > MIN_AGE_DIFFERENCE {
                folders.reverse();
            }
            Side::BOTH.to_vec()
        }
        _ => {
            let is_empty = |side: &Side| untrack(|| pair.name(*side)).is_none();
            let empty = Side::BOTH.into_iter().find(is_empty);
            vec![side.or(empty).unwrap_or(Side::New)]
        }
    };
    for (side, folder) in sides.into_iter().zip(folders) {
        pair.set(side, Some(folder));
    }
    workspace.compare_folders();
}

/// The date of its newest module.
fn last_change(folder: &NamedFiles) -> f64 {
    let dates = folder
        .files
        .iter()
        .filter_map(|it| Some(it.1.as_ref()?.last_modified()));
    dates.fold(0.0, f64::max)
}
