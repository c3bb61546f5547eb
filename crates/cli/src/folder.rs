//! The modules in folders.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::failure::Failure;
use crate::input::name_of;

const MODULE_ENDINGS: [&str; 4] = [".spv", ".spvasm", ".spirv", ".spv.gz"];

/// The files themselves, and for each folder the modules at any depth in it.
pub(crate) fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        let found = if path.is_dir() {
            modules_in(path)
        } else {
            vec![path.clone()]
        };
        if found.is_empty() {
            return Err(Failure::Refused(format!(
                "{} has no .spv or .spvasm file",
                name_of(path)
            )));
        }
        files.extend(found);
    }
    Ok(files)
}

/// In order. What cannot be listed or followed is kept, so that opening it says why.
///
/// Linked folders are walked after the others and each folder only once, so cycles end, and a
/// folder goes by its own name if it has one here.
pub(crate) fn modules_in(folder: &Path) -> Vec<PathBuf> {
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
                Ok(target) if target.is_file() && has_module_name(&path) => files.push(path),
                // A broken link without an extension may have led to a folder of modules.
                Err(_) if has_module_name(&path) || path.extension().is_none() => files.push(path),
                _ => {}
            }
        }
    }
    files.sort();
    files
}

/// macOS keeps the attributes of `a.spv` in `._a.spv` where a file system has no place for them.
fn has_module_name(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    !name.starts_with("._") && MODULE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
