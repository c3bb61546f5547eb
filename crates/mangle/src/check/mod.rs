//! Checks a function against OpenCL C's built-ins and SPIR-V's names: will its symbol link?

mod builtin;
mod log;
mod spirv_name;
mod subject;

use std::cell::OnceCell;

use spvlens_diagnostic::Diagnostic;

pub use self::builtin::{Comparison, SpelledOverload};
pub use self::log::{LogSymbol, LogSymbols};
pub use self::subject::Subject;
use crate::attempts::Wanted;
use crate::catalogue::{Catalogue, LazyCatalogue};
use crate::demangle::{Demangled, demangle_with};

/// Checks the functions of one text. It asks for the catalogue at most once, so a log of many
/// symbols does not repeat a download that fails.
///
/// ```
/// use spvlens_mangle::{Checker, LazyCatalogue, Subject, demangle};
///
/// let (catalogue, symbol) = (LazyCatalogue::built_in(), "_Z4sqrti");
/// let demangled = demangle(symbol, None);
/// let checked = Checker::new(&catalogue).check(&Subject::of_symbol(symbol, 0, &demangled), false);
/// assert_eq!(checked.diagnostics[0].code, "no-overload");
/// ```
#[derive(Debug)]
pub struct Checker<'a> {
    catalogue: &'a LazyCatalogue,
    loaded: OnceCell<Result<&'a Catalogue, String>>,
}

/// What [`Checker::check`] found.
#[derive(Clone, Debug)]
pub struct Checked {
    /// Those of mangling or demangling the subject, and then those of the checks.
    pub diagnostics: Vec<Diagnostic>,
    /// How it compares with the built-in of its name, if there is one.
    pub builtin: Option<Comparison>,
}

impl<'a> Checker<'a> {
    /// A checker that has not loaded `catalogue` yet.
    pub fn new(catalogue: &'a LazyCatalogue) -> Self {
        Self {
            catalogue,
            loaded: OnceCell::new(),
        }
    }

    /// The catalogue.
    ///
    /// # Errors
    ///
    /// Why it could not be loaded.
    pub fn catalogue(&self) -> Result<&'a Catalogue, &str> {
        let loaded = self.loaded.get_or_init(|| self.catalogue.get());
        loaded.as_ref().copied().map_err(String::as_str)
    }

    /// [`demangle_with`] this catalogue.
    pub fn demangle(&self, text: &str, wanted: Wanted) -> Demangled {
        demangle_with(text, wanted, &|| self.catalogue().ok())
    }

    /// Checks `subject`. A symbol of a built-in that clang spells otherwise always gets a warning.
    /// A prototype gets a note for that only with `notes_spelling`, since its dialect was chosen.
    pub fn check(&self, subject: &Subject<'_>, notes_spelling: bool) -> Checked {
        let mut diagnostics = subject.diagnostics();
        diagnostics.extend(spirv_name::check(subject));
        let mut compare = || {
            let name = subject.name.or(subject.symbol)?;
            let catalogue = self
                .catalogue()
                .map_err(|cause| diagnostics.push(Diagnostic::note("no-catalogue", cause, name)))
                .ok()?;
            builtin::compare(catalogue, subject, name, notes_spelling, &mut diagnostics)
        };
        Checked {
            builtin: compare(),
            diagnostics,
        }
    }
}
