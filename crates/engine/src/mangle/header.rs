//! A header, or a list of prototypes, mangled a line at a time.

use spvlens_diagnostic::Positions;
use spvlens_mangle::{Header, LineFindings, Mangled};
use spvlens_protocol::{Diagnostic, Refusal};

use super::dialects::Settings;
use super::{Context, LazyCatalogue, Subject, builtins, friendly};

/// Mangles the prototypes in a stream of any length, each on the line where it ends.
pub struct HeaderMangler {
    header: Header,
    settings: Settings,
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
            settings,
            catalogue: LazyCatalogue::built_in(),
        })
    }

    /// The symbols of the prototypes that end on the next line, and the findings that it brings.
    pub fn line(&mut self, line: &str) -> (Vec<String>, Vec<LineDiagnostics>) {
        let mut review = |text: &str, mangled: &mut Mangled| {
            let mut found = Vec::new();
            let parameter = |index| mangled.prototype.as_ref()?.parameters.get(index).copied();
            let subject = Subject::of(mangled, &parameter);
            friendly::facts(text, &subject, &mut found);
            let context = Context::new(text, &self.settings, &self.catalogue);
            builtins::check(&context, &subject, &mut found);
            mangled.diagnostics.append(&mut found);
        };
        let answer = self.header.line(line, &mut review);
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
