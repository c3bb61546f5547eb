//! The modules in folders.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use spvlens_protocol::extract::is_module_name;
use walkdir::WalkDir;

use crate::failure::Failure;
use crate::input::name_of;
use crate::modules::Role;

#[derive(Args)]
pub(crate) struct Walk {
    /// In a folder, also search the files that are not named .spv, .spvasm, .spirv or .spv.gz
    #[arg(long)]
    all_files: bool,
}

/// A file to read.
pub(crate) struct Listed {
    pub(crate) path: PathBuf,
    pub(crate) role: Role,
}

impl Walk {
    /// The files themselves, and for each folder the modules at any depth in it.
    pub(crate) fn expand(&self, paths: &[PathBuf]) -> Result<Vec<Listed>, Failure> {
        let mut files = Vec::new();
        for path in paths {
            if !path.is_dir() {
                let role = if paths.len() == 1 {
                    Role::Only
                } else {
                    Role::AmongOthers
                };
                files.push(Listed {
                    path: path.clone(),
                    role,
                });
                continue;
            }
            let found = self.files_in(path);
            if found.is_empty() {
                return Err(Failure::Refused(format!(
                    "{} has no {}",
                    name_of(path),
                    self.wanted()
                )));
            }
            files.extend(found);
        }
        Ok(files)
    }

    /// What a folder must have, for a message.
    pub(crate) fn wanted(&self) -> &'static str {
        match self.all_files {
            true => "file",
            false => ".spv or .spvasm file; --all-files searches the others",
        }
    }

    pub(crate) fn files_in(&self, folder: &Path) -> Vec<Listed> {
        let listed = |path: PathBuf| {
            let may_be_anything = self.all_files && !has_module_name(&path);
            let role = if may_be_anything {
                Role::MayBeAnything
            } else {
                Role::AmongOthers
            };
            Listed { path, role }
        };
        paths_in(folder, self.all_files)
            .into_iter()
            .map(listed)
            .collect()
    }
}

/// In order. What cannot be listed or followed is kept, so that opening it says why.
///
/// Linked folders are walked after the others and each folder only once, so cycles end, and a
/// folder goes by its own name if it has one here.
fn paths_in(folder: &Path, takes_all: bool) -> Vec<PathBuf> {
    let mut walked = BTreeSet::new();
    let mut is_new = |path: &Path| fs::canonicalize(path).map_or(true, |it| walked.insert(it));
    let (mut files, mut pending) = (Vec::new(), VecDeque::from([folder.to_owned()]));
    while let Some(root) = pending.pop_front() {
        if !is_new(&root) {
            continue;
        }
        let entries = WalkDir::new(&root)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        for entry in entries.filter_entry(|it| !it.file_type().is_dir() || is_new(it.path())) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => {
                    files.push(error.path().unwrap_or(&root).to_owned());
                    continue;
                }
            };
            match fs::metadata(&path) {
                Ok(target) if target.is_dir() => pending.push_back(path),
                Ok(target) if target.is_file() && (takes_all || has_module_name(&path)) => {
                    files.push(path)
                }
                // A broken link without an extension may have led to a folder of modules.
                Err(_) if has_module_name(&path) || path.extension().is_none() => files.push(path),
                _ => {}
            }
        }
    }
    files.sort();
    files
}

fn has_module_name(path: &Path) -> bool {
    is_module_name(&path.file_name().unwrap_or_default().to_string_lossy())
}
