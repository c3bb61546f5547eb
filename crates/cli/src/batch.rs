//! Many files at once: in parallel, with results in order, and a bar on a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use spvlens_engine::Contents;

use crate::failure::{Done, Failure};
use crate::folder::Listed;
use crate::input::name_of;
use crate::modules::{Choice, Modules, Name};
use crate::report::Reporter;

/// Files whose results are held before they are printed.
const CHUNK: usize = 64;

/// What became of one module.
pub(crate) struct Outcome<T> {
    pub(crate) name: Name,
    pub(crate) result: Result<T, Failure>,
    /// Whether the call has no other.
    pub(crate) is_alone: bool,
}

/// Has `work` read each chosen module of each file, and `report` take what became of it.
pub(crate) fn for_each<T: Send>(
    files: &[Listed],
    choice: &Choice,
    reporter: &mut Reporter,
    work: impl Fn(Contents<'static>) -> T + Sync,
    mut report: impl FnMut(Outcome<T>, &mut Reporter) -> Done,
) -> Done {
    let mut has_any = false;
    for_each_item(
        files,
        |it| {
            let Modules {
                file,
                items,
                warnings,
            } = choice.read(&it.path, it.role).with_gaps();
            // Here standard input goes by `-`, as it was given.
            let named = |name| Name {
                file: name_of(&it.path),
                ..name
            };
            let results = items
                .into_par_iter()
                .map(|it| (named(it.name), it.contents.map(&work)));
            (file, warnings, Vec::from_par_iter(results))
        },
        |_, (file, warnings, results)| {
            reporter.in_binary(&file, &warnings);
            let is_alone = files.len() == 1 && results.len() == 1;
            has_any |= !results.is_empty();
            results
                .into_iter()
                .try_for_each(|(name, result)| match result {
                    // A file that lacks the chosen module is a mistake in the call.
                    Err(refusal @ Failure::Refused(_)) => Err(refusal),
                    result => report(
                        Outcome {
                            name,
                            result,
                            is_alone,
                        },
                        reporter,
                    ),
                })
        },
    )?;
    if !reporter.has_errors() {
        choice.check_found()?;
    }
    has_any
        .then_some(())
        .ok_or_else(|| Failure::Refused("no SPIR-V module was found in any file".to_owned()))
}

/// Has `work` do each item, and `report` take the results in order.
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
