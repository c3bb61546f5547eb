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
    for_each_item(
        files,
        |path| Input::open(path)?.bytes().map(&work),
        |path, result| report(&name_of(path), result),
    )
}

/// The same for items that `work` reads for itself.
pub(crate) fn for_each_item<Item: Sync, T: Send>(
    items: &[Item],
    work: impl Fn(&Item) -> T + Sync,
    mut report: impl FnMut(&Item, T) -> Done,
) -> Done {
    // It draws nothing unless standard error is a terminal.
    let bar = if items.len() > 1 {
        ProgressBar::new(items.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    bar.set_style(
        ProgressStyle::with_template("{wide_bar} {pos}/{len} files")
            .unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    let done = items.chunks(CHUNK).try_for_each(|chunk| {
        let results: Vec<_> = chunk
            .par_iter()
            .map(&work)
            .inspect(|_| bar.inc(1))
            .collect();
        bar.suspend(|| {
            chunk
                .iter()
                .zip(results)
                .try_for_each(|(item, result)| report(item, result))
        })
    });
    bar.finish_and_clear();
    done
}
