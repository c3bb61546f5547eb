//! For the commands that print one module: each of a file's modules in turn, under its name.

use std::io::{self, Write};
use std::path::Path;

use spvlens_engine::Contents;

use crate::failure::{Done, Failure};
use crate::modules::{Choice, Name, Role};
use crate::report::Reporter;

/// The chosen modules of one file.
pub(crate) struct InTurn<T> {
    pub(crate) modules: Vec<(Name, T)>,
    /// Why the file gives no more.
    failures: Vec<Failure>,
}

impl<T> InTurn<T> {
    pub(crate) fn read(
        path: &Path,
        choice: &Choice,
        convert: impl Fn(Contents<'static>) -> T,
        reporter: &mut Reporter,
    ) -> Self {
        let (mut modules, mut failures) = (Vec::new(), Vec::new());
        for item in choice.read(path, Role::Only).reported(reporter) {
            match item.contents {
                Ok(contents) => modules.push((item.name, convert(contents))),
                Err(failure) => failures.push(failure),
            }
        }
        Self { modules, failures }
    }

    pub(crate) fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// If there are several, a line with the name of the one at `index`, after the mark of a `comment`.
    pub(crate) fn heading(
        &self,
        index: usize,
        comment: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let name = self.modules[index]
            .0
            .module
            .as_ref()
            .filter(|_| self.modules.len() > 1);
        let gap = if index == 0 { "" } else { "\n" };
        name.map_or(Ok(()), |name| writeln!(out, "{gap}{comment}Module: {name}"))
    }

    /// Ends the command as the failures call for.
    pub(crate) fn finish(mut self, reporter: &mut Reporter) -> Done {
        let last = self.failures.pop();
        for failure in self.failures {
            if let Failure::BadInput { name, diagnostic } = failure {
                reporter.in_binary(&name, &[*diagnostic]);
            }
        }
        last.map_or(Ok(()), Err)
    }
}
