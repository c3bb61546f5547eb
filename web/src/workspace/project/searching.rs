//! Puts the modules within a project's file in the place of that file.

use leptos::prelude::*;

use super::{DiskFile, Entry, Project, Step};
use crate::workspace::containers::Container;

/// Searches the first file that has not been read, and goes on reading.
pub(in crate::workspace) fn search_next(project: Project, epoch: u32) {
    let index = project.done.get_untracked();
    let entry = project.entries.read_untracked().get(index).cloned();
    let Some(entry) = entry.filter(|_| project.epoch.get_value() == epoch) else {
        return;
    };
    let Some(file) = entry.file.clone() else {
        return;
    };
    let may_be_anything = entry.step == Step::SearchOrDrop;
    Container::search(
        project.searcher,
        &file.file,
        may_be_anything,
        move |answer| {
            if project.epoch.get_value() != epoch {
                return;
            }
            let replacements = replacements(entry, answer);
            project.entries.write().splice(index..=index, replacements);
            project.next(epoch);
        },
    );
}

fn replacements(entry: Entry, answer: Result<Container, String>) -> Vec<Entry> {
    let may_be_anything = entry.step == Step::SearchOrDrop;
    let entry = Entry {
        step: Step::ReadAsItIs,
        ..entry
    };
    let found = match answer {
        Ok(found) if found.is_container || may_be_anything && found.modules.is_empty() => found,
        other => {
            return vec![Entry {
                failure: other.err(),
                ..entry
            }];
        }
    };
    let source = entry.file.clone().map(|file| (entry.path.clone(), file));
    let inner = |path, file: Option<DiskFile>, failure| Entry {
        path,
        file,
        failure,
        step: Step::ReadAsItIs,
        source: source.clone(),
    };
    let modules = found.modules.iter().enumerate().map(|(index, module)| {
        let path = format!("{}/{}", entry.path, module.name);
        inner(path, found.file(index).map(DiskFile::new), None)
    });
    // What was not searched may need anything, so the project must not get a yes.
    let incomplete_reason = found
        .incomplete_reason()
        .map(|it| inner(entry.path.clone(), None, Some(it.message.clone())));
    modules.chain(incomplete_reason).collect()
}
