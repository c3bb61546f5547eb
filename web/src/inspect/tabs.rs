//! The visitor's open files. Only the one that is shown is in the worker.

use js_sys::Array;
use leptos::prelude::*;
use web_sys::{File, FileList};

use super::Session;
use super::cursor::AT;
use super::interface::{SPEC, WITH};
use super::views::View;
use crate::components::{counted, files_in};
use crate::route::Tool;

/// The setting that holds the serial number of the file that is shown.
pub(super) const FILE: &str = "file";

/// More files than this at once are taken for a project.
const MAX_TABS_AT_ONCE: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Tabs {
    all: RwSignal<Vec<Tab>, LocalStorage>,
    /// The serial number of the one that is shown, or was before an example or a bare address.
    own: StoredValue<u32>,
    last_serial: StoredValue<u32>,
}

#[derive(Clone)]
struct Tab {
    serial: u32,
    file: File,
    /// Its name, numbered if another has that too.
    label: String,
    /// The row that was selected when it was left, and the constants that were set.
    row: Option<u32>,
    spec: String,
    /// Whether it came from no file on disk, and so is stored over a reload.
    is_kept: bool,
}

impl Tabs {
    pub(super) fn new() -> Self {
        Self {
            all: RwSignal::new_local(Vec::new()),
            own: StoredValue::new(0),
            last_serial: StoredValue::new(0),
        }
    }
}

impl Session {
    /// The file that the address names, or else the one that was last shown.
    pub(super) fn own_file(self) -> Option<File> {
        let (named, all) = (
            self.setting(FILE).parse().unwrap_or(0),
            self.tabs.all.read(),
        );
        let tab = [named, self.tabs.own.get_value()]
            .into_iter()
            .find_map(|serial| all.iter().find(|tab| tab.serial == serial))?;
        self.tabs.own.set_value(tab.serial);
        Some(tab.file.clone())
    }

    /// Opens modules and shows the first, and adds profiles.
    pub(crate) fn open_files(self, files: &FileList) {
        let (profiles, modules): (Vec<_>, Vec<_>) = files_in(files)
            .into_iter()
            .partition(|it| it.name().to_lowercase().ends_with(".json"));
        let is_project = modules.len() > MAX_TABS_AT_ONCE
            || untrack(|| self.router.tool()) == Some(Tool::Project);
        if !profiles.is_empty() && !is_project {
            self.router.go(
                Tool::Inspect,
                self.router.text(Tool::Inspect).get_untracked(),
            );
            self.show_view(View::Requirements);
        }
        self.profiles.add(profiles);
        match is_project {
            true => self.open_project(
                modules
                    .into_iter()
                    .map(|file| (file.name(), file))
                    .collect(),
            ),
            false => self.open(modules, |old, new| {
                old.size() == new.size() && old.last_modified() == new.last_modified()
            }),
        }
    }

    /// Opens `text` as a file of that name, in the place of an earlier one if it `replaces` that.
    pub(crate) fn open_text(self, name: &str, text: &str, replaces: bool) {
        let file = File::new_with_str_sequence(&Array::of1(&text.into()), name);
        self.recall(move || {
            self.open(
                Vec::from_iter(file),
                if replaces { |_, _| true } else { |_, _| false },
            );
            self.tabs
                .all
                .write()
                .last_mut()
                .into_iter()
                .for_each(|tab| tab.is_kept = true);
            self.keep();
        });
    }

    /// A new file takes the place of a namesake for which `is_same` holds.
    pub(super) fn open(self, new: Vec<File>, is_same: fn(&File, &File) -> bool) {
        self.add(new, is_same)
            .into_iter()
            .for_each(|serial| self.show(serial));
    }

    /// The serial number, the label and the content of each file but the one that is shown.
    pub(super) fn other_files(self) -> Vec<(u32, String, File)> {
        let (all, shown) = (self.tabs.all.get(), self.file());
        all.into_iter()
            .filter(|tab| Some(&tab.file) != shown.as_ref())
            .map(|tab| (tab.serial, tab.label, tab.file))
            .collect()
    }

    /// Opens a file that is not on disk without showing it, under the number that it had if that is free.
    pub(super) fn add_kept(self, file: File, serial: Option<u32>) {
        self.add(vec![file], |_, _| false);
        let mut all = self.tabs.all.write();
        let serial = serial.filter(|&serial| all.iter().all(|tab| tab.serial != serial));
        if let Some(tab) = all.last_mut() {
            (tab.serial, tab.is_kept) = (serial.unwrap_or(tab.serial), true);
            self.tabs
                .last_serial
                .update_value(|it| *it = tab.serial.max(*it));
        }
    }

    pub(super) fn last_serial(self) -> u32 {
        self.tabs.last_serial.get_value()
    }

    pub(super) fn kept_files(self) -> Vec<(u32, File)> {
        self.tabs
            .all
            .read_untracked()
            .iter()
            .filter(|tab| tab.is_kept)
            .map(|tab| (tab.serial, tab.file.clone()))
            .collect()
    }

    /// Opens files without showing them, and gives the serial number of the first.
    pub(super) fn add(self, new: Vec<File>, is_same: fn(&File, &File) -> bool) -> Option<u32> {
        let first = self.tabs.last_serial.get_value() + 1;
        for file in new {
            let (mut all, name) = (self.tabs.all.write(), file.name());
            all.retain(|old| old.file.name() != name || !is_same(&old.file, &file));
            let mut labels = (1..).map(|number| {
                if number == 1 {
                    name.clone()
                } else {
                    format!("{name} ({number})")
                }
            });
            let label = labels
                .find(|label| all.iter().all(|tab| tab.label != *label))
                .unwrap_or_default();
            self.tabs.last_serial.update_value(|it| *it += 1);
            all.push(Tab {
                serial: self.tabs.last_serial.get_value(),
                file,
                label,
                row: None,
                spec: String::new(),
                is_kept: false,
            });
        }
        self.tabs
            .all
            .read_untracked()
            .iter()
            .map(|tab| tab.serial)
            .find(|&serial| serial >= first)
    }

    /// Shows a file where it was left, as a step in the history. No file has the number 0.
    fn show(self, serial: u32) {
        let (mut row, mut spec, left) = (None, String::new(), self.file());
        for tab in self.tabs.all.write().iter_mut() {
            if Some(&tab.file) == left.as_ref() {
                (tab.row, tab.spec) = (
                    self.selected.get_untracked(),
                    untrack(|| self.setting(SPEC)),
                );
            }
            if tab.serial == serial {
                (row, spec) = (tab.row, tab.spec.clone());
            }
        }
        let is_here = untrack(|| self.router.tool()) == Some(Tool::Inspect);
        if is_here && left.is_some() && serial != 0 {
            self.note_place();
            self.router.advance(Tool::Inspect, |_| {});
        }
        self.tabs.own.set_value(serial);
        self.router.go(Tool::Inspect, String::new());
        let word = |number: Option<u32>| number.map(|it| it.to_string()).unwrap_or_default();
        self.router.adjust(Tool::Inspect, |it| {
            it.set(FILE, &word(Some(serial).filter(|&it| it != 0)));
            it.set(AT, &word(row.map(|row| row + 1)));
            it.set(SPEC, &spec);
            it.set(WITH, "");
        });
    }

    /// Closes what is shown, or cancels reading it. The latest other file takes its place.
    pub(super) fn close(self) {
        let shown = self.file();
        let was_kept = self
            .kept_files()
            .iter()
            .any(|it| Some(&it.1) == shown.as_ref());
        self.tabs
            .all
            .write()
            .retain(|tab| Some(&tab.file) != shown.as_ref());
        if was_kept {
            self.keep();
        }
        let latest = self
            .tabs
            .all
            .read_untracked()
            .last()
            .map_or(0, |tab| tab.serial);
        self.show(latest);
    }

    /// A button for each of the visitor's files, unless the only one is shown.
    pub(super) fn tab_bar(self) -> AnyView {
        let shown = move || {
            self.stage
                .with(|_| self.file().map(|_| self.tabs.own.get_value()))
        };
        let tab = move |Tab { serial, label, .. }| {
            let current = move || (shown() == Some(serial)).then_some("true");
            view! { <button aria-current=current on:click=move |_| self.show(serial)>{label}</button> }
        };
        let count = move || self.tabs.all.read().len();
        let survey = move |event: web_sys::MouseEvent| {
            event.prevent_default();
            self.open_project(
                self.tabs
                    .all
                    .get_untracked()
                    .into_iter()
                    .map(|tab| (tab.label, tab.file))
                    .collect(),
            );
        };
        view! {
            <nav class="file-tabs" aria-label="Open files" hidden=move || count() <= usize::from(shown().is_some())>
                {move || self.tabs.all.get().into_iter().map(tab).collect_view()}
                <a href=Tool::Project.path() hidden=move || count() < 2 on:click=survey>{move || format!("What all {} need", counted(count() as u32, "file"))}</a>
            </nav>
        }
        .into_any()
    }
}
