//! An extended instruction's number without its `set`, which glslang takes for a core opcode.

use spvlens_diagnostic::{Diagnostic, Severity};
use spvlens_grammar::{Category, Entry, Kind, Quantifier};

use crate::{Argument, Passing, Qualifier};

/// The set whose numbers are tried even if the function's name gives no hint.
const USUAL_SET: &str = "GLSL.std.450";

/// `faults` are those of the qualifier as a core instruction.
pub(super) fn missing(qualifier: &Qualifier, faults: &[Diagnostic]) -> Option<Diagnostic> {
    let (number, prototype) = qualifier
        .number
        .as_ref()
        .zip(qualifier.prototype.as_ref())?;
    if qualifier.set.is_some() || !qualifier.is_well_formed {
        return None;
    }
    let function = qualifier
        .subject
        .as_deref()?
        .to_lowercase()
        .replace('_', "");
    let is_namesake = |entry: &Entry| {
        function.contains(
            &entry
                .name()
                .trim_start_matches("Op")
                .to_lowercase()
                .replace('_', ""),
        )
    };
    if number.entry.as_ref().is_some_and(is_namesake) {
        return None;
    }
    let given = &qualifier.operands.given;
    let fits = |entry: &Entry| {
        let required = entry
            .operands()
            .iter()
            .filter(|it| it.quantifier == Quantifier::One)
            .count();
        (required == given.len() || (required < given.len() && required < entry.operands().len()))
            && given
                .iter()
                .all(|it| it.argument != Argument::Parameter(Passing::Literal))
    };
    let is_broken = number.entry.is_none() || faults.iter().any(Diagnostic::is_error);
    let is_usual = |entry: &Entry| entry.kind().name() == USUAL_SET;
    let sets = Kind::all().filter(|kind| kind.category() == Category::ExtendedSet);
    let candidates = Vec::from_iter(
        sets.filter_map(|set| set.by_value(number.value))
            .filter(fits),
    );
    let meant = (candidates
        .iter()
        .find(|it| is_namesake(it) && (is_broken || is_usual(it))))
    .or_else(|| {
        candidates
            .iter()
            .find(|it| is_broken && is_usual(it) && !prototype.is_void())
    })?;

    let (value, set) = (number.value, meant.kind().name());
    let as_core = match number.entry {
        Some(entry) if is_broken => {
            format!("is `{}`, which does not fit this prototype", entry.name())
        }
        Some(entry) => format!("is `{}`", entry.name()),
        None => "is not an opcode".to_owned(),
    };
    let message = format!(
        "without a `set`, {value} {as_core}; in `{set}` it is `{}`",
        meant.name()
    );
    let severity = if is_broken {
        Severity::Error
    } else {
        Severity::Warning
    };
    let finding = Diagnostic::new(severity, "missing-set", message, number.written.span);
    let closing = qualifier.closing.as_ref()?;
    Some(closing.offer(finding, "Add the set", &format!(", set = \"{set}\"")))
}
