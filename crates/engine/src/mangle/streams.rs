//! Texts of any length, which the command mangles or demangles a few lines at a time.

use std::io::{self, Write};

use spvlens_diagnostic::Positions;
use spvlens_mangle::{Checker, Filter, Header, LazyCatalogue, LineFindings};
use spvlens_protocol::{Diagnostic, Refusal};

use super::dialects::Settings;

/// Demangles the symbols in a stream of any length, as c++filt would.
#[derive(Debug)]
pub struct TextFilter {
    filter: Filter,
    catalogue: LazyCatalogue,
}

impl TextFilter {
    /// A filter for the dialect of this name, or else for the one that fits each symbol.
    ///
    /// # Errors
    ///
    /// If there is no such dialect.
    pub fn new(dialect: Option<&str>) -> Result<Self, Refusal> {
        let settings = Settings::read(dialect, &[]).checked()?;
        Ok(Self {
            filter: Filter::new(settings.wanted(true)),
            catalogue: LazyCatalogue::built_in(),
        })
    }

    /// Writes whole lines to `out` with their symbols demangled, and returns the findings in them.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn apply(&mut self, lines: &[u8], out: &mut dyn Write) -> io::Result<Vec<Diagnostic>> {
        let findings = self
            .filter
            .apply_checked(lines, out, &Checker::new(&self.catalogue))?;
        if findings.is_empty() {
            return Ok(Vec::new());
        }
        let text = String::from_utf8_lossy(lines);
        let positions = Positions::new(&text);
        Ok(findings
            .iter()
            .map(|finding| Diagnostic::in_text(finding, &positions))
            .collect())
    }
}

/// Mangles the prototypes in a stream of any length, each on the line where it ends.
pub struct HeaderMangler {
    header: Header,
    catalogue: LazyCatalogue,
}

/// The findings in one line of a stream.
#[derive(Clone, Debug)]
pub struct LineDiagnostics {
    /// How many lines come before it.
    pub lines_before: u32,
    /// The line.
    pub text: String,
    /// Their places are in that.
    pub diagnostics: Vec<Diagnostic>,
}

impl HeaderMangler {
    /// A mangler for the dialect of this name.
    ///
    /// # Errors
    ///
    /// If there is no such dialect.
    pub fn new(dialect: &str) -> Result<Self, Refusal> {
        let settings = Settings::read(Some(dialect), &[]).checked()?;
        Ok(Self {
            header: Header::new(settings.whole().unwrap_or_default()),
            catalogue: LazyCatalogue::built_in(),
        })
    }

    /// The symbols of the prototypes that end on the next line, and the findings that it brings.
    pub fn line(&mut self, line: &str) -> (Vec<String>, Vec<LineDiagnostics>) {
        let answer = self.header.line(line, Some(&Checker::new(&self.catalogue)));
        (answer.symbols, placed(answer.findings))
    }

    /// Ends the stream, and gives the findings for what it leaves unfinished.
    pub fn finish(self) -> Vec<LineDiagnostics> {
        placed(self.header.finish())
    }
}

fn placed(findings: Vec<LineFindings>) -> Vec<LineDiagnostics> {
    let place = |line: LineFindings| {
        let positions = Positions::new(&line.text);
        let diagnostics = line.diagnostics.iter();
        LineDiagnostics {
            lines_before: u32::try_from(line.lines_before).unwrap_or(u32::MAX),
            diagnostics: diagnostics
                .map(|it| Diagnostic::in_text(it, &positions))
                .collect(),
            text: line.text,
        }
    };
    findings.into_iter().map(place).collect()
}
