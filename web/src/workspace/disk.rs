//! Files from the visitor's disk, and telling a new version of one from a namesake.
//!
//! A browser gives a file's name, size and date, but not its folder.

use js_sys::{Array, Date};
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::{Content, Document, Origin, Workspace};

/// A file of up to this size is copied into memory, so that it stays readable when it changes on disk.
const MAX_COPIED_BYTES: f64 = (4 << 20) as f64;

#[derive(Clone)]
pub(super) struct DiskFile {
    pub(super) file: File,
    /// When the visitor brought it.
    arrival: f64,
}

impl DiskFile {
    pub(super) fn new(file: File) -> Self {
        Self {
            file,
            arrival: Date::now(),
        }
    }

    pub(super) fn looks_like(&self, other: &File) -> bool {
        self.file.size() == other.size() && self.file.last_modified() == other.last_modified()
    }

    /// A browser refuses to read a file that has been changed or deleted since it was chosen.
    pub(super) async fn is_unchanged(&self) -> bool {
        match self.file.slice_with_i32_and_i32(0, 1) {
            Ok(start) => JsFuture::from(start.array_buffer()).await.is_ok(),
            Err(_) => false,
        }
    }

    /// Whether a file of its name is this one again. One that already differed on arrival is not.
    pub(super) async fn file_match(&self, other: &File) -> Option<FileMatch> {
        if self.looks_like(other) {
            Some(FileMatch::SameSizeAndDate)
        } else if !self.is_unchanged().await {
            Some(FileMatch::ChangedOnDisk)
        } else {
            (other.last_modified() >= self.arrival).then_some(FileMatch::WrittenSince)
        }
    }
}

/// Why a namesake is taken for a file that is open, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum FileMatch {
    WrittenSince,
    /// Only the name of the open one has lasted over a reload.
    Awaited,
    ChangedOnDisk,
    SameSizeAndDate,
}

/// A file that has been opened.
pub(crate) struct OpenedFile {
    pub(crate) document: Document,
    /// Whether it has taken the place of an open file.
    pub(crate) is_replacement: bool,
    /// That file, if it differs and can still be read.
    pub(crate) earlier: Option<File>,
}

impl Workspace {
    /// Opens a file in the place of its earlier version, which is none of `spared`, or else in a new tab.
    /// In a project, its name has its folders before it.
    pub(crate) async fn open_file(self, name: &str, file: File, spared: &[Document]) -> OpenedFile {
        let Some(document) = self.earlier_version(name, &file, spared).await else {
            let document = self.add(name, Origin::Disk);
            document.take_file(file).await;
            return OpenedFile {
                document,
                is_replacement: false,
                earlier: None,
            };
        };
        let before = document.disk_file.get_value();
        let mut earlier = None;
        if let Some(before) = before.as_ref().filter(|it| !it.looks_like(&file)) {
            // Its edit is one of what is there no longer.
            document.edit_id.set(None);
            if before.file.size() <= MAX_COPIED_BYTES || before.is_unchanged().await {
                earlier = untrack(|| document.input.file());
            }
        }
        document.take_file(file).await;
        OpenedFile {
            document,
            is_replacement: before.is_some(),
            earlier,
        }
    }

    /// Opens what `document` had before it was read again, in a tab of its own.
    pub(crate) fn add_earlier_version(self, document: Document, file: File) -> Document {
        let earlier = self.add(&format!("{} (earlier)", document.label), Origin::Disk);
        earlier.set_content(Content::File(file));
        earlier
    }

    async fn earlier_version(
        self,
        name: &str,
        file: &File,
        spared: &[Document],
    ) -> Option<Document> {
        let is_namesake = |it: &Document| {
            let own = &it.input.name;
            let is_in_folder = |path: &str, name| path.rsplit('/').next() == Some(name);
            it.input.origin == Origin::Disk
                && !spared.contains(it)
                && (own == name || is_in_folder(own, name) || is_in_folder(name, own))
        };
        let (shown, mut best) = (self.shown.get_untracked(), None);
        for document in self
            .documents
            .get_untracked()
            .into_iter()
            .filter(is_namesake)
        {
            let is_shown = Some(document) == shown;
            let file_match = match document.disk_file.get_value() {
                Some(old) => old.file_match(file).await,
                None => Some(FileMatch::Awaited),
            };
            let Some(rank) = file_match.map(|it| (it, document.input.name == name, is_shown))
            else {
                continue;
            };
            if best.is_none_or(|(best, _)| rank > best) {
                best = Some((rank, document));
            }
        }
        best.map(|it| it.1)
    }
}

impl Document {
    /// Takes a module that was found within a file from the disk, unless it has that one.
    pub(super) fn take_inner_file(self, file: File) {
        if self
            .disk_file
            .get_value()
            .is_none_or(|it| !it.looks_like(&file))
        {
            self.edit_id
                .maybe_update(|it| self.disk_file.read_value().is_some() && it.take().is_some());
            self.disk_file.set_value(Some(DiskFile::new(file.clone())));
            self.set_content(Content::File(file));
        }
    }

    async fn take_file(self, file: File) {
        self.disk_file.set_value(Some(DiskFile::new(file.clone())));
        let copy = async {
            let file = Some(&file).filter(|it| it.size() <= MAX_COPIED_BYTES)?;
            let bytes = JsFuture::from(file.array_buffer()).await.ok()?;
            File::new_with_buffer_source_sequence(&Array::of1(&bytes), &file.name()).ok()
        };
        let copy = copy.await;
        self.set_content(Content::File(copy.unwrap_or(file)));
    }
}
