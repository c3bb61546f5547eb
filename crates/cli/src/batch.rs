//! Many files at once: in parallel, with results in order, and a bar on a terminal.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use spvlens_protocol::Diagnostic;
use walkdir::WalkDir;

use crate::Failure;
use crate::commands::Done;
use crate::input::Input;

/// Files whose results are held before they are printed.
const CHUNK: usize = 64;

/// Why a file gave no result.
pub(crate) enum Skipped {
    Unopened(Failure),
    TooLarge(Box<Diagnostic>),
}

/// The files themselves, and for each folder the modules at any depth in it.
pub(crate) fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let is_module = |path: &Path| {
            let name = path.to_string_lossy().to_lowercase();
            !path.is_dir()
                && [".spv", ".spvasm", ".spirv", ".spv.gz"]
                    .iter()
                    .any(|ending| name.ends_with(ending))
        };
        // What cannot be listed is kept, so that opening it says why.
        let entries = WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_map(|entry| match entry {
                Ok(entry) => Some(entry.into_path()).filter(|it| is_module(it)),
                Err(error) => error.path().map(Path::to_owned),
            });
        let before = files.len();
        files.extend(entries);
        if files.len() == before {
            return Err(Failure::Refused(format!(
                "{} has no .spv or .spvasm file",
                path.display()
            )));
        }
    }
    Ok(files)
}

/// Has `work` read each file, and `report` take its name and its result.
pub(crate) fn for_each<T: Send>(
    files: &[PathBuf],
    work: impl Fn(spvlens_engine::Contents<'static>) -> T + Sync,
    mut report: impl FnMut(&str, Result<T, Skipped>) -> Done,
) -> Done {
    // It draws nothing unless standard error is a terminal.
    let bar = if files.len() > 1 {
        ProgressBar::new(files.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    bar.set_style(
        ProgressStyle::with_template("{wide_bar} {pos}/{len} files")
            .unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    let read = |path: &PathBuf| {
        let refuse = |size| {
            spvlens_engine::refuse_size(size).map_or(Ok(()), |it| Err(Skipped::TooLarge(it.into())))
        };
        let input = Input::open(path).map_err(Skipped::Unopened)?;
        refuse(input.size)?;
        let bytes = input.bytes().map_err(Skipped::Unopened)?;
        refuse(bytes.len() as u64).map(|()| work(bytes))
    };
    let done = files.chunks(CHUNK).try_for_each(|chunk| {
        let results: Vec<_> = chunk.par_iter().map(read).inspect(|_| bar.inc(1)).collect();
        bar.suspend(|| {
            chunk
                .iter()
                .zip(results)
                .try_for_each(|(path, result)| report(&path.display().to_string(), result))
        })
    });
    bar.finish_and_clear();
    done
}
