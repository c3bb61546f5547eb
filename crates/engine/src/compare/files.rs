//! Two files compared, for a caller that keeps no engine and wants every line.

use spvlens_diff::Row;
use spvlens_module::InstructionIndex;
use spvlens_protocol::compare::{Compared, Hunks, Layout, Line};
use spvlens_protocol::{Diagnostic, Refusal, Severity};

use super::{Comparer, State};
use crate::pipeline::{ReadModule, in_file};

/// The comparison of two files in any form.
pub struct FileComparison {
    files: [ReadModule; 2],
    /// None unless both hold a module.
    state: Option<State>,
}

impl FileComparison {
    /// Compares the old file with the new one.
    pub fn new(files: [ReadModule; 2], ignore_debug: bool) -> Self {
        let modules = files[0].module.as_ref().zip(files[1].module.as_ref());
        let state = modules.map(|it| State::new(it.into(), ignore_debug));
        Self { files, state }
    }

    /// What changed, with the diagnostics of both files. One that could not be read to its end counts as breaking.
    pub fn summary(&mut self) -> Compared {
        let files = self.files.iter().enumerate();
        let all = files.flat_map(|(file, it)| in_file(file, diagnostics(it)));
        let diagnostics: Vec<Diagnostic> = all.collect();
        let has_errors = diagnostics.iter().any(|it| it.severity == Severity::Error);
        let compared = self
            .comparer()
            .map_or_else(Self::without_module, |mut it| it.summary());
        Compared {
            breaking: compared.breaking || has_errors,
            diagnostics,
            ..compared
        }
    }

    /// The summary for a pair of files of which one holds no module.
    pub fn without_module() -> Compared {
        Compared {
            headline: "Not compared, because a file contains no SPIR-V module".to_owned(),
            breaking: true,
            ..Compared::default()
        }
    }

    /// Every run of marked lines.
    ///
    /// # Errors
    ///
    /// If a module is too large to compare as code.
    pub fn hunks(&mut self, layout: Layout) -> Result<Hunks, Refusal> {
        (self.comparer()).map_or(Ok(Hunks::default()), |mut it| it.all_hunks(layout))
    }

    /// The lines from the first of `run` up to its second.
    ///
    /// # Errors
    ///
    /// Those of [`Self::hunks`].
    pub fn lines(&mut self, layout: Layout, run: [u32; 2]) -> Result<Vec<Line>, Refusal> {
        (self.comparer()).map_or(Ok(Vec::new()), |mut it| {
            it.lines(layout, &[run], usize::MAX)
        })
    }

    /// The instructions of each module that are marked in the listings, from 0 and in order.
    pub fn marked_rows(&self) -> [Vec<u32>; 2] {
        let rows = self
            .state
            .as_ref()
            .map_or(&[][..], |it| it.comparison.rows());
        [0, 1].map(|side| {
            let marked = rows.iter().filter(|it| !matches!(it, Row::Same(..)));
            let mut all = Vec::from_iter(marked.filter_map(|it| Some(it.instructions()[side]?.0)));
            all.sort_unstable();
            all
        })
    }

    /// The byte offset of an instruction of the old module, which is file 0, or of the new.
    pub fn offset(&self, file: usize, row: u32) -> Option<usize> {
        let model = &self.files.get(file)?.module.as_ref()?.model;
        Some(model.instruction(InstructionIndex(row))?.offset())
    }

    fn comparer(&mut self) -> Option<Comparer<'_>> {
        let [old, new] = &self.files;
        Some(Comparer {
            modules: [old.module.as_ref()?, new.module.as_ref()?],
            state: self.state.as_mut()?,
        })
    }
}

/// An invalid module can be compared like any other, so only what may have lost instructions is an error.
fn diagnostics(file: &ReadModule) -> Vec<Diagnostic> {
    let mut all = file.diagnostics.clone();
    let module = file.module.as_ref().map(|it| it.model.module());
    if let Some(module) = module.filter(|it| it.form_error().is_none()) {
        let is_within = |offset: u32| !module.is_past_instructions(offset as usize);
        for it in all.iter_mut().filter(|it| it.offset.is_some_and(is_within)) {
            it.severity = it.severity.min(Severity::Warning);
        }
    }
    all
}
