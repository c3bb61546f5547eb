//! Many files at once: in parallel, with results in order, and a bar on a terminal.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::failure::{Done, Failure};
use crate::input::{Input, name_of};

/// Files whose results are held before they are printed.
const CHUNK: usize = 64;

/// Has `work` read each file, and `report` take its name and its result.
pub(crate) fn for_each<T: Send>(
    files: &[PathBuf],
    work: impl Fn(spvlens_engine::Contents<'static>) -> T + Sync,
    mut report: impl FnMut(&str, Result<T, Failure>) -> Done,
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
    let read = |path: &PathBuf| Input::open(path)?.bytes().map(&work);
    let done = files.chunks(CHUNK).try_for_each(|chunk| {
        let results: Vec<_> = chunk.par_iter().map(read).inspect(|_| bar.inc(1)).collect();
        bar.suspend(|| {
            chunk
                .iter()
                .zip(results)
                .try_for_each(|(path, result)| report(&name_of(path), result))
        })
    });
    bar.finish_and_clear();
    done
}
